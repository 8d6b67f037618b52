"""The `convert` command."""

from dataclasses import replace

from maptools.cli.options import CONVERT_FLAGS, BlueprintArg, JsonOpt, with_recipe
from maptools.cli.printing import print_outcome
from maptools.cli.progress import progress
from maptools.options.recipe import Recipe


@with_recipe(**CONVERT_FLAGS)
def convert(blueprint: BlueprintArg, *, recipe: Recipe, as_json: JsonOpt = False) -> None:
    """Turn a painting into a map, check that it can be played, and draw its plan."""
    from maptools.jobs.convert import make_map

    with progress("converting"):
        outcome = make_map(blueprint, recipe)
    if recipe.options.needs_landscape and not recipe.save:
        remark = "--seed and --clamp shape the landscape, which only `build` makes; --save would keep them for it."
        outcome = replace(outcome, remarks=(*outcome.remarks, remark))
    print_outcome(outcome, as_json=as_json)
