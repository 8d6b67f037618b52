"""Joins two lands: the cheapest way is cut into crossings, and each is paved according to what it crosses."""

from collections.abc import Callable, Iterator
from itertools import islice, product

import numpy as np

from maptools.grid.arrays import Cell, Ints, Mask, as_cell, halfway_cell, values_at, window
from maptools.grid.components import Components
from maptools.grid.distance import nearest, room_for
from maptools.repaint.bridges import decks_near, keeps_decks, obstacle_to, paint_deck
from maptools.repaint.budget import Budget
from maptools.repaint.cheapest_way import cheapest_way
from maptools.repaint.trial import Edit, Paint, Trial
from maptools.rules.high_ground import ramp_length
from maptools.rules.remedies import Connect

MAX_REROUTES = 3
MAX_DECKS = 3  # that are tried at one crossing
DECK_SLACK_CELLS = 6  # how much longer than its crossing a deck may be
LANDING_CELLS = 2  # of level ground at each end of a ramp


def connect(
    trial: Trial, remedy: Connect, rule: str, is_harmless: Callable[[Trial], bool], budget: Budget, avoided: Mask | None
) -> Trial | None:
    """The trial with the remedy's cells joined, or None.

    The way keeps off the barriers in `avoided` if it can, and off any crossing that no paving has opened.
    """

    def joins(trial: Trial, origin: Cell, *goals: Cell) -> bool:
        labels = Components(trial.context.shared(remedy.open_cells)).labels
        land = labels[origin[::-1]]
        return land != 0 and any(labels[y, x] == land for x, y in goals)

    avoided = np.zeros(trial.sheet.shape, bool) if avoided is None else avoided.copy()
    for _ in range(1 + MAX_REROUTES):
        if budget.is_spent:
            break
        budget.count_way()
        open_cells = trial.context.shared(remedy.open_cells)
        way = cheapest_way(trial, open_cells, remedy.origin, remedy.goals, avoided, widen_only=remedy.widen_only)
        paved = trial
        for crossing in _split(way, open_cells):
            if budget.is_spent:
                return None
            if joins(paved, crossing[0], crossing[-1]):  # by the mirror image of an earlier one
                continue
            cells = _turn_into_painted_part(trial, crossing, remedy, avoided)
            first, *_, last = cells
            tries = (paved.apply(edit, rule=rule) for edit in _pavings(paved, np.array(cells)) if edit.paint)
            joining = (new for new in tries if is_harmless(new) and joins(new, first, last))
            opened = _widest(joining, paved, remedy, (first, last))
            if not opened:
                for x, y in crossing + cells:
                    avoided[window(x, y, 2)] = True
                break
            paved = opened
            if joins(paved, remedy.origin, *remedy.goals):
                return paved
        else:  # one crossing has shut another, so the way goes on from here
            trial = paved
    return None


def _widest(pavings: Iterator[Trial], before: Trial, remedy: Connect, ends: tuple[Cell, Cell]) -> Trial | None:
    """The first paving that is as wide as a way should be, or else the first of the widest."""
    lands = Components(before.context.shared(remedy.open_cells))
    # When a way is being widened, its open cells are those that have the room already.
    wanted = 1 if remedy.widen_only else max(before.context.thresholds.choke_width_cells, 1)

    def has_room(paving: Trial, width: int) -> bool:
        """Whether a square gets from one end's land to the other's. A land that cannot hold it asks for no way."""
        ways = Components(room_for(paving.context.shared(remedy.open_cells), width))
        fits = room_for(lands.mask, width)
        here, there = (ways.total(fits & (lands.labels == lands.labels[y, x]))[1:] > 0 for x, y in ends)
        return bool((here & there).any() or not (here.any() and there.any()))

    best = None
    best_width = 0
    for paving in pavings:
        while best_width < wanted and has_room(paving, best_width + 1):
            best = paving
            best_width += 1
        if best_width >= wanted:
            break
    return best


def _split(way: list[Cell], open_cells: Mask) -> Iterator[list[Cell]]:
    """The stretches that lead from one land to the next, with a cell of each. Short cuts within a land are left out."""
    labels = Components(open_cells).labels
    lands = [int(labels[y, x]) for x, y in way]
    last_in = {land: index for index, land in enumerate(lands)}
    leaves = last_in[lands[0]]
    for index in range(len(way)):
        if index > leaves and lands[index]:
            yield way[leaves : index + 1]
            leaves = last_in[lands[index]]


def _turn_into_painted_part(trial: Trial, crossing: list[Cell], remedy: Connect, avoided: Mask) -> list[Cell]:
    """The same crossing where decks and ramps lie along the grid, which a mirror's inexact copies do not."""
    if not trial.mirror.slack_cells:
        return crossing
    open_cells = trial.context.shared(remedy.open_cells)
    xs, ys = trial.images(np.array(crossing))
    copy = trial.painted_part[ys, xs].sum(axis=1).argmax()
    if not copy:
        return crossing

    def turn_end(index: int) -> Cell:
        """Onto the end's own step, since an image may fall on the rim or just past it."""
        x, y = crossing[index]
        steps = trial.sheet.steps
        rows, columns = nearest(open_cells & (steps == steps[y, x]))
        image = (ys[copy, index], xs[copy, index])
        return int(columns[image]), int(rows[image])

    first = turn_end(0)
    last = turn_end(-1)
    # A slanting copy's rim may be a cell thinner, which would draw the way out of the wedge again.
    avoided = avoided | ~(open_cells | trial.painted_part)
    way = cheapest_way(trial, open_cells, first, [last], avoided, widen_only=remedy.widen_only)
    return next(_split(way, open_cells), crossing)


def _pavings(trial: Trial, cells: Ints) -> Iterator[Edit]:
    """The ways to open a crossing, which is rows of (x, y), as a painter would prefer them."""
    sheet = trial.sheet
    first, last = values_at(sheet.steps, cells[[0, -1]]).tolist()
    if first != last:
        yield from _ramps(trial, cells if first > last else cells[::-1])
        return
    wet = _is_wet(trial, cells)
    middle = halfway_cell(cells)
    if wet.any() and not first:
        yield from islice(_bridges(trial, cells, wet), MAX_DECKS)
    action = "Laid a causeway" if wet.any() else "Cut a pass"
    least = trial.context.thresholds.choke_width_cells // 2
    for reach in (least, least + 1):
        for stretch in (cells[1:-1], cells):
            yield Edit(action, middle, _level(trial, _brush(stretch, reach), first, middle))


def _bridges(trial: Trial, cells: Ints, wet: Mask) -> Iterator[Edit]:
    """Decks over the `wet` cells of a crossing, with a pass through the rest of it."""
    if None in (trial.terrain_entry("bridge"), trial.terrain_entry("road")):
        return
    middle = halfway_cell(cells[wet])
    gap = trial.sheet.painted("water", "lava", "bridge")
    across, down = np.ptp(cells, axis=0)
    dry = trial.on_map(_brush(cells[1:-1][~wet[1:-1]], 1))
    passes = _level(trial, dry[~_is_wet(trial, dry)], 0, middle)
    action = "Laid a bridge"
    width = trial.context.thresholds.bridge_least_width_cells
    if not keeps_decks(trial):
        action = "Laid a causeway"
        width += 1  # a slanting copy is narrower
    for deck in decks_near(trial, gap, middle, [down > across], width):
        if deck.length <= wet.sum() + DECK_SLACK_CELLS and not obstacle_to(trial, deck):
            yield Edit(action, deck.middle, passes | paint_deck(trial, deck))


def _ramps(trial: Trial, cells: Ints) -> Iterator[Edit]:
    """Straight ramps where a crossing, which starts at its upper end, leaves the high ground.

    One projects from the rim, or is cut into it. The rest of the crossing is levelled to the ramp's head and foot.
    """
    sheet = trial.sheet
    steps = values_at(sheet.steps, cells)
    high = int(steps[0])
    low = int(steps[-1])
    ramp = trial.terrain_entry("ramp")
    if ramp is None:
        return
    below = int((steps != high).argmax())
    origin = cells[below]  # the first cell off the high ground
    downhill = origin - cells[below - 1]
    place = as_cell(origin)
    shortest = ramp_length(sheet, (high - low) * sheet.game.ground.step_levels)

    def band(start: int, stop: int, reach: int) -> Ints:
        """The cells from `start` to `stop` cells downhill of the origin, and within `reach` to either side."""
        offsets = np.array(list(product(range(start, stop), range(-reach, reach + 1))))
        return np.asarray(origin + offsets[:, :1] * downhill + offsets[:, 1:] * downhill[::-1])

    def lay(head: int, length: int, reach: int, beyond: Ints) -> Paint:
        """A ramp with a landing at each end. `beyond` is the rest of the way, to be levelled with its foot."""
        foot = head + length
        upper = np.concatenate([_brush(cells[1:below], 1), band(head - LANDING_CELLS, head, reach)])
        lower = np.concatenate([_brush(beyond, 1), band(head, foot + LANDING_CELLS, reach)])
        sides = trial.on_map(band(head, foot, reach + 1))
        beside = set(values_at(trial.canvas.cells, sides).tolist())
        raised = _level(trial, upper[(upper - origin) @ downhill < head], high, place)
        paint = {index: entry for index, entry in raised.items() if index not in beside}
        # A ramp's side would be a cliff above water, so it gets a bank.
        banks = sides[_is_wet(trial, sides)], trial.ground_entry(low, place)
        return paint | _level(trial, lower, low, place) | trial.paint(banks, (band(head, foot, reach), ramp))

    rest = cells[below - 1 :]
    wet = _is_wet(trial, rest)
    if not low and wet.sum() > LANDING_CELLS:  # the ramp comes down to a bridge
        # Road with high ground on both its sides would lie on that, so the landing is wider than the deck.
        landing = trial.paint((band(-LANDING_CELLS - 1, 0, reach=2), trial.ground_entry(0, place)))
        length = shortest + 1
        inland = lay(head=-LANDING_CELLS - 1 - length, length=length, reach=1, beyond=cells[:0])
        cut = Edit("Laid a ramp", place, inland | landing)
        for bridge in islice(_bridges(trial.apply(cut), rest, wet), 1):
            yield Edit(bridge.action.replace("Laid", "Laid a ramp and"), bridge.cell, cut.paint | bridge.paint)
    action = "Laid a ramp and a causeway" if wet.sum() > LANDING_CELLS and not low else "Laid a ramp"
    for length, reach in ((shortest + 1, 1), (shortest + 3, 2)):
        for head in (0, -length):  # projecting, then cut in
            yield Edit(action, place, lay(head, length, reach, cells[below + 1 : -1]))


def _is_wet(trial: Trial, cells: Ints) -> Mask:
    """Which of these rows of (x, y) are water or lava."""
    return trial.sheet.game.mask(values_at(trial.sheet.paint, cells), "water", "lava")


def _level(trial: Trial, cells: Ints, step: int, near: Cell) -> Paint:
    """Paint that makes these rows of (x, y) drivable ground on a step: road over water, and open ground elsewhere.

    The rim of high ground is a cliff, so on a step the paint reaches one cell further over any lower ground.
    """
    sheet = trial.sheet
    ground = trial.ground_entry(step, near)
    cells = trial.on_map(cells)
    xs, ys = cells.T
    unfit = cells[~sheet.drivable[ys, xs] | (sheet.steps[ys, xs] != step)]
    if not step:
        return trial.paint((unfit, ground), (cells[_is_wet(trial, cells)], trial.terrain_entry("road")))
    rim = trial.on_map(_brush(cells, 1))
    xs, ys = rim.T
    is_lower = (sheet.steps[ys, xs] < step) & ~sheet.ramps[ys, xs] & ~sheet.game.mask(sheet.paint[ys, xs], "mountain")
    return trial.paint((unfit, ground), (rim[is_lower], ground))


def _brush(cells: Ints, reach: int) -> Ints:
    """The cells within a square brush of these rows of (x, y), some of them more than once."""
    offsets = np.array(list(product(range(-reach, reach + 1), repeat=2)))
    return np.asarray((cells[:, None] + offsets).reshape(-1, 2))
