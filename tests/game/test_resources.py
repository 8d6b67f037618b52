"""Games with several resources, their own sizes, and `validate --game`."""

from pathlib import Path

import pytest

from maptools import InputError, analyse, judge, validate
from tests.kit import meadow, run, run_json, saved, sheet_of

COAL_AND_CRYSTAL = """
[objects.Coal]
resource = true
[objects.Crystal]
{}
value = 2
"""


def game_file(text):
    Path("game.toml").write_text(text, encoding="utf-8")
    return "game.toml"


def lopsided(crystal="resource = true", *more):
    """The west has two coal, and the east one crystal of the same worth."""
    places = [("Coal", 10, 22), ("Coal", 10, 38), ("Crystal", 69, 22), *more]
    objects = [{"type": kind, "at": [x, y]} for kind, x, y in places]
    bare = meadow(("g", 10, 22), ("g", 69, 22))
    return sheet_of(bare, game=game_file(COAL_AND_CRYSTAL.format(crystal)), objects=objects)


def messages(rule, report):
    return [finding.message for finding in report.findings if finding.rule == rule]


def test_a_team_that_is_cut_off_from_a_kind_of_resource_is_told():
    coal, crystal = messages("unfair", judge(lopsided()))
    assert coal.startswith("Team 2")
    assert "of the coal" in coal
    assert crystal.startswith("Team 1")
    assert "Paint some crystal" in crystal


def test_some_of_each_kind_is_fair_and_so_is_a_richer_form_of_one_resource():
    both = ("Coal", 69, 38), ("Coal", 72, 38), ("Crystal", 7, 38)
    assert not messages("unfair", judge(lopsided("resource = true", *both)))
    assert not messages("unfair", judge(lopsided('like = "Coal"')))


def test_analyse_gives_the_share_of_each_type_and_does_not_speak_of_oil():
    sheet = lopsided()
    assert analyse(sheet).teams[0].resource_share_by_type == pytest.approx({"Coal": 1, "Crystal": 0}, abs=0.01)
    Path("map.json").write_bytes(sheet.encoded)
    printed = run("analyse", "map.json").stdout
    assert printed.splitlines()[1].startswith("Teams differ by: coal 100%, crystal 100%")
    assert "oil" not in printed


@pytest.mark.parametrize(
    ("text", "is_noted"),
    [("", True), ("limits.max_side_cells = 60", False), ("thresholds.least_side_cells = 48", False)],
)
def test_a_game_sets_the_usual_size(text, is_noted):
    sheet = sheet_of(meadow(size=(60, 48)), game=game_file(text))
    assert bool(messages("size-nonstandard", judge(sheet))) == is_noted


@pytest.mark.parametrize("name", ["map.png", "map.json"])
def test_validate_judges_as_another_game_will(name):
    run("convert", saved(meadow(("O", 11, 31))))
    assert validate(name).ok
    assert "footprint-blocked" in {
        found["rule"] for found in run_json("validate", name, "--game", "0AD", status=1)["findings"]
    }
    assert messages("game-limit", validate(name, game=game_file("limits.max_players = 1")))


def test_validate_refuses_a_game_that_lacks_a_terrain_of_the_sheet():
    swampy = sheet_of(meadow(), game=game_file('terrains.swamp.like = "dirt"'))
    terrain = swampy.terrain.copy()
    terrain[:5, :5] = swampy.game.code("swamp")
    Path("map.json").write_bytes(swampy.replace(terrain=terrain).encoded)
    assert validate("map.json", game="0ad").ok
    with pytest.raises(InputError, match="swamp"):
        validate("map.json", game="default")
