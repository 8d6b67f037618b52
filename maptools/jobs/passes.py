"""Build, and the three passes on a sheet that is on the disk."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from maptools.errors import InputError, error_context, unknown
from maptools.jobs.convert import convert
from maptools.jobs.publish import Destination, Outcome
from maptools.jobs.textures import refresh_textures
from maptools.landscape.passes import (
    Dress,
    Pass,
    Progress,
    Surface,
    Tiers,
    apply_passes,
    is_real_ground,
    undo_passes,
)
from maptools.landscape.remarks import REAL_GROUND_REMARK, pass_remarks
from maptools.landscape.surface import changes
from maptools.options import Options
from maptools.project.map_file import MapSource, open_map
from maptools.project.recorded import describe_changes
from maptools.project.sources import stored_options
from maptools.rules.findings import Report
from maptools.rules.ruler import judge
from maptools.sheet.model import Sheet
from maptools.sheet.reading import read_sheet
from maptools.sheet.records import Biome


@dataclass(frozen=True)
class PassOutcome(Outcome):
    """`new_errors` are the rules that kept it from being written. `changed` counts the cells that were repainted."""

    new_errors: tuple[str, ...] = ()
    changed: dict[str, int] = field(default_factory=dict)


def add_landscape(sheet: Sheet, options: Options, progress: Progress | None = None) -> Sheet:
    """A freshly converted sheet after all three passes, with the seed and the clamp of `options`."""
    passes = [Tiers(clamp=options.clamp, seed=options.seed), Surface(), Dress(seed=options.seed)]
    return refresh_textures(apply_passes(sheet, passes, progress=progress))


def build(
    blueprint: Path | str,
    options: Options | None = None,
    *,
    clamp: float | None = None,
    seed: str | None = None,
    output: Path | str | None = None,
    save: bool = False,
    draft: bool = False,
    force: bool = False,
    schematic: bool = True,
    overlay: str | None = None,
    progress: Progress | None = None,
) -> Outcome:
    """Convert and all three passes, with the same result as one after another."""

    def finish(sheet: Sheet, options: Options) -> Sheet:
        sheet = add_landscape(sheet, options, progress)
        if progress:
            progress("checking and drawing")
        return sheet

    made = convert(
        blueprint,
        Options(clamp=clamp, seed=seed).over(options or Options()),
        output=output,
        save=save,
        draft=draft,
        force=force,
        schematic=schematic,
        overlay=overlay,
        finish=finish,
    )
    return replace(made, remarks=(*made.remarks, REAL_GROUND_REMARK)) if is_real_ground(made.sheet) else made


def require_distinct_sheets(blueprints: Sequence[Path], options: Options, output: Path | None) -> None:
    """Refuse to build several maps of which two would be written to one file."""
    if output and len(blueprints) > 1:
        raise InputError(f"{output}: -o names one sheet, so it takes one map")
    makers: dict[Path, MapSource] = {}
    for blueprint in blueprints:
        try:
            source = open_map(blueprint, options)
        except InputError:
            continue  # building it will say why
        path = source.sheet_path.resolve()
        other = makers.setdefault(path, source)
        if (other.painting.name, other.options) != (source.painting.name, source.options):
            names = other.map_file if other.stored else other.painting, blueprint
            raise InputError(f"{names[0]} and {names[1]} would both make {path.name}; give each its own `id`")


def tiers(
    sheet_path: Path | str,
    *,
    clamp: float | None = None,
    seed: str | None = None,
    output: Path | str | None = None,
    force: bool = False,
    schematic: bool = True,
    progress: Progress | None = None,
) -> PassOutcome:
    """Raise plains, hills and mountains, no higher than `clamp` levels."""
    given = Options(clamp=clamp, seed=seed)

    def make_pass(stored: Options) -> Pass:
        options = given.over(stored)
        return Tiers(clamp=options.clamp, seed=options.seed)

    return _run(make_pass, sheet_path, output, force, schematic, progress)


def surface(
    sheet_path: Path | str,
    *,
    biome: Biome | str | None = None,
    output: Path | str | None = None,
    force: bool = False,
    schematic: bool = True,
    progress: Progress | None = None,
) -> PassOutcome:
    """Repaint the ground by elevation and slope, in this biome or else the sheet's."""
    if biome is not None and biome not in list(Biome):
        raise unknown("biome", biome, Biome)
    wanted = Surface(biome=Biome(biome) if biome else None)
    return _run(lambda _: wanted, sheet_path, output, force, schematic, progress)


def dress(
    sheet_path: Path | str,
    *,
    mirror: str = "auto",
    seed: str | None = None,
    output: Path | str | None = None,
    force: bool = False,
    schematic: bool = True,
    progress: Progress | None = None,
) -> PassOutcome:
    """Scatter props, mirrored as the map is unless `mirror` is "none"."""
    mode = parse_prop_mirror(mirror)
    given = Options(seed=seed)

    def make_pass(stored: Options) -> Pass:
        return Dress(mirror=mode, seed=given.over(stored).seed)

    return _run(make_pass, sheet_path, output, force, schematic, progress)


def parse_prop_mirror(mirror: str) -> Literal["auto", "none"]:
    if mirror not in ("auto", "none"):
        raise unknown("mirror", mirror, ("auto", "none"))
    return "auto" if mirror == "auto" else "none"


def for_editing(sheet: Sheet) -> Sheet:
    """A sheet that is ready to be changed. It will get a fresh checksum, which must not hide an earlier edit."""
    marked = sheet if sheet.unedited else sheet.with_provenance(edited=True)
    return marked.with_fields(meta={key: value for key, value in marked.meta.items() if key != "checksum"})


def _run(
    make_pass: Callable[[Options], Pass],
    source: Path | str,
    output: Path | str | None,
    force: bool,
    schematic: bool,
    progress: Progress | None,
) -> PassOutcome:
    """`make_pass` is given the options of the sheet's map file, which are the pass's defaults."""
    source, target = Path(source), Path(output or source)
    with error_context(source):
        in_place = source.exists() and target.exists() and target.samefile(source)
    # The destination is made first, so that it notices a save that lands while the pass is at work.
    destination = Destination(target, [] if in_place else [source], force=force, schematic=schematic, in_place=in_place)
    before = read_sheet(source)
    stored, is_up_to_date = stored_options(before, source)
    wanted = make_pass(stored or Options())
    with error_context(source):
        bare, earlier = undo_passes(for_editing(before), wanted.name, force=force)
        later = [record for record in earlier if record.name != wanted.name]
        after = refresh_textures(apply_passes(bare, [wanted, *later], progress=progress))
        if progress:
            progress("checking and drawing")
        report = judge(after)
        new_errors = _worsened_rules(judge(before), report) if report.errors else ()
    remarks = pass_remarks(wanted, bare, after, [record.name for record in later])
    if in_place and wanted.name in before.provenance.passes:
        remarks = [*remarks, *describe_changes(before, after)]
    if new_errors:
        remarks = [f"The result breaks {', '.join(new_errors)}, which the map did not, so nothing was changed."]
    made = destination.publish(
        after, report, write=not new_errors, remarks=remarks, stored=stored if is_up_to_date else None
    )
    return PassOutcome(**vars(made), new_errors=new_errors, changed=changes(bare.terrain, after.terrain))


def _worsened_rules(before: Report, after: Report) -> tuple[str, ...]:
    """The rules that have more errors than they had. A symmetry that is broken is one fault, in however many layers."""

    def counted(report: Report) -> Counter[str]:
        counts = Counter(finding.rule for finding in report.errors)
        return Counter(
            {rule: 1 if rule == "symmetry-broken" else n + report.omitted.get(rule, 0) for rule, n in counts.items()}
        )

    return tuple(counted(after) - counted(before))
