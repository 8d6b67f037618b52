"""Telling a painting in the key from art that has never heard of it."""

import numpy as np

from maptools.game.model import START
from maptools.grid.arrays import Codes, Mask
from maptools.painting.key import Key
from maptools.painting.pixels import OPAQUE_FROM_ALPHA, commonest_colours, thinned

USE_IMPORT = "This picture is not in the colour key; `maptools import` reads a picture in colours of its own."
SAME_WITHIN = 0.012  # in Oklab: what saving as a JPEG does to a flat colour
BY_EYE_WITHIN = 0.05  # in Oklab
WHITE_FROM_8BIT = 235
MOST_SHARE = 0.75
SOME_SHARE = 0.1
QUICK_SAMPLES_A_SIDE = 48
FINE_SAMPLES_A_SIDE = 512  # enough to meet a start's dot


def is_in_key(pixels: Codes, key: Key) -> bool:
    """Whether RGBA pixels were painted with the key at hand: in its very colours, or near them and with a start."""
    sample = _Sample(pixels, key, FINE_SAMPLES_A_SIDE)
    has_start = sample.share(_are_starts(key)[key.owners[sample.rows]] & sample.is_near) > 0
    if has_start and sample.share(sample.is_near) > 1 / 2:
        return True
    return sample.share(sample.is_same) > MOST_SHARE and not sample.is_in_pens


def is_foreign(pixels: Codes, entries: Codes, key: Key) -> bool:
    """Whether a picture that was read as these entries is plainly in other colours. A start speaks against that."""
    sample = _Sample(pixels, key, QUICK_SAMPLES_A_SIDE)
    if not sample.is_paint.any():
        return False
    if sample.share(sample.is_same | (sample.is_near & sample.is_first)) > MOST_SHARE and not sample.is_in_pens:
        return False
    return sample.share(sample.is_near) < SOME_SHARE or not _are_starts(key)[entries].any()


def _are_starts(key: Key) -> Mask:
    return np.array([entry.becomes == START for entry in key.palette.entries])


class _Sample:
    """The distinct colours of some pixels, and the nearest of the key's `rows` to each. White paper is no paint."""

    def __init__(self, pixels: Codes, key: Key, side: int) -> None:
        samples = thinned(pixels, side).reshape(-1, 4)
        colours, counts = commonest_colours(samples[samples[:, 3] >= OPAQUE_FROM_ALPHA])
        self.counts = counts
        self.rows = key.closest(colours)
        distances = key.distances(colours)
        self.is_same = distances <= SAME_WITHIN
        self.is_near = distances <= BY_EYE_WITHIN
        is_white = colours.min(axis=1) >= WHITE_FROM_8BIT
        is_snow = counts[is_white & (distances == 0)].sum() > MOST_SHARE * counts[is_white].sum()
        self.is_paint = ~is_white | is_snow
        # Pens happen to be key colours too, such as black and pure red. Nobody picks an entry's first colour by chance.
        self.is_first = np.diff(key.owners, prepend=-1)[self.rows] != 0
        is_on_paper = counts[self.is_paint].sum() < MOST_SHARE * len(samples)
        self.is_in_pens = is_on_paper and self.share(self.is_first & self.is_same) < SOME_SHARE

    def share(self, chosen: Mask) -> float:
        """Of the paint."""
        return float(self.counts[chosen & self.is_paint].sum() / max(self.counts[self.is_paint].sum(), 1))
