"""A game's battles so far, what has lasted from them, and the next one."""

from otryad.games import campaigns
from otryad.games.lifecycle import sample_titles
from otryad.games.posts import known_battle
from otryad.text import translator
from otryad.web.setups import read_setup
from otryad.web.visit import Reply, Tab, Visit, action, page

_ = translator(__name__)


@page("/games/{game:str}/campaign")
def show(visit: Visit) -> Reply:
    system, battle = known_battle(visit.store, visit.game)
    chronicle, titles = campaigns.chronicle(visit.store, visit.game), sample_titles(system)
    fought = {each.title for each in chronicle.battles}
    return visit.render_tab(
        "campaign",
        "campaign.html",
        chronicle=chronicle,
        samples={system.id: titles},
        fresh_sample=next((name for name, title in titles.items() if title not in fought), ""),
        survivors=[unit for unit in battle.units.values() if system.campaign.survives(unit)],
    )


@action("/games/{game:str}/campaign/next")
def begin(visit: Visit) -> Reply:
    system, packs = campaigns.house_rules(visit.store, visit.game)
    begun = campaigns.next_battle(
        visit.store,
        visit.game,
        None if visit.flag("resume") else read_setup(visit, system, packs),
        stand_ins=visit.text("source") == "sample",
        bring=visit.texts("bring"),
        leave=visit.texts("leave"),
        rested=not visit.flag("weary"),
        title=visit.text("title").strip() or None,
    )
    notice = _("Battle {n} begins. Carried over: {names}.", n=begun.battle, names=", ".join(begun.carried) or "—")
    return visit.done(visit.url("roster"), notice, warnings=begun.notices)


ROUTES = [show, begin]
TABS = [Tab("campaign", lambda: _("Campaign"), 65)]
