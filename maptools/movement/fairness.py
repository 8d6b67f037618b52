"""The measures that tell whether the teams have the same chances: resources, land and travel to the nearest resource.

Travel is in cells, weighed by cost, and infinite where there is no way. Teams are in the order given.
"""

from collections.abc import Iterable, Sequence

import numpy as np
from msgspec import Struct

from maptools.grid.arrays import Floats, Ints
from maptools.grid.mirror import Mirror
from maptools.grid.travel import NOBODY
from maptools.movement.network import Network, Pin
from maptools.sheet.model import Sheet
from maptools.sheet.records import Item, Start

# Added to every travel before resources are shared, so that a cell or two counts for little near a base.
SHARE_OFFSET_CELLS = 10
# How much longer 8-neighbour travel is than a straight line, at the worst slant (22.5 degrees).
MAX_SLANT_FACTOR = 1.0824
MAX_COPY_SPREAD_PERCENT = 4  # in drivable cells, between the copies of a radial map that count as alike


def travel_by_team(travel: Floats, starts: Sequence[Start], teams: Iterable[int | str]) -> Floats:
    """A table [start, goal] as [team, goal], from each team's nearest start."""
    rows = [travel[[start.team == team for start in starts]].min(axis=0) for team in teams]
    return np.reshape(rows, (len(rows), travel.shape[1]))


def resource_values(sheet: Sheet, resources: Sequence[Item]) -> Floats:
    return np.array([sheet.game.object_type(item.type).value for item in resources], float)


def resource_claims(travel: Floats) -> Floats:
    """Each team's part of each resource, [team, resource], in proportion to 1 / (travel + 10)⁴.

    A resource that no team reaches is nobody's.

    >>> resource_claims(np.array([[10, 30, np.inf], [30, 30, np.inf]])).round(2).tolist()
    [[0.94, 0.5, 0.0], [0.06, 0.5, 0.0]]
    """
    weights = 1 / np.square(np.square(travel + SHARE_OFFSET_CELLS))
    total = weights.sum(axis=0)
    return np.asarray(weights / np.where(total > 0, total, 1))


def resource_shares(travel: Floats, values: Floats) -> Floats:
    """Each team's share of the resources' worth, from travel as [team, resource]. All are 0 if none is reached."""
    held = (resource_claims(travel) * values).sum(axis=1)
    return np.asarray(held / held.sum() if held.any() else held)


def land_reached_first(network: Network, sides: Sequence[Sequence[Pin]]) -> Ints:
    """How many cells each side gets to before any other."""
    if not sides:
        return np.zeros(0, int)
    owners = network.territory(sides)
    return np.bincount(owners[owners != NOBODY], minlength=len(sides))


def spread_percent(values: Iterable[float]) -> float:
    """By how much the least falls short of the most, as a share of the most."""
    least, *_, most = sorted([*values] * 2)
    return 0.0 if least == most else float(100.0 * (1 - least / most))


class Tolerance(Struct, frozen=True):
    """The difference in travel that does not count: a few cells and, on a radial map, the grid's slant."""

    cells: float
    factor: float

    def shorten(self, travel: Floats) -> Floats:
        return travel / self.factor - self.cells

    def explains_resources(self, travel: Floats, values: Floats, behind: int, ahead: int) -> bool:
        """Whether the team `behind` catches up when its travel is shortened, as is that of all rivals of `ahead`.

        `travel` is [team, resource], and `values` is [resource].
        """
        teams = np.arange(len(travel))[:, None]
        shortened = np.maximum(self.shorten(travel), 0)
        most = resource_claims(np.where(teams == behind, shortened, travel))[behind]
        least = resource_claims(np.where(teams != ahead, shortened, travel))[ahead]
        return bool(((most - least) * values).sum() >= 0)

    def explains_land(self, network: Network, teams: Sequence[Sequence[Pin]], behind: int, ahead: int) -> bool:
        """`explains_resources`, for land."""
        rest = [start for index, team in enumerate(teams) if index not in (behind, ahead) for start in team]
        others = network.search(rest).distance if rest else np.full(network.sheet.shape, np.inf)
        # Past this travel the other teams are first everywhere, so with many teams these two searches are short.
        limit = (others[network.reach([*teams[behind], *teams[ahead]])].max(initial=0) + self.cells + 1) * self.factor
        poor, rich = (network.search(teams[index], limit).distance for index in (behind, ahead))
        most = self.shorten(poor) < np.minimum(rich, others)
        least = rich < self.shorten(np.minimum(poor, others))
        return bool(most.sum() >= least.sum())


def teams_are_copies(sheet: Sheet, radial: Mirror) -> bool:
    """`teams_are_images` for a radial mirror that holds. Its copies are alike in paint, so their tiles are compared."""
    places = np.array([(start.x, start.y) for start in sheet.starts])
    turned = np.stack(radial.images(places[:, 0], places[:, 1], sheet.shape), axis=-1)
    follows = np.square(turned[:, :, None] - places).sum(axis=-1).argmin(axis=-1)  # [copy, start]
    teams = [frozenset(n for n, start in enumerate(sheet.starts) if start.team == team) for team in sheet.teams]
    images = [[frozenset(row[list(team)].tolist()) for team in teams] for row in follows]
    land = np.bincount(radial.wedges.copy_of_cells(sheet.shape)[sheet.drivable], minlength=radial.copies)
    is_permuted = set(images[1]) == set(teams) == {image[0] for image in images}
    return is_permuted and spread_percent(land) <= MAX_COPY_SPREAD_PERCENT


def teams_are_images(sheet: Sheet, symmetry: Mirror) -> bool:
    """Whether the symmetry carries the teams onto each other, which makes them equal in every measure."""
    teams = [frozenset((start.x, start.y) for start in starts) for starts in sheet.teams.values()]
    reached = set()
    for transform in symmetry.transforms:
        images = [frozenset(transform.point(x, y, sheet.shape) for x, y in team) for team in teams]
        if set(images) == set(teams):
            reached.update(images[:1])
    return len(reached) == len(teams)
