"""Keeping a base legal in each copy of a radial map, where the turn has moved its walls by up to a cell."""

from typing import NamedTuple

import numpy as np

from maptools.game.model import Game
from maptools.grid.arrays import SIDES, Codes, Mask, cell_under, cells_of, dilate, window
from maptools.grid.components import Components
from maptools.movement.bases import base_reach, building_fits, disc_round
from maptools.sheet.records import Start

MARGIN_CELLS = 4  # round the part of a base that may change


class CellKinds(NamedTuple):
    """What each label of a grid stands for. A `sloped` cell is a ramp, or land that rises along a ramp's side."""

    paint: Codes
    form: Codes
    cliff: Mask
    sloped: Mask


class BaseFitter:
    """Edits grids of labels round a start. `radius` is how many cells round it must be buildable."""

    def __init__(self, kinds: CellKinds, radius: float, game: Game) -> None:
        self.kinds = kinds
        self.radius = radius
        self.game = game
        self._reach = base_reach(game.base)
        self._drivable = game.mask(kinds.paint, drivable=True) & ~kinds.cliff
        self._open = self._drivable & ~game.mask(kinds.paint, "barricade")
        self._buildable = self._open & game.mask(game.terrain_of(kinds.paint), buildable=True) & ~kinds.sloped

    def match(self, labels: Codes, start: Start, wedge: Codes, original: Start) -> None:
        """Give a turned start, in place, the room that the `original` has in the `wedge`."""
        labels, start = self._crop(labels, start)
        wedge, original = self._crop(wedge, original)
        area, disc = disc_round(original, self.radius, wedge.shape)
        if self._buildable[wedge[area][disc]].all():
            x, y = cell_under(original.x, original.y)
            area, disc = disc_round(start, self.radius, labels.shape)
            self._clear(labels[area], disc, wedge[y, x])
        if not self._has_site(labels, start) and self._has_site(wedge, original):
            self._widen(labels, start)

    def _crop(self, labels: Codes, start: Start) -> tuple[Codes, Start]:
        rows, columns = window(int(start.x), int(start.y), max(self._reach, int(self.radius)) + MARGIN_CELLS)
        return labels[rows, columns], Start(start.player, start.team, start.x - columns.start, start.y - rows.start)

    def _clear(self, labels: Codes, base: Mask, ground: np.uint8) -> None:
        for wall in np.unique(labels[base & ~self._open[labels]]):  # pushed outward, it still parts what it did
            labels[dilate(base & (labels == wall)) & ~base] = wall
        labels[base & ~self._buildable[labels]] = ground

    def _has_site(self, labels: Codes, start: Start) -> bool:
        level = np.zeros(labels.shape)
        return building_fits(self.game.base, start, self._drivable[labels], self._buildable[labels], level)

    def _widen(self, labels: Codes, start: Start) -> None:
        """Grow the start's ground by a cell at a time, nearest first, wherever that joins and parts nothing."""
        start_x, start_y = cell_under(start.x, start.y)
        lands = Components(self._open[labels])
        home = lands.mask & (lands.labels == lands.labels[start_y, start_x])
        near = np.zeros_like(home)
        near[window(start_x, start_y, self._reach + 1)] = True
        near[[0, -1]] = near[:, [0, -1]] = False
        cells = cells_of(near & dilate(home, corners=True) & ~self._buildable[labels])
        cells = cells[np.argsort(np.square(cells - (start_x, start_y)).sum(axis=1), kind="stable")]
        topology = self._topology(labels)
        for x, y in cells.tolist():
            xs, ys = np.add((x, y), SIDES).T
            own = labels[y, x]
            beside = labels[ys, xs]
            is_home = home[ys, xs]
            if self.kinds.cliff[own]:  # the land at a cliff's foot may be home too, by way of a ramp
                is_home &= (self.kinds.form[beside] == self.kinds.form[own]) | self.kinds.sloped[beside]
            is_ramp_or_barricade = self._drivable[own] and (self.kinds.sloped[own] or not self._open[own])
            if is_ramp_or_barricade or not is_home.any():
                continue
            grown = labels.copy()
            grown[y, x] = max(beside[is_home], key=lambda label: self._buildable[label])
            # A wall moves back by a cell, onto the open ground behind it. A cliff moves onto whatever is there.
            pushed = ~is_home & ~self._open[own] & (self._open[beside] | self.kinds.cliff[own])
            grown[ys[pushed], xs[pushed]] = own
            if self._topology(grown) == topology:
                labels[:] = grown
                home[y, x] = True
                home[ys[pushed], xs[pushed]] = False
                if self._has_site(labels, start):
                    return

    def _topology(self, labels: Codes) -> tuple[int, int]:
        """How many separate lands and walls there are."""
        return Components(self._open[labels]).count, Components(~self._open[labels], corners=True).count
