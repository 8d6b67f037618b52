"""Export: a sheet that passes the rules becomes an engine's files."""

from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from maptools.errors import InputError, error_context, unknown
from maptools.export.bundle import Request, Target
from maptools.export.containers import zip_bytes
from maptools.export.names import file_stem
from maptools.export.targets import find_targets
from maptools.jobs.export_origins import record_origin, record_path, require_same_origin
from maptools.jobs.load import is_sheet, load_map, locate_map
from maptools.limits import MAX_SHEET_BYTES
from maptools.options import Options
from maptools.options.kinds import normalise_text
from maptools.project.map_file import files_in, map_file_for, open_map
from maptools.project.sources import changed_sources
from maptools.rules.findings import Report
from maptools.rules.ruler import for_engine, judge, settings_for
from maptools.sheet.model import Sheet
from maptools.sheet.reading import read_sheet_id
from maptools.storage.atomic import locked, relative_link, write_files
from maptools.storage.ownership import require_outside_worlds, require_replaceable
from maptools.storage.signatures import is_exported, sign_export
from maptools.textfiles import is_unicode, read_text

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
    options = Options(rules=rules, naval=True) if naval else Options(rules=rules)
    sheet = load_map(source, options, force=force)
    sheet_path, inputs = locate_map(source, sheet)
    changed = changed_sources(sheet, source) if is_sheet(source) else []
    if changed and not force:
        raise InputError(
            f"{source}: this is stale, as {' and '.join(changed)} changed after it was made; "
            "build the map again, or use --force to export it as it is"
        )
    exported, remarks = _with_own_id(sheet, sheet_path)
    main = _main_path(engine, exported, Path(output))
    with error_context(source):
        played = for_engine(sheet, engine.name)
        report = judge(played, settings_for(played, rules, naval=naval), changed_sources=changed)
    if stops_export(report):
        if played is sheet:
            return Exported(sheet, report)
        why = f"An export is judged as {played.game.title} plays the map, with its own limits, footprints and movers."
        return Exported(sheet, report, remarks=(why,))
    built: list[Path] = []
    if engine.links and not is_sheet(source):
        from maptools.jobs.passes import build

        build(source, options, draft=True, force=force, schematic=False)
        built.append(sheet_path)
    request = Request(exported, main.name, relative_link(sheet_path, main.parent), _text(size))
    paths, left_out = _write_export(engine, request, main, source, [*inputs, *([Path(rules)] if rules else [])], force)
    return Exported(sheet, report, (*built, *paths), (*remarks, *left_out))


def _write_export(
    engine: Target, request: Request, main: Path, source: Path, inputs: list[Path], force: bool
) -> tuple[list[Path], Sequence[str]]:
    """The files that were written, and the target's remarks."""
    shared = main if engine.lists else main.parent / engine.shared_file if engine.shared_file else None
    require_outside_worlds(main)
    with locked(main) if engine.lists else nullcontext():
        with error_context(main if engine.lists else source):
            earlier = read_text(shared, MAX_SHEET_BYTES) if shared and shared.is_file() else None
            bundle = engine.make(replace(request, earlier=earlier, folder=None if force else main.parent))
        contents = {main.parent / name: sign_export(content) for name, content in bundle.files.items()}
        for path in contents:
            is_ours = Path.exists if engine.lists and path == main else partial(is_exported, companions=contents)
            require_replaceable(path, is_ours, inputs=inputs, force=force)
        own = [path for path in contents if path != shared]
        if not force and any(path.is_file() and path.read_bytes() != contents[path] for path in own):
            require_same_origin(own[0], file_stem(request.sheet), source, inputs)
        with error_context(main):
            retired = [path for name in bundle.retired if (path := main.parent / name).is_file() and is_exported(path)]
        earlier_record = record_path(own[0])
        write_files({**contents, **dict.fromkeys(retired)})
        record_origin(own[0], file_stem(request.sheet), source, earlier_record)
    return list(contents), bundle.remarks


def _with_own_id(sheet: Sheet, path: Path) -> tuple[Sheet, list[str]]:
    """Exports are named by id. So a map that shares its id with one beside it goes by its sheet's file name instead."""
    stem = normalise_text(path.stem)
    if stem != sheet.id and _shares_id(sheet, path):
        remark = f"It shares the id {sheet.id!r} with another map, so it is exported as {stem!r}."
        remark += f" Players see both as {sheet.name!r}, unless you change `name`." * (sheet.name != sheet.id)
        return sheet.with_fields(id=stem), [remark]
    return sheet, []


def _shares_id(sheet: Sheet, path: Path) -> bool:
    """For a sheet that is not named by its id. Its own map file names it so only if another map file has that id."""
    with suppress(InputError):
        own = open_map(map_file_for(path))
        if (own.options.id, own.sheet_path.name) == (sheet.id, path.name):
            return True
    others = (other for other in files_in(path.parent) if other.suffix.lower() == ".json" and other.name != path.name)
    return sheet.id in map(read_sheet_id, others)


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
    with error_context(output):
        if not output.is_dir():
            if target.suffix and output.suffix.lower() == target.suffix:
                if not is_unicode(output.name):
                    raise InputError("an export's files name each other, and this name is not UTF-8; choose another")
                return output
            if output.exists() or (target.suffix and output.suffix):
                named = f"a {target.suffix} file or " if target.suffix else ""
                raise InputError(f"for {target.name}, -o must name {named}a folder")
    return output / (target.usual_stem(sheet) + target.suffix)


def _text(size: str | int | None) -> str | None:
    return None if size is None else str(size)
