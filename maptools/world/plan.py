"""Where everything in a world lies, and the water that its policy gives each part. No heights are needed for this."""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, product

import numpy as np

from maptools.errors import InputError
from maptools.grid.arrays import Floats, Mask, Window
from maptools.limits import MAX_CELLS_A_SIDE, require_at_most
from maptools.world.documents import Patch, SeaLevels, SourceRecord, WaterRegion
from maptools.world.layout import Policy, require_full_grid

# Sums of metres are kept to this many decimals, which hides only the error of binary fractions.
METRE_DECIMALS = 6


class Plan:
    """`rows` and `columns` are slices of the world's cells. Those at even indices hold sources, and the rest gaps."""

    def __init__(self, sources: Sequence[SourceRecord], gap_cells: int, cell_m: float, policy: Policy) -> None:
        require_full_grid(sources)
        self.sources = sorted(sources, key=lambda source: (source.row, source.column))
        self.gap_cells = gap_cells
        self.cell_m = cell_m
        self.policy = policy
        heights, widths = measure_sides(self.sources, gap_cells)
        self.rows = _bands(heights, gap_cells)
        self.columns = _bands(widths, gap_cells)
        self.shape = self.rows[-1].stop, self.columns[-1].stop

    def window_of(self, source: SourceRecord) -> Window:
        return self.rows[2 * source.row], self.columns[2 * source.column]

    @cached_property
    def patches(self) -> dict[Patch, Window]:
        """Every source, strip and corner with its cells, in reading order."""
        at = {(source.row, source.column): source.id for source in self.sources}
        patches = {}
        for (row, ys), (column, xs) in product(enumerate(self.rows), enumerate(self.columns)):
            places = product(sorted({row // 2, (row + 1) // 2}), sorted({column // 2, (column + 1) // 2}))
            names = tuple(at[place] for place in places)
            left, top, right, bottom = (self.metres(edge) for edge in (xs.start, ys.start, xs.stop, ys.stop))
            patch = Patch(
                patch_id="+".join(names),
                kind="source" if len(names) == 1 else "strip" if len(names) == 2 else "corner",
                source_id=names[0] if len(names) == 1 else None,
                between=() if len(names) == 1 else names,
                bounds_m=(left, top, right, bottom),
            )
            patches[patch] = ys, xs
        return patches

    def metres(self, cells: int) -> float:
        return round(float(cells * self.cell_m), METRE_DECIMALS)

    @cached_property
    def joins(self) -> Mask:
        """The cells between the sources."""
        joins = np.ones(self.shape, bool)
        for source in self.sources:
            joins[self.window_of(source)] = False
        return joins

    @cached_property
    def sea_levels(self) -> list[SeaLevels]:
        return [
            SeaLevels(
                source_id=source.id,
                original_sea_level_m=source.sea_level_m,
                final_sea_level_m=self.policy.final_level(source.sea_level_m),
                offset_m=round(self.policy.final_level(source.sea_level_m) - source.sea_level_m, METRE_DECIMALS),
            )
            for source in self.sources
        ]

    @property
    def common_sea_level_m(self) -> float | None:
        """The level of all the world's water, if it has only one."""
        finals = {source.final_sea_level_m for source in self.sea_levels}
        return finals.pop() if len(finals) == 1 else None

    @cached_property
    def water_regions(self) -> list[WaterRegion]:
        levels = {patch: self._water_level(patch) for patch in self.patches}
        return [
            WaterRegion(source_id=patch.source_id, patch_id=patch.patch_id, bounds_m=patch.bounds_m, level_m=level)
            for patch, level in levels.items()
            if level > -np.inf
        ]

    def water_levels(self) -> Floats:
        """The level over each cell; minus infinity where there is no water region."""
        levels = np.empty(self.shape)
        for patch, area in self.patches.items():
            levels[area] = self._water_level(patch)
        return levels

    def _water_level(self, patch: Patch) -> float:
        """A join has no sea of its own."""
        own = (source.sea_level_m for source in self.sources if source.id == patch.source_id)
        return self.policy.final_level(next(own, -np.inf))


def measure_sides(sources: Sequence[SourceRecord], gap_cells: int) -> tuple[list[int], list[int]]:
    """Each row's height and each column's width in cells. Refuses sources that do not fit; some may be missing."""
    rows: dict[int, SourceRecord] = {}
    columns: dict[int, SourceRecord] = {}
    for source in sources:
        other = rows.setdefault(source.row, source)
        if other.height != source.height:
            raise InputError(
                f"`{other.id}` is {other.height} cells high and `{source.id}` is {source.height}, "
                f"but both are in row {source.row}; sheets side by side must be of one height"
            )
        other = columns.setdefault(source.column, source)
        if other.width != source.width:
            raise InputError(
                f"`{other.id}` is {other.width} cells wide and `{source.id}` is {source.width}, "
                f"but both are in column {source.column}; sheets above one another must be of one width"
            )
    sides = [rows[row].height for row in sorted(rows)], [columns[column].width for column in sorted(columns)]
    longest = max(sum(along) + gap_cells * (len(along) - 1) for along in sides)
    require_at_most(longest, MAX_CELLS_A_SIDE, f"cells a side, once `{sources[-1].id}` is in the world,")
    return sides


def _bands(sides: Sequence[int], gap_cells: int) -> list[slice]:
    sizes = [size for side in sides for size in (side, gap_cells)][:-1]
    return [slice(stop - size, stop) for size, stop in zip(sizes, accumulate(sizes), strict=True)]
