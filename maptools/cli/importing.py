"""The `import` command."""

from pathlib import Path
from typing import Annotated

import typer

from maptools.cli.options import with_conversion_options
from maptools.cli.printing import print_findings, summary
from maptools.options import Options


@with_conversion_options
def import_(
    source: Annotated[Path, typer.Argument(metavar="SOURCE", help="A Warzone 2100 map (.wz).", show_default=False)],
    *,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="NEW.png", help="The painting to create.")],
    map_name: Annotated[
        str | None, typer.Option("--map", metavar="NAME", help="Which map of a pack, such as the game's mp.wz.")
    ] = None,
    players: Annotated[
        int | None, typer.Option(metavar="N", help="Add fair starts, and their oil, until the map has N starts.")
    ] = None,
    options: Options,
) -> None:
    """Make a painting and its map file from a Warzone 2100 map."""
    from maptools.jobs.importing import import_map
    from maptools.project.command_line import command_line

    imported = import_map(source, output, options, map_name=map_name, players=players)
    typer.echo(summary(imported.sheet))
    print_findings(imported.report)
    for remark in imported.remarks:
        typer.echo(remark)
    command = command_line("export", output, more=["--to warzone2100 -o ."])
    typer.echo(f"{output}: written, with its things and credits in {imported.map_file}. Paint it, then run: {command}")
