"""Structures as models, and starts, pins, units and zones too for the views that can be turned."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from maptools.colours import hex_colour
from maptools.grid.noise import Noise
from maptools.movement.units import unit_yaw
from maptools.render import style
from maptools.render.scenario import player_colours, role_colours, zone_border
from maptools.render.structures import Look, look_layers, place_structures
from maptools.scene.figures import Figure, Scenery, place_scenery
from maptools.scene.mesh import GroundMesh, triangulate_wall
from maptools.scene.models import Model, Part, extrude, pin_model, start_model, unit_model
from maptools.sheet.model import Sheet
from maptools.sheet.records import Item, Start

USUAL_SIDE_CELLS = 128  # on a larger map markers grow, so as to be seen when all of it is
UNIT_SCALE = 1.4
FENCE_CELLS = 0.5
STRUCTURE = "Structure"


def place_figures(sheet: Sheet, noise: Noise) -> Scenery:
    """The scenery, with the structures."""
    scenery = place_scenery(sheet, noise)
    names: dict[Look, str] = {}
    things = {
        thing: Figure(names.setdefault(look, f"{STRUCTURE} {len(names) + 1}"), x, y, yaw_deg)
        for thing, look, x, y, yaw_deg in place_structures(sheet)[0]
    }
    models = {name: [part for layer in look_layers(look) for part in extrude(layer)] for look, name in names.items()}
    return replace(scenery, things=scenery.things | things, models=scenery.models | models)


def place_markers(sheet: Sheet, ground: GroundMesh) -> tuple[list[Figure], dict[str, Model]]:
    """The figures, and their models by name."""
    size = max(max(sheet.shape) / USUAL_SIDE_CELLS, 1)
    colours = player_colours(sheet)
    _, pins = place_structures(sheet)
    wanted: list[tuple[Callable[[str], Model], str, Start | Item, float, float]] = [
        *((start_model, hex_colour(colours[start.player]), start, 0.0, size) for start in sheet.starts),
        *((pin_model, sheet.kind_of(pin).look, pin, 0.0, size) for pin in pins),
        *(
            (unit_model, hex_colour(colours.get(unit.player, style.FAINT)), unit, unit_yaw(sheet, unit), UNIT_SCALE)
            for unit in sheet.units
        ),
    ]
    figures = []
    models = {}
    for make, colour, thing, yaw_deg, scale in wanted:
        name = f"{make.__name__.removesuffix('_model').title()} marker {colour}"
        if name not in models:
            models[name] = make(colour)
        figures.append(Figure(name, thing.x, thing.y, yaw_deg, scale))
    roles = role_colours(sheet)
    for number, zone in enumerate(sheet.zones, 1):
        border = zone_border(zone, sheet)
        if border:
            xs, ys = np.array([*border, border[0]]).T
            levels = ground.levels_at(xs, ys)
            foot = np.stack([xs - xs[0], np.maximum(levels, 0) - levels[0], ys - ys[0]], axis=1)
            outside = triangulate_wall(foot, np.add(foot, (0, FENCE_CELLS * size, 0)))
            both_sides = np.concatenate([outside, outside[:, ::-1]])
            name = f"Zone marker {number}"
            models[name] = [Part(roles[zone.role], both_sides)]
            figures.append(Figure(name, *border[0]))
    return figures, models
