"""For every rule, a map that breaks it and its mended twin. The manual's pictures of the rules are made from these."""

import pkgutil
from importlib import import_module

CASES = {
    rule: case
    for module in pkgutil.iter_modules(__path__)
    for rule, case in getattr(import_module(f"{__name__}.{module.name}"), "CASES", {}).items()
}
