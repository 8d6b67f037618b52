"""The watcher, on real files."""

import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest
from PIL import Image

from maptools import Finding, InputError, Options, Report, read_sheet
from maptools.rules.differences import differences
from maptools.rules.findings import Severity
from maptools.watch import Recipe, watch
from tests.kit import COLOURS, letters, meadow, run, saved
from tests.studio.kit import PATIENCE_S, RIVER

SAND = ("s", 2, 2, 6, 6)


@contextmanager
def watching(blueprint="map.png", **recipe):
    """Its news. A watch that has none to give ends, and so fails the test."""
    stop = threading.Event()
    (timer := threading.Timer(PATIENCE_S, stop.set)).start()
    try:
        yield watch(blueprint, Recipe(**recipe), stop)
    finally:
        timer.cancel()


def rebuilt_with(news, letter, x=4, y=4):
    return next(n for n in news if not isinstance(n, InputError) and letters(n.outcome.sheet.paint)[y, x] == letter)


def refusal(news):
    return str(next(item for item in news if isinstance(item, InputError)))


def test_a_save_in_two_steps_is_waited_for_in_silence():
    whole = saved(meadow(SAND), "new.png").read_bytes()
    with watching(saved(meadow())) as news:
        next(news)
        Path("map.png").write_bytes(whole[:80])
        threading.Timer(0.1, Path("map.png").write_bytes, [whole]).start()
        assert letters(next(news).outcome.sheet.paint)[4, 4] == "s"


def test_a_blueprint_that_stays_away_is_reported_and_its_return_is_seen():
    Path("art").mkdir()
    with watching(saved(meadow(), "art/map.png"), output=Path("map.json")) as news:
        next(news)
        shutil.rmtree("art")
        assert "map.png" in refusal(news)
        Path("art").mkdir()
        saved(meadow(SAND), "new.png").rename("art/map.png")
        rebuilt_with(news, "s")
    assert letters(read_sheet("map.json").paint)[4, 4] == "s"


def test_the_palette_its_stamps_and_the_rules_are_watched_too():
    Path("rules.toml").write_text("")
    Path("key.toml").write_text('extends = "default"')
    options = Options(palette="key.toml", rules="rules.toml")
    with watching(saved(meadow(RIVER, ("V", 20, 50))), options=options) as news:
        assert not next(news).outcome.report.ok
        Path("rules.toml").write_text('[severities]\nstart-unreachable = "off"')
        next(item for item in news if not isinstance(item, InputError) and item.outcome.report.ok)
        Path("key.toml").write_text('extends = "default"\n[stamps]\nvillage = {colour = "#9900bb", file = "in/a.png"}')
        assert "no picture" in refusal(news)
        Path("in").mkdir()
        for letter in "sn":
            Image.new("RGB", (3, 3), COLOURS[letter]).save("in/a.png")
            rebuilt_with(news, letter, 20, 50)


@pytest.mark.parametrize("force", [False, True])
def test_a_sheet_edited_meanwhile_is_kept(force):
    if force:
        Path("map.json").write_text("{}")
    with watching(saved(meadow()), force=force) as news:
        assert next(news).outcome.sheet_path
        Path("map.json").write_text(edit := Path("map.json").read_text().replace('"name": "map"', '"name": "Mine"'))
        saved(meadow(SAND))
        assert "edited" in refusal(news)
    assert Path("map.json").read_text() == edit


def test_with_build_it_writes_what_build_does():
    with watching(saved(meadow()), build=True, options=Options(seed="fern")) as news:
        next(news)
    run("build", "map.png", "--seed", "fern", "-o", "again/map.json")
    assert Path("map.json").read_bytes() == Path("again/map.json").read_bytes()


def test_what_no_save_could_mend_is_exit_2():
    assert "gone.png" in run("watch", "gone.png", status=2).output
    assert "--build" in run("watch", saved(meadow()), "--seed", "fern", status=2).output
    Path("map.json").write_text("{}")
    assert "--force" in run("watch", "map.png", status=2).output


def test_a_fault_that_is_being_worked_at_is_left_and_not_new():
    def fault(words, *cells):
        return Finding("bridge-size", Severity.ERROR, words, cells)

    near, far = fault("1 wide", (5, 5)), fault("9 wide", (50, 5))
    wider, other = fault("2 wide", (5, 5), (5, 6)), fault("7 wide", (20, 20))
    assert differences(Report((near, far)), Report((other, wider))) == ([other], [far], [wider])
    assert differences(Report((far,)), Report((near,), {"bridge-size": 3})).mended == []


@contextmanager
def command(*words):
    words = [sys.executable, "-m", "maptools", "watch", *words]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        (timer := threading.Timer(PATIENCE_S, process.kill)).start()
        try:
            yield process
        finally:
            timer.cancel()
            process.kill()


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
def test_the_command_says_what_changed_and_stops_cleanly():
    def says(start):
        return any(" ".join(line.split()).startswith(start) for line in process.stdout)

    with command(saved(meadow(RIVER))) as process:
        assert says("new error start-unreachable")
        saved(meadow(RIVER, SAND))
        assert says("left error start-unreachable")
        assert not Path("map.json").exists()
        saved(meadow())
        assert says("mended start-unreachable")
        assert says("no faults; wrote map.json")
        process.send_signal(signal.SIGINT)
        assert (process.communicate()[1], process.returncode) == ("", 0)


def test_json_is_one_line_a_rebuild():
    with command(saved(meadow(RIVER)), "--json") as process:
        first = json.loads(process.stdout.readline())
    assert (first["ok"], first["new"], first["mended"]) == (False, first["findings"], [])


def test_a_map_file_is_followed_from_the_moment_that_it_appears():
    with watching(saved(meadow())) as news:
        next(news)
        Path("map.map.toml").write_text('biome = "dessert"')
        assert "`biome`" in refusal(news)
        saved(meadow(SAND), "other.png")
        Path("map.map.toml").write_text('biome = "desert"')
        assert rebuilt_with(news, "g").outcome.sheet.biome == "desert"
    Path("winter.map.toml").write_text('painting = "map.png"')
    with watching("winter.map.toml") as news:
        next(news)
        Path("winter.map.toml").write_text('painting = "other.png"')
        rebuilt_with(news, "s")
        saved(meadow(("d", 4, 4)), "other.png")
        assert rebuilt_with(news, "d").outcome.sheet_path == Path("other.json")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such names")
@pytest.mark.parametrize("name", [b"caf\xe9/map.png", b"art/caf\xe9.png"])
def test_a_name_that_is_not_utf_8_is_watched(name):
    (path := Path(os.fsdecode(name))).parent.mkdir()
    with watching(saved(meadow(), path)) as news:
        next(news)
        for letter in "sd":
            threading.Timer(0.1, saved, [meadow((letter, 4, 4)), path]).start()
            assert rebuilt_with(news, letter).outcome.sheet_path
