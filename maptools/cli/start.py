"""A canvas to start from."""

from pathlib import Path
from typing import Annotated

import typer

from maptools.blueprint.options import Options
from maptools.cli.options import (
    CellSizeOpt,
    HeightEncodingOpt,
    HeightRangeOpt,
    HeightsOpt,
    MirrorOpt,
    PaletteOpt,
    SeaLevelOpt,
    convert_command,
)
from maptools.cli.printing import finding_line
from maptools.grid.symmetry import Symmetry


def new(
    blueprint: Annotated[Path, typer.Argument(metavar="BLUEPRINT", help="The PNG to create.", show_default=False)],
    players: Annotated[int, typer.Option(metavar="N", help="Starts on the whole map.")] = 2,
    size: Annotated[
        int | None, typer.Option(metavar="0..3", help="Small to large; the standard size if not given.")
    ] = None,
    mirror: MirrorOpt = Symmetry.NONE,
    palette: PaletteOpt = "default",
    metres_per_cell: CellSizeOpt = None,
    heights: HeightsOpt = None,
    height_range: HeightRangeOpt = None,
    height_encoding: HeightEncodingOpt = None,
    sea_level: SeaLevelOpt = None,
) -> None:
    """Make a canvas with starts and oil, which converts as it is."""
    options = Options(
        mirror=mirror,
        palette=palette,
        metres_per_cell=metres_per_cell,
        heights=heights,
        height_range=height_range,
        height_encoding=height_encoding,
        sea_level=sea_level,
    )
    if heights is None:
        from maptools.pipeline import starting

        width, height = starting.new(blueprint, players=players, size=size, mirror=mirror, palette=palette)
    else:
        from maptools.pipeline.surveying import new_on_ground

        canvas = new_on_ground(blueprint, options, players=players, size=size)
        (width, height), options = canvas.size, canvas.options
        for line in (*canvas.remarks, *map(finding_line, canvas.report.errors)):
            typer.echo(line)
    typer.echo(f"{blueprint}: {width}x{height} pixels. Paint it, then run: {convert_command(blueprint, options)}")


PANEL, COMMANDS = "Start painting", (new,)
