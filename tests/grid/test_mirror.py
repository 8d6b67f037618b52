import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from maptools.grid.mirror import Mirror
from tests.kit import drawn
from tests.strategies import randoms, symmetries


@pytest.mark.parametrize(
    ("mode", "whole"),
    [
        ("rot180", "abdc cdba"),
        ("x", "abba cddc"),
        ("y", "ab cd cd ab"),
        ("xy", "abba cddc cddc abba"),
        ("rot90", "abca cddb bddc acba"),
        ("diag", "ac cd"),
        ("antidiag", "ab ca"),
        ("octant", "acca cddc cddc acca"),
    ],
)
def test_each_mode_unfolds_its_part(mode, whole):
    assert (Mirror(mode).unfold(drawn("ab cd")) == drawn(whole)).all()


def test_on_a_middle_line_the_leftmost_then_topmost_cell_decides():
    grid = drawn("abc def ghi")
    assert (Mirror.ROT180.mirror(grid) == drawn("abg ded gba")).all()
    assert (Mirror.ROT90.mirror(grid) == drawn("ada ded ada")).all()


@given(symmetries, st.integers(1, 9), randoms)
def test_mirroring_gives_symmetry_and_keeps_the_painted_part(symmetry, side, random):
    grid = random.integers(0, 99, (side, side))
    mirrored, part = symmetry.mirror(grid), symmetry.painted_part(grid.shape)
    assert symmetry.holds(mirrored)
    assert (mirrored[part] == grid[part]).all()
    assert symmetry.spread(part).all()


@pytest.mark.parametrize("transform", Mirror.OCTANT.transforms)
def test_grids_points_and_headings_move_together(transform):
    grid = np.arange(25).reshape(5, 5)
    x, y = transform.point(1, 0, grid.shape)
    assert transform.grid(grid)[y, x] == grid[0, 1]
    assert transform.inverse.point(x, y, grid.shape) == (1, 0)
    ahead = transform.point(2 + math.sin(0.5), 2 - math.cos(0.5), grid.shape)
    heading = math.radians(transform.heading(math.degrees(0.5)))
    assert ahead == pytest.approx((2 + math.sin(heading), 2 - math.cos(heading)))
