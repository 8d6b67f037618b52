"""The actions behind the page's tools. They answer with strokes, which the page lays and can undo, and keep nothing."""

from collections.abc import Mapping

import numpy as np

from maptools.errors import InputError
from maptools.repaint.bridges import lay_bridge
from maptools.repaint.mend import describe_mending, mend_finding, mend_trial
from maptools.repaint.players import add_players
from maptools.repaint.strokes import UNTOUCHED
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
    return replies.Placed(strokes=strokes.tobytes(), dot=_describe_dot(canvas.with_strokes(strokes), cell))


def lift(bench: Workbench, message: messages.Lift) -> replies.Strokes:
    return replies.Strokes(strokes=bench.draft(message.draft).canvas.lift(message.cells).tobytes())


def fill(bench: Workbench, message: messages.Fill) -> replies.Strokes:
    return replies.Strokes(strokes=bench.draft(message.draft).canvas.fill(message.spot, message.entry).tobytes())


def covered(bench: Workbench, message: messages.Draft) -> list[int]:
    """The canvas cells whose paint a stamp hides."""
    draft = bench.draft(message)
    return draft.canvas.find_covered(draft.convert().paint)


def bridge(bench: Workbench, message: messages.Crossing) -> replies.Strokes:
    draft = bench.draft(message.draft)
    laid = lay_bridge(draft.trial, message.start, message.end, message.width)
    return replies.Strokes(strokes=_encode_strokes(laid, draft.strokes.size))


def mend(bench: Workbench, message: messages.Mend) -> replies.Mended:
    draft = bench.draft(message.draft)
    revision = draft.revision
    trial = draft.trial
    if message.players is not None:
        mended = mend_trial(add_players(trial, message.players))
    elif message.rule:
        mended = mend_finding(trial, message.rule, [message.cell] if message.cell else [])
    else:
        mended = mend_trial(trial)
    mending = describe_mending(trial, mended)
    if not mending.paint:
        raise InputError("No remedy was found that leaves the rest of the map as sound as it is.")
    mirror = revision.source.options.mirror_mode
    shape = revision.canvas_cells.shape
    changes = [
        replies.Change(message=change.message, positions=mirror.orbit(*change.cell, shape))
        for change in mending.changes
    ]
    return replies.Mended(strokes=_encode_strokes(mending.paint, draft.strokes.size), changes=changes)


def _encode_strokes(entry_of_cell: Mapping[int, int], size: int) -> bytes:
    strokes = np.full(size, UNTOUCHED, np.uint8)
    strokes[list(entry_of_cell)] = list(entry_of_cell.values())
    return strokes.tobytes()


def _describe_dot(canvas: DraftCanvas, cell: int) -> replies.HeldDot:
    positions = canvas.images(canvas.dot_at(cell))
    return replies.HeldDot(entry=int(canvas.entries.flat[cell]), cell=cell, positions=positions)
