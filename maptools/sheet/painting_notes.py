"""What the rules need to know about a painting that the sheet's grids no longer show."""

import math
from typing import Annotated

from msgspec import Meta

from maptools.grid.arrays import Cell, Ints, middle_cell
from maptools.sheet.records import Count, Positive, Record

MAX_CELLS_EACH = 200
Cells = Annotated[tuple[Cell, ...], Meta(min_length=1)]


class LargeDot(Record, frozen=True):
    name: str
    span: Count
    cell: Cell


class BlockedStamp(Record, frozen=True):
    name: str
    obstacle: str
    cell: Cell


class UnknownColour(Record, frozen=True):
    colour: str
    read_as: str
    count: Count
    cells: tuple[Cell, ...]


class LostStroke(Record, frozen=True):
    """A stroke too thin for the grid: its paint, whether it barred the way or was one, and cells along it."""

    name: str
    is_wall: bool
    cells: Cells


class UnreadDot(Record, frozen=True):
    """A dot that the mirror painted over. Its `cell` is on the painting as it was."""

    name: str
    cell: Cell


class UncertainPatch(Record, frozen=True):
    """Cells whose paint was a guess between paints that differ in who can pass, and the commonest guess."""

    read_as: str
    count: Count
    cells: Cells


class PaintingNotes(Record, frozen=True, omit_defaults=True):
    """`meta.maptools.painting`."""

    pixels_per_cell: tuple[Positive, Positive] = (1.0, 1.0)
    large_dots: tuple[LargeDot, ...] = ()
    merged_dots: tuple[LargeDot, ...] = ()
    blocked_stamps: tuple[BlockedStamp, ...] = ()
    unknown_colours: tuple[UnknownColour, ...] = ()
    off_key: tuple[str, ...] = ()  # such as "#2656c4 as water", so that the author is told of each only once
    whole_canvas: str = ""
    lost_strokes: tuple[LostStroke, ...] = ()
    unread_dots: tuple[UnreadDot, ...] = ()
    uncertain_patches: tuple[UncertainPatch, ...] = ()
    lost_starts: tuple[Cell, ...] = ()  # where an entry of `starts` names a start that is not painted


def spread_sample(cells: Ints) -> tuple[Cell, ...]:
    """At most `MAX_CELLS_EACH` of these rows of (x, y): the one nearest their mean, then others from all over."""
    stride = math.ceil(len(cells) / (MAX_CELLS_EACH - 1))
    chosen = [middle_cell(cells), *cells[::stride].tolist()]
    return tuple(dict.fromkeys((x, y) for x, y in chosen))
