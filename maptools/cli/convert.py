"""The `convert` command."""

from dataclasses import replace

from maptools.cli.options import (
    BlueprintArg,
    DraftOpt,
    ForceOpt,
    JsonOpt,
    NoSchematicOpt,
    OverlayOpt,
    SaveOpt,
    SheetOutputOpt,
    with_conversion_options,
)
from maptools.cli.printing import print_outcome
from maptools.cli.progress import progress
from maptools.options import Options


@with_conversion_options
def convert(
    blueprint: BlueprintArg,
    *,
    output: SheetOutputOpt = None,
    options: Options,
    save: SaveOpt = False,
    draft: DraftOpt = False,
    force: ForceOpt = False,
    no_schematic: NoSchematicOpt = False,
    overlay: OverlayOpt = None,
    as_json: JsonOpt = False,
) -> None:
    """Turn a painting into a map, check that it can be played, and draw its plan."""
    from maptools.jobs import convert as converting

    with progress("converting"):
        outcome = converting.convert(
            blueprint,
            options,
            output=output,
            save=save,
            draft=draft,
            force=force,
            schematic=not no_schematic,
            overlay=overlay,
        )
    if (options.seed or options.clamp) and not save:
        remark = "--seed and --clamp shape the landscape, which only `build` makes; --save would keep them for it."
        outcome = replace(outcome, remarks=(*outcome.remarks, remark))
    print_outcome(outcome, as_json=as_json)
