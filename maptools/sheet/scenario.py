"""A sheet's zones and mission. Other tools write these fields too, so what has another shape is passed over."""

import math
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

import msgspec
import numpy as np

from maptools.grid.arrays import Window
from maptools.sheet.records import Number, Record
from maptools.textfiles import floats_to_ints

T = TypeVar("T")
GATEWAY_ROLE = "gateway"


class Zone(NamedTuple):
    """A rectangle of cells, from (`x_min`, `y_min`) to (`x_max`, `y_max`) inclusive. It may be empty or off the map."""

    id: str
    role: str
    x_min: int
    y_min: int
    x_max: int
    y_max: int

    @property
    def is_empty(self) -> bool:
        return self.x_max < self.x_min or self.y_max < self.y_min

    @property
    def window(self) -> Window:
        """Its cells in a grid, cut at the grid's edges."""
        top, left, bottom, right = (max(edge, 0) for edge in (self.y_min, self.x_min, self.y_max + 1, self.x_max + 1))
        return np.s_[top:bottom, left:right]

    def to_json(self, cell_m: float) -> dict[str, Any]:
        edges = self.x_min, self.y_min, self.x_max + 1, self.y_max + 1
        metres = floats_to_ints([round(edge * cell_m, 6) for edge in edges])
        named = {"id": self.id, "shape": "rect", "role": self.role}
        return named | dict(zip(("x0M", "y0M", "x1M", "y1M"), metres, strict=True))


class Objective(Record, frozen=True, kw_only=True, omit_defaults=True):
    """What a player must do: hold, reach, destroy or survive. With no `player`, every player must."""

    kind: str
    player: int | None = None
    zone: str = ""
    target: str = ""
    seconds: Number | None = None
    text: str = ""


class Mission(NamedTuple):
    briefing: str
    objectives: tuple[Objective, ...]
    triggers: list[Any]


class _Rectangle(Record, frozen=True):
    x0_m: Number
    y0_m: Number
    x1_m: Number
    y1_m: Number
    id: Any = None
    role: Any = None
    shape: Any = "rect"


def read_zones(listed: Any, cell_m: float) -> tuple[Zone, ...]:
    """The rectangles of a `zones` field, each as the cells that it overlaps. One with no id is numbered."""
    zones = []
    for number, box in enumerate(_parse_valid_entries(_Rectangle, listed), 1):
        if box.shape in ("rect", None):
            left, top, right, bottom = (round(edge / cell_m, 4) for edge in (box.x0_m, box.y0_m, box.x1_m, box.y1_m))
            cells = math.floor(left), math.floor(top), math.ceil(right) - 1, math.ceil(bottom) - 1
            zones.append(Zone(f"zone-{number}" if box.id is None else str(box.id), str(box.role or ""), *cells))
    return tuple(zones)


def read_mission(table: Any) -> Mission:
    table = table if isinstance(table, dict) else {}
    briefing = table.get("briefing")
    triggers = table.get("triggers")
    return Mission(
        briefing if isinstance(briefing, str) else "",
        tuple(_parse_valid_entries(Objective, table.get("objectives"))),
        triggers if isinstance(triggers, list) else [],
    )


def _parse_valid_entries(shape: type[T], listed: Any) -> list[T]:
    records = []
    for entry in listed if isinstance(listed, list) else ():
        with suppress(msgspec.ValidationError):
            records.append(msgspec.convert(entry, shape, strict=False))
    return records
