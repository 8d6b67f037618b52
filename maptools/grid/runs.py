"""Runs: unbroken straight lines of a mask's cells."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from maptools.grid.arrays import SIDES, Cell, Ints, Mask, Scalar


def run_lengths(mask: Mask, side: Cell) -> Ints:
    """How many cells the mask runs on from each cell toward one of `SIDES`, that cell included.

    >>> run_lengths(np.array([[1, 1, 1, 0, 1]], bool), side=(1, 0)).tolist()
    [[3, 2, 1, 0, 1]]
    """
    turns = SIDES.index(side) + 2  # which make that side the left
    turned = np.rot90(mask, turns)
    count = turned.cumsum(axis=1, dtype=np.int32)
    count_at_last_gap = np.maximum.accumulate(count * ~turned, axis=1)
    return np.asarray(np.rot90(count - count_at_last_gap, -turns))


def follow_runs(
    grid: NDArray[Scalar], origins: Mask, through: Mask, steps: tuple[Cell, ...], reach: int, outside: Any = 0
) -> tuple[Ints, NDArray[Scalar]]:
    """Step from each origin to the first cell that is not `through`, or for `reach` cells at most.

    Returns the number of steps taken and the grid's value there, which is `outside` off the grid. Both are
    [step, origin], with the origins in reading order.

    >>> grid = np.array([[7, 0, 0, 9]])
    >>> lengths, ends = follow_runs(grid, grid == 0, grid == 0, steps=((1, 0), (-1, 0)), reach=3)
    >>> lengths.tolist(), ends.tolist()
    ([[2, 1], [1, 2]], [[9, 9], [7, 7]])
    """
    padded = np.pad(grid, reach, constant_values=outside)
    goes_on = np.pad(through, reach)
    starts = np.flatnonzero(np.pad(origins, reach))
    strides = np.array([[dy * padded.shape[1] + dx] for dx, dy in steps])
    lengths = np.ones((len(steps), len(starts)), np.int64)
    for _ in range(reach - 1):
        unfinished = goes_on.take(starts + lengths * strides)
        if not unfinished.any():
            break
        lengths += unfinished
    return lengths, padded.take(starts + lengths * strides)
