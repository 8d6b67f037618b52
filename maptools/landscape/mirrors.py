"""The symmetry that a pass keeps."""

from maptools.grid.symmetry import Symmetry
from maptools.sheet.asymmetry import without_images
from maptools.sheet.model import Sheet


def kept_symmetry(sheet: Sheet, *, despite_pins: bool = False) -> Symmetry:
    """The declared symmetry if the grids still have it, or else the richest that the grids and the pins have.

    With `despite_pins`, one that only the grids have is better than none.
    """
    if sheet.symmetry is not Symmetry.NONE and _grids_have(sheet, sheet.symmetry):
        return sheet.symmetry
    modes = sorted(Symmetry, key=lambda mode: -len(mode.transforms))
    of_grids = [mode for mode in modes if _grids_have(sheet, mode)]
    of_pins = next(mode for mode in of_grids if _pins_have(sheet, mode))
    return of_grids[0] if despite_pins and of_pins is Symmetry.NONE else of_pins


def _grids_have(sheet: Sheet, symmetry: Symmetry) -> bool:
    return all(map(symmetry.holds, (sheet.tiles, sheet.paint, sheet.terrain))) and symmetry.holds(sheet.heights)


def _pins_have(sheet: Sheet, symmetry: Symmetry) -> bool:
    return not (without_images(sheet.starts, symmetry, sheet) or without_images(sheet.objects, symmetry, sheet))
