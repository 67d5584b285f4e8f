"""The first page: continuing a game, making one, import and export."""

from itertools import count

from litestar.response import Redirect

from otryad.engine.registry import load_system, system_ids
from otryad.engine.system import AnySystem
from otryad.games import lifecycle
from otryad.games.overview import has_game, overview, sample_titles
from otryad.intake import rosters, scenarios
from otryad.intake.files import within_limit
from otryad.store import archive
from otryad.text import InputError, translator
from otryad.text.errors import at
from otryad.web.addresses import game_url
from otryad.web.visit import XLSX, Reply, Visit, action, download, page

_ = translator(__name__)


@page("/")
def start(visit: Visit) -> Reply:
    systems = {system_id: load_system(system_id) for system_id in system_ids()}
    samples = {system_id: sample_titles(system) for system_id, system in systems.items()}
    return visit.render("start.html", games=lifecycle.list_games(visit.store), systems=systems, samples=samples)


@action("/new")
def new(visit: Visit) -> Reply:
    system = load_system(visit.text("system"))
    setup = _setup(visit, system)
    name = visit.text("name").strip() or _free_name(visit, setup.battle.title or system.name)
    name = lifecycle.new_game(visit.store, name, system, setup.battle)
    first = "orders" if visit.text("source") == "sample" else "roster"
    return visit.done(game_url(name, first), warnings=setup.notices)


@action("/import", most_bytes=archive.MAX_BYTES)
def import_game(visit: Visit) -> Reply:
    file = visit.upload("archive")
    name = lifecycle.import_game(visit.store, file.data, visit.text("name").strip() or None)
    return visit.done(game_url(name), _("«{game}» is loaded.", game=name))


@page("/games/{game:str}")
def open_game(visit: Visit) -> Reply:
    """Goes to where the work is."""
    game = overview(visit.store, visit.game)
    return Redirect(visit.url("roster" if not game.units else "post" if game.is_closed else "orders"), status_code=303)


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


def _setup(visit: Visit, system: AnySystem) -> lifecycle.Setup:
    source = visit.text("source")
    if source == "sample":
        return lifecycle.from_sample(system, visit.text(f"sample.{system.id}") or None)
    if source == "file":
        file = visit.upload("file")
        with at(file.name, field="file"):
            if file.name.lower().endswith(".toml"):
                return lifecycle.from_scenario(system, within_limit(file.data, scenarios.MAX_BYTES))
            return lifecycle.from_roster(system, within_limit(file.data, rosters.MAX_BYTES))
    if source == "cells":
        try:
            return lifecycle.from_roster(system, visit.text("cells"))
        except InputError as error:
            raise InputError(str(error), field="cells") from None
    return lifecycle.Setup(system.empty_battle(), [])


def _free_name(visit: Visit, title: str) -> str:
    names = (title if n == 1 else f"{title} {n}" for n in count(1))
    return next(name for name in names if not has_game(visit.store, name))


ROUTES = [start, new, import_game, open_game, export_game, template]
