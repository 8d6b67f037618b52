"""Layouts to raise land on, and the promises that tiers makes about any of them."""

from collections import Counter

import numpy as np
from hypothesis import strategies as st

from maptools import judge
from maptools.grid.arrays import dilate
from maptools.movement.network import Network
from tests.kit import among, sheet_of, stroked
from tests.strategies import randoms, symmetries

SIDE = 112


def valley():
    """The left half of a map with room for mountains: a river, a road to a bridge, ore, a wood and a few pins."""
    river = [("w", 59, 0, 63, 127), ("r", 30, 62, 58, 65), ("b", 59, 62, 63, 65)]
    features = [("o", 36, 80, 40, 84), ("f", 44, 40, 52, 48), ("S", 30, 44), ("O", 32, 34), ("U", 40, 100)]
    return stroked(np.full((128, 64), "g"), *river, *features)


def valley_sheet(**options):
    return sheet_of(valley(), mirror="rot180", **options)


@st.composite
def layouts(draw):
    """A sheet in any mirror mode, open enough for mountains, with walls, lakes, high ground and pins anywhere."""
    random, symmetry, side = draw(randoms), draw(symmetries), SIDE + draw(st.integers(0, 1))
    grid = np.full((side, side), "g")
    for letter in random.choice(list("mmwwhlfdskoctrip"), random.integers(0, 9)):
        (x, y), long, short = random.integers(0, side, 2), random.integers(4, 50), random.integers(1, 12)
        width, height = random.permutation([long, short])
        grid[y : y + height, x : x + width] = letter
        if letter == "p":
            grid[y : y + 3, x + width : x + width + 4] = "u"
    ys, xs = np.nonzero(symmetry.painted_part(grid.shape))
    for letter in "SO" * (1 + (symmetry == "none")) + random.choice(["", "U", "S", "V"]):
        spot = random.integers(len(xs))
        grid[max(ys[spot] - 3, 0) : ys[spot] + 4, max(xs[spot] - 3, 0) : xs[spot] + 4] = "g"
        grid[ys[spot], xs[spot]] = letter
    cell_m = draw(st.sampled_from([20, 5, 80]))
    return sheet_of(grid, mirror=symmetry, full_canvas=symmetry != "none", metres_per_cell=cell_m)


def faults(sheet):
    report = judge(sheet)
    return Counter(finding.rule for finding in (*report.errors, *report.warnings))


def assert_plays_as_before(flat, raised):
    assert (raised.heights >= flat.heights).all()
    shores = dilate(flat.water, corners=True)
    assert (raised.heights == flat.heights)[among(flat.paint, "lbpu") | shores].all()
    assert (raised.tiles == flat.tiles)[~flat.drivable].all()
    kept = flat.drivable & among(flat.paint, "raqtockbuhi")
    assert raised.drivable[kept | (flat.drivable & shores)].all()
    before, after = Network(flat), Network(raised)
    for start in flat.starts:
        old, new = before.search([start]), after.search([start])
        reached = np.isfinite(old.distance)
        assert np.isfinite(new.distance)[kept & reached].all()
        assert np.isfinite(new.distance).sum() >= 0.62 * reached.sum()
        assert all(after.travel(new, other) <= 1.125 * before.travel(old, other) for other in flat.starts)
        assert all(np.isfinite(after.travel(new, pin)) == np.isfinite(before.travel(old, pin)) for pin in flat.objects)
    oils = flat.objects_of("Oil")
    assert after.travel_to_nearest(flat.starts, oils) == before.travel_to_nearest(flat.starts, oils)
    assert faults(raised) - faults(flat) == {}
