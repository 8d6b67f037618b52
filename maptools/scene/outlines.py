"""Smooth outlines of regions of cells, as level sets."""

import numpy as np
from numpy.typing import NDArray

from maptools.grid.arrays import Mask, Scalar, neighbours
from maptools.grid.corners import cells_at_corners, four_corners
from maptools.grid.distance import nearest
from maptools.grid.fields import Field, blur
from maptools.grid.mirror import Mirror

SMOOTHING_CELLS = 1.2
OUTLINE_LIMIT = 0.5  # an outline's field runs from minus this to this, and changes by about 0.3 a cell near 0
MARGIN = 0.06
THIN_MARGIN = 0.22
CORRECTIONS = 2
CORRECTION_GAIN = 1.6
CORRECTION_SPREAD_CELLS = 0.7


def smooth_outline(mask: Mask, barriers: Mask | None = None) -> Field:
    """A value for each cell: at least `MARGIN` in the mask, and at most `-MARGIN` outside.

    Interpolated, it crosses 0 along a curve without the cells' steps. It is the blurred mask, pushed back wherever
    the blur would carry the curve past a cell's centre. So no cell changes sides, and a line one cell wide stays whole.
    Where the mask meets another of the `barriers` only at a corner, the curve takes in that corner.

    >>> (smooth_outline(np.eye(3, dtype=bool)) > 0).astype(int)
    array([[1, 0, 0],
           [0, 1, 0],
           [0, 0, 1]])
    """
    side = np.where(mask, np.float32(1), np.float32(-1))
    if mask.all() or not mask.any():
        return side * OUTLINE_LIMIT
    margin = np.where(_thin(mask), np.float32(THIN_MARGIN), np.float32(MARGIN))
    field = blur(side * OUTLINE_LIMIT, SMOOTHING_CELLS)
    for _ in range(CORRECTIONS):
        shortfall = np.maximum(margin - side * field, 0)
        field += CORRECTION_GAIN * blur(side * shortfall, CORRECTION_SPREAD_CELLS)
    depth = np.clip(side * field, margin, OUTLINE_LIMIT)
    if barriers is not None:
        nw, ne, sw, se = cells_at_corners(barriers)
        meet_diagonally = (nw == se) & (ne == sw) & (nw != ne)
        has_one_of_mask = cells_at_corners(mask).sum(axis=0, dtype=np.uint8) == 1
        pinched = four_corners(meet_diagonally & has_one_of_mask).any(axis=0)
        depth[pinched & barriers] = OUTLINE_LIMIT
        depth[pinched & ~mask] = MARGIN
    return side * depth


def deepen(outline: Field, depth: float, symmetry: Mirror) -> Field:
    """The same curve, with the field scaled up so that even a narrow part reaches `depth` inside."""
    deepest = np.maximum.reduce([outline, *neighbours(outline)])
    gain = fill_from_nearest(np.float32(depth) / np.clip(deepest, MARGIN, depth), outline > 0, symmetry)
    return np.asarray(np.clip(outline * gain, -OUTLINE_LIMIT, OUTLINE_LIMIT))


def _thin(mask: Mask) -> Mask:
    """Cells in no 2x2 block of their own side, and those of the mask that join it only by a corner.

    Nothing cuts a corner, so there the mask has to win over the two cells outside it.
    """
    nw, ne, sw, se = cells_at_corners(mask)
    crossed = (nw == se) & (ne == sw)
    solid = four_corners(crossed & (nw == ne)).any(axis=0)
    saddle = four_corners(crossed & (nw != ne)).any(axis=0)
    return np.where(saddle, mask, ~solid)


def fill_from_nearest(grid: NDArray[Scalar], known: Mask, symmetry: Mirror) -> NDArray[Scalar]:
    """The grid with every cell that is not `known` given the value of the nearest that is."""
    if known.all() or not known.any():
        return grid
    return symmetry.mirror(grid[nearest(known)])
