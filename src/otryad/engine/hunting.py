"""Lying in wait and searching, for every system's doctrine. Nothing here reads what a unit's side does not know.

A hidden unit waits for as long as an enemy is coming, and `PATIENCE` rounds more. Then it creeps up on an enemy in
sight; or, seeing none, shows itself and searches, since two sides that stay hidden cannot find each other.
"""

from otryad.engine.mission.objectives import Goal, State
from otryad.engine.secrets.knowledge import side_reader
from otryad.engine.state import AnyBattle, Unit, Vigil
from otryad.engine.system import AnySystem
from otryad.field.plane import Point, distance
from otryad.field.survey import Survey, kept_with_survey

PATIENCE = 6
_GIVES_UP = 2 * PATIENCE
_STRIDES = (0.7549, 0.5698)  # Multiples of these, less their whole parts, spread evenly over a square.


def keep_vigils(system: AnySystem, battle: AnyBattle) -> None:
    """At the end of a round, each hidden unit notes whether the enemy is any nearer."""
    for unit in battle.units.values():
        if unit.hidden and unit.can_act:
            unit.ambush_vigil = _after_a_round(unit, _gap(system, battle, unit))
        elif unit.ambush_vigil:
            unit.ambush_vigil = None


def _gap(system: AnySystem, battle: AnyBattle, unit: Unit) -> float | None:
    reader = side_reader(unit.side, npc=not unit.player)
    foes = [(distance(unit, foe), key) for key, foe in battle.units.items() if foe.side != unit.side and foe.can_act]
    for gap, key in sorted(foes):
        if reader.may_read(system.secrecy.seen_by(battle, battle.units[key])):
            return gap
    return None


def _after_a_round(unit: Unit, gap: float | None) -> Vigil:
    here = Point(unit.x, unit.y)
    last = unit.ambush_vigil or Vigil(0, here, gap)
    rounds = min(_GIVES_UP, last.rounds + 1)
    if gap is not None and (last.gap is None or gap < last.gap):
        rounds = 0 if here == last.at else min(rounds, PATIENCE)
    return Vigil(rounds, here, gap)


def lies_in_wait(view: AnyBattle, unit: Unit) -> bool:
    """Whether one who has nobody to attack stays where he is hidden."""
    if not unit.hidden or (unit.ambush_vigil and unit.ambush_vigil.rounds >= PATIENCE):
        return False
    return not _is_pressed(view, unit.side)


def _is_pressed(view: AnyBattle, side: str) -> bool:
    """Whether it knows that waiting would lose it the mission."""
    return any(
        each.deadline if each.side == side else each.goal in (Goal.SURVIVE, Goal.PROTECT) and each.rounds
        for each in view.objectives
        if each.state is State.OPEN and not (each.waived or each.optional)
    )


def comes_out(unit: Unit) -> bool:
    """Having waited, one who sees nobody shows himself at once. One who sees a foe first tries to creep up on him."""
    if not unit.hidden or (vigil := unit.ambush_vigil) is None:
        return False
    return vigil.rounds >= (PATIENCE if vigil.gap is None else _GIVES_UP)


def place_to_search(view: AnyBattle, field: Survey, stride: float) -> Point:
    """A point that starts in the map's middle, and shifts once one who goes `stride` a round could cross the map.

    It is the same for all sides, so two that are both searching meet there.
    """
    ground = field.ground
    crossing = max(ground.width, ground.height) * ground.square / max(1, stride)
    return _place_of_leg(field, (view.round - 1) // max(2, round(crossing)))


@kept_with_survey
def _place_of_leg(field: Survey, leg: int) -> Point:
    ground = field.ground
    across, down = ((0.5 + leg * each) % 1 for each in _STRIDES)
    return field.free_near(ground.centre(int(across * ground.width), int(down * ground.height)))
