"""The `watch` command."""

import time
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from maptools.cli.command import print_refusal
from maptools.cli.options import (
    CONVERT_FLAGS,
    BlueprintArg,
    BuildOpt,
    ForceOnceOpt,
    with_recipe,
)
from maptools.cli.printing import finding_line, outcome_json, print_findings, print_json, summary
from maptools.cli.streams import output_has_failed
from maptools.errors import InputError
from maptools.options.recipe import Recipe
from maptools.rules.findings import Report

if TYPE_CHECKING:
    from maptools.watch import Rebuild

_CHANGE_COLOURS = {"mended": "green", "new": "red", "left": None}


@with_recipe(**CONVERT_FLAGS | {"force": ForceOnceOpt, "build": BuildOpt})
def watch(
    blueprint: BlueprintArg,
    *,
    recipe: Recipe,
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON for each rebuild.")] = False,
) -> None:
    """Check and redraw the map each time that you save the painting."""
    if recipe.options.needs_landscape and not (recipe.build or recipe.save):
        raise InputError("--clamp and --seed shape the landscape, which only --build makes")
    with suppress(KeyboardInterrupt):
        from maptools import watch as watching

        remarks: tuple[str, ...] = ()
        for number, news in enumerate(watching.watch(blueprint, recipe)):
            if as_json:
                _print_as_json(news)
            else:
                typer.echo("" if number else f"Watching {blueprint}. Ctrl-C stops.\n")
                if isinstance(news, InputError):
                    print_refusal(news)
                else:
                    _print_rebuild(news, remarks)
                    remarks = news.outcome.remarks
            if output_has_failed():
                break


def _print_as_json(news: "Rebuild | InputError") -> None:
    if isinstance(news, InputError):
        print_json({"ok": False, "findings": [], "error": str(news)})
    else:
        differences = {
            kind: [fault.to_json() for fault in faults] for kind, faults in news.differences._asdict().items()
        }
        print_json(outcome_json(news.outcome) | differences)


def _print_rebuild(rebuild: "Rebuild", said_before: tuple[str, ...]) -> None:
    outcome = rebuild.outcome
    differences = rebuild.differences._asdict()
    typer.echo(f"{time.strftime('%H:%M:%S')} {summary(outcome.sheet)} ({rebuild.seconds * 1000:.0f} ms)")
    for remark in outcome.remarks:
        if remark not in said_before:
            typer.echo(remark)
    for kind, colour in _CHANGE_COLOURS.items():
        for finding in differences[kind]:
            first_sentence = finding.message.partition(". ")[0]
            line = f"{finding.rule}: {first_sentence}" if kind == "mended" else finding_line(finding)
            typer.echo(f"{typer.style(f'{kind:6}', fg=colour)} {line}")
    print_findings(Report(omitted=outcome.report.omitted))
    verdict = typer.style(outcome.report.verdict, fg="green" if outcome.report.ok else "red", bold=True)
    written = " and ".join(str(path) for path in (outcome.sheet_path, outcome.schematic_path) if path)
    typer.echo(f"{verdict}; wrote {written or 'nothing'}{'' if outcome.sheet_path else '; the sheet is as it was'}")
