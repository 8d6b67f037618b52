"""Where the cells lie on the image, and the pixels round each.

A cell is named by its flat index. Pairs of cells are an array [end, pair], with the two ends as its two rows.
"""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from maptools.grid.arrays import CORNERS, SIDES, Ints, Mask, Shape, batches, neighbours, reduce_neighbours
from maptools.grid.resize import nearest_indices

REACH_CELLS = 0.75  # how far from a cell's centre a pixel may lie and still stand for the cell
PIXELS_AT_ONCE = 1 << 20

Bits = NDArray[np.unsignedinteger[Any]]  # several masks at once, one in each bit


class CellLayout:
    """`scale` is a cell's height and width in pixels, and `reach` is `REACH_CELLS` in pixels, down and across.

    `closeness` weighs the pixels within reach of a centre: most in the middle, and never under 2, which leaves
    0 and 1 for `anchors` to give to blocked pixels.
    """

    def __init__(self, image_shape: Shape, shape: Shape) -> None:
        self.shape = shape
        self.scale = image_shape[0] / shape[0], image_shape[1] / shape[1]
        self.reach = [max(int(REACH_CELLS * scale), 1) for scale in self.scale]
        self._centre_ys, self._centre_xs = nearest_indices(image_shape, shape)
        row_of, column_of = nearest_indices(shape, image_shape)  # the cell of each pixel
        self._tops = row_of.searchsorted(np.arange(shape[0]))
        self._lefts = column_of.searchsorted(np.arange(shape[1]))
        down, across = self.reach
        dy, dx = np.ogrid[-down : down + 1, -across : across + 1]
        squared_distances = (dy * across) ** 2 + (dx * down) ** 2
        self.closeness = squared_distances.max() + 2 - squared_distances

    def centres(self, cells: Ints) -> tuple[Ints, Ints]:
        """The y and x of the pixel at each cell's centre."""
        rows, columns = np.divmod(cells, self.shape[1])
        return self._centre_ys[rows], self._centre_xs[columns]

    def varying_bits(self, values: Bits) -> Bits:
        """For each cell, the bits that are set in some of its pixels but not in all.

        >>> CellLayout((1, 4), (1, 2)).varying_bits(np.array([[0b11, 0b11, 0b11, 0b01]])).tolist()
        [[0, 2]]
        """
        return self._reduce_cells(np.bitwise_or, values) ^ self._reduce_cells(np.bitwise_and, values)

    def _reduce_cells(self, combine: np.ufunc, values: Bits) -> Bits:
        rows = np.array([combine.reduce(band) for band in np.split(values, self._tops[1:])])
        return combine.reduceat(rows, self._lefts, axis=1)

    def pairs(self, members: Mask, near: Mask, *, corners: bool) -> Ints:
        """Neighbouring `members` of which one is `near`. With `corners`, also those that touch only at a corner.

        >>> members = np.array([[1, 1, 0],
        ...                     [0, 0, 1]], bool)
        >>> CellLayout((2, 3), (2, 3)).pairs(members, members, corners=True).T.tolist()
        [[0, 1], [1, 5]]
        """
        found = []
        for dx, dy in SIDES[:2] + CORNERS[:2] if corners else SIDES[:2]:  # each pair is taken from its first cell
            box = (dx, 0), (0, dy), (dx, dy)
            across, down, opposite = neighbours(members, box, outside=False)
            is_first = members & opposite & (near | reduce_neighbours(np.logical_or, near, box, outside=False))
            if dx and dy:
                is_first &= ~(across | down)
            firsts = np.flatnonzero(is_first)
            found.append((firsts, firsts + dy * self.shape[1] + dx))
        return np.concatenate(found, axis=1)

    def within_reach(self, values: NDArray[Any], cells: Ints) -> NDArray[Any]:
        """The values of an image within `reach` of each cell's centre, as [cell, y, x]."""
        return windows(values, *self.centres(cells), *self.reach)

    def anchors(self, blocked: Bits, bit: int, cells: Ints) -> tuple[Ints, Ints]:
        """The y and x of the pixel that stands for each cell: the nearest to its centre that is not `blocked`.

        If all within reach are blocked, it is the centre.
        """
        ys, xs = self.centres(cells)
        to_move = np.flatnonzero(blocked[ys, xs] & bit)
        down, across = self.reach
        for batch in batches(len(to_move), PIXELS_AT_ONCE // self.closeness.size):
            moved = to_move[batch]
            weights = np.where(self.within_reach(blocked, cells[moved]) & bit, 0, self.closeness)
            weights[:, down, across] = 1  # the centre beats only the blocked pixels
            best = weights.reshape(len(moved), -1).argmax(axis=1)
            best_y, best_x = np.divmod(best, 2 * across + 1)
            ys[moved] += best_y - down
            xs[moved] += best_x - across
        return ys, xs


def windows(values: NDArray[Any], ys: Ints, xs: Ints, down: int, across: int) -> NDArray[Any]:
    """The values within `down` rows and `across` columns of each pixel, as [pixel, y, x]. The edge repeats."""
    height, width = values.shape
    size = 2 * down + 1, 2 * across + 1
    inside = (ys >= down) & (ys < height - down) & (xs >= across) & (xs < width - across)
    result = np.empty((len(ys), *size), values.dtype)
    if inside.any():  # several times faster than an index for each pixel
        result[inside] = sliding_window_view(values, size)[ys[inside] - down, xs[inside] - across]
    rows = (ys[~inside, None] + np.arange(-down, down + 1)).clip(0, height - 1)
    columns = (xs[~inside, None] + np.arange(-across, across + 1)).clip(0, width - 1)
    result[~inside] = values[rows[:, :, None], columns[:, None]]
    return result
