"""Where units died, as a heat map to lay over the schematic."""

from collections.abc import Sequence

import numpy as np
from scipy import ndimage

from maptools.colours import rgb
from maptools.playtest.events import Match
from maptools.render.plan import Overlay
from maptools.sheet.model import Sheet

RADIUS_CELLS = 2
# Pink to violet, since ore, sand and lava already use the usual yellow to red.
HEAT_COLOURS = tuple(map(rgb, ("#ffc4ec", "#ff7ad1", "#f0209e", "#a50fb5", "#45087d")))
OPACITIES = (150, 195, 220, 235, 245)


def make_deaths_overlay(sheet: Sheet, matches: Sequence[Match]) -> Overlay:
    """Each cell is coloured by the deaths within RADIUS_CELLS of it over all matches, in bands of equal ratio."""
    cells = [cell for match in matches for player in match.players for cell in player.deaths]
    xs, ys = np.array(cells, int).reshape(-1, 2).T
    deaths = np.zeros(sheet.shape, int)
    np.add.at(deaths, (ys, xs), 1)
    offsets = np.arange(-RADIUS_CELLS, RADIUS_CELLS + 1)
    disc = np.hypot(offsets, offsets[:, None]) <= RADIUS_CELLS + 0.5
    near = ndimage.convolve(deaths, disc.astype(int), mode="constant")
    if not near.any():
        return Overlay("Deaths", [(HEAT_COLOURS[0], "none in any match")])
    floors = np.unique(np.rint(np.geomspace(1, near.max(), len(HEAT_COLOURS), endpoint=False))).astype(int)
    wash = np.zeros((*sheet.shape, 4), np.uint8)
    key = []
    for floor, colour, opacity in zip(floors, HEAT_COLOURS, OPACITIES, strict=False):
        wash[near >= floor] = (*colour, opacity)
        key.append((colour, f"{floor} or more"))
    return Overlay(f"Deaths within {RADIUS_CELLS} cells", key, wash)
