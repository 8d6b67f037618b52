"""Elevation fitted to the whole map, before any paint changes it."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from maptools.elevation.raster import Elevation
from maptools.elevation.resampling import resample
from maptools.errors import InputError
from maptools.game.model import Game
from maptools.grid.arrays import Floats, Mask
from maptools.grid.mirror import Mirror
from maptools.grid.turning import turn_values
from maptools.layout.canvas import whole_map
from maptools.layout.real_ground.seams import blend_seams
from maptools.options import MAX_CELL_M, MIN_CELL_M, Options

# Most surveys record the sea at its surface, and a sheet's water is what lies below that.
FLAT_SEA_DEPTH_CM = 100
# A quantisation step that adds no more slope than this is left alone, as whole metres are in cells of 10 m.
MAX_TERRACE_SLOPE = 0.1

GroundEdit = dict[str, Any]  # an entry of `meta.source.edits`, which says where a sheet's heights are not survey data


def describe_edit(kind: str, before: Floats, after: Floats) -> list[GroundEdit]:
    """One edit for a change of heights in centimetres, or none if they are the same."""
    moved = abs(after - before)
    if not moved.any():
        return []
    return [{"kind": kind, "cells": int(np.count_nonzero(moved)), "greatestM": int(moved.max()) / 100}]


@dataclass(frozen=True)
class Ground:
    """`heights` [y, x] are whole centimetres. `flat_sea` is where the sea had no depths, and was lowered."""

    heights: Floats
    flat_sea: Mask
    no_data: Mask
    sea_level_cm: int
    cell_m: float
    mirror: Mirror
    edits: tuple[GroundEdit, ...]

    @property
    def sea(self) -> Mask:
        return self.heights < self.sea_level_cm

    def join_seams(self, game: Game) -> Self:
        """This ground, blended so that its rotated copies meet with no cliff."""
        heights = blend_seams(self.heights - self.sea_level_cm, self.mirror, self.cell_m, game) + self.sea_level_cm
        return replace(
            self,
            heights=heights,
            flat_sea=self.flat_sea & (heights < self.sea_level_cm),
            edits=(*self.edits, *describe_edit("seam", self.heights, heights)),
        )


def ground_under(canvas: tuple[int, ...], elevation: Elevation, options: Options) -> Ground:
    """The raster stretched over a canvas of this shape, and mirrored as the painting on it is."""
    cell_m = options.metres_per_cell or elevation.cell_m(canvas)
    cell_m = options.cell_m if cell_m is None else cell_m
    if not MIN_CELL_M <= cell_m <= MAX_CELL_M:
        raise InputError(
            f"over {options.heights} a cell would be {cell_m:g} m, and it must be from {MIN_CELL_M} to "
            f"{MAX_CELL_M}; paint another number of cells, or give --metres-per-cell"
        )
    sea_level_cm = round(((elevation.sea_level_m or 0) if options.sea_level is None else options.sea_level) * 100)
    heights, terraced, flat_sea, no_data = (
        whole_map(grid, options) for grid in _fit(elevation, canvas, sea_level_cm, cell_m)
    )
    mirror = options.mirror_mode
    if mirror.is_radial:
        heights, terraced = (np.rint(turn_values(grid, mirror)) for grid in (heights, terraced))
    edits: list[GroundEdit] = []
    copies = int((~mirror.painted_part(heights.shape)).sum())
    if copies:
        edits.append({"kind": "mirror", "cells": copies})
    if no_data.any():
        edits.append({"kind": "no-data", "cells": int(no_data.sum())})
    edits += describe_edit("terraces", terraced, heights)
    return Ground(heights, flat_sea, no_data, sea_level_cm, cell_m, mirror, tuple(edits))


@lru_cache(maxsize=1)  # watch and studio convert over the same ground again and again
def _fit(elevation: Elevation, canvas: tuple[int, ...], sea_level_cm: int, cell_m: float) -> tuple[NDArray[Any], ...]:
    """On the canvas: the heights, the heights with their terraces, the flat sea, and the cells with no data."""
    values = elevation.centimetres
    known = elevation.known
    step = elevation.step_cm
    at_sea_level = known & (values == sea_level_cm)
    lowest = int(values.min(where=known, initial=np.iinfo(np.int32).max))
    if abs(lowest - sea_level_cm) < step / 2:  # the nearest that the file can come to the sea level
        at_sea_level = known & (values == lowest)
    terraced, no_data = resample(values, known, canvas)
    terraced = np.rint(terraced)
    flat_sea = np.zeros(canvas, bool)
    if at_sea_level.any():
        # Lowering the sea before it is resampled puts the coast between the last dry sample and the first wet one.
        values = np.where(at_sea_level, np.int32(sea_level_cm - FLAT_SEA_DEPTH_CM), values)
        lowered = np.rint(resample(values, known, canvas)[0])
        # A cell that also has real depths in it is surveyed, and keeps them.
        flat_sea = (lowered != terraced) & (lowered < sea_level_cm) & (lowered >= sea_level_cm - 2 * FLAT_SEA_DEPTH_CM)
        terraced = np.where(flat_sea, lowered, terraced)
    sample_cm = 100 * cell_m * max(1, min(cells / pixels for cells, pixels in zip(canvas, known.shape, strict=True)))
    if step <= MAX_TERRACE_SLOPE * sample_cm:
        return terraced, terraced, flat_sea, no_data
    smooth = np.rint(resample(values, known, canvas, step=step, sea_level=sea_level_cm)[0])
    is_land = (terraced >= sea_level_cm) & (smooth >= sea_level_cm)  # the coast stays where it is
    return np.where(is_land, smooth, terraced), terraced, flat_sea, no_data
