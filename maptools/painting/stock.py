"""Colours from the default swatches of paint programs whose nearest standard colour is not what people mean by them.

They are no part of the key, and only correct a reading between two paints that still have their standard colours. So
they take nothing from a palette's or a game's own colours, and the model of a soft painting never looks for them.
"""

from typing import NamedTuple

import numpy as np

from maptools.colours import rgb
from maptools.grid.arrays import Codes, Floats
from maptools.painting.oklab import distance, oklab_steps
from maptools.painting.palette import Palette

NEARER_BY_TIMES = 2  # than the key colour, so that one which was picked roughly still stands


class Stock(NamedTuple):
    meant: str
    mistaken_for: tuple[str, ...]
    colours: str


STOCK = (
    # The blues of Paint, Paint 3D, Paint.NET, Photoshop, Office, PICO-8 and CSS.
    Stock("water", ("shallow",), "#00a2e8 #00a8f3 #0094ff #00aeef #00b0f0 #5b9bd5 #29adff #1e90ff #00bfff"),
    # The oranges of Paint old and new, Paint.NET, Photoshop, Office, Google and CSS.
    Stock("sand", ("ramp", "ore"), "#ff7f27 #ff8040 #ff8000 #ff6a00 #f7941d #ed7d31 #f79646 #e69138 #ff8c00"),
    # Tans, and the pale oranges and pinks of sand.
    Stock("sand", ("road", "ramp", "ore"), "#caa463 #d2b48c #c19a6b #c69c6d #c7b299 #d9a066 #cdab8f #d0a090"),
    Stock("sand", ("ore",), "#f4a460 #f6b26b #fbaf5d #e1a95f"),
    # The plain greens of GNOME and Photoshop.
    Stock("grass", ("plateau",), "#33d17a #8dc63f"),
)


def correct_stock_colours(colours: Codes, entries: Codes, key_places: Floats, palette: Palette) -> Codes:
    """The entries of rows of RGB, given their nearest `entries` and the Oklab steps of those key colours."""
    standard = {name: index for name, index in palette.paints.items() if palette.entries[index].is_standard}
    result = entries.copy()
    for meant, mistaken_for, stock in STOCK:
        suspects = np.flatnonzero(np.isin(entries, [standard[name] for name in mistaken_for if name in standard]))
        if meant in standard and len(suspects):
            places = oklab_steps(colours[suspects])
            stock_places = oklab_steps(np.array([rgb(colour) for colour in stock.split()], np.uint8))
            to_stock = distance(places, stock_places[:, None]).min(axis=0)
            result[suspects[NEARER_BY_TIMES * to_stock < distance(places, key_places[suspects])]] = standard[meant]
    return result
