"""Every export keeps the barricades, and the games get things that fill their cells."""

import io
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from maptools.jobs.export import download
from tests.export.kit import cell_at, files_of, has_tiles_of, read_warzone, read_zero_ad
from tests.kit import meadow, sheet_of

CELLS = [(39, y) for y in range(28, 33)]


@pytest.fixture(scope="module")
def sheet():
    return sheet_of(meadow(("m", 38, 0, 41, 63), ("g", 38, 28, 41, 32), ("z", 39, 28, 39, 32)))


def test_warzone_has_a_wall_on_each_cell(sheet):
    written = read_warzone(download(sheet, "warzone2100").data)
    walls = [feature["tile"] for feature in written.features if feature["name"] == "WallCorner"]
    assert [(x - 3, y - 3) for x, y in walls] == CELLS
    assert has_tiles_of(written.classes, sheet)


def test_zero_ad_has_four_palisades_on_each_cell(sheet):
    written = read_zero_ad(files_of(sheet, "0ad"))
    posts = [cell_at(x, z, sheet, written.side_cells) for name, _, x, z in written.entities if "palisade" in name]
    assert sorted((round(x), round(y)) for x, y in set(posts)) == sorted(CELLS * 4)


def test_the_editors_have_them_too(sheet):
    (tmx,) = (data for name, data in files_of(sheet, "tiled").items() if name.endswith(".tmx"))
    assert len(ElementTree.fromstring(tmx).findall(".//object[@type='Barricade']")) == len(CELLS)
    assert download(sheet, "gltf").data.count(b'"Barricade_') == len(CELLS)
    (mask,) = (data for name, data in files_of(sheet, "heightmap").items() if name.endswith(".barricade.png"))
    assert np.array_equal(np.asarray(Image.open(io.BytesIO(mask))) > 0, sheet.barricaded)
