"""What follows from a machine's gear is asked for thousands of times a battle, and seldom changes."""

from collections.abc import Callable
from functools import wraps
from typing import TypeAlias, TypeVar, TypeVarTuple

from msgspec.structs import astuple

from otryad.engine.caching import picker
from otryad.systems.wanzer.model import Machine, Operation

Args = TypeVarTuple("Args")
R = TypeVar("R")
Rule: TypeAlias = Callable[[Operation, Machine, *Args], R]
MOST_REMEMBERED = 1024


def remembered(*fields: str) -> Callable[[Rule[*Args, R]], Rule[*Args, R]]:
    """For a rule that reads only the catalogue, the switches, these fields and the ammunition swapped in.

    The rule is shown a machine that has nothing else, so a field left out fails the rule's own tests, rather than
    giving a stale result now and then. Results are shared, and must not be changed.
    """
    pick = picker(Machine, fields)

    def decorate(rule: Rule[*Args, R]) -> Rule[*Args, R]:
        def recall(battle: Operation, machine: Machine, *args: *Args) -> R:
            memory, values, swapped = battle.catalogue.memory, pick(astuple(machine)), machine.swapped
            key = (rule, values, astuple(battle.switches), args, tuple(swapped.items()) if swapped else ())
            result: R | None = memory.get(key)
            if result is None:
                if len(memory) >= MOST_REMEMBERED:
                    memory.clear()
                shown = {"id": "", "name": "", "side": "", **dict(zip(fields, values, strict=True))}
                bare = Machine(swapped=swapped, **shown)
                result = memory[key] = rule(battle, bare, *args)
            return result

        return wraps(rule)(recall)

    return decorate
