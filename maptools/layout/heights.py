"""The heights that a painting has before any relief is raised."""

import numpy as np

from maptools.errors import InputError
from maptools.game.model import Game
from maptools.grid.arrays import Codes, Floats, Mask, dilate_octagon, neighbours
from maptools.grid.components import Components
from maptools.grid.distance import distance_to
from maptools.layout.ramps import slope_ramps
from maptools.sheet.high_ground import Landform
from maptools.sheet.tiles import to_centimetres

FREEBOARD_M = 2.0
SHORE_DEPTH_M = 3.0
DEEPENING_M_A_CELL = 1.5
CAP_MARGIN_LEVELS = 0.2  # hills stay this far under the walk cap, and mountains start this far over it
MOUNTAIN_SLOPE_LEVELS = 0.6
MOUNTAIN_RISE_LEVELS = 6.0
MAX_INWARD_CELLS = 18  # mountains and hills rise no further in, so that a hole in one changes only its surroundings


def land_levels(paint: Codes, forms: Codes, steps: Codes, cell_m: float, game: Game) -> Floats:
    """The plain, its steps and its hills, in levels. `forms` are `Landform`s. Ramps still lie on the plain."""
    ground = game.ground
    plain = min(FREEBOARD_M / cell_m, ground.max_plain_levels)
    levels = plain + ground.step_levels * steps
    top = round(float(levels.max()), 9)
    if top > ground.walk_cap_levels:
        raise InputError(
            f"step {steps.max()} of high ground would be above the walk cap of {game.title}; "
            f"paint it lower, or set `ground.walk_cap_levels` to {top:g} or more"
        )
    hills = forms == Landform.HILL
    if hills.any():
        ranges = Components(hills | game.mask(paint, "mountain"))  # hills lean on the mountains that are near them
        raised = ranges.holding(dilate_octagon(hills, 2))
        # Only the rows and columns that meet them, or lie beside them, affect their heights.
        near = np.ix_(*(np.convolve(raised.any(axis), (1, 1, 1))[1:-1] > 0 for axis in (1, 0)))
        room = np.maximum(ground.walk_cap_levels - CAP_MARGIN_LEVELS - levels[near], 1e-6)
        levels[hills] += _mounds(raised[near], room, ground.gentle_slope)[hills[near]]
    return levels


def raise_ramps(levels: Floats, paint: Codes, forms: Codes, steps: Codes, game: Game) -> Floats:
    ramps = forms == Landform.RAMP
    if not ramps.any():
        return levels
    land = ~ramps & ~game.mask(paint, "water", "lava", "mountain")
    return slope_ramps(levels, ramps, steps, land, fixed=game.mask(paint, "bridge"))


def add_mountains_and_water(levels: Floats, paint: Codes, cell_m: float, game: Game) -> Floats:
    """The land's levels as metres, with every cell that has a height of its own."""
    ground = game.ground
    mountains = game.mask(paint, "mountain")
    levels = levels.copy()
    plain = min(FREEBOARD_M / cell_m, ground.max_plain_levels)
    if mountains.any():
        inward = np.minimum(distance_to(~mountains)[mountains], MAX_INWARD_CELLS) - 1
        rise = inward * MOUNTAIN_SLOPE_LEVELS
        levels[mountains] = ground.walk_cap_levels + CAP_MARGIN_LEVELS + rise / (1 + rise / MOUNTAIN_RISE_LEVELS)
    levels[game.mask(paint, "lava", "bridge")] = plain
    levels *= cell_m
    np.negative(water_depths(paint, game), out=levels, where=game.mask(paint, "water"))
    heights = to_centimetres(levels)
    # On small cells the top step lies just at the walk cap, and rounding must not carry it over.
    over = ~mountains & (heights / cell_m > ground.walk_cap_levels)
    heights[over] = to_centimetres(heights[over] - 0.01)
    return heights


def water_depths(paint: Codes, game: Game) -> Floats:
    """Metres of depth where water is painted, and 0 elsewhere: deeper offshore, within each terrain's range."""
    grid = np.zeros(paint.shape)
    water = game.mask(paint, "water")
    if water.any():
        offshore = distance_to(~game.mask(paint, "water", "bridge"))[water]
        kinds = paint[water]
        depths = SHORE_DEPTH_M + DEEPENING_M_A_CELL * (offshore - 1)
        for name in game.select("water"):
            terrain = game.terrains[name]
            np.clip(depths, terrain.min_depth_m, terrain.max_depth_m, out=depths, where=kinds == game.code(name))
        grid[water] = depths
    return grid


def _mounds(raised: Mask, top: Floats, slope: float) -> Floats:
    """Levels that climb inward as steeply as vehicles can, and round off below `top`."""
    # The first cell barely rises, since it may stand beside water that is half a level below the plain.
    climb = slope * np.clip(distance_to(~raised) - 0.85, 0, MAX_INWARD_CELLS)
    squared = (climb / top) * (climb / top)
    bound = climb / np.sqrt(np.sqrt(1 + squared * squared))
    rounded = bound
    for _ in range(2):  # averaging takes the creases off, and cannot make any step steeper
        east, south, west, north = neighbours(rounded)
        rounded = (4 * rounded + (east + west) + (south + north)) / 8
    return np.minimum(rounded, bound)
