"""The natural terrain that a person would see in each colour of a picture."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from maptools.grid.arrays import Floats, Mask, is_edge
from maptools.grid.distance import distance_to
from maptools.painting.colour_groups import BLANK, LINES, ColourGroups
from maptools.painting.oklab import oklab
from maptools.painting.pixels import commonest_first

Names = NDArray[np.str_]

# All in Oklab. Hues are in degrees, and saturation is chroma over lightness, since a dark colour can have little.
OPEN_LIGHTNESS = {"dirt": 0.53, "grass": 0.67, "sand": 0.87, "snow": 0.98}
TINTED_FROM = 0.02
GREY_UNDER = 0.06
DULL_UNDER = 0.11
VIVID_FROM = 0.25
REDS = (10, 50)
PEN_REDS = (10, 35)  # red even when dull, as a thin stroke is
YELLOWS = (60, 115)
OLIVES = (100, 115)  # which are yellow when they are light
GREENS = (115, 168)
TEALS = (168, 205)
BLUES = (205, 295)
BLACK_UNDER = 0.28
DARK_UNDER = 0.45
MIDDLING = 0.58
LIGHT_FROM = 0.7
WHITE_FROM = 0.8
PLAINLY_DARKER_BY = 0.06
PLAINLY_DIFFERENT_BY = 0.15
LIKE_TINT_WITHIN = 0.03
NOTABLE_SHARE = 0.01  # of the picture
MIN_GROUND_SHARE = 0.1  # of the land
THIN_SHARE = 0.75  # of a colour that lies in lines or specks is on their edges


class Shade(NamedTuple):
    lightness: float
    saturation: float
    hue: float

    @property
    def is_grey(self) -> bool:
        return self.saturation < (DULL_UNDER if self.lightness < BLACK_UNDER else GREY_UNDER)

    @property
    def is_green(self) -> bool:
        return not self.is_grey and (self.has_hue(GREENS) or (self.has_hue(OLIVES) and self.lightness < WHITE_FROM))

    def has_hue(self, hues: tuple[int, int], saturation: float = TINTED_FROM) -> bool:
        return self.saturation > saturation and hues[0] <= self.hue < hues[1]


def guess_paints(groups: ColourGroups, step: float) -> tuple[Names, Mask]:
    """A paint for each group, and which are mere glints: pale greys in lines or specks under `step` pixels wide."""
    places = oklab(groups.lit)
    lightness, a, b = places.T
    # A pale wash on paper has as little chroma as a dark colour has.
    room = np.minimum(lightness, 2 * (1 - lightness)) if groups.is_drawing else lightness
    saturations = np.hypot(a, b) / np.maximum(room, BLACK_UNDER)
    shades = list(map(Shade, lightness, saturations, np.degrees(np.arctan2(b, a)) % 360))
    labels = groups.labels.ravel()
    on_edges = np.bincount(labels, (distance_to(is_edge(groups.labels)) < step / 2).ravel(), len(shades))
    is_thin = on_edges > THIN_SHARE * np.bincount(labels, minlength=len(shades))
    paints = np.array(list(map(_paint_by_name, shades)), "U8")

    # Water mirrors the sky and shows its bed, so a cool grey is water if it is like the rest, or there is no other.
    is_water = (paints == "water") & (groups.shares > NOTABLE_SHARE)
    is_like_water = cdist(places[:, 1:], places[is_water, 1:]).min(axis=1, initial=np.inf) < LIKE_TINT_WITHIN
    is_cool = np.array([shade.has_hue((TEALS[0], BLUES[1])) for shade in shades]) & ~is_thin
    is_cool &= (lightness > BLACK_UNDER) & (lightness < WHITE_FROM)
    paints[is_cool & (is_like_water | (not groups.is_drawing and not is_water.any()))] = "water"

    if groups.is_drawing:
        ground = BLANK
        paints = _on_paper(paints, shades, is_thin, has_one_pen=np.count_nonzero(groups.shares[LINES:]) == 1)
    else:
        ground = _commonest_land(groups.shares, paints, lightness)
        paints = _beside_ground(paints, shades, ground, is_thin)
    paints[[BLANK, LINES]] = "grass", "mountain"
    is_glint = is_thin & (saturations < GREY_UNDER) & (lightness > MIDDLING) & (not groups.is_drawing)
    return _kept_apart(paints, places, np.where(is_thin, 0, groups.shares), ground), is_glint


def _paint_by_name(shade: Shade) -> str:
    if not shade.is_grey and (shade.has_hue(BLUES) or shade.has_hue(TEALS, DULL_UNDER)):
        return "water"
    if shade.is_green:
        return "grass" if shade.lightness > MIDDLING else "forest"
    if shade.has_hue(REDS, VIVID_FROM):
        return "lava"
    if shade.has_hue(YELLOWS, 2 * TINTED_FROM) and shade.lightness > WHITE_FROM:
        return "sand"
    if shade.is_grey or shade.has_hue(TEALS):
        return "snow" if shade.lightness > WHITE_FROM else "mountain"
    if shade.lightness < DARK_UNDER and shade.saturation < DULL_UNDER:
        return "mountain"
    return "sand" if shade.lightness > LIGHT_FROM else "dirt"


def _on_paper(named: Names, shades: list[Shade], is_thin: Mask, *, has_one_pen: bool) -> Names:
    """The paper is the grass already, and nobody draws in white. A dull ink stands for black if it is dark or alone."""
    paints = np.where(named == "grass", "forest", named)
    paints[[shade.has_hue(PEN_REDS, DULL_UNDER) for shade in shades]] = "lava"
    lightness, saturations, _ = np.transpose(shades)
    is_dark = (lightness < BLACK_UNDER) | ((paints != "forest") & (has_one_pen | (lightness < DARK_UNDER)))
    paints[(named == "snow") | (is_thin & is_dark & (saturations < VIVID_FROM))] = "mountain"
    return paints


def _commonest_land(shares: Floats, paints: Names, lightness: Floats) -> int:
    """The commonest shade of the commonest paint. The black round a dungeon is rock, however much there is of it."""
    land = np.where(np.isin(paints, ("water", "lava")), 0, shares)
    land[[BLANK, LINES]] = 0
    lighter = np.where((paints == "mountain") & (lightness < DARK_UNDER), 0, land)
    if lighter.sum() > MIN_GROUND_SHARE * land.sum():
        land = lighter
    totals = (paints[:, None] == paints) @ land
    return int(np.lexsort((land, totals))[-1]) if land.any() else BLANK


def _beside_ground(named: Names, shades: list[Shade], ground: int, is_thin: Mask) -> Names:
    """The ground is open, and so is what is like it and no darker. A grey that is not dark may be a track, or mud."""
    paints = named.copy()
    lightness = np.array([shade.lightness for shade in shades])
    is_darker = lightness < lightness[ground] - PLAINLY_DARKER_BY
    is_grey = np.isin(named, ("mountain", "snow"))
    is_green = np.isin(named, ("grass", "forest"))
    if is_grey[ground]:
        paints[is_grey & ~is_darker] = "snow" if lightness[ground] > WHITE_FROM else "dirt"
    if is_green[ground]:
        paints[is_green] = np.where(is_darker, "forest", "grass")[is_green]
    is_mud = np.array([shade.has_hue(YELLOWS, 2 * TINTED_FROM) for shade in shades]) & (named[ground] == "sand")
    paints[(paints == "mountain") & (lightness > DARK_UNDER) & (is_thin | is_mud)] = "dirt"
    return paints


def _kept_apart(guessed: Names, places: Floats, shares: Floats, ground: int) -> Names:
    """A colour that is plainly unlike a commoner one with its paint takes another that is free, and as open or shut."""
    paints = guessed.copy()
    holders = {paints[ground]: ground}
    for group in commonest_first(shares):
        holder = holders.setdefault(paints[group], group)
        if math.dist(places[group], places[holder]) < PLAINLY_DIFFERENT_BY:
            continue
        free = [paint for paint in OPEN_LIGHTNESS if paint not in paints[shares > 0]]
        if paints[group] == "water" and shares[group] > NOTABLE_SHARE:
            paints[min(group, holder, key=lambda each: places[each, 0])] = "deep"
        elif paints[group] in OPEN_LIGHTNESS and free:
            paints[group] = min(free, key=lambda paint: abs(OPEN_LIGHTNESS[paint] - places[group, 0]))
    return paints
