from pathlib import Path

import pytest

from tests.kit import meadow, run, run_json, saved, sheet_of


@pytest.fixture(autouse=True)
def sheets(in_an_empty_folder):
    for name, strokes in (("good", []), ("doubtful", [("k", 38, 16, 41, 45)]), ("bad", [("h", 40, 0, 40, 63)])):
        run("convert", saved(meadow(*strokes), f"{name}.png"), "--draft", "--no-schematic")


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ("good.json --strict", 0),
        ("doubtful.json", 0),
        ("doubtful.json --strict", 1),
        ("good.json bad.json", 1),
        ("absent.json bad.json", 2),
    ],
)
def test_validate_exits_by_its_worst_sheet(words, status):
    assert run_json("validate", *words.split(), status=status)["ok"] == (status == 0)


def test_validate_judges_the_rest_after_an_unusable_sheet():
    result = run("validate", "none.png", "bad.json", status=2)
    assert "none.png" in result.stderr
    assert "error start-ford-only: " in result.stdout


def test_route_gives_its_length_and_path_and_can_draw_it():
    found = run_json("route", "good.json", "0,0", "3,1", "-o", "route.png")
    assert (found["lengthCells"], found["path"][0], len(found["path"])) == (3.4142, [0, 0], 4)
    assert Path("route.png").exists()
    assert run_json("route", "bad.json", "10,30", "69,30", status=1)["lengthCells"] is None
    assert "59.00 cells, 1180 m" in run("route", "bad.json", "10,30", "69,30", "--domain", "infantry").output
    run("route", "good.json", "10", "69,30", status=2)


def test_analyse_prints_tables_or_json():
    assert "safe: team 1" in run("analyse", "good.json").output
    assert run_json("analyse", "bad.json")["teams"][0]["rushCells"] is None
    assert run_json("analyse", "bad.json", "--domain", "infantry")["teams"][0]["rushCells"] == 59


def test_the_cleared_rush_breaks_no_heading_in_80_columns(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    grid = meadow(("m", 38, 6, 41, 63), ("z", 38, 28, 41, 32), ("S", 10, 50))
    Path("map.json").write_bytes(sheet_of(grid, teams=[[1, 3], [2]]).encoded)
    lines = [line.split() for line in run("analyse", "map.json").stdout.splitlines()]
    assert any({"team", "resources", "buildable", "clear"} <= set(words) for words in lines)
