"""A zip from a stranger, whose files are unpacked only when asked for, and only up to a limit."""

import zipfile
import zlib
from collections.abc import Iterator, Mapping
from io import BytesIO
from pathlib import Path

from maptools.errors import InputError
from maptools.limits import require_at_most
from maptools.textfiles import require_file

MAX_ARCHIVE_BYTES = 100_000_000
MAX_UNPACKED_BYTES = 10_000_000
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError)


def read_bytes(path: Path) -> bytes:
    require_file(path)
    require_at_most(path.stat().st_size, MAX_ARCHIVE_BYTES, "bytes")
    return path.read_bytes()


class Archive(Mapping[str, bytes]):
    """The files by their paths in lower case."""

    def __init__(self, data: bytes) -> None:
        try:
            self._zip = zipfile.ZipFile(BytesIO(data))
        except _DAMAGE as error:
            raise InputError("this is not a zip archive, or it is damaged") from error
        self._entries = {entry.filename.lower(): entry for entry in self._zip.infolist()}
        self._unpacked_bytes = 0

    def enter(self, folder: str) -> None:
        """Keep only the files whose paths begin with `folder`, and name them by the rest."""
        inside = [path for path in self if path.startswith(folder)]
        self._entries = {path.removeprefix(folder): self._entries[path] for path in inside}

    def __getitem__(self, path: str) -> bytes:
        if path not in self._entries:
            raise InputError(f"{path} is missing from the archive")
        entry = self._entries[path]
        # Python bounds what it unpacks at a time only for these two methods.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError("this file is packed by a method other than Deflate; zip it again")
        self._unpacked_bytes += entry.file_size
        require_at_most(self._unpacked_bytes, MAX_UNPACKED_BYTES, "unpacked bytes")
        try:
            with self._zip.open(entry) as file:
                return file.read(entry.file_size)
        except _DAMAGE as error:
            raise InputError("this file is damaged, or is locked by a password") from error

    def __contains__(self, path: object) -> bool:
        return path in self._entries

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)
