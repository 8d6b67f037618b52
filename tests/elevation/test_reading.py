import gzip
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
import rasterio
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from maptools import InputError, Options, read_sheet
from maptools.elevation.resampling import resample
from maptools.export.bundle import Request
from maptools.export.targets import heightmap
from tests.elevation.rasters import ascii_grid, geotiff, grey, hills, read, tile, words
from tests.kit import meadow, run, saved, sheet_of

GROUND = hills(1, base=10)


@pytest.mark.parametrize(
    ("write", "step_m"),
    [
        (grey, 0.01),
        (lambda metres: grey(metres, "ground.tif"), 0.01),
        (lambda metres: grey(metres, "ground.pgm"), 0.01),
        (geotiff, 0.01),
        (lambda metres: geotiff(metres.astype("float32"), "GROUND.TIFF", compress="lzw", tiled=True), 0.01),
        (lambda metres: geotiff(metres.round().astype("int16")), 1),
        (lambda metres: geotiff(metres[::-1], cell=(20, -20)), 0.01),
        (ascii_grid, 0.01),
        (lambda metres: ascii_grid(metres, "ground.TXT", newline="\r\n", encoding="utf-8-sig"), 0.01),
        (lambda metres: tile(metres, "terrarium"), 0.01),
        (lambda metres: tile(metres, "terrain-rgb"), 0.1),
    ],
)
def test_every_format_gives_the_same_metres(write, step_m):
    elevation = read(**write(GROUND))
    assert elevation.known.all()
    assert abs(elevation.centimetres / 100 - GROUND).max() <= step_m / 2 + 1e-6


@pytest.mark.parametrize("mode", ["L", "LA", "RGB", "RGBA", "P"])
def test_black_and_white_are_the_ends_of_the_range_in_any_mode(mode):
    Image.fromarray(np.array([[0, 51, 255]], np.uint8)).convert(mode).save("grey.png")
    assert read(heights="grey.png", height_range="-10, 90").centimetres.tolist() == [[-1000, 1000, 9000]]


def test_a_geotiff_of_grey_or_of_colours_keeps_its_cell_size():
    elevation = read(**geotiff(np.array([[0, 65535]], "uint16"), cell=(7, 7)), height_range=(5, 25))
    assert (elevation.centimetres.tolist(), elevation.pixel_m) == ([[500, 2500]], (7, 7))
    colours = np.array([128, 12, 128], "uint8").reshape(3, 1, 1)
    elevation = read(**geotiff(colours, cell=(7, 7)), height_encoding="terrarium")
    assert (elevation.centimetres.tolist(), elevation.pixel_m) == ([[1250]], (7, 7))


def test_a_bands_scale_offset_and_unit_are_applied():
    options = geotiff(np.array([[100, 200]], "int16"))
    with rasterio.open("ground.tif", "r+") as file:
        file.scales, file.offsets, file.units = (0.5,), (50,), ("ft",)
    assert read(**options).centimetres.tolist() == [[3048, 4572]]


@pytest.mark.parametrize(
    ("placing", "metres"),
    [
        # At 60 degrees, a degree is 55.80 km eastward and 111.41 km northward.
        ({"crs": "EPSG:4326", "cell": (0.001, 0.001), "corner": (10, 60.032)}, (55.80, 111.41)),
        ({"crs": "EPSG:3857", "cell": (100, 100), "corner": (0, 8_399_738 + 3200)}, (50.13, 50.04)),
        ({"crs": "EPSG:4087", "cell": (100, 100), "corner": (0, 6_679_169 + 3200)}, (50.13, 100.08)),
        ({"crs": "EPSG:3413", "cell": (100, 100), "corner": (-4000, 3200)}, (103.11, 103.11)),
        ({"crs": "IAU_2015:49910", "cell": (100, 100), "corner": (0, 3_556_482 + 3200)}, (50, 100)),
        ({"crs": "EPSG:32632", "cell": (30, 30)}, (30, 30)),
        ({"crs": "EPSG:32632+5773", "cell": (30, 30)}, (30, 30)),
        ({"crs": 'LOCAL_CS["site",UNIT["foot",0.3048]]', "cell": (100, 100)}, (30.48, 30.48)),
        ({"crs": "EPSG:2263", "cell": (100, 100), "corner": (1e6, 2e5)}, (30.48, 30.48)),
    ],
)
def test_cell_sizes_become_metres_on_the_ground(placing, metres):
    assert read(**geotiff(GROUND, **placing), height_unit="m").pixel_m == pytest.approx(metres, abs=0.01)


def test_an_ascii_grid_is_in_degrees_when_its_prj_or_its_numbers_say_so():
    assert read(**ascii_grid(GROUND, cell=0.001, y=59.968)).pixel_m == pytest.approx((55.80, 111.41), abs=0.01)
    assert read(**ascii_grid(GROUND, cell=0.5, y=44)).pixel_m == (0.5, 0.5)
    Path("ground.prj").write_text(rasterio.CRS.from_epsg(4326).to_wkt(version="WKT1_ESRI"))
    for encoding in ("utf-8", "utf-8-sig"):
        options = ascii_grid(GROUND, cell=0.5, y=44, encoding=encoding)
        assert read(**options).pixel_m == pytest.approx((27_900, 55_706), abs=1)


@pytest.mark.parametrize(("mark", "declared"), [(-500, -500), (-9999, None), (-32768, None), (np.nan, None)])
def test_no_data_is_recognised_declared_or_not(mark, declared):
    holed = GROUND.copy()
    holed[20:30, 5:50] = mark
    assert np.array_equal(read(**geotiff(holed, nodata=declared)).known, holed == GROUND)


@pytest.mark.filterwarnings("ignore:Dataset has no geotransform")
@pytest.mark.parametrize(("path", "driver"), [("deep.png", "PNG"), ("deep.tif", "GTiff")])
@pytest.mark.parametrize("bands", [2, 3, 4])
def test_sixteen_bits_survive_alpha_and_colour(path, driver, bands):
    values = np.random.default_rng(0).integers(0, 65536, (9, 7)).astype("uint16")
    alpha = np.where((values % 3 > 0) | (bands == 3), 65535, 0).astype("uint16")
    layers = {2: [values, alpha], 3: [values] * 3, 4: [*[values] * 3, alpha]}[bands]
    profile = {"photometric": "rgb" if bands > 2 else "minisblack", "alpha": "yes"} if driver == "GTiff" else {}
    with rasterio.open(path, "w", driver, 7, 9, bands, dtype="uint16", **profile) as file:
        file.write(np.stack(layers))
    elevation = read(heights=path, height_range="0,655.35")
    assert np.array_equal(elevation.known, alpha > 0)
    assert np.array_equal(elevation.centimetres, values * (alpha > 0))


def test_floats_from_zero_to_one_take_a_range():
    values = np.array([[0, 0.25, 1, np.nan, -9999]], "float32")
    Image.fromarray(values).save("plain.tif")
    for options in ({"heights": "plain.tif"}, geotiff(values), ascii_grid(np.nan_to_num(values, nan=-9999))):
        elevation = read(**options, height_range="100,500")
        assert elevation.centimetres[elevation.known].tolist() == [10000, 20000, 50000]
    with pytest.raises(InputError, match="from 0 to 1, so it needs --height-range"):
        read(heights="plain.tif")
    assert read(**geotiff(values)).centimetres[0, :3].tolist() == [0, 25, 100]


@pytest.mark.parametrize("name", ["N59E010.hgt", "n59e010.SRTMGL3.HGT", "Copy of N59E010.hgt"])
def test_an_srtm_tile_lies_where_its_name_says(name):
    values = np.full((1201, 1201), 300, ">i2")
    values[0, :2] = -32768, 1234
    values.tofile(name)
    elevation = read(heights=name)
    assert elevation.known.sum() == 1201**2 - 1
    assert elevation.centimetres[0, :3].tolist() == [0, 123400, 30000]
    assert elevation.pixel_m == pytest.approx((47.2, 92.8), abs=0.05)


@pytest.mark.parametrize("suffix", ["raw", "png"])
def test_an_exported_heightmap_comes_back_as_the_same_ground(suffix):
    options = (*words(grey(GROUND)), "--metres-per-cell", 12.5, "--sea-level", 3, "--draft", "--no-schematic")
    run("convert", saved(np.full((64, 80), "g")), *options)
    sheet = read_sheet("map.json")
    for name, content in heightmap.make(Request(sheet, "map.heightmap.png", "map.json")).files.items():
        Path(name).write_bytes(content) if isinstance(content, bytes) else content.save(name)
    again = sheet_of(np.full((64, 80), "g"), heights=f"map.heightmap.{suffix}")
    assert (again.cell_m, again.water_level) == (12.5, 3)
    assert np.array_equal(again.heights, sheet.heights)


def test_a_square_raw_needs_only_its_range():
    np.array([0, 1, 256, 65535], "<u2").tofile("unity.R16")
    assert read(heights="unity.R16", height_range="0,655.35").centimetres.tolist() == [[0, 1], [256, 65535]]


def test_the_sheet_of_a_map_that_is_named_like_its_raw_is_no_sidecar():
    np.full((64, 64), 1000, "<u2").tofile("map.raw")
    run("new", "map.png", "--heights", "map.raw", "--height-range", "5,60")
    for _ in range(2):
        run("convert", "map.png", "--no-schematic")
    assert "sheet-stale" not in run("validate", "map.json").output


def test_transparent_pixels_are_no_data():
    Image.fromarray(np.array([[[9, 255], [0, 0]]], np.uint8)).save("grey.png")
    assert read(heights="grey.png", height_range="0,255").known.tolist() == [[True, False]]


sides = st.integers(1, 40)


@given(st.tuples(sides, sides), st.tuples(sides, sides), st.integers(0, 99), st.floats(0, 0.95))
def test_resampling_stays_within_the_known_heights(old, new, seed, missing):
    random = np.random.default_rng(seed)
    known = random.random(old) >= missing
    known[0, 0] = True
    values = random.integers(5000, 9000, old) * known
    heights, _ = resample(values, known, new)
    assert heights.shape == new
    assert values[known].min() - 1e-6 <= heights.min() <= heights.max() <= values.max() + 1e-6


def test_resampling_keeps_a_plane_in_place_and_averages_what_it_drops():
    plane, known = np.tile(np.arange(12) * 100, (12, 1)), np.ones((12, 12), bool)
    assert resample(plane, known, (4, 4))[0][0].tolist() == [100, 400, 700, 1000]
    assert resample(plane, known, (24, 24))[0][5, 4:8].tolist() == [175, 225, 275, 325]


def test_a_hole_is_filled_without_a_step():
    plane, known = np.tile(np.arange(100) * 100, (100, 1)), np.ones((100, 100), bool)
    known[20:80, 20:80] = False
    heights, guessed = resample(plane * known, known, (100, 100))
    assert np.array_equal(guessed, ~known)
    assert np.array_equal(heights[known], plane[known])
    assert abs(np.diff(heights)).max() < 150


def written(name, data):
    Path(name).write_bytes(data)
    return {"heights": name}


def halved(options):
    data = Path(options["heights"]).read_bytes()
    return options | written(options["heights"], data[: len(data) // 2])


VRT = b'<VRTDataset rasterXSize="2" rasterYSize="2"><VRTRasterBand dataType="Float32" band="1"/></VRTDataset>'


@pytest.mark.filterwarnings("ignore:Dataset has no geotransform")
@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda: {"heights": grey(GROUND)["heights"]}, "needs --height-range"),
        (lambda: {"heights": grey(GROUND, "ground.tif")["heights"]}, "needs --height-range"),
        (lambda: {"heights": tile(GROUND, "terrarium")["heights"]}, "give --height-encoding"),
        (lambda: tile(GROUND, "terrarium") | {"height_encoding": "terrain-rgb"}, "the other --height-encoding"),
        (lambda: tile(GROUND, "terrain-rgb") | {"height_encoding": "terrarium"}, "the other --height-encoding"),
        (lambda: {"heights": grey(GROUND)["heights"], "height_encoding": "terrarium"}, "no encoded tile"),
        (lambda: geotiff(GROUND) | {"height_range": "0,1"}, "in metres already"),
        (lambda: ascii_grid(np.full((3, 3), -9999)), "no pixel holds a height"),
        (lambda: geotiff(GROUND, cell=(0.2, 0.2)), "a cell would be 0.2 m"),
        (lambda: {"heights": "absent.tif"}, "there is none"),
        (lambda: written("ground.tif", VRT), "cannot be read as a GeoTIFF"),
        (lambda: written("ground.vrt", VRT), "not an image"),
        (
            lambda: written("a.asc", b"ncols 9000\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2\n"),
            "over the limit",
        ),
        (lambda: grey(np.zeros((1, 9000))), "over the limit"),
        (lambda: halved(geotiff(GROUND)), "cannot be read"),
        (lambda: halved(ascii_grid(GROUND)), "cannot be read"),
        (lambda: halved(grey(GROUND)), "truncated"),
        (lambda: geotiff(GROUND, crs="EPSG:2263", corner=(1e6, 2e5)), "give --height-unit"),
        (lambda: tile(GROUND, "terrarium") | {"height_unit": "ft"}, "leave out --height-unit"),
        (lambda: written("ground.hgt", bytes(2 * 1201**2)), "such as N45E006.hgt"),
        (lambda: written("N45E006.hgt", bytes(200)), "cannot be read as an SRTM tile"),
        (lambda: written("ground.raw", bytes(30)), "no ground.json gives its size"),
        (lambda: written("ground.raw", bytes(32)), "needs --height-range"),
        (lambda: written("ground.tif", b""), "empty"),
    ],
)
def test_an_unusable_file_is_refused_by_name_and_cause(write, cause):
    options = write()
    message = run("convert", saved(meadow()), *words(options), status=2).output
    assert options["heights"] in message
    assert cause in message
    assert not Path("map.json").exists()


@pytest.mark.parametrize(
    "options",
    [
        {"sea_level": 3},
        {"heights": "a.png", "sea_level": float("nan")},
        {"heights": "a.png", "height_range": "5"},
        {"heights": "a.png", "height_range": "9,1"},
        {"heights": "a.png", "height_range": "0,inf"},
        {"heights": "a.png", "height_encoding": "mapbox"},
        {"heights": "a.png", "height_range": "0,1", "height_encoding": "terrarium"},
    ],
)
def test_senseless_options_are_refused(options):
    with pytest.raises(InputError, match=r"sea.level|height.range|height encoding"):
        Options(**options).check()


def test_without_rasterio_images_work_and_the_extra_is_named(monkeypatch):
    dem = geotiff(GROUND)
    monkeypatch.setitem(sys.modules, "rasterio", None)
    for options in (grey(GROUND), grey(GROUND, "plain.tif"), tile(GROUND, "terrarium")):
        assert read(**options).known.all()
    with pytest.raises(InputError, match=r"\.\[geo\]"):
        read(**dem)


def test_a_plain_convert_loads_nothing_for_real_ground():
    script = "import sys, maptools; maptools.convert('map.png'); print(*sys.modules)"
    saved(meadow())
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "maptools.layout.assembly" in modules
    assert not {"rasterio", "maptools.elevation", "maptools.world"} & set(modules.split())


@pytest.mark.parametrize("name", ["N45E006.hgt.zip", "N45E006.SRTMGL1.hgt.gz", "N45E006.hgt"])
def test_a_packed_tile_is_told_to_be_unpacked(name):
    if name.endswith(".gz"):
        Path(name).write_bytes(gzip.compress(bytes(100)))
    else:
        with zipfile.ZipFile(name, "w") as archive:
            archive.writestr("N45E006.hgt", bytes(100))
    with pytest.raises(InputError, match="archive; unpack it"):
        read(heights=name)
