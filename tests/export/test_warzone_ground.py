"""The shape of the ground in Warzone: terraces, bumps and the tiles on them."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import ndimage

from maptools import InputError
from maptools.export.frame import Frame
from maptools.export.targets.warzone2100.terrain import shape_ground, terrain_types
from maptools.export.targets.warzone2100.tilesets import RAMP_TILE, TILESETS
from maptools.grid.corners import corners_of, four_corners
from maptools.grid.mirror import EXACT_MIRRORS, Mirror
from maptools.sheet.tiles import Tile
from tests.export.kit import classes_of, example, has_tiles_of
from tests.kit import meadow, sheet_of, stroked

SIDE = 40
BLOCK = np.ones((3, 3))
place = st.integers(0, SIDE - 1)
strokes = st.tuples(st.sampled_from("wmmmlpurf"), place, place, st.integers(0, 16), st.integers(0, 16))


@st.composite
def mountainous_maps(draw):
    mirror = draw(st.sampled_from([*EXACT_MIRRORS, Mirror.RADIAL6]))
    patches = [(paint, x, y, x + wide, y + tall) for paint, x, y, wide, tall in draw(st.lists(strokes, max_size=10))]
    grid = stroked(np.full((SIDE, SIDE), "g"), *patches, ("g", 3, 14, 9, 19), ("S", 6, 17))
    options = {"biome": draw(st.sampled_from(list(TILESETS))), "relief": draw(st.booleans())}
    try:
        sheet = sheet_of(grid, mirror=mirror, full_canvas=mirror in EXACT_MIRRORS[1:], **options)
    except InputError:
        assume(False)
    return sheet.with_fields(id=draw(st.text("abc", min_size=1, max_size=3)))


def shaped(sheet, border=0):
    """The heights of the corners, and the words and the classes of the tiles."""
    tileset = TILESETS[sheet.biome]
    heights, words = shape_ground(sheet, Frame(*[border] * 4), tileset)
    return heights, words, classes_of(terrain_types(tileset)[words & 0x1FF])


def rises(heights):
    return np.ptp(four_corners(heights), axis=0)


@settings(max_examples=40)
@given(mountainous_maps(), st.sampled_from([0, 1, 3]))
def test_terraces_keep_the_reach_and_the_mirror(sheet, border):
    heights, words, classes = shaped(sheet, border)
    assert has_tiles_of(classes, sheet)
    for unblocked in (classes != Tile.CLIFF, np.isin(classes, (Tile.OPEN, Tile.ROAD))):
        reached = ndimage.binary_propagation(np.pad(sheet.drivable, border), BLOCK, unblocked)
        assert np.array_equal(reached & (classes != Tile.WATER), np.pad(sheet.drivable, border))
    assert all(sheet.mirror.holds(grid) for grid in (heights, classes))
    assert heights.min() >= 0
    assert heights.max() <= 510
    assert not heights[corners_of(classes == Tile.WATER)].any()
    buried = ndimage.binary_erosion(classes == Tile.CLIFF, BLOCK)
    assert (rises(heights)[buried] >= 64).all()
    again = shaped(sheet.with_fields(), border)
    assert np.array_equal(heights, again[0])
    assert np.array_equal(words, again[1])


@pytest.mark.parametrize("name", ["two-bridges", "four-mesas"])
def test_an_example_has_the_figures_of_the_games_own_maps(name):
    heights, words, classes = shaped(example(name), border=3)
    cliff, rise = classes == Tile.CLIFF, rises(heights)
    assert (rise[cliff] < 32).mean() < 0.05
    assert ndimage.binary_erosion(cliff, BLOCK).sum() < 0.05 * cliff.sum()
    assert np.median(rise[cliff]) > 120
    bumps = abs(ndimage.laplace(heights))[:-1, :-1]
    assert 7 < bumps[ndimage.binary_erosion(classes == Tile.OPEN, BLOCK)].mean() < 25
    # A tile with one high corner is folded across the other diagonal, which the flip makes north-east to south-west.
    high = four_corners(heights) > four_corners(heights).min(axis=0) + rise / 3
    alone = cliff & (high.sum(axis=0) == 1)
    assert alone.sum() > 100
    assert np.array_equal((words & 0x0800 > 0)[alone], (high[0] | high[3])[alone])


def test_open_ground_is_uneven_but_level_under_bases_and_oil():
    sheet = sheet_of(meadow(("O", 40, 50)))
    rise = rises(shaped(sheet)[0])
    assert not rise[sheet.radius_mask(sheet.starts, 6) | sheet.radius_mask(sheet.objects, 1, square=True)].any()
    assert (rise > 0).mean() > 0.7
    assert np.median(rise) > 20
    assert rise.max() <= 50  # the steepest tile that the game builds on
    assert np.ptp(shaped(sheet)[0]) > 100


def test_without_relief_no_height_is_added():
    sheet = sheet_of(meadow(("m", 30, 4, 50, 24), ("m", 40, 40, 40, 60)), relief=False)
    heights = shaped(sheet)[0]
    assert not heights[corners_of(sheet.drivable)].any()
    assert heights[14, 40] == min(round(100 * (sheet.levels[13:15, 39:41].mean() - sheet.levels.min())), 510)


def test_a_wall_one_cell_thick_stands_above_the_plain():
    heights = shaped(sheet_of(meadow(("m", 40, 0, 40, 50))))[0]
    assert heights[:50, 40:42].mean() > heights[:50, 35:38].mean() + 50


@pytest.mark.parametrize("size", [(80, 64), (81, 65)])
def test_a_city_has_mirrored_streets_that_are_no_faster_than_open_ground(size):
    sheet = sheet_of(meadow(size=size), biome="volcanic").with_meta(symmetry="xy")
    _, words, classes = shaped(sheet, border=3)
    tiles = TILESETS[sheet.biome].streets
    streets = np.isin(words & 0x1FF, (*tiles.straight, tiles.end, tiles.crossing))
    assert 0.08 < streets.mean() < 0.25
    assert sheet.mirror.holds(streets)
    assert (classes[streets] == Tile.OPEN).all()


def test_ruts_run_up_a_ramp():
    sheet = sheet_of(meadow(("p", 0, 0, 30, 40), ("u", 31, 20, 35, 26), ("u", 10, 41, 16, 45)))
    words = shaped(sheet)[1] & ~0x0800
    assert (words[23, 33], words[43, 13]) == (RAMP_TILE | 0x1000, RAMP_TILE)
