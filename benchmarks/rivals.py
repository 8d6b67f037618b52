"""Our two inner loops against the libraries that do nearly the same."""

import timeit
from collections.abc import Callable, Iterator

import numpy as np
import tcod.path
from PIL import Image
from scipy.cluster.vq import vq
from skimage.graph import MCP_Geometric

from benchmarks import maps
from maptools.grid.travel import TravelGraph
from maptools.painting.key import Key
from maptools.painting.oklab import oklab
from maptools.painting.palette import load_palette
from tests.kit import picture_of, sheet_of


def compared() -> Iterator[tuple[str, str, str]]:
    yield "Job", "Rival", "Its time over ours"
    for what, image in (("clean", picture_of(maps.river(2048))), ("grainy", maps.grainy(2048, 256))):
        yield from _ratios(f"nearest key colour, {image.width}\u00d7{image.height} {what} pixels", *_matchers(image))
    yield from _ratios("a distance field, 512²", *_searchers())


def _ratios(
    job: str, ours: Callable[[], object], rivals: dict[str, Callable[[], object]]
) -> Iterator[tuple[str, str, str]]:
    own = min(timeit.repeat(ours, number=1, repeat=5))
    for name, rival in rivals.items():
        yield job, name, f"{min(timeit.repeat(rival, number=1, repeat=5)) / own:.2g}"


def _matchers(image: Image.Image) -> tuple[Callable[[], object], dict[str, Callable[[], object]]]:
    palette, pixels = load_palette(), np.asarray(image.convert("RGBA"))
    colours, holder = Key(palette).colours, Image.new("P", (1, 1))
    converted = oklab(rows := pixels[..., :3].reshape(-1, 3))
    holder.putpalette(colours.tobytes())
    return lambda: Key(palette).nearest(pixels), {
        "`scipy.cluster.vq`, with the conversion to Oklab": lambda: vq(oklab(rows), oklab(colours)),
        "`scipy.cluster.vq`, given Oklab": lambda: vq(converted, oklab(colours)),
        "Pillow's `quantize`, inexact and in RGB": lambda: image.quantize(palette=holder, dither=Image.Dither.NONE),
    }


def _searchers() -> tuple[Callable[[], object], dict[str, Callable[[], object]]]:
    sheet = sheet_of(maps.river(512), mirror="rot180")
    open_cells, (x, y) = sheet.drivable, sheet.cells_under(sheet.starts[0])[0]

    def with_tcod() -> None:
        distance = tcod.path.maxarray(open_cells.shape)
        distance[y, x] = 0
        tcod.path.dijkstra2d(distance, open_cells.astype(np.int8), 1000, 1414, out=distance)

    return lambda: TravelGraph(open_cells).search([(x, y)]), {
        "scikit-image's `MCP_Geometric`, which cuts corners": lambda: MCP_Geometric(
            np.where(open_cells, 1.0, -1.0)
        ).find_costs([(y, x)]),
        "tcod's Dijkstra, which cuts corners": with_tcod,
    }
