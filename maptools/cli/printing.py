"""Findings and outcomes, as text or as JSON."""

import json
import os
from collections import Counter
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import typer

from maptools.game.model import OIL
from maptools.rules.findings import Finding, Report, Severity
from maptools.wording import plural

if TYPE_CHECKING:
    from maptools.jobs.publish import Outcome
    from maptools.sheet.model import Sheet

MAX_WARNINGS_A_RULE = 3
_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}


def print_json(values: Mapping[str, Any]) -> None:
    typer.echo(json.dumps(values, default=os.fspath))


def print_lines(*lines: str) -> None:
    for line in lines:
        typer.echo(line)


def finding_line(finding: Finding) -> str:
    label = typer.style(f"{finding.severity} {finding.rule}:", fg=_COLOURS[finding.severity], bold=True)
    return f"{label} {finding.message}"


def print_findings(report: Report, *, every: bool = False) -> None:
    """Unless `every` is set, only the first few warnings or notes of a rule are spelt out."""
    seen = Counter[str]()
    omitted = Counter(report.omitted)
    for finding in report.findings:
        seen[finding.rule] += 1
        if every or finding.severity is Severity.ERROR or seen[finding.rule] <= MAX_WARNINGS_A_RULE:
            typer.echo(finding_line(finding))
        else:
            omitted[finding.rule] += 1
    for rule, count in omitted.items():
        hint = "" if count == report.omitted.get(rule) else ", which `validate` lists"
        typer.echo(f"and {count} more of {rule}{hint}")


def summary(sheet: "Sheet") -> str:
    """The map's size and its objects. An engine has too many types of structure and feature to list each."""
    counts = Counter({OIL: 0})  # oil comes first, and its absence is news if there is no other resource
    of_engine = Counter[str]()
    for item in sheet.objects:
        kind = sheet.game.object_type(item.type)
        if kind.role and item.type not in sheet.game.objects:
            of_engine["structure" if kind.structure else "feature"] += 1
        else:
            counts[item.type or "untyped"] += 1
    if sheet.resources and not counts[OIL]:
        del counts[OIL]
    parts = [plural(len(sheet.starts), "start"), *(f"{count} {name.lower()}" for name, count in counts.items())]
    parts += [plural(count, noun) for noun, count in of_engine.items()]
    return f"{sheet.id or 'map'}: {sheet.width}x{sheet.height} cells, {', '.join(parts)}"


def outcome_json(outcome: "Outcome") -> dict[str, Any]:
    sheet = outcome.sheet
    return outcome.report.to_json() | {
        "width": sheet.width,
        "height": sheet.height,
        "pins": {"Start": len(sheet.starts), **Counter(item.type for item in sheet.objects)},
        "remarks": outcome.remarks,
        "sheet": outcome.sheet_path,
        "schematic": outcome.schematic_path,
    }


def print_outcome(outcome: "Outcome", *, as_json: bool) -> None:
    """Say what was made, and exit 1 if the rules kept the sheet from being written."""
    if as_json:
        print_json(outcome_json(outcome))
    else:
        print_outcome_text(outcome)
    if outcome.sheet_path is None:
        raise typer.Exit(1)


def print_outcome_text(outcome: "Outcome") -> None:
    from maptools.painting.foreign import USE_IMPORT

    lines = [summary(outcome.sheet), *outcome.remarks]
    print_lines(*sorted(lines, key=lambda line: line != USE_IMPORT))  # which comes first: all else follows from it
    print_findings(outcome.report)
    typer.echo(f"sheet:     {outcome.sheet_path or 'not written'} ({outcome.report.verdict})")
    if outcome.schematic_path:
        typer.echo(f"schematic: {outcome.schematic_path}")
