"""The draft: rolling it, amending it and answering its questions."""

from otryad.games import drafts
from otryad.games.bench import bench
from otryad.text import translator
from otryad.web.rounds import show_draft
from otryad.web.rulings import read_amendment, unit_fields
from otryad.web.visit import Reply, Tab, Visit, action, page

_ = translator(__name__)


@page("/games/{game:str}/draft")
def show(visit: Visit) -> Reply:
    return show_draft(visit)


@action("/games/{game:str}/draft/roll")
def roll(visit: Visit) -> Reply:
    drafts.resolve_draft(visit.store, visit.game)
    return visit.done(visit.url("post" if visit.text("then") == "post" else "draft"))


@action("/games/{game:str}/draft/amend")
def amend(visit: Visit) -> Reply:
    before = bench(visit.store, visit.game)
    drafts.amend(visit.store, visit.game, [read_amendment(visit, before)])
    return show_draft(visit, before)


@action("/games/{game:str}/draft/value")
def present_value(visit: Visit) -> Reply:
    """The field for a unit's new value, holding the one that it has now."""
    unit = visit.text("unit")
    control = unit_fields(bench(visit.store, visit.game), unit).get(visit.text("field"))
    return visit.render("unit_value.html", unit=unit, control=control)


@action("/games/{game:str}/draft/retract")
def retract(visit: Visit) -> Reply:
    before = bench(visit.store, visit.game)
    drafts.retract(visit.store, visit.game, visit.text("amendment"))
    return show_draft(visit, before)


@action("/games/{game:str}/draft/answer")
def answer(visit: Visit) -> Reply:
    before = bench(visit.store, visit.game)
    drafts.answer(visit.store, visit.game, visit.text("question"), visit.texts("picks"), seen=visit.integer("seen"))
    return show_draft(visit, before)


ROUTES = [show, roll, amend, present_value, retract, answer]
TABS = [Tab("draft", lambda: _("Draft"), 40, lambda game: not game.system.feed)]
