"""Covering cells with few rectangles, and placing those in the arena's metres."""

from typing import NamedTuple

import numpy as np

from maptools.grid.arrays import Mask, Shape, Window
from maptools.grid.runs import run_lengths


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

    def grown(self, margin_m: float) -> "Box":
        return self._replace(w=self.w + 2 * margin_m, d=self.d + 2 * margin_m)


def cover(mask: Mask) -> list[Window]:
    """Rectangles whose union is the mask. They may overlap.

    A greedy cover: the first cell that is left gets the rectangle, with that cell in its top row, that covers most
    of the others that are left.

    >>> len(cover(np.array([[0, 1, 0], [1, 1, 1], [0, 1, 0]], bool)))
    2
    """
    width = mask.shape[1]
    # For each cell, where its run along the row starts and stops, and how far its column runs on down.
    starts = np.arange(width) + 1 - run_lengths(mask, (-1, 0))
    stops = np.arange(width) + run_lengths(mask, (1, 0))
    depths = run_lengths(mask, (0, 1))
    waiting = mask.copy()
    rectangles = []
    for y, x in np.argwhere(mask).tolist():
        if not waiting[y, x]:
            continue
        # The widest rectangle of each depth, and the waiting cells in it by a summed-area table.
        rows = np.s_[y : y + depths[y, x]]
        lefts = np.maximum.accumulate(starts[rows, x])
        rights = np.minimum.accumulate(stops[rows, x])
        sums = np.pad(waiting[rows].cumsum(axis=0).cumsum(axis=1), ((0, 0), (1, 0)))
        bottoms = np.arange(len(sums))
        best = int((sums[bottoms, rights] - sums[bottoms, lefts]).argmax())
        area = np.s_[y : y + best + 1, int(lefts[best]) : int(rights[best])]
        rectangles.append(area)
        waiting[area] = False
    return rectangles
