"""The list of commands, in the order that `--help` shows them."""

from typing import Annotated

import typer

from maptools.cli import convert, export, landscape, live, look, palette, start, terrain
from maptools.cli.command import Command

app = typer.Typer(
    help="Paint a top-down picture, get a playable, provably fair RTS map.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

for _module in (start, palette, convert, landscape, live, look, export, terrain):
    for _command in _module.COMMANDS:
        app.command(cls=Command, rich_help_panel=_module.PANEL)(_command)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"maptools {version('maptools')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    pass
