"""Composing a picture, and saving it small enough to keep in the repository."""

from PIL import Image, ImageDraw

from maptools.render import style
from tests.kit import ROOT

IMAGES = ROOT / "docs" / "images"
PANEL_HEIGHT_PX = 480
CAPTION_PX = 48
GAP_PX = 14


def keep(image: Image.Image, name: str) -> None:
    path = IMAGES / name
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".jpg":
        image.convert("RGB").save(path, quality=82, optimize=True)
    else:
        image.save(path, optimize=True)


def captioned_row(panels: dict[str, Image.Image]) -> Image.Image:
    """The pictures in a row at one height, each under its caption."""
    widths = [round(panel.width * PANEL_HEIGHT_PX / panel.height) for panel in panels.values()]
    size = sum(widths) + GAP_PX * (len(widths) + 1), CAPTION_PX + PANEL_HEIGHT_PX + GAP_PX
    row = Image.new("RGB", size, style.PAPER)
    left = GAP_PX
    for (caption, panel), width in zip(panels.items(), widths, strict=True):
        ImageDraw.Draw(row).text((left, CAPTION_PX - GAP_PX), caption, style.INK, style.font(24, bold=True), "ls")
        row.paste(panel.resize((width, PANEL_HEIGHT_PX), Image.Resampling.LANCZOS), (left, CAPTION_PX))
        left += width + GAP_PX
    return row
