import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given

from maptools import InputError, judge, read_rules
from maptools.rules.table import RULES
from tests.kit import ROOT, edited, meadow, run, run_json, saved, sheet_of, stroked, west_half
from tests.rules.cases import CASES
from tests.rules.cases.kit import BRIDGE, RIVER
from tests.strategies import paintings, symmetries


def faults(sheet):
    report = judge(sheet)
    return {finding.rule for finding in report.errors + report.warnings}


def only(rule, sheet):
    [finding] = [finding for finding in judge(sheet).findings if finding.rule == rule]
    return finding


@pytest.mark.parametrize("rule", [rule for rule in RULES if rule != "sheet-stale"])  # it judges files, not a map
def test_a_rule_bites_its_broken_map_and_spares_the_mended_twin(rule):
    assert rule in faults(CASES[rule].broken())
    mended = CASES[rule].mended()
    assert rule not in faults(mended)
    assert judge(mended).ok


def test_every_rule_is_in_the_manual_with_its_picture():
    manual = (ROOT / "docs" / "reference" / "rules.md").read_text(encoding="utf-8")
    assert sorted(re.findall(r"^\| `([a-z-]+)` \|", manual, re.MULTILINE)) == sorted(RULES)
    assert sorted(re.findall(r"images/rules/([a-z-]+)\.png", manual)) == sorted(CASES)


def test_open_ground_has_no_fault():
    assert faults(sheet_of(meadow())) == set()


@pytest.mark.parametrize(
    ("strokes", "words"),
    [
        ([RIVER, ("g", 36, 50, 40, 50)], r"3 cells over water, at pixel \(42, 50\)\. Paint a bridge"),
        ([("m", 38, 0, 39, 29), ("m", 40, 30, 41, 63)], r"only at a corner, at pixel \((39, 30|40, 29)\)"),
        ([("p", 40, 0, 79, 18), ("p", 40, 19, 60, 40), ("p", 40, 41, 79, 63)], "over a cliff.*Paint a ramp"),
    ],
)
def test_an_unreachable_start_is_shown_where_to_cross(strokes, words):
    assert re.search(words, only("start-unreachable", sheet_of(meadow(*strokes))).message)


def test_the_ford_that_strands_vehicles_is_the_one_between_the_lands():
    finding = only("start-ford-only", sheet_of(meadow(RIVER, ("h", 36, 50, 43, 53), ("h", 55, 25, 58, 55))))
    assert all(36 <= x <= 43 and 50 <= y <= 53 for x, y in finding.cells)


def slanting_line(letter):
    """A line one cell thick from the top of the meadow to its bottom, whose cells touch only at their corners."""
    return [(letter, 8 + y, y) for y in range(64)]


def test_a_thin_slanting_ford_is_named_and_not_its_bank():
    sheet = sheet_of(meadow(*slanting_line("h"), ("g", 69, 30), ("S", 41, 0)))
    finding = only("start-ford-only", sheet)
    assert re.search("the ford at .* Paint a bridge", finding.message)
    assert all(sheet.fords[y, x] for x, y in finding.cells)


def test_a_thin_slanting_barricade_is_found_though_no_route_stands_on_it():
    sheet = sheet_of(meadow(*slanting_line("z"), ("g", 69, 30), ("S", 41, 0)))
    assert all(sheet.barricaded[y, x] for x, y in only("start-barricaded", sheet).cells)


def test_advice_follows_the_thresholds():
    thresholds = {"bridge_least_width_cells": 4, "bridge_most_width_cells": 9, "choke_width_cells": 5}
    for stroke, words in ((RIVER, "4 to 9 cells wide"), (("m", 38, 0, 41, 63), "5 or more cells wide")):
        assert words in only("start-unreachable", sheet_of(meadow(stroke), thresholds=thresholds)).message


def test_boats_join_islands_only_on_a_naval_map():
    islands = meadow(("h", 30, 0, 49, 63), ("w", 32, 0, 47, 63))
    assert "start-unreachable" in faults(sheet_of(islands))
    assert judge(sheet_of(islands, naval=True)).ok
    assert "start-unreachable" in faults(sheet_of(stroked(islands, ("m", 40, 0, 40, 63)), naval=True))


def test_two_narrow_gaps_are_a_leak_and_no_choke():
    assert faults(sheet_of(meadow(("m", 38, 0, 41, 63), ("g", 38, 30, 41, 31), ("g", 38, 50, 41, 50)))) == {
        "wall-leaks"
    }


def test_a_base_needs_a_wide_way_out():
    pen = [("m", 4, 24, 16, 36), ("g", 5, 25, 15, 35), ("S", 10, 30), ("g", 16, 30)]
    assert "way out" in only("base-cramped", sheet_of(meadow(*pen))).message
    assert "base-cramped" not in faults(sheet_of(meadow(*pen, ("g", 16, 31))))


def test_a_bridge_fault_names_its_end_either_way_round():
    grid = meadow(*BRIDGE, ("d", 44, 30))
    assert "its right end" in only("bridge-approach", sheet_of(grid)).message
    assert "its bottom end" in only("bridge-approach", sheet_of(grid.T)).message


def test_a_road_along_the_seam_is_no_dead_end():
    assert faults(sheet_of(west_half(("r", 37, 2, 39, 20)), mirror="rot180")) == set()


def test_oil_must_be_nearer_than_the_enemy():
    grid = stroked(np.full((64, 64), "g"), ("S", 25, 30), ("S", 38, 30), ("O", 5, 30), ("O", 58, 30))
    assert "nearer to an enemy" in judge(sheet_of(grid)).warnings[0].message


def test_a_fault_and_its_images_are_one_finding_placed_in_the_painting():
    finding = only("pin-on-impassable", sheet_of(west_half(("w", 20, 40, 26, 46), ("O", 23, 43)), mirror="xy"))
    assert set(finding.cells) == {(23, 43), (56, 43), (23, 84), (56, 84)}
    assert "pixel (23, 43) is on" in finding.message


def test_a_finding_names_the_cell_too_when_a_cell_has_several_pixels():
    sheet = sheet_of(west_half(("w", 20, 40, 26, 46), ("O", 23, 43)), mirror="xy")
    finding = only("pin-on-impassable", sheet.with_provenance(painting={"pixelsPerCell": [4, 4]}))
    assert "pixel (94, 174) in cell (23, 43) is on" in finding.message


def test_a_flood_of_faults_is_cut_short_and_counted():
    grid = meadow(("k", 0, 0, 79, 9))
    grid[40::2, ::2] = "b"
    report = judge(sheet_of(grid))
    assert sum(finding.rule == "bridge-size" for finding in report.findings) == 20
    assert report.omitted["bridge-size"] == 12 * 40 - 20
    assert max(len(finding.cells) for finding in report.findings) == 200


@pytest.mark.parametrize("layer", ["starts", "objects"])
def test_a_moved_pin_breaks_the_symmetry(layer):
    moved = edited(sheet_of(west_half(), mirror="x"), lambda values: values[layer][0].update(y=40))
    assert layer in only("symmetry-broken", moved).message


@given(paintings(), symmetries)
def test_any_painting_is_judged_without_blaming_the_converter(grid, mirror):
    sheet = sheet_of(grid, mirror=mirror, naval=True)
    report = judge(sheet)
    ours = {"symmetry-broken", "water-dry", "water-undrawn", "sheet-field", "cliff-unmarked", "out-of-bounds"}
    assert not ours & {finding.rule for finding in report.findings}
    assert all(sheet.contains(*cell) for finding in report.findings for cell in finding.cells)


def test_a_rules_file_is_kept_by_the_sheet_and_can_be_overridden():
    Path("mine.toml").write_text('[thresholds]\nstart_spacing_m = 2000\n[severities]\nstarts-too-close = "warning"\n')
    Path("lax.toml").write_text('[severities]\nsize-nonstandard = "off"\n')
    run("convert", saved(meadow()), "--rules", "mine.toml")
    assert run_json("validate", "map.json", "--strict", status=1)["findings"][0]["rule"] == "starts-too-close"
    assert run_json("validate", "map.json", "--strict", "--rules", "lax.toml")["findings"] == []


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("[thresholds]\noil_reach = 3", "oil_reach"),
        ("[thresholds]\noil_reach_m = nan", "thresholds.oil_reach_m"),
        ('[severities]\noil-fr = "off"', "did you mean 'oil-far'"),
        ('[severities]\noil-far = "loud"', "loud"),
        ("[severity]", "severity"),
        ("naval = true\n[thresholds", "line 2|end of document"),
    ],
)
def test_a_mistake_in_a_rules_file_is_named(text, named):
    Path("rules.toml").write_text(text)
    with pytest.raises(InputError, match=rf"^rules\.toml: .*({named})"):
        read_rules("rules.toml")


def test_a_deck_is_no_shore_for_a_dock():
    strait = [("w", 25, 0, 54, 63), ("r", 22, 28, 57, 32), ("b", 25, 28, 54, 32)]
    assert "out at sea" in only("dock-inland", sheet_of(meadow(*strait, ("D", 40, 34)))).message


def test_a_symmetric_canvas_of_any_shape_is_noticed():
    assert "mirror-canvas" in faults(sheet_of(meadow(size=(64, 96)), mirror="x"))


def test_a_whole_map_is_noticed_by_its_starts():
    duel = meadow(("f", 20, 5, 45, 20), ("g", 69, 30), ("S", 66, 36))
    assert "face each other" in only("mirror-canvas", sheet_of(duel, mirror="rot180")).message


def test_a_round_plateau_needs_a_ramp_and_has_no_pinch():
    y, x = np.mgrid[:64, :80]
    sheet = sheet_of(np.where((np.hypot(abs(x - 39.5) - 29.5, y - 27) < 12) & (meadow() == "g"), "p", meadow()))
    assert "Paint a ramp" in only("start-unreachable", sheet).message
    assert "diagonal-gap" not in faults(sheet)


def test_a_base_on_a_plateau_is_not_told_to_paint_grass():
    sheet = sheet_of(meadow(("p", 0, 15, 25, 45), ("f", 12, 28, 15, 32), ("S", 10, 30)))
    assert "Paint plateau" in only("base-cramped", sheet).message
