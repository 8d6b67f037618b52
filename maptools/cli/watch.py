"""The `watch` command."""

import time
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from maptools.cli.command import print_refusal
from maptools.cli.options import (
    BlueprintArg,
    BuildOpt,
    DraftOpt,
    ForceOnceOpt,
    NoSchematicOpt,
    OverlayOpt,
    SaveOpt,
    SheetOutputOpt,
    with_conversion_options,
)
from maptools.cli.printing import finding_line, outcome_json, print_json, print_omitted, summary
from maptools.cli.streams import output_has_failed
from maptools.errors import InputError
from maptools.options import Options

if TYPE_CHECKING:
    from maptools.watch import Rebuild

_CHANGE_COLOURS = {"mended": "green", "new": "red", "left": None}


@with_conversion_options
def watch(
    blueprint: BlueprintArg,
    *,
    output: SheetOutputOpt = None,
    options: Options,
    save: SaveOpt = False,
    build: BuildOpt = False,
    draft: DraftOpt = False,
    force: ForceOnceOpt = False,
    no_schematic: NoSchematicOpt = False,
    overlay: OverlayOpt = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON for each rebuild.")] = False,
) -> None:
    """Check and redraw the map each time that you save the painting."""
    if not (build or save) and (options.clamp, options.seed) != (None, None):
        raise InputError("--clamp and --seed shape the landscape, which only --build makes")
    with suppress(KeyboardInterrupt):
        from maptools import watch as watching

        recipe = watching.Recipe(
            options=options,
            output=output,
            build=build,
            draft=draft,
            force=force,
            schematic=not no_schematic,
            overlay=overlay,
        )
        remarks: tuple[str, ...] = ()
        for number, news in enumerate(watching.watch(blueprint, recipe, save=save)):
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
            line = (
                f"{finding.rule}: {finding.message.partition('. ')[0]}" if kind == "mended" else finding_line(finding)
            )
            typer.echo(f"{typer.style(f'{kind:6}', fg=colour)} {line}")
    print_omitted(outcome.report)
    verdict = typer.style(outcome.report.verdict, fg="green" if outcome.report.ok else "red", bold=True)
    written = " and ".join(str(path) for path in (outcome.sheet_path, outcome.schematic_path) if path)
    typer.echo(f"{verdict}; wrote {written or 'nothing'}{'' if outcome.sheet_path else '; the sheet is as it was'}")
