"""What a person does is one transaction and one resolution, and if it is refused it changes nothing."""

import shutil
import sqlite3
import time
from collections import Counter
from contextlib import closing, contextmanager

import msgspec
import pytest

from otryad.analysis.workers import Workers
from otryad.games import game
from otryad.games.foresight import forecasts
from otryad.store.backups import back_up
from otryad.store.database import Store, database_file
from otryad.text import InputError, speaking
from otryad.web.http.quitting import offer_quit
from tests.games.spoiling import spoil
from tests.web import examples
from tests.web.conftest import SETTINGS
from tests.web.examples import API, DESK, LINK, PACK, PAGES, READ_ONLY, ROSTER, WRITING, Example, form
from tests.web.routes import paths_to_read, routes_in

TOO_LATE = "Refused at the last moment."
RESCUE = "POST /rescue"  # It needs a damaged game and a backup.


@pytest.fixture(scope="module")
def staged(tmp_path_factory):
    folder = tmp_path_factory.mktemp("staged")
    with closing(Store(folder)) as store, speaking("en"):
        return folder, examples.stage(store)


@pytest.fixture
def store(home, staged):
    shutil.copytree(staged[0], home)  # With its backup, or each test's first change would make and check another.
    with closing(Store(home)) as opened:
        yield opened


class Spy:
    """The last request's transactions, and how often it resolved each state of a draft."""

    def __init__(self):
        self.transactions, self.resolved, self.refuses = [], Counter(), False

    def transaction(self, real):
        @contextmanager
        def watched(store):
            self.transactions.append(real.__name__)
            with real(store) as connection:
                yield connection
                if self.refuses and real.__name__ == "writing":
                    raise InputError(TOO_LATE)

        return watched

    def resolution(self, real):
        def watched(system, battle, draft, dice, *, auto):
            self.resolved[msgspec.json.encode((battle, draft, auto))] += 1
            return real(system, battle, draft, dice, auto=auto)

        return watched

    @property
    def repeats(self):
        return self.resolved.total() - len(self.resolved)


@pytest.fixture
def spy(store, monkeypatch):
    made = Spy()
    for name in ("reading", "writing"):
        monkeypatch.setattr(Store, name, made.transaction(getattr(Store, name)))
    monkeypatch.setattr(game, "resolve", made.resolution(game.resolve))
    return made


@pytest.fixture
def send(app, client, staged, spy, monkeypatch):
    monkeypatch.setattr(forecasts, "Workers", lambda jobs: Workers(1))
    offer_quit(app, lambda: None)
    facts = staged[1] | examples.stage_workshop()

    def filled(value):
        if isinstance(value, dict):
            return {key: filled(each) for key, each in value.items()}
        return facts[value[1:]] if isinstance(value, str) and value.startswith("$") else value

    def request(route, example, by=client):
        method, path = route.split()
        body, at, query, files = map(filled, example)
        if path.startswith("/api/"):
            sent = {"content" if isinstance(body, str | bytes) else "json": body}
            sent["headers"] = {"authorization": f"Bearer {SETTINGS.key}"}
        else:
            sent = {"data": body, "headers": {"x-otryad": "1", "x-csrf-token": SETTINGS.csrf_token}}
            sent["files"] = files and {name: (name, data) for name, data in files.items()}
        spy.transactions.clear()
        spy.resolved.clear()
        reply = by.request(method, path.format(**facts | (at or {})), params=query, follow_redirects=False, **sent)
        while "jobs" in app.state and app.state.jobs.running:
            time.sleep(0.005)
        return reply

    return request


@pytest.fixture
def database(home, store):
    """Reads all its bytes, with what is still in the write-ahead log."""

    def read():
        with closing(sqlite3.connect(database_file(home))) as connection:
            return connection.serialize()

    return read


def test_every_route_has_an_example(routes):
    assert {route for route in routes_in(routes) if not route.startswith("GET ")} == {*WRITING, *READ_ONLY, RESCUE}
    assert set(PAGES) <= set(paths_to_read(routes))


@pytest.mark.parametrize("route", WRITING)
def test_a_change_is_one_transaction_and_a_refused_one_leaves_every_byte(route, send, spy, database):
    before, spy.refuses = database(), True
    refused = send(route, WRITING[route])
    assert (refused.status_code, TOO_LATE in refused.text) == (422, True), refused.text
    assert spy.transactions == ["reading"] * (LINK in route) + ["writing"]  # A link is admitted on its first request.
    assert database() == before

    spy.refuses = False
    accepted = send(route, WRITING[route])
    assert accepted.status_code == 200, accepted.text
    assert (spy.transactions, spy.repeats) == (["writing"], 0)
    assert database() != before, "the example changes nothing, so its refusal proves nothing"


def test_a_refused_rescue_leaves_every_byte(send, spy, database):
    rescue = form(name="Duel", backup=back_up(database_file(), "by-hand").file.name)
    spoil("Duel", "state")
    before, spy.refuses = database(), True
    assert TOO_LATE in send(RESCUE, rescue).text
    assert (spy.transactions, database()) == (["reading", "writing"], before)
    spy.refuses = False
    assert send(RESCUE, rescue).status_code == 200
    assert database() != before


@pytest.mark.parametrize("route", READ_ONLY)
def test_a_question_is_one_reading(route, send, spy, database):
    before = database()
    reply = send(route, READ_ONLY[route])
    assert reply.status_code == 200, reply.text
    assert (spy.transactions[LINK in route :], spy.repeats) in (([], 0), (["reading"], 0))
    assert database() == before


def test_every_page_is_one_reading(routes, send, spy, database):
    before, costly = database(), {}
    send(f"GET {LINK}/map", Example())  # This admits the link.
    for path in paths_to_read(routes):
        reply = send(f"GET {path}", PAGES.get(path, Example()))
        assert reply.status_code in (200, 303), (path, reply.text)
        assert database() == before, path
        if spy.transactions not in ([], ["reading"]) or spy.repeats:
            costly[path] = [*spy.transactions], spy.repeats
    assert costly == {}


def test_a_players_own_visit_notes_only_when_he_was_seen(send, stranger, spy, home):
    def dump(without):
        with closing(sqlite3.connect(database_file(home))) as connection:
            connection.execute(f"UPDATE links SET {without} = NULL")  # Never committed.
            return list(connection.iterdump())

    before = dump(without="seen_at")
    assert send(f"GET {LINK}", Example(), by=stranger).status_code == 200
    assert spy.transactions == ["reading", "reading", "writing"]
    assert dump(without="seen_at") == before


def test_a_correction_resolves_the_draft_as_it_was_and_as_it_is(send, spy):
    send(f"POST {DESK}/draft/roll", form())
    assert send(f"POST {DESK}/draft/amend", WRITING[f"POST {DESK}/draft/amend"]).status_code == 200
    assert list(spy.resolved.values()) == [1, 1]


LUCK = {"kind": "force", "roll": "Jack.shot", "outcome": True, "why": "luck"}
HALF_RIGHT = [
    (f"POST {API}/amendments", Example([LUCK, LUCK | {"roll": "Nobody.shot"}])),
    (f"PATCH {API}/ground", Example([{"squares": ["A1"], "level": 1}, {"squares": ["A1"], "terrain": "lava"}])),
    (f"POST {API}/orders", form(units=["Fox", "Nobody"], fields={"action": "fire", "target": "Gunner"})),
    (f"POST {API}/pack", Example(f"{PACK}\n[weapons.sling]\nrange = -1")),
    (f"POST {API}/thread", form(text="foxy: I wait\nowl: I wait", authors={"1": "Fox", "2": "Nobody"})),
    (f"POST {DESK}/draft/amend", form(kind="modifier", roll="Jack.shot", value=2, why="")),
    (f"POST {DESK}/players/approve", form(link="$link", seen="$application", name="Jack")),
    (f"POST {DESK}/roster/load", form(cells=f"{ROSTER}\nJack")),
]


@pytest.mark.parametrize(("route", "example"), HALF_RIGHT, ids=[route for route, _example in HALF_RIGHT])
def test_a_request_that_is_half_right_keeps_neither_half(route, example, send, database):
    before = database()
    assert send(route, example).status_code == 422
    assert database() == before


@pytest.mark.parametrize(
    ("limit", "route", "example"),
    [
        ("kept.MAX_KEPT", f"POST {DESK}/orders/paste", form(thread="Fox: I fire at Gunner")),
        ("aliases.MAX_ALIASES", f"POST {DESK}/orders/post", form(post="$post", whose="Fox", remember="yes")),
    ],
)
def test_a_thread_that_is_full_keeps_no_post_order_or_alias(limit, route, example, send, database, monkeypatch):
    before = database()
    with monkeypatch.context() as full:
        full.setattr(f"otryad.games.thread.{limit}", 1)
        assert "at most 1" in send(route, example).json()["error"]
    assert database() == before
    assert send(route, example).status_code == 200
