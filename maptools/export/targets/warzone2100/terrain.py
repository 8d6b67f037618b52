"""A sheet's ground as the game's `game.map` and `ttypes.ttp`."""

import numpy as np

from maptools.export.cover import GroundCover
from maptools.export.frame import Frame, levels_over_floor
from maptools.export.targets.warzone2100.textures import choose_textures
from maptools.export.targets.warzone2100.tilesets import TerrainType, Tileset
from maptools.grid.arrays import Ints
from maptools.grid.corners import corner_heights, corners_of
from maptools.sheet.model import Sheet
from maptools.sheet.tiles import Tile

TILE_TYPES = 96
# In the game's units, of which a tile is 128 long.
MAX_HEIGHT = 510
MAX_OPEN_HEIGHT = 380
UNITS_PER_LEVEL = 80
BORDER_RISE = 60
PEAK_FROM_UNITS = 280


def shape_ground(sheet: Sheet, frame: Frame, tileset: Tileset) -> tuple[Ints, Ints]:
    """The height of each corner in the game's units, and the word of each tile, with the border."""
    framed = frame.enclose(sheet)
    heights = np.minimum(frame.pad(_cell_heights(sheet)) + frame.border(sheet) * BORDER_RISE, MAX_HEIGHT)
    corners = corner_heights(heights, [framed.drivable, framed.tiles == Tile.CLIFF])
    corners[corners_of(framed.water)] = 0  # the water's surface follows these, and the game digs the bed itself
    return corners, choose_textures(framed, tileset, corners, GroundCover(sheet, frame))


def terrain_types(tileset: Tileset) -> Ints:
    """The type of each tile number."""
    types = np.full(TILE_TYPES, TerrainType.EARTH, np.int64)
    types[:3] = tileset.signature
    types[list(tileset.types)] = list(tileset.types.values())
    return types


def _cell_heights(sheet: Sheet) -> Ints:
    """In the game's units. Open ground keeps its proportions, and peaks above it are pressed into the range left."""
    levels = levels_over_floor(sheet)
    top_open = float(levels[sheet.drivable].max())
    units = levels * min(UNITS_PER_LEVEL, MAX_OPEN_HEIGHT / (top_open or 1))
    knee = max(float(units[sheet.drivable].max()), PEAK_FROM_UNITS)
    excess = np.maximum(units - knee, 0)
    room = MAX_HEIGHT - knee
    return np.asarray(np.rint(units - excess + room * excess / (excess + room)), np.int64)
