"""The input of every check, a `RuleContext`, and its output.

A check yields its violations or, where others count them or there may be thousands, returns them as `Violations`.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, Protocol, Self, TypeVar

import numpy as np
from msgspec import Struct

from maptools.grid.arrays import CORNERS, SIDES, Cell, Ints, Mask, reduce_neighbours
from maptools.grid.components import Components
from maptools.grid.mirror import Mirror
from maptools.movement.network import Network
from maptools.movement.solids import solid_cells
from maptools.rules.findings import MAX_CELLS_A_FINDING
from maptools.rules.settings import Settings
from maptools.sheet.asymmetry import Asymmetry, asymmetries
from maptools.sheet.model import Sheet
from maptools.sheet.records import Item, PlacedObject, Start, Unit

Measured = TypeVar("Measured")
Thing = TypeVar("Thing", bound=Start | Item)


class Violation(Struct, frozen=True):
    """One breach of a rule. Its mirror images need not be listed. A `minor` one is only ever a note."""

    message: str
    cells: Sequence[Cell] | Ints = ()
    minor: bool = False


class Violations(Protocol):
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Violation]: ...


class LazyViolations(Struct, frozen=True):
    """Violations whose messages are made only when they are read, since a map may have thousands and few are shown."""

    numbers: Sequence[int]
    describe: Callable[[int], Violation]

    def __len__(self) -> int:
        return len(self.numbers)

    def __iter__(self) -> Iterator[Violation]:
        return map(self.describe, self.numbers)


class RuleContext:
    """A sheet, with the measurements that several rules share. `ground` has its barricades cleared."""

    def __init__(self, sheet: Sheet, settings: Settings, changed_sources: Sequence[str] = ()) -> None:
        self.changed_sources = changed_sources
        self.sheet = sheet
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

    @cached_property
    def asymmetries(self) -> list[Asymmetry]:
        return asymmetries(self.sheet, self.sheet.declared_mirror.exact)

    @cached_property
    def symmetry(self) -> Mirror:
        """The symmetry that really holds, under which a fault and its images are one."""
        return Mirror.NONE if self.asymmetries else self.sheet.declared_mirror.exact

    @cached_property
    def mirror(self) -> Mirror:
        """`symmetry`, or the radial mirror that it is part of. Radial copies are alike only to the nearest cell."""
        return self.sheet.mirror_of_all

    @cached_property
    def solid(self) -> Mask:
        """The cells that starts and objects fill."""
        return solid_cells(self.sheet)

    @cached_property
    def standing(self) -> list[Start]:
        """The starts that vehicles can stand on. The others have a fault of their own, and need no more."""
        return [start for start in self.sheet.starts if self.ground.land_of(start)]

    def at(self, place: Cell | Ints | Start | Item) -> str:
        """A place as the painter knows it: the pixel of their own image that made it, or else the cell."""
        x, y = self.nearest_cell(place) if isinstance(place, Start | Item) else map(int, place)
        if isinstance(place, PlacedObject | Unit):
            return f"cell [{x}, {y}] of the map file"
        if "painting" not in self.sheet.meta.get("maptools", {}):
            return f"cell ({x}, {y})"
        mirror = self.sheet.declared_mirror
        if mirror.fits(self.sheet.shape) and self.sheet.contains(x, y):
            x, y = mirror.source_of(x, y, self.sheet.shape)
        return self.name_pixel(x, y)

    def name_pixel(self, x: int, y: int) -> str:
        """The pixel of the painting that lies at the middle of a cell."""
        across, down = self.sheet.provenance.painting.pixels_per_cell
        return f"pixel ({int((x + 0.5) * across)}, {int((y + 0.5) * down)})"

    def nearest_cell(self, thing: Start | Item) -> Cell:
        x, y = np.clip(np.ceil([thing.x - 0.5, thing.y - 0.5]), 0, (self.sheet.width - 1, self.sheet.height - 1))
        return int(x), int(y)

    def distinct(self, things: Iterable[Thing]) -> list[Thing]:
        """The first of each set of mirror images."""
        if self.mirror.is_radial:
            return self._first_copies(things, lambda thing: (thing.type, [(thing.x, thing.y)]))
        seen: dict[object, Thing] = {}
        shape = self.sheet.shape
        for thing in things:
            images = ((round(x, 3), round(y, 3)) for x, y in self.symmetry.orbit(thing.x, thing.y, shape))
            seen.setdefault((thing.type, *min(images)), thing)
        return list(seen.values())

    def check_each(self, things: Iterable[Thing], check: Callable[[Thing], Violation | None]) -> list[Violation]:
        """What a check finds in each thing, mirror images aside.

        Every copy of a radial map is checked, since they differ by a cell here and there.
        """
        checked = things if self.mirror.is_radial else self.distinct(things)
        found = {thing: violation for thing in checked if (violation := check(thing))}
        return [found[thing] for thing in self.distinct(found)]

    def _first_copies(
        self, things: Iterable[Measured], locate: Callable[[Measured], tuple[str, Sequence[Any] | Ints]]
    ) -> list[Measured]:
        """The things that are not within a cell of an earlier one's radial images. `locate` gives a kind and places."""
        taken: set[tuple[str, int, int]] = set()
        kept = []
        for thing in things:
            kind, places = locate(thing)
            xs, ys = np.reshape(places, (-1, 2)).T
            images = np.rint(np.stack(self.mirror.images(xs, ys, self.sheet.shape), axis=-1)).astype(int)
            if taken.isdisjoint((kind, x, y) for x, y in images[0].tolist()):
                kept.append(thing)
                near = (images[1:, :, None] + ((0, 0), *SIDES, *CORNERS)).reshape(-1, 2)
                taken.update((kind, x, y) for x, y in near.tolist())
        return kept

    def distinct_violations(self, violations: Iterable[Violation]) -> list[Violation]:
        """The faults that share no cell with an earlier one or its images."""
        radial = self.mirror
        if radial.is_radial:
            copies = radial.wedges.copy_of_cells(self.sheet.shape)
            violations = sorted(
                violations, key=lambda violation: min((copies[y, x] for x, y in violation.cells), default=0)
            )
            violations = self._first_copies(violations, lambda violation: ("", violation.cells[:MAX_CELLS_A_FINDING]))
        sources = self.symmetry.sources(self.sheet.shape)
        seen: set[int] = set()
        kept = []
        for violation in violations:
            own = {int(sources[y, x]) for x, y in violation.cells}
            if seen.isdisjoint(own):
                kept.append(violation)
                seen |= own
        return kept

    def each(self, patches: Components, faulty: Mask, message: Callable[[int, str], str]) -> Violations:
        """A violation for each faulty component, mirror images aside. `message` takes its label and its place."""
        numbers: Ints = np.flatnonzero(faulty[1:]) + 1
        if len(numbers) and self.mirror.is_radial:
            numbers = _first_patches(patches, numbers, self.mirror)
        elif len(numbers) and self.symmetry is not Mirror.NONE:
            first_source = patches.minimum(self.symmetry.sources(self.sheet.shape))
            numbers = np.unique(patches.labels.ravel()[first_source[numbers]])

        def describe(number: int) -> Violation:
            cells = patches.cells(number)
            cells = cells[np.argsort(((cells - cells.mean(axis=0)) ** 2).sum(axis=1), kind="stable")]
            return Violation(message(number, self.at(cells[0])), cells)

        return LazyViolations(numbers.tolist(), describe)

    def each_patch(self, mask: Mask, message: Callable[[str], str]) -> Violations:
        """A violation for each connected patch of a mask. `message` takes the patch's place."""
        if not mask.any():
            return []
        patches = Components(mask, corners=True)
        return self.each(patches, patches.sizes > 0, lambda _, place: message(place))


def _first_patches(patches: Components, numbers: Ints, radial: Mirror) -> Ints:
    """Of these patches, those that are no radial copy of an earlier one. The wedge's come first."""
    shape = patches.mask.shape
    sources = radial.sources(shape)
    copies = radial.wedges.copy_of_cells(shape)
    numbers = numbers[np.argsort(patches.minimum(copies)[numbers], kind="stable")]
    ranks = np.full(patches.count + 1, len(numbers), np.int32)
    ranks[numbers] = np.arange(len(numbers))
    first = np.full(sources.size, len(numbers), np.int32)
    np.minimum.at(first, sources[patches.mask], ranks[patches.labels[patches.mask]])
    # A turned patch may miss its original by a cell. Patches of the wedge that lie so close are still distinct.
    near = reduce_neighbours(np.minimum, first.reshape(shape), ((0, 0), *SIDES, *CORNERS)).take(sources)
    earliest = patches.minimum(np.where(copies > 0, near, first.take(sources)))
    return np.asarray(numbers[earliest[numbers] == ranks[numbers]])
