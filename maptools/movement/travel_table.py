"""Travel from each of some pins to each of some others."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property, lru_cache

import numpy as np

from maptools.grid.arrays import Cell, Floats
from maptools.grid.subgoals import SubgoalGraph, SubgoalSearch
from maptools.grid.travel import Search
from maptools.movement.network import Network, Pin

# Searches are kept for their routes, as long as together they cover no more cells than this.
MAX_KEPT_CELLS = 2**23


class TravelTable:
    """One search from each origin. Travel is in cells, weighed by cost, and infinite where there is no way."""

    def __init__(self, network: Network, origins: Sequence[Pin], goals: Sequence[Pin]) -> None:
        self.network = network
        self.origins = origins
        self.goals = goals
        self._entries = {pin: tuple(network.entry_cells(pin)) for pin in (*origins, *goals)}

    @cached_property
    def _search(self) -> Callable[[tuple[Cell, ...]], SubgoalSearch | Search]:
        network = self.network
        if network.costs is not None:
            return lru_cache(max(MAX_KEPT_CELLS // network.open_cells.size, 1))(network.graph.search)
        stops = [cell for cells in self._entries.values() for cell in cells]
        return cache(SubgoalGraph(network.open_cells, stops).search)

    @cached_property
    def cells(self) -> Floats:
        """The travel, [origin, goal]."""
        table = np.full((len(self.origins), len(self.goals)), np.inf)
        ends = np.array([cell for goal in self.goals for cell in self._entries[goal]])
        columns = np.repeat(np.arange(len(self.goals)), [len(self._entries[goal]) for goal in self.goals])
        for row, origin in zip(table, self.origins, strict=True):
            if len(ends) and self._entries[origin]:
                np.minimum.at(row, columns, self._search(self._entries[origin]).distance_at(ends))
        return table

    def route(self, origin: Pin, goal: Pin) -> list[Cell]:
        """The cells of a shortest route; empty when there is none."""
        ends = self._entries[goal]
        if not (self._entries[origin] and ends):
            return []
        search = self._search(self._entries[origin])
        return search.path_to(*ends[search.distance_at(np.array(ends)).argmin()])
