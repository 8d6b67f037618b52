"""Matches in the real game."""

import numpy as np
import pytest

from maptools.playtest.engine import find_engine
from maptools.playtest.mishaps import find_mishaps
from maptools.playtest.runner import play_matches
from maptools.playtest.seating import rotate_seats
from maptools.playtest.skirmish import Skirmish
from tests.kit import program, run_json, sheet_of, stroked
from tests.playtest.kit import crowd, duel, with_teams, written


@pytest.fixture
def engine():
    program("warzone2100"), program("unshare")
    found = find_engine()
    assert found.isolation, "games are only run in a network namespace"
    return found


@pytest.mark.usefixtures("engine")
def test_six_oil_against_two_is_unfair():
    """Nobody fights in the first minutes, so power hardly varies, and the richer start leads in every match."""
    result = run_json("playtest", written(duel(6, 2)), "--matches", 8, "--minutes", 4, status=1)
    rich, poor = result["starts"]
    assert [finding["rule"] for finding in result["findings"]] == ["unfair-in-play"]
    assert result["findings"][0]["message"].startswith(f"Team {rich['team']} ")
    assert rich["powerInterval"][0] > 1.2 * poor["powerInterval"][1] > 0


def test_allies_keep_the_peace_and_a_player_with_no_room_is_reported(engine):
    """Starts 1 and 2 are allies. Start 3, their enemy, has an islet far away with room for no factory."""
    ground = [("w", 70, 0, 127, 63), ("g", 116, 10, 119, 13), ("O", 6, 20), ("O", 6, 44)]
    sheet = with_teams(stroked(np.full((64, 128), "g"), *ground, ("S", 12, 22), ("S", 12, 42), ("S", 118, 12)), "aab")
    [match], remarks = play_matches(engine, Skirmish(sheet, 600), rotate_seats(sheet, 4)[-1:], 1)
    assert not remarks
    assert all(ally.power and ally.units_built and ally.derricks and ally.standing for ally in match.players[:2])
    assert not any(player.deaths for player in match.players[:2])
    stuck = [finding.cells for finding in find_mishaps(sheet, [match]) if finding.rule == "stuck-in-play"]
    assert ((118, 12),) in stuck


def test_a_match_is_fought_until_a_player_is_out(engine):
    """The east's start is on a causeway too narrow for a factory."""
    ground = [("w", 30, 0, 63, 63), ("g", 30, 30, 54, 31), ("O", 6, 24), ("O", 6, 36), ("O", 9, 22)]
    sheet = with_teams(stroked(np.full((64, 64), "g"), *ground, ("S", 12, 30), ("S", 51, 31)), "ab")
    [match], _ = play_matches(engine, Skirmish(sheet, 3600), rotate_seats(sheet, 2)[1:], 1)
    rich, poor = match.players
    assert (rich.standing, poor.standing) == (True, False)
    assert 0 < rich.contact_seconds == poor.contact_seconds < match.seconds < 3600
    assert poor.deaths


def test_ten_players_each_get_their_own_start_and_their_own_power(engine):
    sheet = crowd("abcdefghij")
    [match], _ = play_matches(engine, Skirmish(sheet, 240), rotate_seats(sheet, 10)[7:8], 1)
    assert [player for player in match.players if not player.power] == []
    for start, player in zip(sheet.starts, match.players, strict=True):
        assert (start.x - 4, start.y + 6) in player.derricks


@pytest.mark.parametrize(("bases", "scavengers"), [("none", True), ("advanced", False)])
def test_the_lobby_keeps_or_takes_the_derricks_and_the_scavengers(engine, bases, scavengers):
    """Each start has a derrick far away, and a truck among the scavengers' bunkers."""
    objects = [
        {"type": "Derrick", "player": 1, "at": [6, 58], "mirror": True},
        {"type": "PillBox1", "player": "neutral", "at": [26, 6], "to": [26, 10], "mirror": True},
    ]
    units = [{"type": "Truck", "player": 1, "at": [24, 8], "mirror": True}]
    painted = stroked(np.full((64, 32), "g"), ("S", 10, 30), ("O", 6, 24))
    sheet = sheet_of(painted, mirror="x", game="warzone2100", objects=objects, units=units)
    skirmish = Skirmish(sheet, 30, bases, scavengers=scavengers)
    [match], remarks = play_matches(engine, skirmish, rotate_seats(sheet, 2)[1:], 1)
    assert not remarks
    for player, derrick in zip(match.players, [(6, 58), (57, 58)], strict=True):
        assert (derrick in player.derricks) == (bases == "advanced")
        assert bool(player.deaths) == scavengers
        assert player.contact_seconds is None
