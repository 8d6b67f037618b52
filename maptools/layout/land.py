"""The land of a whole map, from a draft of it in which only the painted part need be right."""

from typing import NamedTuple

from maptools.game.model import Game
from maptools.grid.arrays import Codes, Floats
from maptools.grid.mirror import Mirror
from maptools.layout.heights import add_mountains_and_water, land_levels, raise_ramps
from maptools.sheet.high_ground import steps_of
from maptools.sheet.painting_notes import LostStroke
from maptools.sheet.records import Item, Start


class Draft(NamedTuple):
    """`forms` are `Landform`s. Each pin is followed by its true images, which may lie between cells."""

    paint: Codes
    forms: Codes
    starts: list[Start]
    objects: list[Item]


class Land(NamedTuple):
    """`heights` are metres above the water. `lost_strokes` are those that some copy had no room for."""

    paint: Codes
    forms: Codes
    steps: Codes
    heights: Floats
    starts: list[Start]
    objects: list[Item]
    lost_strokes: tuple[LostStroke, ...] = ()


def lay_land(draft: Draft, mirror: Mirror, cell_m: float, base_radius: float, game: Game) -> Land:
    """Every copy, with its heights. `base_radius` is how many cells round a start must be buildable."""
    if mirror.is_radial:
        from maptools.layout.radial import turn_land  # which loads SciPy

        return turn_land(draft, mirror, cell_m, base_radius, game)
    paint, forms, starts, objects = draft
    steps = steps_of(forms, game.mask(paint, "mountain"))
    levels = raise_ramps(land_levels(paint, forms, steps, cell_m, game), paint, forms, steps, game)
    heights = mirror.mirror(add_mountains_and_water(levels, paint, cell_m, game))
    return Land(paint, forms, steps, heights, starts, objects)
