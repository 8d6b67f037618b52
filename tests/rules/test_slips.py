"""The warnings that name a slip of the brush, and the meant things that they spare."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from maptools import Options, judge, new
from maptools.painting.image import Picture
from maptools.project.conversion import Conversion
from maptools.rules.ruler import Ruler
from tests.kit import COLOURS, meadow, picture_of, sheet_of, stroked, west_half
from tests.rules.cases.scenario import ISLAND, LAKE, ZONE, tank

WALL = ("m", 38, 0, 41, 57)  # with a way round at the bottom


def found(rule, sheet):
    return list(Ruler(sheet).violations(rule))


@given(st.sampled_from("mwz"), st.integers(1, 5), st.integers(1, 2), st.floats(-0.5, 0.5), st.booleans())
def test_a_hole_is_found_in_any_wall_and_a_whole_wall_is_spared(paint, thickness, width, slant, is_turned):
    y, x = np.mgrid[:64, :80]
    across = x - 38 - np.rint(slant * (y - 30))
    whole = np.where((across >= 0) & (across < thickness) & (y < 60), paint, meadow())
    holed = np.where((whole == paint) & (y >= 30) & (y < 30 + width), "g", whole)
    turn = np.transpose if is_turned else np.asarray
    assert not found("wall-leaks", sheet_of(turn(whole)))
    # At a slant, the ends of a thin wall may lie further apart than the rows that are missing.
    if thickness > 1 or width == 1 or not slant:
        [leak] = found("wall-leaks", sheet_of(turn(holed)))
        assert any(turn(holed != whole)[y, x] for x, y in leak.cells)


@pytest.mark.parametrize(
    "strokes",
    [
        [WALL, ("g", 38, 29, 41, 31)],  # a pass
        [WALL, ("g", 38, 52, 41, 52)],  # next to the way round
        [("m", 30, 0, 49, 57), ("g", 30, 30, 49, 31)],  # a trail
        [("m", 38, 0, 41, 63), ("g", 38, 30, 41, 30)],  # the only way, which is `choke-narrow`
    ],
)
def test_a_gap_that_is_meant_or_harmless_is_no_leak(strokes):
    assert not found("wall-leaks", sheet_of(meadow(*strokes)))


def test_a_hole_between_allies_is_no_leak():
    grid = meadow(WALL, ("g", 38, 30, 41, 30), ("S", 40, 60))
    assert found("wall-leaks", sheet_of(grid, teams=[[1, 3], [2]]))
    assert not found("wall-leaks", sheet_of(grid, teams=[[1, 2], [3]]))


def test_a_second_hole_does_not_hide_the_first():
    assert found("wall-leaks", sheet_of(meadow(WALL, ("g", 38, 30, 41, 30), ("g", 38, 40, 41, 40))))


def test_the_hole_that_is_named_is_the_one_that_saves_most():
    screen = [("m", 22, 21, 22, 39), ("g", 22, 30)]
    [leak] = found("wall-leaks", sheet_of(meadow(WALL, ("g", 38, 30, 41, 30), *screen)))
    assert all(38 <= x <= 41 for x, _ in leak.cells)


def test_a_short_barricade_leaks_even_in_the_only_pass():
    gate = meadow(("m", 38, 0, 41, 63), ("g", 38, 28, 41, 33), ("z", 40, 28, 40, 32))
    [leak] = found("wall-leaks", sheet_of(gate))
    assert leak.cells == [(40, 33)]
    assert not found("wall-leaks", sheet_of(stroked(gate, ("z", 40, 33))))


def test_a_hole_and_its_image_are_one_leak():
    half = west_half(("m", 30, 0, 31, 59), ("g", 30, 30, 31, 30))
    assert len(found("wall-leaks", sheet_of(half, mirror="x"))) == 1


def with_oil(shape, box, pixels_per_cell, mirror):
    """The west half with an ellipse or a rectangle of oil in a box of cells, its far corner left out."""
    size = (40 * pixels_per_cell, 64 * pixels_per_cell)
    image = picture_of(west_half()).convert("RGBA").resize(size, Image.Resampling.NEAREST)
    corners = np.multiply(box, pixels_per_cell) - (0, 0, 1, 1)
    getattr(ImageDraw.Draw(image), shape)(corners.tolist(), COLOURS["O"])
    conversion = Conversion.prepare("map.png", Options(cells="40", mirror=mirror))
    return conversion.sheet(conversion.read(Picture(np.asarray(image))))


@pytest.mark.parametrize("pixels_per_cell", [1, 5])
@pytest.mark.parametrize("mirror", ["x", "rot180"])
@pytest.mark.parametrize("right", [30, 40])  # which is the seam
def test_a_field_of_oil_is_told_from_a_dab(pixels_per_cell, mirror, right):
    for width, height in ((10, 4), (4, 10), (8, 8)):
        block = with_oil("rectangle", (right - width, 10, right, 10 + height), pixels_per_cell, mirror)
        assert len(found("pin-merged", block)) == 1
    for radius in (2, 4, 6):
        dab = with_oil("ellipse", (right - radius, 10, right + radius, 10 + 2 * radius), pixels_per_cell, mirror)
        assert not found("pin-merged", dab)


def test_a_patch_that_is_too_large_is_not_also_a_field():
    assert not found("pin-merged", sheet_of(meadow(("O", 30, 28, 49, 31))))


@pytest.mark.parametrize(
    ("options", "is_trapped"),
    [
        ({"units": [tank(40, 46)], "zones": [ZONE]}, False),
        ({"units": [tank(40, 46) | {"type": "Hovercraft"}]}, False),
        ({"units": [tank(20, 30), tank(21, 30)]}, False),
        ({"units": [tank(20, 30), tank(20, 30) | {"type": "Aircraft"}]}, False),
        ({"units": [tank(20, 30), tank(20, 30)]}, True),
        ({"units": [tank(10, 30)]}, True),
        ({"units": [tank(40, 46), tank(41, 46)]}, True),
    ],
)
def test_a_unit_needs_a_cell_of_its_own_and_somewhere_to_go(options, is_trapped):
    assert len(found("unit-trapped", sheet_of(meadow(LAKE, ISLAND), **options))) == is_trapped


@pytest.mark.parametrize("game", ["default", "warzone2100", "0ad"])
@pytest.mark.parametrize(("players", "mirror"), [(2, "rot180"), (5, "radial5"), (8, "octant")])
def test_the_smallest_new_canvas_is_of_a_standard_size(game, players, mirror):
    canvas = new("map.png", Options(game=game, mirror=mirror, metres_per_cell=25), players=players, size=0)
    assert "size-nonstandard" not in [finding.rule for finding in canvas.report.findings]


def test_a_rule_that_is_off_has_no_violations_for_anyone():
    lopsided = meadow(("g", 69, 22))
    assert found("oil-short", sheet_of(lopsided))
    assert not found("oil-short", sheet_of(lopsided, unequal_starts=True))
    assert not found("oil-short", sheet_of(lopsided, severities={"oil-short": "off"}))


@pytest.mark.parametrize("mirror", ["x", "octant", "radial3", "radial5", "radial6"])
def test_a_fault_is_one_finding_under_any_mirror(mirror):
    grid = stroked(np.full((96, 96), "g"), ("S", 10, 44), ("w", 20, 42, 26, 46), ("O", 23, 44))
    rules = [finding.rule for finding in judge(sheet_of(grid, mirror=mirror, full_canvas=True)).findings]
    assert rules.count("pin-on-impassable") == 1
