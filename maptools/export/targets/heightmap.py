"""A heightmap for Unity and Unreal: 16-bit PNG and RAW, a mask for each terrain, and a JSON of the scale.

The first and last samples are the centres of the first and last cells, at any size.
"""

import re
from itertools import product
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from maptools.errors import InputError
from maptools.export.bundle import BLANK_SIGNATURE, Bundle, Request, Target, labelled_digest, left_out
from maptools.export.containers import json_bytes
from maptools.export.names import credits_of, file_stem
from maptools.export.things import scenario_left_out
from maptools.grid.arrays import Codes, Mask
from maptools.grid.mirror import Mirror
from maptools.scene.lattice import Lattice
from maptools.scene.surface import FineSurface
from maptools.sheet.model import Sheet
from maptools.sheet.tiles import Tile

ENGINE_SIDES = {
    "unity": (33, 65, 129, 257, 513, 1025, 2049, 4097),
    "unreal": (127, 253, 505, 1009, 2017, 4033, 8129),
}
MAX_SAMPLES_A_SIDE = 8193
WHITE = 65535
# At a Z scale of 1, Unreal makes 128 steps of a sample one centimetre, and puts this sample at the actor's height.
UNREAL_STEPS_PER_CM = 128
UNREAL_MIDDLE = 32768
# Its landscape is up to 32 components a side, each of one or two sections a side, each of this many quads.
UNREAL_SECTION_QUADS = 7, 15, 31, 63, 127, 255
UNREAL_MAX_COMPONENTS = 32
# The pictures beside the terrains' masks: the ending of each file, and its key in the JSON.
PICTURES = {"cliff": "cliffMask", "barricade": "barricadeMask", "colour": "colourMap", "normal": "normalMap"}


class _Layers(NamedTuple):
    """`samples` run from black at `lowest_m` to white `span_m` above it."""

    samples: NDArray[np.uint16]
    lowest_m: float
    span_m: float
    masks: dict[str, Codes]
    pictures: dict[str, Image.Image]


def make(request: Request) -> Bundle:
    sheet = request.sheet
    stem = request.stem
    shape = sample_shape(sheet, request.size)
    zoom = np.divide(shape, sheet.shape)
    layers = _sample_fine_surface(sheet, shape) if zoom.max() > 1 else _sample_cells(sheet, shape)
    raw = layers.samples.astype("<u2").tobytes()

    # A game may call a terrain by the name of one of the other pictures.
    mask_files = {
        name: f"{stem}.{name}{'.terrain' if name.lower() in PICTURES else ''}.png" for name in sheet.game.terrains
    }
    picture_files = {name: f"{stem}.{name}.png" for name in PICTURES}
    scale = _describe_scale(sheet, shape, layers.lowest_m, layers.span_m)
    facts = {
        "id": sheet.id,
        "name": sheet.name,
        **credits_of(sheet),
        **scale,
        "png": request.filename,
        "raw": f"{stem}.raw",
        "rawChecksum": labelled_digest(raw),
        "masks": {name: mask_files[name] for name in layers.masks},
        **{PICTURES[name]: picture_files[name] for name in layers.pictures},
        "generator": BLANK_SIGNATURE,
    }
    files: dict[str, bytes | Image.Image] = {
        request.filename: Image.fromarray(layers.samples),
        f"{stem}.raw": raw,
        f"{stem}.json": json_bytes(facts),
        **{mask_files[name]: Image.fromarray(mask) for name, mask in layers.masks.items()},
        **{picture_files[name]: picture for name, picture in layers.pictures.items()},
    }
    counts = {"start": len(sheet.starts), "object": len(sheet.pins), "unit": len(sheet.units), "prop": len(sheet.props)}
    remarks = left_out("as this is the ground alone", (), **counts, **scenario_left_out(sheet))
    if zoom.min() < 1:
        remarks.append("There are fewer samples than cells, so fine detail is lost.")
    if scale.keys().isdisjoint(ENGINE_SIDES):
        remarks.append(
            f"Neither Unity nor Unreal takes {shape[1]}x{shape[0]} samples; use --size unity or --size unreal."
        )
    retired = [name for name in (*mask_files.values(), *picture_files.values()) if name not in files]
    return Bundle(files, remarks, retired)


def _blocked(sheet: Sheet) -> dict[str, Mask]:
    return {"cliff": sheet.tiles == Tile.CLIFF} | ({"barricade": sheet.barricaded} if sheet.barricades else {})


def _sample_cells(sheet: Sheet, shape: tuple[int, int]) -> _Layers:
    """The sheet's own heights and terrain, at one sample a cell or fewer."""
    zoom = np.divide(shape, sheet.shape)
    game = sheet.game
    symmetry = sheet.mirror.exact if sheet.declared_mirror.exact.fits(shape) else Mirror.NONE

    def resample(grid: NDArray[Any], dtype: type[np.generic], order: Literal[0, 1] = 0) -> NDArray[Any]:
        return symmetry.mirror(ndimage.zoom(grid, zoom, dtype, order, "nearest"))  # zoom breaks its ties one way

    lowest = float(sheet.heights.min())
    span = float(np.ptp(sheet.heights)) or 1.0
    samples = resample((sheet.heights - lowest) * (WHITE / span), np.uint16, order=1)
    terrain = resample(sheet.terrain, np.uint8)
    white = np.uint8(255)
    masks = {name: (terrain == game.code(name)) * white for name in game.terrains if game.code(name) in sheet.terrain}
    pictures = {name: Image.fromarray(resample(mask * white, np.uint8)) for name, mask in _blocked(sheet).items()}
    return _Layers(samples, lowest, span, masks, pictures)


def _sample_fine_surface(sheet: Sheet, shape: tuple[int, int]) -> _Layers:
    surface = FineSurface(sheet, Lattice.spanning(shape, (sheet.height - 1, sheet.width - 1)))
    floor = float(surface.levels.min())
    rise = float(np.ptp(surface.levels)) or 1 / sheet.cell_m
    samples = ((surface.levels - np.float32(floor)) * np.float32(WHITE / rise) + np.float32(0.49)).astype(np.uint16)
    pictures = {name: Image.fromarray(surface.coverage(mask)) for name, mask in _blocked(sheet).items()}
    pictures |= {"colour": surface.picture(), "normal": surface.normal_map()}
    return _Layers(samples, sheet.water_level + floor * sheet.cell_m, rise * sheet.cell_m, surface.masks(), pictures)


def sample_shape(sheet: Sheet, size: str | None) -> tuple[int, int]:
    """Rows and columns. An engine's name means the least of its sizes that has two samples a cell."""
    if size is None:
        return sheet.shape
    sides = ENGINE_SIDES.get(size.strip().lower())
    if sides:
        side = next((side for side in sides if side >= 2 * max(sheet.shape) - 1), sides[-1])
        return side, side
    match = re.fullmatch(r"\s*(\d{1,5})\s*(?:[x\u00d7]\s*(\d{1,5})\s*)?", size.lower())
    if match:
        width = int(match[1])
        height = int(match[2] or width)
        if min(width, height) >= 2 and max(width, height) <= MAX_SAMPLES_A_SIDE:
            return height, width
    raise InputError(f"--size {size!r} must be unity, unreal, N or WxH, with sides of 2 to {MAX_SAMPLES_A_SIDE}")


def _describe_scale(sheet: Sheet, shape: tuple[int, int], lowest: float, span: float) -> dict[str, Any]:
    rows, columns = shape
    width_m = (sheet.width - 1) * sheet.cell_m
    length_m = (sheet.height - 1) * sheet.cell_m
    step_x = width_m / max(columns - 1, 1)
    step_y = length_m / max(rows - 1, 1)
    step_z = span / WHITE
    scale: dict[str, Any] = {
        "width": columns,
        "height": rows,
        "bpp": 16,  # Unreal reads this and the size from the JSON beside a RAW
        "metresPerSample": _round_values(x=step_x, y=step_y),
        **_round_values(minHeightM=lowest, maxHeightM=lowest + span, waterLevelM=sheet.water_level),
        "rawFormat": "unsigned 16-bit, little-endian, top row first",
    }
    if rows == columns and rows in ENGINE_SIDES["unity"]:
        scale["unity"] = _round_values(
            terrainWidth=width_m, terrainLength=length_m, terrainHeight=span, positionY=lowest
        )
    if _suits_unreal(shape):
        scale["unreal"] = _round_values(
            scaleX=step_x * 100,
            scaleY=step_y * 100,
            scaleZ=step_z * 100 * UNREAL_STEPS_PER_CM,
            locationZ=(lowest + UNREAL_MIDDLE * step_z) * 100,
        )
    return scale


def _suits_unreal(shape: tuple[int, int]) -> bool:
    """Whether both sides are whole components of one size, so that nothing is padded or cut."""
    for quads, sections in product(UNREAL_SECTION_QUADS, (1, 2)):
        sides = {count * sections * quads + 1 for count in range(1, UNREAL_MAX_COMPONENTS + 1)}
        if sides.issuperset(shape):
            return True
    return False


def _round_values(**numbers: float) -> dict[str, float]:
    return {name: round(number, 6) for name, number in numbers.items()}


TARGET = Target(
    "heightmap",
    "Heightmap (Unity, Unreal)",
    ".png",
    make,
    lambda sheet: f"{file_stem(sheet)}.heightmap",
    resamples=True,
)
