"""The commander, who makes a group's Guts check for all of it."""

from collections.abc import Iterable

from otryad.engine.secrets.audience import Audience
from otryad.engine.tables.table import Table
from otryad.field.plane import distance
from otryad.systems.skirmish.battle import Skirmish
from otryad.systems.skirmish.events import RolledForAll
from otryad.systems.skirmish.fighter import Fighter
from otryad.systems.skirmish.riders import is_shut_in
from otryad.systems.skirmish.sight import witnesses


def by_commander(battle: Skirmish, fighters: Iterable[Fighter]) -> list[tuple[Fighter, list[Fighter]]]:
    """Who rolls, and for whom: the nearest commander within earshot, or else each man for himself."""
    commanders = [other for other in battle.units.values() if other.commander and other.holds_field]
    groups: dict[str, tuple[Fighter, list[Fighter]]] = {}
    for fighter in fighters:
        leader = _commander_of(battle, fighter, commanders) or fighter
        groups.setdefault(leader.id, (leader, []))[1].append(fighter)
    return list(groups.values())


def told_of_nerve(battle: Skirmish, leader: Fighter, target: Fighter | None = None) -> Audience:
    """Who sees a check that one man may make for many. On a map it is his side alone, since its modifiers, and
    even whether he rolls at all, would tell the enemy of men out of sight."""
    return leader.own_side if battle.has_fog else witnesses(battle, leader, target)


def note_rolled_for(table: Table, battle: Skirmish, leader: Fighter, men: Iterable[Fighter]) -> None:
    if table.is_read and (others := tuple(man.id for man in men if man is not leader)):
        table.record(RolledForAll(audience=told_of_nerve(battle, leader), unit=leader.id, men=others))


def _commander_of(battle: Skirmish, fighter: Fighter, commanders: list[Fighter]) -> Fighter | None:
    # A roll shared between the hidden and the seen would give the hidden one away.
    near = [
        commander
        for commander in commanders
        if commander.side == fighter.side
        and not (commander.aboard and is_shut_in(battle, commander))
        and (commander.hidden, commander.is_lurking) == (fighter.hidden, fighter.is_lurking)
        and distance(fighter, commander) <= battle.catalogue.distances.commander
    ]
    if len(near) > 1:
        near.sort(key=lambda commander: (commander is not fighter, distance(fighter, commander)))
    return near[0] if near else None
