"""A round of an own system, at each of the three paces."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from otryad.engine.deeds.playing import RULE as DEED_RULE
from otryad.engine.deeds.playing import take_deed
from otryad.engine.language.acting import Attempt, Fault, attempt, is_refused, land, too_far, unfit
from otryad.engine.language.effects import begin_round, end_round, roll_on, settle_choices
from otryad.engine.language.events import Acted
from otryad.engine.language.laws import DEED
from otryad.engine.language.rolling import throw
from otryad.engine.language.scene import Play, Scene
from otryad.engine.language.sections import Throw
from otryad.engine.language.walking import walk
from otryad.engine.mission.leaving import LEAVE, RULE, SURRENDER
from otryad.engine.secrets.audience import EVERYONE, GM_ONLY
from otryad.engine.secrets.knowledge import side_reader
from otryad.engine.state import Source
from otryad.engine.tables.table import Table, objection
from otryad.systems.custom import leaving
from otryad.systems.custom.ground import land_of, seen_by

_ROLL_OFFS = 5
_RULES = {LEAVE: RULE, SURRENDER: RULE, DEED: DEED_RULE}


def playing(battle: Any, table: Table) -> Play:
    return Play(battle.catalogue.ready.laws, battle, table, battle.pending)


def play(table: Table, battle: Any, orders: Iterator[Any]) -> None:
    now, pace = playing(battle, table), battle.catalogue.pace
    given: Iterable[Any] = orders if pace == "feed" else _in_roster_order(battle, orders)
    first = next(iter(given), None) if table.ends_now() else None
    given = chain([first], given) if first else given
    if first or not table.ends_now():  # A feed that is ended before its first move begins no round.
        begin_round(now)
    _settle(now)
    if pace != "feed":  # Hands go up before anyone acts.
        given = list(given)
        carry_out(now, [order for order in given if order.action == SURRENDER])
        given = [order for order in given if order.action != SURRENDER]
    if pace == "together":
        carry_out(now, _decided(table, given, patient=True))
        carry_out(now, list(table.provisos.sprung(last=True)))
    else:
        for order in _in_turn(table, _by_initiative(now, given)) if pace == "initiative" else given:
            carry_out(now, [order])
            _settle(now)
    make_called_checks(now)
    _settle(now)
    if not table.ends_now():
        end_round(now)


def _decided(table: Table, orders: Iterable[Any], *, patient: bool = False) -> list[Any]:
    """No attack here comes with a move, so one on overwatch has nothing to do yet."""
    return [x for order in orders if (x := table.provisos.decide(order, patient=patient)) and not x.overwatch]


def _in_turn(table: Table, orders: Iterable[Any]) -> Iterator[Any]:
    for order in orders:
        yield from _decided(table, [order])
        yield from table.provisos.sprung()
    yield from table.provisos.sprung(last=True)


def make_called_checks(now: Play) -> None:
    for called in now.table.called_checks():
        for unit in now.battle.units_among(called.units) if called.check in now.laws.sections.tables else ():
            roll_on(Scene(now, unit, None, f"call-{called.slot}-{unit.id}"), called.check)


def _settle(now: Play) -> None:
    if now.pending:
        now.table.forget_open_questions()
        settle_choices(now)


def _in_roster_order(battle: Any, orders: Iterable[Any]) -> list[Any]:
    """So that it does not matter who posted first."""
    given = {order.unit: order for order in orders}
    return [given[key] for key in battle.units if key in given]


def _by_initiative(now: Play, orders: Iterable[Any]) -> list[Any]:
    given, units = list(orders), now.battle.units
    if now.battle.catalogue.initiative_once:
        _keep_initiative(now)
        totals = {key: unit.kept_initiative for key, unit in units.items()}
    else:
        totals = {order.unit: (_initiative(now, unit),) for order in given if (unit := units[order.unit]).can_act}
    return sorted(given, key=lambda order: totals.get(order.unit) or (0,), reverse=True)


def _initiative(now: Play, unit: Any) -> int:
    scene = Scene(now, unit)
    throw(scene, "initiative", Throw(name=now.battle.catalogue.name, roll=now.battle.catalogue.initiative))
    return scene.facts["total"]


def _keep_initiative(now: Play) -> None:
    """Newcomers roll. So much hangs on it that a tie is rolled off, and not left to the roster's order."""
    standing = [unit for unit in now.battle.units.values() if unit.can_act]
    rolling = [unit for unit in standing if not unit.kept_initiative]
    has_dice = now.laws.formula(now.battle.catalogue.initiative).has_dice
    for _wave in range(1 + _ROLL_OFFS * has_dice):
        for unit in rolling:
            unit.kept_initiative += (_initiative(now, unit),)
        rolling = [unit for unit in rolling if _is_in_the_open(now.battle, unit)]
        rolls = Counter(unit.kept_initiative for unit in rolling)
        rolling = [unit for unit in rolling if rolls[unit.kept_initiative] > 1]


def _is_in_the_open(battle: Any, unit: Any) -> bool:
    """To roll off against anyone else would betray him."""
    return all(_known(battle, other, unit.id) for other in battle.units.values())


def carry_out(now: Play, orders: Iterable[Any]) -> None:
    """These orders at one moment: first all moves, then all rolls, and only then what comes of them."""
    leavers, deeds, acting = [], [], []
    for order in orders:
        if not (scene := _begin(now, order)):
            continue
        if order.action == LEAVE:
            leavers.append(scene)
        elif order.action == DEED:
            deeds.append(order)
        else:
            acting.append(scene)
    attempts = list(filter(None, map(_attempt, acting)))
    for order in deeds:
        take_deed(now, order)
    for made in attempts:
        land(made)
    if leavers:
        leaving.go_off(leavers)


def hindrance(now: Play, unit: Any) -> Fault | None:
    for key, status in now.laws.sections.statuses.items():
        if status.stops and getattr(unit, key):
            return "stopped", {"status": key}
    return None if unit.can_act else ("is_out", {})


def _known(battle: Any, unit: Any, key: str | None) -> Any:
    other = battle.units.get(key)
    seen = seen_by(battle, other) if other else GM_ONLY
    return other if seen is EVERYONE or side_reader(unit.side, npc=not unit.player).may_read(seen) else None


def _lacking(scene: Scene, order: Any, rule: str, code: str) -> None:
    if order.source is Source.PERSON:
        scene.play.table.record(objection(scene.unit, order, rule, code))


def _begin(now: Play, order: Any) -> Scene | None:
    """Moves the unit, and returns the scene of an action that is still to be rolled."""
    battle = now.battle
    if (unit := battle.units.get(order.unit)) is None:
        return None
    scene = Scene(now, unit, None, order.id if battle.catalogue.pace == "feed" else "", order)
    act, rule = now.laws.sections.actions.get(order.action), f"actions.{order.action}"
    if is_refused(scene, order, _RULES.get(order.action, rule), hindrance(now, unit)):
        return None
    unit.hidden &= not order.comes_out
    if order.action == SURRENDER:
        leaving.surrender(now.table, battle, unit)
        return None
    if order.action == LEAVE:
        leaving.make_off(scene, order)
        return scene
    if order.action == "move" or (order.action == DEED and (order.to or order.towards)):
        _move(scene, order)
    if order.action in ("move", DEED):
        return scene if order.action == DEED else None
    if act is None:
        now.table.record(Acted(audience=seen_by(battle, unit), unit=unit.id, action=order.action))
        return None
    return _approach(scene, order, act, rule)


def _approach(scene: Scene, order: Any, act: Any, rule: str) -> Scene | None:
    battle, unit = scene.battle, scene.unit
    if act.target != "self":
        scene.target = _known(battle, unit, order.target) if order.target or act.target == "foe" else unit
        if scene.target is None:
            _lacking(scene, order, rule, "no_target")
            return None
    if is_refused(scene, order, rule, unfit(scene, act)):
        return None
    if act.approach and too_far(scene, act):
        walk(scene, unit, scene.target, max(0, scene.value(battle.catalogue.speed)), scene.value(act.range))
    return scene


def _move(scene: Scene, order: Any) -> None:
    other = _known(scene.battle, scene.unit, order.towards or order.target)
    if goal := order.to or other:
        walk(scene, scene.unit, goal, max(0, scene.value(scene.battle.catalogue.speed)), 0 if order.to else 1)
    else:
        _lacking(scene, order, "actions.move", "no_way")


def out_of_reach(scene: Scene, act: Any) -> Fault | None:
    land = land_of(scene.battle) if act.range and scene.target else None
    return ("no_sight", {}) if land and not land.sees(scene.unit, scene.target) else too_far(scene, act)


def _attempt(scene: Scene) -> Attempt | None:
    order: Any = scene.order
    act = scene.laws.sections.actions[order.action]
    if is_refused(scene, order, f"actions.{order.action}", out_of_reach(scene, act)):
        return None
    if scene.target and scene.target.side != scene.unit.side:
        scene.unit.hidden = False
    return attempt(scene, order.action, getattr(order, "boosts", ()))
