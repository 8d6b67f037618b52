"""The `maptools` command. Each command parses, calls the library and prints, and imports only what it runs."""

import sys

from maptools.cli.app import app


def main() -> None:
    for stream in (sys.stdout, sys.stderr):  # a name that the console cannot spell must not stop the job
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    app(prog_name="maptools")
