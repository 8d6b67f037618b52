"""The fairness table and the overlay, as the page draws them."""

import numpy as np

from maptools.colours import hex_colour
from maptools.movement.analysis import summarise
from maptools.movement.balance import Balance
from maptools.movement.measurements import Measurements
from maptools.render import style
from maptools.render.overlays import overlay_of
from maptools.render.plan import Overlay
from maptools.rules.fairness import tolerance_of
from maptools.rules.findings import Severity
from maptools.rules.ruler import Ruler
from maptools.sheet.model import Sheet
from maptools.studio.replies import Reply


class DrawnLine(Reply):
    points: list[tuple[float, float]]
    colour: str
    label: str


class DrawnOverlay(Reply):
    """`key` is pairs of a colour and a label. `wash` has four bytes a cell."""

    title: str
    key: list[tuple[str, str]]
    wash: bytes | None
    lines: list[DrawnLine]


class Column(Reply):
    """`figures` has one for each team. `gap_percent` is None where there is nothing to compare.

    It is `uneven` when the rule `unfair` warns of it.
    """

    heading: str
    meaning: str
    figures: list[float | None]
    gap_percent: float | None
    uneven: bool


class Measures(Reply):
    """The fairness table, which has no teams when there is nothing to measure, and the chosen overlay."""

    teams: list[tuple[str, str]]  # colours and names
    columns: list[Column]
    remarks: list[str]
    overlay: DrawnOverlay | None


def describe_measures(sheet: Sheet, measured: Measurements, overlay: str) -> Measures:
    figures = summarise(measured)
    colours = style.team_colours(sheet)
    teams = figures.teams if any(team.clear_cells for team in figures.teams) else []
    afloat = figures.measured_from == "docks"
    unfair = _unfair_measures(sheet) if figures.domain == "ground" else set()

    def column(name: str, heading: str, meaning: str, values: list[float | None]) -> Column:
        """`name` is the measure's key in `spread_percent`."""
        gap = figures.spread_percent.get(name)
        return Column(heading, meaning, values, gap, uneven=name in unfair)

    goal = "dock" if afloat else "start"
    shares = [t.resource_share and 100 * t.resource_share for t in teams]
    buildable = column("buildable", "Build", "Buildable cells near its starts", [t.buildable_cells for t in teams])
    return Measures(
        teams=[(hex_colour(colours[t.team]), str(t.team)) for t in teams],
        columns=[
            column("rush", "Rush", f"Travel to the nearest enemy's {goal}", [t.rush_cells for t in teams]),
            column("oil", "Oil", "Travel to the nearest resource", [t.oil_cells for t in teams]),
            column("resources", "Share", "The percentage of the resources that the team can expect to hold", shares),
            column("land", "Water" if afloat else "Land", "Cells that it reaches first", [t.land_cells for t in teams]),
            *([] if afloat else [buildable]),
            column("pins", "Pins", "Pins that it reaches well before any enemy", [t.safe_pins for t in teams]),
        ],
        remarks=figures.remarks,
        overlay=_describe_overlay(overlay_of(overlay, measured)) if overlay else None,
    )


def _unfair_measures(sheet: Sheet) -> set[str]:
    ruler = Ruler(sheet)
    if ruler.severity("unfair") in (Severity.OFF, Severity.NOTE):
        return set()
    context = ruler.context
    imbalances = Balance(context.ground).imbalances(tolerance_of(context.thresholds), with_land=False)
    return {imbalance.measure for imbalance in imbalances if imbalance.serious}


def _describe_overlay(overlay: Overlay) -> DrawnOverlay:
    return DrawnOverlay(
        title=overlay.title,
        key=[(hex_colour(colour), label) for colour, label in overlay.key],
        wash=None if overlay.wash is None else overlay.wash.tobytes(),
        lines=[
            DrawnLine(np.asarray(line.points).tolist(), hex_colour(line.colour), line.label) for line in overlay.lines
        ],
    )
