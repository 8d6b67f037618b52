"""A painted floor stays on its high ground when the brush slips."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from maptools import find_route, judge
from tests.kit import meadow, sheet_of, stroked

LAND_PAINTS = "cdsnfkoraq"
FLOOR = np.s_[20:46, 27:53]


def hilltop(floor, high="p", below="g", rim=4):
    """High ground with a floor, a ramp to the north, and a field round it."""
    rims = (high, 27 - rim, 20 - rim, 52 + rim, 45 + rim)
    ramp = [] if high == "i" else [("u", 34, 14 - rim, 45, 19 - rim)]
    return meadow((below, 14, 0, 65, 63), rims, (floor, 27, 20, 52, 45), *ramp)


@st.composite
def slips(draw):
    """Rectangles from the floor to well past the rim: one or more of down the ramp, west, east and south."""
    boxes = []
    for side in draw(st.sets(st.sampled_from("NWES"), min_size=1)):
        width = draw(st.integers(1, 8))
        x = draw(st.integers(35, 45 - width) if side == "N" else st.integers(27, 53 - width))
        y = draw(st.integers(20, 46 - width))
        right, bottom = x + width - 1, y + width - 1
        ends = {"N": (x, 4, right, 20), "S": (x, 45, right, 54), "W": (18, y, 27, bottom), "E": (52, y, 61, bottom)}
        boxes.append(ends[side])
    return boxes


@given(st.sampled_from(LAND_PAINTS), st.sampled_from("pji"), st.booleans(), st.integers(2, 5), slips())
def test_a_floor_stays_on_its_step(floor, high, in_a_field, rim, boxes):
    grid = hilltop(floor, high, floor if in_a_field else "g", rim)
    meant, slipped = sheet_of(grid), sheet_of(stroked(grid, *((floor, *box) for box in boxes)))
    assert slipped.heights[32, 40] > 20
    assert np.allclose(slipped.heights[FLOOR], meant.heights[FLOOR], atol=8 if high == "i" else 0)
    if high != "i":
        assert find_route(slipped, (10, 30), (40, 32))
        shut = slipped.with_fields(tiles=np.where(slipped.ramps, np.uint8(3), slipped.tiles))
        assert not find_route(shut, (10, 30), (40, 32))


@pytest.mark.parametrize("degrees", range(0, 91, 15))
def test_a_slanting_slip_over_a_thin_round_rim(degrees):
    y, x = np.indices((64, 80)) - np.array([32, 40])[:, None, None]
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    grid = meadow(("u", 37, 9, 43, 15))
    grid[np.hypot(x, y) <= 18] = "p"
    grid[np.hypot(x, y) <= 15] = "s"
    grid[(np.hypot(x, y) <= 22) & (x * cos + y * sin > 0) & (abs(y * cos - x * sin) < 4)] = "s"
    assert (sheet_of(grid).steps[np.hypot(x, y) <= 15] == 1).all()


def test_a_floor_on_highland_does_not_sink_to_the_plateau():
    sheet = sheet_of(stroked(hilltop("c", "j", below="p"), ("c", 50, 30, 60, 37)))
    assert (sheet.steps[FLOOR] == 2).all()
    assert (sheet.steps[30:38, 58:61] == 1).all()


def test_a_small_floor_stays_with_a_path_across_its_plateau():
    sheet = sheet_of(stroked(hilltop("p"), ("c", 37, 30, 43, 36), ("c", 39, 4, 41, 30)))
    assert (sheet.steps[16:37, 37:44] == 1).all()
    assert sheet.ramps[10:16, 34:46].all()


def test_a_path_may_end_part_way_down_the_ramp():
    grid = hilltop("c")
    assert np.array_equal(sheet_of(stroked(grid, ("c", 38, 12, 41, 20))).heights, sheet_of(grid).heights)


DESERT = ("s", 14, 0, 65, 63)
MESAS = [("p", 24, 14, 36, 49), ("p", 43, 14, 55, 49)]
BOWL = [("p", 23, 16, 56, 49), ("s", 27, 20, 52, 45)]


@pytest.mark.parametrize(
    "strokes",
    [
        [DESERT, *MESAS],
        [DESERT, *MESAS, ("s", 35, 24, 44, 40)],
        [*BOWL, ("g", 23, 30, 26, 33)],
        [DESERT, *BOWL, ("s", 23, 26, 26, 39)],
        [DESERT, *BOWL, ("s", 23, 30, 26, 33), ("u", 38, 20, 42, 23)],
        [DESERT, *BOWL, ("s", 23, 30, 26, 33)],
    ],
    ids=["canyon", "canyon that widens", "grass in its mouth", "wide mouth", "ramp down into it", "no way up"],
)
def test_low_ground_between_cliffs_stays_low(strokes):
    sheet = sheet_of(meadow(*strokes))
    assert not sheet.steps[sheet.painted("sand")].any()


def test_a_slip_into_a_canyon_does_not_fill_it():
    sheet = sheet_of(stroked(hilltop("s", below="s"), ("p", 63, 10, 65, 55), ("s", 50, 30, 58, 33)))
    assert (sheet.steps[FLOOR] == 1).all()
    assert not sheet.steps[:, 58:63].any()
    assert not [finding for finding in judge(sheet).findings if finding.rule == "pit"]
