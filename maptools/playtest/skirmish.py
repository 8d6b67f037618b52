"""The files that make the game play one match by itself."""

import json
from pathlib import Path

from maptools.export.bundle import Request
from maptools.export.targets import warzone2100
from maptools.playtest.seating import Seating, order_slots, orient_map, rotate_seats
from maptools.sheet.model import Sheet

PROBE = Path(__file__).with_name("probe.js")
COMPUTER_PLAYER = "multiplay/skirmish/semperfi.js"
ARGUMENTS = ("--headless", "--autogame", "--nosound", "--skirmish=match.json")
LOBBY_BASES = {"none": 1, "basic": 2, "advanced": 3}
# Medium power, and fixed teams that share research.
_RULES = {"version": 2, "powerLevel": 1, "alliances": 2, "difficulty": "Medium"}
_CONFIG = "[General]\nupnp=0\nautosaveEnabled=false\ndisableReplayRecord=true\n"


def _export(sheet: Sheet) -> bytes:
    archive = warzone2100.make(Request(sheet, "map.wz", "")).files["map.wz"]
    assert isinstance(archive, bytes)
    return archive


class Skirmish:
    """A map, exported both ways up, with a limit on the game time of its matches, and the lobby's settings."""

    def __init__(self, sheet: Sheet, seconds: int, bases: str = "basic", *, scavengers: bool = False) -> None:
        self.sheet = sheet
        self.seconds = seconds
        self._rules = _RULES | {"bases": LOBBY_BASES[bases], "scavengers": int(scavengers)}
        transforms = {seating.transform for seating in rotate_seats(sheet, 1)}
        self._archives = {transform: _export(orient_map(sheet, transform)) for transform in transforms}

    def files(self, seating: Seating) -> dict[str, bytes]:
        """The contents of the game's configuration folder, by their paths in it."""
        positions = order_slots(self.sheet, seating.transform)
        teams = list(self.sheet.teams)
        match = {
            "challenge": {"map": warzone2100.level_name(self.sheet), "maxPlayers": len(positions), **self._rules},
            "scripts": {"rules": "probe.js", "extra": "seat0.js"},
        }
        for seat, start in enumerate(seating.starts):
            match[f"player_{seat}"] = {
                "position": positions.index(start),
                "team": (teams.index(start.team) - seating.rotation) % len(teams),
                "difficulty": "Medium",
                "ai": COMPUTER_PLAYER,
            }
        return {
            "config": _CONFIG.encode(),
            "maps/map.wz": self._archives[seating.transform],
            "tests/match.json": json.dumps(match).encode(),
            "tests/probe.js": PROBE.read_bytes(),
            "tests/limit.json": json.dumps({"seconds": self.seconds}).encode(),
            # The game gives seat 0 no computer player, but it runs the extra script as that seat.
            "tests/seat0.js": f'include("{COMPUTER_PLAYER}");\n'.encode(),
        }
