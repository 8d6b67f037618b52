"""Ways to go through a large image in little memory."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from maptools.grid.arrays import Codes, Floats, Ints, Scalar, Shape, batches

Packed = NDArray[np.uint32]
Reals = NDArray[np.float32]

OPAQUE_FROM_ALPHA = 128
STRIP_PIXELS = 1 << 18


def strips(shape: Shape) -> Iterator[slice]:
    """Runs of rows that are small enough to stay in the processor's cache."""
    return batches(shape[0], STRIP_PIXELS // shape[1])


def packed(colours: Codes) -> Packed:
    """RGB or RGBA along the last axis as one number a colour, without the alpha."""
    if colours.shape[-1] == 3:
        colours = np.concatenate([colours, colours[..., :1]], axis=-1)
    return np.asarray(np.ascontiguousarray(colours).view("<u4")[..., 0] & np.uint32(0xFFFFFF))


def unpacked(codes: Ints) -> Codes:
    return np.ascontiguousarray(codes, "<u4")[..., None].view(np.uint8)[..., :3]


def commonest_colours(colours: Codes) -> tuple[Codes, Ints]:
    """The distinct ones among rows of RGB, commonest first, and how many there are of each."""
    codes, counts = np.unique(packed(colours), return_counts=True)
    order = np.argsort(-counts, kind="stable")
    return unpacked(codes[order]), counts[order]


def commonest_first(shares: Floats) -> list[int]:
    """The places of the shares that are not 0, from the greatest."""
    return [int(place) for place in np.argsort(-shares, kind="stable") if shares[place]]


def per_colour(function: Callable[[Codes], NDArray[Scalar]], colours: Codes) -> NDArray[Scalar]:
    """A function of rows of RGB, for each of [..., RGB or RGBA]. It is run once, on the distinct colours."""
    codes, inverse = np.unique(packed(colours), return_inverse=True)
    return function(unpacked(codes))[inverse]


def squared_lengths(vectors: NDArray[Any]) -> NDArray[Any]:
    """Of colours along the last axis. It is exact for whole numbers."""
    return np.asarray(np.einsum("...i,...i", vectors, vectors))


def as_bytes(values: NDArray[np.floating]) -> Codes:
    return np.asarray(np.rint(values).clip(0, 255), np.uint8)


def thinned(pixels: Codes, max_side: int) -> Codes:
    """Evenly spaced rows and columns."""
    return pixels[:: -(-pixels.shape[0] // max_side), :: -(-pixels.shape[1] // max_side)]
