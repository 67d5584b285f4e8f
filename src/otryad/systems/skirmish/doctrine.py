"""How NPCs fight. It sees only its side's view, and weighs its options with the rules' own numbers."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from otryad.engine.hunting import comes_out, lies_in_wait
from otryad.engine.secrets.audience import EVERYONE
from otryad.engine.tables.tally import Tally
from otryad.field.plane import Point, distance, towards
from otryad.field.survey import Survey
from otryad.systems.skirmish.battle import Skirmish
from otryad.systems.skirmish.catalogue import Weapon
from otryad.systems.skirmish.charges import nerve_to_charge
from otryad.systems.skirmish.checks import SIDES, score
from otryad.systems.skirmish.driving import Option, can_harm, mounted
from otryad.systems.skirmish.fighter import Cover, Fighter, Nerve, Stat
from otryad.systems.skirmish.fire import GRENADE, aim, reach, rounds_left, shots
from otryad.systems.skirmish.movement import allowance
from otryad.systems.skirmish.orders import HAND_TO_HAND, SHOOTING, Action, Order
from otryad.systems.skirmish.planning import flight
from otryad.systems.skirmish.riders import ride_of
from otryad.systems.skirmish.scouting import (
    Claims,
    better_cover,
    holds_position,
    lightest_move,
    next_bound,
    vantage,
    where_to_look,
)
from otryad.systems.skirmish.sight import foes_in_sight, known_foes
from otryad.systems.skirmish.terrain import clear_from, in_reach, mapped, run_up, way_towards
from otryad.systems.skirmish.wounds import Attack, caught, damage_of_hit

GOOD_ODDS = 0.6
FOES_CONSIDERED = 4

_Attack = tuple[float, Action, str, str | None]
"""The Health that it can be expected to take, the action, the target and the gun."""


def keep_down(fighter: Fighter) -> Order:
    return Order.of(fighter, Action.WAIT)


def repeat(view: Skirmish, fighter: Fighter, last: Order) -> Order | None:
    """He goes on shooting, fighting or running to where he was going. He spends and risks nothing new."""
    target = view.units.get(last.target or "")
    still_there = target is not None and target.can_act and not target.last_seen
    on_the_way = (
        last.to is not None and len(set(way_towards(view, fighter, last.to, allowance(view, Action.SPRINT)))) > 1
    )
    if last.action in (Action.DRIVE, Action.DRAG):
        return last if on_the_way and bool(fighter.aboard) == (last.action is Action.DRIVE) else None
    if last.action is Action.AIM and still_there:
        return Order.of(fighter, Action.FIRE, target=last.target)
    on_the_way = on_the_way and not fighter.aboard
    if (
        last.action in SHOOTING
        and still_there
        and rounds_left(fighter, view.catalogue.weapons[last.weapon or fighter.weapon]) is None
    ):
        return last if on_the_way else Order.of(fighter, Action.FIRE, target=last.target, weapon=last.weapon)
    if last.action in HAND_TO_HAND and target and still_there and in_reach(view, fighter, target):
        return Order.of(fighter, Action.MELEE, target=last.target)
    return Order.of(fighter, Action.SPRINT, to=last.to) if on_the_way else None


def go_to(view: Skirmish, fighter: Fighter, goal: Point | None, planned: Order) -> Order:
    """He shoots on the move if that gets him there. One who is shaken, or locked in melee, does as he would."""
    if fighter.nerve is not Nerve.STEADY or (planned.action is Action.MELEE and fighter.engaged_with):
        return planned
    is_shooting = planned.action in SHOOTING
    if goal is None:
        if is_shooting:
            return replace(planned, action=Action.FIRE, to=None)
        return keep_down(fighter) if planned.action in (Action.SPRINT, Action.CHARGE) else planned
    target, action = view.units.get(planned.target or ""), Action.RUN_AND_FIRE
    weapon = view.catalogue.weapons[planned.weapon or fighter.weapon]
    has_shot = is_shooting and target is not None and distance(fighter, target) <= reach(weapon, action)
    if has_shot and way_towards(view, fighter, goal, allowance(view, action))[-1] == goal:
        return replace(planned, action=action, to=goal)
    return Order.of(fighter, Action.SPRINT, to=goal)


def orders(view: Skirmish, fighters: Sequence[Fighter]) -> Iterator[Order]:
    coming: dict[str | None, float] = {}  # Harm already aimed at each foe, to spread the fire.
    claimed = Claims(view)
    view = replace(view, in_sight=dict.fromkeys(view.units, EVERYONE))  # The view has already settled who is seen.
    foes_of: dict[str, list[Fighter]] = {}
    for fighter in fighters:
        if fighter.side not in foes_of:
            foes_of[fighter.side] = known_foes(view, fighter)
        if vehicle := fighter if fighter.vehicle else ride_of(view, fighter):
            played = {each.id for each in fighters}
            harm, order = mounted(view, fighter, vehicle, played, partial(_best_shot, view, fighter, coming))
        else:
            harm, order = _choose(view, fighter, foes_of[fighter.side], coming, claimed)
        if fighter.hidden and not (order.target or order.is_retreat):
            order = keep_down(fighter) if lies_in_wait(view, fighter) else order
            order.comes_out = comes_out(fighter)
        coming[order.target] = coming.get(order.target, 0) + harm
        if order.to:
            claimed.goals.add(order.to)
        yield order


def _choose(
    view: Skirmish, fighter: Fighter, known: list[Fighter], coming: dict[str | None, float], claimed: Claims
) -> Option:
    if fighter.nerve is Nerve.ROUTED:
        return 0, flight(fighter)
    field, may_advance = mapped(view), fighter.nerve is Nerve.STEADY
    if not (foes := _worth_attacking(view, fighter, clear_from(view, fighter, known))):
        return 0, _seek(view, field, fighter, known, claimed) if field and may_advance else keep_down(fighter)
    for foe in foes if fighter.engaged_with else ():
        if foe.id in fighter.engaged_with:
            return 0, Order.of(fighter, Action.MELEE, target=foe.id)
    action, shelter = Action.FIRE, None
    if may_advance:
        action, shelter = (
            better_cover(view, field, fighter, foes[0], claimed) if field else _way_to_cover(view, fighter, foes[0])
        )
    if best := _best(fighter, _attacks(view, fighter, foes[:FOES_CONSIDERED], action), coming, shelter):
        return best
    if shelter:
        return 0, Order.of(fighter, Action.SPRINT, to=shelter)
    if in_reach(view, fighter, foes[0]):
        return 0, Order.of(fighter, Action.MELEE, target=foes[0].id)
    if not may_advance:
        return 0, keep_down(fighter)
    if distance(fighter, foes[0]) <= allowance(view, Action.CHARGE):  # Nothing else can hurt him, so run right up.
        return 0, Order.of(fighter, Action.SPRINT, to=Point(foes[0].x, foes[0].y))
    return 0, Order.of(fighter, Action.SPRINT, towards=foes[0].id)


def _worth_attacking(view: Skirmish, fighter: Fighter, foes: list[Fighter]) -> list[Fighter]:
    """The nearest first, and those who are running away last."""
    foes = [foe for foe in foes if not foe.vehicle or can_harm(view, fighter, foe)]
    if len(foes) > 1:
        foes.sort(key=lambda foe: (not foe.holds_field, distance(fighter, foe)))
    return foes


def _best_shot(
    view: Skirmish, fighter: Fighter, coming: dict[str | None, float], action: Action, to: Point | None
) -> Option | None:
    foes = sorted(foes_in_sight(view, fighter), key=lambda foe: distance(fighter, foe))
    foes = [foe for foe in foes if not foe.vehicle or can_harm(view, fighter, foe)][:FOES_CONSIDERED]
    return _best(fighter, (each for each in _attacks(view, fighter, foes, action) if each[1] is action), coming, to)


def _best(
    fighter: Fighter, attacks: Iterable[_Attack], coming: dict[str | None, float], to: Point | None
) -> Option | None:
    """A foe is worth the less, the more harm is already coming his way. Only a shot is made on the way `to` a spot."""
    best, most = None, 0.0
    for attack in attacks:
        if (worth := attack[0] / (1 + coming.get(attack[2], 0))) > most:
            best, most = attack, worth
    if best is None:
        return None
    harm, action, target, weapon = best
    order = Order(
        id=fighter.id, unit=fighter.id, action=action, target=target, weapon=weapon, to=to if weapon else None
    )
    order.grenade = action is Action.CHARGE and fighter.grenades > 0
    return harm, order


def _seek(view: Skirmish, field: Survey, fighter: Fighter, known: list[Fighter], claimed: Claims) -> Order:
    """With nobody in his own sight: to a square that overlooks a foe whom others see, or off in search of one."""
    known = known and _worth_attacking(view, fighter, known)
    if known and (square := vantage(view, field, fighter, known[0], claimed)):
        return Order.of(fighter, Action.SPRINT, to=square)
    if holds_position(view, fighter):
        return keep_down(fighter)
    if known:
        return Order.of(fighter, Action.SPRINT, towards=known[0].id)
    return Order.of(
        fighter, Action.SPRINT, to=next_bound(view, field, fighter, where_to_look(view, field, fighter), claimed)
    )


def _way_to_cover(view: Skirmish, fighter: Fighter, foe: Fighter) -> tuple[Action, Point | None]:
    """The nearest cover within a sprint from which he could shoot, and the lightest action that gets there."""
    if fighter.cover is not Cover.NONE or not view.places:
        return Action.FIRE, None
    weapon_range = view.catalogue.weapons[fighter.weapon].range
    useful = (
        place
        for place in view.places
        if place.cover and allowance(view, Action.DASH_AND_FIRE) < distance(place, foe) <= weapon_range
    )
    place = min(useful, key=lambda place: distance(fighter, place), default=None)
    if place and (action := lightest_move(view, distance(fighter, place))):
        # The near edge of the cover, so that men who come from different ways do not stand in one heap.
        return action, towards(fighter, place, float("inf"), short_by=0.8 * view.catalogue.distances.landmark)
    return Action.FIRE, None


def _attacks(view: Skirmish, fighter: Fighter, foes: Iterable[Fighter], action: Action) -> Iterator[_Attack]:
    weapons, guns = view.catalogue.weapons, []
    for key in (fighter.weapon, fighter.sidearm):
        if key and (gun := weapons[key]).kind not in ("melee", "grenade") and rounds_left(fighter, gun) != 0:
            guns.append((key, gun, reach(gun, action), shots(view, gun, action)))
    grenade, most = weapons[GRENADE], allowance(view, Action.CHARGE)
    can_throw, can_charge = rounds_left(fighter, grenade) != 0, fighter.nerve is Nerve.STEADY
    for foe in foes:
        metres = distance(fighter, foe)
        for key, gun, farthest, count in guns:
            if metres <= farthest:
                yield count * _harm(view, fighter, gun, foe), action, foe.id, key
        if can_throw and metres <= grenade.range:
            yield _harm(view, fighter, grenade, foe), Action.THROW, foe.id, None
        if can_charge and metres <= most and (way := run_up(view, fighter, foe)) and way[1] <= most:
            rises = _chance(nerve_to_charge(view, fighter, foe, fighter.grenades > 0))
            if rises >= GOOD_ODDS:
                blade = weapons[fighter.melee_weapon]
                harm = rises * _chance(score(view, fighter, Stat.MELEE)) * damage_of_hit(view, foe, blade)
                yield harm, Action.CHARGE, foe.id, None


def _harm(view: Skirmish, fighter: Fighter, weapon: Weapon, foe: Fighter) -> float:
    """From one shot or throw. Nothing, if it would catch a friend."""
    harm = 0
    for victim in caught(view, Attack(fighter, weapon, foe, Point(foe.x, foe.y), 1)) if weapon.blast else (foe,):
        if victim.side == fighter.side:
            return 0
        damage, left = damage_of_hit(view, victim, weapon), victim.health_left
        harm += damage if damage < left else left
    return harm and harm * _chance(aim(view, fighter, weapon, foe))


def _chance(tally: Tally) -> float:
    return 0 if tally.total < 0 else 1 if tally.total > SIDES else tally.total / SIDES
