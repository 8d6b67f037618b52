"""The ways across a map that mountains must leave open, found before any is raised."""

import numpy as np

from maptools.grid.arrays import Cell, Mask, line_cells, nonzero, side_pairs
from maptools.grid.components import Components
from maptools.grid.distance import nearest_from
from maptools.grid.fields import CoarseGrid, Field
from maptools.grid.mirror import Mirror
from maptools.grid.travel import Search, TravelGraph, direct_distance, is_clear
from maptools.movement.network import Network

# No cell costs more than this over the plain cost, so no route that is found is longer than the shortest by more.
MAX_DETOUR = 1 / 8
_COST_GRADES = 16  # few enough that every sum of costs is exact


class Routes:
    """A route between every two starts, which bends round `high` ground, and the shortest from each to its oil."""

    def __init__(self, ground: Network, mirror: Mirror, high: Field) -> None:
        self._open = ground.open_cells
        self._mirror = mirror
        self._cost_grid = 1 + mirror.exact.mirror(np.rint(high * _COST_GRADES)) * (MAX_DETOUR / _COST_GRADES)
        self._from_a_start = np.full(self._open.shape, np.inf)
        entry_cells = [cell for start in ground.sheet.starts for cell in ground.entry_cells(start)]
        between = self._between(self._orbits(entry_cells))
        self.cells = mirror.spread(between | _to_oil(ground, entry_cells))

    def _orbits(self, cells: list[Cell]) -> list[list[Cell]]:
        """Each cell with its images. Only the first of each list is searched from."""
        mirror = self._mirror
        shape = self._open.shape
        if not mirror.is_radial:
            return [sorted({transform.point(*cell, shape) for transform in mirror.transforms}) for cell in cells]
        copies = mirror.wedges.copy_of_cells(shape)
        firsts = [(x, y) for x, y in cells if copies[y, x] == 0] or cells
        return [[first, *(cell for cell in cells if cell != first)] for first in firsts]

    def _between(self, orbits: list[list[Cell]]) -> Mask:
        routes = np.zeros_like(self._open)
        distinct = list({orbit[0]: orbit for orbit in orbits}.values())
        graph = TravelGraph(self._open, self._cost_grid) if distinct else None
        for index, ((x, y), *images) in enumerate(distinct):
            goals = [*images, *(cell for orbit in distinct[index + 1 :] for cell in orbit)]
            new_land = np.isinf(self._from_a_start[y, x])
            if graph and (goals or new_land):
                search = graph.search([(x, y)])
                routes |= search.paths_to(goals)
                if new_land:
                    np.minimum(self._from_a_start, search.distance, out=self._from_a_start)
                del search  # or two would be held at once, and each is 80 MB on the largest map
        return routes

    def connect(self, pockets: Components, wanted: Mask) -> Mask:
        """A route from a start to the nearest cell of each wanted pocket."""
        nearest_travel = pockets.minimum(self._from_a_start)
        nearest_travel[~wanted | np.isinf(nearest_travel)] = np.nan
        ys, xs = nonzero(self._from_a_start == nearest_travel.take(pockets.labels))
        entrances = list(zip(xs.tolist(), ys.tolist(), strict=True))
        return self._mirror.spread(Search(self._from_a_start, self._cost_grid).paths_to(entrances))


def _to_oil(ground: Network, entry_cells: list[Cell]) -> Mask:
    routes = np.zeros_like(ground.open_cells)
    winding = []
    oils = [cell for oil in ground.sheet.resources for cell in ground.entry_cells(oil)]
    for cell in entry_cells if oils else ():
        oil = min(oils, key=lambda oil: direct_distance(cell, oil))
        line = line_cells(cell, oil)
        if is_clear(ground.open_cells, line):
            routes[line[:, 1], line[:, 0]] = True
        else:
            winding.append(cell)
    if winding:
        routes |= ground.graph.search(oils).paths_to(winding)
    return routes


def lanes(open_cells: Mask, grid: CoarseGrid, min_obstacle_cells: float) -> Mask:
    """The Voronoi edges between obstacles and the map's edge, as blocks. They keep each painted flank open."""
    obstacles = Components(np.pad(~open_cells, 1, constant_values=True), corners=True)
    sizeable = np.where(obstacles.sizes >= min_obstacle_cells, np.arange(obstacles.count + 1), 0)
    labels = np.pad(grid.maximum(sizeable.take(obstacles.labels[1:-1, 1:-1])), 1, constant_values=1)
    owners = labels.copy()
    owners[labels == 0] = labels[nearest_from(labels == 0, labels > 0)]
    midway = np.zeros(owners.shape, bool)
    for here, there in side_pairs():
        parted = owners[here] != owners[there]
        midway[here] |= parted
        midway[there] |= parted
    return midway[1:-1, 1:-1]
