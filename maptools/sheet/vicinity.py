"""Masks of the cells near things."""

import math
from collections.abc import Iterable

import numpy as np

from maptools.grid.arrays import Mask, window
from maptools.sheet.model import Sheet
from maptools.sheet.records import Item, Start


def around(sheet: Sheet, things: Iterable[Start | Item], radius: float, *, square: bool = False) -> Mask:
    """The cells whose centres are within `radius` of one of the things."""
    near = np.zeros(sheet.shape, bool)
    xs, ys = np.arange(sheet.width), np.arange(sheet.height)
    for thing in things:
        if sheet.contains(thing.x, thing.y):
            rows, columns = window(round(thing.x), round(thing.y), math.ceil(radius) + 1)
            across, down = np.square(xs[columns] - thing.x), np.square(ys[rows, None] - thing.y)
            near[rows, columns] |= (np.maximum(across, down) if square else across + down) <= radius * radius
    return near
