"""Low-polygon models of what stands on the ground. Units are cells; x is east, y up and z south."""

import math
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from maptools.colours import Rgb, hex_colour, rgb
from maptools.grid.arrays import Floats
from maptools.sheet.props import Family

FOOTING_CELLS = 0.3  # how far a model reaches under its origin, so that it does not float on a slope
STRAY_TREE_SCALE = 0.7
Point = tuple[float, float, float]


class Part(NamedTuple):
    """Triangles of one colour as [triangle, corner, xyz], anticlockwise from outside."""

    colour: Rgb
    triangles: Floats

    @property
    def normals(self) -> Floats:
        first, second, third = self.triangles.swapaxes(0, 1)
        return normalise(np.cross(second - first, third - first))


Model = list[Part]


class Layer(NamedTuple):
    """An outline of (x, z), clockwise round the origin, between two heights. At the top it is `taper` times as wide."""

    outline: tuple[tuple[float, float], ...]
    colour: Rgb
    bottom: float
    top: float
    taper: float


def normalise(vectors: NDArray[Any]) -> NDArray[Any]:
    """Rows of (x, y, z), scaled to a length of 1."""
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


def merge_parts(model: Model) -> Model:
    """The same triangles, in one part for each colour."""
    colours = dict.fromkeys(part.colour for part in model)
    return [Part(own, np.concatenate([part.triangles for part in model if part.colour == own])) for own in colours]


def turn(points: Floats, yaw_deg: float) -> Floats:
    """Points [..., xyz] turned clockwise as seen from above."""
    cos = math.cos(math.radians(yaw_deg))
    sin = math.sin(math.radians(yaw_deg))
    return np.asarray(points @ np.array([[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]]))


def _loft(colour: str, rings: Floats) -> Model:
    """A skin over rings [ring, corner, xyz] that run upward, each clockwise from above."""
    onward = np.roll(rings, -1, axis=1)
    halves = (rings[:-1], rings[1:], onward[1:]), (rings[:-1], onward[1:], onward[:-1])
    triangles = np.concatenate([np.stack(half, axis=2).reshape(-1, 3, 3) for half in halves])
    has_area = (abs(triangles - np.roll(triangles, 1, axis=1)).max(axis=2) > 1e-9).all(axis=1)
    return [Part(rgb(colour), triangles[has_area])]


def _lathe(colour: str, sides: int, *profile: tuple[float, float], twist: float = 0) -> Model:
    """A profile of (radius, height) spun about the vertical. `twist` turns each ring by a share of a side."""
    radii, heights = np.array(profile, float).T[..., None]
    angles = 2 * np.pi * (np.arange(sides) + twist * np.arange(len(profile))[:, None]) / sides
    heights = np.where(heights == 0, -FOOTING_CELLS, heights)
    coordinates = np.broadcast_arrays(radii * np.sin(angles), heights, -radii * np.cos(angles))
    return _loft(colour, np.stack(coordinates, axis=-1))


def _block(colour: str, *profile: Point) -> Model:
    """Rectangles of (half the width, height, half the length), one above another and closed at the top."""
    rows = np.array([*profile, (0, profile[-1][1], 0)], float)
    rows[rows[:, 1] == 0, 1] = -FOOTING_CELLS
    if not rows[-2, ::2].all():  # it ends in a ridge
        rows = rows[:-1]
    corners = [(-1, 1, -1), (1, 1, -1), (1, 1, 1), (-1, 1, 1)]
    return _loft(colour, rows[:, None] * corners)


def _box(colour: str, width: float, length: float, top: float, bottom: float = 0) -> Model:
    return _block(colour, (width / 2, bottom, length / 2), (width / 2, top, length / 2))


def _transform(model: Model, x: float = 0, z: float = 0, scale: float = 1, yaw_deg: float = 0, y: float = 0) -> Model:
    return [Part(colour, turn(triangles, yaw_deg) * scale + (x, y, z)) for colour, triangles in model]


def _trunk(height: float, colour: str = "#5c4430") -> Model:
    return _lathe(colour, 3, (0.08, 0), (0.05, height))


def _crown(colour: str, radius: float, foot: float, top: float) -> Model:
    rings = ((0, 0), (1, 0.3), (0.8, 0.76), (0, 1))
    return _lathe(colour, 6, *((radius * wide, foot + (top - foot) * high) for wide, high in rings), twist=0.5)


def _conifer(lower: str, upper: str) -> Model:
    tiers = _lathe(lower, 6, (0, 0.3), (0.46, 0.25), (0.16, 0.95)) + _lathe(upper, 6, (0.33, 0.78), (0, 1.75))
    return _trunk(0.3) + tiers


def _stone(colour: str, radius: float, height: float) -> Model:
    return _lathe(colour, 5, (radius * 1.1, 0), (radius * 0.75, height * 0.7), (0, height), twist=0.4)


def _house(walls: str, roof: str, width: float, length: float, height: float) -> Model:
    eaves = width / 2 + 0.07, height, length / 2 + 0.07
    ridge = 0, height + 0.45 * width, length / 2 - 0.08
    return _box(walls, width, length, height) + _block(roof, eaves, ridge)


def _palm(colour: str) -> Model:
    frond = _transform(_block(colour, (0.13, -0.16, 0.36), (0, 0.08, 0.12)), 0, -0.33, y=1.25)
    return _trunk(1.3, "#8a6b42") + [part for yaw in range(0, 360, 72) for part in _transform(frond, yaw_deg=yaw)]


def _dead_tree() -> Model:
    bark = "#4a3d35"
    [upright] = _lathe(bark, 3, (0.05, 0.01), (0, 0.6))
    bough = [Part(upright.colour, upright.triangles @ _LEAN)]
    tree = _lathe(bark, 3, (0.1, 0), (0, 1.3))
    for yaw_deg, height in ((0, 0.4), (130, 0.59), (240, 0.74)):
        tree += _transform(bough, yaw_deg=yaw_deg, y=height)
    return tree


def _thicket(tree: Model) -> Model:
    """Three trees that fill a cell."""
    return (
        _transform(tree, -0.26, 0.16, 0.92)
        + _transform(tree, 0.3, 0.2, 0.74, 25)
        + _transform(tree, 0.02, -0.3, 0.82, 50)
    )


_LEAN = np.array([[1, 0, 0], [0.7, 1, 0], [0, 0, 1]])
_MASONRY = "#bdb2a0"
STAND_INS = {Family.TREE: "Oak", Family.PLANT: "Bush", Family.ROCK: "Rock", Family.STRUCTURE: "Crate"}


@cache
def standard_models() -> dict[str, Model]:
    """By a prop's type. A tree has a darker form for a painted wood, `NAME wood`, and `NAME thicket` to fill one."""
    woods = {
        "Oak": _trunk(0.5) + _crown("#2f6a2e", 0.62, 0.35, 1.45),
        "Birch": _trunk(0.6) + _crown("#417c33", 0.48, 0.45, 1.6),
        "Pine": _conifer("#1b4630", "#245a38"),
        "SnowPine": _conifer("#2b5548", "#d5e3ea"),
        "Palm": _palm("#2f7535"),
        "DeadTree": _dead_tree(),
    }
    # Trees that are only decoration are small and pale, so that they are not taken for a wood.
    strays = {
        "Oak": _trunk(0.6) + _crown("#6c9c3e", 0.58, 0.45, 1.45),
        "Birch": _trunk(0.7, "#ddd8c8") + _crown("#9db84c", 0.44, 0.55, 1.6),
        "Pine": _conifer("#487c44", "#5a9150"),
        "SnowPine": _conifer("#7fa096", "#f0f5f8"),
        "Palm": _palm("#62a344"),
        "DeadTree": _dead_tree(),
    }
    return {
        **{name: _transform(tree, scale=STRAY_TREE_SCALE) for name, tree in strays.items()},
        **{f"{name} wood": tree for name, tree in woods.items()},
        **{f"{name} thicket": _thicket(tree) for name, tree in woods.items()},
        "Bush": _crown("#5a8a3c", 0.26, -0.08, 0.32),
        "Tuft": _lathe("#9db257", 4, (0.2, 0), (0, 0.2)),
        "Reeds": _lathe("#8f9c52", 4, (0.03, 0), (0.15, 0.36), (0, 0.28)),
        "Cactus": _lathe("#5a8f56", 5, (0.07, 0), (0.09, 0.5), (0, 0.58)) + _box("#5a8f56", 0.36, 0.08, 0.36, 0.24),
        "Rock": _stone("#98938a", 0.2, 0.2),
        "Boulder": _stone("#88837a", 0.34, 0.4),
        "Basalt": _lathe("#45424a", 6, (0.24, 0), (0.2, 0.55), (0, 0.58)),
        "House": _house("#ece1c9", "#b44c33", 0.8, 1.15, 0.5),
        "Barn": _house("#9c4232", "#66605b", 0.95, 1.4, 0.55),
        "Well": _house("#9a968e", "#6b4a2f", 0.4, 0.4, 0.35),
        "Watchtower": _block("#8a7250", (0.28, 0, 0.28), (0.18, 1.2, 0.18))
        + _transform(_house("#a08d70", "#57493b", 0.6, 0.6, 0.3), y=1.4),
        "Bunker": _lathe("#8f9488", 6, (0.85, 0), (0.6, 0.4), (0, 0.46)),
        "Crate": _box("#b08a4e", 0.55, 0.55, 0.5),
        "Highrise": _box("#7d7672", 0.85, 0.85, 1.1),
        "Ruin": _box("#5c5654", 0.85, 0.85, 0.4),
        "Wreck": _box("#7a5a48", 0.7, 0.5, 0.35),
        # One cell of the side of a bridge that runs north and south.
        "Parapet": _box(_MASONRY, 0.3, 1, 0.5),
        "Pier": _box(_MASONRY, 0.3, 1, 0.5)
        + _lathe("#a89e8c", 4, (0.55, 0), (0.5, 0.2), (0, 0.3))
        + _block("#e2d9c6", (0.2, 0, 0.2), (0.2, 0.8, 0.2), (0.05, 0.95, 0.05)),
    }


def extrude(layer: Layer) -> Model:
    profile = (1, layer.bottom or -FOOTING_CELLS), (layer.taper, layer.top), (0, layer.top)
    rings = [[(x * width, y, z * width) for x, z in layer.outline] for width, y in profile]
    return _loft(hex_colour(layer.colour), np.array(rings))


def barricade_model(colour: str) -> Model:
    teeth = _block(colour, (0.2, 0.5, 0.2), (0.14, 0.85, 0.14))
    return (
        _block(colour, (0.54, 0, 0.54), (0.45, 0.55, 0.45))
        + _transform(teeth, -0.22, -0.22)
        + _transform(teeth, 0.22, 0.22)
    )


def unit_model(colour: str) -> Model:
    hull = _box("#33363b", 0.8, 0.95, 0.2) + _block(colour, (0.34, 0.2, 0.45), (0.3, 0.4, 0.36))
    return (
        hull
        + _lathe(colour, 6, (0.24, 0.4), (0.2, 0.6), (0, 0.62))
        + _transform(_box("#33363b", 0.08, 0.6, 0.55, 0.47), 0, -0.42)
    )


def pin_model(colour: str) -> Model:
    return _lathe("#f4f4f4", 4, (0.07, 0), (0.07, 1.4)) + _lathe(colour, 4, (0, 1.1), (0.55, 1.9), (0, 2.7))


def start_model(colour: str) -> Model:
    pad = _lathe(colour, 16, (1.7, 0), (1.6, 0.15), (0, 0.15))
    pole = _lathe("#f4f4f4", 6, (0.12, 0), (0.12, 2.6))
    return pad + pole + _lathe(colour, 8, (0, 2), (1, 3.6), (1, 4.2), (0.55, 4.7), (0, 4.9))
