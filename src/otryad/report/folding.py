"""Keeping the post of a crowded round short."""

from typing import Any

from otryad.engine.events import Event, FacesFrom, Rolled
from otryad.engine.system import AnySystem
from otryad.engine.tally import GM_RULING
from otryad.engine.telling import Cast

CROWDED = 40
"""The most rolls that a post lists in full. Only those that its reader is told of count."""


def folded(system: AnySystem, events: list[Event], cast: Cast[Any], who: str) -> list[Event]:
    """Without what changed nothing. Every player still reads what his character did, and the reader his own rolls."""
    if sum(isinstance(event, Rolled) for event in events) <= CROWDED:
        return events

    def stays(event: Event) -> bool:
        if isinstance(event, Rolled):
            return event.unit == who or _was_touched(event)
        unit = cast.units.get(event.unit or "")
        return unit is not None and unit.player

    return [event for event in events if not system.is_routine(event) or stays(event)]


def _was_touched(roll: Rolled) -> bool:
    """By a person, who will look for it in the post."""
    amended = roll.forced is not None or any(mod.rule == GM_RULING for mod in roll.tally.mods)
    return amended or roll.faces_from is not FacesFrom.KEY
