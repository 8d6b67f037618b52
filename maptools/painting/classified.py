"""What the colours of a painting were read as."""

from typing import NamedTuple

from maptools.grid.arrays import Codes, Mask


class Classified(NamedTuple):
    """`entries` has one or more samples a cell. The other grids have one value a cell, that of its middle sample.

    `colours` are RGB without noise or shading, `exact` is the entry of an exact key colour, and `blended` cells have
    no colour of their own. A `soft` painting has more stray colours than a painter would have picked one by one, and a
    `subsampled` one has lost the chroma of single pixels to a lossy format.
    """

    entries: Codes
    exact: Codes
    colours: Codes
    blended: Mask
    uncertain: Mask
    soft: bool = False
    subsampled: bool = False
