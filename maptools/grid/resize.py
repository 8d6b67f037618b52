"""Nearest-neighbour resizing between two grids that cover the same ground, in exact integer arithmetic."""

import numpy as np
from numpy.typing import NDArray

from maptools.grid.arrays import Ints, Scalar, Shape


def nearest_indices(source: Shape, target: Shape) -> tuple[Ints, Ints]:
    """For each row of `target`, and for each column, the one of `source` that holds its centre.

    >>> [indices.tolist() for indices in nearest_indices((6, 2), (2, 4))]
    [[1, 4], [0, 0, 1, 1]]
    """

    def along(axis: int) -> Ints:
        doubled_centres = 2 * np.arange(target[axis]) + 1  # whole numbers, so that no rounding moves one
        return doubled_centres * source[axis] // (2 * target[axis])

    return along(0), along(1)


def resize_nearest(grid: NDArray[Scalar], shape: Shape) -> NDArray[Scalar]:
    """A new [y, x, ...] array of this height and width."""
    rows, columns = nearest_indices(grid.shape, shape)
    return grid[rows].take(columns, axis=1)
