"""The natural terrain that a person would see in each colour of a picture."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from maptools.grid.arrays import Floats, Mask, dilate, is_edge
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
NOTABLE_SHARE = 0.01  # of the picture
MIN_GROUND_SHARE = 0.1  # of the land
THIN_SHARE = 0.75  # of a colour that lies in lines or specks is on their edges
SHORE_SHARE = 0.25  # of the edge of a shore is water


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
    paints = np.array(list(map(_paint_on_paper if groups.is_drawing else _paint_by_name, shades)), "U8")
    labels = groups.labels.ravel()
    on_edges = np.bincount(labels, (distance_to(is_edge(groups.labels)) < step / 2).ravel(), len(paints))
    is_thin = on_edges > THIN_SHARE * np.bincount(labels, minlength=len(paints))
    ground = BLANK
    if groups.is_drawing:
        pens = np.flatnonzero(groups.shares[LINES:]) + LINES
        if len(pens) == 1 and is_thin[pens] and paints[pens] == "water" and saturations[pens] < VIVID_FROM:
            paints[pens] = "mountain"  # it was the only pen at hand
    else:
        ground = _commonest_land(groups.shares, paints, lightness)
        paints = _beside_ground(groups, paints, shades, ground, is_thin)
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


def _paint_on_paper(shade: Shade) -> str:
    """The paper is the grass already, nobody draws in white, and any dark, dull ink stands for black."""
    paint = _paint_by_name(shade)
    is_ink = shade.lightness < DARK_UNDER and shade.saturation < VIVID_FROM and not shade.is_green
    return "mountain" if is_ink else {"grass": "forest", "snow": "mountain"}.get(paint, paint)


def _commonest_land(shares: Floats, paints: Names, lightness: Floats) -> int:
    """The commonest shade of the commonest paint. The black round a dungeon is rock, however much there is of it."""
    land = np.where(np.isin(paints, ("water", "lava")), 0, shares)
    land[[BLANK, LINES]] = 0
    lighter = np.where((paints == "mountain") & (lightness < DARK_UNDER), 0, land)
    if lighter.sum() > MIN_GROUND_SHARE * land.sum():
        land = lighter
    totals = (paints[:, None] == paints) @ land
    return int(np.lexsort((land, totals))[-1]) if land.any() else BLANK


def _beside_ground(groups: ColourGroups, named: Names, shades: list[Shade], ground: int, is_thin: Mask) -> Names:
    """The paints of art, in which a colour is judged by the ground round it. The ground itself is open."""
    paints = named.copy()
    lightness = np.array([shade.lightness for shade in shades])
    is_darker = lightness < lightness[ground] - PLAINLY_DARKER_BY
    is_grey = np.isin(named, ("mountain", "snow"))
    if is_grey[ground]:
        paints[is_grey & ~is_darker] = "snow" if lightness[ground] > WHITE_FROM else "dirt"
    elif groups.shares[named == "water"].sum() < NOTABLE_SHARE:  # among warm colours alone, a cool grey looks blue
        is_cool = np.array([shade.has_hue(TEALS) or shade.has_hue(BLUES) for shade in shades])
        paints[is_cool & (lightness > BLACK_UNDER) & (groups.shares > NOTABLE_SHARE)] = "water"
    if shades[ground].is_green:
        is_green = np.isin(named, ("grass", "forest"))
        paints[is_green] = np.where(is_darker, "forest", "grass")[is_green]

    # A grey that is not dark is a track if it lies in lines, and a beach if it lies along the water.
    is_stone = (paints == "mountain") & (lightness > DARK_UNDER)
    edge = is_stone[groups.labels] & is_edge(is_stone[groups.labels])
    shore = edge & dilate((paints == "water")[groups.labels], corners=True)
    paints[is_stone & (is_thin | (shore.sum() > SHORE_SHARE * edge.sum()))] = "dirt"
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
