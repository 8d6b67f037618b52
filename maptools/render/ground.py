"""The ground of a schematic: a colour for each cell, with relief, hatching and outlines."""

from enum import IntFlag

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from maptools.colours import Rgb, rgb
from maptools.game.model import Game
from maptools.grid.arrays import Codes, Mask, neighbours
from maptools.render import style
from maptools.sheet.model import Sheet
from maptools.sheet.tiles import Tile

Colours = NDArray[np.float32]
PALEST_DEPTH_M = 2
DARKENING_DEPTH_M = 30  # how much deeper than that water is darkest
PEAK_LEVELS = 9  # how far over the walk cap stone is palest
# How much of a terrain's own colour shows on a cliff. Bare rock is all stone.
CLIFF_TINTS = {"rock": 0, "mountain": 0.8, "snow": 0.45, "scorched": 0.45}
USUAL_CLIFF_TINT = 0.25
# A slope changes brightness by up to `MAX_SHADING`, and by half of that at `HALF_SHADED_SLOPE` levels a cell.
MAX_SHADING = 0.42
HALF_SHADED_SLOPE = 0.7
BRIGHTNESS_A_LEVEL = 0.055
HATCHING_PERIOD_PX = 24
HATCHING_ALPHA = 58
VERGE_ALPHA = 60
BARRIER_ALPHA = 120
# How much of a step's own colour shows on bare ground, and on woods, roads and the like.
STEP_TINT = 0.62
FEATURE_STEP_TINT = 0.22


class Hatching(IntFlag):
    NONE = 0
    CLIFF = 1
    FORD = 2
    DECK = 4
    ROCK = 8
    FOREST = 16
    RAMP = 32
    RAIL = 64
    BARRICADE = 128


HATCHINGS = {
    "shallow": Hatching.FORD,
    "bridge": Hatching.DECK,
    "rock": Hatching.ROCK,
    "forest": Hatching.FOREST,
    "rail": Hatching.RAIL,
}


def hatching_of(game: Game, name: str) -> Hatching:
    """A terrain that stops vehicles is hatched as a cliff too, but for lava, whose colour says enough."""
    blocks = not (game.terrains[name].drivable or game.is_like(name, "lava", "water"))
    return game.lookup(HATCHINGS, name, Hatching.NONE) | (Hatching.CLIFF if blocks else Hatching.NONE)


def terrain_colours(terrain: Codes, game: Game) -> Colours:
    table = game.table({name: game.look(name) for name in game.terrains}, (0, 0, 0), np.float32)
    return table.take(terrain, axis=0)


def ground_colours(sheet: Sheet) -> Colours:
    """Each cell's own colour as [y, x, RGB], from 0 to 255 and unlit."""
    game = sheet.game
    colours = terrain_colours(sheet.terrain, game)
    water = open_water(sheet)
    depth = np.sqrt(np.clip((sheet.water_level - sheet.heights[water] - PALEST_DEPTH_M) / DARKENING_DEPTH_M, 0, 1))
    colours[water] = mix_colours(game.look("water"), style.DEEP_WATER, depth)
    cliffs = sheet.cliffs
    height = np.clip((sheet.levels[cliffs] - game.ground.walk_cap_levels) / PEAK_LEVELS, 0, 1)
    stone = mix_colours(style.CLIFF, style.PEAK, height)
    shows = game.table(CLIFF_TINTS, USUAL_CLIFF_TINT, float).take(sheet.terrain[cliffs])
    colours[cliffs] = stone + (colours[cliffs] - stone) * shows[:, None]
    return colours


def tint_steps(colours: Colours, terrain: Codes, steps: Codes, game: Game) -> Colours:
    """Colours [..., RGB] moved toward the `look` of the step that each lies on, which is over 0."""
    looks = np.array([game.look(game.step_name(step)) for step in range(int(steps.max(initial=0)) + 1)], np.float32)
    share = np.where(game.mask(terrain, natural=True, buildable=True), STEP_TINT, FEATURE_STEP_TINT)
    return np.asarray(colours + (looks.take(steps, axis=0) - colours) * share[..., None], np.float32)


def open_water(sheet: Sheet) -> Mask:
    """The water that is coloured by its depth: all but fords and the game's own kinds."""
    own_kinds: Mask = sheet.mask("water") & (sheet.terrain != sheet.game.code("water"))
    return sheet.water & ~own_kinds


def mix_colours(first: Rgb, second: Rgb, share: NDArray[np.floating]) -> Colours:
    low = np.array(first, np.float32)
    high = np.array(second, np.float32)
    return np.asarray(low + (high - low) * share[..., None], np.float32)


def daylight(sheet: Sheet) -> Colours:
    """Brightness for each cell: lit from the top left, with higher ground a little paler."""
    ground = sheet.game.ground
    levels = np.maximum(sheet.levels.astype(np.float32), 0)
    light = _facing(levels, sheet.tiles == Tile.CLIFF, ground.max_slope)
    light *= MAX_SHADING / (HALF_SHADED_SLOPE + abs(light))
    # A step has its own tone, so only the height above it counts here.
    levels -= np.float32(ground.step_levels) * sheet.steps
    levels -= levels.min(where=sheet.drivable, initial=levels.max())
    light += 1 + BRIGHTNESS_A_LEVEL * levels.clip(0, ground.walk_cap_levels, out=levels)
    return light


def _facing(levels: Colours, cliffs: Mask, max_slope: float) -> Colours:
    """The rise toward the bottom right. The foot of a cliff lies in its shadow, but does not catch its face's light."""
    east, south, west, north = neighbours(levels)
    facing = np.zeros_like(levels)
    for ahead, behind in ((east, west), (south, north)):
        facing += np.where((ahead - levels > max_slope) & ~cliffs, levels, ahead)
        facing -= behind
    facing /= 2
    return facing


def hatchings(sheet: Sheet) -> Codes:
    game = sheet.game
    kinds: Codes = game.table({name: hatching_of(game, name) for name in game.terrains}, 0, np.uint8)[sheet.terrain]
    kinds[sheet.ramps & ~sheet.obstacles] = Hatching.RAMP
    kinds[sheet.cliffs] = Hatching.CLIFF
    kinds[sheet.barricaded] = Hatching.BARRICADE
    return kinds


def draw_ground(sheet: Sheet, scale: int, dimmed: Mask) -> Image.Image:
    colours = ground_colours(sheet)
    high = (sheet.steps > 0) & sheet.drivable
    colours[high] = tint_steps(colours[high], sheet.terrain[high], sheet.steps[high], sheet.game)
    colours *= daylight(sheet)[..., None]
    colours[dimmed] = dim(colours[dimmed])
    for item in sheet.barricades:
        for x, y in sheet.cells_under(item):
            colours[y, x] = rgb(sheet.kind_of(item).look)
    return enlarge(colours.clip(0, 255, out=colours).astype(np.uint8), scale)


def dim(colours: Colours) -> Colours:
    """Colours [n, RGB] as land that no start reaches: darker, and half way to grey."""
    return np.asarray(0.3 * colours + 0.3 * colours.mean(axis=1, keepdims=True))


def draw_ink(sheet: Sheet, scale: int) -> Image.Image:
    """The opacity of the hatching and the outlines."""
    ink = hatching_ink(np.asarray(enlarge(hatchings(sheet), scale)))
    if scale > 2:
        _outline(ink, sheet.mask("road"), scale, VERGE_ALPHA)
        barriers = sheet.tiles + sheet.fords * np.uint8(len(Tile))  # a ford is a kind of its own
        _outline(ink, np.where(sheet.drivable, 0, barriers), scale, BARRIER_ALPHA)
        if sheet.barricades:
            _outline(ink, sheet.barricaded, scale, BARRIER_ALPHA)
    return Image.fromarray(ink)


def _outline(ink: Codes, kinds: Codes | Mask, scale: int, alpha: int) -> None:
    """Ink the edges between cells of different kinds."""
    for lines, grid in ((ink, kinds), (ink.T, kinds.T)):
        rows, columns = np.nonzero(grid[:, :-1] != grid[:, 1:])
        lines[rows[:, None] * scale + np.arange(scale), (columns[:, None] + 1) * scale - 1] = alpha


def enlarge(cells: Codes, scale: int) -> Image.Image:
    return Image.fromarray(cells).resize((cells.shape[1] * scale, cells.shape[0] * scale), Image.Resampling.NEAREST)


def hatching_ink(pixels: Codes) -> Codes:
    """The opacity of dark ink for pixels that each name their `Hatching`."""
    y, x = np.indices((HATCHING_PERIOD_PX, HATCHING_PERIOD_PX))
    patterns = {
        Hatching.CLIFF: (x + y) % 4 == 0,
        Hatching.FORD: (y % 4 == 1) & ((x + y // 4 * 4) % 8 < 4),
        Hatching.DECK: (x % 4 == 0) | (y % 4 == 0),
        Hatching.ROCK: (y % 3 == 0) & ((x + y // 3 * 3) % 6 == 0),
        Hatching.FOREST: ((x + y // 6 * 4) % 8 - 3.5) ** 2 + (y % 6 - 2.5) ** 2 < 3,
        Hatching.RAMP: (y + abs(x % 8 - 4)) % 6 == 0,
        Hatching.RAIL: (x + y) % 4 < 2,
        Hatching.BARRICADE: ((x + y) % 6 == 0) | ((x - y) % 6 == 0),
    }
    tile = np.add.reduce([pattern * int(texture) for texture, pattern in patterns.items()]).astype(np.uint8)
    height, width = pixels.shape
    tiled = np.tile(tile, (height // HATCHING_PERIOD_PX + 1, width // HATCHING_PERIOD_PX + 1))[:height, :width]
    return np.asarray(((tiled & pixels) != 0) * np.uint8(HATCHING_ALPHA))
