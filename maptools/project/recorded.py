"""The options that a sheet was made with: recording them, reading them back, and refusing a run that leaves one out."""

import hashlib
import shlex
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from maptools import bundled
from maptools.errors import InputError, error_context
from maptools.options import SCENARIO_KEYS, SPECS, Options, flag_for, plain_value
from maptools.options.kinds import FILE, NAME_OR_FILE, normalise_text
from maptools.project.map_file import RULE_TABLES, MapSource, files_in, with_rules_inlined
from maptools.rules.settings import Thresholds
from maptools.sheet.model import Sheet
from maptools.sheet.provenance import PAINTING, SourceFile
from maptools.sheet.reading import PAINTING_SUFFIXES
from maptools.sheet.standards import DEFAULT_CELL_M
from maptools.sheet.writing import digest
from maptools.textfiles import floats_to_ints, read_toml

# Options as JSON values, with no defaults and with no folders in the names of files. Equal records make equal maps.
OptionsRecord = dict[str, Any]
# The options that a pass records for itself, each with the passes that take it.
PASS_OPTIONS = {"seed": ("tiers", "dress"), "clamp": ("tiers",)}
# Stands for the elevation file, whose name a sheet does not keep, when that cannot be found by its hash.
UNRECORDED_FILE = "ELEVATION-FILE"
ELEVATION_SUFFIXES = (".asc", ".txt", ".grd", ".hgt", ".raw", ".r16", *PAINTING_SUFFIXES)
DIGEST_LENGTH = 32


def record_options(options: Options) -> OptionsRecord:
    options = with_rules_inlined(options)
    usual_cell_m = None if options.heights else DEFAULT_CELL_M
    implied = {"name": options.id, "seed": options.id, "theatre": options.biome, "metres_per_cell": usual_cell_m}
    record = {
        name: normalise_text(value.name) if isinstance(value, Path) else plain_value(value)
        for name, value in options.chosen.items()
        if value not in (SPECS[name].default, implied.get(name))
    }
    return record | ({"heights": True} if options.heights else {})


def with_record(sheet: Sheet, options: Options) -> Sheet:
    record = record_options(options)
    return sheet.with_provenance(options={name: record[name] for name in record if name not in ("id", *PASS_OPTIONS)})


def unused_options(sheet: Sheet) -> list[str]:
    """The options of the passes that have not been run on a sheet."""
    return [name for name, passes in PASS_OPTIONS.items() if sheet.provenance.passes.keys().isdisjoint(passes)]


def is_from_a_painting(sheet: Sheet) -> bool:
    return bool(sheet.provenance.sources or sheet.provenance.options)


def options_of(sheet: Sheet, *folders: Path) -> Options:
    """The options that a sheet was made with. A file that they name is looked for in `folders`."""
    made = sheet.provenance
    values = _older_record(sheet) if "fullCanvas" in made.options else dict(made.options)
    for name, passes in PASS_OPTIONS.items():
        values[name] = next(filter(None, (made.passes.get(step, {}).get(name) for step in passes)), None)
    for name, value in values.items():
        if name == "heights":
            values[name] = _find_elevation(made.sources.get(name), folders)
        elif name in SPECS and SPECS[name].kind in (FILE, NAME_OR_FILE) and (name in made.sources or "." in str(value)):
            values[name] = next(iter(find_named(str(value), folders)), Path(str(value)))
    with error_context("`meta.maptools.options`"):
        options = Options(id=sheet.id).updated(**{name: values[name] for name in values if name in SPECS})
    return Options(**{name: getattr(options, name) for name in record_options(options)})


def find_named(name: str, folders: Iterable[Path]) -> list[Path]:
    """The files in these folders that have a recorded name."""
    return [path for folder in folders for path in files_in(folder) if normalise_text(path.name) == name]


def heights_files(path: Path, *, missing: bool = False) -> list[Path]:
    """An elevation file with its sidecars. `missing` adds those that it could have."""
    from maptools.elevation.sidecars import elevation_files

    return elevation_files(path, missing=missing)


def digest_files(paths: Iterable[Path]) -> str:
    """One hash of several files. A TOML file counts by its values, so comments and layout do not."""
    return digest(sorted(map(_digest_file, paths)))[:DIGEST_LENGTH]


def require_no_option_dropped(earlier: Sheet, sheet_path: Path, source: MapSource, map_id: str) -> None:
    """Refuse to stand in for a sheet that was made with an option which neither the caller nor a map file names."""
    if source.stored is not None or not is_from_a_painting(earlier):
        return
    given = source.options
    dropped = _dropped(_kept(earlier, sheet_path, given), given, map_id)
    if not dropped:
        return
    tables = [flag_for(name) for name in SCENARIO_KEYS if name in dropped]
    if tables:
        raise InputError(
            f"{sheet_path}: this was made with a map file that had {', '.join(tables)}, so nothing was written. "
            f"Put {source.map_file.name} back beside the painting, or use --force to drop the scenario"
        )
    kept = _kept(earlier, sheet_path, given, source.painting.parent, sheet_path.parent, Path())
    words = " ".join(word for name, value in dropped.items() for word in _words(name, value))
    origin = " (as a --rules file sets them)" if dropped.keys() & set(RULE_TABLES) else ""
    is_usual_path = sheet_path == source.painting.parent / f"{kept.id}.json"
    is_usual_id = kept.id == normalise_text((source.painting if is_usual_path else sheet_path).stem)
    command = command_line(
        "build" if earlier.provenance.passes else "convert",
        source.painting,
        kept.updated(id=None) if is_usual_id else kept,
        [*([] if is_usual_path else ["-o", _quoted(str(sheet_path))]), "--save"],
    )
    raise InputError(
        f"{sheet_path}: this was made with {words}{origin}, which this run leaves out, so nothing was written. "
        f"To change an option, name its new value. To make the same map and save its options, run:\n  {command}"
    )


def _kept(earlier: Sheet, sheet_path: Path, given: Options, *folders: Path) -> Options:
    """The given options over those of the earlier sheet. A table that is named at all is replaced whole."""
    with error_context(sheet_path):
        before = options_of(earlier, *folders)
    tables = [name for name, value in given.chosen.items() if isinstance(value, dict)]
    return given.over(before.updated(**dict.fromkeys([*tables, *(RULE_TABLES if "rules" in given.given else ())])))


def _dropped(kept: Options, given: Options, map_id: str) -> OptionsRecord:
    same = record_options(kept)
    now = record_options(given.updated(id=map_id))
    return {name: value for name, value in same.items() if value != now.get(name) and name not in given.given}


def advise_own_id(copy: MapSource, options: Options) -> str:
    """The command that makes a copy a map of its own, with the same landscape."""
    own = Options(id=copy.sheet_path.stem, seed=options.seed or options.id)
    command = command_line("build", copy.map_file, own, ["--save"])
    return f"This is a copy, with the id {options.id!r}. To make it a map of its own, run: {command}"


def describe_changes(earlier: Sheet, sheet: Sheet) -> list[str]:
    """Lines that say how a sheet's painting and options differ from those of the one that it replaces."""
    if not (is_from_a_painting(earlier) and is_from_a_painting(sheet)):
        return []
    try:
        before = record_options(options_of(earlier))
        after = record_options(options_of(sheet))
    except InputError:  # a record that was edited says nothing
        return []
    changes = [
        flag_for(name)
        if name in SCENARIO_KEYS
        else f"{flag_for(name)} was {_shown(name, before)} and is now {_shown(name, after)}"
        for name in SPECS
        if before.get(name) != after.get(name) and name not in unused_options(sheet)
    ]
    old, new = (made.provenance.sources.get(PAINTING) for made in (earlier, sheet))
    if old and new and old.name != new.name:
        changes.insert(0, f"the painting was {old.name} and is now {new.name}")
    return [f"Changed from the earlier sheet: {'; '.join(changes)}."] if changes else []


def command_line(command: str, painting: Path, options: Options | None = None, more: Sequence[str] = ()) -> str:
    """A command for the author to run, with the options that are not defaults."""
    chosen = {name: value for name, value in (options or Options()).chosen.items() if name not in SCENARIO_KEYS}
    words = [word for name, value in chosen.items() if value != SPECS[name].default for word in _words(name, value)]
    file = f"./{painting}" if str(painting).startswith("-") else str(painting)
    return " ".join(["maptools", command, _quoted(file), *words, *more])


def _digest_file(path: Path) -> str:
    with error_context(path):
        if path.suffix.lower() == ".toml":
            return digest(read_toml(path, dict[str, Any]))
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()


def _find_elevation(recorded: SourceFile | None, folders: Iterable[Path]) -> Path:
    for path in (path for folder in folders if recorded for path in files_in(folder)):
        with suppress(InputError, OSError):
            is_raster = path.suffix.lower() in ELEVATION_SUFFIXES and path.is_file()
            if recorded and is_raster and digest_files(heights_files(path)) == recorded.digest:
                return path
    return Path(UNRECORDED_FILE)


def _older_record(sheet: Sheet) -> dict[str, Any]:
    """A sheet of version 0.1 records four options. The rest are read from its fields."""
    made = sheet.provenance
    palette = made.options.get("palette", "default")
    heights = made.options.get("heights")
    usual = msgspec.to_builtins(Thresholds())
    values = {
        "name": sheet.name,
        "mirror": made.passes.get("dress", {}).get("undeclared") or sheet.symmetry,
        "full_canvas": made.options["fullCanvas"],
        "cells": made.options.get("cells"),
        "palette": palette if palette in bundled.names("palette") else f"{palette}.toml",
        "biome": sheet.field("biome"),
        "theatre": sheet.theatre,
        "ffa": made.options.get("ffa"),
        "naval": made.rules.get("naval"),
        "thresholds": {
            key: value for key, value in made.rules.get("thresholds", {}).items() if value != usual.get(key)
        },
        "severities": made.rules.get("severities"),
    }
    if not heights:
        return values | {"metres_per_cell": sheet.cell_m}
    return values | {
        "heights": True,
        "height_range": heights.get("rangeM"),
        "height_encoding": heights.get("encoding"),
        "sea_level": heights.get("seaLevelM"),
        "attribution": sheet.ground_source.get("attribution"),
    }


def _shown(name: str, record: OptionsRecord) -> str:
    value = record.get(name, SPECS[name].default)
    if isinstance(value, bool):
        return "on" if value else "off"
    return "not set" if value is None else _quoted(_as_text(name, value))


def _words(name: str, value: Any) -> list[str]:
    if value is True:
        return [flag_for(name)]
    text = _quoted(_as_text(name, value))
    return [f"{flag_for(name)}={text}"] if text.startswith("-") else [flag_for(name), text]


def _as_text(name: str, value: Any) -> str:
    """A value as the command line takes it."""
    value = floats_to_ints(value)
    if name in RULE_TABLES:
        return ",".join(f"{key}={item}" for key, item in value.items())
    if isinstance(value, dict):
        return msgspec.json.encode(value).decode()
    if isinstance(value, list):
        return ("/" if isinstance(value[0], list) else ",").join(_as_text(name, item) for item in value)
    return str(value)


def _quoted(text: str) -> str:
    """Double quotes suit every shell, unless the text has something that one would act on between them."""
    if shlex.quote(text) == text or set(text) & set('"$`!') or text.endswith("\\") or "\\\\" in text:
        return shlex.quote(text)
    return f'"{text}"'
