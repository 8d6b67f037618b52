"""Rules on bridges: each is a filled rectangle of legal size, with road at both ends and something to span."""

from collections.abc import Callable, Iterator

import numpy as np

from maptools.grid.arrays import SIDES, Cell, Floats, Mask, neighbours, values_at
from maptools.grid.components import Components
from maptools.grid.runs import run_lengths
from maptools.rules.context import RuleContext, Violation, Violations, middle_first
from maptools.rules.remedies import Erase, Rebridge, Remedy, Repaint
from maptools.sheet.tiles import Tile


class Decks:
    """Measurements of every deck, as arrays by its label.

    A deck's `way` is 0 from east to west and 1 from north to south: the one with more road at its ends or, on a tie,
    with fewer faults. `lacks_road` and `lacks_gap` are [end or side, deck].
    """

    def __init__(self, context: RuleContext) -> None:
        sheet = context.sheet
        limits = context.thresholds
        patches = Components(_join_across(sheet.mask("bridge"), sheet.painted("barricade")))
        self.patches = patches
        left, top, right, bottom = patches.boxes
        self.filled: Mask = patches.sizes == (right - left) * (bottom - top)

        def beside(mask: Mask) -> Floats:
            """How many cells of the mask lie along each edge, as [end, way, deck]."""
            return np.array([patches.total(side) for side in neighbours(mask, outside=False)]).reshape(2, 2, -1)

        # A barricade may stand at the mouth of a deck.
        roads = (sheet.mask("road") | sheet.painted("barricade")) & ~patches.mask
        lengths = np.array([right - left, bottom - top])
        widths = lengths[::-1]
        wrong_size = (
            (lengths < limits.bridge_least_length_cells)
            | (widths < limits.bridge_least_width_cells)
            | (widths > limits.bridge_most_width_cells)
        )
        lacks_road = beside(roads & sheet.drivable) < widths
        obstacles = sheet.painted("water", "rock", "mountain", "lava") | sheet.water | (sheet.tiles == Tile.CLIFF)
        lacks_gap = beside(obstacles)[:, ::-1] == 0
        fault_count = wrong_size.astype(int) + lacks_road.any(axis=0) + lacks_gap.any(axis=0)
        road_count = beside(roads).sum(axis=0)
        self.way = (4 * road_count - fault_count).argmax(axis=0)  # a cell of road outweighs all 3 faults
        chosen = (..., self.way, np.arange(patches.count + 1))
        self.length = lengths[chosen]
        self.width = widths[chosen]
        self.wrong_size = wrong_size[chosen]
        self.lacks_road = lacks_road[chosen]
        self.lacks_gap = lacks_gap[chosen]
        self.sound: Mask = self.filled & (fault_count[chosen] == 0)


def _join_across(decks: Mask, barricades: Mask) -> Mask:
    """The decks, with each barricade cell that has deck at both ends of its row or its column of barricade."""
    if not (decks.any() and barricades.any()):
        return decks

    def ends_on_deck(side: Cell) -> Mask:
        """The cells that are deck, or from which barricade runs toward this side as far as a deck."""
        lengths = run_lengths(barricades, side)
        rows = np.arange(decks.shape[0])[:, None] + side[1] * lengths
        columns = np.arange(decks.shape[1]) + side[0] * lengths
        return np.pad(decks, 1)[rows + 1, columns + 1]

    east, south, west, north = map(ends_on_deck, SIDES)
    return (east & west) | (south & north)


def _name_edges(which: Mask, axis: int, noun: str) -> str:
    """Names one or both of a deck's two edges that lie along an axis."""
    if which.all():
        return f"either {noun}"
    sides = ("right", "bottom") if which[0] else ("left", "top")
    return f"its {sides[axis]} {noun}"


def _each_deck(
    context: RuleContext, is_faulty: Callable[[Decks], Mask], complain: Callable[[Decks, int], str]
) -> Violations:
    if not context.sheet.mask("bridge").any():
        return []
    decks = context.shared(Decks)
    return context.each(
        decks.patches, is_faulty(decks), lambda deck, place: f"The bridge at {place} {complain(decks, deck)}"
    )


def bridge_shape(context: RuleContext) -> Violations:
    complaint = "is not one filled rectangle along the grid. Square it off, or paint a slanting crossing as road."
    return _each_deck(context, lambda decks: ~decks.filled, lambda *_: complaint)


def bridge_size(context: RuleContext) -> Violations:
    limits = context.thresholds
    return _each_deck(
        context,
        lambda decks: decks.filled & decks.wrong_size,
        lambda decks, deck: (
            f"is {decks.length[deck]} long and {decks.width[deck]} wide. Paint it at least "
            f"{limits.bridge_least_length_cells} cells long and {limits.bridge_least_width_cells} to "
            f"{limits.bridge_most_width_cells} wide."
        ),
    )


def bridge_approach(context: RuleContext) -> Violations:
    return _each_deck(
        context,
        lambda decks: decks.filled & decks.lacks_road.any(axis=0),
        lambda decks, deck: (
            f"has no full approach at {_name_edges(decks.lacks_road[:, deck], decks.way[deck], 'end')}. "
            "Paint road, asphalt or cobble (not dirt) across its whole width, level with the deck."
        ),
    )


def bridge_spans_nothing(context: RuleContext) -> Violations:
    return _each_deck(
        context,
        lambda decks: decks.filled & decks.lacks_gap.any(axis=0),
        lambda decks, deck: (
            f"has nothing to span on {_name_edges(decks.lacks_gap[:, deck], 1 - decks.way[deck], 'side')}. "
            "Paint water, rock, mountain or lava up to both its sides, or paint it as road."
        ),
    )


def _unsound_strokes(context: RuleContext) -> Components:
    """The faulty decks, joined at their corners too, since a thin slanting line was painted as one bridge."""
    decks = context.shared(Decks)
    return Components(decks.patches.mask & ~decks.sound.take(decks.patches.labels), corners=True)


def rebuild_deck(context: RuleContext, violation: Violation) -> Iterator[Remedy]:
    """A legal deck in its place, or else road. A speck that joins no two banks was never meant as a bridge."""
    strokes = context.shared(_unsound_strokes)
    limits = context.thresholds
    x, y = violation.cells[0]
    number = strokes.labels[y, x]
    cells = middle_first(strokes.cells(number))
    bare = cells[values_at(context.sheet.mask("bridge"), cells)]  # a barricade across it stays
    erase = Erase("Erased a stray patch of bridge", bare)
    if len(cells) < limits.bridge_least_length_cells * limits.bridge_least_width_cells:
        area = strokes.window(number, margin=1)
        deck = strokes.labels[area] == number
        banks = Components(context.sheet.drivable[area] & ~deck)
        if np.count_nonzero(banks.touching(deck, corners=True)) < 2:
            yield erase
    yield Rebridge(cells)
    yield Repaint("Repainted a bridge as road", bare, "road")
    yield Repaint("Repainted a bridge as open ground", bare, 0)
    yield erase
