"""Packages are read in every layout, and a bad one is refused with its cause."""

import json
import zipfile
from pathlib import Path

import pytest

import maptools
from maptools.warzone.package import read_package
from tests.importing import packages
from tests.importing.packages import census, files, packed
from tests.kit import run, run_json


@pytest.mark.parametrize("layout", ["flat", "json1", "bjo"])
def test_every_layout_gives_the_same_map(layout):
    package = read_package(packed(files(layout)))
    words, heights = packages.ground()
    assert (package.ground.words == words).all()
    assert (package.ground.heights[:-1, :-1] == heights).all()
    assert package.ground.gateways.tolist() == [[[23, 22], [23, 20]]]
    assert (package.level.tileset, package.level.authors, package.level.spdx_license_id) == (
        "rockies",
        "A, B",
        "CC0-1.0",
    )
    things, oil = census(package)
    assert things["structures", "A0FacMod1", 1, 12, 12, 0] == 2
    assert things["droids", "ModTank", "scavenger", 23, 6, 0] == 1
    assert len(oil) == 8
    assert {thing.facing for listed in package.things.values() for thing in listed} == {0}


def test_a_pack_needs_the_name_of_a_map():
    other = files() | {"level.json": json.dumps(packages.LEVEL | {"name": "Sk-Other", "tileset": "urban"})}
    packed(files("bjo") | {f"multiplay/maps/other/{name}": data for name, data in other.items()})
    assert "--map: Two, Sk-Other" in run("import", "in.wz", "-o", "a.png", status=2).stderr
    assert "did you mean 'Two'" in run("import", "in.wz", "-o", "a.png", "--map", "Twoo", status=2).stderr
    assert read_package(Path("in.wz"), "other").level.tileset == "urban"


@pytest.mark.parametrize(
    ("changed", "cause"),
    [
        ({"game.js": "//"}, "is a script"),
        ({"game.map": b"map \x28\0\0\0" + b"\xff" * 8}, "over the limit of 256"),
        ({"game.map": files()["game.map"][:500]}, "game.map: this file is cut short"),
        ({"ttypes.ttp": None}, "ttypes.ttp is missing"),
        ({"level.json": None}, "no Warzone map"),
        ({"struct.json": "{"}, "struct.json: this is not the JSON"),
        ({"struct.json": "{}"}, "player 1 has no headquarters"),
        ({"struct.json": files()["struct.json"].replace(b"5120, 3584", b"1152, 1536")}, "two starts touch"),
        ({"droid.json": b" " * 11_000_000}, "unpacked bytes is over the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_package_is_refused_with_its_cause(changed, cause):
    packed({name: data for name, data in (files() | changed).items() if data is not None})
    message = run("import", "in.wz", "-o", "a.png", status=2).stderr
    assert cause in message
    assert "in.wz" in message
    assert [path.name for path in Path().iterdir()] == ["in.wz"]


def test_a_method_whose_output_has_no_bound_is_refused():
    with pytest.raises(maptools.InputError, match="other than Deflate"):
        read_package(packed(files(), method=zipfile.ZIP_BZIP2))


def test_a_package_is_measured_as_it_is():
    packed(files())
    assert "pin-on-impassable" in {finding["rule"] for finding in maptools.validate("in.wz").to_json()["findings"]}
    assert len(run_json("analyse", "in.wz")["teams"]) == 2
    run("schematic", "in.wz")
    run("route", "in.wz", "4,15", "44,15")
    assert sorted(path.name for path in Path().iterdir()) == ["in.schematic.png", "in.wz"]


@pytest.mark.parametrize(("across", "is_cut"), [(packages.WATER, False), (packages.CLIFF, True)])
def test_a_map_that_only_hovercraft_cross_is_naval(monkeypatch, across, is_cut):
    words, heights = packages.ground()
    words[18:23, 23] = across
    monkeypatch.setattr(packages, "ground", lambda: (words, heights))
    errors = {finding.rule for finding in maptools.validate(packed(files())).errors}
    assert ("start-unreachable" in errors) == is_cut
