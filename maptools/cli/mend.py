"""The `mend` command."""

from pathlib import Path
from typing import Annotated

import typer

from maptools.cli.options import BlueprintArg, JsonOpt, OilOpt, with_conversion_options
from maptools.cli.printing import print_findings, print_json, print_lines, summary
from maptools.cli.progress import progress
from maptools.options import Options
from maptools.wording import plural


@with_conversion_options
def mend(
    blueprint: BlueprintArg,
    *,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="NEW.png", help="The mended copy to create.")],
    players: Annotated[
        int | None, typer.Option(metavar="N", help="First design a skirmish for N: crossings, fair starts and oil.")
    ] = None,
    oil: OilOpt = None,
    options: Options,
    no_picture: Annotated[bool, typer.Option("--no-picture", help="Do not draw the map before and after.")] = False,
    as_json: JsonOpt = False,
) -> None:
    """Repair a map's faults, in a copy of the painting."""
    from maptools.jobs import mend as mending
    from maptools.project.command_line import command_line

    hints: list[str] = []
    with progress("reading the painting") as begin:
        mended = mending.mend(
            blueprint,
            output,
            options,
            players=players,
            oil=oil,
            comparison=not no_picture,
            on_hint=hints.append if as_json else typer.echo,
            on_step=begin,
        )
    if as_json:
        paths = {"blueprint": output, "mapFile": mended.map_file, "picture": mended.comparison_path}
        made = {"changes": [change.to_json() for change in mended.changes], "remarks": [*hints, *mended.remarks]}
        print_json(mended.report.to_json() | made | paths)
    else:
        typer.echo(summary(mended.sheet))
        for change in mended.changes:
            typer.echo(f"{typer.style(f'mended {change.rule}:', fg='green', bold=True)} {change.message}")
        print_findings(mended.report)
        print_lines(*mended.remarks)
        if mended.comparison_path:
            typer.echo(f"picture:   {mended.comparison_path}")
        done = plural(len(mended.changes), "change") if mended.changes else "no change"
        then = "Now run" if mended.report.ok else "Mend the errors by hand, then run"
        typer.echo(f"blueprint: {output} ({done}; {mended.report.verdict}). {then}: {command_line('build', output)}")
    if not mended.report.ok:
        raise typer.Exit(1)
