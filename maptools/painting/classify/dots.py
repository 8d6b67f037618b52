"""What the model does not know about dots: a false one does more harm than a wrong cell, and a real one may be tiny."""

import numpy as np

from maptools.grid.arrays import CORNERS, SIDES, Codes, Mask, dilate, dilate_octagon, neighbours, nonzero
from maptools.grid.components import Components
from maptools.grid.distance import nearest
from maptools.grid.resize import nearest_indices
from maptools.painting.classify.texture import measure_grain
from maptools.painting.key import GRASS, NO_ENTRY, Key
from maptools.painting.pixels import OPAQUE_FROM_ALPHA, Reals, packed, squared_lengths, strips

MIN_EVIDENCE_PERCENT = 75  # of one pixel
STANDS_OUT_BY_GRAINS = 6
STANDS_OUT_BY_8BIT = 20
VISIBLE_FROM_8BIT = 11
GROUND_AT_PIXELS = 2  # from a dot; nearer ground holds some of its blur
NEARER_ITS_DOT_BY = 2  # times, than to the ground


def find_invisible(entries: Codes, colours: Codes, key: Key) -> Mask:
    """The pixels of dots and barricades that have the same colour as some ground close by.

    Under a wide blur a pixel shows so little of its own paint that any colour can be fitted to a fleck of texture.
    """
    objects = key.is_object[entries]
    invisible = np.zeros_like(objects)
    ys, xs = nonzero(objects)
    own = colours[ys, xs].astype(int)
    for dx, dy in SIDES + CORNERS:
        near_ys = (ys + GROUND_AT_PIXELS * dy).clip(0, entries.shape[0] - 1)
        near_xs = (xs + GROUND_AT_PIXELS * dx).clip(0, entries.shape[1] - 1)
        is_alike = squared_lengths(colours[near_ys, near_xs] - own) < VISIBLE_FROM_8BIT**2
        invisible[ys, xs] |= is_alike & ~objects[near_ys, near_xs]
    return invisible


def drop_unproven(entries: Codes, evidence: Reals, key: Key) -> Codes:
    """Paint over each dot or barricade with what lies beside it, unless its pixels' `evidence` adds up to enough."""
    dots = key.is_dot[entries]
    objects = key.is_object[entries]
    if not objects.any() or objects.all():
        return entries
    unproven = np.zeros_like(dots)
    # The rim of a dot may look just like a barricade.
    for mask, proof in ((dots, evidence), (objects & ~dots, evidence * ~dilate(dots, corners=True))):
        patches = Components(mask, corners=True)
        unproven |= patches.select(patches.total(np.rint(100 * proof)) < MIN_EVIDENCE_PERCENT)
    return np.where(unproven, entries[nearest(~objects)], entries) if unproven.any() else entries


def merge_rims(entries: Codes, flat: Mask, key: Key) -> Codes:
    """The fuzzy rim of one dot passes through the colours of others: give it the kind of the dot's middle.

    A patch with a `flat` pixel is no rim.
    """
    dotted = key.is_dot[entries]
    if not (dotted & ~flat).any():
        return entries
    clumps = Components(dotted, corners=True)
    kinds = entries[dotted]
    depths = 1 + np.add.reduce([beside[dotted] for beside in neighbours(dotted, SIDES + CORNERS)], dtype=int) ** 3
    weights = np.array([clumps.total((kinds == kind) * depths) for kind in np.unique(kinds)])
    middles = np.unique(kinds)[weights.argmax(axis=0)].take(clumps.labels)
    result = entries.copy()
    for kind in np.unique(kinds[kinds != middles[dotted]]):
        patches = Components(entries == kind, corners=True)
        np.copyto(result, middles, where=patches.mask & ~patches.holding(flat))
    return result


def name_by_cores(entries: Codes, colours: Codes, impure: Mask, key: Key) -> Codes:
    """A pale dot can pass for a darker one mixed with the ground. But no ground reaches a dot's inner pixels.

    So where those are all `impure`, and nearest to one kind of dot, that is its kind.
    """
    dotted = key.is_dot[entries]
    cores = ~dilate(~dotted)
    if not (cores & impure).any():
        return entries
    clumps = Components(dotted, corners=True)
    kinds = np.zeros_like(entries)
    kinds[cores] = np.where(impure[cores], key.nearest(colours[cores]), GRASS)
    kind = clumps.maximum(kinds)
    agreed = key.is_dot[kind] & (clumps.minimum(np.where(cores, kinds, NO_ENTRY)) == kind)
    return np.where(agreed.take(clumps.labels), kind.take(clumps.labels), entries)


def add_specks(entries: Codes, samples: Codes, pixels: Codes, key: Key) -> Codes:
    """The samples' entries, with each dot that stands out in the RGBA `pixels` but was averaged away."""
    free = ~dilate_octagon(key.is_dot[entries], 3)
    result = entries.copy()
    least = STANDS_OUT_BY_8BIT + STANDS_OUT_BY_GRAINS * measure_grain(pixels)
    row_of, column_of = nearest_indices(entries.shape, pixels.shape)
    for rows in strips(pixels.shape):
        ys, xs = nonzero(key.may_be_dot(pixels[rows]))
        found = pixels[rows][ys, xs]
        ys = row_of[rows][ys]
        xs = column_of[xs]
        contrast = squared_lengths(found[:, :3] - samples[ys, xs].astype(int))
        kept = free[ys, xs] & (found[:, 3] >= OPAQUE_FROM_ALPHA)
        kept &= (contrast > least**2) | np.isin(packed(found), packed(key.colours))
        dots = key.closest(found[kept])
        miss = squared_lengths(found[kept, :3] - key.colours[dots].astype(int))
        real = key.is_dot[key.owners[dots]] & (NEARER_ITS_DOT_BY**2 * miss <= contrast[kept])
        np.maximum.at(result, (ys[kept][real], xs[kept][real]), key.owners[dots[real]])  # dots follow paints
    return merge_rims(result, ~free, key)
