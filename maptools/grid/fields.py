"""Smooth fields, made cell by cell from the operations that every machine rounds alike: + - * / and the square root."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from maptools.grid.arrays import Cell, Ints, Mask, Scalar, Shape, batches, neighbours
from maptools.grid.distance import distance_to

Field = NDArray[np.floating[Any]]  # in single precision, for speed
Index = TypeVar("Index", int, Ints)
FAR_CELLS = 1e4
LEAST_BLUR = 0.7  # the spread of one pass of (1, 2, 1)
_FIXED_POINT = 4096
_STRIP_CELLS = 2**16  # few enough to stay in the processor's cache
_STREAK_SPACING = 1.4
_MIN_COARSE_CELLS = 300**2
_BLOCK_CELLS = 3  # larger blocks would carry an edit too far


def smoothstep(values: NDArray[Any], low: float, high: float) -> Field:
    """0 at `low` and 1 at `high`, with no crease at either.

    >>> smoothstep(np.array([-1, 1, 2, 9]), 0, 4).tolist()
    [0.0, 0.15625, 0.5, 1.0]
    """
    share = np.clip((values.astype(np.float32, copy=False) - low) / (high - low), 0, 1)
    return np.asarray(share * share * (3 - 2 * share), np.float32)


def soft_clip(values: Field, limit: float) -> Field:
    """Small values as they are, and large ones ever nearer to the limit."""
    squared = (values / limit) * (values / limit)
    return np.asarray(values / np.sqrt(np.sqrt(1 + squared * squared)), np.float32)


def blur(values: NDArray[Any], spread: float) -> Field:
    """Nearly a Gaussian blur with this standard deviation, in passes of (1, 2, 1) that reach ever further.

    >>> blur(np.array([[0, 0, 4, 0, 0]]), 0.7).tolist()
    [[0.0, 1.0, 2.0, 1.0, 0.0]]
    """
    field = values.astype(np.float32)
    reach = 1
    variance = spread * spread
    while variance > 0.25:
        reach = min(reach, max(math.isqrt(int(2 * variance)), 1))
        padded = np.pad(field, reach, mode="edge")
        rows = (padded[: -2 * reach] + padded[2 * reach :]) + 2 * padded[reach:-reach]
        field = ((rows[:, : -2 * reach] + rows[:, 2 * reach :]) + 2 * rows[:, reach:-reach]) / 16
        variance -= reach * reach / 2
        reach += (reach + 1) // 2
    return field


def gradient(field: Field) -> tuple[Field, Field]:
    """The rise for each cell across, and for each cell down."""
    east, south, west, north = neighbours(field)
    return (east - west) / 2, (south - north) / 2


def streak_downhill(waves: Field, across: Field, down: Field, least_slope: float, length: int = 3) -> Field:
    """Noise drawn out along a gradient by line integral convolution, but not where that is under `least_slope`.

    It is read at `length` places each way, whose spacing suits waves that are 4 to 6 steps of the grid long.
    """
    slope = np.sqrt(across * across + down * down) + least_slope
    reach = math.ceil(length * _STREAK_SPACING)
    padded = np.pad(waves, reach, mode="edge")
    here = np.arange(padded.size, dtype=np.int32).reshape(padded.shape)[reach:-reach, reach:-reach]
    total = waves.copy()
    for place in range(1, length + 1):
        steps = place * _STREAK_SPACING
        rows = np.rint(down / slope * steps).astype(np.int32)
        columns = np.rint(across / slope * steps).astype(np.int32)
        offset = rows * padded.shape[1] + columns
        total += padded.take(here + offset) + padded.take(here - offset)
    # Along a slope the terms are independent. On the level they are all the same.
    deviation = 1.5 + 4 / 3 * length * np.square(least_slope / slope)
    return blur(total, LEAST_BLUR) / deviation


def magnify(field: Field, zoom: float, shape: Shape) -> Field:
    """A quadratic spline over the field, `zoom` times its size and about the same centre, cut to `shape`.

    >>> magnify(np.array([[0, 8]], np.float32), 2, (1, 5)).tolist()
    [[0.0, 1.0, 4.0, 7.0, 8.0]]
    """
    for axis in (1, 0):
        places = (np.arange(shape[axis]) - (shape[axis] - 1) / 2) / zoom + (field.shape[axis] - 1) / 2
        nearest = np.rint(places).astype(np.intp)
        off = np.expand_dims(places - nearest, 1 - axis).astype(np.float32)
        before, middle, after = (field.take(nearest + step, axis, mode="clip") for step in (-1, 0, 1))
        before *= (0.5 - off) * (0.5 - off) / 2
        after *= (0.5 + off) * (0.5 + off) / 2
        middle *= 0.75 - off * off
        before += after
        field = np.add(before, middle, out=middle)
    return field


def lower_envelope(tips: NDArray[Any], slope: int) -> NDArray[Any]:
    """The highest surface that is nowhere above `tips` and climbs at most `slope` between cells that share a side.

    It is exact for whole numbers.

    >>> lower_envelope(np.array([[0, 9, 9, 9, 1]]), slope=2)
    array([[0, 2, 4, 3, 1]])
    """
    for _ in range(2):
        turned = np.empty(tips.shape[::-1], tips.dtype)
        for rows in batches(len(tips), _STRIP_CELLS // tips.shape[1]):
            turned[:, rows] = tips[rows].T
        tips = turned
        for before, row in (*pairwise(tips), *pairwise(tips[::-1])):
            np.minimum(row, before + slope, out=row)
    return tips


def limit_slope(field: NDArray[Any], slope: float) -> Field:
    """`lower_envelope` for any field and slope, by way of fixed point."""
    fixed = np.floor(np.minimum(field, FAR_CELLS) * _FIXED_POINT).astype(np.int32)
    return lower_envelope(fixed, int(slope * _FIXED_POINT)).astype(np.float32) / _FIXED_POINT


@dataclass(frozen=True)
class CoarseGrid:
    """A map in square blocks, for shapes so broad that they need no single cells. Lengths stay in the map's cells.

    The blocks are centred on the map, so they have its symmetry.
    """

    fine_shape: Shape
    step: int

    @classmethod
    def over(cls, shape: Shape) -> Self:
        return cls(shape, 1 if math.prod(shape) < _MIN_COARSE_CELLS else _BLOCK_CELLS)

    @property
    def shape(self) -> Shape:
        counts = (math.ceil(side / self.step) for side in self.fine_shape)
        return tuple(count + (count - side) % 2 for count, side in zip(counts, self.fine_shape, strict=True))

    @property
    def _margins(self) -> list[int]:
        """How far the blocks reach past the map: above and below it, and then at each side."""
        return [(count * self.step - side) // 2 for count, side in zip(self.shape, self.fine_shape, strict=True)]

    def block_of(self, x: Index, y: Index) -> tuple[Index, Index]:
        top, left = self._margins
        return (x + left) // self.step, (y + top) // self.step

    def centres(self, blocks: Sequence[Cell]) -> Ints:
        """The cell of the map that is nearest the middle of each block, as rows of (x, y)."""
        cells = np.array(blocks, int).reshape(-1, 2) * self.step + self.step // 2 - self._margins[::-1]
        return np.asarray(np.clip(cells, 0, np.subtract(self.fine_shape[::-1], 1)))

    def _gathered(self, grid: NDArray[Any], combine: np.ufunc) -> NDArray[Any]:
        padded = np.pad(grid, [(margin, margin) for margin in self._margins], mode="edge")
        rows = reduce(combine, [padded[offset :: self.step] for offset in range(self.step)])
        return reduce(combine, [rows[:, offset :: self.step] for offset in range(self.step)])

    def maximum(self, grid: NDArray[Scalar]) -> NDArray[Scalar]:
        return self._gathered(grid, np.maximum)

    def any(self, mask: Mask) -> Mask:
        return self._gathered(mask, np.logical_or)

    def share(self, mask: Mask) -> Field:
        return self._gathered(mask.view(np.uint8), np.add).astype(np.float32) / (self.step * self.step)

    def distance(self, blocks: Mask) -> Field:
        return np.asarray(np.minimum(distance_to(blocks) * self.step, FAR_CELLS), np.float32)

    def blur(self, field: NDArray[Any], spread_cells: float) -> Field:
        return blur(field, spread_cells / self.step)

    def fine(self, field: Field) -> Field:
        return field if self.step == 1 else magnify(field, self.step, self.fine_shape)
