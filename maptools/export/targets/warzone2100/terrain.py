"""A sheet's ground as the game's `game.map` and `ttypes.ttp`."""

import struct

import numpy as np

from maptools.export.placing import levels_over_floor
from maptools.export.targets.warzone2100.gateways import find_gateways
from maptools.export.targets.warzone2100.textures import choose_textures
from maptools.export.targets.warzone2100.tilesets import TerrainType, Tileset
from maptools.export.variation import Variation
from maptools.grid.arrays import Ints, Mask
from maptools.grid.corners import corner_heights, corners_of
from maptools.rules.engine import padding
from maptools.sheet.model import Sheet
from maptools.sheet.tiles import Tile

TILE_TYPES = 96
# In the game's units, of which a tile is 128 long.
MAX_HEIGHT = 510
MAX_OPEN_HEIGHT = 380
UNITS_PER_LEVEL = 80
BORDER_RISE = 60
PEAK_FROM_UNITS = 280


def map_file(sheet: Sheet, tileset: Tileset, variation: Variation) -> bytes:
    border = padding(sheet)
    margins = [(tiles, tiles) for tiles in border[::-1]]
    outside = np.pad(np.zeros(sheet.shape, bool), margins, constant_values=True)
    padded = _with_border(sheet, margins, outside)
    heights = np.minimum(np.pad(_cell_heights(sheet), margins, "edge") + outside * BORDER_RISE, MAX_HEIGHT)
    corners = corner_heights(heights, [padded.drivable, padded.tiles == Tile.CLIFF])
    corners[corners_of(padded.water)] = 0  # the water's surface follows these, and the game digs the bed itself

    records = np.stack([choose_textures(padded, tileset, corners, variation), corners[:-1, :-1]], axis=-1).astype("<u2")
    gateways = np.array(find_gateways(sheet, variation.symmetry), np.int64).reshape(-1, 2) + border
    return (
        struct.pack("<4s3I", b"map ", 40, padded.width, padded.height)
        + records.tobytes()
        + struct.pack("<2I", 1, len(gateways) // 2)
        + gateways.astype(np.uint8).tobytes()
    )


def types_file(tileset: Tileset) -> bytes:
    types = np.full(TILE_TYPES, TerrainType.EARTH, "<u2")
    types[:3] = tileset.signature
    types[list(tileset.types)] = list(tileset.types.values())
    return struct.pack("<4s2I", b"ttyp", 8, TILE_TYPES) + types.tobytes()


def _with_border(sheet: Sheet, margins: list[tuple[int, int]], outside: Mask) -> Sheet:
    """The sheet's grids and props, with its edge carried on as water or cliff."""
    grids = {"tiles": sheet.tiles, "terrain": sheet.terrain, "paint": sheet.paint}
    padded = {name: np.pad(grid, margins, "edge") for name, grid in grids.items()}
    padded["tiles"][outside & (padded["tiles"] != Tile.WATER)] = Tile.CLIFF
    (top, _), (left, _) = margins
    props = [prop.to_json() | {"x": prop.x + left, "y": prop.y + top} for prop in sheet.props]
    steps = np.pad(sheet.steps, margins) + np.uint8(ord("0"))
    return sheet.with_fields(**padded, props=props, heightmap=None, cliffLevels=steps)


def _cell_heights(sheet: Sheet) -> Ints:
    """In the game's units. Open ground keeps its proportions, and peaks above it are pressed into the range left."""
    levels = levels_over_floor(sheet)
    top_open = float(levels[sheet.drivable].max())
    units = levels * min(UNITS_PER_LEVEL, MAX_OPEN_HEIGHT / (top_open or 1))
    knee = max(float(units[sheet.drivable].max()), PEAK_FROM_UNITS)
    excess = np.maximum(units - knee, 0)
    room = MAX_HEIGHT - knee
    return np.asarray(np.rint(units - excess + room * excess / (excess + room)), np.int64)
