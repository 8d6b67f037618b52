"""Prints the manual's tables of speed and of accuracy. Name sections to run only those."""

import contextlib
import sys
import tempfile
from collections.abc import Iterator

from benchmarks import commands, loops, reading, rivals
from benchmarks.processes import floor_seconds


def latencies() -> Iterator[tuple[str, str]]:
    yield "Loop", "Floors"
    for what, measure in (
        ("`watch`: save to schematic, at 256²", loops.save_to_schematic),
        ("`studio`: stroke to findings, at 256²", loops.stroke_to_findings),
        ("`studio`: stroke to findings, at 512²", lambda: loops.stroke_to_findings(tiles=2)),
    ):
        yield what, f"{(seconds := measure()) / floor_seconds():.2f} ({seconds:.2f} s)"


SECTIONS = {
    "commands": commands.by_size,
    "hard": commands.hard_cases,
    "loops": latencies,
    "rivals": rivals.compared,
    "reading": reading.misread,
    "refusals": commands.refusals,
}

print(f"One floor is {floor_seconds():.2f} s.")
for section in sys.argv[1:] or SECTIONS:
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        heading, *rows = SECTIONS[section]()
    print("", *(f"| {' | '.join(map(str, row))} |" for row in (heading, ["---"] * len(heading), *rows)), sep="\n")
