"""Every stage follows the map's game. In these maps ~ is swamp and $ is gold."""

import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import maptools
from maptools import InputError, find_route, judge
from maptools.jobs.export import TARGETS, download
from maptools.movement.domains import passable
from maptools.sheet.reading import decode_sheet
from tests import kit
from tests.kit import ROOT, letters, meadow, run, run_json, saved, sheet_of, west_half
from tests.strategies import paintings, symmetries

GAME = """
[terrains.swamp]
like = "dirt"
colour = "#008273"
buildable = false
[terrains.forest]
drivable = false
[movers.infantry]
crosses = ["shallow", "forest"]
[movers.ground]
cost = { road = 0.5, swamp = 3 }
[objects.Gold]
like = "Oil"
colour = "#c364a5"
"""
WEST, EAST = (10, 30), (69, 30)
PLATEAU = [("p", 25, 4, 55, 22), ("u", 38, 23, 42, 27)]


@pytest.fixture(autouse=True)
def with_the_games_colours(monkeypatch):
    monkeypatch.setattr(kit, "COLOURS", kit.COLOURS | {"~": (0x00, 0x82, 0x73), "$": (0xC3, 0x64, 0xA5)})


def played(grid, game=GAME, **options):
    """The sheet as a later command reads it, with the game's file gone."""
    Path("game.toml").write_text(game)
    sheet = sheet_of(grid, game="game.toml", **options)
    Path("game.toml").unlink()
    return decode_sheet(sheet.encoded)


def landscaped(sheet):
    return maptools.scatter_props(maptools.paint_surface(maptools.raise_relief(sheet)))


def errors(sheet):
    return {finding.rule: finding.message for finding in judge(sheet).errors}


def test_a_blocking_wood_stops_vehicles_and_not_infantry():
    sheet = played(meadow(("f", 38, 0, 41, 63)))
    assert find_route(sheet, WEST, EAST) is None
    assert find_route(sheet, WEST, EAST, "infantry").length_cells == 59
    assert "the forest at" in errors(sheet)["start-ford-only"]
    assert "Paint a pass" in errors(sheet)["start-ford-only"]


def test_infantry_do_not_climb_a_cliff_through_a_wood():
    sheet = played(meadow(("f", 20, 10, 30, 20)))
    heights = sheet.heights + 30 * (np.arange(80) >= 25)
    assert not passable(sheet.replace(heights=heights), "infantry")[15, 25]
    assert passable(sheet.replace(heights=heights), "infantry")[15, [24, 26]].all()


def test_routes_and_territory_go_by_cost():
    sheet = played(meadow(("~", 20, 0, 29, 63)))
    route = find_route(sheet, WEST, EAST)
    assert (route.length_cells, route.cost_cells) == (59, 79)
    assert find_route(sheet, WEST, EAST, "infantry").cost_cells == 59
    west, east = (team.land_cells for team in maptools.analyse(sheet).teams)
    assert west < 0.7 * east
    assert (40, 34) in find_route(played(meadow(("r", 12, 34, 67, 34))), WEST, EAST).path


def test_a_cost_can_be_given_for_a_paint_that_becomes_grass():
    sheet = played(meadow(("i", 30, 0, 39, 63)), "[movers.ground]\ncost = { hill = 2 }")
    assert find_route(sheet, WEST, EAST).cost_cells == 69


def test_a_new_terrain_lies_on_high_ground_and_outlasts_the_passes():
    flat = played(meadow(*PLATEAU, ("~", 30, 8, 35, 12), ("f", 44, 8, 50, 12), ("f", 30, 45, 50, 55)))
    sheet = landscaped(flat)
    assert sheet.levels[10, [32, 47]] == pytest.approx(1.6)
    assert not sheet.buildable[10, 32]
    woods = letters(flat.paint) == "f"
    assert (letters(sheet.terrain)[woods] == "f").all()
    assert passable(sheet, "infantry")[woods].all()
    assert sum(woods[round(prop.y), round(prop.x)] for prop in sheet.props) > 0.3 * woods.sum()


def test_surface_paints_nothing_that_plays_differently():
    game = "[terrains.snow]\nbuildable = false\n[movers.ground]\ncost = { sand = 2 }"
    for biome in ("snow", "desert"):
        sheet = maptools.paint_surface(played(meadow(), game, biome=biome))
        assert not sheet.mask("snow", "sand").any()


@pytest.mark.parametrize("degrees", [15, 27, 50])
def test_hills_shores_and_relief_keep_to_the_games_cliff_angle(degrees):
    game = f"[ground]\ncliff_degrees = {degrees}\nwalk_cap_levels = 5"
    flat = played(meadow(("i", 25, 5, 55, 28), ("w", 30, 40, 50, 50), ("m", 0, 0, 9, 5)), game, metres_per_cell=5)
    assert (flat.drivable == ~np.isin(letters(flat.paint), ["w", "m"])).all()
    sheet = maptools.raise_relief(flat)
    assert (sheet.tiles == maptools.sheet.tiles.tiles_for(sheet.levels, sheet.terrain, sheet.game)).all()


def test_another_resource_is_checked_as_oil_is():
    gold = np.char.replace(meadow(), "O", "$")
    assert judge(played(gold)).verdict == "no faults"
    assert "Gold at" in errors(played(kit.stroked(gold, ("w", 35, 45, 45, 55), ("$", 40, 50))))["pin-on-impassable"]


@pytest.mark.parametrize("target", TARGETS)
def test_every_export_takes_the_games_terrain_and_resource(target):
    sheet = landscaped(played(np.char.replace(meadow(("~", 30, 40, 50, 50), ("f", 30, 5, 50, 10)), "O", "$")))
    assert not [remark for remark in download(sheet, target).remarks if "Gold" in remark]


def test_tiled_has_a_tile_for_a_new_terrain():
    Path("map.json").write_bytes(played(meadow(("~", 30, 40, 50, 50))).encoded)
    run("export", "map.json", "--to", "tiled", "-o", "map.tmx")
    root = ElementTree.parse("map.tmx").getroot()
    tile = root.find("tileset/tile[@type='swamp']")
    assert {"terrain": "S", "buildable": "false", "cost:ground": "3"}.items() <= {
        (entry.get("name"), entry.get("value")) for entry in tile.iter("property")
    }
    rows = root.find("layer[@name='terrain']/data").text.split()
    assert int(rows[45].split(",")[40]) == int(tile.get("id")) + 1


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=20)
@given(paintings(paints="g~frpuwh", dots="S$"), symmetries, st.sampled_from(["ground", "infantry"]))
def test_costs_keep_a_mirrored_map_even(grid, mirror, domain):
    sheet = played(grid, GAME.replace("0.5", "0.37"), mirror=mirror, full_canvas=True)
    figures = {(start.x, start.y): start.land_cells for start in maptools.analyse(sheet, domain).starts}
    for place, land in figures.items():
        assert {figures[image] for image in mirror.orbit(*place, sheet.shape)} == {land}


def test_a_palette_may_recolour_a_games_entries():
    Path("game.toml").write_text(GAME)
    Path("key.toml").write_text('extends = "basic"\n[paints]\nswamp = "#c364a5"\n[pins]\ngold = "#008273"\n')
    sheet = sheet_of(meadow(("$", 30, 40, 35, 45), ("~", 40, 10)), game="game.toml", palette="key.toml")
    assert (sheet.mask("swamp").sum(), len(sheet.objects_of("Gold"))) == (36, 1)


def test_warzone_lets_hovercraft_take_oil_and_bases_be_tight():
    grid = meadow(("w", 30, 40, 50, 60), ("g", 38, 48, 42, 52), ("O", 40, 50), ("m", 4, 26, 8, 34))
    assert set(errors(sheet_of(grid))) == {"objective-unreachable", "base-cramped"}
    assert errors(sheet_of(grid, game="warzone2100")) == {}


@pytest.mark.parametrize("target", ["warzone2100", "0ad"])
def test_an_export_is_judged_by_its_targets_game(target):
    walled = sheet_of(meadow(("m", 34, 40, 46, 56), ("g", 40, 40, 40, 50), ("O", 40, 50), ("O", 40, 44)))
    for sheet, words in ((walled, r"\(40, 50\) is cut off"), (sheet_of(meadow(("O", 9, 30))), "overlaps Start 1")):
        assert judge(sheet).ok
        with pytest.raises(InputError, match=words):
            download(sheet, target)


def test_mirrored_headquarters_fill_mirrored_cells():
    assert "footprint-blocked" in errors(sheet_of(west_half(("O", 9, 29)), mirror="rot180", game="warzone2100"))
    assert "footprint-blocked" not in errors(sheet_of(west_half(("O", 11, 31)), mirror="rot180", game="warzone2100"))


def test_a_refused_export_says_whose_rules_it_went_by():
    Path("map.json").write_bytes(sheet_of(meadow(("O", 9, 30))).encoded)
    run("validate", "map.json")
    assert "judged as 0 A.D. plays" in run("export", "map.json", "--to", "0ad", "-o", "mod", status=1).output


def test_an_authors_threshold_holds_in_an_export_and_over_a_games():
    Path("rules.toml").write_text("[thresholds]\nbase_radius_m = 40\nstart_spacing_m = 5000")
    tight = meadow(("m", 4, 26, 8, 34))
    assert "base-cramped" in errors(sheet_of(tight, game="warzone2100", rules="rules.toml"))
    with pytest.raises(InputError, match="5000 m"):
        download(sheet_of(meadow(), rules="rules.toml"), "0ad")


def test_the_example_game_has_a_faultless_map():
    shutil.copytree(ROOT / "examples" / "fenland", "fenland")
    run("build", "fenland/fenland.png")
    run("validate", "fenland/fenland.json", "--strict")
    assert "swamp" in run("palette", "--game", "fenland/game.toml").stdout


def test_the_route_command_gives_the_cost():
    Path("game.toml").write_text(GAME)
    run("convert", saved(meadow(("~", 20, 0, 29, 63))), "--game", "game.toml", "--no-schematic")
    route = run_json("route", "map.json", "10,30", "69,30")
    assert (route["lengthCells"], route["costCells"]) == (59, 79)


@pytest.mark.parametrize("oil", ["", "objects.Oil.resource = false"])
def test_a_game_gives_each_start_its_own_resource(oil):
    game = oil + '\nobjects.Gold = { resource = true, colour = "#c364a5" }'
    [short] = judge(played(meadow(("g", 10, 22), ("g", 69, 22)), game)).warnings
    assert "0 gold pins" in short.message
    Path("game.toml").write_text(game)
    options = maptools.Options(game="game.toml")
    assert not maptools.new("new.png", options, size=0).report.warnings
    mended = maptools.mend(saved(np.full((64, 80), "g")), "mended.png", options, players=2, comparison=False)
    assert {item.type for item in mended.sheet.objects} == {"Gold"}


def test_a_canvas_that_the_game_cannot_hold_is_refused_for_that():
    assert "at most 10 players" in run("new", "new.png", "--players", 12, "--game", "warzone2100", status=2).output


def test_woods_are_crossed_on_high_land_where_the_map_has_no_walk_cap():
    low = played(meadow(("f", 38, 0, 41, 63)))
    high = low.with_fields(heightmap=low.heights + 10 * low.cell_m)
    assert low.has_walk_cap
    assert not high.has_walk_cap
    assert passable(high, "infantry").all()
