"""Tiles follow from heights and terrain, and from nothing else."""

import numpy as np

from maptools.grid.arrays import Codes, Floats, Mask, neighbours
from maptools.sheet.paints import ROADS, Tile, among

WALK_CAP_LEVELS = 3.5
STEEPEST_STEP_LEVELS = 0.6248693519093275  # tan 32 degrees, written out so that no maths library can change it
STEEPEST_DIAGONAL_LEVELS = 2 * STEEPEST_STEP_LEVELS


def to_centimetres(heights_m: Floats) -> Floats:
    """Heights as a sheet stores them. Tiles must be worked out from these."""
    return np.round(heights_m, 2)


def steep(levels: Floats) -> Mask:
    """Land that drops too far to a neighbour, or to its surface if that is water: the top of a step, not its foot."""
    lowest = np.minimum.reduce(neighbours(np.maximum(levels, 0)))
    cliff: Mask = levels - lowest > STEEPEST_STEP_LEVELS
    return cliff


def tiles_for(levels: Floats, terrain: Codes, *, walk_cap: bool = True) -> Codes:
    """The tiles of ground that stands `levels` cell lengths above the water."""
    cliff = steep(levels) | among(terrain, "l")
    if walk_cap:
        cliff |= levels > WALK_CAP_LEVELS
    tiles = among(terrain, ROADS + "b") * np.uint8(Tile.ROAD)
    tiles[cliff] = Tile.CLIFF
    tiles[levels < 0] = Tile.WATER
    return tiles
