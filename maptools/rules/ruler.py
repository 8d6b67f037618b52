"""The ruler, which alone runs a rule, and the settings that it goes by."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from maptools.errors import InputError, error_context, unknown
from maptools.game.load import default_game, require_engine_names, with_engine
from maptools.game.model import Game
from maptools.game.resolve import diff_tables, merge
from maptools.grid.arrays import Cell, Ints, Shape, as_cells
from maptools.grid.mirror import Mirror
from maptools.rules.context import LazyViolations, RuleContext, Violation, Violations
from maptools.rules.findings import (
    MAX_CELLS_A_FINDING,
    MAX_FINDINGS_A_RULE,
    Finding,
    Report,
    Ring,
    Severity,
    errors_first,
)
from maptools.rules.remedies import Remedy
from maptools.rules.settings import Settings
from maptools.rules.table import RULES
from maptools.sheet.model import Sheet
from maptools.textfiles import parse_as, read_toml

MAX_RING_CELLS = 12


class Ruler:
    """Judges one sheet, under these settings or else those that it was made with. Each rule runs once, when asked for.

    `changed_sources` names the files that have changed since the sheet was made from them. Automatic bases are
    left out, since they are fitted to the map and the author cannot move them.
    """

    def __init__(self, sheet: Sheet, settings: Settings | None = None, changed_sources: Sequence[str] = ()) -> None:
        self.sheet = sheet
        self.settings = settings or settings_for(sheet)
        self.context = RuleContext(sheet.without_bases(), self.settings, changed_sources)
        self._violations: dict[str, Violations] = {}

    def severity(self, rule: str) -> Severity:
        traits = RULES[rule]
        if traits.fairness and self.sheet.has_unequal_starts:
            return Severity.OFF
        return self.settings.severities.get(rule, traits.severity)

    def violations(self, rule: str) -> Violations:
        """A rule that is off has none."""
        if self.severity(rule) is Severity.OFF:
            return []
        if rule not in self._violations:
            found = RULES[rule].check(self._context_for(rule))
            self._violations[rule] = found if isinstance(found, LazyViolations) else list(found)
        return self._violations[rule]

    def faults(self, rule: str) -> Violations:
        """The violations, less the minor ones."""
        found = self.violations(rule)
        if isinstance(found, LazyViolations):  # these are never minor
            return found
        return [violation for violation in found if not violation.minor]

    def remedies(self, rule: str, violation: Violation) -> Iterable[Remedy]:
        """What might mend a violation, best first."""
        offer = RULES[rule].remedies
        return offer(self.context, violation) if offer else ()

    def report(self) -> Report:
        findings = []
        omitted = {}
        for rule in RULES:
            violations = self.violations(rule)
            if isinstance(violations, list):
                violations = [violation for violation in violations if not violation.repeats]
            findings += [self._finding(rule, violation) for violation in islice(violations, MAX_FINDINGS_A_RULE)]
            if len(violations) > MAX_FINDINGS_A_RULE:
                omitted[rule] = len(violations) - MAX_FINDINGS_A_RULE
        return Report(errors_first(findings), omitted)

    @cached_property
    def _painted_context(self) -> RuleContext:
        painted = self.context.sheet.without_placed_objects()
        return self.context if painted is self.context.sheet else RuleContext(painted, self.settings)

    def _context_for(self, rule: str) -> RuleContext:
        return self._painted_context if RULES[rule].of_the_painting else self.context

    def _finding(self, rule: str, violation: Violation) -> Finding:
        mirror = self._context_for(rule).mirror if RULES[rule].mirrored else Mirror.NONE
        severity = Severity.NOTE if violation.minor else self.severity(rule)
        shape = self.sheet.shape
        last_cell = (self.sheet.width - 1, self.sheet.height - 1)
        cells = np.clip(np.array(violation.cells, int).reshape(-1, 2), 0, last_cell)
        images = _cell_images(cells, mirror, shape)
        return Finding(rule, severity, violation.message, images, _rings(cells, mirror, shape))


def judge(sheet: Sheet, settings: Settings | None = None, *, changed_sources: Sequence[str] = ()) -> Report:
    """Every finding, under these settings or else those that the sheet was made with."""
    return Ruler(sheet, settings, changed_sources).report()


def settings_for(source: Sheet | Game | None, rules: Path | str | None = None, *, naval: bool = False) -> Settings:
    """The settings of a rules file, or else those that a sheet was made with, on top of the game's.

    A naval map stays naval.
    """
    game = source.game if isinstance(source, Sheet) else source or default_game()
    made_with = source.provenance.rules if isinstance(source, Sheet) else {}
    stored = parse_as(merge(_game_rules(game), made_with), Settings, "meta.maptools.rules")
    settings = stored if rules is None else read_rules(rules, game)
    return msgspec.structs.replace(settings, naval=naval or stored.naval or settings.naval)


def read_rules(path: Path | str, game: Game | None = None) -> Settings:
    """A rules file. What it leaves out is as the game says."""
    defaults = _game_rules(game or default_game())
    with error_context(path):
        return _parse_rules(merge(defaults, read_toml(Path(path), dict[str, Any])))


def for_engine(sheet: Sheet, engine: str) -> Sheet:
    """The sheet as an export target will play it, on top of its own game."""
    game = with_engine(sheet.game, engine)
    if game.engine == engine:
        require_engine_names(game)
    return for_game(sheet, game)


def for_game(sheet: Sheet, game: Game) -> Sheet:
    """The sheet with another game in place of its own. Thresholds that the author changed stay as they are."""
    if game is sheet.game:
        return sheet
    for code, name in sheet.game.names.items():
        if game.names.get(code) != name and ((sheet.paint == code) | (sheet.terrain == code)).any():
            raise InputError(f"the sheet has the terrain `{name}` as {chr(code)}, and {game.title} does not")
    own = diff_tables(msgspec.to_builtins(settings_for(sheet)), msgspec.to_builtins(settings_for(sheet.game)))
    return sheet.with_game(game).with_provenance(rules=own)


def _game_rules(game: Game) -> dict[str, Any]:
    rules = {"thresholds": dict(game.thresholds), "severities": dict(game.severities)}
    with error_context(game.files[0] if game.files else "`meta.maptools.game`"):
        _parse_rules(rules)
    return rules


def _parse_rules(values: dict[str, Any]) -> Settings:
    for rule, severity in parse_as(values.get("severities", {}), dict[str, Any], "severities").items():
        if rule not in RULES:
            raise unknown("rule", rule, RULES)
        if severity not in list(Severity):  # msgspec would leave the rule out of its message
            raise InputError(f"`severities.{rule}`: {unknown('severity', str(severity), map(str, Severity))}")
    return parse_as(values, Settings)


def _rings(cells: Ints, mirror: Mirror, shape: Shape) -> tuple[Ring, ...]:
    """A ring round the cells, or round the first if they lie far apart, and round each image."""
    if not len(cells):
        return ()
    middle = (cells.min(axis=0) + cells.max(axis=0)) / 2
    radius = float(np.hypot(*(cells - middle).T).max())
    if radius > MAX_RING_CELLS:
        middle = cells[0]
        radius = 0
    return tuple(Ring(x, y, radius) for x, y in mirror.orbit(float(middle[0]), float(middle[1]), shape))


def _cell_images(cells: Ints, mirror: Mirror, shape: Shape) -> tuple[Cell, ...]:
    """As many of the cells as a finding can list with all their images."""
    xs, ys = cells[: MAX_CELLS_A_FINDING // mirror.copies].T
    images = np.rint(np.stack(mirror.images(xs, ys, shape), axis=-1)).astype(int).reshape(-1, 2)
    on_map = ((images >= 0) & (images < shape[::-1])).all(axis=1)  # a radial map's corners turn off it
    return tuple(dict.fromkeys(as_cells(images[on_map])))
