"""The variant that the page on import makes: its painting and its look in the game, below the original's."""

from pathlib import Path

from PIL import Image, ImageDraw

import maptools
from docs.pictures.games import SHOWN_SIZE, in_warzone
from maptools.painting.palette import load_palette
from tests.engines.isolation import game_data
from tests.kit import ROOT

VIEW = (30, 72)
PAINTED_AREA = (10, 52, 50, 92)


def paint_variant(painting):
    colours = {entry.name: entry.colours[0] for entry in load_palette().paintable}
    brush = ImageDraw.Draw(painting)
    brush.ellipse((21, 70, 35, 79), colours["grass"])
    brush.ellipse((23, 72, 33, 78), colours["water"])
    brush.rectangle((28, 64, 31, 69), colours["dirt"])
    brush.ellipse((40, 73, 44, 76), colours["mountain"])


def pictures():
    credit = maptools.Options(author="Warzone 2100 Project", licence="GPL-2.0-or-later")
    maptools.import_map(game_data("warzone2100", "warzone2100") / "mp.wz", "lakes.png", credit, map_name="Sk-Startup")
    with Image.open("lakes.png") as opened:
        before = opened.copy()
    after = before.copy()
    paint_variant(after)
    after.save("lakes.png")
    maptools.export_map("lakes.png", "warzone2100", "lakes.wz")
    width, height = SHOWN_SIZE
    page = Image.new("RGB", (height + 8 + width, 2 * height + 8), "white")
    for row, (painting, game_map) in enumerate([(before, ("Sk-Startup", 2)), (after, Path("lakes.wz").read_bytes())]):
        [view] = in_warzone(game_map, [VIEW], 3800)
        top = row * (height + 8)
        page.paste(painting.crop(PAINTED_AREA).resize((height, height), Image.Resampling.NEAREST), (0, top))
        page.paste(view.resize(SHOWN_SIZE, Image.Resampling.LANCZOS), (height + 8, top))
    page.save(ROOT / "docs/images/import.jpg", quality=82)
