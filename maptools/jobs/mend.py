"""Mend: a copy of a blueprint, with what the findings advise painted in."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from maptools.errors import InputError, error_context
from maptools.jobs.new import require_new_blueprint
from maptools.jobs.repainting import OriginalPainting
from maptools.jobs.skirmish import before_teams, design_skirmish, shortfalls, with_unfairness_warned
from maptools.layout.players import with_player_places
from maptools.options import Options
from maptools.render.comparison import draw_comparison
from maptools.repaint.mend import Change, describe_mending, hints_before_mending
from maptools.repaint.search import Mender
from maptools.repaint.starter import MIN_PLAYERS
from maptools.repaint.trial import Trial
from maptools.rules.findings import Report
from maptools.rules.ruler import judge
from maptools.sheet.model import Sheet
from maptools.storage.ownership import require_replaceable
from maptools.storage.signatures import is_signed, sign_png


@dataclass(frozen=True)
class Mended:
    """The new blueprint with its map file, the sheet that it converts to, and what was painted.

    `report` has the findings that are left, and `report_before` those of the original. `comparison_path` is the
    picture of both maps, if one was drawn.
    """

    path: Path
    map_file: Path
    comparison_path: Path | None
    sheet: Sheet
    report: Report
    report_before: Report
    changes: tuple[Change, ...]
    remarks: tuple[str, ...]


def mend(
    blueprint: Path | str,
    output: Path | str,
    options: Options | None = None,
    *,
    players: int | None = None,
    oil: int | None = None,
    comparison: bool = True,
    on_hint: Callable[[str], None] = lambda _: None,
    on_step: Callable[[str], None] = lambda _: None,
) -> Mended:
    """Write a mended copy, even if some errors are left. With `players`, a skirmish is designed first, with `oil` each.

    `on_hint` is told, before the long work, how the picture was read. `on_step` is told each step.
    """
    output = Path(output)
    require_new_blueprint(output)
    original = OriginalPainting.open(blueprint, options)
    comparison_path = output.with_name(f"{output.stem}.changes.png") if comparison else None
    if comparison_path:
        require_replaceable(comparison_path, is_signed, inputs=original.conversion.inputs, force=False)
    before = Trial(original.canvas, original.no_strokes)
    if players is None and oil is not None:
        players = len(before.sheet.starts)
        if players < MIN_PLAYERS:
            raise InputError(f"{blueprint}: --oil is for each player, so give --players too")
    if players is not None:
        with error_context(blueprint):
            before = before_teams(before, original.conversion, players)
    for hint in hints_before_mending(before):
        on_hint(hint)
    report_before = before.ruler.report()
    mender = Mender(before, on_step)
    if players is None:
        trial = mender.mend_all(before)
    else:
        with error_context(blueprint):
            trial = design_skirmish(before, original.conversion, players, oil, mender)
        numbered = replace(original.conversion, options=with_player_places(original.conversion.options, trial.sheet))
        original = replace(original, conversion=numbered)
    on_step("painting the copy")
    copy = original.repaint(trial.strokes, exact=False)
    changes = describe_mending(before, trial)
    report = judge(copy.sheet)
    remarks = list(copy.remarks)
    if players is not None:
        report = with_unfairness_warned(report)
        remarks += shortfalls(copy.sheet, players, oil)
    elif any(finding.rule == "starts-too-few" for finding in report.errors):
        remarks.append("With --players N, the starts and their oil are chosen for you.")
    if mender.budget.is_spent:
        remarks.append("There was more to mend than one run tries. Run `mend` on the copy to go on.")
    also = {}
    if comparison_path:
        # The ring goes on the painted part, where the change's pixel is.
        marks = [(trial.mirror.source_of(*change.cell, copy.sheet.shape), change.summary) for change in changes]
        also[comparison_path] = sign_png(draw_comparison(before.sheet, report_before, trial.sheet, report, marks))
    map_file = original.write(copy, output, also)
    return Mended(output, map_file, comparison_path, copy.sheet, report, report_before, changes, tuple(remarks))
