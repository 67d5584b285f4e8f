"""The doctrine's use of a map: squares to fight from, and where to look for an enemy who is not in sight."""

from collections.abc import Container

from otryad.engine.hunting import PATIENCE, place_to_search
from otryad.field.clouds import is_screened
from otryad.field.plane import Located, Occupied, Point, distance
from otryad.field.survey import Survey, kept_with_survey
from otryad.systems.skirmish.battle import Skirmish
from otryad.systems.skirmish.fighter import Cover, Fighter
from otryad.systems.skirmish.movement import STAND_OFF, allowance
from otryad.systems.skirmish.orders import Action
from otryad.systems.skirmish.terrain import best_cover, cover_from

FRESH_TRAIL = 3
"""For this many rounds it is worth going to where an enemy was last seen."""

_MOVES = (Action.DASH_AND_FIRE, Action.RUN_AND_FIRE, Action.SPRINT)


class Claims:
    """The squares where somebody stands, and the `goals` of those who have already chosen."""

    def __init__(self, view: Skirmish) -> None:
        self._occupied = Occupied(view.units.values(), lambda unit: unit.can_act)
        self.goals: set[Point] = set()

    def __contains__(self, square: object) -> bool:
        return square in self.goals or square in self._occupied


def lightest_move(view: Skirmish, metres: float) -> Action | None:
    return next((action for action in _MOVES if metres <= allowance(view, action)), None)


def better_cover(
    view: Skirmish, field: Survey, fighter: Fighter, foe: Fighter, claimed: Container[Point]
) -> tuple[Action, Point | None]:
    """Cover against this foe within a run, for one who has none, and the lightest action that gets there."""
    if cover_from(view, fighter, foe) is Cover.NONE:
        run = allowance(view, Action.RUN_AND_FIRE)
        square = _best_square(view, field, fighter, foe, run, claimed)
        if square and field.cover(square, foe) and (action := lightest_move(view, field.reach(fighter, run)[square])):
            return action, square
    return Action.FIRE, None


def vantage(view: Skirmish, field: Survey, fighter: Fighter, foe: Fighter, claimed: Container[Point]) -> Point | None:
    """A square within a sprint from which he could shoot at a foe whom he does not see from here."""
    return _best_square(view, field, fighter, foe, allowance(view, Action.SPRINT), claimed)


def _best_square(
    view: Skirmish, field: Survey, fighter: Fighter, foe: Fighter, metres: float, claimed: Container[Point]
) -> Point | None:
    most = view.catalogue.weapons[fighter.weapon].range
    for square in _firing_squares(field, Point(fighter.x, fighter.y), metres, Point(foe.x, foe.y), most):
        if square not in claimed and not (view.clouds and is_screened(view.clouds, square, foe)):
            return square
    return None


@kept_with_survey
def _firing_squares(field: Survey, start: Point, metres: float, foe: Point, most: float) -> list[Point]:
    """Within so many metres' walk: the best cover first, and of equals the nearest."""
    squares = [
        each for each in field.seen_from(foe, field.reach(start, metres)) if STAND_OFF <= distance(each, foe) <= most
    ]
    return sorted(squares, key=lambda square: -field.cover(square, foe))


def next_bound(view: Skirmish, field: Survey, fighter: Fighter, goal: Point, claimed: Container[Point]) -> Point:
    """On a long way, a sprint ends in cover if there is some near where it would have ended."""
    for square in _halts(field, Point(fighter.x, fighter.y), goal, allowance(view, Action.SPRINT)):
        if square not in claimed:
            return square
    return goal


@kept_with_survey
def _halts(field: Survey, start: Point, goal: Point, most: float) -> list[Point]:
    """The best first."""
    end, arrived = (walk := field.walk(start, goal, most)).end, walk.arrived
    far = () if arrived else (square for square, cost in field.reach(start, most).items() if cost > most / 2)
    near = (square for square in far if distance(square, end) <= most / 4 and field.shelter(square))
    return sorted(near, key=lambda square: (-field.shelter(square), distance(square, end)))


def holds_position(view: Skirmish, fighter: Fighter) -> bool:
    """At first, an NPC in cover waits for the enemy to come to him."""
    return not fighter.player and view.round <= PATIENCE and best_cover(view, fighter) is not Cover.NONE


def where_to_look(view: Skirmish, field: Survey, fighter: Fighter) -> Point:
    """The nearest fresh trail, or else where all sides search."""
    trails: list[Located] = [
        other
        for other in view.units.values()
        if other.last_seen and view.round - other.last_seen <= FRESH_TRAIL and distance(fighter, other) > STAND_OFF
    ]
    if trails:
        return field.ground.snap(min(trails, key=lambda trail: distance(fighter, trail)))
    return place_to_search(view, field, allowance(view, Action.SPRINT))
