"""Random masks and paintings for property tests."""

import numpy as np
from hypothesis import strategies as st

from maptools.grid.mirror import EXACT_MIRRORS

symmetries = st.sampled_from(EXACT_MIRRORS)
randoms = st.integers(0, 2**32 - 1).map(np.random.default_rng)


@st.composite
def masks(draw, most=14):
    shape = draw(st.integers(1, most)), draw(st.integers(1, most))
    return draw(randoms).random(shape) < draw(st.sampled_from([0.6, 0.75, 0.9]))


@st.composite
def paintings(draw, paints="gdsnfkoctraqbwehlmipujz", dots="SOUTD", side=None):
    """A square of overlapping rectangles of paint, with small dots on it."""
    random, side = draw(randoms), side or draw(st.integers(9, 30))
    grid = np.full((side, side), "g")
    for letters, count, most in ((paints, 14, side // 2), (dots, 5 * bool(dots), 3)):
        for _ in range(count):
            (x, y), (width, height) = random.integers(0, side, 2), random.integers(1, most + 1, 2)
            grid[y : y + height, x : x + width] = random.choice(list(letters))
    return grid
