"""Downsampling of a label image that preserves its topology: what is joined stays joined, and what is parted, parted.

A majority vote alone breaks thin features: a river that lies between two cells wins neither. So there are three steps.

1. `vote`: each cell takes the label that covers most of it.
2. `repair`: two neighbouring cells that a mover can both enter (or both not) must also be joined in the image, close
   by. If a wide enough stroke runs between them instead, one of them takes the stroke's label.
3. `lost`: the thinner strokes are dropped, and reported where that changes which areas a mover can reach.

To a mover, a *wall* is a stroke that it cannot enter, and a *way* is one that it can. Movers step to the 4 side
neighbours, so ways are 4-connected and walls are 8-connected. `topology` finds the strokes that run between cells, and
`cell_layout` knows which pixels a cell covers.

>>> image = np.zeros((12, 16), np.uint8)
>>> image[:, 7:9] = 1  # a wall half a cell wide, between two columns of cells
>>> downsample(image, (3, 4), passable=np.array([[True, False]])).cells.tolist()
[[0, 1, 0, 0], [0, 1, 0, 0], [0, 1, 0, 0]]
"""

from dataclasses import dataclass

import numpy as np

from maptools.grid.arrays import Codes, Mask, Shape, dilate
from maptools.grid.downsample.cell_layout import CellLayout
from maptools.grid.downsample.lost import MIN_AREA_CELLS, LostLine, find_lost
from maptools.grid.downsample.repair import MIN_WALL_CELLS, MIN_WAY_CELLS, repair
from maptools.grid.downsample.topology import Topology
from maptools.grid.downsample.vote import vote
from maptools.grid.resize import resize_nearest

__all__ = ["MIN_AREA_CELLS", "MIN_WALL_CELLS", "MIN_WAY_CELLS", "Downsampled", "LostLine", "downsample"]

MAX_PIXELS_A_CELL = 96  # along each axis; a finer image is point-sampled first, to bound the size of a window


@dataclass(frozen=True)
class Downsampled:
    """Each cell's label; the cells that hold more than one label; those that took a stroke against their vote."""

    cells: Codes
    mixed: Mask
    repaired: Mask
    lost: tuple[LostLine, ...] = ()


def downsample(
    image: Codes,
    shape: Shape,
    passable: Mask,
    rectangular: Mask | None = None,
    *,
    blurred: bool = False,
    all_wide: bool = False,
) -> Downsampled:
    """Reduce a [y, x] image of labels to `shape`, which need not divide its size.

    `passable[mover, label]` says who can enter what. For every mover, walls `MIN_WALL_CELLS` wide stay unbroken and
    ways `MIN_WAY_CELLS` wide stay open. Labels marked in `rectangular[label]` keep their square corners.
    In a `blurred` image a gap of one pixel is no way, however few pixels a cell has. If the strokes are
    `all_wide`, the slow search for lost ones is made only when the repair does not settle.
    """
    bounded_shape = tuple(np.minimum(image.shape, np.multiply(shape, MAX_PIXELS_A_CELL)).tolist())
    if bounded_shape != image.shape:
        image = resize_nearest(image, bounded_shape)
    layout = CellLayout(image.shape, shape)
    centre_labels = resize_nearest(image, shape)
    cells = centre_labels.copy()
    mixed = layout.varying_bits(image) > 0
    if not mixed.any():
        return Downsampled(cells, mixed, np.zeros(shape, bool))

    cells[mixed] = vote(image, mixed, label_count=passable.shape[1])
    if rectangular is not None:  # a vote rounds corners off, and point sampling does not
        near_rectangle = dilate(rectangular[centre_labels], corners=True) | rectangular[cells]
        cells = np.where(near_rectangle, centre_labels, cells)

    topology = Topology(image, layout, passable)
    if not any(topology.has_hidden_stroke(cells, mover) for mover in topology.varying):
        return Downsampled(cells, mixed, np.zeros(shape, bool))
    voted = cells.copy()
    settled = repair(topology, cells, min_way_pixels=2 if blurred else 1)
    lost = () if all_wide and settled else tuple(find_lost(topology, cells))
    return Downsampled(cells, mixed, cells != voted, lost)
