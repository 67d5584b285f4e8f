"""Sight lines between squares, which are numbered row by row."""

from collections.abc import Sequence

OPAQUE = 2520
"""How much screening stops sight. Every depth from 1 to 10 squares divides it."""


def line(width: int, start: int, end: int, most: int | None = None) -> list[int]:
    """The squares between two, or the first `most` of them. Both directions give the same squares."""
    steps, major, minor, drift = _slope(width, min(start, end), max(start, end))
    order = range(1, steps) if start < end else range(steps - 1, 0, -1)
    return [min(start, end) + n * major + (2 * n * drift + steps) // (2 * steps) * minor for n in order[:most]]


def _slope(width: int, first: int, last: int) -> tuple[int, int, int, int]:
    """The number of steps, the stride of each, the stride of a sidestep, and the number of sidesteps."""
    east, south = last % width - first % width, last // width - first // width
    sideways = 1 if east > 0 else -1
    return (abs(east), sideways, width, south) if abs(east) >= south else (south, width, sideways, abs(east))


class Sight:
    """Sight is stopped by enough screening, by ground higher than both ends, and by two walls that meet at a corner."""

    def __init__(self, width: int, screens: Sequence[int], levels: Sequence[int]) -> None:
        self._width, self._screens, self._levels = width, screens, levels

    def is_clear(self, one: int, other: int) -> bool:
        """Walks the squares of `line` without listing them, since most long lines are stopped early."""
        here, last = (one, other) if one < other else (other, one)
        screens, levels = self._screens, self._levels
        steps, major, minor, drift = _slope(self._width, here, last)
        eye, screened, error = max(levels[here], levels[last]), 0, steps
        for _step in range(steps):
            error += 2 * drift
            if error >= 2 * steps:
                if screens[here + major] == OPAQUE == screens[here + minor]:
                    return False
                error -= 2 * steps
                here += minor
            here += major
            screened += screens[here]
            if screened >= OPAQUE or levels[here] > eye:
                return here == last
        return True
