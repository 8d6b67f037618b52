"""Seeded randomness for an export's textures and scenery."""

from maptools.grid.arrays import Shape
from maptools.grid.fields import CoarseGrid, Field
from maptools.grid.noise import Noise
from maptools.sheet.model import Sheet


class Variation:
    """Seeded by the map's id, and exactly as symmetric as its ground and painted objects, on any grid centred on it."""

    def __init__(self, sheet: Sheet) -> None:
        self.symmetry = sheet.mirror.exact
        self._noise = Noise(sheet.id, self.symmetry)

    def uniform(self, purpose: str, shape: Shape) -> Field:
        """Numbers between 0 and 1, as [y, x] or [y, x, n]."""
        return self.symmetry.mirror(self._noise.uniform(purpose, shape))

    def clouds(self, purpose: str, wavelength: float, shape: Shape) -> Field:
        """Fractal noise with a standard deviation near 1. The wavelength is in steps of the grid."""
        return self.symmetry.mirror(self._noise.clouds(purpose, wavelength, CoarseGrid(shape, 1)))
