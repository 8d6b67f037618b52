"""The colour key: which colours mean which paints, pins and stamps."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from msgspec import Meta, Struct

from maptools import bundled
from maptools.colours import Rgb, hex_colour, rgb
from maptools.errors import InputError, error_context, unknown
from maptools.game.load import default_game
from maptools.game.model import START, Game
from maptools.game.spelling import parse_table
from maptools.grid.arrays import Codes, Mask
from maptools.limits import MAX_EXTENDS, require_at_most
from maptools.textfiles import parse_as, read_toml

MAX_ENTRIES = 255
MAX_COLOURS = 1024


class Kind(StrEnum):
    PAINT = "paint"
    PIN = "pin"
    STAMP = "stamp"


@dataclass(frozen=True)
class Entry:
    """`becomes` is a paint's letter, a pin's object type, or the path of a stamp's file.

    `movers` are those that can enter it. A dot counts as open ground. It `is_standard` if it is the default
    palette's, and no other palette or game has replaced it.
    """

    kind: Kind
    name: str
    becomes: str
    colours: tuple[Rgb, ...] = ()
    meaning: str = ""
    movers: frozenset[str] = frozenset()
    is_standard: bool = False


@dataclass(frozen=True)
class Palette:
    """A key. Its first entry is always grass, which transparent pixels are, even if no colour means it."""

    name: str
    entries: tuple[Entry, ...]
    files: tuple[Path, ...]
    game: Game

    def index(self, kind: Kind, name: str) -> int:
        """The place in `entries` of one that can be painted."""
        for index, entry in enumerate(self.entries):
            if (entry.kind, entry.name) == (kind, name) and entry.colours:
                return index
        raise InputError(f"the palette {self.name} has no colour for {name}")

    @property
    def paintable(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.colours]

    @property
    def paints(self) -> dict[str, int]:
        """By name, the place in `entries` of each terrain that can be painted."""
        return {entry.name: i for i, entry in enumerate(self.entries) if entry.kind is Kind.PAINT and entry.colours}

    @property
    def is_dot(self) -> Mask:
        """For each entry, whether it is a pin or a stamp."""
        return np.array([entry.kind is not Kind.PAINT for entry in self.entries])

    @property
    def is_resource(self) -> Mask:
        """For each entry, whether it is the pin of a resource."""
        kind_of = self.game.object_type
        return np.array([entry.kind is Kind.PIN and kind_of(entry.becomes).resource for entry in self.entries])

    @property
    def paint_codes(self) -> Codes:
        """For each entry, the code of its terrain, or 0 if it is a pin or a stamp."""
        return np.array([ord(entry.becomes) if entry.kind is Kind.PAINT else 0 for entry in self.entries], np.uint8)

    @property
    def inputs(self) -> list[Path]:
        """Every file that the palette is made of, its stamps and its game included."""
        stamps = [Path(entry.becomes) for entry in self.entries if entry.kind is Kind.STAMP]
        return [*self.files, *self.game.files, *(file for stamp in stamps for file in stamp_files(stamp))]

    @property
    def pin_types(self) -> list[str]:
        return [entry.becomes for entry in self.entries if entry.kind is Kind.PIN]


def stamp_files(path: Path) -> list[Path]:
    """A stamp's picture and its TOML file, given either. The other need not exist."""
    return [path.with_suffix(".png"), path] if path.suffix.lower() == ".toml" else [path, path.with_suffix(".toml")]


class _Pin(Struct, forbid_unknown_fields=True):
    colour: str | list[str]
    object: Annotated[str, Meta(min_length=1)] | None = None


class _Stamp(Struct, forbid_unknown_fields=True):
    colour: str | list[str]
    file: str | None = None


class _File(Struct, forbid_unknown_fields=True):
    extends: str | None = None
    paints: dict[str, Any] = {}
    pins: dict[str, Any] = {}
    stamps: dict[str, Any] = {}


def load_palette(name_or_file: str | Path = "default", game: Game | None = None) -> Palette:
    """One of the palettes that come with maptools, or a TOML file, with the colours that the game adds."""
    palette = _load(bundled.locate("palette", name_or_file), game or default_game(), MAX_EXTENDS)
    with error_context(name_or_file):
        if not palette.paints:
            raise InputError('the palette has no paints; add a [paints] table, or extends = "default"')
        require_at_most(len(palette.entries), MAX_ENTRIES, "entries")
        require_at_most(sum(len(entry.colours) for entry in palette.entries), MAX_COLOURS, "colours")
    return palette


def _load(path: Path, game: Game, depth_left: int) -> Palette:
    """The game's colours go over those of a bundled palette, and under those of a user's."""
    is_bundled = path.parent == bundled.PALETTES
    with error_context(path):
        if path.suffix.lower() in (".gpl", ".png"):
            raise InputError("this is a key for a paint program; --palette takes a palette's name or a TOML file")
        file = parse_table(read_toml(path, dict[str, Any]), _File)
        if file.extends is None:
            base = Palette("", (_paint(game, "grass", ()),), (), game)
        else:
            parent = bundled.locate("palette", file.extends, path.parent)
            if depth_left == 0 or parent == path:
                raise InputError("`extends` goes round in a circle")
            base = _load(parent, game, depth_left - 1)
    if file.extends is None and not is_bundled:
        base = _with_game_colours(base)
    with error_context(path):
        is_standard = is_bundled and path.stem == "default"
        own = [replace(entry, is_standard=is_standard) for entry in _entries(file, path.parent, base)]
        palette = _with_entries(base, own)
    palette = replace(palette, name=path.stem, files=(path, *base.files))
    return _with_game_colours(palette) if is_bundled else palette


def _with_game_colours(palette: Palette) -> Palette:
    game = palette.game
    own = [_paint(game, name, _colours(kind.colour, name)) for name, kind in game.terrains.items() if kind.colour]
    own += [
        _pin(game, name.lower(), name, _colours(kind.colour, name))
        for name, kind in game.objects.items()
        if kind.colour
    ]
    stamps = [
        _stamp(game, name, bundled.STAMPS / f"{name}.png", _colours(colour, name))
        for name, colour in game.catalogue.stamps.items()
    ]
    with error_context(game.files[0] if game.files else game.title):
        return _with_entries(_with_entries(palette, stamps), own)


def _with_entries(base: Palette, own: list[Entry]) -> Palette:
    """Each of `own` replaces the entry of its name, and takes its colours from any other that had them."""
    taken: dict[Rgb, Entry] = {}
    for entry in own:
        for colour in entry.colours:
            other = taken.setdefault(colour, entry)
            if other is not entry:
                raise InputError(f"`{other.name}` and `{entry.name}` are both {hex_colour(colour)}")
    inherited = [replace(entry, colours=tuple(c for c in entry.colours if c not in taken)) for entry in base.entries]
    entries = {(entry.kind, entry.name): entry for entry in (*inherited, *own)}
    return replace(base, entries=tuple(sorted(entries.values(), key=lambda entry: list(Kind).index(entry.kind))))


def _paint(game: Game, name: str, colours: tuple[Rgb, ...]) -> Entry:
    return Entry(Kind.PAINT, name, game.terrains[name].letter, colours, game.describe(name), game.entrants(name))


def _pin(game: Game, name: str, object_type: str, colours: tuple[Rgb, ...]) -> Entry:
    meaning = "a dot for each player" if object_type == START else f"a dot places one {object_type}"
    return Entry(Kind.PIN, name, object_type, colours, meaning, game.entrants("grass"))


def _stamp(game: Game, name: str, path: Path, colours: tuple[Rgb, ...]) -> Entry:
    return Entry(Kind.STAMP, name, str(path), colours, "a dot places this stamp", game.entrants("grass"))


def _entries(file: _File, folder: Path, base: Palette) -> Iterator[Entry]:
    game = base.game
    inherited = {(entry.kind, entry.name): entry.becomes for entry in base.entries}
    for name, key, value in _keyed("paints", file.paints):
        if name not in game.terrains:
            raise unknown("paint", name, game.terrains)
        yield _paint(game, name, _colours(value, key))
    types = {object_type.lower(): object_type for object_type in game.objects}
    for name, key, value in _keyed("pins", file.pins):
        pin = parse_table(_as_table(value), _Pin, key)
        object_type = pin.object or inherited.get((Kind.PIN, name)) or types.get(name)
        if not object_type:
            raise InputError(f'`{key}` is a new pin and needs a type, as in {{ colour = "#00ff99", object = "Radar" }}')
        yield _pin(game, name, object_type, _colours(pin.colour, key))
    for name, key, value in _keyed("stamps", file.stamps):
        stamp = parse_table(_as_table(value), _Stamp, key)
        places = [bundled.typed_path(folder, stamp.file or f"stamps/{key.removeprefix('stamps.')}.png")]
        if not stamp.file:
            places.append(places[0].with_suffix(".toml"))
            places.append(Path(inherited.get((Kind.STAMP, name)) or bundled.STAMPS / f"{name}.png"))
        path = next((place for place in places if place.is_file()), None)
        if not path:
            raise InputError(f"`{key}`: there is no picture {places[0]}")
        yield _stamp(game, name, path, _colours(stamp.colour, key))


def _keyed(table: str, values: dict[str, Any]) -> Iterator[tuple[str, str, Any]]:
    """Each entry's name in lower case, its key as it was typed, and its value."""
    seen: set[str] = set()
    for typed, value in values.items():
        if typed.lower() in seen:
            raise InputError(f"`{table}.{typed}` is given twice")
        seen.add(typed.lower())
        yield typed.lower(), f"{table}.{typed}", value


def _as_table(value: Any) -> Any:
    return value if isinstance(value, dict) else {"colour": value}


def _colours(typed: Any, key: str) -> tuple[Rgb, ...]:
    texts = parse_as(typed, list[str], key) if isinstance(typed, list | tuple) else [parse_as(typed, str, key)]
    with error_context(f"`{key}`"):
        return tuple(dict.fromkeys(map(rgb, texts)))
