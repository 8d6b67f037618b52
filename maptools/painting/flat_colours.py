"""The colours that a picture was painted in, without its blends and grain. It knows nothing of the key."""

from collections.abc import Iterator
from itertools import combinations, islice

import numpy as np
from PIL import Image
from scipy import ndimage

from maptools.grid.arrays import CORNERS, SIDES, Codes, Floats, Ints, Mask, neighbours
from maptools.painting.pixels import (
    OPAQUE_FROM_ALPHA,
    Packed,
    commonest_colours,
    packed,
    squared_lengths,
    strips,
    unpacked,
)

MAX_PIXEL_ART_COLOURS = 256
MAX_SAMPLES_A_SIDE = 768
BLEND_WITHIN_8BIT = 3  # of the straight line between two neighbours' colours
MIN_SOFT_SHARE = 1 / 4000  # of a soft picture; a rarer colour is an accident, unless it stands out
STANDS_OUT_BY_8BIT = 60
MIN_RADIUS_8BIT = 5  # of a cluster of shades that are one colour
RADIUS_PER_NOISE = 0.7  # that radius in a noisy picture
_AROUND = SIDES + CORNERS
_TRANSPARENT = 1 << 24


def flat_colours(pixels: Codes) -> tuple[Codes, Floats]:
    """The RGB colours of a [y, x, RGBA] picture, commonest first, and each one's share of what is opaque.

    Every colour returned is that of some pixel. Pixel art gives all that are not blends, down to a single pixel.
    """
    colours, counts = _census(pixels) or _clusters(pixels)
    order = np.argsort(-counts, kind="stable")
    return colours[order], counts[order] / max(counts.sum(), 1)


def _codes(pixels: Codes) -> Packed:
    return np.where(pixels[..., 3] < OPAQUE_FROM_ALPHA, np.uint32(_TRANSPARENT), packed(pixels))


def _census(pixels: Codes) -> tuple[Codes, Ints] | None:
    """The colours and their pixel counts, or None if the picture has too many colours to be pixel art."""
    known = np.array([_TRANSPARENT], np.uint32)
    for rows in strips(pixels.shape):
        known = np.union1d(known, _codes(pixels[rows]))
        if len(known) > MAX_PIXEL_ART_COLOURS + 1:
            return None
    counts, blends, blocks = np.zeros((3, len(known)), np.int64)
    for rows in strips(pixels.shape):
        top = max(rows.start - 1, 0)
        strip = pixels[top : rows.stop + 1]
        own = np.s_[rows.start - top : rows.stop - top]
        index = known.searchsorted(_codes(strip))
        corner = index[:-1, :-1]
        is_block = (corner == index[1:, :-1]) & (corner == index[:-1, 1:]) & (corner == index[1:, 1:])
        counts += np.bincount(index[own].ravel(), minlength=len(known))
        on_edge = np.sum(np.array(neighbours(index, _AROUND)) != index, axis=0) >= 2
        is_blend = _find_blends(strip, on_edge)
        blends += np.bincount(index[own][is_blend[own]], minlength=len(known))
        blocks += np.bincount(corner[is_block], minlength=len(known))
    kept = (blocks > 0) | (2 * blends <= counts)
    # Anti-aliasing makes more blends than there are paints. A few are a pixel artist's own shading.
    kept = (kept | (2 * kept.sum() >= len(known))) & (known != _TRANSPARENT)
    return unpacked(known[kept]), counts[kept]


def _offsets_around(pixels: Codes, chosen: Mask) -> Ints:
    """The colours of the 8 neighbours of each `chosen` pixel less its own, as [neighbour, pixel, RGB]."""
    around = np.array([codes[chosen] for codes in neighbours(packed(pixels), _AROUND)])
    return unpacked(around).astype(np.int64) - pixels[chosen, :3]


def _find_blends(pixels: Codes, candidates: Mask, noise_8bit: float = 0) -> Mask:
    """The `candidates` whose colour lies on the line between two of their neighbours', as on an anti-aliased edge."""
    offsets = _offsets_around(pixels, candidates)
    is_distinct = squared_lengths(offsets) > noise_8bit**2
    found = np.zeros(offsets.shape[1], bool)
    for one, other in combinations(range(len(offsets)), 2):
        tried = np.flatnonzero(is_distinct[one] & is_distinct[other] & ~found)
        a = offsets[one, tried]
        b = offsets[other, tried]
        on_line = squared_lengths(np.cross(a, b)) <= (BLEND_WITHIN_8BIT + noise_8bit) ** 2 * squared_lengths(a - b)
        found[tried] = on_line & ((a * b).sum(axis=1) < 0)
    blends = np.zeros_like(candidates)
    blends[candidates] = found
    return blends


def _clusters(pixels: Codes) -> tuple[Codes, Ints]:
    """The colours of a soft picture and their counts: those of flat areas, then of small things that stand out."""
    step = -(-max(pixels.shape) // MAX_SAMPLES_A_SIDE)
    samples = np.asarray(Image.fromarray(pixels).reduce(step))
    opaque = samples[..., 3] >= OPAQUE_FROM_ALPHA
    rgb = samples[..., :3].astype(np.int32)
    if not opaque.any():
        return np.empty((0, 3), np.uint8), np.empty(0, np.int64)
    spread = ndimage.morphological_gradient(rgb, (5, 5, 1)).max(axis=-1)
    noise = float(np.quantile(spread[opaque], 0.1))  # the flattest windows hold nothing else
    radius = max(MIN_RADIUS_8BIT, RADIUS_PER_NOISE * noise)
    flat = ndimage.minimum_filter(opaque, 3) & (spread <= 2 * radius)
    means = (ndimage.correlate(rgb, np.ones((3, 3, 1), np.int32))[flat] + 4) // 9
    small = opaque & ~flat  # dots and lines: two neighbours are alike, and they are no blend
    small[small] = (squared_lengths(_offsets_around(samples, small)) <= (2 * radius) ** 2).sum(axis=0) >= 2
    small &= ~_find_blends(samples, small, 2 * radius)
    centres = np.empty((0, 3), np.int64)
    sizes = list[int]()
    for shades, is_flat in ((means, True), (rgb[small], False)):
        for centre, size in islice(_leaders(shades, radius), MAX_PIXEL_ART_COLOURS // 2):
            is_common = is_flat and size >= MIN_SOFT_SHARE * flat.size
            least = 1.5 * radius if is_common else STANDS_OUT_BY_8BIT
            if (squared_lengths(centres - centre) > least**2).all():
                centres = np.vstack([centres, centre])
                sizes.append(size)
    real = unpacked(np.setdiff1d(_codes(pixels[::step, ::step]), [_TRANSPARENT]))
    return real[[squared_lengths(real - centre).argmin() for centre in centres]], np.array(sizes, np.int64)


def _leaders(shades: Ints, radius: float) -> Iterator[tuple[Ints, int]]:
    """Leader clustering of rows of RGB, from the commonest shade: each cluster's mean colour and its size."""
    distinct, counts = commonest_colours(shades.astype(np.uint8))
    shades = distinct.astype(int)
    while len(shades):
        near = squared_lengths(shades - shades[0]) <= radius**2
        centre = counts[near] @ shades[near] // counts[near].sum()
        near |= squared_lengths(shades - centre) <= radius**2
        yield centre, int(counts[near].sum())
        shades = shades[~near]
        counts = counts[~near]
