"""Arenas, held to the game's conditions by a plain, slow check that shares no code with the export."""

import json
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from maptools import InputError
from maptools.export.bundle import Request
from maptools.export.targets.arena import make
from maptools.export.targets.arena.boxes import cover
from maptools.export.targets.arena.waypoints import Waypoints
from tests.export.grounds import arena_ground, floor_height, solids, within
from tests.export.kit import on_disk, valley
from tests.kit import meadow, run, sheet_of, stroked, west_half

TERRACES = (("p", 24, 4, 55, 24), ("u", 30, 25, 34, 28), ("j", 42, 6, 53, 16), ("u", 39, 9, 41, 13))


def exported(sheet):
    bundle = make(Request(sheet, "a.json", ""))
    return json.loads(bundle.files["a.json"]), " ".join(bundle.remarks)


def accepted(sheet):
    arena, remarks = exported(sheet)
    assert arena_ground(arena).joins("Waypoint", "Start")
    assert all(ramp["rise"] <= 0.55 * ramp["w" if "x" in ramp["dir"] else "d"] for ramp in arena["ramps"])
    for side, other in ("EB", "BE"):
        assert arena["spawns"][side]
        enemy_x, enemy_z = np.mean([(enemy["x"], enemy["z"]) for enemy in arena["spawns"][other]], axis=0)
        for spawn in arena["spawns"][side]:
            assert all(abs(spawn[axis]) < arena["bounds"][axis] - 0.5 for axis in "xz")
            assert not within(solids(arena), spawn["x"], spawn["z"])
            to_enemy = np.array([enemy_x - spawn["x"], enemy_z - spawn["z"]])
            looks_along = -np.sin(spawn["yaw"]), -np.cos(spawn["yaw"])
            assert to_enemy @ looks_along == pytest.approx(np.hypot(*to_enemy), abs=1e-3)
    return arena, remarks


def at(x, y):
    """The meadow's cell in the arena's metres."""
    return (x - 39.5) * 1.5, (y - 31.5) * 1.5


def test_each_paint_has_its_counterpart():
    strokes = ("m", 20, 50, 29, 55), ("w", 50, 44, 60, 56), ("h", 50, 49, 60, 51), ("T", 40, 40)
    arena, remarks = accepted(sheet_of(meadow(*strokes, *TERRACES[:2])))
    wall, *water = solids(arena)
    assert [wall[key] for key in "xzwd"] == [*at(24.5, 52.5), 15, 9]
    assert [box["h"] < 1.6 < wall["h"] for box in water] == [True, True]
    assert arena["slow"] == [dict(zip("xzwd", (*at(55, 50), 16.5, 4.5), strict=True))]
    assert [(ramp["dir"], ramp["rise"]) for ramp in arena["ramps"]] == [("-z", 1.5)]
    assert [floor_height(arena, *at(x, y)) for x, y in ((24, 4), (23, 4), (32, 26.5))] == [1.5, 0, 0.75]
    assert [(flag["x"], flag["z"]) for flag in arena["ctf"]] == [at(40, 40)]
    assert arena["spawns"]["E"] == [{"x": at(10, 30)[0], "z": at(10, 30)[1], "yaw": -1.5708}]
    assert "Filled" not in remarks
    assert "2 pins" in remarks


@pytest.mark.parametrize("turns", range(4))
@pytest.mark.parametrize("cell_m", [1, 20])
def test_highland_is_reached_by_stairs_whichever_way_it_faces(turns, cell_m):
    arena, remarks = accepted(sheet_of(np.rot90(meadow(*TERRACES), turns), metres_per_cell=cell_m))
    assert max(box["h"] for box in arena["boxes"]) == 3
    assert not solids(arena)
    assert ("A cell is 1.5 m" in remarks) == (cell_m == 20)


@pytest.mark.parametrize(
    "pocket",
    [
        [("m", 30, 40, 50, 56), ("g", 33, 43, 47, 53)],
        [("w", 30, 40, 50, 56), ("g", 33, 43, 47, 53)],
        [("p", 33, 43, 47, 53)],
    ],
)
def test_a_pocket_is_filled(pocket):
    arena, remarks = accepted(sheet_of(meadow(*pocket)))
    assert within(solids(arena), *at(40, 48))
    assert "Filled 1 pocket of 165 cells" in remarks
    arena["boxes"] = [box | {"walkable": True} if within([box], *at(40, 48)) else box for box in arena["boxes"]]
    assert not arena_ground(arena).joins("Waypoint")
    assert len(np.unique(Waypoints(arena).label()[Waypoints(arena).label() > 0])) == 2


def test_a_room_whose_door_the_waypoints_miss_is_filled_on_both_sides():
    room = ("m", 18, 40, 32, 54), ("g", 20, 42, 30, 52), ("g", 25, 40, 25, 41)
    arena, _ = accepted(sheet_of(west_half(*room), mirror="x"))
    assert within(solids(arena), *at(25, 47))
    assert within(solids(arena), *at(54, 47))


def test_a_built_map_is_accepted_and_stays_symmetric():
    arena, _ = accepted(valley())
    x, z = at(*np.meshgrid(np.arange(80), np.arange(64)))
    assert np.array_equal(within(solids(arena), x, z), within(solids(arena), -x, -z))


def test_a_ramp_on_a_diagonal_seam_climbs_both_ways():
    grid = stroked(np.full((60, 60), "g"), ("p", 30, 30, 50, 50), ("u", 28, 28, 33, 33), ("S", 8, 50))
    arena, _ = accepted(sheet_of(grid, mirror="diag"))
    assert sorted(ramp["dir"] for ramp in arena["ramps"]) == ["+x", "+z"]


strokes = st.tuples(st.sampled_from("mwhpjuuulzg"), *[st.integers(0, 23)] * 2, *[st.integers(0, 9)] * 2)


@settings(max_examples=25)
@given(st.lists(strokes, max_size=10), st.sampled_from([24, 90]), st.sampled_from([1, 2.5, 20]))
def test_whatever_is_written_would_be_accepted(painted, height, cell_m):
    grid = stroked(np.full((height, 24), "g"), *((paint, x, y, x + w, y + h) for paint, x, y, w, h in painted))
    sheet = sheet_of(stroked(grid, ("g", 0, 18, 4, 22), ("S", 2, 20)), mirror="x", metres_per_cell=cell_m)
    try:
        accepted(sheet)
    except InputError as error:
        assert "cells" in str(error)  # noqa: PT017


@given(arrays(bool, (7, 9)))
def test_rectangles_cover_a_mask_exactly(mask):
    covered = np.zeros_like(mask)
    for area in cover(mask):
        covered[area] = True
    assert np.array_equal(covered, mask)


@pytest.mark.parametrize(
    ("grid", "options", "advice"),
    [
        (meadow(("S", 40, 50), ("O", 40, 58)), {}, "has 3; make two with `teams`"),
        (meadow(size=(320, 128)), {}, "would fit, so paint it smaller"),
        (meadow(("w", 30, 0, 49, 63)), {"naval": True}, "cannot get to start 2 at cell (69, 30)"),
    ],
)
def test_a_refusal_says_what_would_fit(grid, options, advice):
    sheet = on_disk(sheet_of(grid, **options))
    assert advice in run("export", sheet, "--to", "arena", "-o", "arena.json", status=2).stderr


def test_a_spawn_in_a_nook_that_has_no_waypoint_is_refused():
    nook = ("m", 60, 24, 78, 38), ("g", 69, 30, 75, 30), ("g", 75, 24, 75, 30), ("S", 69, 30)
    with pytest.raises(InputError, match=r"cannot get to start 2 at cell \(69, 30\)"):
        exported(sheet_of(meadow(*nook)))


def test_the_size_that_is_advised_fits():
    with pytest.raises(InputError) as refusal:
        exported(sheet_of(meadow(size=(320, 128))))
    width, height = map(int, re.search(r"(\d+)x(\d+) would fit", str(refusal.value)).groups())
    assert width > 280
    accepted(sheet_of(meadow(size=(width, height))))


@pytest.mark.parametrize(("side", "cell_m"), [(128, 20), (128, 4), (160, 20)])
def test_a_new_canvas_is_within_the_loaders_budget(side, cell_m):
    accepted(sheet_of(meadow(*TERRACES, size=(side, side)), metres_per_cell=cell_m))


def test_a_floor_of_several_boxes_has_no_crack():
    arena, _ = accepted(sheet_of(meadow(*TERRACES[:2], ("p", 56, 10, 62, 28), ("p", 63, 16, 66, 20))))
    assert floor_height(arena, *at(np.arange(24, 66, 0.5), np.full(84, 18))).min() == 1.5


def test_water_under_a_ramp_stands_above_it():
    arena, _ = accepted(sheet_of(meadow(*TERRACES[:2], ("w", 30, 25, 30, 25))))
    (water,) = solids(arena)
    assert water["h"] > floor_height(arena, water["x"], water["z"]) + 1


def test_the_ground_under_a_building_that_is_left_out_is_open_and_is_filled_if_shut_in():
    ring = ("m", 30, 40, 36, 46), ("g", 32, 42, 34, 44)
    boulder = {"type": "Boulder1", "at": [33, 43]}
    sheet = sheet_of(meadow(*ring), game="warzone2100", base="none", objects=[boulder])
    assert sheet.obstructed[43, 33]
    arena, _ = accepted(sheet)
    assert within(solids(arena), *at(33, 43))
