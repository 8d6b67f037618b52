"""Rules on what the map's game can hold: its limits, and the room that its solid things take."""

from collections.abc import Iterator

import numpy as np

from maptools.game.schema import Role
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
from maptools.sheet.records import NEUTRAL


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
    solids = list(solid_pins(sheet))
    if not solids:
        return []
    # Of two things that overlap the later is told to move, so the starts come first.
    solids.sort(key=lambda pin: bool(sheet.kind_of(pin).stands_on))
    pins = [*solids, *(item for item in sheet.objectives if not sheet.kind_of(item).footprint_cells)]
    occupants = np.full(sheet.shape, -1, np.int32)
    beneath: dict[Pin, Pin] = {}
    for index, pin in enumerate(pins):
        area = footprint(sheet, pin)
        occupant = occupants[area].max(initial=-1)
        if occupant >= 0:
            beneath[pin] = pins[occupant]
        if sheet.kind_of(pin).footprint_cells and not sheet.kind_of(pin).stands_on:
            occupants[area] = index
    return context.check_each(pins, lambda pin: _check_footprint(context, pin, beneath.get(pin)))


def _check_footprint(context: RuleContext, pin: Pin, other: Pin | None) -> Violation | None:
    """`other` is a thing that has some of the pin's cells already.

    An engine takes things wherever they are put, so what harms no player is only a note. Scenery may stand anywhere.
    """
    sheet = context.sheet
    game = sheet.game
    kind = sheet.kind_of(pin)
    area = footprint(sheet, pin)
    across, down = size_of(sheet, other or pin)
    fills = f"fills {across}x{down} cells in {game.title}"
    unfit = ~context.footing[area]
    is_minor = not _is_needed(sheet, pin)
    if kind.stands_on:
        if other and game.object_is_like(other.type, *kind.stands_on):
            return None
        complaint = f"has nothing to stand on. Give it the `at` of an object of the type {kind.stands_on[0]}."
    elif other:
        is_corner = pin == other and kind.role is Role.WALL  # where two runs of wall meet
        is_minor = is_corner or (is_minor and not _is_needed(sheet, other))
        complaint = f"overlaps {pin_name(other)} at {context.at(other)}, which {fills}. {move_advice(pin)} further off."
    elif kind.role and not kind.structure:
        return None
    elif not kind.role and not any(context.footing[y, x] for x, y in sheet.cells_under(pin)):
        return None  # that is `pin-on-impassable`
    elif is_minor and sheet.water[area].any():
        return None  # that is `camp-misplaced`
    elif unfit.any():
        is_minor |= kind.role in (Role.DEFENCE, Role.WALL) and not sheet.water[area].any()  # people set them on cliffs
        ground = ground_name(sheet, *cells_of(unfit, area)[0])
        complaint = f"{fills}, and they meet {ground}. {move_advice(pin)} onto more open ground."
    elif unfit.size < across * down:
        complaint = f"{fills}, and they meet the map's edge. {move_advice(pin)} inward."
    else:
        return None
    return Violation(f"{pin_name(pin)} at {context.at(pin)} {complaint}", sheet.cells_under(pin), is_minor)


def _is_needed(sheet: Sheet, pin: Pin) -> bool:
    """Whether it is a pin, or belongs to a player."""
    return pin.player not in (None, NEUTRAL) or not sheet.kind_of(pin).role


def pin_walled_in(context: RuleContext) -> Violations:
    """Only what the solid things cut off is reported. A field of pins is reached if its edge is."""
    sheet = context.sheet
    if not (context.solid.any() and context.standing):
        return []
    grounds = [SolidGround(bare, context.solid) for bare in context.shared(builders)]
    pins = [pin for pin in context.goals if context.ground.land_of(pin)]
    cut_fields: dict[int, Pin] = {}
    reached_fields = set()
    for pin, field in zip(pins, field_numbers(sheet, pins).tolist(), strict=True):
        reached = [ground.main_homes & ground.areas_beside(pin) for ground in grounds if ground.had_way_to(pin)]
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
