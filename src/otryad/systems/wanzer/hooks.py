"""The moments at which a skill can step in, and the four kinds of skill. The rules fire hooks and name no skill."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic, ParamSpec, TypeVar

from otryad.engine.tally import Tally
from otryad.systems.wanzer.battle import Operation
from otryad.systems.wanzer.exchange import PARTIAL_AT, Hit, Weapon
from otryad.systems.wanzer.machine import Machine
from otryad.systems.wanzer.orders import Action
from otryad.systems.wanzer.terms import Mount

if TYPE_CHECKING:
    from otryad.systems.wanzer.armour import Armour
    from otryad.systems.wanzer.attempt import Attempt, Blow, Outcome

P = ParamSpec("P")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., object])


class Hook(Generic[P, R]):
    """As a decorator, it gives the function to the skill of the same name; `of` gives one to any other skill."""

    def __init__(self) -> None:
        self._handlers: dict[str, Callable[P, R]] = {}

    def __call__(self, handler: Callable[P, R]) -> Callable[P, R]:
        return self.of(handler.__name__)(handler)

    def __contains__(self, skill: str) -> bool:
        return skill in self._handlers

    def of(self, skill: str) -> Callable[[Callable[P, R]], Callable[P, R]]:
        return lambda handler: self._handlers.setdefault(skill, handler)

    def fire(self, skills: Iterable[str], /, *args: P.args, **kwargs: P.kwargs) -> list[R]:
        return [self._handlers[skill](*args, **kwargs) for skill in skills if skill in self._handlers]


# In the order in which they fire. A handler that asks a question must do so before it changes anything.
capacity: Hook[[Tally], None] = Hook()
steadies: Hook[[Machine], bool] = Hook()
wield: "Hook[[Attempt, Weapon], Weapon]" = Hook()
loads_at_once: "Hook[[Attempt, Mount], bool]" = Hook()
fires_point_blank: "Hook[[Attempt], bool]" = Hook()
plan: "Hook[[Attempt], None]" = Hook()
roll_mod: "Hook[[Attempt, Tally], None]" = Hook()
outcome: "Hook[[Attempt, Outcome], None]" = Hook()
dealt: "Hook[[Attempt, Hit], None]" = Hook()
after_move: "Hook[[Attempt], None]" = Hook()
before_hit: "Hook[[Blow], None]" = Hook()
own_armour: "Hook[[Hit, Machine, Armour], None]" = Hook()
foes_armour: "Hook[[Hit, Armour], None]" = Hook()
after_hit: "Hook[[Blow], None]" = Hook()
after_hurt: "Hook[[Blow], None]" = Hook()


@dataclass(frozen=True)
class Skill:
    """A skill is passive, declared with a move, a rider on a total of at least `at`, or a reaction to a blow.

    One that `combines` leaves room for another in the same move.
    Only with one that `triumphs` is 13 or more better than a success.
    """

    passive: bool = False
    applies: "Callable[[Attempt], bool]" = lambda attempt: False
    at: int | None = None
    reacts: "Callable[[Blow], bool]" = lambda blow: False
    combines: bool = False
    is_declared: bool = False
    triumphs: bool = False


SKILLS: dict[str, Skill] = {}
NEEDED_FOR: dict[Action, str] = {}
"""The moves that only a skill allows. Making one is using that skill."""
_HOUSE_SKILL = Skill(applies=lambda attempt: True, is_declared=True)


def skill(key: str) -> Skill:
    """A skill that the GM has added to the catalogue costs its combo like any other, and he says what it does."""
    return SKILLS.get(key, _HOUSE_SKILL)


def _register(made: Skill) -> Callable[[F], F]:
    def register(handler: F) -> F:
        SKILLS[handler.__name__] = made
        return handler

    return register


passive = _register(Skill(passive=True))


def declared(when: "Callable[[Attempt], bool]", *, combines: bool = False, triumphs: bool = False) -> Callable[[F], F]:
    """It changes the roll, the targets or the weapons, so it is named with the move."""
    return _register(Skill(applies=when, combines=combines, is_declared=True, triumphs=triumphs))


def rider(when: "Callable[[Attempt], bool]", *, at: int = PARTIAL_AT, triumphs: bool = False) -> Callable[[F], F]:
    """It changes only the result, so it is offered after the roll, and costs nothing unless it is used."""
    return _register(Skill(applies=when, at=at, triumphs=triumphs))


def reaction(when: "Callable[[Blow], bool]") -> Callable[[F], F]:
    return _register(Skill(reacts=when))


def grants(key: str, *actions: Action) -> None:
    SKILLS[key] = Skill(applies=lambda attempt: attempt.order.action in actions)
    NEEDED_FOR.update(dict.fromkeys(actions, key))


def passives(battle: Operation, machine: Machine) -> list[str]:
    """Those at work in battle. Under the house rule, one must be switched on each combat round."""
    source = machine.used_skills if battle.switches.passives_cost_combo else machine.known_skills
    return [key for key in source if skill(key).passive]


def combo_left(machine: Machine) -> int:
    return max(0, machine.combo - len(machine.used_skills))


def is_steady(battle: Operation, machine: Machine) -> bool:
    return machine.steady or any(steadies.fire(passives(battle, machine), machine))
