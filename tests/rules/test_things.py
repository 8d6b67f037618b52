"""How the rules and routes treat what stands on the ground."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from maptools import analyse, find_route, judge
from maptools.grid.mirror import Mirror
from maptools.movement.expansions import resources_at_home
from maptools.movement.network import Network
from maptools.rules.engine import padding
from maptools.sheet.records import PlacedObject
from tests.kit import meadow, picture_of, run, saved, sheet_of, stroked, west_half

LAKE = ("w", 30, 40, 49, 55)
PEAK = ("m", 30, 40, 49, 55)
MESA = [PEAK, ("g", 34, 44, 45, 51)]


def warzone(*strokes, objects=(), **options):
    return sheet_of(meadow(*strokes), game="warzone2100", objects=list(objects), unequal_starts=True, **options)


def thing(kind, x, y, player=1, **keys):
    return {"type": kind, "at": [x, y]} | ({"player": player} if player else {}) | keys


def found(sheet):
    return [(finding.severity, finding.rule) for finding in judge(sheet).findings]


@given(st.sampled_from(list(Mirror)), st.integers(1, 9), st.integers(1, 9), st.integers(0, 50), st.integers(0, 50))
def test_each_cell_of_a_field_is_one_resource_in_every_copy(mirror, width, height, x, y):
    grid = stroked(np.full((60, 60), "g"), ("O", x, y, x + width - 1, y + height - 1))
    sheet = sheet_of(grid, mirror=mirror.value, full_canvas=True, oil_fields=True)
    painted = (grid == "O") & mirror.painted_part(grid.shape)
    count = painted.sum() * mirror.copies if mirror.is_radial else mirror.mirror(painted).sum()
    assert len({(oil.x, oil.y) for oil in sheet.resources}) == len(sheet.resources) == count
    assert "symmetry-broken" not in dict(map(reversed, found(sheet)))


def test_a_field_is_counted_in_cells_and_not_pixels():
    picture_of(west_half(("O", 4, 4, 23, 7)).repeat(4, axis=0).repeat(4, axis=1)).save("map.png")
    assert (
        "162 oil" in run("convert", "map.png", "--mirror", "--cells", "40x64", "--oil-fields", "--no-schematic").output
    )


def test_a_field_is_no_fault_and_the_findings_without_the_option_point_to_it():
    assert found(warzone(("O", 4, 4, 23, 9), oil_fields=True)) == []
    for last, rule in ((23, "pin-large"), (12, "pin-merged")):
        [finding] = judge(warzone(("O", 4, 4, last, 6))).findings
        assert finding.rule == rule
        assert "--oil-fields" in finding.message


def test_a_field_is_cut_off_once_if_its_edge_is():
    sheet = warzone(*MESA, ("g", 40, 40, 40, 44), ("O", 40, 41), ("O", 36, 47, 43, 49), oil_fields=True)
    assert found(sheet) == [("error", "pin-walled-in")]


def test_a_field_that_begins_at_home_is_at_home_whole():
    sheet = sheet_of(meadow(("O", 10, 45, 11, 63), ("O", 40, 5)), oil_fields=True)
    assert [len(own) for own in resources_at_home(Network(sheet)).values()] == [1 + 38, 1]


def test_neighbours_keep_their_own_fields_though_they_are_one_cluster():
    grid = stroked(np.full((64, 64), "g"), ("S", 10, 30), ("S", 50, 30), ("O", 12, 26, 35, 26), ("O", 39, 26, 52, 26))
    assert [len(own) for own in resources_at_home(Network(sheet_of(grid, oil_fields=True))).values()] == [24, 14]


def test_analyse_gives_a_field_one_row():
    run("convert", saved(meadow(("O", 4, 44, 13, 47))), "--oil-fields", "--no-schematic")
    printed = run("analyse", "map.json").output
    assert printed.count("41 oil") == 2
    assert len(printed.splitlines()) < 50


@pytest.mark.parametrize(
    ("objects", "ground", "severity"),
    [
        ([thing("Factory", 29, 45)], LAKE, "error"),
        ([thing("Tower", 35, 45)], LAKE, "error"),
        ([thing("Tower", 11, 20), thing("Factory", 12, 21)], LAKE, "error"),
        ([thing("Boulder", 10, 22, None)], LAKE, "error"),
        ([thing("FactoryModule", 20, 20)], LAKE, "error"),
        ([thing("Tower", 35, 45)], PEAK, "note"),
        ([thing("Factory", 35, 45, "neutral")], PEAK, "note"),
        ([thing("Wall", 20, 5, to=[25, 5]), thing("Wall", 25, 5, to=[25, 9])], LAKE, "note"),
        ([thing("Tree", 35, 45, None)], PEAK, None),
        ([thing("FactoryModule", 20, 20), thing("Factory", 20, 20), thing("Derrick", 10, 22)], LAKE, None),
    ],
)
def test_what_a_thing_may_stand_on(objects, ground, severity):
    sheet = warzone(ground, objects=objects, base="small")
    assert found(sheet) == ([(severity, "footprint-blocked")] if severity else [])


def test_a_footprint_turns_with_its_facing_and_its_finding_names_its_entry():
    assert found(warzone(LAKE, objects=[thing("CyborgFactory", 50, 45)])) == []
    [finding] = judge(warzone(LAKE, objects=[thing("CyborgFactory", 50, 45, facing=90)])).findings
    assert "CyborgFactory at cell [50, 45] fills 2x1" in finding.message
    assert "Move it onto" in finding.message


@pytest.mark.parametrize(("gate_owner", "rules"), [(1, []), ("neutral", [("warning", "start-barricaded")])])
def test_a_wall_is_in_the_way_and_a_players_gate_is_open(gate_owner, rules):
    walls = [thing("Wall", 40, 0, to=[40, 29]), thing("Gate", 40, 30, gate_owner), thing("Wall", 40, 31, to=[40, 63])]
    sheet = warzone(objects=[thing("Factory", 20, 30), *walls])
    assert found(sheet) == rules
    assert all("the Gate at cell [40, 30]" in finding.message for finding in judge(sheet).findings)
    assert (find_route(sheet, *sheet.starts) is None) == bool(rules)
    assert find_route(sheet.cleared(), *sheet.starts).length_cells == 59


def test_a_route_goes_round_a_building():
    sheet = warzone(objects=[thing("Factory", 20, 30)])
    assert not {(x, y) for x in (19, 20, 21) for y in (29, 30, 31)} & set(find_route(sheet, *sheet.starts).path)


def test_a_gap_in_a_neutral_wall_leaks():
    walls = [thing("Wall", 40, 0, "neutral", to=[40, 29]), thing("Wall", 40, 31, "neutral", to=[40, 63])]
    assert found(warzone(objects=walls)) == [("warning", "wall-leaks")]


def test_an_automatic_base_is_neither_judged_nor_measured():
    bare = sheet_of(meadow(), game="warzone2100").without_bases()
    wall = [PlacedObject(type="Wall", x=10, y=y, player=1, base_for="warzone2100") for y in range(64)]
    assert found(bare.with_things(wall)) == []
    assert analyse(bare.with_things(wall)) == analyse(bare)


def test_oil_that_only_aircraft_reach_is_a_warning_unless_it_has_a_derrick():
    assert found(warzone(*MESA, ("O", 40, 48))) == [("warning", "objective-unreachable")]
    assert found(warzone(*MESA, objects=[thing("Derrick", 40, 48)])) == []


def test_allies_may_start_side_by_side():
    assert found(warzone(("S", 10, 35), teams=[[1, 3], [2]])) == []
    assert found(warzone(("S", 10, 35)))[0] == ("warning", "starts-too-close")


@pytest.mark.parametrize(("rival_walls", "severity"), [(0, "warning"), (2, "note")])
def test_more_or_fewer_walls_is_a_note_but_none_is_a_warning(rival_walls, severity):
    walls = [thing("Wall", 20, 5, to=[20, 7]), *(thing("Gate", 60, y, 2) for y in range(rival_walls))]
    assert found(sheet_of(meadow(), game="warzone2100", objects=walls)) == [(severity, "bases-unequal")]


def test_an_object_needs_a_player_who_has_a_start():
    assert found(warzone(objects=[thing("Tower", 20, 20, 3)])) == [("error", "player-unknown")]


def test_the_border_is_the_authors_to_choose():
    assert [padding(warzone(border=border)) for border in (None, 0, 8)] == [(3, 3), (0, 0), (8, 8)]
    assert found(warzone(("O", 40, 1))) == []
    assert found(warzone(("O", 40, 1), border=0)) == [("warning", "resource-unusable")]


def test_a_finding_about_a_stamps_things_does_not_send_the_author_to_the_map_file():
    Path("fort.toml").write_text('objects = [{ type = "Factory", at = [25, 15] }]')
    [finding] = judge(sheet_of(west_half(LAKE), mirror="x", game="warzone2100", base="fort.toml")).errors
    assert finding.message.startswith("Factory at cell [35, 45] fills")
    assert "Move it onto more open ground" in finding.message


def test_a_slight_gap_in_travel_does_not_lead_the_verdict():
    saved(meadow(("g", 10, 22), ("g", 69, 22), ("O", 10, 28), ("O", 69, 27), ("w", 60, 50, 79, 63)))
    verdict = run("analyse", "map.png").output.split("Teams differ by: ")[1]
    assert verdict.startswith("land ")
    assert "nearest oil only 1.0 cells" in " ".join(verdict.split())


def test_a_hole_and_its_image_that_are_the_only_ways_leak():
    sheet = sheet_of(west_half(("m", 0, 40, 39, 42), ("m", 37, 20, 39, 42), ("g", 20, 40, 20, 42)), mirror="rot180")
    [finding] = [finding for finding in judge(sheet).findings if finding.rule in ("wall-leaks", "choke-narrow")]
    assert finding.message.startswith("Every way from start 1 to start 2 slips through")


def test_unequal_bases_are_blamed_on_the_entry_with_no_image():
    objects = [thing("Tower", 20, 10, mirror=True), thing("Tower", 25, 50)]
    [finding] = judge(sheet_of(west_half(), mirror="rot180", game="warzone2100", objects=objects)).warnings
    assert "like the Tower at cell [25, 50]" in finding.message


def test_a_field_that_is_only_partly_safe_has_one_row():
    saved(meadow(("O", 30, 30, 35, 30)))
    Path("map.map.toml").write_text("oil_fields = true")
    rows = [line for line in run("analyse", "map.png").output.splitlines() if ",30 " in line]
    assert {row.split("  ")[0] for row in rows if "oil" in row} == {"6 oil"}


def test_starts_that_plug_every_way_do_not_reach_both_sides():
    """A wall from top to bottom, with a start in each of its two gaps."""
    grid = np.full((64, 80), "g")
    grid[:, 29:32] = "m"
    for y in (14, 48):
        grid[y - 1 : y + 2, 29:32] = "g"
        grid[y, 30] = "S"
        grid[y, 40] = "O"
    options = {"game": "0ad", "base": "none", "severities": {"base-cramped": "off"}}
    assert ("error", "pin-walled-in") not in found(sheet_of(grid, **options))
    grid[30, 10] = "O"
    assert ("error", "pin-walled-in") in found(sheet_of(grid, **options))
