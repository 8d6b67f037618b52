"""Worlds of several sheets."""

from pathlib import Path
from typing import Annotated

import typer

from maptools.cli.options import JsonOpt
from maptools.cli.printing import print_findings, print_json, print_lines, summary


def world(
    layout: Annotated[Path, typer.Argument(metavar="LAYOUT.toml", help="A file that says which sheets go where.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to create.")],
    as_json: JsonOpt = False,
) -> None:
    """Join several maps, side by side, into one world."""
    from maptools.jobs.worlds import build_world

    built = build_world(layout, output)
    if as_json:
        paths = {"world": output, "sheet": built.sheet_path, "schematic": built.schematic_path}
        facts = {"width": built.view.width, "height": built.view.height, "remarks": built.remarks}
        print_json(built.report.to_json() | facts | paths)
        return
    typer.echo(summary(built.view))
    for source in built.levels:
        typer.echo(f"{source.source_id}: sea at {source.final_sea_level_m:g} m, moved by {source.offset_m:g} m")
    print_lines(*built.remarks)
    print_findings(built.report, every=True)
    typer.echo(f"world:     {output} ({built.report.verdict})")
    typer.echo(f"sheet:     {built.sheet_path or 'none, as the seas lie at different levels'}")
    typer.echo(f"schematic: {built.schematic_path}")
