import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from maptools.grid.arrays import cells_of, cells_under
from maptools.grid.mirror import Mirror
from maptools.grid.noise import Noise
from maptools.grid.scatter import scatter
from maptools.sheet.props import props_at
from tests.strategies import randoms

mirrors = st.sampled_from(Mirror)


@given(randoms, mirrors, st.sampled_from([40, 41]))
def test_every_copy_gets_the_same_things_and_all_on_allowed_cells(random, mirror, side):
    allowed = random.random((side, side)) < 0.97
    spots = scatter(Noise("seed", mirror), "trees", allowed, 0.7, stray_cells=0.4)
    props = props_at(spots, [str(number) for number in range(len(spots))])
    assert props
    assert all(allowed[y, x] for prop in props for x, y in cells_under(prop.x, prop.y))
    for number, position in enumerate(spots.positions.tolist()):
        images = np.array([(prop.x, prop.y) for prop in props if prop.type == str(number)])
        orbit = np.array(mirror.orbit(*position, allowed.shape))
        assert len(images) == len(orbit)
        assert abs(images[:, None] - orbit).max(axis=2).min(axis=0).max() < 0.011


@given(randoms, mirrors)
def test_barring_some_cells_only_takes_spots_away(random, mirror):
    noise = Noise("seed", mirror)
    everywhere = scatter(noise, "trees", np.ones((40, 40), bool), 0.5, stray_cells=0.3)
    fewer = scatter(noise, "trees", random.random((40, 40)) < 0.95, 0.5, stray_cells=0.3)
    assert set(props_at(fewer, fewer.choose("abc"))) <= set(props_at(everywhere, everywhere.choose("abc")))


def test_a_limit_keeps_those_of_the_highest_priority():
    priority = np.zeros((20, 20), int)
    priority[5] = 1
    spots = scatter(Noise("seed", Mirror.X), "trees", np.ones((20, 20), bool), priority=priority).at_most(21)
    assert sorted(spots.cells.tolist()) == [[x, 5] for x in range(10)]


def test_chances_are_even_and_unrelated():
    cells = cells_of(np.ones((200, 200), bool))
    first, second = (Noise("seed", Mirror.NONE).chances(purpose, cells) for purpose in "ab")
    assert np.histogram(first, 10, (0, 1))[0] == pytest.approx(4000, rel=0.06)
    for other in (second, np.roll(first, 1), np.roll(first, 200)):
        assert abs(np.corrcoef(first, other)[0, 1]) < 0.02
