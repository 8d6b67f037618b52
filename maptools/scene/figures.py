"""Which model stands where: props, the trees that fill painted woods, the sides of bridges, and barricades."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from maptools.grid.arrays import Ints, Shape, cells_of
from maptools.grid.noise import Noise
from maptools.rules.bridges import Decks
from maptools.rules.context import RuleContext
from maptools.rules.ruler import settings_for
from maptools.scene.models import STAND_INS, Model, barricade_model, standard_models
from maptools.sheet.model import Sheet
from maptools.sheet.props import FAMILIES, Family, family_of, with_mirror_images
from maptools.sheet.records import Biome, Prop

MAX_THICKETS = 3000
MAX_PARAPETS = 4000
PIER_SPACING_CELLS = 3
MAX_SCALE = 4  # a larger prop is drawn at this scale
WOOD_TREES = {
    Biome.TEMPERATE: ("Oak", "Oak", "Pine"),
    Biome.DESERT: ("Palm",),
    Biome.SNOW: ("SnowPine",),
    Biome.VOLCANIC: ("Pine",),
}


class Figure(NamedTuple):
    """A copy of a model, at a position in cells. Its yaw is clockwise from the top of the map."""

    model: str
    x: float
    y: float
    yaw_deg: float = 0
    scale: float = 1


@dataclass(frozen=True)
class Scenery:
    """`props` and `barricades` are in the order of the sheet's own. The others are not in the sheet."""

    shape: Shape
    props: list[Figure]
    barricades: list[Figure]
    woods: list[Figure]
    bridges: list[Figure]
    models: dict[str, Model]

    @cached_property
    def figures(self) -> list[Figure]:
        """All that are on the map."""
        bottom, right = (side - 0.5 for side in self.shape)
        everything = (*self.props, *self.barricades, *self.woods, *self.bridges)
        return [figure for figure in everything if -0.5 <= figure.x <= right and -0.5 <= figure.y <= bottom]

    @staticmethod
    def is_rounded(model: str) -> bool:
        """Whether a model looks much the same from every side."""
        return FAMILIES.get(model.partition(" ")[0], Family.STRUCTURE) is not Family.STRUCTURE


def place_scenery(sheet: Sheet, noise: Noise) -> Scenery:
    def model_of(prop: Prop, is_in_wood: bool) -> str:
        name = prop.type
        family = family_of(prop)
        if name not in FAMILIES:
            return STAND_INS[family]
        return f"{name} wood" if is_in_wood and family is Family.TREE else name

    models = map(model_of, sheet.props, sheet.mask("forest")[_cells(sheet, sheet.props)].tolist())
    blocks = {f"{item.type} block": sheet.game.object_type(item.type).look for item in sheet.barricades}
    return Scenery(
        shape=sheet.shape,
        props=[Figure(model, p.x, p.y, p.yaw_deg, p.scale) for model, p in zip(models, sheet.props, strict=True)],
        barricades=[Figure(f"{item.type} block", item.x, item.y) for item in sheet.barricades],
        woods=[Figure(prop.type, prop.x, prop.y, prop.yaw_deg, prop.scale) for prop in _thickets(sheet, noise)],
        bridges=list(_bridge_sides(sheet)),
        models=standard_models() | {name: barricade_model(look) for name, look in blocks.items()},
    )


def _cells(sheet: Sheet, props: Sequence[Prop]) -> tuple[Ints, Ints]:
    """The row and the column of the nearest cell to each."""
    places = np.array([(prop.y, prop.x) for prop in props]).reshape(-1, 2)
    rows, columns = np.clip(np.rint(places), 0, np.subtract(sheet.shape, 1)).astype(int).T
    return rows, columns


def _thickets(sheet: Sheet, noise: Noise) -> list[Prop]:
    """A thicket on each cell of painted wood that has nothing on it, thinned evenly if there are too many."""
    vacant = sheet.mask("forest") & ~sheet.cliffs & ~sheet.water & ~sheet.ramps
    vacant &= ~noise.mirror.exact.spread(sheet.radius_mask((*sheet.starts, *sheet.objects, *sheet.units), 1.5))
    vacant[_cells(sheet, [prop for prop in sheet.props if family_of(prop) is not Family.PLANT])] = False
    cells = cells_of(vacant & noise.mirror.exact.painted_part(sheet.shape))
    order = np.argsort(noise.uniform("thinning", (len(cells),)), kind="stable")
    xs, ys = cells[order[: MAX_THICKETS // noise.mirror.exact.copies]].T
    across, down, turn, size, kind = noise.uniform("thickets", (5, len(xs))).astype(float)
    trees = WOOD_TREES[sheet.biome]
    kinds = np.array([f"{tree} thicket" for tree in trees]).take((kind * len(trees)).astype(int))
    columns = kinds, xs + 0.4 * (across - 0.5), ys + 0.4 * (down - 0.5), 360 * turn, np.round(0.85 + 0.35 * size, 2)
    rows = zip(*(column.tolist() for column in columns), strict=True)
    props = [Prop(type=name, x=x, y=y, yaw_deg=yaw, scale=scale) for name, x, y, yaw, scale in rows]
    return with_mirror_images(props, noise.mirror.exact, sheet.shape)


def _bridge_sides(sheet: Sheet) -> Iterator[Figure]:
    """Parapets along both sides of each deck, with piers at its ends and at even spaces from them."""
    if not sheet.mask("bridge").any():
        return
    decks = Decks(RuleContext(sheet, settings_for(sheet)))
    shown = decks.filled & (np.cumsum(2 * decks.length * decks.filled) <= MAX_PARAPETS)
    for left, top, right, bottom, is_north_south in np.column_stack([*decks.patches.boxes, decks.way])[shown].tolist():
        (first, end), sides = ((top, bottom), (left, right)) if is_north_south else ((left, right), (top, bottom))
        for along in range(first, end):
            from_end = min(along - first, end - 1 - along)
            model = "Parapet" if from_end % PIER_SPACING_CELLS or end - first == 2 * from_end + 2 else "Pier"
            for side in (sides[0] - 0.25, sides[1] - 0.75):
                yield Figure(model, side, along) if is_north_south else Figure(model, along, side, 90)
