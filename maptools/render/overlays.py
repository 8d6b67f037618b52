"""Measurements as something to lay over a map: a wash of colour on cells, lines, and the key to both."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import wraps

import numpy as np

from maptools.colours import Rgb, rgb
from maptools.errors import InputError, unknown
from maptools.game.model import DOCK
from maptools.grid.arrays import Mask
from maptools.grid.gaps import Gap
from maptools.grid.travel import NOBODY
from maptools.movement.chokes import CHOKE_SPACING_CELLS, distinct_gaps
from maptools.movement.measurements import RANKS, Measurements
from maptools.movement.routes import Route
from maptools.render import style
from maptools.render.plan import Line, Overlay
from maptools.rules.pins import resource_name
from maptools.sheet.model import Sheet
from maptools.sheet.records import Item

YES = rgb("#19e6b0")
NO = rgb("#ff3d6e")
CAUTION = rgb("#ffb020")
OIL_ROUTE = rgb("#ffe13a")
RANK_COLOURS = YES, OIL_ROUTE, rgb("#6cc4ff"), style.WHITE
OVERLOOKED = rgb("#a23dff")
TERRITORY_OPACITY = 150
MAX_TEAMS_IN_KEY = 16
HEIGHT_BAND_EXPONENT = 1.5  # bands widen with height, so that walkable ground is not lost in one under the peaks
HEIGHT_COLOURS = tuple(map(rgb, ("#2b6f5b", "#6fa85a", "#d8d27a", "#d9964d", "#a3553f", "#8c7a86", "#ffffff")))


def make_overlay(name: str, sheet: Sheet, domain: str = "ground") -> Overlay:
    return overlay_of(name, Measurements(sheet, domain))


def overlay_of(name: str, measured: Measurements) -> Overlay:
    if name.lower() == "doubt":
        raise InputError("a sheet does not keep its guesses; use `maptools convert PAINTING --overlay doubt`")
    if name.lower() not in OVERLAYS:
        raise unknown("overlay", name, OVERLAYS)
    return OVERLAYS[name.lower()](measured)


def route_overlay(route: Route, domain: str) -> Overlay:
    length = f"{route.length_cells:.1f}"
    return Overlay(
        f"Route ({domain})", [(YES, f"{length} cells")], lines=[Line(route.path, YES, length)], domain=domain
    )


def doubt_overlay(guessed: Mask) -> Overlay:
    return _wash_overlay("Doubt", [(guessed, NO, f"guessed: {guessed.sum()} cells")], opacity=190)


def _wash_overlay(title: str, areas: Sequence[tuple[Mask, Rgb, str]], opacity: int = 125) -> Overlay:
    wash = np.zeros((*areas[0][0].shape, 4), np.uint8)
    for mask, colour, _ in areas:
        wash[mask] = (*colour, opacity)
    return Overlay(title, [(colour, label) for _, colour, label in areas], wash)


def _travel_overlay(draw: Callable[[Measurements], Overlay]) -> Callable[[Measurements], Overlay]:
    """An overlay that depends on the mover: it names it, rings the docks that it sets out from, and is never blank."""

    @wraps(draw)
    def overlay(measured: Measurements) -> Overlay:
        if measured.nothing_to_measure:
            return Overlay("Nothing to measure", [(style.FAINT, measured.nothing_to_measure)])
        drawn = draw(measured)
        colours = style.team_colours(measured.sheet)
        docks = measured.starts if measured.from_docks else []
        rings = [
            _ring(dock.x, dock.y, _ring_margin(measured.sheet), colours[dock.team], f"dock {dock.player}")
            for dock in docks
        ]
        domain = measured.network.domain
        return replace(drawn, title=f"{drawn.title} ({domain})", lines=[*drawn.lines, *rings], domain=domain)

    return overlay


def _line_overlay(title: str, groups: Sequence[tuple[Sequence[Line], Rgb, str]], otherwise: str) -> Overlay:
    """An overlay whose key holds the groups of lines that are not empty, or else says `otherwise`."""
    key = [(colour, label) for lines, colour, label in groups if lines] or [(style.FAINT, otherwise)]
    return Overlay(title, key, lines=[line for lines, _, _ in groups for line in lines])


def _ring(x: float, y: float, radius: float, colour: Rgb, label: str = "") -> Line:
    """It begins at the bottom, so that the label is at the top."""
    angles = np.linspace(0, 2 * np.pi, 33)
    return Line([(x + radius * math.sin(angle), y + radius * math.cos(angle)) for angle in angles], colour, label)


def _ring_margin(sheet: Sheet) -> float:
    """In cells: enough to clear a pin's symbol when the whole map is in view."""
    return max(max(sheet.shape) / 40, 2)


def _gap_line(gap: Gap, colour: Rgb) -> Line:
    return Line([gap.a, gap.middle, gap.b], colour, f"{gap.width:.0f}")


@_travel_overlay
def _reach(measured: Measurements) -> Overlay:
    network = measured.network
    noun = "dock" if measured.from_docks else "start"
    origins = measured.sheet.objects_of(DOCK) if measured.from_docks else measured.starts
    reached = network.reach(origins)
    by_all = reached if len({network.land_of(pin) for pin in origins}) == 1 else np.zeros_like(reached)
    areas = [
        (by_all, YES, f"every {noun}"),
        (reached & ~by_all, CAUTION, f"some {noun}s"),
        (network.open_cells & ~reached, NO, f"no {noun}"),
    ]
    return _wash_overlay("Reach", areas)


@_travel_overlay
def _territory(measured: Measurements) -> Overlay:
    teams = measured.balance.teams
    owners = measured.network.territory(list(teams.values()))
    colours = style.team_colours(measured.sheet)
    # Each cell's place in the key: a team's, then the tied cells, and last those that nobody reaches.
    tied = len(teams)
    places = np.select([owners != NOBODY, measured.network.reach(measured.starts)], [owners, tied], tied + 1)
    rows = [*((colours[team], f"team {team}") for team in teams), (style.WHITE, "tied")]
    fills = [*(colour for colour, _ in rows), style.SHADOW]
    wash = np.array([(*fill, TERRITORY_OPACITY) for fill in fills], np.uint8)[places]
    cells = np.bincount(places.ravel(), minlength=tied + 1)
    key = [(colour, f"{label}: {count} cells") for (colour, label), count in zip(rows, cells, strict=False)]
    if tied > MAX_TEAMS_IN_KEY:
        extremes = {"most": cells[:tied].argmax(), "least": cells[:tied].argmin()}
        key = [*((rows[i][0], f"{word}: {cells[i]}, {rows[i][1]}") for word, i in extremes.items()), key[tied]]
    return Overlay("First there", [*key, (style.RULE, "nobody gets here")], wash)


@_travel_overlay
def _routes(measured: Measurements) -> Overlay:
    to_enemies: dict[frozenset[object], Line] = {}
    to_resources = []
    for start, travel in zip(measured.starts, measured.to_resources, strict=True):
        for enemy in measured.nearest_enemies(start, 3 if len(measured.starts) <= 4 else 2):
            line = Line(measured.route(start, enemy), style.WHITE, f"{measured.to_enemies[start][enemy]:.0f}")
            to_enemies.setdefault(frozenset((start, enemy)), line)
        if np.isfinite(travel).any():
            to_resources.append(Line(measured.route(start, measured.resources[travel.argmin()]), OIL_ROUTE))
    groups = [
        (list(to_enemies.values()), style.WHITE, "to enemies, in cells"),
        (to_resources, OIL_ROUTE, f"to the nearest {resource_name(measured.sheet)}"),
    ]
    return _line_overlay("Routes", groups, "no route to an enemy")


@_travel_overlay
def _chokes(measured: Measurements) -> Overlay:
    fronts = [measured.front(start, enemy) for start in measured.starts for enemy in measured.nearest_enemies(start, 1)]
    lanes = distinct_gaps((gap for front in fronts for gap in front.wall), measured.symmetry, measured.sheet.shape)
    others = [
        gap
        for gap in measured.chokes
        if all(math.dist(gap.middle, lane.middle) > CHOKE_SPACING_CELLS for lane in lanes)
    ]
    groups = [
        ([_gap_line(gap, NO) for gap in lanes], NO, "lane to the nearest foe"),
        ([_gap_line(gap, CAUTION) for gap in others], CAUTION, "other choke"),
    ]
    return _line_overlay("Choke widths", groups, "none: the way is open" if fronts else "no route to an enemy")


@_travel_overlay
def _expansions(measured: Measurements) -> Overlay:
    sheet = measured.sheet
    visits = [ranked for own in measured.visits.values() for ranked in enumerate(own)]
    by_rank: list[list[Line]] = [[] for _ in RANK_COLOURS]
    overlooked = np.zeros(sheet.shape, bool)
    for rank, visit in visits:
        by_rank[rank].append(Line(visit.route, RANK_COLOURS[rank]))
    for index, expansion in enumerate(measured.expansions):
        claims = ((rank, visit.travel) for rank, visit in visits if visit.expansion == index)
        rank, travel = min(claims, default=(-1, 0))
        x = expansion.x
        y = expansion.y
        members = [measured.resources[member] for member in expansion.members]
        radius = max(math.dist((x, y), (item.x, item.y)) for item in members) + _ring_margin(sheet)
        by_rank[rank].append(_ring(x, y, radius, RANK_COLOURS[rank], f"{travel:.0f}" if rank >= 0 else ""))
        if expansion.overlooked:
            overlooked |= sheet.radius_mask([Item(x=x, y=y)], radius)
    ways_in = distinct_gaps((gap for _, visit in visits for gap in visit.entrances), measured.symmetry, sheet.shape)
    labels = [*(f"{rank}, with its travel" for rank in RANKS), "other"]
    groups = [
        *zip(by_rank, RANK_COLOURS, labels, strict=True),
        ([_gap_line(gap, NO) for gap in ways_in], NO, "way in, with its width"),
    ]
    drawn = _line_overlay("Expansions", groups, "the map has no resources")
    # Nearer expansions are drawn last, since the routes to further ones often begin along theirs.
    drawn = replace(drawn, lines=drawn.lines[::-1])
    if not overlooked.any():
        return drawn
    shade = _wash_overlay("", [(overlooked, OVERLOOKED, "under higher ground")], opacity=170)
    return replace(drawn, key=[*drawn.key, *shade.key], wash=shade.wash)


def _height(measured: Measurements) -> Overlay:
    sheet = measured.sheet
    land = ~sheet.water & ~sheet.barricaded
    low, high = (sheet.heights[land].min(), sheet.heights[land].max()) if land.any() else (0, 0)
    shares = np.arange(len(HEIGHT_COLOURS)) / len(HEIGHT_COLOURS)
    floors = np.unique(low + (high - low) * shares**HEIGHT_BAND_EXPONENT)
    bands = [
        (land & (sheet.heights >= floor), colour, f"from {floor:.0f} m")
        for floor, colour in zip(floors, HEIGHT_COLOURS, strict=False)
    ]
    return _wash_overlay("Height", bands, opacity=215)


def _buildable(measured: Measurements) -> Overlay:
    sheet = measured.sheet
    return _wash_overlay(
        "Building", [(sheet.buildable, YES, "buildable"), (sheet.drivable & ~sheet.buildable, NO, "drivable only")]
    )


OVERLAYS: dict[str, Callable[[Measurements], Overlay]] = {
    "reach": _reach,
    "territory": _territory,
    "routes": _routes,
    "chokes": _chokes,
    "height": _height,
    "buildable": _buildable,
    "expansions": _expansions,
}
