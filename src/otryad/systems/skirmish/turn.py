"""The turn: charge Guts; fire and throws; damage; charges and moves; melee; morale."""

from collections.abc import Iterable

from otryad.engine.deeds.playing import take_deed
from otryad.engine.house import hooks as house
from otryad.engine.round.draft import SettleDeed
from otryad.engine.state import Source
from otryad.engine.tables.table import Table, gm_picks
from otryad.field.plane import Point
from otryad.systems.skirmish import charges, kit, leaving, provisos, vehicles
from otryad.systems.skirmish.battle import Skirmish
from otryad.systems.skirmish.checks import check
from otryad.systems.skirmish.duels import land_together
from otryad.systems.skirmish.events import Tried, Waited
from otryad.systems.skirmish.fighter import Fighter, Stat
from otryad.systems.skirmish.fire import fire
from otryad.systems.skirmish.melee import hand_to_hand, part_the_disengaged
from otryad.systems.skirmish.morale import Shocks, check_morale
from otryad.systems.skirmish.movement import move_all
from otryad.systems.skirmish.orders import Action, Order, Plan
from otryad.systems.skirmish.sight import give_away, look_around, report_contacts, seen_by, sight_held
from otryad.systems.skirmish.wounds import Attack

MORALE = "morale"
WHICH_CHECK, NO_CHECK = "which_check", "no_check"
_BEFORE_MOVES = (Action.DISMOUNT, Action.DRAG, Action.BOARD)


def play(table: Table, battle: Skirmish, orders: Iterable[Order]) -> None:
    standing = [fighter for fighter in battle.units.values() if fighter.is_standing]
    with sight_held(battle):
        seen_before = dict(battle.in_sight)
        shocks = act(table, battle, orders)
        house.end_round(table)
        vehicles.clear_wrecks(table, battle)
        vehicles.settle(battle)
        fallen = [fighter for fighter in standing if not fighter.is_standing]
        check_morale(table, battle, fallen, shocks)
        kit.thin_smoke(table, battle)
        look_around(battle)
        report_contacts(table, battle, seen_before)


def act(table: Table, battle: Skirmish, orders: Iterable[Order]) -> Shocks:
    """All of the turn before morale."""
    given = {order.unit: order for order in orders}
    leaving.take_prisoners(table, battle, given)
    vehicles.settle(battle)
    part_the_disengaged(battle)
    plans, drivers = provisos.at_the_opening(table, battle, given)
    _come_out(table, battle, plans)
    called_for_morale = make_called_checks(table, battle)
    blasts, wounded = _fire_and_move(table, battle, plans, drivers)
    late, drivers = provisos.after_the_moves(table, battle, plans)
    if late:
        late_blasts, late_wounded = _fire_and_move(table, battle, late, drivers)
        plans, blasts, wounded = plans + late, blasts + late_blasts, wounded + late_wounded

    ordered = {plan.order.action for plan in plans}
    if Action.MELEE in ordered:
        busy = {plan.fighter.id for plan in plans if plan.order.action not in (Action.WAIT, Action.MELEE)}
        hand_to_hand(table, battle, [plan for plan in plans if plan.order.action is Action.MELEE], busy)
    if Action.LEAVE in ordered:
        leaving.go_off(table, battle, [plan for plan in plans if plan.order.action is Action.LEAVE])
    part_the_disengaged(battle)
    return Shocks(blasts, wounded, called_for_morale)


def _fire_and_move(
    table: Table, battle: Skirmish, plans: list[Plan], drivers: dict[str, Fighter]
) -> tuple[list[Point], list[Fighter]]:
    """Returns where blasts fell, and whom fire wounded. Those who answer a shot are added to `plans`."""
    ordered = {plan.order.action for plan in plans}

    def doing(*actions: Action) -> list[Plan]:
        if ordered.isdisjoint(actions):
            return []
        return [plan for plan in plans if plan.order.action in actions and not plan.order.overwatch]

    for plan in doing(Action.WAIT) if table.is_read else ():
        table.record(Waited(audience=seen_by(battle, plan.fighter), unit=plan.fighter.id))
    for plan in doing(Action.OTHER):
        _act_on_the_spot(table, battle, plan)

    for plan in doing(Action.AIM):
        kit.take_aim(table, battle, plan)
    risen = charges.rise(table, battle, charging) if (charging := doing(Action.CHARGE)) else []
    attacks = _shoot(table, battle, doing(*provisos.SHOTS))
    while answers := provisos.answering_fire(table, battle, plans):
        attacks += _shoot(table, battle, [plan for plan in answers if plan.order.action in provisos.SHOTS])
        plans += answers
        ordered.update(plan.order.action for plan in answers)
    smoke = [spot for plan in doing(Action.SMOKE) for spot in kit.throw_smoke(table, battle, plan)]
    before = [(fighter, fighter.wounds) for fighter in battle.units.values()]
    landed = land_together(table, battle, attacks, "duel")
    vehicles.clear_wrecks(table, battle)
    kit.raise_smoke(table, battle, smoke)
    wounded = [fighter for fighter, wounds in before if fighter.wounds > wounds]

    charges.go_in(table, battle, risen)
    if drivers or not ordered.isdisjoint(_BEFORE_MOVES):
        _before_moves(table, battle, plans, drivers)
    move_all(table, battle, plans, spent={plan.fighter.id for plan in risen})
    for plan in doing(Action.AID):
        if plan.fighter.can_act:
            kit.give_aid(table, battle, plan)
    for plan in doing(Action.OTHER):
        if plan.way and plan.fighter.can_act:
            _do_deed(table, battle, plan)
    look_around(battle)
    return [attack.spot for attack in landed if attack.weapon.blast], wounded


def _shoot(table: Table, battle: Skirmish, plans: list[Plan]) -> list[Attack]:
    return [attack for plan in plans for attack in fire(table, battle, plan)]


def _act_on_the_spot(table: Table, battle: Skirmish, plan: Plan) -> None:
    if house.is_house_action(table, plan.order):
        house.carry_out(table, plan.order)
    elif not plan.way:
        _do_deed(table, battle, plan)


def _come_out(table: Table, battle: Skirmish, plans: list[Plan]) -> None:
    for plan in plans:
        if plan.order.comes_out:
            give_away(table, battle, plan.fighter)


def _before_moves(table: Table, battle: Skirmish, plans: list[Plan], drivers: dict[str, Fighter]) -> None:
    """Riders get out, the wounded are dragged, and men get in.

    A vehicle stays if its driver has fallen, or if the doctrine would carry off a player who has just got in.
    """
    for action in _BEFORE_MOVES:
        for plan in [plan for plan in plans if plan.order.action is action]:
            if not plan.fighter.can_act:
                continue
            if action is Action.DRAG:
                kit.drag(table, battle, plan, plans)
            else:
                (vehicles.board if action is Action.BOARD else vehicles.dismount)(table, battle, plan)
    boarders = (plan for plan in plans if plan.order.action is Action.BOARD and plan.order.source is Source.PERSON)
    boarded = {plan.fighter.aboard for plan in boarders if plan.fighter.player}
    for plan in plans if drivers or boarded else ():
        driver = drivers.get(plan.fighter.id)
        is_led = plan.fighter.id in boarded and plan.order.source is Source.DOCTRINE
        if is_led or (driver and not (driver.can_act and driver.aboard)):
            plan.way = ()


def _do_deed(table: Table, battle: Skirmish, plan: Plan) -> None:
    """Without a ruling, the order or an answer may still name the stat."""

    def by_stat() -> SettleDeed | None:
        rule, options = "check.stat_for_task", (*Stat, NO_CHECK)
        stat = plan.order.check or gm_picks(table, plan.fighter, rule, WHICH_CHECK, options, NO_CHECK)
        return None if stat == NO_CHECK else SettleDeed(plan.order.id, check=str(stat))

    take_deed(house.in_play(table, battle), plan.order, by_stat)


def make_called_checks(table: Table, battle: Skirmish) -> set[str]:
    """Each makes the GM's extra checks for himself. Morale waits for its phase, so those called are returned."""
    for_morale: set[str] = set()
    for call in table.called_checks():
        if call.check == MORALE:
            for_morale.update(call.units)
            continue
        for fighter in battle.units_among(call.units):
            passed = check(table, battle, fighter, Stat(call.check), "called", slot=call.slot)
            table.record(Tried(audience=seen_by(battle, fighter), unit=fighter.id, stat=call.check, passed=passed))
    return for_morale
