"""The pictures and colours that exports need."""

import numpy as np
from PIL import Image, ImageOps

from maptools.grid.arrays import Codes
from maptools.render import style
from maptools.render.ground import ground_colours
from maptools.render.plan import draw_plan
from maptools.sheet.model import Sheet


class SchematicArtist:
    """Draws as the schematic does."""

    def terrain_colour(self, letter: str) -> style.Rgb:
        return style.TERRAIN[letter]

    def cell_colours(self, sheet: Sheet) -> Codes:
        return np.rint(ground_colours(sheet)).astype(np.uint8)

    def preview(self, sheet: Sheet, size: tuple[int, int]) -> Image.Image:
        """The map with its pins, as large as fits in `size`."""
        scale = -(-max(size) // max(sheet.shape))
        plan = draw_plan(sheet.with_meta(symmetry="none"), scale, np.zeros(sheet.shape, bool))
        return ImageOps.contain(plan.convert("RGB"), size, Image.Resampling.LANCZOS)
