"""Placing solid things on a map, the same for every player and with no route closed. It knows of no engine.

A plot is chosen for one copy of the mirror, and is taken only if its images fit too.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np

from maptools.grid.arrays import Cell, Mask, Window, cells_of, dilate, mask_of, window
from maptools.grid.components import Components
from maptools.grid.distance import room_for
from maptools.grid.transform import Transform
from maptools.grid.travel import TravelGraph, octile
from maptools.movement.network import Network, Pin
from maptools.movement.solid_ground import SolidGround
from maptools.movement.solids import solid_cells
from maptools.placement.plots import Orbit, Plot, Point, nearest_exact, orbits_of
from maptools.sheet.footprints import footprint_middle
from maptools.sheet.model import Sheet
from maptools.sheet.records import Start
from maptools.sheet.tiles import Tile

BASE_RADIUS_CELLS = 16
# Half the side of the square that a start fills, and of those that stay clear round a start and round a pin.
START_REACH_CELLS = 1.5
START_CLEARING_CELLS = 2.5
PIN_CLEARING_CELLS = 1.5
OUT_OF_LINE_CELLS = 1.5  # a thing would rather move this much further than stand between two rows

Plots = dict[Start, list[Plot]]


class FreeGround:
    """The open ground that is left as things are placed on it.

    `free` is what units can still cross. `reserved` must stay so: zones, and the cells beside whatever a solid thing
    could wall in. `paved` is the roads and ramps, and `home_land` all that the starts' units can get to.
    """

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.network = Network(sheet.cleared())
        self.orbits = orbits_of(sheet)
        ground = SolidGround(self.network, solid_cells(self.network.sheet))
        self.home_land = np.isin(ground.areas.labels, list(ground.homes))
        self.paved: Mask = (sheet.tiles == Tile.ROAD) | sheet.ramps
        others = {*sheet.objects, *sheet.units} - set(sheet.pins)
        taken = mask_of((cell for thing in others for cell in sheet.cells_under(thing)), sheet.shape)
        taken |= solid_cells(sheet) | sheet.barricaded
        self.free = ground.areas.mask & ~taken & ~sheet.radius_mask(sheet.starts, START_REACH_CELLS, square=True)
        self.reserved = dilate(taken, corners=True) | sheet.zoned
        self.reserved |= sheet.radius_mask(sheet.starts, START_CLEARING_CELLS, square=True)
        self.reserved |= sheet.radius_mask(sheet.pins, PIN_CLEARING_CELLS, square=True)

    @cached_property
    def lanes(self) -> Mask:
        """Roads, ramps, and each start's shortest routes to its goals, with what stands in the way and without."""
        sheet = self.sheet
        graphs = [self.network.graph]
        if sheet.obstructed.any():
            graphs.append(TravelGraph(sheet.drivable & ~sheet.obstructed))
        routes: Mask = np.zeros(sheet.shape, bool)
        for graph in graphs:
            for first in self.orbits:
                goals = (cell for goal in self._goals(first) for cell in self.network.entry_cells(goal))
                routes |= graph.search(self.network.entry_cells(first)).paths_to(goals)
        return sheet.mirror.spread(dilate(routes)) | self.paved

    def occupy(self, plots: Iterable[Plot]) -> None:
        """Fill plots, and reserve the cells round them."""
        for plot in plots:
            self.free[plot.window()] = False
            self.reserved[plot.window(1)] = True

    def claim(self, plots: Sequence[Plot], gap: int, detour: int = 0) -> bool:
        """Fill all the plots or none.

        Each needs `gap` free cells all round it, so it parts no two places, or else a way round within `detour` cells.
        """
        for count, plot in enumerate(plots):
            if not (plot.fits(self.free, gap) or (detour and self._has_way_round(plot, detour))):
                self._release(plots[:count])
                return False
            self.free[plot.window()] = False
        return True

    def claim_images(self, orbit: Orbit, plot: Plot, allowed: Mask, gap: int, detour: int) -> dict[Start, Plot]:
        """Claim a plot for the first start of an orbit and its images for the others, if all are allowed."""
        first = next(iter(orbit))
        images = {}
        for twin, transform in orbit.items():
            images[twin] = plot.image(transform, self.sheet.shape, self._stray(first, twin, transform))
            if not images[twin].fits(allowed):
                return {}
        return images if self.claim(list(images.values()), gap, detour) else {}

    def settle(self, claimed: Plots) -> None:
        """Occupy claimed plots. Unless the starts are meant to be unequal, all keep only as many as the poorest."""
        kept = None if self.sheet.has_unequal_starts else min(map(len, claimed.values()))
        for plots in claimed.values():
            self._release(plots)
            plots[:] = plots[:kept]
            self.occupy(plots)

    def place(self, spot: Point, allowed: Mask, count: int = 1, size: Cell = (1, 1), gap: int = 1) -> Plots:
        """Up to `count` allowed plots for each start, near a spot that lies to its right and ahead of it.

        `size` is their width and depth as the start faces. Starts that are images get images.
        """
        allowed = allowed & self.home_land
        claimed: Plots = {start: [] for start in self.sheet.starts}
        for first, orbit in self.orbits.items():
            for plot, detour in self._candidates(first, spot, size, gap, allowed):
                if len(claimed[first]) == count:
                    break
                for start, image in self.claim_images(orbit, plot, allowed, gap, detour).items():
                    claimed[start].append(image)
        self.settle(claimed)
        return claimed

    def _goals(self, start: Start) -> list[Pin]:
        """The starts, and the objectives outside the others' bases. Routes to those would leave a base no room."""
        sheet = self.sheet
        abroad = sheet.radius_mask(sheet.starts, BASE_RADIUS_CELLS) & ~sheet.radius_mask([start], BASE_RADIUS_CELLS)
        return [*sheet.starts, *(item for item in sheet.objectives if not abroad[sheet.cell_under(item)[::-1]])]

    def _stray(self, first: Start, twin: Start, transform: Transform) -> Point:
        """How far a radial copy of a start stands from the true image. Its base moves with it."""
        if transform.is_exact:
            return 0, 0
        x, y = footprint_middle(self.sheet, twin)
        true_x, true_y = transform.point(*footprint_middle(self.sheet, first), self.sheet.shape)
        return x - true_x, y - true_y

    def _candidates(self, start: Start, spot: Point, size: Cell, gap: int, allowed: Mask) -> Iterator[tuple[Plot, int]]:
        """Plots, each with the detour that it may cause: all of them with none, and then all against a wall.

        The nearest to the spot come first, but one that is out of line, or beyond a cliff or a river, pays for that.
        """
        sheet = self.sheet
        area = window(*sheet.cell_under(start), BASE_RADIUS_CELLS)
        corner = np.array([area[1].start, area[0].start])
        sources = [(x - corner[0], y - corner[1]) for x, y in sheet.cells_under(start)]
        travel = TravelGraph(sheet.drivable[area]).search(sources).distance
        east, south = _facing(sheet, start)
        width, height = size if south else size[::-1]
        usable = np.isfinite(travel) & allowed[area] & self.free[area] & _own_side(sheet, start, area)
        cells = cells_of(room_for(usable, width, height))
        top_lefts = corner + cells - (width // 2, height // 2)

        right, ahead = spot
        best = np.add(footprint_middle(sheet, start), (ahead * east - right * south, ahead * south + right * east))
        misses = abs(top_lefts + np.subtract((width, height), 1) / 2 - best)
        detours = travel[cells[:, 1], cells[:, 0]] - octile(*(corner + cells - (start.x, start.y)).T)
        out_of_line = np.floor(misses) % (width + gap, height + gap) > 0
        costs = np.hypot(*misses.T) + OUT_OF_LINE_CELLS * out_of_line.sum(axis=1) + detours
        order = top_lefts[np.argsort(costs.round(3), kind="stable")].tolist()
        return ((Plot(x, y, width, height), detour) for detour in (0, 1) for x, y in order)

    def _has_way_round(self, plot: Plot, detour: int) -> bool:
        if not plot.fits(self.free):
            return False
        after = self.free.copy()
        after[plot.window()] = False
        area = plot.window(detour)
        return bool(Components(after[area]).count == Components(self.free[area]).count)

    def _release(self, plots: Iterable[Plot]) -> None:
        for plot in plots:
            self.free[plot.window()] = True


def _own_side(sheet: Sheet, start: Start, area: Window) -> Mask:
    """The cells of a window that are no nearer to an enemy's start than to this one."""
    xs = np.arange(sheet.width)[area[1]]
    ys = np.arange(sheet.height)[area[0], None]
    rivals = [start, *(other for other in sheet.starts if other.team != start.team)]
    squared = np.array([np.square(xs - rival.x) + np.square(ys - rival.y) for rival in rivals])
    return np.asarray(squared.argmin(axis=0) == 0)


def game_holds(sheet: Sheet) -> bool:
    """Whether the map has starts, and no more starts or cells than its game takes."""
    limits = sheet.game.limits
    return 0 < len(sheet.starts) <= limits.max_players and max(sheet.shape) <= limits.max_side_cells


def start_yaws(sheet: Sheet) -> dict[Start, float]:
    """For each start, a quarter turn that faces the middle of the map, in degrees clockwise from the top."""
    return {
        start: nearest_exact(transform).heading(yaw_of(*_facing(sheet, first)))
        for first, orbit in orbits_of(sheet).items()
        for start, transform in orbit.items()
    }


def nearest_side(east: float, south: float) -> Cell:
    """The step along a row or a column that is nearest to a direction.

    >>> nearest_side(-3, 1), nearest_side(0, 0)
    ((-1, 0), (0, 1))
    """
    if abs(east) > abs(south):
        return 1 if east > 0 else -1, 0
    return 0, 1 if south >= 0 else -1


def yaw_of(east: int, south: int) -> int:
    return round(math.degrees(math.atan2(east, -south))) % 360


def _facing(sheet: Sheet, start: Start) -> Cell:
    return nearest_side((sheet.width - 1) / 2 - start.x, (sheet.height - 1) / 2 - start.y)
