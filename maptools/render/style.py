"""The colours and the type of every picture."""

from functools import cache
from itertools import cycle

import font_roboto
import numpy as np
from PIL import ImageFont

from maptools.colours import Rgb, rgb
from maptools.limits import MAX_STARTS
from maptools.painting.oklab import oklab
from maptools.sheet.model import Sheet

PAPER = rgb("#171b22")
INK = rgb("#eef1f5")
FAINT = rgb("#9aa4b2")
RULE = rgb("#39414d")
WHITE = rgb("#ffffff")
SHADOW = rgb("#10131a")
SEVERITY = {"error": rgb("#ff4d4d"), "warning": rgb("#ffb020"), "note": FAINT}
GOOD = rgb("#52d68a")
TEAMS = tuple(map(rgb, ("#2f7bff", "#f0364a", "#9b4dff", "#ff8a1e", "#00b3a4", "#f04fb8", "#8a9a00", "#7a5238")))
NEUTRAL = rgb("#57504a")
DEEP_WATER = rgb("#1b3f82")
CLIFF = rgb("#66574d")
PEAK = rgb("#b3a79b")
LUMA_WEIGHTS = 0.299, 0.587, 0.114
MAX_DARK_LUMA = 170  # white text can be read on a fill that is no brighter


@cache
def font(size: int, *, bold: bool = False) -> ImageFont.FreeTypeFont:
    path = font_roboto.font_files["RobotoBold" if bold else "Roboto"]
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)


def team_colours(sheet: Sheet) -> dict[int | str, Rgb]:
    teams = sheet.teams
    return dict(zip(teams, cycle(TEAMS if len(teams) <= len(TEAMS) else _many_team_colours())))


def ink_on(fill: Rgb) -> Rgb:
    """The colour for text on a fill."""
    return SHADOW if np.dot(fill, LUMA_WEIGHTS) > MAX_DARK_LUMA else WHITE


@cache
def _many_team_colours() -> list[Rgb]:
    """`TEAMS`, continued by farthest-point sampling in Oklab. They also keep clear of white, grey and the shadow."""
    candidates = np.indices((9, 9, 9)).reshape(3, -1).T * 255 // 8
    places = oklab(candidates.astype(np.uint8))
    colours = list(TEAMS)
    taken = oklab(np.array([*TEAMS, WHITE, FAINT, SHADOW, (0, 0, 0)], np.uint8))
    distance = np.linalg.norm(places[:, None] - taken, axis=2).min(axis=1)
    while len(colours) < MAX_STARTS:
        farthest = distance.argmax()
        red, green, blue = candidates[farthest].tolist()
        colours.append((red, green, blue))
        distance = np.minimum(distance, np.linalg.norm(places - places[farthest], axis=1))
    return colours
