"""A sheet back into a painting of one pixel a cell, and the entries of its map file."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, product
from typing import Any

import numpy as np

from maptools.errors import InputError
from maptools.game.model import START
from maptools.grid.arrays import Cell, Codes, window
from maptools.layout.canvas import whole_entries
from maptools.layout.dots import lift_dots, pins_of
from maptools.layout.entries import USUAL_FACING_DEG
from maptools.layout.underlay import paint_under_dots
from maptools.limits import MAX_DOTS
from maptools.options import Options
from maptools.painting.palette import Kind, Palette
from maptools.sheet.model import Sheet
from maptools.sheet.records import NEUTRAL, Item, Start, Unit
from maptools.textfiles import floats_to_ints

Entry = dict[str, Any]


def paint_back(sheet: Sheet, palette: Palette) -> tuple[Codes, list[Item]]:
    """The palette entry of each cell, with starts and resources as dots, and the objects that are left unpainted.

    A resource is painted as a cell of a field, unless its dot would hide whether vehicles can stand there.
    """
    game = sheet.game
    by_terrain = {name: index for name, index in palette.paints.items() if name in game.terrains}
    ground: Codes = game.table(by_terrain, 0, np.uint8).take(sheet.paint)
    dots = {entry.becomes: index for index, entry in enumerate(palette.entries) if entry.kind is Kind.PIN}
    if START not in dots:
        raise InputError(f"the palette {palette.name} has no colour for start")
    for start in sheet.starts:
        x, y = _cell_of(start)
        if (ground[window(x, y, 1)] == dots[START]).any():
            raise InputError(f"two starts touch at ({x}, {y}), so their dots would be one")
        ground[y, x] = dots[START]
    entries = ground.copy()
    is_free = ~palette.is_dot[ground]
    resources = sheet.resources[: MAX_DOTS - len(sheet.starts)]
    cells = {item: sheet.cell_under(item)[::-1] for item in resources if sheet.contains(item.x, item.y)}
    cells = {item: cell for item, cell in cells.items() if item.type in dots and is_free[cell]}
    for item, cell in cells.items():
        entries[cell] = dots[item.type]
    misread = game.mask(paint_under_dots(entries, palette), drivable=True) != sheet.drivable
    unpainted = [item for item in sheet.objects if item not in cells or misread[cells[item]]]
    return np.where(misread, ground, entries), unpainted


def scenario_of(sheet: Sheet, unpainted: Sequence[Item], entries: Codes, palette: Palette, options: Options) -> Entry:
    """The map file's tables. Under a mirror they list the painted part alone, and each entry is mirrored."""
    mirror = options.mirror_mode
    is_read = mirror.painted_part(sheet.shape)
    tables: Entry = {}
    starts: Sequence[Start] = sheet.starts
    if mirror.copies == 1:
        tables["starts"] = [{"at": list(_cell_of(start)), "player": start.player} for start in starts]
    else:
        _, dots = lift_dots(whole_entries(entries, options), palette, mirror, fields=True)
        starts, _ = pins_of(dots, mirror, sheet.shape, ffa=True)
    # What a start owned goes to the nearest that there is now.
    owners: dict[object, object] = {None: None, NEUTRAL: NEUTRAL}
    for old in sheet.starts if starts else ():
        owners[old.player] = min(starts, key=lambda new: math.hypot(new.x - old.x, new.y - old.y)).player

    def is_listed(item: Item) -> bool:
        return item.player in owners and is_read[sheet.cell_under(item)[::-1]]

    tables["objects"] = _entries(sheet, [item for item in unpainted if is_listed(item)], owners)
    tables["units"] = _entries(sheet, [unit for unit in sheet.units if is_listed(unit)], owners)
    tables["zones"] = [
        {"id": zone.id, "role": zone.role, "from": [zone.x_min, zone.y_min], "to": [zone.x_max, zone.y_max]}
        for zone in sheet.zones
        if is_listed(Item(x=zone.x_min, y=zone.y_min))
    ]
    if mirror.copies > 1:
        for entry in chain(*tables.values()):
            entry["mirror"] = True
    return tables


def _cell_of(thing: Start | Item) -> Cell:
    """Of the cells that a thing lies between, a dot or an entry names the lower right one."""
    return math.ceil(thing.x), math.ceil(thing.y)


def _entries(sheet: Sheet, items: Sequence[Item], owners: dict[object, object]) -> list[Entry]:
    """By owner and then by type, with what stands on something else last. Like things in a block are one entry."""
    groups: dict[tuple[Any, ...], list[Cell]] = defaultdict(list)
    for item in items:
        is_usual = item.yaw_deg == USUAL_FACING_DEG and not isinstance(item, Unit)
        groups[item.type, owners[item.player], None if is_usual else item.yaw_deg, item.modules].append(_cell_of(item))
    entries = []
    for (name, player, facing, modules), cells in groups.items():
        is_small = sheet.game.object_type(name).size() == (1, 1)
        for first, last in _blocks(cells) if is_small else zip(cells, cells, strict=True):
            entry = {"type": name, "player": player, "at": list(first), "to": list(last) if last != first else None}
            entry |= {"facing": facing, "modules": modules}
            entries.append(floats_to_ints({key: value for key, value in entry.items() if value is not None}))

    def order(entry: Entry) -> tuple[str, bool, str]:
        owner = str(entry.get("player", "unowned")).zfill(2)
        return owner, bool(sheet.game.object_type(entry["type"]).stands_on), entry["type"]

    return sorted(entries, key=order)


def _blocks(cells: list[Cell]) -> Iterator[tuple[Cell, Cell]]:
    """The corners of rectangles that cover each cell as often as it is listed. Each grows right, and then down."""
    counts = Counter(cells)
    for left, top in sorted(cells, key=lambda cell: cell[::-1]):
        if not counts[left, top]:
            continue
        right = left
        while counts[right + 1, top]:
            right += 1
        columns = range(left, right + 1)
        bottom = top
        while all(counts[x, bottom + 1] for x in columns):
            bottom += 1
        counts.subtract(product(columns, range(top, bottom + 1)))
        yield (left, top), (right, bottom)
