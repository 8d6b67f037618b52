"""Where a scenario's units can stand, and which way they face."""

import math
from collections import defaultdict
from itertools import compress

from maptools.movement.domains import passable
from maptools.sheet.model import Sheet
from maptools.sheet.records import Unit


def units_by_mover(sheet: Sheet) -> dict[str, list[Unit]]:
    """The units that are on the map, by domain. One whose mover the game has disabled is in none."""
    domains = {kind: sheet.game.unit_mover(kind) for kind in {unit.type for unit in sheet.units}}
    groups = defaultdict(list)
    for unit in sheet.units:
        domain = domains[unit.type]
        if domain and sheet.contains(unit.x, unit.y):
            groups[domain].append(unit)
    return groups


def stranded_units(sheet: Sheet) -> list[Unit]:
    """The units on a cell that their mover cannot enter."""
    stranded: list[Unit] = []
    for domain, units in units_by_mover(sheet).items():
        stranded += compress(units, sheet.values_under(~passable(sheet, domain), units))
    return stranded


def unit_yaw(sheet: Sheet, unit: Unit) -> float:
    """Degrees clockwise from the top: the unit's own heading, or else the eighth of a turn toward the map's middle."""
    if unit.yaw_deg is not None:
        return unit.yaw_deg
    across = (sheet.width - 1) / 2 - unit.x
    up = unit.y - (sheet.height - 1) / 2
    return round(math.degrees(math.atan2(across, up)) / 45) * 45 % 360
