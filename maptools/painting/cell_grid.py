"""The grid of cells that a picture covers: the one that --cells names, or the one to suggest."""

import numpy as np

from maptools.errors import InputError
from maptools.grid.arrays import Codes, Ints, Mask, Shape
from maptools.limits import MAX_CELLS_A_SIDE, require_at_most
from maptools.painting.key import Key
from maptools.painting.pixels import packed, strips

SUGGESTED_CELLS_A_SIDE = 256
MAX_USUAL_CELLS_A_SIDE = 512
MIN_PIXEL_ART_EDGES = 12  # along each axis; fewer could line up with a grid by chance
MAX_SILENT_STRETCH = 1.1
MAX_USUAL_DOT_PIXELS = 10  # across, on average


def grid_of(pixels: Codes, cells: str | None) -> tuple[int, int]:
    """The grid's rows and columns, from `Options.grid`, which is "W" or "WxH". With none, each pixel is a cell."""
    height, width = pixels.shape[:2]
    if cells is None:
        if max(height, width) > MAX_CELLS_A_SIDE:
            raise too_many_cells((height, width), pixel_art_grid(pixels))
        return height, width
    columns, *given_rows = map(int, cells.split("x"))
    rows = given_rows[0] if given_rows else _scaled(height, columns, width)
    require_at_most(max(rows, columns), MAX_CELLS_A_SIDE, "cells a side in --cells")
    if rows > height or columns > width:
        raise InputError(f"--cells {columns}x{rows} is more cells than the image's {width}x{height} pixels")
    return rows, columns


def too_many_cells(shape: Shape, grid: Shape | None = None) -> InputError:
    return InputError(
        f"at one cell a pixel, {shape[1]}x{shape[0]} is over the limit of {MAX_CELLS_A_SIDE} cells a side; "
        f"name the grid that it covers, as in {_option(grid or fitted(shape))}; "
        "a picture in colours of its own goes through `maptools import`"
    )


def grid_advice(pixels: Codes, grid: Shape, entries: Codes, key: Key, *, named: bool, soft: bool) -> tuple[str, ...]:
    """Remarks on a grid that is probably not the one meant. A `soft` painting has grain or blends."""
    height, width = pixels.shape[:2]
    if named:
        kept = _scaled(height, grid[1], width)
        if abs(kept - grid[0]) > 1 and max(kept, grid[0]) > MAX_SILENT_STRETCH * min(kept, grid[0]):
            return (f"{_option(grid)} stretches the painting; {_option((kept, grid[1]))} keeps its shape.",)
        return ()
    art = pixel_art_grid(pixels)
    if art:
        return (f"This looks like enlarged pixel art. For one cell a block, add {_option(art)}.",)
    if max(height, width) > MAX_USUAL_CELLS_A_SIDE and (soft or _has_broad_dots(key.is_dot[entries])):
        return (f"Each pixel became a cell. For a map of a usual size, add {_option(fitted(pixels.shape))}.",)
    return ()


def _has_broad_dots(dotted: Mask) -> bool:
    """Whether the dots' mean run length is too great for a painting of one pixel a cell."""
    runs = np.count_nonzero(dotted[:, 1:] > dotted[:, :-1]) + np.count_nonzero(dotted[:, 0])
    return bool(np.count_nonzero(dotted) > MAX_USUAL_DOT_PIXELS * runs)


def pixel_art_grid(pixels: Codes) -> tuple[int, int] | None:
    """The grid of a picture that was enlarged at least twofold with no smoothing, by a whole number or not."""
    height, width = pixels.shape[:2]
    across = np.zeros(width - 1, bool)
    down = np.zeros(height, bool)
    for rows in strips(pixels.shape):
        codes = packed(pixels[rows.start : rows.stop + 1])
        across |= (codes[:, 1:] != codes[:, :-1]).any(axis=0)
        down[rows.start : rows.start + len(codes) - 1] = (codes[1:] != codes[:-1]).any(axis=1)
        if (across[1:] & across[:-1]).any():
            return None
    possible_rows = _block_counts(np.flatnonzero(down) + 1, height)
    for columns in _block_counts(np.flatnonzero(across) + 1, width):
        rows_to_match = _scaled(height, columns, width)
        if rows_to_match in possible_rows:
            return rows_to_match, columns
    return None


def _block_counts(edges: Ints, side: int) -> list[int]:
    """The block counts that fit an axis: every colour edge is on a block border, and a quarter of borders are edges."""
    if len(edges) < MIN_PIXEL_ART_EDGES:
        return []
    counts = np.arange(len(edges) + 1, min(4 * len(edges), side // 2) + 1)
    past_border = edges * counts[:, None] % side  # [count, edge], in pixels times the count
    misses = np.minimum(past_border, side - past_border)
    return [int(count) for count in counts[2 * misses.max(axis=1) <= counts]]


def fitted(shape: Shape, side: int = SUGGESTED_CELLS_A_SIDE) -> tuple[int, int]:
    """The shape, shrunk if need be so that its longer side is `side`."""
    height, width = shape[:2]
    longest = max(height, width, side)
    return _scaled(height, side, longest), _scaled(width, side, longest)


def _scaled(side: int, times: int, over: int) -> int:
    """`side * times / over`, rounded, and at least 1."""
    return max((2 * side * times + over) // (2 * over), 1)


def _option(grid: Shape) -> str:
    return f"--cells {grid[1]}x{grid[0]}"
