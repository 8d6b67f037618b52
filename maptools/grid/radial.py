"""Radial mirrors: one wedge of a square map, turned N times about its middle.

Square cells turn exactly only by right angles, so a `Radial` is not a `Symmetry`, though it answers the same questions
to the nearest cell. Sines and cosines are fixed-point integers, which makes every result the same on any machine.

>>> Radial.of(4).painted_part((4, 4)).astype(int).tolist()
[[0, 0, 0, 0], [1, 1, 0, 0], [1, 0, 0, 0], [0, 0, 0, 0]]
"""

import math
from enum import StrEnum, auto
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from maptools.grid.arrays import Cell, Floats, Ints, Mask, Scalar, Shape, gather, read_only
from maptools.grid.symmetry import Seam, Symmetry

MIN_COPIES = 3
MAX_COPIES = 16
ONE = 1 << 20  # in fixed point
MIDDLE_WITHIN_CELLS = 0.25  # a position this near the middle is its own image


class Radial(StrEnum):
    """Copy 0 is the painted wedge, which is centred on the left edge. The others follow it clockwise."""

    RADIAL3 = auto()
    RADIAL4 = auto()
    RADIAL5 = auto()
    RADIAL6 = auto()
    RADIAL7 = auto()
    RADIAL8 = auto()
    RADIAL9 = auto()
    RADIAL10 = auto()
    RADIAL11 = auto()
    RADIAL12 = auto()
    RADIAL13 = auto()
    RADIAL14 = auto()
    RADIAL15 = auto()
    RADIAL16 = auto()

    @classmethod
    def of(cls, copies: int) -> "Radial":
        return cls(f"radial{copies}")

    @property
    def copies(self) -> int:
        return int(self.removeprefix("radial"))

    @property
    def exact(self) -> Symmetry:
        """The exact symmetry that also holds."""
        return {1: Symmetry.NONE, 2: Symmetry.ROT180, 4: Symmetry.ROT90}[math.gcd(self.copies, 4)]

    @property
    def growth(self) -> Cell:
        """The canvas is the whole map."""
        return 1, 1

    def fits(self, shape: Shape) -> bool:
        return shape[0] == shape[1]

    def is_exact(self, copy: Ints) -> Mask:
        """Whether each copy is a whole number of right angles from the wedge, and so has exactly its cells."""
        return np.asarray(4 * copy % self.copies == 0)

    @property
    def half_angle(self) -> tuple[int, int]:
        """The cosine and the sine, times `ONE`, of the angle between the wedge's axis and its seams."""
        cos, sin = _cos_sin(2 * self.copies)[:, 1].tolist()
        return cos, sin

    def turn(self, dx: NDArray[Any], dy: NDArray[Any], copy: Ints | int) -> tuple[NDArray[Any], NDArray[Any]]:
        """Offsets from the middle, turned clockwise by `copy` wedges and multiplied by `ONE`."""
        cos, sin = _cos_sin(self.copies).take(copy, axis=1, mode="wrap")
        return cos * dx - sin * dy, sin * dx + cos * dy

    def copy_at(self, dx: Ints, dy: Ints) -> Ints:
        """The copy that holds each offset from the middle. A seam belongs to the copy before it."""
        # The arctangent only picks two candidates. Exact arithmetic decides between them.
        before = np.floor(np.arctan2(-dy, -dx, dtype=np.float32) * (self.copies / math.tau)).astype(np.int8)
        table = _cos_sin(self.copies)
        cos, sin = (np.roll(table, -1, axis=1) - table).take(before, axis=1, mode="wrap")
        is_next = cos * dx + sin * dy < 0
        return np.where((dx == 0) & (dy == 0), 0, (before + is_next) % self.copies)

    @lru_cache(maxsize=32)  # each size of noise has a grid of its own
    def copy_of_cells(self, shape: Shape) -> Ints:
        """The copy that each cell lies in, as if the wedges ran on to the corners."""
        return read_only(self.copy_at(*half_cell_offsets(shape[0])))

    def disc(self, shape: Shape) -> Mask:
        """The cells inside the inscribed circle."""
        return inscribed_disc(shape[0])

    def painted_part(self, shape: Shape) -> Mask:
        """The wedge."""
        return np.asarray((self.copy_of_cells(shape) == 0) & self.disc(shape))

    def wedge_and_middle(self, shape: Shape) -> Mask:
        """Where a painted dot counts."""
        return self.painted_part(shape) | middle_cells(shape[0])

    @lru_cache(maxsize=2)
    def nearest_painted(self, shape: Shape) -> Ints:
        """For each cell, the flat index of the nearest cell of the wedge."""
        from maptools.grid.distance import nearest  # slow to load, and `--help` needs this module

        wedge = self.painted_part(shape)
        rows, columns = nearest(wedge) if wedge.any() else np.zeros((2, *wedge.shape), np.int32)
        return read_only(rows * shape[0] + columns)

    @lru_cache(maxsize=2)
    def nearest_turned(self, shape: Shape) -> Ints:
        """For each cell, the flat index of the cell that it lies on when its copy is turned back onto the wedge."""
        side = shape[0]
        turned = self.turn(*half_cell_offsets(side), -self.copy_of_cells(shape))
        columns, rows = (((offset + side * ONE) // (2 * ONE)).astype(np.int32).clip(0, side - 1) for offset in turned)
        return read_only(rows * side + columns)

    @lru_cache(maxsize=2)
    def sources(self, shape: Shape) -> Ints:
        """For each cell, the flat index of the wedge's cell that is turned nearest to it; 0 outside the circle."""
        return read_only(self.nearest_painted(shape).take(self.nearest_turned(shape)) * self.disc(shape))

    def source_of(self, x: int, y: int, shape: Shape) -> Cell:
        row, column = divmod(int(self.sources(shape)[y, x]), shape[1])
        return column, row

    def mirror(self, grid: NDArray[Scalar]) -> NDArray[Scalar]:
        """The wedge turned by nearest-neighbour sampling, which can break thin lines. `turn_labels` keeps them."""
        return gather(grid, self.sources(grid.shape[:2]))

    unfold = mirror

    def spread(self, mask: Mask) -> Mask:
        """The union of a mask and its images, to the nearest cell."""
        sources = self.sources(mask.shape)
        marked = np.zeros(mask.size, bool)
        marked[sources[mask]] = True
        return marked.take(sources)

    def images(self, xs: Ints | Floats, ys: Ints | Floats, shape: Shape) -> tuple[Floats, Floats]:
        """The x and the y of every image of some positions, as [copy, position]. They are not rounded to cells."""
        middle = (shape[0] - 1) / 2
        dx, dy = self.turn(xs - middle, ys - middle, np.arange(self.copies)[:, None])
        return dx / ONE + middle, dy / ONE + middle

    def orbit(self, x: float, y: float, shape: Shape) -> list[tuple[float, float]]:
        """A position, then each of its images clockwise."""
        if max(abs(2 * x + 1 - shape[0]), abs(2 * y + 1 - shape[0])) <= 2 * MIDDLE_WITHIN_CELLS:
            return [(x, y)]
        xs, ys = self.images(np.array([x]), np.array([y]), shape)
        return list(zip(xs.ravel().tolist(), ys.ravel().tolist(), strict=True))

    @property
    def seams(self) -> list[Seam]:
        """The lines between the wedges, from the middle to the circle."""
        cosines, sines = _cos_sin(2 * self.copies)[:, 1::2] / (2 * ONE)
        return [((0.5, 0.5), (0.5 - float(cos), 0.5 - float(sin))) for cos, sin in zip(cosines, sines, strict=True)]

    def make_exact(self, grid: NDArray[Scalar]) -> NDArray[Scalar]:
        """A grid with its first half or quarter of the wedges copied over the rest, so that `exact` holds."""
        first = self.copy_of_cells(grid.shape) < self.copies // self.exact.copies
        result = grid.copy()
        for transform in self.exact.transforms[1:]:
            np.copyto(result, transform.grid(grid), where=transform.grid(first))
        return result


Mirror = Symmetry | Radial
MIRRORS: dict[str, Mirror] = {mode.value: mode for modes in (Symmetry, Radial) for mode in modes}


def half_cell_offsets(side: int) -> tuple[Ints, Ints]:
    """Each cell's x and y from the middle of the map in half cells, as a row and a column."""
    offsets = 2 * np.arange(side) + 1 - side
    return offsets[None], offsets[:, None]


def middle_cells(side: int) -> Mask:
    """The cell at the middle of a square map, or the four that meet there. None of them need lie in the wedge."""
    dx, dy = half_cell_offsets(side)
    return np.asarray((abs(dx) <= 1) & (abs(dy) <= 1))


def inscribed_disc(side: int) -> Mask:
    dx, dy = half_cell_offsets(side)
    return np.asarray(dx * dx <= side * side - dy * dy)


@cache
def _cos_sin(steps: int) -> Ints:
    angles = [math.tau * step / steps for step in range(steps)]
    return np.array([[round(ONE * function(angle)) for angle in angles] for function in (math.cos, math.sin)])
