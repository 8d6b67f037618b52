"""Choosing each tile's word: a tile number, with its triangle flip and its clockwise quarter turns in higher bits."""

from collections.abc import Mapping

import numpy as np

from maptools.export.cover import GroundCover
from maptools.export.targets.warzone2100.heights import swells
from maptools.export.targets.warzone2100.tilesets import OTHERS, PAVING, RAMP_TILE, WATER, WATER_TILE, Lanes, Tileset
from maptools.grid.arrays import CORNERS, SIDES, Codes, Ints, Mask, dilate, reduce_neighbours
from maptools.grid.components import Components
from maptools.grid.corners import cells_at_corners, four_corners
from maptools.grid.runs import run_lengths
from maptools.placement.settlements import STREET, plan_lines
from maptools.sheet.model import Sheet
from maptools.sheet.tiles import Tile
from maptools.warzone.ground import QUARTER_TURN, TRIANGLE_FLIP

MIN_FACE_UNITS = 64
SUMMIT_UNITS = (290, 430)  # the heights at which a terrace's ground changes
MAX_LANED_ROAD_CELLS = 6
MIN_LANE_CELLS = 9  # shorter lanes would be a row of dashes on a bend
# The wavelength in cells of each kind of patch, and the standard deviations of noise above which it lies.
PATCHES = ((5, 1.1), (9, 0.15))  # spots, and wide patches in woods, on mountains and along shores
BURIED_STREETS = (14, 1.2)
HOLLOW, CREST = 0.08, 0.85  # of a swell's height
LITTER_SHARE = 0.07  # of wild ground


def choose_textures(sheet: Sheet, tileset: Tileset, corner_heights: Ints, cover: GroundCover, yards: Mask) -> Ints:
    """[y, x], for a sheet that has its border. `corner_heights` has one more row and column."""
    heights = four_corners(corner_heights)
    closed = sheet.tiles == Tile.CLIFF
    # The rim of closed ground is always cliff, so nothing drives to the ground within it.
    faces = closed & (dilate(~closed, corners=True) | (np.ptp(heights, axis=0) >= MIN_FACE_UNITS))
    streets = _streets(sheet, tileset, cover, ~dilate(faces | sheet.water))
    grounds = _cell_grounds(sheet, tileset, heights.max(axis=0), cover, yards | (streets > 0))
    corners = four_corners(_corner_grounds(grounds, sheet.water))
    turns = (4 * cover.chances("textures")).astype(np.int64) * QUARTER_TURN

    plain = _match_tiles(np.stack([grounds] * 4), tileset.open, tileset.overlap, 0)
    land = _match_tiles(corners, tileset.open, tileset.overlap, plain)
    land = np.where(land == plain, _add_decals(plain, sheet, tileset, cover) | turns, land)
    north_west, north_east, south_west, south_east = heights
    # How far each diagonal falls toward the south. They fall opposite ways on a slope to the east or west.
    eastward_fall = north_west - south_east
    westward_fall = north_east - south_west
    ramps = Components(sheet.painted("ramp") & ~dilate(closed))
    runs_across = ramps.total(eastward_fall * westward_fall)[ramps.labels] < 0
    layers = [
        (sheet.water, _shores(corners, tileset)),
        (faces, _cliffs(heights, grounds, tileset, cover)),
        (sheet.tiles == Tile.ROAD, _roads(sheet, tileset, cover)),
        (ramps.mask, RAMP_TILE | runs_across * QUARTER_TURN),
        (streets > 0, streets),
    ]
    textures = np.select([where for where, _ in layers], [tiles for _, tiles in layers], land)
    # A tile is folded along its more level diagonal.
    return np.asarray(textures | (abs(eastward_fall) > abs(westward_fall)) * TRIANGLE_FLIP)


def _cell_grounds(sheet: Sheet, tileset: Tileset, heights: Ints, cover: GroundCover, yards: Mask) -> Codes:
    """Each cell's ground, as an index into `tileset.overlap`."""
    index = tileset.overlap.index
    by_terrain = {name: index(ground) for name, ground in tileset.grounds.items()}
    grounds: Codes = sheet.game.table(by_terrain, by_terrain[OTHERS], np.uint8).take(sheet.terrain)
    wild = sheet.mask(natural=True) & ~sheet.painted("dirt", "rock", "barricade", "ramp")
    # From the game's camera three steps of one ground look like one, so on such a map each has its own.
    bare = (sheet.steps.max() > 1) & (sheet.steps > 0) & wild & ~sheet.painted("forest")
    grounds[bare] = np.take([index(ground) for ground in tileset.steps], sheet.steps[bare] - 1, mode="wrap")
    summits = np.take([index(ground) for ground in tileset.summits], np.digitize(heights, SUMMIT_UNITS))
    grounds[sheet.cliffs] = summits[sheet.cliffs]

    before = grounds.copy()
    spots, wide = cover.patches(PATCHES)
    # The game's light hardly shows a slope, so hollows and crests have grounds of their own.
    swell = swells(cover)
    hollows = (swell < HOLLOW) | ((sheet.cliffs | sheet.mask("forest")) & wide)
    patches = [hollows, swell > CREST, spots]
    if cover.mirror.is_radial:  # small patches would come out unlike in the turned copies
        patches = [cover.mirror.mirror(hollows)]
    for ground, others in tileset.patches.items():
        for patch, other in zip(patches, others, strict=False):
            grounds[(wild | sheet.cliffs) & patch & (before == index(ground))] = index(other)
    wild &= sheet.drivable
    road = sheet.tiles == Tile.ROAD
    grounds[wild & cover.fringe(cover.verge(sheet.cliffs))] = index(tileset.scree)
    beaches = np.take([index(ground) for ground in tileset.beaches], wide)
    shore = wild & cover.verge(sheet.water)
    grounds[shore] = beaches[shore]
    grounds[wild & cover.fringe(yards) & ~spots] = by_terrain[OTHERS]
    grounds[wild & cover.verge(road)] = by_terrain[OTHERS]
    grounds[road] = index(PAVING)
    grounds[sheet.water] = index(WATER)
    return grounds


def _corner_grounds(grounds: Codes, water: Mask) -> Codes:
    """The commonest ground of the four cells at each corner. The later ground wins a tie, and land wins over water."""
    around = cells_at_corners(grounds)
    dry = cells_at_corners(~water)
    votes = (around[:, None] == around).sum(axis=0) * dry
    is_commonest = votes == votes.max(axis=0)
    return np.asarray((around * is_commonest).max(axis=0))


def _match_tiles(corners: Codes, tiles: Mapping[int, str], grounds: str, default: Ints | int) -> Ints:
    """The tile, turned as needed, that has the grounds in `corners` ([corner, y, x]); `default` where none has."""
    table = np.full((len(grounds),) * 4, -1, np.int64)
    for tile, letters in tiles.items():
        square = np.array([grounds.index(letter) for letter in letters]).reshape(2, 2)
        for turns in reversed(range(4)):
            table[tuple(np.rot90(square, -turns).flat)] = tile | turns * QUARTER_TURN
    found = table[tuple(corners)]
    return np.where(found < 0, default, found)


def _add_decals(tiles: Ints, sheet: Sheet, tileset: Tileset, cover: GroundCover) -> Ints:
    """Put a decal under each small prop, and litter on a little of the wild ground.

    No two touch, so the ground round each outvotes its own in the game.
    """
    choices = cover.chances("decals")
    decals = np.zeros_like(tiles)
    littered = (choices < LITTER_SHARE) & sheet.mask(natural=True) & ~sheet.painted("dirt", "ramp")
    picks = (choices[littered] / LITTER_SHARE * len(tileset.litter)).astype(np.int64)
    decals[littered] = np.take(tileset.litter, picks, mode="clip")
    for prop in sheet.props:
        listed = tileset.decals.get(prop.type)
        if listed and sheet.contains(prop.x, prop.y):
            x, y = sheet.cell_under(prop)
            decals[y, x] = listed[int(choices[y, x] * len(listed))]
    decals = cover.mirror.exact.mirror(decals)  # a prop between two cells lies on the same side in every copy
    rank = np.where(decals > 0, choices, 0)
    alone = rank > reduce_neighbours(np.maximum, rank, SIDES + CORNERS, outside=0)
    return np.where(alone, decals, tiles)


def _shores(corners: Codes, tileset: Tileset) -> Ints:
    """Water tiles that meet the ground beside them, or else the usual beach."""
    index = tileset.overlap.index
    beaches = np.where(corners == index(WATER), corners, index(tileset.beaches[0]))
    usual = _match_tiles(beaches, tileset.shores, tileset.overlap, WATER_TILE)
    return _match_tiles(corners, tileset.shores, tileset.overlap, usual)


def _cliffs(heights: Ints, grounds: Codes, tileset: Tileset, cover: GroundCover) -> Ints:
    """Cliff tiles whose strata follow the contours. `heights` is [corner, y, x]."""
    is_high = (2 * heights > heights.max(axis=0) + heights.min(axis=0)).astype(np.uint8)
    sets = [_match_tiles(is_high, tiles, "LH", tileset.saddle) for tiles in tileset.cliffs + tileset.snowy_cliffs]
    is_snowy = np.isin(grounds, [tileset.overlap.index(ground) for ground in tileset.snowy])
    return np.asarray(np.choose((cover.chances("cliffs") < 0.5) + 2 * is_snowy, sets))


def _roads(sheet: Sheet, tileset: Tileset, cover: GroundCover) -> Ints:
    """Paving, with one or two lanes of asphalt down the middle of each straight stretch."""
    asphalt = (sheet.tiles == Tile.ROAD) & ~sheet.mask("cobble")
    lanes = _crossed_lanes(asphalt, asphalt, tileset.lanes, cover)
    return np.where(lanes, lanes, tileset.paving)


def _streets(sheet: Sheet, tileset: Tileset, cover: GroundCover, level: Mask) -> Ints:
    """What is left of a city's grid, and 0 elsewhere."""
    if not tileset.streets:
        return np.zeros(sheet.shape, np.int64)
    [buried] = cover.patches([BURIED_STREETS])
    left = level & sheet.mask(natural=True) & ~sheet.painted("ramp") & ~buried
    rows, columns = plan_lines(sheet.shape, STREET)
    return _crossed_lanes(left & rows, left & columns, tileset.streets, cover)


def _crossed_lanes(east_west: Mask, north_south: Mask, tiles: Lanes, cover: GroundCover) -> Ints:
    straight = np.take(tiles.straight, (cover.chances("lanes") * len(tiles.straight)).astype(np.int64))
    across = _lanes(east_west, straight, tiles.end)
    down = _lanes(north_south.T, straight.T, tiles.end).T
    return np.select([(across > 0) & (down > 0), down > 0], [tiles.crossing, down + QUARTER_TURN], across)


def _lanes(road: Mask, straight: Ints, end: int) -> Ints:
    """The textures of the lanes along the middle of roads that run east to west, and 0 elsewhere."""
    north = run_lengths(road, (0, -1))
    south = run_lengths(road, (0, 1))
    middle = road & (abs(north - south) <= 1) & (north + south - 1 <= MAX_LANED_ROAD_CELLS)
    west = run_lengths(middle, (-1, 0))
    east = run_lengths(middle, (1, 0))
    too_short = west + east - 1 < MIN_LANE_CELLS
    return np.select([too_short, east == 1, west == 1], [0, end, end | 2 * QUARTER_TURN], straight)
