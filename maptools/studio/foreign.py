"""Which files the studio imports, since they cannot be painted on as they are."""

from contextlib import suppress
from pathlib import Path

from maptools.errors import InputError
from maptools.options import Options
from maptools.painting.cell_grid import MAX_USUAL_CELLS_A_SIDE
from maptools.painting.foreign import is_in_key
from maptools.painting.image import read_picture
from maptools.painting.key import key_of
from maptools.project.conversion import Conversion
from maptools.project.map_file import MapSource, is_map_file, map_file_for, open_map
from maptools.sheet.reading import PACKAGE_SUFFIX, PAINTING_SUFFIXES
from maptools.studio.earlier_sheet import read_earlier_sheet

OPENED_SUFFIXES = (*PAINTING_SUFFIXES, PACKAGE_SUFFIX)


def is_package(path: Path) -> bool:
    return path.suffix.lower() == PACKAGE_SUFFIX


def needs_import(path: Path, options: Options) -> bool:
    """A Warzone map, or a picture that is no map yet and is lossy, large or in colours of its own."""
    if is_package(path):
        return True
    if is_map_file(path) or options.cells:
        return False
    with suppress(InputError, OSError):  # opening it will say what is wrong
        map_file = map_file_for(path)
        conversion = Conversion.prepare(MapSource(path, map_file, None, options), Options())
        has_map_file = map_file.exists() and open_map(map_file).painting == path
        if has_map_file or read_earlier_sheet(conversion.sheet_path, path).options:
            return False
        picture = read_picture(path)
        is_large = max(picture.pixels.shape) > MAX_USUAL_CELLS_A_SIDE
        return picture.format == "JPEG" or is_large or not is_in_key(picture.pixels, key_of(conversion.palette))
    return False
