"""An analysis as tables in the terminal."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from rich import box
from rich.console import Console
from rich.table import Table

from maptools.cli.printing import summary
from maptools.game.model import DOCK
from maptools.grid.radial import Radial
from maptools.grid.symmetry import Symmetry
from maptools.movement.analysis import Analysis, Choke, PinFigures, StartFigures, TeamFigures
from maptools.movement.measurements import RANKS
from maptools.sheet.asymmetry import actual_mirror
from maptools.sheet.model import Sheet
from maptools.wording import plural

MAX_TRAVEL_COLUMNS = 8
MAX_ROWS = 200
MAX_ONE_LINE_HEADINGS = 8
Row = Mapping[str, object]


def print_analysis(sheet: Sheet, figures: Analysis) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    console.print(summary(sheet), style="bold")
    console.print(
        f"{figures.passable_share:.0%} passable ({figures.domain}), {figures.water_share:.0%} water. Travel in cells."
    )
    nearness = sorted(figures.symmetry_nearness.items(), key=lambda mode: -mode[1])
    likeness = "none; nearness to each: " + ", ".join(f"{mode} {share:.0%}" for mode, share in nearness)
    if isinstance(mirror := actual_mirror(sheet, Symmetry(figures.symmetry)), Radial):
        console.print(f"Symmetry: {mirror}, to the nearest cell.")
    else:
        console.print(f"Symmetry: {likeness if figures.symmetry == 'none' else f'{figures.symmetry}, exact'}.")
    if len(sheet.objects_of(DOCK)) > 1:
        console.print(f"Largest ship between docks: {figures.largest_ship or 'none'}.")
    for remark in figures.remarks:
        console.print(remark)
    if not any(start.clear_cells for start in figures.starts):
        return
    for rows in _tables(figures, barricaded=bool(sheet.barricades)):
        if rows:
            console.print()
            console.print(_table(rows))
    spreads = [
        f"{measure.replace('Expansion', ' expansion')} {percent:.0f}%"
        for measure, percent in figures.spread_percent.items()
        if percent is not None
    ]
    console.print(f"\nTeams differ by: {', '.join(spreads) or 'nothing to compare'}.")


def _tables(figures: Analysis, *, barricaded: bool) -> Iterable[list[Row]]:
    origin = "dock" if figures.measured_from == "docks" else "start"

    def measures(own: StartFigures | TeamFigures) -> dict[str, object]:
        travel = {"rush": own.rush_cells} | ({"cleared rush": own.cleared_rush_cells} if barricaded else {})
        if origin == "dock":
            return {**travel, "nearest oil": own.oil_cells, "water first": own.land_cells, "clear": own.clear_cells}
        room = {"buildable": own.buildable_cells, "clear": own.clear_cells}
        return {**travel, "nearest oil": own.oil_cells, "land first": own.land_cells, **room}

    yield [{origin: s.player, "team": s.team, "at": _at(s.x, s.y)} | measures(s) for s in figures.starts]
    yield [
        {"team": t.team, "resources": _percent(t.resource_share), "safe pins": t.safe_pins} | measures(t)
        for t in figures.teams
    ]
    yield [
        {
            "team": team.team,
            origin: own.player,
            "expansion": RANKS[own.rank - 1],
            "at": _at((place := figures.expansions[own.expansion]).x, place.y),
            "resources": place.resources,
            "travel": own.travel_cells,
            "way in": f"{own.entrance_cells:g} in {plural(len(own.entrances), 'gap')}" if own.entrances else "open",
            "overlooked": "yes" if place.overlooked else "no",
        }
        for team in figures.teams
        for own in team.expansions
    ]
    yield [_pin_row(pin) for pin in figures.pins]
    yield [
        {
            "resource": pin.type.lower(),
            "at": _at(pin.x, pin.y),
            "room to build": pin.buildable_cells,
            "slope, degrees": pin.slope_degrees,
            "to nearest other": pin.spacing_cells,
        }
        for pin in figures.pins
        if pin.buildable_cells is not None and origin == "start"
    ]
    yield [
        {
            "enemies": "{} and {}".format(*front.players),
            "travel": front.travel_cells,
            "lanes": front.lanes,
            "across the middle at (width)": "  ".join(map(_place, front.wall)) or "open ground",
        }
        for front in figures.fronts
    ]
    yield [{"choke at": _at(choke.x, choke.y), "width": choke.width_cells} for choke in figures.chokes]


def _pin_row(pin: PinFigures) -> Row:
    status = pin.status if pin.team is None else f"safe: team {pin.team}"
    row: dict[str, object] = {"pin": pin.type.lower(), "at": _at(pin.x, pin.y), "status": status}
    if len(pin.travel_by_player) <= MAX_TRAVEL_COLUMNS:
        return row | {f"from {player}": travel for player, travel in pin.travel_by_player.items()}
    reached = sorted((travel, player) for player, travel in pin.travel_by_player.items() if travel is not None)
    return row | {"travel (from)": "  ".join(f"{travel:.1f} ({player})" for travel, player in reached[:3]) or None}


def _percent(share: float | None) -> str | None:
    return None if share is None else f"{share:.0%}"


def _at(x: float, y: float) -> str:
    return f"{round(x, 1):g},{round(y, 1):g}"


def _place(choke: Choke) -> str:
    return f"{_at(choke.x, choke.y)}\N{NO-BREAK SPACE}({choke.width_cells:g})"


def _table(rows: Sequence[Row]) -> Table:
    caption = f"and {len(rows) - MAX_ROWS} more, in --json" if len(rows) > MAX_ROWS else None
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True, caption=caption)
    for heading, value in rows[0].items():
        justify: Literal["left", "right"] = "left" if isinstance(value, str) else "right"
        # In a wide table a heading goes on two lines, so that no column is squeezed until its words break.
        title = heading.replace(" ", "\n", 1) if len(rows[0]) > MAX_ONE_LINE_HEADINGS else heading
        table.add_column(title, justify=justify, overflow="fold")
    for row in rows[:MAX_ROWS]:
        table.add_row(*("-" if v is None else f"{v:.1f}" if isinstance(v, float) else str(v) for v in row.values()))
    return table
