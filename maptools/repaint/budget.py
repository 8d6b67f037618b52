"""The work that one run of mending may do. It is counted, never timed, so a painting always gives the same copy."""

from collections.abc import Callable

from maptools.grid.components import Components
from maptools.sheet.model import Sheet

# Work is counted in cells: one is what a cell of plain ground takes to convert and judge.
BASE_WORK_CELLS = 24_000_000
WORK_IN_MAPS = 64  # a run also gets this many times the map's cells
OVERHEAD_CELLS = 16_000  # of any pass over a map, however small
RAMP_CELLS = 700  # each ramp and each pin is handled on its own
PIN_CELLS = 100
# In passes over the map.
WAY_PASSES = 3
REMEDY_PASSES = 1 / 4


class Budget:
    """`on_step` is told what is being done, and how much of the budget is gone."""

    def __init__(self, sheet: Sheet, on_step: Callable[[str], None]) -> None:
        self._pass_cells = sheet.tiles.size + OVERHEAD_CELLS
        self._total = BASE_WORK_CELLS + WORK_IN_MAPS * sheet.tiles.size
        self._spent = 0.0
        self._on_step = on_step
        self._step = ""

    @property
    def is_spent(self) -> bool:
        return self._spent >= self._total

    def begin(self, step: str) -> None:
        self._step = step
        self._spend(0)

    def count_trial(self, sheet: Sheet) -> None:
        """A map like this one is converted and judged."""
        self._spend(self._pass_cells + RAMP_CELLS * Components(sheet.ramps).count + PIN_CELLS * len(sheet.pins))

    def count_way(self) -> None:
        """The whole map is searched for a way."""
        self._spend(WAY_PASSES * self._pass_cells)

    def count_remedy(self) -> None:
        """A violation's remedy is worked out."""
        self._spend(REMEDY_PASSES * self._pass_cells)

    def _spend(self, cells: float) -> None:
        self._spent += cells
        self._on_step(f"{self._step} ({min(self._spent / self._total, 1):.0%} of the most that one run tries)")
