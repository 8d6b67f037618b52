"""The actions behind the page's tools. They answer with strokes, which the page lays and can undo, and keep nothing."""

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
    return replies.Placed(strokes.tobytes(), _describe_dot(canvas.with_strokes(strokes), cell))


def lift(bench: Workbench, message: messages.Lift) -> replies.Strokes:
    return replies.Strokes(bench.draft(message.draft).canvas.lift(message.cells).tobytes())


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
    draft = bench.draft(message.draft)
    trial = draft.trial
    if message.players is not None:
        mended = mend_trial(add_players(trial, message.players))
    elif message.rule:
        mended = mend_finding(trial, message.rule, [message.cell] if message.cell else [])
    else:
        mended = mend_trial(trial)
    is_new = mended.strokes != trial.strokes
    if not is_new.any():
        raise InputError("No remedy was found that leaves the rest of the map as sound as it is.")
    changes = [
        replies.Change(change.message, trial.mirror.orbit(*change.cell, trial.sheet.shape))
        for change in describe_mending(trial, mended)
    ]
    return replies.Mended(np.where(is_new, mended.strokes, UNTOUCHED).tobytes(), changes)


def _describe_dot(canvas: DraftCanvas, cell: int) -> replies.HeldDot:
    positions = canvas.images(canvas.dot_at(cell))
    return replies.HeldDot(int(canvas.entries.flat[cell]), cell, positions)


ACTIONS = (grab, place, lift, fill, covered, bridge, mend)
