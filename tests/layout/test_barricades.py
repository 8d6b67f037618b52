from pathlib import Path

import numpy as np
import pytest

from maptools import InputError, find_route, judge, mend
from maptools.landscape.passes import Dress, Surface, Tiers, apply_passes
from tests.kit import meadow, run, run_json, saved, sheet_of, west_half

WALL, DOOR = ("m", 38, 6, 41, 63), ("z", 38, 28, 41, 32)
PLATEAU = ("p", 25, 5, 54, 24)
PROJECTING, CUT_IN = ("u", 36, 25, 41, 30), ("u", 36, 19, 41, 24)
WEST, EAST = (10, 30), (69, 30)


def test_a_barricade_is_shut_until_it_is_cleared():
    sheet = sheet_of(meadow(WALL, DOOR))
    assert len(sheet.objects_of("Barricade")) == 20
    assert sheet.drivable[sheet.barricaded].all()
    assert find_route(sheet, WEST, EAST).length_cells > 75
    assert find_route(sheet.cleared(), WEST, EAST).length_cells == 59
    assert find_route(sheet, WEST, EAST, "air").length_cells == 59
    assert not judge(sheet).warnings


def test_the_commands_take_the_map_as_cleared_when_asked():
    run("convert", saved(meadow(("m", 38, 0, 41, 63), DOOR)), "--no-schematic")
    assert run_json("route", "map.json", "10,30", "69,30", status=1)["lengthCells"] is None
    assert run_json("route", "map.json", "10,30", "69,30", "--cleared")["lengthCells"] == 59
    assert "59.0" in run("analyse", "map.json", "--cleared").stdout
    for name, words in (("shut.png", []), ("cleared.png", ["--cleared"])):
        run("schematic", "map.json", "--overlay", "routes", "-o", name, *words)
    assert Path("shut.png").read_bytes() != Path("cleared.png").read_bytes()


@pytest.mark.parametrize(
    ("ground", "barricade"),
    [
        ([PLATEAU, PROJECTING], (36, 27, 41, 28)),
        ([PLATEAU, PROJECTING], (34, 27, 43, 28)),
        ([PLATEAU, PROJECTING], (36, 25, 41, 26)),
        ([PLATEAU, PROJECTING], (34, 23, 43, 24)),
        ([PLATEAU, PROJECTING], (34, 31, 43, 32)),
        ([PLATEAU, PROJECTING, ("r", 38, 10, 39, 40)], (36, 27, 41, 28)),
        ([PLATEAU, PROJECTING, ("f", 34, 18, 43, 22)], (34, 23, 43, 24)),
        ([PLATEAU, CUT_IN], (35, 21, 42, 22)),
        ([PLATEAU, CUT_IN], (36, 23, 41, 24)),
        ([PLATEAU], (38, 5, 39, 24)),
        ([PLATEAU, ("j", 30, 8, 49, 20)], (36, 12, 41, 14)),
        ([PLATEAU, ("g", 38, 5, 42, 24)], (37, 12, 43, 14)),
        ([PLATEAU, ("m", 38, 5, 41, 24), ("p", 38, 12, 41, 16)], (38, 12, 41, 16)),
    ],
    ids=[
        *("across a ramp", "past its sides", "on its top", "above its head", "below its foot", "over a road"),
        *("by a wood", "across a cutting", "in its mouth", "rim to rim", "on highland", "in a canyon", "in a pass"),
    ],
)
def test_a_barricade_keeps_the_ground_that_it_stands_on(ground, barricade):
    bare, barred = sheet_of(meadow(*ground)), sheet_of(meadow(*ground, ("z", *barricade)))
    assert np.array_equal(barred.heights, bare.heights)
    assert np.array_equal(barred.drivable, bare.drivable)


def test_a_barricade_may_shut_a_bridge():
    bridge = [("w", 34, 0, 45, 63), ("r", 30, 28, 49, 32), ("b", 34, 28, 45, 32)]
    for x in (33, 39):
        report = judge(sheet_of(meadow(*bridge, ("z", x, 28, x, 32))))
        assert ([finding.rule for finding in report.warnings], report.ok) == (["start-barricaded"], True)


@pytest.mark.parametrize("turns", range(2))
@pytest.mark.parametrize(
    "rows", [(28, 31), (27, 32), (28, 29), (29, 30)], ids=["across", "overhanging", "half", "amid"]
)
def test_a_short_deck_is_measured_through_its_barricade(rows, turns):
    bridge = [("w", 38, 0, 42, 63), ("r", 34, 28, 46, 31), ("b", 38, 28, 42, 31)]
    assert not judge(sheet_of(np.rot90(meadow(*bridge, ("z", 40, rows[0], 40, rows[1])), turns))).errors


def test_a_barricade_on_a_deck_is_no_approach_to_it():
    sheet = sheet_of(meadow(("w", 38, 0, 42, 63), ("b", 38, 28, 42, 31), ("z", 40, 28, 40, 31)))
    assert [error.rule for error in judge(sheet).errors] == ["bridge-approach"]


@pytest.mark.parametrize("bottom", [29, 31], ids=["too narrow", "no approach"])
def test_a_mended_bridge_is_still_barricaded(bottom):
    painting = saved(meadow(("w", 38, 0, 42, 63), ("b", 38, 28, 42, bottom), ("z", 40, 28, 40, bottom)))
    mended = mend(painting, "mended.png", comparison=False)
    assert [finding.rule for finding in mended.report.errors + mended.report.warnings] == ["start-barricaded"]
    assert mended.sheet.mask("bridge").any()


def test_oil_behind_a_barricade_is_within_reach():
    assert judge(sheet_of(meadow(("z", 35, 5, 45, 15), ("g", 37, 7, 43, 13), ("O", 40, 10)))).ok


def test_no_base_is_built_on_a_barricade():
    (error,) = judge(sheet_of(meadow(("z", 11, 28, 12, 32)))).errors
    assert (error.rule, "a barricade" in error.message) == ("base-cramped", True)


def test_more_barricades_than_a_sheet_holds_are_refused():
    with pytest.raises(InputError, match="17280 cells of barricade"):
        sheet_of(meadow(("z", 15, 0, 284, 63), size=(300, 64)))


def test_the_passes_keep_both_the_way_round_and_the_way_through():
    flat = sheet_of(west_half(("m", 60, 12, 63, 83), ("z", 60, 45, 63, 50), size=(64, 96)), mirror="rot180")
    built = apply_passes(flat, [Tiers(), Surface(), Dress()])
    for before, after in ((flat, built), (flat.cleared(), built.cleared())):
        assert find_route(after, *after.starts).length_cells <= 1.15 * find_route(before, *before.starts).length_cells
    assert not any(built.barricaded[round(prop.y), round(prop.x)] for prop in built.props)


@pytest.mark.parametrize("offset", range(4))
@pytest.mark.parametrize(("ground", "stroke"), [("g", "z"), ("p", "j")])
def test_a_thin_slanting_barricade_or_step_survives_resampling(ground, stroke, offset):
    ys, xs = np.indices((96, 96))
    sheet = sheet_of(np.where(abs(xs - 0.4 * ys - 28 - offset) < 1.2, stroke, ground), cells="24x24")
    assert find_route(sheet, (0, 12), (23, 12)) is None
    assert stroke == "j" or find_route(sheet.cleared(), (0, 12), (23, 12))
