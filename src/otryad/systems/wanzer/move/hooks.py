"""The moments at which a skill can step in, and the four kinds of skill. The rules fire hooks and name no skill."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Generic, ParamSpec, TypeAlias, TypeVar

from otryad.engine.tables.tally import Tally
from otryad.systems.wanzer.model import Action, Armour, Hit, Machine, Mount, Operation, Weapon
from otryad.systems.wanzer.model.exchange import PARTIAL_AT
from otryad.systems.wanzer.move.attempt import Attempt, Blow, Outcome

P = ParamSpec("P")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., object])
Condition: TypeAlias = Callable[[Attempt], bool]


def _always(attempt: Attempt) -> bool:
    return True


class Hook(Generic[P, R]):
    """As a decorator, it gives the function to the skill of the same name; `of` gives one to any other skill."""

    def __init__(self) -> None:
        self._handlers: dict[str, Callable[P, R]] = {}

    def __call__(self, handler: Callable[P, R]) -> Callable[P, R]:
        return self.of(handler.__name__)(handler)

    def __contains__(self, skill: str) -> bool:
        return skill in self._handlers

    def among(self, skills: Iterable[str]) -> list[str]:
        return list(filter(self._handlers.__contains__, skills))

    def of(self, skill: str) -> Callable[[Callable[P, R]], Callable[P, R]]:
        return lambda handler: self._handlers.setdefault(skill, handler)

    def fire(self, skills: Sequence[str], /, *args: P.args, **kwargs: P.kwargs) -> list[R]:
        results = []
        for skill in skills:
            if skill in self._handlers:
                results.append(self._handlers[skill](*args, **kwargs))
        return results


# In the order in which they fire. A handler that asks a question must do so before it changes anything.
capacity: Hook[[Tally], None] = Hook()
steadies: Hook[[Machine], bool] = Hook()
wield: Hook[[Attempt, Weapon], Weapon] = Hook()
loads_at_once: Hook[[Attempt, Mount], bool] = Hook()
fires_point_blank: Hook[[Attempt], bool] = Hook()
plan: Hook[[Attempt], None] = Hook()
roll_mod: Hook[[Attempt, Tally], None] = Hook()
outcome: Hook[[Attempt, Outcome], None] = Hook()
dealt: Hook[[Attempt, Hit], None] = Hook()
after_move: Hook[[Attempt], None] = Hook()
before_hit: Hook[[Blow], None] = Hook()
own_armour: Hook[[Hit, Machine, Armour], None] = Hook()
foes_armour: Hook[[Hit, Armour], None] = Hook()
after_hit: Hook[[Blow], None] = Hook()
after_hurt: Hook[[Blow], None] = Hook()


@dataclass(frozen=True)
class Skill:
    """A skill is passive, declared with a move, a rider on a total of at least `at`, or a reaction to a blow.

    It is for some `moves`, or for any, and only `when` their circumstances are right. One that `combines` leaves
    room for another in the same move. Only with one that `triumphs` is 13 or more better than a success.
    """

    passive: bool = False
    moves: tuple[Action, ...] | None = None
    when: Condition = _always
    at: int | None = None
    reacts: Callable[[Blow], bool] = lambda blow: False
    combines: bool = False
    is_declared: bool = False
    triumphs: bool = False

    def suits(self, action: Action) -> bool:
        return self.moves is None or action in self.moves

    def fits(self, attempt: Attempt) -> bool:
        return self.suits(attempt.order.action) and self.when(attempt)


SKILLS: dict[str, Skill] = {}
NEEDED_FOR: dict[Action, str] = {}
"""The moves that only a skill allows. Making one is using that skill."""
_HOUSE_SKILL = Skill(is_declared=True)


def skill(key: str) -> Skill:
    """A skill that the GM has added to the catalogue costs its combo like any other, and he says what it does."""
    return SKILLS.get(key, _HOUSE_SKILL)


def _register(made: Skill) -> Callable[[F], F]:
    def register(handler: F) -> F:
        SKILLS[handler.__name__] = made
        return handler

    return register


passive = _register(Skill(passive=True))


def declared(
    *moves: Action, when: Condition = _always, combines: bool = False, triumphs: bool = False
) -> Callable[[F], F]:
    """It changes the roll, the targets or the weapons, so it is named with the move."""
    return _register(Skill(moves=moves, when=when, combines=combines, is_declared=True, triumphs=triumphs))


def rider(*moves: Action, when: Condition = _always, at: int = PARTIAL_AT, triumphs: bool = False) -> Callable[[F], F]:
    """It changes only the result, so it is offered after the roll, and costs nothing unless it is used."""
    return _register(Skill(moves=moves, when=when, at=at, triumphs=triumphs))


def reaction(when: Callable[[Blow], bool]) -> Callable[[F], F]:
    return _register(Skill(moves=(), reacts=when))


def grants(key: str, *moves: Action) -> None:
    SKILLS[key] = Skill(moves=moves)
    NEEDED_FOR.update(dict.fromkeys(moves, key))


def passives(battle: Operation, machine: Machine) -> tuple[str, ...]:
    """Those at work in battle. Under the house rule, one must be switched on each combat round."""
    if not (machine.skills or machine.slotted or machine.used_skills):
        return ()
    return _passive_among(machine.used_skills if battle.switches.passives_cost_combo else machine.known_skills)


@lru_cache(maxsize=1024)
def _passive_among(skills: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(key for key in skills if skill(key).passive)


@lru_cache(maxsize=1024)
def suiting(skills: tuple[str, ...], action: Action, with_passives: bool = False) -> tuple[str, ...]:
    """Those that could be named with such a move: to declare, or to ride on its result."""
    return tuple(
        key
        for key in skills
        if (each := skill(key)).is_declared or each.at is not None or (with_passives and each.passive)
        if each.suits(action)
    )


@lru_cache(maxsize=1024)
def riders_among(skills: tuple[str, ...], action: Action, total: int) -> tuple[str, ...]:
    """Those that could ride on such a move with this total."""
    return tuple(
        key for key in skills if (at := skill(key).at) is not None and total >= at and skill(key).suits(action)
    )


@lru_cache(maxsize=1024)
def arming(skills: tuple[str, ...], slotted: tuple[str, ...]) -> tuple[str, ...]:
    """Those that make a weapon of something, and leave room for another skill."""
    return tuple(key for key in dict.fromkeys(skills + slotted) if key in wield and skill(key).combines)


def combo_left(machine: Machine) -> int:
    left = machine.combo - len(machine.used_skills)
    return left if left > 0 else 0


def is_steady(battle: Operation, machine: Machine) -> bool:
    return machine.steady or any(steadies.fire(passives(battle, machine), machine))


def in_play(attempt: Attempt) -> list[str]:
    return [*attempt.skills, *passives(attempt.battle, attempt.unit)]
