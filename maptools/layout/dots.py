"""The dots of a painting, and the starts and objects that they become."""

from collections.abc import Iterator

import numpy as np
from msgspec import Struct, structs

from maptools.errors import InputError
from maptools.game.model import START, Game
from maptools.grid.arrays import Cell, Codes, Floats, cells_of
from maptools.grid.components import Components
from maptools.grid.mirror import Mirror
from maptools.layout.underlay import paint_under_dots
from maptools.limits import MAX_DOTS, MAX_OBJECTS, MAX_STARTS, require_at_most
from maptools.painting.palette import Entry, Kind, Palette
from maptools.sheet.records import Item, Start


class Dot(Struct, frozen=True):
    """A dot of the painted part. `span` is how many cells across it is there, and `cell` is one of its cells."""

    entry: Entry
    x: float
    y: float
    span: int
    cell: Cell

    @property
    def is_start(self) -> bool:
        return self.entry.becomes == START


def lift_dots(entries: Codes, palette: Palette, mirror: Mirror, *, fields: bool = False) -> tuple[Codes, list[Dot]]:
    """The whole map's paint with no dots in it, and one dot of each set of mirror images, in reading order.

    `entries` is from `whole_entries`. A radial map's paint is a draft, which is exact only in the wedge and corners.
    With `fields`, each cell of a resource's colour is a dot.
    """
    dots = _find_dots(entries, palette, mirror, fields=fields)
    if mirror.is_radial:
        corner = palette.entries[entries[0, 0]]
        entries = mirror.mirror(entries)
        if corner.kind is not Kind.PAINT or "ground" in corner.movers:
            paints = [(entry.kind, entry.name) for entry in palette.entries]
            entries[~mirror.covered(entries.shape)] = paints.index((Kind.PAINT, "mountain"))
    return mirror.mirror(paint_under_dots(entries, palette)), dots


def _find_dots(entries: Codes, palette: Palette, mirror: Mirror, *, fields: bool) -> list[Dot]:
    dots: list[Dot] = []
    total = 0
    for index in np.flatnonzero(np.bincount(entries[palette.is_dot.take(entries)])):
        entry = palette.entries[index]
        patches = Components(entries == index, corners=True)
        if fields and palette.is_resource[index]:
            cells = cells_of(patches.mask & mirror.painted_part(entries.shape))
            require_at_most(len(cells), MAX_OBJECTS, f"cells of {entry.name}")
            found: Iterator[Dot] = (Dot(entry, x, y, 1, (x, y)) for x, y in cells.tolist())
        elif mirror.is_radial:  # the other copies are not on the grid yet
            patches = Components(patches.holding(mirror.dot_area(entries.shape)), corners=True)
            total += patches.count * mirror.copies
            found = _wedge_dots(patches, entry, mirror)
        else:
            total += patches.count
            found = _patch_dots(patches, entry, mirror)
        require_at_most(total, MAX_DOTS, "dots")
        dots.extend(found)
    return sorted(dots, key=lambda dot: (dot.y, dot.x))


def _wedge_dots(patches: Components, entry: Entry, radial: Mirror) -> Iterator[Dot]:
    """The dots that reach the hub are one dot on the middle, and one that is painted on both seams counts once."""
    shape = patches.mask.shape
    middle = (len(patches.mask) - 1) / 2
    is_central = patches.overlapping(radial.wedges.hub(shape))
    on_seam = patches.touching(radial.wedges.copy_of_cells(shape) > 0, corners=True)
    seam_images = np.empty((0, 2))  # where the dots found so far lie on the other seam
    for number, dot in enumerate(_patch_dots(patches, entry, Mirror.NONE), 1):
        if is_central[number]:
            if number == is_central.argmax():
                yield structs.replace(dot, x=middle, y=middle)
        elif not on_seam[number]:
            yield dot
        else:
            gaps = abs(seam_images - (dot.x, dot.y)).max(axis=1)
            if (gaps > dot.span / 2 + 1).all():
                images = radial.orbit(dot.x, dot.y, shape)
                seam_images = np.vstack([seam_images, *images[1:2], images[-1]])
                yield dot


def _patch_dots(patches: Components, entry: Entry, symmetry: Mirror) -> Iterator[Dot]:
    shape = patches.mask.shape
    columns, rows = patches.coordinates
    xs = _round_centroids(patches.total(columns), patches, shape[1])
    ys = _round_centroids(patches.total(rows), patches, shape[0])
    painted = Components(patches.mask & symmetry.painted_part(shape), corners=True)
    left, top, right, bottom = painted.boxes
    spans = np.zeros(patches.count + 1, int)
    np.maximum.at(spans, painted.maximum(patches.labels), np.maximum(right - left, bottom - top))
    first_sources = patches.minimum(symmetry.sources(shape))
    for number in np.unique(patches.labels.ravel()[first_sources[1:]]):
        row, column = divmod(int(first_sources[number]), shape[1])
        yield Dot(entry, float(xs[number]), float(ys[number]), int(spans[number]), (column, row))


def _round_centroids(totals: Floats, patches: Components, side: int) -> Floats:
    """Centroids to the nearest cell, with ties toward the middle line; one exactly on that line stays."""
    centroids = totals / np.maximum(patches.sizes, 1)
    middle = (side - 1) / 2
    return np.select(
        [centroids < middle, centroids > middle], [np.floor(centroids + 0.5), np.ceil(centroids - 0.5)], middle
    )


def pins_of(dots: list[Dot], symmetry: Mirror, shape: tuple[int, int], *, ffa: bool) -> tuple[list[Start], list[Item]]:
    """The starts and the objects, each followed by its images."""
    starts: list[Start] = []
    objects: list[Item] = []
    sided = symmetry.copies == 2 and not ffa
    lone_team = 2
    for dot in (dot for dot in dots if dot.entry.kind is Kind.PIN):
        images = symmetry.orbit(dot.x, dot.y, shape)
        for side, (x, y) in enumerate(images, 1):
            if not dot.is_start:
                objects.append(Item(type=dot.entry.becomes, x=x, y=y))
                continue
            player = len(starts) + 1
            if sided and len(images) == 1:  # a start on the seam is on neither side
                lone_team += 1
                side = lone_team
            starts.append(Start(player, side if sided else player, x, y))
    require_at_most(len(starts), MAX_STARTS, "starts")
    require_at_most(len(objects), MAX_OBJECTS, "objects")
    numbers = {team: number for number, team in enumerate(sorted({int(start.team) for start in starts}), 1)}
    return [Start(start.player, numbers[int(start.team)], start.x, start.y) for start in starts], objects


def add_painted_objects(pins: list[Item], paint: Codes, game: Game) -> list[Item]:
    """The pins, and then an object on each cell of a paint that places one, as barricade does."""
    objects = list(pins)
    for name, terrain in game.terrains.items():
        if not terrain.places:
            continue
        cells = cells_of(paint == game.code(name))
        if len(cells) and len(objects) + len(cells) > MAX_OBJECTS:
            raise InputError(
                f"each of the map's {len(cells)} cells of {name} is an object, and a map holds {MAX_OBJECTS} objects "
                "in all; paint it thinner, or paint mountain where it need not be destroyed"
            )
        objects += [Item(type=terrain.places, x=x, y=y) for x, y in cells.tolist()]
    return objects
