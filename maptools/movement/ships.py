"""A map's docks: whose they are, and which ships can sail between them."""

from collections import Counter

import numpy as np

from maptools.game.model import DOCK
from maptools.grid.arrays import CORNERS, SIDES
from maptools.limits import MAX_STARTS
from maptools.movement.network import Network
from maptools.movement.travel_table import TravelTable
from maptools.sheet.model import Sheet
from maptools.sheet.records import Item, Start


def largest_ships(sheet: Sheet) -> dict[Item, str | None]:
    """For each dock, the domain of the largest ship that gets from it to another dock."""
    docks = sheet.objects_of(DOCK)
    largest: dict[Item, str | None] = dict.fromkeys(docks)
    if len(docks) < 2:
        return largest
    for ship in sheet.game.ships:
        waters = Network(sheet, ship)
        seas = [waters.land_of(dock) for dock in docks]
        docks_on = Counter(seas)
        largest |= {dock: ship for dock, sea in zip(docks, seas, strict=True) if sea and docks_on[sea] > 1}
    return largest


def docks_as_starts(ground: Network) -> list[Start]:
    """The docks as starts for ships, numbered from 1, team by team.

    A dock belongs to the team that drives to its shore first. One that teams tie for, or that none drives to, is left
    out. If none can be driven to, they go by straight distance.
    """
    sheet = ground.sheet
    docks = sheet.objects_of(DOCK)
    starts = sheet.starts
    offsets = ((0, 0), *SIDES, *CORNERS)
    shores = [Item(x=dock.x + dx, y=dock.y + dy) for dock in docks for dx, dy in offsets]
    to_shores = TravelTable(ground, starts, shores).cells
    travel = to_shores.reshape(len(starts), len(docks), len(offsets)).min(axis=2)
    if not np.isfinite(travel).any():
        squares = [[(dock.x - start.x) ** 2 + (dock.y - start.y) ** 2 for dock in docks] for start in starts]
        travel = np.reshape(squares, travel.shape)
    owned: dict[int | str, list[Item]] = {team: [] for team in sheet.teams}
    least = travel.min(axis=0, initial=np.inf)
    for column in np.argsort(least, kind="stable"):
        first = {starts[row].team for row in np.flatnonzero(travel[:, column] == least[column])}
        if len(first) == 1 and np.isfinite(least[column]):
            owned[first.pop()].append(docks[column])
    most_a_team = max(MAX_STARTS // len(owned), 1)
    listed = [(team, dock) for team, own in owned.items() for dock in own[:most_a_team]]
    return [Start(number, team, dock.x, dock.y) for number, (team, dock) in enumerate(listed, 1)]
