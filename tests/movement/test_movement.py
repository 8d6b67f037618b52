import pytest
from hypothesis import given, settings

from maptools import InputError, analyse, find_route
from maptools.game.load import default_game
from maptools.grid.mirror import Mirror
from tests.kit import meadow, sheet_of, west_half
from tests.strategies import paintings, symmetries

ON_LAND = {"ground", "infantry", "amphibious", "hover", "air"}


@pytest.mark.parametrize(
    ("stroke", "stopped"),
    [
        (("k", 38, 0, 41, 63), set()),
        (("h", 38, 0, 41, 63), {"ground"}),
        (("w", 38, 0, 41, 63), {"ground", "infantry"}),
        (("e", 38, 0, 41, 63), {"ground", "infantry", "amphibious"}),
        (("l", 38, 0, 38, 63), ON_LAND - {"air"}),
    ],
)
def test_each_barrier_stops_its_own_movers(stroke, stopped):
    sheet = sheet_of(meadow(stroke))
    assert {domain for domain in ON_LAND if not find_route(sheet, (10, 30), (69, 30), domain)} == stopped


@pytest.mark.parametrize(
    ("strokes", "largest"),
    [
        ([("w", 0, 50, 79, 53)], "small"),
        ([("w", 0, 50, 79, 54)], "corvette"),
        ([("e", 0, 50, 79, 50)], "destroyer"),
        ([("e", 0, 50, 79, 51)], "supply"),
        ([("e", 0, 50, 79, 52)], "capital"),
        ([("e", 0, 50, 79, 52), ("b", 40, 50, 42, 52)], None),
    ],
)
def test_ships_need_their_draft_and_beam(strokes, largest):
    sheet = sheet_of(meadow(*strokes, ("D", 15, 49), ("D", 65, 49)))
    assert analyse(sheet).largest_ship == largest


def test_a_ship_finds_water_within_eight_cells():
    sheet = sheet_of(meadow(("e", 0, 50, 79, 55)))
    assert find_route(sheet, (10, 42), (30, 52), "ship:small").path[0] == (10, 50)
    assert find_route(sheet, (10, 41), (30, 52), "ship:small") is None


def test_a_wrong_call_is_explained():
    with pytest.raises(InputError, match="off the map"):
        find_route(sheet_of(meadow()), (0, 0), (80, 0))
    with pytest.raises(InputError, match="did you mean 'ship:corvette'"):
        find_route(sheet_of(meadow()), (0, 0), (1, 0), "ship:corvete")


def test_the_figures_of_a_wall_with_two_gates():
    gates = [("m", 38, 0, 39, 63), ("g", 38, 29, 39, 32), ("g", 38, 50, 39, 55), ("U", 39, 30)]
    figures = analyse(sheet_of(west_half(*gates), mirror="x"))
    first, second = figures.starts
    assert (first.rush_cells, first.oil_cells, first.travel_to_enemies) == (59, 8, {2: 59})
    assert first.land_cells == second.land_cells == 38 * 64 + 2 * 10
    assert {(pin.type, pin.status, pin.team) for pin in figures.pins} == {
        ("Oil", "safe", 1),
        ("Oil", "safe", 2),
        ("Supply", "contested", None),
    }
    [front] = figures.fronts
    assert (front.lanes, sorted((gap.y, gap.width_cells) for gap in front.wall)) == (2, [(30.5, 4), (52.5, 6)])
    assert [choke.width_cells for choke in figures.chokes] == [4, 6]


def test_an_unmirrored_map_is_told_how_near_it_is_to_each_symmetry():
    nearness = analyse(sheet_of(meadow(("w", 0, 0, 9, 9), ("w", 70, 0, 79, 7)))).symmetry_nearness
    assert (nearness["x"], nearness["rot180"]) == (0.8, 0)
    assert "diag" not in nearness


@settings(max_examples=25)
@given(paintings(dots="SSO"), symmetries)
def test_sharing_routes_between_mirrored_starts_changes_no_travel(grid, mirror):
    sheet = sheet_of(grid, mirror=mirror, full_canvas=True)
    shared, separate = analyse(sheet), analyse(sheet.with_meta(symmetry=Mirror.NONE.value))
    assert (shared.starts, shared.pins, shared.expansions) == (separate.starts, separate.pins, separate.expansions)
    assert [front.travel_cells for front in shared.fronts] == [front.travel_cells for front in separate.fronts]


@pytest.mark.parametrize("domain", default_game().movers)
def test_a_map_with_no_starts_can_be_measured(domain):
    assert analyse(sheet_of(meadow(("g", 0, 30, 79, 30))), domain).starts == []
