"""The odds on an order, and the calculator's checks. Both play the battle's own rules."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from msgspec import defstruct, structs
from msgspec.structs import astuple, replace

from otryad.engine.language.events import Acted, Changed
from otryad.engine.language.rolling import ENEMY, throw
from otryad.engine.language.scene import Scene
from otryad.engine.system import Check, Result
from otryad.engine.tables.outlook import Outlook, Prospect, Trial
from otryad.engine.tables.table import Table
from otryad.systems.custom.doctrine import order_of
from otryad.systems.custom.sheet import staged
from otryad.systems.custom.turn import carry_out, playing


def prospects(view: Any, order: Any) -> Iterator[Prospect[Any]]:
    act = view.catalogue.actions.get(order.action)
    if act and order.unit in view.units:
        facts: dict[str, bool | int] = {"hit": False} if act.roll else {}
        facts |= {"out": False, "damage": 0} if act.target in ("foe", "any") else {}
        facts |= {"healed": 0, "hurt": False}
        yield Prospect(facts, [partial(_try, order)], incidental=("healed", "hurt"))


def _try(order: Any, trial: Trial[Any]) -> None:
    target = trial.battle.units.get(order.target)
    was_standing = bool(target and target.can_act)
    carry_out(playing(trial.battle, trial.table), [order])
    changes = trial.recorded(Changed)
    trial.facts.update(
        hit=any(event.passed is not False for event in trial.recorded(Acted)),
        out=was_standing and not target.can_act,
        damage=sum(event.harm for event in changes if event.harm > 0 and event.unit != order.unit),
        healed=-sum(event.harm for event in changes if event.harm < 0),
        hurt=any(event.harm > 0 and event.unit == order.unit for event in changes),
    )


def choices(view: Any, unit: Any, target: Any) -> Iterator[Any]:
    rules = view.catalogue
    for key, act in rules.actions.items():
        if act.target in ("any", "friend" if target.side == unit.side else "foe"):
            yield order_of(view, unit, key, target=target.id)
            for name in (name for name, boost in rules.boosts.items() if rules.ready.laws.covers(boost, key)):
                yield replace(order_of(view, unit, key, target.id), boosts=(name,))


OUTLOOK: Outlook[Any, Any, Any] = Outlook(prospects, choices, own_fields=())


def checks(empty: Any) -> Iterator[tuple[str, Check]]:
    """One for each roll. Its keys are the stats, and whatever else of either sheet it reads."""
    rules = empty.catalogue
    laws, fields = rules.ready.laws, {field.name: field for field in structs.fields(rules.ready.unit)}
    for key, act in (rules.actions | rules.tables).items():
        if not act.roll:
            continue
        texts = [act.roll, act.against, act.beats, act.under, act.hits, act.again, act.second]
        texts += [band.condition for band in act.bands]
        texts += [text for _key, each in laws.modifiers_of(key) for text in (each.when, each.value)]
        read = {name for text in filter(None, texts) for each in laws.formula(text).names for name in laws.reads(each)}
        keys: list[tuple[str, Any, Any]] = [("distance", int, 0)] if "distance" in read else []
        for prefix, whose in (("", ""), (ENEMY, "target.")):
            has_gear = any(whose + name in read for name in (*rules.gear, *rules.properties))
            is_read = not prefix or any(name.startswith(whose) for name in read)
            for name, field in fields.items():
                if (name in rules.stats and is_read) or (name in rules.slots and has_gear):
                    keys.append((prefix + name, field.type, field.default))
                elif whose + name in read:
                    keys.append((prefix + name, field.type | None, None))
        yield key, Check(defstruct("Keys", keys, kw_only=True), partial(_check, empty, key, act), _passed)


def _passed(result: Result) -> object:
    return result["success"]


def _check(empty: Any, key: str, act: Any, table: Table, keys: Any) -> Result:
    stated = {name: value for name, value in structs.asdict(keys).items() if value is not None}
    theirs = {name.removeprefix(ENEMY): value for name, value in stated.items() if name.startswith(ENEMY)}
    actor, other = staged(empty, "actor", stated), staged(empty, "other", theirs | {"x": stated.get("distance", 0)})
    scene = Scene(playing(empty, table), actor, None if getattr(act, "target", "") == "self" else other)
    band, passed = astuple(throw(scene, key, act))
    named = {"outcome": str(band.name)} if band and band.name else {}
    return {"total": scene.facts["total"], "success": passed is not False, **named}
