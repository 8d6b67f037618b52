"""Steps of high ground, the ramps between them, and what is inferred to lie on them."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from maptools import InputError, find_route, judge
from maptools.grid.mirror import Mirror
from maptools.landscape.passes import Dress, Surface, Tiers, apply_passes
from maptools.sheet.reading import decode_sheet
from tests.kit import edited, letters, meadow, sheet_of, stroked
from tests.strategies import paintings

PLATEAU, HIGHLAND = ("p", 20, 4, 59, 50), ("j", 30, 10, 49, 24)
UPPER_RAMP, LOWER_RAMP = ("u", 36, 25, 41, 28), ("u", 36, 51, 41, 54)
TERRACES = (PLATEAU, HIGHLAND, UPPER_RAMP, LOWER_RAMP)


def messages(sheet, rule):
    return [finding.message for finding in judge(sheet).findings if finding.rule == rule]


def test_each_step_is_stored_and_read_back():
    sheet = sheet_of(meadow(*TERRACES))
    column = [row[38] for row in json.loads(sheet.encoded)["cliffLevels"]]
    assert "".join(column) == "0" * 4 + "1" * 6 + "2" * 15 + "/" * 4 + "1" * 22 + "/" * 4 + "0" * 9
    assert sheet.heights[24:30, 38].tolist() == [62, 56, 50, 44, 38, 32]
    stored = decode_sheet(sheet.encoded)
    assert stored.unedited
    assert np.array_equal(stored.steps, sheet.steps)
    assert find_route(stored, (0, 0), (40, 15))
    assert "cliffLevels" not in sheet_of(meadow(("i", 30, 10, 40, 20))).document


def test_a_sheet_that_does_not_store_its_steps_has_the_same():
    sheet = sheet_of(meadow(*TERRACES, ("f", 32, 12, 36, 16), ("i", 44, 32, 54, 42)))
    older = edited(sheet, lambda values: values.pop("cliffLevels"))
    assert np.array_equal(older.steps, sheet.steps)
    assert np.array_equal(older.ramps, sheet.ramps)


def test_malformed_steps_are_refused():
    with pytest.raises(InputError, match=r"cliffLevels\[0\].*'g'.*digit"):
        edited(sheet_of(meadow(PLATEAU)), lambda values: values["cliffLevels"].__setitem__(0, "g" * 80))


def test_a_village_by_a_rim_is_on_its_plateau():
    sheet = sheet_of(meadow(PLATEAU, ("V", 40, 46)))
    assert (sheet.paint != sheet_of(meadow(PLATEAU)).paint).any()
    assert np.array_equal(decode_sheet(sheet.encoded).steps == 1, sheet.heights == 32)


@pytest.mark.parametrize("cell_m", [1, 3.33, 4, 20, 80])
def test_highland_is_under_the_walk_cap_at_any_cell_size(cell_m):
    sheet = sheet_of(meadow(*TERRACES, ("i", 32, 12, 40, 20)), metres_per_cell=cell_m)
    assert sheet.drivable[11:24, 31:49].all()


def test_a_game_adds_steps_or_has_no_room_for_them(tmp_path):
    (game := tmp_path / "game.toml").write_text(
        'ground.walk_cap_levels = 5\n[terrains.summit]\nlike = "plateau"\nstep = 3\ncolour = "#461e64"'
    )
    sheet = sheet_of(meadow(*TERRACES, ("t", 34, 12, 44, 18), ("f", 38, 14, 40, 16)), game=str(game))
    assert (sheet.steps[15, 39], sheet.heights[15, 39], sheet.drivable[15, 39]) == (3, 92, True)
    game.write_text("ground.walk_cap_levels = 2.5")
    assert sheet_of(meadow(PLATEAU), game=str(game)).drivable[20, 40]
    with pytest.raises(InputError, match=r"step 2 .* above the walk cap"):
        sheet_of(meadow(*TERRACES), game=str(game))


@pytest.mark.parametrize(
    ("strokes", "cell", "step"),
    [
        ([("p", 0, 0, 29, 19), ("f", 0, 0, 9, 9)], (2, 2), 1),
        ([("m", 25, 0, 50, 12), ("p", 25, 13, 50, 30), ("f", 35, 3, 38, 12)], (36, 4), 1),
        ([("m", 20, 0, 59, 12), ("p", 22, 3, 57, 9), ("f", 38, 3, 41, 9)], (39, 6), 1),
        ([*TERRACES, ("f", 32, 12, 36, 16)], (34, 14), 2),
        ([*TERRACES, ("f", 32, 12, 38, 18), ("p", 35, 15)], (33, 13), 2),
        ([*TERRACES, ("f", 24, 12, 29, 16)], (29, 14), 1),
        ([*TERRACES, ("r", 27, 8, 29, 30)], (29, 14), 1),
        ([*TERRACES, ("r", 38, 12, 39, 60)], (38, 14), 2),
        ([*TERRACES, ("i", 24, 12, 29, 20)], (27, 16), 1),
    ],
    ids=["corner", "glen", "band", "on top", "speck", "under a cliff", "road under", "road up", "hill"],
)
def test_paint_lies_on_the_lowest_ground_that_it_meets(strokes, cell, step):
    sheet = sheet_of(meadow(*strokes))
    assert sheet.steps[cell[::-1]] == step
    assert sheet.heights[cell[::-1]] >= 2 + 30 * step
    assert not messages(sheet, "ramp-too-steep")


GORGE = [("p", 22, 0, 57, 63), ("m", 39, 0, 41, 63), ("u", 35, 20, 45, 23)]


@pytest.mark.parametrize("turns", range(4))
@pytest.mark.parametrize(
    "strokes",
    [
        [*GORGE, ("g", 38, 19)],
        [*GORGE, ("g", 38, 0, 38, 19)],
        [*GORGE, ("j", 36, 24)],
        [("p", 22, 10, 34, 40), ("p", 46, 10, 57, 40), ("u", 35, 20, 45, 23)],
        [("p", 22, 10, 37, 40), ("p", 43, 10, 57, 40), ("u", 35, 20, 45, 23)],
    ],
    ids=["stray pixel", "end of a ditch", "stray highland", "causeway", "causeway cut in"],
)
def test_a_ramp_between_equal_grounds_is_level(strokes, turns):
    sheet = sheet_of(np.rot90(meadow(*strokes), turns))
    assert (np.rot90(sheet.heights, -turns)[20:24, 35:46] == 32).all()
    assert np.rot90(sheet.drivable, -turns)[20:24, 35:46].all()


@pytest.mark.parametrize(
    ("strokes", "foot_m", "head_m"),
    [
        ([("p", 36, 4, 59, 50), ("j", 30, 10, 49, 24)], 32, 62),
        ([("p", 30, 10, 49, 24), ("j", 41, 25, 55, 40)], 2, 32),
        ([("p", 24, 4, 55, 30), ("j", 30, 10, 49, 24)], 2, 62),
    ],
    ids=["plain at its side", "highland at its side", "through a terrace"],
)
def test_a_third_ground_at_its_side_does_not_turn_a_ramp(strokes, foot_m, head_m):
    sheet = sheet_of(meadow(*strokes, ("u", 36, 25, 40, 30)))
    assert np.allclose(sheet.heights[24:32, 36:41], np.linspace(head_m, foot_m, 8)[:, None], atol=0.01)
    assert sheet.drivable[25:31, 36:41].all()


@given(paintings(paints="ppjjuuugrzfmiw", dots=""), st.sampled_from(Mirror.OCTANT.transforms[1:]))
def test_heights_do_not_depend_on_which_way_a_ramp_faces(grid, turn):
    upright, turned = sheet_of(grid), sheet_of(turn.grid(grid))
    assert np.array_equal(turn.grid(upright.heights), turned.heights)
    assert np.array_equal(turn.grid(upright.steps), turned.steps)


@pytest.mark.parametrize(
    ("strokes", "cause"),
    [
        ([PLATEAU, ("u", 36, 51, 41, 51)], "climbs 30 m in 1 cell. Paint it at least 2 cells long"),
        ([HIGHLAND, ("u", 36, 25, 41, 27)], "climbs 60 m in 3 cells. Paint it at least 4 cells long"),
        ([PLATEAU, ("w", 34, 51, 39, 58), ("u", 36, 51, 37, 61)], "drops to water at pixel (35, 51)"),
        ([("p", 30, 10, 49, 10), ("u", 36, 11, 41, 21)], "its head at pixel (36, 10) is a cliff"),
    ],
)
def test_a_ramp_that_cannot_be_climbed_is_told_why(strokes, cause):
    (message,) = messages(sheet_of(meadow(*strokes)), "ramp-too-steep")
    assert cause in message


@pytest.mark.parametrize(
    ("strokes", "fill"),
    [
        ([("g", 24, 40)], "plateau"),
        ([("p", 33, 13, 36, 16)], "highland"),
        ([("g", 33, 13, 36, 16)], "highland"),
        ([("p", 20, 0, 59, 4), ("g", 24, 0, 27, 3)], "plateau"),
        ([("g", 24, 34, 32, 44), ("u", 33, 38, 36, 41)], None),
        ([("w", 24, 34, 32, 44)], None),
        ([("p", 0, 44, 20, 45), ("p", 59, 44, 79, 45)], None),
    ],
)
def test_a_pit_is_low_ground_with_no_way_down(strokes, fill):
    found = messages(sheet_of(meadow(*TERRACES, *strokes)), "pit")
    assert [f"Paint it {fill} " in message for message in found] == [True] * bool(fill)


def test_the_passes_keep_every_step():
    flat = sheet_of(stroked(meadow(*TERRACES), ("z", 34, 26, 43, 27)))
    built = apply_passes(flat, [Tiers(), Surface(), Dress()])
    high = (flat.steps > 0) | flat.ramps
    assert (built.heights > flat.heights).any()
    assert np.array_equal(built.heights[high], flat.heights[high])
    assert np.array_equal(letters(built.field("cliffLevels")), letters(flat.field("cliffLevels")))
    assert built.objects == flat.objects


@pytest.mark.parametrize(("gap", "width"), [(1, 6), (3, 8), (4, 12), (6, 7)])
def test_a_short_wide_ramp_between_plateaus_keeps_the_plain_out(gap, width):
    sheet = sheet_of(meadow(("p", 22, 10, 37, 40), ("p", 38 + gap, 10, 57, 40), ("u", 38, 20, 37 + gap, 19 + width)))
    assert find_route(sheet, (30, 25), (50, 25))
    assert not find_route(sheet, (10, 30), (30, 25))
