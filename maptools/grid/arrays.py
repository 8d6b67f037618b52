"""Names for the kinds of array, and whole-grid views of each cell's neighbours."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Codes = NDArray[np.uint8]
Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Cell = tuple[int, int]
Shape = tuple[int, ...]
Window = tuple[slice, slice]
Scalar = TypeVar("Scalar", bound=np.generic)

SIDES = ((1, 0), (0, 1), (-1, 0), (0, -1))
CORNERS = ((1, 1), (-1, 1), (-1, -1), (1, -1))


def neighbours(grid: NDArray[Scalar], steps: tuple[Cell, ...] = SIDES, outside: Any = None) -> list[NDArray[Scalar]]:
    """For each (dx, dy), the value one such step from every cell. Off the grid is `outside`, or the edge again.

    >>> neighbours(np.array([[1, 2, 3]]), ((1, 0), (-1, 0)), outside=0)
    [array([[2, 3, 0]]), array([[0, 1, 2]])]
    """
    height, width = grid.shape
    padded = np.empty((height + 2, width + 2), grid.dtype)  # `np.pad` takes several times as long on a small grid
    padded[1:-1, 1:-1] = grid
    for lines in (padded, padded.T):
        lines[0], lines[-1] = (lines[1], lines[-2]) if outside is None else (outside, outside)
    return [padded[1 + dy : 1 + dy + height, 1 + dx : 1 + dx + width] for dx, dy in steps]


def reduce_neighbours(
    combine: np.ufunc, grid: NDArray[Scalar], steps: tuple[Cell, ...] = SIDES, outside: Any = None
) -> NDArray[Scalar]:
    """The minimum, sum or the like of each cell's `neighbours`, made in place so that no stack of them is held.

    >>> reduce_neighbours(np.add, np.array([[1, 2, 4]]), outside=0)
    array([[2, 5, 2]])
    """
    first, *others = neighbours(grid, steps, outside)
    return reduce(lambda result, beside: combine(result, beside, out=result), others, first.copy())


def accumulate_down(combine: np.ufunc, grid: NDArray[Scalar]) -> NDArray[Scalar]:
    """`combine.accumulate` in place. That goes a column at a time, which is ten times as slow on a wide grid."""
    if grid.shape[1] == 1:
        return combine.accumulate(grid, out=grid)
    for above, row in pairwise(grid):
        combine(above, row, out=row)
    return grid


def dilate(mask: Mask, *, corners: bool = False) -> Mask:
    """The mask and the cells that share a side with it, or also a corner.

    >>> dilate(np.array([[1, 0, 0], [0, 0, 0]], bool)).astype(int)
    array([[1, 1, 0],
           [1, 0, 0]])
    """
    grown = mask.copy()
    grown[:, 1:] |= mask[:, :-1]
    grown[:, :-1] |= mask[:, 1:]
    rows = grown.copy() if corners else mask
    grown[1:] |= rows[:-1]
    grown[:-1] |= rows[1:]
    return grown


def side_contacts(cells: Mask, other: Mask, *, outside: bool = False) -> Ints:
    """For each of `SIDES`, how many of the cells have a cell of `other` on that side.

    >>> side_contacts(np.array([[1, 0], [1, 0]], bool), np.array([[0, 1], [0, 1]], bool)).tolist()
    [2, 0, 0, 0]
    """
    return np.array([np.count_nonzero(cells & beside) for beside in neighbours(other, outside=outside)])


def is_edge(labels: NDArray[Any], steps: tuple[Cell, ...] = SIDES + CORNERS) -> Mask:
    """The cells with another value among their `neighbours`.

    >>> is_edge(np.array([[7, 7, 7, 9]])).astype(int)
    array([[0, 0, 1, 1]])
    """
    return np.asarray(reduce(np.logical_or, (beside != labels for beside in neighbours(labels, steps))))


def steepest_slope(heights: Floats) -> Floats:
    """The greatest rise or drop from each cell to one that shares a side with it.

    >>> steepest_slope(np.array([[0.0, 1.0, 4.0]]))
    array([[1., 3., 3.]])
    """
    return np.asarray(np.maximum.reduce([abs(beside - heights) for beside in neighbours(heights)]))


def dilate_octagon(mask: Mask, cells: int) -> Mask:
    """The mask grown by this many cells, with its corners as round as an octagon's.

    >>> dilate_octagon(mask_of([(0, 0)], (3, 4)), 2).astype(int)
    array([[1, 1, 1, 0],
           [1, 1, 1, 0],
           [1, 1, 0, 0]])
    """
    for turn in range(cells):
        mask = dilate(mask, corners=turn % 2 == 0)
    return mask


def erode(bits: NDArray[Any], sides: Sequence[int], *, flip: bool = False, outside: Any = "edge") -> NDArray[Any]:
    """Keep each bit only where it is set all over a rectangle of this height and width. `outside` is for `np.pad`.

    An even side has one more cell before its origin than after it, or the reverse with `flip`.

    >>> row = np.array([[0, 1, 1, 1, 0, 1, 0]], np.uint8)
    >>> erode(row, [1, 2]).tolist(), erode(row, [1, 2], flip=True).tolist()
    ([[0, 0, 1, 1, 0, 0, 0]], [[0, 1, 1, 0, 0, 0, 0]])
    """
    bits = np.pad(bits, [((side - flip) // 2, (side - 1 + flip) // 2) for side in sides], outside)
    for side in sides:
        spanned = 1  # cells that each value stands for so far; it doubles with each step
        while spanned < side:
            step = min(spanned, side - spanned)
            bits = bits[:-step] & bits[step:]
            spanned += step
        bits = bits.T
    return bits


def bilinear(grid: NDArray[Any], xs: Floats, ys: Floats) -> Floats:
    """The grid's values at positions between its cells. Its edge cells run on.

    >>> bilinear(np.array([[0, 4], [8, 12]]), xs=np.array([0.5, 1.5]), ys=np.array([0.5, 0.5]))
    array([6., 8.])
    """
    height, width = grid.shape
    xs = xs.clip(0, width - 1)
    ys = ys.clip(0, height - 1)
    left = xs.astype(np.int32)
    top = ys.astype(np.int32)
    padded = np.pad(grid, (0, 1), mode="edge")  # so that the last row and column have a next one

    def along(row: Ints) -> Floats:
        index = row * (width + 1) + left
        before = padded.take(index)
        return np.asarray(before + (padded.take(index + 1) - before) * (xs - left))

    upper = along(top)
    return upper + (along(top + 1) - upper) * (ys - top)


def batches(count: int, size: int) -> Iterator[slice]:
    """Slices of `count` items, `size` at a time but at least one, which bound the memory that a step takes."""
    size = max(size, 1)
    return (slice(start, min(start + size, count)) for start in range(0, count, size))


def distinct_rows(table: Mask) -> Mask:
    """The first of each set of equal rows, in their order."""
    _, firsts = np.unique(table, axis=0, return_index=True)
    return table[np.sort(firsts)]


def side_pairs() -> Iterator[tuple[Window, Window]]:
    """Pairs of windows that line up every two cells that share a side."""
    yield np.s_[:, :-1], np.s_[:, 1:]
    yield np.s_[:-1, :], np.s_[1:, :]


def window(x: int, y: int, reach: int) -> Window:
    """The square within `reach` of a cell, cut at the grid's edges."""
    return np.s_[max(y - reach, 0) : y + reach + 1, max(x - reach, 0) : x + reach + 1]


def widen(area: Window, margin: int) -> Window:
    """The window with this many more cells on every side, cut at the grid's edges."""
    rows, columns = area
    return np.s_[
        max(rows.start - margin, 0) : rows.stop + margin, max(columns.start - margin, 0) : columns.stop + margin
    ]


def bounding_window(cells: Ints, margin: int = 0) -> Window:
    """The least window that holds these rows of (x, y), widened by a margin."""
    left, top = cells.min(axis=0).tolist()
    right, bottom = (cells.max(axis=0) + 1).tolist()
    return widen(np.s_[top:bottom, left:right], margin)


def nonzero(mask: Mask) -> tuple[Ints, Ints]:
    """The rows and the columns of a mask's cells, many times faster than `np.nonzero` when they are few."""
    return np.divmod(np.flatnonzero(mask), mask.shape[1])


def cells_of(mask: Mask, area: Window | None = None) -> Ints:
    """The mask's cells as rows of (x, y), in reading order. A mask of an `area` gives cells of the whole grid.

    >>> cells_of(np.array([[0, 0, 1], [1, 0, 0]], bool)).tolist()
    [[2, 0], [0, 1]]
    """
    cells = np.column_stack(nonzero(mask)[::-1])
    return np.add(cells, (area[1].start, area[0].start)) if area else cells


def mask_of(cells: Ints | Iterable[Cell], shape: Shape, area: Window | None = None) -> Mask:
    """The inverse of `cells_of`: rows of (x, y) as a mask of a grid of this shape, or of an `area` that holds them.

    >>> mask_of([(2, 0), (0, 1)], (2, 3)).astype(int)
    array([[0, 0, 1],
           [1, 0, 0]])
    """
    xs, ys = np.asarray(cells if isinstance(cells, np.ndarray) else list(cells), int).reshape(-1, 2).T
    rows, columns = (range(side)[part] for side, part in zip(shape, area or np.s_[:, :], strict=True))
    mask = np.zeros((len(rows), len(columns)), bool)
    mask[ys - rows.start, xs - columns.start] = True
    return mask


def values_at(grid: NDArray[Scalar], cells: Ints) -> NDArray[Scalar]:
    """The grid's value at each row of (x, y).

    >>> values_at(np.array([[1, 2], [3, 4]]), np.array([(1, 0), (0, 1)]))
    array([2, 3])
    """
    return grid[cells[:, 1], cells[:, 0]]


def as_cell(row: Ints) -> Cell:
    x, y = row.tolist()
    return x, y


def as_cells(rows: Ints) -> list[Cell]:
    return [(x, y) for x, y in rows.tolist()]


def halfway_cell(cells: Ints) -> Cell:
    """Of these rows of (x, y), the one half way down the list."""
    return as_cell(cells[len(cells) // 2])


def middle_cell(cells: Ints) -> Cell:
    """Of these rows of (x, y), the one nearest their mean."""
    return as_cell(cells[abs(cells - cells.sum(axis=0) // len(cells)).sum(axis=1).argmin()])


def nearest_cell(mask: Mask, position: tuple[float, float]) -> Cell:
    """The cell of a mask that is nearest to a position. Ties go to the first in reading order."""
    cells = cells_of(mask)
    return as_cell(cells[np.square(cells - position).sum(axis=1).argmin()])


def line_cells(first: Cell | Ints, last: Cell | Ints) -> Ints:
    """The cells of a straight line as rows of (x, y), both ends included.

    >>> line_cells((0, 0), (3, 1)).tolist()
    [[0, 0], [1, 0], [2, 1], [3, 1]]
    """
    offset = np.subtract(last, first)
    steps = int(abs(offset).max())
    return first + (2 * np.arange(steps + 1)[:, None] * offset + steps) // max(2 * steps, 1)


def cells_under(x: float, y: float) -> list[Cell]:
    """The cells that a position touches: one, or those on both sides of a coordinate that ends in .5.

    >>> cells_under(1.5, 4)
    [(1, 4), (2, 4)]
    """
    xs, ys = ({math.ceil(value - 0.5), math.floor(value + 0.5)} for value in (x, y))
    return [(column, row) for row in sorted(ys) for column in sorted(xs)]


def cell_under(x: float, y: float) -> Cell:
    """The cell that a position lies on: the first of `cells_under`.

    >>> cell_under(1.5, 3.7)
    (1, 4)
    """
    return math.ceil(x - 0.5), math.ceil(y - 0.5)


def read_only(grid: NDArray[Scalar]) -> NDArray[Scalar]:
    """A view of the grid that cannot be written to."""
    view = grid.view()
    view.flags.writeable = False
    return view
