"""The height of each corner of the ground, in the game's units, of which a tile is 128 long."""

import numpy as np

from maptools.export.cover import GroundCover
from maptools.export.frame import Frame, levels_over_floor
from maptools.grid.arrays import CORNERS, SIDES, Ints, Mask, reduce_neighbours
from maptools.grid.corners import corner_heights, corners_of, four_corners
from maptools.grid.distance import distance_to
from maptools.grid.fields import Field, lower_envelope, smoothstep, soft_clip
from maptools.sheet.model import Sheet
from maptools.sheet.tiles import Tile
from maptools.warzone.ground import MAX_HEIGHT_UNITS

MAX_OPEN_HEIGHT = 310
UNITS_PER_LEVEL = 100
RELIEF_UNITS_PER_LEVEL = 140  # makes a step's cliff as high as those of the game's own maps
BUMP_UNITS = 32  # the most that a bump rises or sinks
BUMP_WAVELENGTH_TILES = 6
SWELL_WAVELENGTH_TILES = 13
MAX_ROLL_UNITS = 46  # across a tile: the game builds on none that rises by over 50
LEVEL_TILES_ROUND_START = 8
LEVEL_TILES_ROUND_OBJECT = 2
FADE_TILES = 3
TERRACE_UNITS = (190, 330, 470)
TERRACE_FROM_UNITS = (680, 1000)  # the heights of the sheet's mountain at which the next terrace begins
PEAK_UNITS = 170  # how far those vary, so that a wide mountain has more than one top
PEAK_WAVELENGTH_TILES = 26
MIN_FOOT_UNITS = 150  # the least face above open ground, where there is room
RELIEF_FOOT_UNITS = 220  # the same, with `relief`
FOOT_SLOPE_UNITS = 24  # how fast a terrace falls away from such a face
MAX_FACE_UNITS = 260  # a higher cliff takes two tiles
CRAG_UNITS = 28
CRAG_WAVELENGTH_TILES = 5
THIN_WALL_UNITS = 130
_FAR_UNITS = 1 << 20


def ground_heights(sheet: Sheet, frame: Frame, framed: Sheet, cover: GroundCover, swell_units: int) -> Ints:
    """[y, x], with a row and a column more than `framed`, which is the sheet in its frame.

    Without `relief` they are the sheet's own, and only the border is raised.
    """
    relief = sheet.choices.relief
    levels = levels_over_floor(sheet)
    usual_scale = RELIEF_UNITS_PER_LEVEL if relief else UNITS_PER_LEVEL
    scale = min(usual_scale, MAX_OPEN_HEIGHT / (float(levels[sheet.drivable].max()) or 1))
    cells = frame.pad(levels * scale)
    closed = framed.tiles == Tile.CLIFF
    raised = closed & (frame.border(sheet) | relief & (framed.painted("mountain") | framed.obstacles))
    inside = corners_of(raised) & ~corners_of(~closed)
    wildness = relief * frame.pad(_wildness(sheet))

    # The land is lifted to leave room for hollows, which also gives the water a bank.
    rolls = BUMP_UNITS * (relief + wildness * soft_clip(cover.clouds("bumps", BUMP_WAVELENGTH_TILES), 1))
    # A swell would steepen a bank, or bury the cliff of a step.
    inland = smoothstep(distance_to(framed.water | (closed & ~raised)), 0, FADE_TILES)
    headroom = np.clip(MAX_OPEN_HEIGHT - cells, 0, swell_units)
    rolls += headroom * wildness * inland * swells(cover)
    for _ in range(FADE_TILES):
        rolls = np.minimum(rolls, reduce_neighbours(np.minimum, rolls, SIDES + CORNERS, _FAR_UNITS) + MAX_ROLL_UNITS)
    cells += rolls
    peaks = np.minimum(cells, TERRACE_FROM_UNITS[-1]) + PEAK_UNITS * cover.clouds("peaks", PEAK_WAVELENGTH_TILES)
    heights = _at_corners(cells, framed.drivable, closed)
    # A wall too thin to have a corner of its own lifts those that it shares with open ground.
    thin = raised & ~four_corners(inside).any(axis=0)
    heights += _at_corners(THIN_WALL_UNITS * wildness * cover.chances("walls"), thin)
    heights[corners_of(framed.water)] = 0  # the water's surface follows these, and the game digs the bed itself

    terraces = np.take(TERRACE_UNITS, np.digitize(_at_corners(peaks, closed), TERRACE_FROM_UNITS))
    foot = -lower_envelope(np.where(inside, _FAR_UNITS, -heights), FOOT_SLOPE_UNITS)
    crags = _at_corners(CRAG_UNITS * cover.clouds("crags", CRAG_WAVELENGTH_TILES), closed)
    face = RELIEF_FOOT_UNITS if relief else MIN_FOOT_UNITS
    tops = np.clip(foot + face, terraces, TERRACE_UNITS[-1]) + crags
    heights[inside] = tops[inside]
    heights[inside] = lower_envelope(heights, MAX_FACE_UNITS)[inside]
    return heights.clip(0, MAX_HEIGHT_UNITS)


def swells(cover: GroundCover) -> Field:
    """The long rise and fall of open ground, from 0 in a hollow to 1 on a crest."""
    return smoothstep(cover.clouds("swells", SWELL_WAVELENGTH_TILES), -1, 1.6)


def _at_corners(cells: Field, *ranked: Mask) -> Ints:
    """Whole numbers are averaged alike in every copy of the mirror."""
    return corner_heights(np.rint(cells).astype(np.int64), list(ranked))


def _wildness(sheet: Sheet) -> Field:
    """From 0 where the ground must stay as it is, under bases, objects, roads and ramps, to 1 away from them."""
    kept = sheet.radius_mask(sheet.starts, LEVEL_TILES_ROUND_START)
    kept |= sheet.radius_mask(sheet.objects, LEVEL_TILES_ROUND_OBJECT, square=True)
    kept |= sheet.ramps | (sheet.tiles == Tile.ROAD)
    return smoothstep(distance_to(sheet.mirror.exact.spread(kept)), 0, FADE_TILES)
