"""Who knows of whom, and so who is told what."""

from otryad.engine.secrets import audience
from otryad.engine.secrets.audience import EVERYONE, Audience
from otryad.engine.secrets.onlookers import in_both, without
from otryad.engine.tables.table import Table
from otryad.systems.armymen.battle import Battle
from otryad.systems.armymen.events import Busy
from otryad.systems.armymen.soldier import Soldier


def circle_of(soldier: Soldier) -> str:
    """Those with whom he shares what he spots."""
    return soldier.own_side[0]


def is_in_plain_view(battle: Battle, soldier: Soldier) -> bool:
    return not soldier.hidden and (soldier.exposed or not battle.switches.fog_of_war or battle.interlude is not None)


def seen_by(battle: Battle, soldier: Soldier) -> Audience:
    if is_in_plain_view(battle, soldier):
        return EVERYONE
    seers = soldier.own_side
    for circle, contacts in battle.contacts.items():
        if soldier.id in contacts:
            seers += (circle,)
    return seers


def knows(battle: Battle, soldier: Soldier, other: Soldier) -> bool:
    """Whether `other` is a comrade that he knows of, or an enemy in his squad's sight."""
    if other.side == soldier.side:
        return not (other.hidden and other.is_lurking) or soldier.is_lurking
    return other.id in contacts_of(battle, soldier) or is_in_plain_view(battle, other)


def contacts_of(battle: Battle, soldier: Soldier) -> dict[str, str]:
    """A hidden NPC listens to his side, though he tells it nothing."""
    shared = battle.contacts.get(audience.side(soldier.side)[0]) or {}
    return shared | battle.contacts.get(circle_of(soldier), {}) if soldier.hidden and soldier.is_lurking else shared


def known_foes(battle: Battle, soldier: Soldier) -> list[Soldier]:
    """The enemies in his squad's sight who can still fight."""
    contacts, side = contacts_of(battle, soldier), soldier.side
    return [
        other
        for other in battle.units.values()
        if other.side != side and (other.id in contacts or is_in_plain_view(battle, other)) and other.can_act
    ]


def comrades(battle: Battle, soldier: Soldier) -> list[Soldier]:
    """Those of his side whom he knows of and who can still fight, himself among them."""
    side, knows_all = soldier.side, soldier.is_lurking
    return [
        other
        for other in battle.units.values()
        if other.side == side and other.can_act and (knows_all or not (other.hidden and other.is_lurking))
    ]


def known_squad(battle: Battle, soldier: Soldier) -> list[Soldier]:
    """His comrades, with the fallen."""
    return [other for other in battle.units.values() if other.side == soldier.side and knows(battle, soldier, other)]


def known_figures(battle: Battle, soldier: Soldier) -> list[Soldier]:
    """All the others whom he knows of and who can still fight."""
    return [other for other in known_foes(battle, soldier) + comrades(battle, soldier) if other is not soldier]


def lost_foes(battle: Battle, soldier: Soldier) -> dict[str, Soldier]:
    """The enemies whom his squad has lost sight of, as it last saw them."""
    shared = battle.last_known.get(audience.side(soldier.side)[0], {})
    return shared | battle.last_known.get(circle_of(soldier), {}) if soldier.is_lurking else shared


def as_known(battle: Battle, soldier: Soldier, unit_id: str | None) -> Soldier | None:
    """A unit where he believes it to be. One that he never saw is the same as one that does not exist."""
    other = battle.units.get(unit_id or "")
    return other if other and knows(battle, soldier, other) else lost_foes(battle, soldier).get(unit_id or "")


def seeing_both(battle: Battle, one: Soldier, other: Soldier) -> Audience:
    return in_both(seen_by(battle, one), seen_by(battle, other))


def seeing_only(battle: Battle, one: Soldier, others: Audience) -> Audience:
    """Those who see him but are not among the `others`."""
    return without(battle, seen_by(battle, one), others)


def show_busy(
    table: Table, battle: Battle, soldier: Soldier, action: str, told: Audience, target: str | None = None
) -> None:
    """Let those who see him, but were not `told` the whole of it, see what he is at."""
    if onlookers := seeing_only(battle, soldier, told):
        table.record(Busy(audience=onlookers, unit=soldier.id, action=action, target=target))
