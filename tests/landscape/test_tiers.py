import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from maptools.grid.arrays import dilate_octagon
from maptools.grid.components import Components
from maptools.grid.distance import distance_to
from maptools.grid.mirror import EXACT_MIRRORS, Mirror
from maptools.landscape.passes import Tiers, apply_passes
from maptools.movement.network import Network
from maptools.sheet.asymmetry import asymmetries
from maptools.sheet.tiles import tiles_for
from tests.kit import among, sheet_of, stroked
from tests.landscape.maps import assert_plays_as_before, layouts, valley, valley_sheet


def tiered(sheet, **options):
    return apply_passes(sheet, [Tiers(**options)])


@given(layouts(), st.sampled_from([None, None, 6.0]))
def test_any_layout_plays_as_it_was_painted(flat, clamp):
    raised = tiered(flat, clamp=clamp)
    assert_plays_as_before(flat, raised)
    assert (raised.tiles == tiles_for(raised.levels, raised.terrain, raised.game)).all()
    assert (raised.levels <= np.maximum(flat.levels, clamp or np.inf)).all()
    assert (raised.terrain == flat.terrain).all()
    assert not asymmetries(raised, flat.declared_mirror.exact)


@given(layouts(), st.sampled_from([0.5, 3.2, 3.5]))
def test_a_clamp_under_the_walk_cap_makes_no_cliff(flat, clamp):
    raised = tiered(flat, clamp=clamp)
    assert (tiles_for(raised.levels, raised.terrain, raised.game) == flat.tiles).all()
    assert (raised.tiles == flat.tiles).all()
    assert (raised.levels <= np.maximum(flat.levels, clamp)).all()


@pytest.mark.parametrize("seed", "abc")
def test_mountains_are_ranges_toward_the_rim_and_bases_are_level(seed):
    flat = valley_sheet()
    raised = tiered(flat, seed=seed)
    peaks = Components(raised.levels > 3.5)
    assert 0.05 < peaks.mask.mean() < 0.3
    assert peaks.sizes[1:].min() >= 40
    assert peaks.mask[32:-32, 32:-32].mean() < peaks.mask.mean() / 2
    assert (raised.heights == flat.heights)[flat.radius_mask(flat.starts, 6)].all()


@pytest.mark.parametrize("mode", [mode for mode in EXACT_MIRRORS if mode is not Mirror.NONE])
def test_the_seam_is_no_steeper_than_the_rest(mode):
    grid = stroked(np.full((160, 160), "g"), ("S", 30, 60), ("O", 30, 68))
    levels = tiered(sheet_of(grid, mirror=mode, full_canvas=True)).levels
    part = mode.painted_part(levels.shape)
    steps = np.concatenate([abs(np.diff(levels, axis=axis)).ravel() for axis in (0, 1)])
    seam = np.concatenate([np.diff(part, axis=axis).ravel() for axis in (0, 1)])
    assert steps[seam].mean() < 2 * steps.mean()


def test_a_large_map_keeps_the_same_promises():
    grid = stroked(np.full((321, 161), "g"), ("m", 80, 0, 84, 200), ("S", 30, 40), ("O", 90, 40), ("o", 5, 310, 8, 313))
    flat = sheet_of(grid, mirror="rot180")
    raised = tiered(flat)
    assert (flat.drivable & ~raised.drivable).mean() > 0.05
    assert_plays_as_before(flat, raised)
    assert not asymmetries(raised, flat.declared_mirror.exact)


def test_a_painted_mountain_grows_peaks():
    flat = sheet_of(stroked(valley(), ("m", 4, 60, 24, 120)), mirror="rot180")
    dilate = (tiered(flat).levels - flat.levels)[among(flat.paint, "m")]
    assert dilate.max() > 3
    assert dilate.std() > 1


def test_the_land_round_a_plateau_stays_below_it():
    flat = sheet_of(stroked(valley(), ("p", 6, 90, 22, 110), ("u", 23, 98, 27, 102)), mirror="rot180")
    plateau = among(flat.paint, "p")
    surround = dilate_octagon(plateau, 10) & (flat.levels == 0.1)
    assert tiered(flat).levels[surround].max() < flat.levels[plateau].min() - 0.5


@pytest.mark.parametrize("seed", "abcd")
def test_a_painted_flank_stays_open(seed):
    wall = [("m", 70, 14, 74, 60), ("m", 70, 66, 74, 127)]
    pins = [("S", 30, 63), ("O", 30, 72), ("S", 114, 63), ("O", 114, 72)]
    raised = tiered(sheet_of(stroked(np.full((128, 145), "g"), *wall, *pins)), seed=seed)
    without_the_gate = raised.drivable.copy()
    without_the_gate[61:66, 70:75] = False
    ground = Network(raised, open_cells=without_the_gate)
    assert len({ground.land_of(start) for start in raised.starts}) == 1


def test_a_village_stays_on_level_ground():
    flat = sheet_of(stroked(valley(), ("V", 14, 110)), mirror="rot180")
    houses = flat.radius_mask([prop for prop in flat.props if prop.type == "House"], 1.5)
    assert houses.any()
    assert (tiered(flat).heights == flat.heights)[houses].all()


@pytest.mark.parametrize("seed", "abc")
def test_on_a_map_with_high_ground_a_resource_stays_on_its_step(seed):
    grid = stroked(valley(), ("p", 22, 28, 38, 52), ("u", 28, 53, 32, 56), ("m", 0, 110, 30, 116), ("O", 8, 104))
    before = sheet_of(grid, mirror="rot180")
    after, near = tiered(before, seed=seed), before.radius_mask(before.resources, 3)
    assert (after.heights[near] == before.heights[near]).all()
    assert (after.heights > before.heights).mean() > 0.3


@pytest.mark.parametrize("seed", "abc")
def test_a_resource_keeps_level_ground_on_any_map(seed):
    flat = sheet_of(stroked(valley(), ("O", 8, 104), ("O", 10, 10), ("O", 4, 60)), mirror="rot180")
    assert (tiered(flat, seed=seed).heights == flat.heights)[flat.radius_mask(flat.resources, 4)].all()


def test_ore_in_a_range_gets_a_pass_and_a_pond_keeps_its_shore():
    plain = tiered(valley_sheet())
    y, x = np.unravel_index(distance_to(plain.drivable)[:, :56].argmax(), (128, 56))
    assert distance_to(plain.drivable)[y, x] > 10
    mined = tiered(sheet_of(stroked(valley(), ("o", x, y, x, y)), mirror="rot180"))
    assert Network(mined).reach(mined.starts)[y, x]
    flooded = tiered(sheet_of(stroked(valley(), ("w", x, y, x, y)), mirror="rot180"))
    assert flooded.drivable[dilate_octagon(flooded.water, 3) & ~flooded.water].all()


def test_a_large_map_keeps_a_route_that_is_too_narrow_for_its_blocks():
    wall = [("m", 150, 0, 152, 15), ("m", 150, 18, 152, 290)]
    flat = sheet_of(stroked(np.full((310, 310), "g"), *wall, ("S", 20, 20), ("S", 290, 20)))
    assert_plays_as_before(flat, tiered(flat))


def test_the_lowest_clamp_keeps_the_painted_heights():
    assert (tiered(sheet := valley_sheet(), clamp=0.1).heights == sheet.heights).all()
