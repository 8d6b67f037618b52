"""A colour means what people call it, and a guess that decides who can pass is owned up to."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageColor, ImageDraw
from scipy import ndimage

from maptools.game.load import load_game
from maptools.painting.classify.dots import find_invisible
from maptools.painting.key import Key
from maptools.painting.palette import load_palette
from tests.kit import COLOURS, ROOT, meadow, run_json
from tests.painting.scenes import LETTERS, patchwork, read, reading_of, speckled
from tests.painting.scores import score
from tests.painting.smudges import SMUDGES, as_jpeg, blurred, feathered, grainy, image_of, values_of

NAMED = {
    "weh": "steelblue cornflowerblue midnightblue navy lightskyblue powderblue #006994 #1e3a5f #0b1545 #6d6db2 #5d8aa8",
    "we": "#4f738e #647d8e",
    "h": "#d4e3f3 #cfe2f3 #c9daf8 #c5d5ea #dbeafe",
    "cn": "lightgray lavender thistle whitesmoke #e4cbff",
    "f": "darkgreen #013220 #0a2f0a #06402b",
    "kcmq": "gray silver dimgray slategray lightslategray darkslategray gainsboro",
    "t": "indigo rebeccapurple",
    "w": "#00a2e8 #00a8f3 #0094ff #0080ff #03a9f4 #2196f3 #00bff3 dodgerblue deepskyblue",
    "sd": "#ff7f27 #ff8000 #ff7800 #e67e22 #caa463 #d0a090 #b97a57 #efe4b0 tan burlywood sandybrown darkorange",
    "o": "orange #ffc000",
    "u": "salmon #ff7f7f",
}


@pytest.mark.parametrize(("paints", "name"), [(paints, name) for paints in NAMED for name in NAMED[paints].split()])
def test_a_colour_means_what_people_call_it(paints, name):
    assert read(Image.new("RGB", (4, 4), name))[0, 0] in paints + "V" * (paints == "t")


@pytest.mark.parametrize(("colour", "paint"), [("#00a2e8", "w"), ("#ff7f27", "s"), ("#caa463", "s")])
def test_a_stock_colour_keeps_its_meaning_in_a_jpeg_beside_the_key_colours(colour, paint):
    grid = meadow(("r", 40, 0, 43, 63), ("h", 50, 0, 57, 63), ("u", 64, 0, 69, 63))
    values = values_of(grid)
    values[:, 8:32] = ImageColor.getrgb(colour)
    grid[:, 8:32] = paint
    assert (read(as_jpeg(image_of(values), 90)) == grid).all()


@pytest.mark.parametrize("paint", "ruh")
def test_a_roughly_picked_key_colour_is_no_stock_colour(paint):
    picks = COLOURS[paint] + np.random.default_rng(0).integers(-10, 11, (1, 2000, 3))
    assert (LETTERS[Key(load_palette()).nearest(picks.astype(np.uint8))] == paint).all()


@pytest.mark.parametrize(
    ("paints", "terrains", "meant"),
    [
        ('road = "#c0a070"', "", "road"),
        ('sand = "#fff0c0"', "", "road"),
        ("", 'steppe = { like = "grass", colour = "#d0a050" }', "steppe"),
        ('lava = "#ff3000"', "", "sand"),
    ],
)
def test_stock_colours_yield_to_a_palettes_or_a_games_own(paints, terrains, meant):
    Path("mine.toml").write_text(f'extends = "default"\n[paints]\n{paints}')
    Path("game.toml").write_text(f"[terrains]\n{terrains}")
    palette = load_palette("mine.toml", load_game("game.toml"))
    assert palette.entries[Key(palette).nearest(np.array([[0xCA, 0xA4, 0x63]], np.uint8))[0]].name == meant


def test_a_dot_that_looks_like_the_ground_beside_it_is_invisible():
    key = Key(load_palette())
    colours = np.full((9, 20, 3), (202, 164, 99), np.uint8)
    colours[4, 4], colours[4, 14] = (198, 168, 104), (220, 195, 66)  # a fleck, and a third of yellow
    entries = np.zeros((9, 20), np.uint8)
    entries[4, [4, 14]] = list(LETTERS).index("O")
    assert np.argwhere(find_invisible(entries, colours, key)).tolist() == [[4, 4]]


@pytest.mark.parametrize("grain", [0, 3])
@pytest.mark.parametrize("width", [4, 12, 60])
def test_a_flat_patch_between_two_colours_is_no_blend_at_any_size(width, grain):
    values = values_of(meadow(("w", 0, 0, 19, 63), ("n", 20, 0, 119, 63), size=(120, 64)))
    values[:, 20 : 20 + width] = 0.2 * np.array(COLOURS["w"]) + 0.8 * np.array(COLOURS["n"]) + (4, -4, -12)
    result = read(image_of(grainy(blurred(values, 0.4), np.random.default_rng(0), grain)))
    assert (result[:, 21 : 19 + width] == "c").all()


def test_a_thin_hard_river_in_sea_blue_stays_unbroken():
    image = Image.new("RGB", (512, 512), COLOURS["g"])
    ImageDraw.Draw(image).line((200, -9, 330, 520), ImageColor.getrgb("#006994"), 5)
    assert ndimage.label(read(image, "64") != "w")[1] == 2


def dabbed(wall, colour, radius, times=1):
    values = values_of(meadow((wall, 38, 0, 41, 63))).repeat(times, axis=0).repeat(times, axis=1)
    ys, xs = np.indices(values.shape[:2]) / times
    return values + np.exp(-((ys - 12) ** 2 + (xs - 40) ** 2) / (2 * radius**2))[..., None] * (colour - values)


@pytest.mark.parametrize(("grain", "times"), [(0, 1), (3, 1), (0, 4)])
@pytest.mark.parametrize("radius", [3, 5])
@pytest.mark.parametrize(("wall", "colour"), [("w", 0), ("w", 255), ("m", 0), ("m", 255)])
def test_a_soft_dab_on_a_wall_is_uncertain_there_and_nowhere_else(wall, colour, radius, grain, times):
    reading = reading_of(image_of(grainy(dabbed(wall, colour, radius, times), np.random.default_rng(0), grain)), "80")
    ys, xs = np.nonzero(reading.uncertain)
    assert len(ys)
    assert np.hypot(ys - 12, xs - 40).max() < 4 * radius


def small_dab(values, x, colour, radius):
    ys, xs = np.indices(values.shape[:2])
    return values + 0.85 * np.exp(-((ys - 12) ** 2 + (xs - x) ** 2) / (2 * radius**2))[..., None] * (colour - values)


FINISHES = {
    "hard": lambda values, rng: values,
    "grainy": lambda values, rng: grainy(values, rng, 3),
    "feathered": feathered,
    "blurred": lambda values, rng: blurred(values, 0.5),
}


@pytest.mark.parametrize("finish", FINISHES)
@pytest.mark.parametrize("colour", [0, 255, (200, 160, 90)])
@pytest.mark.parametrize(("wall", "width", "radius"), [("w", 1, 0.8), ("m", 2, 1.2), ("w", 2, 2)])
def test_a_small_dab_opens_no_wall_in_silence(wall, width, radius, colour, finish):
    grid = meadow((wall, 24, 0, 23 + width, 47), ("a", 5, 40, 40, 43), size=(48, 48))  # a road crosses elsewhere
    if finish in ("feathered", "blurred"):
        radius = max(radius, 1.2)  # a smaller dab is just like one cell that was painted there
    values = FINISHES[finish](values_of(grid), np.random.default_rng(0))
    reading = reading_of(image_of(small_dab(values, 23.5 + width / 2, colour, radius)))
    areas = ndimage.label(~np.isin(LETTERS[reading.entries[:30]], list("weml")))[0]
    assert areas[2, 2] != areas[2, 45] or reading.uncertain[9:16, 21:29].any()
    assert not reading.uncertain[24:].any()


def test_a_small_dab_that_shuts_a_causeway_is_uncertain():
    grid = meadow(("w", 20, 0, 28, 11), ("w", 20, 13, 28, 47), size=(48, 48))
    reading = reading_of(image_of(small_dab(values_of(grid), 24, COLOURS["w"], 1)))
    assert LETTERS[reading.entries[12, 24]] == "w"
    assert reading.uncertain[12, 24]


@pytest.mark.parametrize("x", [10, 23])
def test_a_small_dab_beside_a_wide_river_decides_nothing(x):
    grid = meadow(("w", 26, 0, 35, 47), size=(48, 48))
    assert not reading_of(image_of(small_dab(values_of(grid), x, 0, 1))).uncertain.any()


@pytest.mark.parametrize("name", ["feather", "gaussian", "lanczos", "jpeg_444"])
def test_the_gaps_of_a_softened_wall_are_not_uncertain(name):
    rng = np.random.default_rng(0)
    grid = speckled(rng)
    grid[:, 35], grid[4::8, 35] = "m", "g"
    assert not reading_of(SMUDGES[name](grid, rng), "96").uncertain.any()


@pytest.mark.parametrize(("width", "quality"), [(1, 90), (2, 75), (3, 85)])
@pytest.mark.parametrize(("colour", "paint"), [("#4068a0", "w"), ("#436bad", "w"), ("#5e6482", "q")])
def test_a_thin_dull_river_and_a_cobbled_road_stay_apart_in_a_jpeg(colour, paint, width, quality):
    values = values_of(meadow(("s", 3, 30, 11, 43), size=(48, 48)))
    values[:, 17 : 17 + width] = ImageColor.getrgb(colour)
    assert (read(as_jpeg(image_of(values), quality))[:, 17 : 17 + width] == paint).all()


def test_convert_warns_of_a_smear_with_its_place():
    image_of(dabbed("w", 0, 3)).save("a.png")
    (finding,) = (
        one for one in run_json("convert", "a.png", "--draft")["findings"] if one["rule"] == "paint-uncertain"
    )
    assert np.hypot(*np.subtract(finding["cells"][0], (40, 12))) < 5


def test_a_soft_dab_on_open_ground_decides_nothing():
    assert not reading_of(image_of(dabbed("s", 255, 3))).uncertain.any()


def test_a_flat_colour_between_a_wall_and_a_road_is_uncertain():
    values = values_of(meadow())
    values[4:9, 30:40], values[44:49, 30:40] = (50, 44, 45), (70, 60, 60)
    assert np.array_equal(reading_of(image_of(values)).uncertain, (values == (50, 44, 45)).all(axis=-1))


@pytest.mark.parametrize("name", ["by_eye", "feather", "gaussian_wide", "jpeg_444", "generated", "vignette", "lanczos"])
def test_ordinary_damage_is_not_uncertain(name):
    assert not score("patchwork", name, seed=1).uncertain


def test_the_example_of_soft_art_is_not_uncertain():
    assert not reading_of(Image.open(ROOT / "examples" / "ember-isle.jpg"), "128").uncertain.any()


def test_the_soft_beaches_of_large_art_are_no_third_paint():
    result = read(Image.open(ROOT / "examples" / "art" / "green-valley.jpg"), "128")
    assert np.count_nonzero(~np.isin(result, list("gfmwsb"))) <= 5


def test_a_badly_damaged_file_is_uncertain_where_it_is_misread():
    rng = np.random.default_rng(1)
    grid = patchwork(rng)
    reading = reading_of(SMUDGES["gaussian_wide_and_jpeg_420"](grid, rng))
    wrong = LETTERS[reading.entries] != grid
    assert wrong[reading.uncertain].mean() > 5 * wrong.mean()


@pytest.mark.parametrize("name", ["feather", "gaussian_wide", "jpeg_420", "gaussian_and_jpeg_420", "generated"])
def test_paints_that_blend_to_its_colour_make_no_barricade(name):
    grid = np.array(list("lwbtlteb")).repeat(6)[None].repeat(48, axis=0)
    grid[10:13, 10:13], grid[30:33, 16:19] = "T", "V"
    assert "z" not in read(SMUDGES[name](grid, np.random.default_rng(0)), "48")


@pytest.mark.parametrize("colour", ["#0000ff", "#4068a0", "#047495", "#001146", "#49759c"])
@pytest.mark.parametrize("width", [12, 20])
def test_a_thin_smoothed_river_in_another_blue_is_water(width, colour):
    big = Image.new("RGB", (512, 512), COLOURS["g"])
    ImageDraw.Draw(big).line((200, -9, 330, 520), ImageColor.getrgb(colour), width)
    assert ndimage.label(~np.isin(read(big.reduce(8)), list("weh")))[1] == 2


@pytest.mark.parametrize("wall", "wm")
@pytest.mark.parametrize("phase", range(6))
def test_a_smoothed_hairline_is_kept_or_named(phase, wall):
    big = Image.new("RGB", (1024, 1024), COLOURS["g"])
    course = [(500 + 7 * phase + 128 * np.sin(y / 128 + phase), y) for y in range(-64, 1120, 16)]
    ImageDraw.Draw(big).line(course, COLOURS[wall], 8, joint="curve")
    reading = reading_of(big.reduce(4), "32")
    assert ndimage.label(LETTERS[reading.entries] != wall)[1] > 1 or reading.lost_strokes
