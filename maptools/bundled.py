"""The games, palettes and stamps that come with maptools: inside an installed wheel, or at the top of a checkout."""

from functools import cache
from pathlib import Path
from typing import Literal

from maptools.errors import InputError, error_context, unknown

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent
GAMES = _ROOT / "games"
PALETTES = _ROOT / "palettes"
STAMPS = _ROOT / "stamps"


@cache
def names(kind: Literal["game", "palette"]) -> dict[str, Path]:
    return {path.stem: path for path in sorted((_ROOT / f"{kind}s").glob("*.toml"))}


def holds(path: Path) -> bool:
    """Whether a file is one that comes with maptools."""
    return path.resolve().parent in [folder.resolve() for folder in (GAMES, PALETTES, STAMPS)]


def locate(kind: Literal["game", "palette"], name_or_file: str | Path, folder: Path = Path()) -> Path:
    """The file of one that comes with maptools, or else a path from `folder`."""
    known = names(kind)
    if isinstance(name_or_file, str) and name_or_file.lower() in known:
        return known[name_or_file.lower()]
    path = typed_path(folder, str(name_or_file))
    with error_context(path):
        if path.suffix or path.exists():
            return path
    raise unknown(kind, path.name, known)


def typed_path(folder: Path, typed: str) -> Path:
    """A path as a user typed it in a file, with either kind of slash."""
    if "\0" in typed:
        raise InputError(f"{typed!r} is not a file name")
    return folder / typed.replace("\\", "/")
