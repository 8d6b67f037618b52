"""Resampling heights to another grid and filling their holes. No result lies outside the range of the input.

Library resamplers add up in an order that depends on the processor, so these use only whole-array steps.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from maptools.grid.arrays import Floats, Mask, Shape, neighbours
from maptools.grid.fields import blur
from maptools.grid.resize import resize_nearest

RELAXATIONS = 12
DEQUANTISING_PASSES = 32


def resample(
    values: NDArray[Any], known: Mask, shape: Shape, *, step: float = 0, sea_level: float = -np.inf
) -> tuple[Floats, Mask]:
    """Heights on a grid that covers the same ground, and which of its cells had no data. Values are 0 unless known.

    With a `step`, the terraces of values that were rounded to it are smoothed away on the land above `sea_level`.
    """
    smaller = tuple(min(pair) for pair in zip(values.shape, shape, strict=True))
    cover = _shrink(known, smaller)
    grid = _fill_holes(_shrink(values, smaller), cover)
    if step:
        grid = _dequantise(grid, step, sea_level)
    return _enlarge(grid, shape), resize_nearest(cover == 0, shape)


def _dequantise(grid: Floats, step: float, sea_level: float) -> Floats:
    """Projected diffusion: blur again and again, keeping every value within half a step of where it began.

    So terraces become the slope that they were rounded from, while a true cliff loses at most one step of its height.
    """
    is_land = grid > sea_level
    low = np.where(is_land, np.maximum(grid - step / 2, np.minimum(grid, sea_level + 1)), grid).astype(np.float32)
    high = np.where(is_land, grid + step / 2, grid).astype(np.float32)
    smooth = grid.astype(np.float32)
    for _ in range(DEQUANTISING_PASSES):
        smooth = np.clip(blur(smooth, 0.7), low, high)
    return np.where(is_land, smooth, grid)


def _shrink(grid: NDArray[Any], shape: Shape) -> Floats:
    return _sum_rows(_sum_rows(grid, shape[0]).T, shape[1]).T


def _sum_rows(grid: NDArray[Any], count: int) -> Floats:
    """Each new row is the sum of the old ones, weighted by how much of them it covers."""
    old = len(grid)
    tops = np.arange(count) * old
    total = np.zeros((count, grid.shape[1]))
    for step in range(-(-old // count) + 1):
        rows = tops // count + step
        covered = np.minimum((rows + 1) * count, tops + old) - np.maximum(rows * count, tops)
        total += grid[np.minimum(rows, old - 1)] * np.maximum(covered, 0.0)[:, None]
    return total


def _fill_holes(sums: Floats, cover: Floats) -> Floats:
    """The means `sums / cover`, with holes filled by multigrid Laplace interpolation from their rims."""
    holes = cover == 0
    grid = sums / np.where(holes, 1, cover)
    if not holes.any():
        return grid
    half = tuple((side + 1) // 2 for side in grid.shape)
    coarse = _fill_holes(_shrink(grid, half), _shrink(~holes, half))
    np.copyto(grid, _enlarge(coarse, grid.shape), where=holes)
    for _ in range(RELAXATIONS):
        east, south, west, north = neighbours(grid)
        np.copyto(grid, (grid + (east + west) + (south + north)) / 5, where=holes)
    return grid


def _enlarge(grid: Floats, shape: Shape) -> Floats:
    return _interpolate_rows(_interpolate_rows(grid, shape[0]).T, shape[1]).T


def _interpolate_rows(grid: Floats, count: int) -> Floats:
    """Catmull-Rom interpolation, clamped between the two nearest rows so that it cannot overshoot."""
    if count == len(grid):
        return grid
    places = (np.arange(count) + 0.5) * len(grid) / count - 0.5
    first = np.floor(places).astype(int)
    t = (places - first)[:, None]
    a, b, c, d = (grid.take(first + step, axis=0, mode="clip") for step in (-1, 0, 1, 2))
    linear = c - a
    quadratic = 2 * a - 5 * b + 4 * c - d
    cubic = 3 * (b - c) + d - a
    curve = b + t / 2 * (linear + t * (quadratic + t * cubic))
    return np.asarray(np.clip(curve, np.minimum(b, c), np.maximum(b, c)))
