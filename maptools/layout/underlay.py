"""Inpainting of the ground that dots hide."""

import numpy as np

from maptools.game.model import DOCK, Game
from maptools.grid.arrays import CORNERS, SIDES, Codes, Mask
from maptools.grid.components import Components
from maptools.grid.distance import nearest_from
from maptools.grid.runs import follow_runs
from maptools.painting.palette import Palette

MAX_DOT_SPAN_CELLS = 12  # a line is not followed under a wider dot
# These have outlines that matter, so they never spread under a dot just by being near it.
SHAPED_PAINTS = ("bridge", "ramp", "barricade")


def paint_under_dots(entries: Codes, palette: Palette) -> Codes:
    """The paint of each cell of a [y, x] grid of palette entries, with what a painter would assume under each dot.

    Roads and thin tracks run on under a dot, and decks, ramps and barricades keep their outlines. Anything else is the
    nearest paint: the nearest drivable one if the dot touches any, unless it is a dock or is on a deck's edge.
    """
    game = palette.game
    visible = palette.paint_codes.take(entries)
    covered = visible == 0
    if covered.all() or not covered.any():
        return np.where(covered, game.code("grass"), visible)
    shaped = game.mask(visible, *SHAPED_PAINTS)
    decks = game.mask(visible, "bridge")
    drivable = game.mask(visible, drivable=True) & ~shaped
    ashore = np.zeros_like(covered)
    for index in np.flatnonzero(np.bincount(entries[covered])):
        if not game.object_is_like(palette.entries[index].becomes, DOCK):
            dots = Components(entries == index, corners=True)
            ashore |= dots.select(dots.touching(drivable, corners=True) & ~dots.touching(decks))
    paint = visible.copy()
    plain = ~covered & ~shaped
    for under, ground in ((ashore, drivable), (covered & ~ashore, plain if plain.any() else ~covered)):
        if under.any():
            paint[under] = visible[nearest_from(under, ground)]
    _, beyond = follow_runs(visible, covered, covered, SIDES + CORNERS, MAX_DOT_SPAN_CELLS)
    paint[covered] = _continue_lines(paint[covered], beyond, game)
    return paint


def _continue_lines(paint: Codes, beyond: Codes, game: Game) -> Codes:
    """Correct the paint of each covered cell by what lies beyond the dot. Later cases override earlier ones.

    `beyond` is the first paint past the dot, or 0, as [direction, cell]: `SIDES`, then `CORNERS`.
    """
    sides = beyond[:4]
    corners = beyond[4:]
    is_thin = (sides == np.roll(sides, 2, axis=0)) & (sides[:, None] != corners).all(axis=1)
    cases: list[tuple[Mask, Codes]] = [(is_thin & game.mask(sides, drivable=True), sides)]
    for ends in (corners, sides):
        through = (ends == np.roll(ends, 2, axis=0)) & game.mask(ends, "road", "rail")
        cases.append((through, ends))
    opposite, left, right = (np.roll(sides, turn, axis=0) for turn in (2, 1, -1))
    is_deck = game.mask(sides, "bridge")
    is_gap = ~game.mask(sides, drivable=True) & (sides > 0)
    cases += [
        (game.mask(sides, "road") & is_deck.any(axis=0) & (is_gap.sum(axis=0) < 2), sides),  # a deck's approach
        # A dot may hide the whole end of a narrow deck or ramp.
        (is_deck & game.mask(opposite, "road") & np.roll(is_gap, 1, axis=0) & np.roll(is_gap, -1, axis=0), sides),
        (game.mask(sides, "ramp") & game.mask(opposite, "plateau") & (left == right) & (left != opposite), sides),
        # A cell inside a rectangle sees it in two directions or more, and a cell outside it in one at most.
        (game.mask(sides, *SHAPED_PAINTS) & ((sides == opposite) | (sides == left)), sides),
    ]
    cells = np.arange(len(paint))
    for applies, paints in cases:
        paint = np.where(applies.any(axis=0), paints[applies.argmax(axis=0), cells], paint)
    return paint
