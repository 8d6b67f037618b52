"""The measures that tell whether the teams have the same chances."""

from collections.abc import Iterable, Sequence

import numpy as np

from maptools.grid.symmetry import Symmetry
from maptools.grid.travel import NOBODY
from maptools.movement.network import Network
from maptools.sheet.model import Sheet
from maptools.sheet.records import Start


def land_reached_first(network: Network, sides: Sequence[Sequence[Start]]) -> list[int]:
    """How many cells each side gets to before any other."""
    owners = network.territory(sides)
    counts: list[int] = np.bincount(owners[owners != NOBODY], minlength=len(sides)).tolist()
    return counts


def land_by_team(network: Network) -> dict[int | str, int]:
    teams = network.sheet.teams
    return dict(zip(teams, land_reached_first(network, list(teams.values())), strict=True))


def spread_percent(values: Iterable[float]) -> float:
    """By how much the least falls short of the most, as a share of the most."""
    least, *_, most = sorted([*values] * 2)
    return 0.0 if least == most else 100.0 * (1 - least / most)


def teams_are_images(sheet: Sheet, symmetry: Symmetry) -> bool:
    """Whether the symmetry carries the teams onto each other, which makes them equal in every measure."""
    teams = [frozenset((start.x, start.y) for start in starts) for starts in sheet.teams.values()]
    reached = set()
    for transform in symmetry.transforms:
        images = [frozenset(transform.point(x, y, sheet.shape) for x, y in team) for team in teams]
        if set(images) == set(teams):
            reached.update(images[:1])
    return len(reached) == len(teams)
