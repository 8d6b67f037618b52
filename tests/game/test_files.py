"""Reading game files."""

import json
import tomllib
from pathlib import Path

import jsonschema
import pytest

from docs.schemas import game_schema
from maptools import InputError, bundled
from maptools.game.load import default_game, game_with, load_game, with_engine
from maptools.rules.ruler import settings_for
from tests.kit import ROOT

SWAMP = '[terrains.swamp]\nlike = "dirt"\ncolour = "#008273"\n'


def game_of(text, name="game.toml"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return load_game(name)


def test_a_terrain_inherits_what_it_does_not_say():
    game = game_of(SWAMP + '[terrains.bog]\nlike = "swamp"\nbuildable = false\n[terrains.dirt]\nrelief = "level"\n')
    swamp, bog = game.terrains["swamp"], game.terrains["bog"]
    assert (swamp.letter, swamp.buildable, swamp.relief, swamp.look) == ("S", True, "level", "#008273")
    assert (bog.letter, bog.buildable, bog.relief, bog.look, bog.colour) == ("B", False, "level", "#008273", ())
    assert game.select("dirt")[-2:] == ["swamp", "bog"]
    assert game.lookup({"dirt": 1, "swamp": 2}, "bog", 0) == 2


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ('like = "barricade"', "shuts the way until it is destroyed"),
        ('like = "highland", buildable = false', "step 2 of high ground, no building"),
        ('like = "ramp"', "joins two grounds; 2 or more long a step"),
        ('like = "forest"', "drivable, no building"),
    ],
)
def test_the_key_says_what_a_new_paint_does(entry, words):
    assert game_of(f"terrains.own = {{ {entry} }}").describe("own") == words


def test_a_game_extends_a_file_beside_it_and_keeps_its_letters():
    game_of(SWAMP, "games/base.toml")
    game = game_of('extends = "base.toml"\n[terrains.scree]\nlike = "rock"\n', "games/mine.toml")
    assert (game.terrains["swamp"].letter, game.terrains["scree"].letter) == ("S", "A")
    assert [path.name for path in game.files] == ["mine.toml", "base.toml"]


def test_names_may_be_typed_in_any_case():
    typed = game_of(
        '[terrains.Swamp]\nlike = "Dirt"\n[movers.Ground]\ncost = { SWAMP = 2 }\n[objects.Gold]\nlike = "oil"\n'
        "[objects.oil]\nvalue = 3\n"
    )
    assert typed.movers["ground"].cost == {"swamp": 2}
    assert (typed.objects["Gold"].resource, typed.objects["Gold"].value) == (True, 3)


def test_fields_of_ones_own_are_inherited_one_by_one_and_travel_with_the_changes():
    game = game_of(
        '[objects.Oil]\nfields = { amount = 500, rare = false }\n[objects.Gold]\nlike = "Oil"\nfields.amount = 2.5\n'
    )
    assert game_with(game.changes).objects["Gold"].fields == {"amount": 2.5, "rare": False}


@pytest.mark.parametrize(
    "text",
    ['movers.hoover = { like = "" }', "units.Boar = {}", "units.Tank2 = {}", 'objects.Star = { colour = "#123456" }'],
)
def test_a_new_name_may_be_near_an_inherited_one(text):
    table, name = text.split()[0].split(".")
    assert name in getattr(game_of(text), table)


def test_a_terrain_added_at_the_end_moves_no_letter():
    text = ""
    letters = {}
    for name in ("swamp", "scree", "ash", "bog", "salt"):
        text += f'terrains.{name} = {{ like = "dirt" }}\n'
        before = letters
        letters = game_of(text).names
        assert before.items() <= letters.items()


def test_each_resource_gets_a_marker_of_its_own():
    game = game_of("".join(f'[objects.{name}]\nlike = "Oil"\n' for name in ("Gold", "Gas", "Wood")))
    markers = [kind.marker for name, kind in game.objects.items() if name != "Start"]
    assert len(set(markers)) == len(markers)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[terrain.swamp]", "did you mean `terrains`"),
        ('[terrains.swamp]\nlike = "dirt"\ncolor = "red"', "terrains.swamp.*did you mean `colour`"),
        ("[ground]\ncliff_degree = 40", "`ground`.*did you mean `cliff_degrees`"),
        ('[movers.infantery]\ncrosses = ["forest"]', "movers.infantery.*did you mean 'infantry'"),
        ("[terrains.forrest]\ndrivable = false", "did you mean 'forest'"),
        ("[objects.Oill]\nvalue = 2", "did you mean 'Oil'"),
        ('[units.Tnak]\nmover = "hover"', "did you mean 'Tank'"),
        ("[objects.Oil]\namount = 40", "objects.Oil.*fields = { amount = "),
        ("[objects.Oil]\nresorce = true", "did you mean `resource`.$"),
        ("[objects.Oil]\nfields = { amount = nan }", "objects.Oil.fields"),
        ("[objects.Oil]\nfields = { amount = [1] }", "objects.Oil.fields"),
        (SWAMP + "drivible = false", "terrains.swamp.*drivible"),
        (SWAMP + 'drivable = "no"', "terrains.swamp.drivable"),
        ('[terrains.swamp]\nlike = "drit"', "terrains.swamp.like.*did you mean 'dirt'"),
        ('[terrains.swamp]\ncolour = "#008273"', "terrains.swamp.*needs `like`"),
        ('[terrains.swamp]\nlike = "dirt"\ncolour = "#00827"', "terrains.swamp.colour.*not a colour"),
        ('[terrains.a]\nlike = "b"\n[terrains.b]\nlike = "a"', "like.*circle"),
        ('[terrains."../x"]\nlike = "dirt"', "cannot be a name"),
        ('[terrains.road]\nletter = "R"', "terrains.road.*`letter`"),
        (SWAMP + 'letter = "v"', "terrains.swamp.*capital"),
        (SWAMP + '[terrains.SWAMP]\nlike = "dirt"', "twice"),
        ("[terrains.hill]\ndrivable = false", "terrains.hill.*becomes grass"),
        ("[terrains.shallow]\ndrivable = true", "terrains.shallow.*crosses"),
        ("[terrains.shallow]\nmin_depth_m = 2", "terrains.shallow.*max_depth_m"),
        ("[movers.ground]\ncost = { swamp = 2 }", "movers.ground.cost.*swamp"),
        ("[movers.ground]\ncost = { road = 0 }", "movers.ground.cost"),
        ("[movers.ground]\ncost = { road = nan }", "movers.ground.cost"),
        ('[movers.infantry]\ncrosses = ["forrest"]', "movers.infantry.crosses.*did you mean 'forest'"),
        ("[movers.ground]\nenabled = false", "movers.ground"),
        ('[objects.Camp]\nlike = "Start"', "objects.Camp.like"),
        ("[ground]\ncliff_degrees = 90", "ground.cliff_degrees"),
        ("[ground]\nstep_levels = 0.5", "ground.step_levels"),
        ("[ground]\nstep_levels = 4", "ground.walk_cap_levels"),
        ("[thresholds]\noil_reach = 3", "oil_reach"),
        ('[severities]\nunfare = "off"', "did you mean 'unfair'"),
        ('extends = "game.toml"', "circle"),
        ('extends = "warzone"', "did you mean 'warzone2100'"),
    ],
)
def test_a_mistake_is_named(text, words):
    with pytest.raises(InputError, match=f"game.toml: .*{words}"):
        settings_for(game_of(text))


def test_a_games_changes_are_all_that_it_takes_to_make_it_again():
    game = load_game(ROOT / "examples" / "fenland" / "game.toml")
    again = game_with(json.loads(json.dumps(game.changes)))
    assert (again.terrains, again.movers, again.objects, again.limits) == (
        game.terrains,
        game.movers,
        game.objects,
        game.limits,
    )
    assert default_game().changes == {}


def test_an_engine_replaces_another_engines_settings_and_keeps_the_users():
    game = with_engine(game_of('extends = "warzone2100"\n' + SWAMP), "0ad")
    assert (game.limits.max_players, game.limits.closed_border_cells) == (8, 0)
    assert "swamp" in game.terrains
    assert not game.movers["ground"].cost
    assert with_engine(game, "tiled") is game


def test_the_schema_is_current_and_checks_our_games():
    schema = json.loads((ROOT / "docs" / "game.schema.json").read_text(encoding="utf-8"))
    assert schema == game_schema(), "run `python -m docs.schemas`"
    for path in [*bundled.names("game").values(), ROOT / "examples" / "fenland" / "game.toml"]:
        jsonschema.validate(tomllib.loads(path.read_text(encoding="utf-8")), schema)
    for wrong in (
        {"terrains": {"swamp": {"drivible": False}}},
        {"thresholds": {"oil": 1}},
        {"severities": {"x": "off"}},
    ):
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(wrong, schema)


@pytest.mark.parametrize("value", ['"loud"', "3", '["off"]'])
def test_a_wrong_severity_names_its_rule(value):
    with pytest.raises(InputError, match=r"game\.toml: `severities\.pit`: unknown severity"):
        settings_for(game_of(f"[severities]\npit = {value}"))
