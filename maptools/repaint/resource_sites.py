"""The cells that could take a resource, and who would get each."""

import math

import numpy as np
from scipy import ndimage

from maptools.grid.arrays import Cell, Floats, Ints, Mask, cells_of, dilate, dilate_octagon, mask_of, values_at
from maptools.grid.components import Components
from maptools.grid.distance import distance_to, nearest, room_for
from maptools.movement.fairness import resource_claims, resource_values
from maptools.movement.network import Network
from maptools.repaint.dots import free_cells
from maptools.repaint.start_sites import UNREACHABLE_CELLS
from maptools.repaint.trial import Trial
from maptools.rules.reach import builders
from maptools.rules.sites import open_sites

MAX_SITES = 30_000  # on a larger map only every so many cells are listed
MIN_WAY_CELLS = 7  # no resource stands in a narrower way
NARROWS_FACTOR = 2  # on the travel to a site beyond such a way, which is easy to hold against a claimant
MOUTH_CELLS = 4  # that are kept clear round a bridge or a ramp
SPACING_CELLS = 4  # between pins, along the longer axis; it leaves a gap between dots of 3x3
ROOMY_CELLS = 5  # from an obstacle or the edge


class Sites:
    """Tables with a column for each site: the painted part's, then those of each copy, then the map's own resources.

    A site's *owner* is its nearest start, and its *exposure* the owner's travel to it over the nearest enemy's. A
    *good* one is by no road and in no narrow way. Its *tightness* is how many cells of room it lacks.
    """

    def __init__(self, trial: Trial, name: str, prize: Mask) -> None:
        sheet = trial.sheet
        self.starts = trial.context.standing
        self._starts_mask = sheet.mask_under(sheet.starts)
        vehicles = builders(trial.context)[0]
        images = _find_sites(trial, name, vehicles.reach(self.starts))
        own = np.array([sheet.cell_under(item) for item in sheet.resources], int).reshape(-1, 2)
        copies, count, _ = images.shape
        self.images = np.arange(copies * count).reshape(copies, count)  # [copy, site of the painted part]
        self.cells = np.concatenate([images.reshape(-1, 2), own])
        self.is_own = np.arange(len(self.cells)) >= self.images.size
        self.is_good = ~values_at(_poor_ground(trial), self.cells)
        self.in_prize = values_at(prize, self.cells)
        clearance = distance_to(~room_for(sheet.drivable, 3))
        self.tightness = values_at(np.maximum(ROOMY_CELLS - clearance, 0) + ~sheet.buildable, self.cells)

        travel, between_starts = self._measure_travel(vehicles)
        _, teams = np.unique([str(start.team) for start in self.starts], return_inverse=True)
        is_enemy = teams[:, None] != teams
        self.rush = between_starts[is_enemy].min(initial=sum(sheet.shape))  # the travel between the nearest enemies
        self.owners = travel.argmin(axis=0)
        self.from_owner = travel.min(axis=0)
        self.from_enemy = np.where(is_enemy[:, self.owners], travel, UNREACHABLE_CELLS).min(axis=0)
        self.exposure = self.from_owner / np.maximum(self.from_enemy, 1)

        values = np.full(len(self.cells), float(sheet.game.object_type(name).value))
        values[self.is_own] = resource_values(sheet, sheet.resources)
        # There are two views of who gets what: by travel alone, as the rules have it, and with narrow ways held.
        views = np.stack([travel, travel * np.where(self._are_behind_narrows(trial), NARROWS_FACTOR, 1)])
        by_team = np.array([views[:, teams == team].min(axis=1) for team in np.unique(teams)])
        self.worth = resource_claims(by_team) * values / np.bincount(teams)[:, None, None]  # [team, view, site]
        self.gains = self.worth[..., self.images].sum(axis=2)  # likewise, of a painted site with its images

    def _measure_travel(self, vehicles: Network) -> list[Floats]:
        """As [start, site] and [start, start]."""
        goals = np.concatenate([self.cells, [vehicles.entry_cells(start)[0] for start in self.starts]])
        travel = np.array([vehicles.search([start]).distance_at(goals) for start in self.starts])
        return np.hsplit(np.minimum(travel, UNREACHABLE_CELLS), [len(self.cells)])

    def _are_behind_narrows(self, trial: Trial) -> Mask:
        """Whether every way passes a narrow place, as [start, site]."""
        wide = room_for(trial.context.ground.open_cells, MIN_WAY_CELLS)
        if not wide.any():
            return np.zeros((len(self.starts), len(self.cells)), bool)
        areas = Components(wide).labels[nearest(wide)]
        return np.asarray(trial.sheet.values_under(areas, self.starts)[:, None] != values_at(areas, self.cells))

    def images_of(self, sites: int | list[int]) -> Ints:
        """By copy, with the painted one first."""
        return self.images[:, np.mod(sites, self.images.shape[1])]

    def distances_from(self, cell: Cell) -> Floats:
        return np.asarray(np.hypot(*(self.cells - cell).T))

    def gaps_beside(self, taken: Mask) -> Ints:
        """From each site to the nearest start or `taken` site, along the longer axis."""
        pins = self._starts_mask | mask_of(self.cells[taken], self._starts_mask.shape)
        return values_at(ndimage.distance_transform_cdt(~pins), self.cells)


def _find_sites(trial: Trial, name: str, reached: Mask) -> Ints:
    """Where a dot and all its images can stand, as [copy, site, (x, y)]."""
    fit = open_sites(trial.context, name) & free_cells(trial) & reached
    cells = cells_of(fit & trial.painted_part)
    stride = math.ceil(math.sqrt(max(fit.sum(), 1) / MAX_SITES))
    images = trial.mirror.image_cells(cells[(cells % stride == 0).all(axis=1)], fit.shape)
    is_apart = (abs(images[1:] - images[0]).max(axis=-1) >= SPACING_CELLS).all(axis=0)
    is_fit = fit[images[..., 1], images[..., 0]].all(axis=0)
    return images[:, is_apart & is_fit]


def _poor_ground(trial: Trial) -> Mask:
    """The cells by a road, before a bridge or a ramp, or in a narrow way, in any copy."""
    sheet = trial.sheet
    wide = dilate(room_for(trial.context.ground.open_cells, MIN_WAY_CELLS), corners=True)
    poor = ~wide | dilate_octagon(sheet.painted("bridge", "ramp"), MOUTH_CELLS)
    roads = sheet.painted("road", "rail")
    if 2 * roads.sum() <= sheet.drivable.sum():  # or else paving is this map's ground
        poor |= dilate_octagon(roads, 1)
    return trial.mirror.spread(poor & trial.paintable)
