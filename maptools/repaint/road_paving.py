"""Which cells along a route are painted as road. A road may change nothing else about the map."""

import numpy as np

from maptools.grid.arrays import Mask, cells_of, dilate
from maptools.grid.components import Components
from maptools.grid.distance import distance_to
from maptools.repaint.trial import Edit, Trial
from maptools.rules.findings import Report, Severity
from maptools.rules.ruler import judge
from maptools.sheet.model import Sheet

ROAD_RULES = ("seam-dead-end", "road-blocked")
# How far from any harm the road is taken up, try after try: first only its verges, and then all of it.
VERGE_RETREATS_CELLS = (1.5, 3)
FULL_RETREATS_CELLS = (0, 0, 1.5, 1.5, 1.5, 3, 3, 6, 12, 48)


def pave(bare: Trial, lines: Mask, road: int) -> Trial:
    """The trial with the palette entry `road` along the lines, three cells wide where there is room."""
    sheet = bare.sheet
    roads = sheet.painted("road", "bridge")
    high = (sheet.steps > 0) | sheet.ramps | sheet.hills
    free = sheet.drivable & sheet.painted(natural=True, drivable=True) & ~bare.dots
    # High ground carries a road only if it shows on both its sides.
    edges = dilate(~sheet.drivable, corners=True) | (dilate(high) & dilate(~high))
    new_lines = lines & ~roads
    paved = free & bare.painted_part & (new_lines | (dilate(new_lines) & ~edges))
    before = judge(sheet)

    def lay(cells: Mask) -> Trial:
        return bare.apply(Edit("Laid roads", (0, 0), bare.paint((cells_of(cells), road))))

    retreats = [(reach, ~lines) for reach in VERGE_RETREATS_CELLS] + [(reach, free) for reach in FULL_RETREATS_CELLS]
    for reach, yielding in retreats:
        trial = lay(paved)
        split = paved & _split_rock(bare, trial)
        if split.any():  # rock is as good to drive on, so it stays whole
            paved &= ~split
            trial = lay(paved)
        harm = _find_harm(sheet, before, trial.sheet)
        if not harm.any():
            return trial
        paved &= ~(yielding & (distance_to(harm) <= reach))
    return bare


def _split_rock(bare: Trial, trial: Trial) -> Mask:
    """The patches of rock that the roads have cut into more pieces that look like walls."""
    rock = Components(bare.sheet.painted("rock"), corners=True)
    walls = np.zeros(rock.count + 1, int)
    for sign, judged in ((-1, bare), (1, trial)):
        for violation in judged.violations("flat-rock-wall"):
            x, y = violation.cells[0]
            walls[rock.labels[y, x]] += sign
    return bare.mirror.spread(rock.select(walls > 0))


def _find_harm(sheet: Sheet, before: Report, trial: Sheet) -> Mask:
    """Where the ground moved, other paint changed, or a rule is newly broken."""
    harm: Mask = (trial.heights != sheet.heights) | ((trial.paint != sheet.paint) & ~trial.painted("road"))
    known = {(finding.rule, cell) for finding in before.findings for cell in finding.cells}
    for finding in judge(trial).findings:
        grave = finding.severity is Severity.ERROR or finding.rule in ROAD_RULES
        if grave and finding.rule not in before.omitted and known.isdisjoint((finding.rule, c) for c in finding.cells):
            for x, y in finding.cells:
                harm[y, x] = True
    return sheet.declared_mirror.spread(harm)
