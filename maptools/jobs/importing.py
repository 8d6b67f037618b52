"""Import: a map that is not a painting becomes one, with its map file."""

import io
from dataclasses import dataclass, replace
from pathlib import Path

from maptools.errors import InputError, error_context
from maptools.grid.arrays import Codes
from maptools.importing.map_text import map_file_text
from maptools.importing.paint_back import paint_back, scenario_of
from maptools.importing.warzone import count_strays, original_bytes, package_sheet
from maptools.jobs.new import require_new_blueprint
from maptools.layout.canvas import whole_map
from maptools.layout.underlay import paint_under_dots
from maptools.options import Options
from maptools.painting.image import as_picture
from maptools.project.conversion import Conversion
from maptools.project.map_file import MapSource, map_file_for
from maptools.project.recorded import options_of
from maptools.repaint.starter import paint_entries
from maptools.rules.findings import Report, Severity
from maptools.rules.ruler import judge
from maptools.sheet.model import Sheet
from maptools.storage.atomic import write_files
from maptools.storage.ownership import ORIGINAL_SUFFIX, require_new
from maptools.warzone.original import with_original
from maptools.warzone.package import read_package
from maptools.wording import plural


@dataclass(frozen=True)
class Imported:
    """The new painting and its map file, the sheet that they convert to, and what the author should know of it."""

    path: Path
    map_file: Path
    sheet: Sheet
    report: Report
    remarks: tuple[str, ...]


def import_map(
    source: Path | str,
    output: Path | str,
    options: Options | None = None,
    *,
    map_name: str | None = None,
    players: int | None = None,
) -> Imported:
    """Write a Warzone map as a painting, with its map file and its original ground. No file is overwritten.

    `map_name` picks one map of a pack. With `players`, starts and their oil are added as `mend` adds them.
    """
    source = Path(source)
    output = Path(output)
    given = options or Options()
    map_file = map_file_for(output)
    ground_file = output.with_suffix(ORIGINAL_SUFFIX)
    require_new_blueprint(output)
    require_new(map_file, "a map file")
    require_new(ground_file, "an original")
    if source.suffix.lower() != ".wz":
        raise InputError(f"{source}: this is not a Warzone map (.wz), which is all that `import` reads")
    if given.cells:
        raise InputError("an imported painting has one pixel a cell, so leave out --cells")
    package = read_package(source, map_name)

    def prepare(options: Options) -> Conversion:
        return Conversion.prepare(MapSource(output, map_file, None, options), Options())

    with error_context(source):
        original = package_sheet(package, output.stem)
        options = given.over(options_of(original).updated(id=None))
        if options.mirror_mode.copies > 1:
            options = options.updated(full_canvas=True)
        palette = prepare(options).palette
        entries, unpainted = paint_back(original, palette)
        ground = original_bytes(package, paint_under_dots(entries, palette))
        entries = whole_map(entries, options)
        options = options.over(Options(**scenario_of(original, unpainted, entries, palette, options)))
    sheet = _convert(prepare(options), entries)
    report = judge(sheet)

    broken = _broken_rules(report) - set(given.severities or ())
    if broken and given.given:  # what the caller's options break is not the original's fault
        broken &= _broken_rules(judge(original))
    lowered = sorted(broken)
    options = options.over(Options(severities=dict.fromkeys(lowered, Severity.NOTE.value)))
    conversion = prepare(options)
    if players is not None:
        entries = _add_players(conversion, entries, players)
    if lowered or players:
        sheet = _convert(conversion, entries)
        report = judge(sheet)

    painting = io.BytesIO()
    paint_entries(entries, palette).save(painting, "PNG")
    saved = replace(conversion.source, options=options.updated(original=ground_file))
    write_files({ground_file: ground, map_file: map_file_text(saved, lowered), output: painting.getvalue()})
    remarks = []
    if lowered:
        remarks.append(f"Lowered to notes in the map file, as the original breaks them: {', '.join(lowered)}.")
    strays = count_strays(package)
    if strays:
        remarks.append(f"Left out {plural(strays, 'thing')} whose owner is no player of the map.")
    return Imported(output, map_file, with_original(sheet, ground), report, tuple(remarks))


def _broken_rules(report: Report) -> set[str]:
    return {finding.rule for finding in report.errors + report.warnings}


def _convert(conversion: Conversion, entries: Codes) -> Sheet:
    return conversion.sheet(conversion.read(as_picture(paint_entries(entries, conversion.palette))))


def _add_players(conversion: Conversion, entries: Codes, players: int) -> Codes:
    from maptools.jobs.repainting import Original
    from maptools.repaint.players import add_players
    from maptools.repaint.trial import Trial

    picture = as_picture(paint_entries(entries, conversion.palette))
    original = Original(conversion.blueprint, conversion, picture, conversion.read(picture))
    trial = add_players(Trial(original.canvas, original.no_strokes), players)
    if len(trial.sheet.starts) < players:
        raise InputError(f"there is no room for {players} starts: each needs level ground, well away from the others")
    return whole_map(trial.reading.entries, conversion.options)
