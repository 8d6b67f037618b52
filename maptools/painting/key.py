"""A palette as tables, and plain matching against it: each colour alone, with no regard to its neighbours."""

from collections.abc import Iterator
from functools import cached_property, lru_cache

import numpy as np

from maptools.game.schema import Terrain
from maptools.grid.arrays import Codes, Floats, Ints, Mask, batches
from maptools.painting.oklab import distance, oklab_steps
from maptools.painting.palette import Kind, Palette
from maptools.painting.pixels import OPAQUE_FROM_ALPHA, packed, per_colour, squared_lengths, unpacked
from maptools.painting.stock import correct_stock_colours

PIN_TOLERANCE = 0.10  # in Oklab
EQUALLY_NEAR_WITHIN_TIMES = 1.1
GRASS = 0
NO_ENTRY = 255
_COLOURS_AT_ONCE = 2048
_TABLE_FROM_PIXELS = 1 << 18
_COARSE_BITS = 0xF8F8F8


class Key:
    """Every colour of a palette as rows of RGB, and in `owners` the entry that each belongs to.

    By entry, `is_object` marks dots and paints that place an object, such as a barricade. `passages` are equal for two
    entries if it makes no difference to who can pass which of them a cell is.
    """

    def __init__(self, palette: Palette) -> None:
        self.palette = palette
        self.colours = np.array([colour for entry in palette.entries for colour in entry.colours], np.uint8)
        self.owners = np.array([i for i, entry in enumerate(palette.entries) for _ in entry.colours], np.uint8)
        self.is_dot: Mask = np.zeros(NO_ENTRY + 1, bool)
        self.is_dot[: len(palette.entries)] = palette.is_dot
        self.is_object = self.is_dot.copy()
        effects = []
        for index, entry in enumerate(palette.entries):
            terrain = palette.game.terrains[entry.name] if entry.kind is Kind.PAINT else Terrain()
            self.is_object[index] |= bool(terrain.places)
            effects.append((entry.movers, terrain.step, bool(terrain.places)))
        self.passages = np.array([effects.index(effect) for effect in effects])
        self._places = oklab_steps(self.colours)
        self._paint_rows = np.flatnonzero(~self.is_dot[self.owners])
        codes = packed(self.colours)
        self._sorted_codes = np.sort(codes)
        self._sorted_owners = self.owners[codes.argsort()]

    def exact(self, pixels: Codes) -> Codes:
        """The entry of each RGBA pixel that is transparent or a key colour, and NO_ENTRY elsewhere."""
        codes = packed(pixels)
        places = self._sorted_codes[:-1].searchsorted(codes)
        entries = np.where(self._sorted_codes.take(places) == codes, self._sorted_owners.take(places), NO_ENTRY)
        entries[pixels[..., 3] < OPAQUE_FROM_ALPHA] = GRASS
        return entries

    def closest(self, colours: Codes) -> Ints:
        """For rows of RGB, the nearest row of `self.colours`; that of a dot only within `PIN_TOLERANCE`."""
        chosen = np.empty(len(colours), np.intp)
        for part, places, ranks in self._compare(colours):
            best = ranks.argmin(axis=1)
            dots = np.flatnonzero(self.is_dot[self.owners[best]])
            too_far = dots[distance(places[dots], self._places[best[dots]]) > PIN_TOLERANCE]
            best[too_far] = self._paint_rows[ranks[too_far][:, self._paint_rows].argmin(axis=1)]
            chosen[part] = best
        return chosen

    def distances(self, colours: Codes) -> Floats:
        """For rows of RGB, the distance in Oklab to the nearest key colour."""
        lengths = np.empty(len(colours))
        for part, places, ranks in self._compare(colours):
            lengths[part] = distance(places, self._places[ranks.argmin(axis=1)])
        return lengths

    def is_between(self, colours: Codes) -> Mask:
        """For rows of RGB, whether two paints that differ in who passes are about equally near."""
        result = np.empty(len(colours), bool)
        passages = self.passages[self.owners[self._paint_rows]]
        for part, places, ranks in self._compare(colours):
            squares = ranks[:, self._paint_rows] + squared_lengths(places)[:, None]
            others = squares.min(axis=1, where=passages != passages[squares.argmin(axis=1), None], initial=np.inf)
            result[part] = others < EQUALLY_NEAR_WITHIN_TIMES**2 * squares.min(axis=1)
        is_stock = self._entries_of(colours) != self.owners[self.closest(colours)]
        result[is_stock] = False
        return result

    def _compare(self, colours: Codes) -> Iterator[tuple[slice, Floats, Floats]]:
        """Rows of RGB in batches: the batch, its Oklab coordinates, and its ranks as [colour, key colour].

        A rank is a squared distance less a term that its row shares. It is a whole number, so BLAS sums it exactly.
        """
        for part in batches(len(colours), _COLOURS_AT_ONCE):
            places = oklab_steps(colours[part])
            ranks = places @ (-2 * self._places.T)
            ranks += squared_lengths(self._places)
            yield part, places, ranks

    def may_be_dot(self, pixels: Codes) -> Mask:
        """A quick, rough test of whether each pixel is read as a dot, at five bits a channel."""
        return self._coarse_dots.take(packed(pixels) & _COARSE_BITS)

    @cached_property
    def _coarse_dots(self) -> Mask:
        colours = (8 * np.indices((32, 32, 32), np.uint8).reshape(3, -1).T + 4).astype(np.uint8)
        dots = np.vstack([colours[self.is_dot[self.nearest(colours)]], self.colours[self.is_dot[self.owners]]])
        table = np.zeros(1 << 24, bool)
        table[packed(dots) & _COARSE_BITS] = True
        return table

    def nearest(self, pixels: Codes) -> Codes:
        """The entry that each of [..., RGB or RGBA] is read as, whatever its alpha: the nearest, but see `stock`."""
        colours = pixels.reshape(-1, pixels.shape[-1])
        if len(colours) < _TABLE_FROM_PIXELS:
            return per_colour(self._entries_of, pixels)
        entries = np.empty(len(colours), np.uint8)
        for part in batches(len(colours), _TABLE_FROM_PIXELS):
            codes = packed(colours[part])
            found = self._known.take(codes)
            new = np.flatnonzero(found == NO_ENTRY)
            if len(new):
                ordered = np.sort(codes[new])
                distinct = ordered[np.append(True, ordered[1:] != ordered[:-1])]
                self._known[distinct] = self._entries_of(unpacked(distinct))
                found[new] = self._known.take(codes[new])
            entries[part] = found
        return entries.reshape(pixels.shape[:-1])

    def _entries_of(self, colours: Codes) -> Codes:
        rows = self.closest(colours)
        return correct_stock_colours(colours, self.owners[rows], self._places[rows], self.palette)

    @cached_property
    def _known(self) -> Codes:
        """The entry of every colour met so far: even a grainy painting repeats most of its colours."""
        return np.full(1 << 24, NO_ENTRY, np.uint8)


@lru_cache(maxsize=2)
def key_of(palette: Palette) -> Key:
    return Key(palette)
