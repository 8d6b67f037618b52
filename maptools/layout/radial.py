"""The layout of a radial map: its wedge is laid out as any painting is, and then turned into the other copies."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from msgspec import structs

from maptools.game.model import Game
from maptools.grid.arrays import CORNERS, SIDES, Codes, Floats, Mask, cell_under, dilate_octagon, reduce_neighbours
from maptools.grid.distance import nearest
from maptools.grid.mirror import Mirror
from maptools.grid.turning import turn_values
from maptools.grid.turning_labels import turn_labels
from maptools.layout.heights import add_mountains_and_water, land_levels, raise_ramps
from maptools.layout.land import Draft, Land
from maptools.layout.radial_bases import BaseFitter, CellKinds
from maptools.limits import require_at_most
from maptools.sheet.high_ground import Landform, steps_of
from maptools.sheet.painting_notes import LostStroke, spread_sample
from maptools.sheet.records import Item, Start
from maptools.sheet.tiles import steep, to_centimetres

AnyPin = TypeVar("AnyPin", Start, Item)
MAX_LABELS = 256
MAX_RAMP_GROWTH_CELLS = 4  # how far a turned ramp may spread to stay climbable
# What a turned pin pays for standing on other ground than its dot does, in squared cells of distance.
OTHER_GROUND_COST = 1
OTHER_FOOTING_COST = 9  # drivable against not: more than any move costs
ROUNDING_M = 0.015  # heights are kept to the centimetre
_KEY_SIZES = 256, max(Landform) + 1, 2, 2  # of each field of `CellKinds`


def turn_land(draft: Draft, radial: Mirror, cell_m: float, base_radius: float, game: Game) -> Land:
    """`lay_land` for a radial map."""
    turned = _TurnedMap(draft.paint, draft.forms, radial, cell_m, game)
    starts = turned.place(draft.starts)
    turned.fit_bases(starts, base_radius)
    objects = turned.place(draft.objects)  # only now, since fitting a base may push a wall over their cells
    paint = turned.paint
    steps = steps_of(turned.forms, game.mask(paint, "mountain"))
    return Land(paint, turned.forms, steps, turned.base_heights(steps), starts, objects, turned.lost_strokes)


def _label_cells(paint: Codes, forms: Codes, cliffs: Mask, sloped: Mask) -> tuple[Codes, CellKinds]:
    """A label for each combination of the four grids that occurs, and what each label stands for."""
    keys = np.ravel_multi_index((paint, forms, cliffs, sloped), _KEY_SIZES)
    used = np.flatnonzero(np.bincount(keys.ravel()))
    require_at_most(len(used), MAX_LABELS, "kinds of cell on a radial map")
    label_of_key = np.zeros(used[-1] + 1, np.uint8)
    label_of_key[used] = np.arange(len(used))
    code, form, is_cliff, is_sloped = np.array(np.unravel_index(used, _KEY_SIZES), np.uint8)
    return label_of_key.take(keys), CellKinds(code, form, is_cliff > 0, is_sloped > 0)


class _TurnedMap:
    """The paint, landforms, pins and base heights of every copy.

    It is made from a draft of the whole map, of which the wedge and the top-left cell count. Landforms and cliffs are
    worked out there and turned with the paint, so that no copy can be read differently.
    """

    def __init__(self, paint: Codes, forms: Codes, radial: Mirror, cell_m: float, game: Game) -> None:
        self.radial = radial
        self.cell_m = cell_m
        self.game = game
        steps = steps_of(forms, game.mask(paint, "mountain"))
        flat = land_levels(paint, forms, steps, cell_m, game)
        land = game.mask(paint, drivable=True)
        self._draft_levels = raise_ramps(flat, paint, forms, steps, game)
        sloped = (forms == Landform.RAMP) | (self._draft_levels > flat)
        sunk = np.where(game.mask(paint, "water", "lava", "bridge"), 0, self._draft_levels)
        cliffs = steep(np.where(game.mask(paint, "mountain"), game.ground.walk_cap_levels, sunk), game)
        self._draft, kinds = _label_cells(paint, forms, land & cliffs, land & sloped)
        self._kinds = kinds
        self._drivable = game.mask(kinds.paint, drivable=True) & ~kinds.cliff
        turned, lost_strokes = turn_labels(self._draft, radial, self._passable())
        self._labels: Codes = np.where(radial.covered(paint.shape), turned, self._draft[0, 0])
        self.lost_strokes = tuple(
            LostStroke(game.names[kinds.paint[lost.label]], lost.is_wall, spread_sample(lost.cells))
            for lost in lost_strokes
        )

    def _passable(self) -> Mask:
        """[mover, label]. Besides the game's movers, one stops at barricades and one only at cliffs."""
        game = self.game
        kinds = self._kinds
        entrants = [game.entrants(game.names[code]) for code in kinds.paint.tolist()]
        movers = [np.array([mover in each for each in entrants]) & ~kinds.cliff for mover in game.movers]
        return np.array([self._drivable & ~game.mask(kinds.paint, "barricade"), self._drivable, *movers, ~kinds.cliff])

    def place(self, pins: Sequence[AnyPin]) -> list[AnyPin]:
        """Pins at the true images of the wedge's dots, moved onto the nearest cells that are like their dot's."""
        placed: list[AnyPin] = []
        taken = {(pin.x, pin.y) for pin in pins}  # or two resources of a field would turn onto one cell
        while len(placed) < len(pins):
            placed += self._place_images(pins[len(placed) : len(placed) + self.radial.copies], taken)
        return placed

    def fit_bases(self, starts: Sequence[Start], radius: float) -> None:
        """Make each base of these placed starts as legal as its original, with buildable ground for `radius` cells."""
        radial = self.radial
        fitter = BaseFitter(self._kinds, radius, self.game)
        turned = [start for start in starts if len(radial.orbit(start.x, start.y, self._labels.shape)) > 1]
        for first in range(0, len(turned), radial.copies):
            for start in turned[first + 1 : first + radial.distinct_copies]:
                fitter.match(self._labels, start, self._draft, turned[first])
        self._labels = radial.make_exact(self._labels)

    def _place_images(self, pins: Sequence[AnyPin], taken: set[tuple[float, float]]) -> list[AnyPin]:
        """The first pin and its images, which follow it unless it is at the middle."""
        radial = self.radial
        shape = self._labels.shape
        dot: AnyPin = pins[0]
        if len(radial.orbit(dot.x, dot.y, shape)) == 1:
            return [dot]
        turned: Sequence[AnyPin] = pins[1 : radial.distinct_copies]
        spots = [(dot.x, dot.y)]
        for image in turned:
            spots.append(self._settle(dot, image, taken))
            taken.update(radial.exact.orbit(*spots[-1], shape))
        spots = [transform.point(*spot, shape) for transform in radial.exact.transforms for spot in spots]
        return [structs.replace(image, x=x, y=y) for image, (x, y) in zip(pins, spots, strict=True)]

    def _settle(self, dot: AnyPin, image: AnyPin, taken: set[tuple[float, float]]) -> tuple[float, float]:
        side = len(self._labels)
        dot_x, dot_y = cell_under(dot.x, dot.y)
        own = self._draft[dot_y, dot_x]
        steps = [(0, 0), *SIDES, *CORNERS]
        for reach in range(2, side):
            choices = np.add((round(image.x), round(image.y)), steps).clip(0, side - 1)
            is_free = np.array([(x, y) not in taken for x, y in choices.tolist()])
            if is_free.any():
                choices = choices[is_free]
                break
            steps = [(dx, dy) for dx in range(-reach, reach + 1) for dy in range(-reach, reach + 1)]
        xs, ys = choices.T
        labels = self._labels[ys, xs]
        distances = (xs - image.x) * (xs - image.x) + (ys - image.y) * (ys - image.y)
        other_footing = self._drivable[labels] != self._drivable[own]
        costs = distances + OTHER_GROUND_COST * (labels != own) + OTHER_FOOTING_COST * other_footing
        return float(xs[costs.argmin()]), float(ys[costs.argmin()])

    @property
    def forms(self) -> Codes:
        return self._kinds.form.take(self._labels)

    @property
    def paint(self) -> Codes:
        """A deck must lie along the grid. If some copy is turned off it, all are road, so that they are alike."""
        paint = self._kinds.paint.take(self._labels)
        if self.radial.distinct_copies > 1:
            paint[self.game.mask(paint, "bridge")] = self.game.code("road")
        return paint

    def base_heights(self, steps: Codes) -> Floats:
        """Metres above the water. Ramps take the wedge's heights, and are eased where the turn left a steep step."""
        radial = self.radial
        labels = self._labels
        game = self.game
        paint = self._kinds.paint.take(labels)
        levels = land_levels(paint, self.forms, steps, self.cell_m, game)
        heights = add_mountains_and_water(levels, paint, self.cell_m, game)
        sloped = self._kinds.sloped.take(labels)
        drafted = self._kinds.sloped.take(self._draft) & radial.painted_part(labels.shape)
        if not drafted.any():
            return heights
        slopes = self._draft_levels[nearest(drafted)]  # run on, so that no cliff beside a ramp is mixed into it
        heights[sloped] = to_centimetres(turn_values(slopes, radial, sloped) * self.cell_m)
        climbable = self._drivable.take(labels) & dilate_octagon(sloped, MAX_RAMP_GROWTH_CELLS)
        movable = game.mask(paint, drivable=True) & ~game.mask(paint, "bridge")
        step_m = np.floor(100 * game.ground.max_slope * self.cell_m - 0.5) / 100
        for _ in range(MAX_RAMP_GROWTH_CELLS):
            highest_beside = reduce_neighbours(np.maximum, np.where(climbable, heights, -np.inf))
            least = to_centimetres(highest_beside - step_m)
            low = movable & (heights < least - ROUNDING_M)
            if not low.any():
                break
            heights[low] = least[low]
        return radial.make_exact(heights)
