"""Checks that "no faults" means joined and symmetric in the exported files too.

    python -m tests.trust COUNT [FIRST_SEED]

sends seeded random paintings through `mend`, `build` and every export. Some are roughened, and some are made for
Warzone, so that their bases are there before the landscape. The readers, the flood fill and the mirror images share no
code with maptools.
"""

import cmath
import contextlib
import json
import random
import re
import sys
import tempfile
import traceback
from collections import Counter, defaultdict
from unittest.mock import patch

import numpy as np

import maptools
from maptools.jobs.export import TARGETS, download
from tests.export import grounds
from tests.export.kit import unzipped
from tests.kit import saved
from tests.repaint import doodles

IMAGES = {
    "none": [],
    "rot180": [lambda grid: grid[::-1, ::-1]],
    "x": [np.fliplr],
    "y": [np.flipud],
    "xy": [np.fliplr, np.flipud],
    "rot90": [np.rot90],
    "diag": [np.transpose],
    "antidiag": [lambda grid: grid[::-1, ::-1].T],
    "octant": [np.fliplr, np.transpose],
}
COPIES = {f"radial{copies}": copies for copies in range(3, 17)}
IMAGES |= {mode: IMAGES["none" if n % 2 else "rot180" if n % 4 else "rot90"] for mode, n in COPIES.items()}
MODES = list(IMAGES)
# Each target's reader, and the types of pin that it has to hold and to join.
PINS = ("Start", "Oil", "Supply", "Strategic")
READERS = {
    "warzone2100": (grounds.warzone2100, ("Start", "Oil", "Supply")),
    "0ad": (grounds.zero_ad, ("Start", "Oil", "Supply")),
    "tiled": (grounds.tiled, PINS),
    "gltf": (grounds.gltf, PINS),
    "heightmap": (grounds.heightmap, PINS),
    "curated": (grounds.curated, PINS),
    "mission": (grounds.mission, PINS),
    "arena": (grounds.arena, ("Start", "Strategic")),
}
MAX_WARZONE_PLAYERS = 10
# In a radial copy a pin moves to like ground and an edge by a cell, so cells at edges are not compared.
MAX_PIN_STRAY_CELLS = 3
MIN_TURNED_SHARE = 0.93
# How far a thing may be from the turned place of its twin. A player's own are measured from their starts.
MAX_OWNED_STRAY_CELLS = 2
MAX_SCENERY_STRAY_CELLS = 4
MAX_GATEWAY_STRAY_CELLS = 9  # one is straightened along a row or a column


def exported_files(sheet, target):
    if target == "arena":  # it takes two teams
        starts = [start | {"team": 1 + number % 2} for number, start in enumerate(sheet.field("starts"))]
        sheet = sheet.with_fields(starts=starts)
    export = download(sheet, target)
    if export.filename.endswith(".zip"):
        return {name.partition("/")[2]: data for name, data in unzipped(export.data).items()}
    return {export.filename: export.data}


def faults_of(ground, types, values, mode):
    """What is wrong with the ground that was read back from a file, given the sheet's values."""
    counts = Counter(item["type"] for item in values["objects"]) + Counter(Start=len(values["starts"]))
    if any(len(ground.pins.get(kind, [])) != counts[kind] for kind in types):
        yield "pins are missing"
    if not ground.joins("Start"):
        yield "the starts are parted"
    elif not (ground.hover or ground).joins(*types, "Mine"):
        yield "a resource or a flag is cut off"
    elif not ground.joins("Start", "Waypoint"):
        yield "a waypoint is cut off"
    if not all(np.allclose(grid, image(grid), 0, 1e-6) for image in IMAGES[mode] for grid in ground.grids):
        yield "it is not symmetric"
    if mode in COPIES:
        yield from unlike_things(ground.things, values["width"], COPIES[mode])
        if ground.textures is not None and turned_share(ground.textures, COPIES[mode]) < MIN_TURNED_SHARE:
            yield "the wedges' textures differ"


def unlike_things(things, side, copies):
    """The kinds of thing of which the wedges have unequal numbers, or which a turn by one wedge takes to no twin."""
    middle = ((side - 1) / 2,) * 2
    kinds = defaultdict(list)
    for name, x, y, home in things:
        stray = (
            MAX_OWNED_STRAY_CELLS if home else MAX_GATEWAY_STRAY_CELLS if name == "gateway" else MAX_SCENERY_STRAY_CELLS
        )
        kinds[name, stray].append(complex(x, y) - complex(*home or middle))
    for (name, stray), offsets in kinds.items():
        if len(offsets) % copies > np.count_nonzero(np.abs(offsets) < stray):  # those may be their own twins
            yield f"the wedges have unequal numbers of {name}"
        elif farthest_twin(np.array(offsets), copies) > stray:
            yield f"a {name} has no twin in the next wedge"


def farthest_twin(offsets, copies):
    """The most that a turn by one wedge leaves any of these complex numbers from the nearest of them."""
    return abs(offsets[:, None] * cmath.rect(1, cmath.tau / copies) - offsets).min(axis=1).max()


def turned_share(grid, copies):
    """Of the cells in the circle that are at no edge, the share that a turn by one wedge takes to their own value."""
    middle = complex(1, 1) * (len(grid) - 1) / 2
    ys, xs = np.indices(grid.shape)
    disc = abs(xs + 1j * ys - middle) < middle.real
    disc &= np.all([grounds.beside(grid, *step) == grid for step in grounds.SIDES], axis=0)
    turned = np.round((xs + 1j * ys - middle)[disc] * cmath.rect(1, cmath.tau / copies) + middle)
    return np.mean(grid[disc] == grid[turned.imag.astype(int), turned.real.astype(int)])


def radial_faults(values, copies):
    """What a turn by one wedge shows to be wrong with a sheet. Positions are complex numbers, from the middle."""
    middle = complex(1, 1) * (values["width"] - 1) / 2
    places = defaultdict(list)
    for kind, x, y, _ in grounds.pins_of(values["starts"], values["objects"]):
        places[kind].append(complex(x, y) - middle)
    for points in (np.array(places[kind]) for kind in PINS if kind in places):
        if farthest_twin(points, copies) > MAX_PIN_STRAY_CELLS:
            yield "a pin has no twin in the next wedge"
    if turned_share(np.isin(values["tiles"], (0, 2)), copies) < MIN_TURNED_SHARE:
        yield "the wedges differ"


def check(seed):
    """What became of one painting, and the faults in its files."""
    with patch.object(doodles, "MODES", MODES):
        grid, options, players = doodles.doodle(seed)
    chance = random.Random(f"options {seed}")
    options |= {"roughen": chance.choice((0, 0, 2, 5, 8)), "game": chance.choice(("default", "default", "warzone2100"))}
    if (players or 0) > MAX_WARZONE_PLAYERS:
        options["game"] = "default"
    options["severities"] = {"objective-unreachable": "error"}  # Warzone allows oil that only aircraft reach
    maptools.mend(saved(grid), "mended.png", maptools.Options(**options), players=players, comparison=False)
    built, mode = maptools.build("mended.png", schematic=False), options["mirror"]
    if not built.report.ok:
        return [f"error left: {built.report.errors[0].rule}"], []
    values, outcomes = json.loads(built.sheet_path.read_bytes()), ["built with no error", f"built with mirror {mode}"]
    ground = grounds.sheet_ground(values)
    for_warzone = options["game"] == "warzone2100"
    if for_warzone:  # there trucks may reach a resource over water
        pins = grounds.pins_of(values["starts"], values["objects"])
        ground = ground._replace(hover=grounds.cell_ground(np.array(values["tiles"]) != 3, pins, []))
    faults = [f"sheet: {fault}" for fault in faults_of(ground, PINS, values, mode)]
    faults += [f"sheet: {fault}" for fault in radial_faults(values, COPIES[mode])] if mode in COPIES else []
    for target in TARGETS:
        read, types = READERS[target]
        if for_warzone and types is PINS:  # these files do not say who crosses water
            types = ("Start",)
        try:
            files = exported_files(built.sheet, target)
        except maptools.InputError as refusal:
            outcomes.append(f"refused by {target}: {reason(refusal)}")
        else:
            outcomes.append(f"exported to {target}")
            ground = read(files, built.sheet)
            if for_warzone and target == "gltf":  # its woods fill their ground, and Warzone's reader compares that
                ground = ground._replace(things=())
            faults += [f"{target}: {fault}" for fault in faults_of(ground, types, values, mode)]
    return outcomes, faults


def reason(refusal):
    """A message without its advice, places and numbers, so that refusals of a kind are counted together."""
    text = re.sub(r" ?\([^)]*\)| at( cell)?(?= \()", "", str(refusal))
    text = re.sub(r"\d+", "N", text.removeprefix("a map with errors is not exported. "))
    return re.split(r"[;,.] ", text)[0]


def main(count, first="0"):
    counts = Counter()
    for seed in range(int(first), int(first) + int(count)):
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            try:
                outcomes, faults = check(seed)
            except Exception as error:
                outcomes, faults = [], traceback.format_exception(error, limit=-2)
        counts.update(outcomes + ["FAILED"] * bool(faults))
        if faults:
            print(f"seed {seed} ({MODES[seed % len(MODES)]}):", "; ".join(faults), flush=True)
    print(*(f"{number:5} {outcome}" for outcome, number in sorted(counts.items())), sep="\n")
    return "FAILED" in counts


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
