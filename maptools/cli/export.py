"""Maps for game engines and editors."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from maptools.cli.options import AnyMapArg, JsonOpt, NavalOpt, RulesOpt
from maptools.cli.printing import print_findings, print_json, print_lines, summary


def export(
    sheet: AnyMapArg,
    target: Annotated[
        str,
        Option("--to", metavar="TARGET", help="warzone2100, 0ad, tiled, gltf, heightmap, curated, mission or arena."),
    ],
    output: Annotated[
        Path,
        Option(
            "--output",
            "-o",
            metavar="PATH",
            help="The main file, or a folder to write in. For 0ad, the folder that becomes the mod: mods/NAME.",
        ),
    ],
    size: Annotated[
        str | None, Option(metavar="unity|unreal|N|WxH", help="The size of a heightmap; one pixel a cell if not given.")
    ] = None,
    rules: RulesOpt = None,
    naval: NavalOpt = False,
    force: Annotated[
        bool,
        Option(
            "--force",
            help="Export a sheet that is out of date, or replace files that were edited or made elsewhere.",
        ),
    ] = False,
    as_json: JsonOpt = False,
) -> None:
    """Write a map for a game, an editor or an engine."""
    from maptools.jobs import export as exporting

    done = exporting.export_map(sheet, target, output, size=size, rules=rules, naval=naval, force=force)
    if as_json:
        print_json(done.report.to_json() | {"files": done.paths, "remarks": done.remarks})
    else:
        typer.echo(summary(done.sheet))
        print_findings(done.report)
        print_lines(*done.remarks, *(f"wrote {path}" for path in done.paths))
        if not done.paths:
            typer.echo(f"not exported ({done.report.verdict})")
    if not done.paths:
        raise typer.Exit(1)
