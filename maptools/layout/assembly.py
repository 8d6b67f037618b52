"""A painting's cells, put together as a sheet."""

from typing import TYPE_CHECKING

import msgspec
import numpy as np

from maptools.layout.canvas import whole_entries
from maptools.layout.dots import add_painted_objects, lift_dots, pins_of
from maptools.layout.land import Draft, lay_land
from maptools.layout.notes import painting_notes
from maptools.layout.stamping import place_stamps
from maptools.options import Options
from maptools.painting.palette import Palette
from maptools.painting.read import Reading
from maptools.rules.settings import Settings
from maptools.sheet.compose import compose_sheet
from maptools.sheet.high_ground import Landform
from maptools.sheet.landforms import landforms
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
    draft = Draft(paint, forms, starts, objects)
    land = lay_land(draft, mirror, cell_m, settings.thresholds.base_radius(cell_m), game)
    heights, water_level, source = (
        real.surface(land.paint, land.forms, land.heights, options) if real else (land.heights, 0, None)
    )
    sheet = compose_sheet(
        map_id=map_id,
        name=options.name or map_id,
        theatre=options.theatre or Biome(options.biome).value,
        biome=Biome(options.biome),
        cell_m=cell_m,
        tiles=tiles_for((heights - water_level) / cell_m, game.terrain_of(land.paint), game, walk_cap=not real),
        heights=heights,
        paint=land.paint,
        starts=land.starts,
        objects=add_painted_objects(land.objects, land.paint, game),
        props=props,
        water_level=water_level,
        symmetry=mirror,
        source=source,
        game=game,
    ).with_steps(land.steps, land.forms == Landform.RAMP)
    notes = painting_notes(reading, dots, blocked, land.lost_strokes, sheet, options, settings.thresholds, palette)
    return sheet.with_provenance(rules=msgspec.to_builtins(settings), painting=notes.to_json())
