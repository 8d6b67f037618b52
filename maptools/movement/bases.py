"""The room that a start has to build in."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from maptools.game.schema import Base
from maptools.grid.arrays import Floats, Mask, Shape, Window, cell_under, nonzero, window
from maptools.grid.components import Components
from maptools.grid.distance import room_for
from maptools.sheet.model import Sheet
from maptools.sheet.records import Item, Start

LEVEL_RELIEF_LEVELS = 0.1
WAY_OUT_LENGTH_CELLS = 8


def disc_round(pin: Start | Item, radius: float, shape: Shape) -> tuple[Window, Mask]:
    """A window of a grid of this shape, and which of its cells are within `radius` of a pin."""
    area, across, down = _offsets(pin, radius, shape)
    return area, across * across + down * down <= radius * radius


def base_reach(base: Base) -> int:
    """How many cells from a start the ground can matter to `building_fits`."""
    return max(WAY_OUT_LENGTH_CELLS, base.within_cells + max(base.building_cells))


def has_building_site(sheet: Sheet, start: Start, solid: Mask) -> bool:
    """`building_fits` on a sheet, where nothing is built on the `solid` cells."""
    return building_fits(sheet.game.base, start, sheet.drivable, sheet.buildable & ~solid, sheet.levels)


def building_fits(base: Base, start: Start, drivable: Mask, buildable: Mask, levels: Floats) -> bool:
    """Whether a level building fits beside the start, with a wide enough way from it out of the base."""
    area, across, down = _offsets(start, base_reach(base) + 1, levels.shape)
    offset = np.maximum(abs(across), abs(down))
    lanes = Components(room_for(drivable[area], base.way_out_cells))
    at_home = room_for(offset < min(WAY_OUT_LENGTH_CELLS, offset.max()), base.way_out_cells)
    leads_out = lanes.holding(~at_home)
    for width, height in (base.building_cells, base.building_cells[::-1]):
        too_far = room_for(offset > base.within_cells, width, height)
        ys, xs = nonzero(room_for(buildable[area] & (offset >= 1), width, height) & ~too_far & leads_out)
        if len(ys):
            sites = sliding_window_view(levels[area], (height, width))[ys - height // 2, xs - width // 2]
            if np.ptp(sites, axis=(1, 2)).min() <= LEVEL_RELIEF_LEVELS:
                return True
    return False


def _offsets(pin: Start | Item, radius: float, shape: Shape) -> tuple[Window, Floats, Floats]:
    """A window that holds everything within `radius` of a pin, and each cell's offsets across and down from it."""
    rows, columns = window(*cell_under(pin.x, pin.y), math.ceil(radius) + 1)
    across = np.arange(shape[1], dtype=float)[columns] - pin.x
    down = np.arange(shape[0], dtype=float)[rows, None] - pin.y
    return (rows, columns), across, down
