"""Asking the game whether a map is fair."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from maptools.cli.options import AnyMapArg, ForceOpt, JsonOpt, NoSchematicOpt
from maptools.cli.printing import print_findings, print_json, summary

if TYPE_CHECKING:
    from maptools.playtest.results import Results
    from maptools.playtest.runner import Progress
    from maptools.playtest.significance import Estimate


def playtest(
    sheet: AnyMapArg,
    matches: Annotated[int, Option(metavar="N", help="How many matches to play; more can show a smaller lead.")] = 20,
    minutes: Annotated[int, Option(metavar="N", help="The game time after which a match is undecided.")] = 30,
    bases: Annotated[str, Option(metavar="NAME", help="The lobby's bases: none, basic or advanced.")] = "basic",
    scavengers: Annotated[bool, Option("--scavengers", help="Switch the map's scavengers on.")] = False,
    intervals: Annotated[bool, Option("--intervals", help="Give each figure's 95% interval, and the p-value.")] = False,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="PNG", help="The plan of where units died; NAME.playtest.png if not given."),
    ] = None,
    no_schematic: NoSchematicOpt = False,
    force: ForceOpt = False,
    as_json: JsonOpt = False,
    jobs: Annotated[
        int | None, Option(metavar="N", help="How many games run at once; one for each core if not given.")
    ] = None,
    engine: Annotated[
        Path | None, Option(metavar="PATH", help="Warzone 2100's program or folder, if it is not found.")
    ] = None,
) -> None:
    """Have Warzone 2100's computer players fight on a map, to see whether it is fair.

    The exit status is 1 if a team leads by more than chance explains.
    """
    from maptools.jobs.playtest import run_playtest

    with _progress_bar() as progress:
        done = run_playtest(
            sheet,
            matches=matches,
            minutes=minutes,
            bases=bases,
            scavengers=scavengers,
            engine=engine,
            jobs=jobs,
            output=output,
            schematic=not no_schematic,
            force=force,
            progress=progress,
        )
    if as_json:
        print_json(done.to_json())
    else:
        typer.echo(done.results.conclusion if done.results else summary(done.sheet))
        print_findings(done.report, every=True)
        if done.results:
            played = f"{len(done.matches)} matches in Warzone 2100 {done.matches[0].version}"
            typer.echo(f"\n{played}, {done.results.undecided} undecided at {minutes}:00.")
            _print_starts(done.results, intervals=intervals)
        for remark in done.remarks:
            typer.echo(remark)
        if done.schematic_path:
            typer.echo(f"schematic: {done.schematic_path}")
        if not done.results:
            typer.echo(f"not played ({done.report.verdict})")
    raise typer.Exit(0 if done.report.ok else 1)


@contextmanager
def _progress_bar() -> Iterator["Progress | None"]:
    """Shown only if standard error is a terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich import progress
    from rich.console import Console

    columns = ("playing", progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn())
    with progress.Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4) as bar:
        task = bar.add_task("", total=None)
        yield lambda played, planned: bar.update(task, completed=played, total=planned)


def _print_starts(results: "Results", *, intervals: bool) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    def format_estimate(estimate: "Estimate", show: Callable[[float], str]) -> str:
        value, low, high = estimate
        if not intervals or low is None or high is None:
            return show(value)
        return f"{show(value)} ({show(low)}-{show(high)})"

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading in ("start", "team", "wins", "win rate", "power", "first contact", "lost"):
        table.add_column(heading, justify="right", overflow="fold")
    for start in results.starts:
        table.add_row(
            *map(str, (start.player, start.team, start.wins)),
            format_estimate(start.win_rate, "{:.0%}".format),
            format_estimate(start.power, "{:.0f}".format),
            format_estimate(start.contact_seconds, _format_clock) if start.contact_seconds else "never",
            str(start.units_lost),
        )
    Console(markup=False, highlight=False, emoji=False).print(table)
    if intervals:
        typer.echo(f"95% intervals are in brackets. The chance of such a lead on a fair map is {results.p_value:.2g}.")


def _format_clock(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(round(seconds), 60))
