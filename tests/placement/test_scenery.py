"""The scenery stage."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

from maptools.export.targets.warzone2100.tilesets import FEATURES, SNOWLESS_FEATURES
from maptools.game.load import load_game
from maptools.grid.mirror import EXACT_MIRRORS, Mirror
from maptools.jobs.export import download
from maptools.placement.scenery import has_game_scenery, with_scenery
from maptools.placement.solid_scenery import MAX_FEATURES, SIDE_CELLS, is_flat
from tests.export.kit import read_warzone
from tests.kit import build_landscape, meadow, sheet_of, stroked

WOODED = meadow(("f", 25, 0, 55, 63), ("m", 2, 46, 20, 62))


def test_the_default_game_takes_props_as_they_are():
    sheet = sheet_of(WOODED)
    assert with_scenery(sheet) is sheet
    assert not has_game_scenery(sheet)


@pytest.mark.parametrize("biome", ["temperate", "volcanic"])
def test_what_a_picture_shows_is_what_warzone_gets(biome):
    sheet = with_scenery(build_landscape(sheet_of(WOODED, game="warzone2100", biome=biome)))
    assert with_scenery(sheet) is sheet
    features = read_warzone(download(sheet, "warzone2100").data).features
    written = {tuple(np.divide(feature["position"], 128) - 3.5) for feature in features if "Oil" not in feature["name"]}
    assert written == {(prop.x, prop.y) for prop in sheet.props if not is_flat(prop, sheet)}


@pytest.mark.parametrize("game", ["warzone2100", "0ad"])
def test_with_no_props_none_is_added_but_a_bases_own_wood(game):
    sheet = with_scenery(sheet_of(WOODED, game=game, props=False))
    assert len(sheet.props) == (60 if game == "0ad" else 0)


def test_a_wood_that_is_too_large_is_thinned_all_over():
    sheet = with_scenery(sheet_of(meadow(("f", 20, 0, 229, 249), size=(250, 250)), game="warzone2100"))
    assert len(sheet.props) == MAX_FEATURES
    assert np.histogram([prop.y for prop in sheet.props], 4, (0, 250))[0].min() > MAX_FEATURES / 8


def test_a_warzone_wood_has_stands_of_many_sizes():
    sheet = with_scenery(sheet_of(WOODED, game="warzone2100", biome="desert"))
    trees = np.zeros(sheet.shape, bool)
    for prop in sheet.props:
        trees[int(prop.y), int(prop.x)] = True
    sizes = np.bincount(ndimage.label(trees & sheet.drivable)[0].ravel())[1:]
    assert sizes.max() > 40
    assert len(set(sizes)) > 6


def features_on_each_cell(sheet):
    covers = np.zeros(sheet.shape, int)
    for feature in read_warzone(download(sheet, "warzone2100").data).features:
        if "Oil" not in feature["name"]:
            np.add.at(covers, tuple(np.transpose(feature["tiles"])[::-1] - 3), 1)
    return covers


@pytest.mark.parametrize("mirror", ["antidiag", "octant"])
def test_no_grove_on_a_seam_overlaps_its_image(mirror):
    grid = stroked(np.full((65, 65), "f"), ("g", 4, 16, 20, 32), ("S", 12, 24))
    sheet = with_scenery(sheet_of(grid, game="warzone2100", mirror=mirror, full_canvas=True))
    assert features_on_each_cell(sheet).max() == 1


def city(*strokes, **options):
    land = ("f", 26, 26, 40, 46), ("m", 0, 54, 40, 80), ("S", 14, 47), ("O", 14, 42)
    grid = stroked(np.full((96, 96), "g"), *land, *strokes)
    return with_scenery(build_landscape(sheet_of(grid, game="warzone2100", biome="volcanic", **options)))


@settings(max_examples=5)
@given(st.sampled_from([Mirror.X, Mirror.ROT180, Mirror.RADIAL3, Mirror.RADIAL6]), st.text("abc", min_size=1))
def test_a_city_has_towers_for_everyone_that_overlap_nothing_and_close_no_way(mirror, name):
    sheet = city(mirror=mirror, full_canvas=mirror in EXACT_MIRRORS, id=name)
    covers = features_on_each_cell(sheet)
    towers = sum(prop.type == "Highrise" for prop in sheet.props)
    assert towers > 0
    assert towers % mirror.copies == 0
    assert covers.max() == 1
    assert mirror.holds(covers)
    assert ndimage.label(sheet.drivable & (covers == 0))[1] == ndimage.label(sheet.drivable)[1]


def test_an_edit_moves_only_the_buildings_near_it():
    before, after = (set(city(*pond, ("S", 80, 47), ("O", 80, 42)).props) for pond in ([], [("w", 70, 82)]))
    moved = [np.hypot(prop.x - 70, prop.y - 82) for prop in before ^ after if prop.type in SIDE_CELLS]
    assert sum(prop.type == "Highrise" for prop in before) > 30
    assert max(moved, default=0) < 15


@pytest.mark.parametrize("kind", FEATURES)
def test_a_prop_takes_as_many_cells_as_its_features_do(kind):
    game = load_game("warzone2100")
    names = f"{FEATURES[kind]} {SNOWLESS_FEATURES[kind]}".split()
    assert {game.object_type(name).size() for name in names} == {(SIDE_CELLS.get(kind, 1),) * 2}


def test_the_seed_chooses_the_scenery_and_the_id_does_not():
    def exported(name, seed):
        sheet = build_landscape(sheet_of(WOODED, game="warzone2100", id=name), seed=seed)
        read = read_warzone(download(sheet, "warzone2100").data)
        return read.features, read.numbers.tolist()

    assert exported("one", "a") == exported("two", "a") != exported("one", "b")
