import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from scipy.interpolate import CubicHermiteSpline

from maptools import read_sheet
from maptools.grid.travel import TravelGraph
from maptools.world.assembly import assemble_world
from maptools.world.layout import read_layout
from tests.kit import ROOT, meadow, run, run_json, sheet_of
from tests.world.worlds import GAP, PRESERVE, SEAS, bare, document, four_seas, grid, layout, normalize

AREAS = {"nw": np.s_[:64, :80], "ne": np.s_[:64, 92:], "sw": np.s_[76:, :80], "se": np.s_[76:, 92:]}
JOINS = ["nw+ne", "nw+sw", "nw+ne+sw+se", "ne+se", "sw+se"]


def world_of(*arguments, **options):
    return assemble_world(read_layout(Path(layout(*arguments, **options))), Path(), "world")


def rules(world):
    return {finding.rule for finding in world.report.findings}


@pytest.mark.parametrize("target", [None, 0, -12.25, 4000])
def test_four_seas_make_one_smooth_and_drivable_world(target):
    sheets = four_seas()
    run("world", layout("nw ne / sw se", None if target is None else normalize(target)), "-o", "world")
    heights, tiles = grid("heights_m"), grid("tiles")
    for (name, sheet), reported in zip(sheets.items(), document("report")["sources"], strict=True):
        final = SEAS[name] if target is None else target
        assert np.array_equal(heights[AREAS[name]], (sheet.heights + (final - SEAS[name])).round(2))
        assert np.array_equal(tiles[AREAS[name]], sheet.tiles)
        assert list(reported.values()) == [name, SEAS[name], final, final - SEAS[name]]
    # Every row and column, those through the corner too, follows the curve that SciPy gives for its ends.
    for lines, last in ((heights, 79), (heights.T, 63)):
        first = last + GAP + 1
        slopes = [lines[:, last] - lines[:, last - 1], lines[:, first + 1] - lines[:, first]]
        curves = CubicHermiteSpline([last, first], [lines[:, last], lines[:, first]], slopes)
        assert abs(curves(range(last, first + 1)).T - lines[:, last : first + 1]).max() < 0.05
    travel = TravelGraph(np.isin(tiles, (0, 2))).search([(10, 30)]).distance
    assert all(np.isfinite(travel[int(start["y"]), int(start["x"])]) for start in document("placements")["starts"])

    regions = document("world")["water_regions"]
    own = {region["source_id"]: region["level_m"] for region in regions if region["source_id"]}
    assert own == (SEAS if target is None else dict.fromkeys(SEAS, target))
    joins = {region["patch_id"]: region["level_m"] for region in regions if region["source_id"] is None}
    assert joins == ({} if target is None else dict.fromkeys(JOINS, target))
    assert regions[-1]["bounds_m"] == [92 * 20, 76 * 20, 172 * 20, 140 * 20]
    assert Path("world/sheet.json").exists() == (target is not None)
    policy = {"mode": "preserve"} if target is None else {"mode": "normalize", "target_sea_level_m": target}
    assert document("report")["sea_level_policy"] == policy


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=20)
@given(st.lists(st.integers(-20, 20), min_size=5, max_size=5), st.integers(1, 9), st.integers(2, 5))
def test_pieces_of_one_surface_are_joined_by_that_surface(factors, gap, side):
    ys, xs = np.mgrid[: 3 * side + 2 * gap, : 2 * side + gap]
    surface = factors[0] + (factors[1] * xs + factors[2] * ys + factors[3] * xs * ys) / 10
    for row, names in enumerate(("ab", "cd", "ef")):
        for column, name in enumerate(names):
            bare(name, surface[row * (side + gap) :, column * (side + gap) :][:side, :side], waterLevel=factors[4])
    assert world_of("a b / c d / e f", gap=gap).grids.heights == pytest.approx(surface, abs=1e-6)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=20)
@given(st.floats(-9e8, 9e8), st.floats(-1e4, 1e4))
def test_any_target_leaves_every_shore_where_it_was(target, own):
    bare("a", own + np.array([[-3, -1e-7, 0, 1e-7, 5]] * 2), waterLevel=own)
    sheet = world_of("a", normalize(target)).sheet
    assert sheet.water_level == target
    assert (sheet.heights < target)[0].tolist() == [True, True, False, False, False]


def test_preserve_leaves_a_join_dry_that_normalize_floods():
    for name in "ab":
        bare(name, np.full((6, 6), -4))
    kept, flooded = world_of("a b", PRESERVE), world_of("a b", normalize(0))
    assert kept.sheet.drivable[:, 6:-6].all()
    assert "join-below-water" in rules(kept)
    assert "water-undrawn" not in rules(kept)
    assert flooded.sheet.water.all()
    assert "join-below-water" not in rules(flooded)


def test_overshoot_and_steep_joins_are_warnings():
    bare("level", np.full((6, 6), 5))
    bare("rising", np.tile(np.arange(6) * 4.0, (6, 1)))
    bare("high", np.full((6, 6), 400))
    bare("twin", np.full((6, 6), 9))
    assert not {"join-overshoot", "join-steep"} & rules(world_of("level twin"))
    assert {"join-overshoot", "join-steep"} & rules(world_of("rising level")) == {"join-overshoot"}
    made = run_json("world", layout("level high"), "-o", "world")
    steep = next(finding for finding in made["findings"] if finding["rule"] == "join-steep")
    assert (steep["severity"], made["ok"]) == ("warning", True)
    assert "between level and high" in steep["message"]
    assert all(grid("tiles")[y, x] == 3 for x, y in steep["cells"])
    run("validate", "world")
    assert "join-steep" in run("validate", "world", "--strict", status=1).output


def test_things_are_renumbered_named_and_set_on_the_final_ground():
    things = {
        "starts": [{"player": 7, "team": "red", "x": 1, "y": 1}, {"player": 3, "team": "red", "x": 2, "y": 2}],
        "objects": [{"type": "Oil", "x": 1.5, "y": 0, "id": "well", "yield": 9}],
        "units": [{"type": "Tank", "player": 3, "x": 0, "y": 0}],
        "props": [{"type": "Oak", "x": 3, "y": 3, "yawDeg": 90}],
        "zones": [{"x0M": 0, "y0M": 0, "x1M": 20, "y1M": 20}],
    }
    for name in "ab":
        bare(name, np.tile([11, 12, 14, 14], (4, 1)), waterLevel=10, **things)
    run("world", layout("a b", normalize(100)), "-o", "world")
    placed, sheet = document("placements"), document("sheet")
    numbers = [
        (start["player"], start["team"], start["source_id"], start["source_player"]) for start in placed["starts"]
    ]
    assert numbers == [(1, 1, "a", 7), (2, 1, "a", 3), (3, 2, "b", 7), (4, 2, "b", 3)]
    fields = {"type": "Oil", "yield": 9, "sourceThingId": "well"}
    assert placed["objects"][1] == {
        "id": "b/objects/0",
        "source_id": "b",
        "x": 17.5,
        "y": 0,
        "z_m": 103,
        "fields": fields,
    }
    assert [(prop["id"], prop["z_m"]) for prop in placed["props"]] == [("a/props/0", 104), ("b/props/0", 104)]
    assert [unit["player"] for unit in sheet["units"]] == [2, 4]
    assert sheet["zones"][1] == {"x0M": 320, "y0M": 0, "x1M": 340, "y1M": 20, "sourceId": "b"}


@pytest.mark.parametrize("real", [True, False])
def test_every_other_command_takes_the_worlds_sheet(real):
    if real:
        four_seas()
    else:
        for name in SEAS:
            Path(f"{name}.json").write_bytes(sheet_of(meadow(("w", 30, 0, 45, 20), ("m", 30, 50, 50, 63))).encoded)
    run("world", layout("nw ne / sw se", normalize(7.5)), "-o", "world")
    sheet = shutil.copy("world/sheet.json", "copy.json")
    assert run_json("route", sheet, "10,30", "161,106")["lengthCells"] < 200
    for command in ("analyse", "tiers", "surface", "dress", "validate"):
        run(command, sheet)
    run("schematic", sheet)
    run("export", sheet, "--to", "heightmap", "-o", "heights.png")
    assert np.array_equal(read_sheet(sheet).heights, grid("heights_m")) == real


def test_the_example_layouts_describe_one_grid():
    preserve, normalized = (read_layout(ROOT / f"examples/world/{name}.toml") for name in ("preserve", "normalize"))
    assert preserve.sources == normalized.sources
    assert all((ROOT / f"examples/world/{source.id}.png").is_file() for source in preserve.sources)


def test_a_rule_that_the_game_turns_off_stays_off_with_several_seas():
    Path("game.toml").write_text('extends = "default"\n[severities]\nstarts-too-few = "off"')
    meta = sheet_of(meadow(), game="game.toml").meta["maptools"]
    for name, sea in (("a", 0), ("b", 1)):
        bare(name, np.full((8, 8), 5), waterLevel=sea, meta={"maptools": {"game": meta["game"]}})
    made = run_json("world", layout("a b"), "-o", "world")
    assert made["sheet"] is None
    assert "starts-too-few" not in [finding["rule"] for finding in made["findings"]]
