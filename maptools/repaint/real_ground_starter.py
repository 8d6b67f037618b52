"""A starter canvas that shows real ground: the sea, the cliffs, any land cover, and starts where they can meet."""

import math
from pathlib import Path

import numpy as np

from maptools.elevation.land_cover import DRY_CLASSES, TERRAINS, read_land_cover
from maptools.elevation.raster import Elevation
from maptools.errors import InputError
from maptools.grid.arrays import Cell, Codes, Floats, Ints, Mask, as_cell, cells_of, dilate, window
from maptools.grid.components import Components
from maptools.grid.distance import distance_to, room_for
from maptools.grid.mirror import Mirror
from maptools.layout.canvas import whole_map
from maptools.layout.real_ground.fitting import pad_radius
from maptools.layout.real_ground.ground import Ground, ground_under
from maptools.options import Options
from maptools.painting.palette import Kind, Palette
from maptools.repaint.starter import DOT_CELLS, cut_canvas, largest_side, ring
from maptools.rules.settings import Thresholds
from maptools.rules.sites import HOME_RESOURCE_CELLS
from maptools.sheet.tiles import steep

# How many cells further from its place on the ring a start will go for each cell more of room, up to its pad's radius.
ROOM_WORTH_CELLS = 8


def canvas_shape(side: int, elevation: Elevation, options: Options, min_side: int, max_side: int) -> tuple[int, int]:
    """Rows and columns: the area of the usual canvas, in the raster's aspect unless the mirror needs a square.

    The whole map is from `min_side` to `max_side` cells a side.
    """
    mirror = options.mirror_mode
    across, down = (1, 1) if options.full_canvas else mirror.growth
    width, height = elevation.extent
    stretch = math.sqrt(width / height) if mirror.fits((1, 2)) else 1
    mean = side / math.sqrt(across * down)
    rows, columns = (
        min(max(round(cells), min_side // growth), max_side // growth)
        for cells, growth in ((mean / stretch, down), (mean * stretch, across))
    )
    return rows, columns


def ground_entries(
    players: int,
    side: int,
    elevation: Elevation,
    options: Options,
    palette: Palette,
    limits: Thresholds,
    land_cover: Path | None,
) -> Codes:
    """The part of the map that is to be painted, as indices of the palette's entries."""
    mirror = options.mirror_mode
    side += side % 2
    places = ring(players, side, mirror)
    most = min(limits.most_side_cells, largest_side(palette.game))
    rows, columns = canvas_shape(side, elevation, options, limits.least_side_cells, most)
    ground = ground_under((rows, columns), elevation, options).join_seams(palette.game)
    cliffs = steep((ground.heights - ground.sea_level_cm) / 100 / ground.cell_m, palette.game)
    grass = palette.index(Kind.PAINT, "grass")
    entries = np.full(cliffs.shape, grass, np.uint8)
    open_ground = entries.copy()
    sea = ground.sea
    if land_cover:
        # The canvas is the top left of the map, and only its painted part is read.
        needed = (mirror.painted_part(cliffs.shape) & ~ground.sea & ~ground.no_data)[:rows, :columns]
        classes = read_land_cover(land_cover, elevation, needed)
        for value, name in TERRAINS.items():
            entries[:rows, :columns][classes == value] = palette.paints.get(name, grass)
        entries = whole_map(entries[:rows, :columns], options)
        # Grass lets the sea through, so open ground below it is dirt.
        open_ground[ground.sea] = palette.paints.get("dirt", grass)
        entries = np.where(entries == grass, open_ground, entries)
        dry = whole_map(np.isin(classes, DRY_CLASSES), options) & (entries != grass)
        sea = sea & ~dry
    paint = palette.paint_codes
    lakes = palette.game.mask(paint, "water")[entries] & ~sea
    # A lake is dug down to the water level, so its shore may become a cliff.
    blocked = cliffs | sea | dilate(lakes) | palette.game.mask(paint, drivable=False)[entries]
    # Rock leaves the ground as it is, where mountain would raise it.
    for name, cells in (("rock", cliffs & ~lakes), ("water", sea)):
        if cells.any():
            entries[cells] = palette.index(Kind.PAINT, name)
    painted = mirror.painted_part((side, side))
    height, width = cliffs.shape
    wanted = [((x + 0.5) / side * width, (y + 0.5) / side * height) for x, y in places if painted[y, x]]
    starts, pads = _place_starts(wanted, ground, sea, ~blocked, limits)
    entries[pads] = open_ground[pads]
    for start in starts:
        entries[window(*start, DOT_CELLS // 2)] = palette.index(Kind.PIN, "start")
    return cut_canvas(entries, mirror, palette)[:rows, :columns]


def _place_starts(
    wanted: list[tuple[float, float]], ground: Ground, sea: Mask, drivable: Mask, limits: Thresholds
) -> tuple[list[Cell], Mask]:
    """A start near each wanted place, and the cells of the starts' pads."""
    mirror = ground.mirror
    radius = pad_radius(ground.cell_m, limits)
    base_cells = 2 * radius + HOME_RESOURCE_CELLS
    apart = max(base_cells, limits.start_spacing_m / ground.cell_m + 1)
    painted = mirror.painted_part(drivable.shape)
    inside = room_for(painted, DOT_CELLS + 2)
    mainland = _find_mainland(drivable, mirror)
    room = np.minimum(distance_to(~drivable), radius)
    # The map's edge needs room for the base. Across a seam there is also the start's own image.
    free = inside & (distance_to(~inside) >= base_cells / 2 - 2) & (distance_to(~painted) >= apart / 2)
    ys, xs = np.ogrid[: drivable.shape[0], : drivable.shape[1]]
    starts = []
    pads = np.zeros_like(drivable)
    last_resort = float(drivable.size)
    for place in wanted:
        cost = _distance(xs, ys, place) - ROOM_WORTH_CELLS * room + last_resort * (~mainland + 2.0 * sea)
        start = _pick_cheapest(cost, free)
        from_start = _distance(xs, ys, start)
        pads |= from_start <= radius
        starts.append(start)
        free &= from_start >= apart
    return starts, pads


def _find_mainland(drivable: Mask, mirror: Mirror) -> Mask:
    """The largest land that joins its own mirror images, or else the largest of all."""
    lands = Components(drivable)
    whole = ~mirror.spread(lands.labels != mirror.mirror(lands.labels))
    sizes = lands.total(whole) if (whole & drivable).any() else lands.sizes
    return mirror.spread(drivable & (lands.labels == sizes.argmax()))


def _distance(xs: Ints, ys: Ints, place: tuple[float, float]) -> Floats:
    across, down = xs - place[0], ys - place[1]
    return np.asarray(np.sqrt(across * across + down * down))


def _pick_cheapest(cost: Floats, allowed: Mask) -> Cell:
    if not allowed.any():
        raise InputError("there is no room on this ground for so many starts; give a larger --size, or fewer --players")
    return as_cell(cells_of(allowed)[cost[allowed].argmin()])
