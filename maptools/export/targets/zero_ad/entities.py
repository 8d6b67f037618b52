"""The map's entities: bases, units, mines, barricades and scenery. Positions are in the sheet's cells."""

from typing import NamedTuple

import numpy as np

from maptools.export.bundle import left_out
from maptools.export.placing import FreeGround, twins_of
from maptools.export.targets.zero_ad.biomes import ACTORS, TREES, Look
from maptools.export.targets.zero_ad.scenery import plant_trees, scatter_actors
from maptools.export.things import EngineThings, remark_on_lack, scenario_left_out
from maptools.game.model import OIL, SUPPLY
from maptools.grid.arrays import window
from maptools.grid.components import Components
from maptools.sheet.model import Sheet
from maptools.sheet.records import Item, Start
from maptools.wording import plural

ENGINE = "0ad"
MINE_REACH_CELLS = 1
PASS_REACH_CELLS = 6
MIN_PARTED_CELLS = 4
UNITS_AHEAD_CELLS = 4
UNIT_OFFSETS_CELLS = (-0.15, 0.15)
STARTING_UNITS = (
    *["skirmish/units/default_support_female_citizen"] * 4,  # civilians.js names this too
    *["skirmish/units/default_infantry_melee_b", "skirmish/units/default_infantry_ranged_b"] * 2,
    "skirmish/units/default_cavalry",
    "skirmish/units/special_starting_unit",
)
BARRICADE = "structures/palisades_tower"  # 4 m square and unarmed, so four of them fill a cell
_QUARTERS = ((-0.25, -0.25), (0.25, -0.25), (-0.25, 0.25), (0.25, 0.25))
_FIVE_IN_A_CELL = ((0, 0), (-0.3, -0.3), (0.3, -0.3), (-0.3, 0.3), (0.3, 0.3))


class Entity(NamedTuple):
    """Player 0 is nature. The yaw is clockwise from the top of the map."""

    template: str
    x: float
    y: float
    yaw_deg: float = 0
    player: int = 0


def place_entities(sheet: Sheet, starts: list[Start], look: Look) -> tuple[list[Entity], list[str]]:
    """The entities, and remarks on what was left out."""
    large_mine = f"gaia/ore/{look.minerals}_large"
    things = EngineThings(sheet, ENGINE, {OIL: large_mine, SUPPLY: "gaia/treasure/food_bin"})
    mines = [item for item, template in things.pins.items() if template == large_mine]
    # A pass may be a cell wider in one radial copy than in another, and all must get the same metal.
    in_passes = [twin for mine in mines if _in_a_pass(sheet, mine) for twin in twins_of(sheet, mine, mines)]
    small_mines = dict.fromkeys(in_passes, f"gaia/ore/{look.minerals}_small")
    ground = FreeGround(sheet, things.unit_cells)
    entities, remarks = _bases(ground, starts, look)
    entities += [Entity(unit.name, unit.x, unit.y, unit.yaw_deg, unit.seat + 1) for unit in things.units]
    entities += [Entity(template, item.x, item.y) for item, template in (things.pins | small_mines).items()]
    for (x, y), template in things.barricades.items():
        if template:
            entities.append(Entity(template, x, y))
        else:
            entities += [Entity(BARRICADE, x + dx, y + dy) for dx, dy in _QUARTERS]
    trees, crowded = plant_trees(ground, look)
    scenery = [*trees, *scatter_actors(sheet, trees, look)]
    entities += [Entity(prop.type, prop.x, prop.y, prop.yaw_deg) for prop in scenery]

    remarks += things.remarks
    if small_mines:
        made = plural(len(small_mines), "mine")
        remarks.append(f"Made {made} small, where a large one would shut a pass to siege engines.")
    unknown_props = [prop for prop in sheet.props if prop.type not in ACTORS and prop.type not in TREES]
    unused = [*things.unmatched, *unknown_props]
    remarks += left_out("with no counterpart", unused, **scenario_left_out(sheet) | {"briefing": 0})
    remarks += left_out("to keep routes and bases open", tree=crowded)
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


def _bases(ground: FreeGround, starts: list[Start], look: Look) -> tuple[list[Entity], list[str]]:
    unit_cells = ground.place_units(UNITS_AHEAD_CELLS, len(STARTING_UNITS) // len(UNIT_OFFSETS_CELLS))
    resources = {
        "metal": (f"gaia/ore/{look.minerals}_large", 1, ground.place_solids(ahead=-2, aside=5)),
        "stone": (f"gaia/rock/{look.minerals}_large", 1, ground.place_solids(ahead=-2, aside=-5)),
        "berries": ("gaia/fruit/berry_01", 5, ground.place_solids(ahead=2, aside=4)),
        "chickens": ("gaia/fauna_chicken", 5, ground.place_solids(ahead=2, aside=-4)),
    }
    entities = []
    for player, start in enumerate(starts, 1):
        # Square to the grid, the centre stays within the ground that the rules keep clear round a start.
        yaw = ground.facings[start]
        entities.append(Entity("skirmish/structures/default_civil_centre", start.x, start.y, yaw, player))
        # Two units share a cell, on a line toward the start, so that those of mirrored starts are mirrored too.
        places = [
            (x + offset * np.sign(start.x - x).item(), y + offset * np.sign(start.y - y).item())
            for x, y, _ in unit_cells[start]
            for offset in UNIT_OFFSETS_CELLS
        ]
        entities += [Entity(name, x, y, yaw, player) for name, (x, y) in zip(STARTING_UNITS, places, strict=False)]
        for template, count, squares in resources.values():
            offsets = _FIVE_IN_A_CELL[:count]
            entities += [Entity(template, x + dx, y + dy) for x, y, _ in squares[start] for dx, dy in offsets]
    lacking = [name for name, (_, _, squares) in resources.items() if not all(squares.values())]
    if min(map(len, unit_cells.values())) * len(UNIT_OFFSETS_CELLS) < len(STARTING_UNITS):
        lacking.insert(0, "some units")
    return entities, remark_on_lack(ground.sheet, lacking)
