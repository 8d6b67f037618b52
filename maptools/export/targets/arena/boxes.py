"""Covering cells with few rectangles, and placing those in the arena's metres."""

from typing import NamedTuple

import numpy as np

from maptools.grid.arrays import Mask, Shape, Window


class Box(NamedTuple):
    """A rectangle in metres from the middle of the arena, x east and z south: its centre, width and depth."""

    x: float
    z: float
    w: float
    d: float

    @classmethod
    def over(cls, area: Window, shape: Shape, cell_m: float) -> "Box":
        rows, columns = area
        x = columns.start + columns.stop - shape[1]
        z = rows.start + rows.stop - shape[0]
        width = columns.stop - columns.start
        depth = rows.stop - rows.start
        return cls(x * cell_m / 2, z * cell_m / 2, width * cell_m, depth * cell_m)


def cover(mask: Mask) -> list[Window]:
    """Rectangles whose union is the mask. They may overlap.

    A greedy cover: the first cell that is left gets the rectangle, with that cell in its top row, that covers most
    of the others that are left.

    >>> len(cover(np.array([[0, 1, 0], [1, 1, 1], [0, 1, 0]], bool)))
    2
    """
    width = mask.shape[1]
    columns = np.arange(width)
    # For each cell, where its run of cells in the row starts and stops.
    starts = np.maximum.accumulate(np.where(mask, 0, columns + 1), axis=1)
    stops = np.minimum.accumulate(np.where(mask, width, columns)[:, ::-1], axis=1)[:, ::-1]
    waiting = mask.copy()
    rectangles = []
    for y, x in np.argwhere(mask).tolist():
        if waiting[y, x]:
            depth = int(np.append(mask[y:, x], False).argmin())
            lefts = np.maximum.accumulate(starts[y : y + depth, x])
            rights = np.minimum.accumulate(stops[y : y + depth, x])
            sums = np.zeros((depth, width + 1), int)
            sums[:, 1:] = waiting[y : y + depth].cumsum(axis=0).cumsum(axis=1)
            best = int((sums[np.arange(depth), rights] - sums[np.arange(depth), lefts]).argmax())
            area = np.s_[y : y + best + 1, int(lefts[best]) : int(rights[best])]
            rectangles.append(area)
            waiting[area] = False
    return rectangles
