"""The `maptools` command. Each command parses, calls the library and prints, and imports only what it runs."""

import gc
import sys

# Importing the array libraries makes a great many objects and no garbage, so early collections only cost time.
YOUNG_OBJECTS_A_COLLECTION = 200_000
# Once a block this large has been freed, glibc keeps smaller ones for reuse, which spares their page faults.
REUSED_BLOCK_BYTES = 30_000_000


def main() -> None:
    gc.set_threshold(YOUNG_OBJECTS_A_COLLECTION)
    bytes(REUSED_BLOCK_BYTES)
    from maptools.cli.app import application
    from maptools.cli.streams import GuardedStream

    output = GuardedStream(sys.stdout)
    sys.stdout = output
    sys.stderr = GuardedStream(sys.stderr)
    try:
        application(*sys.argv[1:2])(prog_name="maptools")
    finally:
        gc.freeze()  # spares the interpreter a last collection
        output.flush()
        if output.error and not isinstance(output.error, BrokenPipeError):  # a reader may stop early, as `head` does
            print(f"maptools: standard output: {output.error.strerror}", file=sys.stderr)
            sys.exit(2)
