"""What a hit does."""

from itertools import groupby

from msgspec import Struct

from otryad.engine.house import hooks as house
from otryad.engine.tables.table import Table
from otryad.engine.tables.tally import Tally
from otryad.field.plane import Point, distance
from otryad.systems.skirmish.battle import Skirmish
from otryad.systems.skirmish.catalogue import Weapon
from otryad.systems.skirmish.events import Damaged, Struck, Surprised
from otryad.systems.skirmish.fighter import Fighter
from otryad.systems.skirmish.riders import is_shut_in, kind_of
from otryad.systems.skirmish.sight import blind_to, remember, witnesses
from otryad.systems.skirmish.terrain import is_open


class Attack(Struct, eq=False, gc=False):
    """Shots, a throw or a blow that has hit and is yet to land. `spot` is where the target stood."""

    attacker: Fighter
    weapon: Weapon
    target: Fighter | None
    spot: Point
    hits: int


def protection(battle: Skirmish, victim: Fighter, weapon: Weapon) -> Tally:
    if victim.vehicle:
        worn = kind_of(battle, victim).protection
    elif victim.armour:
        worn = battle.catalogue.armour[victim.armour].protection
    else:
        return Tally()
    return Tally.of("armour.protection", worn, "armour").add("weapon.piercing", -min(worn, weapon.piercing))


def damage_of_hit(battle: Skirmish, victim: Fighter, weapon: Weapon) -> int:
    if not (victim.vehicle or victim.armour):
        return weapon.damage
    return max(0, weapon.damage - protection(battle, victim, weapon).total)


def _damages(table: Table, attack: Attack, victim: Fighter, *, foreseen: bool = False) -> list[tuple[Tally, int]]:
    """The damage of a hit before armour, and how many such hits there are. Only house rules make them differ."""
    usual = Tally.of("weapon.damage", attack.weapon.damage)
    if not house.is_housed(table):
        return [(usual, attack.hits)]
    rolls = house.rolls_of(table, attack.attacker, attack.target.id if attack.target else None)
    each = [
        house.on_hit(table, attack.attacker, victim, usual, (attack.weapon,), roll, foreseen=foreseen)
        for roll in [*rolls, *[None] * attack.hits][: attack.hits]
    ]
    return [(damage, len(list(alike))) for damage, alike in groupby(each)]


def is_lethal(table: Table, battle: Skirmish, attack: Attack, victim: Fighter) -> bool:
    armour, damages = protection(battle, victim, attack.weapon), _damages(table, attack, victim, foreseen=True)
    return sum(hits * max(0, damage.total - armour.total) for damage, hits in damages) >= victim.health_left


def caught(battle: Skirmish, attack: Attack) -> list[Fighter]:
    """The target; and in a blast, friend or foe, all near him with no wall between, or in melee with him."""
    victims = [attack.target] if attack.target else []
    if attack.weapon.blast:
        locked, spot, blast = attack.target.engaged_with if attack.target else (), attack.spot, attack.weapon.blast
        behind_the_flame = attack.attacker if attack.weapon.kind == "flamer" else None
        west, east = spot.x - blast - 1, spot.x + blast + 1  # Most are ruled out by this alone.
        for other in battle.units.values():
            if other is not attack.target and other is not behind_the_flame:
                near = west < other.x < east and distance(other, spot) <= blast and is_open(battle, spot, other)
                if near or other.id in locked:
                    victims.append(other)
    return [victim for victim in victims if victim.can_act and not (victim.aboard and is_shut_in(battle, victim))]


def land(table: Table, battle: Skirmish, attack: Attack) -> None:
    for victim in caught(battle, attack):
        armour, wounds, is_harmed = protection(battle, victim, attack.weapon), [], False
        for damage, hits in _damages(table, attack, victim):
            lost = min(victim.health_left, hits * max(0, damage.total - armour.total))
            victim.wounds += lost
            is_harmed |= lost > 0
            wounds.append(
                Damaged(audience=victim.own_side, unit=victim.id, hits=hits, damage=damage, armour=armour, lost=lost)
            )
        remember(battle, victim)
        if table.is_read:
            _tell(table, battle, attack, victim, wounds)
        if is_harmed:
            victim.aiming_at = None
            house.harmed(table, victim, attack.attacker)


def _tell(table: Table, battle: Skirmish, attack: Attack, victim: Fighter, wounds: list[Damaged]) -> None:
    seen, out = witnesses(battle, attack.attacker, victim), not victim.is_standing
    harmed = any(wound.lost for wound in wounds)
    table.record(Struck(audience=seen, unit=attack.attacker.id, victim=victim.id, harmed=harmed, out=out))
    if unaware := blind_to(battle, attack.attacker, victim):
        table.record(Surprised(audience=unaware, unit=victim.id, hit=True, harmed=harmed, out=out))
    for wound in wounds:
        table.record(wound)
