"""Noticing that files were saved, however the program that saved them goes about it."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import watchfiles
from watchfiles._rust_notify import WatchfilesRustInternalError

from maptools.errors import error_context
from maptools.storage.atomic import state_of

QUIET_MS = 4  # a burst of events ends with this much silence
MAX_BURST_MS = 50
TICK_MS = 250


def watch_files(files: Callable[[], Sequence[Path]], stop: threading.Event, quiet_ms: int = QUIET_MS) -> Iterator[bool]:
    """True at once and whenever one of the files changes, and False at each tick in between, until `stop` is set.

    Folders are watched, not files, since a save often replaces the file. Comparing states at each tick catches what
    sends no event: a network drive, a folder that was replaced, or a save made before the watch began.
    """
    seen = {path: state_of(path) for path in files()}
    yield True
    while not stop.is_set():
        folders = _folders(list(seen))
        with error_context("the files cannot be watched"), suppress(FileNotFoundError):
            for events in _events(folders, stop, quiet_ms):
                states = {path: state_of(path) for path in files()}
                # Two writes within one step of the file system's clock can leave the same state.
                named = not _real_paths(list(states)).isdisjoint(Path(name) for _, name in events)
                changed = named or states != seen
                seen = states
                if changed or not events:
                    yield changed
                if _folders(list(seen)) != folders:
                    break


def _events(folders: set[Path], stop: threading.Event, quiet_ms: int) -> Iterator[set[tuple[watchfiles.Change, str]]]:
    """Each burst of events in the folders, and an empty one at each tick."""
    # watchfiles fails on a name that is not UTF-8, whether a folder's or that of any file which changes in one.
    with suppress(UnicodeEncodeError, WatchfilesRustInternalError):
        yield from watchfiles.watch(
            *folders,
            watch_filter=None,
            debounce=MAX_BURST_MS,
            step=quiet_ms,
            stop_event=stop,
            rust_timeout=TICK_MS,
            yield_on_timeout=True,
            recursive=False,
            ignore_permission_denied=True,
        )
    if not stop.wait(MAX_BURST_MS / 1000):
        yield set()


def _real_paths(paths: Sequence[Path]) -> set[Path]:
    """Each file as events name it: where it is listed and, if that is a link, where it leads."""
    listed = {Path(os.path.realpath(path.parent), path.name) for path in paths}
    return listed | {Path(os.path.realpath(path)) for path in paths if path.is_symlink()}


def _folders(paths: Sequence[Path]) -> set[Path]:
    return {folder for folder in {path.parent for path in _real_paths(paths)} if folder.is_dir()}
