"""Units of height, and the sidecar files beside a raster."""

from pathlib import Path

import numpy as np
import pytest
import rasterio
from PIL import Image

from maptools import InputError, Options
from maptools.elevation.sidecars import elevation_files
from maptools.project.conversion import Conversion
from tests.elevation.rasters import ascii_grid, geotiff, read, slope, words
from tests.kit import meadow, run, saved

VALUES = np.array([[1000, 2000], [-9999, 4000]], "int16")
IN_FEET = {"crs": "EPSG:2263", "corner": (1e6, 2e5)}
OLD_PRJ = "Projection UTM\nZone 10\nDatum NAD83\nZunits {}\nUnits METERS\nSpheroid GRS80\nParameters\n"


def first_m(**options):
    elevation = read(**options)
    assert elevation.known.tolist() == [[True, True], [False, True]]
    return elevation.centimetres[0, 0] / 100


def in_unit(unit, **placing):
    options = geotiff(VALUES, **placing)
    with rasterio.open(options["heights"], "r+") as file:
        file.units = (unit,)
    return options


def metadata(path, band="", dataset=""):
    text = f'<PAMDataset>{dataset}<PAMRasterBand band="1">{band}</PAMRasterBand></PAMDataset>'
    Path(f"{path}.aux.xml").write_text(text, "utf-8-sig")


@pytest.mark.parametrize(
    ("names", "metres"),
    [
        (["ftUS", "us-ft", "Foot_US", "US Survey Feet", "US survey foot", "U.S. Foot", "USft", "survey_feet"], 304.8),
        (["ft", "FEET", "Foot_International", "international foot", "feet (NAVD88)", "height in ft"], 304.8),
        (["m", "Meter", "metres above sea level", "m a.s.l.", "masl", "unknown"], 1000),
        (["cm", "Centimeters"], 10),
        (["dm"], 100),
    ],
)
def test_every_spelling_of_a_unit_is_understood(names, metres):
    assert {name: first_m(**in_unit(name)) for name in names} == dict.fromkeys(names, metres)


def test_the_survey_foot_is_longer():
    options = geotiff(np.array([[29_000]], "int16"))
    assert [read(**options, height_unit=unit).centimetres.item() for unit in ("ft", "us-ft")] == [883920, 883922]


@pytest.mark.parametrize(("crs", "metres"), [("26918+6360", 304.8), ("2263+5703", 1000), ("32632+5715", -1000)])
def test_a_vertical_coordinate_system_gives_the_unit_and_the_direction(crs, metres):
    assert first_m(**geotiff(VALUES, crs=f"EPSG:{crs}")) == metres
    options = ascii_grid(VALUES)
    Path("ground.prj").write_text(rasterio.CRS.from_string(f"EPSG:{crs}").to_wkt(version="WKT1_ESRI"))
    assert first_m(**options) == metres


@pytest.mark.parametrize(("zunits", "metres"), [("FEET", 304.8), ("METERS", 1000), ("NO", 1000), ("3.2808400", 304.8)])
def test_zunits_counts_in_a_prj_and_in_the_header(zunits, metres):
    options = ascii_grid(VALUES)
    Path("ground.PRJ").write_text(OLD_PRJ.format(zunits), "utf-8-sig", newline="\r\n")
    assert first_m(**options) == metres
    Path("ground.PRJ").unlink()
    Path("ground.asc").write_text(Path("ground.asc").read_text().replace("NODATA", f"Zunits {zunits}\nNODATA"))
    assert first_m(**options) == metres


def test_a_unit_in_doubt_is_asked_for_and_the_answer_wins():
    for write in (lambda: geotiff(VALUES, **IN_FEET), lambda: in_unit("cubits")):
        with pytest.raises(InputError, match="give --height-unit"):
            read(**write())
        assert [first_m(**write(), height_unit=unit) for unit in ("m", "ft")] == [1000, 304.8]
    assert first_m(**in_unit("m"), height_unit="ft") == 304.8


def test_a_range_is_in_the_given_unit():
    Image.fromarray(np.array([[0, 255]], np.uint8)).save("grey.png")
    assert read(heights="grey.png", height_range="10,100", height_unit="ft").centimetres.tolist() == [[305, 3048]]


@pytest.mark.parametrize(
    ("path", "world_file", "mode"),
    [
        ("a.tif", "a.tfw", "L"),
        ("a.TIFF", "a.TFW", "L"),
        ("a.png", "a.pgw", "L"),
        ("a.png", "a.pngw", "P"),
        ("a.png", "a.wld", "RGBA"),
        ("a.bmp", "a.bpw", "L"),
    ],
)
def test_a_world_file_and_a_prj_give_the_cell_size(path, world_file, mode):
    Image.fromarray(np.array([[0, 51, 255]], np.uint8)).convert(mode).save(path)
    Path(world_file).write_text("100\n0\n0\n-50\n1000000\n200000", "utf-8-sig", newline="\r\n")
    elevation = read(heights=path, height_range="0,100")
    assert (elevation.pixel_m, elevation.centimetres.tolist()) == ((100, 50), [[0, 2000, 10000]])
    Path("a.prj").write_text(rasterio.CRS.from_epsg(2263).to_wkt(version="WKT1_ESRI"))
    assert read(heights=path, height_range="0,100").pixel_m == (30.4801, 15.24)
    assert elevation_files(Path(path)) == [Path(path), Path("a.prj"), Path(world_file)]


def test_white_is_the_top_of_the_range_in_a_one_bit_picture_with_a_sidecar():
    Image.fromarray(np.array([[False, True]])).save("a.png")
    Path("a.pgw").write_text("5\n0\n0\n-5\n0\n0\n")
    assert read(heights="a.png", height_range="0,7").centimetres.tolist() == [[0, 700]]


def picture(values):
    Image.fromarray(values).save("ground.png")
    return {"heights": "ground.png"}


@pytest.mark.parametrize("write", [geotiff, ascii_grid, picture])
def test_an_aux_xml_gives_no_data_scale_offset_and_unit(write):
    options = write(np.array([[1000, 2000], [999, 4000]], "uint16"))
    band = "<NoDataValue>9.99E+02</NoDataValue><Scale>0.5</Scale><Offset>500</Offset><UnitType>ft</UnitType>"
    metadata(options["heights"], band)
    assert first_m(**options) == 304.8


def test_an_aux_xml_can_place_a_picture():
    options = picture(np.zeros((2, 2), "uint8"))
    placing = f"<SRS>{rasterio.CRS.from_epsg(4326).to_wkt()}</SRS><GeoTransform>10,0.1,0,60.1,0,-0.1</GeoTransform>"
    metadata("ground.png", dataset=placing)
    assert read(**options, height_range="0,1").pixel_m == pytest.approx((5580, 11141), abs=1)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [("a.pgw", "30\n0\n", "six numbers"), ("a.prj", "PROJCS[", "WKT"), ("a.png.aux.xml", "<PAM", "not valid XML")],
)
def test_a_broken_sidecar_is_named(name, text, cause):
    Image.new("L", (2, 2)).save("a.png")
    Path(name).write_text(text)
    with pytest.raises(InputError, match=f"a.png: {name}: .*{cause}"):
        read(heights="a.png", height_range="0,1")


def test_sidecars_are_inputs_of_the_map():
    run("convert", saved(meadow()), *words(geotiff(slope())), "--save", "--no-schematic")
    assert "sheet-stale" not in run("validate", "map.json").output
    assert "ground.tif.aux.xml" in [path.name for path in Conversion.prepare("map.png", Options()).inputs]
    metadata("ground.tif", "<Scale>0.5</Scale>")
    assert "sheet-stale" in run("validate", "map.json").output


def test_no_other_file_is_read():
    options = geotiff(VALUES)
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=False), rasterio.open("ground.tif", "r+") as file:
        file.write_mask(np.zeros((2, 2), bool))
    assert Path("ground.tif.msk").exists()
    other = Path("feet.wkt").resolve()
    other.write_text(rasterio.CRS.from_epsg(2263).to_wkt())
    overviews = f'<Metadata domain="OVERVIEWS"><MDI key="OVERVIEW_FILE">{other}</MDI></Metadata>'
    metadata("ground.tif", dataset=f"<SRS>{other}</SRS>{overviews}")
    assert first_m(**options) == 1000
    options = geotiff(VALUES, "linked.tif")
    with rasterio.open("linked.tif", "r+") as file:
        file.update_tags(ns="OVERVIEWS", OVERVIEW_FILE=str(other))
    with pytest.raises(InputError, match="refers to another file"):
        read(**options)
