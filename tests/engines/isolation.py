"""Running a game with no network: the installed release, or the one that `fetch-releases` unpacked."""

import json
import os
import subprocess
from pathlib import Path

from tests.kit import program

TIMEOUT_S = 600
RELEASES = Path(folder, "root").resolve() if (folder := os.environ.get("MAPTOOLS_RELEASES")) else None
# Where a game sees them. Root plays as nobody, who cannot enter root's home.
MOUNTED = Path("/srv")


def game_program(name):
    """The words that start a game's program. An unpacked one runs with its own loader and libraries."""
    if RELEASES is None:
        return [program(name)]
    libraries = [*RELEASES.glob("usr/lib/*-linux-gnu*"), RELEASES / "usr/lib/games/0ad"]
    libraries += [*libraries[0].glob("pulseaudio"), *libraries[0].glob("libproxy")]
    loader = next(libraries[0].glob("ld-linux*"))
    binary = max(RELEASES.glob(f"usr/games/{name}*"))  # NAME.real, where NAME is a wrapper
    loader, binary, *libraries = (MOUNTED / path.relative_to(RELEASES) for path in (loader, binary, *libraries))
    return [loader, "--library-path", os.pathsep.join(map(str, libraries)), binary]


def game_data(name, folder):
    """The folder of data that belongs to the program."""
    return (RELEASES / "usr" if RELEASES else Path(program(name)).resolve().parent.parent) / "share/games" / folder


def isolated(*command):
    """The command in a network namespace of its own, since games know lobby and update hosts.

    The games look for their data in /usr/share, so an unpacked one sees its own there, in a private mount namespace.
    """
    words = [program("unshare"), "-n" if os.geteuid() == 0 else "-cn"]
    if RELEASES:
        words += ["--mount", *["--keep-caps"] * (os.geteuid() != 0)]
        words += ["sh", "-c", f'mount --bind "$0" {MOUNTED} && mount --bind "$0/usr/share" /usr/share && exec "$@"']
        words += [RELEASES]
    return [*map(str, words), *map(str, command)]


def log_of(command, home):
    """Everything that a command prints. It must succeed."""
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "LC_ALL": "C.UTF-8"}
    timed = [program("timeout"), "--kill-after=10", str(TIMEOUT_S), *command]
    done = subprocess.run(timed, env=environment, cwd=home, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    log = done.stdout.decode(errors="replace")
    assert done.returncode == 0, "\n".join(line for line in log.splitlines() if "PROBE " not in line)[-3000:]
    return log


def probe_values(log):
    """What a probe script printed, each line as `PROBE key json`: a list of values for each key."""
    values = {}
    for line in log.splitlines():
        if "PROBE " in line:
            key, _, value = line.partition("PROBE ")[2].partition(" ")
            values.setdefault(key, []).append(json.loads(value))
    return values
