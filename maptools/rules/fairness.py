"""Rules on whether every start has oil at hand that it can use, and every team the same chances."""

import math
from collections.abc import Iterable, Iterator

import numpy as np
from msgspec import structs

from maptools.grid.radial import Radial
from maptools.grid.travel import direct_distance
from maptools.movement.expansions import slope_degrees, spacings
from maptools.movement.fairness import (
    Tolerance,
    measure_fairness,
    resource_claims,
    spread_percent,
    teams_are_copies,
    teams_are_images,
)
from maptools.movement.network import Network
from maptools.movement.travel_table import TravelTable
from maptools.rules.context import RuleContext, Violation, Violations
from maptools.rules.pins import resource_name
from maptools.rules.remedies import Remedies, Remedy
from maptools.rules.sites import SHORT_MOVE_CELLS, add_resources, move_pin, pin_at
from maptools.sheet.records import Start


def _travel_to_oil(context: RuleContext) -> dict[Start, float]:
    """Cells from each start to its nearest oil; empty when the map has none."""
    oils = context.sheet.resources
    if not oils:
        return {}
    return dict(zip(context.standing, context.ground.travel_to_nearest(context.standing, oils), strict=True))


def oil_far(context: RuleContext) -> Violations:
    limits, travel, faults = context.thresholds, _travel_to_oil(context), []
    most = max(limits.oil_reach_m / context.sheet.cell_m, limits.oil_reach_cells)
    oil = resource_name(context.sheet)
    for start in travel:
        if math.isinf(travel[start]):
            complaint = f"cannot drive to any {oil}"
        elif travel[start] > most:
            complaint = f"is {travel[start]:.0f} cells of travel from its nearest {oil}, and the most is {most:.0f}"
        elif _enemy_within(context, start, travel[start]):
            complaint = f"is nearer to an enemy than to any {oil}, which is {travel[start]:.0f} cells away"
        else:
            continue
        message = f"Start {start.player} at {context.at(start)} {complaint}. Paint a dot of {oil} closer to it."
        faults.append(Violation(message, context.sheet.cells_under(start)))
    return context.distinct_violations(faults)


def _enemy_within(context: RuleContext, start: Start, cells: float) -> bool:
    cheapest = 1 if context.ground.costs is None else context.ground.costs.min()
    near = [
        other
        for other in context.standing
        if other.team != start.team and direct_distance((start.x, start.y), (other.x, other.y)) < cells / cheapest + 2
    ]
    return bool(near) and context.ground.travel(context.ground.search(near, limit=cells), start) < cells


def resource_unusable(context: RuleContext) -> Violations:
    sheet, limits, violations = context.sheet, context.thresholds, []
    spacing = dict(zip(sheet.resources, spacings(sheet.resources).tolist(), strict=True))
    for item in context.distinct(item for item in spacing if context.ground.land_of(item)):
        cells, slope = sheet.cells_under(item), slope_degrees(sheet, item)
        if spacing[item] < (least := limits.resource_spacing_cells):
            complaint = (
                f"is {spacing[item]:g} cells from another resource, and the least is {least:g}. Move them apart."
            )
        elif slope > (most := limits.resource_slope_degrees):
            complaint = f"is on a slope of {slope:.0f}°, and the most is {most:g}°. Move the dot to level ground."
        elif slope and all(sheet.ramps[y, x] for x, y in cells):
            complaint = "is on a ramp, where nothing can be built. Move the dot to level ground."
        else:
            continue
        violations.append(Violation(f"{item.type} at {context.at(item)} {complaint}", cells))
    return violations


def unfair(context: RuleContext) -> Violations:
    sheet = context.sheet
    if len(sheet.teams) < 2 or len(context.standing) < len(sheet.starts) or teams_are_images(sheet, context.symmetry):
        return []
    if isinstance(context.mirror, Radial) and teams_are_copies(sheet, context.mirror):
        return []
    if found := _TeamComparison(context, context.ground).violations(minor=len(sheet.teams) > 2):
        return found
    # Barricades fall early in a game, so what only they make uneven is a note.
    shut = _TeamComparison(context, Network(sheet)).violations(minor=True) if sheet.barricades else []
    return [structs.replace(fault, message=f"While the barricades stand: {fault.message}") for fault in shut]


class _TeamComparison:
    """Each measure gives the index of the team that is furthest behind and a complaint, or None if the gap is small."""

    def __init__(self, context: RuleContext, network: Network) -> None:
        self.context, self.network, self.sheet = context, network, context.sheet
        self.names, self.teams = list(self.sheet.teams), list(self.sheet.teams.values())
        self.items, self.noun = self.sheet.resources, resource_name(self.sheet)
        self.figures = measure_fairness(network, self.teams, self.items)
        self.tolerance = Tolerance.for_sheet(self.sheet, context.thresholds.unfair_travel_cells)

    def violations(self, *, minor: bool) -> list[Violation]:
        gaps = (self.resources(), self.nearest_resource(), self.land())
        return [self._violation(*gap, minor=minor) for gap in gaps if gap]

    def _violation(self, behind: int, complaint: str, *, minor: bool) -> Violation:
        starts = self.teams[behind]
        message = f"Team {self.names[behind]}, which starts at {self.context.at(starts[0])}, {complaint}"
        return Violation(message, [cell for start in starts for cell in self.sheet.cells_under(start)], minor)

    def resources(self) -> tuple[int, str] | None:
        held = self.figures.resources_held
        behind, ahead = int(held.argmin()), int(held.argmax())
        if not self._differ(held) or self.tolerance.explains_resources(self.figures, behind, ahead):
            return None
        claims, rival = resource_claims(self.figures.travel), f"team {self.names[ahead]}"
        # Of the resources that make the lead, the leader would miss its farthest the least.
        lead = (claims[ahead] - claims[behind]) * self.figures.values
        spare = int(np.where(lead >= lead.max() / 4, self.figures.travel[ahead], -1).argmax())
        item, dots = self.items[spare], (held[ahead] - held[behind]) / self.figures.values[spare]
        kind, place = item.type.lower(), self.context.at(item)
        if dots < 1.5:
            advice = f"Move the {kind} at {place} to where both teams have as far to go"
        elif dots < 3:
            advice = f"Move the {kind} at {place} over to its side"
        else:
            advice = f"Move {dots / 2:.0f} dots of {kind} from {rival}'s side to its own, such as the one at {place}"
        if dots >= 0.75:
            advice += f", or paint {dots:.0f} more near its start"
        poor, rich = held[[behind, ahead]] / held.sum()
        return behind, f"can expect {poor:.0%} of the {self.noun}, and {rival} {rich:.0%}. {advice}."

    def nearest_resource(self) -> tuple[int, str] | None:
        travel = self.figures.nearest_resource_cells
        behind, ahead = int(travel.argmax()), int(travel.argmin())
        # A start that reaches no resource at all is for `oil-far`.
        if math.isinf(travel[behind]) or not self._differ(travel):
            return None
        if self.tolerance.shorten(travel)[behind] < travel[ahead]:
            return None
        table = TravelTable(self.network, self.teams[behind], self.items).cells
        worst = int(table.min(axis=1).argmax())
        item, start = self.items[table[worst].argmin()], self.teams[behind][worst]
        return behind, (
            f"travels {travel[behind]:.0f} cells to its nearest {self.noun}, and team {self.names[ahead]} only "
            f"{travel[ahead]:.0f}. Move the {item.type.lower()} at {self.context.at(item)} about "
            f"{table[worst].min() - travel[ahead]:.0f} cells nearer to start {start.player}."
        )

    def land(self) -> tuple[int, str] | None:
        land = self.figures.land_cells
        behind, ahead = int(land.argmin()), int(land.argmax())
        if not self._differ(land) or self.tolerance.explains_land(self.network, self.teams, behind, ahead):
            return None
        rival = self.teams[ahead][0]
        advice = f"Open about {land[ahead] - land[behind]} more cells on its side"
        if self.network.land_of(rival) == self.network.land_of(self.teams[behind][0]):
            advice += f", or move its start toward the one at {self.context.at(rival)}"
        short = f"{spread_percent(land):.0f}% fewer than team {self.names[ahead]}"
        return behind, f"is first to {land[behind]} cells of land, {short}. {advice}."

    def _differ(self, values: Iterable[float]) -> bool:
        return spread_percent(values) > self.context.thresholds.unfair_percent


def _move_resource(context: RuleContext, violation: Violation) -> Iterator[Remedy]:
    yield move_pin(context, pin_at(context, violation.cells[0]), SHORT_MOVE_CELLS)


ERRORS = ()
WARNINGS = (oil_far, resource_unusable, unfair)
REMEDIES: dict[str, Remedies] = {"resource-unusable": _move_resource, "oil-far": add_resources}
