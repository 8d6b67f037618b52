"""Import: a Warzone map, or a picture in colours of its own, becomes a painting with its map file."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from maptools.errors import InputError, error_context
from maptools.game.load import load_game
from maptools.grid.arrays import Codes
from maptools.grid.components import Components
from maptools.importing.map_text import map_file_text
from maptools.importing.near_mirror import near_mirror
from maptools.importing.paint_back import paint_back, scenario_of
from maptools.importing.picture import Group, Regions, find_regions, paint_regions
from maptools.importing.warzone import ENGINE, count_strays, original_bytes, package_sheet
from maptools.jobs.new import require_new_blueprint
from maptools.jobs.repainting import OriginalPainting
from maptools.jobs.skirmish import NO_ROOM, before_teams, design_skirmish, shortfalls, with_unfairness_warned
from maptools.layout.canvas import whole_map
from maptools.layout.players import with_player_places
from maptools.layout.underlay import paint_under_dots
from maptools.options import Options
from maptools.painting.image import as_picture, png_bytes, read_picture
from maptools.painting.palette import Palette, load_palette
from maptools.project.conversion import Conversion
from maptools.project.map_file import MapSource, map_file_for
from maptools.project.recorded import options_of
from maptools.repaint.search import Mender
from maptools.repaint.starter import paint_entries
from maptools.repaint.trial import Trial
from maptools.rules.findings import Report, Severity
from maptools.rules.ruler import judge
from maptools.sheet.model import Sheet
from maptools.sheet.reading import PACKAGE_SUFFIX
from maptools.storage.atomic import write_files
from maptools.storage.ownership import ORIGINAL_SUFFIX, require_new
from maptools.warzone.original import with_original
from maptools.warzone.package import Package, read_package
from maptools.wording import plural


@dataclass(frozen=True)
class Source:
    """What is to be imported, with the costly reading done. It holds for one choice of cells, palette and game."""

    path: Path
    palette: Palette
    content: Package | Regions

    @property
    def is_package(self) -> bool:
        return isinstance(self.content, Package)


@dataclass(frozen=True)
class Sketch:
    """The whole map's palette entries and its options, before any player is added.

    A picture has `groups` of colour. A Warzone map has its `original` sheet, and the `ground` to keep of it.
    """

    entries: Codes
    options: Options
    remarks: tuple[str, ...] = ()
    groups: tuple[Group, ...] = ()
    original: Sheet | None = None
    ground: bytes = b""


@dataclass(frozen=True)
class Imported:
    """The new painting and its map file, the sheet that they convert to, and what the author should know of it."""

    path: Path
    map_file: Path
    sheet: Sheet
    report: Report
    remarks: tuple[str, ...]
    groups: tuple[Group, ...]
    files: Mapping[Path, bytes]


def import_map(
    source: Path | str,
    output: Path | str,
    options: Options | None = None,
    *,
    map_name: str | None = None,
    players: int | None = None,
    oil: int | None = None,
    paints: Mapping[str, str] | None = None,
    on_step: Callable[[str], None] = lambda _: None,
) -> Imported:
    """Write a picture or a Warzone map as a painting, with its map file. No file is overwritten.

    `map_name` picks one map of a pack. With `players`, starts and `oil` for each are added as `mend` adds them.
    `paints` names the paint for some of a picture's colours, as in `{"#00a2e8": "lava"}`.
    """
    output = Path(output)
    options = options or Options()
    require_new_blueprint(output)
    require_new(map_file_for(output), "a map file")
    read = read_source(Path(source), options, map_name)
    if read.is_package:
        require_new(output.with_suffix(ORIGINAL_SUFFIX), "an original")
    imported = prepare_import(read, output, options, paints=paints, players=players, oil=oil, on_step=on_step)
    write_files(imported.files)
    return imported


def read_source(path: Path, options: Options, map_name: str | None = None) -> Source:
    if path.suffix.lower() == PACKAGE_SUFFIX:
        if options.cells:
            raise InputError("an imported Warzone map has a cell for each tile, so leave out --cells")
        game = load_game(options.game if "game" in options.given else ENGINE)
        return Source(path, load_palette(options.palette, game), read_package(path, map_name))
    palette = load_palette(options.palette, load_game(options.game))
    with error_context(path):
        if map_name:
            raise InputError("--map picks a map from a Warzone pack (.wz), and this is none")
        return Source(path, palette, find_regions(read_picture(path), palette, options.grid))


def sketch_import(
    source: Source, options: Options, *, paints: Mapping[str, str] | None = None, players: int | None = None
) -> Sketch:
    """The quick part of an import. Unless the options give a mirror, a picture takes one that suits the `players`."""
    palette = source.palette
    if isinstance(source.content, Package):
        if paints:
            raise InputError("--paint is for the colours of a picture, and a Warzone map has none")
        with error_context(source.path):
            return _sketch_package(source.content, source.path.stem, palette, options)
    entries, groups = paint_regions(source.content, palette, paints or {})
    options = options.updated(cells=None)
    remarks = []
    stays = source.content.is_in_key and (players is None or palette.is_dot[entries].any())
    if "mirror" not in options.given and not stays:
        mirror, entries = near_mirror(entries, palette, players)
        options = options.updated(mirror=mirror)
        if mirror.copies > 1:
            remarks.append(
                f"The picture is nearly symmetric, so it was mirrored ({mirror}). With --mirror none it stays as drawn."
            )
    if options.mirror_mode.copies > 1 and "full_canvas" not in options.given:
        options = options.updated(full_canvas=True)
    with error_context(source.path):
        entries = whole_map(entries, options)
    return Sketch(entries, options.updated(full_canvas=options.mirror_mode.copies > 1), tuple(remarks), groups)


def _sketch_package(package: Package, name: str, palette: Palette, given: Options) -> Sketch:
    original = package_sheet(package, name)
    options = given.over(options_of(original).updated(id=None))
    if options.mirror_mode.copies > 1:
        options = options.updated(full_canvas=True)
    entries, unpainted = paint_back(original, palette)
    ground = original_bytes(package, paint_under_dots(entries, palette))
    entries = whole_map(entries, options)
    options = options.over(Options(**scenario_of(original, unpainted, entries, palette, options)))
    if "oil_fields" not in given.given and not _has_fields(entries, palette, options):
        options = options.updated(oil_fields=None)  # so that a dab of any brush is one well
    strays = count_strays(package)
    remarks = (f"Left out {plural(strays, 'thing')} whose owner is no player of the map.",) if strays else ()
    return Sketch(entries, options, remarks, original=original, ground=ground)


def _has_fields(entries: Codes, palette: Palette, options: Options) -> bool:
    """Whether any resources touch, so that as dots they would merge. Turning may bring them together."""
    wells = Components(palette.is_resource[entries], corners=True)
    return bool(wells.sizes[1:].max(initial=0) > 1 or options.mirror_mode.slack_cells)


def prepare_import(
    source: Source,
    output: Path,
    given: Options,
    *,
    paints: Mapping[str, str] | None = None,
    players: int | None = None,
    oil: int | None = None,
    on_step: Callable[[str], None] = lambda _: None,
) -> Imported:
    """All of an import but the writing of its `files`."""
    if oil is not None and players is None:
        raise InputError("--oil is laid with the starts, so it needs --players")
    sketch = sketch_import(source, given, paints=paints, players=players)
    map_file = map_file_for(output)
    entries = sketch.entries
    options = sketch.options
    remarks = list(sketch.remarks)

    def prepare(options: Options) -> Conversion:
        return Conversion.prepare(MapSource(output, map_file, None, options), Options())

    lowered = []
    report = None
    if sketch.original:
        report = judge(_convert(prepare(options), entries))
        broken = _broken_rules(report) - set(given.severities or ())
        if broken and given.given:  # what the caller's options break is not the original's fault
            broken &= _broken_rules(judge(sketch.original))
        lowered = sorted(broken)
        report = report.with_severity(Severity.NOTE, lambda finding: finding.rule in lowered)
        options = options.over(Options(severities=dict.fromkeys(lowered, Severity.NOTE.value)))
    if lowered:
        remarks.append(f"Lowered to notes in the map file, as the original breaks them: {', '.join(lowered)}.")
    if players is not None:
        trial = _add_players(prepare(options), entries, players, oil, on_step)
        entries = whole_map(trial.reading.entries, options)
        options = with_player_places(options, trial.sheet)
    conversion = prepare(options)
    sheet = _convert(conversion, entries)
    if players is not None:
        report = with_unfairness_warned(judge(sheet))
        remarks += shortfalls(sheet, players, oil)
    report = report or judge(sheet)

    files = {}
    if sketch.original:
        ground_file = output.with_suffix(ORIGINAL_SUFFIX)
        files[ground_file] = sketch.ground
        options = options.updated(original=ground_file)
        sheet = with_original(sheet, sketch.ground)
    saved = replace(conversion.source, options=options)
    files[map_file] = map_file_text(saved, lowered)
    files[output] = png_bytes(paint_entries(entries, source.palette))
    return Imported(output, map_file, sheet, report, tuple(remarks), sketch.groups, files)


def _broken_rules(report: Report) -> set[str]:
    return {finding.rule for finding in report.errors + report.warnings}


def _convert(conversion: Conversion, entries: Codes) -> Sheet:
    return conversion.sheet(conversion.read(as_picture(paint_entries(entries, conversion.palette))))


def _add_players(
    conversion: Conversion, entries: Codes, players: int, oil: int | None, on_step: Callable[[str], None]
) -> Trial:
    picture = as_picture(paint_entries(entries, conversion.palette))
    original = OriginalPainting(conversion.blueprint, conversion, picture, conversion.read(picture))
    trial = before_teams(Trial(original.canvas, original.no_strokes), conversion, players)
    trial = design_skirmish(trial, conversion, players, oil, Mender(trial, on_step))
    if len(trial.sheet.starts) < players:
        raise InputError(NO_ROOM.format(players))
    return trial
