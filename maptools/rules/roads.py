"""Rules on roads and rails that lead nowhere."""

from maptools.grid.arrays import grown
from maptools.grid.patches import Patches
from maptools.rules.survey import Faults, Survey
from maptools.sheet.paints import ROADS, Tile, among

WAYS = ROADS + "t"
WIDEST_END_CELLS = 12  # a longer touch is a road that runs along the seam


def seam_dead_end(survey: Survey) -> Faults:
    painted = survey.symmetry.painted_part(survey.sheet.shape)
    ways = among(survey.sheet.paint, WAYS + "b")
    if not (at_seam := ways & painted & grown(~painted)).any():
        return []
    ends = Patches(at_seam, corners=True)
    continued = ends.touching(ways & ~painted, corners=True) | (ends.sizes > WIDEST_END_CELLS)
    return survey.each(
        ends,
        ~continued & (ends.total(among(survey.sheet.paint, WAYS)) > 0),
        lambda _, place: (
            f"The road or rail at {place} meets the mirror seam, and nothing continues it. "
            "Paint one to meet its image, as the schematic shows, or end it short of the seam."
        ),
    )


def road_blocked(survey: Survey) -> Faults:
    mend = "Lead it over gentler ground" if survey.sheet.surveyed else "Paint a ramp there that shows on both its sides"
    return survey.each_patch(
        among(survey.sheet.terrain, WAYS) & (survey.sheet.tiles == Tile.CLIFF),
        lambda place: f"A cliff cuts the road or rail at {place}. {mend}.",
    )
