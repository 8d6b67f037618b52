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


@dataclass(frozen=True)
class ProtectedGround:
    """Symmetric masks. What is `fixed` keeps its height, and what is `open` gets no mountain and stays in reach."""

    fixed: Mask
    open: Mask
    pads: Mask
    plateaus: Mask
    below_plateaus: Mask
    roads: Mask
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
        ledges = ledges & steep(sheet.levels, game) if ledges.any() else ledges
        plateaus = ((sheet.steps > 0) & ~sheet.hills) | sheet.ramps
        mountains = cliffs & ~ledges & ~obstacles & ~plateaus
        building_reach = game.base.within_cells + max(game.base.building_cells) - 0.5
        pads = sheet.radius_mask(sheet.starts, _pad_radius(sheet))
        if plateaus.any():  # the author has said what lies above what, so a resource stays on its step
            pads |= sheet.radius_mask(sheet.resources, RESOURCE_PAD_CELLS)
        sites = sheet.radius_mask(sheet.starts, building_reach, square=True)
        yards = sheet.radius_mask((prop for prop in sheet.props if family_of(prop) is Family.STRUCTURE), YARD_CELLS)
        level = mirror.spread(pads | sites | yards) | dilate_octagon(plateaus | ledges | painted(relief="level"), 1)
        fixed = dilate_octagon(sheet.water | obstacles | (sheet.levels < 0), 1) | (level & ~mountains)
        fixed |= mirror.spread(sheet.zoned)
        roads = painted("road", "rail") | (sheet.tiles == Tile.ROAD)
        things = sheet.radius_mask((*sheet.objects, *sheet.units), PIN_CLEARING_CELLS)
        things |= sheet.radius_mask(sheet.props, 1)
        below = dilate_octagon(plateaus, PLATEAU_SURROUND_CELLS) if plateaus.any() else plateaus
        kept = fixed | roads | below | painted(relief="drivable") | sheet.hills | mirror.spread(things)
        return cls(fixed, kept & sheet.drivable, mirror.spread(pads), plateaus, below, roads, mountains)


def _pad_radius(sheet: Sheet) -> float:
    """A pad grows with the map, and always covers the ground that the ruler takes for a base."""
    limits = settings_for(sheet).thresholds
    usual = float(np.clip(min(sheet.shape) / PADS_A_SIDE, MIN_PAD_CELLS, MAX_PAD_CELLS))
    return min(max(usual, limits.base_radius(sheet.cell_m)), math.hypot(*sheet.shape))
