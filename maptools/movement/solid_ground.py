"""What is left of a mover's ground once the solid things stand on it."""

from functools import cached_property

from maptools.grid.arrays import Mask, widen
from maptools.grid.components import Components
from maptools.movement.network import Network, Pin
from maptools.sheet.footprints import footprint


class SolidGround:
    """A mover's network once the solid things stand on it, which may part its lands into `areas`.

    `homes` are the numbers of the areas in which the starts of each land meet, as against any pocket behind a base.
    `cut_off` are the starts that touch none of those.
    """

    def __init__(self, bare: Network, solid: Mask) -> None:
        self._bare = bare
        self.areas = Components(bare.open_cells & ~solid)
        beside = {start: self.areas_beside(start) for start in bare.sheet.starts if bare.land_of(start)}
        self._shared: dict[int, set[int]] = {}
        self.cut_off: list[Pin] = []
        # The start with the most room goes first, so that it is the one in the pocket that is cut off.
        for start in sorted(beside, key=lambda start: -self.areas.sizes[list(beside[start])].sum()):
            land = bare.land_of(start)
            common = self._shared.get(land, beside[start]) & beside[start]
            if common:
                self._shared[land] = common
            else:
                self.cut_off.append(start)
        self.homes = set[int]().union(*self._shared.values(), *map(self.areas_beside, self.cut_off))

    @cached_property
    def main_homes(self) -> set[int]:
        """The largest home of each land. Starts that all plug ways touch several, but their builders are in one."""
        largest = {max(sorted(areas), key=self.areas.sizes.item) for areas in self._shared.values()}
        return largest.union(*map(self.areas_beside, self.cut_off))

    def areas_beside(self, pin: Pin) -> set[int]:
        ring = widen(footprint(self._bare.sheet, pin), 1)
        return set(self.areas.labels[ring][self._bare.lands.labels[ring] == self._bare.land_of(pin)].tolist()) - {0}

    def had_way_to(self, pin: Pin) -> bool:
        """Whether a start would reach a pin if nothing were solid."""
        return self._bare.land_of(pin) in self._shared
