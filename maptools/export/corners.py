"""Games keep their heights at the corners of tiles, and a sheet keeps them at the centres of cells."""

import numpy as np

from maptools.grid.arrays import Floats, Ints, Mask
from maptools.sheet.model import Sheet


def levels_over_floor(sheet: Sheet) -> Floats:
    """Levels above the water or, on a map with none, above the lowest ground."""
    return np.maximum(sheet.levels, 0) if sheet.water.any() else sheet.levels - sheet.levels.min()


def corner_heights(heights: Ints, ranked: list[Mask], tiles_a_cell: int = 1) -> Ints:
    """The mean of the cells that meet at each corner, counting only those in the first of the masks that has any.

    So with open ground first, it stays level up to its edge, and the whole of a step falls in the cliff.
    """
    corners = np.zeros([side * tiles_a_cell + 1 for side in heights.shape], np.int64)
    for mask in reversed(ranked):
        count = _sum_at_corners(mask.astype(np.int64), tiles_a_cell)
        corners = np.where(count, _sum_at_corners(heights * mask, tiles_a_cell) // np.maximum(count, 1), corners)
    return corners


def corners_of(mask: Mask, tiles_a_cell: int = 1) -> Mask:
    """The corners that touch a cell of the mask."""
    return _sum_at_corners(mask.astype(np.int64), tiles_a_cell) > 0


def tiled(cells: Ints | Mask, tiles_a_cell: int) -> Ints:
    return np.asarray(cells.repeat(tiles_a_cell, axis=0).repeat(tiles_a_cell, axis=1))


def four_corners(corners: Ints) -> Ints:
    """As [corner, y, x]: the values at the corners of each tile."""
    return np.stack([corners[:-1, :-1], corners[:-1, 1:], corners[1:, :-1], corners[1:, 1:]])


def _sum_at_corners(cells: Ints, tiles_a_cell: int) -> Ints:
    return np.asarray(four_corners(np.pad(tiled(cells, tiles_a_cell), 1)).sum(axis=0))
