"""Reading the sheets that a layout names, and refusing those that do not fit together."""

from pathlib import Path

from maptools.errors import InputError, error_context
from maptools.limits import MAX_OBJECTS, MAX_STARTS, require_at_most
from maptools.sheet.model import Sheet
from maptools.sheet.reading import read_sheet
from maptools.sheet.records import MAX_NUMBER, Item, Start
from maptools.sheet.writing import checksum
from maptools.world.documents import SourceRecord
from maptools.world.layout import Layout
from maptools.world.plan import METRE_DECIMALS, Plan, measure_sides

MAX_UNITS_AND_PROPS = 250_000


def read_sources(layout: Layout, folder: Path) -> tuple[Plan, list[Sheet]]:
    """The plan, and the sheets in the order of its sources. Each is checked before the next is read."""
    sources: list[SourceRecord] = []
    sheets: list[Sheet] = []
    for entry in sorted(layout.sources, key=lambda entry: (entry.row, entry.column)):
        with error_context(f"source `{entry.id}`"):
            path = entry.path(folder)
            if not path.is_file():
                raise InputError(f"there is no sheet {str(path)!r}; convert its blueprint first")
            sheet = read_sheet(path)
            sheets.append(sheet)
            _require_usable(sheet)
        sources.append(
            SourceRecord(
                id=entry.id,
                row=entry.row,
                column=entry.column,
                width=sheet.width,
                height=sheet.height,
                sea_level_m=sheet.water_level,
                checksum=checksum(sheet.document),
                origin=sheet.meta.get("source"),
            )
        )
        _require_alike(sources[0].id, sheets[0], entry.id, sheet)
        measure_sides(sources, layout.gap_cells)
        counted = f"once `{entry.id}` is in the world,"
        require_at_most(sum(len(each.starts) for each in sheets), MAX_STARTS, f"starts, {counted}")
        require_at_most(sum(len(each.objects) for each in sheets), MAX_OBJECTS, f"objects, {counted}")
        things = sum(len(each.units) + len(each.props) for each in sheets)
        require_at_most(things, MAX_UNITS_AND_PROPS, f"units and props, {counted}")
    return Plan(sources, layout.gap_cells, sheets[0].cell_m, layout.sea_level_policy), sheets


def north_bearing(sheet: Sheet) -> float:
    bearing = sheet.meta.get("northBearingDeg")
    return round(bearing % 360, METRE_DECIMALS) if isinstance(bearing, int | float) else 0


def _require_usable(sheet: Sheet) -> None:
    if abs(sheet.water_level) > MAX_NUMBER:
        raise InputError("its water level is too large to be a height")
    things: list[Start | Item] = [*sheet.starts, *sheet.objects, *sheet.units, *sheet.props]
    astray = next((thing for thing in things if not sheet.contains(thing.x, thing.y)), None)
    if astray:
        raise InputError(f"something at ({astray.x:g}, {astray.y:g}) is off the sheet; move it on, or delete it")
    if (sheet.water & (sheet.heights >= sheet.water_level)).any():
        raise InputError("it has water tiles that are not below its water level; `maptools validate` shows where")


def _require_alike(first_id: str, first: Sheet, other_id: str, other: Sheet) -> None:
    if first.cell_m != other.cell_m:
        raise InputError(
            f"`{first_id}` has cells of {first.cell_m:g} m and `{other_id}` of {other.cell_m:g} m; "
            "convert both with the same --metres-per-cell"
        )
    if first.game.changes != other.game.changes:
        raise InputError(f"`{first_id}` and `{other_id}` are for different games; convert both with the same --game")
    if north_bearing(first) != north_bearing(other):
        raise InputError(
            f"`{first_id}` has north at {north_bearing(first):g} degrees and `{other_id}` at {north_bearing(other):g}"
        )
