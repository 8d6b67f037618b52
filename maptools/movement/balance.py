"""What each team can expect of a map, and which differences between the teams are unfair."""

from collections.abc import Iterator, Sequence
from enum import StrEnum, auto
from functools import cached_property

import numpy as np
from msgspec import Struct

from maptools.grid.arrays import Floats, Ints, Mask
from maptools.movement.fairness import (
    land_reached_first,
    resource_claims,
    resource_values,
    spread_percent,
    teams_are_images,
)
from maptools.movement.network import Network
from maptools.movement.travel_table import TravelTable
from maptools.sheet.records import Start

Team = int | str
# How much longer 8-neighbour travel is than a straight line, at the worst slant (22.5 degrees).
MAX_SLANT_FACTOR = 1.0824
MAX_COPY_SPREAD_PERCENT = 4  # in drivable cells, between copies of the painted part that count as alike
CUT_OFF_SHARE = 0.2  # of an equal share: a team with less of a family of resources is cut off from it


class Measure(StrEnum):
    RESOURCES = auto()  # the share of their worth
    FAMILY = auto()  # the share of one kind, on a map that has several
    OIL = auto()  # the travel to the nearest resource
    LAND = auto()  # the cells reached first


class Tolerance(Struct, frozen=True):
    """The teams differ when their spread is over `percent`, and a head start of `cells` would not close the gap.

    Among more than two, that is serious only if one can expect under `share_percent` of another's resources.
    """

    percent: float
    cells: float
    share_percent: float


class Imbalance(Struct, frozen=True):
    """A measure in which the teams differ. `figures` has one for each team, and `behind` and `ahead` index them.

    One that is not `serious` is worth a look, but is no fault. `counted` marks the resources that a share is of.
    """

    measure: Measure
    figures: Floats | Ints
    behind: int
    ahead: int
    serious: bool
    counted: Mask | None = None


class Balance:
    """The teams' chances for one mover. Arrays are in the order of `teams`, and are computed on first use.

    `starts` are the map's own unless given. `to_resources` is their travel as [start, resource], if it is at hand.
    """

    def __init__(
        self, network: Network, starts: Sequence[Start] | None = None, to_resources: Floats | None = None
    ) -> None:
        self.network = network
        self.sheet = network.sheet
        self.starts = self.sheet.starts if starts is None else starts
        self.teams: dict[Team, list[Start]] = {}
        for start in self.starts:
            self.teams.setdefault(start.team, []).append(start)
        self.resources = self.sheet.resources
        self.values = resource_values(self.sheet, self.resources)
        if to_resources is not None:
            self.to_resources = to_resources

    @cached_property
    def to_resources(self) -> Floats:
        """The travel, [start, resource]."""
        return TravelTable(self.network, self.starts, self.resources).cells

    def team_rows(self, table: Floats) -> list[Floats]:
        """A table with a row for each start, split by team."""
        return [table[[start.team == team for start in self.starts]] for team in self.teams]

    def by_team(self, travel: Floats) -> Floats:
        """Travel as [start, goal] made [team, goal], from each team's nearest start."""
        rows = [own.min(axis=0) for own in self.team_rows(travel)]
        return np.reshape(rows, (len(rows), travel.shape[1]))

    @cached_property
    def travel(self) -> Floats:
        """[team, resource]."""
        return self.by_team(self.to_resources)

    @cached_property
    def worth(self) -> Floats:
        """How much of each resource's value each team can expect, [team, resource]."""
        return resource_claims(self.travel) * self.values

    def shares(self, counted: Mask | None = None) -> Floats:
        """Each team's share of the worth of the resources, or of the `counted` ones. All are 0 if none is reached."""
        worth = self.worth if counted is None else self.worth[:, counted]
        held = worth.sum(axis=1)
        return np.asarray(held / held.sum() if held.any() else held)

    @cached_property
    def nearest_travel(self) -> Floats:
        """The travel to the nearest resource, as a mean over each team's starts."""
        nearest = self.to_resources.min(axis=1, initial=np.inf)
        return np.array([own.mean() for own in self.team_rows(nearest)])

    @cached_property
    def land(self) -> Ints:
        """How many cells each team gets to before any other."""
        return land_reached_first(self.network, list(self.teams.values()))

    @cached_property
    def is_even_by_mirror(self) -> bool:
        """Whether the teams are images of one another, so that there is no need to measure them."""
        sheet = self.sheet
        mirror = sheet.mirror_of_all
        if not teams_are_images(sheet, mirror):
            return False
        if not mirror.slack_cells:
            return True
        # Inexact copies are known to be alike only in paint, and the landscape may have shut more of one.
        copy_of_cells = mirror.wedges.copy_of_cells(sheet.shape)
        drivable_cells = np.bincount(copy_of_cells[sheet.drivable], minlength=mirror.copies)
        return spread_percent(drivable_cells) <= MAX_COPY_SPREAD_PERCENT

    def imbalances(self, tolerance: Tolerance, *, with_land: bool = True) -> list[Imbalance]:
        """Every difference beyond the tolerance. Land is never serious, and is by far the slowest to measure."""
        if len(self.teams) < 2 or self.is_even_by_mirror:
            return []
        if not all(map(self.network.entry_cells, self.starts)):  # a start on closed ground has a fault of its own
            return []
        found = [
            self._share_imbalance(Measure.RESOURCES, np.ones(len(self.resources), bool), tolerance),
            *self._family_imbalances(tolerance),
            self._travel_imbalance(tolerance),
            self._land_imbalance(tolerance) if with_land else None,
        ]
        return [imbalance for imbalance in found if imbalance]

    @property
    def _slant_factor(self) -> float:
        """Copies that are turned by other than right angles lie at different slants to the grid."""
        return MAX_SLANT_FACTOR if self.sheet.declared_mirror.slack_cells else 1

    def _with_head_start(self, travel: Floats, tolerance: Tolerance) -> Floats:
        return travel / self._slant_factor - tolerance.cells

    def _share_imbalance(self, measure: Measure, counted: Mask, tolerance: Tolerance) -> Imbalance | None:
        shares = self.shares(counted)
        if spread_percent(shares) <= tolerance.percent:
            return None
        behind = int(shares.argmin())
        ahead = int(shares.argmax())

        # The best case gives a head start to the team behind, and to every rival of the team ahead.
        travel = self.travel[:, counted]
        shortened = np.maximum(self._with_head_start(travel, tolerance), 0)
        teams = np.arange(len(travel))[:, None]
        most = resource_claims(np.where(teams == behind, shortened, travel))[behind]
        least = resource_claims(np.where(teams != ahead, shortened, travel))[ahead]
        if ((most - least) * self.values[counted]).sum() >= 0:
            return None

        is_starved = bool(100 * shares[behind] < tolerance.share_percent * shares[ahead])
        return Imbalance(measure, shares, behind, ahead, serious=len(shares) == 2 or is_starved, counted=counted)

    def _family_imbalances(self, tolerance: Tolerance) -> Iterator[Imbalance | None]:
        """Resources of equal worth may still be different things, and then each team needs some of each."""
        families = [self.sheet.game.resource_family(item.type) for item in self.resources]
        if len(set(families)) < 2:
            return
        for family in dict.fromkeys(families):
            counted = np.array(families) == family
            if self.shares(counted).min() < CUT_OFF_SHARE / len(self.teams):
                yield self._share_imbalance(Measure.FAMILY, counted, tolerance)

    def _travel_imbalance(self, tolerance: Tolerance) -> Imbalance | None:
        travel = self.nearest_travel
        behind = int(travel.argmax())
        ahead = int(travel.argmin())
        # A start that reaches no resource at all has a fault of its own.
        if np.isinf(travel[behind]) or spread_percent(travel) <= tolerance.percent:
            return None
        if self._with_head_start(travel, tolerance)[behind] < travel[ahead]:
            return None
        return Imbalance(Measure.OIL, travel, behind, ahead, serious=len(travel) == 2)

    def _land_imbalance(self, tolerance: Tolerance) -> Imbalance | None:
        if spread_percent(self.land) <= tolerance.percent:
            return None
        behind = int(self.land.argmin())
        ahead = int(self.land.argmax())

        network = self.network
        teams = list(self.teams.values())
        pair = [*teams[behind], *teams[ahead]]
        rest = [start for start in self.starts if start not in pair]
        from_rest = network.search(rest).distance if rest else np.full(self.sheet.shape, np.inf)
        # Past this travel the other teams are first everywhere, so with many teams the next two searches are short.
        limit = (from_rest[network.reach(pair)].max(initial=0) + tolerance.cells + 1) * self._slant_factor
        from_behind = network.search(teams[behind], limit).distance
        from_ahead = network.search(teams[ahead], limit).distance

        # The same best case as for the resources.
        most = self._with_head_start(from_behind, tolerance) < np.minimum(from_ahead, from_rest)
        least = from_ahead < self._with_head_start(np.minimum(from_behind, from_rest), tolerance)
        if most.sum() >= least.sum():
            return None
        return Imbalance(Measure.LAND, self.land, behind, ahead, serious=False)
