"""One model of how a painting came to differ from its key, and the order in which it is inverted.

    pixel = gain * blur(endmember of each label) + noise,    with a prior that neighbours have the same label

- The gain is smooth: a vignette or broad shading (`gain`).
- The endmembers are the colours of the flat patches and thin strokes, and the key's for the rest (`endmembers`).
- The blur has a kernel for luma and one for chroma (`blur`). Where one pair of kernels explains the picture, as after a
  filter, a resize or lossy saving, it is undone at one pixel a cell (`deconvolve`). Where the shares differ from pixel
  to pixel, as under a soft brush, each pixel is unmixed by itself (`unmix`).
- The noise has heavy tails, and its size is estimated from the residuals.

An exact key colour always keeps its entry. A solid patch, and a colour that the model cannot explain, take the nearest
key colour.
"""

from typing import NamedTuple

import numpy as np
from PIL import Image

from maptools.grid.arrays import Codes, Ints, Mask, Shape, dilate
from maptools.grid.resize import nearest_indices
from maptools.painting.classified import Classified
from maptools.painting.classify.blur import NOT_SUBSAMPLED, Blur, Phases, find_subsampling
from maptools.painting.classify.deconvolve import deconvolve, fit_blur, relabel_strokes
from maptools.painting.classify.dots import add_specks, drop_unproven, find_invisible, merge_rims, name_by_cores
from maptools.painting.classify.endmembers import NO_LABEL, Endmembers, add_stroke_colours, find_endmembers
from maptools.painting.classify.gain import remove_shading
from maptools.painting.classify.planes import dot, to_planes, to_ycc
from maptools.painting.classify.samples import follows_cells, take_samples
from maptools.painting.classify.texture import MAX_GRAIN_8BIT, measure_texture
from maptools.painting.classify.unmix import NO_NOISE, PURE_FROM_SHARE, NoiseModel, estimate_noise, unmix
from maptools.painting.key import NO_ENTRY, Key
from maptools.painting.pixels import Reals, packed
from maptools.painting.uncertain import find_uncertain

SOFT_FROM_COLOURS = 16
MAX_SUBSAMPLED_GRAIN_8BIT = 5.0  # any more is detail whose chroma has been smeared
# A blur explains a picture if it leaves at most this many times the noise that unmixing does:
BLUR_WITHIN_TIMES = 1.25  # at one sample a cell
ENLARGED_BLUR_WITHIN_TIMES = 2.2  # at more
SHARP_WITHIN_TIMES = 3  # where edges are hard or sharpened
SLACK_8BIT = 1.5
EXPLAINED_WITHIN_SIGMAS = 5
CONFIDENT_FROM_PROBABILITY = 0.9
NOTICEABLE_SIGMAS = 3
NOTICEABLE_8BIT = 3
COMMON_FROM_SHARE = 0.03  # of the mixed samples
PICKED_WITHIN = 0.04  # in Oklab, of a key colour


class _Labels(NamedTuple):
    """As [y, x]: each sample's label, and the label that it might as well have, or its own.

    `evidence` is the label's share of the sample if it is confident, and else zero.
    """

    labels: Ints
    rivals: Ints
    evidence: Reals


def classify(pixels: Codes, grid: Shape, key: Key) -> Classified:
    """Label an RGBA picture that covers `grid`."""
    samples, exact = take_samples(pixels, grid, key)
    phases = find_subsampling(samples) if pixels.shape[:2] == grid else NOT_SUBSAMPLED
    subsampled = phases != NOT_SUBSAMPLED
    radius = 1 if exact.shape == grid and not subsampled else 2
    max_grain = MAX_SUBSAMPLED_GRAIN_8BIT if subsampled else MAX_GRAIN_8BIT
    colours = samples
    texture = measure_texture(samples, radius, max_grain)
    evened = remove_shading(samples, texture, key)
    if evened is not None:
        colours = evened
        texture = measure_texture(evened, radius, max_grain)

    endmembers, labels = find_endmembers(colours, exact, texture, key)
    codes = packed(colours)
    # A sample is read as it is if it has a key colour, or the colour of a solid patch.
    as_is = (exact != NO_ENTRY) | np.isin(codes, np.unique(codes[texture.solid]), kind="sort")
    flat = as_is | (labels != NO_LABEL)
    found = _Labels(labels, labels.copy(), flat.astype(np.float32))
    sigma = 0.0
    soft = len(np.unique(codes[~flat])) >= SOFT_FROM_COLOURS
    if soft:
        if not texture.grain and not subsampled:
            endmembers = _with_strokes(endmembers, colours, labels, ~flat, key)
        sigma = _label_soft(found, colours, grid, endmembers, texture.grain, phases, key)
    else:  # each colour was picked, unless it is exactly a blend of those around it
        blends = unmix(colours, labels, ~flat, endmembers.without_unseen(), NO_NOISE)
        labels[~flat] = np.where((blends.shares < PURE_FROM_SHARE) | (texture.grain > 0), blends.labels, NO_LABEL)
    as_is |= labels == NO_LABEL

    entries = np.where(as_is, exact, endmembers.entries.take(labels))
    unread = entries == NO_ENTRY
    entries[unread] = key.nearest(colours[unread])
    if soft:
        evidence = np.maximum(found.evidence * ~find_invisible(entries, colours, key), as_is)
        entries = np.where(flat, entries, drop_unproven(entries, evidence, key))
        entries = merge_rims(entries, flat, key)
        mixed = (found.evidence > 0) & (found.evidence < PURE_FROM_SHARE) & ~as_is
        entries = np.where(as_is, entries, name_by_cores(entries, colours, mixed, key))
    if exact.shape != pixels.shape[:2]:
        entries = add_specks(entries, samples, pixels, key)

    # What is told to the painter is judged at the middle of each cell.
    middle = np.ix_(*nearest_indices(exact.shape, grid))
    seen = colours[middle]
    cells = entries[middle]
    pure = (found.evidence >= PURE_FROM_SHARE)[middle] & ~as_is[middle]
    endmembers = endmembers.refit(labels[middle][pure], to_planes(seen[pure]))
    meant = np.where(as_is[middle][..., None], seen, endmembers.colours.take(labels[middle], axis=0))
    errors = np.abs(to_ycc(to_planes(seen) - to_planes(meant))) * ~flat[middle]
    noise = NOTICEABLE_SIGMAS * max(sigma, texture.grain)
    excess = errors - (noise + NOTICEABLE_8BIT)
    stray = (as_is & ~flat)[middle]
    if not soft:
        stray[stray] = key.distances(seen[stray]) > PICKED_WITHIN
    rivals = np.where(found.rivals == labels, entries, endmembers.entries.take(found.rivals))[middle]
    doubts = np.where(stray, np.inf, excess)
    uncertain = find_uncertain(cells, rivals, doubts, noise, key, enlarged=exact.shape != grid, subsampled=subsampled)
    return Classified(entries, exact[middle], meant, (excess > 0).any(axis=0), uncertain, soft, subsampled)


def _with_strokes(endmembers: Endmembers, colours: Codes, labels: Ints, mixed: Mask, key: Key) -> Endmembers:
    """A thin stroke in a colour of the painter's own would pass for noise. Its colour is added if that halves it."""
    before = estimate_noise(colours, labels, mixed, endmembers, 0)[0].sigmas.max()
    if before < NOTICEABLE_8BIT:
        return endmembers
    more = add_stroke_colours(endmembers, labels, colours[mixed], key)
    return more if 2 * estimate_noise(colours, labels, mixed, more, 0)[0].sigmas.max() < before else endmembers


def _label_soft(
    found: _Labels, colours: Codes, grid: Shape, endmembers: Endmembers, grain: float, phases: Phases, key: Key
) -> float:
    """Fill in the samples that are not yet confident, in place. Returns the sigma of the noise in luma (8-bit)."""
    labels = found.labels
    todo = found.evidence == 0
    middle = np.ix_(*nearest_indices(labels.shape, grid))
    at_scale = labels.shape == grid
    cells = np.asarray(Image.fromarray(colours).resize((grid[1], grid[0]), Image.Resampling.HAMMING))
    noise, used = estimate_noise(cells, labels[middle], todo[middle], endmembers, grain * grid[0] / len(labels))
    # With every paint to choose from, the fit could explain a blur away as fringes of third paints.
    likely = endmembers.favouring(used)
    linear = noise.linear and phases == NOT_SUBSAMPLED
    blur, left = fit_blur(cells, todo[middle], likely, phases, linear=linear)
    # Lost chroma is no mixture. A cell that an edge cuts through is one, and deconvolution would make it a third paint.
    aligned = at_scale or follows_cells(colours, grid)
    if phases != NOT_SUBSAMPLED or (aligned and _blur_explains(blur, left, noise, at_scale=at_scale)):
        sharp = deconvolve(cells, endmembers, blur)
        if phases != NOT_SUBSAMPLED:
            sharp = relabel_strokes(sharp, cells, todo, endmembers, blur, key)
        cell = np.ix_(*nearest_indices(grid, labels.shape))
        explained = sharp.misfits < EXPLAINED_WITHIN_SIGMAS * np.sqrt(dot(left, left)) + NOTICEABLE_8BIT
        # A lossy file can make a cell look flat, and a hairline can hide at the side of one.
        done = explained if at_scale else todo & ~dilate(~explained, corners=True)[cell]
        sure = sharp.probabilities >= CONFIDENT_FROM_PROBABILITY
        rivals = np.where(sure, sharp.labels, sharp.rivals)
        for whole, part in zip(found, (sharp.labels, rivals, sure), strict=True):
            np.copyto(whole, part[cell], where=done)
        todo &= ~done
    if not at_scale:
        noise, used = estimate_noise(colours, labels, todo, endmembers, grain)
    if not aligned:  # shading can bring a long blend close to a paint that the art does not have
        common = np.bincount(used, minlength=len(endmembers.entries)) > COMMON_FROM_SHARE * len(used)
        endmembers = endmembers.favouring(np.flatnonzero(common | key.is_dot[endmembers.entries]))
    mixed = unmix(colours, labels, todo, endmembers, noise)
    labels[todo] = mixed.labels
    found.rivals[todo] = mixed.labels
    found.evidence[todo] = mixed.confident * mixed.shares
    return float(min(noise.sigmas[0], left[0]) if todo.any() else left[0])


def _blur_explains(blur: Blur, left: Reals, unmixed: NoiseModel, *, at_scale: bool) -> bool:
    """Whether the noise `left` by a blur is about that left by unmixing, which has a free share for each pixel."""
    times = BLUR_WITHIN_TIMES if at_scale else ENLARGED_BLUR_WITHIN_TIMES
    if not blur.softens:
        times = SHARP_WITHIN_TIMES
    if np.array_equal(unmixed.sigmas, NO_NOISE.sigmas):  # exact mixtures lose only to an exact blur
        times = 1
    return bool(dot(left, left) < times * times * dot(unmixed.sigmas, unmixed.sigmas) + SLACK_8BIT**2)
