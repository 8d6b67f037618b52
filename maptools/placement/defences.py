"""Walls and towers: a wing on each side of every way into a base, which stays open between them."""

import math
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from maptools.grid.arrays import Cell, Mask, cell_under, line_cells
from maptools.grid.gaps import Gap
from maptools.grid.travel import is_clear
from maptools.placement.gateways import MAX_ENTRANCE_CELLS, line_through, ways_in
from maptools.placement.ground import FreeGround, Plots, nearest_side, yaw_of
from maptools.placement.plan import Part
from maptools.placement.plots import Plot, Point, nearest_exact
from maptools.sheet.footprints import footprint_middle
from maptools.sheet.records import Start

MIN_OPENING_CELLS = 4
MAX_NARROWING_CELLS = 12  # that walls take from an entrance
MAX_SETBACK_CELLS = 9  # from an entrance, to where the ground can be built on
MAX_DETOUR_CELLS = 12
MAX_WIDENING_CELLS = 4  # on each side, to clear a road
# On open ground a wall faces the nearest enemy, or two walls that meet in a corner.
FRONT_CELLS = 11
CORNER_FROM_DEGREES = 22.5


class Opening(NamedTuple):
    """A way in, between two cells of a row or a column. `outward` is the step that leads out through it."""

    ends: tuple[Cell, Cell]
    outward: Cell
    max_aside: float = math.inf  # how far its wings may run

    def cell(self, wing: int, aside: float, ahead: float) -> Cell:
        """A cell that is counted from one of the two ends, away from the other."""
        end = np.array(self.ends[wing])
        away = np.sign(end - self.ends[1 - wing])
        return cell_under(*(end + aside * away + ahead * np.array(self.outward)).tolist())


def place_defences(ground: FreeGround, parts: Sequence[Part], sites: Mask) -> Iterator[tuple[Part, Start, Plot, float]]:
    """Each part that finds room among the `sites`, with its owner, plot and yaw."""
    sheet = ground.sheet
    orbits = ground.orbits
    wing_cells = 1 + int(max(part.at[0] for part in parts))
    openings = {first: _openings(ground, first, sites, wing_cells) for first in orbits}
    passages = np.zeros(sheet.shape, bool)
    for opening in (opening for own in openings.values() for opening in own):
        corners = np.array([opening.cell(0, -1, -MIN_OPENING_CELLS), opening.cell(1, -1, MIN_OPENING_CELLS)])
        (left, top), (right, bottom) = np.sort(corners.clip(0), axis=0)
        passages[top : bottom + 1, left : right + 1] = True
    sites = sites & ~sheet.mirror.exact.spread(passages)

    wings = {first: [(opening, wing) for opening in own for wing in (0, 1)] for first, own in openings.items()}
    turns = {start: nearest_exact(turn) for orbit in orbits.values() for start, turn in orbit.items()}
    for part in parts:
        claimed: Plots = {start: [] for start in sheet.starts}
        wing_of = {}
        for first, orbit in orbits.items():
            for opening, wing in wings[first]:
                cell = opening.cell(wing, *part.at)
                in_reach = part.at[0] <= opening.max_aside and sheet.contains(*cell)
                if in_reach and is_clear(sheet.drivable, line_cells(opening.ends[wing], cell)):
                    for start, plot in ground.claim_images(orbit, Plot(*cell), sites, 1, MAX_DETOUR_CELLS).items():
                        claimed[start].append(plot)
                        wing_of[plot] = opening, wing
        ground.settle(claimed)
        for start, plots in claimed.items():
            for plot in plots:
                opening, _ = wing_of[plot]
                yield part, start, plot, turns[start].heading(yaw_of(*opening.outward))
        if part is parts[0]:  # a wing goes on only from its first part
            wings = {first: [wing_of[plot] for plot in claimed[first]] for first in orbits}


def _openings(ground: FreeGround, start: Start, sites: Mask, wing_cells: int) -> list[Opening]:
    """One behind each entrance that is the start's own, or else toward the enemy."""
    sheet = ground.sheet

    def distance_from(place: tuple[float, float], other: Start) -> float:
        return math.dist(place, (other.x, other.y))

    def is_own(gap: Gap) -> bool:
        others = (distance_from(gap.middle, other) for other in sheet.starts if other != start)
        return gap.width <= MAX_ENTRANCE_CELLS and distance_from(gap.middle, start) < min(others)

    # Its ends must have room in every copy, and lie at the top of a ramp that leads down.
    sites = ~sheet.mirror.spread(~sites) & (sheet.steps == sheet.steps[sheet.cell_under(start)[::-1]])
    entrances = filter(is_own, ways_in(ground.network, start))
    wanted = [_across(ground, start, gap) for gap in entrances]
    openings = [found for opening in wanted for found in _fitted(opening, sites, sheet.drivable)]
    enemies = [other for other in sheet.starts if other.team != start.team]
    if openings or not enemies:
        return openings
    enemy = min(enemies, key=lambda other: distance_from((start.x, start.y), other))
    way = np.array([enemy.x - start.x, enemy.y - start.y])
    east, south = np.sign(way).astype(int) * (abs(way) > math.sin(math.radians(CORNER_FROM_DEGREES)) * math.hypot(*way))
    aside = FRONT_CELLS - wing_cells - MIN_OPENING_CELLS / 2
    x, y = footprint_middle(sheet, start)
    fronts = {(east, 0): (FRONT_CELLS * east, aside * south), (0, south): (aside * east, FRONT_CELLS * south)}
    wanted = [_opening_at((x + dx, y + dy), side, MIN_OPENING_CELLS) for side, (dx, dy) in fronts.items() if any(side)]
    return [found for opening in wanted for found in _fitted(opening, sites, sheet.drivable)]


def _across(ground: FreeGround, start: Start, gap: Gap) -> Opening:
    """The opening in an entrance, whose wings reach its sides if they can."""
    cells = gap.cells()
    x, y = cells[len(cells) // 2]
    (left, top), (right, bottom) = line_through(x, y, ground.sheet.drivable, gap.width)
    outward = nearest_side(x - start.x or 1, 0) if left == right else nearest_side(0, y - start.y)
    width = max(right - left + bottom - top + 1 - MAX_NARROWING_CELLS, MIN_OPENING_CELLS)
    opening = _opening_at(((left + right) / 2, (top + bottom) / 2), outward, width)
    ends_in_a_corner = Plot(*gap.b).fits(ground.sheet.drivable)
    return opening._replace(max_aside=(gap.width - width - 1) / 2) if ends_in_a_corner else opening


def _opening_at(middle: Point, outward: Cell, width: int) -> Opening:
    x, y = middle
    half = (width + 1) / 2
    across, down = (0, half) if outward[0] else (half, 0)
    first, last = np.floor([(x - across, y - down), (x + across, y + down)]).astype(int).tolist()
    return Opening((tuple(first), tuple(last)), outward)


def _fitted(opening: Opening, sites: Mask, drivable: Mask) -> list[Opening]:
    """The opening, widened or else moved inward until both its ends are sites; none if that is too far."""
    for back in range(MAX_SETBACK_CELLS + 1):
        ends = []
        for wing in (0, 1):
            cells = (opening.cell(wing, aside, -back) for aside in range(MAX_WIDENING_CELLS + 1))
            in_reach = takewhile(lambda cell: Plot(*cell).fits(drivable), cells)
            ends += [cell for cell in in_reach if Plot(*cell).fits(sites)][:1]
        if len(ends) == 2:
            return [opening._replace(ends=(ends[0], ends[1]))]
    return []
