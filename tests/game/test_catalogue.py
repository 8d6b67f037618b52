"""The things that an engine has."""

import json
import zipfile
from pathlib import Path

import pytest

from maptools import InputError, export_map
from maptools.game.catalogue import names_in
from maptools.game.load import game_with, load_game
from tests.kit import meadow, program, sheet_of

WARZONE = load_game("warzone2100")
MOVERS = {"Hover": "hover", "Legged": "infantry", "Lift": "air"}


def stats(name, archive="mp"):
    program("warzone2100")
    with zipfile.ZipFile(f"/usr/share/games/warzone2100/{archive}.wz") as pack:
        return json.loads(pack.read(f"stats/{name}.json"))


def engine_names(groups, find):
    return {find(name).engine_names["warzone2100"] for name in names_in(groups)}


def own_game(text):
    Path("game.toml").write_text('extends = "warzone2100"\n' + text)
    return load_game("game.toml")


def test_the_objects_are_those_of_the_installed_game():
    structures = stats("structure")
    features = stats("features", "base")
    assert (
        engine_names(WARZONE.catalogue.objects, WARZONE.object_type) | {"Wall"} == structures.keys() | features.keys()
    )
    for name, listed in (structures | features).items():
        kind = WARZONE.object_type("feature:Wall" if name == "Wall" else name)
        assert (kind.size(), kind.structure) == ((listed["width"], listed["breadth"]), name in structures), name
        if name in features and kind.role:
            assert kind.blocks == bool(listed.get("damageable", True)), name


def test_the_units_are_those_of_the_installed_game():
    templates = stats("templates")
    propulsions = stats("propulsion")
    assert engine_names(WARZONE.catalogue.units, WARZONE.unit_type) == templates.keys()
    for name, listed in templates.items():
        mover = MOVERS.get(propulsions.get(listed.get("propulsion"), {}).get("type"), "ground")
        assert (WARZONE.unit_type(name).mover, WARZONE.unit_type(name).builds) == (mover, "construct" in listed), name


def test_a_sheet_finds_the_catalogue_without_carrying_it():
    assert "catalogue" not in WARZONE.changes
    assert game_with({"engine": "warzone2100"}).object_type("Factory").size() == (3, 3)
    assert not load_game().knows_object("Factory")


def test_an_engine_name_brings_its_traits():
    game = own_game('[objects.Fort]\nengine_names = { warzone2100 = "Factory" }')
    fort = game.object_type("Fort")
    assert (fort.structure, fort.size(), fort.engine_names) == (True, (3, 3), {"warzone2100": "A0LightFactory"})


def test_a_prefix_lets_any_name_through():
    assert WARZONE.object_type("structure:Modded").structure
    assert WARZONE.unit_type("template:Modded").engine_names == {"warzone2100": "Modded"}


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (
            '[objects.Fort]\nengine_names = { warzone2100 = "PilBox1" }',
            "`objects.Fort.engine_names`: .* mean 'PillBox1'",
        ),
        ('[units.Tank]\nengine_names = { warzone2100 = "babajep" }', "did you mean 'BabaJeep'"),
        ("[catalogue]\ncomplete = false", "`catalogue` belongs to the engine"),
    ],
)
def test_a_name_that_the_engine_lacks_is_refused(text, complaint):
    with pytest.raises(InputError, match=complaint):
        own_game(text)


def export_with(game, **entries):
    Path("game.toml").write_text(game)
    sheet = sheet_of(meadow(), game="game.toml", base="small", **entries)
    Path("map.json").write_bytes(sheet.encoded)
    return export_map("map.json", "warzone2100", "out").paths[0]


def test_an_export_refuses_a_name_that_the_engine_lacks_and_the_sheet_still_opens():
    with pytest.raises(InputError, match=r"`objects.Fort.engine_names`: .* mean 'PillBox1'"):
        export_with('[objects.Fort]\nengine_names = { warzone2100 = "PilBox1" }')
    assert export_map("map.json", "tiled", "out").paths


@pytest.mark.parametrize("table", ["objects", "units"])
def test_a_type_that_is_named_as_a_structure_arrives_as_one(table):
    entries = {table: [{"type": "Fort", "at": [30, 50], "player": 2}]}
    game = f'[{table}.Fort]\nengine_names = {{ warzone2100 = "PillBox1" }}'
    with zipfile.ZipFile(export_with(game, **entries)) as pack:
        holding = [Path(name).name for name in pack.namelist() if b"PillBox1" in pack.read(name)]
    assert holding == ["struct.json"]
