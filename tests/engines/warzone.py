"""Playing an exported map in Warzone 2100."""

import io
import json
import re
import zipfile
from pathlib import Path

from tests.engines.isolation import game_data, game_program, isolated, log_of, probe_values

PROBE = Path(__file__).with_name("warzone_probe.js")
LOBBY_PROBE = PROBE.with_name("warzone_lobby_probe.js")
IDLE, COMPUTER = "multiplay/skirmish/idle.js", "multiplay/skirmish/semperfi.js"


def skirmish_command(archive, home, script, ai=IDLE, **lobby):
    """Set up a skirmish with a script of ours, and return the words that start it.

    `archive` is a `.wz`, or the name and the number of players of a map that the game ships.
    """
    if isinstance(archive, bytes):
        with zipfile.ZipFile(io.BytesIO(archive)) as files:
            level = files.read(next(name for name in files.namelist() if name.endswith(".lev"))).decode()
        name, players = re.search(r"^level (\S+)\nplayers (\d+)", level, re.MULTILINE).groups()
    else:
        name, players = archive
    rules = {"bases": 2, "powerLevel": 1, "scavengers": "false", "difficulty": "Medium", "version": 2}
    game = {"challenge": {"map": name, "maxPlayers": int(players), **rules, **lobby}, "scripts": {"extra": "probe.js"}}
    for player in range(int(players)):
        game[f"player_{player}"] = {"team": player, "difficulty": "Medium", "ai": ai}
    contents = {
        **({"maps/exported.wz": archive} if isinstance(archive, bytes) else {}),
        "tests/probe.json": json.dumps(game).encode(),
        "tests/probe.js": script.encode(),
        IDLE: b"function eventStartLevel() {}\n",
        "multiplay/skirmish/idle.json": b'{"AI": {"js": "idle.js", "name": "Idle", "tip": ""}}',
    }
    for path, data in contents.items():
        (home / path).parent.mkdir(parents=True, exist_ok=True)
        (home / path).write_bytes(data)
    folders = [f"--configdir={home}", f"--datadir={game_data('warzone2100', 'warzone2100')}"]
    return [*game_program("warzone2100"), *folders, "--nosound", "--skirmish=probe.json"]


def play(archive, home, patience_s, stops=(), breach_s=None, probe=PROBE, **lobby):
    """What the probe saw, once its truck has arrived or `patience_s` of game time has passed."""
    settings = {"PATIENCE_MS": round(patience_s * 1000), "STOPS": stops, "BREACH_MS": breach_s and breach_s * 1000}
    script = "".join(f"const {name} = {json.dumps(value)};\n" for name, value in settings.items()) + probe.read_text()
    command = skirmish_command(archive, home, script, COMPUTER if probe is LOBBY_PROBE else IDLE, **lobby)
    log = log_of(isolated(*command, "--headless", "--autogame"), home)
    complaints = re.findall(r"^(?:error|fatal).*", log, re.MULTILINE)
    assert not complaints, complaints[:10]
    return probe_values(log)
