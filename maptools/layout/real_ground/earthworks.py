"""Cutting and filling real ground to suit the paint. Heights here are whole centimetres above the water."""

import numpy as np

from maptools.game.model import Game
from maptools.grid.arrays import Codes, Floats, Mask, dilate
from maptools.grid.components import Components
from maptools.grid.distance import distance_to
from maptools.grid.fields import lower_envelope
from maptools.layout.heights import FREEBOARD_M, water_depths
from maptools.layout.real_ground.ground import GroundEdit, describe_edit
from maptools.sheet.high_ground import Landform

CRAG_STEEPNESS = 1.056  # times the steepest drivable slope
# On a hillside steeper than the grade an apron would never meet the ground, so past this it steepens.
APRON_CELLS = 12
APRON_STEEPENING_LEVELS = 0.1
MAX_SETTLING_ROUNDS = 8


class Earthworks:
    """Heights [y, x] under change, and the `edits` made to them. Every step keeps a symmetric map symmetric."""

    def __init__(self, heights: Floats, paint: Codes, forms: Codes, cell_m: float, game: Game) -> None:
        self.game = game
        self.heights = heights
        self.paint = paint
        self.forms = forms
        self.cell_m = cell_m
        self.edits: list[GroundEdit] = []
        self._water = game.mask(paint, "water")
        self._plain = round(min(FREEBOARD_M, cell_m * game.ground.max_plain_levels) * 100)
        self._grade = round(game.ground.gentle_slope * cell_m * 100)

    def apply(self, painted_water: Mask, flat_sea: Mask, pads: Mask, base: Floats) -> None:
        """`base` is the heights in metres that the paint would have on level ground."""
        relief = np.rint(base * 100) - self._plain
        mountains = self._painted("mountain")
        hills = (self.forms == Landform.HILL) & ~mountains & ~self._water
        self._dig_water(painted_water, flat_sea)
        self._change("painted-land", ~self._water & (self.heights < 0), self._plain)
        self._raise_hills(hills, relief)
        self._level_sites(pads & ~self._water, *self._cut_crossings())
        self._change("plateaus-and-ramps", ~hills & ~mountains & ~self._water & (relief > 0), self.heights + relief)
        self._raise_mountains(mountains, relief)

    def _painted(self, name: str) -> Mask:
        return self.game.mask(self.paint, name)

    def _change(self, kind: str, where: Mask, heights: Floats | int) -> None:
        changed = np.where(where, heights, self.heights)
        self.edits += describe_edit(kind, self.heights, changed)
        self.heights = changed

    def _dig_water(self, painted: Mask, flat_sea: Mask) -> None:
        """Lower painted water to its usual depths. A surveyed bed is kept, and a `flat_sea` has none."""
        surveyed = (self.heights < 0) & ~flat_sea & ~self._painted("shallow")
        bed = np.minimum(self.heights, self._painted("deep") * self.game.terrains["deep"].min_depth_m * -100)
        dug = np.where(surveyed, bed, np.rint(water_depths(self.paint, self.game) * -100))
        self._change("painted-water", painted & ~flat_sea, dug)
        self.heights = np.where(painted & flat_sea, dug, self.heights)  # the caller lists all of the flat sea at once

    def _raise_hills(self, hills: Mask, relief: Floats) -> None:
        """Hills are as high as the slope that they stand on allows, with no new cliff."""
        if hills.any():
            mounds = lower_envelope(np.maximum(self.heights, 0) + relief * hills, self._grade)
            self._change("hills", hills, np.maximum(self.heights, mounds))

    def _cut_crossings(self) -> tuple[Floats, Mask]:
        """Bring the banks down to bridges and fords. Returns how high land may now be, and the decks over dry land."""
        decks = Components(self._painted("bridge"))
        wet = decks.select(decks.touching(self._water))
        landings = np.where(dilate(wet, corners=True), self._plain, np.inf)
        ceiling = lower_envelope(np.where(self._fords(), 0, landings), self._grade)
        self._change("crossings", ~self._water, np.where(wet, self._plain, np.minimum(self.heights, ceiling)))
        return ceiling, decks.mask & ~wet

    def _fords(self) -> Mask:
        """The shallows that join two banks. Those along a coast are no reason to cut it back."""
        shallows = Components(self._painted("shallow"))
        banks = Components(dilate(shallows.mask, corners=True) & ~self._water, corners=True)
        first, last = shallows.met(banks)
        return shallows.select(first < last)

    def _level_sites(self, pads: Mask, ceiling: Floats, dry_decks: Mask) -> None:
        """Level the ground for starts, ramps and dry bridges, and grade an apron from each to the land round it."""
        built = dilate(dilate((self.forms == Landform.RAMP) | dry_decks, corners=True))
        sites = Components((pads | built) & ~self._water)
        if not sites.count:
            return
        least = np.where(sites.overlapping(pads), FREEBOARD_M * 100, self._plain)
        levels = sites.total(np.maximum(self.heights, self._plain)) // np.maximum(sites.sizes, 1)
        # A site sinks until a drivable slope can join it to every other site and crossing.
        highest = ceiling
        for attempt in range(MAX_SETTLING_ROUNDS):
            settled = np.maximum(np.minimum(levels, sites.minimum(highest)), least)
            if attempt and np.array_equal(settled[1:], levels[1:]):
                break
            levels = settled
            highest = np.minimum(
                ceiling, lower_envelope(np.where(sites.mask, levels.take(sites.labels), np.inf), self._grade)
            )
        floors = levels.take(sites.labels)
        lowest = -lower_envelope(np.where(sites.mask, -floors, np.inf), self._grade)
        beyond = np.maximum(distance_to(sites.mask) - APRON_CELLS, 0)
        slack = np.rint(beyond * beyond * (APRON_STEEPENING_LEVELS * self.cell_m * 100))
        graded = np.minimum(np.maximum(self.heights, np.minimum(lowest - slack, ceiling)), highest + slack)
        graded = np.where(sites.mask, floors, graded)
        movable = ~self._water & (dry_decks | ~self._painted("bridge"))
        by_pad = distance_to(pads) <= distance_to(built)
        self._change("start-pads", movable & by_pad, graded)
        self._change("footings", movable & ~by_pad, graded)

    def _raise_mountains(self, mountains: Mask, relief: Floats) -> None:
        """With no walk cap only slope makes a wall, so a mountain climbs like a cliff from its foot to its ridge."""
        foot = mountains & dilate(~mountains)
        if foot.any():
            crags = lower_envelope(
                np.where(foot, self.heights + relief, np.inf),
                round(round(CRAG_STEEPNESS * self.game.ground.max_slope, 2) * self.cell_m * 100),
            )
            self._change("mountains", mountains, np.maximum(self.heights, crags))
