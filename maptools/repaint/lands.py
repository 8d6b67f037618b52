"""Joins a painting's lands for a skirmish: the large ones to each other, each to the middle, and all by two ways."""

import math
from itertools import combinations

import numpy as np

from maptools.grid.arrays import Cell, Floats, Mask, Shape, cells_of, dilate_octagon, middle_cell
from maptools.grid.components import Components
from maptools.grid.distance import distance_to, room_for
from maptools.repaint.search import Mender
from maptools.repaint.trial import LAYOUT, Trial
from maptools.rules.reach import vehicle_cells
from maptools.rules.remedies import Connect
from maptools.rules.sites import MIN_HOME_CELLS

MAX_JOINS = 16
PRIZE_GATES_CELLS = (7, 13)  # the middle is enclosed if a square of one of these sides cannot leave it
MAX_PRIZE_SHARE = 1 / 4  # of the drivable cells
# These are shares of the map's side.
MAX_PRIZE_OFFSET_SHARE = 0.15  # the mean distance of its cells from the map's middle
MAX_CENTRAL_OFFSET_SHARE = 0.06  # likewise of a crossing, which then gets another on each flank
CROSSING_SPACING_SHARE = 1 / 5  # between a crossing and the one that doubles it
SPOKE_SPACING_SHARE = 1 / 24  # between those that lead to the middle
MAX_EXTRA_CROSSING_SHARE = 1 / 3  # the length of a crossing that the map can do without


def find_prize(trial: Trial) -> Mask:
    """The island, basin or plateau in the middle of the map, if there is one and nobody starts on it."""
    sheet = trial.sheet
    offsets = _offsets(sheet.shape)
    for gate in PRIZE_GATES_CELLS:
        areas = Components(room_for(sheet.drivable, gate))
        mean_offsets = areas.total(offsets)[1:] / areas.sizes[1:]
        if mean_offsets.min(initial=1) > MAX_PRIZE_OFFSET_SHARE:
            continue
        core = trial.mirror.spread(areas.labels == 1 + mean_offsets.round(6).argmin())
        prize = dilate_octagon(core, gate // 2) & sheet.drivable
        is_small = prize.sum() <= MAX_PRIZE_SHARE * sheet.drivable.sum()
        if is_small and not (prize & sheet.mask_under(sheet.starts)).any():
            return prize
    return np.zeros(sheet.shape, bool)


def join_lands(mender: Mender, painted: Trial, trial: Trial, prize: Mask, min_share: float) -> Trial:
    """Join the lands of `painted` that have this share of the largest one's cells. `trial` is that painting, mended.

    This comes before the starts are chosen, since the crossings decide who reaches what first.
    """
    mender.budget.begin("joining lands")
    before = vehicle_cells(painted.context)
    lands = Components(before)
    sizes = lands.total(painted.sheet.drivable)
    large = [land for land in np.argsort(-sizes, kind="stable")[:MAX_JOINS].tolist() if sizes[land]]
    min_cells = min(max(min_share * sizes.max(), MIN_HOME_CELLS), sizes.max())
    places = [middle_cell(lands.cells(land)) for land in large if sizes[land] >= min_cells]

    if prize.any():
        middle = middle_cell(cells_of(prize))
        for place in places:
            # Each land gets a way of its own, so those that lead to other lands are shut.
            laid = Components(vehicle_cells(trial.context) & ~before)
            is_own = laid.touching(lands.labels == lands.labels[place[::-1]])
            is_spoke = laid.touching(lands.labels == lands.labels[middle[::-1]])
            trial = _add_crossing(mender, trial, place, middle, laid.select(~(is_own & is_spoke)), SPOKE_SPACING_SHARE)
    for place in places[1:]:
        joined = Components(vehicle_cells(trial.context)).labels
        if joined[place[::-1]] != joined[places[0][::-1]]:
            trial = mender.connect(trial, Connect(place, places[:1], vehicle_cells), "start-unreachable") or trial

    places += [trial.context.ground.entry_cells(start)[0] for start in trial.context.standing]
    if prize.any():
        places.append(middle)
    return _double_crossings(mender, trial, before, places)


def _double_crossings(mender: Mender, trial: Trial, before: Mask, places: list[Cell]) -> Trial:
    """A second way round each crossing that alone joins two of the places. `before` are the open cells as painted."""
    open_cells = vehicle_cells(trial.context)
    crossings = Components(open_cells & ~before)
    joined = Components(open_cells).labels
    pairs = [(a, b) for a, b in combinations(places, 2) if joined[a[::-1]] == joined[b[::-1]] != 0]
    pairs.sort(key=lambda pair: math.dist(*pair))
    offsets = _offsets(before.shape)
    for number in np.argsort(-crossings.sizes[1:], kind="stable")[:MAX_JOINS] + 1:
        shut = crossings.labels == number
        lands = Components(vehicle_cells(trial.context) & ~shut).labels
        parted = [(a, b) for a, b in pairs if 0 != lands[a[::-1]] != lands[b[::-1]] != 0]
        if not parted:
            continue
        trial = _add_crossing(mender, trial, *parted[0], shut, CROSSING_SPACING_SHARE)
        if offsets[shut].mean() <= MAX_CENTRAL_OFFSET_SHARE:  # one flank alone would be lopsided
            both = vehicle_cells(trial.context) & ~before
            trial = _add_crossing(mender, trial, *parted[0], both, CROSSING_SPACING_SHARE)
    return trial


def _offsets(shape: Shape) -> Floats:
    """Each cell's distance from the map's middle, as a share of the map's side."""
    ys, xs = np.indices(shape)
    middle_y, middle_x = np.subtract(shape, 1) / 2
    side = math.sqrt(xs.size)
    return np.asarray(np.hypot(xs - middle_x, ys - middle_y) / side)


def _add_crossing(mender: Mender, trial: Trial, origin: Cell, goal: Cell, shut: Mask, spacing_share: float) -> Trial:
    """The trial with a way between two cells that does without the `shut` ones, unless that would be very long."""
    lands = Components(vehicle_cells(trial.context) & ~shut)
    ends = {lands.labels[y, x] for x, y in (origin, goal)}
    if len(ends) == 1:
        return trial
    side = math.sqrt(shut.size)
    from_shut = distance_to(trial.mirror.spread(shut))
    furthest = lands.maximum(from_shut)[list(ends)].min()  # a small land must keep its far side free
    avoided = from_shut < min(spacing_share * side, furthest)
    remedy = Connect(origin, [goal], lambda context: vehicle_cells(context) & ~shut)
    joined = mender.connect(trial, remedy, LAYOUT, avoided)
    if not joined:
        return trial
    painted_cells = np.count_nonzero(joined.strokes != trial.strokes)
    length = painted_cells / trial.context.thresholds.choke_width_cells
    return joined if length <= MAX_EXTRA_CROSSING_SHARE * side else trial
