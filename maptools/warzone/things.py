"""A map's structures, droids and features, from JSON of either version or from the older `.bjo` files."""

from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple

import msgspec
import numpy as np

from maptools.errors import InputError, error_context
from maptools.limits import MAX_OBJECTS, require_at_most
from maptools.textfiles import parse_as
from maptools.warzone.ground import Reader

UNITS_PER_TILE = 128
FULL_TURN = 65536
_Number = Annotated[float, msgspec.Meta(ge=-(2**32), le=2**32)]


class Thing(msgspec.Struct):
    """An entry of a JSON file. Its angles run anticlockwise from the south."""

    position: Annotated[list[_Number], msgspec.Meta(min_length=2)]
    name: str = ""
    template: str = ""
    rotation: _Number | Annotated[list[_Number], msgspec.Meta(min_length=1)] = 0
    player: int | str | None = None
    startpos: int | None = None
    modules: int = 0

    @property
    def slot(self) -> int | str | None:
        """Its owner, counted from 0, or "scavenger"."""
        return self.startpos if self.player is None else self.player

    @property
    def tile(self) -> list[int]:
        return [int(units // UNITS_PER_TILE) for units in self.position[:2]]

    @property
    def facing(self) -> int:
        """In degrees clockwise from the top."""
        turn = self.rotation[0] if isinstance(self.rotation, list) else self.rotation
        return round(180 - 360 * turn / FULL_TURN) % 360


class Kind(NamedTuple):
    """Where one kind of thing is stored. `extra_bytes` end each `.bjo` record from the version `extra_from`."""

    key: str
    json_file: str
    bjo_file: str
    magic: bytes
    extra_bytes: int = 0
    extra_from: int = 0

    def decode(self, files: Mapping[str, bytes]) -> list[Thing]:
        if self.json_file in files:
            with error_context(self.json_file):
                return self._from_json(files[self.json_file])
        with error_context(self.bjo_file):
            return self._from_bjo(files[self.bjo_file]) if self.bjo_file in files else []

    def _from_json(self, data: bytes) -> list[Thing]:
        tree = decode_json(data if data.strip() not in (b"", b"null", b"[]") else b"{}", dict[str, Any])
        if tree.get("version", 1) == 1:
            tree = {self.key: [entry for entry in tree.values() if isinstance(entry, dict)]}
        things = parse_as(tree.get(self.key, []), list[Thing], self.key)
        require_at_most(len(things), MAX_OBJECTS, self.key)
        return things

    def _from_bjo(self, data: bytes) -> list[Thing]:
        reader = Reader(data, self.magic)
        name_bytes = 60 if reader.version > 19 else 40
        rest_bytes = 12 + (self.extra_bytes if reader.version >= self.extra_from else 0)
        record = np.dtype(f"S{name_bytes}, <u4, <u4, <u4, <u4, <u4, <u4, V{rest_bytes}")
        count = reader.number()
        require_at_most(count, MAX_OBJECTS, self.key)
        return [
            Thing([x, y], name.partition(b"\0")[0].decode("latin-1"), rotation=angle * FULL_TURN / 360, player=player)
            for name, _, x, y, _, angle, player, _ in reader.take(record, count).tolist()
        ]


STRUCTURES = Kind("structures", "struct.json", "struct.bjo", b"stru", extra_bytes=44)
DROIDS = Kind("droids", "droid.json", "dinit.bjo", b"dint")
FEATURES = Kind("features", "feature.json", "feat.bjo", b"feat", extra_bytes=8, extra_from=14)
KINDS = (STRUCTURES, DROIDS, FEATURES)


def decode_json(data: bytes, shape: Any) -> Any:
    try:
        return msgspec.json.decode(data.decode("utf-8-sig", "replace"), type=shape)
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not the JSON that the game reads: {error}") from error
