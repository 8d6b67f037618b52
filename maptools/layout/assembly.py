"""A painting's cells, put together as a sheet."""

from typing import TYPE_CHECKING

import msgspec
import numpy as np

from maptools.layout.canvas import whole_entries
from maptools.layout.dots import add_painted_objects, lift_dots, pins_of
from maptools.layout.heights import add_mountains_and_water, land_levels, raise_ramps
from maptools.layout.notes import painting_notes
from maptools.layout.stamping import place_stamps
from maptools.options import Options
from maptools.painting.palette import Palette
from maptools.painting.read import Reading
from maptools.rules.settings import Settings
from maptools.sheet.compose import compose_sheet
from maptools.sheet.high_ground import Landform, landforms, steps_of
from maptools.sheet.model import Sheet
from maptools.sheet.records import Biome
from maptools.sheet.tiles import tiles_for

if TYPE_CHECKING:
    from maptools.elevation.raster import Elevation


def assemble(
    reading: Reading, palette: Palette, options: Options, settings: Settings, elevation: "Elevation | None" = None
) -> Sheet:
    """Mirror, lift the pins, place the stamps and set the base heights, on real ground if there is `elevation`."""
    map_id = options.id or "map"
    mirror = options.mirror_mode
    cell_m = options.cell_m
    game = palette.game
    symmetry = mirror.exact
    entries = whole_entries(reading.entries, options)
    ground, dots = lift_dots(entries, palette, mirror)
    starts, objects = pins_of(dots, mirror, entries.shape, ffa=options.ffa)
    real = None
    if elevation:
        from maptools.layout.real_ground.fitting import PaintedGround
        from maptools.layout.real_ground.ground import ground_under

        under = ground_under(reading.entries.shape, elevation, options)
        real = PaintedGround(under, ground, starts, settings.thresholds, game)
        ground = real.paint
        cell_m = real.ground.cell_m
    forms = landforms(ground, game)
    paint, props, blocked = place_stamps(ground, forms, dots, [*starts, *objects], mirror, game)
    # A stamp keeps the level beneath it, unless it has high ground of its own.
    raised = (paint != ground) & game.mask(paint, "hill", "plateau", "ramp")
    if raised.any():
        forms = np.where(raised | (forms == 0), landforms(paint, game), forms)
    if mirror.is_radial:
        from maptools.layout.radial import TurnedMap

        turned = TurnedMap(paint, forms, mirror, cell_m, game)
        starts = turned.place(starts)
        turned.fit_bases(starts, settings.thresholds.base_radius(cell_m))
        objects = turned.place(objects)  # only now, since fitting a base may push a wall over their cells
        paint = turned.paint
        forms = turned.forms
    steps = steps_of(forms, game.mask(paint, "mountain"))
    if mirror.is_radial:
        base = turned.base_heights(steps)
        lost = turned.lost_strokes
    else:
        levels = raise_ramps(land_levels(paint, forms, steps, cell_m, game), paint, forms, steps, game)
        base = mirror.mirror(add_mountains_and_water(levels, paint, cell_m, game))
        lost = ()
    heights, water_level, source = real.surface(paint, forms, base, options) if real else (base, 0, None)
    sheet = compose_sheet(
        map_id=map_id,
        name=options.name or map_id,
        theatre=options.theatre or Biome(options.biome).value,
        biome=Biome(options.biome),
        cell_m=cell_m,
        tiles=tiles_for((heights - water_level) / cell_m, game.terrain_of(paint), game, walk_cap=not real),
        heights=heights,
        paint=paint,
        starts=starts,
        objects=add_painted_objects(objects, paint, game),
        props=props,
        water_level=water_level,
        symmetry=symmetry,
        source=source,
        game=game,
    ).with_steps(steps, forms == Landform.RAMP)
    if mirror.is_radial:
        sheet = sheet.with_meta(radial=mirror.copies)
    notes = painting_notes(reading, dots, blocked, lost, sheet, options, settings.thresholds, palette)
    return sheet.with_provenance(rules=msgspec.to_builtins(settings), painting=notes.to_json())
