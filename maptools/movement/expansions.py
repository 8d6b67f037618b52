"""Resources that lie together, and the ground round them."""

import math
from collections.abc import Sequence
from statistics import fmean

import numpy as np
from msgspec import Struct

from maptools.grid.arrays import SIDES, Cell, Floats, Ints, Mask, values_at
from maptools.grid.components import Components
from maptools.grid.gaps import Gap, Gaps
from maptools.grid.travel import NOBODY
from maptools.movement.bases import disc_round
from maptools.movement.network import Network, Pin
from maptools.sheet.model import Sheet
from maptools.sheet.records import Item, Start, positions_of

LINK_TRAVEL_CELLS = 10
HOME_TRAVEL_CELLS = 16  # a cluster that begins this near to a start is served by its base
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
    """The clusters of resources. Those that a start has at home are one expansion, its main base."""
    sheet = ground.sheet
    resources = sheet.resources
    clusters = _clusters(ground, resources)
    homes = _homes(ground, resources, clusters)
    groups: dict[tuple[int, int], list[int]] = {}
    for index, (home, cluster) in enumerate(zip(homes.tolist(), clusters.tolist(), strict=True)):
        groups.setdefault((home, cluster if home == NOBODY else 0), []).append(index)
    reached = ground.reach(sheet.starts)
    expansions = []
    for members in groups.values():
        items = [resources[index] for index in members]
        overlooked = any(_is_overlooked(sheet, item, reached) for item in items)
        mean_x = fmean(item.x for item in items)
        mean_y = fmean(item.y for item in items)
        expansions.append(Expansion(members, mean_x, mean_y, overlooked))
    return expansions


def resources_at_home(ground: Network) -> dict[Start, list[Item]]:
    """For each start, all of the clusters that begin within `HOME_TRAVEL_CELLS` of it, nearest resource first."""
    resources = ground.sheet.resources
    homes = _homes(ground, resources, _clusters(ground, resources))
    at_home = {}
    for number, start in enumerate(ground.sheet.starts):
        own = [resources[index] for index in np.flatnonzero(homes == number)]
        at_home[start] = sorted(own, key=lambda item: math.hypot(item.x - start.x, item.y - start.y))
    return at_home


def field_numbers(sheet: Sheet, pins: Sequence[Pin]) -> Ints:
    """A number for each pin, which it shares with those that it touches."""
    if not pins:
        return np.zeros(0, int)
    return sheet.values_under(Components(sheet.mask_under(pins), corners=True).labels, pins)


def _clusters(ground: Network, resources: Sequence[Item]) -> Ints:
    """The number of each resource's single-linkage cluster, by travel: a cliff or a river parts two resources."""
    clusters = -1 - np.arange(len(resources))  # one on closed ground is a cluster by itself
    entries = {index: cells[0] for index, cells in enumerate(map(ground.entry_cells, resources)) if cells}
    if entries:
        radius = LINK_TRAVEL_CELLS / 2
        linked = Components(ground.search(resources, limit=radius).distance <= radius)
        clusters[list(entries)] = values_at(linked.labels, np.array(list(entries.values())))
    return clusters


def _homes(ground: Network, resources: Sequence[Item], clusters: Ints) -> Ints:
    """The index of the start that has each resource at home, or NOBODY.

    Starts that share a cluster divide it: each takes the fields that begin near it alone, and of the rest the
    resources that it is nearest to. A tie is nobody's.
    """
    sheet = ground.sheet
    homes = np.full(len(resources), NOBODY)
    entries = [(index, *cell) for index, item in enumerate(resources) for cell in ground.entry_cells(item)]
    if not entries:
        return homes
    indices, xs, ys = np.transpose(entries)
    fields = field_numbers(sheet, resources)
    places = positions_of(resources)
    least = np.full(len(resources), np.inf)
    for number, start in enumerate(sheet.starts):
        if not ground.entry_cells(start):
            continue
        near = indices[ground.search([start], limit=HOME_TRAVEL_CELLS).distance[ys, xs] <= HOME_TRAVEL_CELLS]
        squared = np.square(places - (start.x, start.y)).sum(axis=1)
        squared[~np.isin(fields, fields[near])] += np.square(sheet.shape).sum()  # behind any start with a near field
        squared[~np.isin(clusters, clusters[near])] = np.inf
        homes[squared == least] = NOBODY
        homes[squared < least] = number
        least = np.minimum(least, squared)
    return homes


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
    xs, ys = positions_of(resources).T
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
