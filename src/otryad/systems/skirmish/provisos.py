"""When each order is planned. One that waits for a foe comes with the shots, if he fires; or else after the moves."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from otryad.engine.provisos.moments import Senses
from otryad.engine.tables.table import Table
from otryad.field.plane import Point
from otryad.systems.skirmish import crews, kit
from otryad.systems.skirmish.battle import Skirmish
from otryad.systems.skirmish.fighter import Fighter, Nerve
from otryad.systems.skirmish.orders import SHOOTING, Action, Order, Plan
from otryad.systems.skirmish.planning import make_plan
from otryad.systems.skirmish.terrain import is_clear

Planned = tuple[list[Plan], dict[str, Fighter]]
"""Plans, and the riders who drive by their vehicles' ids."""
SHOTS = (*SHOOTING, Action.THROW)


def _looks_hurt(view: Skirmish, fighter: Fighter) -> bool:
    return fighter.wounds > 0


SENSES = Senses(is_clear, _looks_hurt, has_moments=True)


def at_the_opening(table: Table, battle: Skirmish, given: dict[str, Order]) -> Planned:
    """Of a watcher's order, only the move. A rider's condition cannot wait: his vehicle goes but once."""
    now, routed = {}, Nerve.ROUTED
    for fighter in [fighter for fighter in battle.units.values() if fighter.id in given]:
        is_routed = fighter.nerve is routed
        order = table.provisos.decide(given[fighter.id], patient=not (is_routed or fighter.aboard))
        if order and (not order.overwatch or is_routed or _has_a_move(order)):
            now[fighter.id] = order
    return _planned(table, battle, now)


def answering_fire(table: Table, battle: Skirmish, earlier: Sequence[Plan]) -> list[Plan]:
    sprung = table.provisos.sprung(fits=lambda order: order.action in SHOTS and not battle.units[order.unit].aboard)
    return _planned_late(table, battle, sprung, earlier)[0]


def after_the_moves(table: Table, battle: Skirmish, earlier: Sequence[Plan]) -> Planned:
    return _planned_late(table, battle, table.provisos.sprung(last=True), earlier)


def _has_a_move(order: Order) -> bool:
    return (
        bool(order.to or order.towards or order.retreat) and order.action in SHOTS and order.action is not Action.FIRE
    )


def _planned(table: Table, battle: Skirmish, given: dict[str, Order]) -> Planned:
    """In roster order, so that the order in which posts arrived changes nothing."""
    drivers = crews.man_vehicles(table, battle, given)
    kit.lower_weapons(battle, given)
    plans = [plan for unit in battle.units if unit in given and (plan := make_plan(table, battle, given[unit]))]
    return plans, drivers


def _planned_late(table: Table, battle: Skirmish, orders: Iterable[Order], earlier: Sequence[Plan]) -> Planned:
    """Nobody moves twice, and no vehicle's gun fires twice. One who is already fleeing does nothing more."""
    if not (orders := list(orders)):
        return [], {}
    begun, given = {plan.fighter.id for plan in earlier}, {}
    for order in orders:
        fighter = battle.units[order.unit]
        if fighter.id not in begun:
            given[fighter.id] = order
        elif fighter.nerve is not Nerve.ROUTED and order.action is not Action.WAIT:
            given[fighter.id] = replace(order, to=Point(fighter.x, fighter.y))
    plans, drivers = _planned(table, battle, given)
    for plan in (plan for plan in plans if plan.fighter.id in begun):
        plan.way = ()
    spent = {plan.fighter.id for plan in earlier if plan.target and plan.order.action in SHOTS}
    return [plan for plan in plans if plan.fighter.id not in spent], drivers
