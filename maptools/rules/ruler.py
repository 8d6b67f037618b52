"""Runs every rule on a sheet. Each command that judges a map calls `judge`."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from maptools.errors import InputError, error_context, unknown
from maptools.game.load import default_game, with_engine
from maptools.game.model import Game
from maptools.game.resolve import diff_tables, merge
from maptools.grid.mirror import Mirror
from maptools.rules import (
    bases,
    bridges,
    consistency,
    engine,
    fairness,
    high_ground,
    integrity,
    painting,
    passages,
    pins,
    reach,
    roads,
    scenario,
    water,
)
from maptools.rules.context import LazyViolations, RuleContext, Violation
from maptools.rules.findings import MAX_CELLS_A_FINDING, MAX_FINDINGS_A_RULE, Finding, Report, Ring, Severity
from maptools.rules.settings import Settings
from maptools.sheet.model import Sheet
from maptools.textfiles import parse_as, read_toml

Check = Callable[[RuleContext], Iterable[Violation]]
MAX_RING_CELLS = 12
FAIRNESS_RULES = ("unfair", "oil-far", "oil-short")

# Each family lists its checks as ERRORS and WARNINGS. A check's name is its rule's.
_FAMILIES = (
    pins,
    painting,
    reach,
    bridges,
    high_ground,
    passages,
    bases,
    engine,
    roads,
    fairness,
    water,
    scenario,
    consistency,
    integrity,
)
RULES: dict[str, tuple[Check, Severity]] = {
    check.__name__.replace("_", "-"): (check, severity)
    for family in _FAMILIES
    for checks, severity in ((family.ERRORS, Severity.ERROR), (family.WARNINGS, Severity.WARNING))
    for check in checks
}
# Placed objects have no mirror images. These checks go without them, so that a fault and its images stay one finding.
_OF_THE_PAINTING = {
    integrity.symmetry_broken,
    *(check for family in (bridges, high_ground, passages, roads) for check in (*family.ERRORS, *family.WARNINGS)),
}


def judge(sheet: Sheet, settings: Settings | None = None, *, changed_sources: Sequence[str] = ()) -> Report:
    """Every finding, under these settings or else those that the sheet was made with.

    `changed_sources` names the files that have changed since the sheet was made from them.
    """
    settings = settings or settings_for(sheet)
    whole = RuleContext(sheet, settings, changed_sources)
    findings = []
    omitted = {}
    bare = sheet.without_placed_objects()
    painted = whole if bare is sheet else RuleContext(bare, settings)
    for rule, (check, usual) in RULES.items():
        severity = settings.severities.get(rule, usual)
        if severity is Severity.OFF or (sheet.has_unequal_starts and rule in FAIRNESS_RULES):
            continue
        context = painted if check in _OF_THE_PAINTING else whole
        found = check(context)
        violations = found if isinstance(found, LazyViolations) else list(found)
        findings += [_finding(context, rule, severity, one) for one in islice(violations, MAX_FINDINGS_A_RULE)]
        if len(violations) > MAX_FINDINGS_A_RULE:
            omitted[rule] = len(violations) - MAX_FINDINGS_A_RULE
    return Report(tuple(sorted(findings, key=lambda finding: list(Severity).index(finding.severity))), omitted)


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
    return for_game(sheet, with_engine(sheet.game, engine))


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


def _finding(context: RuleContext, rule: str, severity: Severity, violation: Violation) -> Finding:
    mirror = Mirror.NONE if RULES[rule][0] in (*scenario.ERRORS, pins.out_of_bounds) else context.mirror
    shape = context.sheet.shape
    own = np.clip(np.array(violation.cells, int).reshape(-1, 2), 0, (shape[1] - 1, shape[0] - 1))
    rings: dict[Ring, None] = {}
    if len(own):
        x, y = (own.min(axis=0) + own.max(axis=0)) / 2
        radius = float(np.hypot(*(own - (x, y)).T).max())
        if radius > MAX_RING_CELLS:
            x, y = own[0]
            radius = 0
        rings = dict.fromkeys(Ring(*image, radius) for image in mirror.orbit(float(x), float(y), shape))
    xs, ys = own[: MAX_CELLS_A_FINDING // mirror.copies].T
    images = np.rint(np.stack(mirror.images(xs, ys, shape), axis=-1)).astype(int).reshape(-1, 2)
    images = images[((images >= 0) & (images < shape[::-1])).all(axis=1)]  # a radial map's corners turn off it
    cells = tuple(dict.fromkeys((x, y) for x, y in images.tolist()))
    return Finding(rule, Severity.NOTE if violation.minor else severity, violation.message, cells, tuple(rings))
