"""The three passes, and the record that each leaves in `meta.maptools.passes` so that it can be undone."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any, ClassVar, Literal, Self

import msgspec
import numpy as np

from maptools.errors import InputError, error_context
from maptools.grid.mirror import Mirror
from maptools.grid.noise import Noise
from maptools.landscape.dress import scatter_props
from maptools.landscape.mirrors import kept_mirror
from maptools.landscape.runs import from_runs, to_runs
from maptools.landscape.surface import paint_surface
from maptools.landscape.tiers import raise_relief, stored_heights
from maptools.sheet.model import Sheet, as_json
from maptools.sheet.props import with_mirror_images
from maptools.sheet.records import Biome, Prop, Record
from maptools.sheet.tiles import Tile
from maptools.sheet.writing import digest
from maptools.textfiles import parse_as

Progress = Callable[[str], None]
REAL_GROUND_REMARK = "The heights are real ground, so tiers left them alone."
_DIGEST_LENGTH = 32
_PROP_DIGEST_LENGTH = 10


class Pass(Record, frozen=True, kw_only=True, omit_defaults=True):
    """A pass's options and, once it has run, what is needed to undo it."""

    name: ClassVar[str]
    layer: ClassVar[str]

    def run(self, sheet: Sheet) -> tuple[Sheet, Self]:
        raise NotImplementedError

    def is_intact(self, sheet: Sheet) -> bool:
        """Whether the sheet still holds what the pass made."""
        raise NotImplementedError

    def undo(self, sheet: Sheet) -> Sheet:
        raise NotImplementedError


class _GridPass(Pass, frozen=True, kw_only=True):
    grids: ClassVar[tuple[str, ...]]

    symmetry: Mirror = Mirror.NONE
    made: str = ""
    before: dict[str, str] = msgspec.field(default_factory=dict)

    def _recorded(self, before: Sheet, after: Sheet, mirror: Mirror) -> tuple[Sheet, Self]:
        symmetry = mirror.exact
        runs = {name: to_runs(before.field(name), symmetry) for name in self.grids}
        return after, msgspec.structs.replace(self, symmetry=symmetry, made=self._digest(after), before=runs)

    def _digest(self, sheet: Sheet) -> str:
        return digest([sheet.field(name) for name in self.grids])[:_DIGEST_LENGTH]

    def is_intact(self, sheet: Sheet) -> bool:
        return self.made == self._digest(sheet)

    def undo(self, sheet: Sheet) -> Sheet:
        restored: dict[str, Any] = {}
        legal_codes: dict[str, list[int]] = {"tiles": list(Tile), "terrain": list(sheet.game.names)}
        for name in self.grids:
            with error_context(f"`meta.maptools.passes.{self.name}.before.{name}`"):
                grid = from_runs(self.before.get(name, ""), self.symmetry, sheet.shape)
                if name in legal_codes and not np.isin(grid, legal_codes[name]).all():
                    raise InputError(f"this holds a number that `{name}` cannot")
            restored[name] = grid.astype(np.uint8) if name in legal_codes else grid
        return sheet.with_fields(**restored)


class Tiers(_GridPass, frozen=True, kw_only=True):
    name = "tiers"
    layer = "heights or tiles"
    grids = "heightmap", "tiles"

    clamp: Annotated[float, msgspec.Meta(gt=0)] | None = None
    seed: str | None = None

    def run(self, sheet: Sheet) -> tuple[Sheet, Self]:
        noise = _noise(sheet, self.seed, kept_mirror(sheet))
        sheet = _with_paint(sheet).with_fields(heightmap=stored_heights(sheet))
        return self._recorded(sheet, raise_relief(sheet, noise, self.clamp), noise.mirror)


class Surface(_GridPass, frozen=True, kw_only=True):
    name = "surface"
    layer = "terrain"
    grids = ("terrain",)

    biome: Biome | None = None

    def run(self, sheet: Sheet) -> tuple[Sheet, Self]:
        noise = Noise(sheet.seed, kept_mirror(sheet))
        sheet = _with_paint(sheet).with_fields(terrain=sheet.terrain)
        return self._recorded(sheet, paint_surface(sheet, noise, self.biome or sheet.biome), noise.mirror)


class Dress(Pass, frozen=True, kw_only=True):
    name = "dress"
    layer = "props"

    mirror: Literal["auto", "none"] = "auto"
    seed: str | None = None
    made: str = ""
    undeclared: Mirror | None = None

    def run(self, sheet: Sheet) -> tuple[Sheet, Self]:
        mirror = kept_mirror(sheet, despite_pins=True) if self.mirror == "auto" else Mirror.NONE
        props = as_json(scatter_props(sheet, _noise(sheet, self.seed, mirror), sheet.biome))
        dressed = sheet.with_fields(props=[*sheet.field("props", []), *props])
        declared = sheet.declared_mirror.exact
        undeclared = None
        if self.mirror == "none" and declared is not Mirror.NONE:
            undeclared = declared
            dressed = dressed.with_meta(symmetry=Mirror.NONE.value)
        return dressed, msgspec.structs.replace(self, made=" ".join(map(_prop_digest, props)), undeclared=undeclared)

    def is_intact(self, sheet: Sheet) -> bool:
        return Counter(self.made.split()) <= Counter(map(_prop_digest, sheet.field("props", [])))

    def undo(self, sheet: Sheet) -> Sheet:
        own = set(self.made.split())
        others = [prop for prop in sheet.field("props", []) if _prop_digest(prop) not in own]
        if not self.is_intact(sheet):  # an edited prop goes with its mirror images, or it would be left without them
            made = [prop for prop in sheet.field("props", []) if _prop_digest(prop) in own]
            images = with_mirror_images(parse_as(made, list[Prop]), sheet.declared_mirror, sheet.shape)
            places = {(image.type, image.x, image.y) for image in images}
            others = [prop for prop in others if (prop.get("type"), prop["x"], prop["y"]) not in places]
        sheet = sheet.with_fields(props=others)
        return sheet.with_meta(symmetry=self.undeclared.value) if self.undeclared else sheet


PASSES: dict[str, type[Pass]] = {kind.name: kind for kind in (Tiers, Surface, Dress)}


def history(sheet: Sheet) -> dict[str, Pass]:
    """The passes that have been run on a sheet, in their order."""
    stored = sheet.provenance.passes
    return {
        name: parse_as(stored[name], kind, f"meta.maptools.passes.{name}")
        for name, kind in PASSES.items()
        if name in stored
    }


def is_real_ground(sheet: Sheet) -> bool:
    """Whether the heights were read from an elevation file, and so are not for tiers to raise."""
    return sheet.is_dem and "heights" in sheet.provenance.options


def reason_to_skip(name: str, sheet: Sheet) -> str:
    """Why a pass leaves this sheet alone, or nothing if it runs."""
    if name == Tiers.name and is_real_ground(sheet):
        return REAL_GROUND_REMARK
    if name == Tiers.name and not sheet.choices.relief:
        return "The map was made with --no-relief, so tiers left its heights alone."
    if name == Dress.name and not sheet.choices.props:
        return "The map was made with --no-props, so dress added none."
    return ""


def undo_passes(sheet: Sheet, first: str, *, force: bool = False) -> tuple[Sheet, list[Pass]]:
    """The sheet as it was before this pass and the later ones, and the records of those that had been run."""
    onward = list(PASSES)[list(PASSES).index(first) :]
    records = [record for name, record in history(sheet).items() if name in onward]
    for record in reversed(records):
        undo = record.undo(sheet)
        if not force and not record.is_intact(sheet):
            raise InputError(
                f"the {record.layer} changed after {record.name} ran, and running {first} now would discard that edit; "
                "use --force to discard it"
            )
        sheet = undo.with_provenance(
            passes={name: kept for name, kept in sheet.provenance.passes.items() if name != record.name}
        )
    return sheet, records


def apply_passes(
    sheet: Sheet, wanted: Sequence[Pass], *, force: bool = False, progress: Progress | None = None
) -> Sheet:
    """The sheet with these passes, given in order, in place of their earlier runs, and the later passes run again."""
    sheet, earlier = undo_passes(sheet, wanted[0].name, force=force)
    chosen = {record.name: record for record in (*earlier, *wanted)}
    for name in PASSES:
        if name in chosen and not reason_to_skip(name, sheet):
            if progress:
                progress(name)
            sheet, record = chosen[name].run(sheet)
            sheet = sheet.with_provenance(passes={**sheet.provenance.passes, name: record.to_json()})
    return sheet


def _noise(sheet: Sheet, seed: str | None, mirror: Mirror) -> Noise:
    return Noise(seed or sheet.id, mirror)


def _with_paint(sheet: Sheet) -> Sheet:
    """A sheet with no paint is read as painted with its terrain or tiles, which a pass is about to change."""
    return sheet.with_fields(paint=sheet.paint)


def _prop_digest(prop: Mapping[str, Any]) -> str:
    return digest(prop)[:_PROP_DIGEST_LENGTH]
