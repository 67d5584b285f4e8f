"""Phase two, destruction: d100 with every modifier, against 50."""

from math import floor

from otryad.engine.provisos.moments import Senses
from otryad.engine.secrets.audience import GM_ONLY
from otryad.engine.tables.table import Roll, Table
from otryad.engine.tables.tally import Tally
from otryad.systems.armymen.battle import Battle
from otryad.systems.armymen.catalogue import Weapon
from otryad.systems.armymen.ground import in_line_of_sight, is_covered, is_open, squares, terrain_of
from otryad.systems.armymen.orders import Action, Order
from otryad.systems.armymen.sheet import perks
from otryad.systems.armymen.sight import seeing_both, seen_by
from otryad.systems.armymen.soldier import Posture, Soldier
from otryad.systems.armymen.weapons import reach

_PEEKING, _THROW = Posture.PEEKING, Action.THROW


def difficulty(battle: Battle, rule: str, number: int) -> Tally:
    """A roll need only reach its number, unless the house rule has it exceed it."""
    tally = Tally.of(rule, number, "difficulty")
    return tally if battle.switches.meet_or_beat else tally.add(rule, 1, "must_exceed")


def aim(battle: Battle, shooter: Soldier, weapon: Weapon, distance: float, *, blind: bool = False) -> Tally:
    """The modifiers of any attack, which are all that a blast aimed at a square has."""
    catalogue, conditions, own = battle.catalogue, battle.conditions, perks(battle, shooter)
    tally = Tally().add("fire.skill", shooter.skill + own.fire, "skill")
    tally.add("addition.weapons", weapon.bonus, "weapon")
    tally.add("fire.distance", floor(distance // catalogue.fire.step) * catalogue.fire.per_step, "distance")
    time = catalogue.circumstances.time[conditions.time].fire
    tally.add("fire.time", time, conditions.time)
    if own.night_sight and conditions.time == "night":
        # As good as daylight, which has a penalty of its own.
        tally.add("addition.skills", catalogue.circumstances.time["day"].fire - time, "night_sight")
    tally.add("fire.weather", catalogue.circumstances.weather[conditions.weather].fire, conditions.weather)
    if blind:
        tally.add("fire.blind", catalogue.fire.blind, "blind")
    if shooter.is_badly_wounded:
        tally.add("addition.wounds", catalogue.additions.wounded_fire, "wounded")
    return tally


def aim_at(
    battle: Battle,
    shooter: Soldier,
    weapon: Weapon,
    target: Soldier,
    distance: float,
    *,
    burst: bool = False,
    blind: bool = False,
) -> Tally:
    """The modifiers of a shot at a man: also his terrain, his posture and his moving."""
    numbers, tally = battle.catalogue.fire, aim(battle, shooter, weapon, distance, blind=blind)
    tally.add("fire.terrain", terrain_of(battle, target).fire, "terrain")
    posture = Posture.STANDING if target.vehicle else target.posture
    if posture is _PEEKING and not is_covered(battle, target, shooter):
        posture = Posture.SITTING
    tally.add("fire.peeking" if posture is _PEEKING else "fire.posture", numbers.posture[posture], str(posture))
    if target.moving:
        tally.add("fire.moving", numbers.moving_burst if burst else numbers.moving, "moving")
    if shooter.aiming_at == target.id and not (burst or blind):
        tally.add("addition.aim", battle.catalogue.deeds.aim, "aimed")
    return tally


def attack_roll(
    table: Table, battle: Battle, shooter: Soldier, target: Soldier | None, tally: Tally, order: Order, number: int = 1
) -> Roll:
    """Each later shot of a burst is worse."""
    if recoil := battle.catalogue.additions.burst[number - 1]:
        tally = tally.copy().add("fire.burst", recoil, "recoil")
    needed = difficulty(battle, "fire.difficulty", battle.catalogue.fire.difficulty)
    if battle.switches.natural_hit:
        relief = battle.catalogue.additions.natural_hit + tally.total - needed.total
        needed.add("fire.difficulty", min(0, relief), "natural_hit")
    told = GM_ONLY
    if table.is_read:
        told = seeing_both(battle, shooter, target) if target else seen_by(battle, shooter)
    purpose = "throw" if order.action is _THROW else "shot"
    return Roll(
        shooter.id, purpose, 1, 100, tally, told, str(number),
        difficulty=needed, other=target.id if target else None, order=order, first_die=number - 1,
    )  # fmt: skip


def obstacle(battle: Battle, shooter: Soldier, weapon: Weapon, target: Soldier, distance: float) -> str | None:
    """Why he has no shot at a man with a gun, as the code of an objection. Cover is no use against a neighbour."""
    if distance > reach(shooter, weapon):
        return "out_of_range"
    if not in_line_of_sight(battle, shooter, target):
        return "smoke_in_the_way" if is_open(battle, shooter, target) else "no_line_of_sight"
    return "behind_cover" if _has_ducked(battle, shooter, target, distance) else None


def _has_ducked(battle: Battle, shooter: Soldier, target: Soldier, distance: float) -> bool:
    return target.posture is not _PEEKING and distance > 1 and is_covered(battle, target, shooter)


def _is_in_the_open(view: Battle, soldier: Soldier, other: Soldier) -> bool:
    return in_line_of_sight(view, soldier, other) and not _has_ducked(view, soldier, other, squares(soldier, other))


def _looks_hurt(view: Battle, soldier: Soldier) -> bool:
    return soldier.wounds > 0


SENSES = Senses(_is_in_the_open, _looks_hurt, has_moments=True)


def can_burst(shooter: Soldier, weapon: Weapon, distance: float) -> bool:
    return weapon.burst and 2 * distance <= reach(shooter, weapon)
