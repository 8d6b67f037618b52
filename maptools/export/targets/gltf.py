"""glTF: a `.glb` in metres. X runs east, Y up and Z south, from the top-left corner of the map."""

import io
import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from maptools.colours import Rgb, hex_colour
from maptools.export.bundle import BLANK_SIGNATURE, Bundle, Request, Target, left_out
from maptools.export.glb import Glb, Json, linear_rgba
from maptools.export.names import credits_of
from maptools.export.things import scenario_left_out, things_by_group
from maptools.grid.arrays import dilate
from maptools.movement.units import unit_yaw
from maptools.placement.scenery import with_scenery
from maptools.render.marker_models import place_figures, place_markers
from maptools.scene.albedo import water_colour
from maptools.scene.figures import Figure
from maptools.scene.mesh import GroundMesh, mesh_lattice
from maptools.scene.models import Model, merge_parts
from maptools.scene.surface import FineSurface, has_dry_depression, lattice_within
from maptools.sheet.model import Sheet

# A large map gets more than these: two samples a cell, and a vertex for each cell.
TEXELS = 2048**2
BLOCKS = 400**2
VERTICES = 300_000
WATER_OPACITY = 0.3
WATER_ROUGHNESS = 0.15
JPEG_QUALITY = 92


def make(request: Request) -> Bundle:
    sheet = with_scenery(request.sheet)
    cells = sheet.tiles.size
    surface = FineSurface(sheet, lattice_within(sheet, max(TEXELS, 4 * cells)))
    lattice = mesh_lattice(sheet.shape, max(BLOCKS, cells // 4))
    ground = GroundMesh.of(surface.levels_on(lattice), lattice, max(VERTICES, cells // 2))
    scenery = place_figures(sheet, surface.noise)
    markers, marker_models = place_markers(sheet, ground)
    scene = _Scene(sheet, ground, scenery.models | marker_models | {"Sides": ground.sides(sheet.water)})

    scene.add_terrain(surface)
    if sheet.water.any():
        scene.add_water()
    scene.add_top({"name": "Sides", "mesh": scene.mesh("Sides"), "translation": [0, sheet.water_level, 0]})
    figures = {
        "starts": [scenery.things.get(start) or Figure("", start.x, start.y) for start in sheet.starts],
        "objects": [
            scenery.things.get(item) or Figure("", item.x, item.y, item.yaw_deg or 0) for item in sheet.objects
        ],
        "units": [Figure("", unit.x, unit.y, unit_yaw(sheet, unit)) for unit in sheet.units],
        "props": scenery.props,
    }
    for group, things in things_by_group(sheet).items():
        fields = [{"name": thing.name, "extras": {"type": thing.type, **thing.properties}} for thing in things]
        scene.add_group(group.title(), figures[group], fields)
    scene.add_group("Zones", *_zones(sheet))
    for group, extra in (("Woods", scenery.woods), ("Bridges", scenery.bridges), ("Markers", markers)):
        scene.add_group(group, extra, [{"name": f"{group}.{number}"} for number in range(1, len(extra) + 1)])

    credits = credits_of(sheet)
    notice = {"copyright": "; ".join(credits.values()), "extras": credits} if credits else {}
    facts = {"id": sheet.id, "metresPerCell": sheet.cell_m, "waterLevelM": sheet.water_level}
    if sheet.field("mission"):
        facts["mission"] = sheet.field("mission")
    data = scene.glb.encode(
        {"generator": BLANK_SIGNATURE, **notice}, {"name": sheet.name, "nodes": scene.tops, "extras": facts}
    )
    unread_zones = scenario_left_out(sheet, zones=False)["zone"]
    return Bundle({request.filename: data}, left_out("with no counterpart", zone=unread_zones))


def _zones(sheet: Sheet) -> tuple[list[Figure], list[Json]]:
    figures = []
    fields = []
    for number, zone in enumerate(sheet.zones, 1):
        figures.append(Figure("", (zone.x_min + zone.x_max) / 2, (zone.y_min + zone.y_max) / 2))
        width_m = (zone.x_max + 1 - zone.x_min) * sheet.cell_m
        length_m = (zone.y_max + 1 - zone.y_min) * sheet.cell_m
        extras = {"id": zone.id, "role": zone.role, "widthM": width_m, "lengthM": length_m}
        fields.append({"name": f"Zones.{number}", "extras": extras})
    return figures, fields


class _Scene:
    """A map's nodes as they are added. A model becomes a mesh when it is first used, and its copies share that."""

    def __init__(self, sheet: Sheet, ground: GroundMesh, models: Mapping[str, Model]) -> None:
        self.glb = Glb()
        self._sheet = sheet
        self._ground = ground
        self._models = models
        self.tops: list[int] = []
        self._meshes: dict[str, int] = {}
        self._materials: dict[Rgb, int] = {}

    def add_top(self, node: Json) -> None:
        self.tops.append(self.glb.add("nodes", node))

    def add_terrain(self, surface: FineSurface) -> None:
        sheet = self._sheet
        ground = self._ground
        vertices = ground.vertices
        jpeg = io.BytesIO()
        surface.picture().save(jpeg, "JPEG", quality=JPEG_QUALITY, subsampling=0)
        material = self.glb.add_material("Terrain", baseColorTexture=self.glb.add_texture(jpeg.getvalue()))
        # The texture's outermost texels are centred on the edge of the map.
        texels = np.array(surface.lattice.shape[::-1])
        uv = (vertices[:, ::2] / sheet.shape[::-1] * (texels - 1) + 0.5) / texels
        metres = vertices * sheet.cell_m + (0, sheet.water_level, 0)
        self._add_surface("Terrain", material, ground.triangles, POSITION=metres, NORMAL=ground.normals, TEXCOORD_0=uv)

    def add_water(self) -> None:
        """A strip for each run of water, reaching under the shore. One plane would flood dry land that lies low."""
        sheet = self._sheet
        wet = dilate(sheet.water, corners=True)
        rows, columns = np.nonzero(np.diff(wet, axis=1, prepend=False, append=False))  # where runs start and stop
        north = rows[::2]
        west = columns[::2]
        east = columns[1::2]
        xs = np.stack([west, west, east, east], axis=1).ravel() * sheet.cell_m
        zs = np.stack([north, north + 1, north + 1, north], axis=1).ravel() * sheet.cell_m
        vertices = np.stack([xs, np.full(len(xs), sheet.water_level), zs], axis=1)
        triangles = np.arange(len(xs)).reshape(-1, 4)[:, [0, 1, 2, 0, 2, 3]]
        colour = linear_rgba(water_colour(sheet), WATER_OPACITY)
        material = self.glb.add_material("Water", WATER_ROUGHNESS, translucent=True, baseColorFactor=colour)
        self._add_surface("Water", material, triangles, POSITION=vertices, NORMAL=np.tile([0, 1, 0], (len(xs), 1)))

    def add_group(self, name: str, figures: Sequence[Figure], fields: Sequence[Json]) -> None:
        """A node on the ground for each figure, under one parent. A figure that names no model is an empty node."""
        if not figures:
            return
        sheet = self._sheet
        xs, ys = np.array([(figure.x, figure.y) for figure in figures]).T
        levels = self._ground.levels_at(xs, ys)
        levels = levels if has_dry_depression(sheet) else np.maximum(levels, 0)  # a ship floats
        places = np.stack([xs + 0.5, levels, ys + 0.5], axis=1) * sheet.cell_m + (0, sheet.water_level, 0)
        children = []
        for figure, place, own in zip(figures, places.round(3).tolist(), fields, strict=True):
            node = own | {"translation": place}
            half_turn = -math.radians(figure.yaw_deg) / 2
            if half_turn:
                node["rotation"] = [0, round(math.sin(half_turn), 7), 0, round(math.cos(half_turn), 7)]
            if figure.model:
                node |= {"mesh": self.mesh(figure.model), "scale": [figure.scale] * 3}
            children.append(self.glb.add("nodes", node))
        self.add_top({"name": name, "children": children})

    def mesh(self, name: str) -> int:
        if name not in self._meshes:
            primitives = []
            for part in merge_parts(self._models[name]):
                corners = part.triangles.reshape(-1, 3) * self._sheet.cell_m
                normals = part.normals.repeat(3, axis=0)
                primitives.append(self.glb.add_primitive(self._material(part.colour), POSITION=corners, NORMAL=normals))
            self._meshes[name] = self.glb.add("meshes", {"name": name, "primitives": primitives})
        return self._meshes[name]

    def _material(self, colour: Rgb) -> int:
        if colour not in self._materials:
            self._materials[colour] = self.glb.add_material(hex_colour(colour), baseColorFactor=linear_rgba(colour))
        return self._materials[colour]

    def _add_surface(self, name: str, material: int, triangles: Any, **attributes: Any) -> None:
        primitive = self.glb.add_primitive(material, triangles, **attributes)
        self.add_top({"name": name, "mesh": self.glb.add("meshes", {"name": name, "primitives": [primitive]})})


TARGET = Target("gltf", "glTF", ".glb", make)
