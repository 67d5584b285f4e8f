"""Firing and throwing, from the order to the hits."""

from collections.abc import Iterable
from math import inf

from otryad.engine.house import hooks as house
from otryad.engine.tables.table import Table, barred, objection
from otryad.engine.tables.tally import Tally
from otryad.systems.armymen import blasts
from otryad.systems.armymen.aiming import aim_at, attack_roll, can_burst, obstacle
from otryad.systems.armymen.battle import Battle
from otryad.systems.armymen.catalogue import Weapon
from otryad.systems.armymen.contacts import come_out, give_away
from otryad.systems.armymen.events import Assailed, Fired, Waited
from otryad.systems.armymen.ground import is_covered, squares
from otryad.systems.armymen.orders import Action, Order
from otryad.systems.armymen.sight import known_foes, knows, seeing_both, seeing_only, show_busy
from otryad.systems.armymen.soldier import Posture, Soldier, Trigger
from otryad.systems.armymen.targets import may_attack, target_of
from otryad.systems.armymen.weapons import GRENADE, action_for, chosen, damage_roll, fault, reach, with_perks
from otryad.systems.armymen.wounds import hurt, roll_damage

_RULES = {
    "smoke_in_the_way": "addition.smoke",
    "out_of_range": "fire.weapon_range",
    "no_line_of_sight": "addition.map",
    "behind_cover": "fire.peeking",
}


def use_weapon(table: Table, battle: Battle, soldier: Soldier, order: Order) -> None:
    """Carry out an order to fire, throw or plant."""
    weapon_id = ready_weapon(table, battle, soldier, order)
    if weapon_id is None:
        return
    weapon = battle.catalogue.weapons[weapon_id]
    if order.action is Action.PLANT:
        blasts.plant(table, battle, soldier, order, weapon_id)
    elif weapon.kind != "gun":
        blasts.launch(table, battle, soldier, order, weapon_id)
    elif target := pick_target(table, battle, soldier, order, weapon):
        fire_at(table, battle, soldier, order, weapon_id, target)


def ready_weapon(table: Table, battle: Battle, soldier: Soldier, order: Order) -> str | None:
    """The weapon for this order, unless the rules object to it."""
    weapon_id = chosen(battle, soldier, order)
    if weapon_id is None:
        table.record(objection(soldier, order, "addition.weapons", "unarmed"))
        return None
    weapon = battle.catalogue.weapons[weapon_id]
    if action_for(weapon) is not order.action and (weapon.kind, order.action) != (GRENADE, Action.FIRE):
        table.record(objection(soldier, order, "addition.weapons", "wrong_weapon"))
        return None
    code = fault(battle, soldier, weapon_id)
    if code and barred(table, soldier, order, "addition.weapons", code):
        return None
    in_the_open = order.blind and order.action is not Action.PLANT and not is_covered(battle, soldier)
    return None if in_the_open and barred(table, soldier, order, "fire.blind", "no_cover") else weapon_id


def nearest_shot(battle: Battle, soldier: Soldier, weapon: Weapon, figures: Iterable[Soldier]) -> Soldier | None:
    nearest, least = None, inf
    for other in figures:
        if (distance := squares(soldier, other)) < least and not obstacle(battle, soldier, weapon, other, distance):
            nearest, least = other, distance
    return nearest


def pick_target(table: Table, battle: Battle, soldier: Soldier, order: Order, weapon: Weapon) -> Soldier | None:
    if order.at_will:
        named = battle.units.get(order.target or "")
        is_foe = named and named.side != soldier.side and named.can_act and knows(battle, soldier, named)
        if named and is_foe and not obstacle(battle, soldier, weapon, named, squares(soldier, named)):
            return named
        if (found := nearest_shot(battle, soldier, weapon, known_foes(battle, soldier))) is None:
            table.record(Waited(audience=soldier.own_side, unit=soldier.id, for_target=True))
        return found
    target = target_of(table, battle, soldier, order)
    if target is None or not may_attack(table, soldier, order, target):
        return None
    distance = table.distance(order, squares(soldier, target))
    if code := obstacle(battle, soldier, weapon, target, distance):
        refusal = objection(soldier, order, _RULES[code], code, distance=distance, limit=reach(soldier, weapon))
        return target if table.permits(refusal) else None
    return target


def fire_at(table: Table, battle: Battle, shooter: Soldier, order: Order, weapon_id: str, target: Soldier) -> None:
    """A single shot or a burst, with all that follows from it."""
    aimed = take_aim(table, battle, shooter, order, weapon_id, target)
    if aimed is None:
        return
    (tally, shots), weapon, wounds = aimed, battle.catalogue.weapons[weapon_id], target.wounds
    hits = 0
    for number in range(1, shots + 1):
        hits += shoot(table, battle, shooter, order, weapon, target, tally, number)
    if not table.is_read:
        return
    shape, told = target.shape if target.wounds > wounds else None, seeing_both(battle, shooter, target)
    table.record(
        Fired(audience=told, unit=shooter.id, target=target.id, shots=shots, hits=hits, shape=shape, blind=order.blind)
    )
    if witnesses := seeing_only(battle, target, told):
        table.record(Assailed(audience=witnesses, unit=target.id, hit=hits > 0, shape=shape))
    show_busy(table, battle, shooter, Action.FIRE, told)


def take_aim(
    table: Table, battle: Battle, shooter: Soldier, order: Order, weapon_id: str, target: Soldier
) -> tuple[Tally, int] | None:
    """All up to the first shot. Returns the modifiers and the number of shots, unless the gun bursts in his hands."""
    weapon = battle.catalogue.weapons[weapon_id]
    distance = table.distance(order, squares(shooter, target))
    burst = order.burst and (
        can_burst(shooter, weapon, distance)
        or (not order.at_will and table.permits(objection(shooter, order, "fire.burst", "no_burst")))
    )
    shots = len(battle.catalogue.additions.burst) if burst else 1
    if not (
        shots := house.before_rolls(table, shooter, order, "shot", target, with_perks(battle, shooter, weapon), shots)
    ):
        return None
    if not order.blind and is_covered(battle, shooter, target):
        shooter.posture = Posture.PEEKING
    if blasts.backfires(table, battle, shooter, weapon_id):
        return None
    target.was_attacked = True
    come_out(battle, target)
    if weapon.sniper:
        come_out(battle, shooter)
        shooter.flashed = True
        target.shocks += (Trigger.SNIPER,)
    else:
        give_away(table, battle, shooter)
    tally = aim_at(battle, shooter, weapon, target, distance, burst=burst, blind=order.blind)
    shooter.aiming_at = None
    return tally, shots


def shoot(
    table: Table,
    battle: Battle,
    shooter: Soldier,
    order: Order,
    weapon: Weapon,
    target: Soldier,
    tally: Tally,
    number: int,
) -> bool:
    """One shot and its damage."""
    roll = attack_roll(table, battle, shooter, target, tally, order, number)
    if house.is_housed(table):
        house.wield(table, shooter, "shot", with_perks(battle, shooter, weapon))
    if not table.passes(roll):
        return False
    dice = damage_roll(battle, shooter, weapon, roll.audience, roll.slot, target)
    damage = roll_damage(table, battle, dice, ((target, False),))
    damage = house.damage_of(table, shooter, target, damage, with_perks(battle, shooter, weapon), target.id)
    hurt(table, battle, target, damage, shooter)
    return True
