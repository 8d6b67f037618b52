"""A small edit leaves the landscape as it was, beyond 24 cells from the edit and its images."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from maptools.grid.arrays import cells_of, dilate_octagon
from maptools.grid.mirror import EXACT_MIRRORS, Mirror
from maptools.grid.noise import Noise
from maptools.landscape.geology import Geology
from maptools.landscape.valleys import main_routes
from maptools.movement.network import Network
from maptools.sheet.records import Biome
from tests.kit import build_landscape, sheet_of, stroked
from tests.strategies import randoms

REACH_CELLS = 24
STAYS_IN_REACH = "hkocrtipO"  # a range that covers one of these must open a pass to it, however long


def countryside(random, mirror, side):
    grid = np.full((side, side), "g")
    cells = cells_of(mirror.painted_part(grid.shape))
    for letter in "fwmdpi":
        (x, y), (width, height) = random.choice(cells), random.integers(4, 20, 2)
        grid[y : y + height, x : x + width] = letter
    for x, y in random.choice(cells, 2 if mirror is Mirror.NONE else 1):
        grid[max(y - 4, 0) : y + 5, max(x - 4, 0) : x + 5] = "g"
        grid[y, x] = "S"
    return grid


def routes(sheet):
    return main_routes(Network(sheet), Geology(Noise(sheet.id, sheet.mirror), sheet.shape))


def assert_alike_far_from(edit, before, after):
    xs, ys = before.declared_mirror.images(*cells_of(edit).T, before.shape)
    rows, columns = np.indices(before.shape)
    far = np.hypot(columns[..., None] - xs.ravel(), rows[..., None] - ys.ravel()).min(axis=-1) > REACH_CELLS
    assert far.mean() > 0.1
    for layer in ("heights", "tiles", "terrain"):
        assert (getattr(before, layer) == getattr(after, layer))[far].all(), layer
    assert not [prop for prop in set(before.props) ^ set(after.props) if far[round(prop.y), round(prop.x)]]


@settings(max_examples=20)
@given(
    randoms,
    st.sampled_from([*EXACT_MIRRORS, Mirror.RADIAL3, Mirror.RADIAL5, Mirror.RADIAL6]),
    st.sampled_from(Biome),
)
def test_a_dab_of_any_paint_changes_only_its_surroundings(random, mirror, biome):
    grid = countryside(random, mirror, 144)
    options = {"mirror": mirror, "full_canvas": mirror in EXACT_MIRRORS[1:], "biome": biome}
    letter = random.choice(list("gwmfdsnl" + STAYS_IN_REACH))
    x, y = random.choice(cells_of(mirror.painted_part(grid.shape)))
    edit = np.zeros(grid.shape, bool)
    edit[y : y + 2, x : x + 2] = True
    flat, edited = sheet_of(grid, **options), sheet_of(np.where(edit, letter, grid), **options)
    assume((routes(flat) == routes(edited)).all())
    before = build_landscape(flat)
    in_a_range = dilate_octagon(before.cliffs & ~flat.cliffs, 2)[y, x]
    assume(not (in_a_range and letter in STAYS_IN_REACH))
    assert_alike_far_from(edit, before, build_landscape(edited))


@pytest.mark.parametrize("letter", "wmf")
def test_a_large_map_with_more_forest_than_the_budget_is_as_local(letter):
    grid = stroked(np.full((320, 160), "g"), ("f", 90, 60, 159, 260), ("S", 70, 100), ("O", 70, 92))
    flat = sheet_of(grid, mirror="x")
    before = build_landscape(flat)
    assert len(before.props) > 2500
    y, x = np.unravel_index(before.heights[:, :160].argmax(), grid.shape)
    edit = np.zeros(before.shape, bool)
    edit[y, x] = True
    assert_alike_far_from(edit, before, build_landscape(sheet_of(np.where(edit[:, :160], letter, grid), mirror="x")))
