"""Telling a painting in the key from art that has never heard of it."""

import numpy as np

from maptools.game.model import START
from maptools.grid.arrays import Codes, Mask
from maptools.painting.key import Key
from maptools.painting.pixels import OPAQUE_FROM_ALPHA, commonest_colours, thinned

SAMPLES_A_SIDE = 384
SAME_WITHIN = 0.012  # in Oklab: what saving as a JPEG does to a flat colour
BY_EYE_WITHIN = 0.05  # in Oklab
WHITE_FROM_8BIT = 235
MOST_SHARE = 0.75
SOME_SHARE = 0.1


def is_in_key(pixels: Codes, key: Key) -> bool:
    """Whether RGBA pixels were painted with the key at hand: in its very colours, or near them and with a start.

    Pens on paper happen to be key colours too, such as black and pure red. So on paper some of the paint must have an
    entry's first colour, which nobody picks by chance.
    """
    samples = thinned(pixels, SAMPLES_A_SIDE).reshape(-1, 4)
    colours, counts = commonest_colours(samples[samples[:, 3] >= OPAQUE_FROM_ALPHA])
    distances = key.distances(colours)
    is_white = colours.min(axis=1) >= WHITE_FROM_8BIT
    is_snow = counts[is_white & (distances == 0)].sum() > MOST_SHARE * counts[is_white].sum()
    is_paint = ~is_white | is_snow
    painted = max(counts[is_paint].sum(), 1)

    def share(chosen: Mask) -> float:
        return float(counts[chosen & is_paint].sum() / painted)

    rows = key.closest(colours)
    is_start = np.array([entry.becomes == START for entry in key.palette.entries])[key.owners[rows]]
    is_near = distances <= BY_EYE_WITHIN
    if share(is_start & is_near) > 0 and share(is_near) > 1 / 2:
        return True
    is_same = distances <= SAME_WITHIN
    is_first = np.diff(key.owners, prepend=-1)[rows] != 0
    is_on_paper = painted < MOST_SHARE * len(samples)
    return share(is_same) > MOST_SHARE and (not is_on_paper or share(is_same & is_first) > SOME_SHARE)
