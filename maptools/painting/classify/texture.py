"""How grainy a painting is, and where it is flat."""

from dataclasses import dataclass

import numpy as np

from maptools.grid.arrays import Codes, Mask
from maptools.painting.pixels import thinned

FLAT_WITHIN_8BIT = 2
FLAT_WITHIN_GRAINS = 4.5
DITHER_8BIT = 6, 64
DITHERED_FROM_SHARE = 0.12
MAX_GRAIN_8BIT = 18.0
MAX_SOLID_GRAIN_8BIT = 4.0


@dataclass(frozen=True)
class Texture:
    """`grain` is a standard deviation in 8-bit units. `smooth` is the mean of the 3x3 pixels around each.

    A `flat` pixel is like all those around it but for grain, and a `solid` one is the same as them.
    """

    grain: float
    smooth: Codes
    flat: Mask
    solid: Mask


def measure_texture(colours: Codes, radius: int, max_grain: float = MAX_GRAIN_8BIT) -> Texture:
    """Of [y, x, RGB] pixels, by the range of their values within `radius` pixels to each side."""
    highest = lowest = colours
    for _ in range(radius):
        highest = _over_squares(np.maximum, highest)
        lowest = _over_squares(np.minimum, lowest)
    ranges = _largest_channel(highest - lowest)
    grain = measure_grain(colours)
    # Grain of brightness alone makes smaller steps than grain in each channel, but nearly as wide a range: one that
    # is under 2.8 sigmas a twelfth of the time.
    ordered = np.sort(thinned(ranges, 128), axis=None)
    grain = min(max(grain, int(ordered[len(ordered) // 12]) / 2.8), 3 * grain, max_grain)
    smooth = ((_over_squares(np.add, colours.astype(np.uint16)) + 4) // 9).astype(np.uint8)
    return Texture(
        grain,
        smooth,
        ranges <= FLAT_WITHIN_8BIT + FLAT_WITHIN_GRAINS * grain,
        (ranges == 0) & (grain < MAX_SOLID_GRAIN_8BIT),
    )


def measure_grain(pixels: Codes) -> float:
    """Most pixels have the same paint as the next but one, so the smaller steps between them are grain."""
    if pixels.shape[1] < 3:
        return 0.0
    left, middle, right = (thinned(pixels[:, x : pixels.shape[1] - 2 + x, :3], 128).astype(np.int16) for x in range(3))
    steps = np.sort(_largest_channel(np.abs(left - right)), axis=None)
    # The largest of three channels' steps is under 1.2 sigmas a sixth of the time.
    grain = int(steps[len(steps) // 6]) / 1.2
    # Dithering repeats its colours, so that many steps are zero. It shows as small jumps there and back.
    jumps = np.abs(middle - left) * (left == right)
    jumps = jumps[(jumps >= DITHER_8BIT[0]) & (jumps <= DITHER_8BIT[1])]
    if len(jumps) > DITHERED_FROM_SHARE * left.size:
        grain = max(grain, float(np.median(jumps)) / 3)
    return min(grain, MAX_GRAIN_8BIT)


def _largest_channel(values: np.ndarray) -> np.ndarray:
    return np.asarray(np.maximum(np.maximum(values[..., 0], values[..., 1]), values[..., 2]))


def _over_squares(combine: np.ufunc, values: np.ndarray) -> np.ndarray:
    padded = np.pad(values, ((1, 1), (1, 1), (0, 0)), mode="edge")
    rows = combine(combine(padded[:-2], padded[1:-1]), padded[2:])
    return np.asarray(combine(combine(rows[:, :-2], rows[:, 1:-1]), rows[:, 2:]))
