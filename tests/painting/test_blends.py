"""What the painter meant comes back from under brushes, resizing and lossy files."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image, ImageDraw, ImageFilter
from scipy import ndimage

from maptools.painting.classify.blur import find_subsampling
from maptools.painting.key import Key
from maptools.painting.palette import load_palette
from tests.kit import COLOURS, meadow, picture_of
from tests.painting.scenes import DOTS, LETTERS, PAINTS, PALETTE, dots_of, patchwork, read, reading_of, speckled
from tests.painting.scores import score
from tests.painting.smudges import (
    BRUSH_SMUDGES,
    SMUDGES,
    as_jpeg,
    blurred,
    enlarged,
    feathered,
    from_light,
    grainy,
    image_of,
    to_light,
    values_of,
)

MAX_WRONG_SHARE = 0.0015
# These lose information for good, so they are held to a share of the nearest colour's errors instead.
DESTRUCTIVE = {"webp": 0.1, "webp_enlarged": 0.4, "dithered_gif": 0.1, "gaussian_and_webp": 0.1, "everything": 0.1}
DESTRUCTIVE |= {name: 0.15 for name in SMUDGES | BRUSH_SMUDGES if name.endswith("jpeg_420")}
DESTRUCTIVE |= {"jpeg_420_coarse": 0.25, "feather_and_jpeg_420": 0.4}


@pytest.mark.parametrize("name", SMUDGES | BRUSH_SMUDGES)
def test_a_smudged_painting_of_every_paint_comes_back(name):
    result = score("patchwork" if name in SMUDGES else "brushwork", name, seed=7)
    if name in DESTRUCTIVE:
        assert result.wrong <= DESTRUCTIVE[name] * result.nearest
        assert result.wrong_dots <= result.dots / (2 if "wide" in name else 5)
    else:
        assert result.wrong <= MAX_WRONG_SHARE
        assert not result.wrong_dots


@pytest.mark.parametrize(
    ("subsampling", "crop", "phases"),
    [("4:4:4", 0, (None, None)), ("4:2:2", 0, (None, 0)), ("4:2:0", 0, (0, 0)), ("4:2:0", 1, (1, 1))],
)
def test_chroma_subsampling_is_found_and_undone_on_any_pixel(subsampling, crop, phases):
    grid = patchwork(np.random.default_rng(0))
    values = np.asarray(as_jpeg(picture_of(grid), 92, subsampling))[crop:, crop:]
    assert find_subsampling(values) == phases
    assert (read(Image.fromarray(values)) != grid[crop:, crop:]).mean() < 0.01


@pytest.mark.parametrize("how", [Image.Resampling.BICUBIC, Image.Resampling.LANCZOS])
@pytest.mark.parametrize("times", [2.5, 4, 8])
@pytest.mark.parametrize(("ground", "line"), ["sw", "nm"])
def test_an_enlarged_diagonal_is_not_read_as_the_paints_between(ground, line, times, how):
    grid = np.where(np.eye(32, dtype=bool), line, ground)
    assert (read(enlarged(picture_of(grid), times, how), "32") == grid).all()


def test_a_blur_is_undone_across_the_seams_of_tiles():
    grid = np.tile(speckled(np.random.default_rng(0)), (2, 2))[:141, :163]
    assert (read(image_of(blurred(values_of(grid), 0.6))) == grid).all()


@pytest.mark.parametrize("linear", [False, True])
@pytest.mark.parametrize("ground", PAINTS)
def test_fuzzy_dots_keep_their_kinds_and_leave_no_ring(ground, linear):
    grid = np.full((12, 12 * len(DOTS)), ground)
    for index, dot in enumerate(DOTS):
        grid[5:8, 12 * index + 5 : 12 * index + 8] = dot
    values = values_of(grid)
    result = read(image_of(from_light(blurred(to_light(values), 0.8)) if linear else blurred(values, 0.8)))
    assert dots_of(result) == dots_of(grid)
    assert set(result.ravel()) == {ground, *DOTS}


@pytest.mark.parametrize("ground", "gsnwf")
@pytest.mark.parametrize("road", "raq")
def test_a_thin_smoothed_road_is_unbroken_and_no_other_paint(ground, road):
    big = Image.new("RGB", (384, 384), COLOURS[ground])
    ImageDraw.Draw(big).line((0, 40, 384, 290), COLOURS[road], 9)
    result = read(big.reduce(8))
    assert set(result.ravel()) == {ground, road}
    assert ndimage.label(result == road, np.ones((3, 3)))[1] == 1


@pytest.mark.parametrize("grain", [0, 3])
@pytest.mark.parametrize("width", [1, 4, 10])
def test_an_airbrushed_shore_is_only_land_and_water(width, grain):
    grid = np.where(np.hypot(*np.ogrid[-64:64, -64:64]) < 40, "w", "s")
    result = read(image_of(grainy(blurred(values_of(grid), width), np.random.default_rng(1), grain)))
    assert set(result.ravel()) == {"w", "s"}
    assert (result != grid).mean() < 0.05  # blurring a disc also shrinks it


@pytest.mark.parametrize(
    "name", ["gaussian", "gaussian_wide", "gaussian_in_linear_light", "sharpened", "shrunk", "feather", "lanczos"]
)
def test_one_cell_detail_comes_back(name):
    rng = np.random.default_rng(3)
    grid = speckled(rng)
    assert (read(SMUDGES[name](grid, rng), "96") != grid).mean() <= MAX_WRONG_SHARE


def river_by_eye():
    """A river with sandy banks two cells wide, beside a plateau, at 8 pixels a cell and with no colour on the key."""
    big = Image.new("RGB", (512, 768), (60, 170, 60))
    pen = ImageDraw.Draw(big)
    pen.ellipse((10, 130, 230, 350), (160, 225, 140))
    for colour, width in ((235, 215, 150), 88), ((30, 90, 220), 56):
        pen.line((240, -40, 360, 320, 320, 560, 440, 800), colour, width, joint="curve")
    return big


@pytest.mark.parametrize("softness", [0, 3])
def test_a_thin_bank_by_eye_is_sand_and_no_third_paint(softness):
    result = read(river_by_eye().filter(ImageFilter.GaussianBlur(softness)).reduce(8))
    assert set(result.ravel()) == set("gpsw")
    assert ndimage.label(result == "p")[1] == 1


def test_a_pale_dot_by_eye_is_no_darker_dot_mixed_with_the_ground():
    grid = np.full((48, 48), "n")
    grid[30:] = "g"
    values = values_of(grid)
    values[10:13, 10:13] = 0.64 * np.array(COLOURS["D"]) + 0.36 * np.array(COLOURS["n"])
    rng = np.random.default_rng(0)
    assert dots_of(read(image_of(grainy(feathered(values, rng), rng, 1.5)))) == {("G", 11, 11)}


def test_an_exact_colour_stands_even_where_it_looks_like_a_blend():
    grid = meadow(("n", 20, 0, 29, 63), ("k", 30, 0, 30, 63), ("a", 31, 0, 40, 63))
    values = blurred(values_of(grid), 0.6)
    values[:, 30] = COLOURS["k"]
    assert (read(image_of(values))[:, 30] == "k").all()


def test_a_hard_line_in_a_stock_colour_is_no_blend():
    values = values_of(np.full((32, 32), "n"))
    values[16] = 0x99
    assert (read(image_of(values))[16] == "k").all()


def test_a_painted_gradient_is_not_taken_for_shading():
    fade = np.linspace(0, 1, 96)[None, :, None]
    values = (np.array(COLOURS["g"]) * (1 - fade) + np.array(COLOURS["f"]) * fade).repeat(96, axis=0)
    result = read(image_of(values))
    assert (result[:, :30] == "g").all()
    assert (result[:, -25:] == "f").all()


def test_colours_a_few_steps_apart_stay_apart(tmp_path):
    (tmp_path / "close.toml").write_text(
        '[paints]\nrock = "#323232"\nore = "#363636"\nsand = "#d0c090"\n[pins]\nstart = "#d0c098"'
    )
    palette = load_palette(tmp_path / "close.toml")
    entries = np.arange(1, 4).repeat(16)[None].repeat(32, axis=0)
    entries[10:13, 40:43] = 4
    colours = np.array([entry.colours[0] if entry.colours else (0, 0, 0) for entry in palette.entries])
    image = image_of(grainy(colours[entries], np.random.default_rng(0), 0.6))
    assert (reading_of(image, palette=palette).entries == entries).mean() > 0.995


@given(arrays(np.uint8, (4, 6, 3)))
def test_flat_patches_of_any_colours_take_the_nearest(colours):
    patches = colours.repeat(4, axis=0).repeat(4, axis=1)
    assert (reading_of(Image.fromarray(patches)).entries == Key(PALETTE).nearest(patches)).all()


@given(st.integers(1, 20), st.integers(1, 20), st.integers(0, 2**32), st.floats(0, 1))
def test_key_colours_stand_among_any_others(height, width, seed, share):
    rng = np.random.default_rng(seed)
    grid, kept = rng.choice(LETTERS, (height, width)), rng.random((height, width)) < share
    values = np.where(kept[..., None], np.asarray(picture_of(grid)), rng.integers(0, 256, (height, width, 3)))
    reading = reading_of(image_of(values))
    assert (LETTERS[reading.entries] == grid)[kept].all()
    assert not reading.guessed[kept].any()
    assert sum(one.cells for one in reading.substitutions) >= reading.guessed.sum()


@pytest.mark.parametrize("shape", [(1, 300), (300, 1), (2, 2), (37, 130)])
@pytest.mark.parametrize("paints", ['grass = "#40a040"', 'water = "#0000ff"\n[pins]\nstart = "#ff00ff"'])
def test_noise_of_any_shape_is_read_with_the_smallest_keys(paints, shape, tmp_path):
    (tmp_path / "few.toml").write_text(f"[paints]\n{paints}")
    palette = load_palette(tmp_path / "few.toml")
    image = as_jpeg(image_of(np.random.default_rng(0).integers(0, 256, (*shape, 3))), 90)
    for cells in (None, f"{-(-shape[1] // 3)}x{-(-shape[0] // 3)}"):
        entries = reading_of(image, cells, palette).entries
        assert all(palette.entries[entry].colours for entry in np.unique(entries))
