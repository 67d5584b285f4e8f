"""The first page: continuing a game, making one, import and export."""

from litestar.exceptions import NotFoundException
from litestar.response import Redirect

from otryad.engine.registry import all_systems, load_system
from otryad.games.library import backups, own_systems, shelf
from otryad.games.setup import sources
from otryad.store import archive
from otryad.store.journal import UnknownGameError
from otryad.text import InputError, StaleError, translator
from otryad.web.forms.setups import read_setup, uploaded_system
from otryad.web.http.addresses import game_url
from otryad.web.http.visit import XLSX, Reply, Visit, action, download, page

_ = translator(__name__)


@page("/")
def start(visit: Visit) -> Reply:
    if visit.co_gm:
        his = visit.request.state.his_games
        return visit.render("his_games.html", games=his) if his[1:] else Redirect(game_url(his[0]), status_code=303)
    samples = {key: sources.sample_titles(system) for key, system in all_systems().items()}
    games = shelf.look_over(visit.store)
    return visit.render(
        "start.html",
        games=[each.listing for each in games if not each.archived],
        archived=[each.listing for each in games if each.archived],
        over={each.listing.name for each in games if each.over and not each.archived},
        scenes={each.listing.name: each.scene for each in games if each.scene},
        damaged={each.listing.name: each.damage for each in games if each.damage},
        systems=all_systems(),
        groups=own_systems.grouped_systems(),
        samples=samples,
    )


@action("/new")
def new(visit: Visit) -> Reply:
    system = uploaded_system(visit) or load_system(visit.text("system"))
    setup = read_setup(visit, system)
    name = visit.text("name").strip()
    name = shelf.new_game(
        visit.store, name or setup.battle.title or _("New battle"), system, setup.battle, numbered=not name
    )
    first = "orders" if visit.text("source") == "sample" else "roster"
    return visit.done(game_url(name, first), warnings=setup.notices)


@action("/import", most_bytes=archive.MAX_BYTES)
def import_game(visit: Visit) -> Reply:
    file = visit.upload("archive")
    try:
        name = shelf.import_game(visit.store, file.data, visit.text("name").strip() or None)
    except InputError as error:
        raise InputError(str(error), field=error.field or "archive") from None
    return visit.done(game_url(name), _("«{game}» is loaded.", game=name))


@page("/games/{game:str}")
def open_game(visit: Visit) -> Reply:
    """Goes to where the work is."""
    tab = "roster" if not visit.game.battle().units else "post" if visit.game.is_closed else "orders"
    return Redirect(visit.url(tab), status_code=303)


@page("/rescue")
def show_damage(visit: Visit) -> Reply:
    """It is not among the game's own pages, each of which begins by opening it."""
    name, trouble = _trouble(visit)
    if trouble is None:
        return Redirect(game_url(name), status_code=303)
    return visit.render("rescue.html", name=name, trouble=trouble)


@action("/rescue")
def rescue_game(visit: Visit) -> Reply:
    """A page left open must not take back a game that has been mended and played since."""
    name, trouble = _trouble(visit)
    if not (trouble and trouble.copy and trouble.copy.file.name == visit.text("backup")):
        raise StaleError
    rescued = backups.restore_game(visit.store, name, trouble.copy.file)
    done = _("«{game}» is back at round {n}. The other games are as they were.", game=rescued.name, n=rescued.round)
    return visit.done(game_url(name), done)


def _trouble(visit: Visit) -> tuple[str, backups.Trouble | None]:
    name = visit.text("name")
    try:
        return name, backups.trouble_with(visit.store, name)
    except UnknownGameError as error:
        raise NotFoundException(str(error)) from None


@action("/games/{game:str}/archive")
def archive_game(visit: Visit) -> Reply:
    return visit.done("/", warnings=shelf.set_archived(visit.game, archived=visit.flag("archived")))


@page("/games/{game:str}/export")
def export_game(visit: Visit) -> Reply:
    return download(
        shelf.export_game(visit.game, keys=visit.text("keys") != "no"),
        f"{visit.game.name}.otryad.json",
        "application/json",
    )


@page("/template.xlsx")
def template(visit: Visit) -> Reply:
    system = load_system(visit.text("system"))
    return download(sources.roster_template(system, "xlsx"), f"{system.id}.xlsx", XLSX)
