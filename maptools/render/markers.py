"""Small smooth-edged symbols: starts, pins, props and the badges of faults."""

import math
from functools import lru_cache

from PIL import Image, ImageDraw

from maptools.colours import Rgb, rgb
from maptools.game.schema import Marker, ObjectType
from maptools.render import style
from maptools.sheet.props import Family

OVERSAMPLING = 3
Outline = tuple[tuple[float, float], ...]


def _polygon(corners: int, turn_deg: float = 0, inner: float = 1, size: float = 1) -> Outline:
    """Points round the unit circle, every other one drawn in to `inner`."""
    angles = (math.radians(turn_deg + 360 * corner / corners) for corner in range(corners))
    radii = (size * (inner if corner % 2 else 1) for corner in range(corners))
    return tuple(
        (radius * math.sin(angle), -radius * math.cos(angle)) for angle, radius in zip(angles, radii, strict=True)
    )


def turn_outline(outline: Outline, yaw_deg: float, scale: float = 1) -> Outline:
    """Clockwise."""
    cos = math.cos(math.radians(yaw_deg))
    sin = math.sin(math.radians(yaw_deg))
    return tuple((scale * (x * cos - y * sin), scale * (x * sin + y * cos)) for x, y in outline)


DISC = _polygon(32)
_DROP = ((0, -1), *((0.68 * x, 0.32 + 0.68 * y) for x, y in _polygon(24)[4:21]))
_ARM = ((-0.33, -0.33), (-0.33, -0.95), (0.33, -0.95))
OUTLINES: dict[Marker, Outline] = {
    Marker.DROP: _DROP,
    Marker.SQUARE: _polygon(4, 45),
    Marker.STAR: _polygon(10, inner=0.5),
    Marker.TRIANGLE: ((-0.9, -0.7), (0.9, -0.7), (0, 0.95)),
    Marker.DIAMOND: _polygon(4, inner=0.75, size=1.05),
    Marker.INGOT: ((-0.6, -0.55), (0.6, -0.55), (1, 0.55), (-1, 0.55)),
    Marker.PENTAGON: _polygon(5, size=0.95),
    Marker.CROSS: tuple((c * x - s * y, s * x + c * y) for c, s in ((1, 0), (0, 1), (-1, 0), (0, -1)) for x, y in _ARM),
    Marker.BURST: _polygon(16, inner=0.62),
    Marker.HEXAGON: _polygon(6, size=0.85),
}
PROPS = {
    Family.TREE: (DISC, rgb("#23592f")),
    Family.PLANT: (_polygon(6, inner=0.5, size=0.8), rgb("#5b8a3a")),
    Family.ROCK: (_polygon(5, size=0.8), rgb("#77736d")),
    Family.STRUCTURE: (_polygon(4, 45, size=1.15), rgb("#a8442f")),
}


@lru_cache(maxsize=256)
def symbol(outline: Outline, fill: Rgb, radius: int, edge: Rgb = style.SHADOW, edge_px: float = 1.5) -> Image.Image:
    side = 2 * (radius + math.ceil(edge_px))
    image = Image.new("RGBA", (side * OVERSAMPLING,) * 2, (*edge, 0))
    points = [((side / 2 + x * radius) * OVERSAMPLING, (side / 2 + y * radius) * OVERSAMPLING) for x, y in outline]
    pen = ImageDraw.Draw(image)
    pen.polygon(points, fill)
    if edge_px:
        pen.line(points + points[:2], edge, round(edge_px * OVERSAMPLING), joint="curve")
    return image.reduce(OVERSAMPLING)


def pin_symbol(kind: ObjectType, radius: int) -> Image.Image:
    return symbol(OUTLINES[kind.marker], rgb(kind.look), radius)


def prop_symbol(family: Family, radius: int) -> Image.Image:
    return symbol(*PROPS[family], radius, edge_px=0.7 if radius > 2 else 0)


@lru_cache(maxsize=256)
def badge(text: str, fill: Rgb, radius: int, ink: Rgb = style.WHITE, outline: Outline = DISC) -> Image.Image:
    """A shape with a number on it."""
    image = symbol(outline, fill, radius, ink, 2).copy()
    size = round(radius * (1.3 if len(text) < 2 else 1.05))
    ImageDraw.Draw(image).text((image.width / 2, image.height / 2), text, ink, style.font(size, bold=True), "mm")
    return image


def fault_badge(number: int, colour: Rgb) -> Image.Image:
    """Square, so that it is never taken for a start."""
    return badge(str(number), colour, 11, style.SHADOW, _polygon(4, 45, size=1.25))


def draw_numbered_ring(
    image: Image.Image, middle: tuple[float, float], radius: float, number: int, colour: Rgb
) -> None:
    x, y = middle
    pen = ImageDraw.Draw(image)
    for ink, reach, width in ((style.SHADOW, radius + 1, 5), (colour, radius, 3)):
        pen.ellipse((x - reach, y - reach, x + reach, y + reach), None, ink, width)
    put(image, fault_badge(number, colour), min(x + 0.75 * radius, image.width - 12), max(y - 0.75 * radius, 12))


def put(page: Image.Image, marker: Image.Image, x: float, y: float) -> None:
    """Paste a marker with its middle at a point."""
    page.paste(
        marker, (round(x - marker.width / 2), round(y - marker.height / 2)), marker if marker.mode == "RGBA" else None
    )
