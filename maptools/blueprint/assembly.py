"""A painting's cells, put together as a sheet."""

import math
from typing import TYPE_CHECKING

import msgspec
import numpy as np

from maptools.blueprint.canvas import sign_of_whole_canvas, whole_map
from maptools.blueprint.dots import lift_dots, pins_of
from maptools.blueprint.heights import base_heights
from maptools.blueprint.matching import Reading
from maptools.blueprint.options import Options
from maptools.blueprint.palette import Palette
from maptools.blueprint.stamping import place_stamps
from maptools.movement.tiles import tiles_for
from maptools.rules.settings import Settings
from maptools.sheet.high_ground import landforms
from maptools.sheet.model import Sheet
from maptools.sheet.paints import START, Biome, among, terrain_of
from maptools.sheet.records import LargeDot, PaintingNotes, UnknownColour

if TYPE_CHECKING:
    from maptools.blueprint.elevation.raster import Elevation


def assemble(
    reading: Reading, palette: Palette, options: Options, settings: Settings, elevation: "Elevation | None" = None
) -> Sheet:
    """Mirror, lift the pins, place the stamps and set the base heights, on real ground if there is `elevation`."""
    map_id, symmetry, cell_m = options.id or "map", options.symmetry, options.cell_m
    entries = whole_map(reading.entries, symmetry, full_canvas=options.full_canvas)
    ground, dots = lift_dots(entries, palette, symmetry)
    starts, objects = pins_of(dots, symmetry, entries.shape, ffa=options.ffa)
    site = None
    if elevation:
        from maptools.blueprint.elevation.ground import ground_under
        from maptools.blueprint.elevation.site import Site

        site = Site(ground_under(reading.entries.shape, elevation, options), ground, starts, settings.thresholds)
        ground, cell_m = site.paint, site.ground.cell_m
    paint, props, blocked = place_stamps(ground, dots, [*starts, *objects], symmetry)
    forms = landforms(ground)
    if (raised := (paint != ground) & among(paint, "ipu")).any():  # other stamps keep the level beneath them
        forms = np.where(raised | (forms == 0), landforms(paint), forms)
    heights, water_level, source = (
        site.surface(paint, forms, options) if site else (base_heights(paint, forms, cell_m, symmetry), 0, None)
    )
    sheet = Sheet.compose(
        map_id=map_id,
        name=options.name or map_id,
        theatre=options.theatre or Biome(options.biome).value,
        biome=Biome(options.biome),
        cell_m=cell_m,
        tiles=tiles_for((heights - water_level) / cell_m, terrain_of(paint), walk_cap=not site),
        heights=heights,
        paint=paint,
        starts=starts,
        objects=objects,
        props=props,
        water_level=water_level,
        symmetry=symmetry,
        source=source,
    )
    painted_starts = [(dot.x, dot.y) for dot in dots if dot.entry.becomes == START]
    notes = PaintingNotes(
        pixels_per_cell=reading.pixels_per_cell,
        large_dots=tuple(
            LargeDot(dot.entry.name, dot.span, (math.floor(dot.x), math.floor(dot.y)))
            for dot in dots
            if dot.span > settings.thresholds.pin_span_cells
        ),
        blocked_stamps=tuple(blocked),
        unknown_colours=_in_painted_part(reading.unknown, sheet),
        whole_canvas="" if options.full_canvas else sign_of_whole_canvas(reading.entries, painted_starts, symmetry),
    )
    chosen = {"fullCanvas": options.full_canvas, "ffa": options.ffa, "cells": options.cells, "palette": palette.name}
    return sheet.with_making(
        options=chosen | _height_options(options), rules=msgspec.to_builtins(settings), painting=notes.to_json()
    )


def _height_options(options: Options) -> dict[str, object]:
    if options.heights is None:
        return {}
    chosen = {"rangeM": options.height_range_m, "encoding": options.height_encoding, "seaLevelM": options.sea_level}
    return {"heights": msgspec.to_builtins(chosen)}


def _in_painted_part(patches: tuple[UnknownColour, ...], sheet: Sheet) -> tuple[UnknownColour, ...]:
    """The colours that the mirror did not paint over."""
    read = sheet.symmetry.painted_part(sheet.shape)
    return tuple(
        msgspec.structs.replace(patch, cells=cells)
        for patch in patches
        if (cells := tuple((x, y) for x, y in patch.cells if read[y, x]))
    )
