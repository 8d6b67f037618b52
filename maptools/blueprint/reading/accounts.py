"""The likeliest account of each doubtful pixel, given the inks around it and the painting's habits."""

from dataclasses import dataclass
from enum import IntEnum
from itertools import combinations

import numpy as np

from maptools.blueprint.reading import mixes
from maptools.blueprint.reading.inks import NO_INK
from maptools.blueprint.reading.pixels import Reals
from maptools.grid.arrays import Codes, Floats, Ints, Mask

GOOD_FIT_NOISES = 1.5
UNLIKELY_BELOW, SETTLED_FROM = 1e-4, 1e-3
RIVAL_WITHIN_TIMES, RIVAL_WITHIN_NOISES = 1000, 4
_PAIRS = np.array(list(combinations(range(mixes.LOCAL_INKS), 2))).T
_TRIPLES = np.array(list(combinations(range(mixes.LOCAL_INKS), 3))).T
_COLOUR_SPACE_LEVELS = 4e6  # the volume of the RGB cube in luma and chromas


class Account(IntEnum):
    STRAY = 0  # a colour of its own, to be read as the nearest in the key
    PURE = 1
    TWO = 2
    THREE = 3
    TWO_IN_LINEAR_LIGHT = 4
    THREE_IN_LINEAR_LIGHT = 5


@dataclass(frozen=True)
class Habits:
    """What is known of how a painting was made.

    `inks` and `doubts` (variances in levels) have a row an ink. `noise` is in levels of luma and two
    chromas. `shares` says how common each Account is. Only a `soft` painting has blends with an ink that is not near.
    """

    inks: Floats
    doubts: Reals
    noise: Reals
    shares: Reals
    soft: bool


class Verdicts:
    """For each pixel, the best account so far, the ink that it holds most of, and what is left unexplained."""

    def __init__(self, count: int, score: float) -> None:
        self.scores = np.full(count, score, np.float32)
        self.accounts = np.full(count, Account.STRAY, np.uint8)
        self.inks = np.full(count, NO_INK, np.int16)
        self.misses = np.zeros((3, count), np.float32)
        self.rivalled = np.zeros(count, bool)  # a blend of two other inks is not much less likely

    @property
    def fits(self) -> Mask:
        return (mixes.dot(self.misses, self.misses) <= GOOD_FIT_NOISES**2) & (self.inks != NO_INK)

    @property
    def settled(self) -> Mask:
        return self.fits & ~self.rivalled & (self.scores > SETTLED_FROM)

    def consider(self, pixels: Ints, account: Account, fit: mixes.Fit, chances: Reals, inks: Ints) -> None:
        """Take the best of several fits, [fit, pixel], where it is better. `inks` is [ingredient, fit, pixel]."""
        scores = fit.density * chances
        top = scores.max(axis=0)
        better = np.flatnonzero(top > self.scores[pixels])
        best, where = scores[:, better].argmax(axis=0), pixels[better]
        self.scores[where], self.accounts[where] = top[better], account
        self.inks[where] = inks[fit.most[best, better], best, better]
        self.misses[:, where] = fit.miss[:, best, better]


def account_for(colours: Codes, chances: Reals, habits: Habits) -> Verdicts:
    """`colours` is [channel, pixel], and `chances` [pixel, ink] is how likely each ink is at each pixel."""
    count, noise, shares = len(chances), habits.noise, habits.shares
    verdicts = Verdicts(count, shares[Account.STRAY] * noise[0] * noise[1] * noise[2] / _COLOUR_SPACE_LEVELS)
    doubts = habits.doubts / (noise[0] * noise[1])
    spaces = [(False, Account.TWO, Account.THREE), (True, Account.TWO_IN_LINEAR_LIGHT, Account.THREE_IN_LINEAR_LIGHT)]
    spaces = [space for space in spaces if shares[space[1]]]

    pixels = np.arange(count)
    local, near = mixes.likeliest(chances)
    pairs = np.zeros((_PAIRS.shape[1], count), np.float32)
    for linear, two, three in spaces:
        to = mixes.ways(colours, habits.inks, local, noise, linear=linear)
        a, b = _PAIRS
        fit = mixes.of_two(to[:, a], to[:, b], doubts[local[b]])
        together = shares[two] * 4 * near[a] * near[b]
        verdicts.consider(pixels, two, fit, together, local[_PAIRS])
        pairs = np.maximum(pairs, fit.density * together * (mixes.dot(fit.miss, fit.miss) < RIVAL_WITHIN_NOISES**2))
        rest = np.flatnonzero(mixes.dot(verdicts.misses, verdicts.misses) + (verdicts.inks == NO_INK) > 0.25)
        a, b, c = _TRIPLES
        to, some = to[..., rest], near[:, rest]
        fit = mixes.of_three(to[:, a], to[:, b], to[:, c])
        verdicts.consider(rest, three, fit, shares[three] * 27 * some[a] * some[b] * some[c], local[:, rest][_TRIPLES])

    every = np.arange(len(habits.inks))[:, None]
    fit = mixes.of_one(mixes.ways(colours, habits.inks, every, noise, linear=False), doubts[every])
    verdicts.consider(pixels, Account.PURE, fit, shares[Account.PURE] * chances.T, _for_each(every, count)[None])

    if habits.soft:  # a thin line or a small dot may be nowhere pure
        rest = np.flatnonzero(~verdicts.fits | (verdicts.scores < UNLIKELY_BELOW))
        for linear, two, three in spaces:
            to = mixes.ways(colours[:, rest], habits.inks, every, noise, linear=linear)
            grounds = [to[:, ground, np.arange(len(rest))][:, None] for ground in local[:2, rest]]
            trio = np.stack(np.broadcast_arrays(*local[:2, rest], every))
            together = (
                shares[three] * 27 * near[0, rest] * near[1, rest] * chances[rest].T * (trio[:2] != every).all(axis=0)
            )
            verdicts.consider(rest, three, mixes.of_three(grounds[0], grounds[1], to), together, trio)
            for way, ground, chance in zip(grounds, local[:2, rest], near[:2, rest], strict=True):
                fit = mixes.of_two(way, to, doubts[every])
                both = np.stack(np.broadcast_arrays(ground, every))
                verdicts.consider(rest, two, fit, shares[two] * 4 * chance * chances[rest].T * (ground != every), both)
    rivals = pairs * (local[_PAIRS] != verdicts.inks).all(axis=0)
    verdicts.rivalled = rivals.max(axis=0) * RIVAL_WITHIN_TIMES > verdicts.scores
    return verdicts


def _for_each(inks: Ints, count: int) -> Ints:
    return np.broadcast_to(inks, (len(inks), count))
