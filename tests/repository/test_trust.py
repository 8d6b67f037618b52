"""A slice of `tests.trust`, and a fault of each kind for each of its readers to notice."""

import json

import numpy as np
import pytest

from maptools.jobs import export
from tests.export.grounds import Thing, cell_ground
from tests.kit import build_landscape, meadow, sheet_of, stroked
from tests.trust import MODES, READERS, check, exported_files, faults_of, radial_faults, unlike_things

YARD = ("m", 30, 40, 50, 58), ("g", 36, 46, 44, 52)
# A map, the mirror that it is held to, and its fault.
FAULTY = [
    (meadow(("w", 38, 0, 41, 63)), "none", "the starts are parted"),
    (meadow(("m", 38, 0, 41, 63)), "none", "the starts are parted"),
    (meadow(*YARD, ("O", 40, 49)), "none", "a resource or a flag is cut off"),
    (meadow(("m", 30, 5, 33, 9)), "x", "it is not symmetric"),
]


def faults(files, sheet, target, mode="none"):
    read, types = READERS[target]
    return list(faults_of(read(files, sheet), types, json.loads(sheet.encoded), mode))


@pytest.mark.parametrize("mode", [*MODES[:9], "radial3", "radial6", "radial16"])
def test_a_map_with_no_faults_is_joined_and_symmetric_in_its_exports(mode):
    outcomes, found = check(MODES.index(mode))
    assert ("exported to gltf" in outcomes, found) == (True, [])


@pytest.mark.parametrize("target", [target for target in READERS if target != "arena"])
@pytest.mark.parametrize(("grid", "mode", "fault"), FAULTY)
def test_a_fault_that_the_rules_let_through_is_found(target, grid, mode, fault, monkeypatch):
    monkeypatch.setattr(export, "stops_export", lambda report: False)
    sheet = sheet_of(grid)
    assert faults(exported_files(sheet, target), sheet, target, mode) == [fault]


@pytest.mark.parametrize("target", READERS)
def test_a_lost_pin_is_found(target):
    sheet = sheet_of(meadow(), mirror="x", full_canvas=True)
    fuller = sheet_of(meadow(("T", 40, 9), ("O", 40, 50)))
    read, types = READERS[target]
    ground = read(exported_files(sheet, target), sheet)
    assert list(faults_of(ground, types, json.loads(fuller.encoded), "x")) == ["pins are missing"]


@pytest.mark.parametrize(
    ("x", "width", "mode", "fault"),
    [
        (0, 3, "none", "the starts are parted"),
        (51, 3, "none", "a resource or a flag is cut off"),
        (-52, 3, "none", "a waypoint is cut off"),
        (-58, 4, "x", "it is not symmetric"),
    ],
)
def test_a_wall_across_an_arena_is_found(x, width, mode, fault):
    sheet = sheet_of(meadow(("T", 77, 50), ("T", 40, 50)))
    ((name, data),) = exported_files(sheet, "arena").items()
    level = json.loads(data)
    level["boxes"].append({"x": x, "z": 0, "w": width, "d": 100, "h": 4, "walkable": False})
    assert faults({name: json.dumps(level)}, sheet, "arena", mode) == [fault]


def test_wedges_that_differ_are_found():
    sheet = sheet_of(stroked(np.full((64, 64), "g"), ("S", 6, 31), ("w", 12, 26, 24, 37)), mirror="radial5")
    values = json.loads(sheet.encoded)
    assert not list(radial_faults(values, 5))
    assert list(radial_faults(values, 7)) == ["a pin has no twin in the next wedge", "the wedges differ"]


@pytest.mark.parametrize(("mode", "side"), [("radial3", 96), ("radial6", 111)])
def test_every_wedge_of_a_wooded_radial_map_gets_the_same_things(mode, side):
    middle = side // 2
    base = ("S", 14, middle), ("O", 14, middle - 6)
    wood = ("f", 24, middle - 9, 36, middle + 9)
    wall = ("m", middle - 13, 0, middle - 12, side - 1), ("g", middle - 13, middle - 2, middle - 12, middle + 2)
    sheet = build_landscape(sheet_of(stroked(np.full((side, side), "g"), wood, *base, *wall), mirror=mode))
    for target in ("warzone2100", "0ad", "tiled", "gltf"):
        assert faults(exported_files(sheet, target), sheet, target, mode) == []


def test_things_that_differ_between_wedges_are_found():
    trees = [Thing("tree", x, y) for x, y in ((0, 10), (10, 0), (20, 10), (10, 20))]
    assert not list(unlike_things(trees, 21, 4))
    assert list(unlike_things(trees[1:], 21, 4)) == ["the wedges have unequal numbers of tree"]
    assert list(unlike_things([Thing("tree", 5, 10), *trees[1:]], 21, 4)) == ["a tree has no twin in the next wedge"]
    huts = [Thing("hut", x, y, home) for x, y, home in ((3, 10, (0, 10)), (14, 10, (20, 10)))]
    assert list(unlike_things(huts, 21, 2)) == ["a hut has no twin in the next wedge"]


def test_the_flood_fill_cuts_no_corner():
    corners = [("Start", 0, 0, 0), ("Start", 1, 1, 0)]
    assert not cell_ground(np.eye(2, dtype=bool), corners, []).joins("Start")
    assert cell_ground(np.tril(np.ones((2, 2), bool)), corners, []).joins("Start")
