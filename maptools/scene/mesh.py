"""The ground as triangles: small on cliffs and shores, and large on the plain.

It is a right-triangulated irregular network. Each block of 4x4 quads starts as two triangles, and a triangle is halved
across its longest side wherever that side strays from the surface. Neighbours split together, so there are no cracks.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from maptools.colours import rgb
from maptools.grid.arrays import Floats, Ints, Mask, Shape
from maptools.grid.corners import four_corners
from maptools.grid.fields import Field
from maptools.scene.lattice import Lattice
from maptools.scene.models import Model, Part, normalise
from maptools.scene.surface import slopes

BLOCK = 4
HALVINGS = 4  # from half a block to half a quad
TOLERANCE_LEVELS = 0.03
SHORE_LEVELS = 0.05
SHORE_EXAGGERATION = 4  # within `SHORE_LEVELS` of the water, an error counts this many more times
MIN_WALL_LEVELS = 1e-4
PLINTH_SHARE = 0.02
EARTH = rgb("#6b5744")
WATER = rgb("#1f5f9c")


def mesh_lattice(cells: Shape, max_blocks: int) -> Lattice:
    """From edge to edge of a map, with a block for each cell unless that is too many."""
    share = min(math.sqrt(max_blocks / math.prod(cells)), 1)
    return Lattice.spanning(tuple(BLOCK * math.ceil(side * share) + 1 for side in cells), cells)


@dataclass(frozen=True)
class GroundMesh:
    """In cells from the top-left corner of the map, with x east, y up from the water and z south.

    `levels` is the height of the triangles at every sample of the lattice, and `used` marks those that are vertices.
    """

    lattice: Lattice
    levels: Field
    used: Mask

    @classmethod
    def of(cls, levels: Field, lattice: Lattice, max_vertices: int) -> "GroundMesh":
        """As true to the levels as the budget allows. The corners of the blocks are always vertices."""
        errors = _errors(levels + SHORE_EXAGGERATION * np.clip(levels, -SHORE_LEVELS, SHORE_LEVELS))
        tolerance = TOLERANCE_LEVELS
        spare = errors.size - max_vertices - 1
        if spare >= 0:
            tolerance = max(tolerance, float(np.partition(errors, spare, axis=None)[spare]))
        used = (errors > tolerance) | np.isinf(errors)
        flattened = levels.copy()
        for half in (2, 1):
            for middles, chords in _chords(flattened, half):
                np.copyto(flattened[middles], chords, where=~used[middles])
        return cls(lattice, flattened, used)

    @property
    def vertices(self) -> Floats:
        return self._points(*np.nonzero(self.used))

    @property
    def normals(self) -> Field:
        across, down = (rise[self.used] for rise in slopes(self.levels, self.lattice))
        return normalise(np.stack([-across, np.ones_like(across), -down], axis=1))

    @property
    def triangles(self) -> NDArray[np.uint32]:
        """Indices of the vertices as [triangle, corner], anticlockwise from above."""
        index = np.arange(self.used.size, dtype=np.int32).reshape(self.used.shape)[::BLOCK, ::BLOCK]
        nw, ne, sw, se = four_corners(index)
        # The longest side runs from the first corner to the second.
        pairs = np.where(_has_falling_diagonal(nw.shape), [[se, nw, sw], [nw, se, ne]], [[sw, ne, nw], [ne, sw, se]])
        first, second, apex = pairs.swapaxes(0, 1).reshape(3, -1)
        finished = []
        for _ in range(HALVINGS):
            middle = (first + second) // 2
            split = self.used.take(middle)
            finished.append(np.stack([first, second, apex], axis=1)[~split])
            left_halves = np.stack([apex, first, middle])[:, split]
            right_halves = np.stack([second, apex, middle])[:, split]
            first, second, apex = np.concatenate([left_halves, right_halves], axis=1)
        finished.append(np.stack([first, second, apex], axis=1))
        vertex_numbers = np.cumsum(self.used, dtype=np.uint32) - 1
        return vertex_numbers.take(np.concatenate(finished))

    def levels_at(self, xs: Floats, ys: Floats) -> Floats:
        """The height of the triangles at positions in the sheet's cells, so that nothing floats or sinks."""
        step_down, step_across = self.lattice.step
        last_row, last_column = np.subtract(self.levels.shape, 1) - 1e-9  # just inside the last quad
        rows = np.clip((np.asarray(ys) + 0.5) / step_down, 0, last_row)
        columns = np.clip((np.asarray(xs) + 0.5) / step_across, 0, last_column)
        top, left = rows.astype(int), columns.astype(int)
        rises = (top + left) % 2  # such a quad is cut from bottom left to top right, and is read mirrored
        down = rows - top
        across = abs(columns - left - rises)
        near = left + rises
        far = left + 1 - rises
        start = self.levels[top, near]
        end = self.levels[top + 1, far]
        between = np.where(across > down, self.levels[top, far], self.levels[top + 1, near])
        return np.asarray(
            start + (between - start) * np.maximum(across, down) + (end - between) * np.minimum(across, down)
        )

    def sides(self, wet: Mask) -> Model:
        """The cut faces of the earth, and of the water on the `wet` cells, round the edge of the map."""
        index = np.arange(self.used.size).reshape(self.used.shape)
        ring = np.concatenate([index[0, :-1], index[:-1, -1], index[-1, :0:-1], index[:0:-1, 0], [0]])
        rim = self._points(*np.divmod(ring[self.used.take(ring)], self.used.shape[1]))
        floor = rim.copy()
        surface = rim.copy()
        floor[:, 1] = min(float(self.levels.min()), 0) - PLINTH_SHARE * max(wet.shape)
        columns, rows = np.minimum(rim[:, ::2].astype(int), np.subtract(wet.shape[::-1], 1)).T
        surface[:, 1] = np.where(wet[rows, columns], np.maximum(rim[:, 1], 0), rim[:, 1])
        parts = Part(EARTH, triangulate_wall(floor, rim)), Part(WATER, triangulate_wall(rim, surface))
        return [part for part in parts if len(part.triangles)]

    def _points(self, rows: Ints, columns: Ints) -> Floats:
        down, across = self.lattice.step
        return np.stack([columns * across, self.levels[rows, columns], rows * down], axis=1)


def triangulate_wall(foot: Floats, top: Floats) -> Floats:
    """Triangles between two lines of points [n, xyz], facing to the left of the way that they run."""
    upper = np.stack([foot[:-1], top[:-1], top[1:]], axis=1)
    lower = np.stack([foot[:-1], top[1:], foot[1:]], axis=1)
    has_height = top[:, 1] - foot[:, 1] > MIN_WALL_LEVELS
    return np.concatenate([upper[has_height[:-1]], lower[has_height[1:]]])


def _has_falling_diagonal(shape: Shape) -> Mask:
    """Which squares are cut from top left to bottom right. The cuts alternate, so they meet in the squares' parents."""
    return np.asarray(np.add.outer(np.arange(shape[0]), np.arange(shape[1])) % 2 == 0)


def _chords(levels: Field, half: int) -> list[tuple[tuple[slice, slice], Field]]:
    """For squares of side `2 * half`: their middles, then the middles of their sides, each with its chord's height."""
    on = np.s_[:: 2 * half]
    off = np.s_[half :: 2 * half]
    corners = levels[:: 2 * half, :: 2 * half]
    falling = corners[:-1, :-1] + corners[1:, 1:]
    rising = corners[:-1, 1:] + corners[1:, :-1]
    return [
        ((off, off), np.where(_has_falling_diagonal(falling.shape), falling, rising) / 2),
        ((on, off), (corners[:, :-1] + corners[:, 1:]) / 2),
        ((off, on), (corners[:-1] + corners[1:]) / 2),
    ]


def _errors(levels: Field) -> Field:
    """For each sample, how far it or any that depends on it lies from its chord. It is infinite at blocks' corners."""
    errors = np.full(levels.shape, np.inf, np.float32)
    for half in (1, 2):
        (centres, centre_chords), *edges = _chords(levels, half)
        beneath = four_corners(np.pad(errors[1::2, 1::2], 1)).max(axis=0)  # the middles of the smaller squares
        for (middles, chords), part in zip(edges, (np.s_[::2, 1::2], np.s_[1::2, ::2]), strict=True):
            errors[middles] = np.maximum(abs(levels[middles] - chords), beneath[part] if half > 1 else 0)
        rows, columns = (errors[middles] for middles, _ in edges)
        around = [rows[:-1], rows[1:], columns[:, :-1], columns[:, 1:]]
        errors[centres] = np.maximum(abs(levels[centres] - centre_chords), np.maximum.reduce(around))
    return errors
