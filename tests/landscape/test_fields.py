import numpy as np
import pytest
from hypothesis import given
from scipy import ndimage

from maptools.grid.fields import CoarseGrid, blur, limit_slope, magnify
from maptools.grid.mirror import Mirror
from maptools.grid.noise import Noise
from tests.strategies import randoms, symmetries


@given(randoms)
def test_the_slope_limit_matches_brute_force(random):
    field = random.integers(0, 40, random.integers(1, 9, 2)) / 4
    ys, xs = np.indices(field.shape)
    expected = [(field + 0.5 * (abs(ys - y) + abs(xs - x))).min() for y, x in np.ndindex(field.shape)]
    assert limit_slope(field, 0.5).ravel().tolist() == expected


@pytest.mark.parametrize("spread", [1, 3, 9])
def test_the_blur_is_near_a_gaussian(spread):
    disc = np.hypot(*np.indices((121, 121)) - 60) < 12
    assert abs(blur(disc, spread) - ndimage.gaussian_filter(disc.astype(float), spread)).max() < 0.03


def test_magnifying_keeps_a_slope_and_its_centre():
    ramp = np.tile(np.arange(-5, 6, dtype=np.float32), (11, 1))
    assert magnify(ramp, 3, (4, 20))[0] == pytest.approx((np.arange(20) - 9.5) / 3, abs=1e-5)


@pytest.mark.parametrize("side", [300, 301, 302, 303])
def test_blocks_have_the_symmetry_of_the_map(side):
    mask = Mirror.ROT90.mirror(np.random.default_rng(0).random((side, side)) < 0.1)
    assert Mirror.ROT90.holds(CoarseGrid.over(mask.shape).share(mask))


@given(symmetries)
def test_waves_are_symmetric_and_of_unit_strength(symmetry):
    waves = Noise("seed", symmetry).waves("test", 12, CoarseGrid((201, 201), 1))
    assert abs(waves - symmetry.mirror(waves)).max() < 1e-4
    assert waves.std() == pytest.approx(1, abs=0.2)
