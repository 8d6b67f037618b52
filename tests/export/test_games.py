"""The games' files, read without the games."""

import json
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import ndimage

from maptools import InputError
from maptools.export.bundle import Request
from maptools.export.names import plain_name
from maptools.export.targets.warzone2100.tilesets import TILESETS
from maptools.export.targets.zero_ad.biomes import LOOKS
from maptools.game.load import default_game
from maptools.grid.mirror import EXACT_MIRRORS, Mirror
from maptools.jobs.export import TARGETS, download, export_map
from maptools.movement.solids import solid_cells
from maptools.rules.ruler import for_engine
from maptools.sheet.props import with_mirror_images
from maptools.sheet.records import Prop
from maptools.sheet.tiles import Tile
from tests.export.kit import (
    cell_at,
    files_of,
    glb_document,
    has_tiles_of,
    middle,
    on_disk,
    read_warzone,
    read_zero_ad,
    valley,
)
from tests.kit import letters, meadow, sheet_of, stroked, west_half

SIDE = 48
BASE = ["A0CommandCentre", "A0LightFactory", "A0PowerGenerator", "A0ResearchFacility"]
place = st.integers(0, SIDE - 1)
strokes = st.tuples(st.sampled_from("wehmlpiufr"), place, place, st.integers(0, 9), st.integers(0, 9))


@st.composite
def rough_maps(draw):
    """Symmetric maps of random patches and crowded props, which need not pass the rules."""
    symmetry = draw(st.sampled_from(EXACT_MIRRORS))
    patches = [(paint, x, y, x + wide, y + tall) for paint, x, y, wide, tall in draw(st.lists(strokes, max_size=14))]
    grid = stroked(np.full((SIDE, SIDE), "g"), *patches, ("g", 2, 11, 12, 21), ("S", 7, 16), ("S", 38, 40))
    sheet = sheet_of(
        grid, mirror=symmetry, full_canvas=symmetry is not Mirror.NONE, biome=draw(st.sampled_from(list(LOOKS)))
    )
    assume(2 <= len(sheet.starts) <= 8)
    spots = np.argwhere(sheet.drivable & symmetry.painted_part(sheet.shape))[:: draw(st.integers(1, 9))].tolist()
    props = with_mirror_images([Prop(type="Oak", x=x + 0.2, y=y) for y, x in spots], symmetry, sheet.shape)
    return sheet.with_fields(props=[prop.to_json() for prop in props])


def unjudged(sheet, target):
    try:
        return TARGETS[target].make(Request(sheet, "map.wz", "")).files
    except InputError:
        assume(False)


def mask_of(cells, shape):
    mask = np.zeros(shape, bool)
    for x, y in cells:
        mask[round(y), round(x)] = True
    return mask


def covered_by(things, read, sheet):
    """The sheet's cells under some of a Warzone map's things."""
    return middle(mask_of([tile for thing in things for tile in thing["tiles"]], read.classes.shape), sheet)


def parts_nothing(open_cells, solid):
    before, after = ndimage.label(open_cells)[0], ndimage.label(open_cells & ~solid)
    return len(np.unique(before[open_cells & ~solid])) == after[1]


@settings(max_examples=25)
@given(rough_maps())
def test_warzone_keeps_every_class_route_and_symmetry(sheet):
    read = read_warzone(unjudged(sheet, "warzone2100")["map.wz"])
    assert has_tiles_of(read.classes, sheet)
    assert read.heights.max() <= 510
    assert not read.heights[read.classes == Tile.WATER].any()
    assert sheet.symmetry.holds(read.heights[1:, 1:])
    headquarters = [thing for thing in read.structures if thing["name"] == "A0CommandCentre"]
    buildings = [thing for thing in read.structures if thing not in headquarters]
    scenery, trucks, bases, built = (
        covered_by(things, read, sheet) for things in (read.features, read.droids, headquarters, buildings)
    )
    assert parts_nothing(sheet.drivable & ~bases, scenery | built)
    assert all(sheet.symmetry.holds(mask) for mask in (scenery, trucks, bases, built))
    assert sheet.drivable[trucks | built].all()
    assert not sheet.water[scenery].any()
    assert (scenery.astype(int) + trucks + bases + built).max() == 1
    assert np.array_equal(bases, solid_cells(for_engine(sheet, "warzone2100")))
    gateways = np.zeros(read.classes.shape, bool)
    for left, top, right, bottom in read.gateways:
        assert left == right or top == bottom
        gateways[top : bottom + 1, left : right + 1] = True
    assert sheet.symmetry.holds(gateways)
    assert sheet.drivable[middle(gateways, sheet)].all()


@settings(max_examples=25)
@given(rough_maps())
def test_in_0ad_just_what_we_call_impassable_blocks(sheet):
    read = read_zero_ad(unjudged(sheet, "0ad"))
    open_tiles, water = (np.kron(mask, np.ones((2, 2), bool)) for mask in (sheet.drivable, sheet.water))
    blocked = middle(read.blocked, sheet, 2)
    assert not blocked[open_tiles].any()
    walled_in = ~ndimage.binary_dilation(open_tiles | water, np.ones((5, 5)))
    juts = ndimage.convolve(open_tiles.astype(int), np.ones((3, 3)), mode="constant") == 5
    shore = ndimage.binary_dilation(water, np.ones((3, 3))) & ndimage.binary_dilation(open_tiles, np.ones((3, 3)))
    assert blocked[~open_tiles & ~walled_in & ~juts & ~(shore & water)].all()  # test_shores.py follows those who wade
    assert (~read.blocked).sum() == (~blocked).sum()
    assert np.array_equal(middle(read.wet, sheet, 2) | (shore & open_tiles), water | (shore & open_tiles))
    assert sheet.symmetry.holds(read.heights)

    places = {name: [] for name, *_ in read.entities}
    for name, _, x, z in read.entities:
        places[name].append(cell_at(x, z, sheet, read.side_cells))
    trees = mask_of([cell for name in places if "/tree/" in name for cell in places[name]], sheet.shape)
    assert sheet.symmetry.holds(trees)
    assert ndimage.binary_erosion(sheet.drivable, np.ones((3, 3)), border_value=1)[trees & sheet.drivable].all()
    assert sheet.symmetry.holds(read.textures)
    mines = [cell for name in places if re.search("(ore|rock)/.*_large", name) for cell in places[name]]
    assert parts_nothing(sheet.drivable, mask_of(mines, sheet.shape))


def test_0ad_eases_a_slope_from_elsewhere_that_is_open_however_steep():
    sheet = sheet_of(meadow())
    heights = sheet.heights + 500 + np.where(np.arange(80) > 40, 9000, 0)
    read = read_zero_ad(files_of(sheet.with_fields(heightmap=heights, waterLevel=500), "0ad"))
    assert not middle(read.blocked, sheet, 2).any()


def test_each_0ad_start_has_the_same_of_everything_that_a_game_needs():
    sheet = valley()
    read = read_zero_ad(files_of(sheet, "0ad"))
    homes = []
    for start in sheet.starts:
        near = [
            name
            for name, _, x, z in read.entities
            if np.hypot(*np.subtract(cell_at(x, z, sheet, read.side_cells), (start.x, start.y))) < 16
        ]
        assert all(any(need in name for name in near) for need in ("civil_centre", "female", "berry", "ore/", "rock/"))
        assert sum("/tree/" in name for name in near) >= 20
        homes.append(sorted(near))
    assert homes[0] == homes[1]
    assert len(read.settings["PlayerData"]) == 3
    textures = middle(read.textures, sheet, 2)[::2, ::2]
    assert set(textures[letters(sheet.terrain) == "b"]) >= set(LOOKS[sheet.biome].textures["bridge"])


def test_0ad_forest_has_trees_and_its_road_has_none():
    sheet = sheet_of(meadow(("f", 25, 0, 55, 63), ("r", 25, 50, 55, 52)))
    read = read_zero_ad(files_of(sheet, "0ad"))
    trees = mask_of(
        [cell_at(x, z, sheet, read.side_cells) for name, _, x, z in read.entities if "/tree/" in name], sheet.shape
    )
    assert trees[letters(sheet.terrain) == "f"].mean() > 0.7
    assert not trees[50:53, 25:56].any()
    assert (~trees[:, 25:56]).all(axis=1)[25:36].sum() >= 3, "the straight way between the starts is a lane"


def test_0ad_mines_are_small_only_in_a_pass():
    sheet = sheet_of(meadow(("m", 30, 0, 50, 28), ("m", 30, 32, 50, 63), ("O", 40, 30), ("O", 29, 10)))
    read = read_zero_ad(files_of(sheet, "0ad"))
    small = [(x, z) for name, _, x, z in read.entities if name.endswith("_small")]
    assert [cell_at(x, z, sheet, read.side_cells) for x, z in small] == [(40, 30)]


def test_oil_between_two_tiles_stays_symmetric_in_warzone():
    sheet = sheet_of(west_half(), mirror="rot180")
    sheet = sheet.with_fields(objects=[{"type": "Oil", "x": 39.5, "y": y} for y in (10, 53)])
    got = download(sheet, "warzone2100")
    read = read_warzone(got.data)
    oil = mask_of([feature["tile"] for feature in read.features], read.classes.shape)
    assert oil.sum() == 2
    assert sheet.symmetry.holds(oil)
    assert any("Moved 2 pins" in remark for remark in got.remarks)


def test_warzone_holds_256_cells_only_when_no_route_runs_along_the_edge():
    with pytest.raises(InputError, match="holds 254"):
        download(sheet_of(meadow(size=(256, 64))), "warzone2100")
    walled = sheet_of(meadow(("w", 0, 0, 0, 63), ("m", 255, 0, 255, 63), size=(256, 64)))
    assert read_warzone(download(walled, "warzone2100").data).classes.shape == (70, 256)
    with pytest.raises(InputError, match="250 cells"):
        download(sheet_of(meadow(("O", 0, 5), size=(254, 64))), "warzone2100")


def test_every_terrain_has_a_look_in_every_biome():
    for biome, tileset in TILESETS.items():
        assert set(LOOKS[biome].textures) == set(default_game().surfaces)
        assert has_tiles_of(read_warzone(download(valley(biome.value), "warzone2100").data).classes, valley())
        decals = [tile for tiles in (tileset.litter, *tileset.decals.values()) for tile in tiles]
        assert not set(tileset.types) & {0, 1, 2, *tileset.open, *decals}


def test_a_warzone_base_has_its_buildings_and_a_bridge_has_a_gateway():
    read = read_warzone(download(valley(), "warzone2100").data)
    for player in (0, 1):
        assert {thing["name"] for thing in read.structures if thing["player"] == player} > set(BASE)
    decks = np.pad(letters(valley().terrain) == "b", 3)
    assert any(decks[top : bottom + 1, left].sum() == 4 for left, top, _, bottom in read.gateways)


def test_a_building_that_one_start_has_no_room_for_is_left_out_of_every_base():
    pocket = [("m", 50, 0, 79, 63), ("g", 50, 30, 74, 31), ("S", 69, 31)]
    sheet = sheet_of(meadow(*pocket), base="small")
    for unequal, counts in ((False, [1, 1]), (True, [4, 1])):
        bundle = TARGETS["warzone2100"].make(Request(sheet.with_meta(unequalStarts=unequal), "map.wz", ""))
        owners = [thing["player"] for thing in read_warzone(bundle.files["map.wz"]).structures]
        assert [owners.count(player) for player in (0, 1)] == counts
        assert any("no room beside its routes: Factory, Generator, Research" in remark for remark in bundle.remarks)


def test_credits_reach_each_export_as_text():
    awkward = 'A "B"\r\nlevel Evil\x00 [x] <y>'
    sheet = sheet_of(meadow(), id="meadow", author=awkward, licence="gpl-2.0-or-later OR CC-BY-3.0", date="2024-05-31")
    sheet = sheet.with_meta(source={"kind": "hand", "attribution": "© Survey\nof Ærø"})
    got = download(sheet, "warzone2100")
    assert read_warzone(got.data).level.splitlines()[1:6] == [
        "// Date: 2024-05-31",
        '// Author: A "B" level Evil [x] <y>',
        "// License: CC BY 3.0 + GPL v2+",
        "// Elevation: © Survey of Ærø",
        "level meadow",
    ]
    assert not any("database" in remark for remark in got.remarks)
    description = read_zero_ad(files_of(sheet, "0ad")).settings["Description"]
    assert 'Author: A "B" level Evil (x) <y>' in description
    assert "Elevation: © Survey of Ærø" in description
    assert "© Survey&#10;of Ærø" in files_of(sheet, "tiled")["meadow.tmx"].decode()


def test_warzone_says_what_its_map_database_would_miss():
    got = download(sheet_of(meadow(), licence="MIT"), "warzone2100")
    assert "// Other licence: MIT\nlevel" in read_warzone(got.data).level
    assert all(key in got.remarks[-1] for key in ("`author`", "`id`", "`date`", "`licence`"))


def test_a_warzone_wood_is_thick_with_trees_and_its_road_has_lanes():
    sheet = sheet_of(meadow(("f", 25, 0, 55, 63), ("r", 20, 50, 60, 52)))
    read = read_warzone(download(sheet, "warzone2100").data)
    trees = covered_by(read.features, read, sheet)
    assert trees[letters(sheet.terrain) == "f"].mean() > 0.2
    assert parts_nothing(sheet.drivable, trees)
    lanes = TILESETS[sheet.biome].lanes
    first, *between, last = middle(read.numbers, sheet)[51, 20:61]
    assert (first, set(between), last) == (lanes.end, set(lanes.straight), lanes.end)


def test_each_warzone_step_has_its_own_ground_and_transition_tiles_join_them():
    terraces = [("p", 0, 0, 40, 63), ("j", 0, 0, 24, 63), ("u", 25, 28, 30, 32), ("u", 41, 28, 44, 32)]
    sheet = sheet_of(meadow(*terraces, ("S", 10, 30), ("O", 10, 22)))
    read, tileset = read_warzone(download(sheet, "warzone2100").data), TILESETS[sheet.biome]
    numbers, turns = middle(read.numbers, sheet), middle(read.turns, sheet)
    commonest = [tileset.open[np.bincount(numbers[:, x : x + 10].ravel()).argmax()] for x in (2, 28, 50)]
    assert commonest == ["FFFF", "RRRR", "GGGG"]
    blends = [(y, x) for y, x in np.ndindex(60, 76) if len(set(tileset.open.get(numbers[y, x], ""))) > 1]

    def corners(y, x):
        return np.rot90(np.reshape(list(tileset.open[numbers[y, x]]), (2, 2)), -turns[y, x])

    joins = [np.array_equal(corners(y, x)[:, 1], corners(y, x + 1)[:, 0]) for y, x in blends if (y, x + 1) in blends]
    assert len(joins) > 50
    assert all(joins)


def test_woods_that_block_look_like_woods(tmp_path):
    (game := tmp_path / "game.toml").write_text('extends = "default"\n[terrains.forest]\ndrivable = false\n')
    sheet = sheet_of(meadow(("f", 30, 4, 50, 20)), game=game)
    wood = letters(sheet.terrain) == "f"
    read = read_warzone(download(sheet, "warzone2100").data)
    assert has_tiles_of(read.classes, sheet)
    # Felling a tree opens its tile, so the rim has none.
    within_rim = ndimage.binary_erosion(wood, np.ones((3, 3)))
    assert np.array_equal(covered_by(read.features, read, sheet)[wood], within_rim[wood])
    read = read_zero_ad(files_of(sheet, "0ad"))
    trees = [cell_at(x, z, sheet, read.side_cells) for name, _, x, z in read.entities if "/tree/" in name]
    assert mask_of(trees, sheet.shape)[wood].all()
    walkable = ndimage.label(~middle(read.blocked, sheet, 2))[0]
    reached = (walkable == walkable[-1, 0]).reshape(64, 2, 80, 2).sum(axis=(1, 3))
    assert reached[~wood].all()
    assert reached[wood].sum() <= 4, "only the tile at each of its corners"
    assert not any("cliff" in name for name in middle(read.textures, sheet, 2)[::2, ::2][wood])


def test_every_start_of_a_radial_map_gets_the_same_things():
    grid = stroked(np.full((96, 96), "g"), ("S", 12, 47), ("O", 12, 40), ("m", 3, 52, 16, 56))
    sheet = sheet_of(grid, mirror="radial5", base="small")
    read = read_warzone(download(sheet, "warzone2100").data)
    owned = [(thing["player"], thing.get("name", "truck")) for thing in read.structures + read.droids]
    assert sorted(owned) == sorted((player, name) for player in range(5) for name in [*BASE, *["truck"] * 4])
    names = [name for name, *_ in read_zero_ad(files_of(sheet, "0ad")).entities if not name.startswith("actor|")]
    assert sum("/tree/" in name for name in names) == 5 * 30
    assert all(names.count(name) % 5 == 0 for name in names if "/tree/" not in name)


def test_radial_copies_of_a_mine_are_all_small_if_one_is_in_a_pass():
    sheet = sheet_of(stroked(np.full((96, 96), "g"), ("S", 12, 47), ("O", 30, 47)), mirror="radial3")
    tiles = sheet.tiles.copy()
    tiles[38:46, 29:32] = tiles[49:57, 29:32] = Tile.CLIFF
    names = [name for name, *_ in read_zero_ad(unjudged(sheet.with_fields(tiles=tiles), "0ad")).entities]
    assert sum(name.endswith("_small") for name in names) == 3


def test_units_reach_both_games_and_the_rest_is_named():
    units = [{"type": "Tank", "player": 2, "at": [30, 20]}, {"type": "Hovercraft", "player": 1, "at": [32, 20]}]
    mission = {"briefing": "Hold [it]", "objectives": [{"kind": "hold", "player": 1, "zone": "ford"}]}
    zones = [{"id": "ford", "role": "objective", "from": [36, 8], "to": [43, 15]}]
    sheet = sheet_of(meadow(("f", 25, 0, 55, 24)), units=units, zones=zones, mission=mission)
    got = download(sheet, "warzone2100")
    assert "Left out, with no counterpart: 1 zone, 1 objective, 1 briefing." in got.remarks
    read = read_warzone(got.data)
    trees = covered_by(read.features, read, sheet)
    assert not trees[sheet.zoned].any()
    assert not trees[19:22, 29:34].any()
    assert "Left out, with no counterpart: 1 Hovercraft, 1 zone, 1 objective." in download(sheet, "0ad").remarks
    read = read_zero_ad(files_of(sheet, "0ad"))
    rams = [(owner, cell_at(x, z, sheet, read.side_cells)) for name, owner, x, z in read.entities if "_ram" in name]
    assert rams == [(2, (30, 20))]
    assert read.settings["Description"] == "Hold (it)"


@pytest.mark.parametrize(("map_id", "is_kept"), [("ridge-T1", False), ("ridge t3", False), ("ridge-T4", True)])
def test_a_warzone_name_ends_in_no_tech_level(map_id, is_kept):
    level = read_warzone(download(sheet_of(meadow()).with_fields(id=map_id), "warzone2100").data).level
    name = re.search("^level (.*)", level, re.MULTILINE)[1]
    assert (name == map_id, re.search("-[tT][123]$", name)) == (is_kept, None)


@given(st.text(), st.text())
def test_plain_names_are_safe_and_tell_ids_apart(first, second):
    name = plain_name(first)
    assert name.isascii()
    assert name[0].isalpha()
    assert name.replace("-", "_").isidentifier()
    assert len(name) <= 32
    assert (name == plain_name(second)) == (first.replace(" ", "-") == second.replace(" ", "-"))


@pytest.mark.parametrize("target", ["warzone2100", "0ad"])
def test_oil_in_a_pocket_behind_a_base_is_refused(target):
    """The base stands in the pocket's only door, so it touches the pocket, and its workers start outside."""
    walls = ("m", 0, 20, 10, 40), ("g", 1, 24, 6, 36), ("g", 7, 29, 11, 30 + (target == "0ad")), ("O", 3, 30)
    sheet = sheet_of(meadow(*walls, ("S", 10, 30), ("O", 16, 22)))
    errors = export_map(on_disk(sheet), target, "out").report.errors
    assert [error.cells for error in errors if error.rule == "pin-walled-in"] == [((3, 30),)]


OWNED = [
    {"type": "Tower", "player": 2, "at": [30, 20], "facing": 90},
    {"type": "A0BaBaFactory", "player": "scavenger", "at": [40, 10]},
    {"type": "FactoryModule", "player": 1, "at": [20, 50]},
    {"type": "Factory", "player": 1, "at": [20, 50]},
    {"type": "building1", "at": [40, 50]},
]


def test_warzone_gets_each_thing_in_its_file_with_its_owner_and_facing():
    units = [{"type": "BaBaPeople", "player": "neutral", "at": [44, 10], "facing": 0}]
    sheet = sheet_of(meadow(), game="warzone2100", base="none", objects=OWNED, units=units)
    read = read_warzone(download(sheet, "warzone2100").data)
    assert [(thing["name"], thing["player"], thing["tile"], thing["rotation"]) for thing in read.structures[:4]] == [
        ("GuardTower1", 1, (33, 23), 16384),
        ("A0BaBaFactory", "scavenger", (43, 13), 0),
        ("A0LightFactory", 0, (23, 53), 0),
        ("A0FacMod1", 0, (23, 53), 0),
    ]
    assert [thing["name"] for thing in read.structures[4:]] == ["A0CommandCentre"] * 2
    assert [(droid["player"], droid["tile"], droid["rotation"]) for droid in read.droids] == [
        ("scavenger", (47, 13), 32768)
    ]
    assert [feature["name"] for feature in read.features] == ["OilResource", "OilResource", "building1"]


def test_in_0ad_neutral_is_nature_and_allies_sit_together():
    grid = meadow(("S", 40, 10), ("O", 40, 4), ("S", 40, 53), ("O", 40, 59))
    houses = [
        {"type": "structures/athen/house", "player": player, "at": [x, 30]} for player, x in (("neutral", 36), (3, 44))
    ]
    sheet = sheet_of(grid, game="0ad", teams=[[1, 3], [2, 4]], objects=houses)
    read = read_zero_ad(files_of(sheet, "0ad"))
    assert [owner for name, owner, *_ in read.entities if name == "structures/athen/house"] == [0, 2]
    centres = [cell_at(x, z, sheet, read.side_cells) for name, _, x, z in read.entities if "civil_centre" in name]
    assert centres == [(sheet.starts[index].x, sheet.starts[index].y) for index in (0, 2, 1, 3)]


def test_the_editors_and_the_mission_file_carry_owners_and_facings():
    flag = {"type": "Strategic", "player": 2, "at": [30, 20], "facing": 90}
    sheet = sheet_of(meadow(), objects=[flag])
    tiled = ElementTree.fromstring(files_of(sheet, "tiled")["map.tmx"])
    given = {entry.get("name"): entry.get("value") for entry in tiled.find(".//object[@type='Strategic']/properties")}
    assert (given["player"], given["yawDeg"]) == ("2", "90")
    (node,) = (node for node in glb_document(download(sheet, "gltf").data)["nodes"] if node["name"] == "Strategic_1")
    assert (node["extras"]["player"], node["rotation"]) == (2, pytest.approx([0, -(0.5**0.5), 0, 0.5**0.5]))
    listed = json.loads(files_of(sheet, "mission")["map.mission.json"])["objects"][-1]
    assert (listed["player"], listed["yawDeg"]) == (2, 90)
