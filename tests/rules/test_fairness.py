"""The rule `unfair`: what it flags, what it lets pass, and that its advice works."""

import math
import re
from pathlib import Path

import numpy as np
import pytest

from maptools import analyse, judge
from maptools.grid.mirror import Mirror
from maptools.movement.fairness import teams_are_images
from maptools.movement.measurements import Measurements
from maptools.sheet.records import Item, Start
from maptools.studio.fairness_view import describe_measures
from tests.kit import meadow, sheet_of, stroked

HOME_ROWS = (30, 22, 38, 14, 46, 6)


def unfair(sheet):
    return [finding for finding in judge(sheet).findings if finding.rule == "unfair"]


def duel(*strokes):
    return stroked(np.full((64, 80), "g"), ("S", 10, 30), ("S", 69, 30), *strokes)


def oil_fields(west, east):
    return duel(*(("O", x, y) for x, count in ((3, west), (76, east)) for y in HOME_ROWS[:count]))


def game_file(text):
    Path("game.toml").write_text(text, encoding="utf-8")
    return "game.toml"


def test_more_oil_is_unfair_and_the_advice_evens_it():
    grid = oil_fields(6, 2)
    [finding] = unfair(sheet_of(grid))
    assert re.search(r"Team 2.* 26% of the oil.*Move 2 dots.*pixel \(3, 6\), or paint 4 more", finding.message)
    assert [team.resource_share for team in analyse(sheet_of(grid)).teams] == pytest.approx([0.75, 0.25], abs=0.01)
    assert not unfair(sheet_of(oil_fields(4, 4)))


def test_one_spare_oil_belongs_in_the_middle():
    [finding] = unfair(sheet_of(oil_fields(2, 1)))
    assert "Move the oil at pixel (3, 22) to where both" in finding.message
    assert not unfair(sheet_of(stroked(oil_fields(1, 1), ("O", 40, 22))))


@pytest.mark.parametrize(("farther", "flagged"), [(4, False), (5, True)])
def test_a_gap_of_under_five_cells_is_a_trifle(farther, flagged):
    sheet = sheet_of(duel(("O", 10, 34), ("O", 69, 34 + farther)))
    findings = unfair(sheet)
    assert ["about 5 cells nearer to start 2" in finding.message for finding in findings] == [True] * flagged
    assert marked_in_studio(sheet) == ["Oil"] * flagged


def test_a_lone_oil_just_off_the_middle_is_a_trifle():
    assert not unfair(sheet_of(duel(("O", 38, 30))))
    assert unfair(sheet_of(duel(("O", 35, 30))))


def four_corners(*strokes, **options):
    homes = [(dot, x, y) for x in (24, 103) for dot, y in (("S", 24), ("S", 103), ("O", 16), ("O", 111))]
    return sheet_of(stroked(np.full((128, 128), "g"), *homes, *strokes), **options)


def marked_in_studio(sheet):
    return [column.heading for column in describe_measures(sheet, Measurements(sheet), None).columns if column.uneven]


@pytest.mark.parametrize(("extra", "severities"), [(0, []), (1, ["note"]), (2, ["warning"])])
def test_among_four_teams_only_a_third_of_anothers_oil_is_a_warning(extra, severities):
    sheet = four_corners(*(("O", 10, y) for y in (20, 28)[:extra]))
    assert [finding.severity for finding in unfair(sheet)] == severities
    assert marked_in_studio(sheet) == ["Share"] * severities.count("warning")


def test_spare_land_alone_is_a_note():
    sheet = sheet_of(meadow(("w", 48, 38, 79, 63)))
    [finding] = unfair(sheet)
    assert (finding.severity, "cells of land" in finding.message) == ("note", True)
    assert not marked_in_studio(sheet)


@pytest.mark.parametrize(
    ("mirror", "teams", "expected"),
    [
        ("rot90", (1, 2, 3, 4), True),
        ("rot180", (1, 2, 3, 4), False),
        ("rot90", (1, 1, 2, 2), True),
        ("rot90", (1, 1, 1, 2), False),
        ("radial6", (1, 1, 2, 2, 3, 3), True),
        ("radial5", (1, 1, 2, 2, 2), False),
    ],
)
def test_teams_are_images_when_the_mirror_carries_one_onto_all(mirror, teams, expected):
    sheet = radial(len(teams), lambda player: teams[player - 1])
    assert teams_are_images(sheet, Mirror(mirror)) == expected


def test_resources_count_by_their_value():
    game = game_file('[objects.Gold]\nlike = "Oil"\ncolour = "#c364a5"\nvalue = 2')
    sheet = sheet_of(oil_fields(2, 1), game=game)
    assert unfair(sheet)
    gilded = [Item(type="Gold", x=item.x, y=item.y) if item.x > 40 else item for item in sheet.objects]
    assert not unfair(sheet.replace(objects=gilded))


def test_travel_counts_by_its_cost():
    grid = meadow(("d", 60, 18, 78, 42), ("S", 69, 30), ("O", 69, 22))
    assert not unfair(sheet_of(grid))
    slow = sheet_of(grid, game=game_file("[movers.ground]\ncost = { dirt = 2 }"))
    assert any("travels 16 cells" in finding.message for finding in unfair(slow))


def radial(players, team_of=lambda player: player):
    ys, xs = np.indices((161, 161)) - 80
    sheet = sheet_of(np.where(np.hypot(xs, ys) <= 80, "g", "m"))
    sheet = sheet.with_meta(radial=players, symmetry=Mirror.radial(players).exact.value)

    def ring(radius, turn=0):
        angles = (2 * math.pi * (index + turn) / players for index in range(players))
        return [(80 - round(radius * math.cos(angle)), 80 + round(radius * math.sin(angle))) for angle in angles]

    starts = [Start(player, team_of(player), x, y) for player, (x, y) in enumerate(ring(66), 1)]
    return sheet.replace(starts=starts, objects=[Item(type="Oil", x=x, y=y) for x, y in ring(58) + ring(20, 0.5)])


@pytest.mark.parametrize("players", range(3, 17))
def test_the_slant_of_the_grid_is_not_unfair_on_a_radial_map(players):
    assert not unfair(radial(players))


def test_a_radial_map_is_still_judged():
    sheet = radial(5)
    assert unfair(sheet.replace(objects=[*sheet.objects, Item(type="Oil", x=10, y=80)]))
    assert unfair(radial(5, lambda player: 1 + (player > 2)))


def test_what_only_barricades_make_uneven_is_a_note():
    [finding] = unfair(sheet_of(duel(("O", 10, 34), ("O", 69, 34), ("z", 62, 32, 76, 32))))
    assert (finding.severity, finding.message.split(":")[0]) == ("note", "While the barricades stand")
    hoard = [("z", 0, 52, 20, 52), ("z", 20, 52, 20, 63), ("O", 5, 58)]
    assert [finding.severity for finding in unfair(sheet_of(meadow(*hoard)))] == ["warning"]


@pytest.mark.parametrize(
    ("strokes", "threshold", "words"),
    [
        ([("O", 12, 22)], "resource_spacing_cells = 3", "2 cells from another"),
        ([("i", 30, 20, 50, 40), ("O", 32, 30)], "resource_slope_degrees = 10", "on a slope of"),
    ],
)
def test_a_game_says_how_close_and_how_steep_resources_may_be(strokes, threshold, words):
    def complaints(**options):
        findings = judge(sheet_of(meadow(*strokes), **options)).findings
        return [finding.message for finding in findings if finding.rule == "resource-unusable"]

    assert not complaints()
    assert words in complaints(game=game_file(f"[thresholds]\n{threshold}"))[0]


def test_a_game_says_how_small_a_share_among_many_teams_is_a_warning():
    game = game_file("[thresholds]\nunfair_share_percent = 60")
    assert [finding.severity for finding in unfair(four_corners(("O", 10, 20), game=game))] == ["warning"]


def test_the_studio_marks_nothing_that_the_ruler_lets_pass():
    sheet = sheet_of(oil_fields(6, 2))
    assert marked_in_studio(sheet) == ["Share"]
    assert not marked_in_studio(sheet_of(oil_fields(6, 2), unequal_starts=True))
    assert not marked_in_studio(sheet_of(oil_fields(6, 2), game=game_file('[severities]\nunfair = "off"')))
