"""Export: a sheet that passes the rules becomes an engine's files."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from maptools.errors import InputError, error_context, unknown
from maptools.export.bundle import Request, Target
from maptools.export.containers import zip_bytes
from maptools.export.names import file_stem
from maptools.export.targets import find_targets
from maptools.jobs.load import load
from maptools.jobs.publish import Destination
from maptools.limits import MAX_SHEET_BYTES
from maptools.options import Options
from maptools.project.sources import Sources
from maptools.rules.findings import Report
from maptools.rules.ruler import for_engine, judge, settings_for
from maptools.sheet.model import Sheet
from maptools.sheet.reading import PACKAGE_SUFFIX
from maptools.storage.atomic import locked, relative_link, write_files
from maptools.storage.ownership import require_outside_worlds, require_replaceable
from maptools.storage.signatures import is_exported, sign_export
from maptools.textfiles import is_unicode, read_text

if TYPE_CHECKING:
    from maptools.project.conversion import Conversion

TARGETS = find_targets()


@dataclass(frozen=True)
class Download:
    """An export as one file. Remarks say what it had to leave out."""

    filename: str
    data: bytes
    remarks: tuple[str, ...] = ()


@dataclass(frozen=True)
class Exported:
    """What an export wrote: no files if the report has errors. Remarks say what it had to leave out."""

    sheet: Sheet
    report: Report
    paths: tuple[Path, ...] = ()
    remarks: tuple[str, ...] = ()


def export_map(
    sheet_path: Path | str,
    target: str,
    output: Path | str,
    *,
    size: str | int | None = None,
    rules: Path | str | None = None,
    naval: bool = False,
    force: bool = False,
) -> Exported:
    """Write a sheet, a painting or a map file for an engine, unless it breaks a rule.

    `output` is the main file, or a folder. A sheet whose sources have changed is refused without `force`.
    """
    engine = _target_named(target, size)
    source = Path(sheet_path)
    if engine.links and source.suffix.lower() == PACKAGE_SUFFIX:
        raise InputError(f"{source}: this export links to a sheet, and a Warzone map has none; `maptools import` it")
    options = Options(rules=rules, naval=True) if naval else Options(rules=rules)
    loaded = load(source, options)
    sheet = loaded.sheet
    changed = loaded.changed_sources()
    if changed and not force:
        raise InputError(
            f"{source}: this is stale, as {' and '.join(changed)} changed after it was made; "
            "build the map again, or use --force to export it as it is"
        )
    main = _main_path(engine, sheet, Path(output))
    with error_context(source):
        played = for_engine(sheet, engine.name)
        report = judge(played, settings_for(played, rules, naval=naval), changed_sources=changed)
    if stops_export(report):
        if played is sheet:
            return Exported(sheet, report)
        why = f"An export is judged as {played.game.title} plays the map, with its own limits, footprints and movers."
        return Exported(sheet, report, remarks=(why,))
    request = Request(sheet, main.name, relative_link(loaded.sheet_path, main.parent), _text(size))
    inputs = [*loaded.inputs, *options.files.values()]
    require_outside_worlds(main)
    with locked(main) if engine.lists else nullcontext():
        contents, remarks = _make_files(engine, request, main, source, force=force)
        paths = [path for path, data in contents.items() if data is not None]
        for path in paths:
            is_ours = Path.exists if engine.lists and path == main else partial(is_exported, companions=paths)
            require_replaceable(path, is_ours, inputs=inputs, force=force)
        if engine.links and loaded.conversion:
            remarks = [*_write_with_sheet(contents, loaded.conversion, sheet), *remarks]
            paths.insert(0, loaded.sheet_path)
        else:
            write_files(contents)
    return Exported(sheet, report, tuple(paths), tuple(remarks))


def _make_files(
    engine: Target, request: Request, main: Path, source: Path, *, force: bool
) -> tuple[dict[Path, bytes | None], Sequence[str]]:
    """The export's files, with None for those of an earlier export that it retires, and the target's remarks."""
    folder = main.parent
    shared = main if engine.lists else folder / engine.shared_file
    with error_context(main if engine.lists else source):
        earlier = read_text(shared, MAX_SHEET_BYTES) if shared.is_file() else None
        bundle = engine.make(replace(request, earlier=earlier, folder=None if force else folder))
    contents: dict[Path, bytes | None] = {folder / name: sign_export(data) for name, data in bundle.files.items()}
    with error_context(main):
        for path in (folder / name for name in bundle.retired):
            if path.is_file() and is_exported(path):
                contents[path] = None
    return contents, bundle.remarks


def _write_with_sheet(contents: dict[Path, bytes | None], conversion: "Conversion", sheet: Sheet) -> Sequence[str]:
    """Write an export and the sheet that it links to, as an unforced `build` would. Returns the remarks of that."""
    sheet_path = conversion.sheet_path
    if sheet_path.resolve() in map(Path.resolve, contents):
        raise InputError(f"{sheet_path}: this is the place of the map's sheet; choose another name with -o")
    with error_context("this export links to the map's sheet, so export that, or run `maptools build` first"):
        destination = Destination(sheet_path, conversion.inputs, schematic=False)
    sources = Sources.of_map(conversion.source)
    return destination.publish(sheet, Report(), write=True, sources=sources, also=contents).remarks


def download(sheet: Sheet, target: str, *, size: str | int | None = None) -> Download:
    """The export as one file, which is a zip of a folder if there are several."""
    engine = _target_named(target, size)
    stem = file_stem(sheet)
    report = judge(for_engine(sheet, engine.name))
    if stops_export(report):
        raise InputError(f"a map with errors is not exported ({report.verdict}). {report.errors[0].message}")
    filename = engine.usual_stem(sheet) + engine.suffix
    link = f"maps/{stem}.json"
    bundle = engine.make(Request(sheet, filename, link, _text(size)))
    files = {name: sign_export(content) for name, content in bundle.files.items()}
    if engine.links:
        files[link] = sheet.encoded
    if len(files) == 1:
        return Download(filename, files[filename], tuple(bundle.remarks))
    data = zip_bytes({f"{stem}/{name}": content for name, content in files.items()})
    return Download(f"{stem}-{engine.name}.zip", data, tuple(bundle.remarks))


def stops_export(report: Report) -> bool:
    """A map that only exceeds the engine's limits goes on to the target, which refuses it as unusable input."""
    return any(finding.rule != "game-limit" for finding in report.errors)


def _target_named(name: str, size: str | int | None) -> Target:
    if name.lower() not in TARGETS:
        raise unknown("target", name, TARGETS)
    target = TARGETS[name.lower()]
    if size is not None and not target.resamples:
        raise InputError(f"--size resamples a heightmap, and does not go with --to {target.name}")
    return target


def _main_path(target: Target, sheet: Sheet, output: Path) -> Path:
    """The file that the export's others go beside."""
    usual = output / (target.usual_stem(sheet) + target.suffix)
    with error_context(output):
        if output.is_dir():
            return usual
        if target.suffix and output.suffix.lower() == target.suffix:
            if not is_unicode(output.name):
                raise InputError("an export's files name each other, and this name is not UTF-8; choose another")
            return output
        if output.exists() or (target.suffix and output.suffix):
            named = f"a {target.suffix} file or " if target.suffix else ""
            raise InputError(f"for {target.name}, -o must name {named}a folder")
    return usual


def _text(size: str | int | None) -> str | None:
    return None if size is None else str(size)
