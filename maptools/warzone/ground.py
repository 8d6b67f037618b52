"""A map's ground: the files `game.map` and `ttypes.ttp`."""

import struct
from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

from maptools.errors import InputError, error_context
from maptools.grid.arrays import Ints
from maptools.limits import require_at_most

MAP_FILE = "game.map"
TYPES_FILE = "ttypes.ttp"
MAX_SIDE_TILES = 256
MAX_HEIGHT_UNITS = 510
# The parts of a tile's word. The texture is flipped first, and then turned clockwise.
NUMBER = 0x01FF
TRIANGLE_FLIP = 0x0800
QUARTER_TURN = 0x1000
FLIP_Y = 0x4000
FLIP_X = 0x8000
# The terrain types that matter to a unit. All others are plain ground.
ROAD = 6
WATER = 7
CLIFF = 8

_MAP_VERSION = 40  # before it, a height is one byte and is doubled
_TILE = np.dtype([("word", "<u2"), ("height", "<u2")])
_OLD_TILE = np.dtype([("word", "<u2"), ("height", "u1")])


class Reader:
    """Takes arrays off the front of a file that begins with four letters and its version."""

    def __init__(self, data: bytes, magic: bytes) -> None:
        if not data.startswith(magic):
            raise InputError("this is not the kind of file that its name says")
        self._rest = memoryview(data)[4:]
        self.version = self.number()

    def take(self, dtype: DTypeLike, count: int) -> NDArray[Any]:
        size = np.dtype(dtype).itemsize * count
        if size > len(self._rest):
            raise InputError("this file is cut short")
        values = np.frombuffer(self._rest[:size], dtype)
        self._rest = self._rest[size:]
        return values

    def number(self) -> int:
        return int(self.take("<u4", 1)[0])


class Ground(NamedTuple):
    """`words` are [y, x], and `heights` are at the corners, so they have one more row and column.

    `types` has the terrain type of each tile number, and `gateways` is [gateway, end, (x, y)].
    """

    words: Ints
    heights: Ints
    types: Ints
    gateways: Ints

    @classmethod
    def decode(cls, files: Mapping[str, bytes]) -> Self:
        with error_context(MAP_FILE):
            reader = Reader(files[MAP_FILE], b"map ")
            width = reader.number()
            height = reader.number()
            require_at_most(max(width, height), MAX_SIDE_TILES, "tiles a side")
            if min(width, height) < 3:
                raise InputError("the map has nothing inside its border")
            is_old = reader.version < _MAP_VERSION
            tiles = reader.take(_OLD_TILE if is_old else _TILE, width * height).reshape(height, width)
            reader.number()  # the version of the gateways
            gateways = reader.take("u1", 4 * reader.number()).reshape(-1, 2, 2)
        with error_context(TYPES_FILE):
            reader = Reader(files[TYPES_FILE], b"ttyp")
            types = reader.take("<u2", reader.number())[: NUMBER + 1]
        heights = np.pad(tiles["height"].astype(int), (0, 1), "edge") * (2 if is_old else 1)
        return cls(tiles["word"].astype(int), heights, types.astype(int), gateways.astype(int))

    def encode(self) -> dict[str, bytes]:
        height, width = self.words.shape
        tiles = np.rec.fromarrays([self.words, self.heights[:-1, :-1]], dtype=_TILE)
        header = struct.pack("<4s3I", b"map ", _MAP_VERSION, width, height)
        gateways = struct.pack("<2I", 1, len(self.gateways)) + self.gateways.astype("u1").tobytes()
        types = struct.pack("<4s2I", b"ttyp", 8, len(self.types)) + self.types.astype("<u2").tobytes()
        return {MAP_FILE: header + tiles.tobytes() + gateways, TYPES_FILE: types}

    @property
    def tile_types(self) -> Ints:
        """The terrain type of each tile. A number past the end of the table is plain ground."""
        return np.append(self.types, 0).take(self.words & NUMBER, mode="clip")
