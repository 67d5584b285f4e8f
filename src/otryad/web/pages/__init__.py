"""The desk's pages. A module here is mounted by naming any of three lists.

ROUTES are behind the GM's key. OPEN_ROUTES are not, and bring their own guards. TABS join a game's menu.
"""

import pkgutil
from importlib import import_module
from typing import Any, Literal


def gather(name: Literal["ROUTES", "OPEN_ROUTES", "TABS"]) -> list[Any]:
    modules = (import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__))
    return [each for module in modules for each in getattr(module, name, ())]
