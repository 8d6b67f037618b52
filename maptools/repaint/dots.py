"""Moves, adds and removes the dots of pins and stamps. A new dot is one cell, which is the least paint."""

import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy import ndimage

from maptools.game.model import START
from maptools.grid.arrays import Cell, Ints, Mask, cells_of, dilate, values_at, widen
from maptools.grid.components import Components
from maptools.grid.distance import nearest
from maptools.layout.stamps import read_stamp
from maptools.painting.oklab import oklab_steps
from maptools.painting.palette import Kind, Palette
from maptools.repaint.trial import Edit, Paint, Trial
from maptools.rules.remedies import AddDots, MoveDot, RemoveDot

MAX_MOVES = 3  # that are offered for one dot
MAX_SITES_ASKED = 2000
SITE_SPACING_CELLS = 3


def dot_entries(palette: Palette, name: str) -> list[int]:
    """The entries that paint a dot, given its name in the key or the type of its object."""
    return [
        index
        for index, entry in enumerate(palette.entries)
        if entry.kind is not Kind.PAINT and entry.colours and name in (entry.name, entry.becomes)
    ]


def erase(trial: Trial, indices: Ints) -> Paint:
    """Paint the canvas cells with these flat indices with the nearest paint outside them."""
    if not len(indices):
        return {}
    entries = trial.reading.entries
    ys, xs = np.divmod(indices, entries.shape[1])
    area = widen(np.s_[ys.min() : ys.max() + 1, xs.min() : xs.max() + 1], 2)
    nearby = entries[area]
    erased = (ys - area[0].start, xs - area[1].start)
    around = ~trial.canvas.palette.is_dot.take(nearby)
    around[erased] = False
    if not around.any():
        return {}
    nearest_entries = nearby[nearest(around)]
    return dict(zip(indices.tolist(), nearest_entries[erased].tolist(), strict=True))


def free_cells(trial: Trial, without: Mask | None = None, *, seams: bool = False) -> Mask:
    """Where a new dot would touch no other dot or stamp, nor a seam unless `seams`. Dots in `without` are gone."""
    dots = trial.dots if without is None else trial.dots & ~without
    taken = dilate(dots, corners=True)
    for entry in np.unique(trial.entries[dots]).tolist():
        footprint = _footprint(trial, entry)
        if footprint.size > 1:
            taken |= ndimage.maximum_filter(dots & (trial.entries == entry), footprint.shape)
    inside = trial.painted_part if seams else ~dilate(~trial.painted_part, corners=True)
    return trial.mirror.spread(inside) & ~taken


def _footprint(trial: Trial, index: int) -> Mask:
    """The cells that an entry's dot needs, with the dot in the middle. Only a stamp that does not yield has several."""
    entry = trial.canvas.palette.entries[index]
    stamp = read_stamp(Path(entry.becomes), trial.sheet.game) if entry.kind is Kind.STAMP else None
    if stamp is None or stamp.clip:
        return np.ones((1, 1), bool)
    down = abs(stamp.ys).max(initial=0)
    across = abs(stamp.xs).max(initial=0)
    footprint = np.zeros((2 * down + 1, 2 * across + 1), bool)
    footprint[stamp.ys + down, stamp.xs + across] = True
    return footprint


def _find_dot(trial: Trial, name: str, cell: Cell) -> tuple[int, Ints] | None:
    """The entry and the flat canvas indices of the dot nearest to a cell's source. A ring does not cover its middle."""
    entries = trial.reading.entries
    source = trial.mirror.source_of(*cell, trial.sheet.shape)
    is_read = trial.mirror.dot_area(trial.sheet.shape)[: entries.shape[0], : entries.shape[1]]
    cells = cells_of(np.isin(entries, dot_entries(trial.canvas.palette, name)) & is_read)
    if not len(cells):
        return None
    x, y = cells[((cells - source) ** 2).sum(axis=1).argmin()]
    labels = Components(entries == entries[y, x], corners=True).labels
    return int(entries[y, x]), np.flatnonzero(labels == labels[y, x])


def move_dot(trial: Trial, move: MoveDot) -> Iterator[Edit]:
    """Moves to the nearest sites, each a few cells from those before it."""
    found = _find_dot(trial, move.name, move.cell)
    if not found:
        return
    entry, indices = found
    sources = trial.canvas.cells
    dot = np.isin(sources, indices)
    # A dot on a seam merges with its image. A start must go on doing so, and any other may become two pins.
    on_seam = (dot & dilate(trial.painted_part, corners=True) & dilate(~trial.painted_part, corners=True)).any()
    sites = move.sites & free_cells(trial, without=dot, seams=bool(on_seam) and move.name.lower() == START.lower())
    footprint = _footprint(trial, entry)
    if footprint.size > 1:
        sites &= ndimage.binary_erosion(sites, footprint)
    cells = cells_of(sites)
    erased = erase(trial, indices)
    squared = ((cells - trial.mirror.source_of(*move.cell, trial.sheet.shape)) ** 2).sum(axis=1)
    order = np.argsort(squared, kind="stable")[:MAX_SITES_ASKED]
    name = trial.canvas.palette.entries[entry].name
    offered = list[Cell]()
    for x, y in cells[order[squared[order] <= move.within_cells**2]].tolist():
        if all(math.dist((x, y), other) >= SITE_SPACING_CELLS for other in offered) and move.accept((x, y)):
            moved = f"Moved the {name} dot from {trial.context.at(move.cell)}"
            action = f"Shrank the {name} dot" if dot[y, x] else moved
            paint = erased | {int(sources[y, x]): entry}
            yield Edit(action, (x, y), paint, keeps_pins=not on_seam, preposition="to")
            offered.append((x, y))
            if len(offered) == MAX_MOVES:
                return


def remove_dot(trial: Trial, removal: RemoveDot) -> Iterator[Edit]:
    found = _find_dot(trial, removal.name, removal.cell)
    if not found:
        return
    entries = trial.canvas.palette.entries
    entry, indices = found
    if not removal.as_terrain:
        yield Edit(f"Erased the {entries[entry].name} dot", removal.cell, erase(trial, indices), keeps_pins=False)
        return
    terrains = list(trial.canvas.palette.paints.values())
    own, *others = oklab_steps(np.array([entries[index].colours[0] for index in (entry, *terrains)], np.uint8))
    terrain = terrains[int(((others - own) ** 2).sum(axis=1).argmin())]
    action = f"Repainted a patch of the {entries[entry].name} colour as {entries[terrain].name}"
    yield Edit(action, removal.cell, dict.fromkeys(indices.tolist(), terrain), keeps_pins=False)


def add_dots(trial: Trial, addition: AddDots) -> list[Edit]:
    """An edit for each dot that has a free cell among its choices."""
    entries = dot_entries(trial.canvas.palette, addition.name)
    if not entries:
        return []
    edits = []
    free = free_cells(trial)
    sources = trial.canvas.cells
    spacing = max(SITE_SPACING_CELLS, math.ceil(trial.context.thresholds.resource_spacing_cells))
    entry = entries[0]
    action = f"Added a dot of {trial.canvas.palette.entries[entry].name}"
    for cells in addition.choices:
        open_choices = cells[values_at(free, cells)]
        if len(open_choices):
            x, y = open_choices[0].tolist()
            edits.append(Edit(action, (x, y), {int(sources[y, x]): entry}, keeps_pins=False))
            with_images = sources == sources[y, x]
            free &= ~ndimage.maximum_filter(with_images, 2 * spacing - 1)
    return edits
