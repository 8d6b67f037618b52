"""Whether a team's lead is beyond chance: a permutation test, and confidence intervals.

A *side* is a team's place in the order in which seats were dealt, so side 0 always has the weak seat. On a fair map,
how the sides fare does not depend on which team each is. The test therefore keeps each match's scores by side, and
shuffles the matches' rotations. Its statistic is the largest standardised lead of any team in any measure, so it is one
test however many there are (the max-T method of Westfall and Young).
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from maptools.grid.arrays import Floats, Ints

ALPHA = 0.05
SHUFFLES = 9999
ROUNDING = 1e-9  # a smaller difference between scores is none


class Estimate(NamedTuple):
    """A value with its 95% confidence interval. An end is None if there are too few matches to give it."""

    value: float
    low: float | None
    high: float | None


def estimate_mean(samples: Sequence[float]) -> Estimate:
    """Student's t interval, for a quantity that is never negative."""
    mean = float(np.mean(samples))
    count = len(samples)
    if count < 2:
        return Estimate(mean, None, None)
    margin = float(special.stdtrit(count - 1, 1 - ALPHA / 2) * np.std(samples, ddof=1)) / math.sqrt(count)
    return Estimate(mean, max(mean - margin, 0), mean + margin)


def estimate_rate(successes: int, trials: int) -> Estimate:
    """The Clopper-Pearson interval."""
    failures = trials - successes
    low = float(special.betaincinv(successes, failures + 1, ALPHA / 2)) if successes else 0.0
    high = float(special.betaincinv(successes + 1, failures, 1 - ALPHA / 2)) if failures else 1.0
    return Estimate(successes / trials, low, high)


def find_p_values(scores: Floats, rotations: Ints) -> Floats:
    """For each [team, measure], the chance that a fair map gives some team as large a lead or lag in some measure.

    `scores` is [match, team, measure], and `rotations` is each match's. The shuffles are seeded.
    """
    matches, teams, measures = scores.shape
    residuals = _centre_by_side(scores, rotations)
    spread = np.sqrt(np.square(residuals).mean(axis=(0, 1)))
    residuals = residuals / np.where(spread > ROUNDING, spread, np.inf)
    shuffles = np.random.default_rng(0).permuted(np.tile(rotations.astype(np.int8), (SHUFFLES, 1)), axis=1)
    orders = np.vstack([rotations.astype(np.int8), shuffles])
    leads = np.zeros((len(orders), teams * measures))
    for rotation in range(teams):
        leads += (orders == rotation) @ np.roll(residuals, rotation, axis=1).reshape(matches, -1)
    observed = np.abs(leads[0])
    largest = np.abs(leads).max(axis=1)
    return np.asarray((largest[:, None] >= observed - ROUNDING).mean(axis=0).reshape(teams, measures))


def count_matches_needed(teams: int) -> int:
    """The fewest matches, in whole rotations, with which the test can reach ALPHA."""
    each = 1
    # Adding a constant to every rotation only renames the teams, so `teams` of the orders always tie.
    while teams * math.factorial(each) ** teams / math.factorial(each * teams) > ALPHA:
        each += 1
    return each * teams


def bound_shares(shares: Floats, rotations: Ints) -> Floats:
    """Each team's upper 95% confidence limit of its mean share, with the seats' effect taken out.

    `shares` is [match, team], with at least 3 matches.
    """
    matches = len(shares)
    by_side = _centre_by_side(shares, rotations)
    residuals = np.array([np.roll(row, rotation) for row, rotation in zip(by_side, rotations, strict=True)])
    error = residuals.std(axis=0, ddof=2) / math.sqrt(matches)
    return np.asarray(shares.mean(axis=0) + special.stdtrit(matches - 2, 1 - ALPHA / 2) * error)


def _centre_by_side(scores: Floats, rotations: Ints) -> Floats:
    """Scores as [match, side, ...], less each side's mean."""
    by_side = np.array([np.roll(row, -rotation, axis=0) for row, rotation in zip(scores, rotations, strict=True)])
    return np.asarray(by_side - by_side.mean(axis=0))
