"""The cells that each of a game's movers can enter, and what they cost it. A domain is a mover's name."""

import math

import numpy as np

from maptools.game.model import KEEL_CLEARANCE_M
from maptools.game.schema import Mover
from maptools.grid.arrays import Floats, Mask
from maptools.grid.components import Components
from maptools.grid.distance import room_for
from maptools.sheet.model import Sheet
from maptools.sheet.tiles import too_steep_or_high

LANDING_DEPTH_M = 5


def passable(sheet: Sheet, domain: str = "ground") -> Mask:
    """The cells that a mover can enter. Barricades and buildings stop all that do not fly; see `Sheet.cleared`."""
    mover = sheet.game.mover(domain)
    if mover.flies:
        return np.ones(sheet.shape, bool)
    return open_terrain(sheet, mover) & ~sheet.obstructed


def open_terrain(sheet: Sheet, mover: Mover) -> Mask:
    """The cells that a mover which does not fly could enter, if nothing stood on them."""
    if mover.draft_m is not None:
        deep = sheet.water & (_depth_cm(sheet) >= round((mover.draft_m + KEEL_CLEARANCE_M) * 100))
        return room_for(deep, max(math.ceil(mover.beam_m / sheet.cell_m), 1))
    open_cells = sheet.drivable
    if mover.wading_depth_m:
        open_cells = open_cells | _water_within(sheet, mover.wading_depth_m)
    return open_cells | _crossed(sheet, mover.crosses) if mover.crosses else open_cells


def _crossed(sheet: Sheet, terrains: tuple[str, ...]) -> Mask:
    """The cells of these terrains, except where they lie on a cliff. Mountains are nothing but cliff."""
    named = sheet.mask(*terrains) | sheet.painted(*terrains)
    wet = sheet.water if "water" in terrains else sheet.water & named
    dry = named & ~sheet.water & ~sheet.drivable
    if not dry.any():
        return wet
    cliffs = too_steep_or_high(sheet.levels, sheet.game, walk_cap=sheet.has_walk_cap)
    return wet | (dry & (sheet.painted("mountain") | (sheet.obstacles & ~cliffs)))


def cell_costs(sheet: Sheet, domain: str = "ground") -> Floats | None:
    """What each cell costs the mover, or None if every cell costs 1."""
    game = sheet.game
    costs = game.mover(domain).cost
    if not costs:
        return None
    grid: Floats = game.table(costs, 1, float).take(sheet.terrain)
    # A cost for hills or ramps goes by the paint, since their terrain is grass or dirt.
    for name, cost in costs.items():
        if game.terrains[name].becomes:
            grid[sheet.painted(name)] = cost
    return None if (grid == 1).all() else grid


def ferry_reach(sheet: Sheet) -> Mask:
    """Where vehicles get to on a naval map, whose ferries carry them and put them ashore through the shallows."""
    sea = np.zeros(sheet.shape, bool)
    for domain, mover in sheet.game.movers.items():
        if mover.ferries:
            sea |= passable(sheet, domain)
    shallows = Components(_water_within(sheet, LANDING_DEPTH_M))
    return passable(sheet) | sea | shallows.touching(sea & sheet.water).take(shallows.labels)


def _water_within(sheet: Sheet, depth_m: float) -> Mask:
    return sheet.water & (_depth_cm(sheet) <= depth_m * 100)


def _depth_cm(sheet: Sheet) -> Floats:
    return np.rint((sheet.water_level - sheet.heights) * 100)
