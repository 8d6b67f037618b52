"""Binary glTF 2.0: a JSON document of nodes, meshes and materials, and one buffer of their arrays."""

import struct
from collections import defaultdict
from typing import Any

import numpy as np
from msgspec import json
from numpy.typing import NDArray

from maptools.colours import Rgb
from maptools.painting.oklab import LINEAR

Json = dict[str, Any]
_FLOAT = 5126
_UINT32 = 5125
_VERTICES = 34962
_INDICES = 34963
_LINEAR = 9729
_TRILINEAR = 9987
_CLAMP = 33071


def linear_rgba(colour: Rgb, opacity: float = 1) -> list[float]:
    """A material's factors are linear, where a picture's colours are sRGB."""
    return [*(round(float(LINEAR[channel]), 5) for channel in colour), opacity]


class Glb:
    """Each method adds something, and returns what the document refers to it by."""

    def __init__(self) -> None:
        self._lists: defaultdict[str, list[Json]] = defaultdict(list)
        self._buffer = bytearray()

    def add(self, kind: str, entry: Json) -> int:
        self._lists[kind].append(entry)
        return len(self._lists[kind]) - 1

    def add_material(self, name: str, roughness: float = 1, *, translucent: bool = False, **base_colour: Any) -> int:
        pbr = {**base_colour, "metallicFactor": 0, "roughnessFactor": roughness}
        blend = {"alphaMode": "BLEND"} if translucent else {}
        return self.add("materials", {"name": name, "pbrMetallicRoughness": pbr, **blend})

    def add_texture(self, jpeg: bytes) -> Json:
        image = self.add("images", {"bufferView": self._add_view(jpeg), "mimeType": "image/jpeg"})
        sampler = self.add(
            "samplers", {"magFilter": _LINEAR, "minFilter": _TRILINEAR, "wrapS": _CLAMP, "wrapT": _CLAMP}
        )
        return {"index": self.add("textures", {"source": image, "sampler": sampler})}

    def add_primitive(self, material: int, triangles: NDArray[Any] | None = None, **attributes: NDArray[Any]) -> Json:
        """Attributes are [vertex, component]. With no `triangles`, every three vertices are one."""
        accessors = {name: self._add_attribute(values.astype("<f4")) for name, values in attributes.items()}
        primitive: Json = {"attributes": accessors, "material": material}
        if triangles is not None:
            view = self._add_view(triangles.astype("<u4").tobytes(), target=_INDICES)
            accessor = {"bufferView": view, "componentType": _UINT32, "count": triangles.size, "type": "SCALAR"}
            primitive["indices"] = self.add("accessors", accessor)
        return primitive

    def encode(self, asset: Json, scene: Json) -> bytes:
        document = {"asset": asset | {"version": "2.0"}, "scene": 0, "scenes": [scene], **self._lists}
        text = json.encode(document | {"buffers": [{"byteLength": len(self._buffer)}]})
        text += b" " * (-len(text) % 4)
        header = struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(self._buffer), len(text), b"JSON")
        return b"".join([header, text, struct.pack("<I4s", len(self._buffer), b"BIN\0"), self._buffer])

    def _add_attribute(self, values: NDArray[np.float32]) -> int:
        view = self._add_view(values.tobytes(), target=_VERTICES)
        shape = {"componentType": _FLOAT, "count": len(values), "type": f"VEC{values.shape[1]}"}
        bounds = {
            "min": [float(column.min()) for column in values.T],
            "max": [float(column.max()) for column in values.T],
        }
        return self.add("accessors", {"bufferView": view, **shape, **bounds})

    def _add_view(self, data: bytes, **fields: int) -> int:
        view = self.add(
            "bufferViews", {"buffer": 0, "byteOffset": len(self._buffer), "byteLength": len(data), **fields}
        )
        self._buffer += data + bytes(-len(data) % 4)
        return view
