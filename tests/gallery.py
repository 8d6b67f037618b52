"""The example maps, each with the words of its one command."""

import tomllib

from tests.kit import ROOT

COMMANDS = {
    name: ["build", f"examples/{entry['blueprint']}", *entry["options"], "-o", f"out/{name}.json"]
    for name, entry in tomllib.loads((ROOT / "examples" / "gallery.toml").read_text(encoding="utf-8")).items()
}
