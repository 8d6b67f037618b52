"""Starts at which the computer player got stuck or never expanded. Its results there say little about fairness."""

import math
from collections.abc import Iterator, Sequence

from maptools.playtest.events import Match, PlayerRecord
from maptools.rules.findings import Finding, Ring, Severity
from maptools.sheet.model import Sheet
from maptools.sheet.records import Start

BASE_RADIUS_CELLS = 16
# By this time a computer player has an army in the field, and trucks have crossed the largest map.
MIN_JUDGED_SECONDS = 600


def find_mishaps(sheet: Sheet, matches: Sequence[Match]) -> list[Finding]:
    """A warning for what happened in at least half of the matches that were long enough to tell, and else a note."""
    judged = [match for match in matches if match.seconds >= MIN_JUDGED_SECONDS]
    has_outer_oil = any(not any(_in_base(start, oil.x, oil.y) for start in sheet.starts) for oil in sheet.resources)
    findings = []
    for index, start in enumerate(sheet.starts):
        seen = [mishap for match in judged for mishap in _mishaps(start, match.players[index], has_outer_oil)]
        for rule, what, advice in dict.fromkeys(seen):
            count = seen.count((rule, what, advice))
            message = (
                f"The computer player at start {start.player}, cell ({start.x:g}, {start.y:g}), {what} "
                f"in {count} of {len(judged)} matches. {advice}"
            )
            severity = Severity.WARNING if 2 * count >= len(judged) else Severity.NOTE
            cells = tuple(sheet.cells_under(start))
            findings.append(Finding(rule, severity, message, cells, (Ring(start.x, start.y, 0),)))
    return sorted(findings, key=lambda finding: finding.severity is Severity.NOTE)


def _mishaps(start: Start, record: PlayerRecord, has_outer_oil: bool) -> Iterator[tuple[str, str, str]]:
    """The rule, what happened, and advice."""
    if not record.units_built:
        yield "stuck-in-play", "built no unit", "Give it more open, level ground for factories."
    elif record.range_cells <= BASE_RADIUS_CELLS and record.contact_seconds is None:
        yield "stuck-in-play", "never left its base", "Widen the way out, which its own buildings may shut."
    if not record.derricks:
        yield "no-expansion-in-play", "had no derrick", "Give it oil that its trucks reach before the enemy."
    elif has_outer_oil and all(_in_base(start, *cell) for cell in record.derricks):
        yield "no-expansion-in-play", "took no oil outside its base", "Move some of the outer oil towards it."


def _in_base(start: Start, x: float, y: float) -> bool:
    return math.dist((start.x, start.y), (x, y)) <= BASE_RADIUS_CELLS
