"""A skirmish designed on a painting in memory, for `mend`, `import` and the studio."""

from dataclasses import replace
from itertools import chain

from maptools.errors import InputError
from maptools.options.kinds import Teams
from maptools.painting.read import Reading
from maptools.project.conversion import Conversion
from maptools.repaint.players import add_players
from maptools.repaint.search import Mender
from maptools.repaint.trial import Trial
from maptools.sheet.model import Sheet

NO_ROOM = "There is no room for {} starts: each needs level ground, well away from the others."


def design_skirmish(
    trial: Trial, conversion: Conversion, players: int, oil: int | None = None, mender: Mender | None = None
) -> Trial:
    """The trial with this many starts and `oil` resources for each, its lands joined, and all else mended.

    The teams are those of the conversion's options. Players are numbered so that allies are neighbours, and
    `with_player_places(options, result.sheet)` keeps those numbers. With no room and no teams, it has fewer starts.
    """
    teams = _teams_of(conversion, players)
    trial = before_teams(trial, conversion, players)
    mender = mender or Mender(trial)
    trial = add_players(trial, players, teams, mender)
    if teams and len(trial.sheet.starts) < players:  # the painting could not be converted with these teams
        raise InputError(NO_ROOM.format(players))
    return mender.mend_all(trial)


def before_teams(trial: Trial, conversion: Conversion, players: int) -> Trial:
    """The trial with no teams until it has all the players that they name."""
    if not _teams_of(conversion, players):
        return trial
    without_teams = replace(conversion, options=conversion.options.updated(teams=None))

    def to_sheet(reading: Reading) -> Sheet:
        sheet = without_teams.sheet_as_painted(reading)
        return conversion.sheet_as_painted(reading) if len(sheet.starts) == players else sheet

    return replace(trial, canvas=trial.canvas._replace(to_sheet=to_sheet))


def _teams_of(conversion: Conversion, players: int) -> Teams:
    teams = conversion.options.teams
    if not isinstance(teams, tuple):
        return ()
    if sorted(chain(*teams)) != list(range(1, players + 1)):
        raise InputError(f"with {players} players, `teams` must name each of the players 1 to {players}")
    return teams
