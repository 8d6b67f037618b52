"""Walls and towers: a wing on each side of every way into a base, which stays open between them."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from maptools.grid.arrays import Cell, Mask, cell_under, line_cells, window
from maptools.grid.gaps import Gap
from maptools.grid.travel import is_clear
from maptools.placement.gateways import MAX_ENTRANCE_CELLS, line_through, ways_in
from maptools.placement.ground import FreeGround, Plots, nearest_side, yaw_of
from maptools.placement.plan import Part
from maptools.placement.plots import Plot, orbits_of
from maptools.sheet.records import Start

MIN_OPENING_CELLS = 4
MAX_SETBACK_CELLS = 9  # from an entrance, to where the ground can be built on
MAX_DETOUR_CELLS = 12
# Open ground has two openings, this far from the start and to each side of the way to the nearest enemy.
FRONT_CELLS = 13
FRONT_DEGREES = 25


class Opening(NamedTuple):
    """A way in, between two cells of a row or a column. `outward` is the step that leads out through it."""

    ends: tuple[Cell, Cell]
    outward: Cell

    def cell(self, wing: int, aside: float, ahead: float) -> Cell:
        """A cell that is counted from one of the two ends, away from the other."""
        end = np.array(self.ends[wing])
        away = np.sign(end - self.ends[1 - wing])
        return cell_under(*(end + aside * away + ahead * np.array(self.outward)).tolist())


def place_defences(ground: FreeGround, parts: Sequence[Part], sites: Mask) -> Iterator[tuple[Part, Start, Plot, float]]:
    """Each part that finds room among the `sites`, with its owner, plot and yaw.

    A wall must run along a row or a column, so radial copies that are not exact images are each fortified anew.
    """
    sheet = ground.sheet
    orbits = orbits_of(sheet, sheet.mirror.exact)
    wing_cells = 1 + int(max(part.at[0] for part in parts))
    openings = {first: _openings(ground, first, sites, wing_cells) for first in orbits}
    passages = np.zeros(sheet.shape, bool)
    for opening in (opening for own in openings.values() for opening in own):
        for ahead in range(-MIN_OPENING_CELLS, MIN_OPENING_CELLS + 1):
            for x, y in line_cells(opening.cell(0, -1, ahead), opening.cell(1, -1, ahead)).tolist():
                passages[window(x, y, 0)] = True
    sites = sites & ~sheet.mirror.exact.spread(passages)

    wings = {first: [(opening, wing) for opening in own for wing in (0, 1)] for first, own in openings.items()}
    for part in parts:
        claimed: Plots = {start: [] for start in sheet.starts}
        built = {}
        for first, orbit in orbits.items():
            for opening, wing in wings[first]:
                cell = opening.cell(wing, *part.at)
                if sheet.contains(*cell) and is_clear(sheet.drivable, line_cells(opening.ends[wing], cell)):
                    for start, plot in ground.claim_images(orbit, Plot(*cell), sites, 1, MAX_DETOUR_CELLS).items():
                        claimed[start].append(plot)
                        built[start, plot] = opening, wing, orbit[start].heading(yaw_of(*opening.outward))
        ground.settle(claimed)
        yield from ((part, start, plot, built[start, plot][2]) for start, plots in claimed.items() for plot in plots)
        if part is parts[0]:  # a wing goes on only from its first part
            wings = {first: [built[first, plot][:2] for plot in claimed[first]] for first in orbits}


def _openings(ground: FreeGround, start: Start, sites: Mask, wing_cells: int) -> list[Opening]:
    """One behind each entrance that is the start's own, or two toward the enemy if none has room."""
    sheet = ground.sheet

    def distance_from(place: tuple[float, float], other: Start) -> float:
        return math.dist(place, (other.x, other.y))

    def is_own(gap: Gap) -> bool:
        others = (distance_from(gap.middle, other) for other in sheet.starts if other != start)
        return gap.width <= MAX_ENTRANCE_CELLS and distance_from(gap.middle, start) < min(others)

    entrances = filter(is_own, ways_in(ground.network, start))
    openings = [found for gap in entrances for found in _set_back(_across(ground, start, gap, wing_cells), sites)]
    enemies = [other for other in sheet.starts if other.team != start.team]
    if openings or not enemies:
        return openings
    enemy = min(enemies, key=lambda other: distance_from((start.x, start.y), other))
    bearing = math.atan2(enemy.y - start.y, enemy.x - start.x)
    for turn in (-FRONT_DEGREES, FRONT_DEGREES):
        east = FRONT_CELLS * math.cos(bearing + math.radians(turn))
        south = FRONT_CELLS * math.sin(bearing + math.radians(turn))
        middle = cell_under(start.x + east, start.y + south)
        openings += _set_back(_opening_at(middle, nearest_side(east, south), MIN_OPENING_CELLS), sites)
    return openings


def _across(ground: FreeGround, start: Start, gap: Gap, wing_cells: int) -> Opening:
    """The opening in an entrance, whose wings reach its sides if they can."""
    cells = gap.cells()
    x, y = cells[len(cells) // 2]
    (left, top), (right, bottom) = line_through(x, y, ground.sheet.drivable, gap.width)
    outward = nearest_side(x - start.x or 1, 0) if left == right else nearest_side(0, y - start.y)
    width = max(right - left + bottom - top + 1 - 2 * wing_cells, MIN_OPENING_CELLS)
    return _opening_at(((left + right + 1) // 2, (top + bottom + 1) // 2), outward, width)


def _opening_at(middle: Cell, outward: Cell, width: int) -> Opening:
    x, y = middle
    before = width // 2 + 1
    after = width + 1 - before
    if outward[0]:
        return Opening(((x, y - before), (x, y + after)), outward)
    return Opening(((x - before, y), (x + after, y)), outward)


def _set_back(opening: Opening, sites: Mask) -> list[Opening]:
    """The opening, moved inward until both its ends are sites; none if that is too far."""
    for back in range(MAX_SETBACK_CELLS + 1):
        ends = opening.cell(0, 0, -back), opening.cell(1, 0, -back)
        if all(Plot(*end).fits(sites) for end in ends):
            return [opening._replace(ends=ends)]
    return []
