"""Resources that lie together, and the ground round them."""

import math
from collections.abc import Sequence
from statistics import fmean

import numpy as np
from msgspec import Struct

from maptools.grid.arrays import SIDES, Cell, Floats, Mask
from maptools.grid.components import Components
from maptools.grid.gaps import Gap, Gaps
from maptools.movement.bases import disc_round
from maptools.movement.network import Network
from maptools.sheet.model import Sheet
from maptools.sheet.records import Item

LINK_TRAVEL_CELLS = 10
HOME_TRAVEL_CELLS = 15  # clusters this near to a start are all served by its base
# An entrance lies within this many cells of its expansion or, if that is more, this share of the enemy's way there.
ENTRANCE_RADIUS_CELLS = 24
ENTRANCE_RADIUS_SHARE = 0.3
MAX_ENTRANCE_CELLS = 32  # an expansion with wider ways in, all told, lies in the open
OVERLOOK_RADIUS_CELLS = 10
OVERLOOK_STEPS = 0.9  # of one step of high ground
BUILDING_RADIUS_CELLS = 4


class Expansion(Struct, frozen=True):
    """`members` are indices into the sheet's resources, and (x, y) is their mean position."""

    members: list[int]
    x: float
    y: float
    overlooked: bool


def find_expansions(ground: Network) -> list[Expansion]:
    """Single-linkage clusters of the resources, by travel: a cliff or a river between two resources parts them.

    The clusters round one start are one expansion, its main base.
    """
    sheet = ground.sheet
    resources = sheet.resources
    entries = [ground.entry_cells(item) for item in resources]
    if any(entries):
        radius = LINK_TRAVEL_CELLS / 2
        labels = Components(ground.search(resources, limit=radius).distance <= radius).labels
    groups: dict[int, list[int]] = {}
    for index, cells in enumerate(entries):
        if cells:
            x, y = cells[0]
            groups.setdefault(int(labels[y, x]), []).append(index)
        else:  # one on closed ground is a group by itself
            groups[-1 - index] = [index]
    reached = ground.reach(sheet.starts)
    expansions = []
    for members in _join_home_clusters(ground, resources, list(groups.values())):
        items = [resources[index] for index in members]
        overlooked = any(_is_overlooked(sheet, item, reached) for item in items)
        mean_x = fmean(item.x for item in items)
        mean_y = fmean(item.y for item in items)
        expansions.append(Expansion(members, mean_x, mean_y, overlooked))
    return expansions


def _join_home_clusters(ground: Network, resources: Sequence[Item], clusters: list[list[int]]) -> list[list[int]]:
    """The clusters, with those joined that have the same nearest start within `HOME_TRAVEL_CELLS`. A tie joins none."""
    starts = ground.sheet.starts
    travel = np.full((len(starts), len(resources)), np.inf)
    cells = [(index, *cell) for index, item in enumerate(resources) for cell in ground.entry_cells(item)]
    indices, xs, ys = np.array(cells, int).reshape(-1, 3).T
    for row, start in zip(travel, starts, strict=True):
        if cells and ground.entry_cells(start):
            np.minimum.at(row, indices, ground.search([start], limit=HOME_TRAVEL_CELLS).distance[ys, xs])
    joined: dict[int, list[int]] = {}
    for number, members in enumerate(clusters):
        from_starts = travel[:, members].min(axis=1)
        nearest = np.flatnonzero(from_starts == from_starts.min(initial=HOME_TRAVEL_CELLS))
        if len(nearest) == 1:
            joined.setdefault(int(nearest[0]), []).extend(members)
        else:
            joined[-1 - number] = members
    return [sorted(members) for members in joined.values()]


def entrances(gaps: Gaps, middle: tuple[float, float], route_from_enemy: Sequence[Cell]) -> list[Gap]:
    """The shortest wall near an expansion's middle that keeps an enemy out; none if it lies in the open."""
    if not route_from_enemy:
        return []
    radius = max(ENTRANCE_RADIUS_CELLS, ENTRANCE_RADIUS_SHARE * len(route_from_enemy))
    wall = gaps.wall(gaps.crossed(route_from_enemy), gaps.near(middle, radius))
    return wall if sum(gap.width for gap in wall) <= MAX_ENTRANCE_CELLS else []


def building_room(ground: Network, item: Item) -> int:
    """The buildable cells near a resource that are joined to it without leaving that neighbourhood."""
    own = ground.entry_cells(item)
    if not own:
        return 0
    area, disc = disc_round(item, BUILDING_RADIUS_CELLS, ground.sheet.shape)
    labels = Components(ground.open_cells[area] & disc).labels
    joined = np.isin(labels, [labels[y - area[0].start, x - area[1].start] for x, y in own])
    return int((joined & ground.sheet.buildable[area]).sum())


def slope_degrees(sheet: Sheet, item: Item) -> float:
    """The steepest slope from a resource to the drivable ground beside it. The foot of a cliff is level."""
    rises = [
        abs(sheet.heights[y + dy, x + dx] - sheet.heights[y, x])
        for x, y in sheet.cells_under(item)
        for dx, dy in SIDES
        if sheet.contains(x + dx, y + dy) and sheet.drivable[y + dy, x + dx]
    ]
    return round(math.degrees(math.atan2(max(rises, default=0), sheet.cell_m)), 1)


def spacings(resources: Sequence[Item]) -> Floats:
    """Cells from each resource to the nearest other, along the axis on which they are further apart.

    Two square buildings centred on them fit side by side when they are no wider than this.
    """
    xs, ys = np.array([(item.x, item.y) for item in resources], float).reshape(-1, 2).T
    order = np.argsort(xs, kind="stable")
    xs = xs[order]
    ys = ys[order]
    nearest = np.full(len(order), np.inf)
    for lag in range(1, len(order)):  # a sweep from left to right, which ends when no pair can be nearer
        across = xs[lag:] - xs[:-lag]
        if (across >= np.maximum(nearest[lag:], nearest[:-lag])).all():
            break
        apart = np.maximum(across, abs(ys[lag:] - ys[:-lag]))
        nearest[lag:] = np.minimum(nearest[lag:], apart)
        nearest[:-lag] = np.minimum(nearest[:-lag], apart)
    return nearest[np.argsort(order)]


def _is_overlooked(sheet: Sheet, item: Item, reached: Mask) -> bool:
    own = sheet.cells_under(item)
    if not own:
        return False
    area, disc = disc_round(item, OVERLOOK_RADIUS_CELLS, sheet.shape)
    rise_m = sheet.heights[area][disc & reached[area]] - max(sheet.heights[y, x] for x, y in own)
    return bool((rise_m >= OVERLOOK_STEPS * sheet.game.ground.step_levels * sheet.cell_m).any())
