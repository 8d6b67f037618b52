"""The layout file: which sheets go where, and what becomes of their seas."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct

from maptools.errors import InputError
from maptools.textfiles import read_toml

MAX_SOURCES = 64
DEFAULT_GAP_CELLS = 16

GapCells = Annotated[int, Meta(ge=1, le=1024)]
GridIndex = Annotated[int, Meta(ge=0, lt=MAX_SOURCES)]
SourceId = Annotated[str, Meta(pattern=r"\A\w[\w.-]{0,63}\Z")]
Text = Annotated[str, Meta(min_length=1, max_length=1000)]


class Policy(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    mode: Literal["preserve", "normalize"]
    target_sea_level_m: float | None = None

    def __post_init__(self) -> None:
        target = self.target_sea_level_m
        if self.mode == "preserve" and target is not None:
            raise ValueError('"preserve" takes no target_sea_level_m; remove it, or use "normalize"')
        if self.mode == "normalize" and (target is None or not math.isfinite(target)):
            raise ValueError('"normalize" needs target_sea_level_m, a finite number of metres')

    def final_level(self, own_m: float) -> float:
        return own_m if self.target_sea_level_m is None else self.target_sea_level_m


class GridMember(Struct, frozen=True, forbid_unknown_fields=True):
    id: SourceId
    row: GridIndex
    column: GridIndex


class SourceEntry(GridMember, frozen=True):
    sheet: Text

    def path(self, folder: Path) -> Path:
        return folder / self.sheet.replace("\\", "/")


class Layout(Struct, frozen=True, forbid_unknown_fields=True):
    sources: Annotated[list[SourceEntry], Meta(min_length=1, max_length=MAX_SOURCES)]
    id: Text | None = None
    name: Text | None = None
    gap_cells: GapCells = DEFAULT_GAP_CELLS
    sea_level_policy: Policy = Policy("preserve")
    naval: bool = False


def read_layout(path: Path) -> Layout:
    layout = read_toml(path, Layout)
    require_full_grid(layout.sources)
    return layout


def require_full_grid(sources: Sequence[GridMember]) -> None:
    for name, count in Counter(source.id for source in sources).items():
        if count > 1:
            raise InputError(f"{count} sources have the id `{name}`; give each its own")
    places: dict[tuple[int, int], GridMember] = {}
    for source in sources:
        other = places.setdefault((source.row, source.column), source)
        if other is not source:
            raise InputError(f"`{other.id}` and `{source.id}` are both at row {source.row}, column {source.column}")
    rows, columns = (max(along) + 1 for along in zip(*places, strict=True))
    for row, column in product(range(rows), range(columns)):
        if (row, column) not in places:
            raise InputError(f"no source is at row {row}, column {column}; the grid must be full, counting from 0")
