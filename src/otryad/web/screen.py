"""Drawing a player's screen. His link and the GM's «View as» both come through here."""

import re
from collections.abc import Mapping

from otryad.engine.forms import fields_of
from otryad.engine.state import Order, Unit, WhenAway
from otryad.engine.values import Form
from otryad.games import player_orders
from otryad.games.players import Viewpoint
from otryad.games.screens import Given, Screen
from otryad.text import translator
from otryad.web.order_form import OrderForm, action_choices, order_form
from otryad.web.visit import Reply, Visit

_ = translator(__name__)
_NUMBER = re.compile(r"[−+]?\d+([.,]\d+)?")


def show_screen(visit: Visit, screen: Screen, base: str, *, weighed: bool = True, back: str = "") -> Reply:
    """`base` is the screen's own address. With a way `back`, it is the GM who looks, and nothing can be sent."""
    point = screen.point
    able = [unit for unit in point.own if unit.can_act or screen.system.feed] if point and not screen.closed else []
    return visit.render(
        "play.html",
        screen=screen,
        base=base,
        back=back,
        able=able,
        receipts=screen.receipts(weighed=weighed),
        as_given=lambda given: _as_given(point, given) if point else {},
        is_number=_NUMBER.fullmatch,
        actions=own_actions(point) if point else {},
        most=player_orders.MAX_ORDER,
        stand_ins=_stand_ins(feed=screen.system.feed),
    )


def _stand_ins(*, feed: bool) -> dict[WhenAway, str]:
    """A feed has no stand-ins, as nobody waits there; the choice only tells the GM what he may do."""
    if feed:
        return {WhenAway.KEEP_DOWN: _("Make no moves for me"), WhenAway.DOCTRINE: _("The GM may move for me")}
    return {
        WhenAway.REPEAT: _("Repeat my last order"),
        WhenAway.KEEP_DOWN: _("Keep my head down"),
        WhenAway.DOCTRINE: _("Let the doctrine play me"),
    }


def own_actions(point: Viewpoint) -> dict[str, dict[str, str]]:
    system, allowed = point.system, player_orders.actions(point.system)
    groups = action_choices(system, Form(system.order, system.glossary, point.battle))
    own = {heading: {key: group[key] for key in group if key in allowed} for heading, group in groups.items()}
    return {heading: group for heading, group in own.items() if group}


def own_editor(point: Viewpoint, actor: Unit, sent: Mapping[str, object]) -> OrderForm:
    """The GM's order form, on the player's view and without what is not his to state."""
    editor = order_form(point, [actor.id], None, sent)
    allowed = player_orders.own_fields(point.system, editor.action)
    return editor._replace(
        controls=[control for control in editor.controls if control.name in allowed],
        folded=editor.folded.intersection(allowed).difference(name for name in sent if sent[name] != "no"),
    )


def as_filled(point: Viewpoint, order: Order) -> dict[str, list[str]]:
    """What the form's fields hold when they state this order."""
    fields, allowed = fields_of(type(order)), player_orders.own_fields(point.system, order.action)
    filled = {"action": [order.action]}
    for control in order_form(point, [order.unit], order).controls:
        if control.name in allowed and getattr(order, control.name) != fields[control.name].default:
            value = ["yes"] * control.value if control.kind == "flag" else control.value
            filled[control.name] = value if isinstance(value, list) else [value]
    return filled


def _as_given(point: Viewpoint, given: Given) -> dict[str, list[str]]:
    words = {"_unit": [given.order.unit], "_how": ["form" if given.by_form else "words"], "text": [given.order.text]}
    return words | (as_filled(point, given.order) if given.by_form else {})
