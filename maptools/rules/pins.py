"""Rules on where starts and other pins stand."""

import math
from collections.abc import Iterator
from itertools import combinations

from maptools.game.model import DOCK
from maptools.game.schema import Role
from maptools.grid.arrays import dilate, window
from maptools.grid.mirror import Mirror
from maptools.rules.context import LazyViolations, RuleContext, Violation, Violations
from maptools.rules.remedies import MoveDot, Remedy, RemoveDot
from maptools.rules.sites import SHORT_MOVE_CELLS, move_pin, pin_at, reached
from maptools.sheet.model import Sheet
from maptools.sheet.records import Item, PlacedObject, Start
from maptools.wording import plural

GROUND_PHRASES = {
    "shallow": "a ford",
    "deep": "deep water",
    "mountain": "a mountain",
    "ramp": "a ramp",
    "bridge": "a bridge",
    "barricade": "a barricade",
}


def pin_name(pin: Start | Item) -> str:
    return f"Start {pin.player}" if isinstance(pin, Start) else pin.type or "An object"


def move_advice(pin: Start | Item) -> str:
    """How the author moves a thing, to begin a sentence with."""
    return "Move it" if isinstance(pin, PlacedObject) else "Move the dot"


def ground_name(sheet: Sheet, x: int, y: int) -> str:
    """What a painter would call the thing that is in the way at a cell."""
    name = sheet.game.names[sheet.paint[y, x]]
    if sheet.cliffs[y, x] and not sheet.game.is_like(name, "mountain"):
        return "a cliff"
    return GROUND_PHRASES.get(name, name)


def resource_name(sheet: Sheet) -> str:
    """What to call the map's resources: "oil", or "oil or gold"."""
    types = dict.fromkeys(item.type for item in sheet.resources)
    return " or ".join(types or [sheet.game.main_resource]).lower()


def open_paint(sheet: Sheet, x: int, y: int) -> str:
    """The paint that clears the ground at a cell. Grass would dig a pit in a plateau."""
    return sheet.game.step_name(sheet.steps[y, x])


def starts_too_few(context: RuleContext) -> Iterator[Violation]:
    found = len(context.sheet.starts)
    least = context.thresholds.least_starts
    if found < least:
        mirror = ", in the part of the picture that is mirrored"
        if context.sheet.declared_mirror is Mirror.NONE:
            mirror = ", or add --mirror if this is half of the map" if found else ""
        yield Violation(
            f"The map has {plural(found, 'start')} and needs {least}. "
            f"Paint a dot of the start colour (magenta in the default key) for each player{mirror}."
        )


def pin_on_impassable(context: RuleContext) -> Violations:
    sheet = context.sheet
    derricks = {(item.x, item.y): item for item in sheet.objects if sheet.kind_of(item).role is Role.DERRICK}

    def check(pin: Start | Item) -> Violation | None:
        blocked = [(x, y) for x, y in sheet.cells_under(pin) if not context.footing[y, x]]
        if not blocked:
            return None
        pin = derricks.get((pin.x, pin.y), pin)  # it brings its oil with it, whether that is painted or not
        advice = f"{move_advice(pin)}, or paint {open_paint(sheet, *blocked[0])} round it."
        if sheet.is_dem:
            advice = f"{move_advice(pin)} to gentler land."
        message = f"{pin_name(pin)} at {context.at(pin)} is on {ground_name(sheet, *blocked[0])}"
        return Violation(f"{message}, where vehicles cannot stand. {advice}", blocked)

    pins: list[Start | Item] = [*sheet.starts, *context.goals]
    return context.check_each(pins, check)


def out_of_bounds(context: RuleContext) -> Violations:
    sheet = context.sheet
    things: list[Start | Item] = [*sheet.starts, *sheet.objects, *sheet.units, *sheet.props]
    astray = context.distinct(thing for thing in things if not sheet.contains(thing.x, thing.y))

    def describe(thing: Start | Item) -> Violation:
        message = f"{pin_name(thing)} at ({thing.x:g}, {thing.y:g}) is off the {sheet.width}x{sheet.height} map."
        return Violation(f"{message} Move it onto the map, or delete it.", [sheet.cell_under(thing)])

    return LazyViolations(astray, describe)


def starts_too_close(context: RuleContext) -> Violations:
    sheet = context.sheet
    limits = context.thresholds
    violations = []
    for a, b in combinations(sheet.starts, 2):
        apart_m = math.hypot(a.x - b.x, a.y - b.y) * sheet.cell_m
        least_m = limits.start_spacing_m * (limits.ally_spacing_percent / 100 if a.team == b.team else 1)
        if apart_m < least_m:
            least_cells = plural(math.ceil(least_m / sheet.cell_m), "cell")
            message = (
                f"Starts {a.player} and {b.player}, by {context.at(a)}, are {apart_m:.0f} m apart. Keep the dots "
                f"{least_m:g} m ({least_cells}) from each other and their mirror images."
            )
            violations.append(Violation(message, [sheet.cell_under(a), sheet.cell_under(b)]))
    return context.distinct_violations(violations)


def dock_inland(context: RuleContext) -> Violations:
    sheet = context.sheet

    def check(dock: Item) -> Violation | None:
        cells = sheet.cells_under(dock)
        # The shore is the cells on both sides of the waterline, so within a cell of it is within two of the other side.
        areas = [window(x, y, 2) for x, y in cells]
        wet = [sheet.water[area] | sheet.game.mask(sheet.terrain[area], "bridge") for area in areas]
        if not cells or any(near.any() and not near.all() for near in wet):
            return None
        where = "out at sea" if wet[0].all() else "inland"
        return Violation(f"The dock at {context.at(dock)} is {where}. {move_advice(dock)} onto the shore.", cells)

    return context.check_each(sheet.objects_of(DOCK), check)


def oil_short(context: RuleContext) -> Iterator[Violation]:
    oils = len(context.sheet.resources)
    starts = len(context.sheet.starts)
    if oils < starts:
        name = resource_name(context.sheet)
        colour = " (yellow in the default key)" if name == "oil" else ""
        yield Violation(
            f"The map has {plural(oils, f'{name} pin')} for {plural(starts, 'start')}. "
            f"Paint a dot of the {name} colour{colour} near each start."
        )


def part_starts(context: RuleContext, violation: Violation) -> Iterator[Remedy]:
    pins = [pin_at(context, cell) for cell in reversed(violation.cells)]
    return (move_pin(context, pin, within) for within in (SHORT_MOVE_CELLS, math.inf) for pin in pins)


def move_dock(context: RuleContext, violation: Violation) -> Iterator[Remedy]:
    sheet = context.sheet
    dock = pin_at(context, violation.cells[0])
    shore = sheet.drivable & ~sheet.painted("bridge") & dilate(sheet.water)
    cell = sheet.cell_under(dock)
    yield MoveDot(dock.type, cell, shore & context.shared(reached), SHORT_MOVE_CELLS)
    yield MoveDot(dock.type, cell, shore)
    yield RemoveDot(dock.type, cell)
