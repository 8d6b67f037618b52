"""The secret in the studio's address, which keeps other accounts on the machine out.

Every secret is an HMAC of one key in the user's private state folder, so a restarted studio has the same address.

- It is in the address's fragment, which a browser never sends. There is no cookie, since every port would get it.
- It holds for one port, and the page sends only its HMAC of a challenge that is new with each run. So whoever takes
  the port of a stopped studio learns nothing of use from the page that keeps calling.
- The browser is started on a private file that redirects, since anyone can read a process's arguments.
"""

import hmac
import html
import os
import secrets
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from maptools.errors import InputError, error_context

KEY_BYTES = 32
PORTS = range(20_000, 32_768)  # below those that systems hand out to outgoing connections


def sign(key: bytes, message: str) -> str:
    """HMAC-SHA-256, in hexadecimal."""
    return hmac.new(key, os.fsencode(message), "sha256").hexdigest()


class Keyring:
    """The user's key. If it cannot be stored, `problem` says why, and it lasts for this run only."""

    def __init__(self) -> None:
        self.problem = ""
        try:
            self._key = _load_key(_private_folder() / "studio.key")
        except InputError as error:
            self._key = secrets.token_bytes(KEY_BYTES)
            self.problem = str(error)

    def secret(self, port: int) -> str:
        return sign(self._key, f"secret {port}")[:32]

    def usual_port(self, folder: Path) -> int:
        """The port on which this user's studios for a folder listen, so that an open page finds the next one."""
        return PORTS[int(sign(self._key, f"port {folder.resolve()}"), 16) % len(PORTS)]


def write_redirect(address: str, port: int) -> Path:
    """Write a page that leads to the address, and that only this user can read."""
    link = html.escape(address)
    page = f'<!doctype html><meta http-equiv="refresh" content="0;url={link}"><a href="{link}">maptools studio</a>'
    path = _private_folder() / f"studio-{port}.html"
    _write_private(path, page.encode())
    return path


def _private_folder() -> Path:
    """A variable that holds a relative path is ignored, as the XDG specification asks."""
    named = Path(os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_STATE_HOME", ""))
    try:
        folder = (named if named.is_absolute() else Path.home() / ".local" / "state") / "maptools"
    except RuntimeError as error:
        raise InputError("the studio's state folder: this account has no home folder") from error
    with error_context(folder):
        folder.mkdir(0o700, parents=True, exist_ok=True)
        if not _is_private(folder):
            folder.chmod(0o700)
        if not _is_private(folder):
            raise InputError("other accounts can read this folder")
    return folder


def _load_key(path: Path) -> bytes:
    """A key that is missing, cut short or readable by others is replaced."""
    with error_context(path), suppress(FileNotFoundError):
        key = path.read_bytes() if _is_private(path) else b""
        if len(key) == KEY_BYTES:
            return key
    key = secrets.token_bytes(KEY_BYTES)
    _write_private(path, key)
    return key


def _is_private(path: Path) -> bool:
    if sys.platform == "win32":  # which has no modes: the access list of the user's profile is inherited
        return True
    status = path.stat()
    return status.st_uid == os.geteuid() and not status.st_mode & 0o077


def _write_private(path: Path, data: bytes) -> None:
    with error_context(path):
        descriptor, scratch = tempfile.mkstemp(dir=path.parent)  # mode 600 from the first moment
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
        Path(scratch).replace(path)
