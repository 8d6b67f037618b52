from tests.rules.cases.kit import PLATEAU, repainted

CASES = {
    "oil-far": repainted([("m", 0, 26, 26, 27)], [("O", 10, 38)]),
    "resource-unusable": repainted([PLATEAU, ("u", 34, 25, 40, 30), ("O", 37, 27)], [("u", 37, 27), ("O", 37, 20)]),
    "unfair": repainted([("O", 10, 38), ("O", 18, 30)], [("O", 69, 38), ("O", 61, 30)]),
}
