"""A picture as a few groups of colour, with every pixel in one of them. It knows nothing of the key."""

from typing import NamedTuple

import numpy as np
from PIL import Image, ImageFilter
from scipy import ndimage
from scipy.cluster.vq import vq

from maptools.grid.arrays import Codes, Floats, Ints, Mask
from maptools.grid.components import Components
from maptools.grid.resize import resize_nearest
from maptools.painting import paper
from maptools.painting.cell_grid import fitted
from maptools.painting.flat_colours import flat_colours
from maptools.painting.oklab import oklab
from maptools.painting.pixels import OPAQUE_FROM_ALPHA, per_colour

WORKING_PIXELS_A_SIDE = 640
MAX_FLAT_COLOURS = 64  # a picture with more has blends, shading or grain
GRAIN_SHARE = 1 / 256  # of the longer side: how far grain and texture are smoothed
LIGHTNESS_WEIGHT = 0.7  # since shading changes lightness, and leaves hue
MAX_SHADE_DISTANCE = 0.07  # in Oklab, so weighted
SHADES_WITHIN_SPREADS = 3
# A line drawn on art is this dark in Oklab, this much darker than both its sides, and longer than a letter.
MAX_LINE_LIGHTNESS = 0.42
MIN_LINE_CONTRAST = 0.2
MIN_LINE_SHARE = 1 / 12  # of the longer side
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
    seen = np.asarray(on_white.resize(shape[::-1], Image.Resampling.NEAREST))
    is_drawing = paper.is_paper(seen, is_flat=is_flat)
    is_drawn = resize_nearest(pixels[..., 3], shape) >= OPAQUE_FROM_ALPHA
    lines = np.zeros(shape, bool)
    if is_drawing or is_flat:
        seen = lit = paper.shrink_keeping_ink(np.asarray(on_white), shape)
    else:
        small = on_white.resize(shape[::-1], Image.Resampling.BOX)
        seen = np.asarray(small)
        lit = np.asarray(small.filter(ImageFilter.MedianFilter(2 * int(GRAIN_SHARE * max(shape) - 1e-9) + 1)))
        lines = _dark_lines(seen)
    if is_drawing and is_flat:
        is_drawn = (lit < 255 * (1 - paper.MIN_INK)).any(axis=-1)
    elif is_drawing:
        is_drawn, lit = paper.find_marks(paper.evenly_lit(seen))

    labels = np.full(shape, BLANK, np.uint8)
    labels[is_drawn] = LINES + 1 + _group(lit, is_drawn, is_flat=is_flat)
    labels[lines] = LINES
    lit = np.where(lines[..., None], seen, lit)
    members = [labels == label for label in range(labels.max() + 1)]
    colours = np.array([_middle_colour(seen[member]) for member in members])
    lit_colours = np.array([_middle_colour(lit[member]) for member in members])
    return ColourGroups(labels, colours, lit_colours, np.bincount(labels.ravel()) / labels.size, is_drawing, is_flat)


def _group(rgb: Codes, chosen: Mask, *, is_flat: bool) -> Ints:
    """The group of each chosen pixel. Flat colours that shading or texture runs together are one."""
    alpha = 255 * ndimage.maximum_filter(chosen, 1 if is_flat else 3).astype(np.uint8)
    seeds, _ = flat_colours(np.dstack([rgb, alpha]))
    if not len(seeds):
        return np.zeros(np.count_nonzero(chosen), int)
    places = per_colour(_places, rgb[chosen])
    groups, _ = vq(places, _places(seeds[:250]))
    if is_flat:
        return np.asarray(groups)
    step = len(places) // 20_000 + 1
    return np.asarray(vq(places, _merged_centres(places[::step], groups[::step], _places(seeds[:250])))[0])


def _merged_centres(places: Floats, groups: Ints, centres: Floats) -> Floats:
    """Merge the nearest two groups that are no further apart than their own spread explains, until none is left."""
    spreads = np.zeros(len(centres))
    is_left = np.ones(len(centres), bool)

    def measure(group: int) -> None:
        own = places[groups == group]
        if len(own):
            centres[group] = np.median(own, axis=0)
            spreads[group] = np.median(np.linalg.norm(own - centres[group], axis=1))

    for group in range(len(centres)):
        measure(group)
    while True:
        apart = np.linalg.norm(centres[:, None] - centres, axis=-1)
        limit = np.minimum(SHADES_WITHIN_SPREADS * (spreads[:, None] + spreads), MAX_SHADE_DISTANCE)
        may_merge = np.triu((apart <= limit) & is_left & is_left[:, None], 1)
        if not may_merge.any():
            return centres[is_left]
        kept, merged = divmod(int(np.where(may_merge, apart, np.inf).argmin()), len(centres))
        groups = np.where(groups == merged, kept, groups)
        is_left[merged] = False
        measure(kept)


def _dark_lines(rgb: Codes) -> Mask:
    lightness = oklab(rgb)[..., 0]
    contrast = ndimage.black_tophat(lightness, paper.STROKE_PIXELS)
    strokes = Components(contrast > MIN_LINE_CONTRAST / 2, corners=True)
    left, top, right, bottom = strokes.boxes
    is_long = np.hypot(right - left, bottom - top) > MIN_LINE_SHARE * max(lightness.shape)
    is_dark = strokes.total((lightness < MAX_LINE_LIGHTNESS) & (contrast > MIN_LINE_CONTRAST)) > strokes.sizes / 3
    return strokes.select(is_long & is_dark)


def _places(colours: Codes) -> Floats:
    return oklab(colours) * (LIGHTNESS_WEIGHT, 1, 1)


def _middle_colour(colours: Codes) -> Codes:
    """Of rows of RGB, the one nearest to their median; white if there is none."""
    if not len(colours):
        return np.full(3, 255, np.uint8)
    return np.asarray(colours[abs(colours - np.median(colours, axis=0)).sum(axis=1).argmin()])
