"""Ranges, cover, height and ways across the field. A map supplies what it can, and the GM's labels the rest."""

from math import inf
from typing import NamedTuple

from otryad.engine.language.scene import NO_DICE
from otryad.engine.tables.table import Table
from otryad.field.plane import Located, Place, Point, away_from, distance, nearest_approach, towards
from otryad.field.survey import Survey, survey
from otryad.systems.wanzer.model import Going, Machine, Operation, Range
from otryad.systems.wanzer.model.events import Relocated
from otryad.systems.wanzer.model.ruins import BEST_COVER, cover_lost, ground_now
from otryad.systems.wanzer.model.sight import foes_in_sight, give_away
from otryad.systems.wanzer.model.terms import ADJACENT, FLIERS, RANGES, RANK

_DIAGONAL = 1.5
_APART = 3
"""No two points of neighbouring squares are this many squares apart."""


class Way(NamedTuple):
    """`path` starts where the machine stands. `going` is the worst ground along it."""

    path: tuple[Point, ...]
    going: Going


def mapped(battle: Operation) -> Survey | None:
    if battle.ground is None:
        return None
    return survey(ground_now(battle, battle.ground) if battle.ruins else battle.ground, battle.catalogue.terrain)


def flies(battle: Operation, machine: Machine) -> bool:
    return battle.kind_of(machine) in FLIERS


def band_of(battle: Operation, metres: float) -> Range:
    for band, edge in battle.catalogue.distances.bands.items():
        if metres <= edge:
            return band
    return Range.HORIZON


def range_between(battle: Operation, one: Located, other: Located) -> Range:
    """On a map, neighbouring squares are adjacent however large they are."""
    metres, ground = distance(one, other), battle.ground
    if ground and metres < _APART * ground.square and (land := mapped(battle)) and land.adjacent(one, other):
        return Range.ADJACENT
    return band_of(battle, metres)


def adjacent(battle: Operation, one: Located, other: Located) -> bool:
    return range_between(battle, one, other) is ADJACENT


def has_line(battle: Operation, one: Machine, other: Machine) -> bool:
    land = mapped(battle)
    return land is None or land.sees(one, other) or flies(battle, one) or flies(battle, other)


def cover_against(battle: Operation, machine: Machine, attacker: Located) -> int:
    if not (land := mapped(battle)) or not (grade := land.cover(machine, attacker)):
        return machine.cover
    by_map = min(BEST_COVER, grade)
    if battle.ruins:
        by_map -= cover_lost(battle, spot_of(battle, machine))
    return by_map if by_map > machine.cover and not flies(battle, machine) else machine.cover


def is_above(battle: Operation, machine: Machine, target: Machine | None) -> bool:
    if target is None:
        return machine.high_ground
    land = mapped(battle)
    return machine.high_ground > target.high_ground or bool(land and land.level(machine) > land.level(target))


def is_indoors(battle: Operation, machine: Machine) -> bool:
    return machine.indoors or (is_building(battle, machine) and not flies(battle, machine))


def is_building(battle: Operation, where: Located) -> bool:
    land = mapped(battle)
    terrain = battle.catalogue.terrain.get(land.terrain(where)) if land else None
    return terrain is not None and terrain.indoors


def spot_of(battle: Operation, where: Located) -> Point:
    """The position that a point belongs to: its square, or without a map its landmark."""
    if battle.ground:
        return battle.ground.snap(where)
    place = landmark_at(battle, where) or where
    return Point(place.x, place.y)


def holder_of(battle: Operation, where: Located, rival: Machine) -> Machine | None:
    """The foe in plain sight who stands on that position."""
    spot = spot_of(battle, where)
    foes = (foe for foe in foes_in_sight(battle, rival) if not flies(battle, foe))
    on_it = [foe for foe in foes if spot_of(battle, foe) == spot or (not battle.ground and adjacent(battle, foe, spot))]
    return min(on_it, key=lambda foe: distance(foe, where), default=None)


def has_strong_square(battle: Operation, machine: Machine, rival: Machine) -> bool:
    """Whether the map gives it anything that the rival could gain only by standing in its place."""
    land = mapped(battle)
    if land is None:
        return False
    return bool(land.shelter(machine)) or is_building(battle, machine) or land.level(machine) > land.level(rival)


def in_smoke(battle: Operation, machine: Machine, target: Located | None) -> bool:
    """Whether it stands in a screen, or its line to the target crosses one."""
    radius = battle.catalogue.distances.smoke
    return any(distance(cloud, nearest_approach(machine, target or machine, cloud)) <= radius for cloud in battle.smoke)


def going_at(battle: Operation, machine: Machine) -> Going:
    return _worst(battle, machine, (Point(machine.x, machine.y),))


def landmark_at(battle: Operation, where: Located) -> Place | None:
    reach = battle.catalogue.distances.landmark
    return next((place for place in battle.places if distance(place, where) <= reach), None)


def way_towards(battle: Operation, machine: Machine, goal: Machine | Point) -> Way:
    """One range band closer. From near, a machine ends beside another, or right on a point."""
    band = RANGES[max(0, RANK[range_between(battle, machine, goal)] - 1)]
    exact = band is Range.ADJACENT and isinstance(goal, Point)
    return way_to(battle, machine, goal, 0 if exact else battle.catalogue.distances.stops[band])


def way_beside(battle: Operation, machine: Machine, goal: Located) -> Way:
    return way_to(battle, machine, goal, battle.catalogue.distances.stops[Range.ADJACENT])


def way_from(battle: Operation, machine: Machine, threat: Located) -> Way:
    """One range band farther."""
    band = RANGES[min(len(RANGES) - 1, RANK[range_between(battle, machine, threat)] + 1)]
    length = max(0, battle.catalogue.distances.stops[band] - distance(machine, threat))
    return way_to(battle, machine, away_from(machine, threat, length), 0)


def way_to(battle: Operation, machine: Machine, goal: Located, short_by: float, *, leap: bool = False) -> Way:
    land = mapped(battle)
    if land is None:
        path: tuple[Point, ...] = (Point(machine.x, machine.y), towards(machine, goal, inf, short_by=short_by))
    else:
        ground = land.ground
        short_by = short_by and max(short_by, ground.square * _DIAGONAL)
        taken = _taken(battle, machine)
        if leap or flies(battle, machine):
            path = (ground.snap(machine), land.free_near(towards(machine, goal, inf, short_by=short_by), taken))
        else:
            path = land.walk(machine, goal, inf, short_by=short_by, taken=taken).path
    return Way(path, _worst(battle, machine, path[1:]))


def _taken(battle: Operation, mover: Machine | None = None) -> set[Point]:
    return {Point(each.x, each.y) for each in battle.units.values() if each is not mover and not each.hidden}


def _worst(battle: Operation, machine: Machine, squares: tuple[Point, ...]) -> Going:
    if flies(battle, machine):
        return Going.FLAT
    if machine.going is Going.FLAT and (land := mapped(battle)):
        kinds = (battle.catalogue.terrain.get(land.terrain(square)) for square in squares)
        return Going.ROUGH if any(kind and kind.going is not Going.FLAT for kind in kinds) else Going.FLAT
    return machine.going


def leave_position(machine: Machine) -> None:
    machine.cover, machine.high_ground, machine.indoors, machine.flag = 0, False, False, ""


def relocate(table: Table, battle: Operation, machine: Machine, way: Way) -> None:
    """Go there. A position, an ambush, a flank and a guard all hold only while the machines stay put."""
    end = way.path[-1]
    metres = distance(machine, end)
    if not metres:
        return
    if machine.player:
        give_away(table, machine)
    leave_position(machine)
    machine.x, machine.y, machine.behind = end.x, end.y, None
    if place := landmark_at(battle, machine):
        left = min(BEST_COVER, place.cover) - cover_lost(battle, spot_of(battle, machine))
        machine.cover = 0 if flies(battle, machine) else max(0, left)
    for other in battle.units.values():
        if other.behind == machine.id:
            other.behind = None
        ward = battle.units.get(other.ward) if other.ward else None
        if (other is machine or ward is machine) and not (ward and adjacent(battle, other, ward)):
            other.ward, other.defend_holds = None, 0
    readers, landmark = machine.witnesses, place.name if place else ""
    table.record(Relocated(audience=readers, unit=machine.id, metres=metres, path=way.path, landmark=landmark))


def set_down(table: Table, battle: Operation, machine: Machine, path: tuple[Point, ...]) -> None:
    """Where an effect puts it. The effect tells of the move itself."""
    if machine.player:
        give_away(table, machine)
    relocate(NO_DICE, battle, machine, Way(path, Going.FLAT))


def shove(table: Table, battle: Operation, machine: Machine, by: Machine) -> Point:
    """Push it off its position, to the nearest free square or a few metres on, and return where it stood."""
    stood, land = Point(machine.x, machine.y), mapped(battle)
    step = battle.catalogue.distances.stops[Range.ADJACENT]
    aside = land.free_near(stood, {stood, *_taken(battle)}) if land else away_from(machine, by, step)
    relocate(table, battle, machine, Way((stood, aside), Going.FLAT))
    leave_position(machine)
    return stood


def step_to(table: Table, battle: Operation, machine: Machine, point: Point) -> None:
    relocate(table, battle, machine, Way((Point(machine.x, machine.y), point), Going.FLAT))
