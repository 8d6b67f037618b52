"""One sketch of rectangles and ellipses, at three strengths of `--roughen`."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from docs.pictures.saving import keep
from maptools.render.plan import draw_preview
from tests.kit import sheet_of, stroked

SHOWN_PX, GAP_PX = 448, 8
RECTANGLES = (
    ("s", 0, 0, 33, 16),
    ("w", 0, 0, 30, 13),
    ("w", 52, 0, 55, 111),
    ("p", 3, 24, 34, 54),
    ("u", 24, 55, 28, 60),
    ("r", 24, 61, 28, 65),
    ("r", 24, 63, 43, 65),
    ("r", 41, 54, 43, 65),
    ("r", 41, 54, 55, 57),
    ("b", 52, 54, 55, 57),
    ("m", 6, 70, 32, 80),
    ("f", 18, 88, 43, 107),
    ("d", 2, 92, 11, 108),
    ("S", 17, 39),
    ("O", 12, 34),
)


def roughened() -> None:
    grid = stroked(np.full((112, 56), "g"), *RECTANGLES)
    ys, xs = np.indices(grid.shape)
    grid[np.hypot(xs - 30, 1.5 * (ys - 97)) < 7] = "w"
    grid[np.hypot(2.5 * (xs - 43), ys - 30) < 11] = "f"
    row = Image.new("RGB", (3 * SHOWN_PX + 2 * GAP_PX, SHOWN_PX), "white")
    for number, cells in enumerate((0, 2, 5)):
        shown = draw_preview(sheet_of(grid, mirror="rot180", roughen=cells), (SHOWN_PX, SHOWN_PX))
        caption = {"font": ImageFont.load_default(18), "stroke_width": 2, "stroke_fill": "black"}
        ImageDraw.Draw(shown).text((10, 10), f"--roughen {cells}", **caption)
        row.paste(shown, (number * (SHOWN_PX + GAP_PX), 0))
    keep(row, "roughen.png")
