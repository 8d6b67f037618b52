"""A sheet's ground as the game's heights and tiles."""

import numpy as np

from maptools.export.cover import GroundCover
from maptools.export.frame import Frame
from maptools.export.targets.warzone2100.heights import ground_heights
from maptools.export.targets.warzone2100.textures import choose_textures
from maptools.export.targets.warzone2100.tilesets import Tileset
from maptools.grid.arrays import Ints
from maptools.sheet.model import Sheet
from maptools.sheet.props import Family, family_of

YARD_CELLS = 4.5  # the radius of the trodden ground round a start
LOT_CELLS = 1.5  # the same round any other building
TILE_TYPES = 96
EARTH = 2  # the terrain type of all open ground


def shape_ground(sheet: Sheet, frame: Frame, tileset: Tileset) -> tuple[Ints, Ints]:
    """The height of each corner in the game's units, and the word of each tile, with the border."""
    framed = frame.enclose(sheet)
    cover = GroundCover(sheet, frame)
    heights = ground_heights(sheet, frame, framed, cover, tileset.swell_units)
    buildings = [prop for prop in sheet.props if family_of(prop) is Family.STRUCTURE]
    yards = sheet.radius_mask(sheet.starts, YARD_CELLS) | sheet.radius_mask(buildings, LOT_CELLS, square=True)
    yards = frame.pad(sheet.mirror.exact.spread(yards))
    return heights, choose_textures(framed, tileset, heights, cover, yards)


def terrain_types(tileset: Tileset) -> Ints:
    """The type of each tile number."""
    types = np.full(TILE_TYPES, EARTH, np.int64)
    types[:3] = tileset.signature
    types[list(tileset.types)] = list(tileset.types.values())
    return types
