"""The buttons that paint for the author. Like the tools, they answer with strokes and keep nothing."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from maptools.errors import InputError
from maptools.jobs.skirmish import before_teams, design_skirmish, shortfalls
from maptools.repaint.mend import describe_mending, mend_finding, mend_trial
from maptools.repaint.strokes import UNTOUCHED
from maptools.repaint.trial import Trial
from maptools.studio import messages, replies
from maptools.studio.workbench import Workbench


def mend(bench: Workbench, message: messages.Mend) -> replies.Mended:
    trial = bench.draft(message.draft).trial
    cells = [message.cell] if message.cell else []
    return _describe(trial, mend_finding(trial, message.rule, cells) if message.rule else mend_trial(trial))


def seat(bench: Workbench, message: messages.Seat) -> replies.Mended:
    """Add starts and their oil."""
    draft = bench.draft(message.draft)
    seating = message.seating
    conversion = replace(draft.conversion, options=draft.conversion.options.updated(teams=seating.teams))
    seated = design_skirmish(draft.trial, conversion, seating.players, seating.oil)
    remarks = shortfalls(seated.sheet, seating.players, seating.oil)
    if len(seated.sheet.starts) < seating.players:
        raise InputError(remarks[0])
    return _describe(before_teams(draft.trial, conversion, seating.players), seated, remarks)


def _describe(before: Trial, after: Trial, remarks: Sequence[str] = ()) -> replies.Mended:
    is_new = after.strokes != before.strokes
    if not is_new.any():
        raise InputError("No remedy was found that leaves the rest of the map as sound as it is.")
    changes = [
        replies.Change(change.message, before.mirror.orbit(*change.cell, before.sheet.shape))
        for change in describe_mending(before, after)
    ]
    places = [after.sheet.cell_under(start) for start in after.sheet.starts]
    return replies.Mended(np.where(is_new, after.strokes, UNTOUCHED).tobytes(), changes, places, remarks)
