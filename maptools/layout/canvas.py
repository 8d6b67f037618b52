"""From the painted canvas to the whole mirrored map."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from maptools.errors import InputError
from maptools.grid.arrays import Codes, Floats, Ints, Mask, Scalar, Shape
from maptools.grid.components import Components
from maptools.grid.mirror import Mirror
from maptools.limits import MAX_CELLS_A_SIDE, MAX_DOTS, require_at_most
from maptools.options import Options
from maptools.painting.palette import Palette
from maptools.sheet.painting_notes import UnreadDot

ALREADY_SYMMETRIC_SHARE = 0.9
# As shares of the canvas's longer side: how far from its true mirror image a painter may put a start, and any dot.
OPPOSITE_WITHIN_SHARE = 0.12
TWIN_WITHIN_SHARE = 0.06


def whole_map(canvas: NDArray[Scalar], options: Options) -> NDArray[Scalar]:
    """Mirror a canvas, which holds the painted part alone or, with `full_canvas`, is the size of the map."""
    height, width = canvas.shape
    symmetry = options.mirror_mode
    if not symmetry.fits(canvas.shape):
        raise InputError(f"--mirror {symmetry} needs a square painting, and this is {width}x{height} cells")
    if options.full_canvas:
        return symmetry.mirror(canvas)
    across, down = symmetry.growth
    require_at_most(max(width * across, height * down), MAX_CELLS_A_SIDE, "cells a side after mirroring")
    return symmetry.unfold(canvas)


def canvas_cells(canvas_shape: Shape, options: Options) -> Ints:
    """For each cell [y, x] of the whole map, the flat index of the canvas cell that paints it, for any mirror."""
    numbers = np.arange(canvas_shape[0] * canvas_shape[1], dtype=np.int32).reshape(canvas_shape[:2])
    return whole_map(numbers, options)


def whole_entries(canvas: NDArray[Scalar], options: Options) -> NDArray[Scalar]:
    """What `lift_dots` takes: the whole map or, since a dot may lie across a seam, a radial canvas as it is."""
    whole = whole_map(canvas, options)
    return canvas if options.mirror_mode.is_radial else whole


def find_unread_dots(canvas: Codes, mirrored: Codes, painted: Mask, palette: Palette) -> Iterator[UnreadDot]:
    """The dots of a canvas that lie outside its `painted` part and have no twin near them on the `mirrored` map.

    The three grids have one shape, and the mirror may be of any kind. A mirrored dot is the twin of one dot at most.
    """
    for index in np.flatnonzero(palette.is_dot & (np.bincount(canvas[~painted], minlength=len(palette.entries)) > 0)):
        dots, twins = (_centroids_outside(grid == index, painted)[:MAX_DOTS] for grid in (canvas, mirrored))
        misses = np.array([np.hypot(*(twins - dot).T).min(initial=np.inf) for dot in dots])
        for dot in dots[np.argsort(misses, kind="stable")]:
            distances = np.hypot(*(twins - dot).T)
            if distances.min(initial=np.inf) <= TWIN_WITHIN_SHARE * max(canvas.shape):
                twins[distances.argmin()] = np.inf
            else:
                yield UnreadDot(palette.entries[index].name, (int(dot[0] + 0.5), int(dot[1] + 0.5)))


def _centroids_outside(mask: Mask, painted: Mask) -> Floats:
    """The (x, y) centroid of each patch of a mask that has no `painted` cell."""
    patches = Components(mask, corners=True)
    outside = ~patches.overlapping(painted) & (patches.sizes > 0)
    return np.column_stack([patches.total(along)[outside] / patches.sizes[outside] for along in patches.coordinates])


def sign_of_whole_canvas(entries: Codes, starts: Sequence[tuple[float, float]], symmetry: Mirror) -> str:
    """Why a canvas that is about to be unfolded looks as if it already were the whole map, if it does."""
    height, width = entries.shape
    across, down = symmetry.growth
    marked = entries != np.bincount(entries.ravel()).argmax()
    if symmetry.growth == (1, 1) or not marked.any():
        return ""
    # A tall canvas is plainly a left half and a very wide one a top half, however little is on them yet.
    shaped_like_a_half = (down == 1 and width < height) or (across == 1 and width >= 2 * height)
    if not shaped_like_a_half and len(np.unique(entries[~symmetry.painted_part(entries.shape)])) == 1:
        return "its far side is blank"
    if not shaped_like_a_half and symmetry.copies == 2 and len(starts) > 1:
        image = symmetry.transforms[1]
        near = OPPOSITE_WITHIN_SHARE * max(entries.shape)
        images = [image.point(*start, entries.shape) for start in starts]
        if all(
            min(math.dist(start, other) for other in images) < near < math.dist(start, own)
            for start, own in zip(starts, images, strict=True)
        ):
            return "its starts already face each other"
    matched = marked & ~symmetry.spread(entries != symmetry.mirror(entries))
    return "it is already symmetric" if matched.sum() >= ALREADY_SYMMETRIC_SHARE * marked.sum() else ""
