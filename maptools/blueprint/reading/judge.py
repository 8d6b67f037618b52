"""Labelling the doubtful pixels of a painting with inks.

Which account of a pixel is likeliest depends on the painting: a JPEG has noise and few blends, and a soft brush has
blends and no noise. So its habits are learnt from a sample of the pixels, all are judged, and that is repeated with
what the neighbours turned out to be.
"""

from dataclasses import replace

import numpy as np

from maptools.blueprint.reading.accounts import Account, Habits, Verdicts, account_for
from maptools.blueprint.reading.inks import NO_INK, Inks
from maptools.blueprint.reading.pixels import Reals
from maptools.grid.arrays import CORNERS, SIDES, Codes, Ints, Mask

LESSON_PIXELS, FIRST_LESSONS, PASSES = 1500, 2, 3
LEAST_NOISE_LEVELS, FIRST_NOISE_LEVELS, MOST_NOISE_LEVELS = 0.8, 3.0, 50.0
FEWEST_TO_LEARN_NOISE, FEWEST_TO_LEARN_AN_INK, FEWEST_TO_BE_IN_USE = 16, 4, 16
THIN_INK_WITHIN_OFFSETS = 1.5  # of its key colour, in multiples of how far the other inks are from theirs
# How much an ink counts for being this many pixels away, for covering the painting, for being used, and for existing.
NEARNESS = {1: 256, 2: 64, 4: 12, 8: 4, 16: 2}
ANYWHERE, IN_USE, IN_THE_KEY = 0.05, 0.005, 0.001
STRAY_SHARE = 0.003
RULED_OUT_BELOW_SHARE = 0.05
_MARGIN = max(NEARNESS)
_WEIGHTS = np.repeat([[weight, weight // 2] for weight in NEARNESS.values()], 4)
_PIXELS_AT_ONCE = 2048
_FREEDOMS = np.array([0, 3, 2, 0, 2, 0])  # for each Account, in how many directions its miss shows the noise


class Judge:
    """Pixels are numbered in reading order.

    `labels` has each one's ink, `accounts` why, and `fits` whether that leaves only noise unexplained. `witnesses` are
    the labels that count as evidence for others. That leaves out a pixel that might as well be a blend: or a fringe would vouch for itself all along an edge.
    """

    def __init__(self, colours: Codes, sure: Ints, inks: Inks, grain: float, *, soft: bool) -> None:
        self._colours, self._inks, self._soft = colours.reshape(-1, 3), inks, soft
        self._least_noise = max(LEAST_NOISE_LEVELS, grain / 2)
        self._padded = np.pad(sure, _MARGIN, constant_values=NO_INK)
        self.witnesses = self._padded[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN]
        self.labels, self.accounts = sure.copy(), np.full(sure.shape, Account.PURE, np.uint8)
        self.fits = np.ones(sure.shape, bool)
        self._anywhere = self._chances_anywhere()
        self.habits = Habits(
            inks.colours,
            np.where(inks.seen, 0, inks.off**2).astype(np.float32),
            np.full(3, max(FIRST_NOISE_LEVELS if soft else LEAST_NOISE_LEVELS, 1.2 * grain), np.float32),
            np.array([STRAY_SHARE, 0.4, 0.25, 0.025, 0.25, 0.025], np.float32),
            soft,
        )

    def settle(self, doubtful: Ints) -> None:
        lesson, unsettled = doubtful[:: -(-len(doubtful) // LESSON_PIXELS)], doubtful
        for number in range(PASSES):
            for _ in range(self._soft * (1 if number else FIRST_LESSONS)):
                self._learn_habits(self._judged(lesson, self.chances(lesson), self.habits))
            unsettled = unsettled[~self._label(unsettled, self.habits)]
            self._anywhere = self._chances_anywhere()
            if self._soft:
                self._learn_thin_inks(doubtful)

    def judge_again(self, pixels: Ints, allowed: Mask) -> None:
        """Give each pixel one of the inks that its row of `allowed` names."""
        shares = np.where(np.arange(len(Account)) == Account.STRAY, np.float32(0), self.habits.shares)
        self._label(pixels, replace(self.habits, shares=shares), allowed)

    def chances(self, pixels: Ints) -> Reals:
        """How likely each ink is at each pixel, from the witnesses around it."""
        stride, slots = self._padded.shape[1], len(self._anywhere) + 1
        steps = [(dy * stride + dx) * far for far in NEARNESS for dx, dy in SIDES + CORNERS]
        ys, xs = np.divmod(pixels, self.labels.shape[1])
        around = self._padded.ravel().take(((ys + _MARGIN) * stride + xs + _MARGIN)[:, None] + steps)
        places = around + (np.arange(len(pixels)) * slots + 1)[:, None]
        votes = np.bincount(places.ravel(), np.tile(_WEIGHTS, len(pixels)), len(pixels) * slots).reshape(-1, slots)
        known = (_WEIGHTS.sum() - votes[:, :1] + NEARNESS[2]).astype(np.float32)
        return votes[:, 1:].astype(np.float32) / known + self._anywhere

    def _label(self, pixels: Ints, habits: Habits, allowed: Mask | None = None) -> Mask:
        """Returns which of the pixels are beyond further doubt."""
        witnesses, settled = np.empty(len(pixels), np.int16), np.empty(len(pixels), bool)
        for start in range(0, len(pixels), _PIXELS_AT_ONCE):
            part = slice(start, start + _PIXELS_AT_ONCE)
            chances = self.chances(pixels[part])
            verdicts = self._judged(pixels[part], chances if allowed is None else chances * allowed[part], habits)
            self.labels.ravel()[pixels[part]], self.accounts.ravel()[pixels[part]] = verdicts.inks, verdicts.accounts
            self.fits.ravel()[pixels[part]] = verdicts.fits
            witnesses[part], settled[part] = np.where(verdicts.rivalled, NO_INK, verdicts.inks), verdicts.settled
        self.witnesses[np.divmod(pixels, self.labels.shape[1])] = witnesses
        return settled

    def _judged(self, pixels: Ints, chances: Reals, habits: Habits) -> Verdicts:
        return account_for(np.ascontiguousarray(self._colours[pixels].T), chances, habits)

    def _chances_anywhere(self) -> Reals:
        counts = np.bincount(self.witnesses.ravel() + 1, minlength=len(self._inks.entries) + 1)[1:]
        in_use = IN_USE * np.minimum(counts / FEWEST_TO_BE_IN_USE + self._inks.seen, 1)
        return np.asarray(ANYWHERE * counts / max(counts.sum(), 1) + in_use + IN_THE_KEY, np.float32)

    def _learn_habits(self, verdicts: Verdicts) -> None:
        counts = np.bincount(verdicts.accounts, minlength=len(Account)) + 1
        shares = (counts / counts.sum()).astype(np.float32)
        shares[Account.STRAY] = STRAY_SHARE
        if shares[Account.TWO_IN_LINEAR_LIGHT] < RULED_OUT_BELOW_SHARE * shares[Account.TWO]:
            shares[Account.TWO_IN_LINEAR_LIGHT] = 0
        noise, freedoms = self.habits.noise, _FREEDOMS[verdicts.accounts]
        if (telling := freedoms > 0).sum() >= FEWEST_TO_LEARN_NOISE:
            misses = np.abs(verdicts.misses[:, telling]) * np.sqrt(3 / freedoms[telling])
            # Half of the t distribution lies within 1 / 2.3 of its scale.
            noise = (2.3 * noise * np.median(misses, axis=1)).clip(self._least_noise, MOST_NOISE_LEVELS)
        self.habits = replace(self.habits, shares=shares, noise=noise.astype(np.float32))

    def _learn_thin_inks(self, pixels: Ints) -> None:
        """An ink that fills no area is known from the pixels that were taken for it."""
        pixels = pixels[self.accounts.ravel()[pixels] == Account.PURE]
        inks = self.witnesses[np.divmod(pixels, self.labels.shape[1])]
        colours, doubts = self._inks.colours.copy(), np.where(self._inks.seen, 0, self._inks.off**2)
        counts = np.bincount(inks + 1, minlength=len(colours) + 1)[1:]
        reach = THIN_INK_WITHIN_OFFSETS * self._inks.off
        for ink in np.flatnonzero((counts >= FEWEST_TO_LEARN_AN_INK) & (doubts > 0)):
            colours[ink] += (np.median(self._colours[pixels[inks == ink]], axis=0) - colours[ink]).clip(-reach, reach)
            doubts[ink] /= min(counts[ink], FEWEST_TO_BE_IN_USE)
        self.habits = replace(self.habits, inks=colours, doubts=doubts.astype(np.float32))
