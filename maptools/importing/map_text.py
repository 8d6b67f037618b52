"""The text of an imported map's file, laid out and commented for a person to edit."""

from collections.abc import Collection
from dataclasses import replace

from msgspec import json

from maptools.project.map_file import MapSource, encode_map_file
from maptools.textfiles import floats_to_ints

LISTS = ("starts", "objects", "units", "zones")


def map_file_text(source: MapSource, lowered: Collection[str]) -> bytes:
    """`lowered` are the rules that are notes because the original breaks them."""
    options = source.options
    head = encode_map_file(replace(source, options=options.updated(**dict.fromkeys(("severities", *LISTS)))))
    lines = []
    if options.severities:
        lines += ["", "[severities]"]
        for rule, severity in options.severities.items():
            lines.append(f'{rule} = "{severity}"' + ("  # the original breaks this rule" if rule in lowered else ""))
    for name in LISTS:
        last_heading = ""
        for entry in getattr(options, name) or ():
            is_owned = "type" in entry and "player" in entry
            heading = f"# {name.title()}" + (f": player {entry['player']}" if is_owned else "")
            if heading != last_heading:
                lines += ["", heading]
            last_heading = heading
            lines += ["", f"[[{name}]]", *(f"{key} = {_toml(value)}" for key, value in entry.items())]
    return head + "".join(f"{line}\n" for line in lines).encode()


def _toml(value: object) -> str:
    """JSON spells numbers, lists and text as TOML does, but for the one control character that it does not escape."""
    return json.format(json.encode(floats_to_ints(value)), indent=0).decode().replace("\x7f", r"\u007f")
