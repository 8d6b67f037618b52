"""The real game reads our maps back, and drives across them."""

import io
import re
import zipfile

import numpy as np
import pytest
from scipy import ndimage

from maptools import find_route
from maptools.export.containers import zip_bytes
from maptools.export.targets.warzone2100.tilesets import FEATURES, TILESETS, WATER, WATER_TILE
from maptools.game.load import default_game
from maptools.jobs.export import download
from maptools.sheet.records import Prop
from maptools.sheet.tiles import Tile
from tests.engines.isolation import game_data
from tests.engines.warzone import play
from tests.export.kit import classes_of, ending, example, has_tiles_of, read_warzone, unzipped, valley
from tests.kit import letters, meadow, sheet_of

BORDER = 3
# A truck covers a tile in about 0.7 s.
PATIENCE_S_A_CELL = 2


def route(sheet):
    return find_route(sheet, *(sheet.cells_under(start)[0] for start in sheet.starts[:2]))


def patience(sheet):
    return PATIENCE_S_A_CELL * route(sheet).length_cells


def cells(tiles, left=BORDER, top=BORDER):
    return [(x - left, y - top) for x, y in tiles]


def along(grid, seen):
    return np.array([grid[y, x] for x, y in cells(seen["trail"])])


def assert_read_back(sheet, archive, seen):
    written = read_warzone(archive)
    top, left = np.subtract(written.classes.shape, sheet.shape) // 2
    assert has_tiles_of(classes_of(seen["types"]), sheet)
    # The game's start is the lower right tile of the headquarters.
    beyond = np.subtract(cells(seen["starts"], left, top), [(start.x, start.y) for start in sheet.starts])
    assert set(beyond.flat) <= {0, 1}
    assert sorted(cells(seen["oil"], left, top)) == sorted((oil.x, oil.y) for oil in sheet.objects_of("Oil"))
    names = [thing["name"] for thing in written.structures if thing["player"] == 0]
    assert seen["structures"] == [[1, 2, names.count("A0PowerGenerator"), 2]] * len(sheet.starts)
    assert min(map(len, seen["trucks"])) == 4
    assert sorted(seen["droids"]) == sorted([droid["player"], *droid["tile"]] for droid in written.droids)
    assert sorted(seen["gateways"][0]) == sorted(written.gateways)
    derricks = names.count("A0ResourceExtractor") * len(sheet.starts)  # each takes the place of its oil
    assert seen["features"] == [len(written.features) - derricks]
    # The game digs out water, and levels the ground under whatever stands on it.
    touched = written.classes == Tile.WATER
    for thing in written.structures + written.features:
        touched[tuple(np.transpose(thing["tiles"])[::-1])] = True
    untouched = ~ndimage.binary_dilation(touched, np.ones((3, 3)))
    assert np.array_equal(np.array(seen["heights"])[untouched], written.heights[untouched])


def with_tiles(archive, where, number):
    """The archive with some cells of its map made another tile."""
    files = unzipped(archive)
    name = ending(files, "game.map")
    ground, padded = bytearray(files[name]), np.pad(where, BORDER)
    np.frombuffer(ground, "<u2", 2 * padded.size, 16)[::2][padded.ravel()] = number
    return zip_bytes(files | {name: bytes(ground)})


@pytest.mark.parametrize("name", ["two-bridges", "four-mesas"])
def test_an_example_reads_back_and_a_truck_crosses_its_bridge(name, tmp_path):
    sheet = example(name)
    archive = download(sheet, "warzone2100").data
    seen = play(archive, tmp_path, patience(sheet))
    assert_read_back(sheet, archive, seen)
    assert seen["arrived"] == [True]
    assert "b" in along(letters(sheet.terrain), seen)
    if name == "four-mesas":
        ramps, heights = along(sheet.ramps, seen), along(sheet.levels, seen)
        last_bridge = np.flatnonzero(along(letters(sheet.terrain), seen) == "b")[-1]
        assert ramps[last_bridge:].any()
        assert heights[-1] > heights[last_bridge] + 1


@pytest.mark.parametrize(("name", "crossing"), [("two-bridges", "bridge"), ("four-mesas", "ramp")])
def test_without_its_crossing_the_truck_does_not_arrive(name, crossing, tmp_path):
    """It does get as far as the cut. On two-bridges the ford is still there."""
    sheet = example(name)
    if crossing == "bridge":
        cut, tile = letters(sheet.terrain) == "b", WATER_TILE
    else:
        ys, xs = np.indices(sheet.shape)
        nearest = np.argmin([np.hypot(xs - start.x, ys - start.y) for start in sheet.starts], axis=0)
        cut, tile = sheet.ramps & (nearest == 1), TILESETS[sheet.biome].saddle
    path = route(sheet).path
    brink = path[[cut[y, x] for x, y in path].index(True) - 2]
    archive = with_tiles(download(sheet, "warzone2100").data, cut, tile)
    seen = play(archive, tmp_path, patience(sheet), [np.add(brink, BORDER).tolist()])
    assert (seen["stopsLeft"], seen["arrived"]) == ([0], [False])


def test_a_barricade_stops_a_truck_until_a_tank_shoots_it_down(tmp_path):
    """The barricade is on the ramp that is the only way down from the highland."""
    terraces = [("p", 0, 0, 40, 63), ("j", 0, 0, 24, 63), ("u", 25, 28, 30, 32), ("u", 41, 28, 44, 32)]
    sheet = sheet_of(meadow(*terraces, ("z", 26, 28, 26, 32), ("S", 10, 30), ("O", 10, 22)))
    assert route(sheet) is None
    archive, wait_s = download(sheet, "warzone2100").data, patience(sheet.cleared())
    seen = play(archive, tmp_path, 3 * wait_s, [[23 + BORDER, 30 + BORDER]], breach_s=wait_s)
    assert_read_back(sheet, archive, seen)
    ((x, _),) = cells(held["place"] for held in seen["heldUp"])
    assert 20 < x < 26
    assert (seen["heldUp"][0]["barricades"], seen["arrived"]) == (5, [True])
    assert sheet.barricaded[tuple(np.transpose(cells(seen["trail"]))[::-1])].any()
    steps = [seen["heights"][20 + BORDER][x + BORDER] for x in (18, 35, 55)]
    assert steps == pytest.approx([326, 176, 26], abs=26)


@pytest.mark.parametrize(("biome", "tileset"), [("snow", "ROCKIES"), ("desert", "ARIZONA"), ("volcanic", "URBAN")])
def test_each_biome_loads_and_a_truck_crosses_its_scenery(biome, tileset, tmp_path):
    sheet = valley(biome)
    archive = download(sheet, "warzone2100").data
    seen = play(archive, tmp_path, patience(sheet))
    assert_read_back(sheet, archive, seen)
    assert (seen["tileset"], seen["arrived"]) == ([tileset], [True])


def test_every_kind_of_scenery_loads(tmp_path):
    kinds = [(kind, variant) for kind, names in FEATURES.items() for variant in range(len(names.split()))]
    places = [(x, y) for y in (4, 9, 59) for x in range(5, 76, 5)]
    props = [
        Prop(type=kind, x=x, y=y, scale=0.5 + variant / 100).to_json()
        for (kind, variant), (x, y) in zip(kinds, places[: len(kinds)], strict=True)
    ]
    sheet = sheet_of(meadow()).with_fields(props=props).with_meta(symmetry="none")
    archive = download(sheet, "warzone2100").data
    assert {feature["name"] for feature in read_warzone(archive).features} >= set(" ".join(FEATURES.values()).split())
    assert_read_back(sheet, archive, play(archive, tmp_path, 1))


@pytest.mark.parametrize("map_id", ["highground", "level", "ridge-T1", '../ "x"\nplayers 9'])
def test_a_route_along_the_very_edge_is_kept_whatever_the_map_is_called(map_id, tmp_path):
    """The game has a highground of its own."""
    sheet = sheet_of(meadow(("w", 38, 1, 41, 63), ("O", 0, 63)), author=f"/* {map_id} Ærø").with_fields(id=map_id)
    archive = download(sheet, "warzone2100").data
    seen = play(archive, tmp_path, patience(sheet))
    assert_read_back(sheet, archive, seen)
    assert seen["arrived"] == [True]
    assert 0 in [y for _, y in cells(seen["trail"])]


def test_the_widest_map_loads_with_the_most_players_and_every_kind_of_unit_at_its_cell(tmp_path):
    starts = [(pin, 30 + 24 * index, y) for index in range(8) for pin, y in (("S", 50), ("O", 58))]
    kinds = [name for name, kind in default_game().units.items() if "warzone2100" in kind.engine_names]
    units = [{"type": kind, "player": 2, "at": [60 + 4 * index, 8]} for index, kind in enumerate(kinds)]
    sheet = sheet_of(meadow(*starts, size=(254, 64)), units=units)
    archive = download(sheet, "warzone2100").data
    seen = play(archive, tmp_path, 1)
    assert_read_back(sheet, archive, seen)
    assert "Tank" in kinds
    assert all([1, unit["at"][0] + 1, 8 + BORDER] in seen["droids"] for unit in units)


@pytest.mark.parametrize("biome", TILESETS)
def test_our_tiles_show_what_the_game_says_that_they_do(biome):
    data = game_data("warzone2100", "warzone2100") / "base.wz"
    tileset = TILESETS[biome]
    name = {"1": "arizona", "2": "urban", "3": "rockie"}[tileset.dataset[-1]]
    with zipfile.ZipFile(data) as base, io.TextIOWrapper(base.open(f"tileset/{name}ground.txt")) as text:
        corners = [line.split(",") for line in text.read().split()[1:]]
    grounds = {}
    for tile, ours in {**tileset.open, **tileset.shores}.items():
        assert [grounds.setdefault(*pair) for pair in zip(ours, corners[tile], strict=True)] == corners[tile], tile
    assert len(set(grounds.values())) == len(tileset.overlap)
    assert "water" in grounds[WATER]
    assert all("cliff" in corners[tile][1] for tiles in tileset.cliffs + tileset.snowy_cliffs for tile in tiles)
    assert re.search("concrete|tiles|dark", corners[tileset.paving][0])
