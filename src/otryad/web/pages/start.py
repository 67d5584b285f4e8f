"""The first page: continuing a game, making one, import and export."""

from itertools import count

from litestar.response import Redirect

from otryad.engine.registry import load_system, system_ids
from otryad.games import lifecycle
from otryad.games.overview import has_game, is_archived, overview, set_archived
from otryad.store import archive
from otryad.text import InputError, translator
from otryad.web.addresses import game_url
from otryad.web.setups import read_setup
from otryad.web.visit import XLSX, Reply, Visit, action, download, page

_ = translator(__name__)


@page("/")
def start(visit: Visit) -> Reply:
    systems = {system_id: load_system(system_id) for system_id in system_ids()}
    samples = {system_id: lifecycle.sample_titles(system) for system_id, system in systems.items()}
    games = lifecycle.list_games(visit.store)
    # A game whose system is no longer installed cannot be opened, but is still listed.
    archived = [each for each in games if each.system in systems and is_archived(visit.store, each.name)]
    current = [each for each in games if each not in archived]
    over = {each.name for each in current if each.system in systems and overview(visit.store, each.name).over}
    return visit.render("start.html", games=current, archived=archived, over=over, systems=systems, samples=samples)


@action("/new")
def new(visit: Visit) -> Reply:
    system = load_system(visit.text("system"))
    setup = read_setup(visit, system)
    name = visit.text("name").strip() or _free_name(visit, setup.battle.title or _("New battle"))
    name = lifecycle.new_game(visit.store, name, system, setup.battle)
    first = "orders" if visit.text("source") == "sample" else "roster"
    return visit.done(game_url(name, first), warnings=setup.notices)


@action("/import", most_bytes=archive.MAX_BYTES)
def import_game(visit: Visit) -> Reply:
    file = visit.upload("archive")
    try:
        name = lifecycle.import_game(visit.store, file.data, visit.text("name").strip() or None)
    except InputError as error:
        raise InputError(str(error), field=error.field or "archive") from None
    return visit.done(game_url(name), _("«{game}» is loaded.", game=name))


@page("/games/{game:str}")
def open_game(visit: Visit) -> Reply:
    """Goes to where the work is."""
    game = overview(visit.store, visit.game)
    return Redirect(visit.url("roster" if not game.units else "post" if game.is_closed else "orders"), status_code=303)


@action("/games/{game:str}/archive")
def archive_game(visit: Visit) -> Reply:
    set_archived(visit.store, visit.game, archived=visit.flag("archived"))
    return visit.done("/")


@page("/games/{game:str}/export")
def export_game(visit: Visit) -> Reply:
    return download(
        lifecycle.export_game(visit.store, visit.game, keys=visit.text("keys") != "no"),
        f"{visit.game}.otryad.json",
        "application/json",
    )


@page("/template.xlsx")
def template(visit: Visit) -> Reply:
    system = load_system(visit.text("system"))
    return download(lifecycle.roster_template(system, "xlsx"), f"{system.id}.xlsx", XLSX)


def _free_name(visit: Visit, title: str) -> str:
    names = (title if n == 1 else f"{title} {n}" for n in count(1))
    return next(name for name in names if not has_game(visit.store, name))


ROUTES = [start, new, import_game, open_game, archive_game, export_game, template]
