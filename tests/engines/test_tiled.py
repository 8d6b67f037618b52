"""Tiled itself draws and reads our maps."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
import pytmx
from PIL import Image

from maptools.game.load import default_game
from maptools.jobs.export import export_map
from tests.export.kit import example, on_disk, valley
from tests.kit import letters, meadow, program, sheet_of

LOOKS = {terrain.letter: default_game().look(name) for name, terrain in default_game().terrains.items()}


TILE_PX = 16


def tiled(name, *words):
    home = str(Path.cwd())
    environment = {"QT_QPA_PLATFORM": "offscreen", "HOME": home, "XDG_RUNTIME_DIR": home, "PATH": os.environ["PATH"]}
    subprocess.run([program(name), *words], env=environment | {"LC_ALL": "C.UTF-8"}, check=True, timeout=300)


def rendered(path, *hidden):
    tiled("tmxrasterizer", "--no-smoothing", *(f"--hide-layer={layer}" for layer in hidden), path, "render.png")
    with Image.open("render.png") as image:
        return np.asarray(image.convert("RGBA"))


def read_back(path):
    tiled("tiled", "--export-map", "json", path, "read.json")
    return json.loads(Path("read.json").read_text("utf-8"))


@pytest.mark.parametrize("name", ["two-bridges", "four-mesas"])
def test_the_render_matches_pixel_for_pixel(name):
    sheet = example(name)
    export_map(on_disk(sheet), "tiled", "out/map.tmx")
    expected = np.zeros((*sheet.shape, 4), np.uint8)
    for letter, colour in LOOKS.items():
        expected[letters(sheet.terrain) == letter] = (*colour, 255)
    expected = expected.repeat(TILE_PX, axis=0).repeat(TILE_PX, axis=1)
    assert np.array_equal(rendered("out/map.tmx", "objects", "tiles"), expected)

    # Each tile class lays its own pattern over that: the tile whose `tile` property names the class.
    (tileset,) = read_back("out/map.tmx")["tilesets"]
    with Image.open("out/map.tileset.png") as image:
        pictures = np.asarray(image).reshape(-1, TILE_PX, tileset["columns"], TILE_PX, 4).swapaxes(1, 2)
    ids = {p["value"]: tile["id"] for tile in tileset["tiles"] for p in tile["properties"] if p["name"] == "tile"}
    patterns = pictures.reshape(-1, TILE_PX, TILE_PX, 4)[[ids[tile] for tile in range(4)]]
    assert len({pattern.tobytes() for pattern in patterns}) == 4
    over = patterns[sheet.tiles].swapaxes(1, 2).reshape(expected.shape)
    assert np.array_equal(rendered("out/map.tmx", "objects"), np.where(over[..., 3:] > 0, over, expected))


def test_objects_and_awkward_names_read_back():
    sheet = valley().with_fields(name='<Bo & "Ærø"> ]]>\n-->')
    export_map(on_disk(sheet), "tiled", "out/a:b & c.tmx")
    read = read_back("out/a:b & c.tmx")
    groups = {layer["name"]: layer.get("objects") for layer in read["layers"]}
    assert {p["name"]: p["value"] for p in read["properties"]}["name"] == sheet.name
    places = [(item["x"] / TILE_PX - 0.5, item["y"] / TILE_PX - 0.5) for item in groups["objects"]]
    assert places == [(thing.x, thing.y) for thing in sheet.starts + sheet.objects]
    assert {p["name"]: p["value"] for p in groups["objects"][1]["properties"]}.items() >= {
        "player": 2,
        "team": 2,
    }.items()
    assert [item["type"] for item in groups["props"]] == [prop.type for prop in sheet.props]
    y, x = np.argwhere(letters(sheet.terrain) == "c")[0] * TILE_PX
    assert tuple(rendered("out/a:b & c.tmx", "objects")[y, x, :3]) == LOOKS["c"]


def test_pytmx_reads_levels_zones_and_fields_of_any_name():
    zones = [{"id": "a <ford>", "role": "objective", "from": [36, 8], "to": [43, 15]}]
    ground = meadow(("p", 30, 40, 50, 60), ("u", 38, 37, 42, 39))
    sheet = sheet_of(ground, zones=zones, mission={"briefing": 'Hold "it"\n& wait'})
    export_map(on_disk(sheet), "tiled", "plain.tmx")
    attributes = {*dir(next(pytmx.TiledMap("plain.tmx").objects)), "field:name"} - {"type", "x", "y"}
    fields = {name: f"my {name}" for name in attributes}
    sheet = sheet.with_fields(objects=[item | fields for item in sheet.field("objects")])
    export_map(on_disk(sheet), "tiled", "map.tmx")

    read = pytmx.TiledMap("map.tmx")
    oil = read.get_object_by_name("Oil_1")
    assert set(oil.properties.values()) >= set(fields.values())
    assert oil.properties["field:height"] == "my height"
    assert read.properties["briefing"] == sheet.mission.briefing
    (zone,) = read.get_layer_by_name("zones")
    assert (zone.name, zone.role, zone.x, zone.y, zone.width, zone.height) == (
        "a <ford>",
        "objective",
        576,
        128,
        128,
        128,
    )
    tiles = [
        [read.get_tile_properties_by_gid(gid) for gid in row] for row in read.get_layer_by_name("cliffLevels").data
    ]
    levels = [[tile.get("cliffLevel", -1) for tile in row] for row in tiles]
    assert np.array_equal(levels, np.where(sheet.ramps, -1, sheet.steps.astype(int)))
    assert set(np.unique(levels)) == {-1, 0, 1}
