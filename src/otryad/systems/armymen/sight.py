"""Who knows of whom, and a reader's view of the battle."""

from otryad.engine import audience
from otryad.engine.audience import EVERYONE, Audience, Reader
from otryad.engine.knowledge import outline, view_of
from otryad.engine.table import Table
from otryad.systems.armymen.battle import Battle
from otryad.systems.armymen.events import Busy
from otryad.systems.armymen.soldier import Shape, Soldier

_IN_PLAIN_SIGHT = (
    "commander", "vehicle", "weapon", "posture", "terrain", "height", "cover", "exposed", "moving", "surrendered",
    "last_seen",
)  # fmt: skip
_USUAL_HEALTH = 10
_SHARE_LOST = {Shape.WHOLE: 0, Shape.WOUNDED: 0.2, Shape.BADLY_WOUNDED: 0.7, Shape.OUT: 1, Shape.DEAD: 2}
_STRESS_OF_PANIC = 4


def circle_of(soldier: Soldier) -> str:
    """Those with whom he shares what he spots."""
    return soldier.own_side[0]


def is_in_plain_view(battle: Battle, soldier: Soldier) -> bool:
    return not soldier.hidden and (soldier.exposed or not battle.switches.fog_of_war)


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
        return soldier.is_lurking or not other.is_lurking
    return is_in_plain_view(battle, other) or other.id in contacts_of(battle, soldier)


def contacts_of(battle: Battle, soldier: Soldier) -> dict[str, str]:
    """A hidden NPC listens to his side, though he tells it nothing."""
    shared = battle.contacts.get(audience.side(soldier.side)[0], {})
    return shared | battle.contacts.get(circle_of(soldier), {}) if soldier.is_lurking else shared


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
        if other.side == side and other.can_act and (knows_all or not other.hidden or other.player)
    ]


def known_figures(battle: Battle, soldier: Soldier) -> list[Soldier]:
    """All whom he `knows` and who can still fight."""
    contacts, side, knows_all = contacts_of(battle, soldier), soldier.side, soldier.is_lurking
    return [
        other
        for other in battle.units.values()
        if other.can_act
        and (
            (knows_all or not other.hidden or other.player)
            if other.side == side
            else (other.id in contacts or is_in_plain_view(battle, other))
        )
    ]


def lost_foes(battle: Battle, soldier: Soldier) -> dict[str, Soldier]:
    """The enemies whom his squad has lost sight of, as it last saw them."""
    shared = battle.last_known.get(audience.side(soldier.side)[0], {})
    return shared | battle.last_known.get(circle_of(soldier), {}) if soldier.is_lurking else shared


def as_known(battle: Battle, soldier: Soldier, unit_id: str | None) -> Soldier | None:
    """A unit where he believes it to be. One that he never saw is the same as one that does not exist."""
    other = battle.units.get(unit_id or "")
    return other if other and knows(battle, soldier, other) else lost_foes(battle, soldier).get(unit_id or "")


def seeing_both(battle: Battle, one: Soldier, other: Soldier) -> Audience:
    first, second = seen_by(battle, one), seen_by(battle, other)
    if len(first) == len(second) == 2 and first == second[::-1]:
        return first
    if EVERYONE in (first, second):
        return second if first == EVERYONE else first
    return tuple(circle for circle in dict.fromkeys(first + second) if _is_in(circle, first) and _is_in(circle, second))


def seeing_only(battle: Battle, one: Soldier, others: Audience) -> Audience:
    """Those who see him but are not among the `others`."""
    return without(battle, seen_by(battle, one), others)


def without(battle: Battle, seers: Audience, others: Audience) -> Audience:
    if others == EVERYONE:
        return ()
    if seers == EVERYONE:
        seers = tuple(dict.fromkeys(audience.side(unit.side)[0] for unit in battle.units.values()))
    return tuple(circle for circle in seers if not _is_in(circle, others))


def _is_in(circle: str, circles: Audience) -> bool:
    """A side's hidden NPCs are members of the side as well."""
    return circle in circles or audience.side(circle.partition(":")[2])[0] in circles


def show_busy(table: Table, battle: Battle, soldier: Soldier, action: str, told: Audience) -> None:
    """Let those who see him, but were not `told` the whole of it, see what he is at."""
    if onlookers := seeing_only(battle, soldier, told):
        table.record(Busy(audience=onlookers, unit=soldier.id, action=action))


def view(battle: Battle, reader: Reader) -> Battle:
    units = {}
    for soldier in battle.units.values():
        if reader.may_read(soldier.own_side):
            units[soldier.id] = soldier
        elif reader.may_read(seen_by(battle, soldier)):
            units[soldier.id] = from_outside(battle, soldier)
    contacts = {circle: seen for circle, seen in battle.contacts.items() if seen and reader.may_read((circle,))}
    last_known = {circle: lost for circle, lost in battle.last_known.items() if lost and reader.may_read((circle,))}
    for lost in last_known.values():
        for soldier in lost.values():
            units.setdefault(soldier.id, soldier)
    return view_of(battle, units.values(), contacts=contacts, last_known=last_known, is_view=True)


def from_outside(battle: Battle, soldier: Soldier) -> Soldier:
    """An ordinary soldier or machine of his kind, as hurt and as frightened as he looks."""
    health = battle.catalogue.vehicles[soldier.vehicle].health if soldier.vehicle else _USUAL_HEALTH
    return outline(
        soldier,
        _IN_PLAIN_SIGHT,
        health=health,
        wounds=round(health * _SHARE_LOST[soldier.shape]) if soldier.wounds else 0,
        stress=_STRESS_OF_PANIC if soldier.can_act and soldier.is_panicking else 0,
    )
