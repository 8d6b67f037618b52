"""A picture in colours of its own as regions, and those as the cells of a painting."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from maptools.colours import hex_colour, rgb
from maptools.errors import InputError, error_context, unknown
from maptools.grid.arrays import Codes, Floats, Shape
from maptools.grid.downsample import downsample
from maptools.painting.cell_grid import MAX_USUAL_CELLS_A_SIDE, SUGGESTED_CELLS_A_SIDE, fitted, grid_of
from maptools.painting.foreign import is_in_key
from maptools.painting.image import Picture
from maptools.painting.key import GRASS, key_of
from maptools.painting.oklab import oklab
from maptools.painting.palette import Palette
from maptools.painting.pixels import commonest_first
from maptools.painting.profiles import apply_profile
from maptools.painting.read import read_paint
from maptools.painting.resample import passable_entries

USUAL_CELLS_A_SIDE = 128
STAND_INS = {"lava": "mountain", "deep": "water"}  # in a palette that lacks them; grass stands in for the rest


class Group(NamedTuple):
    """A colour of the picture as "#rrggbb", the share of the picture that has it, and the name of its paint."""

    colour: str
    share: float
    paint: str


@dataclass(frozen=True)
class Regions:
    """`labels` has the group of each pixel, at a size no less than the `grid`. The rest have a row for each group."""

    labels: Codes
    grid: Shape
    colours: Codes
    shares: Floats
    entries: Codes
    is_in_key: bool = False


def find_regions(picture: Picture, palette: Palette, cells: str | None) -> Regions:
    """`cells` is "W" or "WxH". Each entry of a painting in the key is a group, and means what it always does."""
    key = key_of(palette)
    pixels = apply_profile(picture.pixels, picture.profile, key)
    in_key = is_in_key(pixels, key)
    grid: Shape = pixels.shape[:2]
    limits = palette.game.limits
    most_held = limits.max_side_cells - 2 * limits.closed_border_cells
    if cells:
        grid = grid_of(pixels, cells)
    elif max(grid) > (MAX_USUAL_CELLS_A_SIDE if in_key else min(SUGGESTED_CELLS_A_SIDE, most_held)):
        grid = fitted(grid, USUAL_CELLS_A_SIDE)
    if in_key:
        entries = read_paint(picture, palette, f"{grid[1]}x{grid[0]}").entries
        colours = np.array([(*entry.colours, (255, 255, 255))[0] for entry in palette.entries], np.uint8)
        shares = np.bincount(entries.ravel(), minlength=len(colours)) / entries.size
        return Regions(entries, grid, colours, shares, np.arange(len(colours), dtype=np.uint8), is_in_key=True)

    from maptools.importing.shapes import read_shapes
    from maptools.painting.colour_groups import group_colours

    scale = max(np.divide(grid, pixels.shape[:2]))
    groups = group_colours(pixels, min_side=int(np.ceil(2 * scale * max(pixels.shape[:2]))))
    labels, paints = read_shapes(groups, grid)
    entries = np.array([_entry_like(paint, palette) for paint in paints], np.uint8)
    return Regions(labels, grid, groups.colours, groups.shares, entries)


def paint_regions(regions: Regions, palette: Palette, paints: Mapping[str, str]) -> tuple[Codes, tuple[Group, ...]]:
    """The entry of each cell, and the groups, commonest first. Each of `paints` overrules the group nearest to it."""
    entries = regions.entries.copy()
    present = commonest_first(regions.shares)
    for colour, paint in paints.items():
        with error_context("--paint"):
            distances = np.linalg.norm(oklab(regions.colours[present]) - oklab(np.array(rgb(colour), np.uint8)), axis=1)
            name = paint.strip().lower()
            if name not in palette.paints and any(entry.name == name for entry in palette.entries):
                raise InputError(f"{name} is a dot and no ground; use --players, or paint its dot on the new painting")
            if name not in palette.paints:
                raise unknown("paint", name, palette.paints)
        entries[present[distances.argmin()]] = palette.paints[name]
    groups = tuple(
        Group(
            hex_colour(regions.colours[group].tolist()),
            float(regions.shares[group]),
            palette.entries[entries[group]].name,
        )
        for group in present
    )
    painted = entries[regions.labels]
    if painted.shape != regions.grid:
        painted = downsample(painted, regions.grid, passable_entries(palette), all_wide=True).cells
    return painted, groups


def _entry_like(paint: str, palette: Palette) -> int:
    return palette.paints.get(paint, palette.paints.get(STAND_INS.get(paint, "grass"), GRASS))
