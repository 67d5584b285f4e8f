"""The open plane, in a system's own unit of length."""

from collections.abc import Callable, Collection
from math import floor, hypot
from typing import Annotated, Any, Generic, Protocol, TypeVar

from msgspec import Meta, Struct

FARTHEST = 1_000_000
Coordinate = Annotated[float, Meta(ge=-FARTHEST, le=FARTHEST)]


class Located(Protocol):
    @property
    def x(self) -> float: ...
    @property
    def y(self) -> float: ...


L = TypeVar("L", bound=Located)


class Point(Struct, frozen=True, array_like=True, gc=False):
    x: Coordinate
    y: Coordinate


class Place(Struct, frozen=True, forbid_unknown_fields=True):
    """A landmark that orders can name, with the grade of cover that it gives to whoever reaches it."""

    name: Annotated[str, Meta(min_length=1, max_length=60)]
    x: Coordinate
    y: Coordinate
    cover: Annotated[int, Meta(ge=0, le=4)] = 0


def distance(one: Located, other: Located) -> float:
    """To a tenth, as it is printed, so that «100 m» is never out of a range of 100."""
    return floor(hypot(one.x - other.x, one.y - other.y) * 10.0 + 0.5) / 10


class Occupied(Generic[L]):
    """The spots of those of the `others` who `count`. A walk asks about one or two, so they are never listed."""

    def __init__(self, others: Collection[L], counts: Callable[[L], bool]) -> None:
        self._others, self._counts = others, counts

    def __contains__(self, spot: Any) -> bool:
        x, y = spot.x, spot.y
        for other in self._others:  # noqa: SIM110 - twice as fast as a generator
            if other.x == x and other.y == y and self._counts(other):
                return True
        return False


def towards(start: Located, goal: Located, most: float, *, short_by: float = 0) -> Point:
    """Where a walk of at most `most` ends, if it stops `short_by` before the goal."""
    whole = hypot(goal.x - start.x, goal.y - start.y)
    step = min(most, whole - short_by)
    return _along(start, goal, step / whole) if step > 0 else Point(start.x, start.y)


def away_from(start: Located, threat: Located, length: float) -> Point:
    whole = hypot(threat.x - start.x, threat.y - start.y)
    return _along(start, threat, -length / whole) if whole else Point(_bounded(start.x - length), start.y)


def _along(start: Located, goal: Located, share: float) -> Point:
    return Point(_bounded(start.x + (goal.x - start.x) * share), _bounded(start.y + (goal.y - start.y) * share))


def _bounded(value: float) -> float:
    return max(-FARTHEST, min(FARTHEST, round(value * 100) / 100))


def nearest_approach(start: Located, end: Located, other: Located) -> Point:
    """The point of a straight walk that is nearest to `other`."""
    dx, dy = end.x - start.x, end.y - start.y
    share = ((other.x - start.x) * dx + (other.y - start.y) * dy) / ((dx * dx + dy * dy) or 1)
    return _along(start, end, max(0, min(1, share)))
