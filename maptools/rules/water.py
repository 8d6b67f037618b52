"""The water contract, and what a naval map needs."""

from maptools.movement.ships import largest_ships
from maptools.rules.survey import Fault, Faults, Survey


def water_dry(survey: Survey) -> Faults:
    return survey.each_patch(
        survey.sheet.water & (survey.sheet.levels >= 0),
        lambda place: f"The water tile at {place} is not below the water level. Lower its height, or make it land.",
    )


def water_undrawn(survey: Survey) -> Faults:
    sheet = survey.sheet
    if any(sheet.meta.get(flag) or sheet.field(flag) for flag in ("dryInterior", "realSurface")):
        return []
    return survey.each_patch(
        ~sheet.water & (sheet.levels < 0),
        lambda place: f"The land at {place} is below the water level. Raise it, or make it a water tile.",
    )


def naval_water_share(survey: Survey) -> Faults:
    percent, least = 100 * survey.sheet.water.mean(), survey.thresholds.naval_water_percent
    if not survey.naval or percent >= least:
        return []
    return [
        Fault(f"This naval map is {percent:.1f}% water. Paint water over at least {least:g}%, or leave out --naval.")
    ]


def dock_landlocked(survey: Survey) -> Faults:
    largest = largest_ships(survey.sheet)
    if len(largest) < 2:
        return []
    return [
        Fault(
            f"No corvette gets from the dock at {survey.at(dock)} to another; "
            f"{'the largest class that does is `small`' if largest[dock] else 'nor does any ship'}. "
            "Paint a lane of deep water between them, clear of bridges and fords.",
            survey.sheet.cells_under(dock),
        )
        for dock in survey.distinct(largest)
        if largest[dock] in (None, "small")
    ]
