"""The ways across a map that mountains must leave open, found before any is raised."""

import numpy as np

from maptools.grid.arrays import Cell, Mask, line_cells, side_pairs
from maptools.grid.distance import nearest
from maptools.grid.fields import Coarse, Field
from maptools.grid.patches import Patches
from maptools.grid.symmetry import Symmetry
from maptools.grid.travel import Search, TravelGraph, direct_distance, is_clear
from maptools.movement.network import Network
from maptools.sheet.paints import OIL

# No cell costs more than this over the plain cost, so no route that is found is longer than the shortest by more.
MOST_DETOUR = 1 / 8
_TOLL_GRADES = 16  # few enough that every sum of tolls is exact


class Routes:
    """A route between every two starts, which bends round `high` ground, and the shortest from each to its oil."""

    def __init__(self, ground: Network, symmetry: Symmetry, high: Field) -> None:
        self._open, self._symmetry = ground.open_cells, symmetry
        self._toll = 1 + symmetry.mirror(np.rint(high * _TOLL_GRADES)).astype(float) * (MOST_DETOUR / _TOLL_GRADES)
        self._from_a_start = np.full(self._open.shape, np.inf)
        footings = [cell for start in ground.sheet.starts for cell in ground.footings(start)]
        between = self._between([self._images(cell) for cell in footings])
        self.cells = symmetry.spread(between | _to_oil(ground, footings))

    def _images(self, cell: Cell) -> list[Cell]:
        return sorted({transform.point(*cell, self._open.shape) for transform in self._symmetry.transforms})

    def _between(self, orbits: list[list[Cell]]) -> Mask:
        routes = np.zeros_like(self._open)
        distinct = list({orbit[0]: orbit for orbit in orbits}.values())
        graph = TravelGraph(self._open, self._toll) if distinct else None
        for index, ((x, y), *images) in enumerate(distinct):
            goals = [*images, *(cell for orbit in distinct[index + 1 :] for cell in orbit)]
            new_land = np.isinf(self._from_a_start[y, x])
            if graph and (goals or new_land):
                search = graph.search([(x, y)])
                routes |= search.paths_to(goals)
                if new_land:
                    np.minimum(self._from_a_start, search.distance, out=self._from_a_start)
        return routes

    def into(self, pockets: Patches, wanted: Mask) -> Mask:
        """A route from a start to the nearest cell of each wanted pocket."""
        nearest_travel = np.where(wanted, pockets.least(self._from_a_start), np.nan)
        ys, xs = np.nonzero(self._from_a_start == nearest_travel.take(pockets.labels))
        doors = list(zip(xs.tolist(), ys.tolist(), strict=True))
        return self._symmetry.spread(Search(self._from_a_start, self._toll).paths_to(doors))


def _to_oil(ground: Network, footings: list[Cell]) -> Mask:
    routes, winding = np.zeros_like(ground.open_cells), []
    oils = [cell for oil in ground.sheet.objects_of(OIL) for cell in ground.footings(oil)]
    for cell in footings if oils else ():
        oil = min(oils, key=lambda oil: direct_distance(cell, oil))
        if is_clear(ground.open_cells, line := line_cells(cell, oil)):
            routes[line[:, 1], line[:, 0]] = True
        else:
            winding.append(cell)
    if winding:
        routes |= ground.graph.search(oils).paths_to(winding)
    return routes


def lanes(open_cells: Mask, grid: Coarse, least_obstacle_cells: float) -> Mask:
    """The blocks midway between two obstacles, the map's edge being one. They keep each painted flank open."""
    obstacles = Patches(np.pad(~open_cells, 1, constant_values=True), corners=True)
    sizeable = np.where(obstacles.sizes >= least_obstacle_cells, np.arange(obstacles.count + 1), 0)
    labels = np.pad(grid.most(sizeable.take(obstacles.labels[1:-1, 1:-1])), 1, constant_values=1)
    owners = labels[nearest(labels > 0)]
    midway = np.zeros(owners.shape, bool)
    for here, there in side_pairs():
        parted = owners[here] != owners[there]
        midway[here] |= parted
        midway[there] |= parted
    return midway[1:-1, 1:-1]
