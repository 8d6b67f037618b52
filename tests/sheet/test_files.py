import json
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given

from maptools import InputError, read_sheet
from maptools.sheet.reading import decode_sheet
from tests.kit import edited, meadow, sheet_of
from tests.strategies import paintings, symmetries

BARE = {"width": 2, "height": 1, "tiles": [[0, 1]], "waterLevel": 10, "starts": [], "objects": [], "units": []}


def bare(**fields):
    return decode_sheet(json.dumps(BARE | fields))


@given(paintings(), symmetries)
def test_a_sheet_survives_the_file(grid, mirror):
    sheet = sheet_of(grid, mirror=mirror)
    again = decode_sheet(sheet.encoded)
    assert again.encoded == sheet.encoded
    assert again.unedited


def test_each_grid_row_is_a_line():
    lines = sheet_of(meadow()).encoded.decode().splitlines()
    assert sum(len(line) > 80 and line.startswith((' "ggg', " [0,", " [2,")) for line in lines) == 4 * 64


def test_the_checksum_is_of_values_and_not_of_spelling():
    sheet = sheet_of(meadow(("w", 30, 0, 35, 9)))
    values = json.loads(sheet.encoded, parse_int=float)
    Path("map.json").write_text(json.dumps(values, indent=3, sort_keys=True), encoding="utf-8-sig", newline="\r\n")
    assert read_sheet("map.json").unedited
    assert not edited(sheet, lambda values: values["heightmap"][0].__setitem__(0, 2.01)).unedited
    assert not edited(sheet, lambda values: values.update(weather="fog")).unedited


def test_unknown_fields_survive():
    sheet = bare(weather={"fog": [1, 2.5]}, objects=[{"type": "Oil", "x": 0, "y": 0, "barrels": 9}])
    written = json.loads(sheet.encoded)
    assert (written["weather"], written["objects"][0]["barrels"]) == ({"fog": [1, 2.5]}, 9)


@pytest.mark.parametrize(
    ("fields", "cell_m", "water_level", "heights"),
    [
        ({}, 5, 10, [12, 6]),
        ({"meta": {"cellSizeM": 8}, "heightmap": [[11, 3]]}, 8, 10, [11, 3]),
        (
            {"metresPerCell": 4, "meta": {"cellSizeM": 8}, "heightmap": [[20, 5]], "heightmapUnits": "0-255"},
            4,
            2,
            [4, 1],
        ),
        ({"heightmap": [[20, 5]], "heightmapUnits": "meters", "elevationScale": 3}, 5, 30, [60, 15]),
    ],
)
def test_a_sheet_from_elsewhere_reads_as_engines_read_it(fields, cell_m, water_level, heights):
    sheet = bare(**fields)
    assert (sheet.cell_m, sheet.water_level) == (cell_m, water_level)
    np.testing.assert_allclose(sheet.heights, [heights])


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"formatVersion": 2}, "`formatVersion` is 2"),
        ({"width": 2049}, "`width`"),
        ({"tiles": None}, "`tiles`"),
        ({"tiles": [[0, 1], [0, 1]]}, "`tiles` has 2 rows"),
        ({"tiles": [[0]]}, "`tiles[0]` has 1 cells"),
        ({"tiles": [[0, 7]]}, "`tiles[0][1]`"),
        ({"tiles": [[0, True]]}, "`tiles[0][1]`"),
        ({"heightmap": [[0, "high"]]}, "`heightmap[0][1]`"),
        ({"heightmap": [[0, 1e300]]}, "`heightmap[0][1]`"),
        ({"terrain": ["g?"]}, "`terrain[0]`"),
        ({"heightmapUnits": "feet"}, "`heightmapUnits`"),
        ({"metresPerCell": 0}, "`metresPerCell`"),
        ({"starts": [{"x": 1}]}, "`starts[0]`"),
        ({"starts": [{"x": 0, "y": 0}] * 65}, "limit of 64"),
        ({"props": [{"x": 0, "y": None}]}, "`props[0].y`"),
        ({"meta": {"symmetry": "spiral"}}, "`meta.symmetry`"),
        ({"meta": {"maptools": []}}, "`meta.maptools`"),
    ],
)
def test_a_malformed_field_is_named(fields, named):
    with pytest.raises(InputError, match=re.escape(named)):
        bare(**fields)


@pytest.mark.parametrize("data", [b"", b"[]", b"{", b"[" * 100_000, b'{"a": NaN}', "{}".encode("utf-16"), b"\x89PNG"])
def test_what_is_no_sheet_is_refused_by_name(data):
    Path("odd.json").write_bytes(data)
    with pytest.raises(InputError, match=r"^odd\.json: "):
        read_sheet("odd.json")


def test_a_slip_in_the_json_is_placed_by_its_line():
    with pytest.raises(InputError, match="line 3"):
        decode_sheet('{\n"width": 2,\n}')


def test_a_file_over_the_limit_is_not_read():
    with Path("vast.json").open("wb") as file:
        file.truncate(100_000_001)
    with pytest.raises(InputError, match="100 MB"):
        read_sheet("vast.json")
