"""Paintings larger than their maps."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from maptools.errors import InputError
from maptools.options import Options
from tests.kit import COLOURS, meadow, picture_of, run, run_json
from tests.painting.scenes import DOTS, LETTERS, dots_of, patchwork, read, reading_of
from tests.painting.smudges import enlarged, grainy, image_of


@given(st.integers(1, 12), st.integers(1, 12), st.floats(2, 9), st.floats(2, 9), st.integers(0, 2**32))
def test_any_enlargement_of_clean_paint_reads_as_the_original(height, width, across, down, seed):
    grid = np.random.default_rng(seed).choice(LETTERS, (height, width))
    image = picture_of(grid).resize((int(width * across), int(height * down)), Image.Resampling.NEAREST)
    reading = reading_of(image, f"{width}x{height}")
    assert (LETTERS[reading.entries] == grid).all()
    assert reading.pixels_per_cell == (image.width / width, image.height / height)
    assert not reading.guessed.any()


@pytest.mark.parametrize("typed", ["40x32", "40X32", " 40 x 32 ", "40\u00d732", "40"])
def test_cells_as_people_type_them(typed):
    assert read(picture_of(meadow()), Options(cells=typed).grid).shape == (32, 40)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        *((typed, "a width and a height") for typed in ("big", "0", "8x0", "-4", "4.5", "4x4x4", "9" * 5000)),
        ("81x64", "more cells than"),
        ("3000", "over the limit"),
    ],
)
def test_unusable_cells_are_refused(typed, cause):
    with pytest.raises(InputError, match=cause):
        read(picture_of(meadow()), Options(cells=typed).grid)


@pytest.mark.parametrize("grain", [0, 6])
@pytest.mark.parametrize("ground", "gshw")
def test_a_dot_smaller_than_a_cell_survives_once(ground, grain):
    values = np.zeros((64, 64 * len(DOTS), 3)) + COLOURS[ground]
    for index, dot in enumerate(DOTS):
        values[31:34, 64 * index + 31 : 64 * index + 34] = COLOURS[dot]  # on the corner of four cells
    result = read(image_of(grainy(values, np.random.default_rng(0), grain)), f"{4 * len(DOTS)}x4")
    assert sorted(result[result != ground]) == sorted(DOTS)


def test_two_kinds_of_dot_in_one_cell_both_survive():
    image = Image.new("RGB", (64, 64), COLOURS["g"])
    image.putpixel((18, 18), COLOURS["S"])
    image.putpixel((28, 28), COLOURS["O"])
    assert {dot for dot, _, _ in dots_of(read(image, "4"))} == {"S", "O"}


@given(st.integers(4, 30), st.integers(4, 30), st.integers(1, 9), st.integers(0, 7), st.integers(-3, 3))
def test_dots_that_are_apart_stay_apart(size, other_size, gap, offset, drop):
    values = np.full((128, 128, 3), COLOURS["g"], np.uint8)
    left = 24 + offset + size
    values[44 : 44 + size, left - size : left] = COLOURS["O"]
    values[44 + drop : 44 + drop + other_size, left + gap : left + gap + other_size] = COLOURS["O"]
    assert len(dots_of(read(image_of(values), "16"))) == 2


def test_the_spray_round_a_dot_is_part_of_it():
    image = Image.new("RGB", (64, 64), COLOURS["g"])
    ImageDraw.Draw(image).rectangle((24, 24, 39, 39), COLOURS["O"])
    ImageDraw.Draw(image).point([(21, 30), (42, 26), (30, 43)], COLOURS["O"])
    assert len(dots_of(read(image, "8"))) == 1


@pytest.mark.parametrize("left", [24, 26, 28])
def test_a_small_dot_beside_a_thin_river_makes_no_hole_in_it(left):
    values = np.full((64, 64, 3), COLOURS["g"], np.uint8)
    values[:, left + 3 : left + 8] = COLOURS["w"]
    values[34:37, left : left + 3] = COLOURS["O"]
    cells = read(image_of(values), "8")
    assert (cells == "w").any(axis=1).all()
    assert (cells == "O").sum() == 1


@pytest.mark.parametrize(("ground", "stroke", "width"), [("g", "p", 4), ("p", "g", 8), ("w", "h", 8), ("h", "w", 4)])
def test_a_stroke_between_two_cells_stays(ground, stroke, width):
    values = np.full((64, 64, 3), COLOURS[ground], np.uint8)
    values[:, 32 - width // 2 : 32 + width // 2] = COLOURS[stroke]
    assert (read(image_of(values), "8") == stroke).any(axis=1).all()


def test_a_thin_ring_is_one_dot():
    image = Image.new("RGB", (160, 160), COLOURS["g"])
    ImageDraw.Draw(image).ellipse((40, 40, 119, 119), outline=COLOURS["S"], width=4)
    assert len(dots_of(read(image, "16"))) == 1


def test_heavy_grain_makes_no_dots():
    grid = np.array(list("sohlwnup")).repeat(4)[None].repeat(32, axis=0)
    values = np.asarray(enlarged(picture_of(grid), 16), float)
    assert (read(image_of(grainy(values, np.random.default_rng(0), 14)), "32") == grid).all()


@pytest.mark.parametrize(("span", "is_large"), [(5, False), (14, True)])
def test_a_large_pin_is_measured_in_cells(span, is_large):
    enlarged(picture_of(meadow(("O", 30, 40, 29 + span, 44))), 8).save("big.png")
    findings = run_json("convert", "big.png", "--cells", "80", "--draft")["findings"]
    assert any(finding["rule"] == "pin-large" for finding in findings) == is_large


def pixel_art(times):
    return enlarged(picture_of(patchwork(np.random.default_rng(0))[:64]), times)


@pytest.mark.parametrize("times", [2, 3, 5.5])
def test_enlarged_pixel_art_is_told_its_cells(times):
    assert "--cells 96x64" in reading_of(pixel_art(times)).advice[0]


def test_ordinary_paintings_get_no_advice():
    assert not reading_of(pixel_art(1)).advice
    assert not reading_of(enlarged(picture_of(meadow()), 2)).advice
    assert not reading_of(pixel_art(3), "96").advice


@pytest.mark.parametrize(("span", "is_told"), [(3, False), (27, True)])
def test_large_clean_art_with_broad_dots_is_told_of_cells(span, is_told):
    image = Image.new("RGB", (512, 1024), COLOURS["g"])
    ImageDraw.Draw(image).ellipse((100, 100, 99 + span, 99 + span), COLOURS["S"])
    assert any("--cells" in remark for remark in reading_of(image).advice) == is_told


def test_a_stretch_is_remarked_on():
    assert "--cells 96x64 keeps its shape" in reading_of(pixel_art(3), "96x96").advice[0]


def test_an_image_over_the_cell_limit_is_told_its_cells():
    pixel_art(24).save("art.png")
    Image.new("RGB", (3000, 1500), "green").save("plain.png")
    assert "--cells 96x64" in run("convert", "art.png", status=2).output
    assert "--cells 256x128" in run("convert", "plain.png", status=2).output
