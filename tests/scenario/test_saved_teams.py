"""Teams that are saved stay with their starts' places."""

from pathlib import Path

from maptools.project.map_file import open_map
from maptools.project.sources import changed_sources
from maptools.sheet.reading import read_sheet
from tests.kit import meadow, run, saved, stroked

QUICK = ("--draft", "--no-schematic")


def test_moving_a_dot_changes_no_alliance():
    corners = meadow(("S", 10, 55), ("S", 69, 55))
    run("convert", saved(corners), "--teams", "1,3/2,4", "--save", *QUICK)
    first = Path("map.json").read_bytes()
    assert changed_sources(read_sheet("map.json"), Path("map.json")) == []
    run("convert", "map.png", *QUICK)
    assert Path("map.json").read_bytes() == first
    run("convert", saved(stroked(corners, ("g", 10, 30), ("S", 10, 32))), *QUICK)
    starts = read_sheet("map.json").starts
    assert [(start.player, start.x, start.team) for start in starts] == [(1, 10, 1), (2, 69, 2), (3, 10, 1), (4, 69, 2)]


def test_mend_saves_the_places_of_its_teams():
    run("mend", saved(meadow(("S", 10, 55), ("S", 69, 55))), "-o", "copy.png", "--teams", "1,3/2,4")
    assert open_map("copy.png").options.player_places == [[10, 30], [69, 30], [10, 55], [69, 55]]
