"""Finding Warzone 2100, and starting it off the network and apart from the player's own settings."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from maptools.errors import InputError, error_context

SUPERVISOR = Path(__file__).with_name("supervisor.py")
PROGRAM = "warzone2100"
# Where the program is in an installation's folder, on macOS, Windows and Linux.
_IN_FOLDER = ("Contents/MacOS/Warzone 2100", f"bin/{PROGRAM}.exe", f"{PROGRAM}.exe", f"bin/{PROGRAM}", PROGRAM)
_HOW_TO_GET_IT = (
    "it is free, from https://wz2100.net or your package manager (`apt install warzone2100`). "
    "If it is installed, name its program with --engine PATH"
)
# The game and its libraries look for the player's files through these.
_HOME_VARIABLES = ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME")


@dataclass(frozen=True)
class Engine:
    """The game's program. `isolation` is the command that runs it with no network, or empty if there is none."""

    program: Path
    isolation: tuple[str, ...]

    def start(self, files: Mapping[str, bytes], *arguments: str) -> subprocess.Popen[bytes]:
        """Start the game in a new configuration folder that holds `files`.

        Its log is the process's `stdout`. Closing `stdin` kills it. The folder is removed when it ends.
        """
        with error_context(tempfile.gettempdir()):
            folder = Path(tempfile.mkdtemp(prefix="maptools-playtest-"))
            try:
                for name, content in files.items():
                    (folder / name).parent.mkdir(parents=True, exist_ok=True)
                    (folder / name).write_bytes(content)
                game = [*self.isolation, str(self.program), f"--configdir={folder}", *arguments]
                return subprocess.Popen(
                    [sys.executable, "-I", "-S", str(SUPERVISOR), str(folder), *game],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT,
                    cwd=folder.parent,
                    env=os.environ | dict.fromkeys(_HOME_VARIABLES, str(folder)),
                    start_new_session=True,  # so that a signal to our process group leaves it to do its job
                )
            except BaseException:
                shutil.rmtree(folder, ignore_errors=True)
                raise


def find_engine(given: Path | str | None = None) -> Engine:
    """The game at `given`, which is its program or its installation's folder, or else wherever it is installed."""
    if given is None:
        places = list(_usual_places())
        problem = "playtest needs Warzone 2100, which was not found"
    else:
        places = [Path(given), *map(Path, filter(None, [shutil.which(given)]))]
        problem = f"{given}: this is not Warzone 2100's program or its folder"
    for place in places:
        for path in (place, *(place / inner for inner in _IN_FOLDER)):
            if _is_program(path):
                return Engine(_unwrap(path).absolute(), _find_isolation())
    raise InputError(f"{problem}; {_HOW_TO_GET_IT}")


def _is_program(path: Path) -> bool:
    return os.path.isfile(path) and os.access(path, os.X_OK)  # noqa: PTH113 (Path.is_file can raise)


def _unwrap(program: Path) -> Path:
    """Since 4.4.2, Debian's `warzone2100` is a script that passes no arguments on to the game, which lies beside it."""
    game = Path(f"{program.resolve()}.real")
    return game if _is_program(game) else program


def _usual_places() -> Iterator[Path]:
    on_path = shutil.which(PROGRAM)
    if on_path:
        yield Path(on_path)
    system: str = sys.platform
    if system == "darwin":
        yield from (root / "Applications/Warzone 2100.app" for root in (Path("/"), Path.home()))
    elif system == "win32":
        for root in filter(None, map(os.environ.get, ("PROGRAMFILES", "PROGRAMFILES(X86)"))):
            yield from sorted(Path(root).glob("Warzone 2100*"), reverse=True)  # some installers add the version
    else:
        yield from (Path("/usr/games"), Path("/usr/local/games"))


def _find_isolation() -> tuple[str, ...]:
    """A new network namespace needs root, or else a user namespace, and a system may allow neither."""
    unshare = shutil.which("unshare")
    if unshare:
        for command in ((unshare, "--net"), (unshare, "--map-current-user", "--net")):
            if subprocess.run([*command, sys.executable, "-ISc", ""], capture_output=True, check=False).returncode == 0:
                return command
    return ()
