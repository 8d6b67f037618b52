"""The base stage, and gateways."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import ndimage

from maptools.grid.mirror import EXACT_MIRRORS, Mirror
from maptools.movement.solids import solid_cells
from maptools.placement.bases import base_remarks, with_bases
from maptools.placement.gateways import find_gateways, line_through
from maptools.rules.ruler import for_engine, judge
from maptools.sheet.tiles import Tile
from tests.kit import meadow, sheet_of, stroked
from tests.placement.kit import walled_valley

SIDE = 64
SMALL = {"Factory": 1, "Generator": 1, "Research": 1, "Truck": 4}
place = st.integers(0, SIDE - 1)
patches = st.tuples(st.sampled_from("wmmmpfr"), place, place, st.integers(0, 24), st.integers(0, 6), st.booleans())


def in_warzone(grid, **options):
    return sheet_of(grid, game="warzone2100", **options)


def owned(sheet, player):
    return Counter(thing.type for thing in (*sheet.objects, *sheet.units) if thing.player == player)


def test_a_full_base_has_its_buildings_in_rows_and_a_derrick_on_each_oil_at_home():
    sheet = in_warzone(walled_valley(), mirror="rot180")
    buildings = {"Factory": 2, "Research": 2, "Generator": 1, "Relay": 1, "CyborgFactory": 1}
    defences = {"Hardpoint": 2, "Wall": 2, "Tower": 2}
    assert owned(sheet, 1) == owned(sheet, 2) == buildings | defences | {"Derrick": 4, "Truck": 4}
    for kind in ("Factory", "Research"):
        first, second = (item for item in sheet.objects_of(kind) if item.player == 1)
        assert first.x == second.x or first.y == second.y
    assert base_remarks(sheet) == []
    with_module = Counter(item.type for item in sheet.objects if item.player == 1 and item.modules)
    assert with_module == {"Factory": 1, "Research": 2, "Generator": 1}


@pytest.mark.parametrize(("base", "expected"), [("small", SMALL), ("none", {})])
def test_the_lesser_bases(base, expected):
    assert owned(in_warzone(meadow(), base=base), 1) == expected


def test_a_field_at_home_has_a_generator_for_each_four():
    own = owned(in_warzone(meadow(("O", 4, 20, 10, 22), ("O", 69, 20, 75, 22)), oil_fields=True), 2)
    assert (own["Derrick"], own["Generator"]) == (21, 6)


@pytest.mark.parametrize(("exit_cells", "left_open"), [(8, 4), (14, 4), (20, 8)])
def test_an_entrance_has_a_gateway_and_walls_that_leave_its_middle_open(exit_cells, left_open):
    sheet = in_warzone(walled_valley(exit_cells), mirror="rot180")
    (((left, y), (right, _)),) = (line for line in find_gateways(sheet) if line[0][0] == 14)
    assert (right - left + 1, y in (49, 50, 51)) == (exit_cells, True)
    wing = [True] * ((exit_cells - left_open) // 2)
    assert solid_cells(sheet)[y, left : right + 1].tolist() == wing + [False] * left_open + wing


def test_an_entrance_at_a_slant_gets_two_walls_that_meet_outside_it():
    grid = stroked(np.full((SIDE, SIDE), "g"), ("m", 25, 0, 27, 14), ("m", 0, 25, 15, 27), ("S", 14, 14), ("O", 10, 10))
    sheet = in_warzone(grid, mirror="rot180", full_canvas=True)
    walls = {(item.x, item.y) for item in sheet.objects if item.type in ("Wall", "Hardpoint") and item.player == 1}
    outline = {(25, y) for y in range(15, 26)} | {(x, 25) for x in range(16, 26)}
    assert walls <= outline
    assert len(outline - walls) == 2 * 4
    for (left, top), (right, bottom) in find_gateways(sheet):
        assert left == right in (25, 38) or top == bottom in (25, 38)


def test_a_pass_on_a_seam_has_a_gateway_on_each_side():
    sheet = in_warzone(meadow(("m", 39, 0, 40, 27), ("m", 39, 36, 40, 63)), mirror="x", full_canvas=True)
    assert sorted(find_gateways(sheet)) == [((39, 28), (39, 35)), ((40, 28), (40, 35))]


def test_a_gateway_that_misses_the_walls_of_a_slanting_gap_is_no_longer_than_that():
    ys, xs = np.indices((40, 40))
    wall = (abs(xs - ys) <= 1) & (abs(xs - 20) > 3)
    assert line_through(20, 20, ~wall, gap_cells=8) == ((16, 20), (24, 20))


def test_gateways_of_the_authors_own_or_none():
    zones = [{"id": "gate", "role": "gateway", "from": [1, 11], "to": [1, 11]}]
    assert find_gateways(in_warzone(walled_valley(), mirror="rot180", zones=zones)) == [((1, 11), (1, 11))]
    assert find_gateways(in_warzone(walled_valley(), mirror="rot180", gateways=False)) == []


def test_on_open_ground_the_defences_face_the_enemy():
    walls = [item for item in in_warzone(meadow()).objects_of("Wall", "Hardpoint") if item.player == 1]
    assert len(walls) >= 12
    assert all(item.x > 18 for item in walls)


def test_a_base_is_kept_until_its_game_or_its_ground_changes():
    sheet = in_warzone(meadow())
    assert with_bases(sheet) is sheet
    other = with_bases(for_engine(sheet, "0ad"))
    assert {thing.base_for for thing in (*other.objects, *other.units)} == {None, "0ad"}
    x, y = sheet.cell_under(sheet.objects_of("Factory")[0])
    tiles = sheet.tiles.copy()
    tiles[y, x] = Tile.WATER
    refitted = with_bases(sheet.with_fields(tiles=tiles))
    assert (owned(refitted, 1)["Factory"], solid_cells(refitted)[y, x]) == (2, False)


@settings(max_examples=30)
@given(st.sampled_from([*EXACT_MIRRORS, Mirror.RADIAL3, Mirror.RADIAL6]), st.lists(patches, max_size=16))
def test_bases_are_equal_and_mirrored_and_close_nothing(mirror, drawn):
    strokes = [(paint, x, y, *((x + a, y + b) if is_wide else (x + b, y + a))) for paint, x, y, a, b, is_wide in drawn]
    home = ("g", 4, 22, 16, 34), ("S", 10, 28), ("O", 6, 24), ("S", 50, 52), ("O", 54, 56)
    grid = stroked(np.full((SIDE, SIDE), "g"), *strokes, *home)
    sheet = in_warzone(grid, mirror=mirror, full_canvas=mirror is not Mirror.NONE and not mirror.is_radial)
    bare = sheet.without_bases()
    assume(len(sheet.starts) > 1 and judge(bare).ok)
    assert all(owned(sheet, start.player) == owned(sheet, 1) for start in sheet.starts)
    assert owned(sheet, 1)["Truck"]
    before, after = (sheet.drivable & ~solid_cells(state) for state in (bare, sheet))
    assert ndimage.label(after)[1] == ndimage.label(before)[1]
    assert sheet.symmetry.holds(after)
    as_the_authors = [{key: raw[key] for key in raw if key != "baseFor"} for raw in sheet.field("objects")]
    rules = {finding.rule for finding in judge(sheet.with_fields(objects=as_the_authors)).findings}
    assert not rules & {"footprint-blocked", "pin-walled-in", "pin-on-impassable", "game-limit"}


def test_a_cramped_base_does_not_spill_into_the_enemys():
    walls = ("m", 0, 0, 79, 27), ("m", 0, 37, 79, 63), ("m", 0, 0, 27, 63), ("m", 52, 0, 79, 63)
    sheet = in_warzone(stroked(np.full((64, 80), "g"), *walls, ("S", 32, 32), ("S", 44, 32)), unequal_starts=True)
    columns = {player: [item.x for item in sheet.objects if item.player == player] for player in (1, 2)}
    assert max(columns[1]) <= 38 < min(columns[2])
