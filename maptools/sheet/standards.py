"""The sizes that maps usually have."""

DEFAULT_CELL_M = 20
STANDARD_CELLS_M = (5, 20, 80)


def standard_side(players: int) -> int:
    return 160 if players >= 4 else 128
