"""For every rule, a map that breaks it and its mended twin. The pictures in docs/rules.md are made from these."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from maptools import Options, Sheet
from maptools.blueprint.image import Picture
from maptools.pipeline.converting import Conversion
from tests.kit import edited, meadow, picture_of, sheet_of, west_half


class Case(NamedTuple):
    broken: Callable[[], Sheet]
    mended: Callable[[], Sheet]


def repainted(fault, mend, canvas=meadow, **options):
    return Case(lambda: sheet_of(canvas(*fault), **options), lambda: sheet_of(canvas(*fault, *mend), **options))


def hand_edited(edit, *strokes, canvas=meadow, **options):
    def untouched():
        return sheet_of(canvas(*strokes), **options)

    return Case(lambda: edited(untouched(), edit), untouched)


def filled(layer, value):
    def edit(values):
        for row in values[layer][10:14]:
            row[30:34] = [value] * 4

    return edit


def with_patch_of(colour):
    image = picture_of(meadow()).convert("RGBA")
    image.paste(colour, (34, 24, 46, 36))
    conversion = Conversion.prepare("map.png", Options())
    return conversion.sheet(conversion.read(Picture(np.asarray(image))))


def tufts(values):
    values["props"] = [{"type": "Tuft", "x": index * 37 % 80, "y": index * 64 / 3501 - 0.5} for index in range(3501)]


RIVER = ("w", 36, 0, 43, 63)
APPROACHES = ("r", 32, 28, 47, 32)
DECK = ("b", 36, 28, 43, 32)
BRIDGE = [RIVER, APPROACHES, DECK]
PLATEAU = ("p", 30, 10, 45, 24)
SEA = ("w", 0, 44, 79, 63)
WHOLE = meadow(("f", 20, 8, 28, 16), ("f", 51, 8, 59, 16))

CASES = {
    "starts-too-few": repainted([("g", 69, 30)], [("S", 69, 30)]),
    "pin-large": repainted([("O", 30, 28, 49, 31)], [("o", 30, 28, 49, 31)]),
    "pin-on-impassable": repainted([("w", 34, 24, 45, 35), ("O", 40, 30)], [("g", 40, 31, 42, 35)]),
    "out-of-bounds": hand_edited(lambda values: values["objects"].append({"type": "Oil", "x": 83, "y": 12})),
    "start-unreachable": repainted([RIVER], BRIDGE),
    "start-ford-only": repainted([RIVER, ("h", 36, 28, 43, 32)], BRIDGE),
    "objective-unreachable": repainted(
        [("w", 32, 8, 47, 22), ("g", 37, 12, 42, 18), ("U", 40, 15)], [("g", 38, 19, 41, 22)]
    ),
    "bridge-shape": repainted([*BRIDGE, ("b", 38, 33, 40, 35)], BRIDGE),
    "bridge-size": repainted([RIVER, APPROACHES, ("w", 36, 28, 43, 32), ("b", 36, 29, 43, 30)], BRIDGE),
    "bridge-approach": repainted([*BRIDGE, ("d", 44, 28, 47, 32)], BRIDGE),
    "bridge-spans-nothing": repainted([APPROACHES, DECK], BRIDGE),
    "ramp-too-steep": repainted([PLATEAU, ("u", 35, 25, 40, 25)], [("u", 35, 26, 40, 26)]),
    "starts-too-close": repainted([("S", 16, 31), ("O", 16, 38)], [("g", 16, 31)]),
    "base-cramped": repainted([("f", 12, 26, 19, 35)], [("g", 12, 26, 13, 35)]),
    "dock-inland": repainted([SEA, ("D", 40, 36)], [("g", 40, 36), ("D", 40, 43)]),
    "stamp-blocked": repainted([("w", 44, 8, 52, 22), ("V", 40, 15)], [("g", 44, 8, 47, 22)]),
    "symmetry-broken": hand_edited(filled("heightmap", 8), canvas=west_half, mirror="x"),
    "water-dry": hand_edited(filled("tiles", 1)),
    "water-undrawn": hand_edited(filled("heightmap", -2), SEA),
    "sheet-field": hand_edited(lambda values: values.pop("theatreId")),
    "mirror-canvas": Case(lambda: sheet_of(WHOLE, mirror="x"), lambda: sheet_of(WHOLE, mirror="x", full_canvas=True)),
    "colour-unknown": Case(lambda: with_patch_of("#009898"), lambda: with_patch_of("#145e28")),
    "flat-rock-wall": repainted([("k", 38, 16, 41, 45)], [("m", 38, 16, 41, 45)]),
    "diagonal-gap": repainted(
        [("m", 30, 0, 31, 13), ("m", 32, 14, 47, 15), ("m", 48, 0, 49, 15)], [("g", 30, 11, 34, 15)]
    ),
    "choke-narrow": repainted([("m", 38, 0, 41, 63), ("g", 38, 30, 41, 31)], [("g", 38, 32, 41, 32)]),
    "seam-dead-end": repainted([("r", 22, 26, 39, 28)], [("r", 22, 35, 39, 37)], west_half, mirror="rot180"),
    "road-blocked": repainted([PLATEAU, ("r", 36, 16, 38, 34)], [("u", 33, 25, 41, 28), ("r", 36, 16, 38, 34)]),
    "oil-short": repainted([("g", 69, 22)], [("O", 69, 22)]),
    "oil-far": repainted([("m", 0, 26, 26, 27)], [("O", 10, 38)]),
    "unfair": repainted([("w", 48, 38, 79, 63)], [("w", 0, 38, 31, 63)]),
    "cliff-unmarked": hand_edited(filled("heightmap", 30)),
    "naval-water-share": repainted([("w", 0, 58, 79, 63)], [SEA], naval=True),
    "dock-landlocked": repainted(
        [SEA, ("s", 38, 44, 41, 63), ("D", 32, 43), ("D", 47, 43)], [("e", 38, 52, 41, 56)], naval=True
    ),
    "size-nonstandard": Case(lambda: sheet_of(meadow(size=(80, 48))), lambda: sheet_of(meadow())),
    "over-budget": hand_edited(tufts),
}
