"""What every export promises: it judges first, repeats itself exactly, and loses nothing."""

import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from maptools import InputError
from maptools.jobs.export import TARGETS, download, export_map
from tests.export.kit import on_disk, unzipped, valley
from tests.kit import edited, meadow, run, run_json, saved, sheet_of

GAMES = ("warzone2100", "0ad")


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()
    }


@pytest.fixture
def plain():
    return on_disk(sheet_of(meadow(("s", 30, 5, 40, 9))))


def test_help_names_every_target():
    assert set(TARGETS) == {"warzone2100", "0ad", "tiled", "gltf", "heightmap", "curated", "mission", "arena"}
    shown = run("export", "--help").output
    assert all(name in shown for name in TARGETS)


def test_another_process_in_another_folder_writes_the_same_bytes():
    script = "from maptools.jobs.export import *\nfor to in TARGETS: export_map('map.json', to, f'out/{to}')"
    Path("there").mkdir()
    on_disk(valley(), "there/map.json")
    subprocess.run([sys.executable, "-c", script], cwd="there", check=True)
    for name in TARGETS:
        export_map(on_disk(valley()), name, f"out/{name}")
    assert contents("out") == contents("there/out")


@pytest.mark.parametrize("target", TARGETS)
def test_a_map_with_errors_is_refused_with_its_findings(target):
    sheet = sheet_of(meadow(("w", 38, 0, 41, 63)))
    report = run_json("export", on_disk(sheet), "--to", target, "-o", "out", status=1)
    assert (report["findings"][0]["rule"], report["files"]) == ("start-unreachable", [])
    assert not Path("out").exists()
    with pytest.raises(InputError, match="1 error"):
        download(sheet, target)


@pytest.mark.parametrize("target", TARGETS)
def test_a_changed_map_replaces_our_own_files_and_leaves_the_users(target, plain):
    run("export", plain, "--to", target, "-o", "out")
    Path("out/notes.txt").write_text("mine")
    on_disk(sheet_of(meadow(("m", 30, 5, 40, 9))))
    run("export", plain, "--to", target, "-o", "out")
    run("export", plain, "--to", target, "-o", "fresh")
    assert contents("out") == contents("fresh") | {"notes.txt": b"mine"}


@pytest.mark.parametrize("target", TARGETS)
def test_one_edited_file_holds_back_the_whole_export(target, plain):
    paths = export_map(plain, target, "out").paths
    on_disk(sheet_of(meadow(("m", 30, 5, 40, 9), ("s", 30, 15, 40, 19))))
    for path in paths[1:] if target == "curated" else paths:
        ours = path.read_bytes()
        path.write_bytes(ours[:-1] + bytes([ours[-1] ^ 1]))
        before = contents("out")
        with pytest.raises(InputError, match=f"{path.name}.*--force"):
            export_map(plain, target, "out")
        assert contents("out") == before
        path.write_bytes(ours)
    paths[-1].write_text("mine")
    export_map(plain, target, "out", force=True)
    assert paths[-1].read_bytes() != b"mine"


def test_a_mask_that_the_user_painted_outlives_its_terrain(plain):
    export_map(plain, "heightmap", "h.png")
    Path("h.sand.png").write_text("mine")
    export_map(on_disk(sheet_of(meadow())), "heightmap", "h.png")
    assert Path("h.sand.png").read_text() == "mine"


@pytest.mark.parametrize(("target", "output"), [("heightmap", "map.png"), ("curated", "map.json")])
def test_not_even_force_replaces_the_sheet_or_its_blueprint(target, output, plain):
    saved(meadow())
    before = contents(".")
    run("export", plain, "--to", target, "-o", output, "--force", status=2)
    assert contents(".") == before


def test_a_failed_write_leaves_no_file(plain):
    Path("out").mkdir()
    Path("out/art").write_text("in the way")
    run("export", plain, "--to", "0ad", "-o", "out", status=2)
    assert list(contents("out")) == ["art"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--to", "warzone", "-o", "a.wz"], "did you mean 'warzone2100'"),
        (["--to", "gltf", "-o", "a.gltf"], ".glb"),
        (["--to", "0ad", "-o", "map.json"], "folder"),
        (["--to", "tiled", "-o", "a.tmx", "--size", "513"], "heightmap"),
        (["--to", "heightmap", "-o", "a", "--size", "99999"], "8193"),
    ],
)
def test_an_unusable_call_says_why(words, cause, plain):
    assert cause in run("export", plain, *words, status=2).output


@pytest.mark.parametrize("target", TARGETS)
def test_an_id_cannot_lead_out_of_the_folder(target):
    sheet = sheet_of(meadow()).with_fields(id="../../x\\..\n:é", name="\0<&")
    paths = export_map(on_disk(sheet), target, "a/b/out").paths
    assert all(Path("a/b/out").resolve() in path.resolve().parents for path in paths)
    got = download(sheet, target)
    names = [got.filename, *(unzipped(got.data) if got.data[:2] == b"PK" else ())]
    assert all(name.isascii() and name.isprintable() and ".." not in name and "\\" not in name for name in names)


@pytest.mark.parametrize("target", TARGETS)
def test_a_bare_sheet_from_elsewhere_exports_once_the_rules_allow_it(target):
    tiles = [[int(x == 40 and y > 9) for x in range(80)] for y in range(64)]
    starts, objects = (
        [{"x": 10.2, "y": 30}, {"x": 70, "y": 30.5}],
        [{"x": 3, "y": 3}, {"type": "Oil", "x": 900, "y": 3}],
    )
    bare = {"width": 80, "height": 64, "tiles": tiles, "waterLevel": 7, "starts": starts, "objects": objects}
    Path("bare.json").write_text(json.dumps(bare | {"units": [{"type": "Tank", "x": 5, "y": 5}]}))
    Path("rules.toml").write_text(
        '[severities]\nsheet-field = "off"\nout-of-bounds = "off"\nobjective-unreachable = "off"'
    )
    assert "sheet-field" in run("export", "bare.json", "--to", target, "-o", "out", status=1).output
    said = run("export", "bare.json", "--to", target, "-o", "out", "--rules", "rules.toml").output
    assert target not in GAMES or "1 Oil, 1 Tank" in said


@pytest.mark.parametrize("target", GAMES)
def test_a_game_says_what_would_fit(target):
    assert {"warzone2100": "254", "0ad": "260"}[target] in run(
        "export", on_disk(sheet_of(meadow(size=(300, 64)))), "--to", target, "-o", "out", status=2
    ).output
    crowd = sheet_of(meadow(*(("S", 10 + 12 * index, 50) for index in range(9)), size=(128, 64)))
    with pytest.raises(InputError, match=r"has 11 starts.* at most (10|8) players"):
        download(crowd, target)


@pytest.mark.parametrize("target", GAMES)
def test_a_game_refuses_oil_that_would_plug_the_only_pass(target):
    sheet = sheet_of(meadow(("m", 38, 0, 41, 29), ("m", 38, 31, 41, 63), ("O", 39, 30)))
    with pytest.raises(InputError, match="cut off by bases or other pins"):
        download(sheet, target)


@pytest.mark.parametrize("target", GAMES)
def test_a_game_names_what_it_left_out(target):
    sheet = edited(sheet_of(meadow()), lambda values: values["objects"].append({"type": "Radar", "x": 40, "y": 9}))
    assert "Left out, with no counterpart: 1 Radar." in download(sheet, target).remarks


def test_exports_side_by_side_lose_no_entry():
    names = list("abcdef")
    for name in names:
        on_disk(sheet_of(meadow(), id=name), f"{name}.json")
    with ThreadPoolExecutor(len(names)) as pool:
        list(pool.map(lambda name: export_map(f"{name}.json", "curated", "menu.json"), names))
    assert sorted(entry["id"] for entry in json.loads(Path("menu.json").read_text())) == names


def test_an_entry_is_not_taken_from_a_sheet_that_is_still_there(plain):
    Path("sub").mkdir()
    export_map(plain, "curated", "menu.json")
    copy = shutil.copy(plain, "sub")
    with pytest.raises(InputError, match=r"is that of map\.json"):
        export_map(copy, "curated", "menu.json")
    Path(plain).unlink()
    export_map(copy, "curated", "menu.json")
    assert [entry["file"] for entry in json.loads(Path("menu.json").read_text())] == ["sub/map.json"]


def test_an_exports_name_does_not_depend_on_the_sheets_beside_it(plain):
    copy = shutil.copy(plain, "winter.json")
    beside = export_map(copy, "tiled", "out").paths
    Path(plain).unlink()
    assert export_map(copy, "tiled", "out").paths == beside


@pytest.mark.parametrize("target", ["mission", "curated"])
def test_an_export_that_links_to_the_sheet_treats_it_as_build_does(target):
    Path("map.map.toml").touch()
    run("convert", saved(meadow()), "--biome", "snow", "--no-schematic")
    Path("mine.json").write_text("{}")
    before = contents(".")
    run("export", "map.png", "--to", target, "-o", "mine.json", status=2)
    assert contents(".") == before
    assert "--biome was snow" in run("export", "map.png", "--to", target, "-o", "out").output
    Path("map.json").write_text(Path("map.json").read_text().replace('"units": []', '"units": [], "a": 1'))
    before = contents(".")
    assert "edited" in run("export", "map.png", "--to", target, "-o", "out", "--force", status=2).output
    assert contents(".") == before
    Path("map.json").unlink()
    assert "place of the map's sheet" in run("export", "map.png", "--to", target, "-o", "map.json", status=2).output


def test_a_painting_and_its_sheet_are_one_map():
    run("convert", saved(meadow()), "-o", "sheets/map.json", "--no-schematic")
    for source in ("sheets/map.json", "map.png", "sheets/map.json"):
        before = contents("out")
        export_map(source, "tiled", "out")
        assert contents("out") != before


@pytest.mark.parametrize("source", ["v2.png", "v2.map.toml", "v2.json"])
def test_a_copy_of_a_map_file_is_exported_under_its_own_name(source):
    for stem, paint in (("Kings Ford", "s"), ("v2", "m")):
        saved(meadow((paint, 30, 5, 40, 9)), f"{stem}.png")
        Path(f"{stem}.map.toml").write_text('painting = "Kings Ford.png"\nid = "Kings Ford"')
    if source == "v2.json":
        run("convert", "v2.png", "--no-schematic")
    for path in ("Kings Ford.png", source):
        export_map(path, "warzone2100", "maps")
    assert sorted(contents("maps")) == ["2c-Kings-Ford.wz", "2c-v2.wz"]


def test_the_games_say_what_to_do_next():
    assert "is the mod. Put it inside the game's own `mods` folder" in download(valley(), "0ad").remarks[-1]
    assert "The game lists it by its id" in download(valley(), "warzone2100").remarks[0]
