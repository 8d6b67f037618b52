"""A line on the terminal that names the step in hand, once work has taken long enough to wonder."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

PATIENCE_S = 1.0


@contextmanager
def progress(step: str) -> Iterator[Callable[[str], None]]:
    """Gives a function that takes the name of each next step. Nothing is shown unless standard error is a terminal."""
    finished = threading.Event()

    def begin(name: str) -> None:
        nonlocal step
        step = name

    def show() -> None:
        if finished.wait(PATIENCE_S):
            return
        from rich.console import Console

        with Console(stderr=True).status(step) as status:
            while not finished.wait(0.1):
                status.update(step)

    watcher = threading.Thread(target=show, daemon=True)
    if sys.stderr.isatty():
        watcher.start()
    try:
        yield begin
    finally:
        finished.set()
        if watcher.is_alive():
            watcher.join()
