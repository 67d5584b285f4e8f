"""What the objectives mean for the battle. docs/missions.md states these rules."""

from msgspec.structs import replace

from otryad.engine.mission.objectives import State
from otryad.engine.state import AnyBattle

_ALL_OPEN = {State.OPEN}


def _standing(battle: AnyBattle) -> tuple[set[str], set[str]]:
    """The sides that have won by their objectives, and those that have lost by them."""
    required = [each for each in battle.objectives if not (each.optional or each.waived)]
    lost = {each.side for each in required if each.state is State.FAILED}
    wanting = {each.side for each in required if each.state is State.OPEN and not each.is_proviso}
    return {each.side for each in required if each.state is State.MET} - wanting - lost, lost


def mission_verdict(battle: AnyBattle) -> tuple[bool, str | None] | None:
    """Whether the battle is over, and who won; or None while the objectives have nothing to say."""
    if {each.state for each in battle.objectives} == _ALL_OPEN:
        return None
    won, lost = _standing(battle)
    if not (won or lost):
        return None
    left = won or {unit.side for unit in battle.units.values() if unit.holds_field} - lost
    if len(left) == 1:
        return True, left.pop()
    return bool(won) or not left, None


def objectives_end(battle: AnyBattle) -> bool:
    return bool(battle.objectives and (verdict := mission_verdict(battle)) and verdict[0])


def waive(battle: AnyBattle) -> None:
    """If the objectives have ended a battle that goes on, the GM has overruled them, and they do not end it again."""
    if not battle.over and objectives_end(battle):
        won, lost = _standing(battle)
        deciding = {(side, State.MET) for side in won} | {(side, State.FAILED) for side in lost}
        battle.objectives = tuple(
            replace(each, waived=True) if (each.side, each.state) in deciding and not each.optional else each
            for each in battle.objectives
        )
