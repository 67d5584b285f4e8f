"""The hangar's other rooms: pilots with their links, and the stock."""

from collections import Counter

from litestar.exceptions import NotFoundException

from otryad.engine.values import Form, find_unit
from otryad.games import rostering, squad
from otryad.games.posts import known_battle
from otryad.store.journal import StaleError
from otryad.text import InputError, translator
from otryad.web.visit import Reply, Visit, action, page
from otryad.web.widgets import controls, stated

_ = translator(__name__)
STORY = ("past", "present", "future", "partner", "bond", "partner_story")


@page("/games/{game:str}/sheets/pilots")
def pilots(visit: Visit) -> Reply:
    kept = _records(visit)
    form = Form(kept.system.unit, kept.system.glossary, kept.start)
    players = [unit for unit in kept.now.units.values() if unit.player]
    sides = {unit.side for unit in players}
    return visit.render_tab(
        "sheets",
        "pilots.html",
        battle=kept.now,
        pilots=players,
        squad=[unit for unit in kept.now.units.values() if unit.side in sides and not unit.dead],
        names=kept.now.camp.absent | {unit.id: unit.name for unit in kept.now.units.values()},
        stories={
            unit.id: (controls(form, unit, only=STORY), rostering.stamp(unit))
            for unit in kept.start.units.values()
            if unit.player
        },
    )


@page("/games/{game:str}/sheets/stock")
def stock(visit: Visit) -> Reply:
    kept = _records(visit)
    camp, form = kept.now.camp, Form(kept.system.order, kept.system.glossary, kept.now)
    living = [unit for unit in kept.now.units.values() if unit.player and not unit.dead]
    return visit.render_tab(
        "sheets",
        "stock.html",
        battle=kept.now,
        piles={"stock": Counter(camp.stock), "salvage": Counter(camp.salvage)},
        names=camp.absent | {unit.id: unit.name for unit in kept.now.units.values()},
        pilots={unit.id: unit.name for unit in living},
        keepers={unit.side: unit.id for unit in living},  # A move names a side's stock by any of its pilots.
        fields={control.name: control for control in controls(form, only=("mount", "plating", "quantity"))},
    )


@action("/games/{game:str}/sheets/move")
def move(visit: Visit) -> Reply:
    """It goes into the feed like any other, so the players hear of it and the GM can take it back.

    A change of a link says what it has `seen` there.
    """
    kept = _records(visit)
    fields = stated(Form(kept.system.order, kept.system.glossary, kept.now), visit) | {"action": visit.text("_action")}
    if "_goods" in visit.fields:
        kind, _colon, key = visit.text("_goods").partition(":")
        if not key:
            raise InputError(_("Choose an item or a frame."), field="_goods")
        fields["part" if kind == "frames" else "gear"] = key
    if "seen" in visit.fields:
        pilot, other = (find_unit(kept.now, visit.text(name)) for name in ("_unit", "target"))
        if pilot.link_to(other) != visit.integer("seen"):
            raise StaleError(_("Someone has changed this since you opened it."))
    objections = squad.make_move(visit.store, visit.game, visit.text("_unit"), fields)
    if objections:
        objections.append(_("The move is in the feed, where you can allow it or take it back."))
    notice = "" if objections else _("Added to the feed.")
    return visit.done(visit.came_from("sheets"), notice, warnings=objections)


def _records(visit: Visit) -> squad.Records:
    if known_battle(visit.store, visit.game)[0].id != "wanzer":
        raise NotFoundException
    return squad.records(visit.store, visit.game)


ROUTES = [pilots, stock, move]
