"""Gives a painting its players: its lands joined, fair starts, and their resources."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from maptools.errors import InputError
from maptools.game.model import START
from maptools.grid.arrays import Mask, values_at
from maptools.grid.components import Components
from maptools.grid.distance import distance_to
from maptools.options.kinds import Teams
from maptools.repaint.dots import clear_of_edge, dot_entries, free_cells
from maptools.repaint.lands import find_prize, join_lands
from maptools.repaint.resources import oil_for, plan_resources
from maptools.repaint.search import Mender, worse_rules
from maptools.repaint.start_sites import Seating, choose_sites
from maptools.repaint.strokes import StrokedCanvas
from maptools.repaint.trial import Edit, Trial
from maptools.rules.reach import vehicle_cells
from maptools.rules.sites import base_sites, open_sites

MIN_LAND_SHARE = 1 / 4  # of the largest land: one of this size is part of the map, and is joined to it
EDGE_MARGIN_CELLS = 9  # a start keeps as far from a bridge or a ramp
MAX_EDGE_MARGIN_SHARE = 1 / 8  # of the shorter side
LAYOUT_RULES = ("unfair", "wall-leaks")  # the warnings that another choice of starts may avoid
# Layouts that are put to the ruler. Each takes a search of the map for every start, so a large, crowded map gets fewer.
MIN_LAYOUTS = 2
MAX_LAYOUTS = 4
MAX_SEARCHED_CELLS = 16 * 256**2


@dataclass(frozen=True)
class Skirmish:
    """What is asked for. `canvas_for` gives the canvas, with its teams, on which the players start at these cells."""

    players: int
    oil: int | None
    teams: Teams
    canvas_for: Callable[[list[list[int]]], StrokedCanvas]


def add_players(trial: Trial, skirmish: Skirmish, mender: Mender) -> Trial:
    """The trial with the skirmish's starts and resources, if there is room. Any that it has already stay.

    One that has its starts and some resources is left as it is, unless a number of resources is asked for.
    """
    sheet = trial.sheet
    players = skirmish.players
    lacking = players - len(sheet.starts)
    copies = trial.mirror.copies
    if not 2 <= players <= sheet.game.limits.max_players:
        raise InputError(f"--players must be from 2 to {sheet.game.limits.max_players}, not {players}")
    if lacking < 0:
        raise InputError(f"the map has {len(sheet.starts)} starts, which is more than --players; erase some dots first")
    if lacking % copies:
        raise InputError(f"the mirror makes {copies} of every start, so it cannot add {lacking}; change --players")
    if lacking and not dot_entries(trial.canvas.palette, START):
        raise InputError(f"the palette {trial.canvas.palette.name} has no colour for start")
    oil = oil_for(sheet, skirmish.oil)
    if not lacking and sheet.resources and skirmish.oil is None:
        return trial
    sound = mender.mend_all(trial, warnings=False)
    prize = find_prize(sound)
    joined = join_lands(mender, trial, sound, prize, MIN_LAND_SHARE)
    if not lacking:
        supplied = joined.apply(*plan_resources(joined, oil, prize))
        return joined if any(worse_rules(joined, supplied)) else supplied

    margin = min(EDGE_MARGIN_CELLS, int(MAX_EDGE_MARGIN_SHARE * min(sheet.shape)))
    by_crossings = distance_to(joined.sheet.painted("bridge", "ramp")) < margin
    sites = clear_of_edge(joined, base_sites(joined.context) & ~prize & ~by_crossings, margin)
    seated = _best_seating(mender, joined, sites, prize, skirmish)
    if not seated:  # on a cramped map the smaller lands are needed too, and the bases may have to be cleared
        joined = join_lands(mender, trial, sound, prize, min_share=0)
        for margin_cells in (margin, 0):
            sites = clear_of_edge(joined, open_sites(joined.context, START), margin_cells)
            seated = seated or _best_seating(mender, joined, sites, prize, skirmish)
    if seated:
        return seated
    # Mending the warnings may yet open some room, which a second run would otherwise find.
    mended = mender.mend_all(sound)
    return sound if mended is sound else add_players(mended, skirmish, mender)


def _best_seating(mender: Mender, trial: Trial, sites: Mask, prize: Mask, skirmish: Skirmish) -> Trial | None:
    """Of the best few layouts, the first that the ruler likes, or else the least faulty. None gains an error."""
    mender.budget.begin("choosing starts")
    lands = Components(vehicle_cells(trial.context))
    largest = lands.total(trial.sheet.drivable).argmax()
    home = trial.mirror.spread(lands.labels == largest) & lands.mask
    sites = sites & free_cells(trial) & trial.painted_part
    lacking = skirmish.players - len(trial.sheet.starts)
    seatings = choose_sites(trial.context, home, sites, prize, lacking // trial.mirror.copies, skirmish.teams)
    affordable = MAX_SEARCHED_CELLS // (lacking * home.size)
    best = None
    fewest = (math.inf, math.inf)
    for tried, seating in enumerate(seatings[: np.clip(affordable, MIN_LAYOUTS, MAX_LAYOUTS)]):
        if tried and mender.budget.is_spent:
            break
        mender.budget.count_trial(trial.sheet)
        seated = mender.mend_all(_seat(trial, seating, skirmish), warnings=False)
        seated = seated.apply(*plan_resources(seated, oil_for(trial.sheet, skirmish.oil), prize))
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


def _seat(trial: Trial, seating: Seating, skirmish: Skirmish) -> Trial:
    entry = dot_entries(trial.canvas.palette, START)[0]
    sources = values_at(trial.canvas.cells, np.array(seating.dots)).tolist()
    edits = [
        Edit("Added a start", cell, {source: entry}, keeps_pins=False)
        for cell, source in zip(seating.dots, sources, strict=True)
    ]
    return replace(trial.apply(*edits, rule="starts-too-few"), canvas=skirmish.canvas_for(seating.places))
