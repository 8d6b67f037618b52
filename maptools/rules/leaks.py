"""The rule that no wall has a hole which changes the map."""

import math
from collections.abc import Iterator
from itertools import product

import numpy as np

from maptools.game.schema import Role
from maptools.grid.arrays import Cell, Ints, Mask, dilate, values_at
from maptools.grid.components import Components
from maptools.grid.distance import room_for
from maptools.grid.travel import Search, TravelGraph
from maptools.movement.network import Network
from maptools.movement.travel_table import TravelTable
from maptools.rules.context import RuleContext, Violation, Violations, middle_first
from maptools.rules.passages import sole_gaps
from maptools.sheet.model import Sheet
from maptools.sheet.records import Item, Start

MIN_WALL_CELLS = 8  # long: a smaller obstacle is a rock or a copse
MAX_HOLE_CELLS = 2  # wide
MAX_HOLE_LENGTH_CELLS = 10
MOUTH_RADIUS_CELLS = 2  # of the square of open ground that is room at a hole's mouth
HOLE_COST = 1e6  # of a cell, so that a route takes a hole only where there is no other way
ADVICE = f"Close it or, if it is meant, widen it to {MAX_HOLE_CELLS + 1} cells."


def wall_leaks(context: RuleContext) -> Violations:
    """A gap between trees or in a player's own defences is no slip, so those count as open ground."""

    def is_loose(item: Item) -> bool:
        role = context.sheet.kind_of(item).role
        return bool(role) and not (role is Role.WALL and item.is_neutral)

    network = Network(context.sheet.without(is_loose))
    return context.distinct_violations([*_short_cuts(context, network), *_ways_past_barricades(context, network)])


def _short_cuts(context: RuleContext, network: Network) -> Iterator[Violation]:
    """A hole for each two enemies whose route is much shorter than any that keeps out of holes, or who have no such."""
    in_hole = _holes(network.sheet, network.open_cells)
    if not in_hole.any():  # which saves the searches on most maps
        return
    starts = list(filter(network.land_of, context.sheet.starts))
    origins = _with_long_detours(context, network, starts, in_hole)
    if not origins:
        return
    holes = Components(in_hole, corners=True)
    plain_graph = TravelGraph(network.open_cells)
    wary_graph = TravelGraph(network.open_cells, np.where(in_hole, HOLE_COST, 1))
    has_sole_gap = any(sole_gaps(network, MAX_HOLE_CELLS + 1))  # which is reported as that
    for start in origins:
        plain = plain_graph.search(network.entry_cells(start))
        wary = wary_graph.search(network.entry_cells(start))
        for enemy in starts:
            if enemy.team == start.team or network.travel(plain, enemy) == network.travel(wary, enemy):
                continue
            route = np.array(network.path(plain, enemy))
            detour = np.array(network.path(wary, enemy))
            holes_on_route = values_at(holes.labels, route)
            holes_on_detour = values_at(holes.labels, detour)
            if holes_on_detour.any() and not has_sole_gap:
                cells = middle_first(holes.cells(holes_on_detour.max()))
                yield Violation(
                    f"Every way from start {start.player} to start {enemy.player} slips through a narrow gap, such as "
                    f"the one at {context.at(cells[0])}. {ADVICE}",
                    cells,
                )
                continue
            avoided = np.setdiff1d(holes_on_route, [0, *holes_on_detour])
            saved_percent = 100 * (1 - _length(route) / _length(detour))
            if not len(avoided) or saved_percent < context.thresholds.leak_percent:
                continue
            savings = [_saving(wary, route, holes_on_route == hole) for hole in avoided]
            cells = middle_first(holes.cells(avoided[np.argmax(savings)]))
            yield Violation(
                f"The way from start {start.player} to start {enemy.player} slips through the narrow gap at "
                f"{context.at(cells[0])}, and is {_length(route):.0f} cells long, not {_length(detour):.0f}. {ADVICE}",
                cells,
            )


def _with_long_detours(context: RuleContext, network: Network, starts: list[Start], in_hole: Mask) -> list[Start]:
    """The starts from which holes might save enough. This is many times quicker than finding which holes do."""
    origins = list(context.distinct(starts))
    kept_share = 1 - context.thresholds.leak_percent / 100
    detours = TravelTable(Network(context.sheet, open_cells=network.open_cells & ~in_hole), origins, starts).cells
    routes = TravelTable(network, origins, starts).cells
    could_leak = (routes < detours) & (routes <= kept_share * detours)
    return [origin for origin, goals in zip(origins, could_leak, strict=True) if goals.any()]


def _saving(wary: Search, route: Ints, is_in_hole: Mask) -> float:
    """How much further a hole's far mouth is than its near one, for those who keep out of holes."""
    steps = np.flatnonzero(is_in_hole)
    mouths = route.take([steps[0] - 1, steps[-1] + 1], axis=0, mode="clip")
    near, far = wary.distance_at(mouths)
    return float(far - near)


def _ways_past_barricades(context: RuleContext, network: Network) -> Iterator[Violation]:
    """The gaps beside barricades that would otherwise part two enemies. `choke-narrow` counts barricades as open."""
    barricaded = np.pad(network.sheet.barricaded, 1)  # a gap may end just off the map
    if not barricaded.any():
        return
    for first, other, gap in sole_gaps(network, MAX_HOLE_CELLS + 1):
        if first.team != other.team and values_at(barricaded, np.add([gap.a, gap.b], 1)).any():
            yield Violation(
                f"The narrow gap at {context.at(gap.cells()[0])} lets vehicles past the barricade between starts "
                f"{first.player} and {other.player}. {ADVICE}",
                gap.cells(),
            )


def _length(route: Ints) -> float:
    return float(np.linalg.norm(np.diff(route, axis=0), axis=1).sum())


def _holes(sheet: Sheet, open_cells: Mask) -> Mask:
    """The narrow gaps that look like a slip: any beside a barricade, and short ones with room at both mouths.

    The others are ramps, bridges, trails and the narrows of a valley.
    """
    narrow = _narrows(open_cells, sheet.barricaded)
    if not narrow.any():
        return narrow
    gaps = Components(narrow, corners=True)
    left, top, right, bottom = gaps.boxes
    is_short = np.maximum(right - left, bottom - top) <= MAX_HOLE_LENGTH_CELLS
    is_built = gaps.overlapping(sheet.ramps | sheet.painted("bridge"))
    is_breach = is_short & ~is_built & (_roomy_mouths(gaps, open_cells) >= 2)
    return gaps.select(is_breach | gaps.touching(sheet.barricaded, corners=True))


def _roomy_mouths(gaps: Components, open_cells: Mask) -> Ints:
    """For each gap, at how many of its ends there is room within two steps."""
    roomy = room_for(open_cells, 2 * MOUTH_RADIUS_CELLS + 1)
    for _ in range(MOUTH_RADIUS_CELLS):
        roomy = dilate(roomy, corners=True)
    near = gaps.mask
    for _ in range(2):
        near = dilate(near) & open_cells
    places = Components(near)
    mouths = Components(near & ~gaps.mask)
    places_of_mouths = mouths.maximum(places.labels)[mouths.overlapping(roomy)]
    counts = np.bincount(places_of_mouths, minlength=places.count + 1)
    return counts.take(gaps.maximum(places.labels))


def _narrows(open_cells: Mask, barricaded: Mask) -> Mask:
    """The open cells between two separate walls, or a wall and the map's edge, where they come close together.

    Between two parts of one wall there is a bay or the only way in, but never a short cut.
    """
    margin = MAX_HOLE_CELLS + 2
    blocked = np.pad(~open_cells, margin, constant_values=True)
    obstacles = Components(blocked, corners=True)
    left, top, right, bottom = obstacles.boxes
    is_wall = np.maximum(right - left, bottom - top) >= MIN_WALL_CELLS
    is_wall |= obstacles.overlapping(np.pad(barricaded, margin))
    in_wall = obstacles.select(is_wall)
    walls = obstacles.labels * in_wall
    faces = np.flatnonzero(in_wall & dilate(~blocked))
    own = walls.take(faces)
    stride = blocked.shape[1]
    holes = np.zeros_like(blocked)
    for dx, dy in _spans():
        sides = faces[walls.take(faces + dy * stride + dx) > own]
        for across, down in product(range(min(dx, 0), max(dx, 0) + 1), range(min(dy, 0), max(dy, 0) + 1)):
            holes.put(sides + down * stride + across, True)
    return holes[margin:-margin, margin:-margin] & open_cells


def _spans() -> list[Cell]:
    """Each step (dx, dy) from one side of a hole to the other."""
    steps = range(-MAX_HOLE_CELLS - 1, MAX_HOLE_CELLS + 2)
    widths = {(dx, dy): math.hypot(max(abs(dx) - 1, 0), max(abs(dy) - 1, 0)) for dx, dy in product(steps, steps)}
    return [step for step, width in widths.items() if 0 < width <= MAX_HOLE_CELLS]
