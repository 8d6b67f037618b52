"""Straight-line distances. They are roots of whole numbers, so a symmetric mask gives a symmetric result."""

import edt
import numpy as np

from maptools.grid.arrays import Floats, Ints, Mask, nonzero

_NEAR_CELLS, _MAX_ORIGINS = 8, 50_000
# Steps (dx, dy) by length, and then in the order in which `nearest` breaks a tie.
_NEAR_STEPS = sorted(
    ((dx, dy) for dx in range(-_NEAR_CELLS, _NEAR_CELLS + 1) for dy in range(-_NEAR_CELLS, _NEAR_CELLS + 1)),
    key=lambda step: step[0] ** 2 + step[1] ** 2,
)


def distance_to(mask: Mask) -> Floats:
    """Cells from each cell to the nearest of the mask; infinite when the mask is empty.

    >>> distance_to(np.array([[1, 0, 0], [0, 0, 0]], bool)).round(1)
    array([[0. , 1. , 2. ],
           [1. , 1.4, 2.2]])
    """
    return np.sqrt(edt.edtsq(~mask), dtype=np.float64) if mask.any() else np.full(mask.shape, np.inf)


def nearest(mask: Mask) -> tuple[Ints, Ints]:
    """The row and the column of the nearest cell of a mask that is not empty. Ties go to the left, then the top."""
    from scipy import ndimage  # which takes longer to load than a small map takes to convert

    # A layout by columns, with a gap between them, suits the cache: SciPy takes a third of the time on a large map.
    height, width = mask.shape
    found = np.empty((width, height + 9, 2), np.int32)[:, :height].T
    ndimage.distance_transform_edt(~mask, return_distances=False, return_indices=True, indices=found)  # type: ignore[call-overload]
    rows, columns = found.copy()
    return rows, columns


def nearest_from(origins: Mask, mask: Mask) -> tuple[Ints, Ints]:
    """`nearest` for the cells of `origins` alone, in reading order. It is quick when all lie close to the mask."""
    (ys, xs), padded = nonzero(origins), np.pad(mask, _NEAR_CELLS)
    waiting = np.arange(len(ys))
    for dx, dy in _NEAR_STEPS:
        if dx * dx + dy * dy > _NEAR_CELLS**2 or len(waiting) > _MAX_ORIGINS:
            break
        found = padded[ys[waiting] + dy + _NEAR_CELLS, xs[waiting] + dx + _NEAR_CELLS]
        ys[waiting[found]] += dy
        xs[waiting[found]] += dx
        if not len(waiting := waiting[~found]):
            return ys, xs
    rows, columns = nearest(mask)
    return rows[origins], columns[origins]


def room_for(mask: Mask, width: int, height: int | None = None) -> Mask:
    """Where a rectangle fits in the mask: marks its middle cell, or the one just right of and below its middle."""
    size = (height or width, width)
    if size[0] > mask.shape[0] or size[1] > mask.shape[1]:
        return np.zeros_like(mask)
    fits = np.pad(mask, [(side // 2, (side - 1) // 2) for side in size])
    for side in size:  # an erosion along each axis, in steps that double
        for done in (1 << power for power in range((side - 1).bit_length())):
            step = min(done, side - done)
            fits = fits[:-step] & fits[step:]
        fits = fits.T
    return fits
