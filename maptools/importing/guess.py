"""The natural terrain that a person would see in each colour of a picture."""

import math
from typing import NamedTuple

import numpy as np

from maptools.grid.arrays import Floats, Mask
from maptools.painting.colour_groups import BLANK, LINES, ColourGroups
from maptools.painting.oklab import oklab

OPEN = ("grass", "sand", "dirt", "snow")
# All in Oklab. Hues are in degrees, and chroma is over lightness, since a dark colour can have little.
GREY_UNDER = 0.06
VIVID_FROM = 0.22
REDS = (15, 50)
GREENS = (108, 185)
BLUES = (185, 295)
DARK_UNDER = 0.42
LIGHT_FROM = 0.68
WHITE_FROM = 0.8
PLAINLY_DARKER_BY = 0.06
PLAINLY_DIFFERENT_BY = 0.15
MIN_GROUND_SHARE = 0.1  # of the land


class Shade(NamedTuple):
    lightness: float
    saturation: float
    hue: float

    @property
    def is_grey(self) -> bool:
        return self.saturation < GREY_UNDER

    def has_hue(self, hues: tuple[int, int]) -> bool:
        return not self.is_grey and hues[0] <= self.hue < hues[1]


def guess_paints(groups: ColourGroups, is_thin: Mask) -> list[str]:
    """A paint for each group. Those that are `is_thin` lie in lines."""
    places = oklab(groups.lit)
    shades = [
        Shade(light, math.hypot(a, b) / max(light, 0.25), math.degrees(math.atan2(b, a)) % 360)
        for light, a, b in places
    ]
    paints = [_paint_by_name(shade) for shade in shades]
    if groups.is_drawing:
        paints = [_paint_on_paper(shade, paint) for shade, paint in zip(shades, paints, strict=True)]
        ground = BLANK
    else:
        ground = _commonest_land(groups.shares, paints, shades)
        paints = [_paint_on_ground(*each, shades[ground]) for each in zip(shades, paints, is_thin, strict=True)]
        if paints[ground] not in (*OPEN, "water"):
            paints[ground] = "grass" if paints[ground] == "forest" else "dirt"
    paints[BLANK] = "grass"
    paints[LINES : LINES + 1] = ["mountain"] * (len(paints) > LINES)
    return _kept_apart(paints, places, groups.shares, ground)


def _paint_by_name(shade: Shade) -> str:
    if shade.has_hue(BLUES) and shade.lightness > 0.25:
        return "water"
    if shade.has_hue(GREENS):
        return "grass" if shade.lightness > 0.58 else "forest"
    if shade.has_hue(REDS) and shade.saturation > VIVID_FROM:
        return "lava"
    if shade.is_grey:
        return "snow" if shade.lightness > WHITE_FROM else "mountain"
    if shade.lightness < DARK_UNDER and shade.saturation < 2 * GREY_UNDER:
        return "mountain"
    return "sand" if shade.lightness > LIGHT_FROM else "dirt"


def _paint_on_paper(shade: Shade, paint: str) -> str:
    """The paper is the grass already, and nobody draws in white."""
    if shade.lightness < DARK_UNDER and shade.saturation < VIVID_FROM:
        return "mountain"
    return {"grass": "forest", "snow": "mountain"}.get(paint, paint)


def _paint_on_ground(shade: Shade, paint: str, is_thin: bool, ground: Shade) -> str:
    """Woods and rock are darker than the ground, and a thin line that is not dark is a track."""
    is_darker = shade.lightness < ground.lightness - PLAINLY_DARKER_BY
    if paint in ("grass", "forest") and ground.has_hue(GREENS):
        return "forest" if is_darker else "grass"
    if paint == "mountain" and is_thin and shade.lightness > DARK_UNDER + PLAINLY_DARKER_BY:
        return "dirt"
    if paint == "mountain" and ground.is_grey and not is_darker:
        return "snow" if ground.lightness > LIGHT_FROM else "dirt"
    return paint


def _commonest_land(shares: Floats, paints: list[str], shades: list[Shade]) -> int:
    """The black round a dungeon's rooms is rock, however much there is of it."""
    land = np.where(np.isin(paints, ("water", "lava")), 0, shares)
    land[: LINES + 1] = 0
    is_rock = np.array(
        [paint == "mountain" and shade.lightness < DARK_UNDER for paint, shade in zip(paints, shades, strict=True)]
    )
    lighter = np.where(is_rock, 0, land)
    return int((lighter if lighter.max() > MIN_GROUND_SHARE * land.sum() else land).argmax())


def _kept_apart(paints: list[str], places: Floats, shares: Floats, ground: int) -> list[str]:
    """Open ground that is plainly unlike a commoner colour with its paint takes another, while any is left."""
    paints = list(paints)
    holders = {paints[ground]: ground}
    for group in np.argsort(-shares, kind="stable")[: np.count_nonzero(shares)].tolist():
        holder = holders.setdefault(paints[group], group)
        spare = [paint for paint in OPEN if paint not in paints]
        if paints[group] in OPEN and spare and math.dist(places[group], places[holder]) > PLAINLY_DIFFERENT_BY:
            paints[group] = spare[0]
            holders[spare[0]] = group
    return paints
