"""The arguments and options that commands share."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from maptools.blueprint.options import Options
from maptools.grid.symmetry import Symmetry
from maptools.sheet.paints import Biome

BlueprintArg = Annotated[Path, Argument(metavar="BLUEPRINT", help="The painting.", show_default=False)]
MapArg = Annotated[Path, Argument(metavar="MAP", help="A sheet, ours or from elsewhere.", show_default=False)]
SheetOutputOpt = Annotated[
    Path | None,
    Option("--output", "-o", metavar="MAP", help="Where the sheet goes; ID.json beside the blueprint if not given."),
]
ForceOpt = Annotated[bool, Option("--force", help="Replace an output that was edited or made elsewhere.")]
DraftOpt = Annotated[bool, Option("--draft", help="Write the sheet even if it breaks a rule.")]
NoSchematicOpt = Annotated[bool, Option("--no-schematic", help="Do not draw the schematic.")]
JsonOpt = Annotated[bool, Option("--json", help="Print one JSON object and nothing else.")]
SeedOpt = Annotated[str | None, Option(metavar="TEXT", help="Any text, for another landscape than the map's id gives.")]
ClampOpt = Annotated[
    float | None, Option(metavar="LEVELS", help="The highest that land is raised; 3.2 keeps every ridge passable.")
]
NavalOpt = Annotated[bool, Option("--naval", help="A sea route between the starts' lands will do.")]
RulesOpt = Annotated[Path | None, Option(metavar="FILE", help="A TOML file of thresholds and severities.")]
PaletteOpt = Annotated[str, Option(metavar="NAME|FILE", help="The colour key: default, basic, or a TOML file.")]
DomainOpt = Annotated[
    str, Option(metavar="D", help="Who moves: ground, infantry, amphibious, hover, air or ship:CLASS.")
]
MirrorOpt = Annotated[
    Symmetry,
    Option(
        metavar="[MODE]",
        case_sensitive=False,
        show_default=False,
        help="The painting is a part, to be mirrored: rot180 (the left half; also with no MODE), x (the left half), "
        "y (the top half), xy, rot90 or octant (the top-left quarter), diag or antidiag (a whole square).",
    ),
]
OverlayOpt = Annotated[
    str | None,
    Option(metavar="NAME", help="Lay doubt (the guessed cells), or any overlay of `schematic`, over the schematic."),
]

_CONVERSION: dict[str, Any] = {
    "mirror": MirrorOpt,
    "full_canvas": Annotated[
        bool, Option("--full-canvas", help="The painting is the whole map; only the mirrored part is read.")
    ],
    "cells": Annotated[
        str | None, Option(metavar="WxH", help="The grid that a larger painting covers; one number is the width.")
    ],
    "palette": PaletteOpt,
    "id": Annotated[str | None, Option(help="The map's id, which seeds its landscape; the file's stem if not given.")],
    "name": Annotated[str | None, Option(help="The name that players see.")],
    "biome": Annotated[Biome, Option(case_sensitive=False, help="The climate.")],
    "theatre": Annotated[str | None, Option(help="The theatre's id; the biome if not given.")],
    "ffa": Annotated[bool, Option("--ffa", help="Every start is its own team.")],
    "metres_per_cell": Annotated[float | None, Option(metavar="M", help="The size of a cell; 20 if not given.")],
    "naval": NavalOpt,
    "rules": RulesOpt,
}


def with_conversion_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show a command's keyword parameter `options: Options` as one command-line option for each of its fields."""
    defaults, signature = Options(), inspect.signature(command)
    parameters = list(signature.parameters.values())
    place = list(signature.parameters).index("options")
    parameters[place : place + 1] = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=getattr(defaults, name), annotation=annotation)
        for name, annotation in _CONVERSION.items()
    ]

    @functools.wraps(command)
    def gathered(**given: Any) -> None:
        options = Options(**{name: given.pop(name) for name in _CONVERSION})
        command(options=options, **given)

    gathered.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    gathered.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return gathered
