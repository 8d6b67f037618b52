"""The sizes that maps usually have."""

DEFAULT_CELL_M = 20
