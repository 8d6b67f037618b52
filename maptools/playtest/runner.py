"""Playing many matches at once, and ending those that hang."""

import os
import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from time import monotonic

from maptools.errors import InputError
from maptools.playtest.engine import Engine
from maptools.playtest.events import Match, MatchError, MatchReader
from maptools.playtest.seating import Seating
from maptools.playtest.skirmish import ARGUMENTS, Skirmish

# A game has hung once its clock has stood still for this long. A limit on the whole match would end slow ones too.
STALL_SECONDS = 120.0
POLL_SECONDS = 0.25
MAX_LINE_BYTES = 1 << 16

Progress = Callable[[float, int], None]
"""Takes the number of matches played, in which one under way counts in part, and the number planned."""


class _GameProcess:
    """A running match. A thread puts each line of its log on a queue, and then an empty one."""

    def __init__(self, engine: Engine, skirmish: Skirmish, seating: Seating, lines: "_Lines") -> None:
        self.reader = MatchReader(skirmish.sheet, seating)
        self.stalled_seconds = 0.0
        self._process = engine.start(skirmish.files(seating), *ARGUMENTS)
        threading.Thread(target=self._forward, args=(lines,), daemon=True).start()

    def _forward(self, lines: "_Lines") -> None:
        assert self._process.stdout
        with self._process.stdout as log:
            while line := log.readline(MAX_LINE_BYTES):
                lines.put((self, line))
        lines.put((self, b""))

    def read(self, line: bytes) -> None:
        before = self.reader.match.seconds
        self.reader.read(line.decode(errors="replace"))
        if self.reader.match.seconds > before:
            self.stalled_seconds = 0

    def stop(self) -> int:
        """Kill the game if it still runs, and return its exit status."""
        assert self._process.stdin
        self._process.stdin.close()
        return self._process.wait()


_Lines = SimpleQueue[tuple[_GameProcess, bytes]]


def count_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def play_matches(
    engine: Engine, skirmish: Skirmish, seatings: Sequence[Seating], jobs: int, progress: Progress | None = None
) -> tuple[list[Match], list[str]]:
    """Play a match for each seating, `jobs` at a time. Returns their records in that order, and remarks.

    A match that crashes or hangs is played again, since leaving it out would favour a seat. A second failure is an
    InputError. No game is left running, however this ends.
    """
    waiting = deque(range(len(seatings)))
    lines = _Lines()
    running: dict[_GameProcess, int] = {}
    played: dict[int, Match] = {}
    failures: dict[int, str] = {}

    def fail(game: _GameProcess, reason: str) -> None:
        game.stop()
        index = running.pop(game)
        if index in failures:
            log = "".join(f"\n  {line}" for line in game.reader.excerpt)
            raise InputError(f"{engine.program}: a match failed twice; the game {reason}.{log}")
        failures[index] = f"Match {index + 1} was played again, as the game {reason}."
        waiting.appendleft(index)

    def take(game: _GameProcess, line: bytes) -> None:
        if not line:
            return fail(game, f"quit with status {game.stop()} before it gave the match's result")
        try:
            game.read(line)
        except MatchError as error:
            return fail(game, str(error))
        if game.reader.is_complete:  # the game has nothing to save, so its shutdown is not waited for
            game.stop()
            played[running.pop(game)] = game.reader.match
        return None

    try:
        while waiting or running:
            while waiting and len(running) < jobs:
                index = waiting.popleft()
                running[_GameProcess(engine, skirmish, seatings[index], lines)] = index
            began = monotonic()
            with suppress(Empty):
                game, line = lines.get(timeout=POLL_SECONDS)
                if game in running:
                    take(game, line)
            waited = min(monotonic() - began, 2 * POLL_SECONDS)  # any more was spent suspended, as by Ctrl-Z
            for game in list(running):
                game.stalled_seconds += waited
                if game.stalled_seconds > STALL_SECONDS:
                    fail(game, f"hung, and was ended after {STALL_SECONDS:g} s")
            if progress:
                under_way = sum(min(game.reader.match.seconds / skirmish.seconds, 1) for game in running)
                progress(len(played) + under_way, len(seatings))
    finally:
        for game in running:
            game.stop()
    return [played[index] for index in sorted(played)], [failures[index] for index in sorted(failures)]
