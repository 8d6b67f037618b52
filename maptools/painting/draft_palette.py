"""A first palette for a painting that was made in other colours than the key's."""

import json

import numpy as np
from scipy.spatial.distance import cdist

from maptools.colours import Rgb, hex_colour
from maptools.errors import InputError
from maptools.grid.arrays import Codes, Floats
from maptools.painting.colour_groups import BLANK, group_colours
from maptools.painting.flat_colours import flat_colours
from maptools.painting.image import Picture
from maptools.painting.key import PIN_TOLERANCE, key_of
from maptools.painting.oklab import oklab
from maptools.painting.palette import Kind, Palette
from maptools.painting.pixels import OPAQUE_FROM_ALPHA, commonest_first
from maptools.painting.profiles import apply_profile


def draft_palette(picture: Picture, base: Palette, extends: str) -> str:
    """TOML that adds each of the painting's own colours to the entry of `base` that it is read as now."""
    key = key_of(base)
    colours, shares = _own_colours(apply_profile(picture.pixels, picture.profile, key))
    if not len(colours):
        raise InputError("the image has no opaque, flat colour to draft a palette from")
    comments: dict[int, dict[Rgb, str]] = {}
    for (red, green, blue), share, owner, distance in zip(
        colours.tolist(), shares, key.nearest(colours).tolist(), key.distances(colours), strict=True
    ):
        doubt = "; far from the key, so check this one" if distance > PIN_TOLERANCE else ""
        comments.setdefault(owner, {})[red, green, blue] = f"{100 * share:.3g}%{doubt}"
    lines = [
        "# Each colour of the painting, with its share of the picture, under what it is read as now.",
        "# Move a colour to another entry, or to a new one, to change what it means.",
        "# An entry replaces the one that it extends, so it starts with the key's own colours.",
        f"extends = {_quote(extends)}",
    ]
    for kind in Kind:
        used = [index for index in sorted(comments) if base.entries[index].kind is kind]
        if used:
            lines += ["", f"[{kind}s]"]
        for index in used:
            entry = base.entries[index]
            listed = dict.fromkeys(entry.colours, "key") | comments[index]
            lines.append(f"{entry.name if entry.name.isascii() and entry.name.isalnum() else _quote(entry.name)} = [")
            lines += [f'    "{hex_colour(colour)}",  # {comment}' for colour, comment in listed.items()]
            lines.append("]")
    return "\n".join(lines) + "\n"


def _own_colours(pixels: Codes) -> tuple[Codes, Floats]:
    """The groups that `import` finds, commonest first, and then any dots that are too small to be one."""
    colours, shares = flat_colours(pixels)
    groups = group_colours(pixels)
    if groups.is_flat or not len(colours):
        return colours, shares
    listed = [
        group for group in commonest_first(groups.shares) if group != BLANK or pixels[..., 3].min() >= OPAQUE_FROM_ALPHA
    ]
    is_dot = cdist(oklab(colours), oklab(groups.colours[listed])).min(axis=1, initial=np.inf) > PIN_TOLERANCE
    return np.vstack([groups.colours[listed], colours[is_dot]]), np.append(groups.shares[listed], shares[is_dot])


def _quote(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
