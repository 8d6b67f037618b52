"""For each rule, the map that breaks it in the tests: close up, if the fault is at one place."""

import numpy as np

from docs.pictures.saving import keep
from maptools import judge
from maptools.render.plan import draw_plan, unreached_land
from tests.rules.cases import CASES

SIZE_PX = np.array([320, 220])
CLOSE_PX_A_CELL = 9
OF_THE_WHOLE_MAP = ("unfair", "oil-far", "wall-leaks", "bases-unequal", "no-builder", "start-gone")


def cases() -> None:
    for rule, case in CASES.items():
        sheet = case.broken()
        findings = [finding for finding in judge(sheet).findings if finding.rule == rule]
        places = [(ring.x, ring.y) for finding in findings for ring in finding.rings if rule not in OF_THE_WHOLE_MAP]
        scale = CLOSE_PX_A_CELL if places else int(SIZE_PX[0]) // sheet.width
        plan = draw_plan(sheet, scale, unreached_land(sheet), findings)
        if places:
            corner = np.clip((np.mean(places, axis=0) + 0.5) * scale - SIZE_PX / 2, 0, plan.size - SIZE_PX).round()
            plan = plan.crop((*corner, *(corner + SIZE_PX)))
        keep(plan, f"rules/{rule}.png")
