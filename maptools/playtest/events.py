"""The game's log, read into the record of a match. probe.js writes the events; power is from the game's own table."""

import math
import re
from collections import deque

import msgspec
from msgspec import Struct, field

from maptools.grid.arrays import Cell
from maptools.playtest.seating import Seating
from maptools.sheet.model import Sheet

MARK = "MAPTOOLS "
KEPT_LINES = 4
MAX_QUOTED_LETTERS = 200
MAX_SEAT_ERROR_CELLS = 1.5  # the game puts a start on a whole tile
# "# | Player Name | Extrct Pwr | ...". The game prints this table every few seconds, and once more as it quits.
_TABLE_ROW = re.compile(r"\s*(\d+) \|[^|]*\|\s*(\d+) \|")


class PlayerRecord(Struct):
    """What the computer player at one start did in one match. Places are cells of the sheet."""

    power: int = 0  # extracted from oil
    standing: bool = True
    contact_seconds: float | None = None  # when it first hit an enemy or was hit by one
    units_built: int = 0
    range_cells: int = 0  # the furthest that a unit went from the start, in a straight line
    derricks: list[Cell] = field(default_factory=list)
    deaths: list[Cell] = field(default_factory=list)


class Match(Struct):
    """One match. `players` is in the order of the sheet's starts, and `rotation` is that of its `Seating`."""

    rotation: int
    players: list[PlayerRecord]
    seconds: float = 0
    version: str = ""


class MatchError(Exception):
    """The game did not play a match to its end. The message says what it did instead."""


class _Event(Struct, tag=True):
    seconds: float


class Began(_Event):
    version: str
    size: Cell
    starts: list[Cell]


class Tick(_Event):
    ranges: list[int]


class Contact(_Event):
    seat: int


class UnitBuilt(_Event):
    seat: int


class DerrickBuilt(_Event):
    seat: int
    tile: Cell


class UnitLost(_Event):
    seat: int
    tile: Cell


class Ended(_Event):
    standing: list[int]


_DECODER = msgspec.json.Decoder(Began | Tick | Contact | UnitBuilt | DerrickBuilt | UnitLost | Ended)


class MatchReader:
    """Takes a log line by line. `match` is the record so far."""

    def __init__(self, sheet: Sheet, seating: Seating) -> None:
        self.match = Match(seating.rotation, [PlayerRecord() for _ in sheet.starts])
        self._sheet = sheet
        self._seating = seating
        self._seats = {seat: self.match.players[sheet.starts.index(start)] for seat, start in enumerate(seating.starts)}
        self._border = 0, 0
        self._ended = False
        self._scored = set[int]()
        self._last_lines = deque[str](maxlen=KEPT_LINES)
        self._errors: list[str] = []

    def read(self, line: str) -> None:
        row = _TABLE_ROW.match(line)
        try:
            if MARK in line:
                self._apply(_DECODER.decode(line.partition(MARK)[2]))
            elif not row:
                self._keep_for_excerpt(line)
            elif self._ended:
                seat, power = map(int, row.groups())
                self._seats[seat].power = power
                self._scored.add(seat)
        except (ValueError, KeyError, msgspec.DecodeError) as error:
            raise MatchError(f"wrote a line that cannot be read, {line.strip()[:MAX_QUOTED_LETTERS]!r}") from error

    def _keep_for_excerpt(self, line: str) -> None:
        words = "".join(filter(str.isprintable, line)).split()
        text = " ".join(words)[:MAX_QUOTED_LETTERS]
        if text:
            self._last_lines.append(text)
        if text.startswith(("error", "fatal")) and len(self._errors) < KEPT_LINES:
            self._errors.append(text)

    @property
    def is_complete(self) -> bool:
        """Whether the match has ended, and every seat's final power is known."""
        return len(self._scored) == len(self._seats)

    @property
    def excerpt(self) -> list[str]:
        """The lines that are likeliest to say why a match failed."""
        return self._errors or list(self._last_lines)

    def _apply(self, event: _Event) -> None:
        self.match.seconds = max(self.match.seconds, event.seconds)
        match event:
            case Began(version=version, size=(width, height), starts=starts):
                self.match.version = version
                self._border = (width - self._sheet.width) // 2, (height - self._sheet.height) // 2
                self._require_seated(starts)
            case Tick(ranges=ranges):
                for player, cells in zip(self._seats.values(), ranges, strict=True):
                    player.range_cells = max(player.range_cells, cells)
            case Contact(seat=seat):
                self._seats[seat].contact_seconds = event.seconds
            case UnitBuilt(seat=seat):
                self._seats[seat].units_built += 1
            case DerrickBuilt(seat=seat, tile=tile):
                self._seats[seat].derricks.append(self._cell(tile))
            case UnitLost(seat=seat, tile=tile):
                self._seats[seat].deaths.append(self._cell(tile))
            case Ended(standing=standing):
                self._ended = True
                for seat, player in self._seats.items():
                    player.standing = seat in standing

    def _require_seated(self, tiles: list[Cell]) -> None:
        """A game that loaded another map, or ignored the seating, would credit results to the wrong starts."""
        wanted = [(start.x, start.y) for start in self._seating.starts]
        errors = map(math.dist, map(self._cell, tiles), wanted)
        if len(tiles) != len(wanted) or max(errors) > MAX_SEAT_ERROR_CELLS:
            raise MatchError("did not put the players at the map's starts")

    def _cell(self, tile: Cell) -> Cell:
        """The export's border counts as the nearest cell of the map."""
        x = min(max(tile[0] - self._border[0], 0), self._sheet.width - 1)
        y = min(max(tile[1] - self._border[1], 0), self._sheet.height - 1)
        return self._seating.transform.inverse.point(x, y, self._sheet.shape)
