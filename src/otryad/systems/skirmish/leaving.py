"""Leaving the field at a sprint, and surrender."""

from otryad.engine.mission import leaving
from otryad.engine.state import Whereabouts
from otryad.engine.tables.table import Table
from otryad.field.plane import Point
from otryad.systems.skirmish.battle import Skirmish
from otryad.systems.skirmish.fighter import Fighter
from otryad.systems.skirmish.orders import Action, Order, Plan
from otryad.systems.skirmish.riders import riders_of
from otryad.systems.skirmish.sight import give_away, known_foes, remember, seen_by
from otryad.systems.skirmish.terrain import Way, mapped, way_towards

CLEAR = 200
"""Metres from every known enemy at which, on an open plane, he has got away."""


def take_prisoners(table: Table, battle: Skirmish, given: dict[str, Order]) -> None:
    """Hands go up before anyone fires. The orders are spent."""
    for fighter in leaving.surrendering(battle, given):
        give_away(table, battle, fighter)
        leaving.depart(table, battle, fighter, Whereabouts.CAPTIVE, seen_by(battle, fighter))
        remember(battle, fighter)


def way_off(table: Table, battle: Skirmish, fighter: Fighter, order: Order, most: float) -> Way:
    foes = known_foes(battle, fighter)
    goal = leaving.way_out(mapped(battle), fighter, order, foes, {Point(foe.x, foe.y) for foe in foes})
    leaving.note_no_way_out(table, battle, fighter, order, goal)
    return way_towards(battle, fighter, goal, most) if goal else ()


def goes_through(battle: Skirmish, plan: Plan) -> bool:
    """Whether his way ends off the map. He does not stay on its last square, so he need not wait for it to be free."""
    ground, end, order = battle.ground, plan.way[-1], plan.order
    if order.action is not Action.LEAVE or ground is None:
        return False
    return leaving.is_at_edge(ground, end) and end == ground.snap(order.to or end)


def go_off(table: Table, battle: Skirmish, plans: list[Plan]) -> None:
    """Last of all, so that whoever has caught him at the edge has had his blow. All go at one moment."""
    seen = [(plan, known_foes(battle, plan.fighter), seen_by(battle, plan.fighter)) for plan in plans]
    riders = [(rider, seen_by(battle, rider)) for plan in plans for rider in riders_of(battle, plan.fighter)]
    for plan, foes, seers in seen:
        leaving.go_off(table, battle, plan.fighter, plan.order, foes, CLEAR, seers)
        remember(battle, plan.fighter)
    for rider, seers in riders:
        if rider.can_act and battle.units[rider.aboard or ""].whereabouts is Whereabouts.LEFT:
            leaving.depart(table, battle, rider, Whereabouts.LEFT, seers)
            remember(battle, rider)
