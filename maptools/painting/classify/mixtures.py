"""The likeliest mixture of a few candidate endmembers, for many pixels at once. `unmix` chooses the candidates.

In colour space an endmember is a point, the mixtures of two are a line, and those of three are a triangle. A
*hypothesis* is one such point, line or triangle. Its score is its density at the pixel's colour, times the priors of
its endmembers. The density falls with the pixel's distance from the shape, by Student's t with 3 degrees of freedom,
whose long tails forgive outliers. It is also spread over the shape, so a long line scores less than a short one.

Colours here are *offsets*: [luma and chromas, ...] from the pixel to an endmember, in sigmas of the noise. So the pixel
lies at the origin, and the noise is 1 in every direction.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from maptools.grid.arrays import Ints, Mask
from maptools.painting.classify.endmembers import NO_LABEL
from maptools.painting.classify.planes import dot
from maptools.painting.pixels import Reals

CANDIDATES = 4
PAIR_WEIGHT = 8  # against a single endmember, as a product of two priors is small
TRIPLE_WEIGHT = 4  # likewise
OUTLIER_DENSITY = 1e-9  # for each cubic 8-bit unit; a pixel that no hypothesis explains better gets no label
OVERSHOOT = 0.15  # of the way between two endmembers; sharpening and Lanczos resizing ring past both ends
CONFIDENT_FROM_ODDS = 100
SETTLED_FROM_SCORE = 2e-4
SETTLED_UNDER_SQUARED_SIGMAS = 8

# The peak of the noise's density in the 3 dimensions round a point, the 2 round a line and the 1 off a triangle:
# 4 / pi^2, 3 / (2 pi) and 2 / pi. In n dimensions, it falls as (1 + distance^2) to the power of -(3 + n) / 2.
_POINT_PEAK = 0.405
_LINE_PEAK = 0.478
_TRIANGLE_PEAK = np.float32(0.637)
_MIN_EXTENT_SIGMAS = 2  # noise spreads even a line or triangle of no size this far

# As [ingredient, hypothesis], which candidates each hypothesis mixes.
_PAIRS = np.array(list(combinations(range(CANDIDATES), 2))).T
_TRIPLES = np.array(list(combinations(range(CANDIDATES), 3))).T
# Singles, then pairs, then triples. Those of under three ingredients repeat their last, with a share of 0.
_HYPOTHESES = np.hstack([np.tile(np.arange(CANDIDATES), (3, 1)), _PAIRS[[0, 1, 1]], _TRIPLES])


class Mixtures(NamedTuple):
    """For each pixel, the label with the largest share in its best hypothesis, and that share.

    A `confident` label is far likelier than any mixture without it, and a `settled` one also leaves only noise.
    `residuals` are [luma and chromas, pixel], in sigmas.
    """

    labels: Ints
    shares: Reals
    confident: Mask
    settled: Mask
    scores: Reals
    residuals: Reals

    @classmethod
    def blank(cls, count: int) -> "Mixtures":
        labels = np.zeros(count, np.int16)
        shares, scores = np.zeros((2, count), np.float32)
        confident, settled = np.zeros((2, count), bool)
        return cls(labels, shares, confident, settled, scores, np.zeros((3, count), np.float32))

    def put(self, pixels: Ints, others: "Mixtures", chosen: Mask | slice = slice(None)) -> None:
        """Take over the `chosen` of the `others`, which are mixtures of these `pixels`."""
        for own, theirs in zip(self, others, strict=True):
            own[..., pixels[chosen]] = theirs[..., chosen]


def best_mixtures(labels: Ints, offsets: Reals, priors: Reals, variances: Reals, sigmas: Reals) -> Mixtures:
    """The best hypothesis for each pixel. All but the noise's 8-bit `sigmas` end in the axes [candidate, pixel]."""
    scores, all_shares = _score_hypotheses(offsets, priors, variances)
    pixels = np.arange(labels.shape[1])
    best = scores.argmax(axis=0)
    score = scores[best, pixels]
    shares = all_shares[:, best, pixels]  # [ingredient, pixel]
    ingredients = _HYPOTHESES[:, best]
    ingredient_offsets = offsets[:, ingredients, pixels].swapaxes(0, 1)  # [ingredient, channel, pixel]
    residuals = -dot(shares[:, None], ingredient_offsets)  # the sum over the three ingredients
    main = ingredients[shares.argmax(axis=0), pixels]

    # The rivals are pairs and triples. A single endmember is among them as the end of a line.
    lacks_main = (_HYPOTHESES[:, CANDIDATES:, None] != main).all(axis=0)
    rival_score = np.where(lacks_main, scores[CANDIDATES:], 0).max(axis=0)
    explained = score > OUTLIER_DENSITY * sigmas[0] * sigmas[1] * sigmas[2]
    confident = explained & (score > CONFIDENT_FROM_ODDS * rival_score)
    settled = confident & (dot(residuals, residuals) < SETTLED_UNDER_SQUARED_SIGMAS) & (score > SETTLED_FROM_SCORE)
    main_labels = np.where(explained, labels[main, pixels], NO_LABEL)
    return Mixtures(main_labels, shares.max(axis=0), confident, settled, score, residuals)


def _score_hypotheses(offsets: Reals, priors: Reals, variances: Reals) -> tuple[Reals, Reals]:
    """The scores as [hypothesis, pixel], and the shares as [ingredient, hypothesis, pixel]."""
    single_scores = point_density(offsets, variances) * priors

    a, b = _PAIRS
    density, pair_seconds = line_density(offsets[:, a], offsets[:, b], variances[a], variances[b])
    pair_scores = PAIR_WEIGHT * density * priors[a] * priors[b]

    a, b, c = _TRIPLES
    density, triple_seconds, triple_thirds = _triangle_density(offsets[:, a], offsets[:, b], offsets[:, c])
    triple_scores = TRIPLE_WEIGHT * density * priors[a] * priors[b] * priors[c]

    scores = np.vstack([single_scores, pair_scores, triple_scores])
    seconds, thirds = np.zeros((2, *scores.shape), np.float32)
    seconds[CANDIDATES:] = np.vstack([pair_seconds, triple_seconds])
    thirds[-len(triple_thirds) :] = triple_thirds
    return scores, np.stack([1 - seconds - thirds, seconds, thirds])


def point_density(offset: Reals, variance: Reals) -> Reals:
    """The density at a pixel of one endmember, whose own colour is uncertain by `variance`."""
    spread = 1 + variance
    falloff = 1 + dot(offset, offset) / spread
    return _POINT_PEAK / (spread * np.sqrt(spread) * falloff * falloff * falloff)


def line_density(
    first: Reals, second: Reals, first_variance: Reals | int, second_variance: Reals
) -> tuple[Reals, Reals]:
    """The density of an even spread along the line between two endmembers, and the second's share.

    A pixel that is 10 darker than one endmember and 30 lighter than the other holds a quarter of the other:

    >>> _, share = line_density(np.array([10.0, 0, 0]), np.array([-30.0, 0, 0]), 0, 0)
    >>> round(float(share), 3)
    0.25
    """
    along = second - first
    length_squared = dot(along, along) + 1e-6  # two endmembers may have one colour
    share = (-dot(first, along) / length_squared).clip(-OVERSHOOT, 1 + OVERSHOOT)
    nearest = first + share * along
    spread = 1 + first_variance * (1 - share) ** 2 + second_variance * share * share
    falloff = 1 + dot(nearest, nearest) / spread
    extent_squared = length_squared + _MIN_EXTENT_SIGMAS**2
    return _LINE_PEAK / (spread * falloff * falloff * np.sqrt(falloff * extent_squared)), share


def _triangle_density(first: Reals, second: Reals, third: Reals) -> tuple[np.ndarray, ...]:
    """The density of an even spread over the triangle of three endmembers, and the second's and third's shares.

    It is 0 unless the pixel lies over the triangle: beyond a side, that side's pair explains it.
    """
    # The shares are the least-squares solution of  first + second_share * u + third_share * v = 0,  by Cramer's rule.
    u = second - first
    v = third - first
    uu = dot(u, u)
    uv = dot(u, v)
    vv = dot(v, v)
    along_u = -dot(first, u)
    along_v = -dot(first, v)
    determinant = np.maximum(uu * vv - uv * uv, 1)
    second_share = (vv * along_u - uv * along_v) / determinant
    third_share = (uu * along_v - uv * along_u) / determinant

    inside = (second_share > 0) & (third_share > 0) & (second_share + third_share < 1)
    nearest = first + inside * second_share * u + inside * third_share * v
    falloff = 1 + dot(nearest, nearest)
    area = np.sqrt(determinant) / 2 + np.sqrt(uu + vv) + _MIN_EXTENT_SIGMAS  # with a rim of noise
    return _TRIANGLE_PEAK * inside / (area * falloff * falloff), second_share, third_share
