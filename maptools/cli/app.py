"""The list of commands, in the order that `--help` shows them."""

from importlib import import_module
from keyword import iskeyword
from typing import Annotated

import typer

from maptools.cli.command import Command

# Under each heading of `--help`: the modules of this package, and the commands in each.
_PANELS = {
    "Start painting": {"studio": ["studio"], "start": ["new"], "importing": ["import"], "palette": ["palette"]},
    "Make a map": {
        "convert": ["convert"],
        "mend": ["mend"],
        "roads": ["roads"],
        "landscape": ["build"],
        "watch": ["watch"],
    },
    "Look and measure": {"look": ["schematic", "validate", "analyse", "route"]},
    "Play": {"export": ["export"], "playtest": ["playtest"]},
    "For an engine of your own": {"world": ["world"]},
    "The passes of `build`, one at a time": {"landscape": ["tiers", "surface", "dress"]},
}
_COMMANDS = {
    name: (panel, module) for panel, modules in _PANELS.items() for module in modules for name in modules[module]
}


def application(first_word: str = "") -> typer.Typer:
    """Loading and inspecting a command takes time, so this has only the one that `first_word` names, if any."""
    app = typer.Typer(
        callback=_root,
        help="Paint a top-down picture, get a playable, fair RTS map.",
        epilog="To begin, run `maptools studio` and paint in your browser, or give any picture to "
        "`maptools import doodle.jpg --players 4 -o map.png`.",
        no_args_is_help=True,
        add_completion=first_word not in _COMMANDS,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in [first_word] if first_word in _COMMANDS else _COMMANDS:
        panel, module = _COMMANDS[name]
        function = getattr(import_module(f"maptools.cli.{module}"), f"{name}_" if iskeyword(name) else name)
        app.command(name, cls=Command, rich_help_panel=panel)(function)
    return app


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"maptools {version('maptools-rts')}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    pass
