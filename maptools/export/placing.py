"""Placing solid things on a game's map, the same for every player and with no route closed."""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from maptools.errors import InputError
from maptools.export.things import EngineUnit
from maptools.grid.arrays import Floats, Mask, Shape, Window, cells_of, dilate, widen, window
from maptools.grid.mirror import Mirror
from maptools.grid.transform import Transform
from maptools.grid.travel import TravelGraph, direct_distance
from maptools.movement.network import Network, Pin
from maptools.movement.solids import solid_cells
from maptools.rules.context import RuleContext
from maptools.rules.engine import SolidGround, game_limit
from maptools.rules.settings import Settings
from maptools.sheet.model import Sheet
from maptools.sheet.records import Start
from maptools.sheet.tiles import Tile
from maptools.wording import plural

BASE_RADIUS_CELLS = 16
MIN_PLAYERS = 2


def checked_starts(sheet: Sheet) -> list[Start]:
    """The starts in the order of their players. Refuses a map that the game could not load, whatever rules are off."""
    game = sheet.game.title
    for violation in game_limit(RuleContext(sheet, Settings())):
        raise InputError(violation.message)
    if len(sheet.starts) < MIN_PLAYERS:
        raise InputError(f"{game} needs {MIN_PLAYERS} players, and the map has {plural(len(sheet.starts), 'start')}")
    for start in sheet.starts:
        if not any(sheet.drivable[y, x] for x, y in sheet.cells_under(start)):
            raise InputError(f"{game} cannot stand a base at ({start.x:g}, {start.y:g}); move it to open ground")
    return sorted(sheet.starts, key=lambda start: start.player)


def levels_over_floor(sheet: Sheet) -> Floats:
    """Levels above the water or, on a map with none, above the lowest ground."""
    return np.maximum(sheet.levels, 0) if sheet.water.any() else sheet.levels - sheet.levels.min()


def toward_middle(sheet: Sheet, start: Start) -> tuple[float, float]:
    """The unit vector (east, south) from a start to the middle of the map."""
    across = (sheet.width - 1) / 2 - start.x
    down = (sheet.height - 1) / 2 - start.y
    length = math.sqrt(across * across + down * down)
    return (across / length, down / length) if length else (0, 1)


class Square(NamedTuple):
    """A square of cells, by its top-left cell."""

    x: int
    y: int
    side: int = 1

    @property
    def middle(self) -> tuple[float, float]:
        return self.x + (self.side - 1) / 2, self.y + (self.side - 1) / 2

    def window(self, margin: int = 0) -> Window:
        return widen(np.s_[self.y : self.y + self.side, self.x : self.x + self.side], margin)

    def image(self, transform: Transform, shape: Shape) -> "Square":
        (x0, y0), (x1, y1) = (transform.point(self.x + far, self.y + far, shape) for far in (0, self.side - 1))
        return Square(min(x0, x1), min(y0, y1), self.side)


class FreeGround:
    """The open ground that is left as things are placed on it.

    `free` is what units can still cross. `reserved` must stay so: zones, and the cells beside whatever a solid thing
    could wall in.
    """

    def __init__(self, sheet: Sheet, symmetry: Mirror, units: Sequence[EngineUnit]) -> None:
        self.sheet = sheet
        self.symmetry = symmetry
        self._network = Network(sheet.cleared())
        ground = SolidGround(self._network, solid_cells(sheet))
        self._home_land = ~symmetry.spread(~np.isin(ground.areas.labels, list(ground.homes)))
        self.free = ground.areas.mask & ~sheet.barricaded & ~sheet.radius_mask(sheet.starts, 1.5, square=True)
        self.reserved = dilate(sheet.barricaded, corners=True) | sheet.zoned
        self.reserved |= sheet.radius_mask(sheet.starts, 2.5, square=True)
        self.reserved |= sheet.radius_mask(sheet.pins, 1.5, square=True)
        self.occupy(Square(x, y) for unit in units for x, y in unit.cells)

    def occupy(self, squares: Iterable[Square]) -> None:
        """Fill squares, and reserve the cells round them."""
        for square in squares:
            self.free[square.window()] = False
            self.reserved[square.window(1)] = True

    @cached_property
    def lanes(self) -> Mask:
        """Roads, ramps, and each start's shortest routes to the others and to every objective, shut and cleared."""
        sheet = self.sheet
        network = self._network
        goals: list[Pin] = [*sheet.starts, *sheet.objectives]
        routes: Mask = np.zeros(sheet.shape, bool)
        for open_cells in (sheet.drivable, sheet.drivable & ~sheet.barricaded)[: 1 + bool(sheet.barricades)]:
            by_length = TravelGraph(open_cells)
            for (start, _), *_ in self.orbits:
                search = by_length.search(network.entry_cells(start))
                routes |= search.paths_to(cell for goal in goals for cell in network.entry_cells(goal))
        built: Mask = (self.sheet.tiles == Tile.ROAD) | self.sheet.ramps
        return self.symmetry.spread(dilate(routes)) | built

    def claim(self, squares: Sequence[Square], gap: int, *, against_walls: bool = False) -> bool:
        """Fill all the squares or none.

        Each needs `gap` free cells all round it, so it parts no two places. `against_walls` also allows a square whose
        free neighbours form one unbroken arc, which parts none either.
        """
        for count, square in enumerate(squares):
            if not (self._has_room(square, gap) or (against_walls and self._leans_on_one_wall(square))):
                for filled in squares[:count]:
                    self.free[filled.window()] = True
                return False
            self.free[square.window()] = False
        return True

    def _has_room(self, square: Square, gap: int) -> bool:
        return bool(np.count_nonzero(self.free[square.window(gap)]) == (square.side + 2 * gap) ** 2)

    def _leans_on_one_wall(self, square: Square) -> bool:
        area = self.free[square.window(1)]
        if area.shape != (square.side + 2,) * 2 or not self._has_room(square, 0):
            return False
        ring = np.concatenate([np.rot90(area, turns)[0, :-1] for turns in range(4)])
        return bool(np.count_nonzero(ring & ~np.roll(ring, 1)) == 1 and np.count_nonzero(ring) > square.side)

    def place_units(self, ahead: float, count: int) -> dict[Start, list[Square]]:
        """Up to `count` cells for each start, round a spot that is `ahead` cells toward the middle of the map."""
        return self._place(ahead, 0, count, 1, self.free, 0)

    def place_solids(
        self, ahead: float, aside: float, count: int = 1, *, side: int = 1, gap: int = 1, within: Mask | None = None
    ) -> dict[Start, list[Square]]:
        """Up to `count` squares for each start, round a spot toward the middle of the map and to the right of that.

        They keep off the lanes and the reserved cells, and `within` a mask.
        """
        allowed = ~self.lanes & ~self.reserved
        return self._place(ahead, aside, count, side, allowed if within is None else allowed & within, gap)

    def _place(
        self, ahead: float, aside: float, count: int, side: int, allowed: Mask, gap: int
    ) -> dict[Start, list[Square]]:
        """Starts that are images get images. Unless the starts are meant to be unequal, all get the same number."""
        placed: dict[Start, list[Square]] = {start: [] for start in self.sheet.starts}
        for orbit in self.orbits:
            first = orbit[0][0]
            candidates = self._candidates(first, ahead, aside, side)
            for square, against_walls in ((square, last) for last in (False, True) for square in candidates):
                if len(placed[first]) == count:
                    break
                images = [square.image(transform, self.sheet.shape) for _, transform in orbit]
                if all(allowed[image.window()].all() for image in images) and self.claim(
                    images, gap, against_walls=against_walls
                ):
                    for (start, _), image in zip(orbit, images, strict=True):
                        placed[start].append(image)
        kept = count if self.sheet.has_unequal_starts else min(map(len, placed.values()))
        for squares in placed.values():
            while len(squares) > kept:
                self.free[squares.pop().window()] = True
            self.occupy(squares)
        return placed

    def remark_on_lack(self, lacking: Sequence[str]) -> list[str]:
        """A remark on the parts of a base that found no room, if there are any."""
        whose = "a base that has" if self.sheet.has_unequal_starts else "every base alike, as one has"
        return [f"Left out of {whose} no room beside its routes: {', '.join(lacking)}."] if lacking else []

    def _candidates(self, start: Start, ahead: float, aside: float, side: int) -> list[Square]:
        """The nearest to the spot come first, but a square beyond a cliff or a river pays for its detour."""
        x, y = self.sheet.cells_under(start)[0]
        area = window(x, y, BASE_RADIUS_CELLS)
        left, top = area[1].start, area[0].start
        sources = [(x - left, y - top) for x, y in self.sheet.cells_under(start)]
        travel = TravelGraph(self.sheet.drivable[area] & ~self.sheet.barricaded[area]).search(sources).distance
        usable = np.isfinite(travel) & self._home_land[area] & self.free[area]
        east, south = toward_middle(self.sheet, start)
        spot_x = start.x + ahead * east - aside * south
        spot_y = start.y + ahead * south + aside * east

        def cost(square: Square) -> float:
            detour = float(travel[square.y - top, square.x - left]) - direct_distance(square[:2], (start.x, start.y))
            x, y = square.middle
            return math.sqrt((x - spot_x) ** 2 + (y - spot_y) ** 2) + detour

        return sorted((Square(x, y, side) for x, y in cells_of(usable, area).tolist()), key=cost)

    @cached_property
    def orbits(self) -> list[list[tuple[Start, Transform]]]:
        """Starts that are images of one another, each with the transform that makes it from the first."""
        waiting = list(self.sheet.starts)
        orbits = []
        while waiting:
            first = waiting[0]
            orbit = []
            for transform in self.symmetry.transforms:
                image = transform.point(first.x, first.y, self.sheet.shape)
                twins = [start for start in waiting if math.dist(image, (start.x, start.y)) < 0.01]
                if twins:
                    orbit.append((twins[0], transform))
                    waiting.remove(twins[0])
            orbits.append(orbit)
        return orbits

    @cached_property
    def facings(self) -> dict[Start, float]:
        """For each start, the quarter turn that is nearest to facing the middle, in degrees clockwise from the top."""
        facings: dict[Start, float] = {}
        for orbit in self.orbits:
            east, south = toward_middle(self.sheet, orbit[0][0])
            yaw = (90 if east > 0 else 270) if abs(east) > abs(south) else (180 if south > 0 else 0)
            facings |= {start: transform.heading(yaw) for start, transform in orbit}
        return facings
