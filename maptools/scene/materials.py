"""How much of each terrain covers any point of the ground.

There are three layers: natural ground, what is laid on it (roads, ore, lava), and water. Within the first, terrains
fade into each other along ragged lines. The others have crisp edges. At a cell's centre its own terrain has the most.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from maptools.grid.arrays import Codes, Mask
from maptools.grid.fields import Field, smoothstep
from maptools.grid.noise import Noise
from maptools.scene.lattice import Lattice, Raster
from maptools.scene.outlines import MARGIN, fill_from_nearest, smooth_outline
from maptools.sheet.model import Sheet

# Half the width of a blend, and how far noise moves an edge, in the units of an outline's field.
SOFT_BLEND = 0.3
CRISP_BLEND = 0.035
WATER_BLEND = 0.4
FRAY = 0.9 * MARGIN
PAVING_FRAY_SHARE = 0.2
MAX_FRAY_DEVIATIONS = 1.5
FRAY_WAVELENGTH_CELLS = 1.9
_STORED_UNITS = 250  # an outline is kept in a byte a cell

Weights = dict[str, Field]


@dataclass(frozen=True)
class _Layer:
    """The outline of each terrain, with the layer continued under the others."""

    outlines: dict[str, Raster]
    blend: float

    def weights(self, lattice: Lattice, fray: Field | None = None) -> Weights:
        present = {name: outline for name, outline in self.outlines.items() if outline.values_near(lattice).max() > 0}
        if len(present) == 1:
            return {name: np.ones(lattice.shape, np.float32) for name in present}
        scores = {name: outline.sample(lattice) for name, outline in present.items()}
        if fray is not None:
            for index, name in enumerate(self.outlines):
                if name in scores:
                    pull = 2 * index / (len(self.outlines) - 1) - 1  # from -1 to 1, so that no two terrains move alike
                    scores[name] += fray * np.float32(_STORED_UNITS * pull)
        floor = np.maximum.reduce(list(scores.values())) - np.float32(self.blend * _STORED_UNITS)
        shares = {name: np.square(np.maximum(score - floor, 0)) for name, score in scores.items()}
        total = sum(shares.values())
        return {name: share / total for name, share in shares.items()}


class Materials:
    """`paving` is the outline of the second layer, and `grain` is the noise that frays the edges."""

    def __init__(self, sheet: Sheet, noise: Noise, shore: Raster, *, rocky_rims: bool = False) -> None:
        self._sheet = sheet
        self._noise = noise
        game = sheet.game
        terrain = np.where(sheet.water & ~sheet.mask("water"), game.code("water"), sheet.terrain)
        natural = sheet.mask(natural=True) & ~sheet.water
        paved = ~natural & ~sheet.water
        # A plateau's rim is a line of rock cells, which would show as beads. Its face gets rock by its slope instead.
        rims = sheet.cliffs & (sheet.steps > 0) & (sheet.levels <= game.ground.walk_cap_levels) & sheet.mask("rock")
        self._ground = self._layer(terrain, natural if rocky_rims else natural & ~rims, SOFT_BLEND)
        self._paved = self._layer(terrain, paved, 2 * CRISP_BLEND)
        self._water = self._layer(terrain, sheet.water, WATER_BLEND)
        self.paving = Raster(smooth_outline(fill_from_nearest(paved, ~sheet.water, noise.mirror.exact)))
        self._shore = shore

    @cached_property
    def grain(self) -> Raster:
        return Raster.of_noise(self._noise, "grain", FRAY_WAVELENGTH_CELLS, self._sheet.shape)

    @property
    def names(self) -> list[str]:
        """The terrains that may have some weight, in the game's order."""
        present = {name for layer in (self._ground, self._paved, self._water) for name in layer.outlines}
        return [name for name in self._sheet.game.terrains if name in present]

    def sample(self, lattice: Lattice, grain: Field) -> Weights:
        """Weights [y, x] that sum to 1, for the terrains that are near. `grain` is `self.grain` on the lattice."""
        fray = np.clip(grain, -MAX_FRAY_DEVIATIONS, MAX_FRAY_DEVIATIONS) * np.float32(FRAY / MAX_FRAY_DEVIATIONS)
        weights = self._ground.weights(lattice, fray)
        for layer, outline, frayed in ((self._paved, self.paving, PAVING_FRAY_SHARE), (self._water, self._shore, 0)):
            if outline.values_near(lattice).max() > 0:
                cover = smoothstep(outline.sample(lattice, np.inf) + frayed * fray, -CRISP_BLEND, CRISP_BLEND)
                weights = composite(weights, layer.weights(lattice), cover)
        return weights

    def _layer(self, terrain: Codes, cells: Mask, blend: float) -> _Layer:
        game = self._sheet.game
        codes = np.flatnonzero(np.bincount(terrain[cells])).tolist() or [int(game.code("dirt"))]
        if len(codes) == 1:
            return _Layer({game.names[codes[0]]: Raster(np.ones((1, 1)))}, blend)
        spread = fill_from_nearest(terrain, cells, self._noise.mirror.exact)
        fields = ((game.names[code], smooth_outline(spread == code) * _STORED_UNITS) for code in codes)
        return _Layer({name: Raster(field.astype(np.int8)) for name, field in fields}, blend)


def composite(under: Weights, over: Weights, cover: Field) -> Weights:
    """One set of weights laid on another, with an opacity from 0 to 1."""
    showing = 1 - cover
    weights: Weights = {name: weight * showing for name, weight in under.items()}
    for name, weight in over.items():
        weights[name] = weight * cover + weights[name] if name in weights else weight * cover
    return weights
