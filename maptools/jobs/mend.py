"""Mend: a copy of a blueprint, with what the findings advise painted in."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from maptools.errors import InputError, error_context
from maptools.jobs.new import require_new_blueprint
from maptools.jobs.repainting import Original
from maptools.options import Options
from maptools.options.kinds import Teams
from maptools.painting.read import Reading
from maptools.render.comparison import draw_comparison
from maptools.repaint.mend import Change, describe_mending, hints_before_mending
from maptools.repaint.players import add_players
from maptools.repaint.search import Mender
from maptools.repaint.strokes import StrokedCanvas
from maptools.repaint.trial import Trial
from maptools.rules.findings import Report
from maptools.rules.ruler import judge
from maptools.sheet.model import Sheet
from maptools.storage.ownership import require_replaceable
from maptools.storage.signatures import is_signed, sign_png

NO_ROOM = "There is no room for {} starts: each needs level ground, well away from the others."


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
    comparison: bool = True,
    on_hint: Callable[[str], None] = lambda _: None,
    on_step: Callable[[str], None] = lambda _: None,
) -> Mended:
    """Write a mended copy, even if some errors are left. With `players`, starts and their oil are added first.

    `on_hint` is told, before the long work, how the picture was read. `on_step` is told each step.
    """
    output = Path(output)
    require_new_blueprint(output)
    original = Original.open(blueprint, options)
    comparison_path = output.with_name(f"{output.stem}.changes.png") if comparison else None
    if comparison_path:
        require_replaceable(comparison_path, is_signed, inputs=original.conversion.inputs, force=False)
    teams = original.conversion.options.teams if isinstance(original.conversion.options.teams, tuple) else ()
    with error_context(blueprint):
        canvas = _with_late_teams(original, teams, players) if teams and players is not None else original.canvas
    trial = before = Trial(canvas, original.no_strokes)
    for hint in hints_before_mending(before):
        on_hint(hint)
    report_before = before.ruler.report()
    mender = Mender(before, on_step)
    if players is not None:
        with error_context(blueprint):
            trial = add_players(trial, players, teams, mender)
            if teams and len(trial.sheet.starts) < players:  # the copy could not be converted with these teams
                raise InputError(NO_ROOM.format(players))
    trial = mender.mend_all(trial)
    on_step("painting the copy")
    copy = original.repaint(trial.strokes, exact=False)
    changes = describe_mending(before, trial)
    report = judge(copy.sheet)
    remarks = list(copy.remarks)
    if players is not None and len(copy.sheet.starts) < players:
        remarks.append(NO_ROOM.format(players))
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


def _with_late_teams(original: Original, teams: Teams, players: int) -> StrokedCanvas:
    """The canvas with no teams until it has all the players that they name."""
    named = list(chain(*teams))
    if len(named) != players or max(named) != players:
        raise InputError(f"with --players {players}, `teams` must name each of the players 1 to {players}")
    conversion = original.conversion
    without_teams = replace(conversion, options=conversion.options.updated(teams=None))

    def to_sheet(reading: Reading) -> Sheet:
        sheet = without_teams.sheet_as_painted(reading)
        return conversion.sheet_as_painted(reading) if len(sheet.starts) == players else sheet

    return original.canvas._replace(to_sheet=to_sheet)
