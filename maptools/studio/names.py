"""File names, as they pass between the page and the studio's folder."""

import os
import re
from itertools import count
from pathlib import Path
from urllib.parse import quote, unquote

from maptools.errors import InputError
from maptools.jobs.publish import schematic_path_for
from maptools.project.map_file import map_file_for
from maptools.storage.ownership import ORIGINAL_SUFFIX

_PLAIN_NAME = re.compile(r'[^./\\:*?"<>|\x00-\x1f][^/\\:*?"<>|\x00-\x1f]{0,150}')


class NewNameNeeded(InputError):
    """Saving under this name would lose something."""

    suggestion = ""


def printable(words: object) -> str:
    """Text that JSON can carry, even if a file name in it is not valid Unicode."""
    return str(words).encode(errors="replace").decode()


def escape_name(path: Path) -> str:
    """A file's name for `resolve_name`, with any bytes that are not UTF-8 percent-encoded."""
    return re.sub("[%\udc80-\udcff]", lambda found: quote(found[0], errors="surrogateescape"), path.name)


def resolve_name(folder: Path, escaped: str) -> Path:
    name = unquote(escaped, errors="surrogateescape")
    if name in ("", "..") or "\0" in name or Path(name).name != name:
        raise InputError(f"{escaped!r} is not the name of a file in the studio's folder")
    return folder / name


def new_painting_path(folder: Path, typed: str) -> Path:
    """The PNG that a typed name means. It is refused if any file of a map by that name exists."""
    name = typed.strip()
    if not _PLAIN_NAME.fullmatch(name):
        raise NewNameNeeded('Give a plain file name, with no folder, no leading dot and none of : * ? " < > |.')
    path = folder / (name if name.lower().endswith(".png") else f"{name}.png")
    taken = _existing_file(path)
    if taken:
        raise NewNameNeeded(f"{taken.name} is there already, and one map never replaces another.")
    return path


def unused_path(folder: Path, stem: str, suffix: str = ".png") -> Path:
    """STEM.png, or else the first of STEM-2.png, STEM-3.png, ... that no map has."""
    base = re.sub(r"-\d$", "", stem)
    paths = (folder / (f"{base}-{number}{suffix}" if number > 1 else stem + suffix) for number in count(1))
    return next(path for path in paths if not _existing_file(path))


def _existing_file(painting: Path) -> Path | None:
    sheet = painting.with_suffix(".json")
    files = painting, sheet, map_file_for(painting), schematic_path_for(sheet), painting.with_suffix(ORIGINAL_SUFFIX)
    return next(filter(os.path.lexists, files), None)
