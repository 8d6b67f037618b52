"""A grid as a line of text: the numbers of its painted part in reading order, with `2*340` for 340 twos in a row."""

from typing import Any

import numpy as np
from msgspec import json
from numpy.typing import NDArray

from maptools.errors import InputError
from maptools.grid.arrays import Floats, Shape
from maptools.grid.mirror import Mirror
from maptools.sheet.records import MAX_NUMBER


def to_runs(grid: NDArray[Any], symmetry: Mirror) -> str:
    values = grid[symmetry.painted_part(grid.shape)] + 0  # adding zero turns -0.0 into 0.0
    firsts = np.flatnonzero(np.append(True, values[1:] != values[:-1]))
    counts = np.diff(firsts, append=len(values))
    listed = json.encode(values[firsts].tolist()).decode().strip("[]")  # several times as quick as `repr`
    words = f"{listed} ".replace(",", " ").replace(".0 ", " ").split()
    for index, count in zip(np.flatnonzero(counts > 1).tolist(), counts[counts > 1].tolist(), strict=True):
        words[index] += f"*{count}"
    return " ".join(words)


def from_runs(text: str, symmetry: Mirror, shape: Shape) -> Floats:
    if not symmetry.fits(shape):
        raise InputError(f"the symmetry {symmetry} needs a square map")
    part = symmetry.painted_part(shape)
    words = [word.partition("*") for word in text.split()]
    try:
        values = np.array([float(value) for value, _, _ in words])
        counts = [int(count) if star else 1 for _, star, count in words]
    except ValueError as error:
        raise InputError("this must be numbers, each with an optional *COUNT") from error
    if sum(counts) != part.sum() or min(counts) < 1:
        raise InputError(f"this must cover {part.sum()} cells")
    if not (abs(values) <= MAX_NUMBER).all():
        raise InputError("this holds a number that is too large")
    grid = np.zeros(shape)
    grid[part] = values.repeat(counts)
    return symmetry.mirror(grid)
