"""The map as one mover can use it: its open cells, their connected areas, and travel between pins."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from maptools.grid.arrays import Cell, Floats, Ints, Mask, as_cells, cells_of, window
from maptools.grid.components import Components
from maptools.grid.gaps import Gaps
from maptools.grid.travel import Search, TravelGraph, straight_travel
from maptools.movement.domains import cell_costs, passable
from maptools.sheet.model import Sheet
from maptools.sheet.records import Item, Start

Pin = Start | Item
SHIP_SNAP_CELLS = 8
SHORT_SEARCH_CELLS = 24


class Network:
    """Travel is in cells, each weighed by its cost to the mover. Results are computed on first use and cached."""

    def __init__(self, sheet: Sheet, domain: str = "ground", open_cells: Mask | None = None) -> None:
        self.sheet = sheet
        self.domain = domain.lower()
        self.mover = sheet.game.mover(domain)
        self.open_cells = passable(sheet, domain) if open_cells is None else open_cells

    @cached_property
    def lands(self) -> Components:
        """The areas within which a mover can get anywhere."""
        return Components(self.open_cells)

    @cached_property
    def costs(self) -> Floats | None:
        return cell_costs(self.sheet, self.domain)

    @cached_property
    def min_cost(self) -> float:
        return 1 if self.costs is None else float(self.costs.min())

    @cached_property
    def graph(self) -> TravelGraph:
        return TravelGraph(self.open_cells, self.costs)

    @cached_property
    def gaps(self) -> Gaps:
        return Gaps(self.open_cells)

    def entry_cells(self, pin: Pin) -> list[Cell]:
        """The open cells that a pin stands on or, for ships, the nearest to them."""
        cells = self.sheet.cells_under(pin)
        if self.mover.is_ship:
            return list(dict.fromkeys(found for cell in cells for found in self._nearest_water(cell)))
        return [(x, y) for x, y in cells if self.open_cells[y, x]]

    def _nearest_water(self, cell: Cell) -> list[Cell]:
        """All the nearest, since to choose one would break the map's symmetry."""
        area = window(*cell, SHIP_SNAP_CELLS)
        near = cells_of(self.open_cells[area], area)
        squared = ((near - cell) ** 2).sum(axis=1)
        return as_cells(near[squared == squared.min(initial=SHIP_SNAP_CELLS**2)])

    def land_of(self, pin: Pin) -> int:
        """The number of the land that a pin stands on, or 0."""
        return max((int(self.lands.labels[y, x]) for x, y in self.entry_cells(pin)), default=0)

    def reach(self, pins: Iterable[Pin]) -> Mask:
        """Every cell that can be reached from one of the pins."""
        reached = np.zeros(self.lands.count + 1, bool)
        reached[[self.land_of(pin) for pin in pins]] = True
        return self.lands.select(reached)

    def search(self, pins: Iterable[Pin], limit: float = np.inf) -> Search:
        return self.graph.search([cell for pin in pins for cell in self.entry_cells(pin)], limit)

    def travel(self, search: Search, pin: Pin) -> float:
        """Cells from a search's sources to a pin; infinite when there is no way."""
        return min((float(search.distance[y, x]) for x, y in self.entry_cells(pin)), default=np.inf)

    def travel_to_nearest(self, pins: Sequence[Pin], goals: Sequence[Pin]) -> list[float]:
        """Cells from each pin to the nearest of the goals."""
        goal_cells = np.array([cell for goal in goals for cell in self.entry_cells(goal)]).reshape(-1, 2)
        plain = [straight_travel(self.open_cells, self.entry_cells(pin), goal_cells) for pin in pins]
        if self.costs is None and None not in plain:
            return [length for length in plain if length is not None]
        # Each pin usually has a goal close by, and a short search is many times quicker than one of the whole map.
        for limit in (SHORT_SEARCH_CELLS, np.inf):
            search = self.search(goals, limit)
            lengths = [self.travel(search, pin) for pin in pins]
            if np.inf not in lengths:
                break
        return lengths

    def path(self, search: Search, pin: Pin) -> list[Cell]:
        ends = sorted(self.entry_cells(pin), key=lambda cell: search.distance[cell[1], cell[0]])
        return search.path_to(*ends[0]) if ends else []

    def territory(self, sides: Sequence[Sequence[Pin]]) -> Ints:
        """For each cell, the index of the side that gets there first. Tied and unreached cells are NOBODY's."""
        return self.graph.race([[cell for pin in side for cell in self.entry_cells(pin)] for side in sides])
