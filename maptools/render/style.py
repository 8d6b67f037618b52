"""The colours and the type of every picture."""

from functools import cache

import font_roboto
from PIL import ImageColor, ImageFont

from maptools.sheet.model import Sheet

Rgb = tuple[int, int, int]


def rgb(colour: str) -> Rgb:
    red, green, blue = ImageColor.getrgb(colour)[:3]
    return red, green, blue


PAPER, INK, FAINT, RULE = rgb("#171b22"), rgb("#eef1f5"), rgb("#9aa4b2"), rgb("#39414d")
WHITE, SHADOW = rgb("#ffffff"), rgb("#10131a")
SEVERITY = {"error": rgb("#ff4d4d"), "warning": rgb("#ffb020"), "note": FAINT}
GOOD = rgb("#52d68a")
TEAMS = tuple(map(rgb, ("#2f7bff", "#f0364a", "#9b4dff", "#ff8a1e", "#00b3a4", "#f04fb8", "#8a9a00", "#7a5238")))
TERRAIN = {
    letter: rgb(colour)
    for letter, colour in {
        "g": "#86b562",
        "d": "#a98259",
        "s": "#eedba6",
        "n": "#eef2f6",
        "f": "#4a8448",
        "k": "#a9a8a2",
        "o": "#e0a838",
        "c": "#c9c7d1",
        "t": "#6d5a7e",
        "r": "#c2b58c",
        "a": "#45464e",
        "q": "#858aa0",
        "b": "#c0603a",
        "w": "#4f9bd6",
        "h": "#9fd6e6",
        "l": "#f2571b",
        "x": "#54463f",
    }.items()
}
DEEP_WATER, CLIFF, PEAK = rgb("#1b3f82"), rgb("#66574d"), rgb("#b3a79b")


@cache
def font(size: int, *, bold: bool = False) -> ImageFont.FreeTypeFont:
    path = font_roboto.font_files["RobotoBold" if bold else "Roboto"]
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)


def team_colours(sheet: Sheet) -> dict[int | str, Rgb]:
    return {team: TEAMS[index % len(TEAMS)] for index, team in enumerate(sheet.teams)}
