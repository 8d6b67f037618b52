"""The built landscape, as the page's 3D view draws it. Arrays go as little-endian bytes, and lengths are in cells."""

import io
from collections import defaultdict

import numpy as np

from maptools.grid.arrays import Floats
from maptools.render.marker_models import place_figures, place_markers
from maptools.render.scenario import as_exported
from maptools.rules.findings import Report
from maptools.scene import lighting
from maptools.scene.figures import Figure
from maptools.scene.mesh import GroundMesh, mesh_lattice
from maptools.scene.models import Model
from maptools.scene.overview import overview_of
from maptools.scene.surface import FineSurface, lattice_within
from maptools.sheet.model import Sheet
from maptools.studio.replies import Reply

TEXELS = 1_700_000
BLOCKS = 300**2
VERTICES = 160_000
JPEG_QUALITY = 92


class Copies(Reply):
    """A model and where it stands, both as float32.

    `corners` has the position, normal and RGB of each triangle's corners. `places` has x, y, z, yaw and scale.
    """

    corners: bytes
    places: bytes


class Scene(Reply):
    """From the top-left corner of the map, x runs east, y up from the water and z south.

    `vertices` are float32 and `triangles` uint32. `texture` is a JPEG of the lit ground, whose outermost texels lie on
    the edge of the map. `sun` points to the sun, and the two lights are RGB factors.
    """

    width: int
    height: int
    vertices: bytes
    triangles: bytes
    texture: bytes
    models: list[Copies]
    sun: list[float]
    sunlight: list[float]
    skylight: list[float]
    verdict: str
    peak_m: int
    prop_count: int


def describe_scene(whole: Sheet, report: Report) -> Scene:
    sheet = overview_of(as_exported(whole))
    surface = FineSurface(sheet, lattice_within(sheet, TEXELS))
    lattice = mesh_lattice(sheet.shape, BLOCKS)
    ground = GroundMesh.of(surface.visible_levels_on(lattice), lattice, VERTICES)
    scenery = place_figures(sheet, surface.noise)
    markers, marker_models = place_markers(sheet, ground)
    jpeg = io.BytesIO()
    lighting.lit_ground(surface, scenery).save(jpeg, "JPEG", quality=JPEG_QUALITY, subsampling=0)

    by_model: defaultdict[str, list[Figure]] = defaultdict(list)
    for figure in (*scenery.figures, *markers):
        by_model[figure.model].append(figure)
    models = scenery.models | marker_models
    copies = [_copies(ground.sides(sheet.water), np.array([0, 0, 0, 0, 1]))]
    for name, figures in by_model.items():
        xs, ys, yaws, scales = np.array([figure[1:] for figure in figures]).T
        places = np.stack([xs + 0.5, ground.levels_at(xs, ys), ys + 0.5, np.radians(yaws), scales], axis=1)
        copies.append(_copies(models[name], places))
    return Scene(
        width=sheet.width,
        height=sheet.height,
        vertices=ground.vertices.astype("<f4").tobytes(),
        triangles=ground.triangles.astype("<u4").tobytes(),
        texture=jpeg.getvalue(),
        models=copies,
        sun=lighting.SUN.tolist(),
        sunlight=lighting.SUNLIGHT.tolist(),
        skylight=lighting.SKYLIGHT.tolist(),
        verdict=report.verdict,
        peak_m=round(float(whole.heights.max() - sheet.water_level)),
        prop_count=len(sheet.props),
    )


def _copies(model: Model, places: Floats) -> Copies:
    corners = [
        np.dstack(np.broadcast_arrays(part.triangles, part.normals[:, None], np.divide(part.colour, 255)))
        for part in model
    ]
    return Copies(corners=np.concatenate(corners).astype("<f4").tobytes(), places=places.astype("<f4").tobytes())
