"""Rules on whether every start has oil at hand that it can use, and every team the same chances."""

import math
from collections.abc import Iterable, Iterator

import numpy as np
from msgspec import structs

from maptools.grid.travel import direct_distance
from maptools.movement.expansions import slope_degrees, spacings
from maptools.movement.fairness import (
    MAX_SLANT_FACTOR,
    Tolerance,
    land_reached_first,
    resource_claims,
    resource_shares,
    resource_values,
    spread_percent,
    teams_are_copies,
    teams_are_images,
    travel_by_team,
)
from maptools.movement.network import Network
from maptools.movement.travel_table import TravelTable
from maptools.rules.context import RuleContext, Violation, Violations
from maptools.rules.pins import resource_name
from maptools.rules.remedies import Remedies, Remedy
from maptools.rules.sites import SHORT_MOVE_CELLS, add_resources, move_pin, pin_at
from maptools.sheet.records import Item, Start

CUT_OFF_SHARE = 0.2  # of an equal share: a team with less of a family of resources is cut off from it


def oil_far(context: RuleContext) -> Violations:
    sheet = context.sheet
    limits = context.thresholds
    violations = []
    if not sheet.resources:
        return []
    most = max(limits.oil_reach_m / sheet.cell_m, limits.oil_reach_cells)
    oil = resource_name(sheet)
    travels = context.ground.travel_to_nearest(context.standing, sheet.resources)
    for start, travel in zip(context.standing, travels, strict=True):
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
    direct_cells = cells / context.ground.min_cost + 2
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
        least = limits.resource_spacing_cells
        if spacing[item] < least:
            complaint = (
                f"is {spacing[item]:g} cells from another resource, and the least is {least:g}. Move them apart."
            )
        elif slope > (most := limits.resource_slope_degrees):
            complaint = f"is on a slope of {slope:.0f}°, and the most is {most:g}°. Move the dot to level ground."
        elif slope and all(sheet.ramps[y, x] for x, y in cells):
            complaint = "is on a ramp, where nothing can be built. Move the dot to level ground."
        else:
            return None
        return Violation(f"{item.type} at {context.at(item)} {complaint}", cells)

    return context.check_each(filter(context.ground.land_of, spacing), check)


def unfair(context: RuleContext) -> Violations:
    sheet = context.sheet
    if len(sheet.teams) < 2 or len(context.standing) < len(sheet.starts) or teams_are_images(sheet, context.symmetry):
        return []
    if context.mirror.is_radial and teams_are_copies(sheet, context.mirror):
        return []
    found = _TeamComparison(context, context.ground).violations(minor=len(sheet.teams) > 2)
    if found:
        return found
    # Barricades fall early in a game, so what only they make uneven is a note.
    shut = _TeamComparison(context, Network(sheet)).violations(minor=True) if sheet.barricades else []
    return [
        structs.replace(violation, message=f"While the barricades stand: {violation.message}") for violation in shut
    ]


class _TeamComparison:
    """Each measure gives the index of the team that is furthest behind and a complaint, or None if the gap is small."""

    def __init__(self, context: RuleContext, network: Network) -> None:
        self.context = context
        self.network = network
        self.sheet = context.sheet
        self.names = list(self.sheet.teams)
        self.teams = list(self.sheet.teams.values())
        self.items = self.sheet.resources
        self.noun = resource_name(self.sheet)
        self.values = resource_values(self.sheet, self.items)
        self.from_starts = TravelTable(network, self.sheet.starts, self.items).cells  # [start, resource]
        self.travel = travel_by_team(self.from_starts, self.sheet.starts, self.names)
        slant = MAX_SLANT_FACTOR if self.sheet.meta.get("radial") else 1
        self.tolerance = Tolerance(context.thresholds.unfair_travel_cells, slant)

    def violations(self, *, minor: bool) -> list[Violation]:
        gaps = (self.resources(), *self.resource_families(), self.nearest_resource(), self.land())
        return [self._violation(*gap, minor=minor) for gap in gaps if gap]

    def _violation(self, behind: int, complaint: str, *, minor: bool) -> Violation:
        starts = self.teams[behind]
        message = f"Team {self.names[behind]}, which starts at {self.context.at(starts[0])}, {complaint}"
        return Violation(message, [cell for start in starts for cell in self.sheet.cells_under(start)], minor)

    def resources(self) -> tuple[int, str] | None:
        travel = self.travel
        values = self.values
        claims = resource_claims(self.travel)
        held = (claims * values).sum(axis=1)
        behind = int(held.argmin())
        ahead = int(held.argmax())
        if not self._differ(held) or self.tolerance.explains_resources(travel, values, behind, ahead):
            return None
        rival = f"team {self.names[ahead]}"
        # Of the resources that make the lead, the leader would miss its farthest the least.
        lead = (claims[ahead] - claims[behind]) * values
        spare = int(np.where(lead >= lead.max() / 4, travel[ahead], -1).argmax())
        item = self.items[spare]
        dots = (held[ahead] - held[behind]) / values[spare]
        kind = item.type.lower()
        place = self.context.at(item)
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

    def resource_families(self) -> Iterator[tuple[int, str]]:
        """Resources of equal worth may still be different things, and then each team needs some of each."""
        families = np.array([self.sheet.game.resource_family(item.type) for item in self.items])
        names = dict.fromkeys(families.tolist())
        if len(names) < 2:
            return
        for own in (np.flatnonzero(families == name) for name in names):
            travel = self.travel[:, own]
            values = self.values[own]
            shares = resource_shares(travel, values)
            behind = int(shares.argmin())
            ahead = int(shares.argmax())
            is_cut_off = shares[behind] < CUT_OFF_SHARE / len(shares) and shares.any()
            if (
                is_cut_off
                and self._differ(shares)
                and not self.tolerance.explains_resources(travel, values, behind, ahead)
            ):
                kind = " or ".join(dict.fromkeys(self.items[index].type.lower() for index in own))
                poor, rich = shares[[behind, ahead]]
                complaint = f"can expect {poor:.0%} of the {kind}, and team {self.names[ahead]} {rich:.0%}."
                yield behind, f"{complaint} Paint some {kind} on its side."

    def nearest_resource(self) -> tuple[int, str] | None:
        tables = [self.from_starts[[start.team == name for start in self.sheet.starts]] for name in self.names]
        travel = np.array([table.min(axis=1, initial=np.inf).mean() for table in tables])
        behind = int(travel.argmax())
        ahead = int(travel.argmin())
        # A start that reaches no resource at all is for `oil-far`.
        if math.isinf(travel[behind]) or not self._differ(travel):
            return None
        if self.tolerance.shorten(travel)[behind] < travel[ahead]:
            return None
        table = tables[behind]
        worst = int(table.min(axis=1).argmax())
        item = self.items[table[worst].argmin()]
        start = self.teams[behind][worst]
        return behind, (
            f"travels {travel[behind]:.0f} cells to its nearest {self.noun}, and team {self.names[ahead]} only "
            f"{travel[ahead]:.0f}. Move the {item.type.lower()} at {self.context.at(item)} about "
            f"{table[worst].min() - travel[ahead]:.0f} cells nearer to start {start.player}."
        )

    def land(self) -> tuple[int, str] | None:
        land = land_reached_first(self.network, self.teams)
        behind = int(land.argmin())
        ahead = int(land.argmax())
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
