"""From the key entry of each pixel to the key entry of each cell, keeping thin strokes and small dots."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from maptools.grid.arrays import Codes, Ints, Mask, Shape, bounding_window, cells_of, dilate, dilate_octagon, mask_of
from maptools.grid.components import Components
from maptools.grid.distance import nearest
from maptools.grid.downsample import Downsampled, downsample
from maptools.grid.resize import nearest_indices
from maptools.limits import MAX_DOTS, require_at_most
from maptools.painting.key import GRASS, Key
from maptools.painting.palette import Kind, Palette
from maptools.painting.pixels import strips
from maptools.sheet.painting_notes import LostStroke, spread_sample

MAX_COMPACT_DOT_CELLS = 3  # across; a longer dot is a stroke or a ring
# A blob under this share both of a cell and of the dot beside it, or of so few pixels, is a splinter of that dot.
SPLINTER_SHARE = 0.2
SPLINTER_PIXELS = 2
MAX_SHIFT_CELLS = 2  # how far a dot may move to stay apart from others


class _Blob(NamedTuple):
    """Touching pixels of one pin or stamp: their count, their centroid, and the cells that they lie in, as (x, y)."""

    entry: int
    size: int
    y: float
    x: float
    cells: Ints


def resample(entries: Codes, grid: Shape, key: Key, *, blurred: bool) -> tuple[Codes, tuple[LostStroke, ...]]:
    """Downsample a [y, x] image of entries to `grid`, so that the same movers reach the same places and pins.

    Also returns the strokes whose loss changes who reaches what.
    """
    palette = key.palette
    result = downsample(
        entries, grid, passable_entries(palette), palette.game.mask(palette.paint_codes, "bridge"), blurred=blurred
    )
    if result.mixed.any():
        _place_dots(result, entries, key)
    lost = (LostStroke(palette.entries[s.label].name, s.is_wall, spread_sample(s.cells)) for s in result.lost)
    return result.cells, tuple(lost)


def passable_entries(palette: Palette) -> Mask:
    """[mover, entry]: who can enter what. After the game's movers come those that stop at a barricade or at a step."""
    game = palette.game
    ground = _enters(palette, "ground")
    steps = np.array([game.terrains[entry.name].step if entry.kind is Kind.PAINT else 0 for entry in palette.entries])
    below_rims = [ground & (steps < step) for step in np.unique(steps[steps > 0])]
    movers = [_enters(palette, mover) for mover in game.movers]
    return np.array([*movers, ground & ~game.mask(palette.paint_codes, "barricade"), *below_rims])


def _enters(palette: Palette, mover: str) -> Mask:
    return np.array([mover in entry.movers for entry in palette.entries])


def _find_blobs(result: Downsampled, entries: Codes, key: Key) -> Iterator[_Blob]:
    height, width = entries.shape
    cells_down, cells_across = result.cells.shape
    row_of, column_of = nearest_indices(result.cells.shape, entries.shape)
    first_dot = np.count_nonzero(~key.palette.is_dot)  # a palette lists its paints first
    parts = (entries[rows] for rows in strips(entries.shape))
    for entry in np.unique(np.concatenate([np.unique(part[part >= first_dot]) for part in parts])).tolist():
        # The inside of a large patch needs no care, and would take much memory.
        mask = dilate(dilate((result.cells != entry) | result.mixed, corners=True), corners=True)
        mask = mask.take(column_of, axis=1)[row_of]
        mask &= entries == entry
        # Empty rows and columns are left out, but for one after each run.
        ys, xs = (np.flatnonzero(used | np.roll(used, 1)) for used in (mask.any(axis=1), mask.any(axis=0)))
        patches = Components(mask[ys].take(xs, axis=1), corners=True)
        require_at_most(patches.count, MAX_DOTS, "dots")
        for number in range(1, patches.count + 1):
            across, down = patches.cells(number).T
            y = (ys[down].mean() + 0.5) * cells_down / height
            x = (xs[across].mean() + 0.5) * cells_across / width
            covered = np.unique(row_of[ys[down]] * cells_across + column_of[xs[across]])
            rows, columns = np.divmod(covered, cells_across)
            yield _Blob(entry, len(down), y, x, np.column_stack([columns, rows]))


def _place_dots(result: Downsampled, entries: Codes, key: Key) -> None:
    """Make each blob one patch of cells that touches no other of its kind, in place. Larger blobs choose first."""
    claims = np.zeros(result.cells.shape, np.int64)  # the size of the blob that has each cell
    is_shut = ~_enters(key.palette, "ground")
    splinter_below = SPLINTER_SHARE * entries.size / claims.size
    for blob in sorted(_find_blobs(result, entries, key), key=lambda blob: -blob.size):
        area = bounding_window(blob.cells, MAX_SHIFT_CELLS + 1)
        cells = result.cells[area]
        covered = mask_of(blob.cells, claims.shape, area)
        rivals = (cells == blob.entry) & (claims[area] > 0)
        crowded = dilate(rivals, corners=True)
        may_be_splinter = blob.size < splinter_below and (covered & crowded).any()
        if may_be_splinter and blob.size <= max(SPLINTER_SHARE * claims[area][rivals].max(), SPLINTER_PIXELS):
            continue
        won = covered & (cells == blob.entry) & ~rivals
        is_compact = np.ptp(blob.cells, axis=0).max() < MAX_COMPACT_DOT_CELLS
        vote_stands = _spans(won, covered) if won.any() else is_compact
        own = (won if vote_stands else covered) & ~crowded
        if own.any():
            pieces = Components(own, corners=True)
            own = pieces.labels == pieces.sizes.argmax()
        else:
            free = ~crowded & ~key.is_dot[cells] & dilate_octagon(covered, MAX_SHIFT_CELLS)
            xs, ys = cells_of(free, area).T
            # A dot would rather move by a cell than make a hole in a wall or shut a way.
            is_needed = is_shut[cells] | result.repaired[area]
            costs = (ys + 0.5 - blob.y) ** 2 + (xs + 0.5 - blob.x) ** 2 + is_needed[free]
            if free.any():
                own.flat[np.flatnonzero(free)[costs.argmin()]] = True
        given_up = won & ~own
        if given_up.any():
            ground = ~key.is_dot[cells]
            cells[given_up] = cells[nearest(ground)][given_up] if ground.any() else GRASS
        cells[own] = blob.entry
        claims[area][own] = blob.size


def _spans(won: Mask, covered: Mask) -> bool:
    """Whether the cells that a blob won in the vote are one patch that reaches about as far as the blob."""
    return Components(won, corners=True).count == 1 and bool(dilate(dilate(won), corners=True)[covered].all())
