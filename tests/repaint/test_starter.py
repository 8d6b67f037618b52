"""`new`: its oil, and a game's limits."""

from pathlib import Path

import pytest

from maptools import Options, from_image, judge, read_sheet
from maptools.jobs.new import starter_canvas
from maptools.project.conversion import Conversion
from maptools.repaint.starter import paint_entries
from tests.elevation.rasters import geotiff, slope, words
from tests.kit import run, run_json
from tests.repaint.test_layouts import kinds_of_oil


def limited(side, players=4):
    Path("game.toml").write_text(f"limits = {{ max_side_cells = {side}, max_players = {players} }}")
    return "--game", "game.toml"


def converted(*options):
    printed = run("new", "map.png", *options).output
    run("convert", "map.png", "--no-schematic")
    return read_sheet("map.json"), printed


@pytest.mark.parametrize(("limit", "mirror", "side"), [(100, "xy", 100), (99, "rot180", 98), (48, "radial3", 48)])
def test_a_canvas_is_no_larger_than_its_game_holds(limit, mirror, side):
    sheet, printed = converted("--mirror", mirror, *limited(limit))
    assert sheet.shape == (side, side)
    assert f"kept to {side} cells" in printed


def test_a_canvas_leaves_room_for_the_border_that_the_game_closes():
    Path("game.toml").write_text('extends = "warzone2100"\nlimits.max_side_cells = 100')
    assert converted("--game", "game.toml", "--size", 3)[0].width == 98


@pytest.mark.parametrize(("players", "side"), [(2, 76), (4, 120), (8, 160)])
def test_a_warzone_canvas_has_the_size_that_people_play(players, side):
    sheet, printed = converted("--game", "warzone2100", "--players", players, "--mirror")
    assert sheet.shape == (side, side)
    assert "kept to" not in printed
    assert "warning" not in printed


def test_a_canvas_on_long_ground_fits_the_game_too():
    sheet, _ = converted(*limited(100), *words(geotiff(slope(10, 30, (60, 180)))))
    assert max(sheet.shape) == 100


@pytest.mark.parametrize(("players", "mirror"), [(2, "none"), (8, "octant"), (7, "radial7"), (16, "xy")])
def test_the_smallest_canvas_has_no_finding(players, mirror):
    run("new", "map.png", "--size", 0, "--players", players, "--mirror", mirror)
    assert run_json("convert", "map.png", "--no-schematic")["findings"] == []


@pytest.mark.parametrize(("threshold", "side"), [("least_side_cells", 141), ("most_side_cells", 71)])
def test_a_canvas_has_a_size_that_its_game_expects(threshold, side):
    Path("game.toml").write_text(f"thresholds.{threshold} = {side}")
    run("new", "map.png", "--size", 0, "--mirror", "--game", "game.toml")
    assert run_json("convert", "map.png", "--no-schematic")["findings"] == []


@pytest.mark.parametrize(
    ("options", "oil"),
    [((), 6), (("--game", "warzone2100", "--mirror"), 16), (("--oil", 5, "--players", 3, "--mirror", "radial3"), 15)],
)
def test_a_canvas_has_oil_at_home_at_an_expansion_and_contested(options, oil):
    sheet, _ = converted(*options)
    assert len(sheet.resources) == oil
    assert all(kinds_of_oil(sheet).values())


@pytest.mark.parametrize("mirror", ["none", "rot180", "xy", "octant", "radial16"])
def test_a_crowded_starter_widens_its_ring(mirror):
    conversion = Conversion.prepare("map.png", Options(mirror=mirror))
    image = paint_entries(starter_canvas(conversion, players=16, side=64), conversion.palette)
    sheet = from_image(image, Options(mirror=mirror))
    assert len(sheet.starts) == 16
    assert not judge(sheet).errors + judge(sheet).warnings


def test_oil_that_finds_no_room_on_a_canvas_is_counted():
    sheet, printed = converted("--oil", 64, *limited(40))
    assert f"room for only {len(sheet.resources)} of the 128" in printed


def test_more_players_than_the_game_holds_are_refused():
    assert "at most 4 players; give fewer" in run("new", "map.png", "--players", 6, *limited(200), status=2).output
