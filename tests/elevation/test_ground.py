import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

from maptools import find_route, judge, read_sheet
from maptools.grid.arrays import window
from maptools.grid.mirror import EXACT_MIRRORS
from maptools.sheet.tiles import steep
from tests.elevation.rasters import assert_sound, edits, geotiff, grey, hills, slope, words
from tests.kit import ROOT, letters, meadow, run, run_json, saved, sheet_of, stroked, west_half

RIVER = ("w", 37, 0, 42, 63)
BRIDGE = (("r", 35, 10, 44, 13), ("b", 37, 10, 42, 13))


def on(metres, painting, **options):
    sheet = sheet_of(painting, **grey(metres), **options)
    assert_sound(sheet)
    return sheet


def test_grass_leaves_high_ground_true_and_drivable():
    ground = slope(300, 400)
    sheet = on(ground, meadow(), attribution="A survey")
    assert np.array_equal(sheet.heights[:, 22:58], ground[:, 22:58])
    assert sheet.drivable.all()
    assert judge(sheet).ok
    assert sheet.is_dem
    assert sheet.meta["source"]["attribution"] == "A survey"
    assert edits(sheet).keys() == {"start-pads"}
    assert edits(sheet)["start-pads"]["cells"] == (sheet.heights != ground).sum()


def test_the_sea_shows_through_grass_and_other_paint_is_land():
    ground = slope(-40, 39)
    sheet = on(ground, meadow(("s", 20, 50, 25, 55), ("l", 20, 5, 22, 7)), sea_level=-10.5)
    assert sheet.water_level == -10.5
    assert np.array_equal(sheet.water[0], ground[0] < -10.5)
    assert np.array_equal(sheet.heights[0], ground[0])
    assert (sheet.heights[50:56, 20:26] == -8.5).all()
    assert (sheet.tiles[5:8, 20:23] == 3).all()


def test_a_sea_recorded_at_its_surface_is_water():
    sheet = on(np.maximum(slope(-40, 39), 0), meadow())
    assert sheet.heights[0, 38:43].tolist() == [-1, -1, -1, 1, 2]
    assert edits(sheet)["flat-sea"]["cells"] == (sheet.heights < 0).sum()
    assert on(np.maximum(slope(-40, 39), 0), meadow(("w", 20, 0, 40, 20))).heights[0, 38:41].tolist() == [-6, -4.5, -3]


@pytest.mark.parametrize("cell_m", [2, 5, 20, 80])
@pytest.mark.parametrize("ground", [slope(-30, -5), slope(0.2, 1.5), slope(0, 450), hills(3, relief=90, base=100)])
def test_every_start_gets_a_level_pad_with_freeboard(ground, cell_m):
    sheet = on(ground, meadow(), metres_per_cell=cell_m)
    for start in sheet.starts:
        pad = sheet.heights[window(int(start.x), int(start.y), 3)]
        assert pad.min() == pad.max() >= 2
    if ground.min() >= 0:  # an islet has no way out
        assert "base-cramped" not in {finding.rule for finding in judge(sheet).findings}


def test_a_pad_makes_no_cliff_on_a_hillside():
    assert on(slope(-100, 450), meadow(), sea_level=-150).drivable.all()


@pytest.mark.parametrize("sea_level", [None, 0])
def test_a_painted_river_is_water_and_its_bridge_is_drivable(sea_level):
    sheet = on(hills(2, base=150), meadow(RIVER, *BRIDGE), sea_level=sea_level)
    assert sheet.water[20:, 37:43].all()
    assert (sheet.tiles[10:14, 36:44] == 2).all()
    assert judge(sheet).ok
    assert {"painted-water", "crossings"} <= edits(sheet).keys()
    assert sheet.water_level == (0 if sea_level == 0 else np.floor(sheet.meta["source"]["rangeM"][0] - 2))


def test_infantry_get_down_to_a_ford_but_coastal_shallows_cut_nothing():
    sheet = on(slope(100, 100), meadow(RIVER, ("h", 37, 50, 42, 54)), sea_level=0)
    assert find_route(sheet, (10, 30), (69, 30), "infantry")
    assert not find_route(sheet, (10, 30), (69, 30), "ground")
    assert "crossings" not in edits(on(slope(100, 100), meadow(RIVER, ("h", 37, 40, 38, 60)), sea_level=0))


def test_a_bridge_over_lava_stays_up_with_the_land():
    sheet = on(slope(100, 400), meadow(("l", *RIVER[1:]), *BRIDGE))
    assert judge(sheet).ok
    assert sheet.heights[10:14, 37:43].min() > 230


def test_painted_water_keeps_a_surveyed_bed():
    ground = slope(-1.5, -0.1)
    sheet = on(ground, meadow(("w", 30, 0, 50, 20), ("e", 30, 40, 50, 60)))
    assert np.array_equal(sheet.heights[:21, 30:51], ground[:21, 30:51])
    assert sheet.heights[40:61, 30:51].max() == -15


@pytest.mark.parametrize("ground", [slope(20, 450), slope(450, 20), hills(5, base=60)])
def test_landforms_mean_what_they_do_on_the_plain(ground):
    forms = ("m", 30, 2, 50, 16), ("p", 30, 24, 44, 38), ("i", 28, 46, 52, 62)
    walled = on(ground, meadow(*forms))
    assert (walled.tiles[2:17, 30:51] == 3).all()
    assert walled.drivable[31, 37]
    assert not find_route(walled, (10, 30), (37, 31), "ground")
    assert walled.drivable[46:63, 28:53].all()
    assert walled.heights[54, 40] > ground[54, 40] + 20
    ramped = on(ground, meadow(*forms, ("u", 28, 29, 29, 32)))
    assert find_route(ramped, (10, 30), (37, 31), "ground")
    assert judge(ramped).ok


def test_a_stamp_keeps_out_of_the_surveyed_sea():
    report = judge(on(slope(-40, 39), meadow(("V", 30, 50))))
    assert "stamp-blocked" in {finding.rule for finding in report.errors}


strokes = st.tuples(st.sampled_from("wehblmipursSV"), *[st.integers(0, 31)] * 2, *[st.integers(0, 8)] * 2)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(EXACT_MIRRORS), st.booleans(), st.integers(0, 99), st.lists(strokes, max_size=12))
def test_any_painting_on_any_ground_is_sound_and_symmetric(mirror, full_canvas, seed, painting):
    canvas = stroked(np.full((33, 33), "g"), *((paint, x, y, x + w, y + h) for paint, x, y, w, h in painting))
    sheet = on(hills(seed, (21, 50), 90), canvas, mirror=mirror, full_canvas=full_canvas, sea_level=seed % 7 * 3.33)
    assert sheet.drivable[(letters(sheet.paint) == "b") & ~steep(sheet.levels, sheet.game)].all()
    assert sheet.water[np.isin(letters(sheet.paint), list("weh"))].all()


def test_the_ground_is_mirrored_with_the_painting():
    ground = hills(4, (40, 64), base=60)
    sheet = on(ground, west_half(), mirror="x")
    assert np.array_equal(sheet.heights[50:], np.hstack([ground, ground[:, ::-1]])[50:])


def remarks(*options):
    return " ".join(run_json("convert", saved(meadow()), "--draft", "--force", "--no-schematic", *options)["remarks"])


def test_the_files_cell_size_is_used_and_disagreements_are_reported():
    fitting = words(geotiff(slope(size=(40, 32)), cell=(60, 60)))
    assert not {"aspect", "says", "gives"} & set(remarks(*fitting).split())
    assert read_sheet("map.json").cell_m == 30
    assert "makes a cell 30 m, but --metres-per-cell says 20" in remarks(*fitting, "--metres-per-cell", 20)
    assert read_sheet("map.json").cell_m == 20
    assert "80x80 cells would fit" in remarks(*words(geotiff(slope(size=(40, 40)))))
    assert "gives no cell size" in remarks(*words(grey(slope())))


@pytest.mark.parametrize("mirror", ["rot180", "rot90"])
@pytest.mark.parametrize(("side", "full_canvas"), [(48, False), (96, True), (97, True)])
@pytest.mark.parametrize("ground", [slope(10, 300, (48, 48)).T, hills(7, (48, 48), 40, 90)])
def test_turned_ground_meets_itself_with_no_cliff(mirror, side, full_canvas, ground):
    sheet = on(ground, np.full((side, side), "g"), mirror=mirror, full_canvas=full_canvas)
    assert sheet.drivable.all()
    assert edits(sheet)["seam"]["cells"] > 0


def test_the_blend_leaves_ground_far_from_the_seam_and_reflected_ground_alone():
    ground, grass = slope(10, 110, (64, 40)).T, np.full((64, 40), "g")
    sheet = on(ground, grass, mirror="rot180")
    assert np.array_equal(sheet.heights[:, :30], ground[:, :30])
    assert np.array_equal(sheet.heights[:, 39], sheet.heights[:, 40])
    assert edits(sheet)["seam"]["cells"] == 2 * (sheet.heights[:, :40] != ground).sum()
    assert "seam" not in edits(on(ground, grass, mirror="x"))


def eight_bits(metres, *, saved_as=np.uint8, low=0):
    levels = np.rint((metres - low) / 4000 * 255).astype(saved_as) * (np.iinfo(saved_as).max // 255)
    Image.fromarray(levels).save("ground.png")
    return sheet_of(np.full((64, 80), "g"), heights="ground.png", height_range=(low, low + 4000))


@pytest.mark.parametrize("degrees", [1, 11, 24])
@pytest.mark.parametrize(
    ("bearing", "pixels_a_cell", "saved_as"), [(0, 1, np.uint8), (0.6, 1, np.uint16), (1, 3, np.uint8)]
)
def test_a_slope_in_eight_bits_has_no_terraces(degrees, bearing, pixels_a_cell, saved_as):
    def plane(zoom):
        y, x = (np.indices((64 * zoom, 80 * zoom)) + 0.5) * 20 / zoom
        return 100 + (x * np.cos(bearing) + y * np.sin(bearing)) * np.tan(np.radians(degrees))

    sheet = eight_bits(plane(pixels_a_cell), saved_as=saved_as)
    assert sheet.drivable.all()
    assert abs(sheet.heights - plane(1)).max() < 4000 / 255
    assert edits(sheet)["terraces"]["greatestM"] <= 4000 / 255 / 2 + 0.01


@pytest.mark.parametrize("low", [0, 3, -3])
def test_smoothing_keeps_a_true_cliff_and_the_coast(low):
    sheet = eight_bits(np.tile(np.repeat([low, 16, 100, 100], 20), (64, 1)), low=low)
    assert sheet.water[:, :20].all()
    assert not sheet.water[:, 20:].any()
    assert np.flatnonzero(sheet.tiles[5] == 3).tolist() == [40]
    assert (sheet.heights[:, :20] == -1).all()


def test_depths_beside_a_sample_at_sea_level_are_kept():
    ground = np.full((128, 160), -150.0)
    ground[::8, ::8] = 0
    sheet = on(ground, np.full((64, 80), "w"))
    assert sheet.heights.max() == -112.5
    assert not edits(sheet)


def test_the_sheet_is_the_same_wherever_the_heights_are_kept():
    options = grey(hills(6))
    Path("elsewhere").mkdir()
    moved = options | {"heights": shutil.copy("ground.png", "elsewhere/other.png")}
    assert sheet_of(meadow(), **options).encoded == sheet_of(meadow(), **moved).encoded


def test_no_output_replaces_the_heights():
    options = words(geotiff(slope(), "ground.tif") | grey(slope(), "map.schematic.png"))
    assert "this is an input" in run("convert", saved(meadow()), *options, "--force", status=2).output


def test_build_keeps_the_example_ground_as_convert_made_it():
    folder = ROOT / "examples/real-ground"
    given = (folder / "estuary.png", "--heights", folder / "estuary-heights.png", "--height-range", "-60,240")
    run("convert", *given, "-o", "plain.json", "--no-schematic")
    run("build", *given, "-o", "built.json", "--no-schematic")
    plain, built = read_sheet("plain.json"), read_sheet("built.json")
    assert np.array_equal(plain.heights, built.heights)
    assert_sound(built)
    run("validate", "built.json", "--strict")


def test_ground_that_is_too_steep_for_a_guessed_cell_size_names_one_that_suits_it():
    steep_ground = words(grey(hills(3)) | {"height_range": "0,20000"})
    size = re.search(r"With --metres-per-cell (\d+),", remarks(*steep_ground))[1]
    assert "is cliff" not in remarks(*steep_ground, "--metres-per-cell", size)
    assert 0.85 < read_sheet("map.json").drivable.mean() < 0.99
