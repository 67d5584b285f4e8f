"""The turn: detection; Reaction; each soldier's move and action; detection again; morale."""

from collections.abc import Callable, Iterable

from otryad.engine import smoke
from otryad.engine.house import hooks as house
from otryad.engine.tables.table import Table, stopped
from otryad.systems.armymen import blasts, judgement, kit, leaving, melee
from otryad.systems.armymen.battle import Battle
from otryad.systems.armymen.command import inspire, pass_command
from otryad.systems.armymen.contacts import check_contacts, watchers
from otryad.systems.armymen.craft import craft
from otryad.systems.armymen.detection import CLOSING, OPENING, detect
from otryad.systems.armymen.events import Forestalled, Waited
from otryad.systems.armymen.fire import use_weapon
from otryad.systems.armymen.morale import morale_phase
from otryad.systems.armymen.movement import move
from otryad.systems.armymen.orders import Action, Order
from otryad.systems.armymen.panic import run_amok
from otryad.systems.armymen.reaction import by_reaction, show_reaction, with_waiting
from otryad.systems.armymen.sight import seen_by
from otryad.systems.armymen.soldier import Posture, Soldier, Stat, Trigger
from otryad.systems.armymen.sprints import try_to_sprint
from otryad.systems.armymen.weapons import EXPLOSIVE
from otryad.systems.armymen.wounds import give_aid

_WAIT, _SPRINT = Action.WAIT, Action.SPRINT
_ACTIONS: dict[Action, Callable[[Table, Battle, Soldier, Order], None]] = {
    Action.FIRE: use_weapon,
    Action.THROW: use_weapon,
    Action.PLANT: use_weapon,
    Action.MELEE: melee.attack,
    Action.INSPIRE: inspire,
    Action.AID: give_aid,
    Action.DRAG: kit.drag,
    Action.SMOKE: kit.throw_smoke,
    Action.AIM: kit.take_aim,
    Action.CRAFT: craft,
    Action.NEGOTIATE: judgement.negotiate,
    Action.LEAVE: leaving.go_off,
    Action.OTHER: judgement.do_something_else,
}


def play(table: Table, battle: Battle, orders: Iterable[Order]) -> None:
    given = {order.unit: order for order in orders}
    soldiers = list(battle.units.values())
    burning = [
        (soldier, charge) for soldier in soldiers if soldier.charges for charge in dict.fromkeys(soldier.charges)
    ]
    leaving.take_prisoners(table, battle, given)
    check_contacts(table, battle)
    detect(table, battle, watchers(table, battle), OPENING, given)
    pass_command(table, battle, OPENING)
    for soldier in soldiers:
        soldier.flashed = False
        soldier.idle += 1
        if soldier.given_up and not soldier.has_bargained:
            judgement.bargain(table, battle, soldier)
    called = make_called_checks(table, battle)

    # Roster order, so that the order in which posts arrived changes nothing.
    active = []
    for soldier in soldiers:
        order = given.get(soldier.id)
        if soldier.can_act and (
            soldier.is_panicking or (order and (not _is_still(soldier, order) or order.has_provisos))
        ):
            active.append(soldier)
        elif order:
            act(table, battle, soldier, order)
        if order is None:
            soldier.sprints = 0
    for soldier in with_waiting(table, battle, by_reaction(table, battle, active, given), given):
        if soldier.can_act:
            act(table, battle, soldier, order := table.provisos.decide(given.get(soldier.id)))
            if soldier.has_moved or (order and order.action is not _WAIT and not order.overwatch):
                show_reaction(table, battle, soldier, given)
            _answer(table, battle, given)
        else:
            table.record(Forestalled(audience=soldier.own_side, unit=soldier.id))
    for owner, charge in burning:
        blasts.set_off(table, battle, owner, EXPLOSIVE, charge)
    house.end_round(table)

    check_contacts(table, battle)
    circles = watchers(table, battle)
    detect(table, battle, circles, CLOSING, given)
    circles = watchers(table, battle) if _answer(table, battle, given, last=True) else circles
    morale_phase(table, battle, circles, called)
    pass_command(table, battle, CLOSING)
    smoke.thin(table, battle)
    for soldier in soldiers:
        soldier.moving, soldier.has_moved, soldier.shocks = soldier.has_moved, False, ()


def act(table: Table, battle: Battle, soldier: Soldier, order: Order | None) -> None:
    """One soldier's move and action; or, if he is panicking, whatever that makes him do."""
    goes_on = take_position(table, battle, soldier, order)
    if goes_on and order and not order.overwatch and (action := _ACTIONS.get(order.action)):
        action(table, battle, soldier, order)


def _answer(table: Table, battle: Battle, given: dict[str, Order], *, last: bool = False) -> bool:
    """Those on overwatch attack a foe who has shown himself. They have made their moves. Says whether any did."""
    is_answered = False
    for order in table.provisos.sprung(last=last):
        soldier = battle.units[order.unit]
        if soldier.is_panicking:
            continue
        if order.action is Action.WAIT:
            table.record(Waited(audience=seen_by(battle, soldier), unit=soldier.id))
        elif action := _ACTIONS.get(order.action):
            show_reaction(table, battle, soldier, given)
            action(table, battle, soldier, order)
            is_answered = True
    return is_answered


def take_position(table: Table, battle: Battle, soldier: Soldier, order: Order | None) -> bool:
    """All that comes before his action. Returns whether he goes on to it."""
    if not soldier.can_act:
        if stopped(table, soldier, order, "addition.wounds", "out_of_action"):
            return False
    elif soldier.is_panicking and stopped(table, soldier, order, "morale.panic", "panicking"):
        soldier.sprints = 0
        run_amok(table, battle, soldier)
        return False
    if order is None:
        return False
    was_able, posture = soldier.can_act, soldier.posture
    if order.action is _SPRINT:
        move(table, battle, soldier, order, try_to_sprint(table, battle, soldier, order))
    else:
        soldier.sprints = 0
        move(table, battle, soldier, kit.before_dragging(order))
    if order.action not in kit.KEEP_AIM:
        soldier.aiming_at = None
    if was_able and not soldier.can_act:
        return False
    if table.is_read and not soldier.has_moved:
        if order.action is Action.WAIT and order.posture in (None, posture):
            table.record(Waited(audience=seen_by(battle, soldier), unit=soldier.id))
        elif order.action in (Action.MOVE, Action.SPRINT) and soldier.posture is posture:
            table.record(Waited(audience=soldier.own_side, unit=soldier.id, in_place=True))
    return True


def _is_still(soldier: Soldier, order: Order) -> bool:
    """Doing nothing at all needs no Reaction."""
    if order.action is not _WAIT or order.to or order.towards or order.direction:
        return False
    return order.posture is soldier.posture or (order.posture is None and soldier.posture is not Posture.PEEKING)


def make_called_checks(table: Table, battle: Battle) -> dict[str, list[Trigger]]:
    """Roll the stats that the GM has called for. Morale waits for its phase, so those calls are returned."""
    for_morale: dict[str, list[Trigger]] = {}
    for call in table.called_checks():
        for soldier in battle.units_among(call.units):
            if call.check in tuple(Trigger):
                for_morale.setdefault(soldier.id, []).append(Trigger(call.check))
            else:
                judgement.roll_stat(table, soldier, Stat(call.check), slot=call.slot)
    return for_morale
