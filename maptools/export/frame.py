"""The impassable border that a game has round a map."""

from typing import Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from maptools.grid.arrays import Floats, Mask, Scalar, Shape
from maptools.sheet.model import Sheet
from maptools.sheet.tiles import Tile


class Frame(NamedTuple):
    """The cells of border on each side of a sheet."""

    top: int
    bottom: int
    left: int
    right: int

    @classmethod
    def centred(cls, inner: Shape, outer: Shape) -> Self:
        """The frame that makes one shape another. An odd cell goes to the bottom or the right."""
        rows = outer[0] - inner[0]
        columns = outer[1] - inner[1]
        return cls(rows // 2, rows - rows // 2, columns // 2, columns - columns // 2)

    def pad(
        self, grid: NDArray[Scalar], mode: Literal["edge", "constant", "symmetric"] = "edge", tiles_per_cell: int = 1
    ) -> NDArray[Scalar]:
        """A grid of the sheet with the border added, in one of the modes of `np.pad`."""
        return np.pad(grid, np.reshape(self, (2, 2)) * tiles_per_cell, mode)

    def border(self, sheet: Sheet) -> Mask:
        """The cells of the framed map that are not the sheet's."""
        return ~self.pad(np.ones(sheet.shape, bool), "constant")

    def enclose(self, sheet: Sheet) -> Sheet:
        """The sheet's grids and props in the frame. Water at its edge runs on, and the rest of the border is cliff."""
        tiles = self.pad(sheet.tiles)
        tiles[self.border(sheet) & (tiles != Tile.WATER)] = Tile.CLIFF
        return sheet.with_fields(
            tiles=tiles,
            terrain=self.pad(sheet.terrain),
            paint=self.pad(sheet.paint),
            cliffLevels=self.pad(sheet.steps, "constant") + np.uint8(ord("0")),
            heightmap=None,
            props=[prop.to_json() | {"x": prop.x + self.left, "y": prop.y + self.top} for prop in sheet.props],
        )


def levels_over_floor(sheet: Sheet) -> Floats:
    """Levels above the water or, on a map with none, above the lowest ground."""
    if sheet.water.any():
        return np.maximum(sheet.levels, 0)
    return sheet.levels - float(sheet.levels.min())
