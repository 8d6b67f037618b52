"""The waypoint graph that the game builds from a descriptor, which it refuses unless all points are joined.

It is worked out from the descriptor's own numbers, so it checks what is written and not what was meant.
"""

import math
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from maptools.export.targets.arena.ground import DIRECTIONS
from maptools.grid.arrays import Floats, Ints, Mask, neighbours

JsonObject = Mapping[str, Any]

MAX_WORK = 2**24  # of the game's search for edges
POINT_CLEARANCE_M = 0.5
EDGE_CLEARANCE_M = 0.25
STRIDE_M = 0.45
MIN_STRIDES = 6
MAX_STEP_M = 0.29  # the game allows 0.30, and rounds otherwise
ENTRY_STEPS = 2  # a spawn or a flag needs a point within this many of the grid's steps
HALF_OF_THE_NEIGHBOURS = ((1, 0), (0, 1), (1, 1), (1, -1))


def is_within_budget(width_m: float, depth_m: float, step: float, inset: float) -> bool:
    """Whether the game takes a grid, which is about 4000 points. It counts one more where a side's last falls short."""
    spans = width_m - 2 * inset, depth_m - 2 * inset
    points = math.prod(math.ceil(span / step) + 1 for span in spans)
    return min(spans) >= 0 and points * (points + 8 * _strides(step * math.sqrt(2))) <= MAX_WORK


def _strides(length_m: float) -> int:
    """The parts that the game cuts a line into, to test it."""
    return max(math.ceil(length_m / STRIDE_M), MIN_STRIDES)


class Waypoints:
    """The grid of points, with their metres in `xs` and `zs`. Grids are [z, x]."""

    def __init__(self, arena: JsonObject) -> None:
        self.step = arena["waypoints"]["step"]
        inset = arena["waypoints"]["inset"]
        self.xs = _axis(arena["bounds"]["x"] - inset, self.step)
        self.zs = _axis(arena["bounds"]["z"] - inset, self.step)
        floors = sorted((box for box in arena["boxes"] if box["walkable"]), key=lambda box: box["h"])
        self._floors = [(height, _edges(list(boxes))) for height, boxes in groupby(floors, lambda box: box["h"])]
        self._solids = _edges([box for box in arena["boxes"] if not box["walkable"]])
        self._ramps = arena["ramps"]
        self._clear = ~_inside(self._solids, self.xs, self.zs, POINT_CLEARANCE_M)

    def label(self) -> Ints:
        """For each point, the number of its connected part of the graph, from 1; 0 where a solid removes it."""
        pairs = []
        for dx, dz in HALF_OF_THE_NEIGHBOURS:
            (beside,) = neighbours(self._clear, ((dx, dz),), outside=False)
            is_walkable = self._is_walkable(self.xs, self.zs, dx * self.step, dz * self.step)
            firsts = np.flatnonzero(self._clear & beside & is_walkable)
            pairs.append((firsts, firsts + dz * len(self.xs) + dx))
        firsts, seconds = np.concatenate(pairs, axis=1)
        graph = sparse.coo_array((np.ones(len(firsts), bool), (firsts, seconds)), shape=(self._clear.size,) * 2)
        _, parts = connected_components(graph, directed=False)
        return np.where(self._clear, parts.reshape(self._clear.shape) + 1, 0)

    def can_enter(self, x: float, z: float) -> bool:
        """Whether a bot at a place can walk straight to a point nearby."""
        easts, souths = np.meshgrid(self.xs - x, self.zs - z)
        near = self._clear & (np.hypot(easts, souths) <= ENTRY_STEPS * self.step)
        offsets = sorted(zip(easts[near], souths[near], strict=True), key=lambda offset: math.hypot(*offset))
        return any(self._is_walkable(np.array([x]), np.array([z]), *offset).item() for offset in offsets)

    def _is_walkable(self, xs: Floats, zs: Floats, east_m: float, south_m: float) -> Mask:
        """Whether the line from each place of a grid to this offset from it is clear of solids and of high steps."""
        count = _strides(math.hypot(east_m, south_m))
        samples = [(xs + east_m * index / count, zs + south_m * index / count) for index in range(count + 1)]
        blocked = np.array([_inside(self._solids, xs, zs, EDGE_CLEARANCE_M) for xs, zs in samples]).any(axis=0)
        heights = np.array([self._ground(xs, zs) for xs, zs in samples])
        blocked |= (abs(np.diff(heights, axis=0)) > MAX_STEP_M).any(axis=0)
        return np.asarray(~blocked)

    def _ground(self, xs: Floats, zs: Floats) -> Floats:
        """The highest of the floor, the walkable boxes and the ramps."""
        ground = np.zeros((len(zs), len(xs)))
        for height, edges in self._floors:
            ground[_inside(edges, xs, zs, margin_m=0)] = height
        for ramp in self._ramps:
            across = (xs - ramp["x"]) / ramp["w"]
            down = (zs[:, None] - ramp["z"]) / ramp["d"]
            east, south = DIRECTIONS[ramp["dir"]]
            along = east * across + south * down
            on_it = (abs(across) <= 0.5) & (abs(down) <= 0.5)
            ground = np.maximum(ground, on_it * (along + 0.5) * ramp["rise"])
        return ground


def _axis(reach_m: float, step: float) -> Floats:
    """The points from `-reach_m` on, as far as `reach_m`."""
    return -reach_m + step * np.arange(2 * reach_m // step + 1)


def _edges(boxes: Sequence[JsonObject]) -> Floats:
    """Rows of the boxes' west, east, north and south edges."""
    x, z, w, d = np.array([[box[key] for key in "xzwd"] for box in boxes], float).reshape(-1, 4).T
    return np.array([x - w / 2, x + w / 2, z - d / 2, z + d / 2])


def _inside(edges: Floats, xs: Floats, zs: Floats, margin_m: float) -> Mask:
    """Which points of a grid are strictly inside a box that is grown by a margin, by a difference array."""
    west = np.searchsorted(xs, edges[0] - margin_m, "right")
    north = np.searchsorted(zs, edges[2] - margin_m, "right")
    east = np.searchsorted(xs, edges[1] + margin_m)
    south = np.searchsorted(zs, edges[3] + margin_m)
    counts = np.zeros((len(zs) + 1, len(xs) + 1), int)
    for rows, columns, sign in ((north, west, 1), (north, east, -1), (south, west, -1), (south, east, 1)):
        np.add.at(counts, (rows, columns), sign)
    return counts.cumsum(axis=0).cumsum(axis=1)[:-1, :-1] > 0
