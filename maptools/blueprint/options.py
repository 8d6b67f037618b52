"""The choices that shape a conversion."""

from dataclasses import dataclass
from pathlib import Path

from maptools.errors import InputError, unknown
from maptools.grid.symmetry import Symmetry
from maptools.sheet.paints import Biome
from maptools.sheet.standards import DEFAULT_CELL_M

SMALLEST_CELL_M, LARGEST_CELL_M = 1, 10_000


@dataclass(frozen=True, kw_only=True)
class Options:
    """Each field is the command-line option of the same name."""

    id: str | None = None
    name: str | None = None
    biome: Biome | str = Biome.TEMPERATE
    theatre: str | None = None
    mirror: Symmetry | str = Symmetry.NONE
    full_canvas: bool = False
    ffa: bool = False
    cells: str | None = None
    palette: Path | str = "default"
    metres_per_cell: float | None = None
    naval: bool = False
    rules: Path | str | None = None

    def __post_init__(self) -> None:
        for what, value, choices in (("biome", self.biome, Biome), ("mirror mode", self.mirror, Symmetry)):
            if value not in list(choices):
                raise unknown(what, value, [choice.value for choice in choices])
        if not SMALLEST_CELL_M <= self.cell_m <= LARGEST_CELL_M:
            raise InputError(f"--metres-per-cell must be from {SMALLEST_CELL_M} to {LARGEST_CELL_M}")

    @property
    def symmetry(self) -> Symmetry:
        return Symmetry(self.mirror)

    @property
    def cell_m(self) -> float:
        return DEFAULT_CELL_M if self.metres_per_cell is None else self.metres_per_cell
