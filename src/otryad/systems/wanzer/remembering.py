"""What follows from a machine's gear is asked for thousands of times a battle, and seldom changes."""

from collections.abc import Callable
from functools import wraps
from operator import attrgetter
from typing import Concatenate, ParamSpec, TypeAlias, TypeVar

from msgspec.structs import astuple

from otryad.systems.wanzer.battle import Operation
from otryad.systems.wanzer.machine import Machine

P = ParamSpec("P")
R = TypeVar("R")
Rule: TypeAlias = Callable[Concatenate[Operation, Machine, P], R]
MOST_REMEMBERED = 1024


def remembered(*fields: str) -> Callable[[Rule[P, R]], Rule[P, R]]:
    """For a rule that reads only the catalogue, the switches, these fields and the ammunition swapped in.

    The rule is shown a machine that has nothing else, so a field left out fails the rule's own tests, rather than
    giving a stale result now and then. Results are shared, and must not be changed.
    """
    read = attrgetter(*fields)

    def decorate(rule: Rule[P, R]) -> Rule[P, R]:
        def recall(battle: Operation, machine: Machine, /, *args: P.args, **kwargs: P.kwargs) -> R:
            memory, values, swapped = battle.catalogue.memory, read(machine), machine.swapped
            key = (rule, values, astuple(battle.switches), args, *kwargs.items(), *swapped.items())
            result: R | None = memory.get(key)
            if result is None:
                if len(memory) >= MOST_REMEMBERED:
                    memory.clear()
                shown = {"id": "", "name": "", "side": "", **dict(zip(fields, values, strict=True))}
                bare = Machine(swapped=swapped, **shown)
                result = memory[key] = rule(battle, bare, *args, **kwargs)
            return result

        return wraps(rule)(recall)

    return decorate
