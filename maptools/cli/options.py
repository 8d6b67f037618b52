"""The arguments and options that commands share."""

import functools
import inspect
from collections.abc import Callable
from inspect import Parameter
from pathlib import Path
from typing import Annotated, Any, get_args

from typer import Argument, Option

from maptools.options import PANELS, RULE_TABLES, SPECS, Options, flag_for
from maptools.options.kinds import FLAG
from maptools.options.recipe import Recipe

BlueprintArg = Annotated[
    Path, Argument(metavar="BLUEPRINT", help="Your painting, or its .map.toml file.", show_default=False)
]
MapArg = Annotated[Path, Argument(metavar="MAP", help="A sheet: the map's .json file.", show_default=False)]
AnyMapArg = Annotated[
    Path,
    Argument(
        metavar="MAP",
        help="A painting, its .map.toml file, a sheet (.json) or a Warzone map (.wz).",
        show_default=False,
    ),
]
SheetOutputOpt = Annotated[
    Path | None,
    Option(
        "--output",
        "-o",
        metavar="MAP",
        help="Where the sheet (the map's .json file) goes; beside the map file if not given.",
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
OilOpt = Annotated[
    int | None,
    Option(metavar="N", help="How many resources each player gets; if not given 3, or 8 in warzone2100."),
]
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
CONVERT_FLAGS = {
    "output": SheetOutputOpt,
    "save": SaveOpt,
    "draft": DraftOpt,
    "force": ForceOpt,
    "no_schematic": NoSchematicOpt,
    "overlay": OverlayOpt,
}
_TABLES = (*RULE_TABLES, "sheet")
_OPTION_NAMES = [name for panel in PANELS for name in SPECS if SPECS[name].panel == panel]

CommandFunction = Callable[..., None]


def with_conversion_options(command: CommandFunction) -> CommandFunction:
    """Show a command's keyword parameter `options: Options` as one command-line option for each field."""
    return _spread(command, "options", [_option_parameter(name) for name in _OPTION_NAMES], _gather_options)


def with_recipe(**flags: Any) -> Callable[[CommandFunction], CommandFunction]:
    """Show a command's keyword parameter `recipe: Recipe` as these flags, and every field of its options."""
    parameters = [_parameter(name, annotation) for name, annotation in flags.items()]
    parameters.append(_parameter("options", Options))
    return lambda command: with_conversion_options(_spread(command, "recipe", parameters, _gather_recipe))


def _spread(command: CommandFunction, name: str, parts: list[Parameter], gather: Callable[..., Any]) -> CommandFunction:
    """The command with `parts` in place of one parameter, whose value `gather` makes from theirs."""
    signature = inspect.signature(command)
    parameters = list(signature.parameters.values())
    place = list(signature.parameters).index(name)
    parameters[place : place + 1] = parts

    @functools.wraps(command)
    def gathered(**given: Any) -> None:
        given[name] = gather(**{part.name: given.pop(part.name) for part in parts})
        command(**given)

    gathered.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    gathered.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return gathered


def _gather_options(**given: Any) -> Options:
    """A table may be given several times, and its entries add up."""
    tables = {name: given.pop(name) or [] for name in _TABLES}
    options = Options(**given)
    for name, texts in tables.items():
        for text in texts:
            options = Options(**{name: text}).over(options)
    return options


def _gather_recipe(*, no_schematic: bool = False, **given: Any) -> Recipe:
    return Recipe(schematic=not no_schematic, **given)


def _option_parameter(name: str) -> Parameter:
    """Typer hands over the text, or None if the option was left out, and `Options` parses it."""
    spec = SPECS[name]
    flag = flag_for(name)
    shown: dict[str, Any] = {"help": spec.help, "rich_help_panel": spec.panel, "show_default": False}
    if spec.kind is FLAG:
        return _parameter(name, Annotated[bool | None, Option(f"{flag}/--no-{flag[2:]}", **shown)])
    text: Any = list[str] if name in _TABLES else str
    return _parameter(name, Annotated[text | None, Option(flag, metavar=spec.kind.metavar, **shown)])


def _parameter(name: str, annotation: Any) -> Parameter:
    is_switch = get_args(annotation)[:1] == (bool,)
    return Parameter(name, Parameter.KEYWORD_ONLY, default=False if is_switch else None, annotation=annotation)
