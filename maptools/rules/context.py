"""The input of every check, a `RuleContext`, and its output.

A check yields its violations or, where others count them or there may be thousands, returns them as `Violations`.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np
from msgspec import Struct, structs

from maptools.grid.arrays import Cell, Ints, Mask, cells_of, values_at
from maptools.grid.components import Components
from maptools.grid.mirror import Mirror
from maptools.movement.domains import open_terrain
from maptools.movement.expansions import field_numbers
from maptools.movement.network import Network
from maptools.movement.solids import solid_cells
from maptools.rules.images import first_images
from maptools.rules.settings import Settings
from maptools.sheet.model import Sheet
from maptools.sheet.records import Item, PlacedObject, Start, Unit

Measured = TypeVar("Measured")
Thing = TypeVar("Thing", bound=Start | Item)


class Violation(Struct, frozen=True):
    """One breach of a rule. Its mirror images need not be listed. A `minor` one is only ever a note.

    One that `repeats` an earlier one, on another cell of the same field, is mended by itself but not reported.
    """

    message: str
    cells: Sequence[Cell] | Ints = ()
    minor: bool = False
    repeats: bool = False


class LazyViolations(Struct, frozen=True):
    """Violations whose messages are made only when they are read, since a map may have thousands and few are shown."""

    faults: Sequence[Any]
    describe: Callable[[Any], Violation]

    def __len__(self) -> int:
        return len(self.faults)

    def __iter__(self) -> Iterator[Violation]:
        return map(self.describe, self.faults)


Violations = list[Violation] | LazyViolations


class RuleContext:
    """A sheet, with the measurements that several rules share. `ground` has its barricades cleared."""

    def __init__(self, sheet: Sheet, settings: Settings, changed_sources: Sequence[str] = ()) -> None:
        self.changed_sources = changed_sources
        self.sheet = sheet
        self.is_painted = "painting" in sheet.meta.get("maptools", {})
        self.naval = settings.naval
        self.thresholds = settings.thresholds
        self.cleared = sheet.cleared()
        self.ground = Network(self.cleared, "ground")
        self._shared: dict[object, Any] = {}

    def shared(self, measure: Callable[[Self], Measured]) -> Measured:
        """A measurement that a family of rules has in common, made once."""
        if measure not in self._shared:
            self._shared[measure] = measure(self)
        measured: Measured = self._shared[measure]
        return measured

    @property
    def mirror(self) -> Mirror:
        """The mirror that really holds, under which a fault and its images are one."""
        return self.sheet.mirror_of_all

    @cached_property
    def footing(self) -> Mask:
        """The ground that vehicles can stand on, whatever stands there now."""
        return open_terrain(self.sheet, self.ground.mover)

    @cached_property
    def solid(self) -> Mask:
        """The cells that starts and objects fill for good."""
        return solid_cells(self.cleared)

    @cached_property
    def goals(self) -> list[Item]:
        """The objectives that a start has to get to: all but those that bear a player's derrick already."""
        sheet = self.sheet
        tapped = {(item.x, item.y) for item in sheet.objects if sheet.kind_of(item).stands_on and not item.is_neutral}
        return [item for item in sheet.objectives if (item.x, item.y) not in tapped]

    @cached_property
    def standing(self) -> list[Start]:
        """The starts that vehicles can stand on. The others have a fault of their own, and need no more."""
        return [start for start in self.sheet.starts if self.ground.land_of(start)]

    def at(self, place: Cell | Ints | Start | Item) -> str:
        """A place as the painter knows it: the pixel of their own image that made it, or else the cell."""
        if isinstance(place, PlacedObject | Unit):  # `at` is the lower right of the middle cells
            return f"cell [{math.floor(place.x + 0.5)}, {math.floor(place.y + 0.5)}]"
        x, y = self.sheet.cell_under(place) if isinstance(place, Start | Item) else map(int, place)
        if not self.is_painted:
            return f"cell ({x}, {y})"
        mirror = self.sheet.declared_mirror
        if mirror.fits(self.sheet.shape) and self.sheet.contains(x, y):
            x, y = mirror.source_of(x, y, self.sheet.shape)
        return self.name_pixel(x, y)

    def name_pixel(self, x: int, y: int) -> str:
        """The pixel of the painting that lies at the middle of a cell, and the cell too if its numbers differ."""
        across, down = self.sheet.provenance.painting.pixels_per_cell
        pixel = int((x + 0.5) * across), int((y + 0.5) * down)
        return f"pixel {pixel}" if pixel == (x, y) else f"pixel {pixel} in cell ({x}, {y})"

    def first_images(self, places: Sequence[Sequence[Cell] | Ints]) -> list[int]:
        """The indices of one of each set of mirror images among these lists of cells."""
        cells = np.array([cell for place in places for cell in place], int).reshape(-1, 2)
        faults = np.repeat(np.arange(len(places)), [len(place) for place in places])
        return list(first_images(self.mirror, self.sheet.shape, cells, faults, len(places)))

    def distinct(self, things: Iterable[Thing]) -> list[Thing]:
        """One of each set of mirror images."""
        by_type: dict[str, list[Thing]] = defaultdict(list)
        for thing in things:
            by_type[thing.type].append(thing)
        kept = []
        for alike in by_type.values():
            places = [self.sheet.cells_under(thing) or [self.sheet.cell_under(thing)] for thing in alike]
            kept += [alike[index] for index in self.first_images(places)]
        return kept

    def check_each(self, things: Iterable[Thing], check: Callable[[Thing], Violation | None]) -> list[Violation]:
        """What a check finds in each thing, mirror images aside. Of a field or a wall, only one is named."""
        found = {thing: violation for thing in things if (violation := check(thing))}
        faulty = self.distinct(found)
        named = set()
        violations = []
        for thing, field in zip(faulty, field_numbers(self.sheet, faulty).tolist(), strict=True):
            group = thing.type, field, found[thing].minor
            if group not in named or not isinstance(thing, PlacedObject):  # no paint moves a placed one
                violations.append(structs.replace(found[thing], repeats=group in named))
            named.add(group)
        return violations

    def distinct_violations(self, violations: Iterable[Violation]) -> list[Violation]:
        """One of each set of mirror images, and of those that share a cell."""
        violations = list(violations)
        seen: set[Cell] = set()
        kept = []
        for index in self.first_images([violation.cells for violation in violations]):
            cells = {(x, y) for x, y in violations[index].cells}
            if seen.isdisjoint(cells):
                kept.append(violations[index])
                seen |= cells
        return kept

    def each(self, patches: Components, faulty: Mask, message: Callable[[int, str], str]) -> Violations:
        """A violation for each faulty component, mirror images aside. `message` takes its label and its place."""
        numbers = np.flatnonzero(faulty[1:]) + 1
        if len(numbers) > 1:
            cells = cells_of(patches.select(faulty))
            faults = np.searchsorted(numbers, values_at(patches.labels, cells))
            numbers = numbers[first_images(self.mirror, self.sheet.shape, cells, faults, len(numbers))]

        def describe(number: int) -> Violation:
            cells = middle_first(patches.cells(number))
            return Violation(message(number, self.at(cells[0])), cells)

        return LazyViolations(numbers.tolist(), describe)

    def each_patch(self, mask: Mask, message: Callable[[str], str]) -> Violations:
        """A violation for each connected patch of a mask. `message` takes the patch's place."""
        if not mask.any():
            return []
        patches = Components(mask, corners=True)
        return self.each(patches, patches.sizes > 0, lambda _, place: message(place))


def middle_first(cells: Ints) -> Ints:
    """Rows of (x, y) in order of their distance from their mean."""
    squared = np.square(cells - cells.mean(axis=0)).sum(axis=1)
    return cells[np.argsort(squared, kind="stable")]
