"""Reading a stamp: a picture in the default key, and a TOML file for its anchor and things. Either will do."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, product
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import Struct, structs, to_builtins

from maptools.errors import InputError, error_context
from maptools.game.model import Game
from maptools.game.spelling import parse_table
from maptools.grid.arrays import Cell, Codes, Ints, cell_under, cells_of
from maptools.layout.entries import read_runs
from maptools.limits import require_at_most
from maptools.options.scenario import ObjectEntry, StampUnitEntry
from maptools.painting.image import read_picture
from maptools.painting.palette import Palette, load_palette, stamp_files
from maptools.painting.pixels import OPAQUE_FROM_ALPHA
from maptools.painting.read import read_paint
from maptools.sheet.records import Item, Prop, Unit
from maptools.textfiles import read_toml

MAX_STAMP_SIDE_CELLS = 128
MAX_PROPS = 256


class _StampProp(Prop, frozen=True, kw_only=True, forbid_unknown_fields=True):
    type: str


class _Design(Struct, forbid_unknown_fields=True):
    anchor: Cell | None = None
    clip: bool = False
    props: list[_StampProp] = []
    objects: list[ObjectEntry] = []
    units: list[StampUnitEntry] = []


class Stamp(Struct, frozen=True):
    """Positions count from the anchor.

    The footprint is the painted cells and then, with paint 0, those of the objects and units, and those of the props.
    """

    xs: Ints
    ys: Ints
    paint: Codes
    props: list[Prop]
    things: list[Item]
    clip: bool

    def things_of(self, player: int | str, game: Game) -> Iterator[Item]:
        """Its objects and units, with this owner for all but the neutral ones, the resources and the features."""
        for item in self.things:
            kind = game.object_type(item.type)
            is_nature = not (isinstance(item, Unit) or kind.structure) and (kind.resource or kind.role)
            yield item if item.player or is_nature else structs.replace(item, player=player)


@lru_cache(maxsize=1)
def _default_key(game: Game) -> Palette:
    return load_palette("default", game)


def read_stamp(path: Path, game: Game) -> Stamp:
    """`path` is its picture or its TOML file."""
    picture_path, design_path = stamp_files(path)
    has_picture = picture_path == path or picture_path.exists()
    paint = _read_paint(picture_path, game) if has_picture else np.zeros((0, 0), np.uint8)
    height, width = paint.shape
    with error_context(design_path):
        has_design = design_path == path or design_path.exists()
        design = parse_table(read_toml(design_path, dict[str, Any]), _Design) if has_design else _Design()
        require_at_most(len(design.props), MAX_PROPS, "`props`")
        x, y = design.anchor or (width // 2, height // 2)
        places = {"anchor": (x, y)} | {f"props[{i}]": (prop.x, prop.y) for i, prop in enumerate(design.props)}
        for name, (across, down) in places.items():
            if has_picture and not (-0.5 < across < width - 0.5 and -0.5 < down < height - 0.5):
                raise InputError(f"`{name}` is outside the stamp's {width}x{height} picture")
        props: list[Prop] = [structs.replace(prop, x=prop.x - x, y=prop.y - y) for prop in design.props]
        if any(entry.mirror for entry in (*design.objects, *design.units)):
            raise InputError("a stamp's things are mirrored along with it, so leave out `mirror`")
        objects, units = to_builtins([design.objects, design.units])
        things = list(chain.from_iterable(read_runs(objects, units, game)))
        for item in (*things, *props):
            if isinstance(item.player, int):
                raise InputError("a stamp cannot name a player, as its things are its start's, or else neutral")
            require_at_most(int(max(abs(item.x), abs(item.y))), MAX_STAMP_SIDE_CELLS, "cells from the anchor")
    covered = [cell for item in things for cell in cells_filled(item, game)]
    covered += [cell_under(prop.x, prop.y) for prop in props]
    cells = np.vstack([cells_of(paint > 0) - (x, y), np.array(covered, int).reshape(-1, 2)])
    return Stamp(cells[:, 0], cells[:, 1], np.pad(paint[paint > 0], (0, len(covered))), props, things, design.clip)


def cells_filled(item: Item, game: Game) -> list[Cell]:
    width, depth = game.object_type(item.type).size(item.yaw_deg)
    left, top = cell_under(item.x - (width - 1) / 2, item.y - (depth - 1) / 2)
    return list(product(range(left, left + width), range(top, top + depth)))


def _read_paint(path: Path, game: Game) -> Codes:
    """The code of each pixel's paint, or 0 where it is transparent."""
    key = _default_key(game)
    with error_context(path):
        picture = read_picture(path)
        height, width = picture.pixels.shape[:2]
        require_at_most(max(height, width), MAX_STAMP_SIDE_CELLS, "cells a side for a stamp")
        is_opaque = picture.pixels[..., 3] >= OPAQUE_FROM_ALPHA
        entries = read_paint(picture, key, f"{width}x{height}").entries
        dots = entries[is_opaque & key.is_dot[entries]]
        if len(dots):
            raise InputError(f"a stamp holds only paints, and this has the colour of {key.entries[dots.min()].name}")
    paint: Codes = key.paint_codes[entries] * is_opaque
    return paint
