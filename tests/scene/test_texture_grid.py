import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings

import maptools
from maptools import InputError, Options, read_sheet
from maptools.sheet.writing import digest
from tests.export.kit import LAND, RIVER
from tests.kit import build_landscape, meadow, picture_of, run, run_json, saved, sheet_of, west_half
from tests.strategies import paintings, symmetries


def assert_true_to_terrain(sheet):
    scale, grid = sheet.field("textureGridScale"), np.array(sheet.field("textureGrid"))
    codes = np.array([sheet.game.code(name) for name in sheet.field("textures")])
    assert grid.shape == (scale * sheet.height, scale * sheet.width)
    assert np.array_equal(codes[grid][scale // 2 :: scale, scale // 2 :: scale], sheet.terrain)
    assert sheet.symmetry.holds(grid)


@settings(max_examples=15)
@given(paintings(), symmetries)
def test_each_cells_middle_texel_is_its_terrain(grid, mirror):
    assert_true_to_terrain(build_landscape(sheet_of(grid, mirror=mirror, texture_grid=True)))


def test_it_follows_each_pass_and_is_the_same_on_any_machine():
    painting = saved(west_half(*RIVER, *LAND))
    run("convert", painting, "--mirror", "--texture-grid", "--biome", "desert", "--no-schematic")
    assert digest(read_sheet("map.json").field("textureGrid"))[:16] == "da53602c23117aaa"
    for name in ("tiers", "surface", "dress"):
        run(name, "map.json", "--no-schematic")
        assert_true_to_terrain(sheet := read_sheet("map.json"))
        assert sheet.unedited
    stepwise = Path("map.json").read_bytes()
    run("build", painting, "--mirror", "--texture-grid", "--biome", "desert", "--no-schematic")
    assert Path("map.json").read_bytes() == stepwise
    assert "sand" in json.loads(stepwise)["textures"]


def test_it_follows_changes_made_from_python():
    sheet = maptools.paint_surface(sheet_of(meadow(), texture_grid=True), biome="snow")
    assert_true_to_terrain(sheet)
    maptools.write_sheet(sheet.replace(terrain=np.full(sheet.shape, ord("d"))), "map.json")
    assert read_sheet("map.json").field("textures") == ["dirt"]


@pytest.mark.parametrize(("cell_m", "side", "scale"), [(20, 64, 5), (5, 64, 1), (1, 64, 1), (80, 64, 16), (20, 256, 4)])
def test_a_texel_is_4_m_unless_that_makes_too_many(cell_m, side, scale):
    sheet = maptools.from_image(
        picture_of(meadow(size=(side, side))), Options(metres_per_cell=cell_m, texture_grid=True)
    )
    assert (sheet.field("textureGridScale"), len(sheet.field("textureGrid"))) == (scale, scale * side)


def test_the_users_own_textures_are_kept_and_never_silently_replaced():
    assert "textureGrid" not in sheet_of(meadow()).document
    assert build_landscape(sheet_of(meadow(), sheet={"textures": ["mine"]})).field("textures") == ["mine"]
    with pytest.raises(InputError, match="--texture-grid writes `textures`"):
        sheet_of(meadow(), sheet={"textures": ["mine"]}, texture_grid=True)


def test_the_budget_counts_the_grid():
    Path("rules.toml").write_text("[thresholds]\nmost_sheet_mb = 0.15")
    for words in (["convert", saved(meadow()), "--texture-grid", "--rules", "rules.toml"], ["surface", "map.json"]):
        assert "over-budget" in [finding["rule"] for finding in run_json(*words)["findings"]]
