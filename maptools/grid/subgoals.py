"""Exact shortest travel between chosen cells, over a simple subgoal graph (Uras, Koenig and Hernández, 2013).

Where every cell costs the same, a shortest route need only turn at the outer corners of obstacles. A graph of those
corners gives the lengths that `TravelGraph` does, and is searched many times faster.
"""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from maptools.grid.arrays import CORNERS, Cell, Floats, Ints, Mask, accumulate_down
from maptools.grid.dijkstra import SparseGraph, enumerate_runs, trace_back
from maptools.grid.travel import octile


class SubgoalGraph:
    """The nodes are the obstacles' corners and the open cells `stops`, which are all that a search can begin or end at.

    >>> open_cells = np.array([[1, 0, 1], [1, 1, 1]], bool)
    >>> SubgoalGraph(open_cells, [(0, 0), (2, 0)]).search([(0, 0)]).path_to(2, 0)
    [(0, 0), (0, 1), (1, 1), (2, 1), (2, 0)]
    """

    def __init__(self, open_cells: Mask, stops: Sequence[Cell]) -> None:
        stride = open_cells.shape[1] + 2
        self._stride = stride
        is_open = np.pad(open_cells, 1).ravel()
        # For each diagonal step, the cells from which it would cut no corner.
        uncut = {(dx, dy): is_open & np.roll(is_open, -dx) & np.roll(is_open, -dy * stride) for dx, dy in CORNERS}
        is_node = np.logical_or.reduce([uncut[dx, dy] & ~np.roll(is_open, -dx - dy * stride) for dx, dy in CORNERS])
        is_node[self._flat(stops)] = True
        self._nodes = np.flatnonzero(is_node)

        # Every edge runs both ways, so only those that lead right or downward are looked for.
        straight = {step: _steps_to(is_node | ~is_open, step) for step in (1, -1, stride)}
        edges = [(self._nodes, self._nodes + step * straight[step][self._nodes].astype(int)) for step in (1, stride)]
        for dx in (1, -1):
            step = dx + stride
            enterable = uncut[-dx, -1] & np.roll(is_open, step)
            lengths = _steps_to(is_node | ~enterable, step)[self._nodes].astype(int)
            ends = self._nodes + step * lengths
            entered = enterable[ends]
            edges.append((self._nodes[entered], ends[entered]))
            # From each cell of a node's diagonal, look along the row and the column. A node that is seen there is a
            # neighbour if it is nearer than whatever ended the view from the cells before.
            ray, along = enumerate_runs(lengths)
            cells = self._nodes[ray] + step * along
            for side in (dx, stride):
                runs = straight[side][cells].astype(int)
                falling = runs - ray * len(is_open)  # so that one running minimum starts afresh on each ray
                nearer = np.flatnonzero((falling[1:] < np.minimum.accumulate(falling)[:-1]) & (along[1:] > 0)) + 1
                edges.append((self._nodes[ray[nearer]], cells[nearer] + side * runs[nearer]))

        found = np.concatenate(edges, axis=1)
        found = found[:, is_node[found[1]]]
        tails, heads = np.hstack([found, found[::-1]])
        tails, heads = np.divmod(np.sort(tails * len(is_open) + heads), len(is_open))
        down, across = np.subtract(divmod(tails, stride), divmod(heads, stride))
        firsts = np.append(np.searchsorted(tails, self._nodes), len(tails))
        self._edges = SparseGraph(firsts, np.searchsorted(self._nodes, heads), octile(across, down))

    def _flat(self, cells: Sequence[Cell] | Ints) -> Ints:
        xs, ys = np.array(cells, int).reshape(-1, 2).T
        return np.asarray((ys + 1) * self._stride + xs + 1)

    def node_of(self, cells: Sequence[Cell] | Ints) -> Ints:
        return np.searchsorted(self._nodes, self._flat(cells))

    def search(self, sources: Sequence[Cell]) -> "SubgoalSearch":
        return SubgoalSearch(self, self._edges.distances(self.node_of(sources)))

    def descend(self, distance: Floats, x: int, y: int) -> list[Cell]:
        """The cells from this one down to a search's source. Each edge is walked diagonally, and then straight."""
        path = [(x, y)]
        [node] = self.node_of(path)
        if distance[node] == np.inf:
            return []
        for edge in trace_back(self._edges, distance, node):
            corner = int(self._nodes[self._edges.indices[edge]])
            to_y, to_x = divmod(corner - self._stride - 1, self._stride)  # less the padding
            while (x, y) != (to_x, to_y):
                x += (to_x > x) - (to_x < x)
                y += (to_y > y) - (to_y < y)
                path.append((x, y))
        return path


class SubgoalSearch(Struct, frozen=True):
    """A `Search` that knows the distances only at the graph's nodes."""

    graph: SubgoalGraph
    distance: Floats

    def distance_at(self, cells: Ints) -> Floats:
        return self.distance[self.graph.node_of(cells)]

    def path_to(self, x: int, y: int) -> list[Cell]:
        return self.graph.descend(self.distance, x, y)[::-1]


def _steps_to(stops: Mask, step: int) -> Ints:
    """For each cell of a flat grid, how many times `step` must be added to its index to come to a stop."""
    if step < 0:
        return _steps_to(stops[::-1], -step)[::-1]
    lines = np.pad(stops, (0, -len(stops) % step + step), constant_values=True).reshape(-1, step)
    places = np.arange(len(lines), dtype=np.min_scalar_type(len(lines)))[:, None]
    following = np.where(lines, places, places[-1])
    accumulate_down(np.minimum, following[::-1])
    following[1:] -= places[:-1]
    return following[1:].ravel()[: len(stops)]
