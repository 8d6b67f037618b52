"""Travel from each of some pins to each of some others."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from maptools.grid.arrays import Cell, Floats
from maptools.grid.subgoals import SubgoalGraph, SubgoalSearch
from maptools.grid.travel import Search, TravelGraph
from maptools.movement.network import Network, Pin

# Searches are kept for their routes, as long as together they cover no more cells than this.
MAX_KEPT_CELLS = 2**23


class TravelTable:
    """One search from each origin. Travel is in cells, weighed by cost, and infinite where there is no way."""

    def __init__(self, network: Network, origins: Sequence[Pin], goals: Sequence[Pin]) -> None:
        self.network = network
        self.origins = origins
        self.goals = goals
        self._entries = {pin: network.entry_cells(pin) for pin in (*origins, *goals)}
        max_kept = None if network.costs is None else max(MAX_KEPT_CELLS // network.open_cells.size, 1)
        self._search = lru_cache(max_kept)(self._search_from)

    @cached_property
    def _graph(self) -> SubgoalGraph | TravelGraph:
        if self.network.costs is not None:
            return self.network.graph
        return SubgoalGraph(self.network.open_cells, [cell for cells in self._entries.values() for cell in cells])

    def _search_from(self, origin: Pin) -> SubgoalSearch | Search:
        return self._graph.search(self._entries[origin])

    @cached_property
    def cells(self) -> Floats:
        """The travel, [origin, goal]."""
        table = np.full((len(self.origins), len(self.goals)), np.inf)
        ends = np.array([cell for goal in self.goals for cell in self._entries[goal]])
        columns = np.repeat(np.arange(len(self.goals)), [len(self._entries[goal]) for goal in self.goals])
        for row, origin in zip(table, self.origins, strict=True):
            if len(ends) and self._entries[origin]:
                np.minimum.at(row, columns, self._search(origin).distance_at(ends))
        return table

    def route(self, origin: Pin, goal: Pin) -> list[Cell]:
        """The cells of a shortest route; empty when there is none."""
        ends = self._entries[goal]
        if not (self._entries[origin] and ends):
            return []
        search = self._search(origin)
        return search.path_to(*ends[search.distance_at(np.array(ends)).argmin()])
