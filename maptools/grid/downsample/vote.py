"""The majority vote among the pixels of each cell."""

import math

import numpy as np

from maptools.grid.arrays import Codes, Floats, Ints, Mask, batches, nonzero
from maptools.grid.downsample.cell_layout import PIXELS_AT_ONCE

CENTRE_BONUS = 0.5  # the extra weight of a cell's centre, since its edges may be blurred
_WHOLE_PIXEL_WEIGHT = 64  # weights are whole numbers, so that their sums are the same on every machine


def vote(image: Codes, voting: Mask, label_count: int) -> Codes:
    """The label that covers most of each `voting` cell. A tie goes to the lowest."""
    ys, row_weights = _coverage(image.shape[0], voting.shape[0])
    xs, column_weights = _coverage(image.shape[1], voting.shape[1])
    rows, columns = nonzero(voting)
    winners = np.empty(len(rows), np.uint8)
    for batch in batches(len(rows), PIXELS_AT_ONCE // max(ys.shape[1] * xs.shape[1], label_count)):
        row = rows[batch]
        column = columns[batch]
        labels = image[ys[row, :, None], xs[column, None]]
        weights = row_weights[row, :, None] * column_weights[column, None]
        winners[batch] = tally(labels, weights, label_count).argmax(axis=1)
    return winners


def tally(labels: Ints, weights: Ints, label_count: int) -> Floats:
    """The total weight of each label in each of a stack of windows [window, ...], as [window, label]."""
    slots = labels.T + label_count * np.arange(len(labels))
    totals = np.bincount(slots.T.ravel(), np.broadcast_to(weights, labels.shape).ravel(), len(labels) * label_count)
    return np.asarray(totals, float).reshape(-1, label_count)


def _coverage(pixel_count: int, cell_count: int) -> tuple[Ints, Ints]:
    """Along one axis, the pixels under each cell and their weights in its vote, both as [cell, pixel].

    Two cells on five pixels share the middle one. Rows are padded to one length with weights of 0.

    >>> [table.tolist() for table in _coverage(5, 2)]
    [[[0, 1, 2, 3], [2, 3, 4, 4]], [[77, 90, 32, 0], [32, 90, 77, 0]]]
    """
    # Lengths are in units that keep them whole: a cell is `pixel_count` long, and a pixel `cell_count`.
    cell_starts = np.arange(cell_count)[:, None] * pixel_count
    most_pixels = math.ceil(pixel_count / cell_count) + (pixel_count % cell_count > 0)  # if a cell may start mid-pixel
    pixels = cell_starts // cell_count + np.arange(most_pixels)
    pixel_starts = pixels * cell_count
    overlaps = np.minimum(pixel_starts + cell_count, cell_starts + pixel_count) - np.maximum(pixel_starts, cell_starts)
    share_inside = overlaps.clip(0) / cell_count
    off_centre = np.abs(2 * (pixel_starts - cell_starts) + cell_count - pixel_count) / pixel_count  # 1 at the edge
    weights = np.rint(_WHOLE_PIXEL_WEIGHT * share_inside * (1 + CENTRE_BONUS * (1 - off_centre)))
    return np.minimum(pixels, pixel_count - 1), weights.astype(np.int64)
