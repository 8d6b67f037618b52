"""Connected patches of a mask, measured all at once."""

from functools import cached_property
from typing import Any

import cc3d
import numpy as np
from numpy.typing import NDArray

from maptools.grid.arrays import (
    CORNERS,
    SIDES,
    Codes,
    Floats,
    Ints,
    Mask,
    Window,
    cells_of,
    neighbours,
    nonzero,
    reduce_neighbours,
    widen,
)


class Components:
    """Patches numbered from 1 in reading order. Every table is indexed by that number, and its row 0 means nothing.

    Cells are joined by their sides, which is how units move since they never cut a corner, or also by `corners`.

    >>> patches = Components(np.array([[1, 1, 0], [0, 0, 1]], bool))
    >>> patches.labels.tolist(), patches.sizes.tolist()
    ([[1, 1, 0], [0, 0, 2]], [0, 2, 1])
    >>> patches.select(patches.sizes > 1).astype(int)
    array([[1, 1, 0],
           [0, 0, 0]])
    """

    def __init__(self, mask: Mask, *, corners: bool = False) -> None:
        self.mask = mask
        # cc3d numbers in reading order only for a copy by rows that is not boolean.
        labels, self.count = cc3d.connected_components(
            mask.astype(np.uint8, order="C"), connectivity=8 if corners else 4, return_N=True, out_dtype=np.uint32
        )
        self.labels: Ints = labels.astype(np.uint32, copy=False).view(np.int32)

    @cached_property
    def _members(self) -> Ints:
        return self.labels[self.mask]

    @cached_property
    def coordinates(self) -> tuple[Ints, Ints]:
        """The x and the y of every cell of the mask, in reading order."""
        ys, xs = nonzero(self.mask)
        return xs, ys

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self._members, minlength=self.count + 1)

    @cached_property
    def outlines(self) -> Floats:
        """How many sides of its cells each patch shows to anything else."""
        return self._count(reduce_neighbours(np.add, (~self.mask).view(np.uint8), outside=1))

    def select(self, chosen: Mask) -> Mask:
        """The cells of the patches that a table marks."""
        cells = np.zeros(self.mask.shape, bool)
        cells[self.mask] = chosen.take(self._members)
        return cells

    def overlapping(self, other: Mask) -> Mask:
        """Which patches have a cell of `other`."""
        return np.bincount(self.labels[other & self.mask], minlength=self.count + 1) > 0

    def holding(self, seeds: Mask) -> Mask:
        """The cells of the patches that have a cell of `seeds`."""
        return self.select(self.overlapping(seeds))

    def total(self, values: NDArray[Any]) -> Floats:
        """The sum over each patch of a grid, or of one value for each cell of the mask."""
        sums = np.bincount(self._members, self._of_members(values), minlength=self.count + 1)
        return np.asarray(sums, np.float64)

    def minimum(self, values: NDArray[Any]) -> NDArray[Any]:
        return self._extreme(np.minimum, self._members, self._of_members(values))

    def maximum(self, values: NDArray[Any]) -> NDArray[Any]:
        return self._extreme(np.maximum, self._members, self._of_members(values))

    def _of_members(self, values: NDArray[Any]) -> NDArray[Any]:
        return values[self.mask] if values.ndim == 2 else values

    def _extreme(self, choose: np.ufunc, owners: Ints, values: NDArray[Any]) -> NDArray[Any]:
        result = np.zeros(self.count + 1, values.dtype)
        result[owners] = values
        choose.at(result, owners, values)
        return result

    @cached_property
    def boxes(self) -> tuple[Ints, Ints, Ints, Ints]:
        """Left, top, right and bottom, the last two one past the patch."""
        ys, xs = nonzero(self.mask & ~reduce_neighbours(np.logical_and, self.mask, outside=False))  # the outlines
        own = self.labels[ys, xs]
        left, top = (self._extreme(np.minimum, own, along) for along in (xs, ys))
        right, bottom = (self._extreme(np.maximum, own, along) + 1 for along in (xs, ys))
        return left, top, right, bottom

    def touching(self, other: Mask, *, corners: bool = False) -> Mask:
        """Which patches have a cell of `other` beside them."""
        return self.contacts(other, corners=corners) > 0

    def contacts(self, other: Mask, *, corners: bool = False) -> Floats:
        """How many times each patch has a cell of `other` beside one of its own."""
        steps = SIDES + CORNERS if corners else SIDES
        return self._count(reduce_neighbours(np.add, other.view(np.uint8), steps, outside=0))

    def _count(self, counts: Codes) -> Floats:
        """`total`, for a grid that is 0 on most cells of the mask."""
        cells = np.flatnonzero(self.mask & (counts > 0))
        return np.asarray(np.bincount(self.labels.take(cells), counts.take(cells), self.count + 1), np.float64)

    def met(self, others: "Components") -> tuple[Ints, Ints]:
        """For each patch, the lowest and the highest number among the others beside it; both 0 if there is none."""
        first = np.full(self.count + 1, others.count, np.int32)
        last = np.zeros(self.count + 1, np.int32)
        for (dx, dy), beside in zip(SIDES, neighbours(others.mask, outside=False), strict=True):
            ys, xs = nonzero(self.mask & beside)
            own = self.labels[ys, xs]
            other = others.labels[ys + dy, xs + dx]
            np.minimum.at(first, own, other)
            np.maximum.at(last, own, other)
        return np.minimum(first, last), last

    def window(self, number: int, margin: int = 0) -> Window:
        left, top, right, bottom = (int(edge[number]) for edge in self.boxes)
        return widen(np.s_[top:bottom, left:right], margin)

    def cells(self, number: int) -> Ints:
        area = self.window(number)
        return cells_of(self.labels[area] == number, area)
