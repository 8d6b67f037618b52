"""Spectral unmixing: each pixel is one endmember or a mixture of two or three, and takes the one that it holds most of.

An endmember is one of the painting's pure colours, and a label is its number. Unmixing suits a soft brush or
anti-aliasing, whose shares differ from pixel to pixel. Colour alone is not enough, since a blend of two paints often
looks just like a third. So the paints that lie around a pixel are tried first:

1. The confident labels around it vote, which gives each label a prior there (`_Priors`).
2. The four likeliest labels are its candidates, and `mixtures` finds the best mixture of them.
3. If that leaves doubt, one candidate makes room for the label that helps most, as for a thin line that is nowhere
   pure. The better of the two results is kept.
4. The pixels that are now confident vote too, and those still in doubt are tried again.
"""

from dataclasses import dataclass

import numpy as np

from maptools.grid.arrays import CORNERS, SIDES, Codes, Ints, Mask, batches
from maptools.grid.downsample.vote import tally
from maptools.painting.classify.endmembers import NO_LABEL, Endmembers
from maptools.painting.classify.mixtures import (
    CANDIDATES,
    PAIR_WEIGHT,
    Mixtures,
    best_mixtures,
    line_density,
    point_density,
)
from maptools.painting.classify.planes import MIN_SIGMA_8BIT, estimate_sigmas, srgb_slopes, to_planes, to_ycc
from maptools.painting.pixels import Reals

PASSES = 3
PURE_FROM_SHARE = 0.87

VOTES_BY_DISTANCE = {1: 256, 2: 64, 4: 12, 8: 4, 16: 2}  # in pixels; a diagonal neighbour has half as many
ABSTAINING_VOTES = 64  # counted with those cast, so that a few far voters give only a weak prior
PRIOR_UNUSED = 0.0005  # what a label has without votes
PRIOR_IN_USE = 0.005  # and what it gains at most by being common elsewhere in the painting
HALF_IN_USE_PIXELS = 64

NOISE_SAMPLE_PIXELS = 800
NOISE_ROUNDS = 2
FIRST_SIGMA_8BIT = 3
NOISE_OVER_RESIDUALS = 1.2  # a fitted share takes up one of the noise's three dimensions
CLEARLY_BETTER_TIMES = 2
_PIXELS_AT_ONCE = 2048


@dataclass(frozen=True)
class NoiseModel:
    """Standard deviations of 8-bit luma and the two chromas, and whether colours were mixed in `linear` light."""

    sigmas: Reals
    linear: bool = False


NO_NOISE = NoiseModel(np.full(3, MIN_SIGMA_8BIT, np.float32))


def unmix(colours: Codes, labels: Ints, mixed: Mask, endmembers: Endmembers, noise: NoiseModel) -> Mixtures:
    """The mixtures of the `mixed` pixels of [y, x, RGB]. `labels` is [y, x], with NO_LABEL where none is confident.

    Only confident labels vote in the next pass, or a fringe of mixed pixels that resembles a third paint would vote for
    itself. Each pass also moves the endmembers' colours towards the nearly pure pixels that it found.
    """
    pixels = np.flatnonzero(mixed)
    values = colours.reshape(-1, 3)[pixels]
    labels = labels.copy()
    result = Mixtures.blank(len(pixels))
    unsettled = np.arange(len(pixels))
    refitted = endmembers
    for _ in range(PASSES):
        if not len(unsettled):
            break
        priors = _Priors(labels, endmembers)
        for part in batches(len(unsettled), _PIXELS_AT_ONCE):
            batch = unsettled[part]
            result.put(batch, _fit(values[batch], priors.at(pixels[batch]), refitted, noise))
        labels.ravel()[pixels] = np.where(result.confident, result.labels, NO_LABEL)
        pure = result.confident & (result.shares >= PURE_FROM_SHARE)
        refitted = endmembers.refit(result.labels[pure], to_planes(values[pure]))
        unsettled = unsettled[~result.settled[unsettled]]
    return result


def estimate_noise(
    colours: Codes, labels: Ints, mixed: Mask, endmembers: Endmembers, grain: float
) -> tuple[NoiseModel, Ints]:
    """The noise that unmixing leaves in a sample of the `mixed` pixels, and the labels that the sample took.

    Colours are taken to be mixed in sRGB, unless linear light clearly suits many more of the pixels.
    `grain` is the 8-bit sigma of the painting's flat areas. Mixtures can fit much of it away, so the noise is never
    put at under half of it.
    """
    pixels = np.flatnonzero(mixed)
    pixels = pixels[:: len(pixels) // NOISE_SAMPLE_PIXELS + 1]
    values = colours.reshape(-1, 3)[pixels]
    priors = _Priors(labels, endmembers).at(pixels)

    def try_mixing(*, linear: bool) -> tuple[tuple[NoiseModel, Ints], Reals]:
        """What to return if colours were mixed in this way, and how well that explains each pixel."""
        sigmas = np.full(3, max(FIRST_SIGMA_8BIT, grain), np.float32)
        for _ in range(NOISE_ROUNDS):
            found = _fit(values, priors, endmembers, NoiseModel(sigmas, linear))
            densities = found.scores / (sigmas[0] * sigmas[1] * sigmas[2])  # in 8-bit units, so that trials compare
            noise_8bit = NOISE_OVER_RESIDUALS * sigmas[:, None] * found.residuals
            sigmas = np.maximum(estimate_sigmas(noise_8bit), np.float32(grain / 2))
        return (NoiseModel(sigmas, linear), found.labels[found.labels != NO_LABEL]), densities

    in_srgb, srgb_densities = try_mixing(linear=False)
    in_light, light_densities = try_mixing(linear=True)
    for_srgb = np.count_nonzero(srgb_densities > CLEARLY_BETTER_TIMES * light_densities)
    for_light = np.count_nonzero(light_densities > CLEARLY_BETTER_TIMES * srgb_densities)
    return in_light if for_light > CLEARLY_BETTER_TIMES * for_srgb else in_srgb


class _Priors:
    """How likely each label is at a pixel, before its colour is looked at: its share of the votes around, plus a floor.

    The voters are the confident pixels in the 8 directions, at each distance of `VOTES_BY_DISTANCE`.
    """

    def __init__(self, labels: Ints, endmembers: Endmembers) -> None:
        ballots = labels + 1  # so that NO_LABEL is 0, as is all beyond the edge
        self._width = labels.shape[1]
        self._margin = max(VOTES_BY_DISTANCE)
        self._ballots = np.pad(ballots, self._margin)
        uses = np.bincount(ballots.ravel(), minlength=len(endmembers.priors) + 1)[1:]
        floors = PRIOR_UNUSED * endmembers.priors + PRIOR_IN_USE * uses / (uses + HALF_IN_USE_PIXELS)
        self._floors = floors.astype(np.float32)

    def at(self, pixels: Ints) -> Reals:
        """The priors of the pixels with these flat indices, as [pixel, label]."""
        stride = self._ballots.shape[1]
        voters = [
            ((dy * stride + dx) * distance, votes // 2 if dx and dy else votes)
            for distance, votes in VOTES_BY_DISTANCE.items()
            for dx, dy in SIDES + CORNERS
        ]
        steps, weights = np.transpose(voters)
        ys, xs = np.divmod(pixels, self._width)
        places = (ys + self._margin) * stride + xs + self._margin
        ballots = self._ballots.take(places[:, None] + steps)  # [pixel, voter]

        votes = tally(ballots, weights, len(self._floors) + 1)
        blank_votes = votes[:, :1]
        turnout = weights.sum() - blank_votes + ABSTAINING_VOTES
        shares = votes[:, 1:].astype(np.float32) / turnout.astype(np.float32)
        return np.asarray(shares + self._floors)


def _fit(values: Codes, priors: Reals, endmembers: Endmembers, noise: NoiseModel) -> Mixtures:
    """Steps 2 and 3, for rows of RGB and their `priors` as [pixel, label]."""
    # In squared sigmas. One variance serves all channels, so it takes the geometric mean of luma's and chroma's.
    variances = endmembers.variances / (noise.sigmas[0] * noise.sigmas[1])

    def mix(candidates: Ints, pixels: Ints) -> Mixtures:
        offsets = _offsets(values[pixels], endmembers.colours, candidates, noise)
        return best_mixtures(candidates, offsets, priors[pixels, candidates], variances[candidates], noise.sigmas)

    candidates = _likeliest_labels(priors)
    result = mix(candidates, np.arange(len(values)))

    doubtful = np.flatnonzero(~result.settled)
    every_label = np.arange(len(variances))[:, None]
    offsets = _offsets(values[doubtful], endmembers.colours, every_label, noise)
    candidates = _with_newcomer(candidates[:, doubtful], offsets, priors[doubtful].T, variances[:, None])
    retried = mix(candidates, doubtful)
    result.put(doubtful, retried, retried.scores > result.scores[doubtful])
    return result


def _likeliest_labels(priors: Reals) -> Ints:
    """The labels with the highest of [pixel, label] priors, best first, as [candidate, pixel].

    >>> _likeliest_labels(np.array([[0.1, 0.5, 0.01, 0.2, 0.05]])).T.tolist()
    [[1, 3, 0, 4]]
    """
    untaken = priors.copy()
    candidates = np.empty((CANDIDATES, len(priors)), np.intp)
    for rank in range(CANDIDATES):
        candidates[rank] = untaken.argmax(axis=1)
        untaken[np.arange(len(priors)), candidates[rank]] = 0
    return candidates


def _with_newcomer(candidates: Ints, offsets: Reals, priors: Reals, variances: Reals) -> Ints:
    """The candidates with one more label: that which best explains the pixel, alone or mixed with one, its partner.

    It replaces the last candidate, or the one before if the last is its partner. The tables end in [label, pixel].
    """
    label_count, pixel_count = priors.shape
    pixels = np.arange(pixel_count)
    alone = point_density(offsets, variances)
    scores = np.empty((CANDIDATES, label_count, pixel_count), np.float32)
    for rank, partners in enumerate(candidates):
        # The partner lies around the pixel, so its colour is taken as known.
        to_partner = offsets[:, None, partners, pixels]  # [channel, 1, pixel]
        with_partner, _ = line_density(to_partner, offsets, 0, variances)
        scores[rank] = (alone + PAIR_WEIGHT * priors[partners, pixels] * with_partner) * priors
    scores[:, candidates, pixels] = -1  # a candidate is no newcomer
    best = scores.reshape(CANDIDATES * label_count, pixel_count).argmax(axis=0)
    partner_ranks, newcomers = np.divmod(best, label_count)

    last = CANDIDATES - 1
    replaced = np.where(partner_ranks == last, last - 1, last)
    result = candidates.copy()
    result[replaced, pixels] = newcomers
    return result


def _offsets(values: Codes, colours: Codes, labels: Ints, noise: NoiseModel) -> Reals:
    """From each pixel to the endmembers that `labels` names, as [luma and chromas, candidate, pixel] in sigmas."""
    ends = to_planes(colours, linear=noise.linear).take(labels, axis=1)
    rgb = ends - to_planes(values, linear=noise.linear)[:, None]
    if noise.linear:  # noise is added to the stored values, so go back to their scale
        rgb = rgb * srgb_slopes(values)[:, None]
    return to_ycc(rgb) / noise.sigmas[:, None, None]
