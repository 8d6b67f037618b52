"""A picture as a few groups of colour, with every pixel in one of them. It knows nothing of the key."""

from typing import NamedTuple

import numpy as np
from PIL import Image, ImageFilter
from scipy import ndimage
from scipy.cluster.vq import vq
from scipy.spatial.distance import cdist

from maptools.grid.arrays import Codes, Floats, Ints, Mask
from maptools.grid.components import Components
from maptools.grid.resize import resize_nearest
from maptools.painting import paper
from maptools.painting.cell_grid import fitted
from maptools.painting.flat_colours import flat_colours
from maptools.painting.oklab import oklab
from maptools.painting.pixels import OPAQUE_FROM_ALPHA, packed, per_colour

WORKING_PIXELS_A_SIDE = 640
MAX_FLAT_COLOURS = 32  # a picture with more has blends, shading or grain
MAX_SEEDS = 250
MAX_SAMPLES = 20_000
GRAIN_SHARE = 1 / 256  # of the longer side: how far grain and texture are smoothed
LIGHTNESS_WEIGHT = 0.6
MIN_HUED_LIGHTNESS = 0.4  # the hue of a darker colour is partly noise
# Distances are between `_places`, or `_pen_places`.
SAME_SHADE_WITHIN = 0.02
SAME_PEN_WITHIN = 0.08
MAX_SHADING = 0.035  # how much further apart two shades may be, if they run into each other
ROUGH_FROM = 0.055  # from every flat colour
SHADES_WITHIN_SPREADS = 3
MIN_ROUGH_SHARE = 0.002  # of the picture, for a colour that is flat nowhere
# A line drawn on art is this dark in Oklab, this much darker than both its sides, and longer than a letter.
MAX_LINE_LIGHTNESS = 0.42
MAX_FADED_LIGHTNESS = 0.65  # of its faintest stretch
MIN_LINE_CONTRAST = 0.2
MIN_LINE_SHARE = 1 / 12  # of the longer side
MAX_LINE_FILL = 0.15  # of its box, unless that is narrow; a web of shadows in woods fills more
BLANK = 0  # the group of bare paper and of transparent pixels
LINES = 1  # the group of dark lines on soft art


class ColourGroups(NamedTuple):
    """`labels` has the group of each pixel, at a working size. The other arrays have a row for each group.

    `colours` are as the picture has them, and `lit` as they would be in even light. A group may have no share.
    A picture `is_flat` if it has a few colours and no blends of them.
    """

    labels: Codes
    colours: Codes
    lit: Codes
    shares: Floats
    is_drawing: bool
    is_flat: bool


def group_colours(pixels: Codes, min_side: int = 0) -> ColourGroups:
    """Of RGBA pixels. The longer side of the labels has at least `min_side` pixels, if the picture's has."""
    image = Image.fromarray(pixels)
    is_flat = image.getcolors(MAX_FLAT_COLOURS) is not None
    shape = fitted(pixels.shape, max(WORKING_PIXELS_A_SIDE, min_side))
    on_white = Image.new("RGB", image.size, "white")
    on_white.paste(image, mask=image)
    samples = np.asarray(on_white.resize(shape[::-1], Image.Resampling.NEAREST))
    is_drawing = paper.is_paper(samples, is_flat=is_flat)
    is_drawn = resize_nearest(pixels[..., 3], shape) >= OPAQUE_FROM_ALPHA
    lines = np.zeros(shape, bool)
    if is_drawing:
        seen = paper.shrink_keeping_ink(np.asarray(on_white), shape)
        is_drawn, lit = (paper.ink_of(seen) > paper.MIN_INK, seen) if is_flat else paper.find_marks(seen)
    elif is_flat:
        seen = lit = paper.shrink_keeping_ink(np.asarray(on_white), shape)
    else:
        small = on_white.resize(shape[::-1], Image.Resampling.BOX)
        seen = np.asarray(small)
        grain = int(GRAIN_SHARE * (max(shape) - 1))
        lit = np.asarray(small.filter(ImageFilter.MedianFilter(2 * grain + 1))) if grain else seen
        lines = _dark_lines(seen)
        lit = np.where(lines[..., None], seen, lit)

    labels = np.where(lines, LINES, BLANK).astype(np.uint8)
    is_drawn &= ~lines
    if is_drawn.any():
        labels[is_drawn] = LINES + 1 + _group(lit, is_drawn, is_flat=is_flat, is_drawing=is_drawing)
    members = [labels == label for label in range(max(labels.max(), LINES) + 1)]
    colours = np.array([_middle_colour(seen[member]) for member in members])
    lit_colours = np.array([_middle_colour(lit[member]) for member in members])

    # Shrinking made the strokes fatter, which must not count in their shares.
    counted = labels.copy()
    is_fattened = paper.ink_of(seen) > paper.ink_of(samples) + (0 if is_flat else paper.MIN_INK)
    if is_fattened.any() and (is_drawing or is_flat):
        present = np.unique(labels)
        counted[is_fattened] = present[vq(_places(samples[is_fattened]), _places(colours[present]))[0]]
    shares = np.bincount(counted.ravel(), minlength=len(members)) / labels.size
    return ColourGroups(labels, colours, lit_colours, shares, is_drawing, is_flat)


def _group(rgb: Codes, chosen: Mask, *, is_flat: bool, is_drawing: bool) -> Ints:
    """The group of each chosen pixel. Flat colours that shading or texture runs together are one."""
    if is_flat:
        return np.unique(packed(rgb[chosen]), return_inverse=True)[1]
    place, same_within = (_pen_places, SAME_PEN_WITHIN) if is_drawing else (_places, SAME_SHADE_WITHIN)
    places = per_colour(place, rgb[chosen])
    seeds, _ = flat_colours(np.dstack([rgb, 255 * chosen.astype(np.uint8)]))
    samples = places[:: len(places) // MAX_SAMPLES + 1]
    centres = _with_rough_colours(place(seeds) if len(seeds) else samples[:1], samples)
    return np.asarray(vq(places, _merged_centres(samples, centres[:MAX_SEEDS], same_within))[0])


def _with_rough_colours(centres: Floats, samples: Floats) -> Floats:
    """More centres, for what is far from all of them: a narrow river, or woods that are all light and shadow."""
    far = samples[vq(samples, centres)[1] > ROUGH_FROM]
    boxes, counts = np.unique(np.rint(far / ROUGH_FROM), axis=0, return_counts=True)
    return np.vstack([centres, ROUGH_FROM * boxes[counts > MIN_ROUGH_SHARE * len(samples)]])


def _merged_centres(samples: Floats, centres: Floats, same_within: float) -> Floats:
    """Merge the nearest two groups that are no further apart than their own spread explains, until none is left."""
    groups, _ = vq(samples, centres)
    spreads = np.zeros(len(centres))
    is_left = np.ones(len(centres), bool)

    def measure(group: int) -> None:
        own = samples[groups == group]
        if len(own):
            centres[group] = np.median(own, axis=0)
            spreads[group] = np.median(np.linalg.norm(own - centres[group], axis=1))

    for group in range(len(centres)):
        measure(group)
    while True:
        apart = cdist(centres, centres)
        limit = np.clip(SHADES_WITHIN_SPREADS * (spreads[:, None] + spreads), same_within, same_within + MAX_SHADING)
        may_merge = np.triu((apart <= limit) & is_left & is_left[:, None], 1)
        if not may_merge.any():
            return centres[is_left]
        kept, merged = divmod(int(np.where(may_merge, apart, np.inf).argmin()), len(centres))
        groups[groups == merged] = kept
        is_left[merged] = False
        measure(kept)


def _dark_lines(rgb: Codes) -> Mask:
    lightness = oklab(rgb)[..., 0]
    contrast = ndimage.black_tophat(lightness, (paper.STROKE_PIXELS, paper.STROKE_PIXELS))
    strokes = Components((contrast > MIN_LINE_CONTRAST / 2) & (lightness < MAX_FADED_LIGHTNESS), corners=True)
    left, top, right, bottom = strokes.boxes
    lengths = np.hypot(right - left, bottom - top)
    is_line = (lengths > MIN_LINE_SHARE * max(lightness.shape)) & (strokes.sizes < MAX_LINE_FILL * lengths**2 / 2)
    is_dark = strokes.total((lightness < MAX_LINE_LIGHTNESS) & (contrast > MIN_LINE_CONTRAST)) > strokes.sizes / 3
    return strokes.select(is_line & is_dark)


def _places(colours: Codes) -> Floats:
    """Oklab with chroma over lightness, which shading leaves as it is."""
    places = oklab(colours)
    places[:, 1:] /= np.maximum(places[:, :1], MIN_HUED_LIGHTNESS)
    return places * (LIGHTNESS_WEIGHT, 1, 1)


def _pen_places(colours: Codes) -> Floats:
    """Oklab with chroma over darkness, which stays as it is however hard a pen is pressed."""
    places = oklab(colours)
    places[:, 1:] /= np.maximum(1 - places[:, :1], MIN_HUED_LIGHTNESS)
    return places * (LIGHTNESS_WEIGHT / 2, 1, 1)


def _middle_colour(colours: Codes) -> Codes:
    """Of rows of RGB, the one nearest to their median; white if there is none."""
    if not len(colours):
        return np.full(3, 255, np.uint8)
    return np.asarray(colours[abs(colours - np.median(colours, axis=0)).sum(axis=1).argmin()])
