"""Rules on ramps that cannot be climbed, and on holes in high ground."""

import math
from collections.abc import Iterator

import numpy as np

from maptools.grid.arrays import (
    SIDES,
    Floats,
    Mask,
    bounding_window,
    cells_of,
    dilate,
    dilate_octagon,
    mask_of,
    neighbours,
    reduce_neighbours,
    side_contacts,
)
from maptools.grid.components import Components
from maptools.rules.context import RuleContext, Violation, Violations
from maptools.rules.pins import ground_name, open_paint
from maptools.rules.remedies import Erase, Remedy, Repaint
from maptools.sheet.model import Sheet
from maptools.sheet.ramp_ends import Ramp, find_ends
from maptools.wording import plural

MIN_RAMP_LENGTH_CELLS = 2


def ramp_too_steep(context: RuleContext) -> Violations:
    sheet = context.sheet
    if not (sheet.ramps.any() and sheet.steps.any()):
        return []
    ramps = Components(sheet.ramps)
    land = ~sheet.ramps & ~sheet.painted("water", "lava", "mountain")
    stuck: dict[int, tuple[Ramp, Mask, Mask]] = {}
    # A world's joins climb from step to step too, but nobody painted them, and `join-steep` judges them.
    wanted = ramps.touching(sheet.steps > 0) & ramps.overlapping(sheet.painted("ramp"))
    for ramp in find_ends(ramps, wanted, sheet.steps, land):
        steps = sheet.steps[ramp.area]
        head = ramp.ends & (steps == steps[ramp.ends].max())
        foot = ramp.ends & ~head
        if foot.any():
            ways = Components((ramp.cells | ramp.ends) & sheet.drivable[ramp.area])
            climbs = ways.overlapping(head) & ways.overlapping(foot) & ways.overlapping(ramp.cells)
            if not climbs.any():
                stuck[ramp.number] = ramp, foot, head
    return context.each(
        ramps,
        np.isin(np.arange(ramps.count + 1), list(stuck)),
        lambda number, place: f"Vehicles cannot climb the ramp at {place}: {_why_stuck(context, *stuck[number])}.",
    )


def ramp_length(sheet: Sheet, rise_levels: float) -> int:
    """The fewest cells in which a ramp can climb so high."""
    return max(math.ceil(rise_levels / sheet.game.ground.max_slope) - 1, MIN_RAMP_LENGTH_CELLS)


def _why_stuck(context: RuleContext, ramp: Ramp, foot: Mask, head: Mask) -> str:
    """The cause, and what to paint."""
    sheet = context.sheet
    area = ramp.area
    levels = np.maximum(sheet.levels[area], 0)
    max_slope = sheet.game.ground.max_slope

    def drops(upper: Mask, lower: Mask) -> Floats:
        """For each cell of `lower`, how far it lies under the highest cell of `upper` beside it."""
        return np.where(lower, reduce_neighbours(np.maximum, np.where(upper, levels, 0), outside=0) - levels, 0)

    rise = float(levels[head].max() - levels[foot].min())
    steepest = float(max(drops(ramp.cells, ramp.cells | foot).max(), drops(head, ramp.cells).max()))
    if steepest > max_slope:
        length = round(rise / steepest) - 1
        needed = ramp_length(sheet, rise)
        if 0 < length < needed:
            climb = f"it climbs {rise * sheet.cell_m:.0f} m in {plural(length, 'cell')}"
            return f"{climb}. Paint it at least {needed} cells long from foot to head"
        return "it bends too sharply for one slope. Paint it straighter, with its foot well apart from its head"
    brink = drops(ramp.cells, ~ramp.cells) > max_slope
    if brink.any():
        x, y = cells_of(brink, area)[0]
        return (
            f"it drops to {ground_name(sheet, x, y)} at {context.at((x, y))}, which makes its side a cliff. "
            "Paint it wider, or keep it a cell away from there"
        )
    for name, end in (("head", head), ("foot", foot)):
        if not (end & sheet.drivable[area]).any():
            x, y = cells_of(end, area)[0]
            return (
                f"its {name} at {context.at((x, y))} is {ground_name(sheet, x, y)}, with no room to stand. "
                f"Paint more {open_paint(sheet, x, y)} round it"
            )
    return "a cliff lies across it. Paint it wider, with open ground along the whole of both ends"


def pit(context: RuleContext) -> Violations:
    sheet = context.sheet
    rims = np.zeros(sheet.shape, np.uint8)  # for each cell of a pit, the highest step that shuts it in
    for step in range(1, int(sheet.steps.max()) + 1):
        rims[_pits(sheet, step)] = step
    if not rims.any():
        return []
    pits = Components(rims > 0)
    rim = pits.maximum(rims)
    return context.each(
        pits,
        pits.sizes > 0,
        lambda number, place: (
            f"The low ground at {place} is a pit of {plural(int(pits.sizes[number]), 'cell')}: high ground shuts it "
            f"in, with no way down. Paint it {sheet.game.step_name(rim[number])} to fill it, or paint a ramp into it."
        ),
    )


def _pits(sheet: Sheet, step: int) -> Mask:
    """The open ground below a step that has no ramp or start, and is shut in by it rather than lying round it."""
    high = sheet.steps >= step
    mountains = sheet.painted("mountain")
    basins = Components(~high & ~sheet.ramps & ~mountains)
    rim = basins.contacts(high)
    shut = (rim > basins.contacts(mountains)) & ~basins.touching(sheet.ramps)
    shut &= ~basins.overlapping(sheet.mask_under(sheet.starts))
    if shut.any():
        pieces = Components(high, corners=True)
        largest = basins.maximum(reduce_neighbours(np.maximum, pieces.sizes.take(pieces.labels)))
        shut &= (rim == basins.outlines) | (basins.sizes < largest)
    return basins.select(shut) & sheet.drivable


def ease_ramp(context: RuleContext, violation: Violation) -> Iterator[Remedy]:
    """Lengthen the ramp at its foot, or else into the high ground; widen it; or erase it, for a new one to be laid."""
    sheet = context.sheet
    cells = np.asarray(violation.cells)
    longest = ramp_length(sheet, int(sheet.steps.max()) * sheet.game.ground.step_levels)
    area = bounding_window(cells, longest + 1)
    ramp = mask_of(cells, sheet.shape, area)
    steps = sheet.steps[area]
    land = ~(sheet.ramps | sheet.painted("water", "lava", "mountain", "bridge"))[area]
    high = land & (steps == steps[dilate(ramp) & land].max(initial=0))
    low = land & ~high
    contacts = side_contacts(ramp, high)
    pulls = contacts - np.roll(contacts, 2)  # toward each side, less the opposite one
    dx, dy = SIDES[int(pulls.argmax())]  # uphill
    for ground, step in ((low, (dx, dy)), (high, (-dx, -dy))):
        longer = ramp
        for _ in range(longest):
            longer = longer | (ground & neighbours(longer, (step,), outside=False)[0])
            yield Repaint("Lengthened a ramp", cells_of(longer & ~ramp, area), "ramp")
    for margin in (1, 2):
        yield Repaint("Widened a ramp", cells_of(dilate_octagon(ramp, 2 * margin) & land, area), "ramp")
    yield Erase("Erased a ramp that could not be climbed", cells)
    yield Repaint("Erased a ramp that could not be climbed", cells, 0)
