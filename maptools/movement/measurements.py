"""What `analyse` and the overlays both need of a map. Each measurement is made when it is first asked for."""

from functools import cached_property

import numpy as np
from msgspec import Struct

from maptools.game.model import DOCK
from maptools.game.schema import Role
from maptools.grid.arrays import Cell, Floats
from maptools.grid.gaps import Gap
from maptools.grid.mirror import Mirror
from maptools.grid.transform import Transform
from maptools.movement.balance import Balance
from maptools.movement.chokes import MAX_CHOKE_CELLS, chokes_on, count_lanes, distinct_gaps, gap_image, middle_wall
from maptools.movement.expansions import Expansion, entrances, find_expansions
from maptools.movement.network import Network, Pin
from maptools.movement.ships import docks_as_starts
from maptools.movement.travel_table import TravelTable
from maptools.sheet.model import Sheet
from maptools.sheet.records import Item, Start

BASE_TRAVEL_CELLS = 12
MAX_FRONTS_A_START = 7
RANKS = ("first", "second", "third")  # the expansions that are listed for each start
SAFE_LEAD = 1.5  # a place is someone's own when everyone else has this many times as far to go


class Front(Struct, frozen=True):
    """The ground between two enemies. `wall` is the shortest that would part them across the middle of it."""

    wall: list[Gap]
    lanes: int
    chokes: list[Gap]


class Visit(Struct, frozen=True):
    """A start's way to one of its expansions. `entrances` are the gaps that its nearest enemy would come in by."""

    expansion: int
    travel: float
    route: list[Cell]
    entrances: list[Gap]


class Measurements:
    """Travel is in cells, weighed by cost, and infinite where there is no way. For ships, `starts` are the docks."""

    def __init__(self, sheet: Sheet, domain: str = "ground") -> None:
        def is_in_a_base(item: Item) -> bool:
            return sheet.kind_of(item).role is Role.BUILDING and not sheet.is_barricade(item)

        self.sheet = sheet.without_bases().without(is_in_a_base)  # or the alleys of a base would count as chokes
        self.network = Network(self.sheet, domain)
        self.from_docks = self.network.mover.is_ship and bool(sheet.objects_of(DOCK))
        self.resources = sheet.resources
        self._routes: dict[tuple[Pin, ...], list[Cell]] = {}
        self._fronts: dict[tuple[Pin, ...], Front] = {}

    @cached_property
    def ground(self) -> Network:
        return self.network if self.network.domain == "ground" else Network(self.sheet)

    @cached_property
    def starts(self) -> list[Start]:
        return docks_as_starts(self.ground) if self.from_docks else list(self.sheet.starts)

    @cached_property
    def balance(self) -> Balance:
        return Balance(self.network, self.starts, self.to_resources)

    @cached_property
    def symmetry(self) -> Mirror:
        """What holds cell for cell, and so takes a route to a route."""
        return self.sheet.mirror_of_all.exact

    @cached_property
    def nothing_to_measure(self) -> str | None:
        """Why there is nothing to measure, if that is so."""
        if not self.sheet.starts:
            return "the map has no starts"
        if not self.network.open_cells.any():
            return "no water is large enough" if self.network.mover.is_ship else "no cell can be entered"
        if not self.starts:
            return "no team has a dock"
        if any(self.network.entry_cells(start) for start in self.starts):
            return None
        if not self.network.mover.is_ship:
            return "no start is on open ground"
        return "no dock is by deep water" if self.from_docks else "the map has no docks"

    @cached_property
    def table(self) -> TravelTable:
        """From the starts, to the starts and then the objectives."""
        return TravelTable(self.network, self.starts, [*self.starts, *self.sheet.objectives])

    @cached_property
    def to_objectives(self) -> Floats:
        """[start, objective]."""
        return self.table.cells[:, len(self.starts) :]

    @cached_property
    def to_resources(self) -> Floats:
        """[start, resource]."""
        return self.to_objectives[:, [self.sheet.kind_of(item).resource for item in self.sheet.objectives]]

    @cached_property
    def to_enemies(self) -> dict[Start, dict[Start, float]]:
        return {
            start: {other: cells for other, cells in zip(self.starts, row, strict=False) if other.team != start.team}
            for start, row in zip(self.starts, self.table.cells.tolist(), strict=True)
        }

    def nearest_enemies(self, start: Start, count: int = MAX_FRONTS_A_START) -> list[Start]:
        travel = self.to_enemies[start]
        return sorted((enemy for enemy in travel if 0 < travel[enemy] < np.inf), key=travel.__getitem__)[:count]

    def route(self, start: Pin, goal: Pin) -> list[Cell]:
        """A shortest route. Of the many that tie, mirrored pins get mirrored ones."""
        transform, ends = self._first_image(start, goal)
        if ends not in self._routes:
            self._routes[ends] = self.table.route(*ends)
        back = transform.inverse
        return [back.point(x, y, self.sheet.shape) for x, y in self._routes[ends]]

    def front(self, start: Start, enemy: Start) -> Front:
        """A front is worked out once for both its ends and all its mirror images."""
        images = self._first_image(start, enemy), self._first_image(enemy, start)
        transform, ends = min(images, key=lambda image: _positions(image[1]))
        if ends not in self._fronts:
            gaps = self.network.gaps
            route = self.route(*ends)
            wall = middle_wall(gaps, route)
            self._fronts[ends] = Front(wall, count_lanes(gaps, wall), chokes_on(gaps, route))
        front = self._fronts[ends]
        return Front(self._turn_back(front.wall, transform), front.lanes, self._turn_back(front.chokes, transform))

    def _first_image(self, *pins: Pin) -> tuple[Transform, tuple[Pin, ...]]:
        """The mirror image of some pins that stands for all their images, and the transform that gives it."""
        first, *others = self.symmetry.transforms
        images = [(first, pins)]
        for transform in others:
            keys = [(type(pin), *transform.point(pin.x, pin.y, self.sheet.shape)) for pin in pins]
            if all(key in self._pins_at for key in keys):
                images.append((transform, tuple(self._pins_at[key] for key in keys)))
        return min(images, key=lambda image: _positions(image[1]))

    @cached_property
    def _pins_at(self) -> dict[tuple[type, float, float], Pin]:
        return {(type(pin), pin.x, pin.y): pin for pin in self.table.goals}

    def _turn_back(self, gaps: list[Gap], transform: Transform) -> list[Gap]:
        return [gap_image(gap, transform.inverse, self.sheet.shape) for gap in gaps]

    @cached_property
    def chokes(self) -> list[Gap]:
        """The narrow gaps on the routes between enemies, and in the lanes beside them."""
        fronts = (self.front(start, enemy) for start in self.starts for enemy in self.nearest_enemies(start))
        gaps = dict.fromkeys(gap for front in fronts for gap in front.wall + front.chokes)
        return distinct_gaps((gap for gap in gaps if gap.width <= MAX_CHOKE_CELLS), self.symmetry, self.sheet.shape)

    @cached_property
    def expansions(self) -> list[Expansion]:
        return find_expansions(self.ground)

    @cached_property
    def to_expansions(self) -> Floats:
        """[start, expansion], to the nearest of its resources."""
        columns = [self.to_resources[:, expansion.members].min(axis=1) for expansion in self.expansions]
        return np.array(columns).reshape(len(columns), len(self.starts)).T

    @cached_property
    def visits(self) -> dict[Start, list[Visit]]:
        """Each start's nearest expansions, leaving out those that are another start's own. The richer wins a tie."""
        visits = {}
        least = self.to_expansions.min(axis=0, initial=np.inf)
        for row, (start, travel) in enumerate(zip(self.starts, self.to_expansions, strict=True)):
            is_in_reach = np.isfinite(travel) & ((travel < SAFE_LEAD * least) | (travel == least))
            open_to = np.flatnonzero(is_in_reach).tolist()
            open_to.sort(key=lambda index: -len(self.expansions[index].members))
            ranked = sorted(open_to, key=travel.__getitem__)[: len(RANKS)]
            visits[start] = [self._visit(row, index) for index in ranked]
        return visits

    def _visit(self, row: int, index: int) -> Visit:
        start = self.starts[row]
        expansion = self.expansions[index]
        nearest = self.resources[expansion.members[self.to_resources[row, expansion.members].argmin()]]
        ways_in = []
        for enemy in self.nearest_enemies(start, 1):
            transform, ends = self._first_image(enemy, nearest)
            middle = transform.point(expansion.x, expansion.y, self.sheet.shape)
            ways_in = self._turn_back(entrances(self.network.gaps, middle, self.route(*ends)), transform)
        return Visit(index, float(self.to_expansions[row, index]), self.route(start, nearest), ways_in)

    def base_room(self, start: Start) -> tuple[int, int]:
        """The buildable cells and the passable cells within `BASE_TRAVEL_CELLS` of a start."""
        base = np.isfinite(self.network.search([start], BASE_TRAVEL_CELLS).distance)
        return int(self.sheet.buildable[base].sum()), int(np.count_nonzero(base))


def _positions(pins: tuple[Pin, ...]) -> list[tuple[float, float]]:
    return [(pin.x, pin.y) for pin in pins]
