"""How resources and land are shared out, as arithmetic on tables of travel. `Balance` applies it to a map.

Travel is in cells, weighed by cost, and infinite where there is no way.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from maptools.grid.arrays import Floats, Ints
from maptools.grid.mirror import Mirror
from maptools.grid.travel import NOBODY
from maptools.movement.network import Network, Pin
from maptools.sheet.model import Sheet
from maptools.sheet.records import Item, positions_of

# Added to every travel before resources are shared, so that a cell or two counts for little near a base.
SHARE_OFFSET_CELLS = 10


def spread(figures: Floats | Ints) -> Floats:
    """Along the last axis, by how much the least falls short of the most, as a share of the most.

    >>> spread(np.array([[3, 4], [0, 0], [5, np.inf]])).tolist()
    [0.25, 0.0, 1.0]
    """
    least = figures.min(axis=-1)
    most = figures.max(axis=-1)
    return np.asarray(1 - np.divide(least, most, out=np.ones(np.shape(most)), where=least < most))


def spread_percent(figures: Iterable[float]) -> float:
    return 100 * float(spread(np.fromiter(figures, float)))


def resource_values(sheet: Sheet, resources: Sequence[Item]) -> Floats:
    return np.array([sheet.kind_of(item).value for item in resources], float)


def _pull(travel: Floats) -> Floats:
    """How strong a claim on a resource is from so far away."""
    return 1 / np.square(np.square(travel + SHARE_OFFSET_CELLS, dtype=float))


def resource_claims(travel: Floats) -> Floats:
    """Each team's part of each resource, [team, resource], in proportion to 1 / (travel + 10)⁴.

    A resource that no team reaches is nobody's.

    >>> resource_claims(np.array([[10, 30, np.inf], [30, 30, np.inf]])).round(2).tolist()
    [[0.94, 0.5, 0.0], [0.06, 0.5, 0.0]]
    """
    pull = _pull(travel)
    total = pull.sum(axis=0)
    return pull / np.where(total > 0, total, 1)


def land_reached_first(network: Network, sides: Sequence[Sequence[Pin]]) -> Ints:
    """How many cells each side gets to before any other."""
    if not sides:
        return np.zeros(0, int)
    owners = network.territory(sides)
    return np.bincount(owners[owners != NOBODY], minlength=len(sides))


def worth_with_each(candidates: Floats, rivals: Floats, values: Floats) -> Floats:
    """The worth that each side can expect, were each candidate in turn to join the rivals.

    Travel is finite, as [candidate, resource] and [rival, resource]. The result is [candidate, side], with the
    candidate as the first side.

    >>> worth_with_each(np.array([[10], [30]]), np.array([[30]]), values=np.array([2])).round(2).tolist()
    [[1.88, 0.12], [1.0, 1.0]]
    """
    own_pull = _pull(candidates)
    rival_pull = _pull(rivals)
    worth_a_pull = values / (own_pull + rival_pull.sum(axis=0))
    own_worth = (own_pull * worth_a_pull).sum(axis=1)
    rival_worth = np.einsum("cr,or->co", worth_a_pull, rival_pull)
    return np.column_stack([own_worth, rival_worth])


def land_with_each(candidates: Floats, rivals: Floats, sizes: Ints) -> Floats:
    """As `worth_with_each`, the cells that each side reaches first. Travel is to patches of land of these `sizes`.

    >>> land_with_each(np.array([[0, 1, 2], [3, 2, 0]]), np.array([[3, 2, 1]]), sizes=np.array([5, 5, 7])).tolist()
    [[10.0, 7.0], [7.0, 10.0]]
    """
    owners = rivals.argmin(axis=0)
    held = np.bincount(owners, sizes, len(rivals))
    taken = (candidates < rivals.min(axis=0)) * sizes
    lost = np.column_stack([taken.compress(owners == rival, axis=1).sum(axis=1) for rival in range(len(rivals))])
    return np.column_stack([lost.sum(axis=1), held - lost])


def teams_are_images(sheet: Sheet, mirror: Mirror) -> bool:
    """Whether the mirror, which holds for the starts, carries the first team onto every other and splits none."""
    places = positions_of(sheet.starts)
    images = np.stack(mirror.images(places[:, 0], places[:, 1], sheet.shape), axis=-1)  # [copy, start, axis]
    nearest_starts = np.square(images[:, :, None] - places).sum(axis=-1).argmin(axis=-1)  # [copy, start]
    teams = [frozenset(map(sheet.starts.index, starts)) for starts in sheet.teams.values()]
    reached = set()
    for lands_on in nearest_starts.tolist():
        moved = [frozenset(lands_on[start] for start in team) for team in teams]
        if set(moved) == set(teams):
            reached.add(moved[0])
    return len(reached) == len(teams)
