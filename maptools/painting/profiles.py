"""Colour management: a painting's ICC profile is applied only if its stored values are not the ones meant."""

import io
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from maptools.grid.arrays import Codes, Floats
from maptools.painting.key import Key
from maptools.painting.pixels import OPAQUE_FROM_ALPHA, Packed, commonest_colours, packed, strips, thinned

if TYPE_CHECKING:
    from PIL.ImageCms import ImageCmsTransform

TRIAL_PIXELS_A_SIDE = 128
CLEARLY_NEARER = 0.8  # as a ratio of mean distances from the key
OTHER_CURVE_FROM_8BIT = 16  # a profile that moves mid grey this far, as a linear one does, is no accident
_ROUNDINGS = np.indices((3, 3, 3)).reshape(3, -1).T - 1


def in_srgb(image: Image.Image, profile: bytes) -> Image.Image | None:
    """The image converted from its ICC profile to sRGB. None if the profile is damaged or is for another mode."""
    transform = _transform(profile, image.mode)
    return transform.apply(image) if transform else None


def is_profile_meant(pixels: Codes, profile: bytes, key: Key) -> bool:
    """Whether converting RGBA pixels to sRGB brings them clearly nearer to the key.

    Under a tone curve far from sRGB's, it is enough that it does not take them clearly further from the key.
    """
    trial = thinned(pixels, TRIAL_PIXELS_A_SIDE)
    stored, counts = commonest_colours(trial[trial[..., 3] >= OPAQUE_FROM_ALPHA])
    distances = key.distances(stored)
    shown = in_srgb(Image.fromarray(stored[None]), profile) if distances.any() else None
    if shown is None:
        return False

    def total(distances: Floats) -> int:  # in whole numbers, whose sum is the same on every machine
        return int(np.rint(distances * 1e6).astype(np.int64) @ counts)

    before = total(distances)
    after = total(key.distances(np.asarray(shown)[0]))
    grey = np.asarray(in_srgb(Image.new("RGB", (1, 1), (128, 128, 128)), profile), int)
    has_other_curve = abs(grey - 128).max() >= OTHER_CURVE_FROM_8BIT
    return bool(after < (before / CLEARLY_NEARER if has_other_curve else before * CLEARLY_NEARER))


def apply_profile(pixels: Codes, profile: bytes | None, key: Key) -> Codes:
    """RGBA pixels converted to sRGB if their profile is meant, and else the same array."""
    if not (profile and is_profile_meant(pixels, profile, key)):
        return pixels
    sources, targets = _key_as_stored(profile, key)
    result = pixels.copy()
    for rows in strips(pixels.shape):
        colours = np.array(in_srgb(Image.fromarray(pixels[rows, :, :3]), profile))
        codes = packed(pixels[rows])
        places = sources[:-1].searchsorted(codes)
        exact = sources[places] == codes
        colours[exact] = targets[places[exact]]
        result[rows, :, :3] = colours
    return result


def from_srgb(pixels: Codes, profile: bytes) -> Codes:
    """[y, x, RGB or RGBA] as a file with this profile stores them. They stay as they are if it has no inverse."""
    stored = pixels.copy()
    transform = _transform(profile, "RGB", backward=True)
    if transform:
        stored[..., :3] = np.asarray(transform.apply(Image.fromarray(pixels[..., :3])))
    return stored


def _key_as_stored(profile: bytes, key: Key) -> tuple[Packed, Codes]:
    """The sorted values that an export makes of key colours, rounded either way, and the key colour of each."""
    exported = from_srgb(key.colours[None], profile)[0]
    by_error = _ROUNDINGS[np.abs(_ROUNDINGS).sum(axis=1).argsort(kind="stable")]
    codes, first = np.unique(packed((by_error[:, None] + exported).clip(0, 255).astype(np.uint8)), return_index=True)
    return codes, key.colours[first % len(key.colours)]


@lru_cache(maxsize=4)
def _transform(profile: bytes, mode: str, *, backward: bool = False) -> "ImageCmsTransform | None":
    from PIL import ImageCms

    try:
        theirs = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        srgb = ImageCms.createProfile("sRGB")
        source, target = (srgb, theirs) if backward else (theirs, srgb)
        # The optimised tables are coarse in dark colours, and differ between builds of the library.
        return ImageCms.buildTransform(source, target, mode, "RGB", flags=ImageCms.Flags.NOOPTIMIZE)
    except (OSError, ImageCms.PyCMSError):
        return None
