"""The colour key."""

from pathlib import Path
from typing import Annotated

import typer

from maptools.cli.options import ForceOpt, PaletteOpt


def palette(
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Write it as .png swatches, .gpl (GIMP, Krita, Aseprite) or .txt (Paint.NET); with --from, as .toml.",
        ),
    ] = None,
    painting: Annotated[
        Path | None, typer.Option("--from", metavar="IMAGE", help="Draft a palette from a painting's own colours.")
    ] = None,
    palette: PaletteOpt = "default",
    game: Annotated[
        str, typer.Option(metavar="NAME|FILE", help="The game, whose own terrains and objects join the key.")
    ] = "default",
    force: ForceOpt = False,
) -> None:
    """Show the colour key, write it for a paint program, or draft one from a painting."""
    from maptools.colours import hex_colour
    from maptools.game.load import load_game
    from maptools.jobs.palettes import describe_close_colours, draft_key, write_key
    from maptools.painting.palette import load_palette

    key = load_palette(palette, load_game(game))
    if painting:
        draft = draft_key(painting, key, output, force=force)
        typer.echo(f"palette: {output}" if output else draft.rstrip())
        return
    if output:
        write_key(key, output, force=force)
        typer.echo(f"palette: {output}")
    else:
        for entry in key.paintable:
            first, *others = entry.colours
            also = typer.style(f"  also {' '.join(map(hex_colour, others))}", dim=True) if others else ""
            typer.echo(f"{typer.style('    ', bg=first)} {entry.name:<10} {hex_colour(first)}  {entry.meaning}{also}")
    remark = describe_close_colours(key)
    if remark:
        typer.echo(remark)
