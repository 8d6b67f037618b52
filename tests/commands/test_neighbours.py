"""Nothing depends on what else lies in a folder, or on the current one."""

import os
import re
import tomllib
from pathlib import Path

import pytest

import maptools
from maptools import Options
from maptools.project.map_file import open_map
from tests.kit import meadow, picture_of, run, saved

QUICK = "--no-schematic"
SAND = ("s", 2, 2, 6, 6)


def is_stale(sheet):
    return "sheet-stale" in [finding.rule for finding in maptools.validate(sheet).findings]


def written(path, text):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(text)
    return path


def test_a_sheet_is_stale_by_its_own_painting_wherever_both_are_moved():
    Path("work/v2").mkdir(parents=True)
    run("convert", saved(meadow(), "work/v2/map.png"), "-o", "work/out/maps/map.json", QUICK)
    Path("work").rename("moved")
    saved(meadow(SAND), "moved/out/maps/map.png")
    assert not is_stale("moved/out/maps/map.json")
    run("tiers", "moved/out/maps/map.json", "-o", "hills.json", QUICK)
    saved(meadow(SAND), "moved/v2/map.png")
    assert is_stale("moved/out/maps/map.json")
    assert is_stale("hills.json")


@pytest.mark.parametrize("record", [None, "", "[1]", '{"sheet_digest": "other", "links": {}, "map_digest": ""}'])
def test_with_no_record_of_its_own_a_sheet_is_compared_with_a_painting_beside_it(record):
    run("convert", saved(meadow()), QUICK)
    Path(".map.json.sources").unlink()
    if record is not None:
        written(".map.json.sources", record)
    written("map.map.toml", 'biome = "snow"')
    assert not is_stale("map.json")
    saved(meadow(SAND))
    assert is_stale("map.json")


def test_a_map_file_that_names_another_file_of_the_same_name_makes_the_sheet_stale():
    for folder, colour in (("a", "#008273"), ("b", "#118273")):
        written(f"{folder}/key.toml", f'extends = "default"\n[paints]\nsand = "{colour}"')
    written("map.map.toml", 'palette = "a/key.toml"')
    run("convert", saved(meadow()), "--palette", "b/key.toml", QUICK)
    assert not is_stale("map.json")
    run("convert", "map.png", QUICK)
    written("map.map.toml", 'palette = "b/key.toml"')
    assert is_stale("map.json")


def test_a_lost_painting_is_no_change():
    run("convert", written("a/winter.map.toml", f'painting = "../{saved(meadow())}"'), QUICK)
    Path("map.png").unlink()
    assert not is_stale("a/map.json")


def test_outputs_go_beside_the_map_file():
    written("theirs/x.map.toml", f'painting = "../{saved(meadow())}"')
    run("convert", "theirs/x.map.toml")
    run("schematic", "theirs/x.map.toml", "--overlay", "height")
    assert sorted(os.listdir()) == ["map.png", "theirs"]  # noqa: PTH208


def test_a_record_that_is_a_link_is_not_written_through():
    Path(".map.json.sources").symlink_to(written("notes.txt", "mine"))
    run("convert", saved(meadow()), "--force", status=2)
    assert Path("notes.txt").read_text() == "mine"


def test_a_map_file_names_its_picture_only_if_its_stem_leads_to_another():
    picture_of(meadow()).save("map.bmp")
    for expected in ({"seed": "map"}, {"seed": "map", "painting": "map.bmp"}):
        run("convert", "map.bmp", "--save", QUICK)
        assert tomllib.loads(Path("map.map.toml").read_text()) == expected
        assert open_map("map.map.toml").painting == Path("map.bmp")
        saved(meadow())


def test_a_new_canvas_does_not_take_the_map_file_of_another_picture():
    picture_of(meadow()).save("map.bmp")
    written("map.map.toml", 'seed = "a"')
    assert "map.bmp" in run("new", "map.png", status=2).stderr


def test_saving_with_another_output_does_not_rename_the_map():
    run("convert", saved(meadow()), "-o", "trial.json", "--save", QUICK)
    assert open_map("map.png").sheet_path == Path("map.json")


def test_a_bundled_name_always_means_that_one_and_any_other_is_beside_the_map_file():
    for name in ("default", "basic", "0ad", "mine"):
        written(name, "no TOML")
    written("sub/mine", 'title = "Mine"')
    saved(meadow(), "sub/map.png")
    assert maptools.load_map("sub/map.png", Options(palette="basic", game="0ad")).game.engine == "0ad"
    assert maptools.load_map(written("sub/map.map.toml", 'game = "mine"')).game.title == "Mine"
    Path("sub/mine").unlink()
    assert "unknown game 'mine'" in run("convert", "sub/map.png", status=2).stderr


@pytest.mark.parametrize("words", ["export --to tiled -o out", "schematic", "route 10,30 69,30 -o way.png"])
def test_force_does_not_drop_the_options_of_the_sheet(words):
    run("convert", saved(meadow()), "--biome", "snow", QUICK)
    command, *rest = words.split()
    assert "--biome snow" in run(command, "map.png", *rest, "--force", status=2).stderr


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
@pytest.mark.parametrize("make", [getattr(os, "mkfifo", None), os.mkdir], ids=["pipe", "folder"])
@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("x.png", "convert x.png"),
        ("x.png", "watch x.png"),
        ("x.png", "mend x.png -o y.png"),
        ("x.png", "palette --from x.png"),
        ("x.json", "analyse x.json"),
        ("x.json", "tiers x.json"),
        ("x.toml", "world x.toml -o out"),
        ("x.toml", "convert map.png --game x.toml"),
        ("x", "convert map.png --palette x"),
        ("x.toml", "convert map.png --rules x.toml"),
        ("x.asc", "convert map.png --heights x.asc"),
        ("map.map.toml", "convert map.png"),
        ("map.json", "convert map.png --force"),
        ("map.schematic.png", "convert map.png --force"),
    ],
)
def test_what_is_not_a_file_is_refused(make, name, words):
    saved(meadow())
    make(name)
    assert re.search("not a file|must name a file", run(*words.split(), status=2).stderr)


@pytest.mark.parametrize("words", ["new a.png --land-cover a --land-cover=b", "export a.png --to a --to b -o c"])
def test_an_option_that_would_drop_its_first_value_is_refused(words):
    assert "more than once" in run(*words.split(), status=2).stderr


def test_tables_that_are_given_twice_add_up():
    run("convert", saved(meadow()), "--severities", "oil-far=off", "--severities", "unfair=note", QUICK)
    assert maptools.read_sheet("map.json").provenance.options["severities"] == {"oil-far": "off", "unfair": "note"}


def test_a_letter_that_changes_its_meaning_is_named():
    written("map.map.toml", 'game = "mine.toml"')
    for name, said in (("swamp", False), ("swamp", False), ("tundra", True)):
        written("mine.toml", f'[terrains.{name}]\nlike = "dirt"\nletter = "Q"\ncolour = "#008273"')
        assert ("Q was swamp and is now tundra" in run("convert", saved(meadow()), QUICK).stdout) == said
    written("mine.toml", '[terrains.tundra]\nlike = "dirt"\nletter = "Z"\n[terrains.bog]\nlike = "dirt"\nletter = "Q"')
    assert 'give [terrains.tundra] letter = "Q"' in run("convert", "map.png", QUICK).stdout
