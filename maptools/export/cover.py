"""What breaks up a game's ground: patches, verges beside roads, and fringes such as scree under cliffs."""

from collections.abc import Sequence

import numpy as np

from maptools.export.frame import Frame
from maptools.grid.arrays import Mask, dilate
from maptools.grid.distance import distance_to
from maptools.grid.fields import CoarseGrid, Field
from maptools.grid.noise import Noise
from maptools.sheet.model import Sheet

FRINGE_CELLS = 0.5  # its mean width
FRINGE_DEVIATION_CELLS = 0.4
FRINGE_WAVELENGTH_CELLS = 4


class GroundCover:
    """Grids of the framed map's tiles. They follow its seed, and are alike in every copy of its mirror."""

    def __init__(self, sheet: Sheet, frame: Frame, tiles_per_cell: int = 1) -> None:
        self.mirror = sheet.mirror
        self._noise = Noise(sheet.seed, sheet.mirror)
        self._frame = frame
        self._tiles_per_cell = tiles_per_cell
        self._shape = sheet.height * tiles_per_cell, sheet.width * tiles_per_cell
        self._fringe_cells = FRINGE_CELLS + FRINGE_DEVIATION_CELLS * self.clouds("edges", FRINGE_WAVELENGTH_CELLS)

    def chances(self, purpose: str) -> Field:
        """A number between 0 and 1 for each tile."""
        return self._framed(self.mirror.mirror(self._noise.uniform(purpose, self._shape)))

    def patches(self, kinds: Sequence[tuple[float, float]]) -> list[Mask]:
        """Where each kind of patch lies. A kind is a wavelength in cells, and the standard deviations to exceed."""
        return [
            self.clouds(f"patch {number}", wavelength_cells) > threshold
            for number, (wavelength_cells, threshold) in enumerate(kinds)
        ]

    def fringe(self, source: Mask) -> Mask:
        """A ragged band round the source, of about half a cell."""
        distance_tiles = distance_to(source).clip(1) - 0.5
        return np.asarray(distance_tiles < self._fringe_cells * self._tiles_per_cell)

    def verge(self, roads: Mask) -> Mask:
        """A fringe with no break in it."""
        return dilate(roads, corners=True) | self.fringe(roads)

    def clouds(self, purpose: str, wavelength_cells: float) -> Field:
        """Fractal noise, with a standard deviation near 1."""
        clouds = self._noise.clouds(purpose, wavelength_cells * self._tiles_per_cell, CoarseGrid(self._shape, 1))
        # The noise has the mirror already, but only to within rounding.
        return self._framed(self.mirror.exact.mirror(clouds))

    def _framed(self, field: Field) -> Field:
        return self._frame.pad(field, "symmetric", self._tiles_per_cell)
