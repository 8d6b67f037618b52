"""A game, and the questions that the rest of maptools asks of it.

A grid of paint or terrain holds the ASCII code of each cell's letter. Code names a terrain to mean it and every terrain
that is like it, so `game.mask(grid, "road")` also finds asphalt, cobble and any road of the user's own.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypedDict, TypeVar, Unpack

import numpy as np
from msgspec import structs
from numpy.typing import DTypeLike, NDArray

from maptools.colours import Rgb, rgb
from maptools.errors import unknown
from maptools.game.catalogue import catalogue_of, find_type
from maptools.game.schema import Base, Catalogue, GroundLimits, Limits, Mover, ObjectType, Terrain, UnitType
from maptools.grid.arrays import Codes, Mask

START = "Start"
OIL = "Oil"
SUPPLY = "Supply"
DOCK = "Dock"
KEEL_CLEARANCE_M = 1
PLAIN_OBJECT = ObjectType(look="#ffffff")
PLAIN_UNIT = UnitType()
Value = TypeVar("Value")


class Traits(TypedDict, total=False):
    """The fields of a `Terrain` by which cells can be selected."""

    drivable: bool
    buildable: bool
    natural: bool
    relief: str


@dataclass(frozen=True, eq=False)
class Game:
    """Every entry is complete, with what it inherits filled in.

    `changes` is what differs from the default game, as plain values for a sheet to carry. `files` are those that it was
    read from, if it was.
    """

    title: str
    engine: str
    ground: GroundLimits
    base: Base
    limits: Limits
    terrains: Mapping[str, Terrain]
    movers: Mapping[str, Mover]
    objects: Mapping[str, ObjectType]
    units: Mapping[str, UnitType]
    thresholds: Mapping[str, Any]
    severities: Mapping[str, Any]
    changes: Mapping[str, Any]
    files: tuple[Path, ...] = ()

    @cached_property
    def names(self) -> dict[int, str]:
        """The name of the terrain that each code stands for."""
        return {ord(terrain.letter): name for name, terrain in self.terrains.items()}

    @cached_property
    def surfaces(self) -> list[str]:
        """The terrains that a sheet's `terrain` can hold: all but the paints that become another."""
        return [name for name, terrain in self.terrains.items() if not terrain.becomes]

    def code(self, name: str) -> np.uint8:
        return np.uint8(ord(self.terrains[name].letter))

    def look(self, name: str) -> Rgb:
        return rgb(self.terrains[name].look)

    def step_name(self, step: int) -> str:
        """The paint for open ground on a step: grass for 0, plateau for 1, and for one that no paint has."""
        return next((name for name, terrain in self.terrains.items() if terrain.step == step), "plateau")

    def lineage(self, name: str) -> list[str]:
        """A terrain's name, then that of the one that it is like, and so on."""
        return lineage(self.terrains, name)

    @cached_property
    def _kin(self) -> dict[str, frozenset[str]]:
        return {name: frozenset(self.lineage(name)) for name in self.terrains}

    def is_like(self, name: str, *others: str) -> bool:
        return not self._kin[name].isdisjoint(others)

    def select(self, *names: str, **traits: Unpack[Traits]) -> list[str]:
        """The terrains that are like any of `names`, if some are given, and have all of the traits."""
        strange = set(names) - self.terrains.keys()
        if strange:
            raise KeyError(*strange)
        chosen = [name for name, kin in self._kin.items() if not (names and kin.isdisjoint(names))]
        for trait, value in traits.items():
            chosen = [name for name in chosen if getattr(self.terrains[name], trait) == value]
        return chosen

    def mask(self, grid: Codes, *names: str, **traits: Unpack[Traits]) -> Mask:
        """Where a grid of paint or terrain holds one that `select` selects."""
        found = np.zeros(np.shape(grid), bool)
        for name in self.select(*names, **traits):  # for the usual few, several times faster than a look-up table
            found |= grid == self.code(name)
        return found

    def lookup(self, values: Mapping[str, Value], name: str, default: Value) -> Value:
        """A terrain's value in a table that may list only some: its own, or else that of the nearest it is like."""
        kin = self.lineage(name)
        kin += [self.terrains[other].becomes for other in kin]
        return next((values[other] for other in kin if other in values), default)

    def table(self, values: Mapping[str, Any], default: Any, dtype: DTypeLike) -> NDArray[Any]:
        """`lookup` for all 256 codes, as an array to index with a grid."""
        table = np.full((256, *np.shape(default)), default, dtype)
        table[list(self.names)] = [self.lookup(values, name, default) for name in self.terrains]
        return table

    def terrain_of(self, paint: Codes) -> Codes:
        """The terrain that each painted cell starts as."""
        codes = {name: self.code(terrain.becomes or name) for name, terrain in self.terrains.items()}
        return self.table(codes, 0, np.uint8).take(paint)

    def entrants(self, name: str) -> frozenset[str]:
        """The movers that can enter some level cell of a terrain."""
        terrain = self.terrains[name]
        wet = self.is_like(name, "water")

        def enters(mover: Mover) -> bool:
            if mover.draft_m is not None:
                return wet and terrain.max_depth_m >= mover.draft_m + KEEL_CLEARANCE_M
            wades = wet and terrain.min_depth_m <= mover.wading_depth_m
            return terrain.drivable or mover.flies or wades or self.is_like(name, *mover.crosses)

        return frozenset(domain for domain, mover in self.movers.items() if enters(mover))

    def crossers(self, name: str) -> tuple[str, ...]:
        """The movers that are listed as crossing a terrain."""
        return tuple(mover for mover, traits in self.movers.items() if self.is_like(name, *traits.crosses))

    def plays_alike(self, first: str, second: str) -> bool:
        """Whether no player could tell two land terrains apart but by their looks."""

        def effects(name: str) -> tuple[object, ...]:
            costs = [self.lookup(mover.cost, name, 1) for mover in self.movers.values()]
            return self.terrains[name].drivable, self.terrains[name].buildable, costs

        return effects(first) == effects(second)

    def describe(self, name: str) -> str:
        """What painting a terrain does, in a few words."""
        terrain = self.terrains[name]
        cost = self.lookup(self.movers["ground"].cost, name, 1)
        if terrain.meaning:
            return terrain.meaning
        if not terrain.drivable:
            crossers = self.crossers(name)
            return f"{' and '.join(crossers)} only" if crossers else "impassable"
        if terrain.like and self.is_like(name, "barricade", "ramp", "hill", "bridge"):
            return self.describe(terrain.like)
        words = []
        if terrain.step:
            words.append(f"step {terrain.step} of high ground")
        if cost != 1:
            words.append(f"{'slow' if cost > 1 else 'fast'} (cost {cost:g})")
        summary = ", ".join(words) or "drivable"
        return summary if terrain.buildable else f"{summary}, no building"

    def mover(self, domain: str) -> Mover:
        if domain.lower() not in self.movers:
            raise unknown("domain", domain, self.movers)
        return self.movers[domain.lower()]

    @property
    def ships(self) -> list[str]:
        """The domains that are ships, from the shallowest draft to the deepest."""
        ships = {name: mover.draft_m for name, mover in self.movers.items() if mover.draft_m is not None}
        return sorted(ships, key=ships.__getitem__)

    @property
    def catalogue(self) -> Catalogue:
        return catalogue_of(self.engine)

    @cached_property
    def object_type(self) -> Callable[[str], ObjectType]:
        """A type of the game or of its engine, by name. Any other, such as one that a palette adds, has no traits."""
        return cache(self._find_object_type)

    def knows_object(self, name: str) -> bool:
        return self.object_type(name) is not PLAIN_OBJECT

    def _find_object_type(self, name: str) -> ObjectType:
        own = self.objects.get(name)
        engine_name = own.engine_names.get(self.engine) if own else name
        listed = find_type(self.catalogue.objects, engine_name, self.engine) if engine_name else None
        if not (own and listed):
            return own or listed or PLAIN_OBJECT
        return structs.replace(
            own,
            role=own.role or listed.role,
            structure=listed.structure,
            stands_on=own.stands_on or listed.stands_on,
            # A paint places one that blocks on every cell, whatever its size.
            footprint_cells=own.footprint_cells or (0 if own.blocks else listed.footprint_cells),
            engine_names=own.engine_names | listed.engine_names,
        )

    @property
    def main_resource(self) -> str:
        """The type of object that a start is given: the game's first resource of its own colour, or else oil."""
        resources = [name for name, kind in self.objects.items() if kind.resource]
        own = [name for name in resources if name != OIL and self.objects[name].colour]
        return next(iter(own or resources), OIL)

    def resource_family(self, name: str) -> str:
        """The first resource in the line that this one is like. Those of one family differ only in value."""
        return [other for other in lineage(self.objects, name) if self.objects[other].resource][-1]

    def object_is_like(self, name: str, *others: str) -> bool:
        """A type is also like the engine's name for it."""
        kin = lineage(self.objects, name) if name in self.objects else [name]
        return not set(others).isdisjoint([*kin, self.object_type(name).engine_names.get(self.engine)])

    def knows_unit(self, name: str) -> bool:
        return self.unit_type(name) is not PLAIN_UNIT

    @cached_property
    def unit_type(self) -> Callable[[str], UnitType]:
        """A type of the game, in any letter case, or of its engine. Any other moves as `ground`."""
        return cache(self._find_unit_type)

    def _find_unit_type(self, name: str) -> UnitType:
        own = next((kind for key, kind in self.units.items() if key.lower() == name.lower()), None)
        engine_name = own.engine_names.get(self.engine) if own else name
        listed = find_type(self.catalogue.units, engine_name, self.engine) if engine_name else None
        if not (own and listed):
            return own or listed or PLAIN_UNIT
        engine_names = own.engine_names | listed.engine_names
        return structs.replace(own, builds=own.builds or listed.builds, engine_names=engine_names)

    def unit_mover(self, name: str) -> str | None:
        """The domain of a type of unit, or None if the game has that mover disabled."""
        domain = self.unit_type(name).mover.lower()
        return domain if domain in self.movers else None


def lineage(entries: Mapping[str, Terrain] | Mapping[str, ObjectType], name: str) -> list[str]:
    names = [name]
    while entries[name].like:
        name = entries[name].like
        names.append(name)
    return names
