"""The water contract, and what a naval map needs."""

from collections.abc import Iterator

from maptools.movement.ships import largest_ships
from maptools.rules.context import RuleContext, Violation, Violations


def water_dry(context: RuleContext) -> Violations:
    return context.each_patch(
        context.sheet.water & (context.sheet.levels >= 0),
        lambda place: f"The water tile at {place} is not below the water level. Lower its height, or make it land.",
    )


def water_undrawn(context: RuleContext) -> Violations:
    sheet = context.sheet
    if sheet.is_marked("dryInterior") or sheet.is_marked("realSurface"):
        return []
    return context.each_patch(
        ~sheet.water & (sheet.levels < 0),
        lambda place: f"The land at {place} is below the water level. Raise it, or make it a water tile.",
    )


def naval_water_share(context: RuleContext) -> Iterator[Violation]:
    least = context.thresholds.naval_water_percent
    percent = 100 * context.sheet.water.mean()
    if context.naval and percent < least:
        yield Violation(
            f"This naval map is {percent:.1f}% water. Paint water over at least {least:g}%, or leave out --naval."
        )


def dock_landlocked(context: RuleContext) -> Iterator[Violation]:
    """The second smallest ship must get through, which in the default game is the corvette."""
    largest = largest_ships(context.sheet)
    ships = context.sheet.game.ships[:2]
    if len(largest) < 2 or not ships:
        return
    wanted = ships[1].removeprefix("ship:") if ships[1:] else "ship"
    for dock in context.distinct(dock for dock, ship in largest.items() if ship in (None, *ships[:-1])):
        others = "; nor does any ship" if ships[1:] else ""
        ship = largest[dock]
        if ship:
            others = f"; the largest class that does is `{ship.removeprefix('ship:')}`"
        yield Violation(
            f"No {wanted} gets from the dock at {context.at(dock)} to another{others}. "
            "Paint a lane of deep water between them, clear of bridges and fords.",
            context.sheet.cells_under(dock),
        )
