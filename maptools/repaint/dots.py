"""Moves, adds and removes the dots of pins and stamps. A new dot is one cell, which is the least paint."""

import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy import ndimage

from maptools.game.model import START
from maptools.grid.arrays import (
    Cell,
    Mask,
    bounding_window,
    cells_of,
    dilate,
    mask_of,
    middle_cell,
    nearest_cell,
    values_at,
)
from maptools.grid.components import Components
from maptools.grid.distance import distance_to, nearest, room_for
from maptools.layout.stamps import read_stamp
from maptools.painting.oklab import oklab
from maptools.painting.palette import Kind, Palette
from maptools.repaint.trial import Edit, Paint, Trial
from maptools.rules.remedies import AddDots, MoveDot, RemoveDot
from maptools.rules.sites import open_sites

MAX_MOVES = 3  # that are offered for one dot
MAX_SITES_ASKED = 2000
DOT_SPACING_CELLS = 3  # nearer than this, two pins are a heap
FIELD_SPACING_CELLS = 5
MAX_FIELD_DOTS = 9  # a patch with room for more is terrain
MAX_LIKENESS_OKLAB = 0.2  # a colour further than this from a terrain's does not look like it


def dot_entries(palette: Palette, name: str) -> list[int]:
    """The entries that paint a dot, given its name in the key or the type of its object."""
    return [
        index
        for index, entry in enumerate(palette.entries)
        if entry.kind is not Kind.PAINT and entry.colours and name in (entry.name, entry.becomes)
    ]


def erase(trial: Trial, erased: Mask) -> Paint:
    """Paint these cells of the canvas with the nearest paint outside them."""
    if not erased.any():
        return {}
    entries = trial.reading.entries
    hidden = erased | trial.canvas.palette.is_dot.take(entries)
    area = bounding_window(cells_of(Components(hidden).holding(erased)), margin=2)  # the cell may be deep in a field
    around = ~hidden[area]
    if not around.any():
        return {}
    ground = entries[area][nearest(around)][erased[area]]
    return dict(zip(np.flatnonzero(erased).tolist(), ground.tolist(), strict=True))


def free_cells(trial: Trial, without: Mask | None = None, *, seams: bool = False) -> Mask:
    """Where a new dot is clear of other dots and stamps, and of a seam unless `seams`. Those in `without` are gone."""
    dots = trial.dots if without is None else trial.dots & ~without
    taken = distance_to(dots) < DOT_SPACING_CELLS
    for entry in np.unique(trial.entries[dots]).tolist():
        footprint = _footprint(trial, entry)
        if footprint.size > 1:
            taken |= ndimage.maximum_filter(dots & (trial.entries == entry), footprint.shape)
    inside = trial.painted_part if seams else ~dilate(~trial.painted_part, corners=True)
    return trial.mirror.spread(inside) & ~taken


def clear_of_edge(trial: Trial, sites: Mask, margin_cells: int = 0) -> Mask:
    """Those of a start's sites that have no image near the map's edge, where a turned one may come to lie."""
    margin_cells = max(margin_cells, trial.context.thresholds.start_margin_cells)
    inland = room_for(np.ones_like(sites), 2 * margin_cells + 1)
    cells = cells_of(sites)
    xs, ys = trial.images(cells)
    return mask_of(cells[inland[ys, xs].all(axis=0)], sites.shape)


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


def _find_dot(trial: Trial, name: str, cell: Cell) -> tuple[int, Mask] | None:
    """The entry and the canvas cells of the dot nearest to a cell's source. A ring does not cover its middle."""
    entries = trial.reading.entries
    source = trial.mirror.source_of(*cell, trial.sheet.shape)
    is_read = trial.mirror.dot_area(trial.sheet.shape)[: entries.shape[0], : entries.shape[1]]
    dots = np.isin(entries, dot_entries(trial.canvas.palette, name)) & is_read
    if not dots.any():
        return None
    x, y = nearest_cell(dots, source)
    if trial.sheet.choices.oil_fields and trial.canvas.palette.is_resource[entries[y, x]]:
        return int(entries[y, x]), mask_of([(x, y)], entries.shape)
    labels = Components(entries == entries[y, x], corners=True).labels
    return int(entries[y, x]), labels == labels[y, x]


def move_dot(trial: Trial, move: MoveDot) -> Iterator[Edit]:
    """Moves to the nearest sites, each a few cells from those before it."""
    found = _find_dot(trial, move.name, move.cell)
    if not found:
        return
    entry, painted = found
    sources = trial.canvas.cells
    dot = painted.take(sources)
    # A dot on a seam merges with its image. A start must go on doing so, and any other may become two pins.
    on_seam = (dot & dilate(trial.painted_part, corners=True) & dilate(~trial.painted_part, corners=True)).any()
    is_start = move.name.lower() == START.lower()
    sites = move.sites & free_cells(trial, without=dot, seams=bool(on_seam) and is_start)
    if is_start:
        sites = clear_of_edge(trial, sites)
    footprint = _footprint(trial, entry)
    if footprint.size > 1:
        sites &= ndimage.binary_erosion(sites, footprint)
    cells = cells_of(sites)
    erased = erase(trial, painted)
    squared = np.square(cells - middle_cell(cells_of(painted))).sum(axis=1)
    order = np.argsort(squared, kind="stable")[:MAX_SITES_ASKED]
    name = trial.canvas.palette.entries[entry].name
    offered = list[Cell]()
    for x, y in cells[order[squared[order] <= move.within_cells**2]].tolist():
        if all(math.dist((x, y), other) >= DOT_SPACING_CELLS for other in offered) and move.accept((x, y)):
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
    entry, painted = found
    if removal.as_terrain:
        yield from _split_field(trial, entry, painted, removal.cell)
        yield from _repaint_as_terrain(trial, entry, painted, removal.cell)
    else:
        name = trial.canvas.palette.entries[entry].name
        yield Edit(f"Erased the {name} dot", removal.cell, erase(trial, painted), keeps_pins=False)


def _split_field(trial: Trial, entry: int, painted: Mask, cell: Cell) -> Iterator[Edit]:
    """A patch of a resource that has room for only a few dots was meant as a field of it."""
    pin = trial.canvas.palette.entries[entry]
    if not trial.canvas.palette.is_resource[entry]:
        return
    patch = painted.take(trial.canvas.cells)
    sites = patch & open_sites(trial.context, pin.becomes) & free_cells(trial, without=patch) & trial.painted_part
    if not sites.any():
        return
    spacing = max(FIELD_SPACING_CELLS, math.ceil(trial.context.thresholds.resource_spacing_cells))
    cells = cells_of(sites)
    lattice = cells[((cells - middle_cell(cells)) % spacing == 0).all(axis=1)]
    if 1 < len(lattice) <= MAX_FIELD_DOTS:
        dots = dict.fromkeys(values_at(trial.canvas.cells, lattice).tolist(), entry)
        action = f"Split a field of {pin.name} into {len(dots)} dots"
        yield Edit(action, cell, erase(trial, painted) | dots, keeps_pins=False)


def _repaint_as_terrain(trial: Trial, entry: int, painted: Mask, cell: Cell) -> Iterator[Edit]:
    """The flat ground or the water that a patch of a pin's colour looks like, if any: yellow is sand, and cyan a lake.

    High ground, walls and ways are never guessed, and nothing is on high ground, where other paint could dig a pit.
    """
    palette = trial.canvas.palette
    game = palette.game
    pin = palette.entries[entry]
    if pin.kind is not Kind.PIN or trial.sheet.steps[painted.take(trial.canvas.cells)].any():
        return
    waters = game.select("water")
    grounds = [name for name in game.select(natural=True, drivable=True) if not game.terrains[name].becomes]
    own_colour = oklab(np.array(pin.colours[0], np.uint8))
    distances = {}
    for name, index in palette.paints.items():
        if name in waters or name in grounds:
            colours = oklab(np.array(palette.entries[index].colours, np.uint8))
            distances[name] = np.linalg.norm(colours - own_colour, axis=1).min()
    alike = [name for name in distances if distances[name] <= MAX_LIKENESS_OKLAB]
    if alike:
        name = min(alike, key=distances.__getitem__)
        terrain = trial.terrain_entry("water" if name in waters else name)  # a pale lake is no ford
        if terrain is not None:
            action = f"Repainted a patch of the {pin.name} colour as {palette.entries[terrain].name}"
            yield Edit(action, cell, dict.fromkeys(np.flatnonzero(painted).tolist(), terrain), keeps_pins=False)


def add_dots(trial: Trial, addition: AddDots) -> list[Edit]:
    """An edit for each dot that has a free cell among its choices."""
    entries = dot_entries(trial.canvas.palette, addition.name)
    if not entries:
        return []
    edits = []
    free = free_cells(trial)
    sources = trial.canvas.cells
    spacing = max(DOT_SPACING_CELLS, math.ceil(trial.context.thresholds.resource_spacing_cells))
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
