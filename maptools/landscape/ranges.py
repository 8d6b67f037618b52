"""Which cells new mountains close: those of the geology's ranges that nothing painted needs."""

from functools import cached_property

import numpy as np

from maptools.grid.arrays import Mask, dilate_octagon
from maptools.grid.components import Components
from maptools.grid.fields import Field
from maptools.grid.noise import Noise
from maptools.landscape.geology import Geology
from maptools.landscape.mirrors import large_patches
from maptools.landscape.relief import Relief
from maptools.landscape.reserves import VERGE_CELLS, ProtectedGround
from maptools.landscape.valleys import main_routes, passes_to
from maptools.movement.network import Network
from maptools.sheet.model import Sheet

# Hysteresis threshold: a crag is ground above the first lift, near ground above the second.
CRAG_LIFT_LEVELS = 3.3
RIDGE_LIFT_LEVELS = 4.6
SPUR_CELLS = 4
MIN_CRAG_CELLS = 40
MAX_POCKET_CELLS = 450  # land that a range encloses gets a pass if it is larger, or holds something that is needed
MAX_FILLED_CELLS = 100  # it joins the range if it is no larger, and empty
MAX_PASS_ROUNDS = 4


class RangePlanner:
    """Ranges keep off every obstacle as they do off the routes, so each painted way round one stays open."""

    def __init__(self, sheet: Sheet, noise: Noise, protected: ProtectedGround) -> None:
        self.sheet = sheet
        self.mirror = noise.mirror
        self.protected = protected
        self.ground = Network(sheet.cleared())
        # The map must play as it was painted both after its barricades fall and before.
        self._networks = [self.ground, Network(sheet)] if sheet.barricades else [self.ground]
        self._geology = Geology(noise, sheet.shape)
        self._relief = Relief(self._geology, protected)

    def lift(self, share: float) -> Field:
        """Levels to add to each cell, with ranges on about this share of the land and no passes cut."""
        return self._relief.lift(share, self._kept_clear)

    def plan(self, share: float) -> tuple[Field, Mask]:
        """The lift, and the cells that it closes."""
        kept_clear = self._kept_clear
        for _ in range(MAX_PASS_ROUNDS):
            lift = self._relief.lift(share, kept_clear)
            crags = self._crags(lift, kept_clear)
            passes, filled = self._pockets(crags)
            if not passes.any():
                return lift, crags | filled
            kept_clear = kept_clear | self.mirror.spread(passes)
        return self.lift(0), np.zeros_like(kept_clear)

    @cached_property
    def _kept_clear(self) -> Mask:
        kept_clear = self.protected.open | ~self._reach(self.ground)
        for network in self._networks:
            kept_clear |= main_routes(network, self._geology)
        return kept_clear

    def _reach(self, network: Network) -> Mask:
        return self.mirror.exact.spread(network.reach(self.sheet.starts))

    def _crags(self, lift: Field, kept_clear: Mask) -> Mask:
        crags = (lift > CRAG_LIFT_LEVELS) & dilate_octagon(lift > RIDGE_LIFT_LEVELS, SPUR_CELLS)
        return large_patches(crags & ~dilate_octagon(kept_clear, VERGE_CELLS), MIN_CRAG_CELLS, self.mirror)

    def _pockets(self, crags: Mask) -> tuple[Mask, Mask]:
        """Of the land that the crags cut off: the passes that it needs, and the cells that may join the crags.

        The rest stay as hidden valleys. So does the hollow round a pond, since a pass would reach far from the pond.
        """
        passes = np.zeros_like(crags)
        filled = np.zeros_like(crags)
        for network in self._networks if crags.any() else ():
            reached = self._reach(Network(self.sheet, open_cells=network.open_cells & ~crags))
            pockets = Components(self._reach(network) & ~reached & ~crags)
            is_needed = pockets.overlapping(self.protected.needed) | (pockets.sizes > MAX_POCKET_CELLS)
            if is_needed.any():
                passes |= passes_to(pockets.select(is_needed), reached, network)
            filled |= pockets.select((pockets.sizes <= MAX_FILLED_CELLS) & ~pockets.overlapping(self.protected.open))
        return passes, filled
