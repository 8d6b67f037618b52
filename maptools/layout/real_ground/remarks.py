"""What the author should know of how the ground was read and changed."""

import math

import numpy as np

from maptools.elevation.raster import Elevation
from maptools.grid.arrays import reduce_neighbours
from maptools.options import MAX_CELL_M, Options
from maptools.sheet.model import Sheet
from maptools.sheet.tiles import Tile
from maptools.wording import plural

MISMATCH_SHARE = 0.02
# Past these shares, the likely cause is a wrong option.
MOSTLY_CLIFF_SHARE = 0.5
MUCH_CLIFF_SHARE = 0.2  # where nothing gave the size of a cell
MOSTLY_SEA_SHARE = 0.95
PLAYABLE_SHARE = 0.9  # of the land is no cliff
CELL_ROUNDING_M = 5


def ground_remarks(elevation: Elevation, canvas: tuple[int, ...], options: Options, sheet: Sheet) -> list[str]:
    source = sheet.meta["source"]
    low, high = source["rangeM"]
    remarks = [f"Ground from {low:g} to {high:g} m, in cells of {sheet.cell_m:g} m; water at {sheet.water_level:g} m."]
    remarks += _describe_mismatches(elevation, canvas, options)
    edits = {edit["kind"]: edit for edit in source["edits"] if edit["kind"] != "mirror"}
    if edits:
        listed = (
            f"{kind} ({plural(edit['cells'], 'cell')}"
            + (f", by up to {edit['greatestM']:g} m)" if "greatestM" in edit else ")")
            for kind, edit in edits.items()
        )
        remarks.append(f"Not survey data: {', '.join(listed)}.")
    if options.sea_level is None and sheet.water_level != round(elevation.sea_level_m or 0, 2):
        remarks.append(
            "There is no sea here, so painted water lies just under the lowest ground; --sea-level moves it."
        )
    if (
        "painted-water" in edits
        and edits["painted-water"]["greatestM"] > sheet.game.terrains["water"].max_depth_m + sheet.cell_m
    ):
        remarks.append("A map has one water level, so water painted on high ground cuts a gorge. Paint it in valleys.")
    share = (sheet.tiles == Tile.CLIFF).mean()
    is_size_guessed = not (elevation.pixel_m or options.metres_per_cell)
    if share > (MUCH_CLIFF_SHARE if is_size_guessed else MOSTLY_CLIFF_SHARE):
        playable_m = _playable_cell_m(sheet)
        advice = f" With --metres-per-cell {playable_m}, most of the land could be driven on."
        remarks.append(f"{share:.0%} of the map is cliff.{advice if sheet.cell_m < playable_m <= MAX_CELL_M else ''}")
    share = sheet.water.mean()
    if share > MOSTLY_SEA_SHARE:
        remarks.append(f"{share:.0%} of the map is under water. Check --sea-level.")
    return remarks


def _playable_cell_m(sheet: Sheet) -> int:
    """A round size of cell at which `PLAYABLE_SHARE` of the land is gentle enough to drive on."""
    heights = np.maximum(sheet.heights, sheet.water_level)
    drops = heights - reduce_neighbours(np.minimum, heights)
    least_m = float(np.quantile(drops[~sheet.water], PLAYABLE_SHARE)) / sheet.game.ground.max_slope
    return CELL_ROUNDING_M * math.ceil(least_m / CELL_ROUNDING_M)


def _describe_mismatches(elevation: Elevation, canvas: tuple[int, ...], options: Options) -> list[str]:
    remarks = []
    own_m = elevation.cell_m(canvas)
    given_m = options.metres_per_cell
    if own_m is None and given_m is None:
        remarks.append(f"{options.heights} gives no cell size. For true slopes, set --metres-per-cell.")
    if own_m is not None and given_m is not None and _differ(own_m, given_m):
        remarks.append(
            f"{options.heights} makes a cell {own_m:g} m, but --metres-per-cell says {given_m:g}, which is used: "
            f"slopes are {own_m / given_m:.2f} times the real ones."
        )
    width, height = elevation.extent
    rows, columns = canvas
    if _differ(width / height, columns / rows):
        remarks.append(
            f"{options.heights} has the aspect {width / height:.2f} and the painting {columns / rows:.2f}, so the "
            f"ground is stretched. {columns}x{max(round(columns * height / width), 1)} cells would fit it."
        )
    return remarks


def _differ(a: float, b: float) -> bool:
    return abs(a - b) > MISMATCH_SHARE * max(a, b)
