"""The endmembers of a painting: the pure colours of which its pixels are noisy copies or mixtures."""

from dataclasses import dataclass, replace

import numpy as np

from maptools.grid.arrays import Codes, Floats, Ints
from maptools.painting.classify.texture import Texture
from maptools.painting.key import NO_ENTRY, Key
from maptools.painting.pixels import Reals, as_bytes, commonest_colours, packed, squared_lengths, unpacked

NO_LABEL = -1
MAX_PATCH_COLOURS = 64
MAX_STROKE_COLOURS = 8
MAX_KEY_COLOURS = 96
CLUSTER_RADIUS_8BIT = 14
ROUNDING_8BIT = 4
PRIOR_PIXELS = 8
OBJECT_PRIOR = 0.7  # against 1 for a paint's main colour
FURTHER_COLOUR_PRIOR = 0.015  # likewise


@dataclass(frozen=True)
class Endmembers:
    """A label is a row of these tables.

    `colours` are RGB, and `entries` index the palette's. `variances`, in squared 8-bit units, say how far the
    painting's version of a colour may be from this one. `priors` weigh the labels where the neighbours give no hint.
    """

    colours: Codes
    entries: Codes
    variances: Reals
    priors: Reals

    def without_unseen(self) -> "Endmembers":
        """With no prior for a label but that of the pixels that have it."""
        return replace(self, priors=np.zeros_like(self.priors), variances=np.zeros_like(self.variances))

    def favouring(self, labels: Ints) -> "Endmembers":
        """With every other label made as unlikely as a further colour."""
        is_favoured = np.isin(np.arange(len(self.priors)), labels)
        return replace(self, priors=np.where(is_favoured, self.priors, self.priors * FURTHER_COLOUR_PRIOR))

    def refit(self, labels: Ints, observed: Reals) -> "Endmembers":
        """Move each colour towards the mean of the [RGB, pixel] colours with its label, by two sigmas at most."""
        counts = np.bincount(labels, minlength=len(self.colours)) + PRIOR_PIXELS
        sums = np.array([np.bincount(labels, np.rint(plane), len(counts)) for plane in observed])
        means = (sums + PRIOR_PIXELS * self.colours.T.astype(int)) / counts
        reach = 2 * np.sqrt(self.variances)
        colours = as_bytes(means.clip(self.colours.T - reach, self.colours.T + reach).T)
        return replace(self, colours=colours, variances=(self.variances * PRIOR_PIXELS / counts).astype(np.float32))


def find_endmembers(colours: Codes, exact: Codes, texture: Texture, key: Key) -> tuple[Endmembers, Ints]:
    """The colours of the flat patches, and the key colours that no patch stands for.

    Also returns the confident labels, [y, x]: those of flat pixels and exact key colours, with NO_LABEL elsewhere.
    """
    centres, labels = _cluster_flat_pixels(texture, key)
    nearest = key.closest(centres)
    entries = key.nearest(centres)
    is_stock = entries != key.owners[nearest]  # and so no attempt at that key colour
    offsets = squared_lengths(centres.astype(np.float64) - key.colours[nearest])
    is_exact = (exact != NO_ENTRY) & (labels == NO_LABEL)
    codes, inverse = np.unique(packed(colours[is_exact]), return_inverse=True)
    exact_rows = key.closest(unpacked(codes))

    # A patch that is close to a key colour stands for it. Of several, the first and commonest does.
    label_of = np.full(len(key.colours), NO_LABEL)
    tolerance = 2 * CLUSTER_RADIUS_8BIT if texture.grain else ROUNDING_8BIT
    same = np.flatnonzero((offsets <= tolerance**2) & ~is_stock)[::-1]
    label_of[nearest[same]] = same

    # The other key colours follow as far as there is room: those in use, then the main ones, then the further ones.
    is_used = np.isin(np.arange(len(key.colours)), exact_rows)
    is_main = np.append(True, key.owners[1:] != key.owners[:-1])
    ranked = np.lexsort((~is_main, ~is_used))
    rest = ranked[label_of[ranked] == NO_LABEL][: MAX_KEY_COLOURS + len(exact_rows)]
    label_of[rest] = len(centres) + np.arange(len(rest))
    labels[is_exact] = label_of[exact_rows][inverse]

    # A painter who missed the key with the broad paints has missed it by as much with the thin ones.
    sizes = np.bincount(labels.ravel() + 1, minlength=len(centres) + 1)[1 : len(centres) + 1]
    weighted = offsets.repeat(np.sqrt(sizes).astype(int) * ~is_stock)
    offset = np.median(weighted) if len(weighted) else 0
    variance = offset / 3 if offset > ROUNDING_8BIT else 0  # in each of the three channels
    priors = np.where(is_main, np.where(key.is_object[key.owners], OBJECT_PRIOR, 1), FURTHER_COLOUR_PRIOR)
    endmembers = Endmembers(
        np.vstack([centres, key.colours[rest]]),
        np.append(entries, key.owners[rest]),
        np.repeat([0, variance], [len(centres), len(rest)]).astype(np.float32),
        np.append(np.ones(len(centres)), priors[rest]).astype(np.float32),
    )
    return endmembers, labels


def add_stroke_colours(endmembers: Endmembers, labels: Ints, mixed: Codes, key: Key) -> Endmembers:
    """With the commonest `mixed` rows of RGB that lie between no colours in use: strokes too thin to be flat."""
    common = commonest_colours(mixed)[0][:MAX_STROKE_COLOURS]
    others = np.vstack([endmembers.colours[np.unique(labels[labels != NO_LABEL])], common]).astype(np.float64)
    common = common[[not _lies_between(colour, others[(others != colour).any(axis=1)], 0.1) for colour in common]]
    return Endmembers(
        np.vstack([endmembers.colours, common]),
        np.append(endmembers.entries, key.nearest(common)),
        np.pad(endmembers.variances, (0, len(common))),
        np.pad(endmembers.priors, (0, len(common)), constant_values=1),
    )


def _cluster_flat_pixels(texture: Texture, key: Key) -> tuple[Codes, Ints]:
    """Mean shift from the commonest colour on. Returns the centres, and each flat pixel's cluster as [y, x].

    A shade that is nearer to the key colour of another entry stays apart. The steps of a gentle fade make no cluster.
    """
    step = 4 if texture.grain > 2 else 1
    rounded = texture.smooth[texture.flat] // step * step + step // 2
    codes, inverse, counts = np.unique(packed(rounded), return_inverse=True, return_counts=True)
    shades = unpacked(codes).astype(np.float64)
    nearest = key.closest(unpacked(codes))
    entries = key.nearest(unpacked(codes))
    off_key = np.sqrt(squared_lengths(shades - key.colours[nearest]))
    radius = CLUSTER_RADIUS_8BIT + 2 * texture.grain
    clusters = np.full(len(codes), NO_LABEL)
    left = counts.copy()
    centres = np.empty((0, 3))
    for _ in range(2 * MAX_PATCH_COLOURS):
        if len(centres) == MAX_PATCH_COLOURS or not left.any():
            break
        seed = int(left.argmax())
        centre = shades[seed]
        alike = (left > 0) & (entries == entries[seed])
        for _ in range(2 if texture.grain else 0):
            members = alike & (squared_lengths(shades - centre) <= radius**2)
            centre = np.rint(left[members] @ shades[members] / left[members].sum())
        distances = np.sqrt(squared_lengths(shades - centre))
        members = (left > 0) & (distances <= radius) & (alike | (distances < off_key))
        members[seed] = True
        # A fade spreads its pixels evenly over the colours on its way, and a patch piles them up.
        is_peak = 2 * counts[distances <= radius / 2].sum() > counts[distances <= 2 * radius].sum()
        if is_peak or not _lies_between(centre, centres, radius):
            clusters[members] = len(centres)
            centres = np.vstack([centres, centre])
        left[members] = 0
    labels = np.full(texture.flat.shape, NO_LABEL, np.int16)
    labels[texture.flat] = clusters[inverse]
    return as_bytes(centres), labels


def _lies_between(colour: Floats, others: Floats, tolerance: float) -> bool:
    """Whether the way from one of the others to another is hardly longer through this colour."""
    distances = np.sqrt(squared_lengths(others - colour))
    apart = np.sqrt(squared_lengths(others[:, None] - others))
    return bool(((distances[:, None] + distances < apart + tolerance) & (apart > distances[:, None])).any())
