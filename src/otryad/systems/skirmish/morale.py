"""Morale checks. The rulebook gives who rolls and a few causes; the other causes and what failure does are ours."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from otryad.engine.mission.leaving import put_at
from otryad.engine.state import ON_FIELD, Whereabouts
from otryad.engine.tables.table import Table
from otryad.field.plane import Located, distance
from otryad.systems.skirmish.battle import Skirmish
from otryad.systems.skirmish.checks import d10, score
from otryad.systems.skirmish.command import by_commander, note_rolled_for, told_of_nerve
from otryad.systems.skirmish.events import NerveChanged
from otryad.systems.skirmish.fighter import Fighter, Nerve, Stat
from otryad.systems.skirmish.riders import is_shut_in
from otryad.systems.skirmish.sight import foes_in_sight, known_foes, knows, remember, seen_by


class Shocks(NamedTuple):
    """What a turn has brought: where blasts fell, whom fire wounded, and whose morale the GM wants checked."""

    blasts: Sequence[Located]
    wounded: Sequence[Fighter]
    called: Collection[str]


def check_morale(table: Table, battle: Skirmish, fallen: Sequence[Fighter], shocks: Shocks) -> None:
    """One check each at most, for the shaken, those already pinned or routed, and those whom the GM called."""
    steady, odds = Nerve.STEADY, _Odds(battle)
    tested = [
        fighter
        for fighter in battle.units.values()
        if fighter.can_act
        and not fighter.vehicle
        and (
            _is_shaken(battle, fighter, fallen, shocks, odds)
            or fighter.nerve is not steady
            or fighter.id in shocks.called
        )
    ]
    for leader, men in by_commander(battle, tested) if tested else ():
        held = keeps_nerve(table, battle, leader)
        note_rolled_for(table, battle, leader, men)
        # A commander's failure is everyone's, his own included.
        for man in [leader] + [man for man in men if man is not leader]:
            _set_nerve(table, battle, man, Nerve.STEADY if held else _after_failure(man))


def keeps_nerve(table: Table, battle: Skirmish, leader: Fighter) -> bool:
    guts = score(battle, leader, Stat.GUTS)
    comrades = _comrades(battle, leader)
    halved = 2 * len([comrade for comrade in comrades if comrade.can_act]) <= len(comrades)
    guts.add("addition.morale", battle.catalogue.modifiers.half_strength * halved, "half_strength")
    return table.passes(d10(battle, leader, "morale", guts, told=told_of_nerve(battle, leader)))


def _after_failure(fighter: Fighter) -> Nerve:
    """One who is hidden only lies low: were he to break unseen, the battle could end with an ambush unsprung."""
    lies_low = fighter.hidden and fighter.nerve is Nerve.PINNED
    return Nerve.PINNED if fighter.nerve is Nerve.STEADY or lies_low else Nerve.ROUTED


def _is_shaken(battle: Skirmish, fighter: Fighter, fallen: Sequence[Fighter], shocks: Shocks, odds: "_Odds") -> bool:
    """The odds and the enemy's fire each shake him once in a battle. Nothing does while he is hidden and unhurt."""
    if not battle.switches.auto_morale or (fighter.hidden and not fighter.wounds):
        return False
    if not (battle.has_fog or known_foes(battle, fighter)) or (fighter.aboard and is_shut_in(battle, fighter)):
        return False
    shaken = False
    if not fighter.has_faced_odds and odds.are_against(fighter):
        shaken = fighter.has_faced_odds = True
    if battle.switches.under_fire and not fighter.has_been_under_fire and _is_beside(battle, fighter, shocks.wounded):
        shaken = fighter.has_been_under_fire = True
    if shaken or (fallen and _is_beside(battle, fighter, fallen)):
        return True
    near = battle.catalogue.distances.blast
    return bool(shocks.blasts) and any(distance(fighter, at) <= near for at in shocks.blasts)


class _Odds:
    """Two to one, by those in a man's own sight. Most often there are not so many on the whole field."""

    def __init__(self, battle: Skirmish) -> None:
        self._battle = battle
        self._too_many: dict[tuple[str, bool, bool], int | None] = {}

    def are_against(self, fighter: Fighter) -> bool:
        battle, company = self._battle, (fighter.side, fighter.hidden, fighter.player and fighter.hidden)
        if company not in self._too_many:
            enough = 2 * len([comrade for comrade in _comrades(battle, fighter) if comrade.can_act])
            foes = [other for other in battle.units.values() if other.side != fighter.side and other.can_act]
            self._too_many[company] = enough if len(foes) >= enough else None
        too_many = self._too_many[company]
        return too_many is not None and len(foes_in_sight(battle, fighter)) >= too_many


def _is_beside(battle: Skirmish, fighter: Fighter, casualties: Sequence[Fighter]) -> bool:
    """Whether one of them is himself, or a comrade near him whom he knows of."""
    near = battle.catalogue.distances.casualty
    for other in casualties:
        if other.side == fighter.side and distance(fighter, other) <= near and knows(battle, fighter, other):
            return True
    return False


def _comrades(battle: Skirmish, fighter: Fighter) -> list[Fighter]:
    """His side, with himself and the fallen. One in the open counts nobody hidden: the modifier would show it.

    Those who have left or surrendered are no loss to it, but one who has fled is.
    """
    return [
        other
        for other in battle.units.values()
        if other.side == fighter.side
        and (not other.hidden or (fighter.hidden and knows(battle, fighter, other)))
        and not (other.vehicle and not other.crew)
        and not (other.aboard and other is not fighter and is_shut_in(battle, other))
        and (other.whereabouts is ON_FIELD or other.nerve is Nerve.FLED or not other.is_standing)
    ]


def _set_nerve(table: Table, battle: Skirmish, fighter: Fighter, nerve: Nerve) -> None:
    fighter.turns_in_flight = fighter.turns_in_flight + 1 if nerve is fighter.nerve is Nerve.ROUTED else 0
    if nerve is Nerve.ROUTED and fighter.turns_in_flight >= battle.catalogue.limits.turns_to_flee:
        nerve = Nerve.FLED
    if nerve is not fighter.nerve and not fighter.vehicle:
        fighter.nerve = nerve
        if nerve is Nerve.FLED:
            put_at(battle, fighter, Whereabouts.LEFT, seen_by(battle, fighter))
        remember(battle, fighter)
        table.record(NerveChanged(audience=seen_by(battle, fighter), unit=fighter.id, nerve=nerve))
