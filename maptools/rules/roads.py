"""Rules on roads, rails and rivers that lead nowhere, and on a map that is mostly road."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from maptools.grid.arrays import Mask, cells_of, dilate, dilate_octagon
from maptools.grid.components import Components
from maptools.rules.context import RuleContext, Violation, Violations

WAYS = ("road", "rail")
MAX_END_CELLS = 12  # a longer touch is a road or a shore that runs along the seam
# how far back from the seam a river runs
MIN_RIVER_WIDTHS = 3
MIN_RIVER_CELLS = 12
MAX_RIVER_WIDENING = 1.6  # its mean width over that stretch, in widths at the seam
MAX_ROAD_SHARE = 0.5


def seam_dead_end(context: RuleContext) -> Iterator[Violation]:
    sheet = context.sheet
    painted = context.mirror.painted_part(sheet.shape)
    if painted.all():
        return
    copied = ~painted & context.mirror.covered(sheet.shape)
    seam = painted & dilate(copied)
    bridges = sheet.painted("bridge")
    for name, mask in (("road or rail", sheet.painted(*WAYS)), ("river", sheet.painted("water"))):
        if not (mask & seam).any():
            continue
        course = mask | bridges
        ends = Components(course & seam, corners=True)
        goes_on = ends.touching(course & ~painted, corners=True)
        dead = ~goes_on & (ends.sizes <= MAX_END_CELLS) & ends.overlapping(mask)
        if name == "river":
            dead[dead] = [_is_river(ends, number, course, painted) for number in np.flatnonzero(dead).tolist()]
        yield from context.each(ends, dead, partial(_describe_dead_end, name))


def _describe_dead_end(name: str, _: int, place: str) -> str:
    return (
        f"The {name} at {place} meets the mirror seam, and nothing continues it. "
        "Paint one to meet its image, as the schematic shows, or end it short of the seam."
    )


def _is_river(ends: Components, number: int, water: Mask, painted: Mask) -> bool:
    """Whether the water behind one end is long and narrow, by a flood fill of a few steps.

    A pond stops the fill early, a lake widens it, and a strip of sea lies along the map's edge.
    """
    width = int(ends.sizes[number])
    steps = max(MIN_RIVER_WIDTHS * width, MIN_RIVER_CELLS)
    area = ends.window(number, steps + 1)
    inside = water[area] & painted[area]
    reached = ends.labels[area] == number
    for _ in range(steps):
        reached = dilate_octagon(reached, 1) & inside
    goes_on = (dilate_octagon(reached, 1) & inside & ~reached).any()
    cells = cells_of(reached, area)
    on_edge = ((cells == 0) | (cells + 1 == water.shape[::-1])).any(axis=1).sum()
    is_narrow = len(cells) <= (MAX_RIVER_WIDENING * width + 1) * steps
    return bool(goes_on and is_narrow and on_edge < steps / 2)


def mostly_road(context: RuleContext) -> Iterator[Violation]:
    sheet = context.sheet
    roads = sheet.mask("road")
    share = np.count_nonzero(roads) / roads.size
    if share > MAX_ROAD_SHARE and context.is_painted:
        name = sheet.game.names[int(np.bincount(sheet.terrain[roads]).argmax())]
        yield Violation(
            f"{share:.0%} of the map is road, most of it {name}. If that is the picture's background, fill it with "
            "a ground colour or make it transparent, or give its colour another meaning in a palette."
        )


def road_blocked(context: RuleContext) -> Violations:
    mend = "Lead it over gentler ground" if context.sheet.is_dem else "Paint a ramp there that shows on both its sides"
    return context.each_patch(
        context.sheet.mask(*WAYS) & context.sheet.cliffs,
        lambda place: f"A cliff cuts the road or rail at {place}. {mend}.",
    )
