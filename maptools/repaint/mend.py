"""Mending on strokes: one finding or all of them, and the changes that this makes."""

from collections.abc import Sequence
from dataclasses import dataclass

from maptools.errors import InputError
from maptools.grid.arrays import Cell
from maptools.repaint.search import Mender, worse_rules
from maptools.repaint.trial import Trial
from maptools.rules.findings import Finding, Severity
from maptools.rules.table import MENDABLE, RULES

MAX_PAINTED_ERRORS = 1000  # a picture with more was hardly painted as a map


@dataclass(frozen=True)
class Change:
    """One thing that was painted, for the `rule` that asked for it. `cell` is its place on the map."""

    rule: str
    message: str
    cell: Cell
    painted_cells: int

    @property
    def summary(self) -> str:
        return f"{self.rule}: {self.message}"

    def to_json(self) -> dict[str, object]:
        return {"rule": self.rule, "message": self.message, "cell": self.cell, "paintedCells": self.painted_cells}


def has_remedy(finding: Finding) -> bool:
    """Whether `mend_finding` has something to try. It costs nothing, and does not promise success."""
    return finding.rule in MENDABLE and (bool(finding.cells) or finding.rule == "oil-short")


def hints_before_mending(trial: Trial) -> list[str]:
    """How the picture was read, and whether it seems to be no painting: reasons to stop the run and start again."""
    hints = list(trial.reading.remarks)
    errors = sum(len(trial.violations(rule)) for rule in RULES if trial.ruler.severity(rule) is Severity.ERROR)
    if errors > MAX_PAINTED_ERRORS:
        hints.append(
            f"The picture has {errors} errors, so it does not look like a painting of a map, and one run may mend only "
            "some. If it has several pixels to a cell, give --cells."
        )
    return hints


def mend_finding(trial: Trial, rule: str, cells: Sequence[Cell]) -> Trial:
    """Mend the finding of a rule that has these cells, or raise `InputError`."""
    if rule not in MENDABLE:
        raise InputError(f"No paint mends {rule}.")
    matching = (found for found in trial.violations(rule) if not cells or tuple(found.cells[0]) == tuple(cells[0]))
    violation = next(matching, None)
    if violation is None:
        raise InputError("This finding is no longer on the map.")
    mended = Mender(trial).mend_violation(trial, rule, violation)
    if not mended:
        raise InputError("No remedy was found that leaves the rest of the map as sound as it is. Paint it by hand.")
    return mended


def mend_trial(trial: Trial) -> Trial:
    """Mend all that can be mended."""
    return Mender(trial).mend_all(trial)


def is_as_sound(planned: Trial, actual: Trial) -> bool:
    """Whether `actual` has the same pins, no more errors, and nothing more to mend."""
    if (planned.sheet.starts, planned.sheet.pins) != (actual.sheet.starts, actual.sheet.pins):
        return False
    has_more = any(len(actual.violations(rule)) > len(planned.violations(rule)) for rule in MENDABLE)
    return not has_more and not any(worse_rules(planned, actual))


def describe_mending(before: Trial, after: Trial) -> tuple[Change, ...]:
    changes = []
    for edit in after.edits[len(before.edits) :]:
        message = f"{edit.action} {edit.preposition} {before.context.at(edit.cell)}."
        changes.append(Change(edit.rule, message, edit.cell, len(edit.paint)))
    return tuple(changes)
