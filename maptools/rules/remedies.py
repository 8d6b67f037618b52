"""What a rule can ask to have painted. A remedy speaks of the sheet's cells, and `repaint` turns it into strokes.

A rule's `Remedies` is a function that offers remedies for one violation, best first.
None has to be certain, since each is judged before it is kept.
"""

import math
from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct

from maptools.grid.arrays import Cell, Ints, Mask
from maptools.rules.context import RuleContext, Violation


class Repaint(Struct, frozen=True):
    """Paint rows of (x, y) with a terrain, or with open ground on a step of high ground. `action` says so in words."""

    action: str
    cells: Ints
    paint: str | int


class Erase(Struct, frozen=True):
    """Paint rows of (x, y) with whatever lies round them."""

    action: str
    cells: Ints


class Rebridge(Struct, frozen=True):
    """Replace the deck on these rows of (x, y) with a legal one over the same gap."""

    cells: Ints


class Connect(Struct, frozen=True):
    """Pave the cheapest way from a cell to any of the goals, until `open_cells` of the new map joins them.

    With `widen_only` the way follows ground that can be driven on already, and only its sides are paved.
    """

    origin: Cell
    goals: Sequence[Cell]
    open_cells: Callable[[RuleContext], Mask]
    widen_only: bool = False


class MoveDot(Struct, frozen=True):
    """Move the dot of an object type or a stamp to the nearest cell of `sites` that `accept` agrees to."""

    name: str
    cell: Cell
    sites: Mask
    within_cells: float = math.inf
    accept: Callable[[Cell], bool] = lambda _: True


class RemoveDot(Struct, frozen=True):
    """Erase a dot or, `as_terrain`, paint it with the terrain that is nearest to it in colour."""

    name: str
    cell: Cell
    as_terrain: bool = False


class AddDots(Struct, frozen=True):
    """Add dots of an object type. Each has its own choice of cells, as rows of (x, y) with the best first."""

    name: str
    choices: Sequence[Ints]


Remedy = Repaint | Erase | Rebridge | Connect | MoveDot | RemoveDot | AddDots
Remedies = Callable[[RuleContext, Violation], Iterable[Remedy]]
