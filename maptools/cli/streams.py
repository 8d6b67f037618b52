"""Standard streams that cannot stop a job: a closed or full one loses its text, and the files are still written."""

import os
import sys
from typing import Any


class GuardedStream:
    """A text stream that keeps its first failure in `error`, and discards all that is written after it."""

    def __init__(self, stream: Any) -> None:
        # Python gives None for a stream that was closed before it started.
        self._stream: Any = stream or open(os.devnull, "w", encoding="utf-8")  # noqa: PTH123, SIM115
        self._stream.reconfigure(errors="replace")  # the console may be unable to spell a file's name
        self.error: OSError | None = None

    def __getattr__(self, name: str) -> Any:
        if name == "buffer":  # a library would write to that directly
            raise AttributeError(name)
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
        except OSError as error:
            self._discard(error)
        return len(text)

    def flush(self) -> None:
        try:
            self._stream.flush()
        except OSError as error:
            self._discard(error)

    def _discard(self, error: OSError) -> None:
        self.error = self.error or error
        os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())


def output_has_failed() -> bool:
    return getattr(sys.stdout, "error", None) is not None
