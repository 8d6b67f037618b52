"""A slice of `tests.trust`, and a fault of each kind for each of its readers to notice."""

import json

import numpy as np
import pytest

from maptools.project import export
from tests.export.grounds import cell_ground
from tests.kit import meadow, sheet_of, stroked
from tests.trust import MODES, READERS, check, exported_files, faults_of, radial_faults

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
    sheet, fuller = sheet_of(meadow()), sheet_of(meadow(("T", 40, 9), ("O", 40, 50)))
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


def test_the_flood_fill_cuts_no_corner():
    corners = [("Start", 0, 0, 0), ("Start", 1, 1, 0)]
    assert not cell_ground(np.eye(2, dtype=bool), corners, []).joins("Start")
    assert cell_ground(np.tril(np.ones((2, 2), bool)), corners, []).joins("Start")
