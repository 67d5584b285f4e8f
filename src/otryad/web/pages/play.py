"""What a personal link opens: the player's screen, and the builder of his sheet."""

import msgspec
from litestar import Response

from otryad.engine.forms import fields_of
from otryad.engine.state import Order
from otryad.engine.values import Form
from otryad.games import links, player_orders, recruits, screens
from otryad.games.odds import order_odds
from otryad.games.player_orders import Heard
from otryad.games.players import Viewpoint
from otryad.games.recruits import Workshop
from otryad.games.screens import Saying
from otryad.games.sheets import try_sheet
from otryad.report.picture.files import MEDIA_TYPES
from otryad.text import InputError, translator
from otryad.web.builders import LAYOUTS, builder, sheet_fields
from otryad.web.guards import has_key
from otryad.web.linked import Guest, by_link
from otryad.web.order_form import OrderForm
from otryad.web.screen import as_filled, own_editor, show_screen
from otryad.web.visit import Reply
from otryad.web.widgets import controls, stated

_ = translator(__name__)
IDENTITY = ("name", "gender")
PLAIN_SHEET = ("weapon", "sidearm", "melee_weapon", "armour")
"""What a player picks besides his stats, in a system that has no builder of its own."""


@by_link("GET")
def show(guest: Guest) -> Reply:
    screen = screens.screen(guest.store, guest.token, guest.integer("round"))
    if not has_key(guest.request, guest.request.app.state.settings):
        links.mark_seen(guest.store, guest.link)
    return show_screen(guest, screen, guest.base, weighed=guest.allowance.affords_odds)


@by_link("GET", "/map")
def picture(guest: Guest) -> Reply:
    return Response(screens.screen_map(guest.store, guest.link, guest.integer("round")), media_type=MEDIA_TYPES["svg"])


@by_link("POST", "/order")
def order(guest: Guest) -> Reply:
    fields = _order_fields(guest, screens.viewpoint(guest.store, guest.token)) if _by_form(guest) else None
    taken = screens.send_order(
        guest.store,
        guest.token,
        Saying(guest.text("_unit"), guest.text("text"), fields),
        for_round=guest.integer("_round"),
        after=guest.integer("_after") or 0,
    )
    return guest.done(f"{guest.base}#order", _("Received: {order}.", order="; ".join(taken)))


@by_link("POST", "/withdraw")
def withdraw(guest: Guest) -> Reply:
    screens.withdraw(guest.store, guest.token, guest.text("entry"), for_round=guest.integer("_round"))
    return guest.done(f"{guest.base}#order", _("Withdrawn."))


@by_link("POST", "/weigh")
def weigh(guest: Guest) -> Reply:
    """How the order would be taken, and its odds, redrawn as it is filled in."""
    point = screens.viewpoint(guest.store, guest.token)
    actor = point.actor(guest.text("_unit"))
    editor, heard, weighing, problem = OrderForm([], "", "", [], set(), ""), Heard(None), None, ""
    try:
        if _by_form(guest):
            sent = _order_fields(guest, point)
            editor = own_editor(point, actor, sent)
            heard = Heard(player_orders.order_from_form(point, actor, sent, ""))
        elif guest.text("text").strip():
            heard = screens.try_words(guest.store, guest.token, actor.id, guest.text("text"))
        if heard.order and not guest.allowance.affords_odds:
            problem = _("The odds are resting for a minute. You can still send the order.")
        elif heard.order:
            compare = _by_form(guest) and not point.system.feed
            weighing = order_odds(
                guest.store, guest.link.game, actor.id, _stated_in(heard.order), as_unit=actor.id, choices=compare
            )
    except InputError as error:
        problem = str(error).removeprefix(f"{error.field}: ")
    guess = None if _by_form(guest) else heard.order
    return guest.render(
        "play_order.html",
        editor=editor,
        weighing=weighing,
        problem=problem,
        guess=guess,
        filled=guess and as_filled(point, guess),
        picked=heard.picked,
    )


@by_link("POST", "/pick")
def pick(guest: Guest) -> Reply:
    words = screens.pick(guest.store, guest.token, guest.text("choice"), guest.texts("picks"))
    return guest.done(guest.base, _("Received: {order}.", order="; ".join(words) or "—"))


@by_link("POST", "/away")
def away(guest: Guest) -> Reply:
    screens.choose_when_away(guest.store, guest.token, guest.text("when_away"))
    return guest.done(guest.base, _("Noted."))


@by_link("GET", "/sheet")
def sheet(guest: Guest) -> Reply:
    shop = recruits.workshop(guest.store, guest.token, guest.text("unit"))
    return guest.render("play_sheet.html", base=guest.base, game_name=guest.link.game, **_building(shop, {}))


@by_link("POST", "/sheet/try")
def try_out(guest: Guest) -> Reply:
    shop = recruits.workshop(guest.store, guest.token, guest.text("_unit"))
    return guest.render("play_builder.html", **_building(shop, _sheet_fields(guest, shop)))


@by_link("POST", "/sheet/send")
def submit(guest: Guest) -> Reply:
    shop = recruits.workshop(guest.store, guest.token, guest.text("_unit"))
    identity = {} if shop.unit else {name: guest.text(name) for name in IDENTITY if name in guest.fields}
    recruits.submit(guest.store, guest.token, shop.unit or "", identity | _sheet_fields(guest, shop))
    return guest.done(guest.base, _("The sheet has gone to the GM."))


def _by_form(guest: Guest) -> bool:
    return guest.text("_how") == "form"


def _order_fields(guest: Guest, point: Viewpoint) -> dict[str, object]:
    sent = stated(Form(point.system.order, point.system.glossary, point.battle), guest)
    allowed = ("action", *player_orders.own_fields(point.system, guest.text("action")))
    return {name: value for name, value in sent.items() if name in allowed and value not in ("", [])}


def _stated_in(order: Order) -> dict[str, object]:
    fields = fields_of(type(order)).values()
    return {
        field.id: msgspec.to_builtins(value)
        for field in fields
        if field.id != "text" and (value := getattr(order, field.id)) != field.default
    }


def _plain_fields(form: Form) -> list[str]:
    return [field.id for field in form.fields.values() if field.role == "stat" or field.id in PLAIN_SHEET]


def _sheet_fields(guest: Guest, shop: Workshop) -> dict[str, object]:
    if shop.system.id in LAYOUTS:
        return sheet_fields(shop.system, shop.battle, guest)
    form = Form(shop.system.unit, shop.system.glossary, shop.battle)
    return {name: value for name, value in stated(form, guest).items() if name in _plain_fields(form)}


def _building(shop: Workshop, sent: dict[str, object]) -> dict[str, object]:
    system, view, unit, application = shop
    earlier = application.fields if application else {}
    try:
        opened = try_sheet(system, view, unit, earlier)
    except InputError:  # The catalogue has changed under it.
        earlier, opened = {}, try_sheet(system, view, unit, {})
    form = Form(system.unit, system.glossary, view)
    parts: dict[str, object] = {"shop": shop, "identity": [] if unit else controls(form, earlier, only=IDENTITY)}
    if system.id in LAYOUTS:
        return parts | {"builder": builder(system, view, unit, sent, opened_with=earlier)}
    review = try_sheet(system, view, unit, sent).review if sent else opened.review
    plain = controls(form, opened.unit, only=_plain_fields(form))
    return parts | {"builder": None, "plain": plain, "review": review, "label": form.label}


OPEN_ROUTES = [show, picture, order, withdraw, weigh, pick, away, sheet, try_out, submit]
