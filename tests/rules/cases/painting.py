from dataclasses import replace

import numpy as np
from PIL import Image, ImageDraw

from maptools import Options
from maptools.painting.image import Picture
from maptools.project.conversion import Conversion
from tests.kit import COLOURS, meadow, picture_of, sheet_of
from tests.rules.cases.kit import (
    RIVER,
    WHOLE,
    Case,
    repainted,
)


def with_patch_of(colour):
    image = picture_of(meadow()).convert("RGBA")
    image.paste(colour, (34, 24, 46, 36))
    conversion = Conversion.prepare("map.png", Options())
    return conversion.sheet(conversion.read(Picture(np.asarray(image))))


def with_causeway(width):
    """A road this many pixels wide over a river, at 8 pixels a cell."""
    image = picture_of(meadow(RIVER)).convert("RGBA").resize((640, 512), Image.Resampling.NEAREST)
    ImageDraw.Draw(image).line([(270, 230), (370, 250)], COLOURS["r"], width)
    conversion = Conversion.prepare("map.png", Options(cells="80"))
    return conversion.sheet(conversion.read(Picture(np.asarray(image))))


def with_guess(grid, uncertain, **options):
    conversion = Conversion.prepare("map.png", Options(**options))
    reading = conversion.read(Picture(np.asarray(picture_of(grid).convert("RGBA"))))
    return conversion.sheet(replace(reading, uncertain=uncertain))


CUT_LAKE = meadow(("w", 36, 10, 43, 50), ("a", 36, 28, 43, 31))

CASES = {
    "stroke-lost": Case(lambda: with_causeway(2), lambda: with_causeway(8)),
    "pin-unread": repainted([("U", 47, 45)], [("U", 32, 45)], mirror="x", full_canvas=True),
    "paint-uncertain": Case(lambda: with_guess(CUT_LAKE, CUT_LAKE == "a"), lambda: with_guess(CUT_LAKE, None)),
    "pin-large": repainted([("O", 30, 28, 49, 31)], [("o", 30, 28, 49, 31)]),
    "pin-merged": repainted([("O", 35, 28, 44, 31)], [("g", 38, 28, 41, 31)]),
    "stamp-blocked": repainted([("w", 44, 8, 52, 22), ("V", 40, 15)], [("g", 44, 8, 47, 22)]),
    "mirror-canvas": Case(lambda: sheet_of(WHOLE, mirror="x"), lambda: sheet_of(WHOLE, mirror="x", full_canvas=True)),
    "colour-unknown": Case(lambda: with_patch_of("#cc66aa"), lambda: with_patch_of("#145e28")),
}
