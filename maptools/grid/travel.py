"""Shortest travel over open cells: 8 neighbours, and never round a corner."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import takewhile
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from maptools.grid.arrays import CORNERS, SIDES, Cell, Floats, Ints, Mask, line_cells, mask_of, neighbours, values_at
from maptools.grid.dijkstra import dijkstra
from maptools.grid.fields import Field

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# A short binary fraction makes every sum of steps exact, so equal routes tie whatever the order of their steps.
COST_QUANTUM = 2.0**-28
DIAGONAL_COST = round(2**0.5 / COST_QUANTUM) * COST_QUANTUM
NOBODY = -1
MAX_SCIPY_CELLS = 300**2  # SciPy searches a smaller grid the quicker, but never by as much as it takes to load
STEPS = SIDES + CORNERS
STEP_LENGTHS = np.repeat([1.0, DIAGONAL_COST], 4)
_BITS = np.unpackbits(np.arange(256, dtype=np.uint8)[None], axis=0, bitorder="little")


@dataclass(frozen=True)
class Search:
    """The distance from the nearest source to every cell (infinite out of reach), and the ways back."""

    graph: "TravelGraph"
    distance: Floats

    def distance_at(self, cells: Ints) -> Floats:
        """The distances of rows of (x, y)."""
        return values_at(self.distance, cells)

    def path_to(self, x: int, y: int) -> list[Cell]:
        """The cells from a source to this one; empty when there is no way."""
        return list(self.graph.way_back(self.distance, x, y))[::-1]

    def paths_to(self, ends: Iterable[Cell]) -> Mask:
        """The cells on any of the paths to these ends."""
        visited: set[Cell] = set()
        for end in ends:
            visited.update(takewhile(lambda cell: cell not in visited, self.graph.way_back(self.distance, *end)))
        return mask_of(visited, self.distance.shape)


class TravelGraph:
    """The moves between open cells, built once and searched many times.

    With `cost`, a grid of factors, each move costs its length times the mean factor of its two cells.

    >>> search = TravelGraph(np.array([[1, 0, 1], [1, 1, 1]], bool)).search([(0, 0)])
    >>> search.distance
    array([[ 0., inf,  4.],
           [ 1.,  2.,  3.]])
    >>> search.path_to(2, 0)
    [(0, 0), (0, 1), (1, 1), (2, 1), (2, 0)]
    """

    def __init__(self, open_cells: Mask, cost: Field | None = None) -> None:
        self.shape = open_cells.shape
        self._cost = None if cost is None else np.ascontiguousarray(cost)  # or each `take` would copy it
        self._usual_cost = 1 if cost is None else float(np.median(cost))
        beside = dict(zip(STEPS, neighbours(open_cells, STEPS, outside=False), strict=True))
        self._allowed = np.zeros(self.shape, np.uint8)  # a bit for each step
        for slot, (dx, dy) in enumerate(STEPS):
            can_step = open_cells & beside[dx, dy]
            if dx and dy:
                can_step &= beside[dx, 0] & beside[0, dy]
            self._allowed |= can_step * np.uint8(1 << slot)
        # [step, the bits of a cell]. A barred move leads back to its own cell.
        self._offsets = _BITS * np.array([[dy * self.shape[1] + dx] for dx, dy in STEPS])

    def _moves(self, tails: Ints, known: Floats, *, in_quanta: bool = False) -> tuple[Ints, Floats]:
        """Where each step from these flat indices leads, and its cost on top of what is `known`, as [step, tail]."""
        heads = tails + self._offsets.take(self._allowed.take(tails), axis=1)
        costs = STEP_LENGTHS[:, None]
        if self._cost is not None:
            costs = costs * ((self._cost.take(tails) + self._cost.take(heads)) / 2)
        if in_quanta:
            costs = np.rint(costs / COST_QUANTUM) * COST_QUANTUM
        return heads, known + costs

    @cached_property
    def _matrix(self) -> "csr_array[Any]":
        from scipy.sparse import csr_array

        size = self._allowed.size
        heads, costs = self._moves(np.arange(size), np.zeros(size))
        firsts = np.arange(0, heads.size + 1, len(STEPS), dtype=np.int32)
        return csr_array((costs.T.ravel(), heads.astype(np.int32).T.ravel(), firsts), shape=(size, size))

    def _nodes(self, cells: Iterable[Cell]) -> Ints:
        return np.array([y * self.shape[1] + x for x, y in cells], int)

    def search(self, sources: Sequence[Cell], limit: float = np.inf) -> Search:
        """Search outward from all the sources at once, as far as `limit`."""
        size = self._allowed.size
        csgraph = sys.modules.get("scipy.sparse.csgraph")
        if csgraph and size <= MAX_SCIPY_CELLS:
            distance = csgraph.dijkstra(self._matrix, indices=self._nodes(sources), min_only=True, limit=limit)
        else:
            distance = dijkstra(self._moves, self._usual_cost, size, self._nodes(sources), limit=limit)
        return Search(self, distance.reshape(self.shape))

    def way_back(self, distance: Floats, x: int, y: int) -> Iterator[Cell]:
        """The cells from this one down to a source of `distance`. Of equal steps, the first of `STEPS` is taken."""
        width = self.shape[1]
        lengths = STEP_LENGTHS.tolist()
        here = y * width + x
        while distance.item(here) < np.inf:
            yield here % width, here // width
            for offset, length in zip(self._offsets[:, self._allowed.item(here)].tolist(), lengths, strict=True):
                there = here + offset
                if self._cost is not None:
                    length *= (self._cost.item(here) + self._cost.item(there)) / 2
                if offset and distance.item(there) + length == distance.item(here):
                    here = there
                    break
            else:
                return

    def race(self, sides: Sequence[Sequence[Cell]]) -> Ints:
        """For each cell, the index of the side whose sources are nearest. Tied and unreached cells are NOBODY's.

        Each side starts with a handicap too small to change any real lead, and the winner's handicap is what is left
        over in a cell's distance. A cell is tied when reversing the handicaps changes its winner.

        >>> TravelGraph(np.ones((1, 5), bool)).race([[(0, 0)], [(4, 0)]]).tolist()
        [[0, 0, -1, 1, 1]]
        """
        sources = self._nodes(cell for side in sides for cell in side)
        ranks = np.repeat(np.arange(len(sides)), [len(side) for side in sides])
        handicap = COST_QUANTUM / 2 ** (len(sides) - 1).bit_length()
        moves = partial(self._moves, in_quanta=self._cost is not None)  # the handicaps need all the bits below that
        winners = []
        for order in (ranks, len(sides) - 1 - ranks):
            distance = dijkstra(moves, self._usual_cost, self._allowed.size, sources, order * handicap)
            left_over, _ = np.modf(distance / COST_QUANTUM)
            winners.append((left_over * (COST_QUANTUM / handicap)).astype(np.int32))
        forward, backward = winners
        decided = np.isfinite(distance) & (forward == len(sides) - 1 - backward)
        return np.where(decided, forward, NOBODY).reshape(self.shape)


def octile(across: ArrayLike, down: ArrayLike) -> Floats:
    """The travel over these offsets with nothing in the way: diagonal steps, and then straight ones.

    >>> octile([3, -1], [0, 2]).round(2).tolist()
    [3.0, 2.41]
    """
    across = np.abs(across)
    down = np.abs(down)
    return abs(across - down) + np.minimum(across, down) * DIAGONAL_COST


def direct_distance(a: tuple[float, float], b: tuple[float, float]) -> float:
    """The travel between two positions with nothing in the way, which no route can beat."""
    return float(octile(a[0] - b[0], a[1] - b[1]))


def straight_travel(open_cells: Mask, origins: Sequence[Cell], goals: Ints) -> float | None:
    """The travel to the nearest goal when a straight line to it is clear. None means that only a search can tell."""
    if not origins or not len(goals):
        return np.inf
    offsets = goals - np.array(origins)[:, None]
    lengths = octile(offsets[..., 0], offsets[..., 1])
    origin, goal = divmod(int(lengths.argmin()), len(goals))
    clear = is_clear(open_cells, line_cells(origins[origin], goals[goal]))
    return float(lengths[origin, goal]) if clear else None


def is_clear(open_cells: Mask, path: Ints) -> bool:
    """Whether a mover can follow these rows of (x, y) without cutting a corner."""
    xs, ys = path.T
    corners_are_open = open_cells[ys[1:], xs[:-1]].all() and open_cells[ys[:-1], xs[1:]].all()
    return bool(corners_are_open and open_cells[ys, xs].all())
