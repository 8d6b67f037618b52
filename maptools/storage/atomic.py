"""Atomic writes: a set of files is replaced whole, or not at all."""

import os
import shutil
import time
from collections.abc import Iterable, Iterator, Mapping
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
    """Replace each file by a rename, once all are on the disk. A file whose content is None is removed.

    After a failure or Ctrl-C at any point, either all of that is done or none of it.
    """
    writes = [_Write(path, data) for path, data in contents.items() if data is not None]
    with making_folders(write.target for write in writes):
        try:
            for write in writes:
                with error_context(write.path):
                    write.stage(back_up=write is not writes[-1])  # nothing is undone after the last rename
            for write in writes:
                with error_context(write.path):
                    _replace(write.staged, write.target)
        finally:
            try:
                _settle(contents, writes)
            except KeyboardInterrupt:
                _settle(contents, writes)
                raise


@contextmanager
def making_folders(paths: Iterable[Path]) -> Iterator[None]:
    """If the block fails, remove the folders that it made to hold these paths."""
    missing = {folder for path in paths for folder in path.parents if not os.path.lexists(folder)}
    try:
        yield
    except BaseException:
        for folder in sorted(missing, reverse=True):
            with suppress(OSError):
                folder.rmdir()
        raise


class _Write:
    """One file of a set: its new bytes, staged beside it, and a backup of its old ones."""

    def __init__(self, path: Path, data: bytes) -> None:
        self.path = path
        self.data = data
        self.target = Path(os.path.realpath(path))
        self.staged = staging_path(self.target)
        self.backup = staging_path(self.target)
        self._is_staged = False
        self._is_new = not os.path.lexists(self.target)

    def stage(self, *, back_up: bool) -> None:
        self.target.parent.mkdir(parents=True, exist_ok=True)
        with self.staged.open("xb") as file:
            file.write(self.data)
            file.flush()
            os.fsync(file.fileno())
        if not self._is_new:
            shutil.copymode(self.target, self.staged)
            if back_up:
                _back_up(self.target, self.backup)
        self._is_staged = True

    @property
    def is_in_place(self) -> bool:
        """The disk is asked, since Ctrl-C may come between a rename and any note of it."""
        return self._is_staged and not self.staged.exists()

    def undo(self) -> None:
        if self._is_new:
            self.target.unlink(missing_ok=True)
        elif self.backup.exists():
            _replace(self.backup, self.target)

    def discard_scratch(self) -> None:
        self._is_staged = self.is_in_place
        self.staged.unlink(missing_ok=True)
        self.backup.unlink(missing_ok=True)


def _settle(contents: Mapping[Path, bytes | None], writes: list[_Write]) -> None:
    """Finish a set of writes if every rename was made, and else undo it. Doing this twice is harmless."""
    is_whole = all(write.is_in_place for write in writes)
    for write in writes:
        with suppress(OSError):  # a backup that cannot be put back is left on the disk
            if write.is_in_place and not is_whole:
                write.undo()
            write.discard_scratch()
    for path, data in contents.items():
        if is_whole and data is None:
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
