"""Each export read back as ground to walk on, with a flood fill. None of it shares code with maptools."""

import io
import json
import math
import struct
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
from PIL import Image

from tests.export.kit import cell_at, ending, middle, read_warzone, read_zero_ad

SIDES = ((1, 0), (-1, 0), (0, 1), (0, -1))
GLTF_MAX_RISE_CELLS = math.tan(math.radians(32)) + 0.06  # the mesh may stray by 0.03 at each end of a step


class Thing(NamedTuple):
    """Something that an export puts down, in the sheet's cells. `home` is the place of its owner's start."""

    name: str
    x: float
    y: float
    home: tuple | None = None


class Ground(NamedTuple):
    """`steps` says, for each (dx, dy), from which cells a walker can go that way.

    `pins` has, for each type, the cells from which each pin is entered. `grids` should have the map's symmetry.
    `hover` is the wider ground of a game in which a resource may be reached over water.
    `things` and `textures` should be alike in every copy of a radial map.
    """

    steps: dict
    pins: dict
    grids: list
    hover: "Ground | None" = None
    things: tuple | list = ()
    textures: np.ndarray | None = None

    def flood(self, seed):
        steps = [(dx, dy, allowed.tolist()) for (dx, dy), allowed in self.steps.items()]
        reached, waiting = {seed}, [seed]
        while waiting:
            x, y = waiting.pop()
            for dx, dy, allowed in steps:
                if allowed[y][x] and (cell := (x + dx, y + dy)) not in reached:
                    reached.add(cell)
                    waiting.append(cell)
        return reached

    def joins(self, *types):
        """Whether one area touches every pin of these types."""
        places, tried = [cells for kind in types for cells in self.pins.get(kind, [])], set()
        for seed in places[0]:
            if seed not in tried:
                tried |= (area := self.flood(seed))
                if not any(map(area.isdisjoint, places)):
                    return True
        return False


def beside(grid, dx, dy):
    """For each cell, the value that is one step away; 0 off the grid."""
    return np.pad(grid, 1)[1 + dy :, 1 + dx :][: grid.shape[0], : grid.shape[1]]


def cell_ground(open_cells, pins, grids, heights=None):
    """Ground on which steps go to the side. A pin is (type, x, y, reach), and is entered from within that reach."""
    steps = {step: open_cells & beside(open_cells, *step) for step in SIDES}
    if heights is not None:
        steps = {step: steps[step] & (abs(beside(heights, *step) - heights) <= GLTF_MAX_RISE_CELLS) for step in SIDES}
    (ys, xs), entries = np.nonzero(open_cells), {}
    for kind, x, y, reach in pins:
        near = np.maximum(abs(xs - x), abs(ys - y)) < reach + 0.51
        entries.setdefault(kind, []).append(list(zip(xs[near].tolist(), ys[near].tolist(), strict=True)))
    return Ground(steps, entries, grids)


def pins_of(starts, objects):
    return [(pin.get("type", "Start"), pin["x"], pin["y"], 0) for pin in (*starts, *objects)]


def sheet_ground(values, starts=None):
    tiles, pins = np.array(values["tiles"]), pins_of(starts or values["starts"], values["objects"])
    return cell_ground(np.isin(tiles, (0, 2)), pins, [tiles, np.array(values["heightmap"])])


def curated(files, _):
    (entry,) = json.loads(files["curated.json"])
    values = json.loads(files[entry["file"]])
    assert (entry["players"], entry["preview"] in files) == (len(values["starts"]), True)
    return sheet_ground(values)


def mission(files, _):
    document = json.loads(files[ending(files, ".mission.json")])
    return sheet_ground(json.loads(files[document["map"]["file"]]), document["players"])


def warzone2100(files, sheet):
    """Buildings, oil and scenery are solid. Barricades are taken as shot down."""
    read = read_warzone(files[ending(files, ".wz")])
    ground = np.isin(read.classes, (0, 2))
    free, pins = read.classes != 3, []
    top, left = ((padded - side) // 2 for padded, side in zip(ground.shape, sheet.shape, strict=True))
    barricades = {(item.x + left, item.y + top) for item in sheet.barricades}
    kinds = {"A0CommandCentre": ("Start", 1), "OilResource": ("Oil", 1), "OilDrum": ("Supply", 0)}
    for thing in read.structures + read.features:
        kind, reach = kinds.get(thing["name"], (None, 0))
        if kind:
            pins.append((kind, *np.mean(thing["tiles"], axis=0), reach))
        if kind != "Supply" and (kind or thing["tile"] not in barricades):
            free[tuple(np.transpose(thing["tiles"]))[::-1]] = False

    def place(thing):
        return tuple(np.mean(thing["tiles"], axis=0) - (left, top))

    homes = {thing["player"]: place(thing) for thing in read.structures if thing["name"] == "A0CommandCentre"}
    # A derrick is where its oil is. A turned barricade or wood has more cells, or fewer, so woods count as ground.
    trees = [thing for thing in read.features if "tree" in thing["name"].lower()]
    uncounted = {"WallCorner", "A0ResourceExtractor", *(tree["name"] for tree in trees)}
    things = [
        Thing(thing.get("name", "droid"), *place(thing), homes.get(thing.get("player")))
        for thing in read.structures + read.droids + read.features
        if thing.get("name") not in uncounted
    ]
    numbers = read.numbers.astype(int)
    for x, y in (tile for tree in trees for tile in tree["tiles"]):
        numbers[y, x] = -1
    things += [Thing("gateway", (x0 + x1) / 2 - left, (y0 + y1) / 2 - top) for x0, y0, x1, y1 in read.gateways]
    numbers[read.classes == 2] = -2  # a road has lanes only along a row or a column, and is as quick without
    textures = np.where(sheet.drivable, middle(numbers, sheet), 0)
    walked = cell_ground(free & ground, pins, [ground, read.heights[1:, 1:]])
    return walked._replace(hover=cell_ground(free, pins, []), things=things, textures=textures)


def zero_ad(files, sheet):
    """Civic centres and mines are solid. Infantry pass between trees, and barricades are taken as broken."""
    read = read_zero_ad(files)
    blocked = middle(read.blocked, sheet, 2).reshape(sheet.height, 2, sheet.width, 2).any(axis=(1, 3))
    free, (ys, xs), pins = ~blocked, np.indices(sheet.shape), []
    oil = {(item.x, item.y) for item in sheet.objects if item.type == "Oil"}
    for template, _, *metres in read.entities:
        if template.endswith("civil_centre") or template.startswith(("gaia/ore", "gaia/rock", "gaia/treasure")):
            x, y = cell_at(*metres, sheet, read.side_cells)
            kind = "Start" if "centre" in template else "Supply" if "treasure" in template else "Mine"
            reach = 2 if kind == "Start" else 1
            free &= np.maximum(abs(xs - x), abs(ys - y)) > reach - 0.49
            pins.append(("Oil" if (x, y) in oil else kind, x, y, reach))
    placed = [(template, owner, cell_at(x, z, sheet, read.side_cells)) for template, owner, x, z in read.entities]
    homes = {owner: place for template, owner, place in placed if template.endswith("civil_centre")}
    things = [Thing(name, *place, homes.get(owner)) for name, owner, place in placed if "palisade" not in name]
    textures = np.unique(middle(read.textures, sheet, 2), return_inverse=True)[1]
    # A map with an odd side is not in the middle of the game's square, so the border is left out.
    heights = middle(read.heights[1:, 1:], sheet, 2)[:-1, :-1]
    return cell_ground(free, pins, [blocked, heights])._replace(things=things, textures=textures)


def tiled(files, sheet):
    root = ElementTree.fromstring(files[ending(files, ".tmx")])
    layers = {
        layer.get("name"): np.array(layer.findtext("data").split(","), int).reshape(sheet.shape)
        for layer in root.iter("layer")
    }
    drivable = [
        int(tile.get("id")) + 1
        for tile in root.iter("tile")
        if tile.find("properties/property[@name='drivable'][@value='true']") is not None
    ]

    def things_in(layer):
        return [
            Thing(point.get("type"), *(float(point.get(axis)) / int(root.get("tilewidth")) - 0.5 for axis in "xy"))
            for point in root.find(f"objectgroup[@name='{layer}']")
        ]

    pins = [(kind, x, y, 0) for kind, x, y, _ in things_in("objects")]
    ground = cell_ground(np.isin(layers["tiles"], drivable), pins, list(layers.values()))
    return ground._replace(things=things_in("props"))


def heightmap(files, sheet):
    """It has no pins of its own, so it gets the sheet's."""
    facts = json.loads(files[ending(files, ".json")])
    samples = np.frombuffer(files[facts["raw"]], "<u2").reshape(sheet.shape)
    metres = facts["minHeightM"] + samples / 65535 * (facts["maxHeightM"] - facts["minHeightM"])
    cliffs = np.asarray(Image.open(io.BytesIO(files[facts["cliffMask"]]))) > 0
    pins = pins_of(sheet.field("starts"), sheet.field("objects"))
    return cell_ground((metres >= facts["waterLevelM"]) & ~cliffs, pins, [samples, cliffs])


def gltf(files, sheet):
    """The height of the terrain's triangles at the centre of each cell. A walker keeps dry, and off steep steps."""
    data = files[ending(files, ".glb")]
    end = 20 + struct.unpack_from("<I", data, 12)[0]
    document = json.loads(data[20:end])

    def array(accessor, dtype):
        view = document["bufferViews"][document["accessors"][accessor]["bufferView"]]
        return np.frombuffer(data, dtype, view["byteLength"] // 4, end + 8 + view["byteOffset"]).reshape(-1, 3)

    facts = document["scenes"][0]["extras"]
    cell_m, nodes = facts["metresPerCell"], document["nodes"]
    ((terrain,),) = (mesh["primitives"] for mesh in document["meshes"] if mesh["name"] == "Terrain")
    vertices = (array(terrain["attributes"]["POSITION"], "<f4") - (0, facts["waterLevelM"], 0)) / cell_m
    xs, levels, ys = vertices[array(terrain["indices"], "<u4")].T  # each as [corner, triangle]
    columns, rows = xs.mean(axis=0).astype(int), ys.mean(axis=0).astype(int)
    xs, ys = xs - columns - 0.5, ys - rows - 0.5
    weights = np.roll(xs, 1, 0) * np.roll(ys, 2, 0) - np.roll(xs, 2, 0) * np.roll(ys, 1, 0)  # barycentric
    weights /= weights.sum(axis=0)
    on_centre, heights = (weights >= 0).all(axis=0), np.full(sheet.shape, np.nan)
    heights[rows[on_centre], columns[on_centre]] = (weights * levels).sum(axis=0)[on_centre]
    assert np.isfinite(heights).all(), "the terrain has a hole"
    corners = np.zeros([4 * side + 1 for side in sheet.shape])
    corners[tuple(np.rint(4 * vertices[:, ::-2]).astype(int).T)] = vertices[:, 1]

    def members(*groups):
        listed = [nodes[index] for group in nodes if group["name"] in groups for index in group["children"]]
        return [(node, *(np.array(node["translation"][::2]) / cell_m - 0.5)) for node in listed]

    pins = [(node["extras"]["type"], x, y, 0) for node, x, y in members("Starts", "Objects")]
    things = [Thing("scenery", x, y) for _, x, y in members("Props", "Woods")]
    return cell_ground(heights >= 0, pins, [heights, corners], heights)._replace(things=things)


def within(boxes, x, z, margin=0.0):
    found = np.zeros(np.shape(x), bool)
    for box in boxes:
        found |= (abs(x - box["x"]) < box["w"] / 2 + margin) & (abs(z - box["z"]) < box["d"] / 2 + margin)
    return found


def solids(level):
    return [box for box in level["boxes"] if not box["walkable"]]


def floor_height(level, x, z):
    """The very edge of a ramp is on it, and that of a box is not."""
    heights = np.zeros(np.shape(x))
    for height in sorted({box["h"] for box in level["boxes"] if box["walkable"]}):
        boxes = [box for box in level["boxes"] if box["walkable"] and box["h"] == height]
        heights = np.where(within(boxes, x, z), height, heights)
    for ramp in level["ramps"]:
        along = (x - ramp["x"]) / ramp["w"] if "x" in ramp["dir"] else (z - ramp["z"]) / ramp["d"]
        rise = ramp["rise"] * (0.5 + (along if "+" in ramp["dir"] else -along))
        heights = np.maximum(heights, within([ramp], x, z, 1e-9) * rise)
    return heights


def is_blocked(level, x, z, margin):
    """A solid that is no higher than the floor blocks nothing."""
    floor, blocked = floor_height(level, x, z), np.zeros(np.shape(x), bool)
    for box in solids(level):
        blocked |= within([box], x, z, margin) & (box["h"] > floor + 0.15)
    return blocked


def strides(length_m):
    return max(math.ceil(length_m / 0.45), 6)


def can_walk(level, x, z, east_m, south_m):
    """The arena's own test of a straight line: no solid near it, and no step of over 0.3 m in a stride."""
    shares = np.linspace(0, 1, strides(math.hypot(east_m, south_m)) + 1)
    line = np.add.outer(east_m * shares, x), np.add.outer(south_m * shares, z)
    steep = (abs(np.diff(floor_height(level, *line), axis=0)) > 0.3).any(axis=0)
    return ~steep & ~is_blocked(level, *line, 0.25).any(axis=0)


def arena_ground(level, shape=(1, 1)):
    """Its cells are the waypoints, each of which is also a pin. A spawn or a flag is entered from those in sight."""
    step, inset = level["waypoints"]["step"], level["waypoints"]["inset"]
    x, z = np.meshgrid(*(np.arange(inset - half, half - inset + 1e-9, step) for half in level["bounds"].values()))
    counted = math.prod(math.ceil(2 * (half - inset) / step) + 1 for half in level["bounds"].values())
    assert counted**2 + 8 * counted * strides(step * math.sqrt(2)) <= 2**24, "the loader refuses so many points"
    kept, steps = ~is_blocked(level, x, z, 0.5), {}
    for dx, dz in ((1, 0), (0, 1), (1, 1), (1, -1)):
        steps[dx, dz] = kept & beside(kept, dx, dz) & can_walk(level, x, z, dx * step, dz * step)
        steps[-dx, -dz] = beside(steps[dx, dz], -dx, -dz)

    def entries(pin):
        near = np.argwhere(kept & (np.hypot(x - pin["x"], z - pin["z"]) <= 2 * step)).tolist()
        offsets = {(column, row): (x[row, column] - pin["x"], z[row, column] - pin["z"]) for row, column in near}
        return [point for point, offset in offsets.items() if can_walk(level, pin["x"], pin["z"], *offset)]

    pins = {
        "Start": [entries(spawn) for side in "EB" for spawn in level["spawns"][side]],
        "Strategic": [entries(flag) for flag in level["ctf"]],
        "Waypoint": [[(column, row)] for row, column in np.argwhere(kept).tolist()],
    }
    cell_m = 2 * level["bounds"]["x"] / shape[1]
    cells = np.meshgrid(*((np.arange(side) - (side - 1) / 2) * cell_m for side in shape[::-1]))
    return Ground(steps, pins, [within(solids(level), *cells), floor_height(level, *cells)])


def arena(files, sheet):
    return arena_ground(json.loads(files[ending(files, ".json")]), sheet.shape)
