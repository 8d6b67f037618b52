from tests.rules.cases.kit import (
    repainted,
)

CASES = {
    "base-cramped": repainted([("f", 12, 26, 19, 35)], [("g", 12, 26, 13, 35)]),
    "start-at-edge": repainted([("g", 10, 30), ("S", 0, 30)], [("g", 0, 30), ("S", 3, 30)]),
}
