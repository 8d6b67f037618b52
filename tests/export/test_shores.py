"""0 A.D.'s shores shelve and its cliffs are rounded, and both still part what the sheet parts."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

from maptools.export.targets.zero_ad.biomes import LOOKS
from maptools.export.targets.zero_ad.terrain import frame_around, terrain_file
from tests.export.kit import ending, files_of, middle, read_zero_ad
from tests.kit import meadow, sheet_of

METRES_A_CELL = 8


def walkable_and_depth(sheet):
    """For each square metre of the sheet, as the game samples it: slope by the tile, and depth at the very spot."""
    files = files_of(sheet_of(meadow()), "0ad")
    files[ending(files, ".pmp")] = terrain_file(sheet, LOOKS[sheet.biome])
    read = read_zero_ad(files)
    frame = frame_around(sheet)
    places = (np.indices(np.multiply(sheet.shape, METRES_A_CELL)) + 0.5) / 4
    places += np.reshape((2 * frame.top, 2 * frame.left), (2, 1, 1))
    depth = read.water - ndimage.map_coordinates(read.heights, places, order=1)
    return ~read.blocked[tuple(places.astype(int))] & (depth <= 2), depth


@settings(max_examples=12)
@given(st.integers(0, 10**6), st.integers(1, 3))
def test_wading_joins_no_two_lands(seed, block):
    paints = np.random.default_rng(seed).choice(list("gswhmzp"), (48, 48), p=[0.3, 0.1, 0.4, 0.05, 0.07, 0.04, 0.04])
    sheet = sheet_of(paints.repeat(block, 0).repeat(block, 1)[:48, :48])
    walkable, _ = walkable_and_depth(sheet)
    walkable &= ~sheet.barricaded.repeat(METRES_A_CELL, 0).repeat(METRES_A_CELL, 1)
    ground = sheet.drivable & ~sheet.barricaded
    in_game = ndimage.label(walkable)[0][4::METRES_A_CELL, 4::METRES_A_CELL]
    on_sheet = ndimage.label(ground)[0]
    assert in_game[ground].all()
    # The middle of a cell is where its four tiles meet.
    has_room = ndimage.binary_erosion(walkable, np.ones((3, 3)))[4::METRES_A_CELL, 4::METRES_A_CELL]
    assert np.array_equal(has_room & np.isin(in_game, in_game[ground]), ground)
    assert len(set(zip(in_game[ground], on_sheet[ground], strict=True))) == len(set(in_game[ground])) == on_sheet.max()


def test_a_walker_can_wade_out_to_where_a_ship_floats():
    walkable, depth = walkable_and_depth(sheet_of(meadow(("w", 30, 0, 49, 63))))
    landings = walkable & (depth >= 1)
    assert landings[16:-16, : 32 * METRES_A_CELL].any(axis=1).all()


@pytest.mark.parametrize("run", [1, 2, 3])
def test_a_slanting_shore_has_no_steps(run):
    grid = meadow()
    ys, xs = np.indices(grid.shape)
    grid[(xs + run * (ys - 36) > 74) & (ys > 36)] = "w"
    _, depth = walkable_and_depth(sheet_of(grid))
    columns = np.arange(52 * METRES_A_CELL, 66 * METRES_A_CELL)
    waterline = (depth[:, columns] > 0).argmax(axis=0) + columns / run
    assert np.ptp(waterline) <= METRES_A_CELL / 2


@pytest.mark.parametrize("paint", "mp")
def test_a_slanting_cliff_has_no_steps_and_its_top_no_crags(paint):
    grid = meadow()
    ys, xs = np.indices(grid.shape)
    grid[abs(xs - 40) + abs(ys - 32) < 22] = paint
    sheet = sheet_of(grid)
    heights = middle(read_zero_ad(files_of(sheet, "0ad")).heights, sheet, 2)
    for across in range(-4, 5):  # each line along the north-west face is level
        along = np.arange(8, 24)
        assert np.ptp(heights[62 - along, 40 + along + across]) < 1.5
    assert abs(np.diff(heights[58:70, 74:86])).max() < 1


@pytest.mark.parametrize("naval", [False, True])
def test_the_mod_suits_any_lobby_and_a_naval_map_is_listed_as_one(naval):
    files = files_of(sheet_of(meadow(("w", 0, 44, 79, 63)), naval=naval), "0ad")
    assert json.loads(files["mod.json"])["ignoreInCompatibilityChecks"] is True
    assert (b'"Keywords": ["naval"]' in files[ending(files, ".xml")]) is naval
