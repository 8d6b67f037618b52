import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from maptools import read_sheet
from maptools.grid.mirror import Mirror
from maptools.landscape import tiers
from maptools.landscape.runs import from_runs, to_runs
from tests.kit import build_landscape, edited, meadow, run, run_json, saved, sheet_of, west_half
from tests.landscape.maps import assert_plays_as_before, valley

MAP = Path("map.json")
QUICK = "--no-schematic"


def made(verb="build", *options):
    run(verb, saved(valley()), "--mirror", QUICK, *options)
    return MAP.read_bytes()


def edit(change):
    values = json.loads(MAP.read_bytes())
    change(values)
    MAP.write_text(json.dumps(values))
    return MAP.read_bytes()


def test_build_is_the_four_commands():
    built = made("build", "--seed", "x", "--clamp", 9)
    made("convert", "--force")
    assert "left green" in run("tiers", MAP, "--seed", "x", "--clamp", 9).stdout
    assert Path("map.schematic.png").exists()
    [line] = run("surface", MAP, QUICK).stdout.splitlines()
    summary = json.loads(line.removeprefix("SURFACE "))
    assert summary["changed"]["g>k"] > 500
    assert summary["errors"] == []
    assert run_json("dress", MAP, "--seed", "x", QUICK)["ok"]
    assert MAP.read_bytes() == built


def test_a_pass_replaces_its_result_and_runs_the_later_ones_again():
    other, first = made("build", "--clamp", 3.2), made("build", "--force")
    assert "Ran surface and dress again" in run("tiers", MAP, "--clamp", 3.2, QUICK).stdout
    assert MAP.read_bytes() == other != first
    for verb in ("tiers", "surface", "dress"):
        run(verb, MAP, QUICK)
        assert MAP.read_bytes() == first
    assert "tiers, surface, dress" in run("convert", "map.png", "--mirror", QUICK).stdout


def test_the_id_keeps_the_landscape():
    made()
    run("build", "map.png", "--mirror", "-o", "same.json", "--id", "map", QUICK)
    run("build", "map.png", "--mirror", "-o", "other.json", QUICK)
    assert Path("same.json").read_bytes() == MAP.read_bytes()
    assert (read_sheet("other.json").heights != read_sheet(MAP).heights).mean() > 0.3


def test_the_gate_stops_a_relief_that_cuts_the_map(monkeypatch):
    def wall(site):
        crags = np.zeros(site.sheet.shape, bool)
        crags[:, [50, 51, -52, -51]] = True
        return crags * np.float32(6), crags

    flat = made("convert")
    monkeypatch.setattr(tiers, "_plan_crags", wall)
    for words in (("tiers", MAP), ("build", "map.png", "--mirror")):
        assert "start-unreachable" in run(*words, status=1).stdout
        assert MAP.read_bytes() == flat


def test_an_error_that_the_map_had_does_not_stop_a_pass():
    run("convert", saved(meadow(("w", 38, 0, 41, 63))), "--draft", QUICK)
    assert not run_json("tiers", MAP, QUICK)["ok"]
    assert "tiers" in read_sheet(MAP).provenance.passes


@pytest.mark.parametrize(
    ("verb", "change"),
    [
        ("tiers", lambda values: values["heightmap"][0].__setitem__(0, 999)),
        ("tiers", lambda values: values["terrain"].__setitem__(0, "d" * 128)),
        ("surface", lambda values: values["terrain"].__setitem__(0, "d" * 128)),
        ("dress", lambda values: values["props"].pop()),
    ],
)
def test_an_edit_to_what_a_pass_made_is_kept_unless_forced(verb, change):
    made()
    built, changed = read_sheet(MAP), edit(change)
    assert "--force" in run(verb, MAP, status=2).stderr
    assert MAP.read_bytes() == changed
    run(verb, MAP, "--force", QUICK)
    forced = read_sheet(MAP)
    assert (forced.heights == built.heights).all()
    assert (forced.terrain == built.terrain).all()
    assert forced.props == built.props


def test_what_was_added_by_hand_stays_and_convert_goes_on_refusing():
    made()
    statue = {"type": "Statue", "x": 8, "y": 8, "plinth": True}
    edit(lambda values: (values["props"].insert(5, statue), values.update(weather="fog")))
    for verb in ("tiers", "dress"):
        run(verb, MAP, "--seed", "again", QUICK)
    sheet = read_sheet(MAP)
    assert sheet.document["props"].count(statue) == 1
    assert sheet.document["weather"] == "fog"
    assert sheet.drivable[8, 8]
    assert sheet.symmetry.holds(sheet.heights)
    run("convert", "map.png", "--mirror", status=2)


def test_an_output_leaves_the_input_and_other_peoples_files_alone():
    flat = made("convert")
    run("tiers", MAP, "-o", "raised.json", QUICK)
    assert MAP.read_bytes() == flat
    Path("notes.json").write_text("{}")
    run("tiers", MAP, "-o", "notes.json", status=2)
    run("tiers", MAP, "-o", "map.png", "--force", status=2)
    run("tiers", MAP, "-o", MAP, QUICK)
    assert MAP.read_bytes() == Path("raised.json").read_bytes()


@pytest.mark.parametrize("clamp", ["0", "-1", "nan", "inf"])
def test_a_senseless_clamp_is_refused(clamp):
    assert "--clamp" in run("build", saved(valley()), "--clamp", clamp, status=2).stderr


@pytest.mark.parametrize(
    "damage",
    [
        {"clamp": "high"},
        {"clamp": -2},
        {"symmetry": "spiral"},
        {"before": {}},
        {"before": {"heightmap": "2*99999999999999999999", "tiles": "0*8192"}},
        {"before": {"heightmap": "nan*8192", "tiles": "0*8192"}},
        {"before": {"heightmap": "2*8193 2*-1", "tiles": "0*8192"}},
        {"before": {"heightmap": "two", "tiles": "0*8192"}},
        {"before": {"heightmap": "2*8192", "tiles": "7*8192"}},
    ],
)
def test_a_damaged_record_is_refused_by_name(damage):
    made()
    edit(lambda values: values["meta"]["maptools"]["passes"]["tiers"].update(damage))
    assert "map.json: `meta.maptools.passes.tiers" in run("tiers", MAP, "--force", status=2).stderr


def test_runs_hold_a_grid_exactly():
    grid = np.array([[2, 2, 2, 0.1 + 0.2], [-0.0, -3.5, 1e-7, 10.0]])
    text = to_runs(grid, Mirror.NONE)
    assert text == "2*3 0.30000000000000004 0 -3.5 1e-7 10"
    assert (from_runs(text, Mirror.NONE, grid.shape) == grid).all()


def from_elsewhere(**fields):
    tiles = np.zeros((120, 130), int)
    tiles[:, 60:64], tiles[58:63, 50:75], tiles[20:26, 20:40] = 1, 2, 3
    starts = [{"x": 25, "y": 60}, {"x": 100, "y": 60}]
    bare = {"width": 130, "height": 120, "tiles": tiles.tolist(), "waterLevel": 0, "starts": starts}
    if heights := fields.pop("heights", None):
        fields["heightmap"] = np.where(tiles == 1, *heights).tolist()
    MAP.write_text(json.dumps(bare | {"objects": [], "units": [{"type": "Tank", "x": 5, "y": 110}]} | fields))
    return read_sheet(MAP)


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"waterLevel": 30, "heightmapUnits": "0-255"},
        {"waterLevel": 30, "heightmapUnits": "raw0_255", "heights": (10, 40)},
        {"waterLevel": 100, "heightScale": 2, "heights": (98, 100.503), "metresPerCell": 10},
        {"heights": (-2, 60)},
    ],
)
def test_a_sheet_from_elsewhere_is_landscaped_in_its_own_units(fields):
    flat = from_elsewhere(**fields)
    for verb in ("tiers", "surface", "dress"):
        run(verb, MAP, QUICK)
    built, first = read_sheet(MAP), MAP.read_bytes()
    assert_plays_as_before(flat, built)
    assert (flat.drivable & ~built.drivable).mean() > 0.03
    assert built.drivable[110, 5]
    assert built.props
    assert built.provenance.edited
    if "heightmapUnits" in fields:
        assert set(np.unique(built.document["heightmap"])) <= set(range(256))
    run("tiers", MAP, QUICK)
    assert MAP.read_bytes() == first


def test_real_ground_is_not_raised_and_has_snow_only_on_its_tops():
    slope = np.tile(np.linspace(0, 65535, 80), (64, 1)).astype(np.uint16)
    Image.fromarray(slope).save("ground.png")
    ground = ("--heights", "ground.png", "--height-range", "1000,3000", "--metres-per-cell", 160, "--draft", QUICK)
    run("convert", saved(meadow()), *ground)
    flat = read_sheet(MAP)
    assert "real ground" in run("tiers", MAP, QUICK).stdout
    assert "real ground" in run("build", "map.png", *ground).stdout
    built = read_sheet(MAP)
    assert (built.heights == flat.heights).all()
    assert 2000 < built.heights[built.terrain == ord("n")].min() < 2400


def test_a_painting_is_not_taken_for_a_sheet():
    assert "maptools build" in run("tiers", saved(valley()), status=2).stderr


def test_force_recovers_from_an_edit_to_one_of_two_mirrored_props():
    run("build", saved(west_half(), "half.png"), "--mirror", QUICK)
    built = read_sheet("half.json")
    Path("half.json").write_bytes(edited(built, lambda values: values["props"][0].update(scale=3)).encoded)
    run("dress", "half.json", "--force", QUICK)
    assert read_sheet("half.json").props == built.props


@pytest.mark.parametrize("ground", [{"relief": False}, {"heights": "ground.png", "height_range": "-20,30"}])
def test_the_seed_chooses_the_landscape_where_tiers_raises_none(ground):
    Image.linear_gradient("L").save("ground.png")
    grid = west_half(("w", 20, 5, 30, 20))
    first = build_landscape(sheet_of(grid, mirror="x", id="first", **ground))
    copy = build_landscape(sheet_of(grid, mirror="x", id="copy", seed="first", **ground), seed="first")
    other = build_landscape(sheet_of(grid, mirror="x", id="other", **ground))
    assert copy.seed == first.seed
    assert (copy.terrain == first.terrain).all()
    assert copy.props == first.props
    assert (other.terrain != first.terrain).any()
