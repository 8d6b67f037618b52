"""What every command has in common: a `--mirror` whose value is optional, and exit 2 for unusable input."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import typer
from typer.core import TyperCommand

from maptools.cli.printing import print_json
from maptools.errors import InputError
from maptools.grid.mirror import MIRRORS, Mirror
from maptools.options.kinds import MIRROR

# Options that look as if several would add up, each with what to do instead. Of any other, the last one wins.
GIVEN_ONCE = {
    **dict.fromkeys(["--heights", "--land-cover"], "join the tiles into one file first, as `gdal_merge` does"),
    **dict.fromkeys(["--palette", "--game"], "let one file build on the other, with `extends`"),
    **dict.fromkeys(["--to", "--output", "--overlay", "--view", "--domain", "--from"], "run the command once for each"),
    **dict.fromkeys(["--author", "--attribution", "--licence"], "put them all in one text"),
    "--rules": "put them all in one file",
    "--teams": "list them all in one, as in --teams 1,2/3,4",
}


class Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if any(option.metavar == MIRROR.metavar for option in self.params):
            # Typer has no optional values, so a `--mirror` that no mode follows is given the usual one here.
            args = [
                f"--mirror={Mirror.ROT180}" if word == "--mirror" and not _meant_as_mode(following) else word
                for word, following in zip(args, [*args[1:], ""], strict=False)
            ]
        rest = super().parse_args(ctx, list(args))
        _, _, given = self.make_parser(ctx).parse_args(args)
        for option in given:
            if option.opts[0] in GIVEN_ONCE and given.count(option) > 1 and not ctx.resilient_parsing:
                advice = GIVEN_ONCE[option.opts[0]]
                print_refusal(f"{option.opts[0]} is given more than once, and takes one value; {advice}")
                raise typer.Exit(2)
        return rest

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            print_refusal(error)
            raise typer.Exit(2) from error
        except UnicodeEncodeError as error:  # only a name from the system can hold a byte that is no character
            print_refusal(f"{error.object[:200]}: this name is not UTF-8, so no file can hold it; rename it")
            raise typer.Exit(2) from error


def _meant_as_mode(word: str) -> bool:
    """A plain word that names no file is a mode, even a mistaken one, which is then refused as an unknown mode."""
    return word.lower() in MIRRORS or (word.isalnum() and not os.path.lexists(word))


def run_on_each(paths: Sequence[Path], run: Callable[[Path], tuple[dict[str, Any], bool]], *, as_json: bool) -> None:
    """Go through every map, even past an unusable one, and exit with the worst status.

    `run` returns one map's JSON and whether it succeeded. The schematics that `*.png` brings in are passed over.
    """
    from maptools.storage.signatures import is_drawing

    results = []
    status = 0
    for path in [path for path in paths if not is_drawing(path)] or paths:
        try:
            result, succeeded = run(path)
            status = max(status, 0 if succeeded else 1)
        except InputError as error:
            print_refusal(error)
            result = {"ok": False, "findings": [], "unusable": str(error)}
            status = 2
        results.append({"file": path, **result})
    if as_json:
        findings = [finding | {"file": result["file"]} for result in results for finding in result.pop("findings")]
        print_json({"ok": all(result["ok"] for result in results), "findings": findings, "maps": results})
    raise typer.Exit(status)


def print_refusal(error: InputError | str) -> None:
    typer.echo(f"{typer.style('maptools:', fg='red', bold=True)} {error}", err=True)
