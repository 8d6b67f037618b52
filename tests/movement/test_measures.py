"""Chokes, lanes, expansions, docks and barricades in `analyse`."""

import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from maptools import analyse
from maptools.movement.expansions import spacings
from maptools.movement.fairness import land_reached_first, resource_claims
from maptools.movement.network import Network
from maptools.movement.travel_table import TravelTable
from maptools.render.overlays import make_overlay
from maptools.render.style import SHADOW
from maptools.sheet.records import Item
from tests.kit import meadow, run, saved, sheet_of, stroked, west_half


def wall(x, *gaps, thickness=2):
    """Strokes for a wall down the map, with gaps given as (top, width)."""
    right = x + thickness - 1
    return [("m", x, 0, right, 63), *(("g", x, top, right, top + width - 1) for top, width in gaps)]


def choke_widths(*strokes):
    return [choke.width_cells for choke in analyse(sheet_of(meadow(*strokes))).chokes]


@pytest.mark.parametrize("apart", [8, 18])
def test_every_choke_on_the_route_is_listed(apart):
    walls = [*wall(39 - apart, (29, 3)), *wall(39, (27, 6)), *wall(39 + apart, (26, 9))]
    assert choke_widths(*walls) == [3, 6, 9]


def test_a_long_rough_corridor_is_one_choke():
    bumps = [("m", x, 27) for x in range(22, 58, 5)]
    assert choke_widths(*wall(20, (27, 7), thickness=40), *bumps) == [6]


def test_a_wide_gap_and_a_boulder_are_no_chokes():
    assert choke_widths(*wall(39, (24, 13)), ("m", 25, 28), ("m", 25, 32)) == []


@pytest.mark.parametrize(("middle", "lanes"), [([], 1), (wall(39, (5, 6), (28, 6), (50, 6)), 3)])
def test_lanes_are_counted_beyond_the_exits_of_the_bases(middle, lanes):
    [front] = analyse(sheet_of(meadow(*wall(18, (29, 3)), *wall(60, (29, 3)), *middle))).fronts
    assert front.lanes == lanes
    assert all(gap.width_cells > 3 for gap in front.wall)


def test_a_boulder_parts_no_lanes():
    [front] = analyse(sheet_of(meadow(*wall(39, (26, 9)), ("m", 39, 30, 40, 30)))).fronts
    assert (front.lanes, len(front.wall)) == (1, 2)


POCKET = [("m", 0, 44, 17, 63), ("g", 0, 46, 15, 63), ("g", 8, 44, 11, 45), ("O", 6, 56), ("O", 10, 56)]


def test_each_team_has_its_expansions_in_order_of_travel():
    figures = analyse(
        sheet_of(west_half(*POCKET, ("p", 22, 0, 39, 8), ("u", 34, 9, 38, 13), ("O", 28, 12)), mirror="x")
    )
    for team in figures.teams:
        places = [figures.expansions[own.expansion] for own in team.expansions]
        assert [(place.y, place.resources, place.overlooked) for place in places] == [
            (22, 1, False),
            (12, 1, True),
            (56, 2, False),
        ]
        assert (team.expansions[2].travel_cells, team.expansions[2].entrance_cells) == (26, 4)
    assert [figures.spread_percent[f"{rank}Expansion"] for rank in ("first", "second", "third")] == [0, 0, 0]


def test_an_enemys_own_oil_is_no_expansion():
    assert [len(team.expansions) for team in analyse(sheet_of(meadow())).teams] == [1, 1]


def test_a_barrier_parts_an_expansion():
    pair = [("O", 38, 50), ("O", 42, 50)]
    assert len(analyse(sheet_of(meadow(*pair))).expansions) == 3
    assert len(analyse(sheet_of(meadow(*pair, ("w", 40, 40, 40, 60)))).expansions) == 4


def test_the_room_at_a_resource_is_on_its_own_side_of_a_barrier():
    pins = analyse(sheet_of(meadow(("O", 38, 50), ("w", 39, 40, 39, 60)))).pins
    assert sorted(pin.buildable_cells for pin in pins) == [29, 49, 49]


@given(st.lists(st.tuples(st.integers(0, 20), st.integers(0, 20)), min_size=2, max_size=12))
def test_spacings_match_a_comparison_of_every_pair(places):
    apart = abs(np.array(places)[:, None] - places).max(axis=2) + np.diag([np.inf] * len(places))
    assert spacings([Item(x=x, y=y) for x, y in places]).tolist() == apart.min(axis=1).tolist()


STRAIT = [("w", 28, 0, 51, 63), ("D", 26, 30), ("D", 53, 30)]


def test_ships_are_measured_from_each_teams_docks():
    island = [("g", 38, 50, 41, 55), ("D", 38, 52)]
    sheet = sheet_of(meadow(*STRAIT, ("D", 26, 10), *island))
    figures = analyse(sheet, "ship:small")
    assert [(dock.team, dock.y) for dock in figures.starts] == [(1, 30), (1, 10), (2, 30)]
    assert [team.rush_cells for team in figures.teams] == [23, 23]
    assert figures.remarks == ["Left out: 1 dock that no one team drives to first."]
    claimed = (make_overlay("territory", sheet, "ship:small").wash[..., :3] != SHADOW).any(axis=-1)
    assert (claimed == sheet.water).all()
    assert "23" in [line.label for line in make_overlay("routes", sheet, "ship:small").lines]


@pytest.mark.parametrize(
    ("strokes", "reason"), [([], "no water is large enough"), (STRAIT[:1], "the map has no docks")]
)
def test_nothing_to_measure_is_said(strokes, reason):
    sheet = sheet_of(meadow(*strokes))
    figures = analyse(sheet, "ship:small")
    assert figures.remarks == [f"Nothing to measure for ship:small: {reason}."]
    assert set(figures.spread_percent.values()) == {None}
    assert [label for _, label in make_overlay("chokes", sheet, "ship:small").key] == [reason]


def test_the_rush_is_given_with_barricades_shut_and_cleared():
    grid = meadow(*wall(39, (28, 5), (58, 5)), ("z", 39, 28, 40, 32))
    team = analyse(sheet_of(grid)).teams[0]
    assert (team.rush_cells, team.cleared_rush_cells) == (pytest.approx(82.2, abs=0.1), 59)
    assert "cleared" in run("analyse", saved(grid)).stdout


def test_a_team_with_no_resources_is_shown_a_share_of_nothing():
    printed = run("analyse", saved(meadow(("m", 38, 0, 41, 63), ("g", 69, 22)))).stdout
    assert re.search(r"^ *2 +0% ", printed, re.MULTILINE)


def test_the_resources_round_a_start_are_one_expansion():
    figures = analyse(sheet_of(meadow(("O", 10, 42), ("O", 10, 58))))
    ranked = [figures.expansions[own.expansion] for own in figures.teams[0].expansions]
    assert [(place.resources, place.y) for place in ranked] == [(2, 32), (1, 58)]


def test_the_verdict_comes_first_and_mirrored_pins_are_listed_once():
    Path("map.json").write_bytes(sheet_of(west_half(), mirror="x").encoded)
    printed = run("analyse", "map.json").stdout
    assert printed.splitlines()[1] == "Teams are even in every measure."
    assert "safe: team 1" in printed
    assert "safe: team 2" not in printed


def test_fairness_can_be_measured_for_pins_that_are_not_on_the_sheet():
    west, east = Item(x=10, y=10), Item(x=69, y=10)
    ground = Network(sheet_of(meadow()))
    travel = TravelTable(ground, [west, east], [Item(x=20, y=10)]).cells
    assert (travel.tolist(), land_reached_first(ground, [[west], [east]]).tolist()) == ([[10], [49]], [2560, 2560])
    assert resource_claims(travel).ravel() == pytest.approx([0.987, 0.013], abs=0.001)


@pytest.mark.parametrize("mirror", ["rot90", "radial3", "radial5", "radial6"])
def test_the_tables_list_one_copy_of_each_pin(mirror):
    """The two oils lie closer together than a radial copy may stray, and are still both listed."""
    grid = stroked(np.full((129, 129), "g"), ("S", 12, 62), ("O", 22, 61), ("O", 24, 61))
    sheet = sheet_of(grid[:64, :64] if mirror == "rot90" else grid, mirror=mirror)
    Path("map.json").write_bytes(sheet.encoded)
    assert len(analyse(sheet).pins) == 2 * len(sheet.starts) > 2
    assert analyse(sheet).symmetry == mirror
    assert run("analyse", "map.json").stdout.count("safe: team") == 2
