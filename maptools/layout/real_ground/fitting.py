"""A painting on real ground: where the sea shows through it, and the heights that the two make together."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from maptools.game.model import Game
from maptools.grid.arrays import Codes, Floats, Mask, cells_under, mask_of
from maptools.grid.distance import distance_to
from maptools.layout.heights import FREEBOARD_M
from maptools.layout.real_ground.earthworks import Earthworks
from maptools.layout.real_ground.ground import Ground, describe_edit
from maptools.options import Options
from maptools.rules.settings import Thresholds
from maptools.sheet.records import Start

# Room for a building on any side of the start, and a rim that may be a cliff.
MIN_PAD_RADIUS_CELLS = 5
PAD_RIM_CELLS = 1.5


class FittedGround(NamedTuple):
    """Heights and water level in metres, and the sheet's `meta.source`."""

    heights: Floats
    water_level: float
    source: dict[str, Any]


def pad_radius(cell_m: float, limits: Thresholds) -> float:
    return max(limits.base_radius(cell_m) + PAD_RIM_CELLS, MIN_PAD_RADIUS_CELLS)


class PaintedGround:
    """A painting over its ground. `paint` has water where grass lay over the sea, so that stamps keep out of it."""

    def __init__(self, ground: Ground, paint: Codes, starts: Sequence[Start], limits: Thresholds, game: Game) -> None:
        self.ground = ground.join_seams(game)
        self.game = game
        standing = mask_of((cell for start in starts for cell in cells_under(start.x, start.y)), paint.shape)
        self._pads: Mask = distance_to(standing & ~game.mask(paint, "water")) <= pad_radius(ground.cell_m, limits)
        self._open_sea = self.ground.sea & (paint == game.code("grass")) & ~self._pads
        self.paint: Codes = np.where(self._open_sea, game.code("water"), paint)

    def surface(self, paint: Codes, forms: Codes, base: Floats, options: Options) -> FittedGround:
        """The final heights, given `self.paint` with its stamps placed, and each cell's landform and `base` height."""
        ground = self.ground
        painted_water = self.game.mask(paint, "water") & ~self._open_sea
        level_cm = ground.sea_level_cm
        if options.sea_level is None and painted_water.any():
            # A sheet has one water level. At 0, a river on high land would lie at the bottom of a shaft.
            level_cm = max(level_cm, math.floor(ground.heights.min() / 100 - FREEBOARD_M) * 100)
        works = Earthworks(ground.heights - level_cm, paint, forms, ground.cell_m, self.game)
        works.apply(painted_water, ground.flat_sea, self._pads, base)
        flat_sea = describe_edit("flat-sea", np.zeros(paint.shape), np.minimum(works.heights, 0) * ground.flat_sea)
        source = {
            "kind": "dem",
            "attribution": options.attribution,
            "rangeM": [int(ground.heights.min()) / 100, int(ground.heights.max()) / 100],
            "edits": [*ground.edits, *flat_sea, *works.edits],
        }
        return FittedGround((works.heights + level_cm) / 100, level_cm / 100, source)
