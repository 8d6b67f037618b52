"""`mend`: each rule's remedy, what it must leave alone, and the files that it writes."""

import io
import math
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageFilter, PngImagePlugin

from maptools import InputError, Options, judge, load_map, mend
from maptools.grid.components import Components
from maptools.grid.mirror import Mirror
from maptools.jobs.repainting import OriginalPainting
from maptools.painting.oklab import LINEAR
from maptools.repaint.mend import has_remedy, mend_finding, mend_trial
from maptools.repaint.trial import Trial
from maptools.rules.table import MENDABLE, RULES
from tests.elevation.rasters import grey, slope
from tests.kit import COLOURS, ROOT, among, meadow, picture_of, run, run_json, saved, sheet_of, stroked, west_half
from tests.repaint.doodles import MODES, doodle, mend_doodle

RIVER, WALL = ("w", 37, 0, 42, 63), ("m", 38, 0, 41, 63)
ROAD, DECK = ("r", 34, 28, 45, 31), ("b", 37, 28, 42, 31)
FORT = ("p", 2, 14, 20, 38), ("S", 10, 30), ("O", 10, 22)
ISLAND = ("w", 28, 42, 52, 63), ("g", 35, 48, 45, 58), ("U", 40, 53)
WARZONE = {"game": "warzone2100"}
# For each rule: a painting that breaks it, its options, the words of the change, and the most cells that it may take.
CASES = {
    "pin-large": (meadow(("O", 30, 50, 59, 53)), {}, "Split a field of oil into 6 dots", 120),
    "stamp-blocked": (meadow(("w", 40, 48, 42, 50), ("V", 37, 50)), {}, "Moved the village dot", 2),
    "pin-on-impassable": (meadow(("w", 36, 46, 44, 54), ("U", 40, 50)), {}, "Moved the supply dot", 2),
    "starts-too-close": (meadow(("S", 15, 30), ("O", 18, 25)), {}, "Moved the start dot", 2),
    "dock-inland": (meadow(("w", 0, 58, 79, 63), ("D", 40, 45)), {}, "Moved the dock dot", 2),
    "game-limit": (meadow(("O", 1, 40), size=(254, 64)), WARZONE, "Moved the oil dot", 2),
    "footprint-blocked": (meadow(("m", 7, 27, 9, 29)), WARZONE, "Moved the start dot", 2),
    "pin-walled-in": (
        meadow(("m", 36, 46, 44, 54), ("g", 40, 46, 40, 51), ("O", 40, 47), ("U", 40, 51)),
        WARZONE,
        "Moved the supply dot",
        2,
    ),
    "base-cramped": (meadow(("f", 3, 24, 18, 37), ("S", 10, 30)), {}, "Cleared the ground", 70),
    "bridge-shape": (meadow(RIVER, ROAD, DECK, ("w", 39, 29)), {}, "Rebuilt a bridge", 1),
    "bridge-size": (meadow(RIVER, ("r", 34, 28, 45, 35), ("b", 37, 28, 42, 35)), {}, "Rebuilt a bridge", 12),
    "bridge-approach": (meadow(RIVER, DECK), {}, "Paved the ends of a bridge", 8),
    "bridge-spans-nothing": (meadow(ROAD, DECK), {}, "Repainted a bridge as road", 24),
    "ramp-too-steep": (meadow(*FORT, ("u", 21, 28, 21, 32)), {}, "Lengthened a ramp", 5),
    "start-unreachable": (meadow(RIVER), {}, "Laid a bridge", 30),
    "start-ford-only": (meadow(RIVER, ("h", 37, 50, 42, 53)), {}, "Laid a bridge", 30),
    "objective-unreachable": (meadow(*ISLAND), {}, "Laid a bridge", 30),
    "zone-unreachable": (
        meadow(*ISLAND[:2]),
        {
            "zones": [{"id": "isle", "from": [38, 50], "to": [42, 55]}],
            "mission": {"objectives": [{"kind": "reach", "zone": "isle"}]},
        },
        "Laid a bridge",
        30,
    ),
    "oil-short": (meadow(("g", 69, 22)), {}, "Added a dot of oil", 1),
    "oil-far": (meadow(("g", 69, 22), ("O", 36, 60)), {}, "Added a dot of oil", 1),
    "resource-unusable": (
        meadow(("O", 12, 22), ("O", 69, 18)),
        {"thresholds": {"resource_spacing_cells": 4}},
        "Moved",
        2,
    ),
    "diagonal-gap": (meadow(("m", 30, 49, 50, 63), ("g", 31, 50, 49, 63), ("g", 30, 49)), {}, "Cut a pass", 8),
    "choke-narrow": (meadow(WALL, ("g", 38, 50, 41, 50)), {}, "Cut a pass", 8),
}
# No paint cures these: they are about the sheet's file or the map file. `--players` is the remedy of the first.
NO_REMEDY = {
    "starts-too-few",
    *("out-of-bounds", "symmetry-broken", "sheet-field", "terrain-mismatch", "player-repeated"),
    *("water-dry", "water-undrawn"),
    *("unit-on-impassable", "player-unknown", "zone-empty", "zone-off-map", "target-unknown"),
}


def mended(grid, players=None, oil=None, **options):
    """The result, and how many pixels differ."""
    for name in ("new.png", "new.map.toml"):
        Path(name).unlink(missing_ok=True)
    result = mend(saved(grid), "new.png", Options(**options), players=players, oil=oil, comparison=False)
    return result, int(differences("map.png", "new.png").sum())


def differences(first, second):
    one, other = (np.asarray(Image.open(path).convert("RGBA")) for path in (first, second))
    return (one != other).any(axis=-1)


def rules_of(report):
    return {finding.rule for finding in report.findings if finding.severity != "note"}


def test_every_error_has_a_tested_remedy_or_is_listed_as_having_none():
    errors = {name for name, rule in RULES.items() if rule.severity == "error"}
    assert errors - set(MENDABLE) == NO_REMEDY
    assert CASES.keys() == set(MENDABLE)
    manual = (ROOT / "docs" / "reference" / "mend.md").read_text(encoding="utf-8")
    assert [rule for rule in [*MENDABLE, *NO_REMEDY] if f"`{rule}`" not in manual] == []


@pytest.mark.parametrize("rule", CASES)
def test_a_rule_is_mended_with_little_paint(rule):
    grid, options, words, most = CASES[rule]
    result, changed = mended(grid, **options)
    assert rule in rules_of(result.report_before) - rules_of(result.report)
    assert result.report.ok
    assert (result.changes[0].rule, result.changes[0].message[: len(words)]) == (rule, words)
    assert 0 < changed <= most


@pytest.mark.parametrize(
    ("strokes", "action", "paint"),
    [
        ([WALL], "Cut a pass", "g"),
        ([("s", 25, 0, 55, 63), WALL], "Cut a pass", "s"),
        ([("l", *RIVER[1:])], "Laid a bridge", "br"),
        (FORT, "Laid a ramp", "u"),
        ([("j", 2, 14, 20, 38), *FORT[1:]], "Laid a ramp", "u"),
        ([("p", 0, 0, 79, 63), ("S", 69, 30), ("O", 69, 22), *FORT[1:], RIVER], "Laid a causeway", "p"),
        ([("w", 0, 0, 28, 63), *FORT], "Laid a ramp and a bridge", "ugbr"),
    ],
)
def test_a_crossing_is_paved_according_to_what_it_crosses(strokes, action, paint):
    result, _ = mended(grid := meadow(*strokes))
    assert [change.message.partition(" at ")[0] for change in result.changes] == [action]
    assert not rules_of(result.report) - {"unfair"}
    new = result.sheet.paint[result.sheet.paint != sheet_of(grid).paint]
    assert set(new.tobytes().decode()) == set(paint)


@pytest.mark.parametrize(
    ("strokes", "row"),
    [
        ([], 30),
        ([("g", 37, 8, 39, 12)], 10),  # the narrows
        ([("h", 37, 50, 42, 52)], 51),
        ([("r", 20, 44, 36, 46), ("r", 43, 44, 60, 46)], 45),
    ],
)
def test_a_bridge_goes_where_a_painter_would_put_it(strokes, row):
    assert abs(mended(meadow(RIVER, *strokes))[0].changes[0].cell[1] - row) <= 1


def test_a_thin_slanting_bridge_is_rebuilt_in_its_place():
    result, _ = mended(meadow(RIVER, *(("b", 37 + step, 50 + step) for step in range(6))))
    assert result.report.ok
    assert np.nonzero(among(result.sheet.paint, "b"))[0].min() >= 48


def test_a_river_along_a_diagonal_seam_gets_a_causeway():
    ys, xs = np.mgrid[:64, :64]
    grid = stroked(np.where(abs(xs - ys) < 3, "w", "g"), ("S", 10, 50), ("O", 10, 42))
    assert mended(grid, mirror="diag")[0].report.ok


def test_a_deck_that_a_radial_mirror_makes_a_road_is_called_a_causeway():
    grid = stroked(np.full((96, 96), "g"), ("S", 12, 48), ("O", 12, 42), ("U", 40, 48))
    grid[abs(np.hypot(*np.indices(grid.shape) - 47.5) - 19) < 3] = "w"
    result, _ = mended(grid, mirror="radial3")
    assert {change.message.partition(" at ")[0] for change in result.changes} == {"Laid a causeway"}
    assert not among(result.sheet.paint, "b").any()


def test_drowned_dots_are_not_landed_in_a_heap():
    result, _ = mended(meadow(("w", 30, 44, 50, 63), ("O", 38, 47), ("O", 38, 50), ("O", 39, 53), ("U", 40, 47)))
    assert result.report.ok
    assert min(math.dist((a.x, a.y), (b.x, b.y)) for a, b in combinations(result.sheet.pins, 2)) >= 3


@pytest.mark.parametrize("seed", [62, 81, 85, 138])  # in each, a later crossing does the work of an earlier one
def test_no_way_or_clearing_is_left_that_the_map_can_do_without(seed):
    grid, options, _ = doodle(seed)
    original = OriginalPainting.open(saved(grid), Options(**options))
    first = Trial(original.canvas, original.no_strokes)
    last = mend_trial(first)
    for edit in last.edits:
        without = first.apply(*(other for other in last.edits if other is not edit))
        if edit.action.startswith(("Laid", "Cut", "Cleared")):
            assert any(len(without.violations(rule)) > len(last.violations(rule)) for rule in RULES), edit.action


def test_colours_off_the_key_are_reported_as_convert_reports_them():
    pixels = np.array(picture_of(meadow(RIVER)).convert("RGB"))
    pixels[40:50, 5:20] = (20, 110, 40)
    Image.fromarray(pixels).save("map.png")
    line = next(line for line in run("convert", "map.png", status=1).output.splitlines() if line.startswith("Read "))
    assert line in run("mend", "map.png", "-o", "new.png").output
    assert line in run_json("mend", "map.png", "-o", "other.png")["remarks"]


def test_a_drowned_start_is_moved_and_then_joined():
    result, _ = mended(meadow(RIVER, ("w", 66, 27, 72, 33), ("S", 69, 30)))
    assert [change.rule for change in result.changes] == ["pin-on-impassable", "start-unreachable"]
    assert result.report.ok


def test_a_start_at_the_hub_of_a_radial_map_is_moved_clear_of_its_rounded_images():
    assert mend_doodle(337).mended.report.ok


def test_a_start_on_a_seam_moves_along_it():
    result, _ = mended(west_half(("l", 33, 46, 39, 54), ("S", 39, 49)), mirror="x")
    assert result.report.ok
    assert [start.x for start in result.sheet.starts] == [10, 69, 39.5]


def test_many_specks_are_erased():
    grid = meadow()
    grid[40::2, ::2] = "b"
    result, changed = mended(grid)
    assert (result.report.ok, changed) == (True, 12 * 40)


@pytest.mark.parametrize(
    ("grid", "options"),
    [
        (meadow(RIVER, ROAD, DECK), {}),
        (meadow(("k", *WALL[1:])), {}),
        (meadow(("z", 40, 0, 40, 63)), {}),
        (meadow(("w", 28, 0, 51, 63)), {"naval": True}),
        (meadow(*(("m", 63 - y + 10, y) for y in range(44, 64)), ("m", 0, 43, 30, 43)), {}),
        (CASES["choke-narrow"][0], {"severities": {"choke-narrow": "note"}}),
        (meadow(RIVER), {"severities": {"start-unreachable": "off"}}),
        (CASES["oil-short"][0], {"unequal_starts": True}),
        (meadow(("O", 35, 50, 44, 53)), {}),
        (meadow(WALL, ("g", 38, 0, 41, 7), ("g", 38, 45, 41, 45), ("m", 20, 8, 60, 9)), {}),
    ],
    ids=[
        "sound",
        "flat rock",
        "barricade",
        "naval",
        "thin slanting wall",
        "a mere note",
        "off",
        "unequal",
        "fat dot",
        "pinhole",
    ],
)
def test_what_may_be_meant_is_left_alone(grid, options):
    result, changed = mended(grid, **options)
    assert (changed, result.changes) == (0, ())


@pytest.mark.parametrize(("pin", "paint"), [("O", "s"), ("U", "w"), ("D", "w")])
def test_a_wide_patch_of_a_pins_colour_becomes_the_flat_ground_or_water_that_it_looks_like(pin, paint):
    sheet = mended(meadow((pin, 25, 42, 54, 61)))[0].sheet
    assert among(sheet.paint[42:62, 25:55], paint).all()
    assert len(sheet.pins) == 2


@pytest.mark.parametrize("pin", "TVP")
def test_a_patch_that_looks_like_no_terrain_is_shrunk_to_its_middle(pin):
    [change] = mended(meadow((pin, 30, 42, 50, 56)))[0].changes
    assert (change.message[:6], change.cell) == ("Shrank", (40, 49))


def test_a_field_of_oil_stays_oil_on_level_ground():
    sheet = mended(meadow(("O", 30, 48, 44, 57)))[0].sheet
    assert sum(30 <= oil.x <= 44 and 48 <= oil.y <= 57 for oil in sheet.resources) == 6
    assert np.array_equal(sheet.heights, sheet_of(meadow()).heights)


def test_a_patch_on_high_ground_digs_no_pit():
    plateau = ("p", 22, 36, 58, 63), ("u", 38, 32, 42, 35)
    sheet = mended(meadow(*plateau, ("U", 28, 42, 52, 58)))[0].sheet
    assert np.array_equal(sheet.heights, sheet_of(meadow(*plateau)).heights)


@pytest.mark.parametrize("slip", [("c", 18, 20, 21, 23), ("c", 16, 29, 32, 31)], ids=["over the rim", "down the ramp"])
def test_a_floor_that_has_slipped_off_its_plateau_needs_no_mending(slip):
    result, changed = mended(meadow(FORT[0], ("c", 5, 17, 17, 35), ("u", 21, 27, 25, 33), slip, *FORT[1:]))
    assert (changed, result.sheet.steps[30, 10]) == (0, 1)


def test_noise_is_named_before_the_work_and_the_work_is_bounded(monkeypatch):
    monkeypatch.setattr("maptools.repaint.budget.BASE_WORK_CELLS", 500_000)
    noise = saved(np.random.default_rng(0).choice(list("ggwmfpubr"), (80, 80)))
    told = []
    result = mend(noise, "new.png", players=2, comparison=False, on_hint=told.append, on_step=told.append)
    assert "does not look like a painting" in told[0]
    assert told[1].startswith("mending bridge-")
    assert "(100% of" in told[-2]
    assert "more to mend than one run tries" in result.remarks[-1]


def test_a_forgotten_grid_is_the_first_thing_said():
    picture_of(meadow(("O", 9, 21, 11, 23))).resize((640, 512), Image.Resampling.NEAREST).save("map.png")
    assert "add --cells" in run("mend", "map.png", "-o", "new.png", "--no-picture").output.splitlines()[0]


def test_a_sound_png_is_copied_byte_for_byte():
    picture_of(meadow()).quantize(4).save("map.png", dpi=(300, 300))
    mend("map.png", "new.png", comparison=False)
    assert Path("new.png").read_bytes() == Path("map.png").read_bytes()


def test_a_palette_without_bridges_gets_a_causeway():
    paints = "\n".join(f'{name} = "#{bytes(COLOURS[name[0]]).hex()}"' for name in ("grass", "water"))
    Path("key.toml").write_text(f'[paints]\n{paints}\n[pins]\nstart = "#ff00ff"\noil = "#ffff00"\n')
    result, _ = mended(meadow(RIVER), palette="key.toml")
    assert result.report.ok
    assert among(result.sheet.paint, "gw").all()


def test_the_games_terrains_and_slopes_are_followed():
    Path("game.toml").write_text("[ground]\ncliff_degrees = 15\n[terrains.forest]\ndrivable = false\n")
    result, _ = mended(meadow(*FORT, ("f", *WALL[1:])), game="game.toml")
    assert result.report.ok
    assert among(result.sheet.paint, "u").sum() >= 3 * 5


def test_a_river_on_real_ground_is_bridged():
    assert mended(meadow(RIVER), **grey(slope(10, 14)))[0].report.ok


def test_a_start_keeps_its_team_when_it_moves():
    grid = meadow(("w", 6, 28, 14, 40), ("S", 10, 30), ("S", 40, 29), ("S", 40, 55), ("O", 40, 22), ("O", 47, 55))
    result, _ = mended(grid, teams=[[1, 4], [2, 3]])
    teams = {(start.x, start.y): start.team for start in result.sheet.starts}
    assert result.report.ok
    assert teams[40, 29] == teams[40, 55] != teams[69, 30]


def test_a_whole_canvas_stays_symmetric_and_a_blank_half_stays_blank():
    half = west_half(("w", 25, 0, 29, 63))
    mended(np.hstack([half, half[:, ::-1]]), mirror="x", full_canvas=True)
    changed = differences("map.png", "new.png")
    assert changed.any()
    assert np.array_equal(changed, changed[:, ::-1])
    mended(np.hstack([half, np.full_like(half, "g")]), mirror="x", full_canvas=True)
    assert not differences("map.png", "new.png")[:, 40:].any()


def test_soft_art_keeps_its_size_and_its_other_pixels():
    grid = meadow(RIVER, ("w", 16, 46, 26, 56), ("O", 21, 51), ("O", 58, 51))
    art = picture_of(grid).resize((563, 451), Image.Resampling.NEAREST).filter(ImageFilter.GaussianBlur(1.2))
    art.save("art.jpg", quality=88)
    result = mend("art.jpg", "new.png", Options(cells="80x64"), comparison=False)
    assert [change.rule for change in result.changes] == ["start-unreachable", "pin-on-impassable"]
    assert differences("art.jpg", "new.png").mean() < 0.012
    assert len((sheet := load_map("new.png")).resources) == 4
    assert judge(sheet).ok


def test_the_command_lists_its_changes_and_writes_a_map_file_and_a_picture():
    before = saved(west_half(("w", 25, 0, 29, 63))).read_bytes()
    made = run_json("mend", "map.png", "-o", "new.png", "--mirror")
    assert [(change["rule"], change["paintedCells"]) for change in made["changes"]] == [("start-unreachable", 27)]
    assert Image.open(made["picture"]).width > 1000
    assert Path("map.png").read_bytes() == before
    assert run_json("convert", "new.png", "--no-schematic")["width"] == 80
    assert "never overwritten" in run("mend", "map.png", "-o", "new.png", status=2).output


def test_what_is_left_is_listed_with_exit_1():
    output = run("mend", saved(west_half(("b", 30, 50))), "-o", "new.png", "--no-picture", status=1).output
    assert all(words in output for words in ("mended bridge-", "error starts-too-few", "--players N"))
    assert sorted(path.name for path in Path().glob("new.*")) == ["new.map.toml", "new.png"]


def test_a_run_that_is_cut_short_says_so(monkeypatch):
    monkeypatch.setattr("maptools.repaint.budget.BASE_WORK_CELLS", 10_000)
    monkeypatch.setattr("maptools.repaint.budget.WORK_IN_MAPS", 0)
    result, _ = mended(meadow(RIVER, ("b", 20, 50)))
    assert [error.rule for error in result.report.errors] == ["start-unreachable"]
    assert "Run `mend` on the copy" in result.remarks[0]


def test_a_remedy_that_would_add_an_error_is_not_kept():
    """On real ground no paint opens the ridge, so a start lifted out of its lake would be cut off."""
    ridge = grey(10 + np.maximum(0, 200 - 40 * abs(np.mgrid[:64, :80][1] - 40)))
    result, _ = mended(meadow(("w", 66, 27, 72, 33), ("S", 69, 30)), **ridge)
    assert {error.rule for error in result.report.errors} <= {error.rule for error in result.report_before.errors}
    assert "pin-on-impassable" in rules_of(result.report_before)


def test_someone_elses_picture_is_not_replaced():
    Image.new("RGB", (4, 4)).save(buffer := io.BytesIO(), "PNG")
    Path("new.changes.png").write_bytes(buffer.getvalue())
    run("mend", saved(meadow(RIVER)), "-o", "new.png", status=2)
    assert Path("new.changes.png").read_bytes() == buffer.getvalue()
    assert not Path("new.png").exists()


def test_one_finding_is_mended_and_the_others_stay():
    original = OriginalPainting.open(saved(meadow(RIVER, ("b", 20, 50), ("b", 60, 50))), None)
    trial = Trial(original.canvas, original.no_strokes)
    findings = judge(trial.sheet).findings
    finding = [finding for finding in findings if finding.rule == "bridge-size"][1]
    assert has_remedy(finding)
    mended = mend_finding(trial, finding.rule, finding.cells)
    assert np.flatnonzero(mended.strokes != trial.strokes).tolist() == [50 * 80 + 60]
    assert len(mend_trial(trial).edits) == 3
    with pytest.raises(InputError, match="no longer"):
        mend_finding(trial, "bridge-size", [(1, 1)])


@pytest.mark.parametrize(
    "grid", [np.full((1, 1), "b"), np.full((3, 9), "S"), np.full((20, 20), "w"), np.full((9, 9), "u")]
)
def test_a_hopeless_painting_gains_no_error(grid):
    result, _ = mended(grid, players=2)
    assert {error.rule for error in result.report.errors} == {"starts-too-few"}


@pytest.mark.parametrize("seed", range(len(MODES)))
def test_a_random_painting_is_mended_once_and_for_all(seed):
    result = mend_doodle(seed)
    assert (result.mended.report.ok, result.gained, result.changed_again) == (True, {}, False)


def test_strokes_are_stored_in_the_colour_space_of_the_painting():
    linear_light = PngImagePlugin.PngInfo()
    linear_light.add(b"gAMA", (100_000).to_bytes(4))
    pixels = np.asarray(picture_of(meadow(RIVER)).convert("RGB"))
    Image.fromarray(np.rint(255 * LINEAR[pixels]).astype(np.uint8)).save("map.png", pnginfo=linear_light)
    result = mend("map.png", "new.png", comparison=False)
    assert result.report.ok
    assert not result.remarks
    assert differences("map.png", "new.png").sum() == result.changes[0].painted_cells


@pytest.mark.parametrize("copies", [3, 5, 6, 7])
def test_a_ramp_to_the_middle_of_a_radial_map_is_laid_at_full_width_in_the_wedge(copies):
    grid = np.where(np.hypot(*(np.indices((128, 128)) - 63.5)) < 10.5, "j", "g")
    grid = stroked(grid, ("S", 14, 64), ("O", 14, 58), ("O", 63, 63, 64, 64))
    sheet = mend(saved(grid), "new.png", Options(mirror=f"radial{copies}"), comparison=False).sheet
    ramps = Components(sheet.painted("ramp"))
    [in_wedge] = np.flatnonzero(2 * ramps.total(Mirror.radial(copies).painted_part(sheet.shape)) > ramps.sizes)
    ramp = ramps.window(in_wedge)
    assert (sheet.painted("ramp") & sheet.drivable)[ramp].all()
    assert min(sheet.tiles[ramp].shape) >= 3
