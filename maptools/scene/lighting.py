"""Sunlight and shadows, baked into a picture of the ground from above."""

import numpy as np
from PIL import Image, ImageDraw

from maptools.grid.arrays import Floats
from maptools.grid.fields import Field, blur
from maptools.scene.figures import MAX_SCALE, Scenery
from maptools.scene.lattice import linstep
from maptools.scene.models import Model
from maptools.scene.surface import FineSurface, rgb_image, slopes

SUN = np.array([-0.74, 0.62, 0.26], np.float32)  # toward it, as (east, up, south)
SUNLIGHT = np.array([0.84, 0.76, 0.6], np.float32)
SKYLIGHT = np.array([0.5, 0.55, 0.66], np.float32)
SHADOW_FALL = 0.66  # levels for each cell that a shadow runs east
SHADOW_EDGE_LEVELS = 0.3
SHADOW_BLUR_SAMPLES = 0.7
SHADOW_OPACITY = 0.92
FIGURE_SHADOW = 0.7
FIGURE_SHADOW_WIDTH = 0.7  # as a share of the figure's width
FIGURE_SHADOW_LENGTH = 0.8  # as a share of its height
WALL_SKY_SHARE = 0.85  # of the skylight that level ground gets
LAVA_GLOW = 1.05


def light_faces(normals: Floats) -> Floats:
    """What multiplies the RGB of unshadowed faces, given their unit normals [face, xyz]."""
    sun = np.maximum(normals @ SUN, 0)
    sky = _sky_share(normals[:, 1])
    return sun[:, None] * SUNLIGHT + sky[:, None] * SKYLIGHT


def _sky_share(upward: Field) -> Field:
    return WALL_SKY_SHARE + (1 - WALL_SKY_SHARE) * upward


def lit_ground(surface: FineSurface, scenery: Scenery) -> Image.Image:
    """RGB, with a pixel for each sample of a lattice that runs from edge to edge of the map."""
    levels = surface.visible_levels
    lattice = surface.lattice
    sheet = surface.sheet
    tilted = levels + (lattice.xs * SHADOW_FALL).astype(np.float32)
    shadow = linstep(np.maximum.accumulate(tilted, axis=1) - tilted, 0, SHADOW_EDGE_LEVELS)
    shadow = blur(np.maximum(shadow, _figure_shadows(surface, scenery)), SHADOW_BLUR_SAMPLES)
    lava = sheet.mask("lava")
    glow = surface.coverage(lava) if lava.any() else None
    pixels = np.empty_like(surface.colours)
    for area, _ in lattice.tiles(*lattice.shape):
        across, down = slopes(levels, lattice, area)
        up = 1 / np.sqrt(1 + across * across + down * down)
        sun = np.maximum(SUN[1] - across * SUN[0] - down * SUN[2], 0) * up * (1 - SHADOW_OPACITY * shadow[area])
        sky = _sky_share(up)
        for channel in range(3):
            light = sun * SUNLIGHT[channel] + sky * SKYLIGHT[channel]
            if glow is not None:
                light = np.maximum(light, glow[area] * np.float32(LAVA_GLOW / 255))
            pixels[channel, *area] = np.minimum(light * surface.colours[channel, *area], 255)
    return rgb_image(pixels)


def _figure_shadows(surface: FineSurface, scenery: Scenery) -> Field:
    """An ellipse to the east of each figure, as long as the figure is tall."""
    rows, columns = surface.lattice.shape
    down, across = (1 / step for step in surface.lattice.step)
    figures = scenery.figures
    sizes = {name: _shadow_size(scenery.models[name]) for name in {figure.model for figure in figures}}
    image = Image.new("L", (columns, rows))
    pen = ImageDraw.Draw(image)
    for model, x, y, _, scale in figures:
        scale = min(max(scale, 0), MAX_SCALE)
        radius, length = (size * scale for size in sizes[model])
        if radius * down >= 0.5:  # or it is under a sample wide
            x, y = x + 0.5, y + 0.5
            top_left = (x - radius / 2) * across, (y - radius) * down
            bottom_right = (x + radius + length) * across, (y + radius) * down
            pen.ellipse((top_left, bottom_right), 1)
    return np.asarray(np.asarray(image) * np.float32(FIGURE_SHADOW))


def _shadow_size(model: Model) -> tuple[float, float]:
    """Its radius and its length, in cells."""
    points = np.concatenate([part.triangles for part in model])
    radius = float(abs(points[..., ::2]).max())
    height = float(points[..., 1].max())
    return FIGURE_SHADOW_WIDTH * radius, FIGURE_SHADOW_LENGTH * height
