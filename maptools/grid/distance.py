"""Straight-line distances. They are roots of whole numbers, so a symmetric mask gives a symmetric result."""

import numpy as np
from scipy import ndimage

from maptools.grid.arrays import Floats, Ints, Mask


def distance_to(mask: Mask) -> Floats:
    """Cells from each cell to the nearest of the mask; infinite when the mask is empty."""
    if not mask.any():
        return np.full(mask.shape, np.inf)
    rows, columns = nearest(mask)
    down, across = rows - np.arange(mask.shape[0], dtype=np.int32)[:, None], columns - np.arange(mask.shape[1])
    return np.asarray(np.sqrt(down * down + across * across))


def nearest(mask: Mask) -> tuple[Ints, Ints]:
    """The row and the column of the nearest cell of a mask that is not empty. Ties do not break symmetrically."""
    rows, columns = np.asarray(ndimage.distance_transform_edt(~mask, return_distances=False, return_indices=True))
    return rows, columns


def room_for(mask: Mask, width: int, height: int | None = None) -> Mask:
    """Where a rectangle fits in the mask: marks its middle cell, or the one just right of and below its middle."""
    size = (height or width, width)
    if size[0] > mask.shape[0] or size[1] > mask.shape[1]:
        return np.zeros_like(mask)
    return np.asarray(ndimage.minimum_filter(mask, size, mode="constant", cval=False), bool)
