"""The files that a sheet was made from: their digests, where they are, and which of them have changed.

A sheet's bytes are the same in any folder, so it holds only the names and digests of its sources. Their paths are in a
hidden file beside it, `.NAME.json.sources`, as make keeps them in a dependency file.
"""

import hashlib
import json
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from maptools import bundled
from maptools.errors import InputError, error_context
from maptools.game.load import load_game
from maptools.limits import MAX_SETTINGS_BYTES
from maptools.options.kinds import normalise_text
from maptools.painting.image import Picture, read_picture
from maptools.painting.palette import Palette, load_palette, stamp_files
from maptools.project.map_file import MapSource, map_file_for, open_map, read_map_file
from maptools.project.recorded import is_made_with, record_options
from maptools.sheet.model import Sheet
from maptools.sheet.provenance import PAINTING, SourceFile
from maptools.sheet.writing import digest
from maptools.storage.atomic import relative_link
from maptools.textfiles import parse_as, read_text, read_toml

DIGEST_LENGTH = 32
ICC_HEADER_BYTES = 128  # which hold the date that the profile was written
MAP_FILE = "map_file"


@dataclass(frozen=True)
class _Record:
    """The hidden file. `sheet_digest` tells which sheet it is about, and `links` are relative paths."""

    sheet_digest: str
    links: dict[str, str]
    map_digest: str


@dataclass(frozen=True)
class Sources:
    """Where a sheet's sources are. `paths` is keyed by `PAINTING`, `MAP_FILE`, or the option that names the file.

    `map_digest` is of what the map file said. By it a sheet whose run overrode that file is known not to be stale.
    """

    paths: dict[str, Path]
    map_digest: str = ""

    @classmethod
    def of_map(cls, source: MapSource) -> Self:
        paths = {PAINTING: source.painting, MAP_FILE: source.map_file, **source.options.files}
        return cls(paths, _digest_map(source))

    @classmethod
    def of_sheet(cls, sheet: Sheet, sheet_path: Path) -> Self:
        """As they were recorded. With no record, all that is known is a painting beside the sheet."""
        path = record_path(sheet_path)
        with suppress(InputError, OSError, ValueError, RecursionError):
            record = parse_as(json.loads(read_text(path, MAX_SETTINGS_BYTES)), _Record)
            if record.sheet_digest == _digest_provenance(sheet):
                paths = {key: Path(relative_link(path.parent / link, Path())) for key, link in record.links.items()}
                return cls(paths, record.map_digest)
        painting = sheet.provenance.sources.get(PAINTING)
        return cls({PAINTING: sheet_path.parent / Path(painting.name).name} if painting else {})

    def encode(self, sheet: Sheet, sheet_path: Path) -> bytes:
        folder = record_path(sheet_path).parent
        links = {key: relative_link(path, folder) for key, path in self.paths.items()}
        record = _Record(_digest_provenance(sheet), links, self.map_digest)
        return json.dumps(vars(record)).encode() + b"\n"  # msgspec cannot hold a name that is not UTF-8

    @property
    def inputs(self) -> list[Path]:
        sidecars = heights_files(self.paths["heights"]) if "heights" in self.paths else []
        stamp = stamp_files(self.paths["base"]) if "base" in self.paths else []
        return [*self.paths.values(), *sidecars, *stamp]

    def open_map(self) -> MapSource | None:
        """The map as its map file has it now, if there is such a file."""
        map_file = self.paths.get(MAP_FILE)
        if not (map_file and os.path.lexists(map_file)):
            return None
        painting = self.paths.get(PAINTING, map_file)
        if map_file_for(painting) == map_file:
            return open_map(painting)
        named, stored = read_map_file(map_file)
        is_lost = named is not None and not os.path.lexists(named)
        return MapSource(painting, map_file, stored, stored) if is_lost else open_map(map_file)

    def follow_map_file(self, sheet: Sheet) -> "Sources | None":
        """These sources after any edit to the map file that leaves it making this sheet. None after any other edit."""
        with suppress(InputError):
            source = self.open_map()
            if source is None or _digest_map(source) == self.map_digest:
                return self
            if is_made_with(sheet, source.options):
                return Sources.of_map(source)
        return None


def record_path(sheet_path: Path) -> Path:
    real = Path(os.path.realpath(sheet_path))
    return real.with_name(f".{real.name[:200]}.sources")


def changed_sources(sheet: Sheet, sheet_path: Path) -> list[str]:
    """The names of the files that have changed since the sheet was made from them. A lost file has not changed."""
    recorded = Sources.of_sheet(sheet, sheet_path)
    current = recorded.follow_map_file(sheet)
    paths = (current or recorded).paths
    changed = [
        paths[key]
        for key, file in sheet.provenance.sources.items()
        if key in paths and os.path.isfile(paths[key]) and _digest_now(key, paths[key], sheet) != file.digest  # noqa: PTH113
    ]
    if current is None:
        changed.append(paths[MAP_FILE])
    return [normalise_text(path.name) or "" for path in changed]


def describe_painting(path: Path, picture: Picture) -> SourceFile:
    """The digest is of the pixels, so saving the same picture again changes nothing."""
    hashed = hashlib.sha256(str(picture.pixels.shape).encode())
    hashed.update(np.ascontiguousarray(picture.pixels).data)
    hashed.update((picture.profile or b"")[ICC_HEADER_BYTES:])
    return SourceFile(normalise_text(path.name) or "", hashed.hexdigest()[:DIGEST_LENGTH])


def describe_option_file(option: str, path: Path, palette: Palette) -> SourceFile:
    """One digest of all the files that an option brings in.

    The elevation's name is not kept, so that the sheet is the same whatever that download was called.
    """
    if option == "heights":
        return SourceFile("", _digest_files(heights_files(path)))
    games = list(palette.game.files)
    files = {
        "game": games,
        "palette": [file for file in palette.inputs if file not in games],
        "base": stamp_files(path),
    }
    return SourceFile(normalise_text(path.name) or "", _digest_files(files.get(option, [path])))


def heights_files(path: Path, *, missing: bool = False) -> list[Path]:
    """An elevation file with its sidecars. `missing` adds those that it could have."""
    from maptools.elevation.sidecars import elevation_files

    return elevation_files(path, missing=missing)


def _digest_provenance(sheet: Sheet) -> str:
    """Of what a sheet was made from, which neither a pass nor an edit of its grids changes."""
    return digest([sheet.provenance.sources, sheet.provenance.options])[:DIGEST_LENGTH]


def _digest_map(source: MapSource) -> str:
    """Of the map file's options, and of where the painting and the files that it names lie. Empty if there is none."""
    if source.stored is None:
        return ""
    stored = source.stored
    links = [ascii(relative_link(path, source.map_file.parent)) for path in (source.painting, *stored.files.values())]
    return digest([record_options(stored), links])[:DIGEST_LENGTH]


def _digest_now(key: str, path: Path, sheet: Sheet) -> str | None:
    """None for a file that can no longer be read."""
    with suppress(InputError, OSError):
        if key == PAINTING:
            return describe_painting(path, read_picture(path)).digest
        game = load_game(path) if key == "game" else sheet.game
        palette = load_palette(path if key == "palette" else "default", game)
        return describe_option_file(key, path, palette).digest
    return None


def _digest_files(paths: Iterable[Path]) -> str:
    """Files that come with maptools do not count."""
    own = [path for path in paths if path.is_file() and not bundled.holds(path)]
    return digest(sorted(map(_digest_file, own)))[:DIGEST_LENGTH]


def _digest_file(path: Path) -> str:
    """A TOML file counts by its values, so its comments and layout do not."""
    with error_context(path):
        if path.suffix.lower() == ".toml":
            return digest(read_toml(path, dict[str, Any]))
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
