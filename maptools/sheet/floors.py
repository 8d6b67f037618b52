"""Keeps a painted floor on its high ground when the brush has slipped over the rim or down a ramp."""

import numpy as np

from maptools.grid.arrays import CORNERS, SIDES, Codes, Mask, dilate, dilate_octagon, reduce_neighbours
from maptools.grid.components import Components
from maptools.grid.distance import distance_to
from maptools.sheet.high_ground import NO_GROUND, Landform, is_step, meets_just_one, under_patches, under_strips

NECK_WIDTHS_CELLS = (4, 8)  # a floor is wider than its neck, so a small floor is found by the narrower
MIN_OPEN_FLOOR_CELLS = 11  # across, for a floor that has a way right through it: a narrower one is a canyon
MIN_RIM_SHARE = 0.4  # of a slipped floor's outline. A floor in a corner of the map has about a half


def with_slipped_floors(forms: Codes, loose: Mask, mountains: Mask) -> Codes:
    """The landforms, with each floor that has slipped put back on its step. The highest step goes first."""
    lies_on = under_patches(forms, loose, mountains)
    steps = is_step(forms)
    for step in range(int(forms[steps].max(initial=Landform.PLATEAU)), Landform.HILL, -1):
        is_lower = (lies_on == Landform.PLAIN) | (is_step(lies_on) & (lies_on < step))
        for width in NECK_WIDTHS_CELLS:
            high = forms * ~(is_step(forms) & (forms < step))
            forms = forms | _under_slipped_floors(high, loose & is_lower & (forms == 0), mountains, width)
    return forms


def _under_slipped_floors(forms: Codes, loose: Mask, mountains: Mask, neck_width: int) -> Codes:
    """The landforms of floors whose paint has run over a rim or down a ramp, and of the necks by which it has.

    A neck is loose paint with high ground on both sides, as a road may have. A floor is a patch that lies high
    once the necks are taken for high ground. Here, with `s` for sand, the neck and the floor are on the plateau:

        ppppppp..
        psssssp..
        psssssp..
        psssssss.
        psssssp..
        psssssp..
        ppppppp..
    """
    nothing = np.zeros_like(forms)
    necks = _necks(forms, loose, neck_width)
    if not necks.any():
        return nothing
    enclosed = under_patches(forms | necks, loose & (necks == 0), mountains)
    floors = Components((enclosed > 0) & (enclosed != Landform.RAMP))
    if not (floors.sizes > neck_width).any():
        return nothing
    pieces = Components(forms > 0, corners=True)
    floor = floors.select(_are_floors(floors, pieces, forms | enclosed, necks > 0, mountains, neck_width))
    if not floor.any():
        return nothing
    # A neck may run on into a canyon, so only the high ground that is the floor's own can carry it.
    own = forms * pieces.holding(dilate_octagon(floor, neck_width))
    necks = _necks(own, loose, neck_width)
    stretches = Components(necks > 0)
    return enclosed * floor | necks * stretches.select(stretches.touching(floor))


def _are_floors(
    patches: Components, pieces: Components, forms: Codes, necks: Mask, mountains: Mask, neck_width: int
) -> Mask:
    """Which of the patches that necks shut in are floors, and not bays, canyons or basins.

    `pieces` are those of the painted high ground, and `forms` has the patches raised already.
    """
    across = 2 * patches.maximum(distance_to(pieces.mask)) - 1
    is_floor: Mask = across > neck_width
    is_floor &= patches.contacts(pieces.mask | necks) >= MIN_RIM_SHARE * patches.outlines
    is_floor &= ~_is_only_foot(patches, forms, necks, mountains)
    # Among cliffs that shut everything in, there is no lower ground to have slipped onto.
    spills = Components(patches.mask | necks)
    lower = (forms == Landform.PLAIN) & ~necks & ~mountains
    is_floor &= patches.overlapping(spills.select(spills.touching(lower)))
    # High ground with no way up is a wall, and raising what it surrounds would shut a basin's only mouth.
    climbed = pieces.holding((forms == Landform.RAMP) | (forms == Landform.HILL))
    is_floor &= patches.overlapping(dilate_octagon(climbed, neck_width))
    # A way right through is a canyon, unless it is wide.
    is_floor &= meets_just_one(patches, pieces) | (across >= MIN_OPEN_FLOOR_CELLS)
    return is_floor


def _necks(forms: Codes, loose: Mask, width: int) -> Codes:
    """The landform on both sides of each loose cell that lies in a gap of at most `width`, and 0 elsewhere."""
    near = loose & dilate_octagon(forms > 0, width // 2 + 2)
    if not near.any():
        return np.zeros_like(forms)
    straight = under_strips(forms, near, loose, width)
    if width < max(NECK_WIDTHS_CELLS):  # what follows would fill a small floor
        return straight
    # No chord spans a slanting gap in a thin rim, unless the rim is first made a cell thicker.
    skirt = reduce_neighbours(np.maximum, forms, SIDES + CORNERS) * loose
    between = near & (skirt == 0)
    slanting = under_strips(forms | skirt, between, loose & (skirt == 0), width)
    slanting |= skirt * dilate(slanting > 0, corners=True)
    # That must not shut a gap that is painted as low ground.
    slanting[dilate(~loose & (forms == 0))] = 0
    return np.where(straight > 0, straight, slanting)


def _is_only_foot(patches: Components, forms: Codes, necks: Mask, mountains: Mask) -> Mask:
    """Which patches have a ramp that would join nothing if they lay as high as `forms` has them."""
    ramps = Components(forms == Landform.RAMP)
    ground = ~ramps.mask & ~necks & ~mountains
    lowest = ramps.minimum(reduce_neighbours(np.minimum, np.where(ground, forms, NO_GROUND)))
    highest = ramps.maximum(reduce_neighbours(np.maximum, forms * ground))
    return patches.touching(ramps.select(lowest == highest))
