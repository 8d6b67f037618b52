"""Ways to go through a large image in little memory."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from maptools.grid.arrays import Codes, Shape

Packed = NDArray[np.uint32]
Reals = NDArray[np.float32]

OPAQUE_FROM_ALPHA = 128
STRIP_PIXELS = 1 << 18


def strips(shape: Shape) -> Iterator[slice]:
    """Runs of rows that are small enough to stay in the processor's cache."""
    height, width = shape[:2]
    step = max(STRIP_PIXELS // width, 1)
    return (slice(top, min(top + step, height)) for top in range(0, height, step))


def packed(colours: Codes) -> Packed:
    """RGB or RGBA along the last axis as one number a colour, without the alpha."""
    if colours.shape[-1] == 3:
        colours = np.concatenate([colours, colours[..., :1]], axis=-1)
    return np.asarray(np.ascontiguousarray(colours).view("<u4")[..., 0] & np.uint32(0xFFFFFF))


def unpacked(codes: Packed) -> Codes:
    return np.ascontiguousarray(codes, "<u4")[..., None].view(np.uint8)[..., :3]


def as_bytes(values: NDArray[np.floating]) -> Codes:
    return np.asarray(np.rint(values).clip(0, 255), np.uint8)


def thinned(pixels: Codes, max_side: int) -> Codes:
    """Evenly spaced rows and columns."""
    return pixels[:: -(-pixels.shape[0] // max_side), :: -(-pixels.shape[1] // max_side)]
