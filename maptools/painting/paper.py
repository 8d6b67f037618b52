"""A drawing on paper: the light that falls on the sheet, and the marks on it."""

import numpy as np
from PIL import Image, ImageFilter
from scipy import ndimage
from skimage.filters import rank

from maptools.grid.arrays import Codes, Floats, Mask, Shape
from maptools.grid.components import Components
from maptools.grid.distance import nearest
from maptools.painting.oklab import oklab
from maptools.painting.pixels import Packed, as_bytes, packed, unpacked

MIN_WHITE_SHARE = 0.3
MIN_DIM_SHARE = 0.5
MIN_TINTED_SHARE = 0.9
# Lightness and chroma are in Oklab.
MAX_PAPER_CHROMA = 0.05
DIM_LIGHTNESS = 0.55  # of paper in a poor photograph
WHITE_LIGHTNESS = 0.87
SAME_TINT_WITHIN = 0.012
SHADOW_TINT = 0.1  # how much more for each unit of lightness lost, since a shadow has other light in it
MAX_SHADOW_STEP = 0.09  # of lightness across three samples; the edge of a mark is sharper
SHADED_TIMES = 0.88  # a patch of paper is somewhere at least this light, beside the whole sheet
LIGHT_SAMPLES_A_SIDE = 128
MIN_INK = 0.17
FAINT_TIMES = 0.45  # beside the strongest ink, a thin line this faint is the paper's ruling, or a stroke's soft edge
STROKE_PIXELS = 5
PEN_PIXELS = 11  # along a stroke, over which its colour is judged
MIN_WASH_8BIT = 22  # between the channels of a broad, pale colour
BROAD_SHARE = 0.65  # of the pixels round a broad mark are marked too


def is_paper(rgb: Codes, *, is_flat: bool) -> bool:
    """Whether much of a picture is near white, most of it a pale grey, or nearly all of it one pale tint.

    Among flat colours only white is paper, since any other ground was chosen.
    """
    lab = oklab(rgb).reshape(-1, 3)
    lightness, a, b = lab.T
    chroma = np.hypot(a, b)
    is_white = (lightness > WHITE_LIGHTNESS) & (chroma < MAX_PAPER_CHROMA / (2 if is_flat else 1))
    is_dim = (lightness > DIM_LIGHTNESS) & (chroma < MAX_PAPER_CHROMA)
    is_tinted = (lightness > WHITE_LIGHTNESS) & (
        np.linalg.norm(lab - np.median(lab, axis=0), axis=1) < MAX_PAPER_CHROMA
    )
    is_poor_paper = is_dim.mean() > MIN_DIM_SHARE or is_tinted.mean() > MIN_TINTED_SHARE
    return bool(is_white.mean() > MIN_WHITE_SHARE or (is_poor_paper and not is_flat))


def _evenly_lit(rgb: Codes) -> Codes:
    """The picture as it would be on white paper under even, white light.

    The paper is what has its tint and can be reached from its lightest parts with no sharp step, as a shadow can.
    """
    image = Image.fromarray(rgb)
    image.thumbnail((LIGHT_SAMPLES_A_SIDE, LIGHT_SAMPLES_A_SIDE), Image.Resampling.BOX)
    light = np.asarray(image.filter(ImageFilter.MedianFilter(5)))
    lab = oklab(light)
    lightness = lab[..., 0]
    tints = lab[..., 1:] / np.maximum(lightness, DIM_LIGHTNESS)[..., None]
    is_plain = (np.hypot(lab[..., 1], lab[..., 2]) < MAX_PAPER_CHROMA) & (lightness > DIM_LIGHTNESS)
    is_plain |= is_plain.mean() < MIN_WHITE_SHARE / 2  # on tinted paper
    lit = np.quantile(lightness[is_plain], 0.75)
    off_tint = np.linalg.norm(tints - np.median(tints[is_plain], axis=0), axis=-1)
    has_tint = off_tint < SAME_TINT_WITHIN + SHADOW_TINT * (lit - lightness).clip(0)
    patches = Components(has_tint & (ndimage.morphological_gradient(lightness, (3, 3)) < MAX_SHADOW_STEP))
    paper = patches.holding(lightness >= SHADED_TIMES * lit)
    if not paper.any():
        return rgb
    field = Image.fromarray(light[nearest(paper)]).resize(rgb.shape[1::-1], Image.Resampling.BILINEAR)
    return as_bytes(255 * (rgb / np.maximum(np.asarray(field), 1)))


def find_marks(rgb: Codes) -> tuple[Mask, Codes]:
    """What is drawn on paper, and for each mark the colour of the pen or the crayon, which its grain and rim lack."""
    rgb = _evenly_lit(rgb)
    strongest = unpacked(ndimage.minimum_filter(_by_ink(rgb), STROKE_PIXELS))
    ink = ink_of(rgb)
    marks = (ink > MIN_INK) & (ink > FAINT_TIMES * ink_of(strongest))
    is_broad = ndimage.uniform_filter((ink > MIN_INK).astype(float), 2 * STROKE_PIXELS + 1) > BROAD_SHARE
    is_strong = ink > FAINT_TIMES * np.quantile(ink[marks] if marks.any() else ink, 0.98)
    marks &= ndimage.maximum_filter(is_strong, 3) | ndimage.maximum_filter(is_broad, STROKE_PIXELS)
    marks |= ndimage.grey_opening(np.ptp(rgb, axis=-1), (STROKE_PIXELS, STROKE_PIXELS)) > MIN_WASH_8BIT
    around = np.ones((PEN_PIXELS, PEN_PIXELS), bool)
    return marks, np.dstack([rank.median(strongest[..., channel].copy(), around, mask=marks) for channel in range(3)])


def shrink_keeping_ink(rgb: Codes, shape: Shape) -> Codes:
    """Each block of pixels as the one with most ink, so that no hairline fades."""
    tops = np.arange(shape[0]) * rgb.shape[0] // shape[0]
    lefts = np.arange(shape[1]) * rgb.shape[1] // shape[1]
    rows = np.array([_by_ink(band).min(axis=0) for band in np.split(rgb, tops[1:])])
    return unpacked(np.minimum.reduceat(rows, lefts, axis=1))


def ink_of(rgb: Codes) -> Floats:
    """The share of white light that each colour takes, in the channel of which it takes most."""
    return 1 - (_by_ink(rgb) >> 24) / 255


def _by_ink(rgb: Codes) -> Packed:
    """Colours as numbers of which the least has most ink."""
    least = np.minimum(np.minimum(rgb[..., 0], rgb[..., 1]), rgb[..., 2])  # many times faster than `min` on an axis
    return np.asarray(least.astype(np.uint32) << 24 | packed(rgb), np.uint32)
