"""Dijkstra's search, a whole band of distance at a time (Meyer and Sanders' delta-stepping).

SciPy's takes longer to load than a small map takes to search, and needs a grid's graph spelt out, at 100 bytes a cell.
This one takes a round for each move of the longest way, so it is the slower in a maze that is one long corridor.
"""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from maptools.grid.arrays import Floats, Ints

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# A wider band needs fewer rounds, but more of its nodes are reached again by a shorter way.
BAND_MOVES = 8
# From some nodes and their distances: the node that each of their moves leads to, and the distance by that move.
Moves = Callable[[Ints, Floats], tuple[Ints, Floats]]


def dijkstra(
    moves: Moves, usual_cost: float, size: int, sources: Ints, delays: Floats | float = 0, limit: float = np.inf
) -> Floats:
    """The distance of each of `size` nodes from the sources, which start at their `delays`; infinite past `limit`."""
    distance = np.full(size, np.inf)
    np.minimum.at(distance, sources, delays)
    last_place = np.empty(size, np.int32)
    front = sources
    while len(front):
        known = distance.take(front)
        in_band = known <= known.min() + BAND_MOVES * usual_cost
        heads, arrivals = moves(front[in_band], known[in_band])
        shorter = np.flatnonzero((arrivals < distance.take(heads)) & (arrivals <= limit))
        heads = heads.take(shorter)
        np.minimum.at(distance, heads, arrivals.take(shorter))
        front = np.concatenate([front[~in_band], heads])
        # Each node stays once. `np.unique` would sort them, which takes longer than all the rest.
        places = np.arange(len(front), dtype=np.int32)
        last_place[front] = places
        front = front[last_place.take(front) == places]
    return distance


class SparseGraph(NamedTuple):
    """Edges listed by their tails, as in SciPy's `csr_array`: each node's first edge, then their heads and costs."""

    indptr: Ints
    indices: Ints
    data: Floats

    def distances(self, sources: Ints) -> Floats:
        usual_cost = self.data.sum() / max(len(self.data), 1)
        return dijkstra(self._moves, usual_cost, len(self.indptr) - 1, sources)

    def _moves(self, tails: Ints, known: Floats) -> tuple[Ints, Floats]:
        firsts = self.indptr.take(tails)
        owners, places = enumerate_runs(self.indptr.take(tails + 1) - firsts)
        edges = firsts.take(owners) + places
        return self.indices.take(edges), known.take(owners) + self.data.take(edges)


def enumerate_runs(lengths: Ints) -> tuple[Ints, Ints]:
    """For runs of these lengths laid end to end: the run that each item is in, and its place in that run.

    >>> [numbers.tolist() for numbers in enumerate_runs(np.array([2, 0, 3]))]
    [[0, 0, 2, 2, 2], [0, 1, 0, 1, 2]]
    """
    runs = np.arange(len(lengths)).repeat(lengths)
    firsts = lengths.cumsum() - lengths
    return runs, np.arange(len(runs)) - firsts.take(runs)


def trace_back(graph: "SparseGraph | csr_array[Any]", distance: Floats, node: int) -> Iterator[int]:
    """The edges of a shortest way from a node to the source of `distance`, as positions in `graph.indices`.

    Of equal edges the first is taken. SciPy could give a way too, but which one it picks depends on its release.
    """
    while 0 < distance[node] < np.inf:
        edges = slice(graph.indptr[node], graph.indptr[node + 1])
        by_each = distance[graph.indices[edges]] + graph.data[edges]
        edge = int(edges.start + by_each.argmin())
        yield edge
        node = graph.indices[edge]
