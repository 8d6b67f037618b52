"""A starter canvas: open grass with the starts on a ring."""

import math

import numpy as np
from PIL import Image

from maptools.errors import InputError
from maptools.game.model import Game
from maptools.grid.arrays import Cell, Codes, cells_of, window
from maptools.grid.mirror import Mirror
from maptools.grid.travel import octile
from maptools.grid.wedges import inscribed_disc
from maptools.movement.fairness import spread_percent
from maptools.options import Options
from maptools.painting.palette import Kind, Palette
from maptools.rules.ruler import settings_for
from maptools.rules.settings import Thresholds

MIN_PLAYERS = 2
MAX_PLAYERS = 16
MAX_SIZE = 3
# The playable side at the least and the most `--size`, for 2 players and for 8.
SMALLEST_SIDES_CELLS = (50, 135)
LARGEST_SIDES_CELLS = (100, 175)
BORDER_CELLS = 12
MAX_BORDER_SHARE = 1 / 6
RING_SHARE = 0.4
CORNER_RING_SHARE = 0.6  # in a game with bases, or those of a small duel would nearly meet
SMALLER_RING_SHARES = (0.39, 0.38, 0.37, 0.36, 0.35, 0.34, 0.33)
FAIR_LAND_SPREAD_PERCENT = 5
DOT_CELLS = 3  # across
# A bearing that no start may have, since a seam runs along it.
SEAM_BEARINGS_DEG: dict[Mirror, float] = {Mirror.Y: 90, Mirror.DIAG: -45, Mirror.ANTIDIAG: 45}
SEAM_BEARINGS_DEG |= {radial: -90 - 180 / radial.copies for radial in Mirror if radial.is_radial}
# So many starts on a ring share a square equally. Any other count gets a round map.
SQUARE_PLAYER_COUNTS = (2, 4, 8)


def player_counts(mirror: Mirror) -> list[int]:
    """The numbers of players that a starter with this mirror can have."""
    return [players for players in range(MIN_PLAYERS, MAX_PLAYERS + 1) if players % mirror.copies == 0]


def fewest_players(mirror: Mirror) -> int:
    return player_counts(mirror)[0]


def largest_side(game: Game) -> int:
    """The most cells a side that the game holds with open ground at the edge. It is even, so that it can be halved."""
    return (game.limits.max_side_cells - 2 * game.limits.closed_border_cells) // 2 * 2


def canvas_side(players: int, size: int | None, game: Game | None = None) -> int:
    """Cells a side of the whole map, border included, within the sizes that the game expects and holds."""
    limits = settings_for(game).thresholds
    if size is None:
        side = limits.usual_sides_cells[: max(players - 1, 1)][-1]
    elif size in range(MAX_SIZE + 1):
        crowd = (players - 2) / (8 - 2)
        smallest, largest = (
            duel + (eight - duel) * crowd for duel, eight in (SMALLEST_SIDES_CELLS, LARGEST_SIDES_CELLS)
        )
        side = round(smallest + (largest - smallest) * size / MAX_SIZE) + 2 * BORDER_CELLS
    else:
        raise InputError(f"--size must be from 0 to {MAX_SIZE}, not {size}")
    if not game:
        return side
    most = min(limits.most_side_cells // 2 * 2, largest_side(game))
    return min(max(side, limits.least_side_cells), most)


def ring(players: int, side: int, mirror: Mirror, share: float = RING_SHARE, apart_cells: float = 0) -> list[Cell]:
    """The starts on a whole map of this side.

    The ring's radius is a `share` of the playable side, or more if the map holds that and the starts are crowded.
    """
    images = mirror.copies
    if not MIN_PLAYERS <= players <= MAX_PLAYERS:
        raise InputError(f"--players must be from {MIN_PLAYERS} to {MAX_PLAYERS}, not {players}")
    if players % images:
        raise InputError(
            f"--mirror {mirror} makes {images} of every start, so --players must be a multiple of {images}"
        )
    middle = (side - 1) / 2
    radius = share * (side - 2 * min(BORDER_CELLS, MAX_BORDER_SHARE * side))
    # Rounding to cells may bring two starts up to a diagonal nearer.
    uncrowded = (apart_cells + math.sqrt(2)) / (2 * math.sin(math.pi / players))
    radius = max(radius, min(uncrowded, middle - DOT_CELLS))
    first = -45 if _faces_corners(players, mirror) else SEAM_BEARINGS_DEG.get(mirror, 0) + 180 / players

    def cell(player: int) -> Cell:
        bearing = math.radians(first + 360 * player / players)
        # machines differ in the last digits
        sin = round(math.sin(bearing), 9)
        cos = round(math.cos(bearing), 9)
        return round(middle + radius * sin), round(middle - radius * cos)

    return [cell(player) for player in range(players)]


def _faces_corners(players: int, mirror: Mirror) -> bool:
    return players == 2 and mirror in (Mirror.NONE, Mirror.ROT180)


def starter_entries(players: int, side: int, options: Options, palette: Palette, limits: Thresholds) -> Codes:
    """The canvas with its starts, as indices of the palette's entries."""
    apart_cells = limits.start_spacing_m / options.cell_m
    mirror = options.mirror_mode
    across, down = mirror.growth
    side += side % max(across, down)
    needs_room = palette.game.catalogue.bases and _faces_corners(players, mirror)
    places = ring(players, side, mirror, CORNER_RING_SHARE if needs_room else RING_SHARE, apart_cells)
    entries = np.full((side, side), palette.index(Kind.PAINT, "grass"), np.uint8)
    if players not in SQUARE_PLAYER_COUNTS:
        entries[~inscribed_disc(side)] = _wall(palette)
        places = _fairest_ring(players, side, mirror, apart_cells)
    for start in places:
        entries[window(*start, DOT_CELLS // 2)] = palette.index(Kind.PIN, "start")
    whole = cut_canvas(entries, mirror, palette)
    return whole if options.full_canvas else whole[: side // down, : side // across]


def _fairest_ring(players: int, side: int, mirror: Mirror, apart_cells: float) -> list[Cell]:
    """The widest ring on which the starts share a round map's land equally, or else the one that comes nearest.

    Travel on a grid is longer at a slant, which tilts the borders between starts. What a start gains outside the ring
    it loses inside, and at some radius the two cancel.
    """
    land = cells_of(inscribed_disc(side)).astype(np.int32)
    spreads = {}
    for share in (RING_SHARE, *SMALLER_RING_SHARES):
        starts = np.array(ring(players, side, mirror, share, apart_cells), np.int32)
        travel = octile(land[:, 0] - starts[:, :1], land[:, 1] - starts[:, 1:])  # [start, cell]
        is_first = travel == travel.min(axis=0)
        held = (is_first & (is_first.sum(axis=0) == 1)).sum(axis=1)
        spreads[share] = spread_percent(held)
        if spreads[share] <= FAIR_LAND_SPREAD_PERCENT:
            break
    return ring(players, side, mirror, min(spreads, key=spreads.__getitem__), apart_cells)


def cut_canvas(entries: Codes, mirror: Mirror, palette: Palette) -> Codes:
    """A whole map's entries, mirrored. A radial one is walled off outside its wedge, to show where to paint."""
    if mirror.is_radial:
        return np.where(mirror.painted_part(entries.shape), entries, np.uint8(_wall(palette)))
    return mirror.mirror(entries)


def _wall(palette: Palette) -> int:
    """Mountain or, in a palette with no colour for that, another impassable paint; failing that, grass."""
    walls = [name for name, index in palette.paints.items() if "ground" not in palette.entries[index].movers]
    return palette.index(Kind.PAINT, "mountain" if "mountain" in walls else next(iter(walls), "grass"))


def paint_entries(entries: Codes, palette: Palette) -> Image.Image:
    """Entries as a blueprint, each in its first colour."""
    colours = np.array(
        [(*entry.colours[0], 255) if entry.colours else (0, 0, 0, 0) for entry in palette.entries], np.uint8
    )
    pixels = colours[entries]
    return Image.fromarray(pixels[..., :3] if pixels[..., 3].all() else pixels)
