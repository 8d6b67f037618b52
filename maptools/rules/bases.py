"""Rules on whether every start has room for a base."""

from collections.abc import Iterator

import numpy as np

from maptools.grid.arrays import cells_of
from maptools.movement.bases import disc_round, has_building_site
from maptools.rules.context import RuleContext, Violation, Violations
from maptools.rules.pins import ground_name, open_paint
from maptools.rules.remedies import Remedy
from maptools.rules.sites import NUDGE_CELLS, clearings, move_pin, pin_at
from maptools.sheet.records import Start
from maptools.wording import plural


def base_cramped(context: RuleContext) -> Violations:
    return context.check_each(context.standing, lambda start: _check_base(context, start))


def start_at_edge(context: RuleContext) -> Violations:
    sheet = context.sheet
    least = context.thresholds.start_margin_cells

    def check(start: Start) -> Violation | None:
        if min(start.x, start.y, sheet.width - 1 - start.x, sheet.height - 1 - start.y) >= least:
            return None
        return Violation(
            f"Start {start.player} at {context.at(start)} is so near the map's edge that much of its base is missing. "
            f"Leave at least {plural(least, 'cell')} between the middle of the dot and the edge.",
            sheet.cells_under(start),
        )

    return context.check_each(context.standing, check)


def _check_base(context: RuleContext, start: Start) -> Violation | None:
    sheet = context.sheet
    limits = context.thresholds
    radius = limits.base_radius(sheet.cell_m)
    area, base = disc_round(start, max(radius, 0.75), sheet.shape)  # at the least, the cells that it stands on
    who = f"Start {start.player} at {context.at(start)}"
    own = sheet.cells_under(start)
    paint = open_paint(sheet, *own[0])
    unbuildable = base & ~sheet.buildable[area]
    if unbuildable.any():
        cells = cells_of(unbuildable, area)
        return Violation(
            f"{who} has {ground_name(sheet, *cells[0])} within {radius:.3g} cells, where nothing can be built. "
            f"Paint {paint} round the start, or move it.",
            np.concatenate([own, cells]),
        )
    relief_m = np.ptp(sheet.heights[area][base])
    if relief_m > limits.base_relief_m:
        return Violation(
            f"{who} has {relief_m:.0f} m of relief within {radius:.3g} cells, and the most is "
            f"{limits.base_relief_m:g}. Move it to level ground.",
            own,
        )
    if not has_building_site(sheet, start, context.solid):
        width, height = sheet.game.base.building_cells
        way_out = sheet.game.base.way_out_cells
        return Violation(
            f"{who} has no level site beside it for a {width}x{height} building with a way out "
            f"{plural(way_out, 'cell')} wide. Paint more {paint} round the start, and widen the way out.",
            own,
        )
    return None


def make_room(context: RuleContext, violation: Violation) -> Iterator[Remedy]:
    start = pin_at(context, violation.cells[0])
    yield move_pin(context, start, NUDGE_CELLS)
    yield from clearings(context, start)
    yield move_pin(context, start)
