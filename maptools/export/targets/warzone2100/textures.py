"""Choosing each tile's texture. A texture is a tile number, with its clockwise quarter turns in two higher bits."""

import math
from collections.abc import Mapping

import numpy as np

from maptools.export.targets.warzone2100.tilesets import OTHERS, PAVING, WATER, WATER_TILE, Tileset
from maptools.export.variation import Variation
from maptools.grid.arrays import CORNERS, SIDES, Codes, Ints, Mask, dilate, dilate_octagon, reduce_neighbours
from maptools.grid.corners import cells_at_corners, four_corners
from maptools.sheet.model import Sheet
from maptools.sheet.tiles import Tile

QUARTER_TURN = 0x1000
MIN_FACE_FALL_UNITS = 24
MAX_LANED_ROAD_CELLS = 6
MIN_LANE_CELLS = 3
# The wavelength in cells of each kind of patch, and the standard deviations of noise above which it lies.
PATCHES = ((7, 1.15), (4, 1.5))
LITTER_SHARE = 0.07  # of wild ground


def choose_textures(sheet: Sheet, tileset: Tileset, corner_heights: Ints, variation: Variation) -> Ints:
    """[y, x], for a sheet that has its border. `corner_heights` has one more row and column."""
    road = sheet.tiles == Tile.ROAD
    cliff = sheet.tiles == Tile.CLIFF
    grounds = _cell_grounds(sheet, tileset, variation)
    corners = _corner_grounds(grounds, sheet.water)
    luck = variation.uniform("textures", sheet.shape)
    turns = (luck * 4).astype(np.int64) * QUARTER_TURN

    plain = _match_tiles(np.stack([grounds] * 4), tileset.open, tileset.overlap, 0)
    land = _match_tiles(four_corners(corners), tileset.open, tileset.overlap, plain)
    land = np.where(land == plain, _add_decals(plain, sheet, tileset, variation) | turns, land)
    shores = _match_tiles(four_corners(corners), tileset.shores, tileset.overlap, WATER_TILE)
    return np.select(
        [sheet.water, cliff & sheet.mask("forest", drivable=False), cliff, road],
        [shores, tileset.wood_floor | turns, _cliffs(sheet, tileset, corner_heights), _roads(sheet, tileset)],
        land,
    )


def _cell_grounds(sheet: Sheet, tileset: Tileset, variation: Variation) -> Codes:
    """Each cell's ground, as an index into `tileset.overlap`."""
    index = tileset.overlap.index
    by_terrain = {name: index(ground) for name, ground in tileset.grounds.items()}
    grounds: Codes = sheet.game.table(by_terrain, by_terrain[OTHERS], np.uint8).take(sheet.terrain)
    wild = sheet.mask(natural=True) & ~sheet.painted("dirt", "rock", "barricade", "ramp")
    # From the game's camera three steps of one ground look like one, so on such a map each has its own.
    if sheet.steps.max() > 1:
        bare = (sheet.steps > 0) & wild & ~sheet.painted("forest")
        grounds[bare] = np.take([index(ground) for ground in tileset.steps], sheet.steps[bare] - 1, mode="wrap")
        wild &= ~bare

    before = grounds.copy()
    for number, (wavelength_cells, threshold) in enumerate(PATCHES):
        # The floor of a wood is more often bare.
        patch = wild & (
            variation.clouds(f"patch {number}", wavelength_cells, sheet.shape) + sheet.mask("forest") * (1 - number)
            > threshold
        )
        for ground, others in tileset.patches.items():
            grounds[patch & (before == index(ground))] = index(others[number])
    ragged = variation.clouds("edges", 5, sheet.shape)
    grounds[wild & dilate(sheet.cliffs | sheet.water, corners=True) & (ragged > 0)] = index(tileset.scree)
    road = sheet.tiles == Tile.ROAD
    grounds[wild & dilate(road, corners=True)] = by_terrain[OTHERS]
    grounds[road] = index(PAVING)
    grounds[sheet.water] = index(WATER)
    return grounds


def _corner_grounds(grounds: Codes, water: Mask) -> Codes:
    """The commonest ground of the four cells at each corner. The later ground wins a tie, and land wins over water."""
    around = cells_at_corners(grounds)
    dry = cells_at_corners(~water)
    votes = (around[:, None] == around).sum(axis=0) * dry
    return np.asarray((votes * 256 + around).max(axis=0) % 256, np.uint8)


def _match_tiles(corners: Codes, tiles: Mapping[int, str], grounds: str, default: Ints | int) -> Ints:
    """The tile, turned as needed, that has the grounds in `corners` ([corner, y, x]); `default` where none has."""
    table = np.full((len(grounds),) * 4, -1, np.int64)
    for tile, letters in tiles.items():
        square = np.array([grounds.index(letter) for letter in letters]).reshape(2, 2)
        for turns in reversed(range(4)):
            table[tuple(np.rot90(square, -turns).flat)] = tile | turns * QUARTER_TURN
    found = table[tuple(corners)]
    return np.where(found < 0, default, found)


def _add_decals(tiles: Ints, sheet: Sheet, tileset: Tileset, variation: Variation) -> Ints:
    """Put a decal under each small prop, and litter on a little of the wild ground.

    No two touch, so the ground round each outvotes its own in the game.
    """
    choices = variation.uniform("decals", sheet.shape)
    decals = np.zeros_like(tiles)
    littered = (choices < LITTER_SHARE) & sheet.mask(natural=True) & ~sheet.painted("dirt", "ramp")
    picks = (choices[littered] / LITTER_SHARE * len(tileset.litter)).astype(np.int64)
    decals[littered] = np.take(tileset.litter, picks, mode="clip")
    for prop in sheet.props:
        x = math.floor(prop.x + 0.5)
        y = math.floor(prop.y + 0.5)
        listed = tileset.decals.get(prop.type)
        if listed and 0 <= x < sheet.width and 0 <= y < sheet.height:
            decals[y, x] = listed[int(choices[y, x] * len(listed))]
    decals = variation.symmetry.mirror(decals)
    rank = np.where(decals > 0, choices, 0)
    alone = rank > reduce_neighbours(np.maximum, rank, SIDES + CORNERS, outside=0)
    return np.where(alone, decals, tiles)


def _cliffs(sheet: Sheet, tileset: Tileset, corner_heights: Ints) -> Ints:
    """Strata follow the contours. They would look woven on the level top of a mountain, so that is plain."""
    face, bend, top = np.moveaxis(
        sheet.game.table(tileset.cliffs, tileset.cliffs[OTHERS], np.int64)[sheet.terrain], -1, 0
    )
    north_west, north_east, south_west, south_east = four_corners(corner_heights)
    east = north_west + south_west - north_east - south_east
    south = north_west + north_east - south_west - south_east
    steep = np.maximum(abs(east), abs(south))
    gentle = np.minimum(abs(east), abs(south))
    # A bend curves round its highest corner.
    bend_turns = np.select([(east < 0) & (south > 0), (east < 0) & (south < 0), south < 0], [0, 1, 2], 3)
    level = ~dilate_octagon(sheet.tiles != Tile.CLIFF, 2) & (steep < 2 * MIN_FACE_FALL_UNITS)
    textures: Ints = np.select(
        [level, 3 * gentle > 2 * steep],
        [top, bend | bend_turns * QUARTER_TURN],
        face | (abs(east) > abs(south)) * QUARTER_TURN,
    )
    return textures


def _roads(sheet: Sheet, tileset: Tileset) -> Ints:
    """Paving, with one or two lanes of asphalt down the middle of each straight stretch."""
    road = sheet.tiles == Tile.ROAD
    tiles = np.full(sheet.shape, tileset.paving)
    asphalt = road & ~sheet.mask("cobble")
    along, along_ends = _lanes(asphalt)
    down, down_ends = _lanes(asphalt.T)
    for lanes, ends, turns in ((along & ~down.T, along_ends, 0), (down.T & ~along, down_ends.T, 1)):
        pieces = np.where(ends, tileset.lane_end, tileset.lane) | (turns + 2 * (ends < 0)) * QUARTER_TURN
        tiles[lanes] = pieces[lanes]
    return tiles


def _lanes(road: Mask) -> tuple[Mask, Ints]:
    """The middle cells of roads that run east to west; and +1 at the east end of each run, -1 at its west end."""
    north, south = (run.T for run in _run_lengths(road.T))
    middle = road & (abs(north - south) <= 1) & (north + south - 1 <= MAX_LANED_ROAD_CELLS)
    west, east = _run_lengths(middle)
    return west + east - 1 >= MIN_LANE_CELLS, (east == 1).astype(np.int64) - (west == 1)


def _run_lengths(mask: Mask) -> tuple[Ints, Ints]:
    """For each cell of the mask, how far its row runs on to the west and to the east, itself included."""

    def from_west(cells: Mask) -> Ints:
        count = cells.cumsum(axis=1)
        return np.asarray(count - np.maximum.accumulate(count * ~cells, axis=1))

    return from_west(mask), from_west(mask[:, ::-1])[:, ::-1]
