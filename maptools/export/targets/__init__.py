"""One module an engine. Each has a `TARGET`, and is found by being here."""

import pkgutil
from importlib import import_module

from maptools.export.bundle import Target


def find_targets() -> dict[str, Target]:
    targets = [import_module(f"{__name__}.{module.name}").TARGET for module in pkgutil.iter_modules(__path__)]
    return {target.name: target for target in targets}
