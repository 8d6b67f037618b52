"""What a set of matches says of each start, and of the map."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from maptools.grid.arrays import Floats
from maptools.playtest.events import Match, PlayerRecord
from maptools.playtest.mishaps import find_mishaps
from maptools.playtest.significance import (
    ALPHA,
    Estimate,
    bound_shares,
    count_matches_needed,
    estimate_mean,
    estimate_rate,
    find_p_values,
)
from maptools.rules.findings import Finding, Report, Ring, Severity
from maptools.sheet.model import Sheet
from maptools.sheet.records import Start

# Power varies so little in short matches that a cell more of travel would otherwise be an error.
MIN_POWER_LEAD = 0.05


@dataclass(frozen=True)
class StartResult:
    """One start over all matches. A win is its team's. `power` is extracted from oil, in a match.

    `contact_seconds` is over the `contacts` matches in which it met an enemy, and None if there were none.
    """

    player: int
    team: int | str
    wins: int
    win_rate: Estimate
    power: Estimate
    contacts: int
    contact_seconds: Estimate | None
    units_lost: int

    def to_json(self) -> dict[str, Any]:
        def interval(estimate: Estimate | None, digits: int) -> list[float] | None:
            if estimate is None or estimate.low is None or estimate.high is None:
                return None
            return [round(estimate.low, digits), round(estimate.high, digits)]

        return {
            "player": self.player,
            "team": self.team,
            "wins": self.wins,
            "winRateInterval": interval(self.win_rate, 3),
            "power": round(self.power.value, 1),
            "powerInterval": interval(self.power, 1),
            "contacts": self.contacts,
            "contactSeconds": self.contact_seconds and round(self.contact_seconds.value, 1),
            "contactSecondsInterval": interval(self.contact_seconds, 1),
            "unitsLost": self.units_lost,
        }


@dataclass(frozen=True)
class Results:
    """`p_value` is the chance that a fair map gives as large a lead.

    `max_power_lead` (0.2 is 20% over the other teams' mean) and `max_win_rate` are the most that any team may truly
    have, at 95% confidence. The first is None if these matches set no limit.
    """

    starts: tuple[StartResult, ...]
    undecided: int
    p_value: float
    max_power_lead: float | None
    max_win_rate: float
    conclusion: str
    report: Report

    def to_json(self) -> dict[str, Any]:
        return {
            "starts": [start.to_json() for start in self.starts],
            "undecided": self.undecided,
            "pValue": round(self.p_value, 4),
            "maxPowerLead": self.max_power_lead and round(self.max_power_lead, 3),
            "maxWinRate": round(self.max_win_rate, 3),
            "conclusion": self.conclusion,
        }


def score_teams(sheet: Sheet, matches: Sequence[Match]) -> tuple[Floats, Floats]:
    """Wins and shares of all the power extracted, both [match, team]. A team wins by being the last one standing."""
    members = np.array([[start.team == team for team in sheet.teams] for start in sheet.starts], float)
    standing = np.array([[player.standing for player in match.players] for match in matches]) @ members > 0
    power = np.array([[player.power for player in match.players] for match in matches]) @ members
    power[power.sum(axis=1) == 0] = 1
    wins = standing & (standing.sum(axis=1, keepdims=True) == 1)
    return wins.astype(float), power / power.sum(axis=1, keepdims=True)


def summarise_matches(sheet: Sheet, matches: Sequence[Match]) -> Results:
    """Teams are compared, not allies, whose starts may differ by design. The matches must be whole rounds."""
    teams = list(sheet.teams)
    count = len(matches)
    wins, shares = score_teams(sheet, matches)
    rotations = np.array([match.rotation for match in matches])
    p_values = find_p_values(np.stack([wins, shares], axis=-1), rotations)
    team_wins = wins.sum(axis=0)
    power_leads = _lead_over_others(shares.mean(axis=0))
    starts = [
        _summarise_start(start, int(team_wins[teams.index(start.team)]), [match.players[index] for match in matches])
        for index, start in enumerate(sheet.starts)
    ]
    lead_limit = _lead_over_others(bound_shares(shares, rotations)).max() if count > 2 else np.inf
    max_power_lead = float(lead_limit) if np.isfinite(lead_limit) else None
    max_win_rate = estimate_rate(int(team_wins.max()), count).high or 1
    p_value = float(p_values.min())
    findings = find_mishaps(sheet, matches)

    needed = count_matches_needed(len(teams))
    counted = p_values.copy()  # [team, wins or power]
    counted[abs(power_leads) < MIN_POWER_LEAD, 1] = 1
    if counted.min() <= ALPHA:
        index = min(range(len(teams)), key=lambda team: (counted[team].min(), -power_leads[team]))
        findings.insert(0, _unfair_finding(sheet, teams[index], wins, power_leads[index]))
        conclusion = f"Team {teams[index]} has a lead that is beyond chance."
    elif count < needed:
        conclusion = f"Any lead could have been missed: it takes {needed} matches to tell one from chance."
    else:
        conclusion = (
            "No lead is beyond chance."
            if p_value > ALPHA
            else f"The only lead beyond chance is in power, and is under {MIN_POWER_LEAD:.0%}, which does not count."
        )
        in_power = "any lead" if max_power_lead is None else f"a lead of up to {max_power_lead:.0%}"
        in_wins = f"a team that wins up to {max_win_rate:.0%} of matches" if wins.any() else "any lead in wins"
        conclusion += f" These matches could have missed {in_power} in power, or {in_wins}."
    return Results(
        tuple(sorted(starts, key=lambda start: start.player)),
        count - int(wins.sum()),
        p_value,
        max_power_lead,
        max_win_rate if wins.any() else 1,
        conclusion,
        Report(tuple(findings)),
    )


def _lead_over_others(shares: Floats) -> Floats:
    """How far each share is over the mean of the others, as a fraction of that mean. Infinite for the whole."""
    with np.errstate(divide="ignore"):
        return np.asarray(shares * (len(shares) - 1) / np.maximum(1 - shares, 0) - 1)


def _summarise_start(start: Start, wins: int, records: Sequence[PlayerRecord]) -> StartResult:
    contacts = [record.contact_seconds for record in records if record.contact_seconds is not None]
    return StartResult(
        start.player,
        start.team,
        wins,
        estimate_rate(wins, len(records)),
        estimate_mean([record.power for record in records]),
        len(contacts),
        estimate_mean(contacts) if contacts else None,
        sum(len(record.deaths) for record in records),
    )


def _unfair_finding(sheet: Sheet, team: int | str, wins: Floats, power_lead: float) -> Finding:
    starts = sheet.teams[team]
    won = f"won {wins[:, list(sheet.teams).index(team)].sum():.0f} of {len(wins)} matches and " if wins.any() else ""
    others = "the other team" if len(sheet.teams) == 2 else "the other teams' mean"
    power = (
        f"{abs(power_lead):.0%} {'more' if power_lead >= 0 else 'less'} power than {others}"
        if np.isfinite(power_lead)
        else "all the power"
    )
    places = ", ".join(f"start {start.player} at cell ({start.x:g}, {start.y:g})" for start in starts)
    message = (
        f"Team {team} ({places}) {won}extracted {power}. Chance does not explain that. "
        "Even out the oil and the ways to it; `analyse` shows where the teams differ."
    )
    cells = tuple(cell for start in starts for cell in sheet.cells_under(start))
    severity = Severity.NOTE if sheet.has_unequal_starts else Severity.ERROR
    return Finding("unfair-in-play", severity, message, cells, tuple(Ring(s.x, s.y, 0) for s in starts))
