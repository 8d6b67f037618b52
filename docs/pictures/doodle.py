"""Draws `examples/doodle.jpg`: felt pens and crayons on paper, with an unsteady hand, photographed under a lamp."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFilter
from scipy import interpolate, ndimage

SIDE = 900
BLUE, GREEN, GREY, YELLOW = "#2f72d6", "#2f9440", "#4a4a50", "#f2c23a"
# A quarter of the drawing, in hundredths of its side from the middle.
RIVER = [(-4, -16), (-8, -26), (-1, -36), (-3, -46), (-5, -54), (2, -54), (4, -45), (5, -35), (-1, -26), (4, -16)]
RIDGES = (
    [(-52, -17), (-43, -19), (-35, -17), (-33, -13), (-42, -12), (-52, -10)],
    [(-27, -31), (-22, -37), (-18, -34), (-20, -27), (-25, -22), (-29, -25)],
)
WOODS = (
    [(-20, -52), (-18, -45), (-11, -42), (-8, -47), (-10, -53)],
    [(-44, -6), (-37, -8), (-31, -6), (-33, -2), (-42, -1)],
)
LAKE = [(0, -21), (14, -16), (21, 0), (16, 14), (0, 21), (-14, 16), (-21, 0), (-16, -14)]
ISLAND = [(0, -12), (8, -8), (12, 0), (8, 8), (0, 12), (-8, 8), (-12, 0), (-8, -8)]


def by_hand(points, turns, rng):
    """The area inside a smooth loop through the points, after some quarter turns."""
    places = np.array([complex(*point) for point in points]) * 1j**turns
    places += rng.normal(0, 0.45, len(places)) + 1j * rng.normal(0, 0.45, len(places))
    loop = interpolate.CubicSpline(range(len(places) + 1), np.append(places, places[0]), bc_type="periodic")
    pixels = (loop(np.linspace(0, len(places), 200)) + 50 + 50j) * SIDE / 100
    image = Image.new("1", (SIDE, SIDE))
    ImageDraw.Draw(image).polygon([(pixel.real, pixel.imag) for pixel in pixels], 1)
    return np.asarray(image)


def colour_in(sheet, area, colour, slant, rng):
    """A firm outline, and a zigzag of crayon inside it."""
    zigzag = Image.new("1", (SIDE, SIDE))
    xs = np.cumsum(rng.uniform(2, 7, 400)) - 400
    ends = [(x + slant * (-1) ** number, SIDE * (number % 2)) for number, x in enumerate(xs)]
    ImageDraw.Draw(zigzag).line(ends, 1, 4)
    grain = ndimage.gaussian_filter(rng.normal(size=area.shape), 0.9)
    cover = np.where(zigzag, 0.72 + 0.6 * grain, 0.2 + 0.4 * grain).clip(0, 1) * area
    cover[area & ~ndimage.binary_erosion(area, iterations=5, border_value=1)] = 0.95
    sheet += cover[..., None] * (ImageColor.getrgb(colour) - sheet)


def draw(path):
    rng = np.random.default_rng(1)

    def all_round(*shapes):
        return np.any([by_hand(shape, turns, rng) for shape in shapes for turns in range(4)], axis=0)

    sheet = np.full((SIDE, SIDE, 3), 253.0)
    island = by_hand(ISLAND, 0, rng)
    water = (all_round(RIVER) | by_hand(LAKE, 0, rng)) & ~island
    colour_in(sheet, water, BLUE, 300, rng)
    colour_in(sheet, island, YELLOW, -200, rng)
    colour_in(sheet, all_round(*WOODS) & ~water, GREEN, -350, rng)
    colour_in(sheet, all_round(*RIDGES), GREY, 150, rng)
    y, x = np.indices((SIDE, SIDE)) / SIDE
    light = 1 - 0.2 * np.hypot(x - 0.3, y - 0.2) ** 2
    photograph = sheet * light[..., None] * (1, 0.98, 0.93) + rng.normal(0, 2, sheet.shape)
    image = Image.fromarray(photograph.clip(0, 255).astype(np.uint8))
    image.filter(ImageFilter.GaussianBlur(0.7)).save(path, quality=78, optimize=True)


if __name__ == "__main__":
    draw(Path(__file__).parents[2] / "examples" / "doodle.jpg")
