"""The charge: a Guts check to rise, and then a blow that needs no second one."""

from otryad.engine.tables.table import Roll, Table, barred, gm_agrees, gm_picks, objection
from otryad.engine.tables.tally import Tally
from otryad.field.plane import distance
from otryad.systems.skirmish.battle import Skirmish
from otryad.systems.skirmish.checks import d10, score
from otryad.systems.skirmish.command import by_commander, note_rolled_for, told_of_nerve
from otryad.systems.skirmish.duels import land_together
from otryad.systems.skirmish.events import Charged
from otryad.systems.skirmish.fighter import Fighter, Stat
from otryad.systems.skirmish.fire import cover_modifier
from otryad.systems.skirmish.melee import blow, engage
from otryad.systems.skirmish.movement import STAND_OFF, allowance, move
from otryad.systems.skirmish.orders import Action, Order, Plan
from otryad.systems.skirmish.sight import give_away, witnesses
from otryad.systems.skirmish.terrain import hazards, run_up, way_to_strike, way_towards


def nerve_to_charge(
    battle: Skirmish, leader: Fighter, target: Fighter, grenades: int, charger: Fighter | None = None
) -> Tally:
    """The leader's Guts, against what lies before the `charger`, if that is someone else."""
    modifiers, charger = battle.catalogue.modifiers, charger or leader
    wire, mines = hazards(battle, charger, target)
    return (
        score(battle, leader, Stat.GUTS)
        .add("modifier.charge_cover", cover_modifier(battle, charger, target), "cover")
        .add("modifier.impossible", modifiers.wire * wire, "wire")
        .add("modifier.impossible", modifiers.mines * mines, "mines")
        .add("situation.charge_grenade", grenades, "grenades")
    )


def charge_roll(
    battle: Skirmish,
    leader: Fighter,
    target: Fighter,
    grenades: int,
    order: Order | None = None,
    charger: Fighter | None = None,
) -> Roll:
    guts = nerve_to_charge(battle, leader, target, grenades, charger)
    return d10(battle, leader, "charge", guts, at=target, order=order, told=told_of_nerve(battle, leader, target))


def rise(table: Table, battle: Skirmish, plans: list[Plan]) -> list[Plan]:
    """Make the charges' Guts checks, before anyone fires. Returns the charges that go in."""
    offered = {plan.fighter.id: plan for plan in plans if _is_on_offer(table, battle, plan)}
    risen = []
    for leader, men in by_commander(battle, (plan.fighter for plan in offered.values())):
        group = [offered[man.id] for man in men]
        # One man's dash is no mass assault, so he finds his own nerve.
        if _group_rises(table, battle, leader if len(men) > 1 else men[0], group):
            risen += group
    return risen


def _is_on_offer(table: Table, battle: Skirmish, plan: Plan) -> bool:
    fighter, order = plan.fighter, plan.order
    if plan.target is None:
        return False
    found = run_up(battle, fighter, plan.target)
    if found is None and barred(table, fighter, order, "addition.map", "no_way"):
        return False
    metres = table.distance(order, found[1] if found else distance(fighter, plan.target))
    limit = allowance(battle, Action.CHARGE)
    if metres > limit and barred(
        table, fighter, order, "limit.charge_range", "charge_too_far", distance=metres, limit=limit
    ):
        return False
    if not gm_agrees(table, fighter, "situation.charge_offered", "charge_offered", plan.target):
        table.record(objection(fighter, order, "situation.charge_offered", "charge_vetoed"))
        return False
    if order.grenade and not fighter.grenades:
        table.record(objection(fighter, order, "situation.charge_grenade", "no_grenade"))
    return True


def _group_rises(table: Table, battle: Skirmish, leader: Fighter, group: list[Plan]) -> bool:
    """One roll, against the hardest of their targets. Each man's one grenade gives +1 and hurts nobody."""
    throwers = [plan.fighter for plan in group if plan.order.grenade and plan.fighter.grenades]
    own_order = next((plan.order for plan in group if plan.fighter is leader), None)
    rolls = (
        charge_roll(battle, leader, plan.target, len(throwers), own_order, plan.fighter)
        for plan in group
        if plan.target
    )
    roll = min(rolls, key=lambda roll: roll.tally.total)
    if table.is_hopeless(roll):
        for plan in group:
            _refuse(table, battle, plan, table.name_of(roll))
        return False
    rose = table.passes(roll)
    note_rolled_for(table, battle, leader, (plan.fighter for plan in group))
    for plan in group:
        fighter = plan.fighter
        threw = any(thrower is fighter for thrower in throwers)
        fighter.grenades -= threw
        if rose or threw:
            give_away(table, battle, fighter)
        seen = witnesses(battle, fighter, plan.target)
        table.record(Charged(audience=seen, unit=fighter.id, target=plan.order.target or "", rose=rose, grenade=threw))
    return rose


def _refuse(table: Table, battle: Skirmish, plan: Plan, roll_name: str) -> None:
    """Guts of 0 or less: nothing is rolled or spent, but he may still go there on foot."""
    fighter = plan.fighter
    refusal = objection(fighter, plan.order, "modifier.impossible", "charge_impossible")
    refusal.roll = roll_name
    table.record(refusal)
    choice = gm_picks(table, fighter, "modifier.walk_instead", "walk_instead", ("stay", "walk"), "stay")
    if choice == "walk" and plan.target:
        plan.way = way_towards(battle, fighter, plan.target, allowance(battle, Action.SPRINT), short_by=STAND_OFF)


def go_in(table: Table, battle: Skirmish, risen: list[Plan]) -> None:
    """Those who lived through the fire reach their targets, who have not yet moved, and strike."""
    if not risen:
        return
    pairs = [(plan, plan.target) for plan in risen if plan.target and plan.fighter.can_act]
    for plan, target in pairs:
        move(table, battle, plan.fighter, way_to_strike(battle, plan.fighter, target))
    blows = []
    for plan, target in pairs:
        if plan.fighter.can_act and target.can_act:
            engage(plan.fighter, target)
            blows += blow(table, battle, plan.fighter, target, order=plan.order, first_die=1)
    land_together(table, battle, blows, "charge_duel")
