"""The odds on a soldier's order, in steps of one look, one move or one shot."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from otryad.engine.house.hooks import is_housed
from otryad.engine.smoke import SmokeThrown
from otryad.engine.tables.outlook import Outlook, Prospect, Regardless, Trial
from otryad.engine.tables.tally import Tally
from otryad.systems.armymen import events, fire
from otryad.systems.armymen.aiming import can_burst
from otryad.systems.armymen.battle import Battle
from otryad.systems.armymen.contacts import check_contacts, watchers
from otryad.systems.armymen.detection import CLOSING, CONCEAL, OPENING, SPOT, look_for
from otryad.systems.armymen.ground import squares
from otryad.systems.armymen.morale import bonus_dice, check_morale, morale_phase
from otryad.systems.armymen.movement import allowance
from otryad.systems.armymen.orders import Action, Order
from otryad.systems.armymen.sight import circle_of, comrades, is_in_plain_view, known_foes, knows
from otryad.systems.armymen.soldier import Soldier, Trigger
from otryad.systems.armymen.turn import act, take_position
from otryad.systems.armymen.weapons import carried, chosen, reach, usable

Step = Callable[[Trial[Battle]], None]
_ATTACKS = (Action.FIRE, Action.THROW, Action.MELEE)
_OTHER_FACTS: dict[Action, dict[str, bool | int]] = {
    Action.SPRINT: {"sprints": False, "extra_squares": 0},
    Action.CRAFT: {"made": False, "works": False},
    Action.INSPIRE: {"inspiration": 0},
    Action.AID: {"healed": 0},
    Action.SMOKE: {"on_target": False},
}
_RISKS = {"friend_hurt": False, "falls": False}


def prospects(view: Battle, order: Order) -> Iterator[Prospect[Battle]]:
    return _Turn(view, order).prospects()


def choices(view: Battle, soldier: Soldier, target: Soldier) -> Iterator[Order]:
    order = partial(Order.of, soldier, target=target.id)
    distance = squares(soldier, target)
    for action in (Action.FIRE, Action.THROW):
        for key in dict.fromkeys(usable(view, soldier, action)):
            weapon = view.catalogue.weapons[key]
            # His main weapon is listed even out of range, with the reason.
            if distance <= reach(soldier, weapon) or key == carried(soldier)[0]:
                yield order(action, weapon=key)
            if can_burst(soldier, weapon, distance):
                yield order(action, weapon=key, burst=True)
    if distance <= allowance(view, soldier) + 1 and not soldier.vehicle and target.last_seen is None:
        yield order(Action.MELEE)


@dataclass
class _Turn:
    """One soldier's turn, while everyone else keeps still and watches."""

    view: Battle
    order: Order

    def prospects(self) -> Iterator[Prospect[Battle]]:
        view, order = self.view, self.order
        soldier = view.units[order.unit]
        foes = [foe for foe in view.units.values() if foe.side != soldier.side and foe.can_act and not foe.last_seen]
        facts = _OTHER_FACTS.get(order.action, {})
        if order.action in _ATTACKS and (order.target or order.aim_at or known_foes(view, soldier)):
            facts = {"wins_melee" if order.action is Action.MELEE else "hit": False, "out": False, "damage": 0}
        target = view.units.get(order.target or "")
        finding = self._squad_looks(soldier, target) if target and not target.last_seen else []
        # Whoever has not spotted his attacker defends badly, but only the GM can know that.
        alarm = (
            self._squad_looks(target, soldier) if target and order.action is Action.MELEE and not view.is_view else []
        )
        yield Prospect(facts | _RISKS, [*finding, *alarm, *self._acting()], incidental=_RISKS)
        if foes and not is_in_plain_view(view, soldier):
            doing = Regardless(self._act) if order.action in _ATTACKS else self._move
            steps = finding + _around(doing, [(foe.id, soldier.id) for foe in foes], "is_spotted")
            yield Prospect({"is_spotted": False}, steps, assumes="odds.only_known" if view.is_view else "")
        if unseen := [foe for foe in foes if not knows(view, soldier, foe)]:
            steps = _around(self._move, [(soldier.id, foe.id) for foe in unseen], "spots")
            yield Prospect({"spots": False}, steps, incidental=("spots",), compared=False)
        if soldier.can_act and not soldier.vehicle:
            yield Prospect({"nerve": False, "panics": False}, [self._move, self._be_shelled], compared=False)
            yield Prospect({"shaken": False}, [self._move, self._face_odds], incidental=("shaken",), compared=False)

    @property
    def _uses_gun(self) -> bool:
        soldier = self.view.units[self.order.unit]
        key = chosen(self.view, soldier, self.order) if self.order.action in (Action.FIRE, Action.THROW) else None
        return key is not None and self.view.catalogue.weapons[key].kind == "gun"

    def _squad_looks(self, member: Soldier, other: Soldier) -> list[Step]:
        """The turn's opening looks for one enemy, if the squad has yet to spot him."""
        if knows(self.view, member, other):
            return []
        squad = (man for man in comrades(self.view, member) if circle_of(man) == circle_of(member))
        return [partial(_look, man.id, other.id, OPENING, None) for man in squad]

    def _acting(self) -> list[Step]:
        if not self._uses_gun:
            return [self._act]
        shots = len(self.view.catalogue.additions.burst) if self.order.burst else 1
        return [self._aim, *(partial(self._shoot, number) for number in range(1, shots + 1))]

    def _move(self, trial: Trial[Battle]) -> None:
        take_position(trial.table, trial.battle, trial.battle.units[self.order.unit], self.order)

    def _act(self, trial: Trial[Battle]) -> None:
        act(trial.table, trial.battle, trial.battle.units[self.order.unit], self.order)
        for event in trial.events:
            trial.facts.update(_told_by(event))
        self._count_harm(trial)

    def _aim(self, trial: Trial[Battle]) -> None:
        table, battle, order = trial.table, trial.battle, self.order
        soldier = battle.units[order.unit]
        key = take_position(table, battle, soldier, order) and fire.ready_weapon(table, battle, soldier, order)
        target = fire.pick_target(table, battle, soldier, order, battle.catalogue.weapons[key]) if key else None
        if key and target and (aimed := fire.take_aim(table, battle, soldier, order, key, target)):
            tally, shots = aimed
            trial.facts["volley"] = key, target.id, tuple(tally.mods), tally.total, shots
        self._count_harm(trial)

    def _shoot(self, number: int, trial: Trial[Battle]) -> None:
        if "volley" not in trial.facts:
            return
        key, target_id, mods, total, shots = trial.facts["volley"]
        # Only a house rule could make more of a shot at one who is down already.
        if number <= shots and (is_housed(trial.table) or not trial.facts["out"]):
            battle, tally = trial.battle, Tally(list(mods), total)
            soldier, target = battle.units[self.order.unit], battle.units[target_id]
            weapon = battle.catalogue.weapons[key]
            if fire.shoot(trial.table, battle, soldier, self.order, weapon, target, tally, number):
                trial.facts["hit"] = True
            self._count_harm(trial)

    def _count_harm(self, trial: Trial[Battle]) -> None:
        """Damage is the Health that the enemy loses, all victims together."""
        battle, order, before = trial.battle, self.order, self.view.units
        soldier = battle.units[order.unit]
        hurt = [
            other
            for other in battle.units.values()
            if other.wounds > before[other.id].wounds and before[other.id].is_standing
        ]
        foes = [other for other in hurt if other.side != soldier.side or other.id == order.target]
        aimed_at = [foe for foe in foes if foe.id == order.target or order.at_will or not order.target]
        trial.facts.update(
            out=any(not foe.is_standing for foe in aimed_at),
            damage=sum(before[foe.id].health_left - foe.health_left for foe in foes),
            friend_hurt=any(other is not soldier and other.side == soldier.side for other in hurt),
            falls=before[soldier.id].is_standing and not soldier.is_standing,
        )

    def _be_shelled(self, trial: Trial[Battle]) -> None:
        battle, soldier = trial.battle, trial.battle.units[self.order.unit]
        bonus = bonus_dice(battle, soldier, comrades(battle, soldier))
        if not battle.switches.stress_persists:
            soldier.stress = 0
        trial.facts["nerve"] = check_morale(trial.table, battle, soldier, Trigger.ARTILLERY, 1, bonus)
        trial.facts["panics"] = soldier.is_panicking

    def _face_odds(self, trial: Trial[Battle]) -> None:
        """The checks that are due anyway, for vehicles and for numbers. Everyone else is spared his."""
        for other in trial.battle.units.values():
            if other.id != self.order.unit:
                other.faced_vehicles = other.faced_odds = len(trial.battle.units)
        morale_phase(trial.table, trial.battle, watchers(trial.table, trial.battle), {})
        trial.facts["shaken"] = any(event.unit == self.order.unit for event in trial.recorded(events.Shaken))


def _around(doing: Step, pairs: list[tuple[str, str]], fact: str) -> list[Step]:
    """Whether any observer has his man in sight as the turn ends. One who is lost on the way must be found again."""

    def take_stock(trial: Trial[Battle]) -> None:
        check_contacts(trial.table, trial.battle)
        units = trial.battle.units
        trial.facts[fact] = any(knows(trial.battle, units[one], units[other]) for one, other in pairs)

    opening, closing = ([partial(_look, *pair, phase, fact) for pair in pairs] for phase in (OPENING, CLOSING))
    return [*opening, doing, take_stock, *closing]


def _look(observer_id: str, other_id: str, phase: str, fact: str | None, trial: Trial[Battle]) -> None:
    """Once the `fact` is so, more looks would change nothing."""
    battle = trial.battle
    observer, other = battle.units[observer_id], battle.units[other_id]
    if observer.can_act and other.can_act and not (fact and trial.facts[fact]):
        look_for(trial.table, battle, [observer], [other], phase, {})
    if other_id in (contacts := battle.contacts.get(circle_of(observer), {})):
        contacts[other_id] = ""  # Forgetting which man saw him lets the ways merge.
    if fact:
        trial.facts[fact] |= knows(battle, observer, other)


def _told_by(event: object) -> dict[str, bool | int]:
    match event:
        case events.Launched():
            return {"hit": event.hit}
        case events.Fought():
            return {"wins_melee": event.loser == event.target}
        case events.Sprinted():
            return {"sprints": event.success, "extra_squares": event.squares}
        case events.Crafted():
            return {"made": event.made, "works": event.works}
        case events.Inspired():
            return {"inspiration": event.gain}
        case SmokeThrown():
            return {"on_target": event.on_target}
        case events.Aided():
            return {"healed": event.healed}
    return {}


OUTLOOK = Outlook(prospects, choices, not_luck=(SPOT, CONCEAL, "scatter", "bearing", "panic"))
