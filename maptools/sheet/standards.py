"""The sizes that maps usually have."""

DEFAULT_CELL_M = 20


def standard_side(players: int) -> int:
    return 160 if players >= 4 else 128
