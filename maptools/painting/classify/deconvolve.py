"""Deconvolution by soft interference cancellation: the labels that, once blurred, best match the picture.

Each pixel has a probability for each label. A round blurs the expected colours and passes what is left unexplained
through a Wiener filter, which gives each pixel an estimate of its own colour. That estimate is trusted less where the
neighbours are still unsure. With a prior that neighbours agree, it gives the next probabilities.
"""

from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from maptools.grid.arrays import SIDES, Codes, Ints, Mask, dilate_octagon, is_edge
from maptools.grid.components import Components
from maptools.painting.classify.blur import CHANNEL_GROUPS, NOT_SUBSAMPLED, Blur, Phases, convolve, wiener_filter
from maptools.painting.classify.endmembers import Endmembers
from maptools.painting.classify.planes import dot, estimate_sigmas, srgb_slopes, to_planes, to_rgb, to_ycc
from maptools.painting.key import Key
from maptools.painting.pixels import Reals

MIN_ROUNDS = 4
MAX_ROUNDS = 12
SETTLED_AT_ONE_IN = 4000  # pixels still changing their label
DROPPED_UNDER_ONE_IN = 64  # of the strongest belief
DEGREES_OF_FREEDOM = 13
DAMPING = 0.3
FIRST_SIGMA_8BIT = 20
PRIOR_SCATTERED = 0.03
PRIOR_UNUSED = 0.003
REGULARISATION = (0.7, 2.0)  # for luma and for chroma, whose noise is not white
TRIAL_SIDE_PIXELS = 64
TILE_SIDE_PIXELS = 128
TILE_MARGIN_PIXELS = 6
MIN_STROKE_PIXELS = 16
_WHOLE = 4096  # probabilities are whole numbers out of this


class Deconvolved(NamedTuple):
    """As [y, x]: the likeliest label, the runner-up, the first's probability against it, and the 8-bit residual."""

    labels: Ints
    rivals: Ints
    probabilities: Reals
    misfits: Reals


def fit_blur(
    colours: Codes, edges: Mask, endmembers: Endmembers, phases: Phases, *, linear: bool
) -> tuple[Blur, Reals]:
    """The blur of the window with most `edges`, and the sigmas of the noise that it leaves there."""
    step = TRIAL_SIDE_PIXELS // 4
    windows = sliding_window_view(edges, np.minimum(edges.shape, TRIAL_SIDE_PIXELS))
    counts = windows[::step, ::step].sum(axis=(2, 3), dtype=np.int16)
    top, left = step * np.array(np.unravel_index(counts.argmax(), counts.shape))
    window = colours[top : top + TRIAL_SIDE_PIXELS, left : left + TRIAL_SIDE_PIXELS]
    trials = [
        _infer(window, endmembers, Blur.first_guess(phases, linear=way), learn=True) for way in sorted({False, linear})
    ]
    _, blur, sigmas = min(trials, key=lambda trial: float(dot(trial[2], trial[2])))
    return blur, sigmas


def deconvolve(colours: Codes, endmembers: Endmembers, blur: Blur) -> Deconvolved:
    """Label [y, x, RGB] pixels tile by tile, which bounds memory and leaves each tile few labels to weigh."""
    side = TILE_SIDE_PIXELS
    margin = TILE_MARGIN_PIXELS
    result = Deconvolved(*(np.empty(colours.shape[:2], kind) for kind in (np.int16, np.int16, np.float32, np.float32)))
    for top, left in product(range(0, colours.shape[0], side), range(0, colours.shape[1], side)):
        above = min(top, margin)
        before = min(left, margin)
        tile = colours[top - above : top + side + margin, left - before : left + side + margin]
        for whole, piece in zip(result, _infer(tile, endmembers, blur, learn=False)[0], strict=True):
            whole[top : top + side, left : left + side] = piece[above : above + side, before : before + side]
    return result


def relabel_strokes(
    found: Deconvolved, colours: Codes, mixed: Mask, endmembers: Endmembers, blur: Blur, key: Key
) -> Deconvolved:
    """Judge each long stroke of `mixed` pixels by its mean colour, where that changes who passes.

    One pixel of a subsampled file cannot tell dull blue from cobble, so the prior decides. But a blur only moves
    colour about: the residuals round a stroke add up to what its label lacks. The old label becomes the rival.
    """
    labels = found.labels.copy()
    rivals = found.rivals.copy()
    probabilities = found.probabilities.copy()
    means = _means(endmembers.colours, blur)
    passages = key.passages[endmembers.entries]
    residuals = np.rint(_residuals(blur.subsample(to_ycc(to_planes(colours))), means[:, labels], blur))
    is_paint = ~key.is_object[endmembers.entries]
    for label in np.flatnonzero(is_paint & (np.bincount(labels[mixed], minlength=len(is_paint)) >= MIN_STROKE_PIXELS)):
        own = found.labels == label
        bands = Components(dilate_octagon(own, 2))
        sizes = bands.total(own)
        strokes = np.flatnonzero((sizes >= MIN_STROKE_PIXELS) & ~bands.overlapping(own & ~mixed))
        if not len(strokes):
            continue
        lacking = np.array([bands.total(plane)[strokes] for plane in residuals]) / sizes[strokes]
        offsets = (means[:, label, None] + lacking)[..., None] - means[:, None]
        squares = np.where(is_paint, dot(offsets, offsets), np.inf)
        best = squares.argmin(axis=1)
        chosen = np.full(len(sizes), label)
        clear = (passages[best] != passages[label]) & (2 * squares.min(axis=1) < squares[:, label])
        chosen[strokes[clear]] = best[clear]
        changed = own & (chosen != label).take(bands.labels)
        labels[changed] = chosen[bands.labels[changed]]
        rivals[changed] = label
        probabilities[changed] = 0.5
    return Deconvolved(labels, rivals, probabilities, found.misfits)


def _infer(colours: Codes, endmembers: Endmembers, blur: Blur, *, learn: bool) -> tuple[Deconvolved, Blur, Reals]:
    """The labels, the blur (refitted each round with `learn`), and the sigmas of the noise left along edges."""
    seen = blur.subsample(to_ycc(to_planes(colours, linear=blur.linear)))
    alive = np.arange(len(endmembers.priors))
    refitted = endmembers
    means = _means(endmembers.colours, blur)
    beliefs = _posteriors(
        seen, np.full((3, 1, 1), FIRST_SIGMA_8BIT**2, np.float32), means, endmembers.priors[:, None, None]
    )
    latest = beliefs
    labels = beliefs.argmax(axis=0)
    for number in range(MAX_ROUNDS):
        expected, unsure = _moments(beliefs, means)
        if learn:
            blur = blur.refit(_means(refitted.colours, blur)[:, labels], seen)
        residuals = _residuals(seen, expected, blur)
        edges = is_edge(labels, SIDES)
        estimates, variances = _estimate(expected, unsure, residuals, edges, blur)
        variances *= 1 + 1 / (1 + number * number)  # annealing, as early rounds are too sure
        if not blur.linear and endmembers.variances.any():
            refitted = endmembers.refit(labels.ravel(), to_rgb(estimates).reshape(3, -1))
        # Labels that no pixel has any belief in are dropped, once the first guesses have been sharpened.
        least_belief = beliefs.max() // DROPPED_UNDER_ONE_IN if number else 0
        kept = beliefs.max(axis=(1, 2)) >= least_belief
        alive = alive[kept]
        beliefs = beliefs[kept]
        means = _means(refitted.colours[alive], blur)
        latest = _posteriors(estimates, variances, means, _neighbour_priors(beliefs, endmembers.priors[alive]))
        beliefs = np.rint(latest + DAMPING * (beliefs - latest))
        before = labels
        labels = alive[latest.argmax(axis=0)]
        if number + 1 >= MIN_ROUNDS and np.count_nonzero(before != labels) <= labels.size // SETTLED_AT_ONE_IN:
            break
    residuals = _residuals(seen, _moments(latest, means)[0], blur)
    if blur.linear:
        residuals = to_ycc(to_rgb(residuals) * srgb_slopes(colours))
    sigmas = estimate_sigmas(residuals[:, edges])
    top = latest.max(axis=0)
    np.put_along_axis(latest, alive.searchsorted(labels)[None], 0, axis=0)
    rivals = alive[latest.argmax(axis=0)]
    probabilities = top / (top + latest.max(axis=0))
    found = Deconvolved(labels, rivals, probabilities, np.sqrt(dot(residuals, residuals)))
    return found, blur, sigmas


def _means(colours: Codes, blur: Blur) -> Reals:
    """[channel, label], in quarters of an 8-bit unit so that sums of them are exact."""
    return np.asarray(np.rint(4 * to_ycc(to_planes(colours, linear=blur.linear))) / 4)


def _residuals(seen: Reals, sharp: Reals, blur: Blur) -> Reals:
    predicted = to_rgb(blur.apply(sharp)).clip(0, 255)  # as a file cuts off ringing
    return blur.subsample(seen - to_ycc(predicted))


def _posteriors(estimates: Reals, variances: Reals, means: Reals, priors: Reals) -> Reals:
    """[label, y, x] probabilities under Student's t, whose tails forgive ringing."""
    falloff = np.full((means.shape[1], *estimates.shape[1:]), DEGREES_OF_FREEDOM, np.float32)
    offsets = np.empty_like(falloff)
    for estimate, variance, mean in zip(estimates, variances, means, strict=True):
        np.subtract(estimate, mean[:, None, None], out=offsets)
        offsets *= offsets
        offsets *= 1 / variance
        falloff += offsets
    scores = np.divide(falloff.min(axis=0), falloff, out=falloff)
    for _ in range(3):  # to the power 8, which is half of the degrees of freedom plus the channels
        scores *= scores
    scores *= priors
    for total in (np.max, np.sum):  # only whole numbers are summed
        scores *= _WHOLE / total(scores, axis=0)
        np.rint(scores, out=scores)
    return np.asarray(scores)


def _moments(beliefs: Reals, means: Reals) -> tuple[Reals, Reals]:
    """The mean and the variance of each pixel's colour, as [channel, y, x]."""
    table = np.vstack([means, means * means, np.ones_like(means[:1])]).astype(np.float64)
    sums = (table @ beliefs.reshape(len(beliefs), -1)).reshape(-1, *beliefs.shape[1:])
    first = sums[:3] / sums[6]
    second = sums[3:6] / sums[6]
    return first.astype(np.float32), (second - first * first).clip(0).astype(np.float32)


def _estimate(expected: Reals, unsure: Reals, residuals: Reals, edges: Mask, blur: Blur) -> tuple[Reals, Reals]:
    """Each pixel's colour if its neighbours are as expected, and its variance from noise and their variances."""
    estimates = np.empty_like(expected)
    variances = np.empty_like(expected)
    sigmas = estimate_sigmas(residuals[:, edges])
    groups = zip(CHANNEL_GROUPS, blur.kernels, (NOT_SUBSAMPLED, blur.phases), REGULARISATION, strict=True)
    for group, kernel, phases, regularisation in groups:
        sigma = float(sigmas[group.start])
        at_edges = np.rint(unsure[group][:, edges]).astype(np.int64)
        wiener = wiener_filter(kernel, regularisation * sigma / np.sqrt(1 + at_edges.sum() / (1 + at_edges.size)))
        both = np.convolve(wiener, kernel)
        down, across = (both if phase is None else np.convolve(both, (0.25, 0.5, 0.25), "same") for phase in phases)
        middle = len(both) // 2
        gain = float(down[middle] * across[middle])
        estimates[group] = expected[group] + convolve(residuals[group], wiener, wiener) / gain
        # What the filter leaves of the blur lets in some of the variance of the two pixels on each side.
        leaks = (np.square(taps[middle - 2 : middle + 3] / taps[middle]) for taps in (down, across))
        interference = convolve(unsure[group], *leaks)
        noise = sigma * float(wiener @ wiener) / gain
        variances[group] = (interference - unsure[group]).clip(0) + noise * noise
    return estimates, variances


def _neighbour_priors(beliefs: Reals, weights: Reals) -> Reals:
    """Each label's share of the eight neighbours, to the power 1.5, over a floor that grows if it is scattered."""
    padded = np.pad(beliefs.astype(np.uint16), ((0, 0), (1, 1), (1, 1)), mode="reflect")
    beside = padded[:, :, :-2] + padded[:, :, 2:]
    rows = beside + 2 * padded[:, :, 1:-1]
    votes = rows[:, :-2] + rows[:, 2:] + 2 * beside[:, 1:-1]  # 2 from each side and 1 from each corner
    around = votes * np.float32(1 / (12 * _WHOLE))
    lone = np.array([np.count_nonzero(plane) for plane in (beliefs > _WHOLE / 2) & (around < 0.3)])
    floors = weights * (PRIOR_UNUSED + PRIOR_SCATTERED * lone / (lone + beliefs[0].size / 200))
    around += floors.astype(np.float32)[:, None, None]
    around *= np.sqrt(around)
    return np.asarray(around)
