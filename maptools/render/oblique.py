"""A shaded oblique view of the landscape, drawn with no GPU.

The camera has no perspective, so each column of the picture is one slice of the ground. Going from near to far, a
sample shows just where it stands higher in the picture than everything before it.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from maptools.colours import rgb
from maptools.grid.arrays import Floats, Ints
from maptools.grid.fields import Field
from maptools.movement.network import Pin
from maptools.render import markers, style
from maptools.render.marker_models import STRUCTURE, place_figures
from maptools.render.scenario import Point, as_exported, draw_units, draw_zones, unit_key, zone_key
from maptools.render.schematic import draw_title, fit_text
from maptools.render.structures import place_structures
from maptools.scene.figures import MAX_SCALE, Scenery
from maptools.scene.lighting import light_faces, lit_ground
from maptools.scene.models import Model, turn
from maptools.scene.overview import overview_of
from maptools.scene.surface import FineSurface, lattice_within
from maptools.sheet.model import Sheet

WIDTH_PX = 1400
MARGIN_PX = 30
TITLE_PX = 84
OVERSAMPLING = 2
# A large map takes longer over its cells, so it gets fewer samples.
SAMPLES = 1_100_000
LARGE_MAP_SAMPLES = 700_000
LARGE_MAP_CELLS = 400**2
TURN_DEG = 24
PITCH = math.radians(38)
PLINTH_PX = 22
POLE_PX = 22
STRIP_PX = 128
# The cut sides of the map, from the top down, and how much light the south and the east side get.
PLINTH_COLOURS = (rgb("#3f3228"), rgb("#75604b"), rgb("#655241"), rgb("#705c49"), rgb("#54453a"))
PLINTH_DEPTHS_PX = 0, 5, 22, 34, 240
PLINTH_LIGHT = 0.9, 0.58
KEY_WIDTH_PX = 200
KEY_ROW_PX = 22
MAX_KEY_ROWS = 9
MAX_RELIEF_SHARE = 0.4
MIN_FIGURE_PX = 3 * OVERSAMPLING
YAW_STEP_DEG = 30


class _Camera:
    """Maps cells to the oversampled picture. Depth counts rows of level ground from its far corner."""

    def __init__(self, sheet: Sheet, levels: Field) -> None:
        cos = math.cos(math.radians(TURN_DEG))
        sin = math.sin(math.radians(TURN_DEG))
        across = sheet.width * cos + sheet.height * sin
        along = sheet.width * sin + sheet.height * cos
        self.cell_px = (WIDTH_PX - 2 * MARGIN_PX) * OVERSAMPLING / max(across, along * 0.8)
        self.size = math.ceil(across * self.cell_px), math.ceil(along * self.cell_px * math.sin(PITCH))
        self.floor = float(levels.min())
        tallest = max(float(levels.max()) - self.floor, 1e-6)
        self.level_px = min(self.cell_px * math.cos(PITCH), MAX_RELIEF_SHARE * WIDTH_PX * OVERSAMPLING / tallest)
        squash = math.sin(PITCH)
        self._to_view = np.array([[cos, -sin, sheet.height * sin], [sin * squash, cos * squash, 0]]) * self.cell_px
        samples_a_cell = np.array([[(levels.shape[1] - 1) / sheet.width], [(levels.shape[0] - 1) / sheet.height]])
        self._to_samples = np.linalg.inv([*self._to_view, (0, 0, 1)])[:2] * samples_a_cell + (0, 0, 0.5)

    def turned(self, image: Image.Image, outside: Any) -> NDArray[Any]:
        """A picture of the ground from above, as [depth, column]."""
        inverse = self._to_samples.ravel().tolist()
        return np.asarray(
            image.transform(self.size, Image.Transform.AFFINE, inverse, Image.Resampling.BILINEAR, fillcolor=outside)
        )

    def place(self, positions: Floats) -> tuple[Ints, Ints]:
        """The columns and the depths of positions [n, xy]."""
        places = (positions.reshape(-1, 2) + 0.5) @ self._to_view[:, :2].T + self._to_view[:, 2]
        columns, depths = np.clip(places, 0, np.subtract(self.size, 1)).astype(int).T
        return columns, depths


class _GroundView(NamedTuple):
    """`rows` is where each [depth, column] lies in the picture, and `depths` the depth that each pixel shows."""

    image: Image.Image
    rows: NDArray[np.int16]
    depths: NDArray[np.int16]


def draw_oblique(whole: Sheet) -> Image.Image:
    sheet = overview_of(as_exported(whole))
    samples = LARGE_MAP_SAMPLES if sheet.tiles.size > LARGE_MAP_CELLS else SAMPLES
    surface = FineSurface(sheet, lattice_within(sheet, samples))
    scenery = place_figures(sheet, surface.noise)
    levels = surface.visible_levels
    camera = _Camera(sheet, levels)
    ground = _draw_ground(camera, levels, lit_ground(surface, scenery))
    _draw_figures(scenery, camera, ground)

    scene = ground.image.reduce(OVERSAMPLING)
    page = Image.new("RGB", (WIDTH_PX, TITLE_PX + scene.height + MARGIN_PX), style.PAPER)
    left = (WIDTH_PX - scene.width) // 2
    page.paste(scene, (left, TITLE_PX))

    def project(x: float, y: float) -> Point:
        (column,), (depth,) = camera.place(np.array([x, y]))
        return left + column / OVERSAMPLING, TITLE_PX + int(ground.rows[depth, column]) / OVERSAMPLING

    draw_zones(page, sheet, project)
    structures, lone_pins = place_structures(sheet)
    draw_units(page, sheet, project, 4 if structures else 7, turn_deg=TURN_DEG)
    _draw_key(page, [*unit_key(sheet), *zone_key(sheet, (20, 14))])
    pen = ImageDraw.Draw(page)
    colours = style.team_colours(sheet)
    pins: list[tuple[Pin, Image.Image, int]] = [
        (item, markers.pin_symbol(sheet.kind_of(item), 7), POLE_PX // 2) for item in lone_pins
    ]
    pins += [(start, markers.badge(str(start.player), colours[start.team], 12), POLE_PX + 4) for start in sheet.starts]
    for pin, marker, pole in pins:
        x, y = project(pin.x, pin.y)
        pen.line((x, y, x, y - pole), style.SHADOW, 2)
        markers.put(page, marker, x, y - pole)
    draw_title(pen, whole, WIDTH_PX)
    return page


def _draw_key(page: Image.Image, rows: list[tuple[Image.Image, str]]) -> None:
    """In the top-right corner, which the turned map leaves free."""
    pen = ImageDraw.Draw(page)
    left = WIDTH_PX - KEY_WIDTH_PX
    for index, (symbol, label) in enumerate(rows[:MAX_KEY_ROWS]):
        y = MARGIN_PX + index * KEY_ROW_PX
        if index == MAX_KEY_ROWS - 1 and len(rows) > MAX_KEY_ROWS:
            label = f"and {len(rows) - index} more"
        else:
            markers.put(page, symbol, left, y)
        pen.text((left + 20, y), fit_text(label, 14, KEY_WIDTH_PX - 30), style.INK, style.font(14), "lm")


def _draw_ground(camera: _Camera, levels: Field, lit: Image.Image) -> _GroundView:
    lift = camera.turned(Image.fromarray((levels - np.float32(camera.floor)) * np.float32(camera.level_px)), -1)
    on_map = lift >= 0
    depth_count, width = lift.shape
    rows = np.arange(depth_count, dtype=np.int16)[:, None] - (lift + 0.5).astype(np.int16)
    shift = OVERSAMPLING * POLE_PX - int(rows.min(where=on_map, initial=depth_count))
    rows += shift
    front = np.where(on_map.any(axis=0), depth_count - 1 - on_map[::-1].argmax(axis=0), 0)
    edge = rows[front, np.arange(width)]
    foot = (front + shift + OVERSAMPLING * PLINTH_PX) * on_map.any(axis=0)
    height = max(int(foot.max()), 1)

    colours = camera.turned(lit.convert("RGBX"), 0).view(np.uint32).ravel()
    pixels = np.empty((height, width), np.uint32)
    depths = np.empty((height, width), np.int16)
    plinth = _plinth(height)
    paper = _packed(np.array(style.PAPER))
    down = np.arange(height, dtype=np.int32)[:, None]
    for first in range(0, width, STRIP_PX):  # in strips that fit the processor's cache
        strip = np.s_[first : first + STRIP_PX]
        columns = np.arange(width, dtype=np.int32)[strip]
        horizon = np.minimum.accumulate(np.where(on_map[::-1, strip], rows[::-1, strip], height), axis=0)
        # Each row shows the nearest sample that reaches it, which is found by counting all those that do.
        highest_pixels = horizon * np.int32(len(columns)) + (columns - first)
        reached = np.bincount(highest_pixels.ravel(), minlength=pixels[:, strip].size)
        shown = np.cumsum(reached[: height * len(columns)].reshape(height, -1), axis=0, dtype=np.int32) - 1
        depths[:, strip] = shown
        under = down - edge[strip] - 2
        side = plinth.take(np.maximum(under, 0) + height * (columns > front.argmax()), mode="clip")
        seen = np.where(under < 0, colours.take(shown * width + columns), side)
        pixels[:, strip] = np.where((shown < 0) | (down >= foot[strip]), paper, seen)
    return _GroundView(Image.frombytes("RGB", (width, height), pixels.data, "raw", "RGBX"), rows, depths)


def _plinth(height: int) -> NDArray[np.uint32]:
    """The colour at each distance under the edge of the ground, as [side, row]."""
    bands = [np.interp(np.arange(height), PLINTH_DEPTHS_PX, channel) for channel in zip(*PLINTH_COLOURS, strict=True)]
    return _packed(np.multiply.outer(PLINTH_LIGHT, np.stack(bands, axis=-1)))


def _packed(colours: NDArray[Any]) -> NDArray[np.uint32]:
    return np.insert(colours.astype(np.uint8), 3, 255, axis=-1).view(np.uint32)[..., 0]


def _draw_figures(scenery: Scenery, camera: _Camera, ground: _GroundView) -> None:
    """From far to near, each less the pixels in which nearer ground hides it."""
    figures = scenery.figures
    columns, depths = camera.place(np.array([(figure.x, figure.y) for figure in figures]))
    rows = ground.rows[depths, columns]
    cell_px = max(camera.cell_px, MIN_FIGURE_PX)
    sprites: dict[tuple[str, int, int], tuple[Image.Image, int, int]] = {}
    places = zip(depths.tolist(), columns.tolist(), rows.tolist(), figures, strict=True)
    for depth, column, row, (model, _, _, yaw_deg, scale) in sorted(places):
        size_px = cell_px * min(max(scale, 0.1), MAX_SCALE)
        yaws = 2 if scenery.is_rounded(model) else 360 // YAW_STEP_DEG
        sprite_yaw_deg = round(yaw_deg / YAW_STEP_DEG) % yaws * YAW_STEP_DEG
        sprite_px = math.ceil(size_px / 2) * 2
        key = model, sprite_yaw_deg, sprite_px
        if key not in sprites:
            sprites[key] = _sprite(scenery.models[model], sprite_yaw_deg, sprite_px, model.startswith(STRUCTURE))
        sprite, left, top = sprites[key]
        mask = sprite
        left += column
        top += row
        if ground.depths[min(row, len(ground.depths) - 1), column] > depth + size_px and left >= 0 and top >= 0:
            behind = ground.depths[top : top + sprite.height, left : left + sprite.width] <= depth + size_px
            sprite = sprite.crop((0, 0, behind.shape[1], behind.shape[0]))
            mask = Image.fromarray(np.asarray(sprite)[..., 3] * behind)
        ground.image.paste(sprite, (left, top), mask)


def _sprite(model: Model, yaw_deg: float, cell_px: float, is_stacked: bool) -> tuple[Image.Image, int, int]:
    """A model as the camera sees it, by the painter's algorithm, with the offset of its top-left corner.

    If it `is_stacked`, each part stands on the last, and is drawn after it.
    """
    normals = turn(np.concatenate([part.normals for part in model]), yaw_deg)
    colours = np.concatenate([np.broadcast_to(part.colour, (len(part.triangles), 3)) for part in model])
    colours = np.minimum(colours * light_faces(normals), 255).astype(int)
    points = turn(np.concatenate([part.triangles for part in model]), yaw_deg + TURN_DEG) * cell_px
    points[..., 1] = np.maximum(points[..., 1], 0)
    to_camera = np.array([0, math.sin(PITCH), math.cos(PITCH)])
    flat = points @ np.array([[1, 0], [0, -to_camera[2]], [0, to_camera[1]]])
    corner = np.floor(flat.min(axis=(0, 1)))
    image = Image.new("RGBA", tuple((flat.max(axis=(0, 1)) - corner + 2).astype(int).tolist()))
    storeys = np.repeat(range(len(model)), [len(part.triangles) for part in model]) * is_stacked
    order = np.lexsort([(points @ to_camera).sum(axis=1), storeys])
    order = order[(turn(normals, TURN_DEG) @ to_camera)[order] > 0]
    pen = ImageDraw.Draw(image)
    for outline, colour in zip((flat - corner).reshape(-1, 6)[order].tolist(), colours[order].tolist(), strict=True):
        pen.polygon(outline, tuple(colour))
    return image, int(corner[0]), int(corner[1])
