"""The geometry of a square grid that is cut into equal wedges about its middle.

Sines and cosines are fixed-point integers, which makes every result the same on any machine.

>>> Wedges(4).painted_part((4, 4)).astype(int).tolist()
[[0, 0, 0, 0], [1, 1, 0, 0], [1, 0, 0, 0], [0, 0, 0, 0]]
"""

import math
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from maptools.grid.arrays import Ints, Mask, Scalar, Shape, read_only

ONE = 1 << 20  # in fixed point
MIN_HUB_RADIUS_CELLS = 3
MIN_COPIES_APART_CELLS = 2
Seam = tuple[tuple[float, float], tuple[float, float]]  # a line's two ends, in shares of the map's width and height


class Wedges(NamedTuple):
    """Copy 0 is the painted wedge, which is centred on the left edge. The others follow it clockwise.

    It is only a number, so its caches keep nothing else alive.
    """

    copies: int

    def cos_sin(self, copy: int) -> tuple[int, int]:
        """The cosine and the sine, times `ONE`, of a turn by `copy` wedges."""
        cos, sin = _cos_sin(self.copies)[:, copy % self.copies].tolist()
        return cos, sin

    @property
    def half_angle(self) -> tuple[int, int]:
        """The cosine and the sine, times `ONE`, of the angle between the wedge's axis and its seams."""
        return Wedges(2 * self.copies).cos_sin(1)

    def turn(self, dx: NDArray[Any], dy: NDArray[Any], copy: Ints | int) -> tuple[NDArray[Any], NDArray[Any]]:
        """Offsets from the middle, turned clockwise by `copy` wedges and multiplied by `ONE`."""
        cos, sin = _cos_sin(self.copies).take(copy, axis=1, mode="wrap")
        return cos * dx - sin * dy, sin * dx + cos * dy

    def from_seam(self, dx: Ints, dy: Ints) -> tuple[Ints, Ints]:
        """Offsets in the painted wedge as distances along its nearer seam and inward from it, multiplied by `ONE`."""
        cos, sin = self.half_angle
        return abs(dy) * sin - dx * cos, -dx * sin - abs(dy) * cos

    def copy_at(self, dx: Ints, dy: Ints) -> Ints:
        """The copy that holds each offset from the middle. A seam belongs to the copy before it."""
        # The arctangent only picks the two copies whose axes lie either side. Exact arithmetic finds the nearer axis.
        angle = np.arctan2(-dy, -dx, dtype=np.float32)
        before = np.floor(angle * (self.copies / math.tau)).astype(np.int8)
        axes = _cos_sin(self.copies)
        to_next_axis = np.roll(axes, -1, axis=1) - axes
        across, down = to_next_axis.take(before, axis=1, mode="wrap")
        is_next = across * dx + down * dy < 0  # the axes point the opposite way, as copy 0 is on the left
        return np.where((dx == 0) & (dy == 0), 0, (before + is_next) % self.copies)

    @lru_cache(maxsize=32)  # noqa: B019
    def copy_of_cells(self, shape: Shape) -> Ints:
        """The copy that each cell lies in, as if the wedges ran on to the corners."""
        return read_only(self.copy_at(*half_cell_offsets(shape[0])))

    def painted_part(self, shape: Shape) -> Mask:
        """The wedge."""
        return np.asarray((self.copy_of_cells(shape) == 0) & inscribed_disc(shape[0]))

    def hub(self, shape: Shape) -> Mask:
        """The cells so near the middle that the copies of a dot there would stand in a heap."""
        radius = max(MIN_HUB_RADIUS_CELLS, MIN_COPIES_APART_CELLS / 2 * ONE / self.half_angle[1])
        dx, dy = half_cell_offsets(shape[0])
        return dx * dx <= 4 * radius * radius - dy * dy

    def extend(self, grid: NDArray[Scalar]) -> NDArray[Scalar]:
        """The grid with each cell outside the wedge given the value of the nearest cell in it."""
        return grid.take(self.nearest_painted(grid.shape))

    @lru_cache(maxsize=2)  # noqa: B019
    def nearest_painted(self, shape: Shape) -> Ints:
        """For each cell, the flat index of the nearest cell of the wedge."""
        from maptools.grid.distance import nearest  # slow to load, and `--help` needs this module

        wedge = self.painted_part(shape)
        rows, columns = nearest(wedge) if wedge.any() else np.zeros((2, *wedge.shape), np.int32)
        return read_only(rows * shape[0] + columns)

    @lru_cache(maxsize=2)  # noqa: B019
    def nearest_turned(self, shape: Shape) -> Ints:
        """For each cell, the flat index of the cell that it lies on when its copy is turned back onto the wedge."""
        side = shape[0]
        turned = np.array(self.turn(*half_cell_offsets(side), -self.copy_of_cells(shape)))
        cells = (turned + side * ONE) // (2 * ONE)
        columns, rows = cells.astype(np.int32).clip(0, side - 1)
        return read_only(rows * side + columns)

    @lru_cache(maxsize=2)  # noqa: B019
    def sources(self, shape: Shape) -> Ints:
        """For each cell, the flat index of the wedge's cell that is turned nearest to it; 0 outside the circle."""
        return read_only(self.nearest_painted(shape).take(self.nearest_turned(shape)) * inscribed_disc(shape[0]))

    @property
    def seams(self) -> list[Seam]:
        """The lines between the wedges, from the middle to the circle."""
        cosines, sines = _cos_sin(2 * self.copies)[:, 1::2] / (2 * ONE)
        return [((0.5, 0.5), (0.5 - float(cos), 0.5 - float(sin))) for cos, sin in zip(cosines, sines, strict=True)]


def half_cell_offsets(side: int) -> tuple[Ints, Ints]:
    """Each cell's x and y from the middle of the map in half cells, as a row and a column."""
    offsets = 2 * np.arange(side) + 1 - side
    return offsets[None], offsets[:, None]


def inscribed_disc(side: int) -> Mask:
    dx, dy = half_cell_offsets(side)
    return dx * dx <= side * side - dy * dy


@cache
def _cos_sin(steps: int) -> Ints:
    angles = [math.tau * step / steps for step in range(steps)]
    return np.array([[round(ONE * function(angle)) for angle in angles] for function in (math.cos, math.sin)])
