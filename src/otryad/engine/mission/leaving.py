"""Leaving the field, and surrender. Each system walks by its own rules; where to, and when he is gone, is here."""

from collections.abc import Container, Sequence
from math import hypot

from otryad.engine.round.events import Departed
from otryad.engine.secrets.audience import Audience
from otryad.engine.state import ON_FIELD, AnyBattle, Battle, O, Order, U, Unit, Whereabouts
from otryad.engine.tables.table import Table, gm_agrees, objection
from otryad.engine.words.glossary import Glossary
from otryad.engine.words.telling import Phrase
from otryad.field.ground import Ground
from otryad.field.plane import Located, Point, away_from, distance
from otryad.field.survey import Survey
from otryad.text import translator

_ = translator(__name__)
LEAVE, SURRENDER = "leave", "surrender"
RULE = "addition.leaving"
_BESIDE = 1.5  # Squares, which takes in the diagonals: a comrade may be standing in the very doorway.
_FIRST_SEARCH, _LAST_SEARCH = 8, 2**20
_FAR = 1000


def put_at(battle: AnyBattle, unit: Unit, whereabouts: Whereabouts, seers: Audience) -> None:
    """Take a unit off the field, or bring it back. Of one who leaves, only the `seers` ever learn that he has."""
    unit.set_whereabouts(whereabouts)
    battle.seen_leaving.pop(unit.id, None)
    if whereabouts is Whereabouts.LEFT:
        battle.seen_leaving[unit.id] = seers


def depart(table: Table, battle: AnyBattle, unit: Unit, whereabouts: Whereabouts, seers: Audience) -> None:
    put_at(battle, unit, whereabouts, seers)
    table.record(Departed(audience=seers, unit=unit.id, whereabouts=whereabouts))


def surrendering(battle: Battle[U, O], given: dict[str, O]) -> list[U]:
    """Those who put their hands up, in roster order. Their orders are taken out of the `given`."""
    if not (ids := [key for key, order in given.items() if order.action == SURRENDER]):
        return []
    units = [unit for unit in battle.units.values() if unit.id in ids and unit.can_act]
    for unit in units:
        del given[unit.id]
    return units


def way_out(
    land: Survey | None, unit: Unit, order: Order, foes: Sequence[Unit], taken: Container[Point] = ()
) -> Point | None:
    """Where he makes for, if anywhere. `foes` and the `taken` squares are only those that he knows of."""
    if order.to:
        return order.to
    if land:
        return _nearest_edge(land, unit, taken)
    if not foes:
        return None
    # The nearer a foe, the more he counts.
    pulls = [(foe.x - unit.x, foe.y - unit.y, max(1, distance(unit, foe)) ** 2) for foe in foes]
    east, south = sum(x / weight for x, _y, weight in pulls), sum(y / weight for _x, y, weight in pulls)
    if not (length := hypot(east, south)):  # Just between two of them, so he goes off sideways.
        east, south, length = pulls[0][1], -pulls[0][0], hypot(*pulls[0][:2]) or 1
    return away_from(unit, Point(unit.x + east / length, unit.y + south / length), _FAR)


def _nearest_edge(land: Survey, unit: Unit, taken: Container[Point]) -> Point | None:
    """By the way that he would walk. The search widens, since most maps are far larger than that way is long."""
    ground, squares = land.ground, _FIRST_SEARCH
    if is_at_edge(ground, unit):
        return ground.snap(unit)
    while True:
        edge = [each for each in land.reach(unit, squares * ground.square) if is_at_edge(ground, each)]
        if edge or squares == _LAST_SEARCH:
            return min(edge, key=lambda square: square in taken, default=None)
        squares = squares * 2 if squares < ground.width + ground.height else _LAST_SEARCH


def is_at_edge(ground: Ground, where: Located) -> bool:
    column, row = ground.locate(where)
    return column in (0, ground.width - 1) or row in (0, ground.height - 1)


def go_off(
    table: Table, battle: AnyBattle, unit: Unit, order: Order, foes: Sequence[Unit], clear: float, seers: Audience
) -> None:
    """After the move of one who is leaving. On an open plane he is gone once he is `clear` of all the `foes`."""
    if not unit.can_act:
        return
    ground = battle.ground
    is_out = is_at_edge(ground, unit) if ground else all(distance(unit, foe) >= clear for foe in foes)
    if order.to:
        goal, beside = (ground.snap(order.to), _BESIDE * ground.square) if ground else (order.to, _BESIDE)
        is_exit = is_at_edge(ground, goal) if ground else is_out
        is_out = distance(unit, goal) <= beside and (is_exit or gm_agrees(table, unit, RULE, "is_way_out"))
    if is_out:
        depart(table, battle, unit, Whereabouts.LEFT, seers)
    else:
        table.record(Departed(audience=unit.own_side, unit=unit.id, whereabouts=ON_FIELD))


def note_no_way_out(table: Table, battle: AnyBattle, unit: Unit, order: Order, goal: Point | None) -> None:
    if battle.ground and goal is None:
        table.record(objection(unit, order, RULE, "no_way_out"))


def is_leaving(battle: AnyBattle, unit: Unit) -> bool:
    """Whether he set off in an earlier round, and has yet to get away."""
    last = battle.last_orders.get(unit.id)
    return last is not None and last.action == LEAVE


def absence(glossary: Glossary, unit: Unit) -> list[str]:
    """For a unit's condition: the words for one who is off the field."""
    return [] if unit.whereabouts is ON_FIELD else [glossary.term("value", unit.whereabouts)]


def tell_departure(event: Departed) -> Phrase:
    if event.whereabouts is ON_FIELD:
        return Phrase(event.unit, _("is leaving, but is still on the field"))
    return Phrase(event.unit, _("surrenders") if event.whereabouts is Whereabouts.CAPTIVE else _("leaves the field"))
