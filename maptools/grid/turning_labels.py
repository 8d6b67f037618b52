"""Turning the wedge of a radial map into all its copies, for labels such as paints, which cannot be interpolated.

Taking the nearest cell would break thin lines. So the copies are drawn as a picture finer than the grid, and that is
reduced to cells just as a painting is, by `downsample`, which keeps walls shut and ways open.

A half or a quarter turn takes cells to cells, and needs none of that. Where the number of copies allows such turns,
only the first half or quarter of them are *distinct*, and `Mirror.make_exact` copies those over the rest.
"""

import numpy as np

from maptools.grid.arrays import Codes, Ints, Mask, batches, cells_of, dilate, is_edge, nonzero
from maptools.grid.downsample import LostLine, downsample
from maptools.grid.mirror import Mirror
from maptools.grid.wedge_picture import PIXELS_A_CELL, WedgePicture

CELLS_A_BATCH = 4096  # bounds the memory that sampling takes


def turn_labels(labels: Codes, radial: Mirror, passable: Mask) -> tuple[Codes, tuple[LostLine, ...]]:
    """The wedge of a square grid in every copy, and the strokes that there was no room for.

    What the wedge joins or parts for a mover, each copy does. `passable[mover, label]` says who can enter what, the
    most important mover first. The wedge's outer cells run on past the circle.

    >>> wedge = np.zeros((9, 9), np.uint8)
    >>> wedge[4, 2] = 1  # two cells left of the middle
    >>> turned, lost = turn_labels(wedge, Mirror.radial(4), passable=np.array([[True, False]]))
    >>> np.argwhere(turned).tolist()
    [[2, 4], [4, 2], [4, 6], [6, 4]]
    """
    extended = radial.wedges.extend(labels)
    if radial.distinct_copies == 1:  # four copies, each a quarter turn from the last
        return radial.make_exact(extended), ()
    reduced = downsample(_draw_copies(extended, radial, passable), labels.shape, passable, all_wide=True)
    return radial.make_exact(_share_repairs(reduced.cells, reduced.repaired, radial)), reduced.lost


def _share_repairs(cells: Codes, repaired: Mask, radial: Mirror) -> Codes:
    """The cells, with each repair on the border of a half or a quarter of the map made on its other borders too.

    `make_exact` will keep only the first half or quarter. `downsample` may have repaired a line that crosses that
    part's border from the far side, and the repair would be lost.
    """
    part = radial.wedges.copy_of_cells(cells.shape) // radial.distinct_copies
    unrepaired_border = is_edge(part) & ~repaired
    shared = cells.copy()
    for transform in radial.exact.transforms[1:]:
        np.copyto(shared, transform.grid(cells), where=unrepaired_border & transform.grid(repaired))
    return shared


def _draw_copies(labels: Codes, radial: Mirror, passable: Mask) -> Codes:
    """Every copy of the wedge, at `PIXELS_A_CELL`. A pixel is turned back onto the wedge, and takes the label there.

    Only the cells on a seam or near a change of label are sampled pixel by pixel. The rest are filled whole.
    """
    side = len(labels)
    wedges = radial.wedges
    picture = WedgePicture(labels, wedges, passable)
    copy_of_cell = wedges.copy_of_cells(labels.shape)
    source_of_cell = wedges.nearest_turned(labels.shape)
    image = labels.take(source_of_cell).repeat(PIXELS_A_CELL, axis=1).repeat(PIXELS_A_CELL, axis=0)
    blocks = image.reshape(side, PIXELS_A_CELL, side, PIXELS_A_CELL)  # a view: [row, pixel, column, pixel]

    shown = dilate(radial.covered(labels.shape), corners=True)
    on_seam = is_edge(copy_of_cell)
    near_change = dilate(is_edge(labels), corners=True).take(source_of_cell)
    cells = cells_of(shown & near_change & ~on_seam)
    for batch in batches(len(cells), CELLS_A_BATCH):
        columns, rows = cells[batch].T
        dx, dy = _pixel_offsets(rows, columns, side)
        copy = copy_of_cell[rows, columns, None, None]
        blocks[rows, :, columns] = picture.sample(*wedges.turn(dx, dy, -copy))

    # A seam is only a line of cells, so it needs no batches.
    rows, columns = nonzero(shown & on_seam)
    dx, dy = _pixel_offsets(rows, columns, side)
    blocks[rows, :, columns] = picture.sample_near_seam(*wedges.turn(dx, dy, -wedges.copy_at(dx, dy)))
    return image


def _pixel_offsets(rows: Ints, columns: Ints, side: int) -> tuple[Ints, Ints]:
    """From the middle of the map to the centre of each pixel of some cells, in half pixels, as [cell, y, x]."""
    centres = 2 * np.arange(PIXELS_A_CELL) + 1
    left = (2 * columns[:, None, None] - side) * PIXELS_A_CELL
    top = (2 * rows[:, None, None] - side) * PIXELS_A_CELL
    return left + centres, top + centres[:, None]
