"""Inspiring the squad, and who has the right to."""

from otryad.engine.tables.table import Roll, Table, barred, gm_agrees, objection
from otryad.engine.tables.tally import Tally
from otryad.systems.armymen.battle import Battle
from otryad.systems.armymen.events import Inspired, TookCommand
from otryad.systems.armymen.morale import note_nerve
from otryad.systems.armymen.orders import Action, Order
from otryad.systems.armymen.sight import comrades, contacts_of, known_foes, known_squad, knows, lost_foes, show_busy
from otryad.systems.armymen.soldier import Soldier

MOST_REROLLS = 20
"""A bound for dice that the GM has fixed to tie."""
MOST_INSPIRATION = 100_000


def inspire(table: Table, battle: Battle, soldier: Soldier, order: Order) -> None:
    has_right = soldier.commander or soldier.heir or _is_appointed(table, battle, soldier)
    if not has_right and barred(table, soldier, order, "inspire.commander_only", "not_commander"):
        return
    if soldier.charisma < 1:
        table.record(objection(soldier, order, "stat.charisma", "no_charisma"))
        return
    if not has_met_the_enemy(battle, soldier) and barred(table, soldier, order, "action.inspire", "no_contact_yet"):
        return
    gain = inspiration(table, soldier, order)
    table.record(Inspired(audience=soldier.own_side, unit=soldier.id, gain=gain))
    show_busy(table, battle, soldier, Action.INSPIRE, soldier.own_side)
    for other in comrades(battle, soldier):
        if knows(battle, other, soldier):
            was_panicking = other.is_panicking
            other.inspiration = min(MOST_INSPIRATION, other.inspiration + gain)
            note_nerve(table, battle, other, was_panicking)


def inspiration(table: Table, soldier: Soldier, order: Order | None) -> int:
    """Charisma in d6, divided by Charisma and rounded up."""
    total = table.total(Roll(soldier.id, "inspire", soldier.charisma, 6, Tally(), soldier.own_side, order=order))
    return max(0, -(-total // soldier.charisma))


def has_met_the_enemy(battle: Battle, soldier: Soldier) -> bool:
    if contacts_of(battle, soldier) or lost_foes(battle, soldier) or known_foes(battle, soldier):
        return True
    return any(other.was_attacked or other.stress for other in known_squad(battle, soldier))


def _is_appointed(table: Table, battle: Battle, soldier: Soldier) -> bool:
    """A roster need not name a commander. Then the GM is asked whether the first to inspire is the one."""
    if any(other.commander or other.heir for other in known_squad(battle, soldier)):
        return False
    soldier.commander = gm_agrees(table, soldier, "inspire.commander_only", "is_commander")
    return soldier.commander


def pass_command(table: Table, battle: Battle, phase: str) -> None:
    """While a commander is down or panicking, the right to inspire is with the highest Charisma."""
    leaders: dict[str, list[Soldier]] = {}
    for soldier in battle.units.values():
        if (soldier.commander or soldier.heir) and not soldier.is_lurking:
            leaders.setdefault(soldier.side, []).append(soldier)
    for own in leaders.values():
        in_command = is_led = bool([leader for leader in own if leader.commander and leader.holds_field])
        for leader in own:
            leader.heir = leader.heir and not in_command and leader.holds_field
            is_led |= leader.heir
        if not is_led:
            able = [other for other in comrades(battle, own[0]) if not other.is_panicking and not other.vehicle]
            if able:
                heir = _successor(table, able, phase)
                heir.heir = True
                table.record(TookCommand(audience=heir.own_side, unit=heir.id))


def _successor(table: Table, able: list[Soldier], phase: str) -> Soldier:
    most = max(soldier.charisma for soldier in able)
    rivals = [soldier for soldier in able if soldier.charisma == most]
    for attempt in range(1, MOST_REROLLS + 1):
        if len(rivals) == 1:
            break
        slot = f"{phase}-{attempt}"
        faces = [table.total(Roll(rival.id, "succession", 1, 6, Tally(), rival.own_side, slot)) for rival in rivals]
        rivals = [rival for rival, face in zip(rivals, faces, strict=True) if face == max(faces)]
    return rivals[0]
