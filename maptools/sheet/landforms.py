"""Infers the ground under each painted cell: a road up a ramp is on the ramp, a wood on a plateau is on the plateau."""

import numpy as np

from maptools.game.model import Game
from maptools.grid.arrays import Codes
from maptools.grid.components import Components
from maptools.sheet.floors import with_slipped_floors
from maptools.sheet.high_ground import NO_GROUND, Landform, under_barricades, under_patches, under_strips

MAX_ROAD_WIDTH_CELLS = 8
MAX_TRACK_WIDTH_CELLS = 4


def landforms(paint: Codes, game: Game) -> Codes:
    """The `Landform` of each cell: the one that it was painted as, or else the one that it is surrounded by."""
    painted = {name: Landform.PLATEAU + game.terrains[name].step - 1 for name in game.select("plateau")}
    forms: Codes = game.table(painted | {"hill": Landform.HILL, "ramp": Landform.RAMP}, 0, np.uint8).take(paint)
    if not forms.any():
        return forms
    ramps = forms * (forms == Landform.RAMP)
    barricades = game.mask(paint, "barricade")
    forms |= under_strips(forms, game.mask(paint, "road", "rail"), barricades, MAX_ROAD_WIDTH_CELLS)
    if ramps.any():
        forms |= under_strips(ramps, game.mask(paint, "dirt"), barricades, MAX_TRACK_WIDTH_CELLS)
    # Plain grass is how an author says "low ground", and the others have heights of their own.
    mountains = game.mask(paint, "mountain")
    own_height = game.mask(paint, "water", "lava", "mountain")
    loose = (forms == 0) & ~own_height & ~game.mask(paint, "bridge") & (paint != game.code("grass"))
    forms = with_slipped_floors(forms, loose, mountains)
    loose &= forms == 0
    if barricades.any():
        # To find the ground round them, they first count as part of a ramp that they touch, or else as loose paint.
        pieces = Components(barricades)
        by_ramp = pieces.select(pieces.touching(forms == Landform.RAMP))
        around = np.where(by_ramp, np.uint8(Landform.RAMP), forms)
        around = np.where(own_height, NO_GROUND, around | under_patches(around, loose & ~by_ramp, mountains))
        forms[barricades] = under_barricades(around, barricades)
    under = under_patches(forms, loose & ~barricades, mountains)
    if ramps.any() and under.any():  # a floor may run part of the way down a ramp
        np.copyto(
            under, np.uint8(Landform.RAMP), where=under_strips(ramps, under > 0, barricades, MAX_ROAD_WIDTH_CELLS) > 0
        )
    return forms | under
