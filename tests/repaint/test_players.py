"""`mend --players`: starts that are far apart, roomy and even, with their oil."""

import math
from itertools import combinations

import numpy as np
import pytest

from maptools import InputError
from maptools.grid.coarse_graph import CoarseGraph
from maptools.grid.travel import TravelGraph
from tests.kit import among, stroked
from tests.repaint.doodles import doodle
from tests.repaint.test_mend import mended

LAND = stroked(np.full((96, 96), "g"), ("w", 60, 0, 95, 25), ("m", 30, 40, 36, 80), ("f", 0, 0, 25, 20))


def spacing(sheet):
    return min(math.dist((a.x, a.y), (b.x, b.y)) for a, b in combinations(sheet.starts, 2))


@pytest.mark.parametrize(
    ("players", "mirror", "least"),
    [(2, "none", 65), (3, "none", 55), (6, "none", 28), (2, "rot180", 110), (4, "x", 55), (5, "radial5", 35)],
)
def test_starts_are_fair_and_far_apart(players, mirror, least):
    result, _ = mended(LAND, players, mirror=mirror)
    assert {finding.rule for finding in result.report.findings} <= {"size-nonstandard", "seam-dead-end"}
    assert len(result.sheet.starts) == players
    assert spacing(result.sheet) >= least


def test_both_banks_of_a_river_get_a_start():
    sheet = mended(stroked(np.full((64, 96), "g"), ("w", 45, 0, 50, 63)), 2)[0].sheet
    assert sorted(start.x > 48 for start in sheet.starts) == [False, True]
    assert among(sheet.paint, "b").any()


def test_a_naval_map_gets_no_bridge():
    result, _ = mended(stroked(np.full((64, 96), "g"), ("w", 38, 0, 57, 63)), 2, naval=True)
    assert result.report.ok
    assert among(result.sheet.paint, "gw").all()


def test_a_map_that_is_all_forest_gets_clearings():
    assert mended(np.full((64, 64), "f"), 2)[0].report.ok


@pytest.mark.parametrize("paving", ["r", "rrrrrg"])
def test_paved_ground_gets_its_oil(paving):
    result, _ = mended(np.random.default_rng(0).choice(list(paving), (64, 96)), 2)
    assert len(result.sheet.resources) == 6
    assert [warning.rule for warning in result.report.warnings] == ["mostly-road"]


def test_oil_keeps_off_a_road_that_has_ground_beside_it():
    grid = np.full((64, 96), "g")
    grid[:, np.arange(96) % 8 < 3] = "r"
    assert {grid[int(oil.y), int(oil.x)] for oil in mended(grid, 2)[0].sheet.resources} == {"g"}


def test_a_start_of_the_authors_that_is_far_from_the_maps_oil_gets_its_own():
    result, _ = mended(stroked(LAND, ("S", 10, 85), ("O", 40, 10), ("O", 80, 80)), 3)
    assert not result.report.warnings


@pytest.mark.parametrize("rows", [12, 16, 24])
def test_no_start_is_put_at_the_edge(rows):
    grid = np.full((64, 96), "f")
    grid[:rows] = "g"
    assert "start-at-edge" not in {finding.rule for finding in mended(grid, 4)[0].report.findings}


def test_no_turned_copy_of_a_start_is_put_at_the_edge():
    grid, options, players = doodle(127)
    assert "start-at-edge" not in {finding.rule for finding in mended(grid, players, **options)[0].report.findings}


def test_the_authors_starts_stay_and_teams_may_name_the_new_ones():
    sheet = mended(stroked(LAND, ("S", 10, 85)), 4, teams=[[1, 2], [3, 4]])[0].sheet
    assert (10, 85) in [(start.x, start.y) for start in sheet.starts]
    assert [start.team for start in sheet.starts] == [1, 1, 2, 2]


def test_the_authors_start_gets_as_much_oil_as_the_new_one():
    result, _ = mended(stroked(LAND, ("S", 12, 82)), 2)
    starts, oil = ([(pin.x, pin.y) for pin in pins] for pins in (result.sheet.starts, result.sheet.resources))
    assert [sum(math.dist(start, dot) < 10 for dot in oil) for start in starts] == [1, 1]


@pytest.mark.parametrize("teams", ["1,2/3,4", "1,3/2,4", "1,4/2,3"])
def test_allies_share_a_side(teams):
    result, _ = mended(LAND, 4, teams=teams)
    assert "unfair" not in {finding.rule for finding in result.report.findings}
    sheet, graph = result.sheet, TravelGraph(result.sheet.drivable)
    searches = {start: graph.search([(int(start.x), int(start.y))]).distance for start in sheet.starts}
    apart = {(a, b): searches[a][int(b.y), int(b.x)] for a, b in combinations(sheet.starts, 2)}
    allies, enemies = ([cells for (a, b), cells in apart.items() if (a.team == b.team) == same] for same in (1, 0))
    assert max(allies) < min(enemies)


def test_teams_for_whom_there_is_no_room_are_refused():
    with pytest.raises(InputError, match="no room for 4 starts"):
        mended(np.full((64, 64), "w"), 4, teams="1,2/3,4")


@pytest.mark.parametrize(
    ("players", "options", "cause"),
    [
        (1, {}, "from 2 to 64"),
        (11, {"game": "warzone2100"}, "from 2 to 10"),
        (3, {"mirror": "x"}, "makes 2 of every"),
        (4, {"teams": "1,2/3"}, "each of the players 1 to 4"),
    ],
)
def test_an_impossible_number_is_refused(players, options, cause):
    with pytest.raises(InputError, match=cause):
        mended(LAND, players, **options)


def test_coarse_travel_is_near_the_true_travel_and_keeps_to_a_thin_wall():
    open_cells = np.ones((128, 128), bool)
    open_cells[:110, 63] = False
    graph = CoarseGraph(open_cells)
    coarse = graph.travel_from(graph.labels[[10], [60]])[0].take(graph.labels)
    assert abs(coarse - TravelGraph(open_cells).search([(60, 10)]).distance)[open_cells].max() < 8
