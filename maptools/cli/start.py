"""A canvas to start from."""

from pathlib import Path
from typing import Annotated

import typer

from maptools.cli.options import MirrorOpt, PaletteOpt
from maptools.grid.symmetry import Symmetry


def new(
    blueprint: Annotated[Path, typer.Argument(metavar="BLUEPRINT", help="The PNG to create.", show_default=False)],
    players: Annotated[int, typer.Option(metavar="N", help="Starts on the whole map.")] = 2,
    size: Annotated[
        int | None, typer.Option(metavar="0..3", help="Small to large; the standard size if not given.")
    ] = None,
    mirror: MirrorOpt = Symmetry.NONE,
    palette: PaletteOpt = "default",
) -> None:
    """Make a canvas with starts and oil, which converts as it is."""
    from maptools.pipeline import starting

    width, height = starting.new(blueprint, players=players, size=size, mirror=mirror, palette=palette)
    options = (f" --mirror {mirror}" if mirror != Symmetry.NONE else "") + (
        f' --palette "{palette}"' if palette != "default" else ""
    )
    typer.echo(f'{blueprint}: {width}x{height} pixels. Paint it, then run: maptools convert "{blueprint}"{options}')


PANEL, COMMANDS = "Start painting", (new,)
