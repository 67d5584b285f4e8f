"""Morale checks, and how lost dice eat the bonuses, then Fortitude, then Morale."""

from collections.abc import Collection, Mapping

from otryad.engine.tables.table import Roll, Table
from otryad.engine.tables.tally import Mod, Tally
from otryad.systems.armymen.battle import Battle
from otryad.systems.armymen.contacts import Circles
from otryad.systems.armymen.events import NerveChanged, Shaken
from otryad.systems.armymen.ground import is_covered, within
from otryad.systems.armymen.sight import comrades, known_foes, seen_by
from otryad.systems.armymen.soldier import Soldier, Trigger

MOST_STRESS = 10_000
_IN_TURN = tuple(Trigger)
_COUNTED = (Trigger.VEHICLES, Trigger.OUTNUMBERED)


def morale_phase(table: Table, battle: Battle, circles: Circles, called: Mapping[str, Collection[Trigger]]) -> None:
    """All check at once: a comrade who breaks in this phase still steadies the others.

    A hidden NPC who is unhurt checks only if the GM calls for it. The odds wait until he comes out.
    """
    due: list[tuple[Soldier, dict[Trigger, int], Tally | None]] = []
    for men in circles.values():
        foes, squad = known_foes(battle, men[0]), comrades(battle, men[0])
        vehicles, odds = len([foe for foe in foes if foe.vehicle]), len(foes) - len(squad)
        for soldier in men:
            if not soldier.vehicle:
                in_ambush = soldier.is_lurking and not soldier.wounds and soldier.id not in called
                triggers = {} if in_ambush else _triggers(soldier, vehicles, odds, called.get(soldier.id, ()))
                if triggers or (soldier.setbacks and not in_ambush):
                    due.append((soldier, triggers, bonus_dice(battle, soldier, squad)))
                elif soldier.stress:
                    due.append((soldier, triggers, None))
    for soldier, triggers, bonus in due:
        was_panicking = soldier.is_panicking
        _bear(table, battle, soldier, triggers, bonus)
        note_nerve(table, battle, soldier, was_panicking)


def _triggers(soldier: Soldier, vehicles: int, odds: int, called: Collection[Trigger]) -> dict[Trigger, int]:
    """Each with its count. Vehicles and numbers frighten him only when they are more than he has faced before."""
    if not (soldier.shocks or called or vehicles > soldier.faced_vehicles or odds > soldier.faced_odds):
        return {}
    triggers = dict.fromkeys(soldier.shocks, 1)
    if vehicles > soldier.faced_vehicles or Trigger.VEHICLES in called:
        triggers[Trigger.VEHICLES] = max(1, vehicles)
        soldier.faced_vehicles = max(soldier.faced_vehicles, vehicles)
    if odds > soldier.faced_odds or Trigger.OUTNUMBERED in called:
        triggers[Trigger.OUTNUMBERED] = max(1, odds)
        soldier.faced_odds = max(soldier.faced_odds, odds)
    return dict.fromkeys(called, 1) | triggers if called else triggers


def _bear(table: Table, battle: Battle, soldier: Soldier, triggers: Mapping[Trigger, int], bonus: Tally | None) -> None:
    """Without a `bonus` to count, his turn was quiet."""
    persists = battle.switches.stress_persists
    if bonus is None:
        soldier.stress = max(0, soldier.stress - battle.catalogue.additions.recovery) if persists else 0
        return
    soldier.stress, soldier.bonus = soldier.stress if persists else 0, bonus.total
    if soldier.setbacks:
        _lose_dice(table, soldier, None, soldier.setbacks)
        soldier.setbacks = 0
    for place, trigger in enumerate(filter(triggers.__contains__, _IN_TURN)):
        if place and not persists:
            if soldier.is_panicking:
                break
            soldier.stress = 0
        check_morale(table, battle, soldier, trigger, triggers[trigger], bonus)


def bonus_dice(battle: Battle, soldier: Soldier, squad: list[Soldier]) -> Tally:
    """For cover, for each steady comrade near, and for recent wins."""
    near = battle.catalogue.additions.comrades_within
    steady = sum(man is not soldier and not man.is_panicking for man in within(near, soldier, squad))
    bonus = Tally().add("morale.cover", battle.catalogue.morale.cover if is_covered(battle, soldier) else 0, "cover")
    return bonus.add("morale.comrades", steady, "comrades").add("morale.successes", soldier.wins, "wins")


def check_morale(table: Table, battle: Battle, soldier: Soldier, trigger: Trigger, count: int, bonus: Tally) -> bool:
    """Fortitude and the bonus in d6, less the dice already lost, must exceed the threat."""
    threat, times = battle.catalogue.morale.threats[trigger], count if trigger in _COUNTED else 1
    soldier.bonus = bonus.total
    rule = f"morale.{trigger}"
    needed = Tally.of(rule, threat.over * times, str(trigger)).add(rule, 1, "must_exceed")
    pool = Tally([Mod("morale.roll", soldier.fortitude, "fortitude"), *bonus.mods], soldier.fortitude + bonus.total)
    dice, told = max(0, pool.add("morale.erosion", -soldier.stress, "dice_lost").total), soldier.own_side
    if table.passes(Roll(soldier.id, "morale", dice, 6, Tally(), told, str(trigger), difficulty=needed, pool=pool)):
        return True
    _lose_dice(table, soldier, trigger, threat.loss * times)
    return False


def _lose_dice(table: Table, soldier: Soldier, trigger: Trigger | None, dice: int) -> None:
    soldier.stress = min(MOST_STRESS, soldier.stress + dice)
    if not table.is_read:
        return
    table.record(
        Shaken(
            audience=soldier.own_side,
            unit=soldier.id,
            trigger=trigger,
            dice=dice,
            fortitude=soldier.fortitude_left,
            morale=soldier.morale_left,
        )
    )


def note_nerve(table: Table, battle: Battle, soldier: Soldier, was_panicking: bool) -> None:
    if table.is_read and soldier.is_panicking != was_panicking:
        table.record(NerveChanged(audience=seen_by(battle, soldier), unit=soldier.id, panicking=not was_panicking))
