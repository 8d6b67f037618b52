"""The ways across a map that mountains must leave open."""

from itertools import combinations

import numpy as np

from maptools.grid.arrays import Ints, Mask, as_cells, cells_of, dilate, line_cells, mask_of, values_at
from maptools.grid.components import Components
from maptools.grid.mirror import Mirror
from maptools.grid.travel import TravelGraph, direct_distance, is_clear, octile
from maptools.landscape.geology import Geology
from maptools.movement.network import Network
from maptools.movement.travel_table import TravelTable
from maptools.sheet.records import Start

MAX_DETOUR = 1 / 8  # as a share of the shortest route
_ENTRY_CELLS = 1.5  # the most that two starts between cells save by the choice of cells
_COST_GRADES = 16  # few enough that every sum of costs is exact


def main_routes(ground: Network, geology: Geology) -> Mask:
    """A route between every two starts, and the shortest from each to a resource. Cells may lie a block apart."""
    sheet = ground.sheet
    travel = TravelTable(ground, sheet.starts, [*sheet.starts, *sheet.resources])
    routes = [*_between_starts(travel, geology), *_to_resources(travel)]
    cells = np.concatenate([np.empty((0, 2), int), *routes])
    return geology.noise.mirror.spread(mask_of(cells, sheet.shape))


def _between_starts(travel: TravelTable, geology: Geology) -> list[Ints]:
    """Each winds round the ranges, over blocks. Where they are too coarse to find a short way, it is the shortest."""
    ground = travel.network
    grid = geology.grid
    mirror = geology.noise.mirror.exact
    costs = 1 + mirror.mirror(np.rint(geology.toil * _COST_GRADES)) * (MAX_DETOUR / _COST_GRADES)
    graph = TravelGraph(~grid.any(~ground.open_cells), costs)
    routes = []
    for origin, goals in _distinct_pairs(ground, mirror).items():
        first = ground.entry_cells(origin)[0]
        search = graph.search([grid.block_of(*first)])
        for goal in goals:
            last = ground.entry_cells(goal)[0]
            blocks = search.path_to(*grid.block_of(*last))
            route = np.array([first, *grid.centres(blocks), last])
            if not (blocks and _is_short(route, travel, origin, goal)):
                route = np.array(travel.route(origin, goal))
            routes.append(route)
    return routes


def _is_short(route: Ints, travel: TravelTable, origin: Start, goal: Start) -> bool:
    """Most routes are within the detour even of a straight line, which saves the search for the shortest."""
    across, down = np.diff(route, axis=0).T
    least_allowed = octile(across, down).sum() / (1 + MAX_DETOUR)
    if direct_distance((origin.x, origin.y), (goal.x, goal.y)) - _ENTRY_CELLS >= least_allowed:
        return True
    return bool(travel.cells[travel.origins.index(origin), travel.goals.index(goal)] >= least_allowed)


def _distinct_pairs(ground: Network, mirror: Mirror) -> dict[Start, list[Start]]:
    """For each start, the later ones on its land. A pair that is the image of an earlier pair is left out."""
    sheet = ground.sheet
    pairs: dict[Start, list[Start]] = {}
    seen = set()
    for origin, goal in combinations(sheet.starts, 2):
        ends = frozenset({(origin.x, origin.y), (goal.x, goal.y)})
        land = ground.land_of(origin)
        if land and land == ground.land_of(goal) and ends not in seen:
            pairs.setdefault(origin, []).append(goal)
            for transform in mirror.transforms:
                seen.add(frozenset(transform.point(x, y, sheet.shape) for x, y in ends))
    return pairs


def _to_resources(travel: TravelTable) -> list[Ints]:
    """A straight line to the nearest, if it is clear. Of equally short ways, that is the least likely to move."""
    ground = travel.network
    sheet = ground.sheet
    goals = [cell for resource in sheet.resources for cell in ground.entry_cells(resource)]
    routes = []
    for row, start in enumerate(sheet.starts if goals else ()):
        for first in ground.entry_cells(start):
            line = line_cells(first, goals[octile(*np.subtract(goals, first).T).argmin()])
            if is_clear(ground.open_cells, line):
                routes.append(line)
            else:
                nearest = sheet.resources[travel.cells[row, len(sheet.starts) :].argmin()]
                routes.append(np.array(travel.route(start, nearest), int).reshape(-1, 2))
    return routes


def passes_to(pockets: Mask, reached: Mask, ground: Network) -> Mask:
    """For each pocket, the shortest way to it from the land that is still `reached`."""
    beyond = Components(ground.open_cells & ~reached).holding(pockets)
    gates = reached & dilate(beyond)
    search = TravelGraph(beyond | gates).search(as_cells(cells_of(gates)))
    patches = Components(pockets)
    cells = cells_of(pockets)
    travel = search.distance_at(cells)
    is_nearest = travel == patches.minimum(travel).take(values_at(patches.labels, cells))
    return search.paths_to(as_cells(cells[is_nearest]))
