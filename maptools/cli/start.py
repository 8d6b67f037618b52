"""A canvas to start from."""

from pathlib import Path
from typing import Annotated

import typer

from maptools.cli.options import OilOpt, with_conversion_options
from maptools.cli.printing import finding_line, print_lines
from maptools.options import REAL_GROUND, Options


@with_conversion_options
def new(
    blueprint: Annotated[Path, typer.Argument(metavar="BLUEPRINT", help="The PNG to create.")],
    *,
    players: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="How many players, from 2 to 16; the fewest that the mirror allows if not given."
        ),
    ] = None,
    oil: OilOpt = None,
    size: Annotated[
        int | None,
        typer.Option(
            metavar="0..3", help="0 is small and 3 is large; if not given, 128 cells a side, or 160 from 4 players."
        ),
    ] = None,
    options: Options,
    land_cover: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="An ESA WorldCover GeoTIFF of the same ground, to paint its woods, fields, towns and lakes.",
            rich_help_panel=REAL_GROUND,
        ),
    ] = None,
    draft: Annotated[
        bool, typer.Option("--draft", help="Write the canvas even if its real ground breaks a rule.")
    ] = False,
) -> None:
    """Make a picture to paint on, with the players' starts and oil in place."""
    from maptools.jobs import new as starting
    from maptools.project.command_line import command_line

    canvas = starting.new(blueprint, options, players=players, oil=oil, size=size, land_cover=land_cover, draft=draft)
    print_lines(*canvas.remarks, *map(finding_line, canvas.report.errors))
    if canvas.map_file is None:
        typer.echo(
            f"{blueprint}: not written, as a canvas on this ground would not convert. A larger --metres-per-cell makes "
            "the slopes gentler, a lower --sea-level leaves more land, and --players or --mirror moves the starts. "
            "--draft writes it anyway, for you to mend with paint."
        )
        raise typer.Exit(1)
    width, height = canvas.size
    command = command_line("convert", blueprint)
    typer.echo(
        f"{blueprint}: {width}x{height} pixels, with its options in {canvas.map_file}. Paint it, then run: {command}"
    )
