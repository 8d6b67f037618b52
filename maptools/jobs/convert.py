"""Convert and build: a blueprint becomes a checked sheet and its schematic."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypedDict, Unpack

from maptools.errors import InputError, unknown
from maptools.jobs.publish import Destination, Outcome
from maptools.jobs.textures import refresh_textures
from maptools.layout.canvas import whole_map
from maptools.options import Options
from maptools.options.recipe import Recipe
from maptools.painting.read import Reading
from maptools.project.conversion import Conversion
from maptools.project.map_file import MapSource, encode_map_file, open_map
from maptools.project.sources import Sources
from maptools.render.plan import Overlay
from maptools.rules.ruler import judge
from maptools.sheet.model import Sheet


class Flags(TypedDict, total=False):
    """The fields of a `Recipe` that `convert` and `build` take as keywords."""

    output: Path | str | None
    save: bool
    draft: bool
    force: bool
    schematic: bool
    overlay: str | None


def convert(blueprint: Path | str, options: Options | None = None, **flags: Unpack[Flags]) -> Outcome:
    """Write the sheet of a painting or a map file unless it breaks a rule, and draw it either way."""
    return make_map(blueprint, Recipe(options=options or Options(), **flags))


def build(
    blueprint: Path | str,
    options: Options | None = None,
    *,
    clamp: float | None = None,
    seed: str | None = None,
    **flags: Unpack[Flags],
) -> Outcome:
    """Convert and all three passes, with the same result as one after another."""
    options = Options(clamp=clamp, seed=seed).over(options or Options())
    return make_map(blueprint, Recipe(options=options, build=True, **flags))


def make_map(blueprint: Path | str, recipe: Recipe, progress: Callable[[str], None] | None = None) -> Outcome:
    """`progress` is given the name of each step."""
    conversion = Conversion.prepare(blueprint, recipe.options, recipe.output)
    destination = destination_for(conversion, recipe)
    source = conversion.source
    picture = conversion.picture()
    reading = conversion.read(picture)
    sheet = conversion.sheet(reading, picture)
    del picture  # a large one is hundreds of megabytes
    if destination.earlier and _has_no_new_colour(sheet, destination.earlier):
        reading = replace(reading, substitutions=())
    if recipe.build:
        from maptools.jobs.passes import add_landscape, landscape_remarks

        sheet = add_landscape(sheet, conversion.options, progress)
        remarks = conversion.remarks(reading, sheet) + landscape_remarks(sheet)
    else:
        sheet = refresh_textures(sheet)
        remarks = conversion.remarks(reading, sheet)
    if progress:
        progress("checking and drawing")
    report = judge(sheet)
    overlay = _make_overlay(recipe.overlay, sheet, reading, conversion.options) if recipe.overlay else None
    if not (report.ok or reading.is_foreign or source.options.given) and source.stored is None:
        remarks.append(
            f"There is no {source.map_file.name}, so the picture was read as a whole map. "
            "If it is a copy, copy the map file too; if it is a part, add --mirror."
        )
    also = {}
    if recipe.save:
        saved = conversion.keeping_teams(reading).to_save
        also[source.map_file] = encode_map_file(saved)
        source = replace(saved, stored=saved.options)
        remarks.append(f"Saved the options in {source.map_file}.")
    write = report.ok or recipe.draft
    sources = Sources.of_map(source)
    return destination.publish(sheet, report, write=write, remarks=remarks, overlay=overlay, sources=sources, also=also)


def _has_no_new_colour(sheet: Sheet, earlier: Sheet) -> bool:
    return set(sheet.provenance.painting.off_key) <= set(earlier.provenance.painting.off_key)


def destination_for(conversion: Conversion, recipe: Recipe) -> Destination:
    """Where the sheet goes, once it is clear that nothing there would be lost."""
    destination = Destination(conversion.sheet_path, conversion.inputs, force=recipe.force, schematic=recipe.schematic)
    if not recipe.force:
        conversion.require_no_option_dropped(destination.earlier)
    return destination


def require_distinct_sheets(blueprints: Sequence[Path], recipe: Recipe) -> None:
    """Refuse to build several maps of which two would be written to one file."""
    if recipe.output:
        raise InputError(f"{recipe.output}: -o names one sheet, so it takes one map")
    makers: dict[Path, MapSource] = {}
    for blueprint in blueprints:
        try:
            source = open_map(blueprint, recipe.options)
        except InputError:
            continue  # building it will say why
        path = source.sheet_path.resolve()
        other = makers.setdefault(path, source)
        if (other.painting.resolve(), other.options) != (source.painting.resolve(), source.options):
            first = other.map_file if other.stored else other.painting
            raise InputError(f"{first} and {blueprint} would both make {path.name}; give each its own `id`")


def _make_overlay(name: str, sheet: Sheet, reading: Reading, options: Options) -> Overlay:
    from maptools.render.overlays import OVERLAYS, doubt_overlay, make_overlay

    choices = ("doubt", *OVERLAYS)
    if name.lower() not in choices:
        raise unknown("overlay", name, choices)
    if name.lower() == "doubt":
        return doubt_overlay(whole_map(reading.guessed, options))
    return make_overlay(name, sheet)
