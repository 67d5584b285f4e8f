"""The form of one order, which shows only what its action reads."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple, Protocol

import msgspec

from otryad.engine.state import AnyBattle, Order, Unit
from otryad.engine.system import AnySystem
from otryad.engine.values import Form
from otryad.text import InputError, translator
from otryad.web.widgets import Control, controls

_ = translator(__name__)
USUAL_FIELDS = 4
_EVERY_ORDER = ("action", "dice", "text")


class Stage(Protocol):
    """Where an order is given: the GM's bench, or a player's view."""

    @property
    def system(self) -> AnySystem: ...

    @property
    def battle(self) -> AnyBattle: ...


class OrderForm(NamedTuple):
    """`entry` is the order being corrected, if any. `folded` are the controls that show only on request."""

    units: list[str]
    entry: str
    action: str
    controls: list[Control]
    folded: set[str]
    text: str


def action_choices(system: AnySystem, form: Form) -> dict[str, dict[str, str]]:
    """The actions under their headings. Those that no heading claims come first, without one."""
    actions = {key: str(words or key) for key, words in form.choices(form.fields["action"]).items()}
    groups = {
        system.glossary.term("label", label): {key: actions.pop(key) for key in keys if key in actions}
        for label, keys in system.action_groups.items()
    }
    return {heading: group for heading, group in ({"": actions} | groups).items() if group}


def is_gms_move(system: AnySystem, action: str) -> bool:
    return action in system.action_groups.get("gm_moves", ())


def fields_read(system: AnySystem, form: Form, action: str) -> list[str]:
    return [name for name in system.order_fields.get(action, form.fields) if name not in _EVERY_ORDER]


def order_form(
    bench: Stage, units: list[str], order: Order | None, sent: Mapping[str, object] | None = None
) -> OrderForm:
    """With what was `sent` from the form so far, the form as it must be for that action."""
    system = bench.system
    form = Form(system.order, system.glossary, bench.battle)
    groups = list(action_choices(system, form).values())
    actions = [key for group in groups for key in group]
    # A feed goes on after the battle, and its last group of moves is for then.
    usual = next(iter(groups[-1 if bench.battle.over else 0]))
    action = str((sent or {}).get("action"))
    action = action if action in actions else order.action if order else usual
    names = fields_read(system, form, action)
    filled = [
        name
        for name in form.fields
        if order and name not in _EVERY_ORDER and getattr(order, name) != form.fields[name].default
    ]
    if order and action == order.action:
        names += [name for name in filled if name not in names]
    dice = [] if is_gms_move(system, action) and not (order and order.dice) else ["dice"]
    shown = [_in_words(bench, form, control, order) for control in controls(form, order, only=[*names, *dice])]
    folded = {name for name in names[USUAL_FIELDS:] if name not in filled}
    if units and (actor := bench.battle.units.get(units[0])):
        shown = [_for_unit(bench, form, control, actor, action) for control in shown]
    offers = _offers(bench, form, units, order, action, sent or {})
    shown = [
        _offered(control, offers[control.name]) if control.name in offers and control.many else control
        for control in shown
    ]
    folded = folded - {name for name, values in offers.items() if values}
    shown = [control for control in shown if control.kind != "ticks" or control.options]
    return OrderForm(units, order.id if order else "", action, shown, folded, order.text if order else "")


def carried_over(system: AnySystem, form: Form, order: Order, action: str) -> dict[str, object]:
    """What still applies of an order when only its action or its target is corrected."""
    names = form.fields if action == order.action else (*fields_read(system, form, action), *_EVERY_ORDER)
    return {
        name: msgspec.to_builtins(getattr(order, name))
        for name in names
        if getattr(order, name) != form.fields[name].default
    }


def targets(battle: AnyBattle, actor: Unit) -> dict[str, str]:
    """Every unit, the likelier targets first: enemies who still fight, then friends."""
    units = sorted(battle.units.values(), key=lambda unit: (not unit.can_act, unit.side == actor.side, unit is actor))
    return {unit.id: unit.name if unit.can_act else _("{name} (out)", name=unit.name) for unit in units}


def own_words(stage: Stage, order: Order) -> Mapping[str, str]:
    """What the rules call an order's values, by field: a weapon's own name in place of «right hand»."""
    outlook = stage.system.outlook
    return outlook.names(stage.battle, order) if outlook and order.unit in stage.battle.units else {}


def _for_unit(stage: Stage, form: Form, control: Control, actor: Unit, action: str) -> Control:
    if form.fields[control.name].source == "units":
        return control._replace(options=targets(stage.battle, actor))
    if control.name != "weapon" or control.many:
        return control
    named = {
        key: own_words(
            stage, stage.system.order(id="new", unit=actor.id, **form.read_all({"action": action, "weapon": key}))
        )
        for key in control.options
    }
    options = {key: named[key].get("weapon", words) for key, words in control.options.items()}
    return control._replace(options=options, placeholder=_("usual"))


def _offers(
    bench: Stage, form: Form, units: list[str], order: Order | None, action: str, sent: Mapping[str, object]
) -> Mapping[str, Sequence[str]]:
    """What the rules say would be of use to the order as it stands, such as the skills that apply."""
    if len(units) != 1 or units[0] not in bench.battle.units:
        return {}
    values = carried_over(bench.system, form, order, action) if order and not sent else {}
    read = {}
    for name, raw in {**values, **sent, "action": action}.items():
        with suppress(InputError):  # Half-typed fields say nothing yet.
            read[name] = form.read(form.fields[name], raw)
    return bench.system.offers(bench.battle, bench.system.order(id=order.id if order else "new", unit=units[0], **read))


def _offered(control: Control, offered: Sequence[str]) -> Control:
    """Ticks for what applies, and for whatever the order already has."""
    return control._replace(
        kind="ticks", options={key: control.options.get(key, key) for key in (*offered, *control.value)}
    )


def _in_words(bench: Stage, form: Form, control: Control, order: Order | None) -> Control:
    """A destination goes by its landmark or its square."""
    point = getattr(order, control.name, None)
    if control.kind == "point" and bench.battle.ground:
        control = control._replace(placeholder="D7")
    if control.kind != "point" or control.many or point is None:
        return control
    landmark = next((place.name for place in bench.battle.places if (place.x, place.y) == (point.x, point.y)), None)
    return control._replace(
        value=landmark or (form.show(form.fields[control.name], point) if bench.battle.ground else control.value)
    )
