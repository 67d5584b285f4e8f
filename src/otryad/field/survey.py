"""A map read with a system's terrain: what can be seen, what gives cover, and where one can walk.

Everything takes positions and works on their squares. Lengths and budgets are in the system's units.
"""

from collections.abc import Callable, Container, Iterable, Mapping
from functools import cache, lru_cache, wraps
from math import atan2, floor, hypot, pi
from types import MethodType
from typing import Any, NamedTuple, Protocol, TypeVar, TypeVarTuple

from otryad.field.ground import BLANK, FACINGS, Cover, Ground
from otryad.field.paths import HALVES, Paths
from otryad.field.plane import L, Located, Point
from otryad.field.sight import OPAQUE, Sight, line

PAIRS_KEPT = 4_000_000
"""For so many pairs of squares, at a byte each, a survey keeps the sight lines; and as many for cover."""
_BLOCKED, _CLEAR = 1, 2
_ANSWERS_KEPT = 2048
Args = TypeVarTuple("Args")
R = TypeVar("R")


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


def short_of(path: tuple[Point, ...], taken: Container[Point]) -> tuple[Point, ...]:
    """A path may cross taken squares, but ends before them."""
    while len(path) > 1 and path[-1] in taken:
        path = path[:-1]
    return path


class _Pairs:
    """A small number for each pair of squares, worked out when it is first wanted. 0 stands for «not yet».

    The rules' busiest loops read `rows` themselves, which is three times as quick as a call to a cache.
    """

    def __init__(self, squares: int, find: Callable[[int, int], int]) -> None:
        self._find, self._blank, self._filled = find, bytearray(squares), 0
        self.rows = [self._blank] * squares

    def find(self, one: int, other: int) -> int:
        if (row := self.rows[one]) is self._blank:
            self._filled += len(row)
            if self._filled > PAIRS_KEPT:
                self.rows[:], self._filled = [self._blank] * len(row), 0
            row = self.rows[one] = bytearray(len(row))
        found = row[other] = self._find(one, other)
        return found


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
        # What a centre's coordinates add to a square's number. Units stand on centres, so that is seldom worked out.
        self._columns = {n * self._side: n for n in range(self._width)}
        self._rows = {n * self._side: n * self._width for n in range(self._height)}
        # A forecast asks the same few things millions of times.
        self._point, self._shelter = cache(self._find_point), cache(self._find_shelter)
        self._lines = _Pairs(len(self._signs), lambda *ends: _CLEAR if self._sight.is_clear(*ends) else _BLOCKED)
        self._grades = _Pairs(len(self._signs), lambda *ends: 1 + self._find_cover(*ends))
        self.memos: dict[object, Callable[..., Any]] = {}
        self._steps, self._reach = lru_cache(2048)(self._find_steps), lru_cache(512)(self._find_reach)

    def terrain(self, where: Located) -> str:
        return self._ids[self._signs[self._index(where)]]

    def level(self, where: Located) -> int:
        return self._levels[self._index(where)]

    def passable(self, where: Located) -> bool:
        return self._numbers[self._index(where)].cost > 0

    def sees(self, one: Located, other: Located) -> bool:
        """Whether a sight line joins two squares. It is the same from either end."""
        here, there, lines = self._index(one), self._index(other), self._lines
        return (lines.rows[here][there] or lines.find(here, there)) == _CLEAR

    def any_sees(self, watchers: Iterable[Located], where: Located) -> bool:
        here, lines = self._index(where), self._lines
        for each in watchers:
            there = self._index(each)
            if (lines.rows[here][there] or lines.find(here, there)) == _CLEAR:
                return True
        return False

    def seen_from(self, where: Located, others: Iterable[L]) -> list[L]:
        here, lines, seen = self._index(where), self._lines, []
        for each in others:
            there = self._index(each)
            if (lines.rows[here][there] or lines.find(here, there)) == _CLEAR:
                seen.append(each)
        return seen

    def adjacent(self, one: Located, other: Located) -> bool:
        """In the same square or in neighbouring ones, with no walls meeting between them."""
        east, south = self._offset(self._index(one), self._index(other))
        return -1 <= east <= 1 and -1 <= south <= 1 and self.sees(one, other)

    def between(self, one: Located, other: Located) -> list[Point]:
        """The squares on the sight line, from `one` to `other` and without either."""
        return [self._point(index) for index in line(self._width, self._index(one), self._index(other))]

    def cover(self, target: Located, shooter: Located) -> int:
        """The best grade of the target's own square, and of a low obstacle next to him on the line of fire."""
        here, there, grades = self._index(target), self._index(shooter), self._grades
        return (grades.rows[here][there] or grades.find(here, there)) - 1

    def _find_cover(self, here: int, there: int) -> int:
        grade = self._numbers[here].cover
        if (placed := self._covers[here]) and self._faces(placed, here, there):
            grade = max(grade, placed.grade)
        beside = next(iter(line(self._width, here, there, 1)), None)
        return grade if beside is None else max(grade, self._numbers[beside].obstacle)

    def shelter(self, where: Located) -> int:
        """The best cover that a square has from any direction."""
        return self._shelter(self._index(where))

    def _find_shelter(self, here: int) -> int:
        placed = self._covers[here]
        beside = (self._numbers[index].obstacle for index in self._paths.ring(here, 1))
        return max(self._numbers[here].cover, placed.grade if placed else 0, *beside)

    def walk(
        self, start: Located, goal: Located, budget: float, *, short_by: float = 0, taken: Container[Point] = ()
    ) -> Walk:
        """Follow the cheapest path to the goal, or as near to it as one can get, as far as the budget goes.

        The walk has arrived once it sees the goal within `short_by`. It passes through `taken` squares, but stops
        before them rather than in them: list only units that the walker knows of.
        """
        usual, path, costs, arrivals = self._steps(self._index(start), self._index(goal), budget, short_by)
        if not taken or usual.path[-1] not in taken:
            return usual
        end = next((step for step in arrivals if not step or path[step] not in taken), len(path) - 1)
        path = short_of(path[: end + 1], taken)
        return Walk(path, costs[len(path) - 1], len(path) - 1 in arrivals)

    def _find_steps(
        self, start: int, last: int, budget: float, short_by: float
    ) -> tuple[Walk, tuple[Point, ...], list[float], list[int]]:
        """The walk if nobody is in the way; and all the squares within the budget, their costs, and the numbers of
        those where he has arrived."""
        limit = max(0, budget / self._side * HALVES) + 1e-9
        steps = [step for step in self._paths.cheapest(start, last) if step[1] <= limit]
        arrivals = [
            number
            for number, (index, _cost) in enumerate(steps)
            if index == last or (self._apart(index, last) <= short_by and self._sight.is_clear(index, last))
        ]
        costs = [cost * self._side / HALVES for _index, cost in steps]
        path, end = tuple(self._point(index) for index, _cost in steps), arrivals[0] if arrivals else len(steps) - 1
        return Walk(path[: end + 1], costs[end], bool(arrivals)), path, costs, arrivals

    def reach(self, start: Located, budget: float) -> Mapping[Point, float]:
        """Every square within a budget, with its cost, the cheapest first."""
        return self._reach(self._index(start), floor(budget / self._side * HALVES + 1e-9))

    def _find_reach(self, start: int, halves: int) -> Mapping[Point, float]:
        return {self._point(index): cost * self._side / HALVES for index, cost in self._paths.within(start, halves)}

    def free_near(self, where: Located, taken: Container[Point] = ()) -> Point:
        """The nearest passable square that is not taken; on a full map, just the nearest square."""
        here = self._index(where)
        free = (self._point(index) for index in self._paths.outwards(here) if self._numbers[index].cost)
        return next((point for point in free if point not in taken), self._point(here))

    def _index(self, where: Located) -> int:
        try:
            return self._columns[where.x] + self._rows[where.y]
        except KeyError:
            column, row = self.ground.locate(where)
            return row * self._width + column

    def _find_point(self, index: int) -> Point:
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


def kept_with_survey(function: Callable[[Survey, *Args], R]) -> Callable[[Survey, *Args], R]:
    """Caches a function of a map. An ordinary cache would keep alive every version of a map that is being edited."""

    def recall(field: Survey, *args: *Args) -> R:
        if (memo := field.memos.get(function)) is None:
            memo = field.memos[function] = lru_cache(_ANSWERS_KEPT)(MethodType(function, field))
        answer: R = memo(*args)
        return answer

    return wraps(function)(recall)


class Mappable(Protocol):
    @property
    def ground(self) -> Ground | None: ...
    @property
    def catalogue(self) -> object: ...


M = TypeVar("M", bound=Mappable)


def while_map_stands(mapped: Callable[[M], Survey | None]) -> Callable[[M], Survey | None]:
    """Keeps the survey of the latest battle's map and catalogue, since nearly every rule asks for it."""
    latest: tuple[object, object, Survey | None] = None, None, None

    def recall(battle: M) -> Survey | None:
        nonlocal latest
        ground, catalogue, field = latest
        if battle.ground is not ground or battle.catalogue is not catalogue:
            latest = battle.ground, battle.catalogue, (field := mapped(battle))
        return field

    return wraps(mapped)(recall)


_latest: list[tuple[Ground, Mapping[str, Surface], int, Survey]] = []


def survey(ground: Ground, terrain: Mapping[str, Surface], climb: int = 0) -> Survey:
    """`climb` is the extra cost of each level gained. Terrain that the system does not list counts as open."""
    # Rules ask thousands of times a round with the very same objects, which never change.
    for known_ground, known_terrain, known_climb, found in _latest:
        if known_ground is ground and known_terrain is terrain and known_climb == climb:
            return found
    found = _survey(ground, _numbers(ground, terrain), climb)
    _latest[:] = [(ground, terrain, climb, found)]
    return found


def _numbers(ground: Ground, terrain: Mapping[str, Surface]) -> tuple[_Numbers, ...]:
    surfaces = (terrain.get(key) or _Numbers() for _sign, key in ground.legend)
    return tuple(_Numbers(s.cost, s.blocks_after, s.cover, s.obstacle) for s in surfaces)


_survey = lru_cache(maxsize=4)(Survey)
