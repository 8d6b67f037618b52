"""The `import` command."""

from pathlib import Path
from typing import Annotated

import typer

from maptools.cli.options import OilOpt, with_conversion_options
from maptools.cli.printing import print_findings, print_lines, summary
from maptools.cli.progress import progress
from maptools.errors import InputError
from maptools.options import Options

MIN_LISTED_SHARE = 0.0005


@with_conversion_options
def import_(
    source: Annotated[
        Path, typer.Argument(metavar="SOURCE", help="Any picture, or a Warzone 2100 map (.wz).", show_default=False)
    ],
    *,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="NEW.png", help="The painting to create.")],
    players: Annotated[
        int | None, typer.Option(metavar="N", help="Add fair starts, their oil and the ways between them.")
    ] = None,
    oil: OilOpt = None,
    paint: Annotated[
        list[str] | None,
        typer.Option(metavar="COLOUR=PAINT", help="What a colour of the picture is, as in '#00a2e8=lava'. Repeatable."),
    ] = None,
    map_name: Annotated[
        str | None, typer.Option("--map", metavar="NAME", help="Which map of a pack, such as the game's mp.wz.")
    ] = None,
    options: Options,
) -> None:
    """Make a painting and its map file from any picture, or from a Warzone 2100 map."""
    from maptools.colours import rgb
    from maptools.jobs.importing import import_map
    from maptools.project.command_line import command_line

    paints = dict(map(_split_paint, paint or ()))
    with progress("reading the source") as begin:
        imported = import_map(
            source, output, options, map_name=map_name, players=players, oil=oil, paints=paints, on_step=begin
        )
    typer.echo(summary(imported.sheet))
    listed = [group for group in imported.groups if group.share >= MIN_LISTED_SHARE]
    for group in listed:
        typer.echo(f"{typer.style('  ', bg=rgb(group.colour))} {group.colour} {group.share:6.1%}  {group.paint}")
    if listed:
        typer.echo(f"To change one, import again to a new name, with --paint '{listed[-1].colour}=PAINT'.")
    print_lines(*imported.remarks)
    print_findings(imported.report)
    engine = imported.sheet.game.engine
    command = command_line("export", output, more=[f"--to {engine} -o ."]) if engine else command_line("build", output)
    then = "Paint on it, or run" if imported.report.ok else "Mend its errors, then run"
    if not imported.sheet.starts:
        then = "Paint the starts, or import again with --players N. Then run"
    typer.echo(f"{output}: written, with {imported.map_file}. {then}: {command}")


def _split_paint(text: str) -> tuple[str, str]:
    colour, _, paint = text.partition("=")
    if not paint:
        raise InputError(f"--paint: {text!r} is not COLOUR=PAINT; write one like '#00a2e8=lava'")
    return colour, paint
