"""Prints how well the measures predict play, on the maps of `playtest_maps`, for docs/reference/measuring.md.

python -m benchmarks.playtest_prediction [--matches N] [--jobs N] [--keep FILE]
"""

import argparse
import math
from collections import defaultdict
from pathlib import Path

import msgspec
import numpy as np
from scipy import stats

from benchmarks.playtest_maps import START, make_maps
from maptools import Sheet, analyse, judge
from maptools.playtest.engine import find_engine
from maptools.playtest.events import Match
from maptools.playtest.results import score_teams, summarise_matches
from maptools.playtest.runner import count_cores, play_matches
from maptools.playtest.seating import rotate_seats
from maptools.playtest.significance import estimate_mean
from maptools.playtest.skirmish import Skirmish

MATCH_SECONDS = 20 * 60
MEASURES = ("`resourceShare`", "Land", "Nearest oil")


class Kept(msgspec.Struct):
    map: str
    match: Match


def play(maps: dict[str, Sheet], matches: int, jobs: int, keep: Path | None) -> dict[str, list[Match]]:
    """Each map's matches. Those in the file `keep` are not played again, and new ones are added to it."""
    played = defaultdict(list)
    for kept in msgspec.json.Decoder(Kept).decode_lines(keep.read_bytes() if keep and keep.exists() else b""):
        played[kept.map].append(kept.match)
    for name, sheet in maps.items():
        seatings = rotate_seats(sheet, matches)
        if missing := seatings[len(played[name]) :]:
            new, _ = play_matches(find_engine(), Skirmish(sheet, MATCH_SECONDS), missing, jobs)
            played[name] += new
            if keep:
                with keep.open("ab") as file:
                    file.write(msgspec.json.Encoder().encode_lines([Kept(name, match) for match in new]))
        del played[name][len(seatings) :]
    return played


def compare(name: str, sheet: Sheet, matches: list[Match]) -> tuple[list[str], list[float]]:
    """A map's row, and the west's lead in each measure and then in play."""
    side = [(starts[0].x, starts[0].y) for starts in sheet.teams.values()].index(START)
    teams = analyse(sheet).teams
    west, east = teams[side], teams[1 - side]
    land, oil_lead = west.land_cells / (west.land_cells + east.land_cells), east.oil_cells - west.oil_cells
    wins, shares = score_teams(sheet, matches)
    power, results = estimate_mean(shares[:, side]), summarise_matches(sheet, matches)
    row = [
        name,
        f"{west.resource_share:.0%}",
        f"{land:.0%}",
        f"{oil_lead:+.0f}",
        next((finding.severity for finding in judge(sheet).findings if finding.rule == "unfair"), "no"),
        f"{power.value:.0%} ± {100 * (power.high - power.value):.0f}",
        f"{wins[:, side].sum():.0f} to {wins[:, 1 - side].sum():.0f}",
        f"{'no' if results.report.ok else 'yes'} (p = {results.p_value:.2g})",
    ]
    return row, [west.resource_share, land, oil_lead, power.value]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=8, help="for each map")
    parser.add_argument("--jobs", type=int, default=count_cores())
    parser.add_argument("--keep", type=Path, help="a file of matches, so that other measures can be tried on them")
    given, maps = parser.parse_args(), make_maps()
    played = play(maps, given.matches, given.jobs, given.keep)
    rows, figures = zip(*(compare(name, sheet, played[name]) for name, sheet in maps.items()), strict=True)

    heading = ("Map", *MEASURES, "`unfair`", "Power", "Wins", "`unfair-in-play`")
    print(*(f"| {' | '.join(row)} |" for row in (heading, ["---"] * len(heading), *rows)), sep="\n")
    *measures, power = np.array(figures).T
    print("\nCorrelation with the share of power:")
    for label, values in zip(MEASURES, measures, strict=True):
        found = stats.pearsonr(values, power)
        low, high = found.confidence_interval()
        print(f"{label}: {found.statistic:.2f} ({low:.2f} to {high:.2f})")
    print(f"`resourceShare` is out by {100 * math.sqrt(np.mean((measures[0] - power) ** 2)):.1f} points (RMS).")


if __name__ == "__main__":
    main()
