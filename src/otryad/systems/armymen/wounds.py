"""Damage, falling, and first aid. All of it is our addition."""

from collections.abc import Sequence

from otryad.engine.house import hooks as house
from otryad.engine.tables.table import Roll, Table, barred, gm_picks
from otryad.engine.tables.tally import Tally
from otryad.systems.armymen.battle import Battle
from otryad.systems.armymen.contacts import join
from otryad.systems.armymen.events import Aided, Damaged
from otryad.systems.armymen.ground import squares
from otryad.systems.armymen.orders import Action, Order
from otryad.systems.armymen.sheet import perks
from otryad.systems.armymen.sight import comrades, knows, show_busy
from otryad.systems.armymen.soldier import Shape, Soldier
from otryad.systems.armymen.targets import neighbour

STAYS_UP = "stays_up"
_MOST_DICE = 100


def armour_of(battle: Battle, soldier: Soldier) -> int:
    return battle.catalogue.vehicles[soldier.vehicle].armour if soldier.vehicle else 0


def _past_armour(armour: int, damage: int, *, halved: bool) -> int:
    return max(0, (damage // 2 if halved else damage) - armour)


def roll_damage(
    table: Table, battle: Battle, roll: Roll, victims: Sequence[tuple[Soldier, bool]], plus: int = 0
) -> int:
    """Each victim comes with whether it is halved for him. Odds follow one of the rolls that take the same Health."""
    if victims and house.is_housed(table):  # A house rule may make something of any number.
        return plus + table.total(roll)

    def losses(total: int, _dice: int) -> tuple[int, ...]:
        damage = plus + total
        return tuple(
            min(man.health_left, _past_armour(armour_of(battle, man), damage, halved=halved)) for man, halved in victims
        )

    return plus + table.rough_throw(roll, losses)[0]


def hurt(table: Table, battle: Battle, victim: Soldier, damage: int, by: Soldier, *, halved: bool = False) -> bool:
    """Land one hit, and say whether it did harm."""
    armour, was_up = armour_of(battle, victim), victim.is_standing
    lost = _past_armour(armour, damage, halved=halved)
    if table.is_read:
        table.record(
            Damaged(audience=victim.own_side, unit=victim.id, damage=damage, halved=halved, armour=armour, lost=lost)
        )
    if lost and knows(battle, by, victim):
        by.idle = 0
    if lost:
        victim.aiming_at = None
        add_wounds(table, battle, victim, lost, by)
    if lost and was_up:
        house.harmed(table, victim, by)
    return lost > 0


def add_wounds(table: Table, battle: Battle, victim: Soldier, wounds: int, by: Soldier) -> None:
    """Or take them away; but nothing raises the dead."""
    was_up = victim.is_standing
    if wounds > 0 or victim.shape is not Shape.DEAD:
        victim.wounds = max(0, min(victim.wounds + wounds, 2 * victim.health))
    if wounds > 0 and not victim.is_standing and victim.player and not victim.vehicle:
        _ask_his_fate(table, victim)
    if was_up and not victim.is_standing and battle.switches.fortunes:
        _turn_fortunes(battle, victim, by)


def _ask_his_fate(table: Table, victim: Soldier) -> None:
    """The rulebook leaves wounds to the GM, so his word on a player's character holds for all this turn's hits."""
    fates = (Shape.OUT, Shape.DEAD, STAYS_UP)
    fate = gm_picks(table, victim, "stat.endurance_wounds", "fate", fates, victim.shape, endurance=victim.endurance)
    if fate != victim.shape:
        victim.wounds = {STAYS_UP: victim.health - 1, Shape.OUT: victim.health}.get(fate, 2 * victim.health)


def _turn_fortunes(battle: Battle, fallen: Soldier, by: Soldier) -> None:
    if by.side != fallen.side and knows(battle, by, fallen):
        by.wins = min(_MOST_DICE, by.wins + 1)
    for other in comrades(battle, fallen):
        if knows(battle, other, fallen) and squares(other, fallen) <= battle.catalogue.additions.comrades_within:
            other.setbacks = min(_MOST_DICE, other.setbacks + 1)


def give_aid(table: Table, battle: Battle, soldier: Soldier, order: Order) -> None:
    """Once for each patient, who may be himself. It can bring one who is out back to his feet."""
    patient = neighbour(table, battle, soldier, order, "addition.aid") if order.target else soldier
    if patient is None:
        return
    faults = (
        ("beyond_aid", patient.shape is Shape.DEAD or patient.vehicle is not None),
        ("not_wounded", not patient.wounds),
        ("already_aided", patient.aided),
    )
    if any(at_fault and barred(table, soldier, order, "addition.aid", code) for code, at_fault in faults):
        return
    dice = battle.catalogue.additions.aid_dice + perks(battle, soldier).aid
    join(table, battle, soldier, patient)
    told = soldier.own_side
    rolled = table.total(Roll(soldier.id, "aid", dice, 6, Tally(), told, other=patient.id, order=order))
    healed = max(0, min(patient.wounds, rolled))
    patient.wounds, patient.aided = patient.wounds - healed, True
    table.record(Aided(audience=told, unit=soldier.id, target=patient.id, healed=healed))
    show_busy(table, battle, soldier, Action.AID, told, patient.id)
