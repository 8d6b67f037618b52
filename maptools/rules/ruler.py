"""Runs every rule on a sheet. Each command that judges a map calls `judge`."""

from collections.abc import Callable
from itertools import islice
from pathlib import Path

import msgspec
import numpy as np

from maptools.errors import blaming, unknown
from maptools.rules import bases, bridges, fairness, integrity, painting, passages, pins, reach, roads, water
from maptools.rules.findings import MOST_CELLS_A_FINDING, MOST_FINDINGS_A_RULE, Finding, Report, Ring, Severity
from maptools.rules.settings import Settings
from maptools.rules.survey import Fault, Faults, Survey
from maptools.sheet.model import Sheet
from maptools.textfiles import read_toml, shaped

Check = Callable[[Survey], Faults]
WIDEST_RING_CELLS = 12

_ERRORS: tuple[Check, ...] = (
    pins.starts_too_few,
    painting.pin_large,
    pins.pin_on_impassable,
    pins.out_of_bounds,
    reach.start_unreachable,
    reach.start_ford_only,
    reach.objective_unreachable,
    bridges.bridge_shape,
    bridges.bridge_size,
    bridges.bridge_approach,
    bridges.bridge_spans_nothing,
    passages.ramp_too_steep,
    pins.starts_too_close,
    bases.base_cramped,
    pins.dock_inland,
    painting.stamp_blocked,
    integrity.symmetry_broken,
    water.water_dry,
    water.water_undrawn,
    integrity.sheet_field,
)
_WARNINGS: tuple[Check, ...] = (
    painting.mirror_canvas,
    painting.colour_unknown,
    passages.flat_rock_wall,
    passages.diagonal_gap,
    passages.choke_narrow,
    roads.seam_dead_end,
    roads.road_blocked,
    pins.oil_short,
    fairness.oil_far,
    fairness.unfair,
    integrity.cliff_unmarked,
    water.naval_water_share,
    water.dock_landlocked,
    integrity.size_nonstandard,
    integrity.over_budget,
)
RULES = {
    check.__name__.replace("_", "-"): (check, severity)
    for checks, severity in ((_ERRORS, Severity.ERROR), (_WARNINGS, Severity.WARNING))
    for check in checks
}


def judge(sheet: Sheet, settings: Settings | None = None) -> Report:
    """Every finding, under these settings or else those that the sheet was made with."""
    settings = settings or settings_for(sheet)
    survey, findings, omitted = Survey(sheet, settings), [], {}
    for rule, (check, usual) in RULES.items():
        if (severity := settings.severities.get(rule, usual)) is Severity.OFF:
            continue
        faults = check(survey)
        findings += [_finding(survey, rule, severity, fault) for fault in islice(faults, MOST_FINDINGS_A_RULE)]
        if len(faults) > MOST_FINDINGS_A_RULE:
            omitted[rule] = len(faults) - MOST_FINDINGS_A_RULE
    return Report(tuple(sorted(findings, key=lambda finding: list(Severity).index(finding.severity))), omitted)


def settings_for(sheet: Sheet | None, rules: Path | str | None = None, *, naval: bool = False) -> Settings:
    """The settings of a rules file, or else those that the sheet was made with. A naval map stays naval."""
    stored = shaped(sheet.making.rules if sheet else {}, Settings, "meta.maptools.rules")
    settings = stored if rules is None else read_rules(rules)
    return msgspec.structs.replace(settings, naval=naval or stored.naval or settings.naval)


def read_rules(path: Path | str) -> Settings:
    with blaming(path):
        settings = read_toml(Path(path), Settings)
        for rule in settings.severities:
            if rule not in RULES:
                raise unknown("rule", rule, RULES)
    return settings


def _finding(survey: Survey, rule: str, severity: Severity, fault: Fault) -> Finding:
    shape, transforms = survey.sheet.shape, survey.symmetry.transforms
    own = np.clip(np.array(fault.cells, int).reshape(-1, 2), 0, (shape[1] - 1, shape[0] - 1))
    rings: dict[Ring, None] = {}
    if len(own):
        x, y = (own.min(axis=0) + own.max(axis=0)) / 2
        radius = float(np.hypot(*(own - (x, y)).T).max())
        if radius > WIDEST_RING_CELLS:
            (x, y), radius = own[0], 0
        rings = dict.fromkeys(Ring(*image, radius) for image in survey.symmetry.orbit(float(x), float(y), shape))
    xs, ys = own[: MOST_CELLS_A_FINDING // len(transforms)].T
    images = np.concatenate([np.stack(transform.point(xs, ys, shape), axis=1) for transform in transforms])
    cells = tuple(dict.fromkeys((x, y) for x, y in images.tolist()))
    return Finding(rule, Severity.NOTE if fault.minor else severity, fault.message, cells, tuple(rings))
