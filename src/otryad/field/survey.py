"""A map read with a system's terrain: what can be seen, what gives cover, and where one can walk.

Everything takes positions and works on their squares. Lengths and budgets are in the system's units.
"""

from collections.abc import Container, Mapping
from functools import lru_cache
from math import atan2, floor, hypot, pi
from typing import NamedTuple, Protocol

from otryad.field.ground import BLANK, FACINGS, Cover, Ground
from otryad.field.paths import HALVES, Paths
from otryad.field.plane import Located, Point
from otryad.field.sight import OPAQUE, Sight, line


class Surface(Protocol):
    """What geometry needs of a kind of terrain. `engine.maps.Terrain` explains the fields."""

    @property
    def cost(self) -> int: ...
    @property
    def blocks_after(self) -> int: ...
    @property
    def cover(self) -> int: ...
    @property
    def obstacle(self) -> int: ...


class _Numbers(NamedTuple):
    cost: int = 1
    blocks_after: int = 0
    cover: int = 0
    obstacle: int = 0


class Walk(NamedTuple):
    """`path` runs from the first square to the last, both included. `cost` is how much of the budget it took."""

    path: tuple[Point, ...]
    cost: float
    arrived: bool

    @property
    def end(self) -> Point:
        return self.path[-1]


class Survey:
    """Get one from `survey`, which shares it, and what it has worked out, among all battles on the same map."""

    def __init__(self, ground: Ground, numbers: tuple[_Numbers, ...], climb: int) -> None:
        self.ground = ground
        self._width, self._height, self._side = ground.width, ground.height, ground.square
        self._signs = "".join(ground.rows)
        self._ids = dict(ground.legend)
        by_sign = {sign: each for (sign, _id), each in zip(ground.legend, numbers, strict=True)}
        self._numbers = [by_sign[sign] for sign in self._signs]
        self._levels = [int(digit) for digit in "".join(ground.heights) or "0" * len(self._signs)]
        covers = dict(ground.cover_legend)
        self._covers = [covers.get(sign) for sign in "".join(ground.covers) or BLANK * len(self._signs)]
        screens = [-(-OPAQUE // each.blocks_after) if each.blocks_after else 0 for each in self._numbers]
        self._sight = Sight(self._width, screens, self._levels)
        self._paths = Paths(self._width, [each.cost for each in self._numbers], self._levels, climb)

    def terrain(self, where: Located) -> str:
        return self._ids[self._signs[self._index(where)]]

    def level(self, where: Located) -> int:
        return self._levels[self._index(where)]

    def passable(self, where: Located) -> bool:
        return self._numbers[self._index(where)].cost > 0

    def sees(self, one: Located, other: Located) -> bool:
        """Whether a sight line joins two squares. It is the same from either end."""
        return self._sight.is_clear(self._index(one), self._index(other))

    def adjacent(self, one: Located, other: Located) -> bool:
        """In the same square or in neighbouring ones, with no walls meeting between them."""
        (column, row), (other_column, other_row) = self.ground.locate(one), self.ground.locate(other)
        return abs(column - other_column) <= 1 and abs(row - other_row) <= 1 and self.sees(one, other)

    def between(self, one: Located, other: Located) -> list[Point]:
        """The squares on the sight line, from `one` to `other` and without either."""
        return [self._point(index) for index in line(self._width, self._index(one), self._index(other))]

    def cover(self, target: Located, shooter: Located) -> int:
        """The best grade of the target's own square, and of a low obstacle next to him on the line of fire."""
        here, there = self._index(target), self._index(shooter)
        grade = self._numbers[here].cover
        if (placed := self._covers[here]) and self._faces(placed, here, there):
            grade = max(grade, placed.grade)
        beside = next(iter(line(self._width, here, there, 1)), None)
        return grade if beside is None else max(grade, self._numbers[beside].obstacle)

    def shelter(self, where: Located) -> int:
        """The best cover that a square has from any direction."""
        here = self._index(where)
        placed = self._covers[here]
        beside = (self._numbers[index].obstacle for index in self._paths.around(here))
        return max(self._numbers[here].cover, placed.grade if placed else 0, *beside)

    def walk(
        self, start: Located, goal: Located, budget: float, *, short_by: float = 0, taken: Container[Point] = ()
    ) -> Walk:
        """Follow the cheapest path to the goal, or as near to it as one can get, as far as the budget goes.

        The walk has arrived once it sees the goal within `short_by`. It passes through `taken` squares, but stops
        before them rather than in them: list only units that the walker knows of.
        """
        last, limit = self._index(goal), budget / self._side * HALVES + 1e-9
        steps: list[tuple[Point, int, bool]] = []
        for index, cost in self._paths.cheapest(self._index(start), last):
            if steps and cost > limit:
                break
            point = self._point(index)
            there = index == last or (self._apart(index, last) <= short_by and self._sight.is_clear(index, last))
            steps.append((point, cost, there))
            if there and (len(steps) == 1 or point not in taken):
                break
        while len(steps) > 1 and steps[-1][0] in taken:
            steps.pop()
        _end, cost, arrived = steps[-1]
        return Walk(tuple(step[0] for step in steps), cost * self._side / HALVES, arrived)

    def reach(self, start: Located, budget: float) -> Mapping[Point, float]:
        """Every square within a budget, with its cost, the cheapest first."""
        within = self._paths.within(self._index(start), floor(budget / self._side * HALVES + 1e-9))
        return {self._point(index): cost * self._side / HALVES for index, cost in within}

    def free_near(self, where: Located, taken: Container[Point] = ()) -> Point:
        """The nearest passable square that is not taken; on a full map, just the nearest square."""
        here = self._index(where)
        free = (self._point(index) for index in self._paths.outwards(here) if self._numbers[index].cost)
        return next((point for point in free if point not in taken), self._point(here))

    def _index(self, where: Located) -> int:
        column, row = floor(where.x / self._side + 0.5), floor(where.y / self._side + 0.5)
        if not (0 <= column < self._width and 0 <= row < self._height):
            column, row = self.ground.locate(where)
        return row * self._width + column

    def _point(self, index: int) -> Point:
        return Point(index % self._width * self._side, index // self._width * self._side)

    def _offset(self, start: int, end: int) -> tuple[int, int]:
        return end % self._width - start % self._width, end // self._width - start // self._width

    def _apart(self, one: int, other: int) -> float:
        return hypot(*self._offset(one, other)) * self._side

    def _faces(self, cover: Cover, here: int, there: int) -> bool:
        """Each facing takes in the two points of the compass beside it: 135° in all."""
        if not cover.facing:
            return True
        east, south = self._offset(here, there)
        bearing = round(atan2(east, -south) / (pi / 4))
        return here != there and any((FACINGS.index(side) - bearing) % 8 in (7, 0, 1) for side in cover.facing)


_latest: list[tuple[Ground, Mapping[str, Surface], int, Survey]] = []


def survey(ground: Ground, terrain: Mapping[str, Surface], *, climb: int = 0) -> Survey:
    """`climb` is the extra cost of each level gained. Terrain that the system does not list counts as open."""
    # Rules ask thousands of times a round with the very same objects, which never change.
    for known_ground, known_terrain, known_climb, found in _latest:
        if known_ground is ground and known_terrain is terrain and known_climb == climb:
            return found
    surfaces = (terrain.get(key) or _Numbers() for _sign, key in ground.legend)
    found = _survey(ground, tuple(_Numbers(s.cost, s.blocks_after, s.cover, s.obstacle) for s in surfaces), climb)
    _latest[:] = [(ground, terrain, climb, found)]
    return found


_survey = lru_cache(maxsize=4)(Survey)
