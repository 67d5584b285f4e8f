"""Drawing a player's screen. His link and the GM's «View as» both come through here."""

from collections.abc import Mapping

from otryad.engine.state import Unit, WhenAway
from otryad.engine.values import Form
from otryad.games import players
from otryad.games.players import Viewpoint
from otryad.games.screens import Screen
from otryad.text import translator
from otryad.web.order_form import OrderForm, action_choices, order_form
from otryad.web.visit import Reply, Visit

_ = translator(__name__)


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
        actions=own_actions(point) if point else {},
        most=players.MAX_ORDER,
        stand_ins={
            WhenAway.REPEAT: _("Repeat my last order"),
            WhenAway.KEEP_DOWN: _("Keep my head down"),
            WhenAway.DOCTRINE: _("Let the doctrine play me"),
        },
    )


def own_actions(point: Viewpoint) -> dict[str, dict[str, str]]:
    system, allowed = point.system, players.actions(point.system)
    groups = action_choices(system, Form(system.order, system.glossary, point.battle))
    own = {heading: {key: group[key] for key in group if key in allowed} for heading, group in groups.items()}
    return {heading: group for heading, group in own.items() if group}


def own_editor(point: Viewpoint, actor: Unit, sent: Mapping[str, object]) -> OrderForm:
    """The GM's order form, on the player's view and without what is not his to state."""
    editor = order_form(point, [actor.id], None, sent)
    allowed = players.own_fields(point.system, editor.action)
    return editor._replace(
        controls=[control for control in editor.controls if control.name in allowed],
        folded=editor.folded.intersection(allowed),
    )
