"""Applies the rules' remedies, and keeps each only if the ruler then finds the map better and in no way worse.

Rules are mended in a fixed order, from dots to reach. A remedy may bring to light a violation of a later rule, as when
a start that is lifted out of a lake turns out to be cut off. It is then kept only if that is mended too.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import numpy as np

from maptools.errors import InputError
from maptools.grid.arrays import Mask, as_cell, halfway_cell, values_at
from maptools.repaint.bridges import rebuild_bridge
from maptools.repaint.budget import Budget
from maptools.repaint.crossings import connect
from maptools.repaint.dots import DOT_SPACING_CELLS, add_dots, erase, move_dot, remove_dot
from maptools.repaint.trial import Edit, Trial
from maptools.rules.context import Violation
from maptools.rules.findings import Severity
from maptools.rules.remedies import AddDots, Connect, Erase, MoveDot, Rebridge, Remedy, RemoveDot, Repaint
from maptools.rules.table import MENDABLE, RULES, Stage
from maptools.sheet.model import Sheet

REACH_RULES = [rule for rule in MENDABLE if RULES[rule].stage is Stage.REACH]
MAX_REBUILT_DECKS = 3
MAX_DEPTH = 8  # of remedies that each bring another violation to light
MAX_TRIALS_A_VIOLATION = 60
MAX_BATCH = 512
MAX_RECONSIDERED_EDITS = 16


class Mender:
    """The search. It stops when its budget is spent, so that a hopeless map takes a bounded time."""

    def __init__(self, trial: Trial, on_step: Callable[[str], None] = lambda _: None) -> None:
        self.budget = Budget(trial.sheet, on_step)
        self._trials = 0  # for the violation in hand
        # For a rule and a violation's message, the edits of the trial on which no remedy was found.
        self._failed_after: dict[tuple[str, str], tuple[Edit, ...]] = {}

    def mend_all(self, trial: Trial, *, warnings: bool = True) -> Trial:
        """Go through the rules until a whole round changes nothing, so that mending the result changes nothing."""
        errors = [rule for rule in MENDABLE if trial.ruler.severity(rule) is Severity.ERROR]
        others = [rule for rule in MENDABLE if warnings and trial.ruler.severity(rule) is Severity.WARNING]
        first = trial
        # Where a drowned object should go depends on what the starts will reach, so it waits if no start is drowned.
        if len(trial.context.standing) == len(trial.sheet.starts):
            for rule in errors:
                if rule != "pin-on-impassable":
                    trial = self._mend_rule(trial, rule)
        before = None
        while trial is not before:
            before = trial
            for rule in errors + others:
                trial = self._mend_rule(trial, rule)
            if trial is before:
                trial = self._drop_useless(first, trial)
        return trial

    def _drop_useless(self, first: Trial, trial: Trial) -> Trial:
        """Take back the ways and clearings, made since `first`, that the map is now as sound without."""
        is_dot = trial.canvas.palette.is_dot
        edits = list(trial.edits[len(first.edits) :])
        suspects = [edit for edit in edits[:-1] if edit.keeps_pins and not is_dot[list(edit.paint.values())].any()]
        suspects.sort(key=lambda edit: RULES[edit.rule].stage is Stage.CROSSINGS)  # these mend the author's own paint
        for edit in suspects[:MAX_RECONSIDERED_EDITS]:
            if self.budget.is_spent:
                break
            others = [other for other in edits if other is not edit]
            without = first.apply(*others)
            rules = (edit.rule, *RULES)  # its own is the likeliest to object
            if self._is_valid(trial, without) and not any(_has_more(trial, without, rule) for rule in rules):
                trial = without
                edits = others
        return trial

    def _mend_rule(self, trial: Trial, rule: str) -> Trial:
        """Many violations are tried in one batch, which is halved while it fails. One alone gets every remedy."""
        failed: set[str] = set()
        size = MAX_BATCH
        while not self.budget.is_spent:
            untried = (violation for violation in trial.violations(rule) if violation.message not in failed)
            pending = list(islice(untried, size))
            if not pending:
                break
            self.budget.begin(f"mending {rule}")
            if len(pending) > 1:
                mended = self._mend_batch(trial, rule, pending)
                size = min(2 * size, MAX_BATCH) if mended else len(pending) // 2
            else:
                message = pending[0].message
                has_failed_here = self._failed_after.get((rule, message)) is trial.edits
                mended = None if has_failed_here else self.mend_violation(trial, rule, pending[0])
                size = 2 if mended else 1
                if not mended:
                    failed.add(message)
                    self._failed_after[rule, message] = trial.edits
            trial = mended or trial
        return trial

    def mend_violation(self, trial: Trial, rule: str, violation: Violation) -> Trial | None:
        self._trials = 0
        return self._search(trial, rule, violation, MAX_DEPTH)

    def connect(self, trial: Trial, remedy: Connect, rule: str, avoided: Mask | None = None) -> Trial | None:
        """Pave a way with no new error. Those of reach are not judged, as they last until the whole way is paved.

        A road that stops at a mirror's seam is laid only if no other will do.
        """
        dead_ends = []

        def is_harmless(new: Trial) -> bool:
            return self._is_valid(trial, new) and set(worse_rules(trial, new)) <= {rule, *REACH_RULES}

        def is_tidy(new: Trial) -> bool:
            if not is_harmless(new):
                return False
            if _has_more(trial, new, "seam-dead-end"):
                dead_ends.append(new)
            return new not in dead_ends

        tidy = connect(trial, remedy, rule, is_tidy, self.budget, avoided)
        return tidy if tidy or not dead_ends else connect(trial, remedy, rule, is_harmless, self.budget, avoided)

    def _mend_batch(self, trial: Trial, rule: str, violations: list[Violation]) -> Trial | None:
        """The first remedy of each violation, judged together."""
        edits: list[Edit] = []
        painted: set[int] = set()
        count = 0
        for violation in violations:
            if self.budget.is_spent:
                break
            self.budget.count_remedy()
            first = _first_edits(trial, rule, violation)
            # Each edit was made without the others, so two dots may have chosen the same spot.
            is_apart = all(math.dist(edit.cell, other.cell) >= DOT_SPACING_CELLS for edit in first for other in edits)
            if first and is_apart and all(painted.isdisjoint(edit.paint) for edit in first):
                edits += first
                painted.update(*(edit.paint for edit in first))
                count += 1
        if count < 2:
            return None
        new = trial.apply(*edits, rule=rule)
        is_better = self._removes(trial, new, rule, count)
        return new if is_better and not any(worse_rules(trial, new, rule)) else None

    def _search(self, trial: Trial, rule: str, violation: Violation, depth: int) -> Trial | None:
        """The first remedy that removes the violation, with those for whatever it brings to light."""
        later = MENDABLE[MENDABLE.index(rule) + 1 :]
        for remedy in trial.ruler.remedies(rule, violation):
            if self._trials >= MAX_TRIALS_A_VIOLATION or self.budget.is_spent:
                break
            self.budget.count_remedy()
            if isinstance(remedy, Connect):
                # With several lands, the narrowest crossings that are left may no longer be each other's images.
                tries = filter(None, [self.connect(trial, remedy, rule)])
                open_rules = [*later, *REACH_RULES]
            else:
                edited = (trial.apply(*edits, rule=rule) for edits in _edits_for(trial, remedy))
                tries = filter(lambda new: self._removes(trial, new, rule, 1), edited)
                open_rules = [*later]
            for new in tries:
                settled = self._settle(trial, new, rule, open_rules, depth)
                if settled:
                    return settled
        return None

    def _settle(self, before: Trial, trial: Trial | None, rule: str, open_rules: list[str], depth: int) -> Trial | None:
        """Mend the `open_rules` until `rule` has fewer violations than `before`, and none has more."""
        while trial and self._trials < 2 * MAX_TRIALS_A_VIOLATION:
            worse = list(worse_rules(before, trial, rule))
            if len(trial.violations(rule)) == len(before.violations(rule)):
                worse.append(rule)
            if not worse:
                return trial
            if not depth or not set(worse) <= set(open_rules):
                break
            other = min(worse, key=MENDABLE.index)
            known = {violation.message for violation in islice(before.violations(other), MAX_BATCH)}
            newest = min(islice(trial.violations(other), MAX_BATCH), key=lambda violation: violation.message in known)
            trial = self._search(trial, other, newest, depth - 1)
        return None

    def _removes(self, before: Trial, after: Trial, rule: str, count: int) -> bool:
        """Whether the new trial is valid, and has at least `count` fewer violations of a rule."""
        return self._is_valid(before, after) and len(after.violations(rule)) <= len(before.violations(rule)) - count

    def _is_valid(self, before: Trial, after: Trial) -> bool:
        """Whether the new trial converts at all, keeps the players, and loses or gains no pin by accident."""
        self._trials += 1
        self.budget.count_trial(before.sheet)
        try:
            new = after.sheet
        except InputError:
            return False
        old = before.sheet
        pins_may_change = not all(edit.keeps_pins for edit in after.edits[len(before.edits) :])
        has_same_pins = Counter(pin.type for pin in old.pins) == Counter(pin.type for pin in new.pins)
        return _has_same_players(old, new) and (pins_may_change or has_same_pins)


def worse_rules(before: Trial, after: Trial, mended: str = "") -> Iterator[str]:
    """The rules with more violations than before. Warnings count only if the `mended` rule is no error itself."""
    guarded = {Severity.ERROR}
    if mended and before.ruler.severity(mended) is not Severity.ERROR:
        guarded.add(Severity.WARNING)
    for rule in RULES:
        if (rule == mended or before.ruler.severity(rule) in guarded) and _has_more(before, after, rule):
            yield rule


def _has_more(before: Trial, after: Trial, rule: str) -> bool:
    count = len(after.violations(rule))
    return count > 0 and count > len(before.violations(rule))  # the first test often spares judging `before`


def _has_same_players(old: Sheet, new: Sheet) -> bool:
    """Whether there are as many starts, and those that did not move have the allies that they had."""
    old_starts = {(start.x, start.y): start for start in old.starts}
    unmoved = [(old_starts[start.x, start.y], start) for start in new.starts if (start.x, start.y) in old_starts]
    numbers_matter = old.units or old.mission.objectives
    if numbers_matter and any(was.player != now.player for was, now in unmoved):
        return False
    # A team may get another number, but not split or merge.
    renumberings = {(was.team, now.team) for was, now in unmoved}
    old_teams = {was for was, _ in renumberings}
    new_teams = {now for _, now in renumberings}
    return len(old.starts) == len(new.starts) and len(old_teams) == len(new_teams) == len(renumberings)


def _first_edits(trial: Trial, rule: str, violation: Violation) -> list[Edit]:
    """The best way to paint the first remedy that has one. A crossing gives none, as each depends on the one before."""
    for remedy in trial.ruler.remedies(rule, violation):
        if isinstance(remedy, Connect):
            break
        for edits in _edits_for(trial, remedy):
            return edits
    return []


def _edits_for(trial: Trial, remedy: Remedy) -> Iterator[list[Edit]]:
    """The ways to paint a remedy, best first."""
    choices: Iterable[Edit] = []
    match remedy:
        case Repaint(action, cells, paint) if len(cells):
            place = halfway_cell(cells)
            entry = trial.terrain_entry(paint) if isinstance(paint, str) else trial.ground_entry(paint, place)
            choices = [Edit(action, place, trial.paint((cells, entry)))]
        case Erase(action, cells):
            not_dots = cells[~values_at(trial.dots, cells)]
            erased = np.zeros(trial.strokes.shape, bool)
            erased.put(values_at(trial.canvas.cells, not_dots), True)
            choices = [Edit(action, as_cell(cells[0]), erase(trial, erased))]
        case Rebridge(cells):
            choices = rebuild_bridge(trial, cells)[:MAX_REBUILT_DECKS]
        case MoveDot():
            choices = move_dot(trial, remedy)
        case RemoveDot():
            choices = remove_dot(trial, remedy)
        case AddDots():
            together = add_dots(trial, remedy)
            if together:
                yield together
    yield from ([edit] for edit in choices if edit.paint)
