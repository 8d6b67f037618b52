"""The command, with a script in place of the game."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from maptools.errors import InputError
from maptools.jobs.playtest import run_playtest
from maptools.playtest import engine as engines
from maptools.playtest import runner
from maptools.playtest.picture import make_deaths_overlay
from tests.kit import ROOT, meadow, program, run, run_json, saved
from tests.playtest.kit import EAST, WEST, crowd, duel, written

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="processes are watched through /proc")


class FakeEngine:
    def __init__(self, folder, monkeypatch):
        self.path, self.notes, self._monkeypatch = (
            folder / "a game" / "bin" / "warzone2100",
            folder / "notes",
            monkeypatch,
        )
        self.path.parent.mkdir(parents=True)
        self.notes.mkdir()
        self.path.write_text(f'#!/bin/sh\nexec "{sys.executable}" -IS "{ROOT}/tests/playtest/fake_engine.py" "$@"\n')
        self.path.chmod(0o755)
        monkeypatch.setenv("FAKE_NOTES", str(self.notes))
        self.plan("play")

    def plan(self, actions):
        self._monkeypatch.setenv("FAKE_PLAN", actions)

    @property
    def calls(self):
        return [json.loads(path.read_text()) for path in self.notes.glob("*.json")]

    @property
    def children(self):
        return [int(path.stem) for path in self.notes.glob("*.child")]

    def is_gone(self):
        pids = [call["pid"] for call in self.calls] + self.children
        return not any(map(is_running, pids)) and not any(Path(call["folder"]).exists() for call in self.calls)


@pytest.fixture
def fake(tmp_path, monkeypatch):
    return FakeEngine(tmp_path, monkeypatch)


def is_running(pid):
    """A zombie is not."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_lopsided_map_is_an_error_with_figures_for_each_start(fake):
    result = run_json("playtest", written(duel(6, 2)), "--matches", 8, "--engine", fake.path, status=1)
    assert [(start["player"], start["wins"], start["power"]) for start in result["starts"]] == [
        (1, 8, 5700),
        (2, 0, 1900),
    ]
    assert result["starts"][0]["contactSeconds"] == 200
    [finding] = result["findings"]
    assert (finding["rule"], finding["severity"], finding["cells"]) == ("unfair-in-play", "error", [list(WEST)])
    assert "won 8 of 8 matches and extracted 199% more power" in finding["message"]
    assert result["pValue"] == pytest.approx(2 / 70, abs=0.005)
    assert Image.open(result["schematic"]).width > 1000


def test_a_painting_is_built_and_a_weak_seat_is_no_lead(fake):
    text = run("playtest", saved(meadow()), "--matches", 7, "--engine", fake.path.parent.parent).stdout
    assert text.startswith("No lead is beyond chance")
    assert "(" not in text
    assert "could have missed" in text
    assert "Played 8 matches, not 7" in text
    assert "3:20" in text
    assert {path.name for path in Path().glob("map*")} == {"map.png", "map.playtest.png"}


def test_intervals_are_for_those_who_ask(fake):
    text = run("playtest", written(duel(3, 1)), "--matches", 8, "--engine", fake.path, "--intervals", status=1).stdout
    assert text.startswith("Team 1 has a lead that is beyond chance.\nerror unfair-in-play")
    assert "100% (" in text
    assert "on a fair map is 0.0" in text


def test_places_are_cells_of_the_map_whichever_way_up_it_was_played(fake):
    sheet = duel(3, 1)
    done = run_playtest(written(sheet), matches=2, engine=fake.path, schematic=False)
    for match in done.matches:
        assert [player.deaths for player in match.players] == [[WEST], [EAST]]
        assert {cell for player in match.players for cell in player.derricks} == {(o.x, o.y) for o in sheet.objects}
    opacity = make_deaths_overlay(sheet, done.matches).wash[..., 3]
    assert np.argwhere(opacity[:, :32]).mean(axis=0).tolist() == list(WEST[::-1])
    assert "it takes 8 matches" in done.results.conclusion


def test_ten_players_in_two_teams_share_their_wins(fake):
    sheet = crowd("ababababab", oil=[1, 1, 1, 3, 1, 1, 1, 1, 1, 1])
    done = run_playtest(written(sheet), matches=10, engine=fake.path, schematic=False)
    assert [start.wins for start in done.results.starts] == [0, 10] * 5
    assert [start.power.value for start in done.results.starts] == [990] * 3 + [2970] + [990] * 6
    assert done.report.errors[0].message.startswith("Team b ")


def test_games_run_side_by_side_each_with_its_own_folder_and_network(fake, monkeypatch):
    program("unshare")
    fake.plan("meet")
    monkeypatch.setattr("maptools.jobs.playtest.count_cores", lambda: 2)
    steps = []
    done = run_playtest(
        written(duel(2, 2)), matches=2, engine=fake.path, schematic=False, progress=lambda *step: steps.append(step)
    )
    assert not done.remarks
    assert len({call["network"] for call in fake.calls} | {str(Path("/proc/self/ns/net").readlink())}) == 3
    assert len({call["folder"] for call in fake.calls}) == 2
    assert all(call["home"] == call["folder"] for call in fake.calls)
    assert steps == sorted(steps)
    assert steps[-1] == (2, 2)
    assert fake.is_gone()


def test_a_system_without_namespaces_is_told_so(fake, monkeypatch):
    monkeypatch.setenv("PATH", str(fake.path.parent))
    assert engines.find_engine() == engines.Engine(fake.path, ())
    done = run_playtest(written(duel(2, 2)), matches=2, engine=fake.path, schematic=False)
    assert "not kept off the network" in done.remarks[0]


def test_a_file_that_appears_during_play_is_kept_and_so_are_the_results(fake):
    mine = Path("map.playtest.png")
    done = run_playtest(written(duel(2, 2)), matches=2, engine=fake.path, progress=lambda *_: mine.write_text("mine"))
    assert (mine.read_text(), done.schematic_path, len(done.matches)) == ("mine", None, 2)
    assert "not written" in done.remarks[-1]


@pytest.mark.parametrize(("action", "reason"), [("crash", "quit with status 3"), ("hang", "hung")])
def test_a_failed_match_is_played_again(action, reason, fake, monkeypatch):
    fake.plan(f"play {action} play")

    def hurry(*_):  # so that a slow machine ends no other game
        monkeypatch.setattr(runner, "STALL_SECONDS", 1 if any(map(is_running, fake.children)) else 60)

    done = run_playtest(written(duel(2, 2)), matches=2, jobs=1, engine=fake.path, schematic=False, progress=hurry)
    assert [match.rotation for match in done.matches] == [0, 1]
    assert done.remarks[0].startswith(f"Match 2 was played again, as the game {reason}")
    wait_until(fake.is_gone)


@pytest.mark.parametrize(
    ("action", "said"),
    [
        ("crash", "the map is on fire"),
        ("garble", "cannot be read"),
        ("misseat", "did not put the players at the map's starts"),
        ("no-table", "before it gave the match's result"),
    ],
)
def test_a_match_that_fails_twice_ends_the_run_and_every_game(action, said, fake):
    fake.plan(f"hang {action}")
    result = run("playtest", written(duel(2, 2)), "--jobs", 2, "--engine", fake.path, status=2)
    assert said in result.stderr
    assert "\x1b" not in result.stderr
    wait_until(fake.is_gone)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_leaves_no_game_and_no_folder(how, fake):
    fake.plan("hang")
    words = [sys.executable, "-m", "maptools", "playtest", written(duel(2, 2)), "--jobs", "2", "--engine", fake.path]
    with subprocess.Popen(words, stderr=subprocess.PIPE, start_new_session=True) as command:
        try:
            wait_until(lambda: len(fake.children) == 2)
            assert not fake.is_gone()
        finally:
            os.killpg(command.pid, how)
        assert b"Traceback" not in command.stderr.read()
    assert command.returncode != 0
    wait_until(fake.is_gone)


@pytest.mark.parametrize(
    ("strokes", "rule"),
    [
        ([("w", 38, 0, 41, 63)], "start-unreachable"),
        ([("m", 38, 0, 41, 29), ("m", 38, 31, 41, 63), ("O", 39, 30)], "pin-walled-in"),  # only in Warzone 2100
    ],
)
def test_a_map_with_errors_is_not_played(strokes, rule, fake):
    result = run_json("playtest", saved(meadow(*strokes)), "--engine", fake.path, status=1)
    assert (result["findings"][0]["rule"], result["starts"], fake.calls) == (rule, [], [])


@pytest.mark.parametrize(
    ("teams", "words", "said"),
    [
        ("ab", ["--matches", 0], "--matches must be"),
        ("ab", ["--minutes", 1000], "--minutes must be"),
        ("ab", ["--jobs", -1], "--jobs must be"),
        ("ab", ["--bases", "advance"], "did you mean 'advanced'"),
        ("ab", ["--engine", "nowhere"], "wz2100.net"),
        ("ab", ["--engine", "notes"], "not Warzone 2100's program"),
        ("ab", ["-o", "deaths.jpg"], "must end in .png"),
        ("ab", ["-o", "mine.png"], "never replaces it"),
        ("aa", [], "nobody to fight"),
        ("abcdefghijk", [], "10"),
    ],
)
def test_an_unusable_call_is_refused_before_any_match(teams, words, said, fake):
    Image.new("RGB", (4, 4)).save("mine.png")
    assert said in run("playtest", written(crowd(teams)), "--engine", fake.path, *words, status=2).stderr
    assert not fake.calls


def test_a_file_that_cannot_be_run_is_named(fake):
    fake.path.write_bytes(b"#!/no/such/shell\n")
    assert str(fake.path) in run("playtest", written(duel(2, 2)), "--engine", fake.path, status=2).stderr


@pytest.mark.parametrize(
    ("system", "place"),
    [
        ("darwin", "Applications/Warzone 2100.app/Contents/MacOS/Warzone 2100"),
        ("win32", "Warzone 2100-4.5.5/bin/warzone2100.exe"),
    ],
)
def test_the_game_is_found_where_its_installer_puts_it(system, place, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(engines.shutil, "which", lambda name: None)
        patch.setenv("HOME", str(tmp_path))
        patch.setenv("PROGRAMFILES", str(tmp_path))
        patch.setattr(sys, "platform", system)
        with pytest.raises(InputError, match=r"not found; it is free, from https://wz2100\.net"):
            engines.find_engine()
        (tmp_path / place).parent.mkdir(parents=True)
        (tmp_path / place).touch(0o755)
        assert engines.find_engine().program == tmp_path / place


@pytest.mark.parametrize("given", [None, "games", "games/warzone2100", "link"])
def test_debians_script_that_drops_arguments_is_passed_over(given, monkeypatch):
    games = Path("games").resolve()
    games.mkdir()
    for name in ("warzone2100", "warzone2100.real"):
        (games / name).touch(0o755)
    Path("link").symlink_to(games / "warzone2100")
    monkeypatch.setenv("PATH", str(games))
    assert engines.find_engine(given).program == games / "warzone2100.real"
