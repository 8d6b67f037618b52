"""Files in each released format, which every later release must open whole. Never edit them to make this pass."""

import json
import shutil
from pathlib import Path

import pytest

import maptools
from maptools.landscape.passes import undo_passes
from tests.kit import ROOT, drawn, letters, run, saved, west_half

V1 = ROOT / "tests" / "released" / "v1"
V0_2 = ROOT / "tests" / "released" / "0.2"
FOLDER = ROOT / "tests" / "released" / "0.2-folder"


def test_a_version_1_sheet_opens_whole():
    sheet = maptools.read_sheet(V1 / "sheet.json")
    assert json.loads(sheet.encoded) == json.loads((V1 / "sheet.json").read_bytes())
    assert sheet.unedited
    assert maptools.judge(sheet).ok
    assert [(start.team, start.x, start.y) for start in sheet.starts] == [(1, 10, 30), (2, 69, 30)]


def test_the_passes_of_a_version_1_sheet_can_be_taken_back_and_run_again():
    flat, records = undo_passes(maptools.read_sheet(V1 / "sheet.json"), "tiers")
    assert [record.name for record in records] == ["tiers", "surface", "dress"]
    assert (flat.heights[10, 15], flat.heights[50, 10], len(flat.props)) == (2, 32, 2)
    assert maptools.tiers(shutil.copy(V1 / "sheet.json", "."), seed="again", schematic=False).sheet_path


def test_a_version_1_palette_and_stamp_mean_what_they_did():
    options = maptools.Options(mirror="x", palette=V1 / "palette.toml")
    sheet = maptools.convert(V1 / "blueprint.png", options, output="map.json", schematic=False).sheet
    assert (sheet.paint == maptools.read_sheet(V1 / "sheet.json").paint).all()
    assert (letters(sheet.paint)[38:40, 23:26] == drawn("ccc c.a")).all()
    assert sheet.props[0].to_json() == {"type": "Crate", "x": 25, "y": 39.25, "yawDeg": 30, "scale": 0.8}
    assert [(item.x, item.y) for item in sheet.objects_of("Radar")] == [(25, 20), (54, 20)]


def test_a_sheet_with_a_game_and_a_scenario_opens_whole():
    sheet = maptools.read_sheet(V0_2 / "sheet.json")
    assert json.loads(sheet.encoded) == json.loads((V0_2 / "sheet.json").read_bytes())
    assert maptools.judge(sheet).ok
    assert (sheet.steps[56, 8], len(sheet.barricades), sheet.units[0].type) == (2, 10, "Tank")
    assert maptools.find_route(sheet, (22, 30), (31, 30)).cost_cells == 15


def test_a_map_file_and_a_game_mean_what_they_did():
    made, stored = maptools.load_map(V0_2 / "marsh.map.toml"), maptools.read_sheet(V0_2 / "sheet.json")
    assert (made.paint == stored.paint).all()
    for field in ("id", "name", "biome", "starts", "objects", "units", "zones", "metocTag"):
        assert made.without_bases().field(field) == stored.field(field)
    assert (made.game.ground.cliff_degrees, made.game.objects["Gold"].value) == (28, 2)


@pytest.fixture
def folder():
    """A map that was last converted with `--biome snow`, a copy of it, and its exports."""
    shutil.copytree(FOLDER, ".", dirs_exist_ok=True)


@pytest.mark.usefixtures("folder")
def test_sheets_go_stale_by_their_own_paintings_and_are_replaced():
    assert "sheet-stale" not in run("validate", "duel.json", "second.json").stdout
    saved(west_half(), "duel.png")
    assert "duel.png has changed" in run("validate", "duel.json").stdout
    assert "sheet-stale" not in run("validate", "second.json").stdout
    assert "--biome was snow" in run("convert", "duel.map.toml").stdout
    run("convert", "second.map.toml", "--no-schematic")
    assert [maptools.read_sheet(f"{stem}.json").id for stem in ("duel", "second")] == ["duel", "second"]
    assert "sheet-stale" not in run("validate", "duel.json", "second.json").stdout


@pytest.mark.usefixtures("folder")
def test_the_digests_in_a_sheet_are_still_those_of_its_sources():
    assert maptools.load_map("duel.png").provenance.sources == maptools.read_sheet("duel.json").provenance.sources


@pytest.mark.usefixtures("folder")
@pytest.mark.parametrize("target", ["warzone2100", "mission", "heightmap", "curated", "tiled"])
def test_exports_are_known_as_our_own_and_replaced(target):
    before = {path: path.read_bytes() for path in Path("exports").iterdir()}
    run("convert", saved(west_half(("w", 20, 5, 26, 9)), "duel.png"), "--name", "Other", "--no-schematic")
    paths = maptools.export_map("duel.json", target, "exports").paths
    assert paths[0].read_bytes() != before[paths[0]]
