"""The sheet: a typed view of a map's JSON document."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, Self, TypeVar, Unpack

import numpy as np
from msgspec import structs
from numpy.typing import ArrayLike, NDArray

from maptools.errors import InputError, error_context
from maptools.game.load import game_with
from maptools.game.model import Game, Traits
from maptools.game.schema import ObjectType, Role
from maptools.grid.arrays import Cell, Codes, Floats, Mask, Scalar, batches, cell_under, cells_under, read_only
from maptools.grid.mirror import MIRRORS, Mirror, Symmetry
from maptools.limits import MAX_OBJECTS, require_at_most
from maptools.sheet.asymmetry import holding_mirror
from maptools.sheet.footprints import footprint
from maptools.sheet.high_ground import Landform, steps_of
from maptools.sheet.landforms import landforms
from maptools.sheet.provenance import Choices, Provenance
from maptools.sheet.records import MAX_NUMBER, Biome, Item, PlacedObject, Prop, Record, Start, Unit, positions_of
from maptools.sheet.scenario import Mission, Zone, read_mission, read_zones
from maptools.sheet.tiles import Tile, tiles_for, to_centimetres
from maptools.sheet.writing import checksum, encode
from maptools.textfiles import parse_as

FORMAT_VERSION = 1
METRES_PER_UNIT = {"metre": 1.0, "metres": 1.0, "meters": 1.0, "m": 1.0, "raw0_255": 0.2, "0-255": 0.2}
# What the engines assume of a sheet that does not say.
BARE_CELL_M = 5.0
BARE_LAND_M = 2.0
BARE_WATER_M = -4.0
RAMP_LETTER = "/"  # in `cliffLevels`, where a step is its digit
MAX_BATCH_CELLS = 1 << 18
PAINT_OF_TILE = ("grass", "water", "road", "mountain")
ItemT = TypeVar("ItemT", bound=Item)


@dataclass(frozen=True, eq=False)
class Sheet:
    """A map. The document holds every field as it was read, known or not, with its grids as arrays.

    The properties read it as the engines do, so they also serve a sheet from elsewhere that has few of the fields.
    """

    document: Mapping[str, Any]
    file_size: int | None = None

    def __post_init__(self) -> None:
        # Much is worked out from the grids and kept, so they must not change.
        grids = {name: read_only(value) for name, value in self.document.items() if isinstance(value, np.ndarray)}
        object.__setattr__(self, "document", {**self.document, **grids})

    def replace(
        self,
        *,
        heights: ArrayLike | None = None,
        terrain: ArrayLike | None = None,
        starts: Iterable[Start] | None = None,
        objects: Iterable[Item] | None = None,
        props: Iterable[Prop] | None = None,
        name: str | None = None,
    ) -> Self:
        """A changed copy. It counts as edited by hand, so no command replaces its file unasked.

        `heights` are metres and `terrain` is ASCII codes, both [y, x]. The tiles are worked out again wherever the
        change affects them.
        """
        fields: dict[str, Any] = {} if name is None else {"name": str(name)}
        if heights is not None:
            metres = self._checked_grid("heights", heights, lambda grid: abs(grid) <= MAX_NUMBER)
            fields["heightmap"] = to_centimetres(metres / self.metres_per_step)
        if terrain is not None:
            codes = [self.game.code(surface) for surface in self.game.surfaces]
            fields["terrain"] = self._checked_grid("terrain", terrain, lambda grid: np.isin(grid, codes)).astype(
                np.uint8
            )
        for field, records in (("starts", starts), ("objects", objects), ("props", props)):
            if records is not None:
                # A record that is not new keeps the fields that its type does not name.
                stored = dict(zip(getattr(self, field), self.field(field, []), strict=True))
                fields[field] = [stored.get(record) or record.to_json() for record in records]
        copy = self.with_fields(**fields).with_provenance(edited=True)
        if objects is not None:
            copy = copy.with_object_fields()
        if heights is None and terrain is None:
            return copy
        before, after = (tiles_for(s.levels, s.terrain, s.game, walk_cap=self.has_walk_cap) for s in (self, copy))
        copy = copy.with_fields(tiles=np.where(before == after, self.tiles, after))
        return copy.with_meta(dryInterior=not copy.water.any())

    def _checked_grid(self, name: str, values: ArrayLike, is_legal: Callable[[Floats], Mask]) -> Floats:
        grid = np.array(values, float)
        if grid.shape != self.shape:
            raise InputError(f"`{name}` must have the sheet's shape {self.shape}, and has {grid.shape}")
        legal = is_legal(grid)
        if not legal.all():
            y, x = np.argwhere(~legal)[0]
            raise InputError(f"`{name}` cannot hold the value {grid[y, x]:g}, which is at [{y}, {x}]")
        return grid

    def with_fields(self, **fields: Any) -> Self:
        """A copy with these top-level fields, named as in the file, replaced. A `legend` of ours is kept right."""
        copy = type(self)({**self.document, **fields})
        has_our_legend = "legend" in self.document and "maptools" in self.meta
        return copy.with_legend() if has_our_legend and fields.keys() & {"paint", "terrain"} else copy

    def with_legend(self) -> Self:
        """A copy whose `legend` names each letter of its `paint` and `terrain`."""
        letters = self.paint.tobytes() + self.terrain.tobytes()
        names = sorted(self.game.names.items())
        return self.with_fields(legend={chr(code): name for code, name in names if code in letters})

    def with_object_fields(self) -> Self:
        """A copy in which each object that has no `fields` has those that the game gives its type, if any."""
        objects = []
        for raw in self.document["objects"]:
            fields = self.game.object_type(raw.get("type", "")).fields
            objects.append(raw | {"fields": dict(fields)} if fields and "fields" not in raw else raw)
        return self.with_fields(objects=objects)

    def with_meta(self, **fields: Any) -> Self:
        return self.with_fields(meta={**self.meta, **fields})

    def with_provenance(self, **fields: Any) -> Self:
        """A copy with these fields of `meta.maptools` replaced."""
        return self.with_meta(maptools={**self.meta.get("maptools", {}), **fields})

    def with_steps(self, steps: Codes, ramps: Mask) -> Self:
        """A copy that stores these as `cliffLevels`, if there is any high ground."""
        if not (steps.any() or ramps.any()):
            return self
        return self.with_fields(cliffLevels=np.where(ramps, ord(RAMP_LETTER), steps + ord("0")).astype(np.uint8))

    def with_game(self, game: Game) -> Self:
        """A copy that carries this game. The grids stay as they are."""
        others = {key: value for key, value in self.meta.get("maptools", {}).items() if key != "game"}
        return self.with_meta(maptools=others | ({"game": game.changes} if game.changes else {}))

    def field(self, name: str, default: Any = None) -> Any:
        value = self.document.get(name)
        return default if value is None else value

    def kind_of(self, thing: Start | Item) -> ObjectType:
        return self.game.object_type(thing.type)

    def is_marked(self, flag: str) -> bool:
        """Whether a flag is set in `meta` or, as other tools write it, at the top level."""
        return bool(self.meta.get(flag) or self.field(flag))

    @cached_property
    def encoded(self) -> bytes:
        """The bytes of the sheet's file."""
        return encode(self.document)

    @property
    def size_bytes(self) -> int:
        """The size of the file that it was read from, or else of the one that it would make."""
        return self.file_size or len(self.encoded)

    @property
    def unedited(self) -> bool:
        """Whether the sheet is all our own work. One that has not been in a file has no checksum yet."""
        is_new = self.file_size is None and "maptools" in self.meta and "checksum" not in self.meta
        return not self.provenance.edited and (is_new or self.meta.get("checksum") == checksum(self.document))

    @property
    def meta(self) -> Mapping[str, Any]:
        meta: Mapping[str, Any] = self.field("meta", {})
        return meta

    @cached_property
    def provenance(self) -> Provenance:
        return parse_as(self.meta.get("maptools", {}), Provenance, "meta.maptools")

    @cached_property
    def choices(self) -> Choices:
        return parse_as(self.provenance.options, Choices, "meta.maptools.options")

    @cached_property
    def game(self) -> Game:
        return stored_game(self.meta)

    @property
    def id(self) -> str:
        return str(self.field("id", ""))

    @property
    def seed(self) -> str:
        """What chooses all that is random about the map."""
        made = self.provenance
        return str(made.passes.get("tiers", made.options).get("seed") or self.id)

    @property
    def name(self) -> str:
        return str(self.field("name") or self.id)

    @property
    def biome(self) -> Biome:
        """The biome that the ground was last surfaced in, or else the declared one; temperate if that is not ours."""
        named = self.provenance.passes.get("surface", {}).get("biome") or self.field("biome")
        return next((biome for biome in Biome if biome == named), Biome.TEMPERATE)

    @property
    def theatre(self) -> str:
        return str(self.field("theatreId", self.biome.value))

    @property
    def symmetry(self) -> Symmetry:
        """The symmetry that the sheet declares, which an edit may have broken."""
        return Symmetry(self.meta.get("symmetry") or "none")

    @cached_property
    def declared_mirror(self) -> Mirror:
        """The mirror that the sheet was made with, which an edit may have broken."""
        exact = Mirror(self.symmetry)
        radial = MIRRORS.get(f"radial{self.meta.get('radial')}")
        return radial if radial and radial.fits(self.shape) and radial.exact is exact else exact

    @cached_property
    def mirror(self) -> Mirror:
        """The mirror that holds for the ground and the painted pins."""
        return self.without_placed_objects().mirror_of_all

    @cached_property
    def mirror_of_all(self) -> Mirror:
        """The mirror that holds for the objects of the map file too."""
        return holding_mirror(self)

    @property
    def ground_source(self) -> Mapping[str, Any]:
        """`meta.source`, which says where the heights are from. It is empty if the sheet has no such table."""
        source = self.meta.get("source")
        return source if isinstance(source, dict) else {}

    @property
    def is_dem(self) -> bool:
        """Whether the heights are from a digital elevation model of real ground, where there is no walk cap."""
        return self.ground_source.get("kind") == "dem"

    @cached_property
    def has_walk_cap(self) -> bool:
        """Whether land is a cliff for its height alone. It is not on real ground, nor where higher land is open."""
        return not self.is_dem and not (self.drivable & (self.levels > self.game.ground.walk_cap_levels)).any()

    @property
    def tiles(self) -> Codes:
        tiles: Codes = self.document["tiles"]
        return tiles

    @cached_property
    def shape(self) -> tuple[int, int]:
        return self.height, self.width

    @property
    def width(self) -> int:
        return int(self.tiles.shape[1])

    @property
    def height(self) -> int:
        return int(self.tiles.shape[0])

    @property
    def cell_m(self) -> float:
        return float(self.field("metresPerCell", self.meta.get("cellSizeM") or BARE_CELL_M))

    @property
    def metres_per_unit(self) -> float:
        return METRES_PER_UNIT[(self.field("heightmapUnits") or "metre").lower()]

    @property
    def metres_per_step(self) -> float:
        """What 1 in the stored heightmap means, with its scale."""
        return self.metres_per_unit * float(self.field("heightScale", self.field("elevationScale", 1)))

    @property
    def water_level(self) -> float:
        """In metres. It is stored in the heightmap's units."""
        return float(self.document["waterLevel"]) * self.metres_per_step

    @cached_property
    def heights(self) -> Floats:
        """Metres at the centres of the cells."""
        stored: Floats | None = self.field("heightmap")
        if stored is None:
            return read_only(self.water_level + np.where(self.water, BARE_WATER_M, BARE_LAND_M))
        return stored if self.metres_per_step == 1 else read_only(stored * self.metres_per_step)

    @cached_property
    def levels(self) -> Floats:
        """Height above the water in cell lengths."""
        return read_only((self.heights - self.water_level) / self.cell_m)

    @cached_property
    def terrain(self) -> Codes:
        stored = self.field("terrain")
        if stored is not None:
            return np.asarray(stored)
        return read_only(self.game.terrain_of(self.paint))

    @cached_property
    def paint(self) -> Codes:
        stored = self.field("paint", self.field("terrain"))
        if stored is not None:
            return np.asarray(stored)
        return read_only(np.array([self.game.code(name) for name in PAINT_OF_TILE]).take(self.tiles))

    def mask(self, *names: str, **traits: Unpack[Traits]) -> Mask:
        """Where the terrain is like any of `names` and has the traits: `mask("road")`, `mask(buildable=True)`."""
        return self.game.mask(self.terrain, *names, **traits)

    def painted(self, *names: str, **traits: Unpack[Traits]) -> Mask:
        """`mask`, for what was painted."""
        return self.game.mask(self.paint, *names, **traits)

    @cached_property
    def steps(self) -> Codes:
        """The step of high ground that each cell lies on: 0 on the plain or a ramp, 1 on a plateau, 2 on highland."""
        stored = self.field("cliffLevels")
        if stored is not None:
            return read_only(np.where(self.ramps, np.uint8(0), stored - np.uint8(ord("0"))))
        if not self.painted("plateau").any():
            return read_only(np.zeros(self.shape, np.uint8))
        steps = steps_of(self._inferred_landforms, self.painted("mountain"))
        # A sheet that does not store them may have been laid out by other rules, so its heights have the last word.
        return read_only(steps * (self.levels >= steps * self.game.ground.step_levels))

    @cached_property
    def ramps(self) -> Mask:
        """The cells that lie on a ramp, whatever is painted on them."""
        stored = self.field("cliffLevels")
        if stored is not None:
            return read_only(stored == ord(RAMP_LETTER))
        return self._lying_on("ramp", Landform.RAMP)

    @cached_property
    def hills(self) -> Mask:
        """The cells that lie on a painted hill."""
        return self._lying_on("hill", Landform.HILL)

    def _lying_on(self, paint: str, form: Landform) -> Mask:
        painted = self.painted(paint)
        return read_only(self._inferred_landforms == form if painted.any() else painted)

    @cached_property
    def _inferred_landforms(self) -> Codes:
        return landforms(self.paint, self.game)

    @cached_property
    def drivable(self) -> Mask:
        return read_only((self.tiles == Tile.OPEN) | (self.tiles == Tile.ROAD))

    @cached_property
    def water(self) -> Mask:
        return read_only(self.tiles == Tile.WATER)

    @cached_property
    def fords(self) -> Mask:
        return read_only(self.mask("shallow") & self.water)

    @cached_property
    def obstacles(self) -> Mask:
        """The tile 3 that is impassable by its terrain whatever its slope, as lava is."""
        return read_only((self.tiles == Tile.CLIFF) & self.mask(drivable=False) & ~self.mask("water", "mountain"))

    @cached_property
    def cliffs(self) -> Mask:
        """The rest of tile 3: steep slopes and mountains."""
        return read_only((self.tiles == Tile.CLIFF) & ~self.obstacles)

    @cached_property
    def buildable(self) -> Mask:
        return read_only(self.drivable & self.mask(buildable=True) & ~self.ramps & ~self.barricaded)

    @cached_property
    def starts(self) -> tuple[Start, ...]:
        """A start that does not say is the next player, and its own team."""
        starts = []
        for index, given in enumerate(self.document["starts"]):
            stated = {key: value for key, value in given.items() if value is not None}
            player = stated.get("player", index + 1)
            starts.append(parse_as({"player": player, "team": player} | stated, Start, f"starts[{index}]"))
        return tuple(starts)

    @cached_property
    def objects(self) -> tuple[Item, ...]:
        listed = self.document["objects"]
        items = _read_items(listed, Item, "objects", ("player", "yawDeg", "baseFor", "modules"))
        return tuple(
            PlacedObject(**structs.asdict(item)) if raw.get("placed") is True else item
            for item, raw in zip(items, listed, strict=True)
        )

    @cached_property
    def units(self) -> tuple[Unit, ...]:
        return _read_items(self.document["units"], Unit, "units", ("player", "yawDeg", "baseFor", "modules", "id"))

    @cached_property
    def zones(self) -> tuple[Zone, ...]:
        return read_zones(self.field("zones"), self.cell_m)

    @cached_property
    def zoned(self) -> Mask:
        """The cells that lie in a zone."""
        mask = np.zeros(self.shape, bool)
        for zone in self.zones:
            mask[zone.window] = True
        return read_only(mask)

    @cached_property
    def mission(self) -> Mission:
        return read_mission(self.field("mission"))

    @property
    def factions(self) -> dict[int, str]:
        """The faction of each player who has one."""
        listed = zip(self.starts, self.document["starts"], strict=True)
        return {start.player: raw["faction"] for start, raw in listed if isinstance(raw.get("faction"), str)}

    @property
    def has_unequal_starts(self) -> bool:
        """Whether the author says that the sides are not meant to be equal."""
        return self.meta.get("unequalStarts") is True

    def without_placed_objects(self) -> Self:
        """The map with only its painted objects, which is what its symmetry holds for. It may be this very sheet."""
        return self.without(lambda item: isinstance(item, PlacedObject))

    @cached_property
    def props(self) -> tuple[Prop, ...]:
        return _read_items(self.field("props", []), Prop, "props", ("player", "baseFor", "modules"))

    @property
    def teams(self) -> dict[int | str, list[Start]]:
        teams: dict[int | str, list[Start]] = {}
        for start in self.starts:
            teams.setdefault(start.team, []).append(start)
        return teams

    def objects_of(self, *types: str) -> list[Item]:
        """The objects of these types, or of a type that is like one."""
        wanted = {name for name in {item.type for item in self.objects} if self.game.object_is_like(name, *types)}
        return [item for item in self.objects if item.type in wanted]

    @property
    def resources(self) -> list[Item]:
        """Oil, and whatever else the game counts as a resource."""
        return [item for item in self.objects if self.kind_of(item).resource]

    @property
    def objectives(self) -> list[Item]:
        """The objects that the starts must be able to reach, resources included."""
        return [item for item in self.objects if self.kind_of(item).is_goal]

    def is_barricade(self, item: Item) -> bool:
        """Whether an object is in everyone's way until it is destroyed, as a wall or a neutral structure is."""
        kind = self.kind_of(item)
        return kind.blocks or (self._is_in_the_way(item) and kind.structure and item.is_neutral)

    def _is_in_the_way(self, item: Item) -> bool:
        """Routes end on a pin, and so on its derrick. A module takes no more room, and a gate opens for its owner."""
        kind = self.kind_of(item)
        if kind.is_goal or kind.stands_on or not kind.role:
            return kind.blocks
        return kind.role is not Role.GATE or item.is_neutral

    @cached_property
    def barricades(self) -> tuple[Item, ...]:
        return tuple(filter(self.is_barricade, self.objects))

    @cached_property
    def pins(self) -> tuple[Item, ...]:
        """The objects that mark a place: all but the barricades, and the structures and features of the engine."""
        marks = (item for item in self.objects if item.type in self.game.objects or not self.kind_of(item).role)
        return tuple(item for item in marks if not self.is_barricade(item))

    @cached_property
    def barricaded(self) -> Mask:
        """The cells that a barricade stands on."""
        return self.footprints(self.barricades)

    @cached_property
    def obstructed(self) -> Mask:
        """The cells that objects shut: those of barricades, and of players' buildings and boulders too."""
        return self.footprints(item for item in self.objects if self._is_in_the_way(item))

    def footprints(self, things: Iterable[Start | Item]) -> Mask:
        mask = np.zeros(self.shape, bool)
        for thing in things:
            mask[footprint(self, thing)] = True
        return read_only(mask)

    def cleared(self) -> Self:
        """The map once every barricade and structure is destroyed. It is this very sheet if there is none."""

        def falls(item: Item) -> bool:
            kind = self.kind_of(item)
            return kind.blocks or (kind.structure and not kind.is_goal)

        return self.without(falls)

    def without_bases(self) -> Self:
        """The map with no automatic base, which is how it is judged and measured. It may be this very sheet."""
        return self.without(lambda item: item.base_for).without(lambda unit: unit.base_for, "units")

    def without(self, is_dropped: Callable[[Item], object], field: Literal["objects", "units"] = "objects") -> Self:
        """A copy without some of its objects or units. It is this very sheet if none is dropped."""
        stored = self.document[field]
        kept = [raw for item, raw in zip(getattr(self, field), stored, strict=True) if not is_dropped(item)]
        return self if len(kept) == len(stored) else self.with_fields(**{field: kept})

    def with_things(self, objects: Sequence[Item] = (), units: Sequence[Item] = ()) -> Self:
        """A copy with these objects and units after its own."""
        require_at_most(len(self.objects) + len(objects), MAX_OBJECTS, "objects in all")
        return self.with_fields(
            objects=self.document["objects"] + as_json(objects), units=self.document["units"] + as_json(units)
        ).with_object_fields()

    def contains(self, x: float, y: float) -> bool:
        height, width = self.shape
        return -0.5 <= x <= width - 0.5 and -0.5 <= y <= height - 0.5

    def cells_under(self, thing: Start | Item) -> list[Cell]:
        """The cells of the map that a thing stands on; none if it is off the map."""
        return [(x, y) for x, y in cells_under(thing.x, thing.y) if self.contains(x, y)]

    def cell_under(self, thing: Start | Item) -> Cell:
        """The one cell that a thing stands on, or the nearest if it is off the map."""
        x, y = cell_under(thing.x, thing.y)
        return min(max(x, 0), self.width - 1), min(max(y, 0), self.height - 1)

    def values_under(self, grid: NDArray[Scalar], things: Iterable[Start | Item]) -> NDArray[Scalar]:
        """A grid's value at the `cell_under` each thing."""
        return np.array([grid[y, x] for x, y in map(self.cell_under, things)], grid.dtype)

    def mask_under(self, things: Iterable[Start | Item]) -> Mask:
        return self.radius_mask(things, 0.5, square=True)

    def radius_mask(self, things: Iterable[Start | Item], radius: float, *, square: bool = False) -> Mask:
        """The cells whose centres are within `radius` of one of the things."""
        near = np.zeros(self.shape, bool)
        places = positions_of(thing for thing in things if self.contains(thing.x, thing.y))
        reach = min(math.ceil(radius) + 1, max(self.shape))
        steps = np.arange(-reach, reach + 1)
        for batch in batches(len(places), MAX_BATCH_CELLS // len(steps) ** 2):
            x, y = places[batch].T[:, :, None]
            columns = np.clip(np.rint(x).astype(int) + steps, 0, self.width - 1)
            rows = np.clip(np.rint(y).astype(int) + steps, 0, self.height - 1)
            across = np.square(columns - x)[:, None, :]
            down = np.square(rows - y)[:, :, None]
            inside = (np.maximum(across, down) if square else across + down) <= radius * radius
            near.reshape(-1)[(rows[:, :, None] * self.width + columns[:, None, :])[inside]] = True
        return near


def _read_items(listed: Any, shape: type[ItemT], field: str, loose_keys: Sequence[str]) -> tuple[ItemT, ...]:
    """Other tools may use the `loose_keys` differently, so an odd value in one of those is passed over."""
    with suppress(InputError):
        return parse_as(listed, tuple[shape, ...], field)  # type: ignore[valid-type]
    items = []
    for index, raw in enumerate(parse_as(listed, list[dict[str, Any]], field)):
        firm = {key: value for key, value in raw.items() if key not in loose_keys}
        item = parse_as(firm, shape, f"{field}[{index}]")
        for key in raw.keys() & loose_keys:
            with suppress(InputError):
                item = parse_as(item.to_json() | {key: raw[key]}, shape)
        items.append(item)
    return tuple(items)


def stored_game(meta: Mapping[str, Any]) -> Game:
    """The game that a sheet with this `meta` carries."""
    changes = parse_as(meta.get("maptools", {}), dict[str, Any], "meta.maptools").get("game", {})
    with error_context("`meta.maptools.game`"):
        return game_with(parse_as(changes, dict[str, Any]))


def as_json(records: Sequence[Record]) -> list[dict[str, Any]]:
    return [record.to_json() for record in records]
