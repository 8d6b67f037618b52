"""The fine surface keeps who can pass and the symmetry, and looks as it should."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

from maptools.scene.figures import place_scenery
from maptools.scene.lattice import Lattice
from maptools.scene.mesh import GroundMesh, mesh_lattice
from maptools.scene.models import standard_models
from maptools.scene.outlines import smooth_outline
from maptools.scene.overview import overview_of
from maptools.scene.surface import FineSurface
from maptools.sheet.props import FAMILIES
from tests.export.kit import valley
from tests.kit import ROOT, build_landscape, meadow, sheet_of, stroked, west_half
from tests.strategies import masks, paintings, randoms, symmetries

ZOOM = 6
CENTRES = np.s_[::ZOOM, ::ZOOM]


def fine(sheet, zoom=ZOOM):
    """With a sample on the centre of every cell."""
    extent = sheet.height - 1, sheet.width - 1
    return FineSurface(sheet, Lattice.spanning([zoom * cells + 1 for cells in extent], extent))


@st.composite
def sheets(draw):
    sheet = sheet_of(draw(paintings()), mirror=draw(symmetries), metres_per_cell=draw(st.sampled_from([5, 20, 80])))
    return build_landscape(sheet) if draw(st.booleans()) else sheet


@given(masks())
def test_an_outline_keeps_every_cell_on_its_side(mask):
    assert np.array_equal(smooth_outline(mask) > 0, mask)


@settings(max_examples=30)
@given(sheets())
def test_every_way_stays_open_and_water_stays_where_it_is(sheet):
    levels = fine(sheet).levels
    assert np.array_equal(levels[CENTRES] < 0, sheet.water)
    assert np.allclose(levels[CENTRES][sheet.water], sheet.levels[sheet.water], atol=1e-4)
    beaches = ndimage.binary_dilation(sheet.water, np.ones((7, 7))) & (sheet.cell_m < 20)
    assert abs(levels[CENTRES] - sheet.levels)[sheet.drivable & ~beaches].max(initial=0) < 1e-4
    for ground, is_open in ((levels, sheet.drivable), (levels.T, sheet.drivable.T)):
        ways = (is_open[:, :-1] & is_open[:, 1:]).repeat(ZOOM, axis=1)
        assert (ground[::ZOOM, 1:][ways] >= 0).all()
        assert abs(np.diff(ground[::ZOOM])[ways] * ZOOM).max(initial=0) <= sheet.game.ground.max_slope + 1e-3


def heights_only_lands(sheet):
    """Labels of the dry cells that gentle slopes join. A level rim or a lava field blocks by its tile alone."""
    links = np.zeros((2 * sheet.height - 1, 2 * sheet.width - 1), bool)
    links[::2, ::2] = ~sheet.water
    links[1::2, ::2] = abs(np.diff(sheet.levels, axis=0)) <= sheet.game.ground.max_slope
    links[::2, 1::2] = abs(np.diff(sheet.levels, axis=1)) <= sheet.game.ground.max_slope
    return ndimage.label(links)[0][::2, ::2]


def merges(fine_ground, lands, sheet):
    """Whether connected fine ground joins open cells of different lands."""
    pairs = np.unique([ndimage.label(fine_ground)[0][CENTRES][sheet.drivable], lands[sheet.drivable]], axis=1)
    return np.bincount(pairs[0], minlength=2)[1:].max() > 1


@settings(max_examples=30)
@given(sheets())
def test_no_new_way_opens(sheet):
    surface = fine(sheet)
    dry, slope = surface.levels >= 0, np.hypot(*np.gradient(surface.levels)) * ZOOM
    gentle = ndimage.binary_erosion(dry & (slope <= sheet.game.ground.max_slope), border_value=1)  # half a cell wide
    assert not merges(gentle, heights_only_lands(sheet), sheet)
    assert not merges(dry, ndimage.label(~sheet.water)[0], sheet)
    assert not merges(dry & (surface.coverage(~sheet.drivable) < 127), ndimage.label(sheet.drivable)[0], sheet)


@settings(max_examples=15)
@given(sheets(), st.integers(20, 90))
def test_it_is_exactly_as_symmetric_as_the_sheet_and_its_masks_sum_to_white(sheet, rows):
    shape = rows, rows if sheet.width == sheet.height else rows + 7
    surface = FineSurface(sheet, Lattice.spanning(shape, sheet.shape))
    weights = list(surface.masks().values())
    assert all(sheet.symmetry.holds(layer) for layer in (surface.levels, *surface.colours, *weights))
    assert (np.sum(weights, axis=0) == 255).all()


@settings(max_examples=15)
@given(sheets())
def test_a_cells_own_terrain_has_the_most_weight_at_its_centre(sheet):
    weights = fine(sheet, 2).masks()
    codes = np.array([sheet.game.code(name) for name in weights])
    heaviest = codes[np.argmax(list(weights.values()), axis=0)][::2, ::2]
    assert np.array_equal(heaviest[~sheet.cliffs], sheet.terrain[~sheet.cliffs])


def test_the_surface_is_the_same_at_any_size_and_has_no_seams_between_tiles():
    coarse, finer = fine(valley(), 2), fine(valley(), 6)
    assert np.allclose(coarse.levels, finer.levels[::3, ::3], atol=1e-3)


@pytest.mark.parametrize("paint", "wpr")
@pytest.mark.parametrize("slant", [1, 2, 3])
def test_a_slanting_edge_has_no_staircase(paint, slant):
    ys, xs = np.indices((40, 60))
    surface = fine(sheet_of(np.where(slant * (ys - 20) > xs - 30, paint, "g")), 8)
    inside = {"w": surface.levels < 0, "p": surface.levels > 0.85}.get(paint)
    edge = (surface.masks()["road"] > 127 if inside is None else inside).argmax(axis=0)[140:330] / 8
    wobble = (edge - np.arange(len(edge)) / 8 / slant).std()
    assert wobble < (0.13 if paint == "p" else 0.1), "copied cells give about 0.3, and a cliff is frayed on purpose"


def test_a_painted_mountain_has_ridges_and_gullies():
    ys, xs = np.indices((48, 48))
    levels = fine(sheet_of(np.where(np.hypot(xs - 24, ys - 24) < 14, "m", "g"))).levels
    angles = np.linspace(0, 2 * np.pi, 200)
    ring = ndimage.map_coordinates(levels, ZOOM * (24 + 10 * np.array([np.sin(angles), np.cos(angles)])), order=1)
    assert np.ptp(ring) > 1.5
    assert ((ring[1:-1] > ring[:-2]) & (ring[1:-1] > ring[2:])).sum() >= 8


def tone(surface, x, y):
    return surface.colours[:, ZOOM * (y - 2) : ZOOM * (y + 2), ZOOM * (x - 2) : ZOOM * (x + 2)].mean(axis=(1, 2))


@pytest.mark.parametrize("biome", ["temperate", "desert", "snow"])
def test_each_step_shows_against_the_one_below(biome):
    surface = fine(
        build_landscape(sheet_of(meadow(("p", 22, 4, 57, 50), ("j", 30, 10, 49, 24)), biome=biome), clamp=0.2)
    )
    tones = np.array([tone(surface, 40, y) for y in (17, 38, 58)])
    assert np.linalg.norm(np.diff(tones, axis=0), axis=1).min() > 15


def test_it_takes_the_looks_of_the_maps_game():
    sheet = sheet_of(meadow(), game=ROOT / "examples/fenland/game.toml")
    swamp = sheet.replace(terrain=stroked(sheet.terrain, (sheet.game.code("swamp"), 30, 20, 50, 40)))
    shown = tone(fine(swamp), 40, 30)
    assert shown / shown.sum() == pytest.approx(np.divide(sheet.game.look("swamp"), 372), abs=0.01)


def test_a_painted_wood_is_full_of_trees_that_no_other_ground_has():
    for biome, trees in (("temperate", {"Oak", "Pine", "Birch"}), ("snow", {"SnowPine"})):
        sheet = valley(biome)
        scenery, wooded = place_scenery(sheet, fine(sheet).noise), sheet.mask("forest")
        dark = [figure for figure in scenery.figures if figure.model.endswith((" wood", " thicket"))]
        assert {figure.model.split()[0] for figure in dark} <= trees
        assert all(wooded[round(figure.y), round(figure.x)] for figure in dark)
        assert len(dark) > 0.9 * wooded.sum()


def test_a_bridge_has_a_parapet_on_each_side():
    sides = place_scenery(valley(), fine(valley()).noise).bridges
    assert {(side.x, side.y) for side in sides} == {(x, y) for x in range(36, 44) for y in (29.75, 33.25)}


def test_every_prop_has_a_model_whose_faces_look_outward():
    models = standard_models()
    assert FAMILIES.keys() <= models.keys()
    for name in ("Crate", "Boulder", "House", "Bush"):
        for part in models[name]:
            assert ((part.triangles.mean(axis=1) - (0, 0.1, 0)) * part.normals).sum(axis=1).min() > 0


@settings(max_examples=20)
@given(randoms, st.integers(1, 5), st.integers(1, 5), st.integers(0, 300))
def test_a_mesh_has_no_cracks_and_keeps_to_its_budget(random, width, height, budget):
    lattice = mesh_lattice((height, width), 100)
    levels = (random.random(lattice.shape) ** 12).astype(np.float32)
    mesh = GroundMesh.of(levels, lattice, budget)
    vertices, triangles = mesh.vertices, mesh.triangles
    assert len(vertices) <= max(budget, (width + 1) * (height + 1))
    edges = {(int(a), int(b)) for corners in triangles for a, b in zip(corners, np.roll(corners, 1), strict=True)}
    lone = vertices[np.array([edge for edge in edges if edge[::-1] not in edges])].mean(axis=1)
    assert (np.isin(lone[:, 0], (0, width)) | np.isin(lone[:, 2], (0, height))).all()
    xs, ys, zs = (vertices[triangles] * np.array([0.2, 0.3, 0.5])[:, None]).sum(axis=1).T
    assert np.allclose(mesh.levels_at(xs - 0.5, zs - 0.5), ys, atol=1e-5)


def test_an_overview_of_a_very_large_map_keeps_everything_in_its_place(monkeypatch):
    sheet = sheet_of(meadow(("p", 40, 8, 59, 19)), zones=[{"id": "a", "from": [8, 4], "to": [15, 7]}])
    assert overview_of(sheet) is sheet
    monkeypatch.setattr("maptools.scene.overview.MAX_CELLS", 20 * 16)
    small = overview_of(sheet)
    assert (small.shape, small.cell_m, small.zones[0][2:]) == ((16, 20), 80, (2, 1, 3, 1))
    assert [(start.x + 0.5) * 80 for start in small.starts] == [(start.x + 0.5) * 20 for start in sheet.starts]
    assert fine(small).levels[ZOOM * 3, ZOOM * 12] * 80 == pytest.approx(sheet.heights[14, 50])


def test_what_a_map_file_places_leaves_the_ground_symmetric_and_is_clear_of_thickets():
    placed = {"objects": [{"type": "Oil", "at": [58, 18]}], "units": [{"type": "Tank", "player": 2, "at": [54, 12]}]}
    sheet = sheet_of(west_half(("m", 18, 2, 28, 12), ("f", 14, 38, 30, 56)), mirror="rot180", **placed)
    surface = fine(sheet, 2)
    assert np.array_equal(surface.levels, surface.levels[::-1, ::-1])
    woods = np.array([(figure.x, figure.y) for figure in place_scenery(sheet, surface.noise).woods])
    assert min(np.hypot(*(woods - place).T).min() for place in ((58, 18), (54, 12))) > 1
