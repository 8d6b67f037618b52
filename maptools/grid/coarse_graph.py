"""Approximate travel on a graph of about a thousand nodes, for searches that must try many origins."""

import math

import numpy as np
import scipy
from scipy import ndimage

from maptools.grid.arrays import Floats, Ints, Mask, neighbours
from maptools.grid.travel import octile

NODES = 1000
STEPS_A_CELL = 16  # lengths are whole numbers of these, so that their sums are exact


class CoarseGraph:
    """Each node is the connected open cells of one square block, so a wall that is thinner than a block still parts.

    `labels` gives each cell's node from 0, or -1, and `sizes` each node's number of cells.

    >>> CoarseGraph(np.array([[1, 1, 1, 0, 1]], bool)).travel_from(np.array([0])).round()
    array([[ 0.,  1.,  2., inf]])
    """

    def __init__(self, open_cells: Mask, cost: Floats | None = None) -> None:
        height, width = open_cells.shape
        side = math.ceil(math.sqrt(max(open_cells.sum(), 1) / NODES))
        padded = np.pad(open_cells, ((0, -height % side), (0, -width % side)))
        within_block = np.zeros((3, 3, 3, 3), bool)
        within_block[1, :, 1, 1] = within_block[1, 1, 1, :] = True
        labels, count = ndimage.label(padded.reshape(-1, side, padded.shape[1] // side, side), within_block)
        self.labels: Ints = labels.reshape(padded.shape)[:height, :width] - 1
        nodes = self.labels[open_cells]
        ys, xs = np.nonzero(open_cells)
        self.sizes = np.bincount(nodes, minlength=count)
        x = np.bincount(nodes, xs, count) / self.sizes
        y = np.bincount(nodes, ys, count) / self.sizes
        factor = np.ones(count) if cost is None else np.bincount(nodes, cost[open_cells], count) / self.sizes
        tails, heads = _neighbouring_nodes(self.labels, count)
        lengths = octile(x[tails] - x[heads], y[tails] - y[heads]) * (factor[tails] + factor[heads]) / 2
        steps = np.ceil(STEPS_A_CELL * lengths + 0.1)  # never 0, which would be no edge
        self._moves = scipy.sparse.csr_array((steps, (tails, heads)), (count, count))

    def travel_from(self, nodes: Ints) -> Floats:
        """Cells of travel as [origin, node]; infinite where there is no way."""
        return scipy.sparse.csgraph.dijkstra(self._moves, directed=False, indices=nodes) / STEPS_A_CELL


def _neighbouring_nodes(here: Ints, count: int) -> tuple[Ints, Ints]:
    """The pairs of nodes that one move joins, given each cell's. A diagonal move needs its whole square to be open."""
    east, south, beyond = neighbours(here, ((1, 0), (0, 1), (1, 1)), outside=-1)
    square = np.minimum.reduce([here, east, south, beyond]) >= 0
    moves = ((here, east, east >= 0), (here, south, south >= 0), (here, beyond, square), (east, south, square))
    pairs = [(a.astype(np.int64) * count + b)[legal & (a >= 0) & (a != b)] for a, b, legal in moves]
    return np.divmod(np.unique(np.concatenate(pairs)), count)
