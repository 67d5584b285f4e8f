"""Phase one, detection: Attention in d6 with every modifier, against the enemy's bare pool of one die less."""

from collections.abc import Mapping
from itertools import chain
from math import hypot

from otryad.engine.tables.table import Roll, Table
from otryad.engine.tables.tally import Tally
from otryad.field.plane import Point
from otryad.systems.armymen.battle import Battle
from otryad.systems.armymen.contacts import Circles, make_contact
from otryad.systems.armymen.events import Spotted
from otryad.systems.armymen.ground import in_line_of_sight, level_of, square_of, squares, terrain_of
from otryad.systems.armymen.orders import Order
from otryad.systems.armymen.sheet import perks
from otryad.systems.armymen.sight import contacts_of, is_in_plain_view
from otryad.systems.armymen.soldier import Soldier

OPENING, CLOSING = "open", "close"
SPOT, CONCEAL = "spot", "conceal"


def detect(table: Table, battle: Battle, circles: Circles, phase: str, orders: Mapping[str, Order]) -> None:
    """Everyone looks for each enemy whom his squad has not spotted; at the turn's close, only if either has stirred."""
    everyone = list(chain.from_iterable(circles.values()))
    for men in circles.values():
        look_for(table, battle, men, everyone, phase, orders)


def look_for(
    table: Table, battle: Battle, men: list[Soldier], others: list[Soldier], phase: str, orders: Mapping[str, Order]
) -> None:
    """Men of one circle look for those of the `others` who are enemies not yet spotted."""
    known, side, unseen = contacts_of(battle, men[0]), men[0].side, {}
    for other in others:
        if other.side != side and other.id not in known and not is_in_plain_view(battle, other):
            unseen[other.id] = other
    if not unseen:
        return
    opening, lookouts = phase == OPENING, [(man, _farthest(battle, man)) for man in men]
    found: dict[str, dict[str, Point]] = {}
    # By id, so that the order of the sightings says nothing about the enemy's roster.
    for other in map(unseen.__getitem__, table.in_order(unseen)):
        stirred, x, y = opening or other.has_moved or other.flashed, other.x, other.y
        for man, farthest in lookouts:
            due = (stirred or man.has_moved) and (other.flashed or hypot(man.x - x, man.y - y) <= farthest)
            in_sight = due and in_line_of_sight(battle, man, other)
            if in_sight and try_to_spot(table, battle, man, other, phase, orders.get(man.id)):
                found.setdefault(man.id, {})[other.id] = square_of(other)
                break
    for man_id, sightings in found.items():
        table.record(Spotted(audience=men[0].own_side, unit=man_id, others=sightings))


def try_to_spot(
    table: Table, battle: Battle, observer: Soldier, other: Soldier, phase: str, order: Order | None
) -> bool:
    """A neighbour is seen without a roll, and a hopeless roll is skipped."""
    if squares(observer, other) > 1:
        roll = spotting_roll(battle, observer, other, phase)
        if roll is None or roll.total(6 * roll.dice) < concealing_dice(other):
            return False
        if order and order.spot_dice:
            # They count for all his looks this turn. Were the first to use them up, it might be a look at a secret.
            roll.order = order.rolled_aside(order.spot_dice)
        if not look(table, observer, other, roll):
            return False
    make_contact(battle, observer, other)
    return True


def look(table: Table, observer: Soldier, other: Soldier, roll: Roll) -> bool:
    """Both rolls. They are the GM's secret unless they succeed."""
    bare = concealing_roll(other, observer, roll)
    if (success := table.lead(roll, bare, rough=True) >= 0) and table.is_read:
        table.disclose(roll, observer.own_side)
        table.disclose(bare, observer.own_side)
    return success


def concealing_roll(soldier: Soldier, observer: Soldier, spotting: Roll) -> Roll:
    slot = spotting.slot.replace(soldier.id, observer.id, 1)
    return Roll(soldier.id, CONCEAL, concealing_dice(soldier), 6, Tally(), slot=slot)


def concealing_dice(soldier: Soldier) -> int:
    return max(0, soldier.attention - 1)


def spotting_roll(battle: Battle, observer: Soldier, other: Soldier, phase: str) -> Roll | None:
    """None if the other stands too far above him to be seen, and has not just fired."""
    catalogue, conditions = battle.catalogue, battle.conditions
    above = level_of(battle, observer) - level_of(battle, other)
    if -above > catalogue.detection.levels_up and not other.flashed:
        return None
    per_point, flat = catalogue.detection.squares_per_point, squares(observer, other)
    counted = _with_height(battle, flat, above) if above else flat
    tally = Tally().add("detect.distance", -(flat // per_point), "distance")
    tally.add("detect.height", flat // per_point - counted // per_point, "height")
    tally.add("detect.terrain", terrain_of(battle, other).spot, "terrain")
    time = catalogue.circumstances.time[conditions.time].spot
    tally.add("detect.time", time, conditions.time)
    tally.add("detect.weather", catalogue.circumstances.weather[conditions.weather].spot, conditions.weather)
    stealth, own = other.stealth * catalogue.additions.stealth_rank, perks(battle, observer)
    tally.add("detect.stealth", stealth + perks(battle, other).conceal, "stealth")
    tally.add("detect.equipment", counted // per_point - counted // own.optics // per_point, "optics")
    if own.night_sight and conditions.time == "night":
        tally.add("detect.equipment", -time, "night_sight")
    tally.add("addition.skills", own.spot, "skill")
    if other.flashed:
        tally.add("addition.contact", catalogue.additions.sniper_flash, "flash")
    return Roll(observer.id, SPOT, observer.attention, 6, tally, slot=f"{other.id}-{phase}", other=other.id)


def _with_height(battle: Battle, distance: int, above: int) -> int:
    """Each level between them multiplies the distance. With the house rule, looking down divides it instead."""
    grown, whole = battle.catalogue.detection.percent_per_level ** abs(above), 100 ** abs(above)
    return int(distance * whole // grown if above > 0 and battle.switches.height_helps else distance * grown // whole)


def _farthest(battle: Battle, observer: Soldier) -> float:
    """A distance past which no dice would do, so that most pairs on a large field cost one comparison."""
    catalogue, conditions, own = battle.catalogue, battle.conditions, perks(battle, observer)
    best = 6 * observer.attention + catalogue.circumstances.weather[conditions.weather].spot
    time = catalogue.circumstances.time[conditions.time].spot
    best += own.spot + (max(0, time) if own.night_sight else time)
    reach: float = (best + 1) * catalogue.detection.squares_per_point * own.optics
    if battle.switches.height_helps:
        reach *= (catalogue.detection.percent_per_level / 100) ** level_of(battle, observer)
    return (reach if reach > 1 else 1) + 0.5
