"""Atomic writes: a set of files is replaced whole, or not at all."""

import os
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from maptools.errors import InputError, error_context

FileState = tuple[int, int, int] | None
# Windows refuses to replace a file while a viewer, an indexer or a virus scanner has it open.
RETRY_DELAYS_S = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.6)
LOCK_TIMEOUT_S = 120


def state_of(path: Path) -> FileState:
    """A value that differs after a file is written, replaced or removed. It is None if there is no file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def relative_link(path: Path, folder: Path) -> str:
    """How a file in `folder` refers to `path`, with forward slashes."""
    path = path.parent.resolve() / path.name
    folder = folder.resolve()
    return (Path(os.path.relpath(path, folder)) if path.anchor == folder.anchor else path).as_posix()


def write_files(contents: Mapping[Path, bytes | None]) -> None:
    """Replace each file by a rename, once all are on the disk. If one rename fails, the earlier ones are undone.

    A file whose content is None is removed afterwards.
    """
    targets = {path: Path(os.path.realpath(path)) for path, data in contents.items() if data is not None}
    staged = {path: staging_path(target) for path, target in targets.items()}
    backups: dict[Path, Path] = {}
    try:
        for path, target in targets.items():
            with error_context(path):
                _stage(contents[path] or b"", staged[path], target)
                if target.exists() and path != next(reversed(targets)):
                    backups[path] = staging_path(target)
                    _back_up(target, backups[path])
        replaced: list[Path] = []
        try:
            for path, target in targets.items():
                with error_context(path):
                    _replace(staged[path], target)
                replaced.append(path)
        except BaseException:
            for path in reversed(replaced):
                with suppress(OSError):
                    # A backup that cannot be put back is left on the disk.
                    _replace(backups.pop(path), targets[path]) if path in backups else targets[path].unlink()
            raise
    finally:
        for scratch in (*staged.values(), *backups.values()):
            with suppress(OSError):
                scratch.unlink()
    for path in contents.keys() - targets.keys():
        with suppress(OSError):
            path.unlink()


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other maptools processes waiting while a file is read, changed and written back."""
    import hashlib
    import tempfile

    import filelock

    # A lock file cannot be removed safely, so it is kept out of the author's folder. Each user has their own.
    key = hashlib.sha256(os.fsencode(os.path.expanduser("~") + os.path.realpath(path)))  # noqa: PTH111
    lock = filelock.FileLock(Path(tempfile.gettempdir(), f"maptools-{key.hexdigest()[:16]}.lock"), LOCK_TIMEOUT_S)
    with error_context(path):
        try:
            lock.acquire()
        except filelock.Timeout as error:
            raise InputError("another export has been writing this for too long; try again") from error
    try:
        yield
    finally:
        lock.release()


def staging_path(target: Path) -> Path:
    """An unused, hidden name beside the target, from which a rename is atomic."""
    return target.parent / f".{target.name[:40]}.{os.urandom(6).hex()}.tmp"


def _stage(data: bytes, scratch: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with scratch.open("xb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    if target.exists():
        shutil.copymode(target, scratch)


def _back_up(target: Path, backup: Path) -> None:
    try:
        backup.hardlink_to(target)
    except OSError:  # FAT and some network drives have no links
        shutil.copy2(target, backup)


def _replace(source: Path, target: Path) -> None:
    for delay in RETRY_DELAYS_S:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(delay)
    try:
        source.replace(target)
    except PermissionError as error:
        raise PermissionError(error.errno, f"{error.strerror}; if another program has it open, close that") from error
