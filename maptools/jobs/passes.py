"""The three passes, on a fresh sheet or on one that is on the disk."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from maptools.errors import error_context, unknown
from maptools.jobs.publish import Destination, Outcome
from maptools.jobs.textures import refresh_textures
from maptools.landscape.passes import (
    REAL_GROUND_REMARK,
    Dress,
    Pass,
    Progress,
    Surface,
    Tiers,
    apply_passes,
    is_real_ground,
    undo_passes,
)
from maptools.landscape.remarks import pass_remarks
from maptools.landscape.surface import changes
from maptools.options import Options
from maptools.project.recorded import without_usual_seed
from maptools.project.replacing import describe_changes
from maptools.project.sources import Sources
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


def landscape_remarks(sheet: Sheet) -> list[str]:
    return [REAL_GROUND_REMARK] if is_real_ground(sheet) else []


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

    def make_pass(options: Options) -> Pass:
        return Tiers(clamp=options.clamp, seed=options.seed)

    return _run(make_pass, Options(clamp=clamp, seed=seed), sheet_path, output, force, schematic, progress)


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
    return _run(lambda _: wanted, Options(), sheet_path, output, force, schematic, progress)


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

    def make_pass(options: Options) -> Pass:
        return Dress(mirror=mode, seed=options.seed)

    return _run(make_pass, Options(seed=seed), sheet_path, output, force, schematic, progress)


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
    given: Options,
    source: Path | str,
    output: Path | str | None,
    force: bool,
    schematic: bool,
    progress: Progress | None,
) -> PassOutcome:
    """`make_pass` takes the `given` options, over those of the sheet's map file."""
    source = Path(source)
    target = Path(output or source)
    with error_context(source):
        in_place = source.exists() and target.exists() and target.samefile(source)
    # The destination is made first, so that it notices a save that lands while the pass is at work.
    destination = Destination(target, [] if in_place else [source], force=force, schematic=schematic, in_place=in_place)
    before = read_sheet(source)
    sources = Sources.of_sheet(before, source)
    its_map = sources.open_map()
    options = given.over(its_map.options) if its_map else given
    wanted = make_pass(without_usual_seed(options, before.id))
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
    sources = sources.follow_map_file(before) or sources
    made = destination.publish(after, report, write=not new_errors, remarks=remarks, sources=sources)
    return PassOutcome(**vars(made), new_errors=new_errors, changed=changes(bare.terrain, after.terrain))


def _worsened_rules(before: Report, after: Report) -> tuple[str, ...]:
    """The rules that have more errors than they had."""
    return tuple(_count_errors(after) - _count_errors(before))


def _count_errors(report: Report) -> Counter[str]:
    counts = Counter(finding.rule for finding in report.errors)
    for rule in counts:
        counts[rule] += report.omitted.get(rule, 0)
    if "symmetry-broken" in counts:  # one fault, in however many layers
        counts["symmetry-broken"] = 1
    return counts
