"""Which model stands where: props, the trees that fill painted woods, the sides of bridges, and barricades."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from maptools.grid.arrays import Ints, Shape
from maptools.grid.noise import Noise
from maptools.grid.scatter import scatter
from maptools.placement.scenery import has_game_scenery
from maptools.rules.bridges import Decks
from maptools.rules.ruler import Ruler
from maptools.scene.models import STAND_INS, Model, barricade_model, standard_models
from maptools.sheet.model import Sheet
from maptools.sheet.props import FAMILIES, WOOD_TREES, Family, family_of, props_at
from maptools.sheet.records import Item, Prop, Start

MAX_THICKETS = 3000
THICKET_CLEARING_CELLS = 1.5  # round pins and units
THICKET_STRAY_CELLS = 0.2
THICKET_SCALES = (0.85, 1.2)
MAX_PARAPETS = 4000
PARAPET_INSET_CELLS = 0.25
PIER_SPACING_CELLS = 3
MAX_SCALE = 4  # a larger prop is drawn at this scale


class Figure(NamedTuple):
    """A copy of a model, at a position in cells. Its yaw is clockwise from the top of the map."""

    model: str
    x: float
    y: float
    yaw_deg: float = 0
    scale: float = 1


@dataclass(frozen=True)
class Scenery:
    """`props` are in the order of the sheet's own, and `things` go by its starts and objects. The rest is not in it."""

    shape: Shape
    props: list[Figure]
    things: dict[Start | Item, Figure]
    woods: list[Figure]
    bridges: list[Figure]
    models: dict[str, Model]

    @cached_property
    def figures(self) -> list[Figure]:
        """All that are on the map."""
        bottom, right = (side - 0.5 for side in self.shape)
        everything = (*self.props, *self.things.values(), *self.woods, *self.bridges)
        return [figure for figure in everything if -0.5 <= figure.x <= right and -0.5 <= figure.y <= bottom]

    @staticmethod
    def is_rounded(model: str) -> bool:
        """Whether a model looks much the same from every side."""
        return FAMILIES.get(model.partition(" ")[0], Family.STRUCTURE) is not Family.STRUCTURE


def place_scenery(sheet: Sheet, noise: Noise) -> Scenery:
    def model_of(prop: Prop, is_in_wood: bool) -> str:
        family = family_of(prop)
        if prop.type not in FAMILIES:
            return STAND_INS[family]
        return f"{prop.type} wood" if is_in_wood and family is Family.TREE else prop.type

    models = map(model_of, sheet.props, sheet.mask("forest")[_cells(sheet, sheet.props)].tolist())
    barricades = [item for item in sheet.barricades if not sheet.kind_of(item).role]
    blocks = {f"{item.type} block": sheet.kind_of(item).look for item in barricades}
    return Scenery(
        shape=sheet.shape,
        props=[Figure(model, p.x, p.y, p.yaw_deg, p.scale) for model, p in zip(models, sheet.props, strict=True)],
        things={item: Figure(f"{item.type} block", item.x, item.y) for item in barricades},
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
    if has_game_scenery(sheet):
        return []
    clearings = sheet.radius_mask((*sheet.starts, *sheet.objects, *sheet.units), THICKET_CLEARING_CELLS)
    allowed = ~(sheet.cliffs | sheet.water | sheet.ramps | clearings)
    vacant = sheet.mask("forest").copy()
    vacant[_cells(sheet, [prop for prop in sheet.props if family_of(prop) is not Family.PLANT])] = False
    names = [f"{tree} thicket" for tree in WOOD_TREES[sheet.biome]]
    corners = ~noise.mirror.covered(sheet.shape)
    thickets: list[Prop] = []
    for mirror, wanted in ((noise.mirror, vacant), (noise.mirror.exact, vacant & corners)):
        spots = scatter(Noise(noise.seed, mirror), "thickets", allowed, wanted, stray_cells=THICKET_STRAY_CELLS)
        spots = spots.at_most(MAX_THICKETS - len(thickets))
        thickets += props_at(spots, spots.choose(names), spots.between("size", *THICKET_SCALES))
    return thickets


def _bridge_sides(sheet: Sheet) -> Iterator[Figure]:
    """Parapets along both sides of each deck."""
    if not sheet.mask("bridge").any():
        return
    decks = Decks(Ruler(sheet).context)
    parapets_so_far = np.cumsum(2 * decks.length * decks.filled)
    shown = decks.filled & (parapets_so_far <= MAX_PARAPETS)
    for left, top, right, bottom, is_north_south in np.column_stack([*decks.patches.boxes, decks.way])[shown].tolist():
        if is_north_south:
            for y, model in enumerate(_side_models(bottom - top), top):
                yield from (Figure(model, x, y) for x in _parapet_lines(left, right))
        else:
            for x, model in enumerate(_side_models(right - left), left):
                yield from (Figure(model, x, y, yaw_deg=90) for y in _parapet_lines(top, bottom))


def _parapet_lines(first: int, end: int) -> tuple[float, float]:
    """Just inside both edges of the cells from `first` up to `end`."""
    return first - 0.5 + PARAPET_INSET_CELLS, end - 0.5 - PARAPET_INSET_CELLS


def _side_models(length: int) -> Iterator[str]:
    """Piers at both ends and at even spaces from them, but never two side by side."""
    for along in range(length):
        from_end = min(along, length - 1 - along)
        is_beside_its_twin = length == 2 * from_end + 2
        yield "Parapet" if from_end % PIER_SPACING_CELLS or is_beside_its_twin else "Pier"
