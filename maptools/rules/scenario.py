"""Rules on a scenario: its units, zones and objectives. These are placed by cell, and have no mirror images."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial

import numpy as np

from maptools.grid.arrays import Cell, Mask, cells_of, window
from maptools.grid.components import Components
from maptools.movement.domains import ferry_reach, passable
from maptools.movement.solids import thing_on
from maptools.movement.units import stranded_units, units_by_mover
from maptools.rules.context import LazyViolations, RuleContext, Violation, Violations
from maptools.rules.findings import MAX_CELLS_A_FINDING, MAX_FINDINGS_A_RULE
from maptools.rules.pins import ground_name
from maptools.sheet.records import NEUTRAL, Item, Unit
from maptools.sheet.scenario import Zone
from maptools.wording import plural

ADVICE_REACH_CELLS = 24


def unit_on_impassable(context: RuleContext) -> Violations:
    sheet = context.sheet
    stranded = stranded_units(sheet)

    def describe(unit: Unit) -> Violation:
        x, y = sheet.cell_under(unit)
        domain = sheet.game.unit_mover(unit.type) or ""
        ground = f"a {thing_on(sheet, (x, y)).type}" if sheet.obstructed[y, x] else ground_name(sheet, x, y)
        if sheet.water[y, x] and sheet.game.mover(domain).is_ship:
            ground = "water that is too shallow or narrow"
        advice = "Move it"
        area = window(x, y, ADVICE_REACH_CELLS)
        near = cells_of(passable(sheet, domain)[area], area)
        if len(near):
            nearest = near[np.square(near - (x, y)).sum(axis=1).argmin()]
            advice += f", such as to {nearest.tolist()}"
        if not sheet.game.knows_unit(unit.type):
            advice += ", or give its type a mover in the game file"
        message = f"{_unit_name(unit)} is on {ground}, which the mover `{domain}` cannot enter. {advice}."
        return Violation(message, [(x, y)], minor=unit.player == NEUTRAL)

    # A neutral unit may be meant as an ornament, so it is only a note.
    owned = [unit for unit in stranded if unit.player != NEUTRAL]
    return LazyViolations(owned, describe) if owned else list(map(describe, stranded[:MAX_FINDINGS_A_RULE]))


def unit_trapped(context: RuleContext) -> Iterator[Violation]:
    yield from _shut_in(context)
    yield from _stacked(context)


def _shut_in(context: RuleContext) -> Iterator[Violation]:
    """A violation for each pocket that holds units which drive, and nothing that they could be there for."""
    sheet = context.sheet
    for domain, units in units_by_mover(sheet).items():
        mover = sheet.game.mover(domain)
        if mover.flies or mover.is_ship or not context.standing:
            continue
        lands = _lands(context, domain)
        is_pocket = ~lands.overlapping(sheet.zoned | sheet.mask_under([*sheet.starts, *sheet.pins]))
        pockets: dict[int, list[Unit]] = defaultdict(list)
        for unit, land in zip(units, sheet.values_under(lands.labels, units).tolist(), strict=True):
            if land and is_pocket[land]:
                pockets[land].append(unit)
        for land, trapped in pockets.items():
            are = f", and {len(trapped) - 1} more, are" if trapped[1:] else " is"
            yield Violation(
                f"{_unit_name(trapped[0])}{are} shut in on {plural(int(lands.sizes[land]), 'cell')} with no start, pin "
                "or zone. Paint a way out, or change `at`.",
                [sheet.cell_under(unit) for unit in trapped[:MAX_CELLS_A_FINDING]],
            )


def _stacked(context: RuleContext) -> Iterator[Violation]:
    """The units on the cell of a start or of another unit. Aircraft are in nobody's way."""
    sheet = context.sheet
    taken = {cell: f"start {start.player}" for start in sheet.starts for cell in sheet.cells_under(start)}
    for domain, units in units_by_mover(sheet).items():
        if sheet.game.mover(domain).flies:
            continue
        for unit in units:
            cell = sheet.cell_under(unit)
            if cell in taken:
                yield Violation(f"{_unit_name(unit)} shares its cell with {taken[cell]}. Move it.", [cell])
            else:
                taken[cell] = "another unit"


def player_unknown(context: RuleContext) -> Iterator[Violation]:
    """A thing that names no player at all is neutral."""
    sheet = context.sheet
    known = {None, NEUTRAL, *(name for start in sheet.starts for name in (start.player, str(start.player)))}
    strays: dict[object, list[Item]] = defaultdict(list)
    for thing in (*sheet.units, *sheet.objects):
        if thing.player not in known:
            strays[thing.player].append(thing)
    advice = f"who has no start among the map's {len(sheet.starts)}. Change `player`, or paint another start."
    for player, things in strays.items():
        belong = f", and {len(things) - 1} more, belong" if things[1:] else " belongs"
        cells = [sheet.cell_under(thing) for thing in things[:MAX_CELLS_A_FINDING]]
        yield Violation(f"{_unit_name(things[0])}{belong} to player {player!r}, {advice}", cells)
    for number, objective in enumerate(sheet.mission.objectives, 1):
        if objective.player not in known:
            yield Violation(f"Objective {number} is for player {objective.player}, {advice}")


def start_gone(context: RuleContext) -> Iterator[Violation]:
    for x, y in context.sheet.provenance.painting.lost_starts:
        yield Violation(
            f"The map file names a start at cell [{x}, {y}], and the painting has none near it. "
            "Paint the start again, or change or delete its entry.",
            [(x, y)],
        )


def zone_empty(context: RuleContext) -> Iterator[Violation]:
    for zone in context.sheet.zones:
        if zone.is_empty:
            advice = "Make `from` its top-left cell, and `to` its bottom-right one."
            yield Violation(f"{_zone_name(zone)} has no cells. {advice}", _corners(zone))


def zone_off_map(context: RuleContext) -> Iterator[Violation]:
    sheet = context.sheet
    for zone in sheet.zones:
        off = [cell for cell in _corners(zone) if not sheet.contains(*cell)]
        if off and not zone.is_empty:
            advice = f"Keep it within [0, 0] and [{sheet.width - 1}, {sheet.height - 1}]."
            yield Violation(f"{_zone_name(zone)} runs off the map. {advice}", off)


def target_unknown(context: RuleContext) -> Iterator[Violation]:
    sheet = context.sheet
    zones = {zone.id for zone in sheet.zones}
    targets = {str(name).lower() for unit in sheet.units for name in (unit.type, unit.id) if name is not None}
    targets |= {item.type.lower() for item in sheet.objects}
    for number, objective in enumerate(sheet.mission.objectives, 1):
        if objective.zone and objective.zone not in zones:
            listed = ", ".join(map(repr, sorted(zones)[:8]))
            advice = f"Add it, or name one of {listed}" if zones else "Add it under [[zones]]"
            yield Violation(
                f"Objective {number} names the zone {objective.zone!r}, which the map does not have. {advice}."
            )
        if objective.target and objective.target.lower() not in targets:
            yield Violation(
                f"Objective {number} names the target {objective.target!r}, which is no unit's id or type, "
                "and no object's type. Name another."
            )


def zone_unreachable(context: RuleContext) -> Iterator[Violation]:
    sheet = context.sheet
    zones = {zone.id: zone for zone in sheet.zones if sheet.tiles[zone.window].size}
    lands_of = cache(partial(_lands, context))
    for player in dict.fromkeys(start.player for start in context.standing):
        own = (goal for goal in sheet.mission.objectives if goal.player in (player, None))
        wanted = dict.fromkeys(zones[goal.zone] for goal in own if goal.zone in zones)
        if not wanted:
            continue
        reached = _reach(context, player, lands_of)
        for zone in (zone for zone in wanted if not reached[zone.window].any()):
            yield Violation(
                f"{_zone_name(zone)} is out of reach of player {player}, whose objective names it. "
                "Paint a way to it, move it, or give that player a unit that can get there.",
                [((zone.x_min + zone.x_max) // 2, (zone.y_min + zone.y_max) // 2)],
            )


def _reach(context: RuleContext, player: int, lands_of: Callable[[str], Components]) -> Mask:
    """Where a player gets to, with barricades cleared: from the start by land or ferry, and by each of their units."""
    sheet = context.sheet
    units = units_by_mover(sheet)
    reached = np.zeros(sheet.shape, bool)
    for domain, mover in sheet.game.movers.items():
        starts = sheet.starts if mover.builds or domain in ("ground", "infantry") else ()
        own = [origin for origin in (*starts, *units.get(domain, ())) if origin.player == player]
        if own:
            labels = lands_of(domain).labels
            held = sheet.values_under(labels, own)
            reached |= np.isin(labels, held[held > 0])
    return reached


def _lands(context: RuleContext, domain: str) -> Components:
    """A mover's connected areas with barricades cleared. On a naval map, ferries join those of vehicles."""
    is_ferried = context.naval and domain == "ground"
    return Components(ferry_reach(context.cleared) if is_ferried else passable(context.cleared, domain))


def _unit_name(unit: Item) -> str:
    kind = unit.type if unit.type.isidentifier() else repr(unit.type) if unit.type else "unit"
    return f"The {kind} at cell [{unit.x:g}, {unit.y:g}]"


def _zone_name(zone: Zone) -> str:
    return f"The zone {zone.id!r}, from [{zone.x_min}, {zone.y_min}] to [{zone.x_max}, {zone.y_max}],"


def _corners(zone: Zone) -> list[Cell]:
    return [(zone.x_min, zone.y_min), (zone.x_max, zone.y_max)]
