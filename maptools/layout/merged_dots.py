"""Patches of a resource's colour that look like a field of it, though each becomes one resource."""

import math
from collections.abc import Iterator

import numpy as np

from maptools.grid.arrays import Codes, Mask, middle_cell
from maptools.grid.components import Components
from maptools.grid.distance import room_for
from maptools.painting.palette import Palette
from maptools.sheet.painting_notes import LargeDot

# A field is long...
MIN_LENGTH_CELLS = 5.5
MIN_ASPECT = 1.95
# ...or it is large, and not round as a brush's dab is.
MIN_BLOCK_CELLS = 49
MIN_ROUNDNESS = 0.75  # the share that a dab fills of the circle round it: a square fills 0.69
# A patch at the edge of the painted part may be a slice of a dab, so it must be longer and larger.
MIN_CUT_LENGTH_CELLS = 8.5
MIN_CUT_ASPECT = 2.4
MIN_CUT_BLOCK_CELLS = 64


def find_merged_dots(entries: Codes, read: Mask, palette: Palette) -> Iterator[LargeDot]:
    """The fields of a painting that have a cell on the part that is `read`."""
    at_edge = ~room_for(read, 3)
    for index in np.flatnonzero(palette.is_resource):
        patches = Components(entries == index, corners=True)
        is_cut = patches.overlapping(at_edge)
        for number in np.flatnonzero(_is_field(patches, is_cut) & patches.overlapping(read)).tolist():
            cells = patches.cells(number)
            yield LargeDot(palette.entries[index].name, int(np.ptp(cells, axis=0).max()) + 1, middle_cell(cells))


def _is_field(patches: Components, is_cut: Mask) -> Mask:
    sizes = np.maximum(patches.sizes, 1)
    xs, ys = patches.coordinates
    numbers = patches.labels[ys, xs]
    across = xs - (patches.total(xs) / sizes)[numbers]
    down = ys - (patches.total(ys) / sizes)[numbers]

    # The sides of the rectangle that has the patch's second moments, at whatever slant.
    spread = patches.total(across**2 + down**2) / sizes
    stretch = np.hypot(patches.total(across**2 - down**2), patches.total(2 * across * down)) / sizes
    length = np.sqrt(6 * (spread + stretch) + 1)
    width = np.sqrt(6 * (spread - stretch) + 1)
    is_long = length >= np.where(is_cut, MIN_CUT_LENGTH_CELLS, MIN_LENGTH_CELLS)
    is_thin = length / width >= np.where(is_cut, MIN_CUT_ASPECT, MIN_ASPECT)

    radius = patches.maximum(np.hypot(across, down)) + 0.5
    is_large = sizes >= np.where(is_cut, MIN_CUT_BLOCK_CELLS, MIN_BLOCK_CELLS)
    is_round = sizes >= MIN_ROUNDNESS * math.pi * radius**2
    return np.asarray((is_long & is_thin) | (is_large & ~is_round))
