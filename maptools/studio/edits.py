"""The actions behind the page's tools. They answer with strokes, which the page lays and can undo, and keep nothing."""

import numpy as np

from maptools.errors import InputError
from maptools.game.model import START
from maptools.game.schema import Role
from maptools.grid.arrays import Cell, as_cells, cells_of
from maptools.layout.dots import Dot
from maptools.repaint.bridges import lay_bridge
from maptools.repaint.strokes import UNTOUCHED
from maptools.studio import messages, replies
from maptools.studio.canvas import DraftCanvas, Position
from maptools.studio.workbench import Workbench


class Cut(messages.Message, frozen=True):
    """A selection: a byte for each canvas cell, which is 1 if it is selected."""

    draft: messages.Draft
    cells: bytes


class Rub(messages.Message, frozen=True):
    """A press of the eraser."""

    draft: messages.Draft
    spot: messages.Cell


class CutDot(replies.Reply, frozen=True):
    """One of a dot's mirror images: where it stands, and its spots. A cell of a field may touch its own kind."""

    entry: int
    position: Position
    spots: list[Cell]
    is_field: bool


class Cutting(replies.Strokes, frozen=True):
    """The strokes fill the hole. `ground` is the paint that each canvas cell had, under the dots too."""

    ground: bytes
    dots: list[CutDot]


class ObjectKind(replies.Reply, frozen=True):
    """`size` is across and down when it faces up. One that does not `face` only marks a place, as a pin does."""

    name: str
    size: tuple[int, int]
    faces: bool
    is_owned: bool


def grab(bench: Workbench, message: messages.Grab) -> replies.HeldDot | None:
    canvas = bench.draft(message.draft).canvas
    cell = canvas.find_dot(message.position, message.reach, footprints=message.footprints)
    return None if cell is None else _describe_dot(canvas, cell)


def place(bench: Workbench, message: messages.Place) -> replies.Placed:
    canvas = bench.draft(message.draft).canvas
    strokes, cell = canvas.place(message.entry, message.position, message.moved)
    return replies.Placed(strokes.tobytes(), _describe_dot(canvas.with_strokes(strokes), cell))


def lift(bench: Workbench, message: messages.Lift) -> replies.Strokes:
    return replies.Strokes(bench.draft(message.draft).canvas.lift(message.cells).tobytes())


def cut(bench: Workbench, message: Cut) -> Cutting:
    canvas = bench.draft(message.draft).canvas
    if len(message.cells) != canvas.entries.size:
        raise InputError("this selection does not fit the canvas")
    strokes, dots = canvas.cut(np.frombuffer(message.cells, np.uint8).reshape(canvas.entries.shape) > 0)
    return Cutting(strokes.tobytes(), canvas.ground.tobytes(), [_describe_cut_dot(canvas, dot) for dot in dots])


def erased(bench: Workbench, message: Rub) -> replies.Strokes:
    return replies.Strokes(bench.draft(message.draft).canvas.erased(message.spot).tobytes())


def catalogue(bench: Workbench, message: messages.Draft) -> list[ObjectKind]:
    """The objects that can be placed: those with plain names, the game's own, and any other that the map has."""
    game = bench.draft(message).revision.palette.game
    names = [name for group in game.catalogue.objects if group.role is not Role.MODULE for name in group.plain_names]
    names += [name for name in game.objects if name != START]
    names += [item.type for item in message.choices.objects]
    kinds = {name: game.object_type(name) for name in names}
    return [ObjectKind(name, kind.size(), bool(kind.role), kind.structure) for name, kind in sorted(kinds.items())]


def fill(bench: Workbench, message: messages.Fill) -> replies.Strokes:
    return replies.Strokes(bench.draft(message.draft).canvas.fill(message.spot, message.entry).tobytes())


def covered(bench: Workbench, message: messages.Draft) -> list[int]:
    """The canvas cells whose paint a stamp hides."""
    draft = bench.draft(message)
    return draft.canvas.find_covered(draft.convert().paint)


def bridge(bench: Workbench, message: messages.Crossing) -> replies.Strokes:
    draft = bench.draft(message.draft)
    laid = lay_bridge(draft.trial, message.start, message.end, message.width)
    strokes = np.full_like(draft.strokes, UNTOUCHED)
    strokes.put(list(laid), list(laid.values()))
    return replies.Strokes(strokes.tobytes())


def _describe_dot(canvas: DraftCanvas, cell: int) -> replies.HeldDot:
    positions = canvas.images(canvas.dot_at(cell))
    return replies.HeldDot(int(canvas.entries.flat[cell]), cell, positions)


def _describe_cut_dot(canvas: DraftCanvas, dot: Dot) -> CutDot:
    cell = canvas.cell_of(dot)
    entry = int(canvas.entries.flat[cell])
    return CutDot(entry, (dot.x, dot.y), as_cells(cells_of(canvas.dot_spots([cell]))), canvas.is_field(entry))


ACTIONS = (grab, place, lift, cut, erased, catalogue, fill, covered, bridge)
