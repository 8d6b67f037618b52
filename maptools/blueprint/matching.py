"""Which entry of the key each cell of a painting is."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from maptools.blueprint.image import Picture
from maptools.blueprint.oklab import oklab
from maptools.blueprint.palette import Kind, Palette
from maptools.grid.arrays import Codes, Mask
from maptools.limits import MAX_CELLS_A_SIDE, require_at_most
from maptools.sheet.records import UnknownColour

PIN_TOLERANCE = 0.10


class Substitution(NamedTuple):
    """A colour that is off the key, the name of what it was read as, and in how many cells."""

    colour: str
    read_as: str
    cells: int


@dataclass(frozen=True)
class Reading:
    """A painting as cells, before any mirror. `entries` index the palette's; `guessed` cells were no key colour."""

    entries: Codes
    guessed: Mask
    pixels_per_cell: tuple[float, float] = (1.0, 1.0)
    substitutions: tuple[Substitution, ...] = ()
    unknown: tuple[UnknownColour, ...] = ()
    advice: tuple[str, ...] = ()


def read_paint(picture: Picture, palette: Palette, cells: str | None = None, unknown_past: float = 0.10) -> Reading:
    require_at_most(max(picture.pixels.shape[:2]), MAX_CELLS_A_SIDE, "cells a side")
    packed, inverse = np.unique(np.ascontiguousarray(picture.pixels).view("<u4")[..., 0], return_inverse=True)
    colours = packed.view(np.uint8).reshape(-1, 4)
    owners = np.array([index for index, entry in enumerate(palette.entries) for _ in entry.colours], np.uint8)
    keys = np.array([colour for entry in palette.entries for colour in entry.colours], np.uint8)
    distances = np.linalg.norm(oklab(colours[:, :3])[:, None] - oklab(keys), axis=-1)
    is_dot = np.array([palette.entries[owner].kind is not Kind.PAINT for owner in owners])
    distances[is_dot & (distances > PIN_TOLERANCE)] = np.inf
    opaque = colours[:, 3] >= 128
    return Reading(
        (owners[distances.argmin(axis=1)] * opaque)[inverse], (opaque & (distances.min(axis=1) > 0))[inverse]
    )
