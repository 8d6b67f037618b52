"""The ground that tiers must leave as it is, or leave walkable."""

import math
from dataclasses import dataclass
from typing import Self, Unpack

import numpy as np

from maptools.game.model import Traits
from maptools.grid.arrays import Mask, dilate_octagon
from maptools.grid.mirror import Mirror
from maptools.rules.ruler import settings_for
from maptools.sheet.model import Sheet
from maptools.sheet.props import Family, family_of
from maptools.sheet.tiles import Tile, steep

MIN_PAD_CELLS = 6
MAX_PAD_CELLS = 14
PADS_A_SIDE = 16
PIN_CLEARING_CELLS = 3
RESOURCE_PAD_CELLS = 4
YARD_CELLS = 2.5
PLATEAU_SURROUND_CELLS = 10
VERGE_CELLS = 3  # between open ground and a crag
FEATURE_EDGE_CELLS = 6


@dataclass(frozen=True)
class ProtectedGround:
    """Symmetric masks."""

    fixed: Mask  # keeps its height
    open: Mask  # gets no mountain
    needed: Mask  # is open, and stays in reach
    features: Mask  # ranges would rather go round
    plateaus: Mask
    mountains: Mask

    @classmethod
    def of(cls, sheet: Sheet, mirror: Mirror) -> Self:
        def painted(*names: str, **traits: Unpack[Traits]) -> Mask:
            return sheet.painted(*names, **traits) | sheet.mask(*names, **traits)

        game = sheet.game
        cliffs = sheet.tiles == Tile.CLIFF
        obstacles = painted("lava") | sheet.obstacles
        # These are cliffs only for the drop beside them, so the ground at their foot must not rise.
        ledges = cliffs & (sheet.levels <= game.ground.walk_cap_levels)
        if ledges.any():
            ledges &= steep(sheet.levels, game)
        plateaus = ((sheet.steps > 0) & ~sheet.hills) | sheet.ramps
        mountains = cliffs & ~ledges & ~obstacles & ~plateaus

        pads = mirror.spread(_pads(sheet))
        zones = mirror.spread(sheet.zoned)
        flats = plateaus | painted(relief="level")
        level = (pads | dilate_octagon(flats | ledges, 1)) & ~mountains
        shores = dilate_octagon(sheet.water | obstacles | (sheet.levels < 0), 1)
        fixed = level | shores | zones

        things = sheet.radius_mask((*sheet.objects, *sheet.units), PIN_CLEARING_CELLS)
        things |= sheet.radius_mask(sheet.props, 1)
        ways = painted("road", "rail") | painted(relief="drivable") | (sheet.tiles == Tile.ROAD)
        needed = pads | zones | flats | ways | sheet.water | sheet.hills | mirror.spread(things)
        kept = needed | fixed | dilate_octagon(plateaus, PLATEAU_SURROUND_CELLS - VERGE_CELLS)
        return cls(fixed, kept & sheet.drivable, needed & sheet.drivable, _features(sheet), plateaus, mountains)


def _pads(sheet: Sheet) -> Mask:
    """The ground that is built on: round starts, resources and the buildings of stamps."""
    base = sheet.game.base
    building_reach = base.within_cells + max(base.building_cells) - 0.5
    buildings = [prop for prop in sheet.props if family_of(prop) is Family.STRUCTURE]
    return (
        sheet.radius_mask(sheet.starts, _pad_radius(sheet))
        | sheet.radius_mask(sheet.starts, building_reach, square=True)
        | sheet.radius_mask(sheet.resources, RESOURCE_PAD_CELLS)
        | sheet.radius_mask(buildings, YARD_CELLS)
    )


def _features(sheet: Sheet) -> Mask:
    """Woods, tracks and the like. Far from its edge, a paint is only the ground."""
    game = sheet.game
    features = np.zeros(sheet.shape, bool)
    for name in game.select(natural=True, relief="any"):
        if name in game.surfaces and name != "grass":
            own = sheet.paint == game.code(name)
            if own.any():
                features |= own & dilate_octagon(sheet.drivable & ~own, FEATURE_EDGE_CELLS)
    return features


def _pad_radius(sheet: Sheet) -> float:
    """A pad grows with the map, and always covers the ground that the ruler takes for a base."""
    limits = settings_for(sheet).thresholds
    usual = float(np.clip(min(sheet.shape) / PADS_A_SIDE, MIN_PAD_CELLS, MAX_PAD_CELLS))
    return min(max(usual, limits.base_radius(sheet.cell_m)), math.hypot(*sheet.shape))
