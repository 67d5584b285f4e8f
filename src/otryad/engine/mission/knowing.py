"""Objectives as a reader knows them."""

from msgspec.structs import replace

from otryad.engine.mission.objectives import Goal, Objective, State
from otryad.engine.mission.scope import group_of
from otryad.engine.secrets import audience
from otryad.engine.secrets.audience import EVERYONE, Reader
from otryad.engine.state import AnyBattle

SOMEBODY = "?"
"""In a view, stands for an objective's units when the reader knows none of them."""


def known_objectives(battle: AnyBattle, view: AnyBattle, reader: Reader) -> tuple[Objective, ...]:
    """They name only units of his view, and another side's show only the progress that he has witnessed."""
    known = []
    for objective in battle.objectives:
        own = audience.side(objective.side)
        if objective.secret and not reader.may_read(own):
            continue
        units, groups = tuple(filter(view.units.__contains__, objective.units)), objective.groups
        if groups:
            there = {name for unit in view.units.values() for name in (unit.side, group_of(unit))}
            groups = tuple(filter(there.__contains__, groups))
        if objective.names_units and not (units or groups):
            units = (SOMEBODY,)
        seen = replace(objective, units=units, groups=groups, witnesses=EVERYONE)
        is_plain = battle.over and objective.state is not State.OPEN
        if not (is_plain or reader.may_read(own + objective.witnesses)):
            seen = replace(seen, state=State.OPEN, held=0, waived=False)
        known.append(seen)
    return tuple(known)


def state_of(view: AnyBattle, objective: Objective) -> State:
    """A battle that is over has nothing more to be survived or protected from, for the side that won it."""
    has_outlasted = view.over and view.winner == objective.side and objective.goal in (Goal.PROTECT, Goal.SURVIVE)
    return State.MET if has_outlasted and objective.state is State.OPEN else objective.state
