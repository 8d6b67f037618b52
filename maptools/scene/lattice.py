"""Sample points over a map, and interpolation between grids of different spacing.

Positions are in cells from the middle of the map, so every grid here has the map's symmetry. Only + - * / are used,
which every machine rounds alike.
"""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from maptools.grid.arrays import Floats, Shape, Window
from maptools.grid.fields import CoarseGrid, Field
from maptools.grid.mirror import Mirror
from maptools.grid.noise import KNOTS_A_WAVE, Noise

TILE_SAMPLES = 224  # a side of the squares that are worked on, small enough to stay in the processor's cache
MAX_NOISE_KNOTS = 450_000
_PLACES_A_KNOT = 2**20  # positions are rounded to this, so that one meant to lie on a knot does


@dataclass(frozen=True)
class Lattice:
    """Evenly spaced rows and columns of sample points. `step` is (down, across), in cells."""

    ys: Floats
    xs: Floats
    step: tuple[float, float]

    @classmethod
    def centred(cls, shape: Shape, step: tuple[float, float]) -> Self:
        ys, xs = ((np.arange(count) - (count - 1) / 2) * gap for count, gap in zip(shape, step, strict=True))
        return cls(ys, xs, step)

    @classmethod
    def spanning(cls, shape: Shape, extent_cells: Shape) -> Self:
        """`shape` samples whose first and last are `extent_cells` apart."""
        down, across = (cells / max(count - 1, 1) or 1 for cells, count in zip(extent_cells, shape, strict=True))
        return cls.centred(shape, (down, across))

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.ys), len(self.xs)

    def tiles(self, rows: int, columns: int) -> Iterator[tuple[Window, "Lattice"]]:
        """The top-left `rows` by `columns` samples, in squares."""
        for top in range(0, rows, TILE_SAMPLES):
            for left in range(0, columns, TILE_SAMPLES):
                area = np.s_[top : min(top + TILE_SAMPLES, rows), left : min(left + TILE_SAMPLES, columns)]
                yield area, Lattice(self.ys[area[0]], self.xs[area[1]], self.step)

    def evaluate(self, function: Callable[[Window, "Lattice"], NDArray[Any]], symmetry: Mirror) -> NDArray[Any]:
        """A function of each tile, as one exactly symmetric array [..., y, x]. Only the painted part is computed.

        Where two samples that are images of each other were both computed, both take the greater value.
        """
        symmetry = symmetry if symmetry.fits(self.shape) else Mirror.NONE
        rows, columns = self.shape
        across, down = symmetry.growth
        whole = None
        for area, tile in self.tiles(math.ceil(rows / down), math.ceil(columns / across)):
            values = function(area, tile)
            if whole is None:
                lowest = -np.inf if values.dtype.kind == "f" else 0
                whole = np.full((*values.shape[:-2], rows, columns), lowest, values.dtype)
            for index, transform in itertools.product(np.ndindex(values.shape[:-2]), symmetry.transforms):
                image = transform.grid(whole[index])[area]
                np.maximum(image, values[index], out=image)
        assert whole is not None
        return whole


@dataclass(frozen=True)
class Raster:
    """A grid of values `step` cells apart, centred on the map. Beyond its edge it repeats the edge."""

    values: NDArray[Any]
    step: float = 1

    @classmethod
    def of_noise(cls, noise: Noise, purpose: str, wavelength_cells: float, cells: Shape) -> Self:
        """Waves with a mean of 0 and a standard deviation near 1. A very large map gets no very short ones."""
        step = max(wavelength_cells / KNOTS_A_WAVE, math.sqrt(math.prod(cells) / MAX_NOISE_KNOTS))
        knots = CoarseGrid(tuple(math.ceil(side / step) + 2 for side in cells), 1)
        return cls(noise.waves(purpose, KNOTS_A_WAVE, knots), step)

    @property
    def lattice(self) -> Lattice:
        return Lattice.centred(self.values.shape, (self.step, self.step))

    def values_near(self, lattice: Lattice) -> NDArray[Any]:
        """The values that sampling would read."""
        return self.values[self._locate(lattice.ys, 0)[0], self._locate(lattice.xs, 1)[0]]

    def sample(self, lattice: Lattice, max_slope: float | None = None) -> Field:
        """Catmull-Rom interpolation, which passes through the values.

        With `max_slope`, it never overshoots, and is no steeper along an axis than that or than the values are.

        >>> Raster(np.array([[0, 0, 4, 4]])).sample(Lattice.spanning((1, 7), (0, 3)), max_slope=1)
        array([[0., 0., 0., 2., 4., 4., 4.]], dtype=float32)
        """
        rows, downs = self._locate(lattice.ys, 0)
        columns, acrosses = self._locate(lattice.xs, 1)
        knots = self.values[rows, columns].astype(np.float32)
        if knots.min() == knots.max():
            return np.full(lattice.shape, knots[0, 0])
        wide = _hermite(np.ascontiguousarray(knots.T), acrosses, max_slope)
        return _hermite(np.ascontiguousarray(wide.T), downs, max_slope)

    def _locate(self, positions: Floats, axis: int) -> tuple[slice, Floats]:
        """The knots that these positions depend on, and the positions as fractional indices among them."""
        last = self.values.shape[axis] - 1
        places = positions / self.step + last / 2
        places = np.rint(places * _PLACES_A_KNOT) / _PLACES_A_KNOT
        places = np.minimum(np.maximum(places, 0), last)
        first = max(int(places[0]) - 1, 0)
        return slice(first, int(places[-1]) + 3), places - first


def _hermite(knots: Field, places: Floats, max_slope: float | None) -> Field:
    """The rows at fractional `places`."""
    index = places.astype(np.intp)
    share = (places - index).astype(np.float32)[:, None]
    if not share.any():
        return knots.take(index, 0)
    padded = np.concatenate([knots[:1], knots, knots[-1:], knots[-1:]])
    rises = padded[1:] - padded[:-1]
    rise = rises[1:-1]
    # How much steeper than the chord the curve is at its start and at its end.
    start = (rises[:-2] - rise) / 2
    end = (rises[2:] - rise) / 2
    if max_slope is not None:
        room = np.maximum(np.minimum(abs(rise), np.float32(max_slope) - abs(rise)), 0)
        start = np.clip(start, -room, room)
        end = np.clip(end, -room, room)
    cubic = start + end
    result = cubic.take(index, 0)
    for coefficient in (-cubic - start, rise + start, knots):  # Horner's rule
        result *= share
        result += coefficient.take(index, 0)
    return np.asarray(result)


def linstep(values: Field, low: float, high: float) -> Field:
    """0 at `low`, 1 at `high`, and linear between."""
    share = (values - np.float32(low)) * np.float32(1 / (high - low))
    return np.clip(share, 0, 1, out=share)
