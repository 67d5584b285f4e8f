"""Where a fighter's move takes him."""

from collections.abc import Collection

from otryad.engine.secrets.onlookers import in_both
from otryad.engine.tables.table import Table, barred, gm_picks, objection, stopped
from otryad.field.plane import Located, Occupied, Point, distance
from otryad.field.survey import short_of
from otryad.systems.skirmish.battle import Skirmish
from otryad.systems.skirmish.events import FellShort, Moved, Walked
from otryad.systems.skirmish.fighter import Fighter, Nerve
from otryad.systems.skirmish.leaving import goes_through, way_off
from otryad.systems.skirmish.melee import blow
from otryad.systems.skirmish.orders import Action, Plan
from otryad.systems.skirmish.riders import carry, kind_of
from otryad.systems.skirmish.sight import known_foes, knows, look_at, seen_all_along, seen_by, why_no_target
from otryad.systems.skirmish.terrain import Way, best_cover, cover_at, in_reach, way_back, way_beside, way_towards
from otryad.systems.skirmish.wounds import land

STAND_OFF = 10  # Going towards someone stops this short of him: closing the rest is a charge.
_WAYS = ("closer", "stay", "back")
_THROWS = (Action.THROW, Action.SMOKE)
_GOES_AS = {Action.OTHER: Action.SPRINT}


def allowance(battle: Skirmish, action: Action) -> float:
    if action in _THROWS:
        return battle.catalogue.distances.throw_dash
    return battle.catalogue.moves.metres.get(_GOES_AS.get(action, action), 0)


def pace(battle: Skirmish, fighter: Fighter) -> float:
    """How many times farther than a man he goes. A vehicle's speed is its sprint, and a rider goes nowhere."""
    if fighter.vehicle:
        return kind_of(battle, fighter).speed / (allowance(battle, Action.SPRINT) or 1)
    return 0 if fighter.aboard else 1


def nearest_foe(battle: Skirmish, fighter: Fighter) -> Fighter | None:
    return min(known_foes(battle, fighter), key=lambda foe: distance(fighter, foe), default=None)


def way_of(table: Table, battle: Skirmish, plan: Plan, most: float = 0) -> Way:
    """A longer way than the action allows, or than `most`, is cut short."""
    fighter, order = plan.fighter, plan.order
    if order.action is Action.LEAVE:
        return way_off(table, battle, fighter, order, allowance(battle, Action.SPRINT) * pace(battle, fighter))
    most = most or allowance(battle, order.action) * pace(battle, fighter)
    if not most or order.action is Action.CHARGE:
        return ()
    if order.to:
        return way_towards(battle, fighter, order.to, most)
    goal = battle.units.get(order.towards or "")
    if goal and knows(battle, fighter, goal):
        return way_towards(battle, fighter, goal, most, short_by=STAND_OFF / (2 if goal.side == fighter.side else 1))
    if goal and (spot := _last_seen(battle, fighter, goal)):
        return way_towards(battle, fighter, spot, most)
    if order.action is Action.OTHER:
        return ()
    foe = (None if order.retreat else plan.target) or nearest_foe(battle, fighter)
    if foe is None or (order.action in _THROWS and not order.retreat):
        return ()
    choice = "back" if order.retreat else gm_picks(table, fighter, "move.partial", "which_way", _WAYS, "closer", foe)
    if choice == "back":
        return way_back(battle, fighter, foe, most)
    return way_towards(battle, fighter, foe, most, short_by=STAND_OFF) if choice == "closer" else ()


def is_held_down(table: Table, battle: Skirmish, plan: Plan, way: Way) -> bool:
    """One who is pinned neither charges nor goes nearer to the enemy."""
    fighter = plan.fighter
    if fighter.nerve is not Nerve.PINNED:
        return False
    foe = nearest_foe(battle, fighter) if way else None
    advances = plan.order.action is Action.CHARGE or (foe and distance(way[-1], foe) < distance(fighter, foe))
    return bool(advances) and stopped(table, fighter, plan.order, "addition.morale", "pinned")


def named(table: Table, battle: Skirmish, plan: Plan) -> Fighter | None:
    """The target of an order that is no attack, and so may be for one who has fallen."""
    fighter, order = plan.fighter, plan.order
    other = battle.units.get(order.target or "")
    if other and knows(battle, fighter, other) and (other.can_act or not other.is_standing):
        return other
    table.record(objection(fighter, order, "turn.one_action", why_no_target(battle, fighter, order.target)))
    return None


def run_up_to(table: Table, battle: Skirmish, plan: Plan, other: Fighter, rule: str) -> bool:
    """He runs as far as he may, and says whether he has got within arm's reach."""
    fighter, most = plan.fighter, battle.catalogue.kit.run_up
    if in_reach(battle, fighter, other):
        return fighter.can_act
    measured = distance(fighter, other)
    if (stated := table.distance(plan.order, measured)) != measured and stated <= most:
        most = float("inf")  # The GM has said that they are close, so they are.
    if not fighter.aboard:
        way = way_beside(battle, fighter, other, most)
        if is_held_down(table, battle, plan, way):
            return False
        move(table, battle, fighter, way)
    if not fighter.can_act or in_reach(battle, fighter, other):
        return fighter.can_act
    return not barred(table, fighter, plan.order, rule, "not_reached", distance=round(distance(fighter, other)))


def _last_seen(battle: Skirmish, fighter: Fighter, other: Fighter) -> Located | None:
    """In a side's view, one who is out of sight already stands where he was last seen."""
    return other if other.last_seen else battle.sightings.get(other.id, {}).get(fighter.own_side[0])


def move_all(table: Table, battle: Skirmish, plans: list[Plan], spent: Collection[str]) -> None:
    moving = [plan for plan in plans if plan.way]
    yet_to_move = {plan.fighter.id for plan in moving}
    for plan in moving:
        if plan.fighter.can_act:
            way = _short_of_others(battle, plan.fighter, plan.way, yet_to_move) if battle.ground else plan.way
            way = plan.way if goes_through(battle, plan) else way
            goal = None if plan.order.action is Action.LEAVE else plan.order.to
            move(table, battle, plan.fighter, way, goal=goal, spent=spent)
        yet_to_move.remove(plan.fighter.id)


def _short_of_others(battle: Skirmish, fighter: Fighter, way: Way, yet_to_move: Collection[str]) -> Way:
    """He stops before a square that is taken. One whom he does not know of takes none, or the stop would tell."""

    def is_in_the_way(other: Fighter) -> bool:
        makes_room = other.side == fighter.side and other.id in yet_to_move
        return (
            other.can_act and not makes_room and (fighter.hidden or not other.hidden) and knows(battle, fighter, other)
        )

    return short_of(way, Occupied(battle.units.values(), is_in_the_way))


def move(
    table: Table,
    battle: Skirmish,
    fighter: Fighter,
    way: Way,
    *,
    goal: Point | None = None,
    spent: Collection[str] = (),
) -> None:
    """Each foe whom he leaves in melee gets a free blow, except those whose blow is `spent`."""
    end = way[-1]
    if metres := distance(fighter, end):
        for foe in battle.units_among(fighter.engaged_with) if fighter.engaged_with else ():
            if not in_reach(battle, foe, end) and foe.can_act and fighter.can_act and foe.id not in spent:
                for attack in blow(table, battle, foe, fighter, parting=True):
                    land(table, battle, attack)
        if not fighter.can_act:
            return
        _arrive(table, battle, fighter, way, metres)
    if goal and table.is_read and (left := distance(end, battle.ground.snap(goal) if battle.ground else goal)):
        table.record(FellShort(audience=fighter.own_side, unit=fighter.id, metres=left))


def set_down(battle: Skirmish, fighter: Fighter, spot: Point) -> str | None:
    """Returns the landmark that covers him there."""
    fighter.x, fighter.y, fighter.wire, fighter.mines = spot.x, spot.y, False, False
    fighter.cover, landmark = cover_at(battle, fighter)
    fighter.aiming_at = None
    look_at(battle, fighter, *(carry(battle, fighter) if fighter.vehicle else ()))
    return landmark


def _arrive(table: Table, battle: Skirmish, fighter: Fighter, way: Way, metres: float) -> None:
    """The move is told to those who see both its ends, and its path only to those who see all of it."""
    saw_him_start = seen_by(battle, fighter)
    landmark = set_down(battle, fighter, way[-1])
    if not table.is_read:
        return
    saw_both = in_both(saw_him_start, seen_by(battle, fighter))
    table.record(
        Moved(
            audience=saw_both,
            unit=fighter.id,
            metres=metres,
            fleeing=fighter.nerve is Nerve.ROUTED,
            landmark=landmark,
            cover=best_cover(battle, fighter),
            square=battle.ground.name(fighter) if battle.ground else None,
        )
    )
    if battle.ground:
        table.record(
            Walked(audience=in_both(saw_both, seen_all_along(battle, fighter, way[1:-1])), unit=fighter.id, way=way)
        )
