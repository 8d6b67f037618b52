"""An imported map comes back the same, and an edited one differs only where it was edited."""

import json
import tomllib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import maptools
from maptools.grid.corners import four_corners
from maptools.grid.mirror import Mirror
from maptools.painting.palette import Kind, load_palette
from maptools.warzone.ground import CLIFF, WATER
from maptools.warzone.package import read_package
from tests.engines.isolation import game_data
from tests.importing import packages
from tests.importing.packages import HIGH, LOW, assert_same_map, census, exported, files, packed
from tests.kit import build_landscape, run, sheet_of, west_half


def imported(*options, contents=None):
    run("import", packed(contents or files()), "-o", "a.png", *options)
    return read_package(Path("in.wz"))


def map_file():
    return tomllib.loads(Path("a.map.toml").read_text(encoding="utf-8"))


def repaint(name, box):
    palette = load_palette()
    with Image.open("a.png") as picture:
        picture.paste(palette.entries[palette.index(Kind.PAINT, name)].colours[0], box)
        picture.save("a.png")


def rises(ground):
    return np.ptp(four_corners(ground.heights), axis=0)


@pytest.mark.parametrize("layout", ["flat", "bjo"])
def test_a_map_comes_back_the_same(layout):
    original = imported(contents=files(layout))
    copy = exported()
    assert_same_map(copy, original)
    assert (copy.level.authors, copy.level.spdx_license_id, copy.level.created_date) == (
        "A, B",
        "CC0-1.0",
        "2012-06-13",
    )
    assert {thing.facing for listed in copy.things.values() for thing in listed if thing.slot == 1} >= {0}


@pytest.mark.parametrize("name", ["Sk-Rush", "Sk-UrbanChasm", "Sk-Mountain", "Roughness", "Emergence"])
def test_the_games_own_maps_come_back_the_same(name):
    pack = game_data("warzone2100", "warzone2100") / "mp.wz"
    maptools.import_map(pack, "a.png", map_name=name)
    assert_same_map(exported(), read_package(pack, name))


def test_the_map_file_is_short_and_says_what_the_original_breaks():
    imported()
    keys = map_file()
    assert {"type": "Wall", "player": 2, "at": [15, 8], "to": [15, 14], "facing": 0} in keys["objects"]
    assert [entry["at"] for entry in keys["objects"] if entry["type"] == "Oil"] == [[23, 10]]  # the one on the cliff
    assert {"structure:FromAMod", "feature:Wall"} <= {entry["type"] for entry in keys["objects"]}
    assert 'pin-on-impassable = "note"  # the original breaks' in Path("a.map.toml").read_text()
    assert maptools.validate("a.png").passes(strict=True)


def test_a_strangers_text_stays_text():
    text = 'x"\nbiome = "snow\x7f\U0001f600'
    droids = {"version": 2, "droids": [{"template": text, "position": [999, 999], "startpos": 0}]}
    level = packages.LEVEL | {"name": "../../up", "author": text, "created-date": "soon"}
    imported(contents=files() | {"level.json": json.dumps(level), "droid.json": json.dumps(droids)})
    assert map_file().get("biome") != "snow"
    assert exported().level.authors == 'x" biome = "snow\x7f\U0001f600, B'


def test_what_no_player_owns_is_left_out_and_counted():
    droids = files()["droid.json"].replace(b'"scavenger"', b"5")
    assert "Left out 1 thing" in run("import", packed(files() | {"droid.json": droids}), "-o", "a.png").stdout
    assert len(map_file()["units"]) == 2


@pytest.mark.parametrize("name", ["a.png", "a.map.toml", "a.original.zip"])
def test_nothing_is_overwritten(name):
    Path(name).write_text("mine")
    assert "never overwritten" in run("import", packed(files()), "-o", "a.png", status=2).stderr
    assert {path.name for path in Path().iterdir()} == {"in.wz", name}


def test_a_sheet_needs_no_other_file_and_a_painting_names_the_one_that_it_lacks():
    original = imported()
    run("build", "a.png")
    Path("a.original.zip").unlink()
    assert_same_map(exported("a.json"), original)
    assert "remove `original`" in run("convert", "a.png", status=2).stderr
    Path("a.original.zip").write_bytes(b"PK")
    assert "damaged" in run("convert", "a.png", status=2).stderr


def test_a_gap_in_a_cliff_becomes_a_ramp_and_nothing_else_changes():
    old = imported().ground
    repaint("dirt", (23, 27, 24, 31))
    new = exported().ground
    assert not np.isin(new.tile_types[27:31, 23], (WATER, CLIFF)).any()
    assert rises(new)[28:30, 20:27].max() < (HIGH - LOW) / 3
    far = np.ones(old.words.shape, bool)
    far[24:35, 20:28] = False
    assert (new.words == old.words)[far].all()
    assert (new.heights == old.heights)[:-1, :-1][far].all()


def test_new_ground_stands_on_the_old_and_has_its_class_by_any_table_of_types():
    old = imported().ground
    repaint("water", (30, 10, 34, 14))
    repaint("mountain", (33, 33, 36, 36))
    repaint("sand", (10, 24, 14, 28))
    new = exported().ground
    assert (new.tile_types[10:14, 30:34] == WATER).all()
    assert np.unique(new.heights[10:15, 30:35]).tolist() == [old.heights[10, 30]]
    assert (new.tile_types[33:36, 33:36] == CLIFF).sum() >= 8  # its top is ground that nothing reaches
    assert new.heights[34, 34] > HIGH + 60
    assert (new.heights == old.heights)[20:, :20].all()
    assert ((new.tile_types == WATER) == (old.tile_types == WATER))[:8].all()


def test_another_biome_keeps_the_heights_and_another_size_keeps_nothing():
    old = imported("--biome", "desert").ground
    new = exported()
    assert new.level.tileset == "arizona"
    assert (new.ground.heights == old.heights).all()
    assert (new.ground.words != old.words).mean() > 0.5
    with Image.open("a.png") as picture:
        picture.resize((49, 40), Image.Resampling.NEAREST).save("a.png")
    assert "no longer the size" in run("export", "a.png", "--to", "warzone2100", "-o", "out.wz").stdout


@pytest.mark.parametrize("mirror", [Mirror.ROT180, Mirror.X])
def test_a_mirror_evens_the_ground_and_the_things(mirror):
    imported("--mirror", mirror)
    assert all(entry["mirror"] for entry in map_file()["objects"])
    copy = exported()
    assert mirror.holds(copy.ground.tile_types == CLIFF)
    assert mirror.exact.holds(copy.ground.heights[1:-1, 1:-1])
    things, _ = census(copy)
    first, second = (sorted(thing[1] for thing in things if thing[2] == slot) for slot in (0, 1))
    assert first == second
    assert "A0LightFactory" in first
    # Each flip reverses the quarter turn of the cliff, and is added to its word.
    assert copy.ground.words[5, 24] == packages.CLIFF | (0xD000 if mirror is Mirror.ROT180 else 0xB800)


def test_a_border_goes_round_the_original_and_shuts_its_edge():
    old = imported("--border", 3).ground
    new = exported().ground
    assert (new.words[4:-4, 4:-4] == old.words[1:-1, 1:-1]).all()
    assert (new.tile_types[3, 3:-3] == CLIFF).all()


def test_a_mended_copy_keeps_the_original():
    original = imported()
    run("mend", "a.png", "-o", "b.png", "--no-picture")
    assert_same_map(exported("b.png"), original)


def test_players_are_added():
    imported("--players", 3)
    assert len(maptools.load_map("a.png").starts) == 3


def test_no_relief_and_no_props_keep_the_ground_as_painted():
    usual = build_landscape(sheet_of(west_half(), mirror="x"))
    bare = sheet_of(west_half(), mirror="x", relief=False, props=False)
    built = build_landscape(bare)
    assert usual.props
    assert (usual.heights > bare.heights).any()
    assert not built.props
    assert (built.heights == bare.heights).all()


def test_a_mirrored_export_measures_as_even():
    maptools.write_sheet(sheet_of(west_half(), mirror="rot180"), "even.json")
    maptools.export_map("even.json", "warzone2100", "even.wz")
    assert "even in every measure" in run("analyse", "even.wz").stdout


def test_not_even_force_replaces_the_original_ground():
    imported()
    kept = Path("a.original.zip").read_bytes()
    maptools.write_sheet(sheet_of(west_half(), mirror="rot180"), "other.json")
    assert "imported map" in run("dress", "other.json", "-o", "a.original.zip", "--force", status=2).stderr
    assert Path("a.original.zip").read_bytes() == kept


def test_a_package_given_as_a_painting_points_to_import():
    assert "maptools import" in run("build", packed(files()), status=2).stderr


def test_a_package_given_as_a_sheet_points_to_import():
    assert "maptools import" in run("tiers", packed(files()), status=2).stderr


@pytest.mark.parametrize("target", ["mission", "curated"])
def test_no_export_links_to_a_package_as_if_it_were_a_sheet(target):
    assert "maptools import" in run("export", packed(files()), "--to", target, "-o", "out", status=2).stderr
    assert not Path("out").exists()


def test_a_sheet_is_not_written_under_a_packages_name():
    imported()
    assert "maptools export" in run("build", "a.png", "-o", "a.wz", status=2).stderr
    assert not Path("a.wz").exists()
