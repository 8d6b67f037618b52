"""Seatings, the test of chance and the findings, on simulated matches."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from maptools.grid.transform import IDENTITY
from maptools.jobs.export import download
from maptools.jobs.load import load
from maptools.movement.solids import solid_cells
from maptools.playtest import significance
from maptools.playtest.events import Match, PlayerRecord
from maptools.playtest.mishaps import find_mishaps
from maptools.playtest.results import summarise_matches
from maptools.playtest.seating import HALF_TURN, orient_map, rotate_seats
from maptools.playtest.significance import count_matches_needed, estimate_mean, estimate_rate, find_p_values
from maptools.playtest.skirmish import Skirmish
from maptools.warzone.ground import Ground
from tests.export.kit import unzipped
from tests.kit import meadow, sheet_of, stroked
from tests.playtest.kit import crowd, duel

TRIALS = 400


@pytest.fixture
def few_shuffles(monkeypatch):
    """The test is valid with any number."""
    monkeypatch.setattr(significance, "SHUFFLES", 199)


def simulate(sheet, matches, rng, strengths=1.0, neighbour_gain=1.0):
    """Seat 0 is 30% weaker, the northern starts as played are 10% stronger, and a team far enough ahead wins.

    The start that follows seat 0's on the map may gain by it.
    """
    teams, played = np.array([start.team for start in sheet.starts]), []
    for seating in rotate_seats(sheet, matches):
        north = [seating.transform.point(start.x, start.y, sheet.shape)[1] < 32 for start in sheet.starts]
        power = 5000 * rng.lognormal(0, 0.2, len(teams)) * strengths * np.where(north, 1.1, 1)
        weak = sheet.starts.index(seating.starts[0])
        power[weak] *= 0.7
        power[(weak + 1) % len(teams)] *= neighbour_gain
        totals = np.array([power[teams == team].sum() for team in teams])
        standing = totals > 0.9 * totals.max()
        players = [PlayerRecord(round(amount), bool(stands)) for amount, stands in zip(power, standing, strict=True)]
        played.append(Match(seating.rotation, players))
    return played


@pytest.mark.parametrize("teams", ["ab", "abc", "abab", "aabbcc", "ababababab", "abcdefghij"])
def test_each_start_has_each_seat_as_often_and_the_map_is_turned_half_the_time(teams):
    sheet = crowd(teams)
    seatings = rotate_seats(sheet, len(teams) + 1)
    seated = Counter(pair for seating in seatings for pair in enumerate(seating.starts))
    assert seated == {(seat, start): 2 for seat in range(len(teams)) for start in sheet.starts}
    assert sum(seating.transform != IDENTITY for seating in seatings) == len(teams)


def test_teams_of_unequal_size_have_the_weak_seat_as_often():
    assert Counter(seating.starts[0].team for seating in rotate_seats(crowd("abbb"), 5)) == {"a": 3, "b": 3}


def test_turning_a_map_moves_the_ground_and_what_is_on_it_together():
    sheet = sheet_of(meadow(("w", 3, 4, 9, 6), ("V", 40, 50)))
    turned = orient_map(sheet, HALF_TURN)
    assert turned.water[57:60, 70:77].all()
    assert [(start.player, start.team, start.x, start.y) for start in turned.starts] == [(1, 1, 10, 33), (2, 2, 69, 33)]
    again = orient_map(turned, HALF_TURN)
    assert (again.starts, again.objects) == (sheet.starts, sheet.objects)
    assert {(prop.x, prop.y) for prop in again.props} == {(prop.x, prop.y) for prop in sheet.props} != set()
    assert np.array_equal(again.heights, sheet.heights)


@pytest.mark.parametrize(
    ("mirror", "size"), [("rot180", (32, 64)), ("x", (32, 64)), ("y", (64, 32)), ("xy", (32, 32)), ("diag", (64, 64))]
)
def test_on_a_mirrored_map_two_teams_play_the_very_same_game(mirror, size):
    """Even the order of the oil in the map's file is worth a few percent of power."""
    strokes = [("S", 8, 24), ("O", 4, 16), ("O", 12, 16), ("O", 16, 28), ("w", 1, 8, 3, 10)]
    sheet = sheet_of(
        stroked(np.full(size[::-1], "g"), *strokes), mirror=mirror, teams="1,2/3,4" if mirror == "xy" else "1/2"
    )
    skirmish, (first, second, *_) = Skirmish(sheet, 60), rotate_seats(sheet, 2)
    assert first.starts[0].team != second.starts[0].team
    assert skirmish.files(first) == skirmish.files(second)


@pytest.mark.usefixtures("few_shuffles")
def test_a_fair_map_raises_at_most_one_false_alarm_in_twenty():
    """Allies differ, as a front and a rear start do. Each case may stray by chance, and so the limit is on all."""
    cases = [("ab", 8, 1, 1), ("ab", 20, 1, 1), ("abc", 12, 1, 1.3), ("abcd", 20, 1, 1.3), ("abcdefghij", 20, 1, 1)]
    cases.append(("abab", 20, np.array([1, 2, 2, 1]), 1))
    rng, alarms = np.random.default_rng(1), []
    for teams, matches, strengths, gain in cases:
        sheet = crowd(teams)
        trials = (summarise_matches(sheet, simulate(sheet, matches, rng, strengths, gain)) for _ in range(TRIALS))
        alarms.append(sum(not results.report.ok for results in trials))
    assert max(alarms) <= stats.binom.ppf(0.99, TRIALS, 0.05)
    assert 0 < sum(alarms) <= 0.05 * TRIALS * len(cases)


@pytest.mark.usefixtures("few_shuffles")
@pytest.mark.parametrize(
    ("teams", "strengths", "named"),
    [("ab", [1, 1.4], "Team b "), ("abcd", [1, 1, 0.6, 1], "Team c "), ("abab", [1.8, 1, 1, 1], "Team a ")],
)
def test_a_real_lead_or_lag_is_found_and_named(teams, strengths, named):
    sheet, rng = crowd(teams), np.random.default_rng(2)
    reports = [summarise_matches(sheet, simulate(sheet, 20, rng, np.array(strengths))).report for _ in range(50)]
    assert sum(not report.ok and report.errors[0].message.startswith(named) for report in reports) >= 45


@pytest.mark.usefixtures("few_shuffles")
def test_the_lead_that_could_have_been_missed_covers_the_true_one_and_shrinks_with_more_matches():
    sheet, rng, medians = crowd("ab"), np.random.default_rng(3), []
    for matches in (8, 32):
        limits = [
            summarise_matches(sheet, simulate(sheet, matches, rng, np.array([1.1, 1]))).max_power_lead
            for _ in range(200)
        ]
        assert np.mean(np.array(limits) >= 0.1) >= 0.95
        medians.append(np.median(limits))
    assert medians[1] - 0.1 < 0.6 * (medians[0] - 0.1)


def test_two_teams_get_the_p_value_of_the_exact_two_sample_test():
    first_side, rotations = np.array([0.62, 0.41, 0.55, 0.5, 0.47, 0.38, 0.58, 0.52, 0.6, 0.44]), np.arange(10) % 2
    share = np.where(rotations == 0, first_side, 1 - first_side)
    exact = stats.permutation_test((first_side[::2], first_side[1::2]), lambda a, b: a.mean() - b.mean()).pvalue
    assert find_p_values(np.stack([share, 1 - share], axis=1)[..., None], rotations) == pytest.approx(exact, abs=0.005)
    assert [count_matches_needed(teams) for teams in (2, 3, 4, 5)] == [8, 6, 8, 5]


def test_intervals_agree_with_scipy():
    for wins in (0, 3, 12):
        assert estimate_rate(wins, 12)[1:] == pytest.approx(stats.binomtest(wins, 12).proportion_ci())
    assert estimate_mean([40, 44, 51])[1:] == pytest.approx(stats.ttest_1samp([40, 44, 51], 0).confidence_interval())
    assert estimate_mean([40]) == (40, None, None)


@pytest.mark.parametrize(
    ("powers", "said"),
    [
        ((1020, 1000), "under 5%, which does not count"),
        ((1060, 1000), "6% more power"),
        ((1000, 0), "all the power"),
        ((0, 0), "No lead is beyond chance"),
    ],
)
def test_steady_powers(powers, said):
    results = summarise_matches(duel(2, 2), [Match(index % 2, list(map(PlayerRecord, powers))) for index in range(10)])
    assert said in " ".join([results.conclusion, *(finding.message for finding in results.report.errors)])
    assert results.undecided == 10


@pytest.mark.parametrize(
    ("fault", "rule", "said"),
    [
        ({"units_built": 0}, "stuck-in-play", "built no unit"),
        ({"range_cells": 9, "contact_seconds": None}, "stuck-in-play", "never left its base"),
        ({"derricks": []}, "no-expansion-in-play", "had no derrick"),
        ({"derricks": [(69, 22)]}, "no-expansion-in-play", "took no oil outside its base"),
    ],
)
def test_a_computer_player_that_did_not_play_is_reported(fault, rule, said):
    sheet = sheet_of(meadow(("O", 40, 5)))
    usual = {"units_built": 9, "range_cells": 50, "contact_seconds": 200, "derricks": [(40, 5)]}
    good = Match(0, [PlayerRecord(**usual)] * 2, 900)
    bad, short = (Match(0, [PlayerRecord(**usual), PlayerRecord(**usual | fault)], time) for time in (900, 120))
    [finding] = find_mishaps(sheet, [good, bad])
    assert (finding.rule, finding.severity, finding.cells) == (rule, "warning", ((69, 30),))
    assert f"{said} in 1 of 2 matches" in finding.message
    assert find_mishaps(sheet, [good, good, bad])[0].severity == "note"
    assert not find_mishaps(sheet, [good, short])


def test_a_lead_is_only_a_note_where_the_starts_are_meant_to_differ():
    matches = [Match(index % 2, [PlayerRecord(2000), PlayerRecord(1000)]) for index in range(10)]
    [finding] = summarise_matches(duel(2, 2).with_meta(unequalStarts=True), matches).report.findings
    assert (finding.rule, finding.severity) == ("unfair-in-play", "note")


def test_a_turned_map_keeps_its_things_with_their_owners_and_its_gateways_in_their_ways():
    zones = [{"id": "gate", "role": "gateway", "from": [20, 10], "to": [20, 14]}]
    objects = [
        {"type": "CyborgFactory", "player": 1, "at": [14, 20]},
        {"type": "Tower", "player": "neutral", "at": [40, 8]},
    ]
    sheet = sheet_of(meadow(), game="warzone2100", base="none", objects=objects, zones=zones)
    turned = orient_map(sheet, HALF_TURN)
    assert np.array_equal(solid_cells(turned), solid_cells(sheet)[::-1, ::-1])
    assert np.array_equal(turned.zoned, sheet.zoned[::-1, ::-1])
    assert [(item.type, item.player, item.yaw_deg) for item in turned.objects if item.player] == [
        ("CyborgFactory", 2, 0),
        ("Tower", "neutral", 0),
    ]


def files_in(archive):
    return {name.rpartition("/")[2]: data for name, data in unzipped(archive).items()}


def test_a_package_is_played_on_its_own_ground_either_way_up():
    Path("map.wz").write_bytes(download(sheet_of(meadow(("h", 24, 6, 44, 20))), "warzone2100").data)
    sheet = load(Path("map.wz")).sheet
    skirmish = Skirmish(sheet, 60)
    own = Ground.decode(files_in(Path("map.wz").read_bytes()))
    for seating in rotate_seats(sheet, 2):
        played = Ground.decode(files_in(skirmish.files(seating)["maps/map.wz"]))
        assert np.array_equal(seating.transform.grid(played.heights)[1:-1, 1:-1], own.heights[1:-1, 1:-1])


@pytest.mark.parametrize("mirror", ["rot90", "xy", "octant"])
def test_teams_that_are_images_of_one_another_each_play_from_every_place(mirror):
    sheet = sheet_of(stroked(np.full((40, 40), "g"), ("S", 8, 24), ("O", 8, 30)), mirror=mirror, ffa=True)
    seatings = rotate_seats(sheet, len(sheet.starts))
    places = {(start.x, start.y) for start in sheet.starts}
    assert len(places) >= 4
    for start in sheet.starts:
        assert {seating.transform.point(start.x, start.y, sheet.shape) for seating in seatings} == places
