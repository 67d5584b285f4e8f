"""The field as the rules ask about it. Where there is no map, the GM's labels on a unit answer."""

from collections.abc import Container, Iterable
from math import floor, hypot

from otryad.field.clouds import is_screened
from otryad.field.plane import FARTHEST, L, Located, Point
from otryad.field.survey import Survey, Walk, short_of, survey, while_map_stands
from otryad.systems.armymen.battle import Battle
from otryad.systems.armymen.catalogue import Terrain
from otryad.systems.armymen.soldier import Posture, Soldier

DIAGONAL = 1.5
COMPASS = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))
"""Clockwise from the north."""


@while_map_stands
def mapped(battle: Battle) -> Survey | None:
    if battle.ground is None:
        return None
    return survey(battle.ground, battle.catalogue.terrain, battle.catalogue.additions.climb_cost)


def squares(one: Located, other: Located) -> int:
    """The straight line between two squares' centres, rounded."""
    return floor(hypot(one.x - other.x, one.y - other.y) + 0.5)


def within(reach: int, where: Located, others: Iterable[L]) -> list[L]:
    """Those no more than so many squares off. Most are ruled out by their column alone."""
    bound, near = reach + 1.0, []
    west, east = where.x - bound, where.x + bound
    for other in others:
        if west < other.x < east and squares(other, where) <= reach:
            near.append(other)
    return near


def square_of(where: Located) -> Point:
    return Point(where.x, where.y)


def square_at(battle: Battle, x: float, y: float) -> Point:
    """The nearest square that there is."""
    if battle.ground:
        return battle.ground.snap(Point(round(x), round(y)))
    return Point(float(max(-FARTHEST, min(FARTHEST, round(x)))), float(max(-FARTHEST, min(FARTHEST, round(y)))))


def is_open(battle: Battle, one: Located, other: Located) -> bool:
    """Whether the ground leaves a line between them. A blast needs no more."""
    field = mapped(battle)
    return field is None or field.sees(one, other)


def in_line_of_sight(battle: Battle, one: Located, other: Located) -> bool:
    field = mapped(battle)
    return (field is None or field.sees(one, other)) and not (battle.clouds and is_screened(battle.clouds, one, other))


def terrain_of(battle: Battle, soldier: Soldier) -> Terrain:
    field, kinds = mapped(battle), battle.catalogue.terrain
    return kinds.get(field.terrain(soldier) if field else soldier.terrain) or next(iter(kinds.values()))


def level_of(battle: Battle, soldier: Soldier) -> int:
    field = mapped(battle)
    return field.level(soldier) if field else soldier.height


def is_covered(battle: Battle, soldier: Soldier, threat: Located | None = None) -> bool:
    """Whether he has cover against a threat, or without one from any side. No cover hides a vehicle."""
    if soldier.vehicle or soldier.cover:
        return not soldier.vehicle
    if field := mapped(battle):
        return (field.cover(soldier, threat) if threat else field.shelter(soldier)) > 0
    return soldier.posture is Posture.PEEKING


def landmark_covers(battle: Battle, where: Located) -> bool:
    return bool(battle.places) and any(place.cover for place in within(1, where, battle.places))


def walk(
    battle: Battle, soldier: Soldier, goal: Located, budget: float, short_by: float, taken: Container[Point]
) -> Walk:
    """As `Survey.walk`. On the plane he goes straight, through the terrain that he is labelled with."""
    if field := mapped(battle):
        return field.walk(soldier, goal, budget, short_by=short_by, taken=taken)
    price = terrain_of(battle, soldier).cost or 1
    east, south = goal.x - soldier.x, goal.y - soldier.y
    count = round(max(abs(east), abs(south)))
    steps = [(square_of(soldier), 0.0)]

    def has_arrived(point: Point) -> bool:
        return hypot(goal.x - point.x, goal.y - point.y) <= max(short_by, 0.75)

    for step in range(1, count + 1):
        last, cost = steps[-1]
        point = square_at(battle, soldier.x + east * step / count, soldier.y + south * step / count)
        cost += price * (DIAGONAL if point.x != last.x and point.y != last.y else 1)
        if cost > budget or (has_arrived(last) and (step == 1 or last not in taken)):
            break
        steps.append((point, cost))
    path = short_of(tuple(point for point, _cost in steps), taken)
    return Walk(path, steps[len(path) - 1][1], has_arrived(path[-1]))
