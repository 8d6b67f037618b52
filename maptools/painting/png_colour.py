"""The colour space that a PNG's chunks declare, as an ICC profile, so that it is handled like an embedded one."""

import struct
from collections.abc import Callable, Sequence
from typing import IO, Any

import numpy as np
from PIL import PngImagePlugin

from maptools.grid.arrays import Floats

# Chromaticities are the x and y of white, red, green and blue, as in a cHRM chunk. The codes are those of ITU-T H.273.
_PRIMARIES = {
    1: (0.3127, 0.3290, 0.640, 0.330, 0.300, 0.600, 0.150, 0.060),  # BT.709 and sRGB
    5: (0.3127, 0.3290, 0.640, 0.330, 0.290, 0.600, 0.150, 0.060),  # BT.601, 625 lines
    6: (0.3127, 0.3290, 0.630, 0.340, 0.310, 0.595, 0.155, 0.070),  # BT.601, 525 lines
    9: (0.3127, 0.3290, 0.708, 0.292, 0.170, 0.797, 0.131, 0.046),  # BT.2020
    11: (0.314, 0.351, 0.680, 0.320, 0.265, 0.690, 0.150, 0.060),  # DCI-P3
    12: (0.3127, 0.3290, 0.680, 0.320, 0.265, 0.690, 0.150, 0.060),  # Display P3
}
_TO_LINEAR: dict[int, Callable[[Floats], Floats]] = {
    **dict.fromkeys((1, 6, 14, 15), lambda v: np.where(v < 0.081, v / 4.5, ((v + 0.099) / 1.099) ** (1 / 0.45))),
    4: lambda v: v**2.2,
    5: lambda v: v**2.8,
    8: lambda v: v,
    13: lambda v: np.where(v <= 0.04045, v / 12.92, ((v + 0.055) / 1.055) ** 2.4),
}
_SRGB_PRIMARIES = 1
_SRGB_TRANSFER = 13
_SRGB_GAMMA = 1 / 2.2  # what writers of sRGB put in gAMA for old decoders
_SAME_WITHIN = 0.005
_BYTE_VALUES = np.arange(256.0)
_D50 = np.array([0.9642, 1, 0.8249])
_BRADFORD = np.array([[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]])


def png_profile(file: IO[bytes], info: dict[Any, Any]) -> bytes | None:
    """The profile of a PNG that Pillow opened with this `info`, or None for sRGB.

    The first that is understood counts, in the specification's order: cICP, iCCP, sRGB, then cHRM with gAMA.
    """
    match tuple(_read_cicp(file)):
        case (primaries, transfer, 0, full_range) if primaries in _PRIMARIES and transfer in _TO_LINEAR:
            if (primaries, transfer, full_range) == (_SRGB_PRIMARIES, _SRGB_TRANSFER, 1):
                return None
            encoded = _BYTE_VALUES / 255 if full_range else ((_BYTE_VALUES - 16) / 219).clip(0, 1)
            return _build_profile(_PRIMARIES[primaries], _TO_LINEAR[transfer](encoded))
    if info.get("icc_profile") or "srgb" in info:
        return info.get("icc_profile") or None
    gamma = info.get("gamma") or _SRGB_GAMMA
    chromaticities = info.get("chromaticity", ())
    if len(chromaticities) != 8 or np.allclose(chromaticities, _PRIMARIES[_SRGB_PRIMARIES], atol=_SAME_WITHIN):
        chromaticities = _PRIMARIES[_SRGB_PRIMARIES]
    if abs(gamma - _SRGB_GAMMA) > _SAME_WITHIN:
        return _build_profile(chromaticities, (_BYTE_VALUES / 255) ** (1 / gamma))
    if chromaticities != _PRIMARIES[_SRGB_PRIMARIES]:
        return _build_profile(chromaticities, _TO_LINEAR[_SRGB_TRANSFER](_BYTE_VALUES / 255))
    return None


def _read_cicp(file: IO[bytes]) -> bytes:
    """The data of the cICP chunk, which Pillow skips. It must come before the pixels."""
    file.seek(8)
    chunks = PngImagePlugin.ChunkStream(file)
    while True:
        name, start, length = chunks.read()
        if name in (b"cICP", b"IDAT", b"IEND"):
            return file.read(4) if (name, length) == (b"cICP", 4) else b""
        file.seek(start + length + 4)


def _build_profile(chromaticities: Sequence[float], linear: Floats) -> bytes | None:
    """An ICC version 2 matrix profile with the `linear` light of each 8-bit value. None if the primaries are absurd."""
    x, y = np.reshape(chromaticities, (4, 2)).T
    primaries = np.array([x, y, 1 - x - y])[:, 1:]
    if y[0] <= 0 or abs(np.linalg.det(primaries)) < 1e-3:
        return None
    white = np.array([x[0], y[0], 1 - x[0] - y[0]]) / y[0]
    adaptation = np.linalg.solve(_BRADFORD, (_BRADFORD @ _D50 / (_BRADFORD @ white))[:, None] * _BRADFORD)
    colorants = (adaptation @ (primaries * np.linalg.solve(primaries, white))).T
    if not (abs(colorants) < 10).all():
        return None

    def numbers(xyz: Floats) -> bytes:
        return np.rint(xyz * 65536).astype(">i4").tobytes()

    curve = b"curv" + struct.pack(">4xI", len(linear)) + np.rint(linear * 65535).astype(">u2").tobytes()
    tags = {
        b"desc": b"desc" + struct.pack(">4xI4s80x", 4, b"PNG"),
        b"cprt": b"text" + bytes(8),
        b"wtpt": b"XYZ " + bytes(4) + numbers(_D50),
    }
    for channel, xyz in zip((b"r", b"g", b"b"), colorants, strict=True):
        tags |= {channel + b"XYZ": b"XYZ " + bytes(4) + numbers(xyz), channel + b"TRC": curve}
    table = struct.pack(">I", len(tags))
    offset = 128 + 4 + 12 * len(tags)
    for name, data in tags.items():
        table += struct.pack(">4sII", name, offset, len(data))
        offset += len(data)
    header = struct.pack(">I4xI12s12x4s28x12s48x", offset, 0x02100000, b"mntrRGB XYZ ", b"acsp", numbers(_D50))
    return header + table + b"".join(tags.values())
