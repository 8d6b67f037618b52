"""Shortest travel over open cells: 8 neighbours, and never round a corner."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from maptools.grid.arrays import CORNERS, SIDES, Cell, Floats, Ints, Mask, line_cells, mask_of, neighbours, values_at
from maptools.grid.fields import Field

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# A short binary fraction makes every sum of steps exact, so equal routes tie whatever the order of their steps.
COST_QUANTUM = 2.0**-28
DIAGONAL_COST = round(2**0.5 / COST_QUANTUM) * COST_QUANTUM
NOBODY = -1
STEPS = SIDES + CORNERS
STEP_LENGTHS = np.repeat([1.0, DIAGONAL_COST], 4)
_BITS = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1, bitorder="little")


@dataclass(frozen=True)
class Search:
    """The distance from the nearest source to every cell (infinite out of reach), and the ways back."""

    distance: Floats
    cost: Field | None = None

    def distance_at(self, cells: Ints) -> Floats:
        """The distances of rows of (x, y)."""
        return values_at(self.distance, cells)

    def path_to(self, x: int, y: int) -> list[Cell]:
        """The cells from a source to this one; empty when there is no way."""
        return list(self._way_back(x, y))[::-1]

    def paths_to(self, ends: Iterable[Cell]) -> Mask:
        """The cells on any of the paths to these ends."""
        visited: set[Cell] = set()
        for end in ends:
            visited.update(takewhile(lambda cell: cell not in visited, self._way_back(*end)))
        return mask_of(visited, self.distance.shape)

    @cached_property
    def _padded(self) -> tuple[Any, Any]:
        """The distances and the costs as flat memory, which is quick to read a cell at a time."""
        distance = np.pad(self.distance, 1, constant_values=np.inf).ravel()
        cost = np.ones(len(distance)) if self.cost is None else np.pad(self.cost, 1).ravel()
        return distance.data, cost.data

    def _way_back(self, x: int, y: int) -> Iterator[Cell]:
        """`trace_back` on the grid itself, so that a search need not keep its graph, which is many times larger."""
        distance, cost = self._padded
        stride = self.distance.shape[1] + 2
        moves = [(dx, dy * stride, (DIAGONAL_COST if dx and dy else 1) / 2) for dx, dy in STEPS]
        here = (y + 1) * stride + x + 1
        while distance[here] < np.inf:
            yield here % stride - 1, here // stride - 1
            for across, down, half_length in moves:
                there = here + across + down
                leads_here = distance[there] + half_length * (cost[here] + cost[there]) == distance[here]
                if leads_here and distance[here + across] + distance[here + down] < np.inf:  # and cuts no corner
                    here = there
                    break
            else:
                return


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
        from scipy.sparse import csr_array  # slow to load, and most maps are judged with no search

        height, width = open_cells.shape
        self.shape = open_cells.shape
        self._cost_grid = cost
        beside = dict(zip(STEPS, neighbours(open_cells, STEPS, outside=False), strict=True))
        allowed = np.zeros(self.shape, np.uint8)  # a bit for each step
        for slot, (dx, dy) in enumerate(STEPS):
            can_step = open_cells & beside[dx, dy]
            if dx and dy:
                can_step &= beside[dx, 0] & beside[0, dy]
            allowed |= can_step * np.uint8(1 << slot)
        # A barred move leads back to its own cell. Rows of one length are far quicker to build than ragged ones.
        offsets = _BITS * np.array([dy * width + dx for dx, dy in STEPS], np.int32)
        firsts = np.append(np.int32(0), np.cumsum(open_cells, dtype=np.int32) * np.int32(len(STEPS)))
        heads = np.empty(firsts[-1], np.int32)
        costs = np.empty(firsts[-1])
        lengths = np.tile(STEP_LENGTHS, width)
        factors = None if cost is None else cost.ravel()
        for y in range(height):  # a row at a time stays in the cache, and needs no second copy of the graph
            xs = np.flatnonzero(open_cells[y])
            row = slice(firsts[y * width], firsts[(y + 1) * width])
            tails = (xs + y * width).repeat(len(STEPS))
            ends = tails + offsets.take(allowed[y].take(xs), axis=0).ravel()
            heads[row] = ends
            costs[row] = lengths[: len(ends)]
            if factors is not None:
                costs[row] *= (factors.take(tails) + factors.take(ends)) / 2
        self._moves = csr_array((costs, heads, firsts), shape=(allowed.size,) * 2)

    def search(self, sources: Sequence[Cell], limit: float = np.inf) -> Search:
        """Search outward from all the sources at once, as far as `limit`."""
        from scipy.sparse.csgraph import dijkstra

        indices = np.array([y * self.shape[1] + x for x, y in sources], np.int32)
        distance = dijkstra(self._moves, indices=indices, min_only=True, limit=limit)
        return Search(distance.reshape(self.shape), self._cost_grid)

    def race(self, sides: Sequence[Sequence[Cell]]) -> Ints:
        """For each cell, the index of the side whose sources are nearest. Tied and unreached cells are NOBODY's.

        Each side starts with a handicap too small to change any real lead, and the winner's handicap is what is left
        over in a cell's distance. A cell is tied when reversing the handicaps changes its winner.

        >>> TravelGraph(np.ones((1, 5), bool)).race([[(0, 0)], [(4, 0)]]).tolist()
        [[0, 0, -1, 1, 1]]
        """
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import dijkstra

        cells = self._moves.shape[0]
        width = self.shape[1]
        seeds = np.array([y * width + x for side in sides for x, y in side], np.int32)
        ranks = np.repeat(np.arange(len(sides)), [len(side) for side in sides])
        handicap = COST_QUANTUM / 2 ** (len(sides) - 1).bit_length()
        costs = np.append(self._moves.data, np.ones(len(seeds)))
        if self._cost_grid is not None:  # the handicaps need all the bits below the quantum
            costs = np.rint(costs / COST_QUANTUM) * COST_QUANTUM
        rows = np.append(self._moves.indptr, np.int32(len(costs)))
        graph = csr_array((costs, np.append(self._moves.indices, seeds), rows), shape=(cells + 1, cells + 1))
        winners = []
        for order in (ranks, len(sides) - 1 - ranks):
            graph.data[self._moves.nnz :] = 1 + order * handicap
            distance = dijkstra(graph, indices=[cells])[0, :cells]
            reached = np.isfinite(distance)
            quanta = np.where(reached, distance, 0) / COST_QUANTUM
            winners.append(((quanta - np.floor(quanta)) * (COST_QUANTUM / handicap)).astype(np.int32))
        forward, backward = winners
        decided = reached & (forward == len(sides) - 1 - backward)
        return np.where(decided, forward, NOBODY).reshape(self.shape)


def trace_back(graph: "csr_array[Any]", distance: Floats, node: int) -> Iterator[int]:
    """The edges of a shortest way from a node to the source of `distance`, as positions in `graph.indices`.

    Of equal edges the first is taken. SciPy could give a way too, but which one it picks depends on its release.
    """
    while 0 < distance[node] < np.inf:
        edges = slice(graph.indptr[node], graph.indptr[node + 1])
        by_each = distance[graph.indices[edges]] + graph.data[edges]
        edge = int(edges.start + by_each.argmin())
        yield edge
        node = graph.indices[edge]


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
    return bool(open_cells[ys, xs].all() and open_cells[ys[1:], xs[:-1]].all() and open_cells[ys[:-1], xs[1:]].all())
