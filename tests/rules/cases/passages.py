from tests.rules.cases.kit import repainted

CASES = {
    "flat-rock-wall": repainted([("k", 38, 16, 41, 45)], [("m", 38, 16, 41, 45)]),
    "diagonal-gap": repainted(
        [("m", 30, 0, 31, 13), ("m", 32, 14, 47, 15), ("m", 48, 0, 49, 15)], [("g", 30, 11, 34, 15)]
    ),
    "wall-leaks": repainted([("m", 38, 0, 41, 57), ("g", 38, 30, 41, 30)], [("m", 38, 30, 41, 30)]),
    "choke-narrow": repainted([("m", 38, 0, 41, 63), ("g", 38, 30, 41, 31)], [("g", 38, 32, 41, 32)]),
}
