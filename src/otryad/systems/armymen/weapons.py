"""What a soldier carries, and whether he can use it now."""

from collections.abc import Iterator

from otryad.engine.secrets.audience import Audience
from otryad.engine.state import Entry
from otryad.engine.tables.table import Roll
from otryad.engine.tables.tally import Tally
from otryad.systems.armymen.battle import Battle
from otryad.systems.armymen.catalogue import Weapon
from otryad.systems.armymen.orders import Action, Order
from otryad.systems.armymen.soldier import Soldier

GRENADE, MINE, EXPLOSIVE = "grenade", "mine", "explosive"
_USED_BY = {GRENADE: Action.THROW, MINE: Action.PLANT, EXPLOSIVE: Action.PLANT}
_FIRE = Action.FIRE


def action_for(weapon: Weapon) -> Action:
    return _USED_BY.get(weapon.kind, _FIRE)


def carried(soldier: Soldier) -> list[str]:
    """His main weapon first."""
    in_hand = [soldier.weapon] if soldier.weapon else []
    return [*in_hand, GRENADE, *soldier.kit] if soldier.grenades else [*in_hand, *soldier.kit]


def with_perks(battle: Battle, soldier: Soldier, *weapons: Weapon) -> Iterator[Entry]:
    """What house rules count him as using."""
    yield from weapons
    yield from (battle.catalogue.skills[key] for key in soldier.skills)
    yield from (battle.catalogue.gear[key] for key in soldier.gear)


def usable(battle: Battle, soldier: Soldier, action: Action) -> list[str]:
    weapons, ready = battle.catalogue.weapons, []
    for key in carried(soldier):
        if action_for(weapons[key]) is action and not fault(battle, soldier, key):
            ready.append(key)
    return ready


def chosen(battle: Battle, soldier: Soldier, order: Order) -> str | None:
    """The weapon that he named, else the first that will do, else the one that he would have used."""
    if order.weapon:
        return order.weapon
    usual = {Action.FIRE: soldier.weapon, Action.THROW: GRENADE, Action.PLANT: MINE}[order.action]
    return next(iter(usable(battle, soldier, order.action)), usual)


def fault(battle: Battle, soldier: Soldier, weapon_id: str) -> str | None:
    """Why he cannot use it, as the code of an objection."""
    weapon = battle.catalogue.weapons[weapon_id]
    if (
        weapon.stock
        and not getattr(soldier, weapon.stock)
        and not (weapon.kind == GRENADE and weapon_id in soldier.kit)
    ):
        return "none_left"
    if weapon_id != soldier.weapon and weapon_id not in soldier.kit and weapon_id != GRENADE:
        return "not_carried"
    if weapon_id in soldier.broken:
        return "broken"
    return "has_moved" if weapon.emplaced and soldier.has_moved and not soldier.vehicle else None


def reach(soldier: Soldier, weapon: Weapon) -> int:
    return weapon.range + weapon.range_per_strength * soldier.strength


def spend(battle: Battle, soldier: Soldier, weapon_id: str) -> None:
    """Bullets and shells are not counted."""
    weapon = battle.catalogue.weapons[weapon_id]
    if weapon.stock and getattr(soldier, weapon.stock):
        setattr(soldier, weapon.stock, getattr(soldier, weapon.stock) - 1)
    elif action_for(weapon) is not Action.FIRE:
        lose(soldier, weapon_id)


def lose(soldier: Soldier, weapon_id: str) -> None:
    if weapon_id == soldier.weapon:
        soldier.weapon = None
    elif weapon_id in soldier.kit:
        place = soldier.kit.index(weapon_id)
        soldier.kit = soldier.kit[:place] + soldier.kit[place + 1 :]


def damage_dice(battle: Battle, soldier: Soldier, weapon: Weapon) -> int:
    return weapon.damage + (battle.catalogue.additions.upgrade_dice if weapon.upgrade in soldier.made else 0)


def damage_roll(
    battle: Battle, soldier: Soldier, weapon: Weapon, told: Audience, slot: str, victim: Soldier | None = None
) -> Roll:
    dice = damage_dice(battle, soldier, weapon)
    return Roll(soldier.id, "damage", dice, 6, Tally(), told, slot, other=victim.id if victim else None)
