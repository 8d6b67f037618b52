"""The files that a sheet was made from: hashing them, finding them again, and telling which have changed.

A sheet is the same whether an option came from the map file or from the command line, so it holds no hash of the map
file. Its options are compared with the file's instead. When the command line overrode the file, a hidden note beside
the sheet keeps what the file said at the time.
"""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import msgspec
import numpy as np

from maptools import bundled
from maptools.errors import InputError
from maptools.game.load import load_game
from maptools.options import Options
from maptools.options.kinds import normalise_text
from maptools.painting.image import Picture, read_picture
from maptools.painting.palette import Palette, load_palette
from maptools.project.map_file import MapSource, map_file_for, map_files_in, open_map
from maptools.project.recorded import (
    DIGEST_LENGTH,
    digest_files,
    find_named,
    heights_files,
    options_of,
    record_options,
    unused_options,
)
from maptools.sheet.model import Sheet
from maptools.sheet.provenance import PAINTING, SourceFile
from maptools.sheet.writing import checksum


def describe_painting(path: Path, picture: Picture) -> SourceFile:
    """The hash is of the pixels, so saving the same picture again changes nothing."""
    hashed = hashlib.sha256(str(picture.pixels.shape).encode())
    hashed.update(np.ascontiguousarray(picture.pixels).data)
    hashed.update((picture.profile or b"")[128:])  # an ICC profile's header has the date that it was written
    return SourceFile(normalise_text(path.name) or "", hashed.hexdigest()[:DIGEST_LENGTH])


def describe_option_file(option: str, path: Path, palette: Palette) -> SourceFile:
    """One hash of all the files that an option brings in, less those that come with maptools.

    The elevation's name is not kept, so that the sheet is the same whatever that download was called.
    """
    games = palette.game.files
    files = {"game": games, "palette": [file for file in palette.inputs if file not in games]}.get(option, [path])
    name = normalise_text(path.name) or ""
    if option == "heights":
        name = ""
        files = heights_files(path)
    return SourceFile(name, digest_files(file for file in files if file.is_file() and not _is_bundled(file)))


def find_sources(sheet: Sheet, sheet_path: Path) -> list[Path]:
    """The map file and the recorded files of a sheet, as far as they can be found."""
    source = _find_map(sheet, sheet_path)
    found = [path for key in sheet.provenance.sources for path in _candidates(key, sheet, sheet_path, source)]
    return [*found, source.map_file] if source else found


def changed_sources(sheet: Sheet, sheet_path: Path) -> list[str]:
    """The names of the files that have changed since the sheet was made from them. A lost file has not changed."""
    source = _find_map(sheet, sheet_path)
    changed = []
    for key, recorded in sheet.provenance.sources.items():
        paths = _candidates(key, sheet, sheet_path, source)
        if paths and not any(_digest_now(key, path, sheet) == recorded.digest for path in paths):
            changed.append(normalise_text(paths[0].name) or "")
    if source and not _is_up_to_date(sheet, sheet_path, source):
        changed.append(normalise_text(source.map_file.name) or "")
    return changed


def stored_options(sheet: Sheet, sheet_path: Path) -> tuple[Options | None, bool]:
    """What the sheet's map file says, if it has one, and whether the sheet is up to date with that."""
    source = _find_map(sheet, sheet_path)
    if source is None:
        return None, False
    return source.stored or open_map(source.map_file).stored, _is_up_to_date(sheet, sheet_path, source)


def override_note_path(sheet_path: Path) -> Path:
    return sheet_path.with_name(f".{sheet_path.name[:200]}.overrides")


def encode_override_note(sheet: Sheet, stored: Options | None) -> bytes | None:
    """The note for a sheet that is made while its map file says `stored`, or None if the two agree."""
    if stored is None or _agrees(sheet, stored):
        return None
    return _note(checksum(sheet.document), stored)


def _note(sheet_checksum: str, stored: Options) -> bytes:
    return msgspec.json.encode({"sheet": sheet_checksum, "mapFile": record_options(stored)}, order="sorted") + b"\n"


def _agrees(sheet: Sheet, stored: Options) -> bool:
    """Whether the map file's options make this sheet. Those of a pass count only once it has been run."""
    unused = dict.fromkeys(unused_options(sheet))
    return record_options(stored.updated(id=stored.id or sheet.id, **unused)) == record_options(options_of(sheet))


def _is_up_to_date(sheet: Sheet, sheet_path: Path, source: MapSource) -> bool:
    with suppress(InputError, OSError):
        return source.stored is not None and (
            _agrees(sheet, source.stored)
            or override_note_path(sheet_path).read_bytes() == _note(sheet.meta.get("checksum", ""), source.stored)
        )
    return False


def _folders(sheet_path: Path) -> list[Path]:
    """Beside the sheet, and one folder up for a sheet in `out/`."""
    return [sheet_path.parent, sheet_path.parent.resolve().parent]


def _find_map(sheet: Sheet, sheet_path: Path) -> MapSource | None:
    """The sheet's map file: one that has its painting and its id, or else the painting's own.

    Of several, one that the sheet is up to date with comes first. `stored` is None if the file can no longer be read.
    """
    painting = sheet.provenance.sources.get(PAINTING)
    if painting is None:
        return None
    folders = _folders(sheet_path)
    paintings = next(filter(None, (find_named(painting.name, [folder]) for folder in folders)), [])
    own = [_opened(path) for path in paintings if map_file_for(path).is_file()]
    if own and _is_up_to_date(sheet, sheet_path, own[0]):
        return own[0]
    found = []
    for source in _maps_in(folders):
        is_same_painting = normalise_text(source.painting.name) == painting.name and (
            not paintings or source.painting.samefile(paintings[0])
        )
        if is_same_painting and sheet.id == (source.options.id or normalise_text(source.painting.stem)):
            found.append(source)
    found += own
    return next((source for source in found if _is_up_to_date(sheet, sheet_path, source)), found[0] if found else None)


def _opened(painting: Path) -> MapSource:
    try:
        return open_map(painting)
    except InputError:
        return MapSource(painting, map_file_for(painting), None, Options())


def _maps_in(folders: Iterable[Path]) -> Iterator[MapSource]:
    for path in (path for folder in folders for path in map_files_in(folder)):
        with suppress(InputError):
            yield open_map(path)


def _candidates(key: str, sheet: Sheet, sheet_path: Path, source: MapSource | None) -> list[Path]:
    """Where a recorded file may be: where the map file says, or else in the nearest folder that has that name."""
    name = sheet.provenance.sources[key].name
    folders = _folders(sheet_path)
    named = source and (source.painting if key == PAINTING else getattr(source.options, key, None))
    if isinstance(named, Path) and name in ("", normalise_text(named.name)) and named.is_file():
        return [named]
    return next(filter(None, (find_named(name, [folder]) for folder in folders)), [])


def _digest_now(key: str, path: Path, sheet: Sheet) -> str | None:
    """None for a file that can no longer be read."""
    with suppress(InputError, OSError):
        if key == PAINTING:
            return describe_painting(path, read_picture(path)).digest
        game = load_game(path) if key == "game" else sheet.game
        return describe_option_file(key, path, load_palette(path if key == "palette" else "default", game)).digest
    return None


def _is_bundled(path: Path) -> bool:
    return path.resolve().parent in [folder.resolve() for folder in (bundled.GAMES, bundled.PALETTES, bundled.STAMPS)]
