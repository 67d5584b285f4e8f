"""The ground under the fighters: a map if the battle has one, or else an open plane."""

from collections.abc import Iterable

from msgspec.structs import replace

from otryad.field.clouds import is_screened
from otryad.field.plane import L, Located, Point, away_from, distance, towards
from otryad.field.survey import Survey, kept_with_survey, survey, while_map_stands
from otryad.systems.skirmish.battle import Skirmish
from otryad.systems.skirmish.fighter import Cover, Fighter
from otryad.systems.skirmish.riders import kind_of, ride_of

Way = tuple[Point, ...]
"""From where a fighter stands to where he stops: every square on a map, and just the two ends on a plane."""

GRADES = tuple(Cover)
_GRADE_OF = {cover: grade for grade, cover in enumerate(GRADES)}
ARMS_LENGTH = 2
_NEIGHBOURING = 1.5  # Squares, which takes in the diagonals.
_ANY_LENGTH = float("inf")


@while_map_stands
def mapped(battle: Skirmish) -> Survey | None:
    if battle.ground is None:
        return None
    return survey(battle.ground, battle.catalogue.terrain, battle.catalogue.limits.climb)


def _going(battle: Skirmish, mover: Located) -> Survey | None:
    """The map as this one can cross it: some terrain stops a vehicle."""
    if not (battle.ground and isinstance(mover, Fighter) and mover.vehicle):
        return mapped(battle)
    barred = kind_of(battle, mover).stopped_by
    kinds = {key: replace(kind, cost=0) if key in barred else kind for key, kind in battle.catalogue.terrain.items()}
    return survey(battle.ground, kinds, battle.catalogue.limits.climb)


def is_open(battle: Skirmish, one: Located, other: Located) -> bool:
    """Whether the ground leaves a line between them. A blast needs no more."""
    field = mapped(battle)
    return field is None or field.sees(one, other)


def is_clear(battle: Skirmish, one: Located, other: Located) -> bool:
    """Whether there is a line of sight, and so of fire."""
    return is_open(battle, one, other) and not (battle.clouds and is_screened(battle.clouds, one, other))


def clear_from(battle: Skirmish, where: Located, others: Iterable[L]) -> list[L]:
    """Those to whom there is such a line."""
    field = mapped(battle)
    seen = field.seen_from(where, others) if field else list(others)
    return [each for each in seen if not is_screened(battle.clouds, where, each)] if battle.clouds else seen


def obstruction(battle: Skirmish, one: Located, other: Located) -> str | None:
    """Why there is none, as the code of an objection."""
    if is_clear(battle, one, other):
        return None
    return "smoke_in_the_way" if is_open(battle, one, other) else "no_line_of_fire"


def in_reach(battle: Skirmish, one: Located, other: Located) -> bool:
    field = mapped(battle)
    return field.adjacent(one, other) if field else distance(one, other) <= battle.catalogue.distances.reach


def cover_from(battle: Skirmish, target: Fighter, attacker: Located) -> Cover:
    """The better of what the map gives against this attacker, and of a landmark's or the GM's label."""
    if target.vehicle or target.aboard:
        return _cover_aboard(battle, target)
    field = mapped(battle)
    grade = field.cover(target, attacker) if field else 0
    return GRADES[grade] if grade > _GRADE_OF[target.cover] else target.cover


def _cover_aboard(battle: Skirmish, fighter: Fighter) -> Cover:
    """A vehicle cannot duck, and its riders have only its sides."""
    vehicle = ride_of(battle, fighter)
    return kind_of(battle, vehicle).cover if vehicle else Cover.NONE


def best_cover(battle: Skirmish, fighter: Fighter) -> Cover:
    if fighter.vehicle or fighter.aboard:
        return _cover_aboard(battle, fighter)
    field = mapped(battle)
    return GRADES[max(_GRADE_OF[fighter.cover], field.shelter(fighter))] if field else fighter.cover


def cover_at(battle: Skirmish, spot: Located) -> tuple[Cover, str | None]:
    """The best cover among the landmarks at a spot, and that landmark's name."""
    near, best = battle.catalogue.distances.landmark, None
    for place in battle.places:
        if distance(place, spot) <= near and (best is None or place.cover > best.cover):
            best = place
    return (GRADES[best.cover], best.name) if best else (Cover.NONE, None)


def way_towards(battle: Skirmish, start: Located, goal: Located, most: float, *, short_by: float = 0) -> Way:
    if field := _going(battle, start):
        return field.walk(start, goal, most, short_by=short_by).path
    return Point(start.x, start.y), towards(start, goal, most, short_by=short_by)


def way_beside(battle: Skirmish, start: Located, other: Located, most: float) -> Way:
    short_by = _NEIGHBOURING * battle.ground.square if battle.ground else ARMS_LENGTH
    return way_towards(battle, start, other, most, short_by=short_by)


def way_back(battle: Skirmish, start: Located, threat: Located, most: float) -> Way:
    if field := _going(battle, start):
        return _way_farthest(field, Point(start.x, start.y), Point(threat.x, threat.y), most)
    return Point(start.x, start.y), away_from(start, threat, most)


@kept_with_survey
def _way_farthest(field: Survey, start: Point, threat: Point, most: float) -> Way:
    return field.walk(start, max(field.reach(start, most), key=lambda square: distance(square, threat)), most).path


def run_up(battle: Skirmish, start: Located, foe: Located) -> tuple[Way, float] | None:
    """The way to within a blow of someone, and how far he is by it; or None if there is no such way."""
    if field := mapped(battle):
        return _run_up(field, Point(start.x, start.y), Point(foe.x, foe.y))
    return way_towards(battle, start, foe, _ANY_LENGTH, short_by=ARMS_LENGTH), distance(start, foe)


@kept_with_survey
def _run_up(field: Survey, start: Point, foe: Point) -> tuple[Way, float] | None:
    walk = field.walk(start, foe, _ANY_LENGTH, short_by=_NEIGHBOURING * field.ground.square)
    return (walk.path, round(walk.cost + distance(walk.end, foe), 1)) if walk.arrived else None


def way_to_strike(battle: Skirmish, start: Located, foe: Located) -> Way:
    """For an attack that goes in, whatever is in the way: the GM may have allowed it where there is no path."""
    found = run_up(battle, start, foe)
    return found[0] if found else (Point(start.x, start.y), Point(foe.x, foe.y))


def hazards(battle: Skirmish, charger: Located, target: Fighter) -> tuple[bool, bool]:
    """Whether wire, and whether mines, lie in the way of a charge."""
    field = mapped(battle)
    if field is None or not (found := run_up(battle, charger, target)):
        return target.wire, target.mines
    crossed = {kind.hazard for kind in map(battle.catalogue.terrain.get, map(field.terrain, found[0][1:])) if kind}
    return target.wire or "wire" in crossed, target.mines or "mines" in crossed
