"""The `studio` command."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from maptools.cli.options import BuildOpt, DraftOpt, ForceOnceOpt, SheetOutputOpt, with_recipe
from maptools.options.recipe import Recipe


@with_recipe(output=SheetOutputOpt, build=BuildOpt, draft=DraftOpt, force=ForceOnceOpt)
def studio(
    blueprint: Annotated[
        Path | None,
        typer.Argument(
            metavar="[BLUEPRINT]",
            help="A painting, its .map.toml file, or a new name. Leave it out to choose in the browser.",
        ),
    ] = None,
    *,
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, metavar="N", help="The port in the page's address; 0 takes any free one."),
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the page's address.")] = False,
    recipe: Recipe,
) -> None:
    """Paint, check, preview and export a map in the browser."""
    with suppress(KeyboardInterrupt):
        from maptools.studio.server import Studio
        from maptools.studio.workbench import Launch, Workbench

        server = Studio(Workbench(Launch(path=blueprint, **vars(recipe))), port)
        typer.echo(f"The studio is at {server.url} until Ctrl-C.")
        if server.keyring.problem:
            typer.echo(f"Open that address yourself. It ends with this run, as {server.keyring.problem}", err=True)
        elif not no_browser:
            server.open_browser()
        server.serve_page()
