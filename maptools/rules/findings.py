"""What the ruler reports. Text, JSON and the schematic are all made from these."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, NamedTuple

from maptools.grid.arrays import Cell
from maptools.wording import plural

MAX_CELLS_A_FINDING = 200
MAX_FINDINGS_A_RULE = 20


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"
    OFF = "off"


class Ring(NamedTuple):
    """A circle, in cells, round one of a finding's mirror images."""

    x: float
    y: float
    radius: float


@dataclass(frozen=True)
class Finding:
    rule: str
    severity: Severity
    message: str
    cells: tuple[Cell, ...] = ()
    rings: tuple[Ring, ...] = ()

    def to_json(self) -> dict[str, Any]:
        cells = [list(cell) for cell in self.cells]
        return {"rule": self.rule, "severity": self.severity.value, "message": self.message, "cells": cells}


def errors_first(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """By severity, and otherwise in the order given."""
    return tuple(sorted(findings, key=lambda finding: list(Severity).index(finding.severity)))


@dataclass(frozen=True)
class Report:
    """Findings, errors first. `omitted` counts, for each rule, those past `MAX_FINDINGS_A_RULE`."""

    findings: tuple[Finding, ...] = ()
    omitted: dict[str, int] = field(default_factory=dict)

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity is Severity.ERROR]

    @property
    def warnings(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity is Severity.WARNING]

    @property
    def ok(self) -> bool:
        return not self.errors

    @property
    def verdict(self) -> str:
        """Such as "2 errors, 1 warning"."""
        counts = []
        for severity, listed in ((Severity.ERROR, self.errors), (Severity.WARNING, self.warnings)):
            if listed:
                omitted = sum(self.omitted.get(rule, 0) for rule in {finding.rule for finding in listed})
                counts.append(plural(len(listed) + omitted, severity.value))
        return ", ".join(counts) or "no faults"

    def with_severity(self, severity: Severity, where: Callable[[Finding], bool]) -> "Report":
        """The report with some of its findings given this severity."""
        findings = [replace(finding, severity=severity) if where(finding) else finding for finding in self.findings]
        return replace(self, findings=errors_first(findings))

    def passes(self, *, strict: bool) -> bool:
        return self.ok and not (strict and self.warnings)

    def to_json(self, *, strict: bool = False) -> dict[str, Any]:
        findings = [finding.to_json() for finding in self.findings]
        return {"ok": self.passes(strict=strict), "findings": findings, "omitted": self.omitted}
