"""Joining rotated ground to itself. Reflected ground needs no help, as the two sides of its seam are equal."""

import math
from collections.abc import Callable

import numpy as np

from maptools.game.model import Game
from maptools.grid.arrays import Floats, Mask
from maptools.grid.mirror import Mirror
from maptools.grid.turning import turn_values
from maptools.grid.wedges import ONE, half_cell_offsets
from maptools.sheet.tiles import steep

MIN_BLEND_CELLS = 4
WIDENING = 1.3


def blend_seams(heights: Floats, symmetry: Mirror, cell_m: float, game: Game) -> Floats:
    """Cross-fade a whole map [y, x], in centimetres above the sea, with its own reflection toward each seam.

    On the seam both sides are the mean of the two, so they meet with no step. The band is the narrowest that adds
    no cliffs, and the result is exactly symmetric.
    """
    if symmetry.is_radial:
        return _blend_wedges(heights, symmetry, cell_m, game)
    if symmetry not in (Mirror.ROT180, Mirror.ROT90) or min(heights.shape) < 3:
        return heights
    is_quartered = symmetry is Mirror.ROT90
    rows, columns = heights.shape
    heights = heights.copy()
    if columns % 2:  # a middle column is its own reflection, so it follows its neighbours
        for grid in (heights, heights.T) if is_quartered else (heights,):
            grid[:, columns // 2] = (grid[:, columns // 2 - 1] + grid[:, columns // 2 + 1]) / 2
    difference = heights[:, ::-1] - heights
    mismatch = abs(difference[:, columns // 2 - 1]).max()
    across = _cells_from_middle(columns)
    down = _cells_from_middle(rows)[:, None]

    def blend(width: int) -> Floats:
        share = _share(across, width)
        if is_quartered:  # a cell that is reflected in both seams is itself again
            other = _share(down, width)
            share = share + other - 2 * share * other
        return symmetry.mirror(np.rint(heights + difference * share))

    if not (mismatch or columns % 2):
        return heights
    off_seam = (across > 0) & ((down > 0) | (not is_quartered))
    return _narrowest_blend(heights, blend, mismatch, off_seam, cell_m, game)


def _blend_wedges(heights: Floats, radial: Mirror, cell_m: float, game: Game) -> Floats:
    """The wedge's reflection in its own axis swaps its two seams."""
    wedge = radial.wedges.extend(heights)
    difference = wedge[::-1] - wedge
    _, from_seam = radial.wedges.from_seam(*half_cell_offsets(len(heights)))
    inward = np.maximum(from_seam / (2 * ONE) - 1, 0)  # in cells, from those that touch the seam
    mismatch = abs(difference[radial.painted_part(heights.shape) & (inward == 0)]).max(initial=0)

    def blend(width: int) -> Floats:
        return np.rint(turn_values(wedge + difference * _share(inward, width), radial))

    return _narrowest_blend(heights, blend, mismatch, radial.mirror(inward > 0), cell_m, game)


def _share(cells_from_seam: Floats, width: int) -> Floats:
    """How much of its reflection a cell takes: half on the seam, and none from `width` cells away."""
    return np.maximum(1 - cells_from_seam / width, 0) / 2


def _narrowest_blend(
    heights: Floats, blend: Callable[[int], Floats], mismatch_cm: float, off_seam: Mask, cell_m: float, game: Game
) -> Floats:
    def count_cliffs(grid: Floats) -> int:
        return int((steep(grid / (100 * cell_m), game) & off_seam).sum())

    widest = max(heights.shape[1] // 2, MIN_BLEND_CELLS)
    cliffs = count_cliffs(heights)
    # At this width the fade itself is half as steep as a cliff.
    width = min(max(math.ceil(mismatch_cm / (100 * cell_m * game.ground.max_slope)), MIN_BLEND_CELLS), widest)
    while True:
        blended = blend(width)
        if count_cliffs(blended) <= cliffs or width == widest:
            return blended
        width = min(math.ceil(width * WIDENING), widest)


def _cells_from_middle(side: int) -> Floats:
    """For each row or column, how many lie between it and the middle. Those beside a middle one count as 0 too."""
    return np.asarray(np.maximum(np.ceil(abs(np.arange(side) - (side - 1) / 2)) - 1, 0))
