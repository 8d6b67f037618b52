"""The bridge tool lays decks that the ruler accepts."""

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from maptools import InputError, Options, judge
from maptools.jobs.repainting import OriginalPainting
from maptools.repaint.bridges import lay_bridge
from maptools.repaint.trial import Trial
from tests.kit import letters, meadow, saved, west_half

RIVER = ("w", 37, 0, 42, 63)


def bridged(grid, start, end, width=4, **options):
    original = OriginalPainting.open(saved(grid), Options(**options))
    canvas, strokes = original.canvas, original.no_strokes
    laid = lay_bridge(Trial(canvas, strokes), start, end, width)
    strokes.flat[list(laid)] = list(laid.values())
    return canvas.to_sheet(canvas.read(strokes))


def deck_size(sheet):
    ys, xs = np.nonzero(letters(sheet.paint) == "b")
    return np.ptp(xs) + 1, np.ptp(ys) + 1


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(y=st.integers(0, 63), width=st.integers(1, 8), mirror=st.sampled_from(["x", "rot180"]), dragged=st.booleans())
def test_a_wandering_river_on_the_seam_is_bridged_anywhere(y, width, mirror, dragged):
    grid = west_half(*(("w", 36 + round(2 * np.sin(row / 5)), row, 39, row) for row in range(64)))
    sheet = bridged(grid, (30 if dragged else 39, y), (50 if dragged else 39, y), width, mirror=mirror)
    assert not judge(sheet).errors


@pytest.mark.parametrize("obstacle", "whlm")
def test_a_click_takes_the_short_way_across(obstacle):
    sheet = bridged(meadow((obstacle, *RIVER[1:])), (40, 10), (40, 10), 5)
    assert (deck_size(sheet), judge(sheet).errors) == ((6, 5), [])


def test_a_deck_over_a_brook_is_long_enough_and_may_run_north():
    sheet = bridged(meadow(("w", 0, 50, 79, 50)), (40, 45), (41, 55))
    assert (deck_size(sheet), judge(sheet).errors) == ((4, 3), [])


def test_an_approach_leaves_a_pin_standing():
    assert len(bridged(meadow(RIVER, ("U", 35, 10)), (40, 10), (40, 10)).objects_of("Supply")) == 1


@pytest.mark.parametrize(
    ("strokes", "cause"),
    [
        ([], "nothing to bridge"),
        ([("w", 30, 0, 79, 15)], "no land on the far side"),
        ([RIVER, ("p", 43, 0, 60, 20)], r"its end at pixel \(43, 4\) is on high ground"),
        ([RIVER, *(("U", 40, y) for y in range(0, 16, 3))], r"the dot at pixel \(40, 6\) is in its way"),
        ([RIVER, ("b", 37, 0, 42, 15)], "another bridge"),
        ([("w", 38, 5, 41, 7)], "nothing to span"),
    ],
)
def test_it_says_why_it_lays_nothing(strokes, cause):
    with pytest.raises(InputError, match=cause):
        bridged(meadow(*strokes), (25, 6), (45, 6))


def test_it_says_when_a_deck_would_cross_its_own_image():
    ys, xs = np.mgrid[:64, :64]
    with pytest.raises(InputError, match="its own mirror image"):
        bridged(np.where(abs(xs - ys) < 4, "w", "g"), (20, 30), (40, 30), mirror="diag")
