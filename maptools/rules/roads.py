"""Rules on roads and rails that lead nowhere."""

from maptools.grid.arrays import grown
from maptools.grid.patches import Patches
from maptools.rules.survey import Faults, Survey
from maptools.sheet.paints import ROADS, Tile, among

WAYS = ROADS + "t"


def seam_dead_end(survey: Survey) -> Faults:
    painted = survey.symmetry.painted_part(survey.sheet.shape)
    ways = among(survey.sheet.paint, WAYS)
    if not (at_seam := ways & painted & grown(~painted)).any():
        return []
    ends = Patches(at_seam, corners=True)
    continued = ends.touching((ways | among(survey.sheet.paint, "b")) & ~painted, corners=True)
    return survey.each(
        ends,
        ~continued,
        lambda _, place: (
            f"The road or rail at {place} meets the mirror seam, and nothing continues it. "
            "Paint one to meet its image, as the schematic shows, or end it short of the seam."
        ),
    )


def road_blocked(survey: Survey) -> Faults:
    return survey.each_patch(
        among(survey.sheet.terrain, WAYS) & (survey.sheet.tiles == Tile.CLIFF),
        lambda place: f"A cliff cuts the road or rail at {place}. Paint a ramp there that shows on both its sides.",
    )
