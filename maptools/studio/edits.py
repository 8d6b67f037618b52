"""The actions behind the tools and the remedies. They keep nothing, and answer with strokes that the page can undo."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from maptools.errors import InputError
from maptools.game.model import START
from maptools.game.schema import Role
from maptools.grid.arrays import as_cells, cells_of
from maptools.jobs.skirmish import before_teams, design_skirmish, shortfalls
from maptools.layout.dots import Dot
from maptools.repaint.bridges import lay_bridge
from maptools.repaint.mend import describe_mending, mend_finding, mend_trial
from maptools.repaint.strokes import UNTOUCHED
from maptools.repaint.trial import Trial
from maptools.studio import messages, replies
from maptools.studio.canvas import DraftCanvas
from maptools.studio.workbench import Workbench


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


def cut(bench: Workbench, message: messages.Cut) -> replies.Cutting:
    canvas = bench.draft(message.draft).canvas
    if len(message.cells) != canvas.entries.size:
        raise InputError("this selection does not fit the canvas")
    strokes, dots = canvas.cut(np.frombuffer(message.cells, np.uint8).reshape(canvas.entries.shape) > 0)
    described = [_describe_cut_dot(canvas, dot) for dot in dots]
    return replies.Cutting(strokes.tobytes(), canvas.ground.tobytes(), described)


def erased(bench: Workbench, message: messages.Rub) -> replies.Strokes:
    return replies.Strokes(bench.draft(message.draft).canvas.erased(message.spot).tobytes())


def catalogue(bench: Workbench, message: messages.Draft) -> list[replies.ObjectKind]:
    """The objects that can be placed: those with plain names, the game's own, and any other that the map has."""
    game = bench.draft(message).revision.palette.game
    names = [name for group in game.catalogue.objects if group.role is not Role.MODULE for name in group.plain_names]
    names += [name for name in game.objects if name != START]
    names += [item.type for item in message.choices.objects]
    kinds = {name: game.object_type(name) for name in sorted(names)}
    return [replies.ObjectKind(name, kind.size(), bool(kind.role), kind.structure) for name, kind in kinds.items()]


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


def mend(bench: Workbench, message: messages.Mend) -> replies.Mended:
    trial = bench.draft(message.draft).trial
    cells = [message.cell] if message.cell else []
    return _describe_remedy(trial, mend_finding(trial, message.rule, cells) if message.rule else mend_trial(trial))


def seat(bench: Workbench, message: messages.Seat) -> replies.Mended:
    """Add starts and their oil."""
    draft = bench.draft(message.draft)
    seating = message.seating
    conversion = replace(draft.conversion, options=draft.conversion.options.updated(teams=seating.teams))
    seated = design_skirmish(draft.trial, conversion, seating.players, seating.oil)
    remarks = shortfalls(seated.sheet, seating.players, seating.oil)
    if len(seated.sheet.starts) < seating.players:
        raise InputError(remarks[0])
    return _describe_remedy(before_teams(draft.trial, conversion, seating.players), seated, remarks)


def _describe_remedy(before: Trial, after: Trial, remarks: Sequence[str] = ()) -> replies.Mended:
    is_new = after.strokes != before.strokes
    if not is_new.any():
        raise InputError("No remedy was found that leaves the rest of the map as sound as it is.")
    changes = [
        replies.Change(change.message, before.mirror.orbit(*change.cell, before.sheet.shape))
        for change in describe_mending(before, after)
    ]
    places = [after.sheet.cell_under(start) for start in after.sheet.starts]
    return replies.Mended(np.where(is_new, after.strokes, UNTOUCHED).tobytes(), changes, places, remarks)


def _describe_dot(canvas: DraftCanvas, cell: int) -> replies.HeldDot:
    positions = canvas.images(canvas.dot_at(cell))
    return replies.HeldDot(int(canvas.entries.flat[cell]), cell, positions)


def _describe_cut_dot(canvas: DraftCanvas, dot: Dot) -> replies.CutDot:
    cell = canvas.cell_of(dot)
    entry = int(canvas.entries.flat[cell])
    spots = as_cells(cells_of(canvas.dot_spots([cell])))
    return replies.CutDot(entry, (dot.x, dot.y), spots, canvas.is_field(entry))


ACTIONS = (grab, place, lift, cut, erased, catalogue, fill, covered, bridge, mend, seat)
