"""Grenades, rockets, shells, mines and charges; and home-made weapons that burst in the hand."""

from collections.abc import Sequence

from otryad.engine.house import hooks as house
from otryad.engine.secrets.audience import EVERYONE, Audience
from otryad.engine.secrets.onlookers import without
from otryad.engine.state import ON_FIELD
from otryad.engine.tables.table import Roll, Table, barred
from otryad.engine.tables.tally import Tally
from otryad.field.plane import Point
from otryad.systems.armymen.aiming import aim, attack_roll
from otryad.systems.armymen.battle import Battle
from otryad.systems.armymen.catalogue import Weapon
from otryad.systems.armymen.contacts import give_away
from otryad.systems.armymen.events import Backfired, Caught, Exploded, Heard, Launched, Planted
from otryad.systems.armymen.ground import (
    COMPASS,
    in_line_of_sight,
    is_covered,
    is_open,
    square_at,
    square_of,
    squares,
    within,
)
from otryad.systems.armymen.orders import Action, Order
from otryad.systems.armymen.sight import as_known, circle_of, seen_by, show_busy
from otryad.systems.armymen.soldier import Posture, Shape, Soldier, Trigger
from otryad.systems.armymen.targets import target_of
from otryad.systems.armymen.weapons import MINE, damage_roll, lose, reach, spend, with_perks
from otryad.systems.armymen.wounds import hurt, roll_damage

IN_PERSON = "1"
"""The slot of a blast that is its owner's action. A mine or a charge goes by its square."""


def launch(table: Table, battle: Battle, soldier: Soldier, order: Order, weapon_id: str) -> None:
    """Throw or fire at a square. A miss comes down somewhere near."""
    weapon = battle.catalogue.weapons[weapon_id]
    mark = _mark(table, battle, soldier, order)
    if mark is None:
        return
    distance, limit = table.distance(order, squares(soldier, mark)), reach(soldier, weapon)
    faults = (
        ("fire.weapon_range", "out_of_range", distance > limit),
        ("addition.map", "no_line_of_sight", weapon.kind == "launcher" and not in_line_of_sight(battle, soldier, mark)),
    )
    for rule, code, at_fault in faults:
        if at_fault and barred(table, soldier, order, rule, code, distance=distance, limit=limit):
            return
    kind, using = "throw" if order.action is Action.THROW else "shot", with_perks(battle, soldier, weapon)
    if not house.before_rolls(table, soldier, order, kind, None, using):
        return
    if weapon.kind != "mortar" and not order.blind and is_covered(battle, soldier, mark):
        soldier.posture = Posture.PEEKING
    if backfires(table, battle, soldier, weapon_id):
        return
    spend(battle, soldier, weapon_id)
    give_away(table, battle, soldier)
    tally = aim(battle, soldier, weapon, distance, blind=order.blind)
    hit = table.passes(attack_roll(table, battle, soldier, None, tally, order))
    spot = mark if hit else scatter(table, battle, soldier, mark)
    if table.is_read:
        table.record(Launched(audience=seen_by(battle, soldier), unit=soldier.id, weapon=weapon_id, at=spot, hit=hit))
    explode(table, battle, soldier, weapon, spot, IN_PERSON)


def _mark(table: Table, battle: Battle, soldier: Soldier, order: Order) -> Point | None:
    """The square named, or the one where he believes his target to be."""
    if order.aim_at:
        return order.aim_at
    target = as_known(battle, soldier, order.target) or target_of(table, battle, soldier, order)
    if target and target.side == soldier.side and barred(table, soldier, order, "gm.runs_system", "friendly_target"):
        return None
    return square_of(target) if target else None


def scatter(table: Table, battle: Battle, soldier: Soldier, mark: Point) -> Point:
    told = seen_by(battle, soldier)
    length = max(0, table.total(Roll(soldier.id, "scatter", 1, 6, Tally(), told, wants_low=True)))
    east, south = COMPASS[(table.total(Roll(soldier.id, "bearing", 1, len(COMPASS), Tally(), told)) - 1) % len(COMPASS)]
    stride = length / (east**2 + south**2) ** 0.5
    return square_at(battle, mark.x + east * stride, mark.y + south * stride)


def explode(table: Table, battle: Battle, owner: Soldier, weapon: Weapon, spot: Point, slot: str) -> None:
    """One roll of damage for all whom it catches, made even if it catches nobody: its absence would tell."""
    laid = slot != IN_PERSON
    told = owner.own_side if laid else seen_by(battle, owner)
    if table.is_read:
        witnesses = _witnesses(battle, owner, weapon, spot)
        table.record(Exploded(audience=witnesses, at=spot, radius=weapon.radius, laid=laid))
        if not laid and (others := without(battle, witnesses, told)):
            table.record(Heard(audience=others, at=spot))
    victims, roll = caught(battle, weapon, spot), damage_roll(battle, owner, weapon, told, slot)
    damage = roll_damage(table, battle, roll, [(man, _is_sheltered(battle, man, spot)) for man in victims])
    for victim in victims:
        using, mark = with_perks(battle, owner, weapon), "" if slot == IN_PERSON else None
        catch(table, battle, owner, victim, spot, house.damage_of(table, owner, victim, damage, using, mark))
    for other in within(weapon.shock, spot, battle.units.values()) if weapon.shock else ():
        other.shocks, other.was_attacked = (*other.shocks, Trigger.ARTILLERY), True


def caught(battle: Battle, weapon: Weapon, spot: Point) -> list[Soldier]:
    return [
        other
        for other in within(weapon.radius, spot, battle.units.values())
        if other.shape is not Shape.DEAD and other.whereabouts is ON_FIELD and is_open(battle, spot, other)
    ]


def _is_sheltered(battle: Battle, victim: Soldier, spot: Point) -> bool:
    """Cover halves a blast, unless it lands on his own square."""
    return squares(victim, spot) > 0 and is_covered(battle, victim, spot)


def catch(table: Table, battle: Battle, owner: Soldier, victim: Soldier, spot: Point, damage: int) -> None:
    """One victim of a blast."""
    harmed = hurt(table, battle, victim, damage, owner, halved=_is_sheltered(battle, victim, spot))
    victim.was_attacked = True
    if table.is_read:
        table.record(Caught(audience=seen_by(battle, victim), unit=victim.id, shape=victim.shape if harmed else None))


def _witnesses(battle: Battle, owner: Soldier, weapon: Weapon, spot: Point) -> Audience:
    """Its owner's side, and every side with a man who sees the square or is near enough to feel it."""
    if not battle.switches.fog_of_war:
        return EVERYONE
    circles = dict.fromkeys(owner.own_side)
    for other in battle.units.values():
        if not other.can_act or circle_of(other) in circles:
            continue
        if squares(other, spot) <= max(weapon.radius, weapon.shock) or in_line_of_sight(battle, other, spot):
            circles[circle_of(other)] = None
    return tuple(circles)


def backfires(table: Table, battle: Battle, soldier: Soldier, weapon_id: str) -> bool:
    """A weapon of class B or C may blow up at any use, which destroys it and hits its user."""
    weapon = battle.catalogue.weapons[weapon_id]
    if weapon.grade is None:
        return False
    holds = Tally.of("craft.mishap", 100 - battle.catalogue.actions.mishap[weapon.grade], "reliability")
    if table.passes(Roll(soldier.id, "mishap", 1, 100, holds, soldier.own_side, under=True)):
        return False
    lose(soldier, weapon_id)
    give_away(table, battle, soldier)
    told = seen_by(battle, soldier)
    table.record(Backfired(audience=told, unit=soldier.id, weapon=weapon_id))
    if weapon.radius:
        explode(table, battle, soldier, weapon, square_of(soldier), IN_PERSON)
    else:
        damage = table.total(damage_roll(battle, soldier, weapon, told, IN_PERSON))
        catch(table, battle, soldier, soldier, square_of(soldier), damage)
    return True


def plant(table: Table, battle: Battle, soldier: Soldier, order: Order, weapon_id: str) -> None:
    """On his own square or the next. A mine waits for an enemy; a charge goes off at the end of the next turn."""
    spot = order.aim_at or square_of(soldier)
    distance = table.distance(order, squares(soldier, spot))
    if distance > 1 and barred(table, soldier, order, "addition.mines", "out_of_reach", distance=distance):
        return
    if backfires(table, battle, soldier, weapon_id):
        return
    spend(battle, soldier, weapon_id)
    if battle.catalogue.weapons[weapon_id].kind == MINE:
        soldier.mines += (spot,)
    else:
        soldier.charges += (spot,)
    table.record(Planted(audience=soldier.own_side, unit=soldier.id, weapon=weapon_id, at=spot))
    show_busy(table, battle, soldier, Action.PLANT, soldier.own_side)


def first_mine(battle: Battle, soldier: Soldier, path: Sequence[Point]) -> tuple[int, Soldier, Point] | None:
    """The step of a path at which he sets off an enemy's mine, with its owner and its square."""
    mines = [
        (owner, mine)
        for owner in battle.units.values()
        if owner.mines and owner.side != soldier.side
        for mine in owner.mines
    ]
    near = battle.catalogue.additions.mine_trigger
    for step in range(1, len(path)) if mines else ():
        for owner, mine in mines:
            if squares(path[step], mine) <= near and is_open(battle, path[step], mine):
                return step, owner, mine
    return None


def set_off(table: Table, battle: Battle, owner: Soldier, kind: str, spot: Point) -> None:
    """A mine or a charge goes off, with any others of his like it on that square."""
    if kind == MINE:
        owner.mines = tuple(other for other in owner.mines if other != spot)
    else:
        owner.charges = tuple(other for other in owner.charges if other != spot)
    explode(table, battle, owner, battle.catalogue.weapons[kind], spot, f"{kind}-{spot.x:.0f}-{spot.y:.0f}")
