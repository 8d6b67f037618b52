"""The largest inputs that are read. Anything past these is refused before it is allocated."""

from maptools.errors import InputError

MAX_PIXELS_A_SIDE = 8192
MAX_CELLS_A_SIDE = 2048
MAX_BORDER_CELLS = 32
MAX_STARTS = 64
MAX_DOTS = 4096
MAX_OBJECTS = 16_384
MAX_UNITS = 10_000
MAX_ZONES = MAX_OBJECTIVES = 1000
MAX_EXTENDS = 16  # palettes or games, each extending the next
MAX_SHEET_BYTES = 100_000_000
MAX_SETTINGS_BYTES = 1_000_000


def require_at_most(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise InputError(f"{count} {what} is over the limit of {limit}")
