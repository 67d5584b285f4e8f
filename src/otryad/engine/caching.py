"""A bounded cache for functions of types."""

from collections.abc import Callable
from functools import lru_cache
from operator import itemgetter
from typing import Any, TypeVar, cast

from msgspec import Struct

F = TypeVar("F", bound=Callable[..., object])
REMEMBERED = 512
"""Each definition of a GM's has types of its own, and the workshop builds one at every pause in typing."""


def cached(function: F) -> F:
    """Keeps the function's signature, which `lru_cache` hides from the type checker."""
    return cast(F, lru_cache(REMEMBERED)(function))


def picker(kind: type[Struct], fields: tuple[str, ...]) -> Callable[[tuple[Any, ...]], tuple[Any, ...]]:
    """Takes these fields out of a struct's `astuple` for a key, which is twice as quick as reading them by name."""
    return itemgetter(*map(kind.__struct_fields__.index, fields))
