"""The symmetry that a pass keeps."""

from collections import Counter

from maptools.grid.symmetry import Symmetry
from maptools.sheet.model import Sheet


def kept_symmetry(sheet: Sheet, *, despite_pins: bool = False) -> Symmetry:
    """The declared symmetry if the grids still have it, or else the richest that the grids and the pins have.

    With `despite_pins`, one that only the grids have is better than none.
    """
    grids = (sheet.tiles, sheet.paint, sheet.terrain, sheet.heights)
    if sheet.symmetry is not Symmetry.NONE and all(map(sheet.symmetry.holds, grids)):
        return sheet.symmetry
    modes = sorted(Symmetry, key=lambda mode: -len(mode.transforms))
    of_grids = [mode for mode in modes if all(map(mode.holds, grids))]
    of_pins = next(mode for mode in of_grids if _pins_have(sheet, mode))
    return of_grids[0] if despite_pins and of_pins is Symmetry.NONE else of_pins


def _pins_have(sheet: Sheet, symmetry: Symmetry) -> bool:
    pins = [(getattr(pin, "type", None), pin.x, pin.y) for pin in (*sheet.starts, *sheet.objects)]
    own, *images = (
        Counter((kind, *(round(value, 3) for value in transform.point(x, y, sheet.shape))) for kind, x, y in pins)
        for transform in symmetry.transforms
    )
    return all(image == own for image in images)
