"""Moving and changing posture."""

from collections.abc import Container
from math import hypot

from otryad.engine.state import Source
from otryad.engine.tables.table import Table, barred, gm_picks, objection
from otryad.field.plane import Located, Occupied, Point
from otryad.field.survey import Walk, short_of
from otryad.systems.armymen import blasts
from otryad.systems.armymen.battle import Battle
from otryad.systems.armymen.contacts import follow, meet, unseen_beside
from otryad.systems.armymen.events import FellShort, Moved, Postured, Route
from otryad.systems.armymen.ground import (
    COMPASS,
    in_line_of_sight,
    is_covered,
    landmark_covers,
    square_at,
    square_of,
    squares,
    walk,
)
from otryad.systems.armymen.leaving import way_out
from otryad.systems.armymen.orders import Action, Direction, Order
from otryad.systems.armymen.sight import as_known, known_foes, knows, lost_foes, seen_by
from otryad.systems.armymen.soldier import Posture, Soldier
from otryad.systems.armymen.weapons import MINE

NEXT_TO = 1.5
STAY = "stay"
TURNS_AT_LANDMARK = 4
SIDES_APART = 8
FRONT = 100
"""How far off his objective is put when the GM gives only its direction."""
_HEADINGS = dict(zip(list(Direction)[2:], COMPASS, strict=True))
_ONLY_MOVES = (Action.MOVE, Action.SPRINT)
_GOES_TO_TARGET = (Action.MELEE, Action.AID, Action.DRAG, Action.CRAFT, *_ONLY_MOVES)


def allowance(battle: Battle, soldier: Soldier) -> int:
    full = battle.catalogue.vehicles[soldier.vehicle].movement if soldier.vehicle else soldier.movement
    return full // 2 if soldier.is_badly_wounded else full


def move(table: Table, battle: Battle, soldier: Soldier, order: Order, extra: int = 0) -> None:
    """Get up or down as needed, go as far as Movement allows, and take the posture ordered."""
    if soldier.posture is Posture.PEEKING:
        # Without a map, peeking is all that may say that he has cover.
        soldier.posture, soldier.cover = Posture.SITTING, soldier.cover or battle.ground is None
    before = soldier.posture
    if goal := _goal(table, battle, soldier, order, extra):
        where, short_by = goal
        route = _route(battle, soldier, order, where, short_by, allowance(battle, soldier) + extra)
        if len(route.path) > 1:
            before = Posture.PRONE if order.crawl else Posture.STANDING
            go(table, battle, soldier, route.path, before)
        is_on_his_way = order.to and order.source is not Source.DOCTRINE and soldier.can_act and not route.arrived
        if is_on_his_way and (left := squares(soldier, where)) > 1:
            table.record(FellShort(audience=soldier.own_side, unit=soldier.id, squares=left))
    if order.posture and order.posture is not before and soldier.can_act and not soldier.vehicle:
        in_the_open = order.posture is Posture.PEEKING and not is_covered(battle, soldier)
        if in_the_open and barred(table, soldier, order, "fire.peeking", "nothing_to_peek_from"):
            return
        soldier.posture = order.posture
        if table.is_read:
            table.record(Postured(audience=seen_by(battle, soldier), unit=soldier.id, posture=order.posture))


def _route(battle: Battle, soldier: Soldier, order: Order, goal: Located, short_by: float, budget: float) -> Walk:
    on_the_way = Posture.PRONE if order.crawl else Posture.STANDING
    if not soldier.vehicle:
        changes = (soldier.posture is not on_the_way) + (order.posture not in (None, on_the_way))
        budget -= changes * battle.catalogue.additions.posture_cost
    # Only those he knows of are in his way: stopping short of anyone else would give that one away.
    taken = Occupied(battle.units.values(), lambda x: x is not soldier and x.can_act and knows(battle, soldier, x))
    budget = budget / 2 if order.crawl else budget
    route = walk(battle, soldier, goal, budget, short_by, taken)
    if short_by and not route.arrived and order.squares is None and squares(soldier, goal) <= budget + 1:
        route = _round_the_side(battle, soldier, goal, budget, taken) or route
    if order.squares is None or len(route.path) - 1 <= order.squares:
        return route
    return Walk(short_of(route.path[: order.squares + 1], taken), route.cost, arrived=True)


def _round_the_side(
    battle: Battle, soldier: Soldier, goal: Located, budget: float, taken: Container[Point]
) -> Walk | None:
    """A way to some free square next to the goal, for when a comrade holds the nearest one."""
    beside = (square_at(battle, goal.x + east, goal.y + south) for east, south in COMPASS)
    for spot in sorted(beside, key=lambda spot: hypot(spot.x - soldier.x, spot.y - soldier.y)):
        is_free = spot not in taken and in_line_of_sight(battle, spot, goal)
        if is_free and (route := walk(battle, soldier, spot, budget, 0, taken)).arrived:
            return route
    return None


def go(table: Table, battle: Battle, soldier: Soldier, path: tuple[Point, ...], posture: Posture) -> None:
    """Follow a path to its end, or to the first enemy mine beside it, or up to an enemy on its last square."""
    mine = blasts.first_mine(battle, soldier, path)
    if mine:
        path = path[: mine[0] + 1]
    met = unseen_beside(battle, soldier, path[-1])
    if met and not mine and any(foe.can_act and squares(foe, path[-1]) == 0 for foe in met):
        # He would spot any neighbour, so stopping a square short for this one tells him nothing more.
        path = path[:-1]
        met = unseen_beside(battle, soldier, path[-1])
    start, end = square_of(soldier), path[-1]
    soldier.x, soldier.y, soldier.posture = end.x, end.y, posture
    soldier.moving = soldier.has_moved = True
    soldier.aiming_at = None
    soldier.cover = landmark_covers(battle, end)
    follow(table, battle, soldier, path)
    if table.is_read:
        crawled = posture is Posture.PRONE
        table.record(Moved(audience=seen_by(battle, soldier), unit=soldier.id, start=start, end=end, crawled=crawled))
        if battle.ground:
            table.record(Route(audience=soldier.own_side, unit=soldier.id, path=path))
    if met:
        meet(table, battle, soldier, met)
    if mine:
        blasts.set_off(table, battle, mine[1], MINE, mine[2])


def set_down(table: Table, battle: Battle, soldier: Soldier, path: tuple[Point, ...]) -> None:
    """Where an effect puts him. He keeps his posture, and treads on no mine."""
    end = square_at(battle, path[-1].x, path[-1].y)
    met = unseen_beside(battle, soldier, end) if soldier.can_act else []
    soldier.x, soldier.y, soldier.cover = end.x, end.y, landmark_covers(battle, end)
    follow(table, battle, soldier, (*path[:-1], end))
    if met:
        meet(table, battle, soldier, met)


def _goal(table: Table, battle: Battle, soldier: Soldier, order: Order, extra: int) -> tuple[Located, float] | None:
    """Where he is going, and how far short of it he means to stop."""
    if order.to:
        return order.to, 0
    if order.action is Action.LEAVE and order.direction not in _HEADINGS:
        return (edge, 0) if (edge := way_out(table, battle, soldier, order)) else None
    direction = order.direction
    if direction is None:
        if order.towards or (order.target and order.action in _GOES_TO_TARGET):
            other = as_known(battle, soldier, order.towards or order.target)
            if other is None and (order.towards or order.action in _ONLY_MOVES):
                table.record(objection(soldier, order, "addition.contact", "whereabouts_unknown"))
            return (other, NEXT_TO) if other else None
        if order.action not in _ONLY_MOVES or (order.posture and not order.crawl and not order.squares):
            return None
        way = gm_picks(table, soldier, "gm.runs_system", "which_way", (*Direction, STAY), Direction.FORWARD)
        if way == STAY:
            return None
        direction = Direction(way)
    length = allowance(battle, soldier) + extra if order.squares is None else order.squares
    if heading := _HEADINGS.get(direction):
        return square_at(battle, soldier.x + heading[0] * length, soldier.y + heading[1] * length), 0
    threat = nearest_threat(battle, soldier)
    if direction is Direction.FORWARD:
        if not (threat or soldier.objective or battle.places or battle.ground):
            soldier.objective = _ask_for_the_front(table, battle, soldier)
        return (threat, NEXT_TO) if threat else (soldier.objective or meeting_place(battle), 0)
    return away_from(battle, soldier, threat or soldier.objective or meeting_place(battle), length), 0


def _ask_for_the_front(table: Table, battle: Battle, soldier: Soldier) -> Point:
    """On a bare plane nothing that he knows says where the enemy is. The default suits sides placed by default."""
    default = Direction.EAST if soldier.x < SIDES_APART / 2 else Direction.WEST
    east, south = _HEADINGS[Direction(gm_picks(table, soldier, "gm.runs_system", "front", _HEADINGS, default))]
    return square_at(battle, soldier.x + east * FRONT, soldier.y + south * FRONT)


def nearest_threat(battle: Battle, soldier: Soldier) -> Soldier | None:
    """The nearest enemy in sight, or failing that the nearest place where one was last seen."""
    foes = known_foes(battle, soldier) or [foe for foe in lost_foes(battle, soldier).values() if foe.can_act]
    return min(foes, key=lambda foe: squares(soldier, foe), default=None)


def meeting_place(battle: Battle) -> Point:
    """Where to look for an enemy never seen. Every side thinks of the same place at the same time, so they meet."""
    if battle.places:
        return square_of(battle.places[(battle.round - 1) // TURNS_AT_LANDMARK % len(battle.places)])
    ground = battle.ground
    return ground.centre(ground.width // 2, ground.height // 2) if ground else Point(0.0, 0.0)


def away_from(battle: Battle, soldier: Soldier, threat: Located, length: int) -> Point:
    east, south = soldier.x - threat.x, soldier.y - threat.y
    if not (apart := hypot(east, south)):
        return square_at(battle, soldier.x - length, soldier.y)
    return square_at(battle, soldier.x + east * length / apart, soldier.y + south * length / apart)
