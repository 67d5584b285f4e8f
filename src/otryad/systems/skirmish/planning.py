"""From an order to what a fighter will really try."""

from otryad.engine.tables.table import Table, objection, stopped
from otryad.systems.skirmish.battle import Skirmish
from otryad.systems.skirmish.fighter import Fighter, Nerve
from otryad.systems.skirmish.movement import is_held_down, way_of
from otryad.systems.skirmish.orders import ATTACKS, HAND_TO_HAND, Action, Order, Plan
from otryad.systems.skirmish.sight import knows, why_no_target


def flight(fighter: Fighter) -> Order:
    return Order.of(fighter, Action.SPRINT, retreat=True)


def make_plan(table: Table, battle: Skirmish, order: Order) -> Plan | None:
    fighter = battle.units[order.unit]
    if not fighter.can_act and stopped(table, fighter, order, "stat.health", "out_of_action"):
        return None
    holds_on = fighter.nerve is Nerve.ROUTED and not (order.is_retreat or order.action is Action.LEAVE)
    if holds_on and stopped(table, fighter, order, "addition.morale", "routed"):
        order = flight(fighter)
    plan = Plan(fighter, order, _target(table, battle, fighter, order))
    plan.way = way_of(table, battle, plan)
    if is_held_down(table, battle, plan, plan.way):
        plan.way = ()
        return None if order.action is Action.CHARGE else plan
    return plan


def _target(table: Table, battle: Skirmish, fighter: Fighter, order: Order) -> Fighter | None:
    target = battle.units.get(order.target or "")
    if target is None or target is fighter or not target.can_act or not knows(battle, fighter, target):
        if order.action in HAND_TO_HAND:
            table.record(objection(fighter, order, "turn.one_action", why_no_target(battle, fighter, order.target)))
        return None
    at_a_friend = order.action in ATTACKS and target.side == fighter.side
    if at_a_friend and stopped(table, fighter, order, "gm.common_sense", "friendly_target"):
        return None
    return target
