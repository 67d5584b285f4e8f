"""`functools.cache` for functions of types."""

from collections.abc import Callable
from functools import cache
from typing import TypeVar, cast

F = TypeVar("F", bound=Callable[..., object])


def cached(function: F) -> F:
    """Keeps the function's signature, which `cache` hides from the type checker."""
    return cast(F, cache(function))
