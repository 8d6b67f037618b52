"""The cheapest route between two places."""

import math
from dataclasses import dataclass
from itertools import pairwise

from maptools.errors import InputError
from maptools.grid.arrays import Cell
from maptools.movement.network import Network, Pin
from maptools.sheet.model import Sheet
from maptools.sheet.records import Item, Start

Place = tuple[float, float] | Pin


@dataclass(frozen=True)
class Route:
    """`cost_cells` is the length with each cell weighed by its terrain, so it is `length_cells` in the default game."""

    length_cells: float
    length_m: float
    path: list[Cell]
    cost_cells: float


def find_route(sheet: Sheet, origin: Place, goal: Place, domain: str = "ground") -> Route | None:
    """The cheapest route between two positions or pins, or None. A ship's ends move to the nearest water for it."""
    first, last = (end if isinstance(end, Start | Item) else Item(x=end[0], y=end[1]) for end in (origin, goal))
    for end in (first, last):
        if not sheet.contains(end.x, end.y):
            raise InputError(f"{end.x:.10g},{end.y:.10g} is off the map, which is {sheet.width}x{sheet.height} cells")
    network = Network(sheet.without_bases(), domain)
    if not (network.entry_cells(first) and network.entry_cells(last)):
        return None
    search = network.search([first])
    path = network.path(search, last)
    if not path:
        return None
    length = math.fsum(math.dist(*step) for step in pairwise(path))
    cost = length if network.costs is None else network.travel(search, last)
    return Route(length, length * sheet.cell_m, path, cost)
