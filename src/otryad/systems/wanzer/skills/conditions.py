"""When a skill applies. All of these read the tags that are in force for the move."""

from collections.abc import Callable
from typing import TypeAlias

from otryad.systems.wanzer.aiming import suits, wielded
from otryad.systems.wanzer.attempt import Attempt
from otryad.systems.wanzer.exchange import Weapon
from otryad.systems.wanzer.orders import Action
from otryad.systems.wanzer.terms import TWIN, Tag

Condition: TypeAlias = Callable[[Attempt], bool]


def making(*actions: Action) -> Condition:
    return lambda attempt: attempt.order.action in actions


def firing(*tags: Tag) -> Condition:
    return lambda attempt: attempt.order.action is Action.OPEN_FIRE and attempt.has(*tags)


def assaulting(*tags: Tag) -> Condition:
    return lambda attempt: attempt.order.action is Action.ASSAULT and attempt.has(*tags)


def attacking(*tags: Tag) -> Condition:
    """Any move that deals a weapon's damage."""
    actions = (Action.OPEN_FIRE, Action.ASSAULT, Action.RAM)
    return lambda attempt: attempt.order.action in actions and attempt.has(*tags) and not attempt.has(Tag.SMOKE)


def evading(*tags: Tag) -> Condition:
    def applies(attempt: Attempt) -> bool:
        threat = attempt.exchange.threat
        return threat is not None and all(tag in threat.weapon.tags for tag in tags)

    return applies


def twin(attempt: Attempt) -> Weapon | None:
    """The weapon in the other hand, or on the other shoulder, if it suits the move too."""
    mount = attempt.exchange.aims[0].weapon.mount if attempt.exchange.aims else None
    other = wielded(attempt, TWIN[mount]) if mount else None
    return other if other and suits(attempt.order.action, other) else None


def twin_has(attempt: Attempt, *tags: Tag) -> bool:
    other = twin(attempt)
    return other is not None and all(tag in other.tags for tag in tags)
