"""Running a game where it can reach nothing."""

import json
import os
import subprocess

from tests.kit import program

PATIENCE_S = 600


def isolated(*command):
    """The command in a network namespace of its own, since games know lobby and update hosts."""
    return [program("unshare"), "-n" if os.geteuid() == 0 else "-cn", *map(str, command)]


def log_of(command, home):
    """Everything that a command prints. It must succeed."""
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "LC_ALL": "C.UTF-8"}
    timed = [program("timeout"), "--kill-after=10", str(PATIENCE_S), *command]
    done = subprocess.run(timed, env=environment, cwd=home, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    log = done.stdout.decode(errors="replace")
    assert done.returncode == 0, "\n".join(line for line in log.splitlines() if "PROBE " not in line)[-3000:]
    return log


def told(log):
    """What a probe script printed, each line as `PROBE key json`: a list of values for each key."""
    values = {}
    for line in log.splitlines():
        if "PROBE " in line:
            key, _, value = line.partition("PROBE ")[2].partition(" ")
            values.setdefault(key, []).append(json.loads(value))
    return values
