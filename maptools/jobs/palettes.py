"""Writing the colour key for paint programs, and drafting one from a painting."""

from pathlib import Path

import numpy as np

from maptools import bundled
from maptools.errors import InputError, error_context
from maptools.painting.draft_palette import draft_palette
from maptools.painting.image import read_picture
from maptools.painting.key import PIN_TOLERANCE
from maptools.painting.oklab import oklab
from maptools.painting.palette import Palette
from maptools.render.swatch import Chip, draw_swatches
from maptools.storage.atomic import relative_link, write_files
from maptools.storage.ownership import require_replaceable
from maptools.storage.signatures import is_signed, sign_png, sign_text
from maptools.textfiles import require_file
from maptools.wording import one_line, plural

PAINT_NET_MAX_COLOURS = 96
MAX_CLOSE_PAIRS = 8


def write_key(palette: Palette, path: Path, *, force: bool = False) -> None:
    """Write each entry's main colour, in the format that the file's suffix names."""
    encode = {".png": _encode_swatches, ".gpl": _encode_gimp, ".txt": _encode_paint_net}.get(path.suffix.lower())
    if encode is None:
        raise InputError(
            f"{path}: the name must end in .png (swatches), .gpl (GIMP, Krita, Aseprite) or .txt (Paint.NET)"
        )
    require_replaceable(path, is_signed, inputs=palette.inputs, force=force)
    write_files({path: encode(palette)})


def draft_key(painting: Path, base: Palette, path: Path | None = None, *, force: bool = False) -> str:
    """A palette of the painting's own colours on top of `base`, as TOML, which is also written if there is a `path`."""
    if path:
        if path.suffix.lower() != ".toml":
            raise InputError(f"{path}: --from drafts a palette, so the name must end in .toml")
        require_replaceable(path, is_signed, inputs=[painting, *base.inputs], force=force)
    with error_context(painting):
        require_file(painting)
        text = draft_palette(read_picture(painting), base, _extends_name(path.parent if path else Path(), base))
    if path:
        write_files({path: sign_text(text, "#")})
    return text


def describe_close_colours(palette: Palette) -> str:
    """A remark on the entries that soft paint may confuse, nearest first; empty if there are none."""
    entries = palette.paintable
    places = oklab(np.array([entry.colours[0] for entry in entries], np.uint8))
    apart = np.linalg.norm(places[:, None] - places, axis=-1)
    pairs = sorted(np.argwhere(np.triu(apart < PIN_TOLERANCE, 1)).tolist(), key=lambda pair: apart[*pair])
    listed = [f"{entries[one].name} and {entries[other].name}" for one, other in pairs[:MAX_CLOSE_PAIRS]]
    more = len(pairs) - len(listed)
    if more:
        listed.append(plural(more, "more pair"))
    advice = "Change one colour of each pair, or use a hard pencil."
    return f"Too alike for a soft brush or a JPEG: {'; '.join(listed)}. {advice}" if listed else ""


def _extends_name(folder: Path, palette: Palette) -> str:
    """What a palette in `folder` must write to extend this one."""
    file = palette.files[0].resolve()
    return palette.name if bundled.holds(file) else relative_link(file, folder)


def _encode_swatches(palette: Palette) -> bytes:
    chips = [Chip(entry.colours[0], entry.name, entry.meaning) for entry in palette.paintable]
    return sign_png(draw_swatches(f"maptools colour key: {_title(palette)}", chips))


def _encode_gimp(palette: Palette) -> bytes:
    rows = ["{:3} {:3} {:3}\t{}\n".format(*entry.colours[0], one_line(entry.name)) for entry in palette.paintable]
    return sign_text(f"GIMP Palette\nName: maptools {_title(palette)}\nColumns: 7\n#\n{''.join(rows)}", "#")


def _encode_paint_net(palette: Palette) -> bytes:
    if len(palette.paintable) > PAINT_NET_MAX_COLOURS:
        raise InputError(f"Paint.NET holds {PAINT_NET_MAX_COLOURS} colours, and {palette.name} has more")
    rows = [f"; {one_line(entry.name)}\nFF{bytes(entry.colours[0]).hex().upper()}\n" for entry in palette.paintable]
    return sign_text(f"; Paint.NET palette: maptools {_title(palette)}\n{''.join(rows)}", ";")


def _title(palette: Palette) -> str:
    """The names of the game and of the palette, less whichever is the default."""
    names = [palette.game.title] if palette.game.files else []
    if palette.name != "default" or not names:
        names.append(palette.name)
    return one_line(", ".join(names))
