"""Reading a sheet, ours or from elsewhere. Whatever is malformed is refused by its field's name."""

import re
import struct
from contextlib import suppress
from functools import partial
from pathlib import Path
from string import digits
from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec import Meta, Struct
from numpy.typing import NDArray

from maptools.errors import InputError, error_context, unknown
from maptools.grid.mirror import Symmetry
from maptools.limits import MAX_CELLS_A_SIDE, MAX_OBJECTS, MAX_SHEET_BYTES, MAX_STARTS, require_at_most
from maptools.sheet.model import FORMAT_VERSION, METRES_PER_UNIT, RAMP_LETTER, Sheet, stored_game
from maptools.sheet.records import MAX_NUMBER, Number, Positive
from maptools.sheet.tiles import Tile
from maptools.sheet.writing import LETTER_GRIDS
from maptools.textfiles import parse_as, read_text, validation_error

PACKAGE_SUFFIX = ".wz"
PAINTING_SUFFIXES = (
    *(".png", ".jpg", ".jpeg", ".webp", ".avif", ".gif", ".bmp", ".tga", ".tif", ".tiff", ".qoi", ".pcx", ".ppm"),
    *(".ora", ".kra", ".psd", ".xcf", ".ase", ".aseprite", ".pdn", ".clip"),
)
GRIDS = ("tiles", "heightmap", *LETTER_GRIDS)
_NUMBERS = list[float]
_TILES = list[Annotated[int, Meta(ge=min(Tile).value, le=max(Tile).value)]]


class _Meta(Struct, rename="camel"):
    cell_size_m: Positive | None = None
    symmetry: Symmetry | None = None
    radial: Annotated[int, Meta(ge=3, le=16)] | None = None


class _Header(Struct, rename="camel"):
    width: Annotated[int, Meta(ge=1, le=MAX_CELLS_A_SIDE)]
    height: Annotated[int, Meta(ge=1, le=MAX_CELLS_A_SIDE)]
    water_level: Number
    starts: list[dict[str, Any]]
    objects: list[Any]
    units: list[Any]
    id: str | None = None
    name: str | None = None
    theatre_id: str | None = None
    biome: str | None = None
    metres_per_cell: Positive | None = None
    heightmap_units: str | None = None
    height_scale: Positive | None = None
    elevation_scale: Positive | None = None
    meta: _Meta | None = None


def read_sheet(path: Path | str) -> Sheet:
    with error_context(path):
        if Path(path).suffix.lower() in PAINTING_SUFFIXES:
            raise InputError("this is a painting, not a sheet; make one with `maptools convert` or `maptools build`")
        if Path(path).suffix.lower() == PACKAGE_SUFFIX:
            raise InputError("this is a Warzone map, not a sheet; `maptools import` makes a painting of it")
        return decode_sheet(read_text(Path(path), MAX_SHEET_BYTES))


def decode_sheet(text: str | bytes) -> Sheet:
    # The grids stay unparsed until the header has shown that the map is within the limits.
    fields = _parsed(text, dict[str, msgspec.Raw])
    document = {name: raw if name in GRIDS else _parsed(raw, Any, name) for name, raw in fields.items()}
    version = parse_as(document.get("formatVersion", FORMAT_VERSION), int, "formatVersion")
    if version > FORMAT_VERSION:
        raise InputError(f"`formatVersion` is {version}, and this maptools reads up to {FORMAT_VERSION}; upgrade it")
    header = parse_as({name: value for name, value in document.items() if name not in GRIDS}, _Header)
    require_at_most(len(header.starts), MAX_STARTS, "`starts`")
    require_at_most(len(header.objects), MAX_OBJECTS, "`objects`")
    if header.heightmap_units and header.heightmap_units.lower() not in METRES_PER_UNIT:
        raise unknown("`heightmapUnits`", header.heightmap_units, METRES_PER_UNIT)
    letters = "".join(map(chr, stored_game(document.get("meta") or {}).names))
    for name in GRIDS:
        if name in fields:
            document[name] = _grid(
                name, fields[name], header, RAMP_LETTER + digits if name == "cliffLevels" else letters
            )
    if document.get("tiles") is None:
        raise InputError("the required field `tiles` is missing")
    sheet = Sheet(document, file_size=len(text))
    _ = sheet.starts, sheet.objects, sheet.units, sheet.props, sheet.provenance  # each refuses what is malformed
    return sheet


def _parsed(text: str | bytes | msgspec.Raw, shape: Any, field: str = "") -> Any:
    try:
        return msgspec.json.decode(text, type=shape)
    except msgspec.ValidationError as error:
        raise validation_error(error, field) if field else InputError("a sheet must be one JSON object") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not valid JSON: {_by_line(str(error), text)}") from error


def _by_line(complaint: str, text: str | bytes | msgspec.Raw) -> str:
    """msgspec counts bytes, and an editor shows lines."""
    data = text.encode() if isinstance(text, str) else bytes(text)
    return re.sub(r"byte (\d+)", lambda at: "line " + str(data.count(b"\n", 0, int(at[1])) + 1), complaint)


def _grid(name: str, raw: msgspec.Raw, header: _Header, letters: str) -> NDArray[Any] | None:
    rows = _parsed(raw, list[msgspec.Raw] | None, name)
    if rows is None:
        return None
    if len(rows) != header.height:
        raise InputError(f"`{name}` has {len(rows)} rows, but `height` is {header.height}")
    grid = np.empty((header.height, header.width), np.float64 if name == "heightmap" else np.uint8)
    read = {"heightmap": _heights, "tiles": _tiles}.get(name) or partial(_letters, letters)
    for y, raw_row in enumerate(rows):
        field = f"{name}[{y}]"
        row = np.frombuffer(read(raw_row, field), grid.dtype)
        if len(row) != header.width:
            raise InputError(f"`{field}` has {len(row)} cells, but `width` is {header.width}")
        grid[y] = row
    if name == "heightmap" and abs(grid).max() > MAX_NUMBER:
        y, x = np.argwhere(abs(grid) > MAX_NUMBER)[0]
        raise InputError(f"`heightmap[{y}][{x}]` is too large to be a height")
    return grid


def _heights(raw: msgspec.Raw, field: str) -> bytes:
    row = _parsed(raw, _NUMBERS, field)
    return struct.pack(f"{len(row)}d", *row)  # in half the time that NumPy takes


def _tiles(raw: msgspec.Raw, field: str) -> bytes:
    with suppress(msgspec.ValidationError):
        return bytes(msgspec.json.decode(raw, type=_TILES))
    row = _parsed(raw, _NUMBERS, field)  # some programs write 2 as 2.0
    for x in (x for x, tile in enumerate(row) if tile not in (0, 1, 2, 3)):
        raise InputError(f"`{field}[{x}]` is not 0, 1, 2 or 3")
    return bytes(map(int, row))


def _letters(letters: str, raw: msgspec.Raw, field: str) -> bytes:
    row: bytes = _parsed(raw, str, field).encode()
    strange = row.translate(None, letters.encode()).decode()
    if strange:
        meaning = f"neither a digit nor {RAMP_LETTER}" if RAMP_LETTER in letters else "the letter of no paint"
        raise InputError(f"`{field}` holds {strange[0]!r}, which is {meaning}")
    return row
