"""The one decision whether a file may be replaced.

Our own unedited output may be, and so may a schematic. Other files may be with `force`, except for what an author
cannot make again: the command's inputs, pictures that maptools did not draw, map files, the ground of imported
maps, and a world's package.
"""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from maptools.errors import InputError, error_context
from maptools.sheet.model import Sheet
from maptools.sheet.reading import PAINTING_SUFFIXES, read_sheet
from maptools.storage.signatures import PNG_LABEL, SCHEMATIC_SUFFIX

MAP_FILE_SUFFIX = ".map.toml"
ORIGINAL_SUFFIX = ".original.zip"
_SOURCES = {MAP_FILE_SUFFIX: "a map file", ORIGINAL_SUFFIX: "an imported map's ground"}
# A folder that has all of these is a world's package.
WORLD_FILES = ("world.json", "terrain.json", "placements.json")


def require_replaceable(path: Path, is_ours: Callable[[Path], bool], *, inputs: Iterable[Path], force: bool) -> None:
    """Refuse to write at `path` if that would lose anything. `is_ours` recognises our own unedited output."""
    require_outside_worlds(path)
    with error_context(path):
        if not path.exists():
            return
        if any(source.exists() and path.samefile(source) for source in inputs):
            raise InputError("this is an input, and no output may replace it; choose another name with -o")
        if not path.is_file():
            raise InputError("this is a folder or a device, not a file; name a file with -o")
        real = path.resolve()
        for suffix, what in _SOURCES.items():
            if real.name.lower().endswith(suffix):
                raise InputError(f"this is {what}, and no output may replace one; choose another name with -o")
        if real.name.endswith(SCHEMATIC_SUFFIX) or is_ours(path):
            return
        if _is_authors_picture(real):
            raise InputError("maptools did not draw this picture, so it never replaces it; choose another name with -o")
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


def _is_authors_picture(path: Path) -> bool:
    """Whether this is a picture that maptools did not draw. One that it drew has its label, even after most edits."""
    if path.suffix.lower() not in PAINTING_SUFFIXES:
        return False
    data = path.read_bytes()
    is_binary = b"\0" in data
    return is_binary and PNG_LABEL not in data
