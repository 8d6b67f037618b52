"""Roads proposed for a painting."""

from pathlib import Path
from typing import Annotated

import typer

from maptools.cli.options import BlueprintArg, JsonOpt, with_conversion_options
from maptools.cli.printing import print_findings, print_json, print_lines
from maptools.options import Options
from maptools.wording import plural


@with_conversion_options
def roads(
    blueprint: BlueprintArg,
    *,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="NEW.png", help="The copy to create, with the roads.")
    ],
    options: Options,
    as_json: JsonOpt = False,
) -> None:
    """Propose roads between the starts and the oil, in a copy of the painting."""
    from maptools.jobs.roads import propose_roads
    from maptools.project.command_line import command_line

    proposal = propose_roads(blueprint, output, options)
    if as_json:
        made = {"blueprint": output, "roadCells": proposal.road_cells, "remarks": proposal.remarks}
        print_json(proposal.report.to_json() | made)
        return
    print_lines(*proposal.remarks)
    print_findings(proposal.report)
    command = command_line("convert", output)
    typer.echo(f"{output}: {plural(proposal.road_cells, 'cell')} of new road. Paint on, then run: {command}")
