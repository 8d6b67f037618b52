"""Spectral unmixing: each pixel is one endmember or a mixture of two or three, and takes the one that it holds most of.

This suits a soft brush or anti-aliasing, whose shares differ from pixel to pixel. A hypothesis scores the likelihood
of its residual, under Student's t, times the priors of its endmembers, which come from the confident labels around.
"""

from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from maptools.grid.arrays import CORNERS, SIDES, Codes, Ints, Mask
from maptools.painting.classify.endmembers import NO_LABEL, Endmembers
from maptools.painting.classify.planes import MIN_SIGMA_8BIT, dot, estimate_sigmas, srgb_slopes, to_planes, to_ycc
from maptools.painting.pixels import Reals

PASSES = 3
NOISE_SAMPLE_PIXELS = 800
VOTES_BY_DISTANCE = {1: 256, 2: 64, 4: 12, 8: 4, 16: 2}  # in pixels; a diagonal neighbour has half as many
PRIOR_IN_USE = 0.005
PRIOR_UNUSED = 0.0005
# against a single endmember, as products of priors are small
PAIR_WEIGHT = 8
TRIPLE_WEIGHT = 4
OUTLIER_DENSITY = 1e-9  # for each cubic 8-bit unit
OVERSHOOT = 0.15  # of the way between two endmembers; sharpening and Lanczos resizing ring past both ends
CONFIDENT_FROM_ODDS = 100
SETTLED_FROM_SCORE = 2e-4
PURE_FROM_SHARE = 0.87
_CANDIDATES = 4
_PAIRS, _TRIPLES = (np.array(list(combinations(range(_CANDIDATES), n))).T for n in (2, 3))
# The candidates in each hypothesis, as [ingredient, hypothesis]: single ones, then pairs, then triples.
_HYPOTHESES = np.hstack([np.tile(np.arange(_CANDIDATES), (3, 1)), _PAIRS[[0, 1, 1]], _TRIPLES])
_PIXELS_AT_ONCE = 2048


@dataclass(frozen=True)
class NoiseModel:
    """Standard deviations of 8-bit luma and the two chromas, and whether colours were mixed in `linear` light."""

    sigmas: Reals
    linear: bool = False


NO_NOISE = NoiseModel(np.full(3, MIN_SIGMA_8BIT, np.float32))


class Mixtures(NamedTuple):
    """For each pixel, the label with the largest share and that share.

    A `confident` label is far likelier than any mixture without it, and a `settled` one also leaves only noise.
    `residuals` are [luma and chromas, pixel], in sigmas.
    """

    labels: Ints
    shares: Reals
    confident: Mask
    settled: Mask
    scores: Reals
    residuals: Reals


def estimate_noise(
    colours: Codes, labels: Ints, mixed: Mask, endmembers: Endmembers, grain: float
) -> tuple[NoiseModel, Ints]:
    """The noise that unmixing leaves in a sample of the `mixed` pixels, in sRGB or in linear light if that fits.

    Also returns the labels that the sample took.
    """
    pixels = np.flatnonzero(mixed)
    pixels = pixels[:: len(pixels) // NOISE_SAMPLE_PIXELS + 1]
    values = colours.reshape(-1, 3)[pixels]
    votes = _Votes(labels, endmembers).at(pixels)
    trials = []
    for linear in (False, True):
        sigmas = np.full(3, max(3, grain), np.float32)
        for _ in range(2):
            found = _fit(values, *votes, endmembers, NoiseModel(sigmas, linear))
            densities = found.scores / (sigmas[0] * sigmas[1] * sigmas[2])
            # A fitted share takes up one of the noise's three dimensions.
            sigmas = np.maximum(estimate_sigmas(1.2 * sigmas[:, None] * found.residuals), np.float32(grain / 2))
        trials.append(((NoiseModel(sigmas, linear), found.labels[found.labels != NO_LABEL]), densities))
    (srgb, in_srgb), (light, in_light) = trials
    return light if np.count_nonzero(in_light > 2 * in_srgb) > 2 * np.count_nonzero(in_srgb > 2 * in_light) else srgb


def unmix(colours: Codes, labels: Ints, mixed: Mask, endmembers: Endmembers, noise: NoiseModel) -> Mixtures:
    """The mixtures of the `mixed` pixels. `labels` is [y, x], with NO_LABEL where none is confident.

    Each pass adds its confident labels to the priors of the next. The rest are left out, or a fringe of mixed pixels
    that resembles a third paint would vote for itself.
    """
    pixels = np.flatnonzero(mixed)
    labels = labels.copy()
    values = colours.reshape(-1, 3)[pixels]
    todo = np.arange(len(pixels))
    kinds = (np.int16, np.float32, bool, bool, np.float32)
    result = Mixtures._make([*(np.zeros(len(pixels), kind) for kind in kinds), np.zeros((3, len(pixels)), np.float32)])
    current = endmembers
    for _ in range(PASSES):
        if not len(todo):
            break
        votes = _Votes(labels, endmembers)
        for start in range(0, len(todo), _PIXELS_AT_ONCE):
            part = todo[start : start + _PIXELS_AT_ONCE]
            for whole, piece in zip(result, _fit(values[part], *votes.at(pixels[part]), current, noise), strict=True):
                whole[..., part] = piece
        labels.ravel()[pixels] = np.where(result.confident, result.labels, NO_LABEL)
        pure = result.confident & (result.shares >= PURE_FROM_SHARE)
        current = endmembers.refit(result.labels[pure], to_planes(values[pure]))
        todo = todo[~result.settled[todo]]
    return result


class _Votes:
    """The prior of each label at a pixel: its share of the confident labels around, with a floor."""

    def __init__(self, labels: Ints, endmembers: Endmembers) -> None:
        self._margin = max(VOTES_BY_DISTANCE)
        self._padded = np.pad(labels + 1, self._margin)
        counts = np.bincount(labels.ravel() + 1, minlength=len(endmembers.priors) + 1)[1:]
        self._floors = (PRIOR_UNUSED * endmembers.priors + PRIOR_IN_USE * counts / (counts + 64)).astype(np.float32)

    def at(self, pixels: Ints) -> tuple[Reals, Reals]:
        """The shares as [pixel, label], and the floors."""
        stride = self._padded.shape[1]
        slots = len(self._floors) + 1
        steps = [(dy * stride + dx) * far for far in VOTES_BY_DISTANCE for dx, dy in SIDES + CORNERS]
        weights = np.repeat([[votes, votes // 2] for votes in VOTES_BY_DISTANCE.values()], len(SIDES))
        ys, xs = np.divmod(pixels, stride - 2 * self._margin)
        around = self._padded.ravel().take(((ys + self._margin) * stride + xs + self._margin)[:, None] + steps)
        places = around + (np.arange(len(pixels)) * slots)[:, None]
        votes = np.bincount(places.ravel(), np.tile(weights, len(pixels)), len(pixels) * slots).reshape(-1, slots)
        cast = weights.sum() - votes[:, :1] + VOTES_BY_DISTANCE[2]
        return votes[:, 1:].astype(np.float32) / cast.astype(np.float32), self._floors


def _fit(values: Codes, votes: Reals, floors: Reals, endmembers: Endmembers, noise: NoiseModel) -> Mixtures:
    """Try the likeliest few endmembers at each pixel, and where they fit badly, the one other that helps most."""
    pixels = np.arange(len(values))
    left = votes + floors
    candidates = np.empty((_CANDIDATES, len(values)), np.intp)
    for row in candidates:
        row[:] = left.argmax(axis=1)
        left[pixels, row] = 0
    variances = endmembers.variances / (noise.sigmas[0] * noise.sigmas[1])

    def best_of(labels: Ints, some: Ints) -> Mixtures:
        offsets = _offsets(values[some], endmembers.colours, labels, noise)
        return _best_hypothesis(labels, offsets, votes[some, labels], floors[labels], variances[labels], noise)

    result = best_of(candidates, pixels)
    poor = np.flatnonzero(~result.settled)
    candidates = candidates[:, poor]
    every = _offsets(values[poor], endmembers.colours, np.arange(len(floors))[:, None], noise)
    columns = np.arange(len(poor))
    alone = _single(every, variances[:, None])
    priors = votes[poor].T + floors[:, None]
    scores = np.array(
        [
            alone
            + PAIR_WEIGHT
            * priors[ground, columns]
            * _pair(every[:, None, ground, columns], every, 0, variances[:, None])[0]
            for ground in candidates
        ]
    )
    scores *= priors
    scores[:, candidates, columns] = -1
    ground, newcomer = np.divmod(scores.reshape(_CANDIDATES * len(floors), -1).argmax(axis=0), len(floors))
    candidates[_CANDIDATES - 1 - (ground == _CANDIDATES - 1), columns] = newcomer  # for the last but its partner
    retried = best_of(candidates, poor)
    better = retried.scores > result.scores[poor]
    for whole, piece in zip(result, retried, strict=True):
        whole[..., poor[better]] = piece[..., better]
    return result


def _offsets(values: Codes, colours: Codes, labels: Ints, noise: NoiseModel) -> Reals:
    """From each pixel to the endmembers that `labels` names, as [luma and chromas, candidate, pixel] in sigmas."""
    rgb = to_planes(colours, linear=noise.linear).take(labels, axis=1) - to_planes(values, linear=noise.linear)[:, None]
    return to_ycc(rgb * srgb_slopes(values)[:, None] if noise.linear else rgb) / noise.sigmas[:, None, None]


def _best_hypothesis(
    labels: Ints, offsets: Reals, votes: Reals, floors: Reals, variances: Reals, noise: NoiseModel
) -> Mixtures:
    """Every argument has a row for each candidate, and a column for each pixel."""
    a, b = _PAIRS
    i, j, k = _TRIPLES
    pixels = np.arange(labels.shape[1])
    pair, of_b = _pair(offsets[:, a], offsets[:, b], variances[a], variances[b])
    triple, of_j, of_k = _triple(offsets[:, i], offsets[:, j], offsets[:, k])
    of_second, of_third = np.zeros((2, _HYPOTHESES.shape[1], len(pixels)), np.float32)
    of_second[_CANDIDATES:] = np.vstack([of_b, of_j])
    of_third[-len(k) :] = of_k
    shares = np.stack([1 - of_second - of_third, of_second, of_third])
    priors = votes + floors
    scores = np.vstack(
        [
            _single(offsets, variances) * priors,
            PAIR_WEIGHT * pair * priors[a] * priors[b],
            TRIPLE_WEIGHT * triple * priors[i] * priors[j] * priors[k],
        ]
    )
    best = scores.argmax(axis=0)
    score = scores[best, pixels]
    shares = shares[:, best, pixels]
    slots = _HYPOTHESES[:, best]
    residuals = -dot(shares[:, None], offsets[:, slots, pixels].swapaxes(0, 1))
    first = slots[shares.argmax(axis=0), pixels]
    without = np.where((_HYPOTHESES[:, _CANDIDATES:, None] != first).all(axis=0), scores[_CANDIDATES:], 0).max(axis=0)
    outlier = OUTLIER_DENSITY * noise.sigmas[0] * noise.sigmas[1] * noise.sigmas[2]
    confident = (score > CONFIDENT_FROM_ODDS * without) & (score > outlier)
    settled = confident & (dot(residuals, residuals) < 8) & (score > SETTLED_FROM_SCORE)
    chosen = np.where(score > outlier, labels[first, pixels], NO_LABEL)
    return Mixtures(chosen, shares.max(axis=0), confident, settled, score, residuals)


def _single(offset: Reals, variance: Reals) -> Reals:
    """The density at a pixel of one endmember, whose own colour is uncertain by `variance`."""
    spread = 1 + variance
    falloff = 1 + dot(offset, offset) / spread
    return np.asarray(0.405 / (spread * np.sqrt(spread) * falloff * falloff * falloff))


def _pair(first: Reals, second: Reals, first_variance: Reals | int, second_variance: Reals) -> tuple[Reals, Reals]:
    """The density of an even spread along the line between two endmembers, and the second's share."""
    along = second - first
    length_squared = dot(along, along) + 1e-6
    share = (-dot(first, along) / length_squared).clip(-OVERSHOOT, 1 + OVERSHOOT)
    residual = first + share * along
    spread = 1 + first_variance * (1 - share) ** 2 + second_variance * share * share
    falloff = 1 + dot(residual, residual) / spread
    return 0.478 / (spread * falloff * falloff * np.sqrt(falloff * (length_squared + 4))), share


def _triple(first: Reals, second: Reals, third: Reals) -> tuple[np.ndarray, ...]:
    """The density of an even spread over the triangle of three endmembers, and the second's and third's shares."""
    u, v = second - first, third - first
    uu = dot(u, u)
    uv = dot(u, v)
    vv = dot(v, v)
    pu = -dot(first, u)
    pv = -dot(first, v)
    determinant = np.maximum(uu * vv - uv * uv, 1)
    of_second = (vv * pu - uv * pv) / determinant
    of_third = (uu * pv - uv * pu) / determinant
    inside = (of_second > 0) & (of_third > 0) & (of_second + of_third < 1)
    residual = first + inside * of_second * u + inside * of_third * v
    falloff = 1 + dot(residual, residual)
    area = np.sqrt(determinant) / 2 + np.sqrt(uu + vv) + 2
    return np.float32(0.637) * inside / (area * falloff * falloff), of_second, of_third
