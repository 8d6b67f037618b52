"""Seeded noise that has a map's symmetry, and no crease at its seams."""

import hashlib
import math
from dataclasses import dataclass

import numpy as np

from maptools.grid.arrays import Ints, Shape
from maptools.grid.fields import LEAST_BLUR, CoarseGrid, Field, blur, magnify
from maptools.grid.mirror import Mirror
from maptools.grid.transform import IDENTITY
from maptools.grid.turning import cross_fade_turned

KNOTS_A_WAVE = 4
# The standard deviation that uniform numbers are left with by the filter and the spline of `Noise.waves`.
_WAVE_DEVIATION = 0.068
_SPARE_KNOTS = 8
# The longer waves are taken out, so that every part of the map gets its share.
_LONG_WAVE_KNOTS = 1.5
_LONG_WAVE_SHARE = 0.6
_FIRST_OCTAVE_WEIGHT = 0.85
_OCTAVE_SHORTENING = 2.2
# The shift and the multiplier of each round of SplitMix64's mixing function.
_MIXING_ROUNDS = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB))
_GOLDEN_GAMMA = 0x9E3779B97F4A7C15
_CHANCE_BITS = 23  # few enough for single precision to hold exactly


@dataclass(frozen=True)
class Noise:
    """Each `purpose` draws its own numbers, from a standard hash that no library release can change.

    >>> from maptools.grid.mirror import Mirror
    >>> waves = Noise("seed", Mirror.X).waves("hills", 8, CoarseGrid((16, 16), 1))
    >>> np.allclose(waves, waves[:, ::-1], atol=1e-4)
    True
    """

    seed: str
    mirror: Mirror

    def uniform(self, purpose: str, shape: Shape) -> Field:
        """Independent numbers between 0 and 1, with no symmetry."""
        stream = hashlib.shake_128(f"{purpose}:{self.seed}".encode()).digest(2 * math.prod(shape))
        return (np.frombuffer(stream, "<u2").reshape(shape).astype(np.float32) + 0.5) / 2**16

    def chances(self, purpose: str, cells: Ints) -> Field:
        """A number between 0 and 1 for each row of (x, y), which is the same whichever other cells are listed."""
        key = int.from_bytes(hashlib.shake_128(f"{purpose}:{self.seed}".encode()).digest(8))
        xs, ys = cells.astype(np.uint64).T
        bits = ((ys << 32) | xs) * _GOLDEN_GAMMA + key
        for shift, multiplier in _MIXING_ROUNDS:
            bits ^= bits >> shift
            bits *= multiplier
        top_bits = (bits >> (64 - _CHANCE_BITS)).astype(np.float32)
        return np.asarray((top_bits + 0.5) / 2**_CHANCE_BITS)

    def waves(self, purpose: str, wavelength_cells: float, grid: CoarseGrid) -> Field:
        """Isotropic band-limited noise of about one wavelength, with a mean of 0 and a standard deviation near 1.

        The knots are symmetric, so the waves cross a seam as they do any other line. They are symmetric only to
        within rounding, or interpolation on a radial map: mirror whatever is made from them.
        """
        spacing = max(wavelength_cells / KNOTS_A_WAVE, 1)
        shape = tuple(2 * math.ceil(side / spacing / 2) + _SPARE_KNOTS for side in grid.fine_shape)
        # A wedge must reach as far as the corners.
        margin = math.ceil(shape[0] / math.sqrt(2)) - shape[0] // 2 if self.mirror.is_radial else 0
        images = (IDENTITY,) if self.mirror.is_radial else self.mirror.transforms
        drawn = self.uniform(purpose, tuple(side + 2 * margin for side in shape)) - 0.5
        knots = blur(sum((image.grid(drawn) for image in images[1:]), drawn), LEAST_BLUR)
        knots -= _LONG_WAVE_SHARE * blur(knots, _LONG_WAVE_KNOTS)
        if self.mirror.is_radial:
            turned = cross_fade_turned(knots, self.mirror, KNOTS_A_WAVE / 2, margin=margin, keep_variance=True)
            knots = np.pad(turned.astype(np.float32), margin)
        return magnify(knots / (_WAVE_DEVIATION * math.sqrt(len(images))), spacing / grid.step, grid.shape)

    def clouds(self, purpose: str, wavelength_cells: float, grid: CoarseGrid, octaves: int = 3) -> Field:
        """Fractal noise: octaves of `waves`, each shorter and fainter than the last."""
        field = np.zeros(grid.shape, np.float32)
        weight = _FIRST_OCTAVE_WEIGHT
        for octave in range(octaves):
            field += weight * self.waves(f"{purpose} {octave}", wavelength_cells, grid)
            wavelength_cells /= _OCTAVE_SHORTENING
            weight /= 2
        return field
