"""The small records in a sheet, as types that check what is read. Fields that they do not name stay in the sheet."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from maptools.grid.arrays import Cell
from maptools.textfiles import with_whole_numbers

LARGEST_NUMBER = 1e9
Number = Annotated[float, Meta(ge=-LARGEST_NUMBER, le=LARGEST_NUMBER)]
Positive = Annotated[float, Meta(ge=1e-3, le=1e6)]
Count = Annotated[int, Meta(ge=0, le=10**9)]
Side = Annotated[int, Meta(ge=1, le=10**6)]


class Record(Struct, frozen=True, rename="camel"):
    def to_json(self) -> dict[str, Any]:
        """Plain values, with whole numbers as integers so that cells read as cells."""
        values: dict[str, Any] = with_whole_numbers(msgspec.to_builtins(self))
        return values


class Start(Record, frozen=True):
    player: int
    team: int | str
    x: Number
    y: Number


class Item(Record, frozen=True, kw_only=True):
    """An object or a unit."""

    type: str = ""
    x: Number
    y: Number


class Prop(Item, frozen=True, kw_only=True):
    """Decoration. Its yaw is clockwise from the top of the map."""

    yaw_deg: Number = 0
    scale: Number = 1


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


class PaintingNotes(Record, frozen=True, omit_defaults=True):
    """What the rules need to know of the painting that the grids no longer show."""

    pixels_per_cell: tuple[Positive, Positive] = (1.0, 1.0)
    large_dots: tuple[LargeDot, ...] = ()
    blocked_stamps: tuple[BlockedStamp, ...] = ()
    unknown_colours: tuple[UnknownColour, ...] = ()
    whole_canvas: str = ""


class Making(Record, frozen=True):
    """`meta.maptools`: how the sheet was made."""

    options: dict[str, Any] = {}
    rules: dict[str, Any] = {}
    painting: PaintingNotes = PaintingNotes()
    passes: dict[str, dict[str, Any]] = {}
    edited: bool = False
