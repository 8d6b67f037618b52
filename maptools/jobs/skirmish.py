"""A skirmish designed on a painting in memory, for `mend`, `import` and the studio."""

from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from maptools.errors import InputError
from maptools.movement.network import Network
from maptools.movement.travel_table import TravelTable
from maptools.options import Options
from maptools.options.kinds import Teams
from maptools.project.conversion import Conversion
from maptools.repaint.players import Skirmish, add_players
from maptools.repaint.resources import oil_shortfall
from maptools.repaint.search import Mender
from maptools.repaint.strokes import StrokedCanvas
from maptools.repaint.trial import Trial
from maptools.rules.findings import Report, Severity
from maptools.sheet.model import Sheet

NO_ROOM = "There is no room for {} starts: each needs level ground, well away from the others."


def design_skirmish(
    trial: Trial, conversion: Conversion, players: int, oil: int | None = None, mender: Mender | None = None
) -> Trial:
    """The trial with this many starts and `oil` resources for each, its lands joined, and all else mended.

    The teams are those of the conversion's options. Players are numbered so that allies are neighbours, and
    `with_player_places(options, result.sheet)` keeps those numbers. With no room and no teams, it has fewer starts.
    """
    has_teams = bool(conversion.options.teams)
    trial = before_teams(trial, conversion, players)
    mender = mender or Mender(trial)

    def canvas_for(places: list[list[int]]) -> StrokedCanvas:
        return _canvas_with(trial, conversion, player_places=places) if has_teams else trial.canvas

    skirmish = Skirmish(players, oil, _teams_of(conversion.options, players), canvas_for)
    seated = add_players(trial, skirmish, mender)
    if has_teams and len(seated.sheet.starts) < players:  # the painting could not be converted with these teams
        raise InputError(NO_ROOM.format(players))
    return mender.mend_all(seated)


def before_teams(trial: Trial, conversion: Conversion, players: int) -> Trial:
    """The trial with no teams, if it lacks some of the players that they name."""
    if not conversion.options.teams:
        return trial
    teamless = replace(trial, canvas=_canvas_with(trial, conversion, teams=None))
    return trial if len(teamless.sheet.starts) == players else teamless


def shortfalls(sheet: Sheet, players: int, oil: int | None) -> list[str]:
    """A line for each thing that was asked for and found no room."""
    if len(sheet.starts) < players:
        return [NO_ROOM.format(players)]
    lines = oil_shortfall(sheet, oil)
    if len(sheet.teams) < players and not allies_are_neighbours(sheet):
        lines.append("A start has an enemy as near as one of its allies. Another mirror, or a larger map, may help.")
    return lines


def allies_are_neighbours(sheet: Sheet) -> bool:
    """Whether no start can drive to an enemy as soon as to its furthest ally."""
    travel = TravelTable(Network(sheet.without_bases().cleared()), sheet.starts, sheet.starts).cells
    allied = np.array([[one.team == other.team for other in sheet.starts] for one in sheet.starts])
    to_ally = np.where(allied, travel, 0).max(axis=1)
    to_enemy = np.where(allied, np.inf, travel).min(axis=1)
    return bool(((to_ally < to_enemy) | np.isinf(to_enemy)).all())


def with_unfairness_warned(report: Report) -> Report:
    """The report on a designed layout. That was meant to be even, so what is a note on other maps is a warning."""
    return report.with_severity(Severity.WARNING, lambda each: each.rule == "unfair" and each.severity is Severity.NOTE)


def _canvas_with(trial: Trial, conversion: Conversion, **options: Any) -> StrokedCanvas:
    changed = replace(conversion, options=conversion.options.updated(**options))
    return trial.canvas._replace(to_sheet=changed.sheet_as_painted)


def _teams_of(options: Options, players: int) -> Teams:
    """The teams that are given, or else those that the map will have: a mirror's two sides, or each for itself."""
    everyone = tuple(range(1, players + 1))
    if isinstance(options.teams, tuple):
        if tuple(sorted(chain(*options.teams))) != everyone:
            raise InputError(f"with {players} players, `teams` must name each of the players 1 to {players}")
        return options.teams
    if options.mirror_mode.copies == 2 and not options.ffa:
        return everyone[: players // 2], everyone[players // 2 :]
    return tuple((player,) for player in everyone)
