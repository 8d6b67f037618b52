"""Playtest: a map that is on the disk is played in Warzone 2100."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from maptools.errors import InputError, error_context, unknown
from maptools.export.targets.warzone2100.objects import ENGINE
from maptools.jobs.draw import require_picture_path, write_picture
from maptools.jobs.export import stops_export
from maptools.jobs.load import load
from maptools.playtest.engine import find_engine
from maptools.playtest.events import Match
from maptools.playtest.picture import make_deaths_overlay
from maptools.playtest.results import Results, summarise_matches
from maptools.playtest.runner import Progress, count_cores, play_matches
from maptools.playtest.seating import rotate_seats
from maptools.playtest.skirmish import LOBBY_BASES, Skirmish
from maptools.render.schematic import draw_schematic
from maptools.rules.findings import Report
from maptools.rules.ruler import for_engine, judge
from maptools.sheet.model import Sheet

MAX_MATCHES = 1000
MAX_MINUTES = 240
MAX_JOBS = 1000


@dataclass(frozen=True)
class Playtest:
    """What play showed. A map that breaks a rule is not played: the report is then the ruler's, with no `results`."""

    sheet: Sheet
    report: Report
    results: Results | None = None
    matches: tuple[Match, ...] = ()
    remarks: tuple[str, ...] = ()
    schematic_path: Path | None = None

    def to_json(self) -> dict[str, Any]:
        return {
            **self.report.to_json(),
            "matches": len(self.matches),
            **(self.results.to_json() if self.results else {"starts": []}),
            "engineVersion": self.matches[0].version if self.matches else None,
            "remarks": self.remarks,
            "schematic": self.schematic_path and str(self.schematic_path),
        }


def run_playtest(
    path: Path | str,
    *,
    matches: int = 20,
    minutes: int = 30,
    bases: str = "basic",
    scavengers: bool = False,
    engine: Path | str | None = None,
    jobs: int | None = None,
    output: Path | str | None = None,
    schematic: bool = True,
    force: bool = False,
    progress: Progress | None = None,
) -> Playtest:
    """Have Warzone 2100's computer player fight itself on a sheet, a painting or a map file.

    `matches` is rounded up to whole rounds of seatings, and each lasts at most `minutes` of game time. `jobs` games run
    at once, one for each core unless given. `bases` and `scavengers` are as in the game's lobby. The schematic shows
    where units died.
    """
    jobs = count_cores() if jobs is None else jobs
    limits = {"matches": (matches, MAX_MATCHES), "minutes": (minutes, MAX_MINUTES), "jobs": (jobs, MAX_JOBS)}
    for name, (value, most) in limits.items():
        if not isinstance(value, int) or not 1 <= value <= most:
            raise InputError(f"--{name} must be a whole number from 1 to {most}, and is {value!r}")
    if bases.lower() not in LOBBY_BASES:
        raise unknown("setting of --bases", bases, LOBBY_BASES)
    game = find_engine(engine)
    source = Path(path)
    loaded = load(source)
    sheet = loaded.sheet
    with error_context(source):
        report = judge(for_engine(sheet, ENGINE))
        if stops_export(report):
            return Playtest(sheet, report)
        skirmish = Skirmish(sheet, minutes * 60, bases.lower(), scavengers=scavengers)
        if len(sheet.teams) < 2:
            raise InputError("every start is on one team, so there is nobody to fight")
    inputs = loaded.inputs
    picture = Path(output or loaded.sheet_path.with_suffix(".playtest.png")) if schematic else None
    if picture:  # refused now, and not after the matches
        require_picture_path(picture, inputs, force=force)

    seatings = rotate_seats(sheet, matches)
    played, remarks = play_matches(game, skirmish, seatings, jobs, progress)
    results = summarise_matches(sheet, played)
    if len(seatings) != matches:
        remarks.append(f"Played {len(seatings)} matches, not {matches}, so that every team had every seat as often.")
    if not game.isolation:
        remarks.append("This system gives no network namespace, so the game was not kept off the network.")
    if picture:
        image = draw_schematic(sheet, results.report, make_deaths_overlay(sheet, played))
        try:
            write_picture(image, picture, inputs, force=force)
        except InputError as error:  # the matches took too long to be thrown away for this
            remarks.append(f"The schematic was not written. {error}")
            picture = None
    return Playtest(sheet, results.report, results, tuple(played), tuple(remarks), picture)
