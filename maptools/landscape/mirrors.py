"""The mirror that a pass keeps, and ways to impose it on what the pass makes."""

import numpy as np

from maptools.grid.arrays import Mask
from maptools.grid.components import Components
from maptools.grid.fields import Field, smoothstep
from maptools.grid.mirror import EXACT_MIRRORS, Mirror
from maptools.grid.turning import cross_fade_turned
from maptools.grid.wedges import half_cell_offsets
from maptools.sheet.asymmetry import holds_within_slack, without_images
from maptools.sheet.model import Sheet

SEAM_FADE_CELLS = 3
CORNER_FADE_CELLS = 6


def kept_mirror(sheet: Sheet, *, despite_pins: bool = False) -> Mirror:
    """As much of the declared mirror as the grids still have, or else the richest that the grids and the pins have.

    With `despite_pins`, one that only the grids have is better than none.
    """
    declared = sheet.declared_mirror
    for mirror in (declared, declared.exact):
        if mirror is not Mirror.NONE and _grids_have(sheet, mirror) and holds_within_slack(mirror, sheet):
            return mirror
    richest_first = sorted(EXACT_MIRRORS, key=lambda mirror: -mirror.copies)
    of_grids = [mirror for mirror in richest_first if _grids_have(sheet, mirror)]
    of_pins = next(mirror for mirror in of_grids if _pins_have(sheet, mirror))
    return of_grids[0] if despite_pins and of_pins is Mirror.NONE else of_pins


def mirror_field(field: Field, mirror: Mirror) -> Field:
    """A smooth field with its painted part in every copy. The corners of a radial map keep their own values."""
    if not mirror.is_radial:
        return mirror.mirror(field)
    dx, dy = half_cell_offsets(len(field))
    own = smoothstep((np.sqrt(dx * dx + dy * dy) - len(field)) / 2, 0, CORNER_FADE_CELLS)
    turned = cross_fade_turned(field, mirror, SEAM_FADE_CELLS).astype(np.float32)
    return mirror.exact.mirror(turned + (field - turned) * own)


def large_patches(mask: Mask, min_cells: float, mirror: Mirror) -> Mask:
    """The patches of at least this size. Radial copies differ a little in size, so the wedge's decides for all."""
    patches = Components(mask)
    large = patches.select(patches.sizes >= min_cells)
    return patches.select(2 * patches.total(mirror.mirror(large)) > patches.sizes)


def _grids_have(sheet: Sheet, symmetry: Mirror) -> bool:
    return all(map(symmetry.holds, (sheet.tiles, sheet.paint, sheet.terrain))) and symmetry.holds(sheet.heights)


def _pins_have(sheet: Sheet, symmetry: Mirror) -> bool:
    return not (without_images(sheet.starts, symmetry, sheet) or without_images(sheet.objects, symmetry, sheet))
