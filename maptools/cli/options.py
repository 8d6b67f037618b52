"""The arguments and options that commands share."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from maptools.options import PANELS, SPECS, Options, flag_for
from maptools.options.kinds import FLAG

BlueprintArg = Annotated[
    Path, Argument(metavar="BLUEPRINT", help="Your painting, or its .map.toml file.", show_default=False)
]
MapArg = Annotated[Path, Argument(metavar="MAP", help="A sheet: the map's .json file.", show_default=False)]
AnyMapArg = Annotated[
    Path, Argument(metavar="MAP", help="A painting, its .map.toml file, or a sheet (.json).", show_default=False)
]
SheetOutputOpt = Annotated[
    Path | None,
    Option(
        "--output",
        "-o",
        metavar="MAP",
        help="Where the sheet (the map's .json file) goes; beside the painting if not given.",
    ),
]
ForceOpt = Annotated[
    bool, Option("--force", help="Replace an output that was edited, made elsewhere or made with other options.")
]
SaveOpt = Annotated[bool, Option("--save", help="Remember these options, in the .map.toml file beside the painting.")]
DraftOpt = Annotated[bool, Option("--draft", help="Write the sheet even if it breaks a rule.")]
NoSchematicOpt = Annotated[bool, Option("--no-schematic", help="Do not draw the plan of the map.")]
JsonOpt = Annotated[bool, Option("--json", help="Print one JSON object and nothing else.")]
SeedOpt = Annotated[str | None, Option(metavar="TEXT", help=SPECS["seed"].help)]
ClampOpt = Annotated[float | None, Option(metavar="LEVELS", help=SPECS["clamp"].help)]
NavalOpt = Annotated[bool, Option("--naval", help=SPECS["naval"].help)]
RulesOpt = Annotated[Path | None, Option(metavar="FILE", help=SPECS["rules"].help)]
PaletteOpt = Annotated[str, Option(metavar="NAME|FILE", help=SPECS["palette"].help)]
ClearedOpt = Annotated[bool, Option("--cleared", help="Take the map as it is once its barricades are destroyed.")]
DomainOpt = Annotated[
    str,
    Option(
        metavar="MOVER",
        help="Who moves: ground, infantry, amphibious, hover, air, ship:CLASS, or a mover of the map's game.",
    ),
]
OverlayOpt = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="Show more on the plan: doubt (the cells whose colour was guessed), or any overlay of `schematic`.",
    ),
]
BuildOpt = Annotated[bool, Option("--build", help="Write the sheet with its landscape, as `build` does.")]
ForceOnceOpt = Annotated[
    bool, Option("--force", help="Replace the sheet that is there now, whoever made it. Later edits are kept.")
]


def with_options(*names: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Show a command's keyword parameter `options: Options` as one command-line option for each of these fields."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        signature = inspect.signature(command)
        parameters = list(signature.parameters.values())
        place = list(signature.parameters).index("options")
        parameters[place : place + 1] = map(_parameter, names)

        @functools.wraps(command)
        def gathered(**given: Any) -> None:
            options = Options(**{name: given.pop(name) for name in names})
            command(options=options, **given)

        gathered.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
        gathered.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return gathered

    return decorate


with_conversion_options = with_options(*(name for panel in PANELS for name in SPECS if SPECS[name].panel == panel))


def _parameter(name: str) -> inspect.Parameter:
    """Typer hands over the text, or None if the option was left out, and `Options` parses it."""
    spec = SPECS[name]
    flag = flag_for(name)
    shown: dict[str, Any] = {"help": spec.help, "rich_help_panel": spec.panel, "show_default": False}
    annotation: Any = (
        Annotated[bool | None, Option(f"{flag}/--no-{flag[2:]}", **shown)]
        if spec.kind is FLAG
        else Annotated[str | None, Option(flag, metavar=spec.kind.metavar, **shown)]
    )
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
