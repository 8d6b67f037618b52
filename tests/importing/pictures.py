"""One layout, drawn by a model in the styles that people bring to `import`."""

import io

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFilter
from scipy import ndimage

SIZE = (800, 600)
# The middle and the radii of each feature.
LAKE = (220, 190, 120, 85)
WOOD = (590, 420, 130, 95)
ROCKS = (600, 150, 95, 60)
SAND = (190, 450, 90, 60)
WALL = [(400, 0), (385, 150), (420, 300), (395, 450), (405, 600)]


def outline(feature, wobble=0.12):
    x, y, across, down = feature
    turn = np.linspace(0, 2 * np.pi, 90)
    radius = 1 + wobble * np.sin(3 * turn + x) + wobble / 2 * np.sin(5 * turn + y)
    return list(zip(x + across * radius * np.cos(turn), y + down * radius * np.sin(turn), strict=True))


def area(feature):
    image = Image.new("1", SIZE)
    ImageDraw.Draw(image).polygon(outline(feature), 1)
    return np.asarray(image)


def noise(rng, grain):
    """About -1 to 1, in blobs of this many pixels."""
    values = ndimage.gaussian_filter(rng.normal(size=SIZE[::-1]), grain)
    return values / (2 * values.std())


def as_jpeg(values, rng, grain=3):
    values = np.asarray(values, float)
    buffer = io.BytesIO()
    noisy = (values + rng.normal(0, grain, values.shape)).clip(0, 255)
    Image.fromarray(noisy.astype(np.uint8)).save(buffer, "JPEG", quality=80)
    return Image.open(buffer)


def photographed(image, rng):
    """Under a warm lamp, with the shadow of a hand."""
    y, x = np.indices(SIZE[::-1])
    shadow = ndimage.gaussian_filter(1.0 * (np.hypot(x - 650, y - 640) < 330), 18)
    light = (0.95 - 0.2 * x / SIZE[0]) * (1 - 0.3 * shadow)
    return as_jpeg(np.asarray(image.filter(ImageFilter.GaussianBlur(0.8))) * light[..., None] * (1, 0.94, 0.84), rng)


def crayon(rng):
    values = np.full((*SIZE[::-1], 3), 250.0)
    for feature, colour in ((LAKE, "#3f7fd8"), (WOOD, "#3c9a3c"), (ROCKS, "#666666"), (SAND, "#f0c83c")):
        strokes = Image.new("1", SIZE)
        draw = ImageDraw.Draw(strokes)
        draw.line([(x + 300 * (x // 9 % 2) - 300, 600 * (x // 9 % 2)) for x in range(0, 1100, 9)], 1, 9)
        draw.line(outline(feature), 1, 9)
        pressure = (0.7 + 0.5 * noise(rng, 0.8)).clip(0, 1) * np.asarray(strokes) * area(feature)
        values += pressure[..., None] * (ImageColor.getrgb(colour) - values)
    return as_jpeg(values, rng)


def pens(paper):
    """Outlines alone, and a wall from top to bottom."""
    draw = ImageDraw.Draw(paper)
    for feature, colour in ((LAKE, "#2848c0"), (WOOD, "#20803a"), (SAND, "#d02828")):
        draw.line(outline(feature), colour, 3)
    draw.line(WALL, "#202028", 2)
    return paper


def lined_paper(rng):
    paper = Image.new("RGB", SIZE, "#f7f5ee")
    draw = ImageDraw.Draw(paper)
    for y in range(40, 600, 24):
        draw.line((0, y, 800, y + 5), "#aac4e4")
    draw.line((70, 0, 66, 600), "#e8a4ac")
    return as_jpeg(pens(paper), rng)


def shadowed_sheet(rng):
    return photographed(pens(Image.new("RGB", SIZE, "white")), rng)


def textured(rng, ground, *features):
    """Each is a colour and how rough it is, after its feature."""
    values = np.zeros((*SIZE[::-1], 3))
    for feature, colour, roughness in ((None, *ground), *features):
        cover = ndimage.gaussian_filter(1.0 * area(feature), 2)[..., None] if feature else 1
        shading = 1 + roughness * (noise(rng, 1.5) + noise(rng, 12) / 2)
        values += cover * (shading[..., None] * ImageColor.getrgb(colour) - values)
    return values


def satellite(rng):
    features = (LAKE, "#14303f", 0.04), (WOOD, "#263d22", 0.25), (ROCKS, "#77726c", 0.2), (SAND, "#c2b08c", 0.06)
    return as_jpeg(textured(rng, ("#5f7040", 0.1), *features), rng)


def fantasy(rng):
    """With a vignette, an inked shore and a name."""
    features = (LAKE, "#6f9fb0", 0.03), (WOOD, "#4c6b3a", 0.18), (ROCKS, "#6e6258", 0.25), (SAND, "#e3cf9a", 0.03)
    y, x = np.indices(SIZE[::-1])
    vignette = 1 - 0.25 * (np.hypot(x - 400, y - 300) / 500) ** 2
    values = textured(rng, ("#a3b56c", 0.04), *features) * vignette[..., None]
    image = Image.fromarray(values.clip(0, 255).astype(np.uint8))
    draw = ImageDraw.Draw(image)
    draw.line(outline(LAKE), "#3a2c1c", 2)
    draw.text((300, 290), "The Vale of Orm", "#3a2c1c", font_size=22)
    return as_jpeg(image, rng)


def dungeon(rng):
    """Pale rooms with a grid, in black rock."""
    image = Image.new("L", SIZE, 35)
    draw = ImageDraw.Draw(image)
    for room in (
        (90, 90, 340, 280),
        (470, 320, 730, 520),
        (100, 390, 280, 520),
        (200, 280, 240, 390),
        (280, 430, 470, 470),
    ):
        draw.rectangle(room, 190)
    values = np.array(image, float)
    values[::20] *= 0.85
    values[:, ::20] *= 0.85
    return as_jpeg(np.dstack([values * (1 + 0.05 * noise(rng, 3))] * 3), rng)
