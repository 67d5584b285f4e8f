"""How NPCs fight. Each man weighs only what his squad knows, with the rules' own numbers."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from operator import itemgetter
from typing import Any

from msgspec.structs import replace

from otryad.engine.hunting import PATIENCE, lies_in_wait, place_to_search
from otryad.engine.tables.tally import Tally
from otryad.field.plane import Point
from otryad.field.survey import Survey, kept_with_survey
from otryad.systems.armymen.aiming import aim, aim_at, can_burst, obstacle
from otryad.systems.armymen.battle import Battle
from otryad.systems.armymen.catalogue import Weapon
from otryad.systems.armymen.ground import in_line_of_sight, is_covered, mapped, square_of, squares, within
from otryad.systems.armymen.movement import allowance, meeting_place
from otryad.systems.armymen.orders import Action, Direction, Order
from otryad.systems.armymen.sight import circle_of, comrades, known_foes, knows, lost_foes
from otryad.systems.armymen.soldier import Posture, Shape, Soldier
from otryad.systems.armymen.weapons import damage_dice, reach, usable
from otryad.systems.armymen.wounds import armour_of

FOES_CONSIDERED = 3
WORTH_A_TURN = 2.0
"""The Health that an attack must be expected to take, or he would rather get closer."""
TRAIL = 3
"""The turns for which he looks where an enemy was last seen."""
FIRST_LOOKS = 3
"""The turns for which he stays and looks, on a bare plane where no way is likelier than another."""
ROCKETS_KEPT = 1
"""In case a vehicle comes."""
STAND_OFF = 5
DASH = 6
WARY_WITHIN = 30
"""Nearer than this to his goal, he goes only a dash at a time."""
MEAN_FACE = 3.5
_FIRST = itemgetter(0)
_ATTACKS = (Action.FIRE, Action.THROW)


def keep_down(soldier: Soldier) -> Order:
    """An absent player lies down. A hidden NPC stays as the GM put him."""
    return Order.of(soldier, Action.WAIT, posture=Posture.PRONE if soldier.player and not soldier.vehicle else None)


def repeat(view: Battle, soldier: Soldier, last: Order) -> Order | None:
    """He goes on shooting, fighting or walking to where he was going. He spends and risks nothing new."""
    target = view.units.get(last.target or "")
    if target and not (target.can_act and knows(view, soldier, target)):
        target = None
    to = last.to if last.to and squares(soldier, last.to) > 1 else None
    weapon = view.catalogue.weapons.get(last.weapon or soldier.weapon or "")
    if last.action is Action.FIRE and (target or last.at_will) and weapon and weapon.kind == "gun" and not weapon.grade:
        same = {name: getattr(last, name) for name in ("weapon", "burst", "blind", "at_will", "posture", "crawl")}
        return Order.of(soldier, Action.FIRE, target=target.id if target else None, to=to, **same)
    if last.action is Action.AIM and target:
        return Order.of(soldier, Action.FIRE, target=target.id)
    if last.action is Action.DRAG:
        return last if to else None
    if last.action is Action.MELEE and target and squares(soldier, target) <= 1:
        return Order.of(soldier, Action.MELEE, target=target.id)
    return Order.of(soldier, Action.MOVE, to=to, crawl=last.crawl, posture=last.posture) if to else None


def go_to(view: Battle, soldier: Soldier, goal: Point | None, planned: Order) -> Order:
    """He moves and then fires, unless his gun is emplaced."""
    if soldier.is_panicking or planned.action is Action.INSPIRE:
        return planned
    weapon = view.catalogue.weapons.get(planned.weapon or "")
    if planned.action is Action.FIRE and planned.at_will and not (goal and weapon and weapon.emplaced):
        posture = None if goal else planned.posture
        return replace(planned, to=goal, towards=None, direction=None, squares=None, posture=posture)
    target = view.units.get(planned.target or "")
    if goal is None and target and (weapon or squares(soldier, target) <= 1):
        return planned
    return Order.of(soldier, Action.MOVE, to=goal) if goal else Order.of(soldier, Action.WAIT)


def orders(view: Battle, soldiers: Sequence[Soldier]) -> Iterator[Order]:
    plans: dict[str, _Plan] = {}
    for soldier in soldiers:
        circle = circle_of(soldier)
        if circle not in plans:
            plans[circle] = _Plan(view, soldier)
        yield plans[circle].order_for(soldier)


class _Plan:
    """One squad's thinking for a turn. It remembers the harm already aimed at each foe, to spread its fire."""

    def __init__(self, view: Battle, member: Soldier) -> None:
        self.view, self.foes, self.squad = view, known_foes(view, member), comrades(view, member)
        self.fallen = [other for other in view.units.values() if other.wounds and _can_revive(view, member, other)]
        self.coming: dict[str | None, float] = dict.fromkeys(view.units, 0)
        self._caught: dict[tuple[str, int, int], list[Soldier]] = {}

    def order_for(self, soldier: Soldier) -> Order:
        if soldier.is_panicking:
            return Order.of(soldier, Action.WAIT)
        if (soldier.commander or soldier.heir) and soldier.charisma and any(man.is_panicking for man in self.squad):
            return Order.of(soldier, Action.INSPIRE)
        ranged = sorted([(squares(soldier, foe), foe) for foe in self.foes], key=_FIRST)[:FOES_CONSIDERED]
        holding = (soldier.holds and soldier.idle < PATIENCE) or lies_in_wait(self.view, soldier)
        harm, order = self._best_attack(soldier, ranged) if ranged else (0, None)
        if order and (harm >= WORTH_A_TURN or holding or self._is_close_enough(ranged)):
            self.coming[order.target] += harm
            return self._from_safety(soldier, order)
        for patient in self.fallen:
            if not soldier.vehicle and squares(soldier, patient) <= DASH:
                self.fallen.remove(patient)
                return Order.of(soldier, Action.AID, target=patient.id)
        return self._ready(soldier) if holding else self._advance(soldier, [foe for _distance, foe in ranged])

    def _is_close_enough(self, ranged: list[tuple[int, Soldier]]) -> bool:
        """Nobody wrestles with a vehicle, so there is no use in going nearer than costs nothing in aim."""
        return all(foe.vehicle for _distance, foe in ranged) and ranged[0][0] < self.view.catalogue.fire.step

    def _best_attack(self, soldier: Soldier, ranged: list[tuple[int, Soldier]]) -> tuple[float, Order | None]:
        """The foes come with their distances, the nearest first."""
        view, best, choice = self.view, 0.0, None
        for action in _ATTACKS:
            for weapon_id in usable(view, soldier, action):
                weapon = view.catalogue.weapons[weapon_id]
                weigh, farthest = self._shot if weapon.kind == "gun" else self._blast, reach(soldier, weapon)
                for distance, foe in ranged:
                    if distance > farthest:
                        break
                    harm = weigh(soldier, weapon, foe, distance)
                    if harm and (worth := harm / (1 + self.coming[foe.id] / foe.health)) > best:
                        best, choice = worth, (harm, action, weapon_id, foe)
        if choice is None:
            return 0, None
        harm, action, weapon_id, foe = choice
        is_gun, key = view.catalogue.weapons[weapon_id].kind == "gun", soldier.id
        return harm, Order(
            id=key, unit=key, action=action, target=foe.id, weapon=weapon_id, burst=is_gun, at_will=is_gun
        )

    def _shot(self, soldier: Soldier, weapon: Weapon, foe: Soldier, distance: int) -> float:
        if obstacle(self.view, soldier, weapon, foe, distance):
            return 0
        burst = can_burst(soldier, weapon, distance)
        tally = aim_at(self.view, soldier, weapon, foe, distance, burst=burst)
        return self._hits(tally, burst) * self._damage(soldier, weapon, foe)

    def _blast(self, soldier: Soldier, weapon: Weapon, foe: Soldier, distance: int) -> float:
        """Nothing, if a comrade is close to the mark, or enough is already coming its way."""
        is_saved = weapon.stock == "rockets" and not foe.vehicle and soldier.rockets <= ROCKETS_KEPT
        if is_saved or self.coming[foe.id] >= foe.health:
            return 0
        if weapon.kind == "launcher" and not in_line_of_sight(self.view, soldier, foe):
            return 0
        margin = max(weapon.shock, weapon.radius + (0 if foe.vehicle else 2))
        if (around := (foe.id, margin, weapon.radius)) not in self._caught:
            is_safe = all(man.vehicle for man in within(margin, foe, self.squad))
            self._caught[around] = within(weapon.radius, foe, self.foes) if is_safe else []
        if not (caught := self._caught[around]):
            return 0
        harm = sum([self._damage(soldier, weapon, other) for other in caught])
        return harm * self._hits(aim(self.view, soldier, weapon, distance), burst=False)

    def _hits(self, tally: Tally, burst: bool) -> float:
        catalogue = self.view.catalogue
        return _mean_hits(tally.total - catalogue.fire.difficulty, catalogue.additions.burst if burst else (0,))

    def _damage(self, soldier: Soldier, weapon: Weapon, foe: Soldier) -> float:
        return _mean_damage(damage_dice(self.view, soldier, weapon), armour_of(self.view, foe), foe.health)

    def _from_safety(self, soldier: Soldier, order: Order) -> Order:
        """He shoots from cover if there is some a dash away, and otherwise lying down."""
        view, foe = self.view, self.view.units[order.target or ""]
        if soldier.vehicle or not order.at_will or is_covered(view, soldier, foe):
            return order
        field = mapped(view)
        if field and not soldier.holds and not view.catalogue.weapons[order.weapon or ""].emplaced:
            for spot in _shelters(field, square_of(soldier)):
                if (
                    field.cover(spot, foe)
                    and in_line_of_sight(view, spot, foe)
                    and all(squares(man, spot) for man in self.squad)
                ):
                    order.to = spot
                    return order
        order.posture = Posture.PRONE
        return order

    def _advance(self, soldier: Soldier, near: list[Soldier]) -> Order:
        view = self.view
        if not near:
            if trail := _nearest_trail(view, soldier):
                return self._ready(soldier, to=square_of(trail))
            goal = soldier.objective if view.round <= PATIENCE else None
            if not (goal or view.ground or view.places) and view.round <= FIRST_LOOKS:
                return self._ready(soldier)
            field = None if view.places else mapped(view)
            goal = goal or (place_to_search(view, field, DASH) if field else meeting_place(view))
            return self._ready(soldier, to=goal, squares=DASH if squares(soldier, goal) < WARY_WITHIN else None)
        foe = next((foe for foe in near if not foe.vehicle), near[0])
        distance = squares(soldier, foe)
        # A vehicle runs a man down only when its gun gets nowhere.
        would_close = not foe.vehicle and (not soldier.vehicle or soldier.idle > PATIENCE)
        if would_close and distance <= min(DASH, allowance(view, soldier)):
            return Order.of(soldier, Action.MELEE, target=foe.id)
        if foe.vehicle and distance <= 1:
            return self._ready(soldier, direction=Direction.BACK, squares=STAND_OFF)  # Room for a blast.
        steps = min(DASH, max(1, distance - STAND_OFF)) if distance < WARY_WITHIN else None
        return self._ready(soldier, towards=foe.id, squares=steps)

    def _ready(self, soldier: Soldier, **way: Any) -> Order:
        """Go that way, or stay, and fire at whoever shows himself."""
        weapons = self.view.catalogue.weapons
        for weapon_id in usable(self.view, soldier, Action.FIRE):
            weapon = weapons[weapon_id]
            if weapon.kind == "gun" and not (way and weapon.emplaced and not soldier.vehicle):
                return Order.of(soldier, Action.FIRE, weapon=weapon_id, burst=True, at_will=True, **way)
        return Order.of(soldier, Action.MOVE if way else Action.WAIT, **way)


@lru_cache(maxsize=1024)
def _mean_hits(margin: int, recoils: tuple[int, ...]) -> float:
    return sum(max(0, min(100, 101 + margin + recoil)) / 100 for recoil in recoils)


@lru_cache(maxsize=1024)
def _mean_damage(dice: int, armour: int, health: int) -> float:
    """Roughly: what the mean roll gets past armour, or a little if only a good roll could."""
    return min(health, max(dice * MEAN_FACE - armour, (6 * dice - armour) / 6, 0))


def _nearest_trail(view: Battle, soldier: Soldier) -> Soldier | None:
    lost = lost_foes(view, soldier).values()
    fresh = [x for x in lost if view.round - (x.last_seen or 0) <= TRAIL and x.can_act and squares(soldier, x) > 1]
    return min(fresh, key=partial(squares, soldier), default=None)


def _can_revive(view: Battle, soldier: Soldier, other: Soldier) -> bool:
    is_out = other.side == soldier.side and not other.is_standing and other.shape is Shape.OUT and not other.vehicle
    return is_out and not other.aided and other.wounds - other.health < MEAN_FACE and knows(view, soldier, other)


@kept_with_survey
def _shelters(field: Survey, start: Point) -> tuple[Point, ...]:
    return tuple(spot for spot in field.reach(start, DASH) if field.shelter(spot))
