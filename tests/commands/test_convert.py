import os
import subprocess
import sys
from pathlib import Path

import pytest

import maptools
from maptools.repaint.starter import canvas_side
from tests.kit import meadow, run, run_json, saved, west_half

WALLED = meadow(("m", 40, 0, 40, 63))


def files():
    return sorted(path.name for path in Path().iterdir())


def test_convert_says_what_it_made():
    output = run("convert", saved(meadow(("U", 40, 40)), "vale.png")).output
    assert "vale: 80x64 cells, 2 starts, 2 oil, 1 supply" in output
    assert files() == [".vale.json.sources", "vale.json", "vale.png", "vale.schematic.png"]


@pytest.mark.parametrize(
    ("words", "mode"),
    [
        ("--mirror map.png", "rot180"),
        ("map.png --mirror", "rot180"),
        ("--mirror X map.png", "x"),
        ("map.png --mirror=y", "y"),
    ],
)
def test_mirror_takes_the_next_word_only_if_it_is_a_mode(words, mode):
    saved(west_half())
    run("convert", *words.split())
    assert maptools.read_sheet("map.json").symmetry == mode


@pytest.mark.parametrize(
    ("words", "path", "map_id"),
    [([], "art/a.json", "a"), (["--id", "b"], "art/b.json", "b"), (["-o", "out/c.json"], "out/c.json", "c")],
)
def test_the_id_and_the_file_name_follow_each_other(words, path, map_id):
    Path("art").mkdir()
    run("convert", saved(meadow(), "art/a.png"), *words)
    assert maptools.read_sheet(path).id == map_id


def test_a_broken_map_is_drawn_but_only_written_as_a_draft():
    result = run_json("convert", saved(WALLED), status=1)
    assert (result["ok"], result["sheet"], result["findings"][0]["rule"]) == (False, None, "start-unreachable")
    assert files() == ["map.png", "map.schematic.png"]
    assert run_json("convert", "map.png", "--draft")["sheet"] == "map.json"


@pytest.mark.parametrize(
    "words",
    ["--metres-per-cell 0", "--metres-per-cell nan", "--mirror diag", "--id ../up", "--palette none", "--overlay x"],
)
def test_an_unusable_call_writes_nothing(words):
    assert "maptools:" in run("convert", saved(meadow()), *words.split(), status=2).stderr
    assert files() == ["map.png"]


def test_the_bytes_depend_on_neither_folder_nor_hash_order():
    for seed in "12":
        Path(seed).mkdir()
        words = ["build", saved(west_half(("V", 25, 45), ("w", 25, 5, 33, 15)), f"{seed}/a.png"), "--mirror"]
        subprocess.run(
            [sys.executable, "-m", "maptools", *words], env=os.environ | {"PYTHONHASHSEED": seed}, check=True
        )
    assert Path("1/a.json").read_bytes() == Path("2/a.json").read_bytes()


@pytest.mark.parametrize("size", [None, 0, 3])
@pytest.mark.parametrize(
    ("players", "mode"),
    [
        (2, "none"),
        (5, "none"),
        (2, "rot180"),
        (6, "x"),
        (2, "y"),
        (4, "diag"),
        (2, "antidiag"),
        (4, "xy"),
        (8, "rot90"),
        (16, "octant"),
    ],
)
def test_a_starter_canvas_has_no_fault(players, mode, size):
    options = maptools.Options(mirror=mode, palette="basic")
    maptools.new("map.png", options, players=players, size=size)
    outcome = maptools.convert("map.png", options, schematic=False)
    assert (len(outcome.sheet.starts), outcome.report.verdict) == (players, "no faults")


def test_new_takes_the_fewest_players_that_the_mirror_allows():
    run("new", "map.png", "--mirror", "rot90")
    assert "4 starts" in run("convert", "map.png", "--mirror", "rot90", "--no-schematic").output


def test_canvas_sizes():
    assert [canvas_side(*call) - 24 for call in [(2, 0), (2, 3), (8, 0), (8, 3), (5, 1)]] == [50, 100, 135, 175, 108]
    assert (canvas_side(3, None), canvas_side(4, None)) == (128, 160)


@pytest.mark.parametrize(
    "words",
    [
        "a.png --size -1",
        "a.png --players 1",
        "a.png --players 3 --mirror",
        "a.png --metres-per-cell 1",
        "a.jpg",
        "map.png",
    ],
)
def test_new_refuses_and_overwrites_nothing(words):
    painting = saved(meadow()).read_bytes()
    run("new", *words.split(), status=2)
    assert (files(), Path("map.png").read_bytes()) == (["map.png"], painting)


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("tiers map.png", "this is a painting"),
        ("convert map.json", "this is a sheet"),
        ("convert map.png --mirror horizontal", "antidiag"),
        ("convert map.png -o folder/", "ends in .json"),
        ("convert map.png --palette key.gpl", "for a paint program"),
    ],
)
def test_a_beginners_slip_is_explained(words, advice):
    saved(meadow())
    assert advice in run(*words.split(), status=2).stderr
