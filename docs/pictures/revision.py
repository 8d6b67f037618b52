"""One map before and after a small edit, which leaves the rest of its landscape as it was."""

from PIL import Image, ImageDraw

import maptools
from docs.pictures.saving import captioned_row, keep
from maptools.render.plan import draw_preview
from tests.kit import COLOURS

PAINTING = "examples/two-bridges.png"
LAKE = (48, 68, 63, 84)
SHOWN_SIZE = (640, 512)


def before_and_after() -> None:
    before = draw_preview(maptools.load_map(PAINTING), SHOWN_SIZE)
    with Image.open(PAINTING) as opened:
        painting = opened.convert("RGB")
    ImageDraw.Draw(painting).ellipse(LAKE, COLOURS["w"])
    painting.save(PAINTING)
    after = draw_preview(maptools.load_map(PAINTING), SHOWN_SIZE)
    keep(captioned_row({"Before": before, "A wood becomes a lake": after}), "revising.jpg")
