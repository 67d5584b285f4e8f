"""A co-GM's link, tried on every route that the app has."""

import shutil
import sqlite3
import time
from base64 import b64encode
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from lxml import html

from otryad.analysis.workers import Workers
from otryad.engine.registry import load_system
from otryad.games.foresight import forecasts
from otryad.games.game import change, look
from otryad.games.library import own_systems, shelf
from otryad.games.setup import sources
from otryad.games.sharing.changes import history_with_changes
from otryad.games.sharing.co_gms import add_co_gm, revoke_co_gm
from otryad.store.database import Store, database_file
from otryad.text import speaking
from otryad.web.desk.jobs import Jobs
from otryad.web.http.co_gm_routes import FIRST_PAGE, OPEN_TO_CO_GMS
from otryad.web.http.settings import csrf_token_of
from tests.web import examples
from tests.web.conftest import SETTINGS
from tests.web.examples import API, BRIEFLY, DESK, LINK, PAGES, READ_ONLY, WRITING, Example
from tests.web.routes import routes_in

NAME, ASIDE, OWN_SYSTEM = "Вера <b>", "Moonshine", "Quagmire"
NEED_NO_KEY = ("GET /enter", "GET /prefer", f"GET {LINK}", f"POST {LINK}")
WITHHELD = {
    *(f"GET {DESK}/{path}" for path in ("export", "system.toml", "co-gms")),
    *(f"POST {DESK}/{path}" for path in ("archive", "post/proof", "co-gms/add", "co-gms/revoke")),
    *(f"POST {DESK}/players/{path}" for path in ("link", "link-all", "revoke", "invite")),
    *(f"GET {API}/{path}" for path in ("export", "definition", "links", "seats", "co-gms")),
    *(f"POST {API}/{path}" for path in ("proof", "links", "seats", "co-gms")),
    *(f"DELETE {API}/{path}" for path in ("links/{link}", "seats/{seat}", "co-gms")),
}
"""The routes of his own game that are closed to him on purpose."""
EXAMPLES = {
    **WRITING,
    **READ_ONLY,
    **{f"GET {path}": example for path, example in PAGES.items()},
    f"POST {DESK}/forecast/whatif/start": Example({"against": "Duel"} | BRIEFLY, {"game": "Duel"}),
    f"POST {API}/whatif": Example({"changes": {"Needle.count": 2}} | BRIEFLY, {"game": "Duel"}),
}


@pytest.fixture(scope="module")
def staged(tmp_path_factory):
    folder = tmp_path_factory.mktemp("staged")
    with closing(Store(folder)) as store, speaking("en"):
        facts = examples.stage(store)
        for name, system in {ASIDE: "skirmish", "Grid": "armymen"}.items():
            shelf.new_game(store, name, load_system(system), sources.from_sample(load_system(system)).battle, seed=7)
        tokens = {game.name: change(store, game.name, add_co_gm, NAME) for game in shelf.list_games(store)}
    return folder, facts, tokens


@pytest.fixture
def store(home, staged):
    shutil.copytree(staged[0], home)  # With its backup, or each test's first change would make and check another.
    with closing(Store(home)) as opened:
        yield opened


@pytest.fixture
def send(app, stranger, store, staged, monkeypatch):
    """Sends a route's example with a link to the game that it is aimed at, or else to the game `of`."""
    monkeypatch.setattr(forecasts, "Workers", lambda jobs: Workers(1))
    facts, tokens = staged[1] | examples.stage_workshop(), staged[2]

    def filled(value):
        if isinstance(value, dict):
            return {key: filled(each) for key, each in value.items()}
        return facts.get(value[1:], "1") if isinstance(value, str) and value.startswith("$") else value

    def request(route, *, of=None, by_cookie=None, example=None, **more):
        method, path = route.split()
        body, at, query, files = map(filled, example or EXAMPLES.get(route, Example()))
        parts = Anything(facts | (at or {}) | more)
        token, is_api = tokens[of or parts["game"]], path.startswith("/api/")
        headers = {"cookie": f"otryad_cogm_1={token}", "x-csrf-token": csrf_token_of(token)}
        if not (not is_api if by_cookie is None else by_cookie):
            headers = {"authorization": f"Bearer {token}"}
        if is_api:
            sent = {"content" if isinstance(body, str | bytes) else "json": body}
        else:
            sent = {"data": body, "files": files and {name: (name, data) for name, data in files.items()}}
            headers |= {"x-otryad": "1"} if method == "POST" else {}
        url = path.format_map(parts)
        reply = stranger.request(method, url, params=query, headers=headers, follow_redirects=False, **sent)
        while any(isinstance(each, Jobs) and each.running for each in app.state.values()):
            time.sleep(0.005)
        return reply

    return request


class Anything(dict):
    def __missing__(self, key):
        return "1"


def rows(home, query):
    with closing(sqlite3.connect(database_file(home))) as connection:
        return connection.execute(query).fetchall()


def everything(home):
    with closing(sqlite3.connect(database_file(home))) as connection:
        files = {path: path.read_bytes() for path in home.rglob("*") if path.is_file() and path.parent != home}
        return connection.serialize(), files


def guarded(routes):
    return sorted(route for route in routes_in(routes) if not route.startswith(NEED_NO_KEY))


def test_each_route_of_a_game_has_been_opened_or_withheld_on_purpose(routes):
    """A new one is closed until it is named in web/http/co_gm_routes.py. If it should stay so, name it here."""
    assert {route for route in routes_in(routes) if DESK in route} == OPEN_TO_CO_GMS | WITHHELD
    assert not OPEN_TO_CO_GMS & WITHHELD


@pytest.mark.parametrize("by_cookie", [True, False])
def test_every_other_route_is_closed_to_him(routes, send, home, by_cookie):
    before, closed = everything(home), [each for each in guarded(routes) if each not in {FIRST_PAGE, *OPEN_TO_CO_GMS}]
    assert send(FIRST_PAGE, by_cookie=by_cookie, of="Duel").headers["location"] == "/games/Duel"
    assert {"POST /new", "POST /rescue", "POST /home-network", *WITHHELD} <= set(closed)
    for route in closed:
        reply = send(route, by_cookie=by_cookie)
        assert (reply.status_code, "whose desk this is" in reply.text) == (403, True), route
    assert everything(home) == before


def test_no_route_reaches_another_game_or_tells_that_it_exists(routes, send, home):
    before = everything(home)
    for route in (each for each in guarded(routes) if DESK in each):
        there, nowhere = send(route, of=ASIDE, game="Duel"), send(route, of=ASIDE, game="None")
        assert (there.status_code, nowhere.status_code) == (403, 403), route
        assert there.text.replace("Duel", "None") == nowhere.text, route
    assert everything(home) == before


def test_a_revoked_link_opens_no_route(routes, send, store, home, app):
    assert send(f"GET {DESK}/orders").status_code == 200
    change(store, "Game", revoke_co_gm, NAME)
    before = everything(home)
    for route in guarded(routes):
        app.state.rate_limits.refusals.clear()
        assert send(route, of="Game", game="Game").status_code == 401, route
    assert everything(home) == before


def secrets_of_the_desk(home, staged):
    _file, facts, _tokens = staged
    dice = [form for (key,) in rows(home, "SELECT secret FROM games") for form in (key.hex(), b64encode(key).decode())]
    players = facts["token"], facts["pilot_token"]
    return [SETTINGS.key, SETTINGS.csrf_token, ASIDE, OWN_SYSTEM, str(home), *players, *dice]


@pytest.mark.parametrize("route", sorted(OPEN_TO_CO_GMS & WRITING.keys()))
def test_each_change_of_his_is_signed_and_stays_in_his_game(route, send, store, home, staged):
    game = (EXAMPLES[route].at or {}).get("game", "Game")
    his = f"(SELECT id FROM games WHERE name = '{game}')"

    def beyond():
        others = [f"SELECT * FROM {table} WHERE game_id != {his}" for table in ("entries", "blobs", "links")]
        doors = ["SELECT id, digest FROM links", "SELECT * FROM seats", "SELECT * FROM co_gms"]
        return [rows(home, query) for query in (*others, *doors, f"SELECT * FROM games WHERE id != {his}")]

    before, version = beyond(), look(store, game, lambda opened: opened.version)
    reply = send(route)
    assert reply.status_code == 200, reply.text
    made = rows(home, f"SELECT version, '{NAME}' FROM entries WHERE game_id = {his} AND version > {version}")
    assert made == rows(home, "SELECT version, name FROM signatures") != []
    assert {step.by for step in look(store, game, history_with_changes) if step.version > version} == {NAME}
    assert beyond() == before
    assert [secret for secret in secrets_of_the_desk(home, staged) if secret in reply.text] == []


def test_all_that_he_may_read_tells_nothing_of_the_rest_of_the_desk(send, home, staged):
    own_systems.new_system(OWN_SYSTEM, "duels")
    before, secrets = everything(home), secrets_of_the_desk(home, staged)
    for route in sorted(OPEN_TO_CO_GMS - WRITING.keys()):
        reply = send(route)
        assert reply.status_code in (200, 303), (route, reply.text)
        assert [secret for secret in secrets if secret in reply.text] == [], route
    assert everything(home) == before


@pytest.mark.parametrize("game", ["Game", "Over", "Feed", "Own", "Grid"])
def test_his_pages_lead_only_where_he_may_go(app, stranger, staged, game):
    stranger.get("/enter", params={"cogm": staged[2][game]})
    waiting, seen = [f"/games/{game}/orders"], set()
    while waiting:
        page = html.fromstring(stranger.read(here := waiting.pop()))
        forms = [] if "/players/as/" in here else page.forms  # A player's screen is only looked at.
        targets = [("GET", url) for url in page.xpath("//a/@href | //img/@src | //@data-progress")]
        targets += [("POST", url) for url in page.xpath("//@formaction")]
        targets += [(form.method, url) for form in forms for url in (form.get("action"), form.get("data-live")) if url]
        for method, url in targets:
            path, query = urlsplit(url)[2:4]
            if not path or path.startswith(("/static/", "/prefer")):
                continue
            route = f"{method} {app.asgi_router.handle_routing(path, method)[4]}"
            assert (route in OPEN_TO_CO_GMS, path.split("/")[2:3]) == (True, [game]), url
            is_page = method == "GET" and url in page.xpath("//a[not(@download)]/@href") and "chronicle" not in path
            kind = route, query if "section" in query and "&" not in query else ""
            if is_page and kind not in seen:
                seen.add(kind)
                waiting.append(url)
    assert len(seen) > 10


@pytest.mark.parametrize(
    "route", [f"POST {API}/whatif", *(f"POST {DESK}/forecast/whatif/{n}" for n in ("rows", "start"))]
)
@pytest.mark.parametrize("other", [ASIDE, ASIDE[:-1]])
def test_he_cannot_compare_with_another_game_or_guess_its_name(send, route, other):
    reply = send(route, example=Example({"against": other}, {"game": "Duel"}))
    assert (reply.status_code, reply.json()["error"]) == (422, f"Game «{other}» not found. Choose from: Duel.")
