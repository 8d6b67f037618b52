from pathlib import Path

import numpy as np
import pytest
from rasterio.warp import transform

from maptools import read_sheet
from maptools.elevation.land_cover import TERRAINS, read_land_cover
from maptools.grid.mirror import Mirror
from tests.elevation.rasters import ascii_grid, geotiff, grey, hills, read, slope, words
from tests.kit import run

GROUND = slope(20, 30, (128, 128))
EVERY_CELL = np.ones((128, 128), bool)


def cover(classes, **placing):
    """Two pixels a cell, on the ground's own corner."""
    return geotiff(classes, "cover.tif", **({"cell": (10, 10), "nodata": 0} | placing))["heights"]


def meadow_classes():
    return np.full((256, 256), 30, np.uint8)


def converted(*options):
    run("new", "map.png", *options)
    run("convert", "map.png", "--no-schematic")
    return read_sheet("map.json")


def test_each_class_is_painted_and_the_credit_outlives_the_raster():
    classes = meadow_classes()
    for number, value in enumerate(TERRAINS):
        classes[120:136, 20 * number : 20 * number + 16] = value
    run("new", "map.png", *words(geotiff(GROUND)), "--land-cover", cover(classes), "--attribution", "A survey")
    Path("cover.tif").unlink()
    run("convert", "map.png", "--no-schematic")
    sheet = read_sheet("map.json")
    assert bytes(sheet.paint[64, 4:110:10]).decode() == "fggdcsnwgfg"
    assert sheet.water.sum() == 64
    assert sheet.meta["source"]["attribution"].startswith("A survey; Land cover © ESA WorldCover project")
    assert "CC BY 4.0" in sheet.meta["source"]["attribution"]


def test_a_cell_takes_its_commonest_class_and_speckle_goes():
    classes = meadow_classes()
    classes[:, :100] = 10
    classes[::2, :100:2] = 50
    classes[200:204, 200:204] = 80
    for step in range(100, 180, 2):
        classes[step : step + 2, step + 10 : step + 12] = 80
    expected = np.where(np.arange(128) < 50, 10, 30) * EVERY_CELL
    expected[np.arange(50, 90), np.arange(55, 95)] = 80
    assert np.array_equal(read_land_cover(Path(cover(classes)), read(**geotiff(GROUND)), EVERY_CELL), expected)


@pytest.mark.parametrize(
    "write",
    [
        lambda: geotiff(GROUND),
        lambda: geotiff(GROUND, cell=(20, -20), corner=(500_000, 5_000_000 - 2560)),
        lambda: geotiff(GROUND, crs="EPSG:32632+5773"),
    ],
)
def test_a_raster_in_degrees_lands_on_the_same_ground(write):
    rows, columns = np.indices((200, 250)) + 0.5
    east, north = transform("EPSG:4326", "EPSG:32632", 8.995 + columns.ravel() / 5000, 45.16 - rows.ravel() / 5000)
    is_wood = (np.array(east) < 500_800) & (np.array(north) > 4_999_600)
    classes = np.where(is_wood, 10, 40).astype(np.uint8).reshape(rows.shape)
    path = cover(classes, crs="EPSG:4326", cell=(1 / 5000, 1 / 5000), corner=(8.995, 45.16))
    woods = read_land_cover(Path(path), read(**write()), EVERY_CELL) == 10
    assert woods[:19, :39].all()
    assert woods.sum() == woods[:21, :41].sum()


def test_ground_with_no_coordinate_system_takes_that_of_the_cover():
    path = cover(meadow_classes(), corner=(0, 2560))
    assert (read_land_cover(Path(path), read(**ascii_grid(GROUND)), EVERY_CELL) == 30).all()


def test_the_sea_may_have_no_class():
    classes = meadow_classes()
    classes[:, :64] = 0
    sheet = converted(*words(geotiff(slope(-30, 90, (128, 128)))), "--land-cover", cover(classes))
    assert sheet.water[:, :30].all()


@pytest.mark.parametrize("mirror", [Mirror.NONE, Mirror.ROT180, Mirror.ROT90, Mirror.DIAG])
def test_a_wooded_canvas_with_lakes_converts(mirror):
    classes = np.array([80, 10, 10, 40, 50], np.uint8)[np.digitize(hills(3, (256, 256)), [12, 25, 35, 45])]
    ground = words(geotiff(hills(2, (128, 128), 20)))
    sheet = converted(*ground, "--land-cover", cover(classes), "--mirror", mirror)
    assert sheet.painted("forest").mean() > 0.3
    assert sheet.water.any()


def test_a_palette_without_those_paints_has_grass():
    classes = meadow_classes()
    classes[:100], classes[120:130, 120:130] = 10, 80
    sheet = converted(*words(geotiff(GROUND)), "--land-cover", cover(classes), "--palette", "basic")
    assert set(bytes(sheet.paint).decode()) == set("gw")


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda: cover(meadow_classes()[:, :192]), "25% of the land has no class"),
        (lambda: cover(meadow_classes(), crs="EPSG:32633"), "100% of the land has no class"),
        (lambda: cover(meadow_classes() + np.eye(256, dtype=np.uint8)), "no WorldCover class (31)"),
        (lambda: cover(meadow_classes().astype("int16") + 256), "no WorldCover class (286)"),
        (lambda: cover(np.stack([meadow_classes()] * 3)), "3 bands"),
        (lambda: grey(GROUND, "cover.png")["heights"], "does not say where it lies"),
        (lambda: "absent.tif", "there is none"),
    ],
)
def test_unusable_land_cover_is_refused_by_name_and_cause(write, cause):
    message = run("new", "map.png", *words(geotiff(GROUND)), "--land-cover", path := write(), status=2).output
    assert path in message
    assert cause in message
    assert not list(Path().glob("map.*"))


def test_land_cover_needs_heights_that_say_where_they_lie():
    given = ("new", "map.png", "--land-cover", cover(meadow_classes()))
    assert "needs --heights" in run(*given, status=2).output
    assert "--heights does not say where it lies" in run(*given, *words(grey(GROUND)), status=2).output


@pytest.mark.parametrize("mirror", [Mirror.NONE, Mirror.ROT180])
@pytest.mark.parametrize(("value", "paint"), [(50, "c"), (30, "d"), (10, "f"), (90, "w")])
def test_dry_land_below_the_sea_level_is_not_drowned(value, paint, mirror):
    classes = np.full((256, 256), value, np.uint8)
    classes[:, :20] = 80
    classes[:, 120:] = 30
    ground = geotiff(slope(-6, 8, (128, 128)))
    sheet = converted(*words(ground), "--land-cover", cover(classes), "--mirror", mirror, "--full-canvas")
    assert sheet.water[:8, :10].all()
    assert (sheet.paint[:8, 12:40] == ord(paint)).all()
    assert sheet.water[:, 12:40].any() == (paint == "w")
