"""A colour key as a labelled picture to pick colours from."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image, ImageDraw

from maptools.colours import Rgb, hex_colour
from maptools.render import style
from maptools.render.schematic import fit_text

COLUMNS = 3
COLUMN_PX = 350
ROW_PX = 60
MARGIN_PX = 28
CHIP_PX = 72


class Chip(NamedTuple):
    colour: Rgb
    name: str
    meaning: str


def draw_swatches(title: str, chips: Sequence[Chip]) -> Image.Image:
    rows = math.ceil(len(chips) / COLUMNS)
    page = Image.new("RGB", (COLUMNS * COLUMN_PX + MARGIN_PX, rows * ROW_PX + 96), style.PAPER)
    pen = ImageDraw.Draw(page)
    pen.text((MARGIN_PX, 50), fit_text(title, 26, 900, bold=True), style.INK, style.font(26, bold=True), "ls")
    for index, chip in enumerate(chips):
        column, row = divmod(index, rows)
        x = MARGIN_PX + column * COLUMN_PX
        y = 76 + row * ROW_PX
        pen.rectangle((x, y, x + CHIP_PX, y + 48), chip.colour, style.RULE)
        name = fit_text(chip.name, 16, 160, bold=True)
        left = x + CHIP_PX + 12
        pen.text((left, y + 21), name, style.INK, style.font(16, bold=True), "ls")
        after = left + style.font(16, bold=True).getlength(name) + 10
        pen.text((after, y + 21), hex_colour(chip.colour), style.FAINT, style.font(14), "ls")
        pen.text(
            (left, y + 40), fit_text(chip.meaning, 13, COLUMN_PX - CHIP_PX - 24), style.FAINT, style.font(13), "ls"
        )
    return page
