"""Rules on what the map's game can hold: its limits, and the room that its solid things take."""

from collections.abc import Iterator

import numpy as np

from maptools.grid.arrays import Cell, cells_of
from maptools.movement.network import Pin
from maptools.movement.solid_ground import SolidGround
from maptools.movement.solids import footprint, footprint_side, solid_pins
from maptools.rules.context import RuleContext, Violation, Violations
from maptools.rules.pins import ground_name, pin_name
from maptools.rules.reach import builders
from maptools.sheet.model import Sheet


def padding(sheet: Sheet) -> Cell:
    """The cells that an export adds on each side, across and down; negative if the map is too large.

    They take the engine's border, as far as its limit leaves room, so that the map's own edge can be used.
    """
    limits = sheet.game.limits
    border = max(limits.unbuildable_border_cells, limits.closed_border_cells)
    across, down = (min((limits.max_side_cells - side) // 2, border) for side in (sheet.width, sheet.height))
    return across, down


def game_limit(context: RuleContext) -> Iterator[Violation]:
    sheet = context.sheet
    limits = sheet.game.limits
    title = sheet.game.title
    if len(sheet.starts) > limits.max_players:
        yield Violation(
            f"The map has {len(sheet.starts)} starts, and {title} holds at most {limits.max_players} players. "
            "Remove some start dots."
        )
    closed = limits.closed_border_cells
    if min(padding(sheet)) < 0 or _opens_onto_border(sheet):
        walled = f" ({limits.max_side_cells} if the edge is all water and cliff)" if closed else ""
        yield Violation(
            f"The map is {sheet.width}x{sheet.height} cells, and {title} holds {limits.max_side_cells - 2 * closed} a "
            f"side{walled}. Paint it smaller, or convert it with --cells."
        )
        return
    border = limits.unbuildable_border_cells
    for pin in context.distinct([pin for pin in solid_pins(sheet) if _inset(sheet, pin) < border]):
        yield Violation(
            f"{pin_name(pin)} at {context.at(pin)} is too near the edge: {title} builds nothing within {border} cells "
            f"of it. Move the dot inward, or keep the map to {limits.max_side_cells - 2 * border} cells a side.",
            sheet.cells_under(pin),
        )


def _opens_onto_border(sheet: Sheet) -> bool:
    """Whether open ground lies in the engine's closed border, for want of room to pad the map."""
    closed = sheet.game.limits.closed_border_cells
    across, down = (max(closed - pad, 0) for pad in padding(sheet))
    inside = sheet.drivable[down : sheet.height - down, across : sheet.width - across]
    return bool(np.count_nonzero(inside) < np.count_nonzero(sheet.drivable))


def _inset(sheet: Sheet, pin: Pin) -> int:
    """The cells between a pin's footprint and the nearest edge of the padded map."""
    rows, columns = footprint(sheet, pin)
    height, width = sheet.shape
    pad_x, pad_y = padding(sheet)
    across = min(columns.start, width - columns.stop)
    down = min(rows.start, height - rows.stop)
    return int(min(max(across, 0) + pad_x, max(down, 0) + pad_y))


def footprint_blocked(context: RuleContext) -> Violations:
    sheet = context.sheet
    violations = []
    if not context.solid.any():
        return []
    # Starts come first, so that of two pins that overlap it is the smaller that is told to move.
    pins = [*solid_pins(sheet), *(item for item in sheet.objectives if not footprint_side(sheet, item))]
    owners = np.full(sheet.shape, -1, np.int32)
    for index, pin in enumerate(pins):
        if not context.ground.land_of(pin):  # that is `pin-on-impassable`
            continue
        area = footprint(sheet, pin)
        side = footprint_side(sheet, pin)
        who = f"{pin_name(pin)} at {context.at(pin)}"
        cells = sheet.cells_under(pin)
        owner = owners[area].max()
        ground = context.ground.open_cells[area]
        if owner >= 0:
            other = pins[owner]
            size = f"{footprint_side(sheet, other)}x{footprint_side(sheet, other)}"
            message = f"{who} overlaps {pin_name(other).lower()}, which in {sheet.game.title} fills {size} cells."
            violations.append(Violation(f"{message} Move the dots apart.", cells))
        elif ground.size < side * side or not ground.all():
            in_the_way = "the map's edge" if ground.all() else ground_name(sheet, *cells_of(~ground, area)[0])
            message = f"{who} fills {side}x{side} cells in {sheet.game.title}, and they meet {in_the_way}."
            violations.append(Violation(f"{message} Move the dot onto more open ground.", cells))
        if side:
            owners[area] = index
    return context.distinct_violations(violations)


def pin_walled_in(context: RuleContext) -> Violations:
    """Only what the solid things cut off is reported. What the ground does is for the rules on reach."""
    sheet = context.sheet
    if not (context.solid.any() and context.standing):
        return []
    grounds = [SolidGround(bare, context.solid) for bare in context.shared(builders)]
    cut_off = list(grounds[0].cut_off)
    for pin in (pin for pin in sheet.objectives if context.ground.land_of(pin)):
        reached = [ground.homes & ground.areas_beside(pin) for ground in grounds if ground.had_way_to(pin)]
        if reached and not any(reached):
            cut_off.append(pin)
    return [
        Violation(
            f"{pin_name(pin)} at {context.at(pin)} is cut off by bases or other pins, which {sheet.game.title} "
            "makes solid. Move a dot, or widen the way beside it.",
            sheet.cells_under(pin),
        )
        for pin in context.distinct(cut_off)
    ]
