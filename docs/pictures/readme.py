"""The README's first picture: a doodle, the plan of its map, and that map in the game."""

from PIL import Image

import maptools
from docs.pictures.saving import IMAGES, captioned_row, keep
from maptools.render.plan import draw_plan, unreached_land

DOODLE = "examples/doodle.jpg"
CELL_PX = 8


def strip() -> None:
    maptools.import_map(DOODLE, "doodle.png", maptools.Options(game="warzone2100"), players=4)
    sheet = maptools.load_map("doodle.png")
    plan = draw_plan(sheet, CELL_PX, unreached_land(sheet), ())
    with Image.open(DOODLE) as doodle, Image.open(IMAGES / "doodle-game.jpg") as game:
        keep(captioned_row({"Draw it": doodle, "Import it": plan, "Play it: the western bridge": game}), "doodle.jpg")
