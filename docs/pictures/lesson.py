"""Follows docs/guide/first-map.md as a reader would, for its pictures, its test and the README's animation."""

import re
import shlex
from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageDraw

import maptools
from docs.pictures.saving import IMAGES, keep
from maptools.render import style
from maptools.render.plan import draw_plan, unreached_land
from tests.kit import COLOURS, ROOT, run

ZOOM = 5
RIVER = [(37 + 3 * np.sin((y - 37.5) / 8), y) for y in range(-2, 78)]


def paint(pen: ImageDraw.ImageDraw) -> Iterator[str]:
    """The lesson's strokes, one at a time."""
    pen.ellipse((14, 36, 22, 48), COLOURS["m"])
    pen.ellipse((9, 42, 19, 52), COLOURS["m"])
    yield "a mountain"
    pen.ellipse((2, 55, 17, 67), COLOURS["f"])
    pen.ellipse((9, 61, 24, 73), COLOURS["f"])
    yield "a wood"
    for x, y in ((5, 22), (27, 6), (26, 56)):
        pen.rectangle((x, y, x + 1, y + 1), COLOURS["O"])
    yield "oil"
    pen.polygon([*((min(x, 37) - 2, y) for x, y in RIVER), (38, 78), (38, -2)], COLOURS["w"])
    yield "a river"


def follow() -> None:
    """Run the page's commands in order, painting where it says to."""
    page = (ROOT / "docs" / "guide" / "first-map.md").read_text(encoding="utf-8")
    for line in "".join(re.findall(r"^```sh\n(.*?)^```", page, re.DOTALL | re.MULTILINE)).splitlines():
        words = shlex.split(line)[1:]
        if words[0] == "convert":
            with Image.open("duel.png") as canvas:
                canvas.save("blank.png")
                painting = canvas.convert("RGB")
            list(paint(ImageDraw.Draw(painting)))
            painting.save("duel.png")
        run(*words, status=1 if words[0] == "convert" else 0)


def pictures() -> None:
    follow()
    for source, name in (("blank.png", "canvas.png"), ("duel.png", "painted.png")):
        with Image.open(source) as picture:
            keep(_zoomed(picture), f"lesson/{name}")
    for source, name in (
        ("duel.schematic", "fault.png"),
        ("river.changes", "mended.png"),
        ("river.3d", "landscape.jpg"),
    ):
        with Image.open(f"{source}.png") as picture:
            picture.thumbnail((900, 900))
            keep(
                picture
                if name.endswith(".jpg")
                else picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=3, dither=Image.Dither.NONE),
                f"lesson/{name}",
            )
    _animate()


def _animate() -> None:
    with Image.open("blank.png") as blank, Image.open("river.png") as mended, Image.open("river.3d.png") as landscape:
        painting = blank.convert("RGB")
        frames = [_frame(painting, "Paint half")]
        frames += [_frame(painting, f"Paint {what}, and save") for what in paint(ImageDraw.Draw(painting))]
        frames.append(_frame(mended, "Mend it"))
        frames.append(_frame(mended, "Build it", landscape))
    frames = [frame.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=3, dither=Image.Dither.NONE) for frame in frames]
    frames[0].save(
        IMAGES / "loop.gif", save_all=True, append_images=frames[1:], duration=[1000] * 4 + [2000, 1600, 3000], loop=0
    )


def _frame(painting: Image.Image, caption: str, view: Image.Image | None = None) -> Image.Image:
    frame, side = Image.new("RGB", (780, 444), style.PAPER), painting.height * ZOOM
    pen = ImageDraw.Draw(frame)
    pen.text((16, 30), caption, style.INK, style.font(20, bold=True), "ls")
    frame.paste(_zoomed(painting), (16, 44))
    if view:
        view = view.crop((0, 84, *view.size))
        view.thumbnail((550, side))
        frame.paste(view, (220, 44 + (side - view.height) // 2))
        return frame
    sheet = maptools.from_image(painting, maptools.Options(mirror="rot180", game="warzone2100"))
    report = maptools.judge(sheet)
    frame.paste(draw_plan(sheet, ZOOM, unreached_land(sheet), report.errors), (300, 44))
    colour = style.GOOD if report.ok else style.SEVERITY["error"]
    pen.text((300 + side, 30), report.errors[0].rule if report.errors else report.verdict, colour, style.font(18), "rs")
    return frame


def _zoomed(picture: Image.Image) -> Image.Image:
    return picture.resize((picture.width * ZOOM, picture.height * ZOOM), Image.Resampling.NEAREST)
