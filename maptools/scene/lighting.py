"""Sunlight and shadows, baked into a picture of the ground from above."""

import numpy as np
from PIL import Image, ImageDraw

from maptools.grid.arrays import Floats
from maptools.grid.fields import Field, blur
from maptools.scene.figures import MAX_SCALE, Scenery
from maptools.scene.lattice import linstep
from maptools.scene.surface import FineSurface, rgb_image, slopes

SUN = np.array([-0.74, 0.62, 0.26], np.float32)  # toward it, as (east, up, south)
SUNLIGHT = np.array([0.84, 0.76, 0.6], np.float32)
SKYLIGHT = np.array([0.5, 0.55, 0.66], np.float32)
SHADOW_FALL = 0.66  # levels for each cell that a shadow runs east
FIGURE_SHADOW = 0.7


def light_faces(normals: Floats) -> Floats:
    """What multiplies the RGB of unshadowed faces, given their unit normals [face, xyz]."""
    sun = np.maximum(normals @ SUN, 0)
    sky = 0.85 + 0.15 * normals[:, 1]
    return np.asarray(sun[:, None] * SUNLIGHT + sky[:, None] * SKYLIGHT)


def lit_ground(surface: FineSurface, scenery: Scenery) -> Image.Image:
    """RGB, with a pixel for each sample of a lattice that runs from edge to edge of the map."""
    levels = surface.visible_levels
    lattice = surface.lattice
    sheet = surface.sheet
    tilted = levels + (lattice.xs * SHADOW_FALL).astype(np.float32)
    shadow = linstep(np.maximum.accumulate(tilted, axis=1) - tilted, 0, 0.3)
    shadow = blur(np.maximum(shadow, _figure_shadows(surface, scenery)), 0.7)
    lava = sheet.mask("lava")
    glow = surface.coverage(lava) if lava.any() else None
    pixels = np.empty_like(surface.colours)
    for area, _ in lattice.tiles(*lattice.shape):
        across, down = slopes(levels, lattice, area)
        up = 1 / np.sqrt(1 + across * across + down * down)
        sun = np.maximum(SUN[1] - across * SUN[0] - down * SUN[2], 0) * up * (1 - 0.92 * shadow[area])
        sky = 0.85 + 0.15 * up
        for channel in range(3):
            light = sun * SUNLIGHT[channel] + sky * SKYLIGHT[channel]
            if glow is not None:
                light = np.maximum(light, glow[area] * np.float32(1.05 / 255))
            pixels[channel, *area] = np.minimum(light * surface.colours[channel, *area], 255)
    return rgb_image(pixels)


def _figure_shadows(surface: FineSurface, scenery: Scenery) -> Field:
    """An ellipse to the east of each figure, as long as the figure is tall."""
    rows, columns = surface.lattice.shape
    down, across = (1 / step for step in surface.lattice.step)
    figures = scenery.figures
    corners = {
        name: np.concatenate([part.triangles for part in scenery.models[name]]) for name in {f.model for f in figures}
    }
    sizes = {name: (0.7 * abs(points[..., ::2]).max(), points[..., 1].max()) for name, points in corners.items()}
    image = Image.new("L", (columns, rows))
    pen = ImageDraw.Draw(image)
    for model, x, y, _, scale in figures:
        radius, height = (float(size) * min(max(scale, 0), MAX_SCALE) for size in sizes[model])
        if radius * down >= 0.5:
            x, y = x + 0.5, y + 0.5
            pen.ellipse(
                (
                    (x - radius / 2) * across,
                    (y - radius) * down,
                    (x + radius + height * 0.8) * across,
                    (y + radius) * down,
                ),
                1,
            )
    return np.asarray(np.asarray(image) * np.float32(FIGURE_SHADOW))
