"""Lays out a skirmish's resources: at home, at expansions that are safely a player's own, and in contested places.

Dots are chosen one at a time, each on the cheapest free site, and a cost is in cells unless it says otherwise.
Resources that the map has already count toward the totals. The proportions are those of Warzone 2100's community maps.
"""

import math
from collections import defaultdict, deque

import numpy as np

from maptools.errors import InputError
from maptools.game.schema import MAX_RESOURCES_EACH
from maptools.grid.arrays import Cell, Floats, Mask, as_cell, cell_under, middle_cell, values_at
from maptools.movement.expansions import HOME_TRAVEL_CELLS
from maptools.movement.fairness import spread_percent
from maptools.repaint.dots import dot_entries
from maptools.repaint.resource_sites import SPACING_CELLS, Sites
from maptools.repaint.start_sites import SCORE_DECIMALS
from maptools.repaint.trial import LAYOUT, Edit, Trial
from maptools.rules.sites import HOME_RESOURCE_CELLS
from maptools.sheet.model import Sheet
from maptools.wording import plural

HOME_SHARE = 0.4
CONTESTED_SHARE = 0.21  # rounded up
POOR_SITE_COST = 100
BEHIND_WEIGHT = 0.3  # what a cell further from the enemy is worth at home

MAX_EXPANSION_DOTS = 3
EXPANSION_TRAVEL_SHARE = 0.37  # of that between the nearest enemies
MIN_EXPANSION_TRAVEL_CELLS = 21
EXPANSION_SPACING_CELLS = 14  # from other resources; each cell less costs one
CLUSTER_WEIGHT = 2  # of the distance to each other dot of the expansion
BEST_EXPOSURE = 0.4  # on a flank: neither hidden behind the base, nor on the enemy's way
MAX_SAFE_EXPOSURE = 0.6
EXPOSURE_COST = 30
UNSAFE_EXPOSURE_COST = 200

# A contested site's cost is in resources: the deviation of the teams' shares with it, and these terms.
EXPOSURE_WEIGHT = 1
CONTESTED_EXPOSURE = 0.85  # more counts for no more
CROWDING_WEIGHT = 0.8
REMOTENESS_WEIGHT = 0.1
CELL_WEIGHT = 0.02
PRIZE_SPACING_CELLS = 6  # where there is room
MAX_SPREAD_PERCENT = 12
HELD_SPREAD_WEIGHT = 0.5  # that view is the rougher, since scattered rocks also make narrow ways
MAX_SECOND_THOUGHTS = 32  # contested dots that are chosen again


def oil_for(sheet: Sheet, oil: int | None) -> int:
    """The resources for each player: the game's, unless a number is given."""
    if oil is not None and not 1 <= oil <= MAX_RESOURCES_EACH:
        raise InputError(f"--oil must be from 1 to {MAX_RESOURCES_EACH}, not {oil}")
    return oil or sheet.game.base.resources


def oil_shortfall(sheet: Sheet, oil: int | None) -> list[str]:
    """A line if the map has fewer resources than were asked for."""
    wanted = len(sheet.starts) * (oil or 0)
    found = len(sheet.resources)
    return [f"There is room for only {found} of the {wanted} resources."] if found < wanted else []


def plan_resources(trial: Trial, oil: int, prize: Mask) -> list[Edit]:
    """The dots that bring the map to `oil` for each start. The `prize` is the ground that is to be the richest.

    If that leaves the teams uneven, the prize is made poorer. Failing that, contested dots go to expansions instead.
    """
    sheet = trial.sheet
    name = sheet.resources[0].type if sheet.resources else sheet.game.main_resource
    entries = dot_entries(trial.canvas.palette, name)
    if not entries or not trial.context.standing:
        return []
    sites = Sites(trial, name, prize)
    at_home = max(round(HOME_SHARE * oil), 1)
    contested = min(math.ceil(CONTESTED_SHARE * oil), oil - at_home)
    richest = contested * len(sites.starts) if prize.any() else 0
    choices = [(contested, richest), (contested, richest // 2), (contested, 0), (contested // 2, 0), (0, 0)]
    plans = []
    for contested_each, in_prize in dict.fromkeys(choices):
        plan = _Plan(sites, total=oil * len(sites.starts))
        plan.fill_homes(at_home)
        plan.fill_expansions(oil - contested_each)
        plan.fill_prize(in_prize)
        plan.fill_fronts()
        plans.append(plan)
        if plan.unevenness() <= MAX_SPREAD_PERCENT:
            break

    changes = defaultdict(list)
    for site, change in min(plans, key=_Plan.unevenness).chosen.items():
        changes[change].append(site)
    edits = []
    for (words, cell), dots in changes.items():
        paint = dict.fromkeys(values_at(trial.canvas.cells, sites.cells[sites.images_of(dots)[0]]).tolist(), entries[0])
        action = f"Added {plural(len(dots), 'dot')} of {name.lower()} {words}"
        edits.append(Edit(action, cell, paint, keeps_pins=False, rule=LAYOUT))
    return edits


class _Plan:
    """A choice of sites. For each that is `chosen`, it has the words and the cell of the change that will list it."""

    def __init__(self, sites: Sites, total: int) -> None:
        self.sites = sites
        self.total = total
        self.chosen: dict[int, tuple[str, Cell]] = {}
        self.taken = sites.is_own.copy()
        self.gaps = sites.gaps_beside(self.taken)

    @property
    def is_full(self) -> bool:
        return bool(self.taken.sum() >= self.total)

    def shares(self) -> Floats:
        """The worth that each team can expect for each of its players, as [team, view]."""
        return np.asarray(self.sites.worth[..., self.taken].sum(axis=2))

    def unevenness(self) -> float:
        by_travel, with_narrows_held = map(spread_percent, self.shares().T)
        return round(max(by_travel, HELD_SPREAD_WEIGHT * with_narrows_held), SCORE_DECIMALS)

    def take(self, cost: Floats, allowed: Mask, words: str, cell: Cell | None = None) -> int | None:
        """Take the cheapest free site with its images, if there is one."""
        sites = self.sites
        free = np.flatnonzero(allowed & (self.gaps >= SPACING_CELLS))
        if not len(free):
            return None
        site = int(free[cost[free].round(SCORE_DECIMALS).argmin()])
        self.chosen[site] = words, cell or as_cell(sites.cells[site])
        for image in sites.images_of(site):
            self.taken[image] = True
            across, down = abs(sites.cells - sites.cells[image]).T
            self.gaps = np.minimum(self.gaps, np.maximum(across, down))
        return site

    def give_up(self, site: int) -> None:
        del self.chosen[site]
        self.taken[self.sites.images_of(site)] = False
        self.gaps = self.sites.gaps_beside(self.taken)

    def fill_homes(self, count: int) -> None:
        """Behind each start, in turn. Only a start that could have none otherwise gets one in a poor place."""
        sites = self.sites
        cost = abs(sites.from_owner - HOME_RESOURCE_CELLS) - BEHIND_WEIGHT * sites.from_enemy
        cost += sites.tightness + POOR_SITE_COST * ~sites.is_good
        for held in range(count):
            for owner, start in enumerate(sites.starts):
                home = (sites.owners == owner) & (sites.from_owner <= HOME_TRAVEL_CELLS)
                if (self.taken & home).sum() <= held:
                    self.take(
                        cost, home & sites.is_good if held else home, "for the start", cell_under(start.x, start.y)
                    )

    def fill_expansions(self, count: int) -> None:
        """Clusters on the flanks, until each start is the nearest to `count` resources outside the prize."""
        sites = self.sites
        site_cost = EXPOSURE_COST * abs(sites.exposure - BEST_EXPOSURE) + sites.tightness
        site_cost += UNSAFE_EXPOSURE_COST * np.maximum(sites.exposure - MAX_SAFE_EXPOSURE, 0)
        off_distance = abs(sites.from_owner - max(EXPANSION_TRAVEL_SHARE * sites.rush, MIN_EXPANSION_TRAVEL_CELLS))
        for owner in range(len(sites.starts)):
            own = (sites.owners == owner) & ~sites.in_prize
            allowed = own & sites.is_good
            lacking = count - int((self.taken & own).sum())
            while lacking > 0 and not self.is_full:
                crowding = np.maximum(EXPANSION_SPACING_CELLS - self.gaps, 0)
                first = self.take(site_cost + sites.tightness + off_distance + crowding, allowed, "as an expansion")
                if first is None:
                    break
                # A site beyond a wall is near in a straight line, but not alike in travel.
                cost = site_cost + abs(sites.from_owner - sites.from_owner[first])
                last: int | None = first
                for _ in range(min(lacking, MAX_EXPANSION_DOTS) - 1):
                    if last is not None and not self.is_full:
                        cost += CLUSTER_WEIGHT * sites.distances_from(as_cell(sites.cells[last]))
                        last = self.take(cost, allowed, *self.chosen[first])
                lacking -= MAX_EXPANSION_DOTS

    def fill_prize(self, count: int) -> None:
        sites = self.sites
        allowed = sites.in_prize & sites.is_good
        if not allowed.any():
            return
        middle = middle_cell(sites.cells[allowed])
        cost = CELL_WEIGHT * (sites.distances_from(middle) + sites.tightness)
        while not self.is_full and (self.taken & sites.in_prize).sum() < count:
            crowding = CROWDING_WEIGHT * np.maximum(1 - self.gaps / PRIZE_SPACING_CELLS, 0)
            if self.take(cost + crowding + self._deviations(), allowed, "as the prize", middle) is None:
                return

    def fill_fronts(self) -> None:
        """The rest go singly where no team has a clear claim, or else where the poorer teams have the better one.

        While the shares are uneven, the oldest of these choices is made again (coordinate descent).
        """
        sites = self.sites
        reach = max(sites.rush / 2, 1)
        cost = REMOTENESS_WEIGHT * sites.from_owner / reach + CELL_WEIGHT * sites.tightness
        cost -= EXPOSURE_WEIGHT * np.minimum(sites.exposure, CONTESTED_EXPOSURE)
        fronts: deque[int] = deque()
        for _ in range(MAX_SECOND_THOUGHTS):
            if fronts:
                self.give_up(fronts.popleft())
            while not self.is_full:
                crowding = CROWDING_WEIGHT * np.square(np.maximum(1 - self.gaps / reach, 0))
                site = self.take(cost + crowding + self._deviations(), sites.is_good, "on contested ground")
                if site is None:
                    return
                fronts.append(site)
            if self.unevenness() <= MAX_SPREAD_PERCENT:
                return

    def _deviations(self) -> Floats:
        """For each site, the standard deviation of the teams' shares were it taken too."""
        deviations = np.zeros(len(self.taken))
        variances = (self.shares()[..., None] + self.sites.gains).var(axis=0)
        deviations[self.sites.images] = np.sqrt(variances.mean(axis=0))
        return deviations
