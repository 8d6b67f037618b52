"""What every command has in common: a `--mirror` whose value is optional, and exit 2 for unusable input."""

import os
from typing import Any

import typer
from typer.core import TyperCommand

from maptools.cli.options import OPTIONAL_MODE
from maptools.errors import InputError
from maptools.grid.symmetry import Symmetry


class Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Typer has no optional values, so a `--mirror` that no mode follows is given the usual one here."""
        if not any(option.metavar == OPTIONAL_MODE for option in self.params):
            return super().parse_args(ctx, args)
        words = [
            f"--mirror={Symmetry.ROT180}" if word == "--mirror" and not _meant_as_mode(following) else word
            for word, following in zip(args, [*args[1:], ""], strict=False)
        ]
        return super().parse_args(ctx, words)

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            print_refusal(error)
            raise typer.Exit(2) from error


def _meant_as_mode(word: str) -> bool:
    """A plain word that names no file is a mode, even a mistaken one, which Typer then answers with the list."""
    return word.lower() in list(Symmetry) or (word.isalnum() and not os.path.lexists(word))


def print_refusal(error: InputError) -> None:
    typer.echo(f"{typer.style('maptools:', fg='red', bold=True)} {error}", err=True)
