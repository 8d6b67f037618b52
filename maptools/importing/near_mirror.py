"""The symmetry that a picture nearly has."""

import numpy as np

from maptools.grid.arrays import Codes, Mask
from maptools.grid.components import Components
from maptools.grid.distance import distance_to
from maptools.grid.mirror import Mirror
from maptools.painting.palette import Palette

CANDIDATES = (Mirror.XY, Mirror.ROT90, Mirror.ROT180, Mirror.X, Mirror.Y, Mirror.DIAG, Mirror.ANTIDIAG)
SLACK_SHARE = 0.03  # of the longer side: how far a free hand strays
MAX_MISMATCH = 0.15  # of what a shuffled picture would have
MAX_LOST_SHARE = 0.006  # of the map, in one patch
MIN_LAND_SHARE = 0.02


def near_mirror(entries: Codes, palette: Palette, players: int | None) -> tuple[Mirror, Codes]:
    """The mirror with most copies that suits the players and changes little, and the entries under it.

    Any part may be the one that is copied, so it is the one that changes least.
    """
    is_open = np.array(["ground" in entry.movers for entry in palette.entries])
    lands = _count_lands(is_open[entries])
    found = []
    radial = [mirror for mirror in Mirror if mirror.copies == players and mirror.exact.copies < players]
    for mirror in (*CANDIDATES, *radial):
        if not mirror.fits(entries.shape) or (players or 0) % mirror.copies:
            continue
        for transform in mirror.exact.transforms:
            mirrored = mirror.mirror(transform.grid(entries))
            mismatch = _mismatch(entries, mirrored)
            if mismatch <= MAX_MISMATCH and _count_lands(is_open[mirrored]) == lands:
                found.append((-mirror.copies, np.count_nonzero(mirrored != entries), mirror, mirrored))
    return min(found, key=lambda each: each[:2])[2:] if found else (Mirror.NONE, entries)


def _mismatch(one: Codes, other: Codes) -> float:
    """How much paint of each has none like it nearby in the other: 0 if none, and 1 if as much as by chance."""
    missed = by_chance = 0.0
    for entry in np.flatnonzero(np.bincount(one.ravel())):
        for own, theirs in ((one == entry, other == entry), (other == entry, one == entry)):
            is_far = distance_to(theirs) > SLACK_SHARE * max(one.shape)
            if Components(own & is_far).sizes.max() > MAX_LOST_SHARE * one.size:
                return 1
            missed += np.count_nonzero(own & is_far)
            by_chance += np.count_nonzero(own) * is_far.mean()
    return missed / max(by_chance, 1)


def _count_lands(is_open: Mask) -> int:
    """A seam must neither open a wall nor shut a way."""
    return int(np.count_nonzero(Components(is_open).sizes > MIN_LAND_SHARE * is_open.size))
