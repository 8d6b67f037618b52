"""What the sheet that is on the disk says about how its map was made."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from maptools.errors import InputError
from maptools.options import Options
from maptools.project.recorded import is_from_a_painting, options_of
from maptools.project.sources import Sources
from maptools.sheet.provenance import PAINTING
from maptools.sheet.reading import read_sheet
from maptools.storage.atomic import FileState, state_of


@dataclass(frozen=True)
class EarlierSheet:
    """`other_painting` is set if the sheet is of another painting that still exists, and then nothing else is."""

    options: Options | None = None
    has_landscape: bool = False
    other_painting: Path | None = None


def read_earlier_sheet(sheet_path: Path, painting: Path) -> EarlierSheet:
    """A sheet that is missing, unreadable or from elsewhere says nothing."""
    return _read(sheet_path, painting, state_of(sheet_path), state_of(painting.parent))


@lru_cache(maxsize=16)
def _read(sheet_path: Path, painting: Path, *_: FileState) -> EarlierSheet:
    try:
        sheet = read_sheet(sheet_path)
        if not is_from_a_painting(sheet):
            return EarlierSheet()
        paths = Sources.of_sheet(sheet, sheet_path).paths
        made_from = paths.get(PAINTING, painting)
        if state_of(made_from) not in (None, state_of(painting)):
            return EarlierSheet(other_painting=made_from)
        options = options_of(sheet, paths, painting.parent)
    except InputError:
        return EarlierSheet()
    return EarlierSheet(options, bool(sheet.provenance.passes))
