"""Straight-line distances. They are roots of whole numbers, so a symmetric mask gives a symmetric result."""

import edt
import numpy as np

from maptools.grid.arrays import Floats, Ints, Mask, accumulate_down, erode

_MAX_DIRECT_PAIRS = 30_000_000  # comparing more takes longer than loading SciPy
_SPARE_CELLS = 9  # lines whose length is a power of two push one another out of the cache


def distance_to(mask: Mask) -> Floats:
    """Cells from each cell to the nearest of the mask; infinite when the mask is empty.

    >>> distance_to(np.array([[1, 0, 0], [0, 0, 0]], bool)).round(1)
    array([[0. , 1. , 2. ],
           [1. , 1.4, 2.2]])
    """
    if not mask.any():
        return np.full(mask.shape, np.inf)
    squared: Floats = edt.edtsq(~np.pad(mask, ((0, 0), (0, _SPARE_CELLS))))
    return np.sqrt(squared[:, :-_SPARE_CELLS], dtype=np.float64)


def nearest(mask: Mask) -> tuple[Ints, Ints]:
    """The row and the column of the nearest cell of a mask that is not empty. Ties go to the left, then the top.

    >>> [along.tolist() for along in nearest(np.array([[1, 0, 0, 0, 1]], bool))]
    [[[0, 0, 0, 0, 0]], [[0, 0, 0, 4, 4]]]
    """
    from scipy import ndimage  # which takes longer to load than a small map takes to convert

    # A layout by columns, with a gap between them, suits the cache: SciPy takes a third of the time on a large map.
    height, width = mask.shape
    found = np.empty((width, height + _SPARE_CELLS, 2), np.int32)[:, :height].T
    ndimage.distance_transform_edt(~mask, return_distances=False, return_indices=True, indices=found)  # type: ignore[call-overload]
    rows, columns = found.copy()
    return rows, columns


def nearest_from(origins: Mask, mask: Mask) -> tuple[Ints, Ints]:
    """`nearest` for the cells of `origins` alone, in reading order: the best of the nearest in each column."""
    height, width = mask.shape
    if np.count_nonzero(origins) * width > _MAX_DIRECT_PAIRS:
        rows, columns = nearest(mask)
        return rows[origins], columns[origins]
    ys = np.arange(height, dtype=np.int16)[:, None]
    xs = np.arange(width, dtype=np.int32)
    far = np.int16(height + width)
    above = accumulate_down(np.maximum, np.where(mask, ys, -far))
    below = accumulate_down(np.minimum, np.where(mask, ys, 2 * far)[::-1])[::-1]
    found = [np.empty((2, 0), np.intp)]
    for y in np.flatnonzero(origins.any(axis=1)).tolist():
        rows = np.where(y - above[y] <= below[y] - y, above[y], below[y]).astype(np.int32)
        columns = (np.square(xs[origins[y], None] - xs) + np.square(rows - y)).argmin(axis=1)
        found.append(np.stack([rows[columns], columns]))
    rows, columns = np.concatenate(found, axis=1)
    return rows, columns


def room_for(mask: Mask, width: int, height: int | None = None) -> Mask:
    """Where a rectangle fits in the mask: marks its middle cell, or the one just right of and below its middle.

    >>> room_for(np.array([[1, 1, 1, 0, 1, 1]], bool), width=3, height=1).astype(int)
    array([[0, 1, 0, 0, 0, 0]])
    """
    size = (height or width, width)
    if size[0] > mask.shape[0] or size[1] > mask.shape[1]:
        return np.zeros_like(mask)
    return erode(mask, size, outside="constant")
