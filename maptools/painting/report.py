"""Telling the painter which colours were off the key, and what became of them."""

from collections.abc import Callable
from itertools import compress
from typing import NamedTuple

import numpy as np

from maptools.colours import hex_colour
from maptools.grid.arrays import Codes, Ints, Mask, cells_of
from maptools.grid.components import Components
from maptools.painting.key import Key
from maptools.painting.oklab import oklab
from maptools.painting.pixels import packed, per_colour, unpacked
from maptools.sheet.painting_notes import UnknownColour, spread_sample

BLENDS = "blended edges"
MAX_COLOURS_LISTED_ONE_BY_ONE = 48
MAX_UNKNOWN_COLOURS = 20
SAME_UNKNOWN_WITHIN = 0.08  # in Oklab
NOTICEABLE_FROM = 0.02  # in Oklab


class Substitution(NamedTuple):
    """A colour that is off the key, the name of what it was read as, and in how many cells."""

    colour: str
    read_as: str
    cells: int


def substitutions(
    entries: Codes, colours: Codes, plain: Mask, blended: Mask, key: Key, *, soft: bool
) -> tuple[Substitution, ...]:
    """The `plain` cells by colour, or by entry if their colours are many, slight changes last; then the `blended`."""
    names = [entry.name for entry in key.palette.entries]
    shades, owners, counts = _count_pairings(entries, colours, plain)
    near = "colours near " if soft or len(shades) > MAX_COLOURS_LISTED_ONE_BY_ONE else ""
    if near:
        totals = np.bincount(owners, counts).astype(int)
        owners, commonest = np.unique(owners, return_index=True)
        shades = shades[commonest]
        counts = totals[owners]
    found = [
        Substitution(near + hex_colour(shade), names[owner], int(count))
        for shade, owner, count in zip(shades.tolist(), owners, counts, strict=True)
    ]
    edges = [Substitution(BLENDS, names[owner], int(n)) for owner, n in enumerate(np.bincount(entries[blended])) if n]
    slight = key.distances(shades) < NOTICEABLE_FROM
    groups = compress(found, ~slight), compress(found, slight), edges
    return tuple(one for group in groups for one in sorted(group, key=lambda one: -one.cells))


def select_colours(colours: Codes, cells: Mask, test: Callable[[Codes], Mask]) -> Mask:
    """Those of the `cells` whose colour passes a test of rows of RGB."""
    result = cells.copy()
    result[cells] = per_colour(test, colours[cells])
    return result


def unknown_colours(entries: Codes, colours: Codes, plain: Mask, key: Key, past: float) -> tuple[UnknownColour, ...]:
    """The commonest colours over `past` from the key, each with the shades near it that were read alike."""
    shades, owners, _ = _count_pairings(entries, colours, plain)
    places = oklab(shades)
    waiting = key.distances(shades) > past
    found = list[UnknownColour]()
    while waiting.any() and len(found) < MAX_UNKNOWN_COLOURS:
        first = waiting.argmax()
        owner = owners[first]
        alike = waiting & (owners == owner)
        alike[alike] = ((places[alike] - places[first]) ** 2).sum(axis=1) <= SAME_UNKNOWN_WITHIN**2
        mask = plain & (entries == owner)
        mask[mask] = np.isin(packed(colours[mask]), packed(shades[alike]))
        name = key.palette.entries[owner].name
        found.append(UnknownColour(hex_colour(shades[first].tolist()), name, int(mask.sum()), _shown(mask)))
        waiting &= ~alike
    return tuple(sorted(found, key=lambda patch: -patch.count))


def _count_pairings(entries: Codes, colours: Codes, mask: Mask) -> tuple[Codes, Ints, Ints]:
    """Each pairing of a colour and an entry, with its count, commonest first."""
    pairs, counts = np.unique(packed(colours[mask]) << 8 | entries[mask], return_counts=True)
    order = np.argsort(-counts, kind="stable")
    return unpacked(pairs[order] >> 8), pairs[order] & 255, counts[order]


def _shown(mask: Mask) -> tuple[tuple[int, int], ...]:
    """The cell nearest the middle of the largest patch, and then others from all over the mask."""
    patches = Components(mask, corners=True)
    largest = patches.cells(int(patches.sizes.argmax()))
    return tuple(dict.fromkeys((spread_sample(largest)[0], *spread_sample(cells_of(mask))[1:])))
