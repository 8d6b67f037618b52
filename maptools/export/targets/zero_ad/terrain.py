"""A sheet's ground, refitted for a game in which only slope and depth stop a unit.

A cell is 2x2 tiles. The corner in its middle belongs to no other cell, so moving that one corner blocks a cliff cell
and leaves its neighbours as they are. Heights are integers in the game's own steps, which keeps them symmetric.
"""

import math
import struct

import numpy as np

from maptools.export.cover import GroundCover
from maptools.export.frame import Frame, levels_over_floor
from maptools.export.targets.zero_ad.biomes import Look
from maptools.export.targets.zero_ad.textures import choose_textures
from maptools.grid.arrays import Ints, Mask, dilate
from maptools.grid.corners import cells_at_corners, cells_to_tiles, corner_heights, corners_of, four_corners
from maptools.grid.fields import LEAST_BLUR, blur
from maptools.sheet.model import Sheet

TILE_M = 4
TILES_PER_CELL = 2
PATCH_TILES = 16
STEPS_PER_METRE = 92
CELL_M = TILE_M * TILES_PER_CELL
PATCH_CELLS = PATCH_TILES // TILES_PER_CELL
BORDER_CELLS = 2  # the outer 3 tiles are impassable
WATER_M = 30
# The game stops a unit at a rise of over 4 m within a tile, and at over 2 m of water.
MAX_OPEN_RISE_M = 3.9
MIN_WALL_M = 4.2
# A bank that does not shelve is the sum of these: a wall to walkers, and under the 5 m that a dock can be built on.
FREEBOARD_M = 1.5
MIN_DEPTH_M = 2.8
METRES_PER_LEVEL = 6
LAND_LIFT_M = 0.9
MAX_HEIGHT_M = 600
MAX_DEPTH_M = 25
BORDER_RISE_M = 8
# Water deepens gently past this depth of the sheet's, which is its depth beside land.
SHORE_DEPTH_M = 3
DEPTH_SHARE = 0.4
# A shelving shore is sunk at capes and raised in bays, so that the waterline cuts across the steps of the grid.
# It stays within wading depth, and so low that all round the middle of a water cell is too deep.
SHELF_RANGE_M = (-1.8, 0.25)
SHELF_RISE_M = 10  # from no land nearby to nothing but land
WATERLINE_SHARE = 0.45  # of water nearby
SHELF_BLUR_TILES = 1.5  # more would reach past the border
ROUNDING_PASSES = 2
PIT_COST = 3  # of sinking a corner below all its neighbours, where any other move costs 1


def frame_around(sheet: Sheet) -> Frame:
    """The game's map is a square of whole patches."""
    side = math.ceil((max(sheet.shape) + 2 * BORDER_CELLS) / PATCH_CELLS) * PATCH_CELLS
    return Frame.centred(sheet.shape, (side, side))


def position_m(sheet: Sheet, x: float, y: float) -> tuple[float, float]:
    """The game's x and z, which runs against the rows."""
    frame = frame_around(sheet)
    from_west = frame.left + x + 0.5
    from_south = frame.bottom + sheet.height - y - 0.5
    return round(from_west * CELL_M, 3), round(from_south * CELL_M, 3)


def terrain_file(sheet: Sheet, look: Look) -> bytes:
    frame = frame_around(sheet)
    framed = frame.enclose(sheet)
    border = frame.border(sheet)
    void = ~dilate(dilate(~border, corners=True), corners=True)
    water = framed.water & ~void
    cliff = ~framed.drivable & ~water
    # Only the rim of closed ground need block, so a summit or a lake of lava may lie flat within it.
    rims = cliff & (border | dilate(~cliff, corners=True))

    heights = frame.pad(_cell_heights(sheet)) + (cliff & border) * _steps(BORDER_RISE_M)
    beach = frame.pad(sheet.drivable & ~sheet.barricaded & ~sheet.mask("bridge"), "constant")
    # The corner of a cliff that juts into open ground parts nothing, so its tile is a gentle foot.
    feet = rims & four_corners(cells_at_corners(beach).sum(axis=0) == 3)
    feet &= ~feet.all(axis=0)
    corners = _fit_corners(heights, water, cliff, beach, feet)
    _raise_crags(corners, rims, feet)

    textures, names = choose_textures(framed, void, look, GroundCover(sheet, frame, TILES_PER_CELL))
    return _encode(corners + _steps(WATER_M), textures, names)


def _steps(metres: float) -> int:
    return round(metres * STEPS_PER_METRE)


def _cell_heights(sheet: Sheet) -> Ints:
    """Over the water's surface. Every water cell is too deep to wade, fords too."""
    levels = levels_over_floor(sheet)
    metres_per_level = min(METRES_PER_LEVEL, MAX_HEIGHT_M / (levels.max() or 1))
    land = np.maximum(levels * metres_per_level + LAND_LIFT_M, FREEBOARD_M)
    depth = MIN_DEPTH_M + (sheet.water_level - sheet.heights - SHORE_DEPTH_M) * DEPTH_SHARE
    metres = np.where(sheet.water, -np.clip(depth, MIN_DEPTH_M, MAX_DEPTH_M), land)
    return np.asarray(np.rint(metres * STEPS_PER_METRE), np.int64)


def _fit_corners(heights: Ints, water: Mask, cliff: Mask, beach: Mask, feet: Mask) -> Ints:
    """No open tile is too steep, nor any of the `feet`, which are [tile of a cell, y, x]."""
    open_cells = ~water & ~cliff
    corners = corner_heights(heights, [open_cells, water, cliff], TILES_PER_CELL)
    dry = corners_of(~water, TILES_PER_CELL)
    corners[dry] = np.maximum(corners[dry], _steps(FREEBOARD_M))
    _shelve(corners, water, beach)
    open_tiles = cells_to_tiles(open_cells, TILES_PER_CELL)
    _round_off(corners, open_tiles, water)
    open_tiles |= feet.reshape(2, 2, *water.shape).transpose(2, 0, 3, 1).reshape(open_tiles.shape)
    unbounded = np.iinfo(np.int32).max
    while True:
        ceilings = np.where(open_tiles, four_corners(corners).min(axis=0) + _steps(MAX_OPEN_RISE_M), unbounded)
        ceiling = four_corners(np.pad(ceilings, 1, constant_values=unbounded)).min(axis=0)
        if (corners <= ceiling).all():
            return corners
        corners = np.minimum(corners, ceiling)


def _shelve(corners: Ints, water: Mask, beach: Mask) -> None:
    """Lower the shore until walkers can wade out to where ships float, as a computer player needs for a dock.

    The middle of every water cell stays too deep, so wading leads only along the shore. The bank stays a wall where
    that could join two lands: beside anything that blocks, in a ditch, and where they touch at a corner.
    """
    amid_water = np.asarray(cells_at_corners(water).all(axis=0))
    wide_water = water & four_corners(amid_water).any(axis=0)
    land = cells_at_corners(cells_to_tiles(beach, TILES_PER_CELL))
    sea = cells_at_corners(cells_to_tiles(wide_water, TILES_PER_CELL))
    north_west, north_east, south_west, south_east = land
    diagonals_alike = (north_west == south_east) & (north_east == south_west)  # all land, all sea, or a pinch
    shore = (land | sea).all(axis=0) & ~diagonals_alike
    bed = dilate(shore, corners=True) & sea.all(axis=0)
    corners[bed] = -_steps(MIN_DEPTH_M)
    wet_share = blur(cells_at_corners(cells_to_tiles(water, TILES_PER_CELL)).mean(axis=0), SHELF_BLUR_TILES)
    shelf_m = np.clip((WATERLINE_SHARE - wet_share[shore]) * SHELF_RISE_M, *SHELF_RANGE_M)
    corners[shore] = np.rint(shelf_m * STEPS_PER_METRE)


def _round_off(corners: Ints, open_tiles: Mask, water: Mask) -> None:
    """Blur cliffs and banks, and heap scree in the nooks of a cliff's foot, so that no slope shows the grid's steps."""
    open_count = cells_at_corners(open_tiles).sum(axis=0)
    wet = corners_of(water, TILES_PER_CELL)
    banks = dilate(wet, corners=True) & (open_count == 4)
    loose = (banks | (open_count <= 1)) & ~wet
    # Open ground stays dry, and sinks by no more than a walker can climb.
    lowest = np.maximum((open_count > 0) * (corners - _steps(MAX_OPEN_RISE_M)), _steps(SHELF_RANGE_M[1]))
    for _ in range(ROUNDING_PASSES):
        corners[loose] = np.rint(blur(corners, LEAST_BLUR).clip(lowest))[loose]


def _raise_crags(corners: Ints, walls: Mask, feet: Mask) -> None:
    """Move the middle of each wall cell, as little as will do, until its tiles are too steep, but for the `feet`."""
    middles = corners[1::2, 1::2]
    side = len(walls)
    wall = _steps(MIN_WALL_M)

    def at(row: int, column: int) -> Ints:
        return corners[row::2, column::2][:side, :side]

    # For each of a cell's four tiles, its three corners other than the middle.
    others = np.array([[at(row, column), at(row, 1), at(1, column)] for row in (0, 2) for column in (0, 2)])
    low = others.min(axis=1)
    high = others.max(axis=1)
    choices = np.concatenate([middles[None], low + wall, high - wall])
    is_steep = np.maximum(high, choices[:, None]) - np.minimum(low, choices[:, None]) >= wall
    blocks = (is_steep | feet).all(axis=1)
    # A crag is preferred to a pit, which would also flood if it were below the water.
    rise = choices - middles
    cost = abs(rise) * np.where(choices < low.min(axis=0), PIT_COST, 1) + (rise < 0) / 2  # the half breaks a tie
    cost[~blocks | (choices < _steps(FREEBOARD_M))] = np.inf
    middles[walls] = cost.argmin(axis=0).choose(choices)[walls]


def _encode(corners: Ints, textures: Ints, names: list[str]) -> bytes:
    """Rows run from south to north. Where two textures meet, the later spills over the earlier."""
    used, numbers = np.unique(textures[::-1], return_inverse=True)
    patches = len(textures) // PATCH_TILES
    tiles = np.empty(textures.shape, [("texture", "<u2"), ("second", "<u2"), ("priority", "<u4")])
    tiles["texture"] = numbers
    tiles["second"] = 0xFFFF
    tiles["priority"] = numbers
    body = [
        struct.pack("<I", patches),
        corners[::-1].astype("<u2").tobytes(),
        struct.pack("<I", len(used)),
        *(struct.pack("<I", len(names[number])) + names[number].encode() for number in used),
        tiles.reshape(patches, PATCH_TILES, patches, PATCH_TILES).swapaxes(1, 2).tobytes(),
    ]
    return struct.pack("<4s2I", b"PSMP", 7, sum(map(len, body))) + b"".join(body)
