"""The ruler's thresholds, and the severities that an author has changed."""

from typing import Annotated

from msgspec import Meta, Struct

from maptools.rules.findings import Severity
from maptools.sheet.records import Count

Amount = Annotated[float, Meta(ge=0, le=1e9)]
CellCount = Annotated[int, Meta(ge=1, le=2048)]


class Thresholds(Struct, frozen=True, forbid_unknown_fields=True):
    least_starts: Count = 2
    pin_span_cells: CellCount = 12
    start_spacing_m: Amount = 150
    ally_spacing_percent: Amount = 100  # of `start_spacing_m`
    start_margin_cells: Annotated[int, Meta(ge=0, le=2048)] = 3
    camp_spacing_cells: Count = 12
    base_radius_m: Amount = 40
    base_radius_cells: Annotated[int, Meta(ge=0, le=2048)] = 2
    base_relief_m: Amount = 25
    bridge_least_length_cells: CellCount = 3
    bridge_least_width_cells: CellCount = 3
    bridge_most_width_cells: CellCount = 6
    rock_mass_cells: Count = 200
    rock_wall_length_cells: Count = 20
    rock_wall_aspect: Amount = 4
    diagonal_area_cells: Count = 25
    choke_width_cells: CellCount = 3
    leak_percent: Amount = 25
    oil_reach_m: Amount = 600
    oil_reach_cells: Count = 30
    resource_spacing_cells: Amount = 1
    resource_slope_degrees: Amount = 32
    unfair_percent: Amount = 15
    unfair_travel_cells: Amount = 5
    unfair_share_percent: Amount = 40
    colour_distance: Amount = 0.10
    naval_water_percent: Amount = 15
    least_side_cells: Count = 64
    most_side_cells: Count = 512
    # Of a new canvas for 2 players, for 3, and so on. The last serves for any more.
    usual_sides_cells: Annotated[tuple[CellCount, ...], Meta(min_length=1)] = (128, 128, 160)
    most_props: Count = 3500
    most_sheet_mb: Amount = 5

    def base_radius(self, cell_m: float) -> float:
        """In cells, how far round a start the ground must be fit to build on."""
        return max(self.base_radius_m / cell_m, self.base_radius_cells)


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    """A rules file. A sheet keeps the settings that it was made with."""

    naval: bool = False
    thresholds: Thresholds = Thresholds()
    severities: dict[str, Severity] = {}
