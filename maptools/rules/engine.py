"""Rules on what the map's game can hold: its limits, and the room that its solid things take."""

from collections.abc import Iterator

import numpy as np

from maptools.grid.arrays import Cell, cells_of
from maptools.movement.expansions import field_numbers
from maptools.movement.network import Pin
from maptools.movement.solid_ground import SolidGround
from maptools.movement.solids import solid_pins
from maptools.rules.context import RuleContext, Violation, Violations
from maptools.rules.pins import ground_name, move_advice, pin_name
from maptools.rules.reach import builders
from maptools.sheet.footprints import footprint, size_of
from maptools.sheet.model import Sheet


def padding(sheet: Sheet) -> Cell:
    """The cells that an export adds on each side, across and down; negative if the map is too large.

    They take the engine's border, so that the map's own edge can be used, or else are as many as `border` says; but
    only as far as the engine's limit leaves room.
    """
    limits = sheet.game.limits
    border = sheet.choices.border
    if border is None:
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
    is_own_border = sheet.choices.border is not None  # then the author has laid out the edge as the engine has it
    if min(padding(sheet)) < 0 or (not is_own_border and _opens_onto_border(sheet)):
        walled = f" ({limits.max_side_cells} if the edge is all water and cliff)" if closed else ""
        yield Violation(
            f"The map is {sheet.width}x{sheet.height} cells, and {title} holds {limits.max_side_cells - 2 * closed} a "
            f"side{walled}. Paint it smaller, or convert it with --cells."
        )
        return
    if is_own_border:
        return
    border = limits.unbuildable_border_cells
    for pin in context.distinct(pin for pin in solid_pins(sheet.without_placed_objects()) if is_in_border(sheet, pin)):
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


def is_in_border(sheet: Sheet, pin: Pin) -> bool:
    """Whether a pin's footprint is so near the edge of the padded map that the engine builds nothing there."""
    rows, columns = footprint(sheet, pin)
    height, width = sheet.shape
    pad_x, pad_y = padding(sheet)
    across = min(columns.start, width - columns.stop)
    down = min(rows.start, height - rows.stop)
    return bool(min(max(across, 0) + pad_x, max(down, 0) + pad_y) < sheet.game.limits.unbuildable_border_cells)


def footprint_blocked(context: RuleContext) -> Violations:
    sheet = context.sheet
    kind_of = sheet.game.object_type
    solids = list(solid_pins(sheet))
    if not solids:
        return []
    # Of two things that overlap the later is told to move, so the starts come first.
    solids.sort(key=lambda pin: bool(kind_of(pin.type).stands_on))
    pins = [*solids, *(item for item in sheet.objectives if not kind_of(item.type).footprint_cells)]
    objectives = {*sheet.starts, *sheet.objectives}
    occupants = np.full(sheet.shape, -1, np.int32)
    violations = []
    for index, pin in enumerate(pins):
        if pin in objectives and not any(context.footing[y, x] for x, y in sheet.cells_under(pin)):
            continue  # that is `pin-on-impassable`
        area = footprint(sheet, pin)
        occupant = occupants[area].max()
        complaint = _misfit(context, pin, pins[occupant] if occupant >= 0 else None)
        if complaint:
            violations.append(Violation(f"{pin_name(pin)} at {context.at(pin)} {complaint}", sheet.cells_under(pin)))
        if kind_of(pin.type).footprint_cells and not kind_of(pin.type).stands_on:
            occupants[area] = index
    return context.distinct_violations(violations)


def _misfit(context: RuleContext, pin: Pin, other: Pin | None) -> str | None:
    """Why a thing cannot stand where it does, if so. `other` is a thing that is there already."""
    sheet = context.sheet
    game = sheet.game
    hosts = game.object_type(pin.type).stands_on
    if hosts:
        is_hosted = other and game.object_is_like(other.type, *hosts)
        return None if is_hosted else f"must stand on a {' or a '.join(hosts)}. Give it the same `at` as one."
    if other:
        across, down = size_of(sheet, other)
        return (
            f"overlaps {pin_name(other)} at {context.at(other)}, which in {game.title} fills {across}x{down} cells. "
            f"{move_advice(pin)} further from it."
        )
    across, down = size_of(sheet, pin)
    area = footprint(sheet, pin)
    ground = context.footing[area]
    if ground.size == across * down and ground.all():
        return None
    in_the_way = "the map's edge" if ground.all() else ground_name(sheet, *cells_of(~ground, area)[0])
    advice = f"{move_advice(pin)} onto more open ground."
    return f"fills {across}x{down} cells in {game.title}, and they meet {in_the_way}. {advice}"


def pin_walled_in(context: RuleContext) -> Violations:
    """Only what the solid things cut off is reported. A field of pins is reached if its edge is."""
    sheet = context.sheet
    if not (context.solid.any() and context.standing):
        return []
    grounds = [SolidGround(bare, context.solid) for bare in context.shared(builders)]
    pins = [pin for pin in sheet.objectives if context.ground.land_of(pin)]
    cut_fields: dict[int, Pin] = {}
    reached_fields = set()
    for pin, field in zip(pins, field_numbers(sheet, pins).tolist(), strict=True):
        reached = [ground.homes & ground.areas_beside(pin) for ground in grounds if ground.had_way_to(pin)]
        if any(reached):
            reached_fields.add(field)
        elif reached:
            cut_fields.setdefault(field, pin)
    cut_off = [*grounds[0].cut_off, *(pin for field, pin in cut_fields.items() if field not in reached_fields)]
    return [
        Violation(
            f"{pin_name(pin)} at {context.at(pin)} is cut off by bases or other pins, which {sheet.game.title} "
            f"makes solid. {move_advice(pin)}, or widen the way beside it.",
            sheet.cells_under(pin),
        )
        for pin in context.distinct(cut_off)
    ]
