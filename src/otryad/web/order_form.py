"""The form of one order, which shows only what its action reads."""

from typing import NamedTuple

import msgspec

from otryad.engine.state import Order
from otryad.engine.system import AnySystem
from otryad.engine.values import Form
from otryad.games.bench import Bench
from otryad.web.widgets import Control, controls

USUAL_FIELDS = 4
_EVERY_ORDER = ("action", "dice", "text")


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


def fields_read(system: AnySystem, form: Form, action: str) -> list[str]:
    return [name for name in system.order_fields.get(action, form.fields) if name not in _EVERY_ORDER]


def order_form(bench: Bench, units: list[str], order: Order | None, action: str = "") -> OrderForm:
    """With an `action` other than the order's own, the form as it must be once the GM has picked that one."""
    system = bench.system
    form = Form(system.order, system.glossary, bench.battle)
    actions = [key for group in action_choices(system, form).values() for key in group]
    action = action if action in actions else order.action if order else actions[0]
    names = fields_read(system, form, action)
    filled = [
        name
        for name in form.fields
        if order and name not in _EVERY_ORDER and getattr(order, name) != form.fields[name].default
    ]
    if order and action == order.action:
        names += [name for name in filled if name not in names]
    shown = [_in_words(bench, form, control, order) for control in controls(form, order, only=[*names, "dice"])]
    folded = {name for name in names[USUAL_FIELDS:] if name not in filled}
    return OrderForm(units, order.id if order else "", action, shown, folded, order.text if order else "")


def carried_over(system: AnySystem, form: Form, order: Order, action: str) -> dict[str, object]:
    """What still applies of an order when only its action or its target is corrected."""
    names = form.fields if action == order.action else (*fields_read(system, form, action), *_EVERY_ORDER)
    return {
        name: msgspec.to_builtins(getattr(order, name))
        for name in names
        if getattr(order, name) != form.fields[name].default
    }


def _in_words(bench: Bench, form: Form, control: Control, order: Order | None) -> Control:
    """A destination goes by its landmark or its square."""
    point = getattr(order, control.name, None)
    if control.kind != "point" or control.many or point is None:
        return control
    landmark = next((place.name for place in bench.battle.places if (place.x, place.y) == (point.x, point.y)), None)
    return control._replace(
        value=landmark or (form.show(form.fields[control.name], point) if bench.battle.ground else control.value)
    )
