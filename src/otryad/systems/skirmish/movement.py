"""Where a fighter's move takes him."""

from collections.abc import Collection

from otryad.engine.events import Question
from otryad.engine.table import Table
from otryad.field.plane import Located, Point, away_from, distance, towards
from otryad.systems.skirmish.battle import Skirmish
from otryad.systems.skirmish.events import FellShort, Moved
from otryad.systems.skirmish.fighter import Cover, Fighter, Nerve
from otryad.systems.skirmish.melee import blow
from otryad.systems.skirmish.orders import Action, Plan
from otryad.systems.skirmish.sight import foes_in_sight, seen_by, sees
from otryad.systems.skirmish.wounds import land

STAND_OFF = 10  # Going towards someone stops this short of him: closing the rest is a charge.
_GRADES = tuple(Cover)


def allowance(battle: Skirmish, action: Action) -> float:
    if action is Action.THROW:
        return battle.catalogue.distances.throw_dash
    return battle.catalogue.moves.metres.get(action, 0)


def nearest_foe(battle: Skirmish, fighter: Fighter) -> Fighter | None:
    return min(foes_in_sight(battle, fighter), key=lambda foe: distance(fighter, foe), default=None)


def cover_at(battle: Skirmish, spot: Located) -> tuple[Cover, str | None]:
    """The best cover among the landmarks at a spot, and that landmark's name."""
    near = (place for place in battle.places if distance(place, spot) <= battle.catalogue.distances.landmark)
    best = max(near, key=lambda place: place.cover, default=None)
    return (_GRADES[best.cover], best.name) if best else (Cover.NONE, None)


def end_of_move(table: Table, battle: Skirmish, plan: Plan) -> Point | None:
    """A longer way than the action allows is cut short."""
    fighter, order = plan.fighter, plan.order
    most = allowance(battle, order.action)
    if not most or order.action is Action.CHARGE:
        return None
    if order.to:
        return towards(fighter, order.to, most)
    goal = battle.units.get(order.towards or "")
    if goal and sees(battle, fighter, goal):
        return towards(fighter, goal, most, short_by=STAND_OFF if goal.side != fighter.side else STAND_OFF / 2)
    foe = (None if order.retreat else plan.target) or nearest_foe(battle, fighter)
    if foe is None or (order.action is Action.THROW and not order.retreat):
        return None
    way = "back" if order.retreat else _ask_the_way(table, fighter, foe)
    if way == "back":
        return away_from(fighter, foe, most)
    return towards(fighter, foe, most, short_by=STAND_OFF) if way == "closer" else None


def _ask_the_way(table: Table, fighter: Fighter, foe: Fighter) -> str:
    question = Question(
        unit=fighter.id,
        rule="move.partial",
        code="which_way",
        other=foe.id,
        options=("closer", "stay", "back"),
        default=("closer",),
    )
    return (table.ask(question) or ("closer",))[0]


def move(
    table: Table,
    battle: Skirmish,
    fighter: Fighter,
    end: Point,
    *,
    goal: Point | None = None,
    spent: Collection[str] = (),
) -> None:
    """Go to `end`. Each foe whom he leaves in melee gets a free blow, except those whose blow is `spent`."""
    metres = distance(fighter, end)
    if not metres:
        return
    for foe in filter(None, map(battle.units.get, fighter.engaged_with)):
        left_behind = distance(foe, end) > battle.catalogue.distances.reach
        if left_behind and foe.can_act and fighter.can_act and foe.id not in spent:
            for attack in blow(table, battle, foe, fighter, parting=True):
                land(table, battle, attack)
    if not fighter.can_act:
        return
    fighter.x, fighter.y, fighter.wire, fighter.mines = end.x, end.y, False, False
    fighter.cover, landmark = cover_at(battle, end)
    fleeing = fighter.nerve is Nerve.ROUTED
    table.record(
        Moved(
            audience=seen_by(battle, fighter),
            unit=fighter.id,
            metres=metres,
            fleeing=fleeing,
            landmark=landmark,
            cover=fighter.cover,
        )
    )
    if goal and (left := distance(end, goal)):
        table.record(FellShort(audience=fighter.own_side, unit=fighter.id, metres=left))
