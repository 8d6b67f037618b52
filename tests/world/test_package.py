import hashlib
import json
import shutil
import subprocess
import sys
from pathlib import Path

import msgspec
import numpy as np
import pytest

from maptools import validate
from maptools.world.documents import Descriptor
from maptools.world.package import encode_descriptor
from tests.kit import run, run_json
from tests.world.worlds import PRESERVE, bare, document, layout, normalize

FILES = ["placements.json", "report.json", "schematic.png", "sheet.json", "terrain.json", "world.json"]


def sources():
    for index, name in enumerate("abcd"):
        things = {"starts": [{"x": 2, "y": 2}], "objects": [{"type": "Oil", "x": 3, "y": 1}]}
        bare(name, np.full((5, 6), 8.0 + 11 * index), waterLevel=10 * index, **things)


def build(policy=None):
    sources()
    run("world", layout("a b / c d", policy or normalize(3)), "-o", "world")


def forge(name, edit):
    """Edit a document and put every hash right, so that only its meaning can give it away."""
    values = document(name)
    edit(values)
    Path(f"world/{name}.json").write_text(json.dumps(values))
    world = document("world")
    world["companions"] = {
        file: hashlib.sha256(Path("world", file).read_bytes()).hexdigest() for file in world["companions"]
    }
    Path("world/world.json").write_bytes(encode_descriptor(msgspec.convert(world, Descriptor)))


def errors():
    found = run_json("validate", "world", status=1)["findings"]
    return " ".join(f"{finding['rule']}: {finding['message']}" for finding in found)


def test_a_package_is_whole_and_needs_no_sources():
    build()
    assert sorted(path.name for path in Path("world").iterdir()) == FILES
    assert all(json.loads(path.read_text())["schema_version"] == 2 for path in Path("world").glob("*.json"))
    hashes = {name: hashlib.sha256(Path("world", name).read_bytes()).hexdigest() for name in FILES[:-1]}
    assert document("world")["companions"] == hashes
    for source in Path().glob("*.json"):
        source.unlink()
    run("validate", shutil.move("world", "moved"))


def test_the_same_layout_gives_the_same_bytes_anywhere_and_in_any_order(monkeypatch):
    build()
    first = Path("world").resolve()
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    sources()
    head, *entries = Path(layout("a b / c d", normalize(3.0))).read_text().split("[[sources]]")
    text = "\n[[sources]]".join([head, *entries[::-1]])
    Path("layout.toml").write_text(text, "utf-8-sig", newline="\r\n")
    run("world", "layout.toml", "-o", "deep/other")
    assert all((first / name).read_bytes() == Path("deep/other", name).read_bytes() for name in FILES)


def test_any_changed_byte_or_missing_file_is_caught():
    build()
    for path in Path("world").iterdir():
        data = path.read_bytes()
        for place in [*range(0, len(data), len(data) // (150 if path.name == "world.json" else 8)), len(data) - 1]:
            byte = b"\t" if data[place] in b" \n" else bytes([data[place] ^ 1])
            path.write_bytes(data[:place] + byte + data[place + 1 :])
            assert not validate("world").ok, (path, place)
        path.unlink()
        assert path.name in run("validate", "world", status=2 if path.name == "world.json" else 1).output
        path.write_bytes(data)
    assert validate("world").ok


@pytest.mark.parametrize("name", ["terrain", "placements", "report", "sheet", "world"])
def test_a_document_of_another_version_is_caught(name):
    build()
    forge(name, lambda values: values.update(schema_version=1))
    assert f"world-version: {name}.json says schema_version 1" in errors()


JOIN_REGION = {"source_id": None, "patch_id": "a+b", "bounds_m": [120, 0, 360, 100], "level_m": 0}


@pytest.mark.parametrize(
    ("policy", "edit", "cause"),
    [
        (None, lambda regions: regions.pop(1), "'a+b' is missing"),
        (PRESERVE, lambda regions: regions.pop(), "'d' is missing"),
        (None, lambda regions: regions.append(regions[0]), "'a' is a duplicate"),
        (PRESERVE, lambda regions: regions.append(JOIN_REGION), "'a+b' is extra"),
        (None, lambda regions: regions[0].update(level_m=4), "level_m 3"),
    ],
)
def test_wrong_water_regions_are_caught(policy, edit, cause):
    build(policy)
    forge("world", lambda values: edit(values["water_regions"]))
    assert cause in errors()
    assert "world-hash" not in errors()


@pytest.mark.parametrize(
    ("name", "edit", "cause"),
    [
        ("terrain", lambda values: values["heights_m"][2].__setitem__(9, 50), "not the curves"),
        ("terrain", lambda values: values["tiles"][2].__setitem__(2, 1), "water tiles"),
        ("terrain", lambda values: values["heights_m"][2].pop(), "is not 24x22"),
        ("placements", lambda values: values["objects"][1].update(z_m=0), "and the ground is at"),
        ("placements", lambda values: values["objects"][1].update(x=0), "outside its source"),
        ("placements", lambda values: values["objects"][1].update(id="a/objects/0"), "namespace"),
        ("placements", lambda values: values["starts"][1].update(player=1), "count up from 1"),
        ("report", lambda values: values["sources"][1].update(offset_m=-14), "sea levels in report.json"),
        ("sheet", lambda values: values.update(waterLevel=0), "sheet.json is not the world"),
        ("world", lambda values: values["patches"].pop(), "the patches"),
        ("world", lambda values: values["companions"].update({"../a.json": ""}), "exactly these companions"),
        ("world", lambda values: [each.update(width=10**6) for each in values["sources"]], "over the limit"),
    ],
)
def test_documents_that_disagree_are_caught(name, edit, cause):
    build()
    forge(name, edit)
    assert cause in errors()


@pytest.mark.parametrize("make", [Path.mkdir, Path.touch])
def test_a_path_that_exists_is_refused(make):
    sources()
    make(Path("world"))
    assert "this exists" in run("world", layout("a b"), "-o", "world", status=2).output


DIE_AT_A_WRITE = """
import os, sys
from maptools.jobs.worlds import build_world

def count(event, arguments, left=[int(sys.argv[1])]):
    if event == "os.rename" and ".tmp" in str(arguments[0]):
        left[0] -= 1
        if not left[0]:
            os._exit(9)

sys.addaudithook(count)
build_world("layout.toml", "world")
"""


@pytest.mark.parametrize("step", [1, len(FILES), len(FILES) + 1])
def test_a_killed_process_leaves_no_package_and_does_not_block_the_next(step):
    sources()
    layout("a b", normalize(0))
    assert subprocess.run([sys.executable, "-c", DIE_AT_A_WRITE, str(step)], check=False).returncode == 9
    assert not Path("world").exists()
    run("world", "layout.toml", "-o", "world")
    run("validate", "world")


def test_a_package_that_reaches_the_disk_damaged_is_not_published(monkeypatch):
    def lossy(contents):
        for path, data in contents.items():
            path.write_bytes(data[:-9] if path.name == "terrain.json" else data)

    monkeypatch.setattr("maptools.jobs.worlds.write_files", lossy)
    sources()
    assert "not published" in run("world", layout("a b"), "-o", "out/world", status=2).output
    assert not Path("out").exists()


def test_a_pass_does_not_break_a_package():
    build()
    assert "-o" in run("surface", "world/sheet.json", status=2).stderr
    run("validate", "world")
