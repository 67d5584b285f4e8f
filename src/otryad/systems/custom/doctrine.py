"""What a character does when nobody says: the legal action with the best expected effect."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import structs

from otryad.engine.hunting import comes_out, lies_in_wait, place_to_search
from otryad.engine.language.acting import attempt, land, unfit
from otryad.engine.language.events import Changed, Marked
from otryad.engine.language.scene import Play, Scene
from otryad.engine.plain import best_orders
from otryad.engine.round.events import Event
from otryad.engine.tables.forecast import ForecastTable, QuickDice
from otryad.field.plane import Point
from otryad.systems.custom.ground import land_of
from otryad.systems.custom.sheet import share_left, staged
from otryad.systems.custom.turn import out_of_reach, playing

TRIALS = 24
BADLY_HURT = 0.4
STRIDE = 6
"""Squares a round, by which a search is timed. Speeds differ, and all sides must keep the same time."""
_REMEMBERED = 10_000


def order_of(
    view: Any, unit: Any, action: str, target: str | None = None, *, to: Point | None = None, towards: str | None = None
) -> Any:
    key = f"{unit.id}-{view.round}" if view.catalogue.pace == "feed" else unit.id
    return view.catalogue.ready.order(id=key, unit=unit.id, action=action, target=target, to=to, towards=towards)


def orders(view: Any, units: Sequence[Any]) -> Iterator[Any]:
    now, actions = Play(view.catalogue.ready.laws, view), view.catalogue.actions
    hurt: list[Any] = []
    if units and view.catalogue.may_heal:
        for unit in view.units.values():
            is_own = unit.side == units[0].side and not (unit.out or unit.hidden or unit.assumed)
            if is_own and (share := share_left(Scene(now, unit))) is not None and share <= BADLY_HURT:
                hurt.append(unit)

    def options(unit: Any, foe: Any) -> Iterator[tuple[float, Any]]:
        for key, act in actions.items() if hurt else view.catalogue.attacks:
            hostile = [foe] if foe and act.target in ("foe", "any") else []
            needy = [] if act.target == "foe" else [x for x in hurt if x is unit or act.target != "self"]
            for target in hostile + needy[:1]:
                scene = Scene(now, unit, None if act.target == "self" else target)
                if not unfit(scene, act) and _can_reach(scene, act) and (worth := _worth(view, key, unit, target)) > 0:
                    yield worth, order_of(view, unit, key, scene.target and target.id)

    def close_in(unit: Any, foe: Any) -> Any:
        fog = land_of(view) if view.catalogue.fog else None
        if lies_in_wait(view, unit) or not (foe or fog):
            order = order_of(view, unit, "wait")
        elif fog and not foe:
            order = order_of(view, unit, "move", to=place_to_search(view, fog, STRIDE * fog.ground.square))
        else:
            order = order_of(view, unit, "move", towards=foe.id)
        order.comes_out = comes_out(unit)
        return order

    return best_orders(view, units, options, close_in)


def go_to(view: Any, unit: Any, goal: Point | None, planned: Any) -> Any:
    if goal:
        return order_of(view, unit, "move", to=goal)
    act, target = view.catalogue.actions.get(planned.action), view.units.get(planned.target)
    would_approach = act and target and out_of_reach(Scene(Play(view.catalogue.ready.laws, view), unit, target), act)
    return order_of(view, unit, "wait") if planned.action == "move" or would_approach else planned


def _can_reach(scene: Scene, act: Any) -> bool:
    if not out_of_reach(scene, act):
        return True
    return bool(act.approach) and scene.distance() <= scene.value(act.range) + scene.value(scene.battle.catalogue.speed)


class _Trial(ForecastTable):
    is_read = True

    def __init__(self) -> None:
        super().__init__(QuickDice(0, 0), lambda question: question.options[: question.most])
        self.worth = {"actor": 0.0, "other": 0.0}

    def record(self, event: Event) -> None:
        if isinstance(event, Changed | Marked):
            self.worth[event.unit or ""] += event.harm if isinstance(event, Changed) else event.on / 2


def _worth(view: Any, key: str, unit: Any, target: Any) -> float:
    """Tried on stand-ins with the same stats and gear, so that it depends on nothing else and can be remembered."""
    rules, is_foe = view.catalogue, target.side != unit.side
    asked, worths = (key, is_foe, rules.read_build(unit), rules.read_build(target)), rules.ready.worths
    if (worth := worths.get(asked)) is not None:
        return float(worth)
    stage, table = type(view)(conditions=view.conditions, switches=view.switches, catalogue=rules), _Trial()
    actor, other = (
        staged(stage, name, {field: getattr(each, field) for field in (*rules.stats, *rules.slots)})
        for name, each in (("actor", unit), ("other", target))
    )
    is_alone = rules.actions[key].target == "self"
    for name, track in rules.tracks.items() if not is_foe else ():
        patient = actor if is_alone else other
        setattr(
            patient, name, {"health": track.min + 1, "wounds": track.min + 1}.get(track.kind, getattr(patient, name))
        )
    for _trial in range(TRIALS):
        stage.units = {each.id: structs.replace(each) for each in (actor, other)}
        land(
            attempt(Scene(playing(stage, table), stage.units["actor"], None if is_alone else stage.units["other"]), key)
        )
    dealt, taken = table.worth["other"] / TRIALS, table.worth["actor"] / TRIALS
    if len(worths) > _REMEMBERED:
        worths.clear()
    # An attack that seems to do nothing still beats standing about.
    worths[asked] = worth = max(0.001, dealt - taken / 2) if is_foe else -dealt - taken
    return float(worth)


def keep_down(order: Any) -> Any:
    return lambda unit: order.of(unit, "wait")


def repeat(view: Any, unit: Any, last: Any) -> Any:
    """Never with a boost, nor at any other cost: only the player may spend what is his."""
    act, target = view.catalogue.actions.get(last.action), view.units.get(last.target)
    if act and not act.cost and act.target == "foe" and target and target.can_act:
        return order_of(view, unit, last.action, target=target.id)
    return None
