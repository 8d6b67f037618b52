"""The fast searches, each against a slow and obvious one."""

import itertools
import math
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import assume, given, settings
from scipy import ndimage
from scipy.sparse import csgraph

from maptools.grid.arrays import cells_of
from maptools.grid.components import Components
from maptools.grid.distance import distance_to, nearest, nearest_from, room_for
from maptools.grid.gaps import Gaps
from maptools.grid.subgoals import SubgoalGraph
from maptools.grid.travel import NOBODY, TravelGraph, is_clear, straight_travel
from tests.kit import drawn
from tests.strategies import masks, randoms


def relaxed(open_cells, origin, cost=None):
    cost = np.ones(open_cells.shape) if cost is None else cost
    best, cells = {origin: 0.0}, set(map(tuple, cells_of(open_cells).tolist()))
    frontier = [origin]
    for x, y in frontier:
        for dx, dy in itertools.product((-1, 0, 1), repeat=2):
            goal = x + dx, y + dy
            if {goal, (x + dx, y), (x, y + dy)} <= cells:
                length = best[x, y] + math.hypot(dx, dy) * (cost[y, x] + cost[y + dy, x + dx]) / 2
                if length < best.get(goal, math.inf) - 1e-9:
                    best[goal] = length
                    frontier.append(goal)
    distance = np.full(open_cells.shape, np.inf)
    for (x, y), length in best.items():
        distance[y, x] = length
    return distance


def any_wall(gaps, route):
    return gaps.wall(gaps.crossed(route), usable=np.ones(len(gaps.widths), bool))


def some_cells(open_cells, random, count):
    assume(open_cells.sum() >= count)
    return [tuple(cell) for cell in random.permutation(cells_of(open_cells))[:count].tolist()]


@given(masks(), randoms)
def test_search_finds_the_shortest_way_and_cuts_no_corner(open_cells, random):
    origin, goal = some_cells(open_cells, random, 2)
    search, expected = TravelGraph(open_cells).search([origin]), relaxed(open_cells, origin)
    np.testing.assert_allclose(search.distance, expected, atol=1e-6)
    if path := search.path_to(*goal):
        assert sum(map(math.dist, path, path[1:])) == pytest.approx(expected[goal[::-1]])
    plain = straight_travel(open_cells, [origin], np.array([goal]))
    assert plain is None or plain == search.distance[goal[::-1]]


@given(masks(), randoms)
def test_search_weighs_uneven_costs_and_stops_at_its_limit(open_cells, random):
    origins = some_cells(open_cells, random, 2)
    cost = random.choice([0.05, 1, 1.3, 100], open_cells.shape)
    expected = np.minimum(*(relaxed(open_cells, origin, cost) for origin in origins))
    graph = TravelGraph(open_cells, cost)
    search = graph.search(origins)
    np.testing.assert_allclose(search.distance, expected, rtol=1e-6)
    reached = cells_of(np.isfinite(expected))
    assert search.path_to(*reached[-1])[0] in origins
    limit = random.choice(search.distance_at(reached))
    within = np.where(search.distance > limit, np.inf, search.distance)
    for max_cells in (0, open_cells.size):  # our own search and SciPy's must agree to the last bit
        with patch("maptools.grid.travel.MAX_SCIPY_CELLS", max_cells):
            with patch.object(csgraph, "dijkstra", wraps=csgraph.dijkstra) as theirs:
                assert (graph.search(origins).distance == search.distance).all()
                assert (graph.search(origins, limit).distance == within).all()
                assert np.isinf(graph.search([]).distance).all()
            assert theirs.called == bool(max_cells)


@settings(max_examples=150)
@given(masks(), randoms)
def test_the_subgoal_graph_gives_the_same_travel_as_the_grid(open_cells, random):
    origin, *goals = stops = some_cells(open_cells, random, 5)
    search, expected = SubgoalGraph(open_cells, stops).search([origin]), TravelGraph(open_cells).search([origin])
    assert search.distance_at(np.array(goals)).tolist() == expected.distance_at(np.array(goals)).tolist()
    for goal in goals:
        if path := search.path_to(*goal):
            assert (path[0], path[-1]) == (origin, goal)
            assert is_clear(open_cells, np.array(path))
            assert sum(map(math.dist, path, path[1:])) == pytest.approx(expected.distance[goal[::-1]])
        assert bool(path) == bool(expected.path_to(*goal))


@given(masks(), randoms)
def test_a_race_gives_ties_to_nobody(open_cells, random):
    origins = some_cells(open_cells, random, 3)
    distances = np.round([relaxed(open_cells, origin) for origin in origins], 6)
    alone = (distances == distances.min(axis=0)).sum(axis=0) == 1
    winners = TravelGraph(open_cells).race([[origin] for origin in origins])
    assert (winners == np.where(alone, distances.argmin(axis=0), NOBODY)).all()


def test_a_toll_sends_the_route_round():
    cost = np.array([[1, 9, 1], [1, 1, 1]], float)
    assert TravelGraph(cost > 0, cost).search([(0, 0)]).path_to(2, 0) == [(0, 0), (1, 1), (2, 0)]


@given(masks())
def test_distance_and_room_match_their_definitions(mask):
    assume(mask.any())
    np.testing.assert_allclose(distance_to(mask), ndimage.distance_transform_edt(~mask))
    for width, height in ((1, 1), (3, 3), (2, 5), (6, 1)):
        assert (room_for(mask, width, height) == ndimage.binary_erosion(mask, np.ones((height, width)))).all()


@pytest.mark.parametrize("share", [0.0003, 0.01, 0.5])
def test_the_nearest_cells_from_some_origins_are_those_of_the_whole_grid(share):
    random = np.random.default_rng(1)
    for _ in range(5):
        mask, origins = random.random((2, 150, 200)) < [[[share]], [[0.1]]]
        np.testing.assert_array_equal(nearest_from(origins, mask), np.array(nearest(mask))[:, origins])


@given(masks())
def test_components_match_a_labelling_of_the_whole_grid(mask):
    patches, others = Components(mask), Components(~mask, corners=True)
    assert (patches.labels == ndimage.label(mask)[0]).all()
    assert (others.labels == ndimage.label(~mask, np.ones((3, 3)))[0]).all()
    for number, met in enumerate(np.transpose(patches.met(others)).tolist()[1:], 1):
        beside = others.labels[ndimage.binary_dilation(patches.labels == number) & ~mask].tolist()
        assert met == [min(beside, default=0), max(beside, default=0)]
    assert [others.window(number + 1) for number in range(others.count)] == ndimage.find_objects(others.labels)


@settings(max_examples=200)
@given(masks(), randoms)
def test_closing_a_wall_parts_the_two_ends(open_cells, random):
    origin, goal = some_cells(open_cells, random, 2)
    route = TravelGraph(open_cells).search([origin]).path_to(*goal)
    assume(route)
    gaps = Gaps(open_cells)
    for wall in filter(None, [any_wall(gaps, route), *([gaps[index]] for index in gaps.sole(route)[:3])]):
        closed = open_cells.copy()
        for x, y in (cell for gap in wall for cell in gap.cells()):
            closed[y, x] = False
        labels = ndimage.label(closed)[0]
        assert labels[origin[::-1]] != labels[goal[::-1]] or not labels[goal[::-1]]


def test_a_wall_takes_the_cheapest_set_of_gaps():
    open_cells = (
        drawn("......m...... ............. ......m...... ......m...... ............. ............. ......m......")
        == "g"
    )
    gaps, route = Gaps(open_cells), TravelGraph(open_cells).search([(0, 4)]).path_to(12, 4)
    assert sorted((gap.middle, gap.width) for gap in any_wall(gaps, route)) == [((6, 1), 1), ((6, 4.5), 2)]
    assert len(gaps.sole(route)) == 0
    open_cells[1, 6] = False
    gaps = Gaps(open_cells)
    assert gaps[gaps.sole(route)[0]].width == 2
