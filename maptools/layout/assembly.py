"""A painting's cells, put together as a sheet."""

from typing import TYPE_CHECKING

import msgspec
import numpy as np

from maptools.layout.canvas import whole_entries
from maptools.layout.dots import add_painted_objects, lift_dots, pins_of
from maptools.layout.land import Draft, lay_land
from maptools.layout.notes import painting_notes
from maptools.layout.scenario import add_things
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


class Layout:
    """A painting mirrored, with its pins lifted and its stamps placed, on real ground if there is `elevation`.

    `fixed` marks the cells of the `draft` whose paint comes from a stamp or from that ground.
    """

    def __init__(
        self, reading: Reading, palette: Palette, options: Options, settings: Settings, elevation: "Elevation | None"
    ) -> None:
        self._reading = reading
        self._palette = palette
        self._options = options
        self._settings = settings
        mirror = options.mirror_mode
        game = palette.game
        entries = whole_entries(reading.entries, options)
        painted, self._dots = lift_dots(entries, palette, mirror, fields=options.oil_fields)
        starts, objects = pins_of(self._dots, mirror, entries.shape, ffa=options.ffa)
        self._real = None
        if elevation:
            from maptools.layout.real_ground.fitting import PaintedGround
            from maptools.layout.real_ground.ground import ground_under

            under = ground_under(reading.entries.shape, elevation, options)
            self._real = PaintedGround(under, painted, starts, settings.thresholds, game)
        ground = self._real.paint if self._real else painted
        forms = landforms(ground, game)
        self._stamped = place_stamps(ground, forms, self._dots, [*starts, *objects], options, game)
        paint = self._stamped.paint
        # A stamp keeps the level beneath it, unless it has high ground of its own.
        raised = (paint != ground) & game.mask(paint, "hill", "plateau", "ramp")
        if raised.any():
            forms = np.where(raised | (forms == 0), landforms(paint, game), forms)
        self.draft = Draft(paint, forms, starts, objects)
        self.fixed = paint != painted

    def sheet(self, draft: Draft) -> Sheet:
        """The sheet with its base heights, of the layout's own draft or of one with other edges."""
        options = self._options
        limits = self._settings.thresholds
        game = self._palette.game
        real = self._real
        stamped = self._stamped
        map_id = options.id or "map"
        cell_m = real.ground.cell_m if real else options.cell_m
        land = lay_land(draft, options.mirror_mode, cell_m, limits.base_radius(cell_m), game)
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
            props=stamped.props,
            water_level=water_level,
            symmetry=options.mirror_mode,
            source=source,
            game=game,
        ).with_steps(land.steps, land.forms == Landform.RAMP)
        sheet = add_things(sheet, stamped.things)
        notes = painting_notes(
            self._reading, self._dots, stamped.blocked, land.lost_strokes, sheet, options, limits, self._palette
        )
        return sheet.with_provenance(rules=msgspec.to_builtins(self._settings), painting=notes.to_json())
