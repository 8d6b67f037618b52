"""What an automatic base holds, as a game's file says."""

from msgspec import Struct

from maptools.placement.plots import Point
from maptools.sheet.model import Sheet
from maptools.textfiles import parse_as


class Part(Struct, frozen=True, forbid_unknown_fields=True):
    """`at` is its best place, in cells to the right of the start and ahead of it.

    With `per_derricks` there is one for every so many of those, after the first so many.
    """

    type: str
    at: Point
    count: int = 1
    modules: int | None = None
    per_derricks: int = 0
    neutral: bool = False


class Plan(Struct, frozen=True, forbid_unknown_fields=True):
    """Parts take their places in order. `defences` are one wing, counted from its end beside the way in."""

    units: tuple[Part, ...]
    objects: tuple[Part, ...]
    derrick: str = ""
    defences: tuple[Part, ...] = ()


def plan_for(sheet: Sheet) -> Plan | None:
    """None if the game has no bases, or the author wants none or has drawn one. A game may have only a small one."""
    plans = sheet.game.catalogue.bases
    name = sheet.choices.base or "full"
    if not plans or name not in ("full", "small"):
        return None
    return parse_as(plans.get(name, plans["small"]), Plan)
