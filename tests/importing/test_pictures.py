"""A picture in colours of its own becomes the painting that its owner meant."""

import re
import tomllib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw
from scipy import ndimage

import maptools
from maptools.grid.mirror import Mirror
from maptools.grid.resize import resize_nearest
from maptools.jobs.importing import read_source, sketch_import
from maptools.options import Options
from maptools.painting.foreign import USE_IMPORT
from tests.importing import pictures
from tests.importing.pictures import LAKE, ROCKS, SAND, WOOD, area
from tests.kit import ROOT, meadow, picture_of, run, run_json

NATURAL = {"grass", "dirt", "sand", "snow", "forest", "water", "deep", "lava", "mountain"}
AS_DRAWN = Options(mirror="none")


def sketched(image, options=AS_DRAWN, **more):
    """The name of each cell's paint, and the sketch."""
    image.save("art.png", compress_level=0)
    source = read_source(Path("art.png"), options)
    sketch = sketch_import(source, options, **more)
    return np.array([entry.name for entry in source.palette.entries])[sketch.entries], sketch


def drawn(ground, size=(320, 320), mode="RGB"):
    image = Image.new(mode, size, ground)
    return image, ImageDraw.Draw(image)


def lands(paint):
    return ndimage.label(~np.isin(paint, ("mountain", "water", "deep", "lava")))[0]


COLOURED_IN = {LAKE: "water", WOOD: "forest", ROCKS: "mountain", SAND: "sand"}
OUTLINED = {LAKE: "water", WOOD: "forest", SAND: "lava"}


@pytest.mark.parametrize(
    ("style", "meant"),
    [
        (pictures.crayon, COLOURED_IN),
        (pictures.satellite, COLOURED_IN),
        (pictures.fantasy, COLOURED_IN),
        (pictures.lined_paper, OUTLINED),
        (pictures.shadowed_sheet, OUTLINED),
    ],
)
def test_each_style_gives_the_map_that_was_drawn(style, meant):
    paint, _ = sketched(style(np.random.default_rng(0)))
    assert paint.shape == (96, 128)
    rest = np.ones(paint.shape, bool)
    for feature, name in meant.items():
        inside = resize_nearest(area(feature), paint.shape)
        assert (paint[inside] == name).mean() > 0.95
        rest &= ~ndimage.binary_dilation(inside, iterations=2)
    if meant is OUTLINED:
        assert lands(paint)[5, 50] != lands(paint)[5, 80], "the wall holds"
        rest[:, 58:71] = False
    assert set(paint[rest]) == {"grass"}


def test_the_black_round_a_dungeon_is_rock_though_it_is_commonest():
    paint, _ = sketched(pictures.dungeon(np.random.default_rng(0)))
    assert paint[3, 3] == "mountain"
    assert lands(paint)[30, 30] == lands(paint)[68, 100] != 0


@settings(max_examples=8, deadline=None)
@given(st.integers(130, 1100), st.integers(0, 120), st.sampled_from([(0, 0, 0, 0), "white", "#22b14c"]))
def test_a_hairline_is_a_wall_that_does_not_leak(side, turn, ground):
    image, draw = drawn(ground, (side, side), "RGBA")
    draw.regular_polygon((side / 2, side / 2, side / 3), 3, turn, outline="black")
    paint, _ = sketched(image)
    middle = len(paint) // 2
    assert paint[0, 0] == paint[middle, middle] == "grass"
    assert lands(paint)[0, 0] != lands(paint)[middle, middle]


def test_an_outline_is_filled_but_an_island_is_not():
    image, draw = drawn("white")
    draw.ellipse((10, 10, 150, 150), outline="blue", width=2)
    draw.ellipse((50, 50, 110, 110), outline="blue", width=2)
    draw.ellipse((170, 170, 310, 310), outline="blue", width=40)
    draw.ellipse((180, 20, 300, 140), outline="blue", width=2)
    draw.ellipse((220, 60, 260, 100), outline="green", width=2)
    paint, _ = sketched(image)
    assert [paint[32, 12], paint[32, 32], paint[96, 96]] == ["water", "grass", "grass"]
    assert [paint[32, 78], paint[32, 96]] == ["water", "forest"]


@pytest.mark.parametrize(
    ("colours", "meant"),
    [
        (("#284428", "#5c74a4", "#44443c", "#948060"), ("grass", "water", "mountain", "dirt")),
        (("#c4c4c4", "#5c74a4", "#44443c", "#145020"), ("snow", "water", "mountain", "forest")),
        (("#caa667", "#334147", "#e03010", "#7a5a30"), ("sand", "water", "lava", "dirt")),
        (("#80c0f0", "#102878", "#60b050", "#205a28"), ("water", "deep", "grass", "forest")),
        (("#f6c69c", "#a060d0", "#ffff00", "#2040c0"), ("sand", "dirt", "snow", "water")),
    ],
)
def test_colours_are_named_beside_the_ground_and_have_true_shares(colours, meant):
    image, draw = drawn(colours[0], (100, 40))
    for left, colour in zip((50, 75, 90), colours[1:], strict=True):
        draw.rectangle((left, 0, 99, 39), colour)
    assert sketched(image)[1].groups == tuple(zip(colours, (0.5, 0.25, 0.15, 0.1), meant, strict=True))


def test_import_and_a_draft_palette_list_the_same_true_shares():
    pictures.satellite(np.random.default_rng(0)).save("art.png")
    listed = re.findall(r"(#\w{6}) +([\d.]+)%  (\w+)", run("import", "art.png", "-o", "a.png").stdout)
    drafted = dict(re.findall(r'"(#\w{6})",  # ([\d.]+)%', run("palette", "--from", "art.png").stdout))
    for colour, share, _ in listed:
        assert float(drafted[colour]) == pytest.approx(float(share), abs=0.06)
    water = sum(float(share) for _, share, paint in listed if paint == "water")
    assert water == pytest.approx(100 * area(LAKE).mean(), abs=0.3)


def pinwheel(copies, slip=3):
    """Lakes and rocks round the middle, each a little out of place."""
    image, draw = drawn("#22b14c")
    for number in range(copies):
        for colour, place in (("#00a2e8", 100 + 0j), ("#504240", 85 + 60j)):
            middle = place * np.exp(2j * np.pi * number / copies) + 160 + 160j + slip * (number % 2)
            draw.circle((middle.real, middle.imag), 24, colour)
    return image


@pytest.mark.parametrize(
    ("copies", "slip", "players", "taken"),
    [
        (4, 3, 4, "rot90"),
        (4, 3, 2, "rot180"),
        (4, 3, None, "rot90"),
        (4, 3, 3, "none"),
        (3, 3, 3, "radial3"),
        (2, 30, 2, "none"),
    ],
)
def test_a_near_symmetry_is_taken_if_it_suits_the_players(copies, slip, players, taken):
    _, sketch = sketched(pinwheel(copies, slip), Options(), players=players)
    assert sketch.options.mirror == taken
    assert Mirror(taken).holds(sketch.entries)
    assert bool(sketch.remarks) == (taken != "none")


def test_the_author_overrules_colours_cells_and_mirror():
    pinwheel(4).save("art.png")
    run(
        "import",
        "art.png",
        "-o",
        "a.png",
        "--paint",
        "#00a0e0=Lava",
        "--paint",
        "#444=forest",
        "--cells",
        80,
        "--mirror",
        "none",
    )
    painting = Image.open("a.png")
    assert painting.size == (80, 80)
    assert {colour for _, colour in painting.getcolors()} == {
        (0x46, 0xB0, 0x4A),
        (0xD1, 0x44, 0x0C),
        (0x14, 0x5E, 0x28),
    }
    assert not {"mirror", "cells"} & set(tomllib.loads(Path("a.map.toml").read_text()))


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (("--paint", "blue"), "is not COLOUR=PAINT"),
        (("--paint", "blu=lava"), "is not a colour"),
        (("--paint", "blue=larva"), "did you mean 'lava'"),
        (("--cells", 400), "more cells than"),
        (("--oil", 4), "needs --players"),
        (("--map", "Rush"), "Warzone pack"),
    ],
)
def test_a_bad_option_writes_nothing(words, said):
    pinwheel(4).save("art.png")
    assert said in run("import", "art.png", "-o", "a.png", *words, status=2).stderr
    assert not list(Path().glob("a.*"))


def test_a_painting_in_the_key_stays_as_it_is():
    painting = Image.open(ROOT / "examples" / "two-bridges.png").convert("RGB")
    painting.save("art.png")
    maptools.import_map("art.png", "a.png")
    assert np.array_equal(Image.open("a.png"), painting)


def test_a_soft_painting_in_the_key_keeps_its_pins():
    painting = picture_of(meadow())
    painting.resize((painting.width * 6, painting.height * 6), Image.Resampling.NEAREST).save("art.jpg", quality=90)
    assert len(maptools.import_map("art.jpg", "a.png", Options(cells=painting.width)).sheet.starts) == 2
    assert USE_IMPORT not in run_json("convert", "art.jpg", "--cells", painting.width, "--draft")["remarks"]


@pytest.mark.parametrize("ground", ["white", "#284428"])
def test_convert_and_mend_point_other_art_to_import(ground):
    image, draw = drawn(ground, (40, 40))
    draw.ellipse((5, 5, 30, 30), "blue", "black")
    image.save("art.png")
    assert run_json("convert", "art.png", "--draft")["remarks"][0] == USE_IMPORT
    assert run("mend", "art.png", "-o", "a.png", "--no-picture", status=1).stdout.startswith(USE_IMPORT)


@settings(max_examples=25, deadline=None)
@given(
    st.integers(0, 2**32),
    st.sampled_from([1, 2, 7, 40, 300]),
    st.sampled_from([1, 3, 40]),
    st.sampled_from([1, 3, 300]),
)
def test_any_pixels_give_natural_paints_and_shares_that_add_up(seed, width, height, count):
    rng = np.random.default_rng(seed)
    colours = rng.integers(rng.choice([0, 150, 250]), 256, (count, 4), np.uint8)
    colours[0, 3] *= seed % 2
    paint, sketch = sketched(Image.fromarray(rng.choice(colours, (height, width))), Options())
    assert set(paint.ravel()) <= NATURAL
    assert sum(group.share for group in sketch.groups) == pytest.approx(1)


def test_the_doodle_becomes_a_skirmish():
    imported = maptools.import_map(ROOT / "examples" / "doodle.jpg", "a.png", Options(game="warzone2100"), players=4)
    assert imported.report.ok
    assert len(imported.sheet.starts) == 4
    assert tomllib.loads(imported.map_file.read_text())["mirror"] == "rot90"


@pytest.mark.parametrize(("game", "side"), [("default", 256), ("warzone2100", 128)])
def test_a_picture_has_no_more_cells_than_its_game_holds(game, side):
    image, pen = drawn("#7a9a50", (256, 256))
    pen.ellipse((40, 40, 120, 120), "#4a70b0")
    assert sketched(image, Options(game=game, mirror="none"))[0].shape == (side, side)
