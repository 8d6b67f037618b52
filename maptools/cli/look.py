"""Commands that draw, judge or measure a sheet, and leave it as it is."""

import re
from pathlib import Path
from typing import Annotated, Any

import typer

from maptools.cli.command import run_on_each
from maptools.cli.options import AnyMapArg, ClearedOpt, DomainOpt, ForceOpt, JsonOpt, NavalOpt, RulesOpt
from maptools.cli.printing import print_findings, print_json
from maptools.cli.progress import progress
from maptools.errors import InputError, error_context


def schematic(
    sheet: AnyMapArg,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="PNG",
            help="Where the picture goes; NAME.schematic.png beside the map if not given.",
        ),
    ] = None,
    view: Annotated[
        str, typer.Option(metavar="plan|3d", help="3d draws the landscape from an angle, in NAME.3d.png.")
    ] = "plan",
    overlay: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Also show reach, territory, routes, chokes, expansions, height or buildable."
        ),
    ] = None,
    domain: DomainOpt = "ground",
    cleared: ClearedOpt = False,
    force: ForceOpt = False,
) -> None:
    """Draw a plan of a map with its faults marked, or a 3D view."""
    from maptools.jobs import draw as drawing

    with progress("drawing"):
        path = drawing.schematic(sheet, output, view=view, overlay=overlay, domain=domain, cleared=cleared, force=force)
    typer.echo(f"schematic: {path}")


def validate(
    sheets: Annotated[
        list[Path],
        typer.Argument(metavar="MAP...", help="Sheets, paintings, map files or worlds' folders."),
    ],
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    rules: RulesOpt = None,
    naval: NavalOpt = False,
    game: Annotated[
        str | None, typer.Option(metavar="NAME|FILE", help="Judge as this game will: warzone2100, 0ad or your own.")
    ] = None,
    as_json: JsonOpt = False,
) -> None:
    """Check that one map, or many, can be played."""
    from maptools.game.load import load_game
    from maptools.jobs import validate as validating
    from maptools.rules.ruler import read_rules

    # A bad file is refused once, and not for each map.
    if rules:
        read_rules(rules)
    if game:
        load_game(game)

    def report_on(path: Path) -> tuple[dict[str, Any], bool]:
        report = validating.validate(path, rules, naval=naval, game=game)
        if not as_json:
            print_findings(report, every=True)
            typer.echo(f"{path}: {report.verdict}")
            if len(sheets) > 1 and report.findings:
                typer.echo()
        result = report.to_json(strict=strict)
        return result, result["ok"]

    run_on_each(sheets, report_on, as_json=as_json)


def analyse(
    sheet: AnyMapArg, domain: DomainOpt = "ground", cleared: ClearedOpt = False, as_json: JsonOpt = False
) -> None:
    """Measure a map: distances, territory, narrow places and fairness."""
    from maptools.cli.tables import print_analysis
    from maptools.jobs.load import load_map
    from maptools.movement import analysis
    from maptools.rules.ruler import judge

    loaded = load_map(sheet)
    measured = loaded.cleared() if cleared else loaded
    with error_context(sheet), progress("measuring"):
        figures = analysis.analyse(measured, domain)
        report = judge(loaded)
    if as_json:
        print_json(report.to_json() | figures.to_json())
    else:
        print_analysis(measured, figures, report)


def route(
    sheet: AnyMapArg,
    origin: Annotated[
        str,
        typer.Argument(metavar="X,Y", help="The cell to leave, counted from 0,0 at the top left."),
    ],
    goal: Annotated[str, typer.Argument(metavar="X,Y", help="The cell to reach.")],
    domain: DomainOpt = "ground",
    cleared: ClearedOpt = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="PNG", help="Draw the route on a schematic.")
    ] = None,
    force: ForceOpt = False,
    as_json: JsonOpt = False,
) -> None:
    """Find the shortest route between two cells.

    The exit status is 1 if there is none.
    """
    from maptools.jobs import route as routing

    found = routing.route(sheet, _cell(origin), _cell(goal), domain, cleared=cleared, picture=output, force=force)
    if as_json:
        length = round(found.length_cells, 4) if found else None
        cost = round(found.cost_cells, 4) if found else None
        path = found.path if found else []
        print_json({"ok": bool(found), "findings": [], "lengthCells": length, "costCells": cost, "path": path})
    else:
        length_text = found and f"{found.length_cells:.2f} cells, {found.length_m:.0f} m"
        if found and round(found.cost_cells, 2) != round(found.length_cells, 2):
            length_text = f"{length_text}, at a cost of {found.cost_cells:.2f} cells"
        typer.echo(f"{domain} from {origin} to {goal}: {length_text or 'no route'}")
        if output:
            typer.echo(f"schematic: {output}")
    raise typer.Exit(0 if found else 1)


def _cell(text: str) -> tuple[float, float]:
    """A pin on the middle line has a coordinate that ends in .5."""
    match = re.fullmatch(r"\s*(\d{1,9}(?:\.[05])?)\s*,\s*(\d{1,9}(?:\.[05])?)\s*", text)
    if not match:
        raise InputError(f"{text!r} is not a cell; write it as X,Y, such as 12,32")
    return float(match[1]), float(match[2])
