"""Scatters things over a map, so that every copy of a mirror gets the same ones.

Cells are drawn in the painted part, and a spot is kept only if all its images lie on allowed cells. Each chance comes
from the seed and the cell, so a change to one part of the map moves nothing in another.

>>> from maptools.grid.mirror import Mirror
>>> allowed = np.array([[True, True, False, True]])
>>> scatter(Noise("seed", Mirror.X), "trees", allowed).cells.tolist()
[[0, 0]]
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from maptools.grid.arrays import Floats, Ints, Mask, Shape, cells_of, values_at
from maptools.grid.fields import Field
from maptools.grid.mirror import Mirror
from maptools.grid.noise import Noise

POSITION_DIGITS = 2  # a sheet holds positions to a hundredth of a cell
_ROUNDING_CELLS = 10.0**-POSITION_DIGITS
_MIN_IMAGE_GAP_CELLS = 0.9  # the images of a spot on a seam coincide; those of any other must be this far apart


@dataclass(frozen=True)
class Spots:
    """Places in the painted part, the most wanted first. `cells` and `positions` are rows of (x, y)."""

    noise: Noise
    purpose: str
    shape: Shape
    cells: Ints
    positions: Floats

    def __len__(self) -> int:
        return len(self.cells)

    def __getitem__(self, kept: slice | Mask) -> Self:
        return replace(self, cells=self.cells[kept], positions=self.positions[kept])

    def at_most(self, count: int) -> Self:
        """The first spots, as many as make no more than `count` things with their images."""
        return self[: max(count, 0) // self.noise.mirror.copies]

    def chances(self, quality: str) -> Field:
        """A number between 0 and 1 for each spot, from which to choose its kind, its size or the like."""
        return self.noise.chances(f"{self.purpose} {quality}", self.cells)

    def between(self, quality: str, low: float, high: float) -> Field:
        return low + (high - low) * self.chances(quality)

    def choose(self, names: Sequence[str], shares: Field | None = None) -> NDArray[np.object_]:
        """One of the names for each spot: by chance, or by a share that runs from 0 at the first to 1 at the last."""
        if shares is None:
            shares = self.chances("kind")
        return np.array(names, object).take((shares * len(names)).astype(int), mode="clip")

    def values(self, grid: NDArray[Any]) -> NDArray[Any]:
        """The grid's value at each spot."""
        return values_at(grid, self.cells)


def scatter(
    noise: Noise,
    purpose: str,
    allowed: Mask,
    density: Field | Mask | float = 1,
    *,
    stray_cells: float = 0,
    priority: NDArray[Any] | float = 0,
) -> Spots:
    """A spot in some of the allowed cells, each with its `density` as the probability.

    A spot lies up to `stray_cells`, which is under a half, across and down from its cell's centre. Those of a higher
    `priority`, a whole number, come first. Among equals the order is by chance, so the first few are an even thinning.
    `density` and `priority` are read in the painted part alone.
    """
    mirror = noise.mirror
    shape = allowed.shape
    cells = cells_of(allowed & (density > 0) & mirror.painted_part(shape))
    draws = noise.chances(purpose, cells) / values_at(np.broadcast_to(density, shape), cells)
    cells = cells[draws < 1]
    ranks = draws[draws < 1].astype(float) - values_at(np.broadcast_to(priority, shape), cells)
    cells = cells[np.argsort(ranks, kind="stable")]

    gaps = _gaps_to_images(cells, mirror, shape)
    on_a_seam = gaps == 0
    chances = np.column_stack([noise.chances(f"{purpose} {way}", cells) for way in ("across", "down")])
    strays = np.where(on_a_seam[:, None], 0, stray_cells * (2 * chances.astype(float) - 1))
    positions = np.round(cells + strays, POSITION_DIGITS)
    fits = _is_allowed_in_every_copy(positions, allowed, mirror) & (on_a_seam | (gaps >= _MIN_IMAGE_GAP_CELLS))
    return Spots(noise, purpose, shape, cells, positions)[fits]


def _gaps_to_images(cells: Ints, mirror: Mirror, shape: Shape) -> Floats:
    """How far each cell is from the nearest of its images."""
    xs, ys = mirror.images(cells[:, 0], cells[:, 1], shape)
    across = xs[1:] - xs[0]
    down = ys[1:] - ys[0]
    return np.asarray(np.sqrt(across * across + down * down).min(axis=0, initial=np.inf))


def _is_allowed_in_every_copy(positions: Floats, allowed: Mask, mirror: Mirror) -> Mask:
    """An image on the line between two cells needs both, and one off the map is not allowed."""
    xs, ys = mirror.images(positions[:, 0], positions[:, 1], allowed.shape)
    bordered = np.pad(allowed, 1)
    last_row, last_column = np.subtract(bordered.shape, 1)
    margins = (-_ROUNDING_CELLS, _ROUNDING_CELLS)
    columns = [np.clip(np.rint(xs + margin) + 1, 0, last_column).astype(int) for margin in margins]
    rows = [np.clip(np.rint(ys + margin) + 1, 0, last_row).astype(int) for margin in margins]
    return np.asarray(np.all([bordered[row, column] for row in rows for column in columns], axis=(0, 1)))
