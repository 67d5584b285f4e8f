"""Leaving the field at an ordinary move, and surrender."""

from otryad.engine.mission import leaving
from otryad.engine.state import Whereabouts
from otryad.engine.tables.table import Table
from otryad.field.plane import Point
from otryad.systems.armymen.battle import Battle
from otryad.systems.armymen.contacts import give_away
from otryad.systems.armymen.ground import mapped, square_at, square_of
from otryad.systems.armymen.orders import Order
from otryad.systems.armymen.sight import known_figures, known_foes, lost_foes, seen_by
from otryad.systems.armymen.soldier import Soldier

CLEAR = 40
"""Squares from every known enemy at which, on an open plane, he has got away."""


def take_prisoners(table: Table, battle: Battle, given: dict[str, Order]) -> None:
    """Hands go up before Reaction is rolled, even in a panic. The orders are spent."""
    for soldier in leaving.surrendering(battle, given):
        give_away(table, battle, soldier)
        leaving.depart(table, battle, soldier, Whereabouts.CAPTIVE, seen_by(battle, soldier))


def way_out(table: Table, battle: Battle, soldier: Soldier, order: Order) -> Point | None:
    taken = {square_of(other) for other in known_figures(battle, soldier)}
    goal = leaving.way_out(mapped(battle), soldier, order, _threats(battle, soldier), taken)
    leaving.note_no_way_out(table, battle, soldier, order, goal)
    return goal and square_at(battle, goal.x, goal.y)


def go_off(table: Table, battle: Battle, soldier: Soldier, order: Order) -> None:
    leaving.go_off(table, battle, soldier, order, _threats(battle, soldier), CLEAR, seen_by(battle, soldier))


def _threats(battle: Battle, soldier: Soldier) -> list[Soldier]:
    return known_foes(battle, soldier) + [foe for foe in lost_foes(battle, soldier).values() if foe.can_act]
