"""Hand-to-hand: both roll Combat skill in d6, and the loser takes the difference. The procedure is ours."""

from otryad.engine.house import hooks as house
from otryad.engine.tables.table import Roll, Table
from otryad.engine.tables.tally import Tally
from otryad.systems.armymen.battle import Battle
from otryad.systems.armymen.contacts import come_out, give_away
from otryad.systems.armymen.events import Assailed, Fought
from otryad.systems.armymen.orders import Action, Order
from otryad.systems.armymen.sheet import perks
from otryad.systems.armymen.sight import knows, seeing_both, seeing_only, show_busy
from otryad.systems.armymen.soldier import Soldier
from otryad.systems.armymen.targets import may_attack, neighbour
from otryad.systems.armymen.weapons import with_perks
from otryad.systems.armymen.wounds import hurt, roll_damage


def attack(table: Table, battle: Battle, soldier: Soldier, order: Order) -> None:
    target = neighbour(table, battle, soldier, order, "addition.melee")
    if (
        target
        and target is not soldier
        and may_attack(table, soldier, order, target)
        and house.before_rolls(table, soldier, order, "melee", target, with_perks(battle, soldier))
    ):
        fight(table, battle, soldier, target, order)


def melee_dice(battle: Battle, soldier: Soldier) -> Tally:
    pool = Tally.of("stat.combat_skill", soldier.combat_skill, "combat_skill")
    return pool.add("addition.skills", perks(battle, soldier).melee, "skill")


def fight(table: Table, battle: Battle, attacker: Soldier, defender: Soldier, order: Order) -> None:
    """One who is panicking, or has not spotted his attacker, defends with half his dice."""
    # A reader cannot know whether he has been spotted, so odds from his view suppose that he has.
    unaware = not battle.is_view and not knows(battle, defender, attacker)
    assault, defence = melee_dice(battle, attacker), melee_dice(battle, defender) if defender.can_act else Tally()
    if unaware or defender.is_panicking:
        defence.add(
            "addition.melee", defence.total // 2 - defence.total, "panic" if defender.is_panicking else "unaware"
        )
    defender.was_attacked = True
    come_out(battle, defender)
    give_away(table, battle, attacker)
    told = seeing_both(battle, attacker, defender)
    blow = Roll(attacker.id, "melee", assault.total, 6, Tally(), told, other=defender.id, order=order, pool=assault)
    parry = Roll(defender.id, "parry", defence.total, 6, Tally(), told, attacker.id, pool=defence)
    margin = table.lead(blow, parry)
    winner, loser = (attacker, defender) if margin > 0 else (defender, attacker)
    damage = abs(margin)
    if margin and winner.blade:
        blade = Roll(winner.id, "blade", battle.catalogue.additions.blade_dice, 6, Tally(), told, attacker.id)
        damage = roll_damage(table, battle, blade, ((loser, False),), plus=damage)
    if margin:
        mark = loser.id if winner is attacker else None
        damage = house.damage_of(table, winner, loser, damage, with_perks(battle, winner), mark)
    shape = loser.shape if margin and hurt(table, battle, loser, damage, winner) else None
    table.record(
        Fought(audience=told, unit=attacker.id, target=defender.id, loser=loser.id if margin else None, shape=shape)
    )
    if witnesses := seeing_only(battle, defender, told):
        hit = margin > 0
        table.record(Assailed(audience=witnesses, unit=defender.id, hit=hit, shape=shape if hit else None))
    show_busy(table, battle, attacker, Action.MELEE, told)
