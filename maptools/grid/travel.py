"""Shortest travel over open cells: 8 neighbours, and never round a corner."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy  # loads scipy.sparse on first use, and most maps are judged with no search

from maptools.grid.arrays import CORNERS, SIDES, Cell, Floats, Ints, Mask, neighbours

# A short binary fraction makes every sum of steps exact, so equal routes tie whatever the order of their steps.
COST_QUANTUM = 2.0**-28
DIAGONAL_COST = round(2**0.5 / COST_QUANTUM) * COST_QUANTUM
NOBODY = -1
STEPS = SIDES + CORNERS


@dataclass(frozen=True)
class Search:
    """The distance from the nearest source to every cell (infinite out of reach), and the way back."""

    distance: Floats
    previous: Ints

    def path_to(self, x: int, y: int) -> list[Cell]:
        """The cells from a source to this one; empty when there is no way."""
        if np.isinf(self.distance[y, x]):
            return []
        width = self.distance.shape[1]
        path, index = [], y * width + x
        while index >= 0:
            path.append((index % width, index // width))
            index = int(self.previous[index])
        return path[::-1]


class TravelGraph:
    """The moves between open cells, built once and searched many times.

    With `toll`, a grid of factors, each move costs its length times the mean toll of its two cells.
    """

    def __init__(self, open_cells: Mask, toll: Floats | None = None) -> None:
        self.shape = height, width = open_cells.shape
        beside = dict(zip(STEPS, neighbours(open_cells, STEPS, outside=False), strict=True))
        own = np.arange(height * width, dtype=np.int32).reshape(height, width)
        # A barred move leads back to its own cell. Rows of one length are far quicker to build than ragged ones.
        heads = np.empty((height, width, len(STEPS)), np.int32)
        for slot, (dx, dy) in enumerate(STEPS):
            allowed = open_cells & beside[dx, dy]
            if dx and dy:
                allowed &= beside[dx, 0] & beside[0, dy]
            heads[..., slot] = own + allowed * np.int32(dy * width + dx)
        costs = np.tile(np.repeat([1.0, DIAGONAL_COST], 4), own.size)
        if toll is not None:
            costs *= ((toll[..., None] + toll.ravel()[heads]) / 2).ravel()
        rows = np.arange(0, heads.size + 1, len(STEPS), dtype=np.int32)
        self._moves = scipy.sparse.csr_array((costs, heads.ravel(), rows), shape=(own.size, own.size))

    def search(self, sources: Sequence[Cell], limit: float = np.inf) -> Search:
        """Search outward from all the sources at once, as far as `limit`."""
        indices = np.array([y * self.shape[1] + x for x, y in sources], np.int32)
        distance, previous, _ = scipy.sparse.csgraph.dijkstra(
            self._moves, indices=indices, min_only=True, return_predecessors=True, limit=limit
        )
        return Search(distance.reshape(self.shape), previous)

    def race(self, sides: Sequence[Sequence[Cell]]) -> Ints:
        """For each cell, the index of the side whose sources are nearest. Tied and unreached cells are NOBODY's.

        Each side starts with a handicap too small to change any real lead, and the winner's handicap is what is left
        over in a cell's distance. A cell is tied when reversing the handicaps changes its winner.
        """
        cells, width = self._moves.shape[0], self.shape[1]
        seeds = np.array([y * width + x for side in sides for x, y in side], np.int32)
        ranks = np.repeat(np.arange(len(sides)), [len(side) for side in sides])
        handicap = COST_QUANTUM / 2 ** (len(sides) - 1).bit_length()
        costs = np.append(self._moves.data, np.ones(len(seeds)))
        rows = np.append(self._moves.indptr, np.int32(len(costs)))
        graph = scipy.sparse.csr_array(
            (costs, np.append(self._moves.indices, seeds), rows), shape=(cells + 1, cells + 1)
        )
        places = []
        for order in (ranks, len(sides) - 1 - ranks):
            graph.data[self._moves.nnz :] = 1 + order * handicap
            distance = scipy.sparse.csgraph.dijkstra(graph, indices=cells)[:cells]
            reached = np.isfinite(distance)
            places.append((np.where(reached, distance, 0) % COST_QUANTUM / handicap).astype(np.int32))
        decided = reached & (places[0] == len(sides) - 1 - places[1])
        return np.where(decided, places[0], NOBODY).reshape(self.shape)


def direct_distance(a: tuple[float, float], b: tuple[float, float]) -> float:
    """The travel between two positions with nothing in the way, which no route can beat."""
    short, long = sorted((abs(a[0] - b[0]), abs(a[1] - b[1])))
    return long - short + short * DIAGONAL_COST


def plain_travel(open_cells: Mask, origins: Sequence[Cell], goals: Ints) -> float | None:
    """The travel to the nearest goal when a straight line to it is clear. None means that only a search can tell."""
    if not origins or not len(goals):
        return np.inf
    offsets = np.sort(abs(goals - np.array(origins)[:, None]), axis=-1)
    lengths = offsets[..., 1] + offsets[..., 0] * (DIAGONAL_COST - 1)
    origin, goal = np.unravel_index(lengths.argmin(), lengths.shape)
    xs, ys = np.linspace(origins[origin], goals[goal], offsets[origin, goal, 1] + 1).round().astype(int).T
    clear = open_cells[ys, xs].all() and open_cells[ys[1:], xs[:-1]].all() and open_cells[ys[:-1], xs[1:]].all()
    return float(lengths[origin, goal]) if clear else None
