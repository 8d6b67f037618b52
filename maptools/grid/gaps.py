"""The gaps between obstacles, and which of them lie across a route.

Two places are cut off from each other exactly when a closed loop of obstacles runs between them. Such a loop crosses
any route between the two an odd number of times, so the cheapest wall is the shortest loop of gaps with that parity.
That is a search over a few obstacles, where a minimum cut would be a flow over every cell.
"""

import math
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from maptools.grid.arrays import Cell, Floats, Ints, Mask, as_cells, line_cells, side_pairs, window
from maptools.grid.components import Components
from maptools.grid.dijkstra import trace_back
from maptools.grid.distance import nearest

ROUGHNESS_CELLS = 2  # a shallower dent in the side of a passage is no opening
WEIGHT_A_CELL = 1024  # whole numbers add exactly, so equal walls tie in every release of SciPy


class Gap(Struct, frozen=True):
    """Open ground between two blocked cells, which may lie just off the map."""

    a: Cell
    b: Cell
    width: float

    @property
    def middle(self) -> tuple[float, float]:
        return (self.a[0] + self.b[0]) / 2, (self.a[1] + self.b[1]) / 2

    def cells(self) -> list[Cell]:
        return as_cells(line_cells(self.a, self.b)[1:-1])


class Gaps:
    """Every straight span of open cells between two obstacles that has no third obstacle nearer its middle.

    They are numbered from the narrowest. Among equals the straightest comes first, then the one nearest the map's
    centre, so that all routes through a corridor, and their mirror images, choose the same place in it.

    >>> open_cells = np.ones((7, 7), bool)
    >>> open_cells[[0, 1, 2, 5, 6], 3] = False  # a wall with a door
    >>> gaps = Gaps(open_cells)
    >>> [gaps[number].cells() for number in gaps.sole([(x, 3) for x in range(7)])]
    [[(3, 3), (3, 4)]]
    """

    def __init__(self, open_cells: Mask) -> None:
        blocked = np.pad(~open_cells, 1, constant_values=True)
        self._height = blocked.shape[0]
        ends = _facing_cells(blocked)
        ax, ay, bx, by = ends
        columns_between = np.maximum(abs(ax - bx) - 1, 0)
        rows_between = np.maximum(abs(ay - by) - 1, 0)
        widths = np.sqrt(columns_between**2 + rows_between**2)
        off_centre = (ax + bx + 1 - blocked.shape[1]) ** 2 + (ay + by + 1 - blocked.shape[0]) ** 2
        order = np.lexsort((off_centre, (ax - bx) ** 2 + (ay - by) ** 2, widths))
        self._ends = ends[:, order] - 1
        ax, ay, bx, by = self._ends
        self.widths: Floats = widths[order]
        self._middles = np.stack([ax + bx, ay + by]) / 2
        self._obstacles = Components(blocked, corners=True)
        self._first = self._obstacles.labels[ay + 1, ax + 1]
        self._second = self._obstacles.labels[by + 1, bx + 1]
        # The gaps between the same two obstacles share a number. `_by_pair` lists them together, narrowest first.
        low, high = np.sort([self._first, self._second], axis=0).astype(np.int64)
        self._pairs = low * (self._obstacles.count + 1) + high
        self._by_pair = np.argsort(self._pairs, kind="stable")

    def __getitem__(self, index: int) -> Gap:
        ax, ay, bx, by = self._ends[:, index].tolist()
        return Gap((ax, ay), (bx, by), float(self.widths[index]))

    def obstacle_size(self, cell: Cell) -> float:
        """The cells in the obstacle at one end of a gap."""
        return float(self._obstacles.sizes[self._obstacles.labels[cell[1] + 1, cell[0] + 1]])

    def adjoin(self, first: Gap, second: Gap) -> bool:
        """Whether two gaps span the same passage: at each side, no opening lies between their ends."""
        straight = [(first.a, second.a), (first.b, second.b)]
        crosswise = [(first.a, second.b), (first.b, second.a)]
        sides = min(straight, crosswise, key=lambda pairs: sum(math.dist(*pair) for pair in pairs))
        middles = (((ax + bx) // 2, (ay + by) // 2) for (ax, ay), (bx, by) in sides)
        padded = self._obstacles.mask
        return all(padded[window(x + 1, y + 1, ROUGHNESS_CELLS)].any() for x, y in middles)

    def near(self, place: tuple[float, float], radius: float) -> Mask:
        """Which gaps have their middles within `radius` of a place."""
        xs, ys = self._middles
        return np.asarray(np.square(xs - place[0]) + np.square(ys - place[1]) <= radius * radius)

    def crossed(self, route: Sequence[Cell], max_width: float = np.inf) -> Ints:
        """The gaps that the route crosses an odd number of times, narrowest first.

        Rays down from its two ends close the route into a curve, and a gap crosses that curve oddly just when one of
        its ends is inside. Taking the rays' own crossings away leaves the route's.
        """
        xs, ys = np.array(route).T
        ax, ay, bx, by = self._ends[:, : np.searchsorted(self.widths, max_width, "right")]
        nearby = np.flatnonzero(
            (np.maximum(ax, bx) >= xs.min())
            & (np.minimum(ax, bx) <= xs.max())
            & (np.maximum(ay, by) >= ys.min())
            & (np.minimum(ay, by) <= ys.max())
        )
        ax, ay, bx, by = self._ends[:, nearby]
        moved = np.flatnonzero(xs[:-1] != xs[1:])
        left = moved + (xs[moved] > xs[moved + 1])
        passes = np.sort(xs[left] * self._height + ys[left])

        def is_inside(x: Ints, y: Ints) -> Mask:
            """Whether the route passes over a cell an odd number of times."""
            above = np.searchsorted(passes, x * self._height + y, "right") - np.searchsorted(passes, x * self._height)
            return np.asarray(above % 2 == 1)

        odd = is_inside(ax, ay) ^ is_inside(bx, by)
        for x, y in (route[0], route[-1]):
            below = ((ay - y) * (bx - ax) + (by - ay) * (x - ax)) * np.sign(bx - ax) > 0
            odd ^= ((ax >= x) != (bx >= x)) & below
        return nearby[odd]

    def steps_at(self, indices: Ints, route: Sequence[Cell]) -> Ints:
        """For each of these gaps, the index of the route's cell that is nearest to it."""
        xs, ys = np.array(route).T
        ax, ay, bx, by = self._ends[:, indices, None]
        across = bx - ax
        down = by - ay
        along = np.clip(((xs - ax) * across + (ys - ay) * down) / (across * across + down * down), 0, 1)
        return np.asarray((np.square(ax + along * across - xs) + np.square(ay + along * down - ys)).argmin(axis=1))

    def sole(self, route: Sequence[Cell]) -> Ints:
        """The gaps that every way between the route's ends passes through, narrowest first."""
        crossed = self.crossed(route)
        return np.asarray(crossed[self._first[crossed] == self._second[crossed]])

    def wall(self, crossed: Ints, usable: Mask) -> list[Gap]:
        """The usable gaps of least total width whose closing parts a route's ends; none if nothing would.

        `crossed` is what the method of that name gives for the route.
        """
        from scipy.sparse import csgraph, csr_array  # slow to load, and most maps are judged with no search

        across = np.zeros(len(self.widths), bool)
        across[crossed] = True
        crossing = self._narrowest_of_pairs(usable & across)
        if not len(crossing):
            return []
        gaps = np.concatenate([crossing, self._narrowest_of_pairs(usable & ~across & (self._first != self._second))])
        # Each obstacle is two nodes, and a gap across the route changes sides: a wall joins an obstacle to its twin.
        obstacles, numbers = np.unique([self._first[gaps], self._second[gaps]], return_inverse=True)
        first, second = 2 * numbers.reshape(2, -1).astype(np.int32)
        second += across[gaps]
        first_twin = first ^ 1
        second_twin = second ^ 1
        joins_two = first != second_twin  # a gap from an obstacle to itself is its own twin
        one_end = np.concatenate([first, first_twin[joins_two]])
        other_end = np.concatenate([second, second_twin[joins_two]])

        # Each link runs both ways. They are listed by their tails, which is the order of the graph's edges.
        tails = np.concatenate([one_end, other_end])
        order = np.argsort(tails, kind="stable")
        heads = np.concatenate([other_end, one_end])[order]
        links = np.tile(np.concatenate([gaps, gaps[joins_two]]), 2)[order]
        weights = np.rint(self.widths[links] * WEIGHT_A_CELL) + 1  # the 1 favours fewer gaps
        nodes = 2 * len(obstacles)
        firsts = np.searchsorted(tails[order], np.arange(nodes + 1)).astype(np.int32)
        graph = csr_array((weights, heads, firsts), shape=(nodes, nodes))

        origins = np.unique(first[: len(crossing)])
        limit = csgraph.dijkstra(graph, indices=origins[0])[origins[0] + 1]
        lengths = csgraph.dijkstra(graph, indices=origins, limit=limit)
        best = lengths[np.arange(len(origins)), origins + 1].argmin()
        return [self[int(links[edge])] for edge in trace_back(graph, lengths[best], origins[best] + 1)]

    def _narrowest_of_pairs(self, chosen: Mask) -> Ints:
        """For each two obstacles, the narrowest of the chosen gaps between them."""
        indices = self._by_pair[chosen[self._by_pair]]
        return np.asarray(indices[np.diff(self._pairs[indices], prepend=-1) > 0])


def _facing_cells(blocked: Mask) -> Ints:
    """The pairs of blocked cells that face each other over open ground, as the four rows ax, ay, bx and by.

    They are the nearest to two cells that lie side by side, do not touch, and have those two half way between them.
    """
    ys, xs = nearest(blocked)
    own_y, own_x = np.asarray(np.indices(blocked.shape), np.int32)
    spans = []
    for here, there in side_pairs():
        jump_x = abs(xs[here] - xs[there])
        jump_y = abs(ys[here] - ys[there])
        apart = np.nonzero((jump_x > 1) | (jump_y > 1))
        ends = np.stack([grid[side][apart] for side in (here, there) for grid in (xs, ys)])
        ax, ay, bx, by = ends
        off_x = ax + bx - own_x[here][apart] - own_x[there][apart]
        off_y = ay + by - own_y[here][apart] - own_y[there][apart]
        spans.append(ends[:, (abs(off_x) <= 1) & (abs(off_y) <= 1)])
    return np.concatenate(spans, axis=1).astype(np.int64)
