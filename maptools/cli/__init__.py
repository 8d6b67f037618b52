"""The `maptools` command. Each command parses, calls the library and prints, and imports only what it runs."""

import gc
import sys

# Importing the array libraries makes a great many objects and no garbage, so early collections only cost time.
YOUNG_OBJECTS_A_COLLECTION = 200_000


def main() -> None:
    gc.set_threshold(YOUNG_OBJECTS_A_COLLECTION)
    from maptools.cli.app import application

    for stream in (sys.stdout, sys.stderr):  # a name that the console cannot spell must not stop the job
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        application(*sys.argv[1:2])(prog_name="maptools")
    finally:
        gc.freeze()  # nor need the interpreter search them on its way out
