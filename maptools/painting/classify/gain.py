"""Flat-field correction: dividing out a vignette or broad shading, which unlike paint dims all paints alike.

The logarithm of the gain is a polynomial in x and y, fitted to the brightness ratios of pairs of probes in one paint.
"""

import numpy as np

from maptools.grid.arrays import Codes, Floats, Ints, Mask
from maptools.painting.classify.planes import solve
from maptools.painting.classify.texture import Texture
from maptools.painting.key import Key
from maptools.painting.pixels import as_bytes, strips

PROBES_A_SIDE = 64
MIN_PAIRS = 200
SAME_PAINT_WITHIN_SHARE = 0.12
SAME_HUE_WITHIN_8BIT = 3
MIN_CONTRAST = 1.04  # of the highest gain to the lowest
MAX_CONTRAST = 2.2  # likewise
EXPOSURE_STEPS = 16
UNCHANGED_FROM_SHARE = 0.98  # of the probes
EVENER_BELOW_SHARE = 0.8
_POWERS = [(down, across) for down in range(5) for across in range(5 - down)][1:]
_WHOLE = 1024  # terms and logarithms are whole numbers out of this


def remove_shading(colours: Codes, texture: Texture, key: Key) -> Codes | None:
    """[y, x, RGB] as it would be in even light, or None if the light is even already."""
    probes = np.ix_(*(np.arange(1, 2 * PROBES_A_SIDE, 2) * side // (2 * PROBES_A_SIDE) for side in colours.shape[:2]))
    seen = texture.smooth[probes].astype(np.int64)
    usable = texture.flat[probes]
    first, second, rises = _pair_probes(seen, usable, texture.grain)
    if np.count_nonzero(rises) < max(MIN_PAIRS, len(rises) // 3):
        return None
    along = _powers(PROBES_A_SIDE)
    terms = np.rint([_WHOLE * np.outer(along[down], along[across]).ravel() for down, across in _POWERS])
    design = terms[:, first] - terms[:, second]
    weights = solve(design @ design.T + _WHOLE**2 / 10 * np.eye(len(_POWERS)), design @ rises)
    gains = _gains(weights, along, along)[usable]
    seen = seen[usable]
    if not MIN_CONTRAST < gains.max() / gains.min() < MAX_CONTRAST:
        return None
    # Ratios leave the overall exposure open: take the one that best fits the key.
    exposures = gains.min() + (gains.max() - gains.min()) * np.arange(EXPOSURE_STEPS + 1) / EXPOSURE_STEPS
    trials = [as_bytes(seen * (exposure / gains)[:, None]) for exposure in exposures]
    best = int(np.argmin([np.rint(_WHOLE * key.distances(trial[::8])).sum() for trial in trials]))
    if not _evens_paints(seen, trials[best], key):
        return None
    result = np.empty_like(colours)
    down = _powers(colours.shape[0])
    across = _powers(colours.shape[1])
    for rows in strips(colours.shape):
        scales = exposures[best] / _gains(weights, down[:, rows], across).clip(gains.min(), gains.max())
        result[rows] = as_bytes(colours[rows] * scales[..., None].astype(np.float32))
    return result


def _pair_probes(seen: Ints, usable: Mask, grain: float) -> tuple[Ints, Ints, Floats]:
    """The flat indices of nearby probes of one paint, and the logarithm of how much brighter the first of each is."""
    numbers = np.arange(usable.size).reshape(usable.shape)
    lined_up = [(grid[:-apart], grid[apart:]) for grid in (numbers, numbers.T) for apart in (2, 4, 8)]
    pairs = np.hstack([np.reshape(pair, (2, -1)) for pair in lined_up])
    first, second = pairs[:, usable.ravel()[pairs].all(axis=0)]
    one = seen.reshape(-1, 3)[first]
    other = seen.reshape(-1, 3)[second]
    rise = 2 * (one - other).sum(axis=1) / ((one + other).sum(axis=1) + 1)
    hue_shift = np.abs(one - other - rise[:, None] * (one + other) / 2).max(axis=1)
    same = (np.abs(rise) < SAME_PAINT_WITHIN_SHARE) & (hue_shift <= SAME_HUE_WITHIN_8BIT + grain / 2)
    return first[same], second[same], np.rint(_WHOLE * rise[same])


def _powers(count: int) -> Floats:
    """[power, place] for places from -1 to 1."""
    return np.vander((2 * np.arange(count) + 1) / count - 1, 5, increasing=True).T


def _gains(weights: Floats, down: Floats, across: Floats) -> Floats:
    logarithm = np.zeros((down.shape[1], across.shape[1]))
    for weight, (power_down, power_across) in zip(weights, _POWERS, strict=True):
        logarithm += np.outer(weight * down[power_down], across[power_across])
    return np.asarray(4 / (2 - logarithm.clip(-1, 1)) - 1)  # Padé's approximation to the exponential


def _evens_paints(seen: Ints, evened: Codes, key: Key) -> bool:
    """A gradient that was painted, as from grass into forest, says nothing of the light on a second paint.

    One paint is enough where the gain changes how none of it is read.
    """
    before = key.nearest(seen.astype(np.uint8))
    after = key.nearest(evened)
    paints = [after == entry for entry in np.flatnonzero(np.bincount(after) > 3)]
    evener = sum(_unevenness(evened[paint]) < EVENER_BELOW_SHARE * _unevenness(seen[paint]) for paint in paints)
    least = 1 if np.mean(before == after) > UNCHANGED_FROM_SHARE else 2
    return evener >= max(len(paints) / 3, least)


def _unevenness(colours: Ints) -> float:
    brightness = colours.sum(axis=1, dtype=np.int64)
    return float(np.abs(brightness - np.median(brightness)).sum() / max(brightness.sum(), 1))
