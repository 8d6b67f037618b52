"""Moving values from the centres of cells, where a sheet has them, to the corners of tiles, where games do."""

import numpy as np
from numpy.typing import NDArray

from maptools.grid.arrays import Ints, Mask, Scalar


def corner_heights(heights: Ints, ranked: list[Mask], tiles_per_cell: int = 1) -> Ints:
    """The mean of the cells that meet at each corner, counting only those in the first of the masks that has any.

    So with open ground first, it stays level up to its edge, and the whole of a step falls in the cliff.

    >>> is_open = np.array([[True, False]])
    >>> corner_heights(np.array([[2, 10]]), [is_open, ~is_open])
    array([[ 2,  2, 10],
           [ 2,  2, 10]])
    """
    corners = np.zeros([side * tiles_per_cell + 1 for side in heights.shape], np.int64)
    for mask in reversed(ranked):
        count = _sum_at_corners(mask, tiles_per_cell)
        corners = np.where(count, _sum_at_corners(heights * mask, tiles_per_cell) // np.maximum(count, 1), corners)
    return corners


def corners_of(mask: Mask, tiles_per_cell: int = 1) -> Mask:
    """The corners that touch a cell of the mask.

    >>> corners_of(np.array([[True, False]])).astype(int)
    array([[1, 1, 0],
           [1, 1, 0]])
    """
    return _sum_at_corners(mask, tiles_per_cell) > 0


def cells_to_tiles(cells: NDArray[Scalar], tiles_per_cell: int) -> NDArray[Scalar]:
    return cells.repeat(tiles_per_cell, axis=0).repeat(tiles_per_cell, axis=1)


def four_corners(corners: NDArray[Scalar]) -> NDArray[Scalar]:
    """As [corner, y, x]: the values at the north-west, north-east, south-west and south-east of each tile."""
    return np.stack([corners[:-1, :-1], corners[:-1, 1:], corners[1:, :-1], corners[1:, 1:]])


def cells_at_corners(cells: NDArray[Scalar]) -> NDArray[Scalar]:
    """As [cell, y, x]: the four cells that meet at each corner, in reading order. The edge is repeated."""
    return four_corners(np.pad(cells, 1, "edge"))


def _sum_at_corners(cells: Ints | Mask, tiles_per_cell: int) -> Ints:
    return np.asarray(four_corners(np.pad(cells_to_tiles(cells, tiles_per_cell), 1)).sum(axis=0))
