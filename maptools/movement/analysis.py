"""A map in numbers: travel, territory, expansions, chokes and fairness.

Travel is in cells, weighed by cost. A figure is None where there is no way, or nothing to measure.
"""

import math
from collections.abc import Iterable, Sequence
from statistics import fmean

import numpy as np

from maptools.game.model import DOCK
from maptools.grid.arrays import Floats
from maptools.grid.gaps import Gap
from maptools.grid.mirror import EXACT_MIRRORS, Mirror
from maptools.movement.balance import Team
from maptools.movement.expansions import building_room, slope_degrees, spacings
from maptools.movement.fairness import land_reached_first, spread_percent
from maptools.movement.measurements import RANKS, SAFE_LEAD, Measurements
from maptools.movement.network import Network
from maptools.movement.ships import largest_ships
from maptools.movement.travel_table import TravelTable
from maptools.sheet.model import Sheet
from maptools.sheet.records import Record, Start
from maptools.wording import plural


class Choke(Record, frozen=True):
    x: float
    y: float
    width_cells: float
    ends: tuple[tuple[int, int], tuple[int, int]]


class StartFigures(Record, frozen=True):
    player: int
    team: Team
    x: float
    y: float
    rush_cells: float | None
    cleared_rush_cells: float | None
    oil_cells: float | None
    land_cells: int
    buildable_cells: int
    clear_cells: int
    travel_to_enemies: dict[int, float | None]


class RankedExpansion(Record, frozen=True):
    """A start's first, second or third. `expansion` is an index into `Analysis.expansions`."""

    player: int
    rank: int
    expansion: int
    travel_cells: float
    entrance_cells: float | None
    entrances: list[Choke]


class TeamFigures(Record, frozen=True):
    team: Team
    players: list[int]
    rush_cells: float | None
    cleared_rush_cells: float | None
    oil_cells: float | None
    land_cells: int
    buildable_cells: int
    clear_cells: int
    safe_pins: int
    resource_share: float | None
    resource_share_by_type: dict[str, float | None]
    expansions: list[RankedExpansion]


class PinFigures(Record, frozen=True):
    """The last four figures are for resources only. `expansion` is an index into `Analysis.expansions`."""

    type: str
    x: float
    y: float
    status: str
    team: Team | None
    travel_by_player: dict[int, float | None]
    travel_by_team: dict[str, float | None]
    buildable_cells: int | None = None
    slope_degrees: float | None = None
    spacing_cells: float | None = None
    expansion: int | None = None


class ExpansionFigures(Record, frozen=True):
    x: float
    y: float
    resources: int
    value: float
    overlooked: bool
    travel_by_player: dict[int, float | None]


class FrontFigures(Record, frozen=True):
    players: tuple[int, int]
    travel_cells: float | None
    lanes: int
    wall: list[Choke]


class Analysis(Record, frozen=True):
    domain: str
    measured_from: str
    remarks: list[str]
    passable_share: float
    water_share: float
    starts: list[StartFigures]
    teams: list[TeamFigures]
    spread_percent: dict[str, float | None]
    pins: list[PinFigures]
    expansions: list[ExpansionFigures]
    fronts: list[FrontFigures]
    chokes: list[Choke]
    largest_ship: str | None
    symmetry: str
    symmetry_nearness: dict[str, float]


def analyse(sheet: Sheet, domain: str = "ground") -> Analysis:
    """Every figure of a map, for one mover. Barricades are shut, and ships are measured from the docks."""
    return summarise(Measurements(sheet, domain))


def summarise(measured: Measurements) -> Analysis:
    sheet = measured.sheet
    network = measured.network
    starts = _start_figures(measured)
    pins = _pin_figures(measured)
    teams = _team_figures(measured, starts, pins)
    ships = set(largest_ships(sheet).values())
    return Analysis(
        domain=network.domain,
        measured_from="docks" if measured.from_docks else "starts",
        remarks=_remarks(measured),
        passable_share=round(float(network.open_cells.mean()), 4),
        water_share=round(float(sheet.water.mean()), 4),
        starts=starts,
        teams=teams,
        spread_percent={name: _spread(figures) for name, figures in team_measures(teams).items()},
        pins=pins,
        expansions=_expansion_figures(measured),
        fronts=_front_figures(measured),
        chokes=[_choke(gap) for gap in measured.chokes],
        largest_ship=next((ship.removeprefix("ship:") for ship in reversed(sheet.game.ships) if ship in ships), None),
        symmetry=sheet.mirror_of_all.value,
        symmetry_nearness=symmetry_nearness(sheet),
    )


def symmetry_nearness(sheet: Sheet) -> dict[str, float]:
    """For each mode that the map's shape allows, how far its blocked cells and their images overlap: 1 is exact."""
    blocked = ~sheet.drivable
    nearness = {}
    for mirror in EXACT_MIRRORS:
        if mirror is Mirror.NONE or not mirror.fits(sheet.shape):
            continue
        images = [transform.grid(blocked) for transform in mirror.transforms[1:]]
        overlaps = ((blocked & image).sum() / (blocked | image).sum() if blocked.any() else 1 for image in images)
        nearness[mirror.value] = round(fmean(overlaps), 3)
    return nearness


def _rounded(travel: float) -> float | None:
    return round(float(travel), 2) if math.isfinite(travel) else None


def _share(shares: Floats, row: int) -> float | None:
    return round(float(shares[row]), 4) if shares.any() else None


def least_of(travels: Iterable[float | None]) -> float | None:
    return min((travel for travel in travels if travel is not None), default=None)


def _remarks(measured: Measurements) -> list[str]:
    if measured.nothing_to_measure:
        return [f"Nothing to measure for {measured.network.domain}: {measured.nothing_to_measure}."]
    teams = measured.balance.teams
    remarks = [f"Team {team} has no dock." for team in measured.sheet.teams if team not in teams]
    left_out = len(measured.sheet.objects_of(DOCK)) - len(measured.starts)
    if measured.from_docks and left_out:
        remarks.append(f"Left out: {plural(left_out, 'dock')} that no one team drives to first.")
    if len(teams) > 1 and not any(map(measured.nearest_enemies, measured.starts)):
        remarks.append(f"No route joins two enemies ({measured.network.domain}).")
    if len(teams) > 1 and measured.sheet.mirror_of_all.slack_cells and measured.balance.is_even_by_mirror:
        remarks.append("The wedges are painted alike. The gaps come only from turning them on a square grid.")
    return remarks


def _by_player(starts: Sequence[Start], travels: Iterable[float]) -> dict[int, float | None]:
    return {start.player: _rounded(travel) for start, travel in zip(starts, travels, strict=True)}


def _start_figures(measured: Measurements) -> list[StartFigures]:
    starts = measured.starts
    if len(measured.balance.teams) == len(starts):
        land = measured.balance.land
    else:
        land = land_reached_first(measured.network, [[start] for start in starts])
    cleared = measured.table.cells
    if measured.sheet.obstructed.any():
        cleared = TravelTable(Network(measured.sheet.cleared(), measured.network.domain), starts, starts).cells
    figures = []
    for row, start in enumerate(starts):
        enemies = _by_player(list(measured.to_enemies[start]), measured.to_enemies[start].values())
        is_enemy = np.flatnonzero([other.team != start.team for other in starts])
        buildable, clear = measured.base_room(start)
        figures.append(
            StartFigures(
                player=start.player,
                team=start.team,
                x=start.x,
                y=start.y,
                rush_cells=least_of(enemies.values()),
                cleared_rush_cells=_rounded(cleared[row, is_enemy].min(initial=np.inf)),
                oil_cells=_rounded(measured.to_resources[row].min(initial=np.inf)),
                land_cells=int(land[row]),
                buildable_cells=buildable,
                clear_cells=clear,
                travel_to_enemies=enemies,
            )
        )
    return figures


def _team_figures(measured: Measurements, starts: list[StartFigures], pins: list[PinFigures]) -> list[TeamFigures]:
    balance = measured.balance
    shares = balance.shares()
    types = [item.type for item in balance.resources]
    by_type = {name: balance.shares(np.array(types) == name) for name in dict.fromkeys(types)}
    figures = []
    for row, (team, members) in enumerate(balance.teams.items()):
        own = [start for start in starts if start.team == team]
        figures.append(
            TeamFigures(
                team=team,
                players=[start.player for start in own],
                rush_cells=least_of(start.rush_cells for start in own),
                cleared_rush_cells=least_of(start.cleared_rush_cells for start in own),
                oil_cells=_rounded(balance.nearest_travel[row]),
                land_cells=int(balance.land[row]),
                buildable_cells=sum(start.buildable_cells for start in own),
                clear_cells=sum(start.clear_cells for start in own),
                safe_pins=sum(pin.team == team for pin in pins),
                resource_share=_share(shares, row),
                resource_share_by_type={name: _share(own_type, row) for name, own_type in by_type.items()},
                expansions=[ranked for start in members for ranked in _ranked_expansions(measured, start)],
            )
        )
    return figures


def _ranked_expansions(measured: Measurements, start: Start) -> list[RankedExpansion]:
    return [
        RankedExpansion(
            player=start.player,
            rank=rank,
            expansion=visit.expansion,
            travel_cells=round(visit.travel, 2),
            entrance_cells=round(math.fsum(gap.width for gap in visit.entrances), 1) or None,
            entrances=[_choke(gap) for gap in visit.entrances],
        )
        for rank, visit in enumerate(measured.visits[start], 1)
    ]


def _pin_figures(measured: Measurements) -> list[PinFigures]:
    sheet = measured.sheet
    teams = list(measured.balance.teams)
    from_teams = measured.balance.by_team(measured.to_objectives)
    spacing = dict(zip(measured.resources, spacings(measured.resources).tolist(), strict=True))
    expansion_of = {
        measured.resources[member]: index
        for index, expansion in enumerate(measured.expansions)
        for member in expansion.members
    }
    figures = []
    for column, pin in enumerate(sheet.objectives):
        travel = from_teams[:, column]
        status = _pin_status(travel)
        is_resource = pin in spacing
        figures.append(
            PinFigures(
                type=pin.type,
                x=pin.x,
                y=pin.y,
                status=status,
                team=teams[travel.argmin()] if status == "safe" else None,
                travel_by_player=_by_player(measured.starts, measured.to_objectives[:, column]),
                travel_by_team={str(team): _rounded(cells) for team, cells in zip(teams, travel, strict=True)},
                buildable_cells=building_room(measured.ground, pin) if is_resource else None,
                slope_degrees=slope_degrees(sheet, pin) if is_resource else None,
                spacing_cells=_rounded(spacing[pin]) if is_resource else None,
                expansion=expansion_of.get(pin),
            )
        )
    return figures


def _pin_status(from_teams: Floats) -> str:
    first, second, *_ = sorted([*from_teams, math.inf, math.inf])
    if math.isinf(first):
        return "unreachable"
    return "safe" if second >= SAFE_LEAD * first else "contested"


def _expansion_figures(measured: Measurements) -> list[ExpansionFigures]:
    return [
        ExpansionFigures(
            x=round(expansion.x, 2),
            y=round(expansion.y, 2),
            resources=len(expansion.members),
            value=math.fsum(measured.balance.values[expansion.members]),
            overlooked=expansion.overlooked,
            travel_by_player=_by_player(measured.starts, travels),
        )
        for expansion, travels in zip(measured.expansions, measured.to_expansions.T.tolist(), strict=True)
    ]


def team_measures(teams: list[TeamFigures]) -> dict[str, list[float | None]]:
    """Each team's figure in every measure by which they are compared."""
    measures: dict[str, list[float | None]] = {
        "rush": [team.rush_cells for team in teams],
        "oil": [team.oil_cells for team in teams],
        "land": [team.land_cells for team in teams],
        "buildable": [team.buildable_cells for team in teams],
        "resources": [team.resource_share for team in teams],
    }
    for rank, name in enumerate(RANKS, 1):
        travels = [[own.travel_cells for own in team.expansions if own.rank == rank] for team in teams]
        measures[f"{name}Expansion"] = [fmean(some) if some else None for some in travels]
    return measures


def _spread(figures: list[float | None]) -> float | None:
    """In percent; None if there is nothing to compare. A team with no figure has no way there."""
    if len(figures) < 2 or not any(figures):
        return None
    return round(spread_percent(math.inf if figure is None else figure for figure in figures), 1)


def _front_figures(measured: Measurements) -> list[FrontFigures]:
    figures: dict[tuple[int, int], FrontFigures] = {}
    for start in measured.starts:
        for enemy in measured.nearest_enemies(start):
            players = min(start.player, enemy.player), max(start.player, enemy.player)
            front = measured.front(start, enemy)
            travel = _rounded(measured.to_enemies[start][enemy])
            figures.setdefault(players, FrontFigures(players, travel, front.lanes, [_choke(gap) for gap in front.wall]))
    return [figures[players] for players in sorted(figures)]


def _choke(gap: Gap) -> Choke:
    return Choke(*gap.middle, round(gap.width, 1), (gap.a, gap.b))
