"""An analysis as tables in the terminal."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Literal, TypeVar

import numpy as np
from msgspec import structs
from rich import box
from rich.console import Console
from rich.table import Table

from maptools.cli.printing import print_findings, summary
from maptools.game.model import DOCK
from maptools.grid.mirror import Mirror
from maptools.movement.analysis import Analysis, Choke, PinFigures, StartFigures, TeamFigures, least_of, team_measures
from maptools.movement.fairness import spread_percent
from maptools.movement.measurements import RANKS
from maptools.rules.findings import Report
from maptools.rules.pins import resource_name
from maptools.rules.ruler import Ruler, settings_for
from maptools.sheet.model import Sheet
from maptools.sheet.records import Item
from maptools.wording import plural

MAX_TRAVEL_COLUMNS = 8
MAX_NEAREST_STARTS = 3  # whose travel to a pin is given, when there are too many for a column each
MAX_ROWS = 20  # or one for each start, if that is more
MIN_FIELD_RESOURCES = 4  # so many in one expansion share a row
MAX_ONE_LINE_HEADINGS = 8
Row = Mapping[str, object]
Placed = TypeVar("Placed", PinFigures, Choke)


def print_analysis(sheet: Sheet, figures: Analysis, report: Report) -> None:
    """The verdict and the findings, and then the figures behind them."""
    console = Console(markup=False, highlight=False, emoji=False)
    console.print(summary(sheet), style="bold")
    is_measured = any(start.clear_cells for start in figures.starts)
    resource = resource_name(sheet) if len({item.type for item in sheet.resources}) < 2 else "resource"
    if is_measured:
        console.print(_verdict(figures, resource, settings_for(sheet).thresholds.unfair_travel_cells))
    print_findings(report)
    console.print(
        f"{figures.passable_share:.0%} passable ({figures.domain}), {figures.water_share:.0%} water. Travel in cells."
    )
    console.print(f"Symmetry: {_describe_symmetry(figures)}.")
    if len(sheet.objects_of(DOCK)) > 1:
        console.print(f"Largest ship between docks: {figures.largest_ship or 'none'}.")
    for remark in figures.remarks:
        console.print(remark)
    if not is_measured:
        return
    if figures.symmetry != "none":
        console.print("Of pins and chokes that are mirror images, only one is listed.")
    for rows in _tables(sheet, figures, resource):
        if rows:
            console.print()
            console.print(_table(rows, max(MAX_ROWS, len(figures.starts))))


def _describe_symmetry(figures: Analysis) -> str:
    mirror = Mirror(figures.symmetry)
    if mirror is not Mirror.NONE:
        return f"{mirror}, {'to the nearest cell' if mirror.slack_cells else 'exact'}"
    nearness = sorted(figures.symmetry_nearness.items(), key=lambda mode: -mode[1])
    return "none; nearness to each: " + ", ".join(f"{mode} {share:.0%}" for mode, share in nearness)


def _verdict(figures: Analysis, resource: str, fair_cells: float) -> str:
    """The measures in which the teams differ, the widest gap first. Travel within `fair_cells` comes last, in cells."""
    travels = {"rush": "rush", "oil": f"nearest {resource}"}
    travels |= {f"{rank}Expansion": f"{rank} expansion" for rank in RANKS}
    spreads = {travels.get(key, key): gap for key, gap in figures.spread_percent.items() if gap is not None}
    if not spreads:
        return "Teams differ by: nothing to compare."
    for name in _several_types(figures):
        spreads[name.lower()] = spread_percent(team.resource_share_by_type[name] or 0 for team in figures.teams)
    widest_first = sorted(spreads, key=lambda name: -spreads[name])
    gaps = {name: f"{name} {spreads[name]:.0f}%" for name in widest_first if round(spreads[name])}
    for key, name in travels.items():
        apart = np.ptp(np.array(team_measures(figures.teams)[key], float))  # NaN if a team has no way there
        if name in gaps and apart <= fair_cells:
            del gaps[name]
            gaps[name] = f"{name} only {apart:.1f} cells"
    if not gaps:
        return "Teams are even in every measure."
    verdict = f"Teams differ by: {', '.join(gaps.values())}."
    return verdict if len(gaps) == len(spreads) else f"{verdict} They are even in the rest."


def _several_types(figures: Analysis) -> list[str]:
    """The types of resource on the map, if there is more than one."""
    types = list(figures.teams[0].resource_share_by_type)
    return types if len(types) > 1 else []


def _first_images(things: Sequence[Placed], sheet: Sheet) -> list[Placed]:
    """One of each set of mirror images, chosen as among findings."""
    items = [Item(type=getattr(thing, "type", ""), x=thing.x, y=thing.y) for thing in things]
    distinct = set(Ruler(sheet).context.distinct(items))
    return [thing for thing, item in zip(things, items, strict=True) if item in distinct]


def _by_field(pins: Sequence[PinFigures]) -> Iterable[PinFigures]:
    """The pins, with the many resources of an expansion as one, at their middle and with the least travel to any."""
    groups: dict[object, list[PinFigures]] = {}
    for pin in pins:
        groups.setdefault((pin.type, pin.expansion), []).append(pin)
    for group in groups.values():
        first = next((pin for pin in group if pin.status == "contested"), group[0])  # then so is the field
        if first.expansion is None or len(group) < MIN_FIELD_RESOURCES:
            yield from group
            continue
        yield structs.replace(
            first,
            type=f"{len(group)} {first.type}",
            x=fmean(pin.x for pin in group),
            y=fmean(pin.y for pin in group),
            travel_by_player={
                player: least_of(pin.travel_by_player[player] for pin in group) for player in first.travel_by_player
            },
            buildable_cells=min(pin.buildable_cells or 0 for pin in group),
            slope_degrees=max(pin.slope_degrees or 0 for pin in group),
            spacing_cells=least_of(pin.spacing_cells for pin in group),
        )


def _tables(sheet: Sheet, figures: Analysis, resource: str) -> Iterable[list[Row]]:
    pins = _first_images(list(_by_field(figures.pins)), sheet)
    has_barricades = bool(sheet.without_bases().barricades)
    origin = "dock" if figures.measured_from == "docks" else "start"

    def measures(own: StartFigures | TeamFigures) -> dict[str, object]:
        row: dict[str, object] = {"rush": own.rush_cells}
        if has_barricades:
            row["cleared rush"] = own.cleared_rush_cells
        row[f"nearest {resource}"] = own.oil_cells
        if origin == "dock":
            return row | {"water first": own.land_cells, "clear": own.clear_cells}
        return row | {"land first": own.land_cells, "buildable": own.buildable_cells, "clear": own.clear_cells}

    yield [{origin: s.player, "team": s.team, "at": _at(s.x, s.y)} | measures(s) for s in figures.starts]
    yield [
        {"team": t.team, "resources": _percent(t.resource_share)}
        | {name.lower(): _percent(t.resource_share_by_type[name]) for name in _several_types(figures)}
        | {"safe pins": t.safe_pins}
        | measures(t)
        for t in figures.teams
    ]
    yield list(_expansion_rows(figures, origin))
    yield [_pin_row(pin) for pin in pins]
    yield [
        {
            "resource": pin.type.lower(),
            "at": _at(pin.x, pin.y),
            "room to build": pin.buildable_cells,
            "slope, degrees": pin.slope_degrees,
            "to nearest other": pin.spacing_cells,
        }
        for pin in sorted(pins, key=lambda pin: pin.buildable_cells or 0)
        if pin.buildable_cells is not None and origin == "start"
    ]
    yield [
        {
            "enemies": "{} and {}".format(*front.players),
            "travel": front.travel_cells,
            "lanes": front.lanes,
            "across the middle at (width)": "  ".join(map(_place, front.wall)) or "open ground",
        }
        for front in sorted(figures.fronts, key=lambda front: front.travel_cells or 0)
    ]
    chokes = _first_images(figures.chokes, sheet)
    yield [{"choke at": _at(choke.x, choke.y), "width": choke.width_cells} for choke in chokes]


def _expansion_rows(figures: Analysis, origin: str) -> Iterable[Row]:
    for team in figures.teams:
        for own in team.expansions:
            place = figures.expansions[own.expansion]
            yield {
                "team": team.team,
                origin: own.player,
                "expansion": RANKS[own.rank - 1],
                "at": _at(place.x, place.y),
                "resources": place.resources,
                "travel": own.travel_cells,
                "way in": f"{own.entrance_cells:g} in {plural(len(own.entrances), 'gap')}" if own.entrances else "open",
                "overlooked": "yes" if place.overlooked else "no",
            }


def _pin_row(pin: PinFigures) -> Row:
    status = pin.status if pin.team is None else f"safe: team {pin.team}"
    row: dict[str, object] = {"pin": pin.type.lower(), "at": _at(pin.x, pin.y), "status": status}
    if len(pin.travel_by_player) <= MAX_TRAVEL_COLUMNS:
        return row | {f"from {player}": travel for player, travel in pin.travel_by_player.items()}
    reached = sorted((travel, player) for player, travel in pin.travel_by_player.items() if travel is not None)
    nearest = "  ".join(f"{travel:.1f} ({player})" for travel, player in reached[:MAX_NEAREST_STARTS])
    return row | {"travel (from)": nearest or None}


def _percent(share: float | None) -> str | None:
    return None if share is None else f"{share:.0%}"


def _at(x: float, y: float) -> str:
    return f"{round(x, 1):g},{round(y, 1):g}"


def _place(choke: Choke) -> str:
    return f"{_at(choke.x, choke.y)}\N{NO-BREAK SPACE}({choke.width_cells:g})"


def _table(rows: Sequence[Row], max_rows: int) -> Table:
    caption = f"and {len(rows) - max_rows} more, in --json" if len(rows) > max_rows else None
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True, caption=caption)
    for heading, value in rows[0].items():
        justify: Literal["left", "right"] = "left" if isinstance(value, str) else "right"
        # In a wide table a heading goes on two lines, so that no column is squeezed until its words break.
        title = heading.replace(" ", "\n", 1) if len(rows[0]) > MAX_ONE_LINE_HEADINGS else heading
        table.add_column(title, justify=justify, overflow="fold")
    for row in rows[:max_rows]:
        table.add_row(*map(_format_value, row.values()))
    return table


def _format_value(value: object) -> str:
    if value is None:
        return "-"
    return f"{value:.1f}" if isinstance(value, float) else str(value)
