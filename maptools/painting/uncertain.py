"""The cells where a guess decides who can pass."""

import numpy as np

from maptools.grid.arrays import CORNERS, SIDES, Codes, Mask, cells_of, dilate, dilate_octagon, is_edge, neighbours
from maptools.grid.components import Components
from maptools.grid.downsample import MIN_AREA_CELLS
from maptools.painting.key import Key
from maptools.painting.pixels import Reals
from maptools.painting.resample import passable_entries

MIN_GROUP_CELLS = 3
SMEAR_REACH_CELLS = 4
HALO_REACH_CELLS = 3
HARD_EDGES_UNDER_SHARE = 0.15  # of the cells along edges are impure
FAR_FROM_8BIT = 12
MAX_DAB_SIDE_CELLS = 6


def find_uncertain(
    entries: Codes, rivals: Codes, excess: Reals, noise: float, key: Key, *, enlarged: bool, subsampled: bool
) -> Mask:
    """Cells whose rival entry differs in who passes, borders of that kind under a smear, and crossings under a dab.

    `excess` is each cell's 8-bit distance from its paint beyond what `noise` explains, as [luma and chromas, y, x].
    Any soft edge has impure cells along it. A smear also has them further in, where its paint is all around.
    """
    passages = np.where(key.is_dot[entries], -1, key.passages[entries])
    tied = (passages != key.passages[rivals]) & ~key.is_dot[entries] & ~key.is_dot[rivals]
    around = SIDES if enlarged else SIDES + CORNERS  # an edge can cover all of a pixel, but not of a cell
    inner = ~is_edge(entries, around)
    beside = np.array(neighbours(passages))
    border = ((beside != passages) & (beside >= 0)).any(axis=0) & (passages >= 0)
    impure = excess[0] > 0  # lossy files spread chroma far
    smeared = impure & dilate_octagon(without_lone(impure & inner), SMEAR_REACH_CELLS)
    off_dots = np.where(dilate(passages < 0, corners=True), 0, excess.max(axis=0))
    dabs = _find_dabs(entries, off_dots, noise, enlarged=enlarged, subsampled=subsampled)
    crossings = _find_crossings(entries, dabs, without_lone((off_dots > 0) & dilate(dabs, corners=True)), key)
    return without_lone(tied) | without_lone(border & smeared) | crossings


def _find_dabs(entries: Codes, excess: Reals, noise: float, *, enlarged: bool, subsampled: bool) -> Mask:
    """Impure cells that the painting's ordinary edges do not account for.

    Either its other edges are hard, or a halo reaches past the edge, or its paint has no other small patch.
    """
    impure = excess > 0
    edges = is_edge(entries, SIDES)
    hard = np.count_nonzero(impure & edges) < HARD_EDGES_UNDER_SHARE * np.count_nonzero(edges)
    far = excess > (min(noise, FAR_FROM_8BIT) if hard and not enlarged else FAR_FROM_8BIT)
    cores = far & (hard | dilate_octagon(impure & ~is_edge(entries), HALO_REACH_CELLS))
    for entry in np.unique(entries[impure]):
        patches = Components(entries == entry, corners=True)
        specks = patches.select(patches.sizes <= MAX_DAB_SIDE_CELLS**2)
        if 1 < np.count_nonzero(specks) <= MAX_DAB_SIDE_CELLS**2 and (
            subsampled or np.ptp(cells_of(specks), axis=0).max() < MAX_DAB_SIDE_CELLS  # lost chroma scatters specks
        ):
            cores |= impure & specks
    return cores


def _find_crossings(entries: Codes, dabs: Mask, doubtful: Mask, key: Key) -> Mask:
    """The `doubtful` cells that decide whether a mover can cross there between two areas, whatever long way round.

    They are the `dabs` and their rims. A dab may have opened or shut a way, and a rim only opened one.
    """
    result = np.zeros_like(doubtful)
    if not doubtful.any():
        return result
    near = dilate_octagon(doubtful, SMEAR_REACH_CELLS)
    used = np.bincount(entries.ravel()).nonzero()[0]
    passable = passable_entries(key.palette) | key.is_dot[: len(key.palette.entries)]
    for mover in np.unique(passable[:, used], axis=0, return_index=True)[1]:
        is_open = passable[mover][entries]
        sure = Components(is_open & ~doubtful)
        areas = sure.select(sure.sizes >= MIN_AREA_CELLS)
        links = Components((is_open | (dabs & doubtful)) & ~areas)
        lowest, highest = links.met(Components(areas & near))
        result |= doubtful & links.select(lowest != highest)
    return result


def without_lone(mask: Mask) -> Mask:
    """The cells that lie in groups, since noise alone marks one here and there."""
    if not mask.any():
        return mask
    groups = Components(dilate(mask, corners=True), corners=True)
    return mask & groups.select(groups.total(mask) >= MIN_GROUP_CELLS)
