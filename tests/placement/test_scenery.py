"""The scenery stage."""

import numpy as np
import pytest
from scipy import ndimage

from maptools.jobs.export import download
from maptools.placement.scenery import has_game_scenery, with_scenery
from maptools.placement.solid_scenery import MAX_FEATURES, is_flat
from tests.export.kit import read_warzone
from tests.kit import build_landscape, meadow, sheet_of

WOODED = meadow(("f", 25, 0, 55, 63), ("m", 2, 46, 20, 62))


def test_the_default_game_takes_props_as_they_are():
    sheet = sheet_of(WOODED)
    assert with_scenery(sheet) is sheet
    assert not has_game_scenery(sheet)


def test_what_a_picture_shows_is_what_warzone_gets():
    sheet = with_scenery(build_landscape(sheet_of(WOODED, game="warzone2100")))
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
