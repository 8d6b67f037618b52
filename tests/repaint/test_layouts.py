"""What a designed skirmish promises: where its oil lies, who its neighbours are, and how its lands are joined."""

import math
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from maptools import InputError, load_map, mend
from maptools.grid.arrays import dilate
from maptools.grid.components import Components
from maptools.grid.distance import distance_to, room_for
from maptools.grid.travel import TravelGraph
from maptools.movement.expansions import find_expansions
from maptools.movement.network import Network
from tests.kit import among, meadow, stroked
from tests.repaint.test_mend import mended, rules_of
from tests.strategies import randoms

SIDE = 96
FROM_MIDDLE = np.hypot(*(np.indices((SIDE, SIDE)) - (SIDE - 1) / 2))
FIELD = np.full((SIDE, SIDE), "g")
FOUR_LANDS = stroked(FIELD, ("w", 44, 0, 51, 95), ("w", 0, 44, 95, 51))
MIDDLES = {
    "island": np.select([FROM_MIDDLE < 10, FROM_MIDDLE < 16], ["s", "w"], FOUR_LANDS),
    "basin": np.select([FROM_MIDDLE < 10, FROM_MIDDLE < 14], ["d", "m"], FIELD),
    "plateau": np.where(FROM_MIDDLE < 11, "p", FIELD),
}


def travel_to(sheet, pins):
    """[start, pin]."""
    graph = TravelGraph(sheet.drivable)
    cells = np.array([sheet.cell_under(pin) for pin in pins])
    return np.array([graph.search([sheet.cell_under(start)]).distance_at(cells) for start in sheet.starts])


def kinds_of_oil(sheet):
    travel = travel_to(sheet, sheet.resources)
    by_team = [travel[[start in team for start in sheet.starts]].min(axis=0) for team in sheet.teams.values()]
    first, second, *_ = np.sort(by_team, axis=0)
    is_safe = second >= 1.5 * first
    return {"home": sum(first <= 16), "expansion": sum(is_safe & (first > 16)), "contested": sum(~is_safe)}


def allies_are_neighbours(sheet):
    allied = np.array([[a.team == b.team for a in sheet.starts] for b in sheet.starts])
    travel = travel_to(sheet, sheet.starts)
    assert allied.sum() > len(allied)
    return (np.where(allied, travel, 0).max(axis=1) < np.where(allied, np.inf, travel).min(axis=1)).all()


def sole_crossings(sheet, grid):
    """How many of the crossings that were laid on a painting are the only way between two starts."""
    crossings = Components(sheet.drivable & among(np.char.encode(grid).view(np.uint8), "wm"))
    assert crossings.count
    lands = (Components(sheet.drivable & (crossings.labels != number)) for number in range(1, crossings.count + 1))
    return sum(len(set(sheet.values_under(land.labels, sheet.starts))) > 1 for land in lands)


@pytest.mark.parametrize(
    ("oil", "options", "each"),
    [(None, {}, (1, 1, 1)), (None, {"game": "warzone2100"}, (3, 3, 2)), (1, {}, (1, 0, 0)), (14, {}, (6, 5, 3))],
)
def test_oil_is_shared_out_as_on_community_maps(oil, options, each):
    sheet = mended(FIELD, 2, oil, **options)[0].sheet
    assert tuple(count / 2 for count in kinds_of_oil(sheet).values()) == each


@pytest.mark.parametrize(("middle", "mirror"), [*((name, "none") for name in MIDDLES), ("island", "rot90")])
def test_an_enclosed_middle_is_the_richest_prize_and_no_crossing_is_the_only_way(middle, mirror):
    result, _ = mended(MIDDLES[middle], 4, 6, mirror=mirror, full_canvas=mirror != "none")
    sheet = result.sheet
    expansions = [len(cluster.members) for cluster in find_expansions(Network(sheet)) if abs(cluster.x - SIDE / 2) > 11]
    assert not rules_of(result.report)
    assert sum(sheet.values_under(FROM_MIDDLE, sheet.resources) < 11) >= 4 > max(expansions)
    assert sheet.values_under(FROM_MIDDLE, sheet.starts).min() > 30
    assert middle != "island" or not sole_crossings(sheet, MIDDLES[middle])


@pytest.mark.parametrize("starts", [(), (("S", 10, 20), ("S", 85, 70))])
@pytest.mark.parametrize("barrier", "wm")
def test_a_barrier_is_crossed_in_the_middle_and_on_both_flanks(barrier, starts):
    grid = stroked(FIELD, (barrier, 45, 0, 50, 95), *starts)
    sheet = mended(grid, 2)[0].sheet
    rows = np.flatnonzero(sheet.drivable[:, 47])
    assert not sole_crossings(sheet, grid)
    assert len(rows) == 9
    assert np.ptp(rows) > 2 * SIDE / 5


def test_oil_beyond_a_lone_pass_counts_as_the_holders():
    grid = stroked(FIELD, ("m", 56, 0, 59, 95), ("g", 56, 46, 59, 49), ("S", 14, 48), ("S", 84, 48))
    result, _ = mended(grid, oil=16)
    west = sum(oil.x < 56 for oil in result.sheet.resources)
    assert abs(west - 16) <= 2


def test_a_second_crossing_is_not_laid_over_a_sea():
    grid = stroked(np.full((64, 128), "g"), ("w", 40, 0, 87, 63), ("g", 40, 28, 60, 35), ("g", 66, 28, 87, 35))
    result, changed = mended(grid, 2)
    assert result.report.ok
    assert changed < 80


@pytest.mark.parametrize("ground", "fk")
def test_starts_keep_off_the_edge_where_nothing_can_be_built(ground):
    sheet = mended(np.full((SIDE, SIDE), ground), 2)[0].sheet
    assert all(9 <= along < SIDE - 9 for start in sheet.starts for along in (start.x, start.y))


@pytest.mark.parametrize(
    ("players", "mirror", "teams"),
    [(4, "rot180", None), (4, "rot180", "1,2/3,4"), (4, "xy", "1,4/2,3"), (6, "none", "1,4/2,5/3,6"), (6, "x", None)],
)
def test_allies_are_nearer_to_each_other_than_to_any_enemy(players, mirror, teams):
    mended(FIELD, players, mirror=mirror, full_canvas=mirror != "none", teams=teams)
    assert allies_are_neighbours(load_map("new.png"))  # the map file has to keep the players' numbers


@settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(30, 60), st.sampled_from("wm"), st.sampled_from(["1,2/3,4", "1,3/2,4", "1,3,5/2,4,6"]))
def test_allies_are_neighbours_on_a_divided_map(row, barrier, teams):
    grid = stroked(FIELD, (barrier, 0, row, 95, row + 5))
    assert allies_are_neighbours(mended(grid, teams.count(",") + 2, 8, teams=teams)[0].sheet)


def test_allies_that_a_mirror_keeps_apart_are_remarked_on():
    assert not mended(FIELD, 4, mirror="xy", full_canvas=True, teams="1,2/3,4")[0].remarks
    assert "an enemy as near" in mended(FIELD, 4, mirror="rot90", full_canvas=True, teams="1,2/3,4")[0].remarks[0]


def test_teams_that_cannot_be_made_even_are_a_warning():
    result, _ = mended(stroked(FIELD, ("S", 8, 8), ("S", 30, 30)), 3)
    assert "unfair" in {warning.rule for warning in result.report.warnings}


def test_oil_tops_up_a_map_that_has_its_starts_once():
    assert mended(meadow(), 2)[1] == 0
    result, _ = mended(meadow(), oil=5)
    assert len(result.sheet.resources) == 10
    assert not mend("new.png", "again.png", oil=5, comparison=False).changes


def test_oil_that_finds_no_room_is_counted():
    result, _ = mended(stroked(np.full((64, 64), "w"), ("g", 4, 24, 59, 39)), 2, 40)
    assert f"room for only {len(result.sheet.resources)} of the 80" in result.remarks[-1]


@pytest.mark.parametrize(
    ("players", "oil", "cause"), [(2, 0, "from 1 to 64"), (2, 65, "not 65"), (None, 3, "--players")]
)
def test_impossible_oil_is_refused(players, oil, cause):
    with pytest.raises(InputError, match=cause):
        mended(FIELD, players, oil)


@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(randoms, st.sampled_from(["none", "rot180", "x", "diag", "rot90", "radial4"]), st.integers(1, 8))
def test_a_random_landscape_gets_a_sound_layout(random, mirror, oil):
    lakes = [(random.choice(list("wmf")), x, y, x + 14, y + 10) for x, y in random.integers(0, 85, (7, 2))]
    roads = [("r", x, 0, x + 2, 95) for x in random.integers(0, 90, 2)]
    result, _ = mended(
        stroked(FIELD, *roads, *lakes), 4, oil, mirror=mirror, full_canvas=mirror in ("rot180", "x", "rot90")
    )
    sheet = result.sheet
    assert result.report.ok
    assert Counter(pin.type for pin in sheet.pins) == {"Oil": 4 * oil}
    assert not sheet.values_under(dilate(among(sheet.paint, "rbu"), corners=True), sheet.resources).any()
    assert sheet.values_under(distance_to(room_for(sheet.drivable, 7)), sheet.resources).max() < 2
    assert min(math.dist((a.x, a.y), (b.x, b.y)) for a, b in combinations([*sheet.starts, *sheet.pins], 2)) >= 4
    assert (travel_to(sheet, sheet.resources).min(axis=1) <= 16).all()
