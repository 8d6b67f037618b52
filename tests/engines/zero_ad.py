"""Playing an exported map in 0 A.D."""

import json
import os
import pwd
import re
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.engines.isolation import game_program, isolated, log_of, probe_values
from tests.kit import program

PROBE = Path(__file__).with_name("zero_ad_probe.js")
MATCH = Path(__file__).with_name("zero_ad_match.js")
CIVILISATIONS = ("athen", "rome", "gaul", "pers", "cart", "kush", "mace", "brit")


@contextmanager
def installed(files, civilisations=CIVILISATIONS, shipped_map=None):
    """A scratch home that holds a mod, and the words that start its map. The game refuses root, so nobody plays."""
    with tempfile.TemporaryDirectory() as folder:
        home, as_user = Path(folder), []
        for name, data in files.items():
            path = home / ".local/share/0ad/mods/exported" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        if os.geteuid() == 0:
            user = pwd.getpwnam("nobody")
            for path in (home, *home.rglob("*")):
                os.chown(path, user.pw_uid, user.pw_gid)
            as_user = [program("setpriv"), f"--reuid={user.pw_uid}", f"--regid={user.pw_gid}", "--clear-groups"]
        stem = next(Path(name).stem for name in files if name.endswith(".pmp"))
        players = files[f"maps/skirmishes/{stem}.xml"].count(b"default_civil_centre")
        seats = [f"-autostart-civ={number}:{civ}" for number, civ in enumerate(civilisations[:players], 1)]
        start = [
            "-mod=public",
            "-mod=exported",
            f"-autostart=skirmishes/{shipped_map or stem}",
            "-autostart-disable-replay",
        ]
        yield home, [*as_user, *game_program("pyrogenesis"), *start, *seats]


def play(files, side_cells, patience_s, breach_s=None, civilisations=CIVILISATIONS):
    """What the probe saw, once a walker and a ram have arrived or `patience_s` of game time has passed."""
    settings = {"SIDE": side_cells, "PATIENCE_MS": round(patience_s * 1000), "BREACH_MS": breach_s and breach_s * 1000}
    return _run(files, PROBE, settings, civilisations)


def watch_match(files, minutes):
    """Where every dock, ship and walker was seen, with the game's computer player in the first seat."""
    hardest = "-autostart-ai=1:petra", "-autostart-aidiff=1:5"
    return _run(files, MATCH, {"PATIENCE_MS": minutes * 60_000}, CIVILISATIONS, *hardest)


def _run(files, probe, settings, civilisations, *options):
    script = "".join(f"const {name} = {json.dumps(value)};\n" for name, value in settings.items()) + probe.read_text()
    with installed(files | {"maps/scripts/NonVisualTrigger.js": script.encode()}, civilisations) as (home, command):
        log = log_of(isolated(*command, *options, "-autostart-nonvisual"), home)
    complaints = re.findall(r"^(?:ERROR|WARNING).*", log, re.MULTILINE)
    assert not complaints, complaints[:10]
    return probe_values(log)
