"""The map's entities: bases, units, mines, barricades and scenery. Positions are in the sheet's cells."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from maptools.export.bundle import left_out
from maptools.export.targets.zero_ad.biomes import ACTORS, TREES, Look
from maptools.export.targets.zero_ad.scenery import scatter_actors
from maptools.export.things import EngineThings, scenario_left_out, starts_by_slot, variants
from maptools.game.model import OIL, SUPPLY
from maptools.grid.arrays import window
from maptools.grid.components import Components
from maptools.movement.units import unit_yaw
from maptools.placement.ground import start_yaws
from maptools.placement.plots import twins_of
from maptools.sheet.model import Sheet
from maptools.sheet.props import WOOD_TREES
from maptools.sheet.records import Item, Prop
from maptools.wording import plural

ENGINE = "0ad"
MINE_REACH_CELLS = 1
PASS_REACH_CELLS = 6
MIN_PARTED_CELLS = 4
BARRICADE = "structures/palisades_tower"  # 4 m square and unarmed, so four of them fill a cell
_QUARTERS = ((-0.25, -0.25), (0.25, -0.25), (-0.25, 0.25), (0.25, 0.25))
_FIVE_IN_A_CELL = ((0, 0), (-0.3, -0.3), (0.3, -0.3), (-0.3, 0.3), (0.3, 0.3))
_FOOD = ("gaia/fruit/berry_01", "gaia/fauna_chicken")  # a base has five of each


class Entity(NamedTuple):
    """Player 0 is nature. The yaw is clockwise from the top of the map."""

    template: str
    x: float
    y: float
    yaw_deg: float = 0
    player: int = 0


def place_entities(sheet: Sheet, look: Look) -> tuple[list[Entity], list[str]]:
    """The entities of a sheet from `as_played`, and remarks on what was left out."""
    large_mine = f"gaia/ore/{look.minerals}_large"
    things = EngineThings(sheet, {OIL: large_mine, SUPPLY: "gaia/treasure/food_bin"}, BARRICADE)
    mines = [item for template, item in things.objects if template == large_mine and item.type != template]
    # A pass may be a cell wider in one radial copy than in another, and all must get the same metal.
    in_passes = [mine for mine in mines if _in_a_pass(sheet, mine)]
    small_mines = {twin for twins in twins_of(sheet, in_passes, mines) for twin in twins}

    def player(item: Item) -> int:
        slot = things.slots[item.player]
        return 0 if slot is None else slot + 1

    def prop_templates(prop: Prop) -> Sequence[str]:
        if prop.type in WOOD_TREES[sheet.biome]:
            return look.trees
        return [table[prop.type] for table in (TREES, ACTORS) if prop.type in table]

    # Square to the grid, a centre stays within the ground that the rules keep clear round a start.
    yaws = start_yaws(sheet)
    entities = [
        Entity("skirmish/structures/default_civil_centre", start.x, start.y, yaws[start], number)
        for number, start in enumerate(starts_by_slot(sheet), 1)
    ]
    entities += [Entity(name, unit.x, unit.y, unit_yaw(sheet, unit), player(unit)) for name, unit in things.units]
    for template, item in things.objects:
        offsets: Sequence[tuple[float, float]] = [(0, 0)]
        if item in small_mines:
            template = f"gaia/ore/{look.minerals}_small"
        elif item.base_for:
            offsets = _FIVE_IN_A_CELL if template in _FOOD else offsets
            template = template.replace("temperate", look.minerals)
        elif template == BARRICADE and item.type != template:
            offsets = _QUARTERS
        entities += [Entity(template, item.x + dx, item.y + dy, item.yaw_deg or 0, player(item)) for dx, dy in offsets]
    scenery = variants(sheet.props, prop_templates)
    if sheet.choices.props:
        trees = [prop for prop in sheet.props if prop.type in TREES]
        scenery += [(actor.type, actor) for actor in scatter_actors(sheet, trees, look)]
    entities += [Entity(template, prop.x, prop.y, prop.yaw_deg) for template, prop in scenery]

    unused = things.unmatched + [prop for prop in sheet.props if not prop_templates(prop)]
    remarks = things.remarks + left_out("with no counterpart", unused, **scenario_left_out(sheet) | {"briefing": 0})
    if small_mines:
        made = plural(len(small_mines), "mine")
        remarks.append(f"Made {made} small, where a large one would shut a pass to siege engines.")
    return entities, remarks


def _in_a_pass(sheet: Sheet, oil: Item) -> bool:
    """Whether a large mine, which spills into the cells round it, would part the ground nearby."""
    x, y = sheet.cell_under(oil)
    area = window(x, y, PASS_REACH_CELLS + 1)
    mine = sheet.radius_mask([oil], MINE_REACH_CELLS + 0.5, square=True)[area]
    near = sheet.radius_mask([oil], PASS_REACH_CELLS + 0.5, square=True)[area]
    lands = Components(sheet.drivable[area] & near).labels
    own_land = lands == lands[y - area[0].start, x - area[1].start]
    parts = Components(own_land & ~mine)
    return bool(np.count_nonzero(parts.sizes >= MIN_PARTED_CELLS) > 1)
