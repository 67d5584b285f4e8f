"""Dragging the wounded, smoke and taking aim. All of it is our addition."""

from msgspec.structs import replace

from otryad.engine import smoke
from otryad.engine.tables.table import Table, barred, objection
from otryad.field.plane import Located, towards
from otryad.systems.armymen.aiming import aim, attack_roll, obstacle
from otryad.systems.armymen.battle import Battle
from otryad.systems.armymen.blasts import scatter
from otryad.systems.armymen.contacts import check_contacts, follow, join
from otryad.systems.armymen.events import Aimed, Dragged
from otryad.systems.armymen.ground import square_at, square_of, squares, walk
from otryad.systems.armymen.movement import away_from, go, nearest_threat
from otryad.systems.armymen.orders import Action, Order
from otryad.systems.armymen.sight import as_known, known_figures, seeing_both, seen_by
from otryad.systems.armymen.soldier import Posture, Soldier
from otryad.systems.armymen.targets import may_attack, neighbour, target_of
from otryad.systems.armymen.weapons import GRENADE, reach

KEEP_AIM = (Action.FIRE, Action.WAIT)


def before_dragging(order: Order) -> Order:
    """His move is to the wounded man. Where the order says to go is where he drags him."""
    return replace(order, to=None, towards=None, direction=None, squares=None) if order.action is Action.DRAG else order


def drag(table: Table, battle: Battle, soldier: Soldier, order: Order) -> None:
    """As far as his Strength allows, and unless the order says where, away from the enemy."""
    load = neighbour(table, battle, soldier, order, "addition.drag")
    if load is None:
        return
    faults = (
        ("cannot_be_dragged", load is soldier or load.vehicle or (load.can_act and load.side != soldier.side)),
        ("not_hurt", not load.wounds),
    )
    if any(at_fault and barred(table, soldier, order, "addition.drag", code) for code, at_fault in faults):
        return
    budget, threat = soldier.strength * battle.catalogue.deeds.drag_per_strength, nearest_threat(battle, soldier)
    other = as_known(battle, soldier, order.towards) if order.towards != load.id else None
    goal = order.to or other or (threat and away_from(battle, load, threat, budget))
    taken = {square_of(each) for each in known_figures(battle, soldier) if each is not load}
    path = walk(battle, soldier, goal, budget, 0, taken).path if goal else ()
    if len(path) < 2:
        table.record(objection(soldier, order, "addition.drag", "drag_where"))
        return
    join(table, battle, soldier, load)
    start = square_of(load)
    go(table, battle, soldier, path, soldier.posture)
    load.x, load.y, load.cover, load.aiming_at = soldier.x, soldier.y, soldier.cover, None
    load.posture, load.moving, load.has_moved = Posture.PRONE, True, True
    follow(table, battle, load, (start, *path[: path.index(square_of(soldier)) + 1]))
    table.record(
        Dragged(audience=seeing_both(battle, soldier, load), unit=soldier.id, target=load.id, at=square_of(load))
    )


def throw_smoke(table: Table, battle: Battle, soldier: Soldier, order: Order) -> None:
    """Thrown as a grenade is. A far mark gives only the direction, and with no mark it goes towards the enemy."""
    if not soldier.smoke_grenades and barred(table, soldier, order, "addition.smoke", "no_smoke"):
        return
    mark: Located | None = order.aim_at or as_known(battle, soldier, order.target)
    if mark is None:
        mark = target_of(table, battle, soldier, order) if order.target else nearest_threat(battle, soldier) or soldier
    if mark is None:
        return
    grenade = battle.catalogue.weapons[GRENADE]
    aimed = towards(soldier, mark, reach(soldier, grenade))
    spot = square_at(battle, aimed.x, aimed.y)
    soldier.smoke_grenades = max(0, soldier.smoke_grenades - 1)
    tally = aim(battle, soldier, grenade, squares(soldier, spot))
    tally.add("addition.smoke", battle.catalogue.smoke.throw_modifier, "wide_cloud")
    roll = replace(attack_roll(table, battle, soldier, None, tally, order), purpose="smoke")
    on_target = squares(soldier, spot) <= 1 or table.passes(roll)
    spot = spot if on_target else scatter(table, battle, soldier, spot)
    table.record(smoke.SmokeThrown(audience=seen_by(battle, soldier), unit=soldier.id, on_target=on_target))
    smoke.rise(table, battle, battle.catalogue.smoke, spot)
    check_contacts(table, battle)


def take_aim(table: Table, battle: Battle, soldier: Soldier, order: Order) -> None:
    """He may aim at one who has ducked, to catch him when he peeks."""
    weapon = battle.catalogue.weapons.get(soldier.weapon or "")
    if weapon is None or weapon.kind != "gun":
        table.record(objection(soldier, order, "addition.aim", "no_gun"))
        return
    target = target_of(table, battle, soldier, order)
    if target is None or not may_attack(table, soldier, order, target):
        return
    code = obstacle(battle, soldier, weapon, target, 0)
    if not (code and barred(table, soldier, order, "addition.aim", code)):
        soldier.aiming_at = target.id
        table.record(Aimed(audience=seeing_both(battle, soldier, target), unit=soldier.id, target=target.id))
