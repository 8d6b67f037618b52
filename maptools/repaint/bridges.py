"""Legal bridges: a deck with its approaches, for the studio's tool and for `mend`."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from maptools.errors import InputError
from maptools.grid.arrays import (
    Cell,
    Ints,
    Mask,
    Window,
    as_cell,
    bounding_window,
    cells_of,
    dilate,
    halfway_cell,
    line_cells,
    mask_of,
    values_at,
)
from maptools.grid.components import Components
from maptools.repaint.trial import Edit, Paint, Trial
from maptools.rules.bridges import Decks
from maptools.rules.context import RuleContext
from maptools.rules.pins import ground_name

DRAWN_APPROACH_CELLS = 3
MENDED_APPROACH_CELLS = 2
SHIFTS_CELLS = (0, -1, 1, -2, 2, -3, 3, -4, 4)
# What one bridge spans, most likely first. An old deck in the way becomes part of the new one.
SPANS = ("water", "lava", "mountain", "rock")
# A faulty deck is rebuilt only if that takes no more paint than this, or it was hardly meant as that bridge.
REBUILD_CELLS_A_CELL = 2
REBUILD_EXTRA_CELLS = 24
MIN_SPANNED_SHARE = 0.2  # of its outline; one that meets less water or rock than this lies on land


class Deck(NamedTuple):
    """A rectangle of rows and columns of the map, or of its transpose when the deck runs from north to south."""

    upright: bool
    top: int
    width: int
    first: int
    end: int

    @property
    def length(self) -> int:
        return self.end - self.first

    def cells(self, beyond: int = 0) -> Ints:
        """Rows of (x, y): the deck's own or, given `beyond`, those that lie that many cells past its two ends."""
        along = (self.first - beyond, self.end - 1 + beyond) if beyond else range(self.first, self.end)
        cells = np.array(list(product(along, range(self.top, self.top + self.width))))
        return cells[:, ::-1] if self.upright else cells

    @property
    def middle(self) -> Cell:
        along = (self.first + self.end) // 2
        across = self.top + self.width // 2
        return (across, along) if self.upright else (along, across)


def lay_bridge(trial: Trial, start: Cell, end: Cell, width: int) -> Paint:
    """The studio's tool: a bridge near a drag or, after a click, over the shortest way across."""
    for name in ("bridge", "road"):
        if trial.terrain_entry(name) is None:
            raise InputError(f"No bridge can be painted, as the palette has no colour for {name}.")
    gap, middle = _gap_between(trial, start, end)
    across, down = abs(np.subtract(end, start)).tolist()
    is_drag = max(across, down) > 1
    ways = (down > across,) if is_drag else (False, True)
    limits = trial.context.thresholds
    causes = []
    width = min(max(width, limits.bridge_least_width_cells), limits.bridge_most_width_cells)
    for deck in decks_near(trial, gap, middle, ways, width):
        cause = obstacle_to(trial, deck)
        if cause:
            causes.append(cause)
            continue
        if not keeps_decks(trial):
            return _paint_causeway(trial, deck, gap)
        paint = paint_deck(trial, deck, DRAWN_APPROACH_CELLS)
        decks = Decks(trial.apply(Edit("", middle, paint)).context)
        numbers = values_at(decks.patches.labels, deck.cells())
        if numbers.all() and decks.sound[numbers].all():
            return paint
        causes.append("it would have nothing to span on one side" if numbers.all() else "a stamp lies over it")
    cause = causes[0] if causes else "there is no land on the far side before the map's edge"
    raise InputError(f"No legal bridge fits here: {cause}.")


def keeps_decks(trial: Trial) -> bool:
    """A mirror that turns copies off the grid makes every deck a road, which may have any shape."""
    return trial.mirror.distinct_copies == 1


def _paint_causeway(trial: Trial, deck: Deck, gap: Mask) -> Paint:
    """Road for a deck and its approaches, in any wedge of a radial map.

    It goes on each cell of the painted wedge that is turned onto them. Turning their own cells back would leave holes.
    """
    sheet = trial.sheet
    cells = np.concatenate([deck.cells(beyond) for beyond in range(DRAWN_APPROACH_CELLS + 1)])
    wanted = mask_of(trial.on_map(cells), sheet.shape)
    is_level = gap | (sheet.drivable & (sheet.steps == 0) & ~sheet.ramps)
    wedge = cells_of(trial.painted_part & is_level)
    xs, ys = trial.images(wedge)
    return trial.paint((wedge[wanted[ys, xs].any(axis=0)], trial.terrain_entry("road")))


def _spannable(context: RuleContext) -> list[Mask]:
    """For each of `SPANS`, its cells and those of the decks."""
    return [context.sheet.painted(name, "bridge") | context.shared(Decks).patches.mask for name in SPANS]


def _gap_between(trial: Trial, start: Cell, end: Cell) -> tuple[Mask, Cell]:
    """Everything of the kind that the drag crosses, and the middle of the crossing."""
    ends = np.clip([start, end], 0, (trial.sheet.width - 1, trial.sheet.height - 1))
    drag = line_cells(*ends)
    for gap in trial.context.shared(_spannable):
        crossing = drag[values_at(gap, drag)]
        if len(crossing):
            return gap, halfway_cell(crossing)
    raise InputError("There is nothing to bridge here. Drag across water, a ford, lava, rock or a mountain.")


def decks_near(trial: Trial, gap: Mask, middle: Cell, ways: Sequence[bool], width: int) -> Iterator[Deck]:
    """Decks over a gap, nearest first. `ways` are the values that `Deck.upright` may have.

    A deck that meets its own mirror image may have to move, or change its width, so a second width is offered.
    """
    limits = trial.context.thresholds
    least = limits.bridge_least_width_cells
    most = limits.bridge_most_width_cells
    widths = [other for other in (width, width + 1, width - 1) if least <= other <= most][:2]
    for shift, wide in product(SHIFTS_CELLS, widths):
        found = (_span(gap, middle, upright, shift, wide, limits.bridge_least_length_cells) for upright in ways)
        shortest = min(filter(None, found), key=lambda deck: deck.length, default=None)
        if shortest:
            yield shortest


def _span(gap: Mask, middle: Cell, upright: bool, shift: int, width: int, min_length: int) -> Deck | None:
    """The deck that reaches dry land across its whole width at both ends, if the map has that much."""
    along, beside = middle
    if upright:
        along, beside = beside, along
        gap = gap.T
    top = beside + shift - width // 2
    if top < 0 or top + width > gap.shape[0]:
        return None
    dry: Ints = np.flatnonzero(~gap[top : top + width].any(axis=0))
    before = dry[dry < along]
    after = dry[dry > along]
    if not len(before) or not len(after):
        return None
    first = int(before[-1]) + 1
    end = int(after[0])
    lacking = max(min_length - (end - first), 0)
    first -= lacking // 2
    end += (lacking + 1) // 2
    return Deck(upright, top, width, first, end) if first > 0 and end < gap.shape[1] else None


def obstacle_to(trial: Trial, deck: Deck, replaced: Ints | None = None) -> str:
    """Why this deck would break a rule, as far as can be told without converting the map; empty if it would not.

    `replaced` are the rows of (x, y) of an old deck that is erased for it.
    """
    sheet = trial.sheet
    context = trial.context
    sources = trial.canvas.cells
    cells = deck.cells()
    ends = deck.cells(beyond=1)
    for x, y in ends.tolist():
        if sheet.steps[y, x] or sheet.ramps[y, x]:
            return f"its end at {context.at((x, y))} is on high ground, and a deck lies level with the plain"
    for x, y in cells[values_at(trial.dots, cells)].tolist():
        return f"the dot at {context.at((x, y))} is in its way"
    area = bounding_window(cells, margin=context.thresholds.bridge_most_width_cells + 1)
    own = mask_of(cells, sheet.shape, area)
    images = np.isin(sources[area], sources[area][own])
    others = sheet.game.mask(sheet.paint[area], "bridge")
    if replaced is not None:
        others &= ~np.isin(sources[area], values_at(sources, replaced))
    for neighbour, mask in (("its own mirror image", images), ("another bridge", images | others)):
        pieces = Components(mask)
        number = pieces.labels[own][0]
        rows, columns = pieces.window(number)
        width = (columns.stop - columns.start) if deck.upright else (rows.stop - rows.start)
        is_rectangle = (pieces.labels[rows, columns] == number).all()
        if keeps_decks(trial) and (not is_rectangle or width > context.thresholds.bridge_most_width_cells):
            return f"it would run into {neighbour}"
    for x, y in ends[values_at(sheet.cliffs, ends) & sheet.is_dem].tolist():
        return f"its end at {context.at((x, y))} is on {ground_name(sheet, x, y)}"
    return ""


def paint_deck(trial: Trial, deck: Deck, approach_cells: int = MENDED_APPROACH_CELLS) -> Paint:
    """The deck, and road at its ends. Past the first cell, which the rules need, road goes only on the open plain."""
    sheet = trial.sheet
    layers = []
    for beyond in range(1, approach_cells + 1):
        cells = trial.on_map(deck.cells(beyond))
        xs, ys = cells.T
        wanted = ~sheet.game.mask(sheet.paint[ys, xs], "road", "bridge", "barricade")
        if beyond > 1:
            wanted &= sheet.drivable[ys, xs] & (sheet.steps[ys, xs] == 0) & ~sheet.ramps[ys, xs]
        layers.append((cells[wanted], trial.terrain_entry("road")))
    cells = deck.cells()
    layers.append((cells, trial.terrain_entry("bridge")))
    # A barricade across an old deck shuts the whole width of the new one.
    xs, ys = cells.T
    along = int(deck.upright)
    barred = sheet.game.mask(sheet.paint[ys, xs], "barricade") & trial.context.shared(Decks).patches.mask[ys, xs]
    for cell in cells[barred]:
        full_width = cells[cells[:, along] == cell[along]]
        layers.append((full_width, int(trial.entries[cell[1], cell[0]])))
    return trial.paint(*layers)


def rebuild_bridge(trial: Trial, cells: Ints) -> list[Edit]:
    """Legal decks that could replace the faulty one on these rows of (x, y), with the least paint first."""
    area = bounding_window(cells, margin=2)
    old = mask_of(cells, trial.sheet.shape, area)
    outline = dilate(old) & ~old
    gap = max(trial.context.shared(_spannable), key=lambda gap: np.count_nonzero(gap[area] & outline))
    if gap[area][outline].sum() < MIN_SPANNED_SHARE * outline.sum() or trial.terrain_entry("bridge") is None:
        return []
    edits = []
    most = REBUILD_CELLS_A_CELL * len(cells) + REBUILD_EXTRA_CELLS
    for deck in _decks_in_place_of(trial, cells, gap):
        if deck.length * deck.width - len(cells) > most or obstacle_to(trial, deck, cells):
            continue
        paint = _erase_around(trial, deck, old, area) | paint_deck(trial, deck, approach_cells=1)
        if 0 < len(paint) <= most:
            is_road = set(paint.values()) == {trial.terrain_entry("road")}
            edits.append(
                Edit("Paved the ends of a bridge" if is_road else "Rebuilt a bridge", as_cell(cells[0]), paint)
            )
    return sorted(edits, key=lambda edit: len(edit.paint))


def _decks_in_place_of(trial: Trial, old: Ints, gap: Mask) -> list[Deck]:
    """Decks each way over a gap: as wide as the old one on these rows of (x, y), a cell less, or the narrowest."""
    limits = trial.context.thresholds
    decks: list[Deck] = []
    for upright in (False, True):
        across = np.ptp(old[:, 0 if upright else 1]) + 1
        widths = np.clip([across, across - 1, 0], limits.bridge_least_width_cells, limits.bridge_most_width_cells)
        for width in np.unique(widths).tolist():
            decks += decks_near(trial, gap, as_cell(old[0]), [upright], width)
    return list(dict.fromkeys(decks))


def _erase_around(trial: Trial, deck: Deck, old: Mask, area: Window) -> Paint:
    """Paint what is left of an old deck with what lies beside it, so that the banks run on up to the new one."""
    sources = trial.canvas.cells
    new = deck.cells()
    left_over = old & ~np.isin(sources[area], values_at(sources, new))
    around = ~old & ~trial.dots[area]
    if not left_over.any() or not around.any():
        return {}
    # A step along the deck counts for so much that each cell takes its paint from straight across.
    sampling = (old.size, 1) if deck.upright else (1, old.size)
    rows, columns = ndimage.distance_transform_edt(~around, sampling, return_distances=False, return_indices=True)
    cells = cells_of(left_over, area)
    entries = trial.entries[area][rows[left_over], columns[left_over]]
    return trial.paint(*zip(cells[:, None], entries.tolist(), strict=True))
