"""Every rule with all its traits, in the order in which findings are listed."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import IntEnum, auto

from maptools.rules import (
    bases,
    bridges,
    consistency,
    engine,
    fairness,
    high_ground,
    integrity,
    leaks,
    painting,
    passages,
    pins,
    reach,
    roads,
    scenario,
    sites,
    water,
)
from maptools.rules.context import RuleContext, Violation
from maptools.rules.findings import Severity
from maptools.rules.remedies import Remedies

ERROR = Severity.ERROR
WARNING = Severity.WARNING


class Stage(IntEnum):
    """When a rule is mended. A remedy may bring to light a violation of a later stage."""

    DOTS = auto()
    PINS = auto()
    BASES = auto()
    CROSSINGS = auto()
    REACH = auto()
    SHORE = auto()  # the last of the errors, since any other paint may move a shore
    WARNINGS = auto()


@dataclass(frozen=True)
class Rule:
    check: Callable[[RuleContext], Iterable[Violation]]
    severity: Severity  # unless the settings give another
    remedies: Remedies | None = None
    stage: Stage = Stage.WARNINGS
    # Judged without the map file's objects. They have no images, and would make each image of a fault a finding.
    of_the_painting: bool = False
    fairness: bool = False  # off where the starts are unequal on purpose
    mirrored: bool = True  # a finding also shows its mirror images

    @property
    def name(self) -> str:
        return self.check.__name__.replace("_", "-")


_TABLE = (
    Rule(pins.starts_too_few, ERROR),
    Rule(pins.pin_on_impassable, ERROR, sites.relocate, Stage.PINS),
    Rule(pins.out_of_bounds, ERROR, mirrored=False),
    Rule(pins.starts_too_close, ERROR, pins.part_starts, Stage.PINS),
    Rule(pins.dock_inland, ERROR, pins.move_dock, Stage.SHORE),
    Rule(pins.oil_short, WARNING, sites.add_resources, fairness=True),
    Rule(painting.pin_large, ERROR, painting.shrink_patch, Stage.DOTS),
    Rule(painting.stamp_blocked, ERROR, painting.move_stamp, Stage.DOTS),
    Rule(painting.pin_merged, WARNING),
    Rule(painting.mirror_canvas, WARNING),
    Rule(painting.colour_unknown, WARNING),
    Rule(painting.paint_uncertain, WARNING),
    Rule(painting.stroke_lost, WARNING),
    Rule(painting.pin_unread, WARNING),
    Rule(reach.start_unreachable, ERROR, reach.join_starts, Stage.REACH),
    Rule(reach.start_ford_only, ERROR, reach.join_starts, Stage.REACH),
    Rule(reach.objective_unreachable, ERROR, reach.reach_objective, Stage.REACH),
    Rule(reach.start_barricaded, WARNING),
    Rule(bridges.bridge_shape, ERROR, bridges.rebuild_deck, Stage.CROSSINGS, of_the_painting=True),
    Rule(bridges.bridge_size, ERROR, bridges.rebuild_deck, Stage.CROSSINGS, of_the_painting=True),
    Rule(bridges.bridge_approach, ERROR, bridges.rebuild_deck, Stage.CROSSINGS, of_the_painting=True),
    Rule(bridges.bridge_spans_nothing, ERROR, bridges.rebuild_deck, Stage.CROSSINGS, of_the_painting=True),
    Rule(high_ground.ramp_too_steep, ERROR, high_ground.ease_ramp, Stage.CROSSINGS, of_the_painting=True),
    Rule(high_ground.pit, WARNING, of_the_painting=True),
    Rule(passages.flat_rock_wall, WARNING, of_the_painting=True),
    Rule(passages.diagonal_gap, WARNING, passages.open_pinch, of_the_painting=True),
    Rule(passages.choke_narrow, WARNING, passages.widen_choke, of_the_painting=True),
    Rule(leaks.wall_leaks, WARNING),
    Rule(bases.base_cramped, ERROR, bases.make_room, Stage.BASES, of_the_painting=True),
    Rule(bases.start_at_edge, WARNING),
    Rule(bases.bases_unequal, WARNING, fairness=True, mirrored=False),
    Rule(bases.no_builder, WARNING),
    Rule(bases.camp_misplaced, WARNING),
    Rule(engine.game_limit, ERROR, sites.relocate, Stage.PINS),
    Rule(engine.footprint_blocked, ERROR, sites.relocate, Stage.PINS),
    Rule(engine.pin_walled_in, ERROR, sites.relocate, Stage.PINS),
    Rule(roads.seam_dead_end, WARNING, of_the_painting=True),
    Rule(roads.road_blocked, WARNING, of_the_painting=True),
    Rule(roads.mostly_road, WARNING, of_the_painting=True),
    Rule(fairness.resource_unusable, WARNING, sites.move_nearby),
    Rule(fairness.oil_far, WARNING, sites.add_resources, fairness=True),
    Rule(fairness.unfair, WARNING, fairness=True),
    Rule(water.water_dry, ERROR),
    Rule(water.water_undrawn, ERROR),
    Rule(water.naval_water_share, WARNING),
    Rule(water.dock_landlocked, WARNING),
    Rule(scenario.unit_on_impassable, ERROR, mirrored=False),
    Rule(scenario.unit_trapped, WARNING, mirrored=False),
    Rule(scenario.player_unknown, ERROR, mirrored=False),
    Rule(scenario.start_gone, WARNING, mirrored=False),
    Rule(scenario.zone_empty, ERROR, mirrored=False),
    Rule(scenario.zone_off_map, ERROR, mirrored=False),
    Rule(scenario.target_unknown, ERROR, mirrored=False),
    Rule(scenario.zone_unreachable, ERROR, reach.reach_zone, Stage.REACH, mirrored=False),
    Rule(consistency.terrain_mismatch, ERROR),
    Rule(consistency.player_repeated, ERROR),
    Rule(consistency.no_enemy, WARNING),
    Rule(consistency.start_submerged, WARNING),
    Rule(integrity.symmetry_broken, ERROR, of_the_painting=True),
    Rule(integrity.sheet_field, ERROR),
    Rule(integrity.sheet_stale, WARNING),
    Rule(integrity.cliff_unmarked, WARNING),
    Rule(integrity.size_nonstandard, WARNING),
    Rule(integrity.over_budget, WARNING),
)
RULES = {rule.name: rule for rule in _TABLE}
# The names of the rules that have remedies, in the order of mending.
MENDABLE = tuple(rule.name for rule in sorted(_TABLE, key=lambda rule: rule.stage) if rule.remedies)
