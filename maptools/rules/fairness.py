"""Rules on whether every start has oil at hand that it can use, and every team the same chances."""

import math

import numpy as np

from maptools.game.schema import Role
from maptools.grid.travel import direct_distance
from maptools.movement.balance import Balance, Imbalance, Measure, Tolerance
from maptools.movement.expansions import slope_degrees, spacings
from maptools.movement.fairness import spread_percent
from maptools.movement.network import Network
from maptools.rules.context import RuleContext, Violation, Violations
from maptools.rules.engine import is_in_border
from maptools.rules.pins import move_advice, resource_name
from maptools.rules.settings import Thresholds
from maptools.sheet.records import Item, Start

MIN_SPARE_LEAD_SHARE = 0.25  # a resource is worth moving if it gives this much of the lead that the best one gives
# A lead, in dots of a resource. Moving a dot to the middle takes one off it, and moving it across takes two.
MAX_LEAD_FOR_MIDDLE_DOTS = 1.5
MAX_LEAD_FOR_ACROSS_DOTS = 3
MIN_LEAD_FOR_MORE_DOTS = 0.75


def oil_far(context: RuleContext) -> Violations:
    sheet = context.sheet
    limits = context.thresholds
    if not sheet.resources:
        return []
    violations = []
    most = max(limits.oil_reach_m / sheet.cell_m, limits.oil_reach_cells)
    oil = resource_name(sheet)
    supplied = {item.player for item in sheet.objects if sheet.kind_of(item).role is Role.DERRICK}
    starts = [start for start in context.standing if start.player not in supplied]
    for start, travel in zip(starts, context.ground.travel_to_nearest(starts, sheet.resources), strict=True):
        if math.isinf(travel):
            complaint = f"cannot drive to any {oil}"
        elif travel > most:
            complaint = f"is {travel:.0f} cells of travel from its nearest {oil}, and the most is {most:.0f}"
        elif _enemy_within(context, start, travel):
            complaint = f"is nearer to an enemy than to any {oil}, which is {travel:.0f} cells away"
        else:
            continue
        message = f"Start {start.player} at {context.at(start)} {complaint}. Paint a dot of {oil} closer to it."
        violations.append(Violation(message, sheet.cells_under(start)))
    return context.distinct_violations(violations)


def _enemy_within(context: RuleContext, start: Start, cells: float) -> bool:
    direct_cells = cells / context.ground.min_cost + 2  # each start may stand a cell from its middle
    near = [
        other
        for other in context.standing
        if other.team != start.team and direct_distance((start.x, start.y), (other.x, other.y)) < direct_cells
    ]
    return bool(near) and context.ground.travel(context.ground.search(near, limit=cells), start) < cells


def resource_unusable(context: RuleContext) -> Violations:
    sheet = context.sheet
    limits = context.thresholds
    spacing = dict(zip(sheet.resources, spacings(sheet.resources).tolist(), strict=True))

    def check(item: Item) -> Violation | None:
        cells = sheet.cells_under(item)
        slope = slope_degrees(sheet, item)
        move = move_advice(item)
        least = limits.resource_spacing_cells
        most = limits.resource_slope_degrees
        if spacing[item] < least:
            complaint = (
                f"is {spacing[item]:g} cells from another resource, and the least is {least:g}. Move them apart."
            )
        elif slope > most:
            complaint = f"is on a slope of {slope:.0f}°, and the most is {most:g}°. {move} to level ground."
        elif slope and all(sheet.ramps[y, x] for x, y in cells):
            complaint = f"is on a ramp, where nothing can be built. {move} to level ground."
        elif sheet.choices.border is not None and is_in_border(sheet, item):  # or else it is `game-limit`
            complaint = f"is too near the edge to be built on. {move} inward, or give a wider `border`."
        else:
            return None
        return Violation(f"{item.type} at {context.at(item)} {complaint}", cells)

    return context.check_each(
        (item for item in context.goals if item in spacing and context.ground.land_of(item)), check
    )


def unfair(context: RuleContext) -> Violations:
    sheet = context.sheet
    tolerance = tolerance_of(context.thresholds)
    balance = Balance(context.ground)
    imbalances = balance.imbalances(tolerance)
    # Barricades fall early in a game, so what only they make uneven is a note.
    is_passing = not imbalances and bool(sheet.barricades)
    if is_passing:
        balance = Balance(Network(sheet))
        imbalances = balance.imbalances(tolerance)

    violations = []
    for imbalance in imbalances:
        team, starts = list(balance.teams.items())[imbalance.behind]
        complaint = _COMPLAINTS[imbalance.measure](context, balance, imbalance)
        message = f"Team {team}, which starts at {context.at(starts[0])}, {complaint}"
        if is_passing:
            message = f"While the barricades stand: {message}"
        cells = [cell for start in starts for cell in sheet.cells_under(start)]
        violations.append(Violation(message, cells, minor=is_passing or not imbalance.serious))
    return violations


def tolerance_of(thresholds: Thresholds) -> Tolerance:
    return Tolerance(thresholds.unfair_percent, thresholds.unfair_travel_cells, thresholds.unfair_share_percent)


def _leader(balance: Balance, imbalance: Imbalance) -> str:
    return f"team {list(balance.teams)[imbalance.ahead]}"


def _compare_shares(balance: Balance, imbalance: Imbalance, noun: str) -> str:
    poor = imbalance.figures[imbalance.behind]
    rich = imbalance.figures[imbalance.ahead]
    return f"can expect {poor:.0%} of the {noun}, and {_leader(balance, imbalance)} {rich:.0%}."


def _few_resources(context: RuleContext, balance: Balance, imbalance: Imbalance) -> str:
    lead = balance.worth[imbalance.ahead] - balance.worth[imbalance.behind]
    # Of the resources that make the lead, the leader would miss its farthest the least.
    makes_lead = lead >= MIN_SPARE_LEAD_SHARE * lead.max()
    spare = int(np.where(makes_lead, balance.travel[imbalance.ahead], -1).argmax())
    kind = balance.resources[spare].type.lower()
    place = context.at(balance.resources[spare])
    dots = lead.sum() / balance.values[spare]
    if dots < MAX_LEAD_FOR_MIDDLE_DOTS:
        advice = f"Move the {kind} at {place} to where both teams have as far to go"
    elif dots < MAX_LEAD_FOR_ACROSS_DOTS:
        advice = f"Move the {kind} at {place} over to its side"
    else:
        leader = _leader(balance, imbalance)
        advice = f"Move {dots / 2:.0f} dots of {kind} from {leader}'s side to its own, such as the one at {place}"
    if dots >= MIN_LEAD_FOR_MORE_DOTS:
        advice += f", or paint {dots:.0f} more near its start"
    return f"{_compare_shares(balance, imbalance, resource_name(context.sheet))} {advice}."


def _cut_off_from_family(context: RuleContext, balance: Balance, imbalance: Imbalance) -> str:
    types = np.array([item.type.lower() for item in balance.resources])
    kind = " or ".join(dict.fromkeys(types[imbalance.counted]))
    return f"{_compare_shares(balance, imbalance, kind)} Paint some {kind} on its side."


def _far_from_resources(context: RuleContext, balance: Balance, imbalance: Imbalance) -> str:
    longest = imbalance.figures[imbalance.behind]
    shortest = imbalance.figures[imbalance.ahead]
    travel = balance.team_rows(balance.to_resources)[imbalance.behind]  # [start, resource]
    farthest = int(travel.min(axis=1).argmax())
    start = list(balance.teams.values())[imbalance.behind][farthest]
    item = balance.resources[travel[farthest].argmin()]
    return (
        f"travels {longest:.0f} cells to its nearest {resource_name(context.sheet)}, "
        f"and {_leader(balance, imbalance)} only {shortest:.0f}. Move the {item.type.lower()} at {context.at(item)} "
        f"about {travel[farthest].min() - shortest:.0f} cells nearer to start {start.player}."
    )


def _little_land(context: RuleContext, balance: Balance, imbalance: Imbalance) -> str:
    least = imbalance.figures[imbalance.behind]
    most = imbalance.figures[imbalance.ahead]
    teams = list(balance.teams.values())
    start = teams[imbalance.behind][0]
    rival = teams[imbalance.ahead][0]
    advice = f"Open about {most - least} more cells on its side"
    if balance.network.land_of(rival) == balance.network.land_of(start):
        advice += f", or move its start toward the one at {context.at(rival)}"
    shortfall = f"{spread_percent(imbalance.figures):.0f}% fewer than {_leader(balance, imbalance)}"
    return f"is first to {least} cells of land, {shortfall}. {advice}."


_COMPLAINTS = {
    Measure.RESOURCES: _few_resources,
    Measure.FAMILY: _cut_off_from_family,
    Measure.OIL: _far_from_resources,
    Measure.LAND: _little_land,
}
