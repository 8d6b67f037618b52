"""Which map each export was made from, so that another map with the same id does not replace it.

An export's bytes must not depend on where its map is, and its folder is shipped or read by a game. So the records are
kept in the user's state folder. Each is named by its export's time, size and inode, which a move of the folder keeps.
"""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from maptools.errors import InputError
from maptools.jobs.load import is_sheet, locate_map
from maptools.sheet.reading import read_sheet
from maptools.storage.atomic import relative_link, state_of, write_files
from maptools.storage.state import state_folder


def record_path(export: Path) -> Path | None:
    """Where the origin of a file is kept, until that file is replaced. None if there is no such file."""
    with suppress(InputError):  # the user has no home
        state = state_of(export)
        if state:
            return state_folder() / "exports" / "{}-{}-{}.json".format(*state)
    return None


def record_origin(export: Path, name: str, source: Path, replacing: Path | None) -> None:
    """Note the map of a file that was just written. The export stands even if the note cannot be kept.

    One link finds the map if the export alone is moved, and the other if both are moved together.
    """
    record = record_path(export)
    if record:
        origin = {"name": name.lower(), "links": [str(source.absolute()), relative_link(source, export.parent)]}
        with suppress(InputError):
            write_files(({replacing: None} if replacing else {}) | {record: json.dumps(origin).encode()})


def require_same_origin(export: Path, name: str, source: Path, inputs: Sequence[Path]) -> None:
    """An export follows a map that has moved, but is not taken from one that is still there.

    `name` is the id as a file's name, and `inputs` are the files of the map at `source`.
    A painting, its map file and its sheet are one map.
    """
    others: list[Path] = []
    with suppress(OSError, ValueError, LookupError, TypeError):
        record = record_path(export)
        if record and (origin := json.loads(record.read_bytes()))["name"] == name.lower():
            others = [other for link in origin["links"] if (other := export.parent / link).is_file()]
    if others and not any(_is_among(other, inputs) or _is_among(source, _files_of(other)) for other in others):
        raise InputError(
            f"{export}: this was exported from {others[0].resolve()}, which is named {name!r} too, so it is kept; "
            "change `id` in this map's map file, export to another folder, or use --force"
        )


def _files_of(other: Path) -> list[Path]:
    with suppress(InputError):
        return locate_map(other, read_sheet(other))[1] if is_sheet(other) else []
    return []


def _is_among(path: Path, files: Iterable[Path]) -> bool:
    return any(file.exists() and path.samefile(file) for file in files)
