"""Commands that raise, colour and dress the land."""

import json
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer import Option

from maptools.cli.command import run_on_each
from maptools.cli.options import (
    CONVERT_FLAGS,
    ClampOpt,
    JsonOpt,
    MapArg,
    NoSchematicOpt,
    SeedOpt,
    with_recipe,
)
from maptools.cli.printing import finding_line, outcome_json, print_json, print_outcome, print_outcome_text
from maptools.cli.progress import progress
from maptools.options.recipe import Recipe
from maptools.sheet.records import Biome

if TYPE_CHECKING:
    from maptools.jobs.publish import Outcome


PassOutputOpt = Annotated[
    Path | None, Option("--output", "-o", metavar="MAP", help="Where the sheet goes; back into MAP if not given.")
]
PassForceOpt = Annotated[
    bool, Option("--force", help="Discard your edits to the sheet's landscape, or replace an output made elsewhere.")
]


@with_recipe(**CONVERT_FLAGS)
def build(
    blueprints: Annotated[
        list[Path],
        typer.Argument(metavar="BLUEPRINT...", help="Your paintings, or their .map.toml files."),
    ],
    *,
    recipe: Recipe,
    as_json: JsonOpt = False,
) -> None:
    """Make the finished map: convert, and add hills and trees."""
    from maptools.jobs.convert import make_map, require_distinct_sheets

    def build_one(blueprint: Path) -> "Outcome":
        with progress("convert") as step:
            return make_map(blueprint, replace(recipe, build=True), step)

    if len(blueprints) == 1:
        print_outcome(build_one(blueprints[0]), as_json=as_json)
        return
    require_distinct_sheets(blueprints, recipe)

    def report_on(blueprint: Path) -> tuple[dict[str, Any], bool]:
        outcome = build_one(blueprint)
        if not as_json:
            print_outcome_text(outcome)
        return outcome_json(outcome), outcome.sheet_path is not None

    run_on_each(blueprints, report_on, as_json=as_json)


def tiers(
    sheet: MapArg,
    output: PassOutputOpt = None,
    clamp: ClampOpt = None,
    seed: SeedOpt = None,
    force: PassForceOpt = False,
    no_schematic: NoSchematicOpt = False,
    as_json: JsonOpt = False,
) -> None:
    """Raise hills and mountains, and keep the routes open."""
    with progress("reading") as step:
        from maptools.jobs import passes

        outcome = passes.tiers(
            sheet, clamp=clamp, seed=seed, output=output, force=force, schematic=not no_schematic, progress=step
        )
    print_outcome(outcome, as_json=as_json)


def surface(
    sheet: MapArg,
    output: PassOutputOpt = None,
    biome: Annotated[Biome | None, Option(case_sensitive=False, help="The climate; the map's if not given.")] = None,
    force: PassForceOpt = False,
    no_schematic: NoSchematicOpt = False,
    as_json: JsonOpt = False,
) -> None:
    """Repaint the ground by elevation and slope: beaches, dirt, rock and snow."""
    with progress("reading") as step:
        from maptools.jobs import passes

        outcome = passes.surface(
            sheet, biome=biome, output=output, force=force, schematic=not no_schematic, progress=step
        )
    summary = {"changed": outcome.changed, "errors": outcome.new_errors}
    if as_json:
        print_json(outcome_json(outcome) | summary)
    else:
        # Scripts read standard output, which is the one line.
        for line in (*outcome.remarks, *map(finding_line, outcome.report.findings)):
            typer.echo(line, err=True)
        typer.echo(f"SURFACE {json.dumps(summary)}")
    if outcome.new_errors:
        raise typer.Exit(1)


def dress(
    sheet: MapArg,
    output: PassOutputOpt = None,
    mirror: Annotated[
        Literal["auto", "none"],
        Option(case_sensitive=False, help="auto mirrors the trees and rocks as the map is mirrored; none does not."),
    ] = "auto",
    seed: SeedOpt = None,
    force: PassForceOpt = False,
    no_schematic: NoSchematicOpt = False,
    as_json: JsonOpt = False,
) -> None:
    """Scatter trees, rocks and tufts that suit the ground."""
    with progress("reading") as step:
        from maptools.jobs import passes

        outcome = passes.dress(
            sheet, mirror=mirror, seed=seed, output=output, force=force, schematic=not no_schematic, progress=step
        )
    print_outcome(outcome, as_json=as_json)
