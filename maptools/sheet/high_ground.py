"""The kinds of high ground, and which of them a road, a barricade or a patch of paint lies on."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from maptools.grid.arrays import CORNERS, SIDES, Codes, Ints, Mask, reduce_neighbours
from maptools.grid.components import Components
from maptools.grid.runs import follow_runs

MAX_BARRICADE_SPAN_CELLS = 32
# A landform fits in four bits, so a rank can carry it below a distance.
_FORMS = 16
NO_GROUND = 255
_UNRANKED = np.iinfo(np.int64).max


class Landform(IntEnum):
    """The codes of a grid of landforms. Step n of high ground is `PLATEAU + n - 1`."""

    PLAIN = 0
    HILL = 1
    PLATEAU = 2
    RAMP = _FORMS - 1


def steps_of(forms: Codes, mountains: Mask) -> Codes:
    """The step that each cell lies on, and 0 on a ramp. A hill stands on the lowest ground that it meets."""
    steps: Codes = np.where(is_step(forms), forms - np.uint8(Landform.PLATEAU - 1), np.uint8(0))
    hills = forms == Landform.HILL
    if steps.any() and hills.any():
        ground = np.where(hills | mountains | (forms == Landform.RAMP), NO_GROUND, steps)
        mounds = Components(hills)
        lowest = mounds.minimum(reduce_neighbours(np.minimum, ground))
        steps[hills] = np.where(lowest == NO_GROUND, 0, lowest).take(mounds.labels[hills])
    return steps


def is_step(forms: Codes) -> Mask:
    return (forms >= Landform.PLATEAU) & (forms < Landform.RAMP)


class _Chord(NamedTuple):
    """A straight line through each cell of a mask: the landforms just past its ends, and its squared length."""

    ahead: Codes
    behind: Codes
    span_squared: Ints
    slants: bool


def _chords(forms: Codes, cells: Mask, through: Mask, reach: int, outside: int) -> Iterator[_Chord]:
    """The chords of `through` along both axes and both diagonals, cut off at `reach` cells each way."""
    lengths, ends = follow_runs(forms, cells, through, SIDES + CORNERS, reach, outside)
    for ahead, behind, slants in ((0, 2, False), (1, 3, False), (4, 6, True), (5, 7, True)):
        span = lengths[ahead] + lengths[behind] - 1
        yield _Chord(ends[ahead], ends[behind], span**2 * (2 if slants else 1), slants)


def under_strips(forms: Codes, roads: Mask, across: Mask, max_width: int) -> Codes:
    """A road takes the high ground on both its sides, along the shortest chord that has some at each end.

    A chord may also run `across` other cells. Of two steps the road takes the lower, since it then runs along the foot
    of a cliff. Otherwise a ramp goes before a step, and a step before a hill.
    """
    best = np.full(np.count_nonzero(roads), _UNRANKED)
    for ahead, behind, span_squared, _ in _chords(forms, roads, roads | across, max_width, Landform.PLAIN):
        form = np.where(is_step(ahead) & is_step(behind), np.minimum(ahead, behind), np.maximum(ahead, behind))
        carried = (ahead > 0) & (behind > 0) & (span_squared <= (max_width + 0.5) ** 2)
        best = np.where(carried, np.minimum(best, span_squared * _FORMS + (Landform.RAMP - form)), best)
    taken = np.zeros_like(forms)
    taken[roads] = np.where(best < _UNRANKED, Landform.RAMP - best % _FORMS, 0)
    return taken


def under_barricades(forms: Codes, barricades: Mask) -> Codes:
    """The landform under each barricade cell, in reading order. `forms` is `NO_GROUND` on water and mountains.

    A barricade lies across its way, so the way is the shortest chord with the same ground at both ends. Failing that it
    is on the lowest ground that it meets. It is on a ramp if it cuts one in two, or would part one from its ground.
    """
    chords = list(_chords(forms, barricades, barricades, MAX_BARRICADE_SPAN_CELLS, NO_GROUND))
    ranks = [
        np.where((ahead == behind) & (ahead != NO_GROUND), span_squared * _FORMS + ahead, _UNRANKED)
        for ahead, behind, span_squared, _ in chords
    ]
    best = np.minimum.reduce(ranks)
    lowest = np.minimum.reduce([end for chord in chords for end in (chord.ahead, chord.behind)])
    form = np.where(best < _UNRANKED, best % _FORMS, np.where(lowest == NO_GROUND, Landform.PLAIN, lowest))
    on_ramp = np.zeros(len(form), bool)
    for ahead, behind, _, slants in chords:
        other = np.minimum(ahead, behind)
        parted = (other == Landform.RAMP) | ((other != form) & (not slants))
        on_ramp |= (np.maximum(ahead, behind) == Landform.RAMP) & parted
    return np.where(on_ramp, Landform.RAMP, form).astype(np.uint8)


def under_patches(forms: Codes, loose: Mask, mountains: Mask) -> Codes:
    """A patch of `loose` paint lies on the lowest ground that it meets. One step is tried after another."""
    patches = Components(loose)
    chosen = np.zeros(patches.count + 1, np.uint8)
    if not patches.touching(forms > 0).any():
        return np.zeros_like(forms)
    steps = is_step(forms)
    hills = forms == Landform.HILL
    ramps = forms == Landform.RAMP
    raised = _lies_on(patches, forms > 0, ramps, mountains)
    # It is on a hill or a ramp if that is what most of its outline meets.
    outline = np.stack([patches.contacts(mask) for mask in (ramps, steps, hills)])
    chosen[raised] = np.array([Landform.RAMP, Landform.PLATEAU, Landform.HILL])[outline.argmax(axis=0)[raised]]
    for form in range(Landform.PLATEAU + 1, int(forms[steps].max(initial=0)) + 1):
        higher = steps & (forms >= form)
        rises = (chosen == form - 1) & patches.touching(higher)
        if rises.any():
            chosen[rises & _lies_on(patches, higher | hills | ramps, ramps, mountains)] = form
    return chosen.take(patches.labels)


def _lies_on(patches: Components, high: Mask, ramps: Mask, mountains: Mask) -> Mask:
    """Which patches lie on the `high` cells: those that meet them, and nothing lower but their own holes."""
    lows = Components(~high & ~patches.mask & ~mountains)
    holes = (meets_just_one(lows, patches) & (lows.contacts(patches.mask) == lows.outlines)).take(lows.labels)
    lower = lows.mask & ~holes
    contacts = patches.contacts(high)
    on_high: Mask = (contacts > 0) & ~patches.touching(lower)
    # One that also meets mountains or the map's edge may instead be the floor of the map, as a desert's sand is.
    walled = on_high & (patches.outlines > patches.contacts(holes) + contacts)
    if walled.any():
        on_high &= ~(walled & _is_larger(patches, Components(high, corners=True)))
        slopes = Components(ramps)
        footless = ~slopes.touching(lower | (patches.mask & ~on_high.take(patches.labels)))
        on_high &= ~(walled & patches.touching(ramps & footless.take(slopes.labels)))
    return on_high


def _is_larger(patches: Components, pieces: Components) -> Mask:
    """Which patches are larger than every piece that they meet. A patch counts with the pieces that it surrounds."""
    surrounded = meets_just_one(pieces, patches) & (pieces.contacts(patches.mask) == pieces.outlines)
    islands = np.bincount(pieces.met(patches)[1], pieces.sizes * surrounded, minlength=patches.count + 1)
    largest = patches.maximum(reduce_neighbours(np.maximum, pieces.sizes.take(pieces.labels)))
    larger: Mask = patches.sizes + islands >= largest
    return larger


def meets_just_one(patches: Components, others: Components) -> Mask:
    first, last = patches.met(others)
    alone: Mask = (first == last) & (last > 0)
    return alone
