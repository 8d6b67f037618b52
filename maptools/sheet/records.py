"""The small records in a sheet, as types that check what is read. Fields that they do not name stay in the sheet."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec import Meta, Struct

from maptools.game.model import START
from maptools.grid.arrays import Floats
from maptools.textfiles import floats_to_ints

NEUTRAL = "neutral"
MAX_NUMBER = 1e9
Number = Annotated[float, Meta(ge=-MAX_NUMBER, le=MAX_NUMBER)]
Positive = Annotated[float, Meta(ge=1e-3, le=1e6)]
Count = Annotated[int, Meta(ge=0, le=10**9)]
Side = Annotated[int, Meta(ge=1, le=10**6)]


class Biome(StrEnum):
    TEMPERATE = "temperate"
    DESERT = "desert"
    SNOW = "snow"
    VOLCANIC = "volcanic"


class Record(Struct, frozen=True, rename="camel"):
    def to_json(self) -> dict[str, Any]:
        """Plain values, with whole numbers as integers so that cells read as cells."""
        values: dict[str, Any] = floats_to_ints(msgspec.to_builtins(self))
        return values


class Start(Record, frozen=True):
    player: int
    team: int | str
    x: Number
    y: Number

    @property
    def type(self) -> str:
        """Its object type in the game, as an `Item` has one."""
        return START


class Item(Record, frozen=True, kw_only=True):
    """Something that stands on the map. `player` is a number or `NEUTRAL`, and its yaw is clockwise from the top.

    `modules` counts those that are built onto it. `base_for` names the engine whose automatic base it is a part of.
    """

    type: str = ""
    x: Number
    y: Number
    player: int | str | None = None
    yaw_deg: Number | None = None
    modules: Count | None = None
    base_for: str | None = None

    @property
    def is_neutral(self) -> bool:
        return self.player in (None, NEUTRAL)

    def to_json(self) -> dict[str, Any]:
        return {key: value for key, value in super().to_json().items() if value is not None}


class PlacedObject(Item, frozen=True, kw_only=True):
    """An object from the map file, a stamp or a base. Unlike a painted one, it needs no mirror image."""

    placed: bool = True


class Unit(Item, frozen=True, kw_only=True):
    """Only a sheet from elsewhere can leave out the player."""

    id: str | int | None = None


class Prop(Item, frozen=True, kw_only=True):
    """Decoration."""

    yaw_deg: Number = 0
    scale: Number = 1


def positions_of(things: Iterable[Start | Item]) -> Floats:
    """Rows of (x, y)."""
    return np.array([(thing.x, thing.y) for thing in things], float).reshape(-1, 2)
