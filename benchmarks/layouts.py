"""How maps are laid out, as quartiles over the maps: `python -m benchmarks.layouts MAP...`."""

import math
import sys

import numpy as np

from maptools import load_map
from maptools.movement.expansions import HOME_TRAVEL_CELLS, find_expansions
from maptools.movement.measurements import Measurements
from maptools.movement.travel_table import TravelTable
from maptools.sheet.model import Sheet

MAX_OIL_EACH = 20  # maps with more keep it all in the bases, and are another kind of game
SAFE_RATIO = 1.5  # a resource is safe if the second start has this many times as far to go as the first


def measure(sheet: Sheet) -> dict[str, float] | None:
    measured = Measurements(sheet)
    ground = measured.network
    starts = sheet.starts
    if not 0 < len(sheet.resources) <= MAX_OIL_EACH * len(starts):
        return None
    between = TravelTable(ground, starts, starts).cells + np.diag(np.full(len(starts), np.inf))
    rush = between[0].min()
    if math.isinf(rush):
        return None
    first, second = np.sort(TravelTable(ground, starts, sheet.resources).cells, axis=0)[:2]
    reached = np.isfinite(first)
    home = first <= HOME_TRAVEL_CELLS
    safe = reached & ~home & (second >= SAFE_RATIO * first)
    return {
        "oil a player": len(first) / len(starts),
        "share at home": home.sum() / reached.sum(),
        "share safe, beyond home": safe.sum() / reached.sum(),
        "share contested": (reached & ~home & ~safe).sum() / reached.sum(),
        "travel to oil at home": np.median(first[home]) if home.any() else np.nan,
        "travel to safe oil / to the nearest start": np.median(first[safe]) / rush if safe.any() else np.nan,
        "oil in a cluster": np.mean([len(cluster.members) for cluster in find_expansions(ground)]),
        "travel to the nearest start / side": rush / math.sqrt(sheet.width * sheet.height),
        "cells from a start to the edge": min(
            min(s.x, s.y, sheet.width - 1 - s.x, sheet.height - 1 - s.y) for s in starts
        ),
        "lanes to the nearest start": measured.front(starts[0], starts[between[0].argmin()]).lanes,
    }


if __name__ == "__main__":
    rows = [row for row in map(measure, map(load_map, sys.argv[1:])) if row]
    print(f"{len(rows)} of {len(sys.argv) - 1} maps")
    for name in rows[0]:
        print(name, np.nanpercentile([row[name] for row in rows], (25, 50, 75)).round(2), sep=": ")
