"""Where a scenario's units can stand, and which way they face."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from maptools.grid.arrays import Ints
from maptools.movement.domains import passable
from maptools.sheet.model import Sheet
from maptools.sheet.records import Start, Unit


def units_by_mover(sheet: Sheet) -> dict[str, list[Unit]]:
    """The units that are on the map, by domain. One whose mover the game has disabled is in none."""
    domains = {kind: sheet.game.unit_mover(kind) for kind in {unit.type for unit in sheet.units}}
    groups = defaultdict(list)
    for unit in sheet.units:
        domain = domains[unit.type]
        if domain and sheet.contains(unit.x, unit.y):
            groups[domain].append(unit)
    return groups


def unit_cells(sheet: Sheet, units: Sequence[Unit | Start]) -> tuple[Ints, Ints]:
    """The rows and the columns of the cells that units stand on, to index a grid with."""
    places = np.array([(unit.y, unit.x) for unit in units]).reshape(-1, 2)
    rows, columns = np.clip(np.ceil(places - 0.5), 0, np.subtract(sheet.shape, 1)).astype(int).T
    return rows, columns


def stranded_units(sheet: Sheet) -> list[Unit]:
    """The units on a cell that their mover cannot enter."""
    return [
        units[index]
        for domain, units in units_by_mover(sheet).items()
        for index in np.flatnonzero(~passable(sheet, domain)[unit_cells(sheet, units)])
    ]


def unit_yaw(sheet: Sheet, unit: Unit) -> float:
    """Degrees clockwise from the top: the unit's own heading, or else the eighth of a turn toward the map's middle."""
    if unit.yaw_deg is not None:
        return unit.yaw_deg
    across = (sheet.width - 1) / 2 - unit.x
    up = unit.y - (sheet.height - 1) / 2
    return round(math.degrees(math.atan2(across, up)) / 45) * 45 % 360
