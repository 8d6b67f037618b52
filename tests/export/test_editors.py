"""Tiled, glTF, heightmaps and the menu list, read by other code than wrote them."""

import io
import json
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from maptools import InputError
from maptools.jobs.export import download, export_map
from tests.export.kit import ending, files_of, glb_document, on_disk, valley
from tests.kit import letters, meadow, sheet_of, west_half

# Engines rely on the ids of these tiles.
STANDARD_TILES = (
    "grass dirt sand snow forest rock ore concrete rail road asphalt cobble bridge water shallow lava scorched "
    "open water road cliff level0 level1 level2 ramp"
)


def raised(sheet, metres=100):
    return sheet.with_fields(heightmap=sheet.heights + metres, waterLevel=metres)


def pixels(data):
    return np.asarray(Image.open(io.BytesIO(data)))


@settings(max_examples=15)
@given(st.text(st.characters(categories=("L", "P", "S", "Zs")), min_size=1))
def test_any_name_is_text_in_tiled(name):
    sheet = sheet_of(meadow()).with_fields(name=name, objects=[{"type": name, "x": 5, "y": 5, "note": name}])
    files = files_of(sheet, "tiled")
    root = ElementTree.fromstring(files[ending(files, ".tmx")])
    assert root.find("properties/property[@name='name']").get("value") == name
    assert root.findall(".//object")[-1].get("type") == name
    assert root.find(".//object//property[@name='note']").get("value") == name


@pytest.fixture(scope="module")
def scene():
    sheet = raised(valley())
    data = download(sheet, "gltf").data
    return sheet, trimesh.load(io.BytesIO(data), "glb", process=False).geometry, glb_document(data)


def test_gltf_triangles_face_up_and_cover_the_map_in_metres(scene):
    sheet, meshes, _ = scene
    upward = {name: meshes[name].triangles_cross[:, 1] / 2 for name in ("Terrain", "Water")}
    assert all((areas > 0).all() for areas in upward.values())
    assert upward["Terrain"].sum() == sheet.width * sheet.height * sheet.cell_m**2
    assert upward["Water"].sum() >= sheet.water.sum() * sheet.cell_m**2
    assert set(meshes["Water"].vertices[:, 1]) == {100}


def test_gltf_has_the_heights_of_open_ground_and_the_colours_of_its_terrain(scene):
    sheet, meshes, _ = scene
    terrain = meshes["Terrain"]
    centres = (terrain.vertices[:, ::2] % sheet.cell_m == sheet.cell_m / 2).all(axis=1)
    xs, ys = (terrain.vertices[centres, ::2] // sheet.cell_m).astype(int).T
    errors = (terrain.vertices[centres, 1] - sheet.heights[ys, xs])[~sheet.cliffs[ys, xs]]
    assert len(errors) > 100
    assert abs(errors).max() < 0.5
    texture = np.asarray(terrain.visual.material.baseColorTexture)
    assert texture.shape[1] >= 8 * sheet.width
    us, vs = terrain.visual.uv.T  # trimesh counts v from the bottom
    shown = texture[((1 - vs) * len(texture)).astype(int), (us * texture.shape[1]).astype(int)]
    xs, ys = np.minimum(terrain.vertices[:, ::2] // sheet.cell_m, (79, 63)).astype(int).T
    for channel, name in enumerate(("lava", "forest", "water")):
        assert shown[sheet.mask(name)[ys, xs]].mean(axis=0).argmax() == channel


def test_gltf_water_is_given_in_linear_colour(scene):
    (water,) = (material for material in scene[2]["materials"] if material["name"] == "Water")
    *linear, opacity = water["pbrMetallicRoughness"]["baseColorFactor"]
    assert 255 * (1.055 * np.array(linear) ** (1 / 2.4) - 0.055) == pytest.approx((31, 101, 148), abs=0.5)
    assert 0 < opacity < 1


def test_gltf_props_of_a_kind_share_a_mesh(scene):
    sheet, _, tree = scene
    (group,) = (node for node in tree["nodes"] if node["name"] == "Props")
    meshes = [tree["meshes"][tree["nodes"][index]["mesh"]]["name"] for index in group["children"]]
    assert [name.split()[0] for name in meshes] == [prop.type for prop in sheet.props]
    assert len({mesh["name"] for mesh in tree["meshes"]}) == len(tree["meshes"]) < 40


def test_gltf_has_the_scenario():
    units = [{"type": "Tank", "player": 2, "at": [30, 20], "facing": 90}]
    zones = [{"id": "ford", "role": "objective", "from": [36, 28], "to": [43, 31]}]
    export = download(sheet_of(meadow(), units=units, zones=zones, mission={"briefing": "Hold it."}), "gltf")
    tree = glb_document(export.data)
    nodes = {node["name"]: node for node in tree["nodes"]}
    assert nodes["Tank_1"]["rotation"] == pytest.approx([0, -(0.5**0.5), 0, 0.5**0.5])
    assert nodes["Zones.1"]["translation"] == [800, 2, 600]
    assert nodes["Zones.1"]["extras"] == {"id": "ford", "role": "objective", "widthM": 160, "lengthM": 80}
    assert {mesh["name"].partition(" marker")[0] for mesh in tree["meshes"]} >= {"Start", "Pin", "Unit", "Zone"}
    assert (tree["scenes"][0]["extras"]["mission"]["briefing"], export.remarks) == ("Hold it.", ())


def test_credit_reaches_gltf_and_the_heightmap():
    credits = {"author": 'A "B"', "licence": "CC-BY-4.0", "attribution": "© Survey"}
    sheet = sheet_of(meadow(), author=credits["author"], licence=credits["licence"])
    sheet = sheet.with_meta(source={"kind": "dem", "attribution": credits["attribution"]})
    asset, files = glb_document(download(sheet, "gltf").data)["asset"], files_of(sheet, "heightmap")
    assert (asset["copyright"], asset["extras"]) == ('A "B"; CC-BY-4.0; © Survey', credits)
    assert credits.items() <= json.loads(files[ending(files, ".json")]).items()


def test_gltf_nodes_are_named_and_stand_on_the_triangles(scene):
    sheet, meshes, tree = scene
    nodes = {node["name"]: node for node in tree["nodes"]}
    assert len(nodes) == len(tree["nodes"])
    assert nodes["Start_2"]["translation"][::2] == [(sheet.starts[1].x + 0.5) * 20, (sheet.starts[1].y + 0.5) * 20]
    assert nodes["Start_2"]["extras"] == {"type": "Start", "player": 2, "team": 2}
    assert {"Oil_1", "Oil_2", "Supply_2"} < nodes.keys()
    triangles = meshes["Terrain"].triangles
    low, high = triangles.min(axis=1)[:, ::2], triangles.max(axis=1)[:, ::2]
    for prop, index in zip(sheet.props, nodes["Props"]["children"], strict=True):
        node = tree["nodes"][index]
        spot = np.array(node["translation"])
        near = triangles[((low <= spot[::2]) & (spot[::2] <= high)).all(axis=1)]
        nearest = trimesh.triangles.closest_point(near, np.tile(spot, (len(near), 1)))
        assert np.linalg.norm(nearest - spot, axis=1).min() < 0.01
        east, _, south = trimesh.transformations.quaternion_matrix(np.roll(node.get("rotation", [0, 0, 0, 1]), 1))[
            :3, :3
        ] @ (0, 0, -1)
        assert np.allclose(
            (east, -south), (np.sin(np.radians(prop.yaw_deg)), np.cos(np.radians(prop.yaw_deg))), atol=1e-5
        )


@pytest.mark.parametrize(
    ("size", "shape"),
    [(None, (64, 80)), ("Unity", (257, 257)), ("unreal", (253, 253)), ("159x127", (127, 159)), (33, (33, 33))],
)
def test_a_heightmap_gives_back_its_metres_at_any_size(size, shape):
    sheet = raised(valley())
    files = files_of(sheet, "heightmap", size=size)
    facts = json.loads(files[ending(files, ".json")])
    samples = pixels(files[facts["png"]])
    assert (samples.dtype, samples.shape, (facts["height"], facts["width"])) == (np.uint16, shape, shape)
    assert np.array_equal(np.frombuffer(files[facts["raw"]], "<u2").reshape(shape), samples)
    masks = {name: pixels(files[file]) for name, file in facts["masks"].items()}
    assert (np.sum(list(masks.values()), axis=0) == 255).all()

    metres = facts["minHeightM"] + samples / 65535 * (facts["maxHeightM"] - facts["minHeightM"])
    assert (facts["bpp"], "unity" in facts, "unreal" in facts) == (16, size in ("Unity", 33), size == "unreal")
    if unreal := facts.get("unreal"):
        heights_cm = unreal["locationZ"] + (samples - 32768.0) / 128 * unreal["scaleZ"]
        assert np.allclose(heights_cm / 100, metres, atol=1e-3)
        assert unreal["scaleX"] / 100 * (shape[1] - 1) == pytest.approx(79 * 20)
    if unity := facts.get("unity"):
        assert np.allclose(unity["positionY"] + samples / 65535 * unity["terrainHeight"], metres, atol=1e-3)
        assert unity["terrainWidth"] == 79 * 20
    assert np.allclose(metres[:: shape[0] - 1, :: shape[1] - 1], sheet.heights[::63, ::79], atol=0.01)
    if size is None:
        assert np.allclose(metres, sheet.heights, atol=0.005)
        for letter in np.unique(letters(sheet.terrain)):
            assert np.array_equal(masks[sheet.game.names[ord(letter)]] > 0, letters(sheet.terrain) == letter)


def test_a_fine_heightmap_has_a_colour_map_and_a_normal_map_and_a_coarse_one_retires_them():
    source = on_disk(sheet_of(meadow(("i", 28, 18, 52, 42), ("w", 0, 50, 79, 63))))
    export_map(source, "heightmap", "ground.png", size="317x253")
    facts = json.loads(Path("ground.json").read_text())
    colours, normals = (np.asarray(Image.open(facts[key])).astype(int) for key in ("colourMap", "normalMap"))
    assert (colours[20, 20].argmax(), colours[240, 20].argmax()) == (1, 2)
    assert np.allclose(np.linalg.norm((normals - 128) / 127, axis=2), 1, atol=0.01)
    west, east, north, south = normals[[120, 120, 84, 156], [124, 196, 160, 160]] - 128
    assert west[0] < -30 < 30 < east[0]
    assert south[1] < -30 < 30 < north[1]
    assert "Neither Unity nor Unreal takes 80x64" in export_map(source, "heightmap", "ground.png").remarks[-1]
    assert not Path(facts["colourMap"]).exists()


@pytest.mark.parametrize("size", [None, "unity"])
def test_a_flat_heightmap_has_a_usable_scale(size):
    files = files_of(sheet_of(meadow()), "heightmap", size=size)
    facts = json.loads(files[ending(files, ".json")])
    assert (facts["minHeightM"], facts["maxHeightM"], pixels(files[facts["png"]]).max()) == (2, 3, 0)


def test_the_menu_keeps_other_entries_and_the_users_own_fields():
    Path("menu").mkdir()
    earlier = '[{"id": "valley", "label": "Old", "rank": 3},\r\n{"id": "b", "odds": 0.10000000000000000001}, "-"]'
    Path("menu/list.json").write_text(earlier, "utf-8-sig")
    export_map(on_disk(valley()), "curated", "menu/list.json")
    export_map(on_disk(sheet_of(meadow(), id="new", name="Ærø"), "menu/new.json"), "curated", "menu/list.json")
    text = Path("menu/list.json").read_text("utf-8")
    first, second, third, fourth = json.loads(text)
    assert first == {
        "id": "valley",
        "label": valley().name,
        "file": "../map.json",
        "players": 2,
        "theatre": "temperate",
        "preview": "valley.preview.png",
        "kind": "hand",
        "rank": 3,
    }
    assert (second["id"], third, fourth["label"], fourth["file"]) == ("b", "-", "Ærø", "new.json")
    assert "0.10000000000000000001" in text
    assert pixels(Path("menu", first["preview"]).read_bytes()).shape == (410, 512, 3)


@pytest.mark.parametrize("text", ['{"maps": []}', '[{"id": "a"},'])
def test_a_menu_that_is_no_list_is_kept(text):
    Path("list.json").write_text(text)
    with pytest.raises(InputError, match=r"list\.json: .*not a JSON list"):
        export_map(on_disk(valley()), "curated", "list.json", force=True)
    assert Path("list.json").read_text() == text


def test_a_downloaded_menu_holds_all_that_it_names():
    files = files_of(valley(), "curated")
    (entry,) = json.loads(files["curated.json"])
    assert files[entry["file"]] == valley().encoded
    assert entry["preview"] in files


def test_a_resampled_heightmap_keeps_the_symmetry():
    sheet = sheet_of(west_half(("s", 20, 5, 39, 31), ("m", 0, 0, 6, 7)), mirror="rot180")
    for path in export_map(on_disk(sheet), "heightmap", "out", size="unity").paths:
        if path.suffix == ".png" and ".normal" not in path.name:
            assert sheet.symmetry.holds(np.asarray(Image.open(path))), path.name


def test_tiled_says_who_crosses_a_terrain_and_what_a_resource_is_worth():
    Path("game.toml").write_text(
        "terrains.forest.drivable = false\nmovers.sled = { like = 'ground', crosses = ['forest'] }\n"
        "objects.Oil.value = 3"
    )
    files = files_of(sheet_of(meadow(), game="game.toml"), "tiled")
    root = ElementTree.fromstring(files[ending(files, ".tmx")])

    def properties(path):
        return {entry.get("name"): entry.get("value") for entry in root.find(path).iter("property")}

    assert [key for key in properties("tileset/tile[@type='forest']") if ":" in key] == ["crosses:sled"]
    assert properties("tileset/tile[@type='shallow']")["crosses:infantry"] == "true"
    assert properties("objectgroup/object[@type='Oil']")["value"] == "3"


def tile_ids(game_text):
    Path("game.toml").write_text(game_text)
    files = files_of(sheet_of(meadow(), game="game.toml"), "tiled")
    return [(int(tile.get("id")), tile.get("type")) for tile in ElementTree.fromstring(files["map.tmx"]).iter("tile")]


def test_a_new_terrain_moves_no_tile_id():
    standard = tile_ids("")
    assert standard == list(enumerate(STANDARD_TILES.split()))
    swamp = '[terrains.swamp]\nlike = "grass"\ncolour = "#405020"\n'
    ash = '[terrains.ash]\nlike = "dirt"\ncolour = "#504050"\n'
    peak = 'ground.walk_cap_levels = 5\n[terrains.peak]\nlike = "highland"\nstep = 3\ncolour = "#d0f0ff"\n'
    assert set(standard) < set(tile_ids(swamp)) < set(tile_ids(peak + ash + swamp))


def test_an_object_types_own_fields_reach_the_editors_and_the_mission():
    note = '<b>"x" & y'
    Path("game.toml").write_text(f"objects.Oil.fields = {{ amount = 5000, deep = true, name = '{note}', x = 1 }}")
    sheet = sheet_of(meadow(), game="game.toml")
    oil = sheet.objects[0]
    fields = {"type": "Oil", "amount": 5000, "deep": True, "name": note, "value": 1}
    nodes = {node["name"]: node for node in glb_document(download(sheet, "gltf").data)["nodes"]}
    assert nodes["Oil_1"]["extras"] == fields
    assert json.loads(files_of(sheet, "mission")["map.mission.json"])["objects"][0] == fields | {"x": oil.x, "y": oil.y}
    point = ElementTree.fromstring(files_of(sheet, "tiled")["map.tmx"]).find(".//object[@type='Oil']")
    written = {(entry.get("name"), entry.get("type"), entry.get("value")) for entry in point.iter("property")}
    assert written >= {("amount", "int", "5000"), ("deep", "bool", "true"), ("field:name", "string", note)}
