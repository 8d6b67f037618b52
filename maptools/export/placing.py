"""Placing solid things on a map, the same for every player and with no route closed. It knows of no engine.

A spot is chosen for one copy of the mirror, and is taken only if its images fit too.
"""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import product
from typing import NamedTuple, TypeVar

import numpy as np

from maptools.grid.arrays import Cell, Mask, Shape, Window, cells_of, dilate, widen, window
from maptools.grid.mirror import Mirror
from maptools.grid.transform import Transform
from maptools.grid.travel import TravelGraph, direct_distance
from maptools.movement.network import Network, Pin
from maptools.movement.solid_ground import SolidGround
from maptools.movement.solids import footprint, solid_cells
from maptools.sheet.model import Sheet
from maptools.sheet.records import Item, Start
from maptools.sheet.tiles import Tile

BASE_RADIUS_CELLS = 16
# Half the side of the square that a start fills, and of those that stay clear round a start and round a pin.
START_REACH_CELLS = 1.5
START_CLEARING_CELLS = 2.5
PIN_CLEARING_CELLS = 1.5

Point = tuple[float, float]
SomePin = TypeVar("SomePin", Start, Item)


def nearest_exact(transform: Transform) -> Transform:
    """What a thing that stands square to the grid is turned by: for a radial turn, the nearest quarter turn."""
    if transform.is_exact:
        return transform
    quarters = math.floor(transform.heading(0) / 90 + 0.5)
    return Mirror.ROT90.transforms[quarters % 4]


def twins_of(sheet: Sheet, pin: SomePin, pins: Sequence[SomePin]) -> dict[SomePin, Transform]:
    """Those of `pins` that are images of one of them, itself first, each with the transform that makes it."""
    places = np.array([(other.x, other.y) for other in pins])
    twins: dict[SomePin, Transform] = {}
    for transform in sheet.mirror.transforms:
        distances = np.linalg.norm(places - transform.point(pin.x, pin.y, sheet.shape), axis=1)
        if distances.min() < sheet.mirror.slack_cells + 1:
            twins.setdefault(pins[distances.argmin()], transform)
    return twins


class Square(NamedTuple):
    """A square of cells, by its top-left cell."""

    x: int
    y: int
    side: int = 1

    @property
    def middle(self) -> Point:
        return self.x + (self.side - 1) / 2, self.y + (self.side - 1) / 2

    def window(self, margin: int = 0) -> Window:
        return widen(np.s_[self.y : self.y + self.side, self.x : self.x + self.side], margin)

    def fits(self, mask: Mask, margin: int = 0) -> bool:
        """Whether the square, and a margin round it, lie on the map and in the mask."""
        if min(self.x, self.y) < margin:
            return False
        return bool(np.count_nonzero(mask[self.window(margin)]) == (self.side + 2 * margin) ** 2)

    def image(self, transform: Transform, shape: Shape, shift: Point = (0, 0)) -> "Square":
        """The square of cells that is nearest to this one's image, once that is moved by `shift`.

        >>> [tuple(Square(1, 9, 2).image(turn, (20, 20))) for turn in Mirror.RADIAL3.transforms]
        [(1, 9, 2), (13, 2, 2), (13, 16, 2)]
        """
        true_x, true_y = transform.point(*self.middle, shape)
        x, y = nearest_exact(transform).point(*self.middle, shape)
        # Rounding the step from an exact image, and not the position, breaks ties alike in exact copies.
        x += round(true_x + shift[0] - x)
        y += round(true_y + shift[1] - y)
        reach = (self.side - 1) / 2
        return Square(int(x - reach), int(y - reach), self.side)


class FreeGround:
    """The open ground that is left as things are placed on it.

    `free` is what units can still cross. `reserved` must stay so: zones, and the cells beside whatever a solid thing
    could wall in.
    """

    def __init__(self, sheet: Sheet, occupied: Iterable[Cell] = ()) -> None:
        self.sheet = sheet
        self._network = Network(sheet.cleared())
        ground = SolidGround(self._network, solid_cells(sheet))
        self._home_land = np.isin(ground.areas.labels, list(ground.homes))
        self.free = ground.areas.mask & ~sheet.barricaded
        self.free &= ~sheet.radius_mask(sheet.starts, START_REACH_CELLS, square=True)
        self.reserved = dilate(sheet.barricaded, corners=True) | sheet.zoned
        self.reserved |= sheet.radius_mask(sheet.starts, START_CLEARING_CELLS, square=True)
        self.reserved |= sheet.radius_mask(sheet.pins, PIN_CLEARING_CELLS, square=True)
        self.occupy(Square(x, y) for x, y in occupied)

    @cached_property
    def orbits(self) -> list[dict[Start, Transform]]:
        """Starts that are images of one another, each with the transform that makes it from the first."""
        waiting = list(self.sheet.starts)
        orbits = []
        while waiting:
            orbit = twins_of(self.sheet, waiting[0], waiting)
            orbits.append(orbit)
            waiting = [start for start in waiting if start not in orbit]
        return orbits

    @cached_property
    def facings(self) -> dict[Start, float]:
        """For each start, a quarter turn that faces the middle of the map, in degrees clockwise from the top."""
        facings = {}
        for orbit in self.orbits:
            east, south = _toward_middle(self.sheet, next(iter(orbit)))
            yaw_deg = 90 * round(math.degrees(math.atan2(east, -south)) / 90)
            for start, transform in orbit.items():
                facings[start] = nearest_exact(transform).heading(yaw_deg)
        return facings

    @cached_property
    def lanes(self) -> Mask:
        """Roads, ramps, and each start's shortest routes to its goals, with the barricades shut and cleared."""
        sheet = self.sheet
        grounds = [sheet.drivable]
        if sheet.barricades:
            grounds.append(sheet.drivable & ~sheet.barricaded)
        routes: Mask = np.zeros(sheet.shape, bool)
        for graph in map(TravelGraph, grounds):
            for first, *_ in self.orbits:
                search = graph.search(self._network.entry_cells(first))
                routes |= search.paths_to(
                    cell for goal in self._goals(first) for cell in self._network.entry_cells(goal)
                )
        built: Mask = (sheet.tiles == Tile.ROAD) | sheet.ramps
        return sheet.mirror.spread(dilate(routes)) | built

    def occupy(self, squares: Iterable[Square]) -> None:
        """Fill squares, and reserve the cells round them."""
        for square in squares:
            self.free[square.window()] = False
            self.reserved[square.window(1)] = True

    def claim(self, squares: Sequence[Square], gap: int, *, against_walls: bool = False) -> bool:
        """Fill all the squares or none.

        Each needs `gap` free cells all round it, so it parts no two places. `against_walls` also allows a square whose
        free neighbours form one unbroken arc, which parts none either.
        """
        for count, square in enumerate(squares):
            if not (square.fits(self.free, gap) or (against_walls and self._leans_on_one_wall(square))):
                self._release(squares[:count])
                return False
            self.free[square.window()] = False
        return True

    def place_units(self, ahead: float, count: int) -> dict[Start, list[Square]]:
        """Up to `count` cells for each start, round a spot that is `ahead` cells toward the middle of the map."""
        return self._place(ahead, aside=0, count=count, side=1, gap=0, allowed=self._home_land)

    def place_solids(
        self, ahead: float, aside: float, count: int = 1, *, side: int = 1, gap: int = 1, within: Mask | bool = True
    ) -> dict[Start, list[Square]]:
        """Up to `count` squares for each start, round a spot toward the middle of the map and to the right of that.

        They keep off the lanes and the reserved cells, and `within` a mask.
        """
        return self._place(ahead, aside, count, side, gap, self._home_land & ~self.lanes & ~self.reserved & within)

    def _place(
        self, ahead: float, aside: float, count: int, side: int, gap: int, allowed: Mask
    ) -> dict[Start, list[Square]]:
        """Starts that are images get images. Unless the starts are meant to be unequal, all get the same number."""
        shape = self.sheet.shape
        placed: dict[Start, list[Square]] = {start: [] for start in self.sheet.starts}
        for orbit in self.orbits:
            first = next(iter(orbit))
            moves = [(transform, self._stray(first, twin, transform)) for twin, transform in orbit.items()]
            candidates = self._candidates(first, ahead, aside, side, allowed)
            for against_walls, square in product((False, True), candidates):
                if len(placed[first]) == count:
                    break
                images = [square.image(transform, shape, stray) for transform, stray in moves]
                is_allowed = all(image.fits(allowed) for image in images)
                if is_allowed and self.claim(images, gap, against_walls=against_walls):
                    for start, image in zip(orbit, images, strict=True):
                        placed[start].append(image)
        kept = count if self.sheet.has_unequal_starts else min(map(len, placed.values()))
        for squares in placed.values():
            self._release(squares[kept:])
            del squares[kept:]
            self.occupy(squares)
        return placed

    def _goals(self, start: Start) -> list[Pin]:
        """The starts, and the objectives outside the others' bases. Routes to those would leave a base no room."""
        sheet = self.sheet
        abroad = sheet.radius_mask(sheet.starts, BASE_RADIUS_CELLS) & ~sheet.radius_mask([start], BASE_RADIUS_CELLS)
        return [*sheet.starts, *(item for item in sheet.objectives if not abroad[sheet.cell_under(item)[::-1]])]

    def _stray(self, first: Start, twin: Start, transform: Transform) -> Point:
        """How far a radial copy of a start stands from the true image. Its base moves with it."""
        if transform.is_exact:
            return 0, 0
        x, y = _footprint_middle(self.sheet, twin)
        true_x, true_y = transform.point(*_footprint_middle(self.sheet, first), self.sheet.shape)
        return x - true_x, y - true_y

    def _candidates(self, start: Start, ahead: float, aside: float, side: int, allowed: Mask) -> list[Square]:
        """The nearest to the spot come first, but a square beyond a cliff or a river pays for its detour."""
        sheet = self.sheet
        area = window(*sheet.cell_under(start), BASE_RADIUS_CELLS)
        top = area[0].start
        left = area[1].start
        sources = [(x - left, y - top) for x, y in sheet.cells_under(start)]
        travel = TravelGraph(sheet.drivable[area] & ~sheet.barricaded[area]).search(sources).distance
        usable = np.isfinite(travel) & allowed[area] & self.free[area]
        east, south = _toward_middle(sheet, start)
        spot_x = start.x + ahead * east - aside * south
        spot_y = start.y + ahead * south + aside * east

        def cost(square: Square) -> float:
            direct = direct_distance((square.x, square.y), (start.x, start.y))
            detour = float(travel[square.y - top, square.x - left]) - direct
            x, y = square.middle
            return math.sqrt((x - spot_x) ** 2 + (y - spot_y) ** 2) + detour

        return sorted((Square(x, y, side) for x, y in cells_of(usable, area).tolist()), key=cost)

    def _leans_on_one_wall(self, square: Square) -> bool:
        area = self.free[square.window(1)]
        if area.shape != (square.side + 2,) * 2 or not square.fits(self.free):
            return False
        ring = np.concatenate([np.rot90(area, turns)[0, :-1] for turns in range(4)])
        arcs = np.count_nonzero(ring & ~np.roll(ring, 1))
        return bool(arcs == 1 and np.count_nonzero(ring) > square.side)

    def _release(self, squares: Iterable[Square]) -> None:
        for square in squares:
            self.free[square.window()] = True


def _footprint_middle(sheet: Sheet, start: Start) -> Point:
    rows, columns = footprint(sheet, start)
    return (columns.start + columns.stop - 1) / 2, (rows.start + rows.stop - 1) / 2


def _toward_middle(sheet: Sheet, start: Start) -> Point:
    """The unit vector (east, south) from a start to the middle of the map."""
    across = (sheet.width - 1) / 2 - start.x
    down = (sheet.height - 1) / 2 - start.y
    length = math.sqrt(across * across + down * down)
    return (across / length, down / length) if length else (0, 1)
