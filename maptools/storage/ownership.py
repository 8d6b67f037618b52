"""The one decision whether a file may be replaced.

Our own unedited output may be. Other files may be with `force`, except for what an author cannot make again: the
command's inputs, paintings, map files, and the files of a world's package.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from maptools import bundled
from maptools.errors import InputError, error_context
from maptools.options.kinds import normalise_text
from maptools.sheet.model import Sheet
from maptools.sheet.reading import PAINTING_SUFFIXES, read_sheet
from maptools.storage.signatures import is_signed
from maptools.textfiles import read_toml

MAP_FILE_SUFFIX = ".map.toml"
# A folder that has all of these is a world's package.
WORLD_FILES = ("world.json", "terrain.json", "placements.json")


def require_replaceable(path: Path, is_ours: Callable[[Path], bool], *, inputs: Iterable[Path], force: bool) -> None:
    """Refuse to write at `path` if that would lose anything. `is_ours` recognises our own unedited output."""
    require_outside_worlds(path)
    with error_context(path):
        if not path.exists():
            return
        inputs = [source for source in inputs if source.exists()]
        if any(path.samefile(source) for source in inputs):
            raise InputError("this is an input, and no output may replace it; choose another name with -o")
        if not path.is_file():
            raise InputError("this is a folder or a device, not a file; name a file with -o")
        if path.resolve().name.lower().endswith(MAP_FILE_SUFFIX):
            raise InputError("this is a map file, and no output may replace one; choose another name with -o")
        if is_ours(path):
            return
        if _is_painting(path.resolve(), inputs):
            raise InputError("this looks like a blueprint, and no output may replace one; choose another name with -o")
        if not force:
            raise InputError("this was edited or made elsewhere, so it is kept; choose another name, or use --force")


def require_replaceable_sheet(
    path: Path, *, inputs: Iterable[Path], force: bool, likely: Sheet | None = None
) -> Sheet | None:
    """`require_replaceable` for a sheet. Returns the sheet that is there, if there is one.

    If the file holds the very bytes of the `likely` sheet, it need not be parsed.
    """
    earlier = None

    def is_ours(path: Path) -> bool:
        nonlocal earlier
        with suppress(InputError):
            is_likely = likely and path.stat().st_size == len(likely.encoded) and path.read_bytes() == likely.encoded
            earlier = likely if is_likely else read_sheet(path)
        return earlier is not None and earlier.unedited

    require_replaceable(path, is_ours, inputs=inputs, force=force)
    return earlier


def require_outside_worlds(path: Path) -> None:
    """A package is checked by its hashes and shipped as a folder, so nothing is written in it or added to it."""
    for folder in Path(os.path.realpath(path)).parents:
        if all(os.path.isfile(folder / name) for name in WORLD_FILES):  # noqa: PTH113, as Path raises on a long name
            raise InputError(f"{path}: this would break a world's package; give -o a name outside it")


def require_new(path: Path, what: str) -> None:
    require_outside_worlds(path)
    if os.path.lexists(path):
        raise InputError(f"{path}: this exists, and {what} is never overwritten; choose another name")


def paintings_beside(sheet_path: Path) -> list[Path]:
    """The pictures that share a sheet's stem and are not ours, one of which is likely its blueprint."""
    pictures = (sheet_path.with_suffix(suffix) for suffix in PAINTING_SUFFIXES)
    return [picture for picture in pictures if os.path.isfile(picture) and not is_signed(picture)]  # noqa: PTH113


def _is_painting(path: Path, inputs: Sequence[Path]) -> bool:
    """Whether a map file or a sheet nearby names this picture, or it has a start in any palette that is nearby."""
    if path.suffix.lower() not in PAINTING_SUFFIXES:
        return False
    folders = {path.parent, *(source.resolve().parent for source in inputs)}
    nearby = [file for folder in folders for file in folder.glob("*") if file.suffix.lower() in (".toml", ".json")]
    palettes = [file for file in nearby if file.suffix.lower() == ".toml"]
    return any(_names(file, path) for file in nearby) or _has_a_start(path, palettes)


def _names(file: Path, picture: Path) -> bool:
    with suppress(InputError, OSError, ValueError):
        if file.name.lower().endswith(MAP_FILE_SUFFIX):
            return file.name.lower() == (picture.stem + MAP_FILE_SUFFIX).lower() or picture in _files_named_by(file)
        if file.suffix.lower() == ".json" and file.is_file():
            return normalise_text(picture.name) in [
                source.name for source in read_sheet(file).provenance.sources.values()
            ]
    return False


def _files_named_by(map_file: Path) -> Iterator[Path]:
    for value in read_toml(map_file, dict[str, Any]).values():
        if isinstance(value, str):
            yield bundled.typed_path(map_file.parent, value).resolve()


def _has_a_start(path: Path, palette_files: Iterable[Path]) -> bool:
    from maptools.painting.image import read_picture
    from maptools.painting.key import nearest_entries
    from maptools.painting.palette import Kind, load_palette

    try:
        pixels = read_picture(path).pixels
    except InputError:
        return False
    for file in [*bundled.names("palette").values(), *palette_files]:
        with suppress(InputError):
            palette = load_palette(file)
            if (nearest_entries(pixels, palette) == palette.index(Kind.PIN, "start")).any():
                return True
    return False
