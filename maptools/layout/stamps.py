"""Reading a stamp: a picture in the default key, and a TOML file for its anchor and props."""

from functools import lru_cache
from pathlib import Path

import numpy as np
from msgspec import Struct, structs

from maptools.errors import InputError, error_context
from maptools.game.model import Game
from maptools.grid.arrays import Cell, Codes, Ints, cell_under
from maptools.limits import require_at_most
from maptools.painting.image import read_picture
from maptools.painting.palette import Kind, Palette, load_palette
from maptools.painting.pixels import OPAQUE_FROM_ALPHA
from maptools.painting.read import read_paint
from maptools.sheet.records import Prop
from maptools.textfiles import read_toml

MAX_STAMP_SIDE_CELLS = 128
MAX_PROPS = 256


class _StampProp(Prop, frozen=True, kw_only=True, forbid_unknown_fields=True):
    type: str


class _Design(Struct, forbid_unknown_fields=True):
    anchor: Cell | None = None
    clip: bool = False
    props: list[_StampProp] = []


class Stamp(Struct, frozen=True):
    """Positions count from the anchor. The footprint is the painted cells and then, with paint 0, the props' cells."""

    xs: Ints
    ys: Ints
    paint: Codes
    props: list[Prop]
    clip: bool


@lru_cache(maxsize=1)
def _default_key(game: Game) -> Palette:
    return load_palette("default", game)


def read_stamp(picture_path: Path, game: Game) -> Stamp:
    key = _default_key(game)
    with error_context(picture_path):
        picture = read_picture(picture_path)
        height, width = picture.pixels.shape[:2]
        require_at_most(max(height, width), MAX_STAMP_SIDE_CELLS, "cells a side for a stamp")
        ys, xs = np.nonzero(picture.pixels[..., 3] >= OPAQUE_FROM_ALPHA)
        used, inverse = np.unique(read_paint(picture, key, f"{width}x{height}").entries[ys, xs], return_inverse=True)
        entries = [key.entries[index] for index in used]
        dots = [entry.name for entry in entries if entry.kind is not Kind.PAINT]
        if dots:
            raise InputError(f"a stamp holds only paints, and this has the colour of {dots[0]}")
    design_path = picture_path.with_suffix(".toml")
    with error_context(design_path):
        design = read_toml(design_path, _Design) if design_path.exists() else _Design()
        require_at_most(len(design.props), MAX_PROPS, "`props`")
        x, y = design.anchor or (width // 2, height // 2)
        places = {"anchor": (x, y)} | {f"props[{i}]": (prop.x, prop.y) for i, prop in enumerate(design.props)}
        for name, (across, down) in places.items():
            if not (-0.5 < across < width - 0.5 and -0.5 < down < height - 0.5):
                raise InputError(f"`{name}` is outside the stamp's {width}x{height} picture")
    under_props = np.array([cell_under(prop.x, prop.y) for prop in design.props], int).reshape(-1, 2)
    letters = np.array([ord(entry.becomes) for entry in entries], np.uint8)[inverse]
    return Stamp(
        np.append(xs, under_props[:, 0]) - x,
        np.append(ys, under_props[:, 1]) - y,
        np.pad(letters, (0, len(under_props))),
        [structs.replace(prop, x=prop.x - x, y=prop.y - y) for prop in design.props],
        design.clip,
    )
