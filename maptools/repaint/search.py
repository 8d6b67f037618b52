"""Applies the rules' remedies, and keeps each only if the ruler then finds the map better and in no way worse.

Rules are mended in a fixed order, from dots to reach. A remedy may bring to light a violation of a later rule, as when
a start that is lifted out of a lake turns out to be cut off. It is then kept only if that is mended too.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from maptools.errors import InputError
from maptools.repaint.bridges import rebuild_bridge
from maptools.repaint.crossings import connect
from maptools.repaint.dots import add_dots, erase, move_dot, remove_dot
from maptools.repaint.trial import Edit, Trial
from maptools.rules import bases, bridges, engine, fairness, high_ground, painting, passages, pins, reach
from maptools.rules.context import Violation
from maptools.rules.findings import Severity
from maptools.rules.remedies import AddDots, Connect, Erase, MoveDot, Rebridge, Remedy, RemoveDot, Repaint
from maptools.rules.ruler import RULES, settings_for

_FAMILIES = (painting, pins, engine, bases, bridges, high_ground, reach, passages, fairness)
_LISTED = {rule: remedies for family in _FAMILIES for rule, remedies in family.REMEDIES.items()}
# In the order of mending: errors first, and of those the docks last, since any other paint may move a shore.
REMEDIES = dict(
    sorted(_LISTED.items(), key=lambda item: (RULES[item[0]][1] is not Severity.ERROR, item[0] == "dock-inland"))
)
MAX_REBUILT_DECKS = 3
MAX_DEPTH = 8  # of remedies that each bring another violation to light
MAX_TRIALS_A_VIOLATION = 60
# The trials of a whole run convert about this many cells, which bounds its time.
MAX_TRIED_CELLS = 1500 * 128**2
MIN_TRIALS = 200
MAX_TRIALS = 1500
MAX_BATCH = 512


class Mender:
    """The search. It counts the trials that it judges, so that a hopeless map takes a bounded time."""

    def __init__(self, trial: Trial) -> None:
        chosen = settings_for(trial.sheet).severities
        self.severities = {rule: chosen.get(rule, usual) for rule, (_, usual) in RULES.items()}
        self._trials = self._limit = 0
        self._max_trials = min(max(MAX_TRIED_CELLS // trial.sheet.tiles.size, MIN_TRIALS), MAX_TRIALS)
        self._hopeless: dict[tuple[str, str], Trial] = {}

    @property
    def is_exhausted(self) -> bool:
        return self._trials >= self._max_trials

    def mend_all(self, trial: Trial, *, warnings: bool = True) -> Trial:
        """Go through the rules until a whole round changes nothing, so that mending the result changes nothing."""
        errors = [rule for rule in REMEDIES if self.severities[rule] is Severity.ERROR]
        others = [rule for rule in REMEDIES if self.severities[rule] is Severity.WARNING] if warnings else []
        # Where a drowned object should go depends on what the starts will reach, so it waits if no start is drowned.
        if len(trial.context.standing) == len(trial.sheet.starts):
            for rule in (rule for rule in errors if rule != "pin-on-impassable"):
                trial = self._mend_rule(trial, rule)
        before = None
        while trial is not before:
            before = trial
            for rule in errors + others:
                trial = self._mend_rule(trial, rule)
        return trial

    def _mend_rule(self, trial: Trial, rule: str) -> Trial:
        """Many violations are tried in one batch, which is halved while it fails. One alone gets every remedy."""
        failed: set[str] = set()
        size = MAX_BATCH
        while not self.is_exhausted:
            pending = list(islice((v for v in trial.violations(rule) if v.message not in failed), size))
            if not pending:
                break
            if len(pending) > 1:
                mended = self._mend_batch(trial, rule, pending)
                size = min(2 * size, MAX_BATCH) if mended else len(pending) // 2
            elif self._hopeless.get((rule, pending[0].message)) is trial:
                mended = None
            else:
                mended = self.mend_violation(trial, rule, pending[0])
                size = 2 if mended else 1
            if not mended and len(pending) == 1:
                failed.add(pending[0].message)
                self._hopeless[rule, pending[0].message] = trial
            trial = mended or trial
        return trial

    def mend_violation(self, trial: Trial, rule: str, violation: Violation) -> Trial | None:
        self._limit = self._trials + MAX_TRIALS_A_VIOLATION
        return self._search(trial, rule, violation, MAX_DEPTH)

    def connect(self, trial: Trial, remedy: Connect, rule: str) -> Trial | None:
        """Pave a way with no new error. Those of reach are not judged, as they last until the whole way is paved."""

        def is_harmless(new: Trial) -> bool:
            return self._is_valid(trial, new) and set(self.worse_rules(trial, new)) <= {rule, *reach.REMEDIES}

        return connect(trial, remedy, rule, is_harmless)

    def _mend_batch(self, trial: Trial, rule: str, violations: list[Violation]) -> Trial | None:
        """The first remedy of each violation, judged together."""
        edits: list[Edit] = []
        painted: set[int] = set()
        count = 0
        for violation in violations:
            for remedy in REMEDIES[rule](trial.context, violation):
                if isinstance(remedy, Connect):  # each depends on the one before
                    break
                first = next(_edits_for(trial, remedy), None)
                if first:
                    if all(painted.isdisjoint(edit.paint) for edit in first):
                        edits += first
                        painted.update(*(edit.paint for edit in first))
                        count += 1
                    break
        if count < 2 or not self._is_valid(trial, new := trial.apply(*edits, rule=rule)):
            return None
        is_better = len(new.violations(rule)) <= len(trial.violations(rule)) - count
        return new if is_better and not any(self.worse_rules(trial, new, rule)) else None

    def _search(self, trial: Trial, rule: str, violation: Violation, depth: int) -> Trial | None:
        """The first remedy that removes the violation, with those for whatever it brings to light."""
        order = list(REMEDIES)
        later = order[order.index(rule) + 1 :]
        target = len(trial.violations(rule)) - 1
        for remedy in REMEDIES[rule](trial.context, violation):
            if self._trials >= self._limit:
                break
            if isinstance(remedy, Connect):
                # With several lands, the narrowest crossings that are left may no longer be each other's images.
                tries = filter(None, [self.connect(trial, remedy, rule)])
                open_rules = [*later, *reach.REMEDIES]
            else:
                edited = (trial.apply(*edits, rule=rule) for edits in _edits_for(trial, remedy))
                tries = filter(lambda new: self._is_valid(trial, new) and len(new.violations(rule)) <= target, edited)
                open_rules = later
            for new in tries:
                settled = self._settle(trial, new, rule, open_rules, depth)
                if settled:
                    return settled
        return None

    def _settle(self, before: Trial, trial: Trial | None, rule: str, open_rules: list[str], depth: int) -> Trial | None:
        """Mend the `open_rules` until `rule` has fewer violations than `before`, and none has more."""
        while trial and self._trials < self._limit + MAX_TRIALS_A_VIOLATION:
            worse = list(self.worse_rules(before, trial, rule))
            if len(trial.violations(rule)) == len(before.violations(rule)):
                worse.append(rule)
            if not worse:
                return trial
            if not depth or not set(worse) <= set(open_rules):
                break
            other = min(worse, key=list(REMEDIES).index)
            known = {violation.message for violation in islice(before.violations(other), MAX_BATCH)}
            newest = min(islice(trial.violations(other), MAX_BATCH), key=lambda violation: violation.message in known)
            trial = self._search(trial, other, newest, depth - 1)
        return None

    def worse_rules(self, before: Trial, after: Trial, mended: str = "") -> Iterator[str]:
        """The rules with more violations than before. Warnings count unless the `mended` rule is an error's."""
        only_errors = self.severities.get(mended, Severity.ERROR) is Severity.ERROR
        guarded = (Severity.ERROR,) if only_errors else (Severity.ERROR, Severity.WARNING)
        for rule, severity in self.severities.items():
            is_checked = severity in guarded or rule == mended
            if is_checked and (count := len(after.violations(rule))) and count > len(before.violations(rule)):
                yield rule

    def _is_valid(self, before: Trial, after: Trial) -> bool:
        """Whether the trial converts at all, with no pin lost or gained by accident and no start in another team."""
        self._trials += 1
        with suppress(InputError):
            old = before.sheet
            new = after.sheet
            pins_may_change = not all(edit.keeps_pins for edit in after.edits[len(before.edits) :])
            has_same_pins = Counter(pin.type for pin in old.pins) == Counter(pin.type for pin in new.pins)
            teams = {(start.x, start.y): start.team for start in old.starts}
            pairs = {(teams[s.x, s.y], s.team) for s in new.starts if (s.x, s.y) in teams}
            has_same_teams = len(pairs) == len(dict(pairs)) == len({team for _, team in pairs})
            if old.units or old.mission.objectives:  # these name players by number
                players = {(start.x, start.y): start.player for start in old.starts}
                has_same_teams &= all(players.get((s.x, s.y), s.player) == s.player for s in new.starts)
            return len(old.starts) == len(new.starts) and has_same_teams and (pins_may_change or has_same_pins)
        return False


def _edits_for(trial: Trial, remedy: Remedy) -> Iterator[list[Edit]]:
    """The ways to paint a remedy, best first."""
    choices: list[Edit] | Iterator[Edit] = []
    match remedy:
        case Repaint(action, cells, paint) if len(cells):
            x, y = cells[len(cells) // 2].tolist()
            entry = trial.terrain_entry(paint) if isinstance(paint, str) else trial.ground_entry(paint, (x, y))
            choices = [Edit(action, (x, y), trial.paint((cells, entry)))]
        case Erase(action, cells):
            x, y = cells[0].tolist()
            at = cells[:, 1], cells[:, 0]
            choices = [Edit(action, (x, y), erase(trial, trial.canvas.cells[at][~trial.dots[at]]))]
        case Rebridge(cells):
            choices = rebuild_bridge(trial, cells)[:MAX_REBUILT_DECKS]
        case MoveDot():
            choices = move_dot(trial, remedy)
        case RemoveDot():
            choices = remove_dot(trial, remedy)
        case AddDots() if edits := add_dots(trial, remedy):
            yield edits
    yield from ([edit] for edit in choices if edit.paint)
