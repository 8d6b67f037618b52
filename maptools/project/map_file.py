"""The map file: `STEM.map.toml`, which holds the options of the painting beside it."""

import os
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from maptools.bundled import typed_path
from maptools.errors import InputError, error_context, unknown
from maptools.limits import MAX_SETTINGS_BYTES
from maptools.options import RULE_TABLES, SCENARIO_KEYS, SPECS, Options, plain_value
from maptools.options.kinds import FILE, normalise_text
from maptools.rules.ruler import read_rules
from maptools.sheet.reading import PAINTING_SUFFIXES
from maptools.storage.atomic import relative_link, write_files
from maptools.storage.ownership import MAP_FILE_SUFFIX as SUFFIX
from maptools.textfiles import is_unicode, read_text, read_toml

PAINTING_KEY = "painting"
SUFFIX_SPELLINGS = (SUFFIX, SUFFIX.upper(), ".map.TOML", ".MAP.toml", ".Map.toml", ".Map.Toml")
# Options whose names are everyday words, which a trigger or a table for the engine may well have as its own keys.
EVERYDAY_KEYS = ("id", "name", *SCENARIO_KEYS)


@dataclass(frozen=True)
class MapSource:
    """A painting with its options.

    `stored` is what the map file says, or None if there is no such file yet. `options` has the caller's on top.
    """

    painting: Path
    map_file: Path
    stored: Options | None
    options: Options

    @property
    def sheet_path(self) -> Path:
        return self.map_file.parent / f"{self.options.id or self.painting.stem}.json"

    def naming(self, key: str) -> AbstractContextManager[None]:
        """Name the map file and the key in an error, if the option's value came from there."""
        is_stored = self.stored and key in self.stored.given and getattr(self.stored, key) == getattr(self.options, key)
        return error_context(f"{self.map_file}: `{key}`") if is_stored else nullcontext()


def is_map_file(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def map_file_for(painting: Path) -> Path:
    """The map file that shares a painting's stem, whether or not it exists."""
    spellings = [painting.parent / (painting.stem + suffix) for suffix in SUFFIX_SPELLINGS]
    return next(filter(os.path.lexists, spellings), spellings[0])


def stem_of(map_file: Path) -> str:
    return map_file.name[: -len(SUFFIX)] if map_file.name.lower().endswith(SUFFIX) else map_file.stem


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
    painting = _find_painting(map_file, named) if map_file == source else source
    if named and painting.stem != named.stem and stored.id == normalise_text(named.stem):
        # A copy that still names its original. It keeps the landscape, under its own name.
        stored = stored.updated(id=None, seed=stored.seed or stored.id)
    return MapSource(painting, map_file, stored, options.over(_yielding_to_rules(stored, options)))


def read_map_file(path: Path) -> tuple[Path | None, Options]:
    """The painting that a map file names, if it does, and its options. Paths are made relative to the caller."""
    keys = (PAINTING_KEY, *SPECS)
    with error_context(path):
        values = read_toml(path, dict[str, Any])
        for key in values:
            if key not in keys:
                raise unknown("key", key, keys)
        painting = None
        if PAINTING_KEY in values:
            with error_context(f"`{PAINTING_KEY}`"):
                painting = typed_path(path.parent, str(FILE.parse(values.pop(PAINTING_KEY))))
        try:
            options = Options(**values)
            options.check()
        except InputError as error:
            raise InputError(re.sub(r"--([a-z-]+)", _flag_to_key, str(error))) from error
        _refuse_swallowed_options(path, options)
    files = {name: typed_path(path.parent, str(file)) for name, file in options.files.items()}
    return painting, options.updated(**files) if files else options


def save_map_file(source: MapSource) -> None:
    write_files({source.map_file: encode_map_file(source)})


def encode_map_file(source: MapSource, template: MapSource | None = None) -> bytes:
    """The map file with the options that were given, keeping its comments, its order and its line ends.

    An option that is given as its default is left out, unless the file has that key and the default has a spelling.
    A new file starts from the text of `template`'s, if that has one. It has a seed, so that a copy has its landscape.
    """
    import tomlrt

    from maptools.project.toml_edit import update_value

    folder = source.map_file.parent
    original = template or source
    text = ""
    line_end = "\n"
    named = None
    written = Options()
    if original.stored is not None:
        named, written = read_map_file(original.map_file)
        with error_context(original.map_file):
            text = read_text(original.map_file, MAX_SETTINGS_BYTES)
            line_end = "\r\n" if b"\r\n" in original.map_file.read_bytes() else "\n"
    # The comments that open the file, such as `#:schema`, stay as they are whatever becomes of the first key.
    opening = re.match(r"(#.*\n)+(?=\w)", text)
    head = opening[0] if opening else ""
    document = tomlrt.loads(text.removeprefix(head))
    if template or named != source.painting:
        link = None if _is_found_by_stem(source) else _to_toml_value(PAINTING_KEY, source.painting, folder)
        update_value(document, PAINTING_KEY, None, link)
    options = source.options
    if source.stored is None:
        options = options.updated(seed=options.seed or options.id or source.painting.stem)
    for name, value in options.chosen.items():
        before = getattr(written, name)
        if value != before or (template and name in options.files):
            update_value(document, name, before, _to_toml_value(name, value, folder))
    return (head + tomlrt.dumps(document)).replace("\n", line_end).encode()


def with_rules_inlined(options: Options) -> Options:
    """The same options, with what their rules file says moved into `thresholds`, `severities` and `naval`."""
    if options.rules is None:
        return options
    naval = read_rules(options.rules).naval or options.naval
    tables = read_toml(Path(options.rules), dict[str, Any])
    from_file = Options(thresholds=tables.get("thresholds"), severities=tables.get("severities"))
    merged: dict[str, Any] = {"naval": True} if naval else {}
    for name in RULE_TABLES:
        merged[name] = (getattr(from_file, name) or {}) | (getattr(options, name) or {})
    return options.updated(rules=None, **merged)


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


def _own_pictures(map_file: Path, named: Path | None) -> list[Path]:
    """Where the picture of a map file's stem may be, in order: with the suffix of the `named` one, or else any."""
    suffixes = [named.suffix] if named else [spelt for usual in PAINTING_SUFFIXES for spelt in (usual, usual.upper())]
    return [map_file.parent / (stem_of(map_file) + suffix) for suffix in suffixes]


def _find_painting(map_file: Path, named: Path | None) -> Path:
    """The picture of the map file's own stem, and failing that the one that it names."""
    with error_context(f"{map_file}: `{PAINTING_KEY}`"):
        painting = next(filter(Path.is_file, _own_pictures(map_file, named)), named)
        if painting is None:
            raise InputError(f'there is no {stem_of(map_file)}.png; name the picture, as in painting = "duel.png"')
        if not painting.exists():
            raise InputError(f"there is no file {painting}")
        if painting.suffix.lower() in (".toml", ".json") or not painting.is_file():
            raise InputError(f"{painting} is not a picture")
    return painting


def _is_found_by_stem(source: MapSource) -> bool:
    """Whether the map file leads to its painting, once that is written, without naming it."""
    for picture in _own_pictures(source.map_file, None):
        if picture == source.painting or os.path.isfile(picture):  # noqa: PTH113, as Path raises on a long name
            return picture == source.painting
    return False


def _refuse_swallowed_options(path: Path, options: Options) -> None:
    """In TOML a line that is typed below a heading belongs to that table, and two kinds of table take any key."""
    tables = {"[[mission.triggers]]": (options.mission or {}).get("triggers"), "[sheet]": options.sheet}
    for heading, table in tables.items():
        for key, value in _walk_items(table):
            if not _could_be_option(key, value):
                continue
            below_a_heading = re.split(r"(?m)^\s*\[", read_text(path, MAX_SETTINGS_BYTES), maxsplit=1)[-1]
            if re.search(rf"(?m)^\s*{key}\s*=", below_a_heading):
                raise InputError(
                    f"`{key}` is an option, but where it stands it is a part of {heading}; move it above the tables. "
                    f'If it is meant for the engine, write it in quotes: "{key}"'
                )


def _walk_items(value: Any) -> Iterator[tuple[str, Any]]:
    """Each key and its value, in nested tables and lists too."""
    if isinstance(value, dict):
        yield from value.items()
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _walk_items(item)


def _could_be_option(key: str, value: Any) -> bool:
    if key not in SPECS or key in EVERYDAY_KEYS:
        return key == PAINTING_KEY
    with suppress(InputError):
        SPECS[key].kind.parse(value)
        return True
    return False


def _flag_to_key(flag: re.Match[str]) -> str:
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
