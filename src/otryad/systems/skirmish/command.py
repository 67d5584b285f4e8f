"""The commander, who makes a group's Guts check for all of it."""

from collections.abc import Iterable

from otryad.field.plane import distance
from otryad.systems.skirmish.battle import Skirmish
from otryad.systems.skirmish.fighter import Fighter
from otryad.systems.skirmish.sight import knows


def by_commander(battle: Skirmish, fighters: Iterable[Fighter]) -> list[tuple[Fighter, list[Fighter]]]:
    """Who rolls, and for whom: the nearest commander within earshot, or else each man for himself."""
    commanders = [other for other in battle.units.values() if other.commander and other.holds_field]
    groups: dict[str, tuple[Fighter, list[Fighter]]] = {}
    for fighter in fighters:
        leader = _commander_of(battle, fighter, commanders) or fighter
        groups.setdefault(leader.id, (leader, []))[1].append(fighter)
    return list(groups.values())


def _commander_of(battle: Skirmish, fighter: Fighter, commanders: list[Fighter]) -> Fighter | None:
    # A roll shared between the hidden and the seen would give the hidden one away.
    near = [
        commander
        for commander in commanders
        if commander.side == fighter.side
        and commander.hidden == fighter.hidden
        and knows(battle, fighter, commander)
        and knows(battle, commander, fighter)
        and distance(fighter, commander) <= battle.catalogue.distances.commander
    ]
    return min(near, key=lambda commander: (commander is not fighter, distance(fighter, commander)), default=None)
