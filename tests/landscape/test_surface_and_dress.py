import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from maptools.grid.arrays import cells_under
from maptools.grid.mirror import Mirror
from maptools.landscape.passes import Dress, Surface, apply_passes
from maptools.sheet.asymmetry import asymmetries
from maptools.sheet.props import FAMILIES, Family, family_of
from maptools.sheet.records import Biome
from tests.kit import among, build_landscape, letters, sheet_of, stroked
from tests.landscape.maps import faults, layouts, valley_sheet
from tests.strategies import paintings, symmetries


@settings(max_examples=25)
@given(layouts(), st.sampled_from(Biome))
def test_surface_and_dress_change_only_the_look(flat, biome):
    built = build_landscape(flat.with_fields(biome=biome.value))
    assert (built.buildable == flat.buildable)[built.drivable].all()
    assert (built.terrain == flat.terrain)[among(flat.terrain, "raqwhltbco")].all()
    assert not among(built.terrain, "gf")[built.tiles == 3].any()
    assert not asymmetries(built, flat.declared_mirror.exact)
    assert not faults(built) - faults(flat)
    assert built.props[: len(flat.props)] == flat.props
    barred = built.water | among(built.paint, "raqtb") | built.ramps
    pins = np.array([(pin.x, pin.y) for pin in (*built.starts, *built.objects)])
    for prop in built.props[len(flat.props) :]:
        [(x, y)] = cells_under(prop.x, prop.y)
        assert not barred[y, x]
        assert prop.type in FAMILIES
        assert abs(pins - (prop.x, prop.y)).max(axis=1).min() > 2


@given(paintings(), symmetries)
def test_even_a_scribble_can_be_landscaped(grid, mode):
    flat = sheet_of(grid, mirror=mode, full_canvas=mode != "none")
    built = build_landscape(flat)
    assert not faults(built) - faults(flat)
    assert build_landscape(built).encoded == built.encoded


@pytest.mark.parametrize("letter", "gwml")
@pytest.mark.parametrize("shape", [(1, 1), (2, 90), (70, 70)])
def test_a_map_of_one_paint_is_no_trouble(letter, shape):
    flat = sheet_of(np.full(shape, letter))
    assert (build_landscape(flat).tiles == flat.tiles).all()


@pytest.mark.parametrize(
    ("biome", "ground", "absent", "tree"),
    [
        ("temperate", "gdskn", "x", "Oak"),
        ("desert", "sdkg", "nx", "Palm"),
        ("snow", "nk", "sx", "SnowPine"),
        ("volcanic", "xdkg", "sn", "DeadTree"),
    ],
)
def test_each_biome_has_its_own_ground_and_trees(biome, ground, absent, tree):
    built = build_landscape(valley_sheet(biome=biome))
    assert set(ground) <= set(letters(built.terrain).ravel())
    assert not among(built.terrain, absent).any()
    assert tree in {prop.type for prop in built.props}


def test_snow_lies_above_the_snow_line():
    built = build_landscape(valley_sheet(metres_per_cell=40))
    snow = among(built.terrain, "n")
    assert built.heights[snow].min() > 180
    assert snow[built.heights > 211].all()


def test_dress_follows_the_biome_that_surface_was_given():
    built = apply_passes(build_landscape(valley_sheet()), [Surface(biome=Biome.DESERT)])
    assert "Cactus" in {prop.type for prop in built.props}


def test_trees_gather_in_woods_and_thin_out_uphill():
    built = build_landscape(valley_sheet())
    trees = np.zeros(built.shape)
    for prop in built.props:
        trees[round(prop.y), round(prop.x)] += family_of(prop) is Family.TREE
    plots = trees.reshape(16, 8, 16, 8).sum(axis=(1, 3))
    assert plots.var() > 4 * plots.mean(), "an even scatter has a variance equal to its mean"
    assert trees[built.drivable & (built.levels > 2.3)].mean() < trees[built.drivable & (built.levels < 1)].mean() / 3


def test_a_large_forest_stays_within_the_budget():
    grid = stroked(np.full((200, 100), "f"), ("g", 10, 10, 60, 60), ("S", 20, 20), ("V", 45, 45))
    assert 2500 < len(apply_passes(sheet_of(grid, mirror="x"), [Dress()]).props) <= 3500


def test_dress_finds_a_symmetry_that_is_not_declared():
    undeclared = valley_sheet().with_meta(symmetry="none")
    assert not asymmetries(apply_passes(undeclared, [Dress()]), Mirror.ROT180)


def test_unmirrored_props_withdraw_the_symmetry_until_they_are_replaced():
    mirrored = apply_passes(valley_sheet(), [Dress()])
    unmirrored = apply_passes(mirrored, [Dress(mirror="none")])
    assert unmirrored.declared_mirror is Mirror.NONE
    assert [found.layer for found in asymmetries(unmirrored, Mirror.ROT180)] == ["props"]
    assert apply_passes(unmirrored, [Dress()]).encoded == mirrored.encoded
