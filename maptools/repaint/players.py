"""Gives a painting its players: fair starts, safe resources for each, and contested ones between neighbours."""

import math
from dataclasses import replace

import numpy as np

from maptools.errors import InputError
from maptools.game.model import START
from maptools.grid.arrays import Cell, Ints, cells_of, middle_cell, values_at
from maptools.grid.components import Components
from maptools.grid.distance import room_for
from maptools.movement.fairness import resource_claims, spread_percent
from maptools.options.kinds import Teams
from maptools.repaint.dots import add_dots, clear_of_edge, dot_entries, free_cells
from maptools.repaint.search import Mender, worse_rules
from maptools.repaint.start_sites import HOME_RESOURCES, choose_sites
from maptools.repaint.trial import Edit, Trial
from maptools.rules.reach import vehicle_cells
from maptools.rules.remedies import AddDots, Connect
from maptools.rules.sites import MIN_HOME_CELLS, base_sites, home_resources, open_sites

RULE = "starts-too-few"
MIN_LAND_SHARE = 1 / 4  # of the largest land: one of this size is part of the map, and is joined to it
MAX_JOINS = 16
LAYOUT_RULES = ("unfair", "wall-leaks")  # the warnings that another choice of starts may avoid
# Layouts that are put to the ruler. Each takes a search of the map for every start, so a large, crowded map gets fewer.
MIN_LAYOUTS = 2
MAX_LAYOUTS = 4
MAX_SEARCHED_CELLS = 16 * 256**2
MAX_CONTESTED_CLAIM = 0.6  # the largest share of a contested resource that one team may expect
MAX_CONTESTED_SITES = 1500
CONTESTED_SWEEPS = 3
# What counts against a contested site, beside the deviation of the teams' shares in resources.
CROWDING_WEIGHT = 0.3
REMOTENESS_WEIGHT = 0.08
ROAD_WEIGHT = 0.25
MAX_RESOURCE_SPREAD_PERCENT = 12


def add_players(trial: Trial, players: int, teams: Teams = (), mender: Mender | None = None) -> Trial:
    """The trial with this many starts. Any that it has already stay, and one that has enough is left as it is.

    `teams` are those that the trial's canvas gives the map once it has all its starts. The work comes out of the
    budget of `mender`, if one is given.
    """
    sheet = trial.sheet
    lacking = players - len(sheet.starts)
    copies = trial.mirror.copies
    if not 2 <= players <= sheet.game.limits.max_players:
        raise InputError(f"--players must be from 2 to {sheet.game.limits.max_players}, not {players}")
    if lacking < 0:
        raise InputError(f"the map has {len(sheet.starts)} starts, which is more than --players; erase some dots first")
    if lacking % copies:
        raise InputError(f"the mirror makes {copies} of every start, so it cannot add {lacking}; change --players")
    if not lacking:
        return trial
    if not dot_entries(trial.canvas.palette, START):
        raise InputError(f"the palette {trial.canvas.palette.name} has no colour for start")
    mender = mender or Mender(trial)
    sound = mender.mend_all(trial, warnings=False)
    # On a cramped map the smaller lands are needed too, and the bases may have to be cleared.
    for min_share, cramped in ((MIN_LAND_SHARE, False), (0, True)):
        seated = _best_seating(mender, _join_lands(mender, sound, min_share), lacking // copies, teams, cramped=cramped)
        if seated:
            return seated
    # Mending the warnings may yet open some room, which a second run would otherwise find.
    mended = mender.mend_all(sound)
    return sound if mended is sound else add_players(mended, players, teams, mender)


def _best_seating(mender: Mender, trial: Trial, count: int, teams: Teams, *, cramped: bool) -> Trial | None:
    """Of the best few layouts, the first that the ruler likes, or else the least faulty. None gains an error."""
    mender.budget.begin("choosing starts")
    context = trial.context
    lands = Components(vehicle_cells(context))
    largest = lands.total(trial.sheet.drivable).argmax()
    home = trial.mirror.spread(lands.labels == largest) & lands.mask
    sites = open_sites(context, START) if cramped else context.shared(base_sites)
    sites = clear_of_edge(trial, sites & free_cells(trial) & trial.painted_part)
    layouts = choose_sites(context, home, sites, count, teams)
    affordable = MAX_SEARCHED_CELLS // (count * trial.mirror.copies * home.size)
    best = None
    fewest = (math.inf, math.inf)
    for tried, cells in enumerate(layouts[: np.clip(affordable, MIN_LAYOUTS, MAX_LAYOUTS)]):
        if tried and mender.budget.is_spent:
            break
        mender.budget.count_trial(trial.sheet)
        seated = mender.mend_all(_seat(trial, cells), warnings=False)
        if any(worse_rules(trial, seated)):
            continue
        warnings = sum(len(seated.violations(rule)) for rule in LAYOUT_RULES)
        complaints = (warnings, len(seated.ruler.violations("unfair")))  # the second includes mere notes
        if not any(complaints):
            return seated
        if complaints < fewest:
            best = seated
            fewest = complaints
    return best


def _join_lands(mender: Mender, trial: Trial, min_share: float) -> Trial:
    """Join the lands with at least this share of the largest one's cells to it.

    This comes before the starts are chosen, since the crossings decide who reaches what first.
    """
    mender.budget.begin("joining lands")
    given_up = np.zeros(trial.sheet.shape, bool)
    min_cells = max(min_share * trial.context.ground.lands.sizes.max(), MIN_HOME_CELLS)
    for _ in range(MAX_JOINS):
        lands = Components(vehicle_cells(trial.context))
        sizes = lands.total(trial.sheet.drivable & ~given_up)
        largest, *others = np.argsort(-sizes, kind="stable")[:2].tolist()
        if mender.budget.is_spent or not others or sizes[others[0]] < min_cells:
            break
        remedy = Connect(middle_cell(lands.cells(others[0])), [middle_cell(lands.cells(largest))], vehicle_cells)
        joined = mender.connect(trial, remedy, "start-unreachable")
        if joined:
            trial = joined
        else:
            given_up |= lands.labels == others[0]
    return trial


def _seat(trial: Trial, cells: list[Cell]) -> Trial:
    """Starts on these cells, with their resources. The author's starts get theirs too, if they have none near."""
    added = add_dots(trial, AddDots(START, [np.array([cell]) for cell in cells]))
    seated = trial.apply(*added)
    context = trial.context
    authors = context.distinct(context.standing)
    travels = context.ground.travel_to_nearest(authors, trial.sheet.resources)
    authors = [
        start for start, travel in zip(authors, travels, strict=True) if travel > context.thresholds.oil_reach_cells
    ]
    places = {*cells, *((start.x, start.y) for start in authors)}
    safe = home_resources(seated.context, [start for start in seated.sheet.starts if (start.x, start.y) in places])
    dots = add_dots(seated, AddDots(safe.name, [*safe.choices] * HOME_RESOURCES))
    noun = safe.name.lower()
    action = f"Added a start with its own {noun}" if dots else "Added a start"
    # Each start is listed with its resources as one change.
    bases = [Edit(action, edit.cell, dict(edit.paint), keeps_pins=False) for edit in added]
    bases += [Edit(f"Added {noun} to the start", trial.sheet.cell_under(start), {}) for start in authors]
    for dot in dots:
        nearest = min(bases, key=lambda base: math.dist(base.cell, dot.cell))
        nearest.paint.update(dot.paint)
    trial = trial.apply(*(base for base in bases if base.paint), rule=RULE)
    contested = add_dots(trial, AddDots(safe.name, _contested_cells(trial, safe.name)))
    return trial.apply(*(replace(edit, action=f"Added contested {noun}") for edit in contested), rule="oil-short")


def _contested_cells(trial: Trial, name: str) -> list[Ints]:
    """Cells that no team has a clear claim on, and that leave their shares even: one a start, or half that."""
    context = trial.context
    sheet = trial.sheet
    starts = context.standing
    ground = context.ground
    sites = room_for(open_sites(context, name), 3) & free_cells(trial) & ~sheet.mask("rail")
    teams = [[start for start in team if start in starts] for team in sheet.teams.values()]
    teams = [team for team in teams if team]
    cells = cells_of(sites & trial.painted_part & ground.reach(starts))
    searches = [ground.search(team) for team in teams]
    if len(searches) < 2 or not len(cells):
        return []
    travel = np.array([values_at(search.distance, cells) for search in searches])
    contested = np.flatnonzero(resource_claims(travel).max(axis=0) <= MAX_CONTESTED_CLAIM)
    contested = contested[:: len(contested) // MAX_CONTESTED_SITES + 1]
    if not len(contested):
        return []
    cells = cells[contested]
    near = travel[:, contested].min(axis=0)
    site_cost = REMOTENESS_WEIGHT * near / near.min() + ROAD_WEIGHT * values_at(sheet.mask("road"), cells)
    xs, ys = trial.images(cells)
    claims = resource_claims(np.array([search.distance[ys, xs] for search in searches])).sum(axis=1)  # [team, cell]
    to_placed = np.array([[ground.travel(search, item) for item in sheet.resources] for search in searches])
    held = resource_claims(to_placed).sum(axis=1)
    sizes = [len(team) for team in teams]
    held -= HOME_RESOURCES * (np.array(sizes) - min(sizes))  # a larger team has more

    def best_beside(others: list[int]) -> int:
        """The site that leaves the shares most even beside these, and is not close to one of them."""
        shares = (held + claims[:, others].sum(axis=1))[:, None] + claims
        gaps = np.hypot(xs[:, others, None] - cells[:, 0], ys[:, others, None] - cells[:, 1])
        crowding = 1 - np.minimum(gaps.min(axis=(0, 1), initial=np.inf) / near, 1)
        cost = shares.std(axis=0) + CROWDING_WEIGHT * crowding + site_cost
        return int(cost.round(6).argmin())

    # Where the starts form a chain and no ring, those at its ends have one neighbour, so fewer may be more even.
    for count in (math.ceil(len(starts) / len(xs) / share) for share in (1, 2)):
        chosen: list[int] = []
        for _ in range(CONTESTED_SWEEPS * count):  # coordinate descent: the oldest choice is made again
            kept = chosen[1:] if len(chosen) == count else chosen
            chosen = [*kept, best_beside(kept)]
        if spread_percent(held + claims[:, chosen].sum(axis=1)) <= MAX_RESOURCE_SPREAD_PERCENT:
            return [cells[[index]] for index in chosen]
    return []
