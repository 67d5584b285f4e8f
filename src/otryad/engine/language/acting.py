"""An order for one of the GM's own actions: whether it is allowed, its roll, and what follows."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from otryad.engine.language.effects import can_pay, follow, pay
from otryad.engine.language.events import Acted
from otryad.engine.language.rolling import Outcome, throw
from otryad.engine.language.scene import Scene
from otryad.engine.language.sections import Act
from otryad.engine.state import ON_FIELD, Order, Source
from otryad.engine.tables.table import objection, stopped

Fault = tuple[str, dict[str, Any]]
"""A message's code, and its details."""


class Attempt(Struct, frozen=True):
    """An action that has been paid for and rolled, but has not yet taken effect."""

    scene: Scene
    key: str
    outcome: Outcome


def unfit(scene: Scene, act: Act) -> Fault | None:
    """What speaks against an action wherever its target stands."""
    unit, target = scene.unit, scene.target
    if target and act.target in ("foe", "friend") and (target.side == unit.side) != (act.target == "friend"):
        return "wrong_side", {}
    if target and (target.whereabouts is not ON_FIELD or (act.target == "foe" and not target.can_act)):
        return "target_down", {}
    if not scene.holds(act.when):
        return "not_now", {}
    if act.cost and (short := can_pay(scene, act.cost)):
        return "cannot_pay", {"track": f"tracks.{short}"}
    return None


def too_far(scene: Scene, act: Act) -> Fault | None:
    if scene.target and act.range and (length := scene.distance()) > (reach := scene.value(act.range)):
        return "too_far", {"distance": length, "reach": reach}
    return None


def is_refused(scene: Scene, order: Order, rule: str, fault: Fault | None) -> bool:
    """Only an order that a person gave is worth a warning, and the GM may let it stand."""
    if fault is None:
        return False
    if not fault[1] or order.source is not Source.PERSON:
        return stopped(scene.play.table, scene.unit, order, rule, fault[0])
    return not scene.play.table.permits(objection(scene.unit, order, rule, fault[0], **fault[1]))


def attempt(scene: Scene, key: str, boosts: Sequence[str] = ()) -> Attempt:
    """A boost that is not for this roll, or that he cannot pay for, is left out with a warning."""
    sections, taken = scene.laws.sections, []
    pay(scene, sections.actions[key].cost)
    for name in [name for name in dict.fromkeys(boosts) if name in sections.boosts] if boosts else ():
        boost = sections.boosts[name]
        is_sound = scene.laws.covers(boost, key) and scene.holds(boost.when) and not can_pay(scene, boost.cost)
        fault: Fault | None = None if is_sound else ("no_boost", {"boost": f"boosts.{name}"})
        if not (scene.order and is_refused(scene, scene.order, f"boosts.{name}", fault)):
            pay(scene, boost.cost)
            taken.append(name)
    return Attempt(scene, key, throw(scene, key, sections.actions[key], taken, slot=scene.origin))


def land(made: Attempt) -> None:
    scene, key, outcome = made.scene, made.key, made.outcome
    if (table := scene.play.table).is_read:
        unit, target = scene.unit.id, scene.target and scene.target.id
        band = outcome.band.name if outcome.band else None
        table.record(
            Acted(audience=scene.seen(), unit=unit, action=key, target=target, band=band, passed=outcome.passed)
        )
    follow(scene, key, scene.laws.sections.actions[key], outcome)
