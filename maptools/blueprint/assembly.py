"""A painting's cells, put together as a sheet."""

import math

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
from maptools.sheet.paints import Biome, among, terrain_of
from maptools.sheet.records import LargeDot, PaintingNotes, UnknownColour


def assemble(reading: Reading, palette: Palette, options: Options, settings: Settings) -> Sheet:
    """Mirror, lift the pins, place the stamps and set the base heights."""
    map_id, symmetry, cell_m = options.id or "map", options.symmetry, options.cell_m
    entries = whole_map(reading.entries, symmetry, full_canvas=options.full_canvas)
    ground, dots = lift_dots(entries, palette, symmetry)
    starts, objects = pins_of(dots, symmetry, entries.shape, ffa=options.ffa)
    paint, props, blocked = place_stamps(ground, dots, [*starts, *objects], symmetry)
    forms = landforms(ground)
    if (raised := (paint != ground) & among(paint, "ipu")).any():  # other stamps keep the level beneath them
        forms = np.where(raised | (forms == 0), landforms(paint), forms)
    heights = base_heights(paint, forms, cell_m, symmetry)
    sheet = Sheet.compose(
        map_id=map_id,
        name=options.name or map_id,
        theatre=options.theatre or Biome(options.biome).value,
        biome=Biome(options.biome),
        cell_m=cell_m,
        tiles=tiles_for(heights / cell_m, terrain_of(paint)),
        heights=heights,
        paint=paint,
        starts=starts,
        objects=objects,
        props=props,
        symmetry=symmetry,
    )
    notes = PaintingNotes(
        pixels_per_cell=reading.pixels_per_cell,
        large_dots=tuple(
            LargeDot(dot.entry.name, dot.span, (math.floor(dot.x), math.floor(dot.y)))
            for dot in dots
            if dot.span > settings.thresholds.pin_span_cells
        ),
        blocked_stamps=tuple(blocked),
        unknown_colours=_in_painted_part(reading.unknown, sheet),
        whole_canvas="" if options.full_canvas else sign_of_whole_canvas(reading.entries, symmetry),
    )
    chosen = {"fullCanvas": options.full_canvas, "ffa": options.ffa, "cells": options.cells, "palette": palette.name}
    return sheet.with_making(options=chosen, rules=msgspec.to_builtins(settings), painting=notes.to_json())


def _in_painted_part(patches: tuple[UnknownColour, ...], sheet: Sheet) -> tuple[UnknownColour, ...]:
    """The colours that the mirror did not paint over."""
    read = sheet.symmetry.painted_part(sheet.shape)
    return tuple(
        msgspec.structs.replace(patch, cells=cells)
        for patch in patches
        if (cells := tuple((x, y) for x, y in patch.cells if read[y, x]))
    )
