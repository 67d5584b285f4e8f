"""The doctrine's pursuit of objectives: a system's own orders, bent to what the side knows of the mission."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from math import inf
from typing import Any

from msgspec.structs import replace

from otryad.engine.mission.objectives import Edge, Goal, Objective, State
from otryad.engine.mission.scope import NEIGHBOURING, centre, exits, is_at, is_there, members
from otryad.engine.state import AnyBattle, Order, Unit, Whereabouts
from otryad.engine.system import AnySystem
from otryad.field.ground import Ground
from otryad.field.plane import Point, distance, towards
from otryad.field.survey import Survey, kept_with_survey, survey

_ERRANDS = (Goal.REACH, Goal.HOLD, Goal.LEAVE)
_MARKING, _MARKED_BY = (Goal.DESTROY,), (Goal.PROTECT, *_ERRANDS)
"""The goals that make marks of those whom they name: a side's own, and its enemy's."""
_WAYS_TRIED, _SENT_TO_CONTEST = 12, 2
_SQUARES_ROUND = 4
"""Of a wider place, only the middle is made for."""


def pursue(system: AnySystem, view: AnyBattle, units: Sequence[Any]) -> Iterable[Any]:
    """The doctrine's orders for some units of a side."""
    if not (view.objectives and units):
        return system.doctrine.orders(view, units)
    return _Plan(system, view, units).orders()


class _Plan:
    def __init__(self, system: AnySystem, view: AnyBattle, units: Sequence[Unit]) -> None:
        self.system, self.view, self.units, side = system, view, {unit.id: unit for unit in units}, units[0].side
        self.own: list[Objective] = []
        self.theirs: list[Objective] = []
        self.about: dict[str, set[str]] = {}
        self.marks: set[str] = set()
        self.wards: set[str] = set()
        for each in view.objectives:
            if each.state is State.OPEN and not each.waived and (each.side == side or not each.optional):
                self._heed(each, is_own=each.side == side)
        self.able = [unit for unit in view.units.values() if unit.can_act]
        self.foes = [unit for unit in self.able if unit.side != side]
        if self.marks:
            self.marks &= {foe.id for foe in self.foes}
        if self.wards and self.wards.issuperset([unit.id for unit in self.able if unit.side == side]):
            self.wards = set()  # Somebody has to fight.

    def _heed(self, objective: Objective, *, is_own: bool) -> None:
        (self.own if is_own else self.theirs).append(objective)
        about = self.about[objective.id] = {unit.id for unit in members(self.view, objective)}
        if not objective.names_units:
            return
        if objective.goal in (_MARKING if is_own else _MARKED_BY):
            self.marks |= about
        elif objective.goal is (Goal.PROTECT if is_own else Goal.DESTROY) and not objective.optional:
            self.wards |= about

    @cached_property
    def claimed(self) -> set[Point]:
        return {Point(unit.x, unit.y) for unit in self.able}

    def orders(self) -> Iterator[Order]:
        aimed = self._aimed_at_marks()
        is_settled = len(aimed) == len(self.units) and all(order.target in self.marks for order in aimed.values())
        usual = aimed.values() if is_settled else self.system.doctrine.orders(self.view, list(self.units.values()))
        for order in list(usual):
            if (unit := self.units.get(order.unit)) is None:
                yield order
                continue
            other = aimed.get(unit.id)
            yield self._bent(unit, other if other and self._is_better(other, order) else order)

    def _is_better(self, aimed: Order, usual: Order) -> bool:
        """An attack on a mark; or a move on one, if there is nobody else to attack or no time for it."""
        if aimed.target in self.marks:
            return True
        is_pressed = any(each.goal is Goal.DESTROY and each.deadline and not each.optional for each in self.own)
        return aimed.towards in self.marks and (is_pressed or not usual.target)

    def _aimed_at_marks(self) -> dict[str, Order]:
        """What each would do if the marks were the only enemies, beside those who are upon them."""
        if not self.marks or len(self.marks) == len(self.foes):
            return {}
        close = NEIGHBOURING * (self.view.ground.square if self.view.ground else self.system.maps.square)
        ignored = {
            foe.id: replace(foe, whereabouts=Whereabouts.LEFT)
            for foe in self.foes
            if foe.id not in self.marks and all(distance(foe, unit) > close for unit in self.units.values())
        }
        narrowed = replace(self.view, units=self.view.units | ignored)
        return {order.unit: order for order in self.system.doctrine.orders(narrowed, list(self.units.values()))}

    def _bent(self, unit: Unit, order: Order) -> Order:
        if errand := self._errand(unit) or self._threat(unit, order):
            if not is_there(self.view, errand, unit):
                return self._go(unit, self._spot(unit, errand), order)
            return order if order.target and order.to and is_there(self.view, errand, order.to) else self._stay(order)
        if unit.id in self.wards:
            return order if order.target and order.to else self._stay(order)
        if order.target or self.marks:
            return order
        is_on_defence = any(_is_waiting_game(each) for each in self.own)
        if is_on_defence and not any(each.goal is Goal.DESTROY for each in self.own):
            return self._stay(order)
        if self.foes and not (order.to or order.towards or unit.hidden) and any(map(_is_waiting_game, self.theirs)):
            foe = min(self.foes, key=lambda foe: distance(unit, foe))
            return self._go(unit, Point(foe.x, foe.y), order)
        return order

    def _errand(self, unit: Unit) -> Objective | None:
        """What is required before what is not, his own before his side's, the nearest first, and the way out last."""
        errands = [each for each in self.own if each.goal in _ERRANDS and unit.id in self.about[each.id]]
        if not errands:
            return None
        if any(not each.optional and each.goal in (Goal.REACH, Goal.HOLD, Goal.DESTROY) for each in self.own):
            errands = [each for each in errands if each.goal is not Goal.LEAVE and not each.optional]

        def rank(errand: Objective) -> tuple[bool, bool, float]:
            return errand.optional, not errand.names_units, distance(unit, centre(self.view, errand) or unit)

        return min(errands, key=rank, default=None)

    def _threat(self, unit: Unit, order: Order) -> Objective | None:
        """A place that the enemy is holding; or, for one with nobody to fight, a place that he is making for."""
        if unit.id in self.wards or unit.is_lurking:
            return None
        for each in [each for each in self.theirs if each.goal in (Goal.REACH, Goal.HOLD)]:
            if (not order.target and (each.held or not self.foes)) or (each.held and self._is_nearest(unit, each)):
                return each
        return None

    def _is_nearest(self, unit: Unit, objective: Objective) -> bool:
        """A couple are enough to break a hold, while the rest keep up their fire."""
        middle = centre(self.view, objective) or unit
        comrades = (other for other in self.view.units.values() if other.side == unit.side and other.holds_field)
        return sum(distance(other, middle) < distance(unit, middle) for other in comrades) < _SENT_TO_CONTEST

    def _go(self, unit: Unit, goal: Point | None, order: Order) -> Order:
        bent: Order = self.system.doctrine.go_to(self.view, unit, goal, order) if goal else order
        return bent

    def _stay(self, order: Order) -> Order:
        bent: Order = self.system.doctrine.go_to(self.view, self.units[order.unit], None, order)
        return bent

    def _spot(self, unit: Unit, errand: Objective) -> Point | None:
        """A place of his own there, which he can get to: in cover if there is some, and then the nearest."""
        ground, middle = self.view.ground, centre(self.view, errand)
        if ground is None:
            return middle and towards(unit, middle, inf, short_by=errand.within / 2)
        land = survey(ground, self.system.maps.terrain(self.view))
        squares = _squares(land, middle, errand.edge, errand.within)
        free = [square for square in squares if square not in self.claimed]
        holds = errand.goal is Goal.HOLD
        free.sort(key=lambda square: (holds and -land.shelter(square), distance(unit, square)))
        spot = next((square for square in free[:_WAYS_TRIED] if land.walk(unit, square, inf).arrived), None)
        if spot:
            self.claimed.add(spot)
        return spot or middle


def _is_waiting_game(objective: Objective) -> bool:
    return objective.goal in (Goal.SURVIVE, Goal.PROTECT) and bool(objective.rounds) and not objective.optional


@kept_with_survey
def _squares(land: Survey, middle: Point | None, edge: Edge | None, within: float) -> list[Point]:
    """Those of an objective's on which one can stand."""
    squares = _around(land.ground, middle) if middle else _along(land.ground, edge or Edge.ANY)
    return [each for each in squares if land.passable(each) and is_at(land.ground, edge or middle, within, each)]


def _around(ground: Ground, middle: Point) -> Iterator[Point]:
    column, row = ground.locate(middle)
    for down in range(max(0, row - _SQUARES_ROUND), min(ground.height, row + _SQUARES_ROUND + 1)):
        for across in range(max(0, column - _SQUARES_ROUND), min(ground.width, column + _SQUARES_ROUND + 1)):
            yield ground.centre(across, down)


def _along(ground: Ground, edge: Edge) -> Iterable[Point]:
    diagonal = (ground.centre(step, step) for step in range(max(ground.width, ground.height)))
    return dict.fromkeys(square for start in diagonal for square in exits(ground, edge, start))
