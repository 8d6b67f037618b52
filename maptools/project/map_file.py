"""The map file: `STEM.map.toml`, which holds the options of the painting beside it."""

import os
import re
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from maptools.bundled import typed_path
from maptools.errors import InputError, error_context, unknown
from maptools.limits import MAX_SETTINGS_BYTES
from maptools.options import SPECS, Options, plain_value
from maptools.options.kinds import FILE, NAME_OR_FILE, normalise_text
from maptools.rules.ruler import read_rules
from maptools.sheet.reading import PAINTING_SUFFIXES, read_sheet_id
from maptools.storage.atomic import relative_link, write_files
from maptools.storage.ownership import MAP_FILE_SUFFIX as SUFFIX
from maptools.textfiles import is_unicode, read_text, read_toml

PAINTING_KEY = "painting"
RULE_TABLES = ("thresholds", "severities")


@dataclass(frozen=True)
class MapSource:
    """A painting with its options.

    `stored` is what the map file says, or None if there is no such file yet. `options` has the caller's on top.
    """

    painting: Path
    map_file: Path
    stored: Options | None
    options: Options

    @cached_property
    def is_copy(self) -> bool:
        """Whether the map file has the id of another beside it, or had when its sheet was made."""
        own = _stem(self.map_file)
        if not (self.stored and self.stored.id and self.options.id == self.stored.id != own):
            return False
        others = (path for path in map_files_in(self.map_file.parent) if path.name != self.map_file.name)
        return self.stored.id in map(_id_in, others) or self.stored.id == read_sheet_id(self._sheet_named(own))

    @property
    def sheet_path(self) -> Path:
        """Beside the painting, and named by the id. A copy uses its map file's name."""
        return self._sheet_named(_stem(self.map_file) if self.is_copy else self.options.id or self.painting.stem)

    def _sheet_named(self, name: str) -> Path:
        return self.painting.parent / f"{name}.json"

    def naming(self, key: str) -> AbstractContextManager[None]:
        """Name the map file and the key in an error, if the option's value came from there."""
        is_stored = self.stored and key in self.stored.given and getattr(self.stored, key) == getattr(self.options, key)
        return error_context(f"{self.map_file}: `{key}`") if is_stored else nullcontext()


def is_map_file(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def map_file_for(painting: Path) -> Path:
    """The map file that shares a painting's stem, whether or not it exists. Letter case is ignored."""
    usual = painting.parent / (painting.stem + SUFFIX)
    if os.path.lexists(usual):
        return usual
    return next((path for path in map_files_in(painting.parent) if _stem(path) == painting.stem), usual)


def map_files_in(folder: Path) -> list[Path]:
    return [path for path in files_in(folder) if path.name.lower().endswith(SUFFIX)]


def files_in(folder: Path) -> list[Path]:
    """A folder's visible entries by name; none if it cannot be listed."""
    try:
        return [folder / name for name in sorted(os.listdir(folder)) if not name.startswith(".")]  # noqa: PTH208
    except (OSError, ValueError):
        return []


def open_map(source: Path | str, options: Options | None = None) -> MapSource:
    """The map that a painting or a map file stands for, with `options` over those of the file."""
    source = Path(source)
    options = options or Options()
    if source.suffix.lower() == ".json":
        raise InputError(f"{source}: this is a sheet, not a painting; give the picture that it was made from")
    map_file = source if is_map_file(source) else map_file_for(source)
    if map_file != source and not os.path.lexists(map_file):
        return MapSource(source, map_file, None, options)
    named, stored = read_map_file(map_file)
    painting = _painting_of(map_file, named, stored) if map_file == source else source
    return MapSource(painting, map_file, stored, options.over(_yielding_to_rules(stored, options)))


def remarks_on_no_map_file(source: MapSource, *, has_errors: bool) -> list[str]:
    """For a painting that may have been parted from its options, as by copying or renaming it alone."""
    if source.stored is not None or source.options.given:
        return []
    missing = f"There is no {source.map_file.name}, so the picture was read as a whole map."
    pictured = {picture.stem for picture in _pictures_in(source.map_file.parent)}
    for path in map_files_in(source.map_file.parent):
        if _stem(path) not in pictured and _is_orphan(path):
            return [f"{missing} {path.name} has lost its painting; if this is it, rename that file."]
    return [f"{missing} If it is a copy, copy the map file too; if it is a part, add --mirror."] if has_errors else []


def _is_orphan(map_file: Path) -> bool:
    with suppress(InputError):
        named, _ = read_map_file(map_file)
        return named is None or not named.exists()
    return False


def _id_in(map_file: Path) -> str | None:
    with suppress(InputError):
        return read_map_file(map_file)[1].id or _stem(map_file)
    return None


def list_maps(folder: Path) -> list[Path]:
    """What `open_map` takes for each map in a folder: its map files, and paintings that have a sheet but none."""
    listed = map_files_in(folder)
    files = files_in(folder)
    taken = {_stem(path) for path in listed}
    for path in listed:
        with suppress(InputError):
            taken.add(open_map(path).painting.stem)
    with_sheets = {path.stem for path in files if path.suffix == ".json"} - taken
    return sorted(listed + [path for path in _pictures_in(folder) if path.stem in with_sheets])


def read_map_file(path: Path) -> tuple[Path | None, Options]:
    """The painting that a map file names, if it does, and its options. Paths are made relative to the caller."""
    with error_context(path):
        values = read_toml(path, dict[str, Any])
        for key, value in values.items():
            keys = (PAINTING_KEY, *SPECS)
            if key not in keys:
                raise unknown("key", key, keys)
            if isinstance(value, str) and value and (key == PAINTING_KEY or SPECS[key].kind in (FILE, NAME_OR_FILE)):
                is_name = key != PAINTING_KEY and SPECS[key].kind is NAME_OR_FILE and re.fullmatch(r"[\w-]+", value)
                values[key] = value if is_name else typed_path(path.parent, value)
        with error_context(f"`{PAINTING_KEY}`"):
            painting = FILE.parse(values.pop(PAINTING_KEY)) if PAINTING_KEY in values else None
        try:
            options = Options(**values)
            options.check()
        except InputError as error:
            raise InputError(re.sub(r"--([a-z-]+)", _as_key, str(error))) from error
    return painting, options


def save_map_file(source: MapSource) -> None:
    write_files({source.map_file: encode_map_file(source)})


def encode_map_file(source: MapSource, template: MapSource | None = None) -> bytes:
    """The map file with the options that were given, keeping its comments, its order and its line ends.

    An option that is given as its default is left out, unless the file has that key and the default has a spelling.
    A new file starts from the text of `template`'s, if that has one.
    """
    from maptools.project.toml_edit import Editor, update_value

    path = source.map_file
    original = template or source
    with error_context(original.map_file):
        exists = original.stored is not None
        editor = Editor(read_text(original.map_file, MAX_SETTINGS_BYTES) if exists else "")
        line_end = "\r\n" if exists and b"\r\n" in original.map_file.read_bytes() else "\n"
    stored = original.stored or Options()
    options = source.options
    link = relative_link(source.painting, path.parent)
    document = editor.document
    if template or relative_link(typed_path(path.parent, document.get(PAINTING_KEY, "")), path.parent) != link:
        document[PAINTING_KEY] = link
    if not is_unicode(link):  # TOML cannot hold the name, so the painting is found by its stem
        document.pop(PAINTING_KEY, None)
    if options.id is None and is_unicode(link):
        options = options.updated(id=source.painting.stem)
    for name, value in options.chosen.items():
        if value == getattr(stored, name) and not (template and isinstance(value, Path)):
            continue
        update_value(document, name, getattr(stored, name), _to_toml_value(name, value, path.parent))
    return editor.text().replace("\n", line_end).encode()


def with_rules_inlined(options: Options) -> Options:
    """The same options, with what their rules file says moved into `thresholds`, `severities` and `naval`."""
    if options.rules is None:
        return options
    naval = read_rules(options.rules).naval or options.naval
    tables = read_toml(Path(options.rules), dict[str, Any])
    from_file = Options(thresholds=tables.get("thresholds"), severities=tables.get("severities"))
    merged = {name: {**(getattr(from_file, name) or {}), **(getattr(options, name) or {})} for name in RULE_TABLES}
    return options.updated(rules=None, **merged, **({"naval": True} if naval else {}))


def _yielding_to_rules(stored: Options, options: Options) -> Options:
    """The map file's options, less the table entries that a rules file from the caller overrides."""
    if options.rules is None:
        return stored
    winning = with_rules_inlined(Options(rules=options.rules))
    kept = dict[str, Any]()
    for name in RULE_TABLES:
        own = getattr(stored, name) or {}
        theirs = getattr(winning, name) or {}
        kept[name] = {key: value for key, value in own.items() if key not in theirs}
    return replace(stored, **kept)


def _painting_of(map_file: Path, named: Path | None, stored: Options) -> Path:
    # Renaming both files, as a second download does, leaves the old name in `painting` and in `id`.
    was_renamed = named and normalise_text(named.stem) == stored.id and named.stem != _stem(map_file)
    if named is None or was_renamed:
        beside = [path for path in _pictures_in(map_file.parent) if path.stem == _stem(map_file)]
        beside = [path for path in beside if named is None or path.suffix == named.suffix]
        if len(beside) == 1:
            return beside[0]
    with error_context(f"{map_file}: `{PAINTING_KEY}`"):
        if named is None:
            raise InputError('this must name the picture, as in painting = "duel.png"')
        if not named.exists():
            raise InputError(f"there is no file {named}")
        if named.suffix.lower() in (".toml", ".json") or not named.is_file():
            raise InputError(f"{named} is not a picture")
    return named


def _pictures_in(folder: Path) -> list[Path]:
    return [path for path in files_in(folder) if path.suffix.lower() in PAINTING_SUFFIXES]


def _stem(map_file: Path) -> str:
    return map_file.name[: -len(SUFFIX)] if map_file.name.lower().endswith(SUFFIX) else map_file.stem


def _as_key(flag: re.Match[str]) -> str:
    name = flag[1].replace("-", "_")
    return f"`{name}`" if name in SPECS else flag[0]


def _to_toml_value(name: str, value: Any, folder: Path) -> Any:
    """A value as a map file in `folder` holds it."""
    if isinstance(value, Path):
        link = relative_link(value, folder)
        if not is_unicode(link):
            raise InputError(f"{value}: a map file cannot name this file, as its name is not UTF-8; rename it")
        return link if "." in link or "/" in link else f"./{link}"
    if name == "cells" and value and value.isdigit():
        return int(value)
    return value if name == "sheet" else plain_value(value)
