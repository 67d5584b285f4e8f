"""Keeping tokens and labels off one another."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from otryad.report.picture.svg import XY, polar

_BUCKET = 48
_MOST_RINGS = 4


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, centre: XY, width: float, height: float) -> "Box":
        return cls(centre[0] - width / 2, centre[1] - height / 2, centre[0] + width / 2, centre[1] + height / 2)

    @property
    def centre(self) -> XY:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def meets(self, other: "Box") -> bool:
        return (
            self.left < other.right and other.left < self.right and self.top < other.bottom and other.top < self.bottom
        )

    def nearest_to(self, point: XY) -> XY:
        return max(self.left, min(self.right, point[0])), max(self.top, min(self.bottom, point[1]))


class Room:
    """The field, with what has been put on it so far."""

    def __init__(self, width: float, height: float) -> None:
        self._width, self._height = width, height
        self._buckets: dict[tuple[int, int], list[Box]] = defaultdict(list)

    def take(self, box: Box) -> None:
        for bucket in _buckets(box):
            self._buckets[bucket].append(box)

    def is_free(self, box: Box) -> bool:
        inside = box.left >= 0 and box.top >= 0 and box.right <= self._width and box.bottom <= self._height
        return inside and not any(
            box.meets(other) for bucket in _buckets(box) for other in self._buckets.get(bucket, ())
        )

    def seat_all(self, wanted: Sequence[XY], size: float, keep_clear: Iterable[XY] = ()) -> list[XY]:
        """Spots for tokens. All that fit where they belong go first, so that none is pushed off by a displaced one.

        Nor does a displaced one stand on a point to `keep_clear`.
        """
        fitting = [self._claim(spot, size) for spot in wanted]
        for point in keep_clear:
            self.take(Box.around(point, size / 4, size / 4))
        return [spot if fits else self._aside(spot, size) for spot, fits in zip(wanted, fitting, strict=True)]

    def _claim(self, spot: XY, size: float) -> bool:
        box = Box.around(spot, size, size)
        if free := self.is_free(box):
            self.take(box)
        return free

    def _aside(self, wanted: XY, size: float) -> XY:
        """The nearest free spot. In a great crowd the token stays where it is."""
        around = (
            polar(wanted, ring * size * 1.25, (n + 1) * math.tau / (8 * ring))
            for ring in range(1, _MOST_RINGS + 1)
            for n in range(8 * ring)
        )
        return next((spot for spot in around if self._claim(spot, size)), wanted)

    def label(self, centre: XY, gap: float, width: float, height: float, *, lines: "Room") -> Box | None:
        """A free box `gap` away from a point, if there is one; off the `lines`, if there is a choice."""
        ways = ((0, 1), (1, 0), (-1, 0), (0, -1), (0.75, 0.75), (-0.75, 0.75), (0.75, -0.75), (-0.75, -0.75))
        boxes = [
            Box.around(
                (centre[0] + x * gap + _sign(x) * width / 2, centre[1] + y * gap + _sign(y) * height / 2), width, height
            )
            for x, y in ways
        ]
        free = [box for box in boxes if self.is_free(box)]
        if not free:
            return None
        best = next((box for box in free if lines.is_free(box)), free[0])
        self.take(best)
        return best


def _sign(value: float) -> int:
    return (value > 0) - (value < 0)


def _buckets(box: Box) -> Iterator[tuple[int, int]]:
    for x in range(math.floor(box.left / _BUCKET), math.floor(box.right / _BUCKET) + 1):
        for y in range(math.floor(box.top / _BUCKET), math.floor(box.bottom / _BUCKET) + 1):
            yield x, y
