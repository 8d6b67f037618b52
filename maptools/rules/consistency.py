"""Rules on a sheet that contradicts itself, which takes an edit or another tool."""

from collections import Counter
from collections.abc import Iterator

from maptools.rules.context import RuleContext, Violation, Violations
from maptools.sheet.tiles import Tile


def terrain_mismatch(context: RuleContext) -> Violations:
    """Only what changes who can pass. Tiles that disagree with the water level are the water rules' to report."""
    sheet = context.sheet
    if sheet.field("terrain", sheet.field("paint")) is None:
        return []
    wet = sheet.mask("water")
    below = sheet.levels < 0
    open_barrier = sheet.mask(drivable=False) & sheet.drivable & ~(wet & below)
    return context.each_patch(
        open_barrier | (sheet.water & below & ~wet) | (wet & ~below & (sheet.tiles == Tile.CLIFF)),
        lambda place: (
            f"The terrain at {place} and its tile disagree about who can pass. Make the same edit in `terrain`, "
            "`tiles` and `heightmap`, or make it in the painting."
        ),
    )


def player_repeated(context: RuleContext) -> Iterator[Violation]:
    starts = context.sheet.starts
    for player, count in Counter(start.player for start in starts).items():
        if count > 1:
            cells = [context.sheet.cell_under(start) for start in starts if start.player == player]
            yield Violation(f"{count} starts belong to player {player}. Give each start a player of its own.", cells)


def no_enemy(context: RuleContext) -> Iterator[Violation]:
    if len(context.sheet.starts) > 1 and len(context.sheet.teams) == 1:
        yield Violation("Every start is on the same team, so nobody has an enemy. Put a start on another team.")


def start_submerged(context: RuleContext) -> Iterator[Violation]:
    """`water-undrawn` spares a sheet that says it is dry, but an engine that draws the water would drown this base."""
    sheet = context.sheet
    if not sheet.is_marked("dryInterior") or sheet.is_marked("realSurface") or sheet.is_dem:
        return
    drowned = (start for start in context.standing if any(sheet.levels[y, x] < 0 for x, y in sheet.cells_under(start)))
    for start in context.distinct(drowned):
        yield Violation(
            f"Start {start.player} at {context.at(start)} is below the water level of {sheet.water_level:g} m. "
            "Lower `waterLevel`, or raise the ground.",
            sheet.cells_under(start),
        )
