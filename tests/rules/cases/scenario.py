from tests.kit import meadow, sheet_of
from tests.rules.cases.kit import Case

LAKE = ("w", 30, 38, 49, 55)
ISLAND = ("g", 37, 44, 42, 49)
ZONE = {"id": "island", "role": "objective", "from": [37, 44], "to": [42, 49]}
TOWERS = [{"type": "Tower", "player": player, "at": [x, 27], "to": [x, 33]} for player, x in ((1, 20), (2, 59))]
TRUCKS = [{"type": "ConstructionDroid", "player": player, "at": [x, 30]} for player, x in ((1, 14), (2, 65))]


def tank(x, y, player=1):
    return {"type": "Tank", "player": player, "at": [x, y]}


def gun(x, y):
    return {"type": "A0BaBaGunTower", "at": [x, y]}


def holding(zone):
    return {"objectives": [{"kind": "hold", "player": 1, "zone": zone, "seconds": 60}]}


def retyped(fault, mend, *strokes, **shared):
    """A map whose fault is in its map file."""
    return Case(*(lambda own=own: sheet_of(meadow(*strokes), **shared, **own) for own in (fault, mend)))


CASES = {
    "unit-on-impassable": retyped({"units": [tank(33, 41)]}, {"units": [tank(33, 35)]}, LAKE),
    "unit-trapped": retyped({"units": [tank(40, 46)]}, {"units": [tank(40, 35)]}, LAKE, ISLAND),
    "player-unknown": retyped({"units": [tank(16, 30, 9)]}, {"units": [tank(16, 30)]}),
    "bases-unequal": retyped({"objects": TOWERS[:1]}, {"objects": TOWERS}, game="warzone2100", base="small"),
    "no-builder": retyped({"units": TRUCKS[:1]}, {"units": TRUCKS}, game="warzone2100", base="none"),
    "camp-misplaced": retyped({"objects": [gun(18, 34)]}, {"objects": [gun(40, 34)]}, game="warzone2100", base="small"),
    "start-gone": retyped({"starts": [{"at": [40, 56], "player": 1}]}, {"starts": [{"at": [69, 30], "player": 1}]}),
    "zone-empty": retyped({"zones": [ZONE | {"from": [42, 49], "to": [37, 44]}]}, {"zones": [ZONE]}),
    "zone-off-map": retyped({"zones": [ZONE | {"from": [37, 54], "to": [48, 70]}]}, {"zones": [ZONE]}),
    "target-unknown": retyped({"mission": holding("isle")}, {"mission": holding("island")}, zones=[ZONE]),
    "zone-unreachable": retyped(
        {},
        {"units": [{"type": "Hovercraft", "player": 1, "at": [28, 46]}]},
        LAKE,
        ISLAND,
        zones=[ZONE],
        mission=holding("island"),
    ),
}
