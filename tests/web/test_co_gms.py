"""A co-GM's link from its making to its revoking, and his name in History."""

import json
import sqlite3
import threading
import time
from contextlib import closing

import pytest
from lxml import html

from otryad.analysis.forecasts import MAX_BATTLES
from otryad.analysis.workers import Workers
from otryad.engine.registry import load_system
from otryad.games.foresight import forecasts
from otryad.games.game import Game, change, look
from otryad.games.library import backups, shelf
from otryad.games.round import publishing
from otryad.games.setup import sources
from otryad.games.sharing import co_gms
from otryad.games.sharing.changes import history_with_changes
from otryad.store.database import Store, database_file
from otryad.text import InputError
from otryad.web.http import co_gms as admitting
from otryad.web.http.addresses import game_url
from otryad.web.http.rate_limits import REFUSALS
from otryad.web.http.settings import csrf_token_of
from tests.games.spoiling import spoil
from tests.web.conftest import SETTINGS

GAME = "/games/Game"


@pytest.fixture
def token(store, sample):
    sample()
    return change(store, "Game", co_gms.add_co_gm, "Анна")


@pytest.fixture
def anna(stranger, token):
    stranger.get("/enter", params={"cogm": token}, follow_redirects=False)

    def act(path, **fields):
        return stranger.post(GAME + path, data=fields, headers={"x-otryad": "1", "x-csrf-token": csrf_token_of(token)})

    stranger.do = act
    return stranger


def told(store, game="Game"):
    return [(step.round, step.by, *(step.parts or [step.what])) for step in look(store, game, history_with_changes)]


def play_a_round(anna, client, store):
    assert anna.do("/orders/paste", thread="Jack: I fire at Gunner").status_code == 200
    client.act(f"{GAME}/roster/add", name="Ogre")
    anna.do("/draft/amend", kind="modifier", roll="Jack.shot", value=2, why="luck")
    anna.do("/post/publish", seen=look(store, "Game", lambda game: game.version))
    anna.do("/post/format", style="phpbb")
    client.act(f"{GAME}/post/reopen")


def test_history_names_him_on_his_changes_and_on_no_others(anna, client, store):
    play_a_round(anna, client, store)
    assert told(store) == [
        (1, "Анна", "thread", "orders"),
        (1, "Анна", "orders", "rulings", "roll"),  # The roll fixes the NPCs' orders.
        (1, "Анна", "publish"),
        (2, "Анна", "settings"),
        (1, "", "undo"),
    ]
    change(store, "Game", co_gms.revoke_co_gm, "анна")
    history = html.fromstring(client.read(f"{GAME}/post")).get_element_by_id("history").text_content()
    assert "Анна: players' posts, orders" in history
    assert "Анна: published" in history
    assert [step.get("by") for step in client.get(f"/api/v1{GAME}/history").json()] == ["Анна", None]
    assert len(client.get(f"/api/v1{GAME}/history?changes=true").json()) == 5


@pytest.mark.disk
def test_exports_and_backups_keep_his_name_but_an_export_not_his_link(anna, client, store, token):
    play_a_round(anna, client, store)
    history, backup = told(store), backups.make_backup().file
    for keys in (True, False):
        exported = look(store, "Game", shelf.export_game, keys=keys)
        assert co_gms.digest_of(token).encode() not in exported
        copy = shelf.import_game(store, exported, f"Copy {keys}")
        assert (told(store, copy), look(store, copy, co_gms.list_co_gms)) == (history, [])
    with pytest.raises(InputError, match="changed since it was saved"):
        shelf.import_game(store, exported.replace("Анна".encode(), b"Boris"), "Forged")
    anna.do("/roster/add", name="Troll")
    backups.restore_game(store, "Game", backup)
    client.act(f"{GAME}/roster/add", name="Imp")  # It takes the version that was hers.
    assert told(store) == history
    assert anna.get(f"{GAME}/orders").status_code == 200


@pytest.mark.disk
def test_a_whole_backup_does_not_bring_back_a_revoked_link(store, token, home):
    change(store, "Game", co_gms.add_co_gm, "Boris")
    backup = backups.make_backup().file
    change(store, "Game", co_gms.revoke_co_gm, "Анна")
    store.close()
    backups.restore_backup(backup)
    with closing(Store(home)) as restored:
        assert [each.name for each in look(restored, "Game", co_gms.list_co_gms)] == ["Boris"]


@pytest.mark.disk
def test_a_game_is_restored_from_a_backup_older_than_co_gms(store, token):
    backup = backups.make_backup().file
    with closing(sqlite3.connect(backup)) as old:
        old.executescript("DROP TABLE co_gms; DROP TABLE signatures; UPDATE alembic_version SET version_num = '0003'")
    assert backups.restore_game(store, "Game", backup).round == 1


def test_another_game_restored_under_the_name_is_not_his(anna, store):
    backup = backups.make_backup().file
    with closing(sqlite3.connect(backup)) as other, other:
        other.execute("UPDATE games SET secret = ?", [bytes(32)])
    backups.restore_game(store, "Game", backup)
    assert anna.get(f"{GAME}/orders").status_code == 401


def test_the_desk_shows_a_link_once_replaces_it_and_revokes_it(client, stranger, sample):
    name = sample(name="Бой 1/2")

    def link(**fields):
        page = client.act(game_url(name, "co-gms", "add"), **fields)
        return html.fromstring(page).get_element_by_id("co-gm-link").value

    first = link(name=" Анна ")
    assert first.rpartition("=")[2] not in client.read(game_url(name, "co-gms"))
    assert "Co-GM: Анна" in stranger.read(first)
    for wrong, words in (("анна", "already has a link"), (" ", "at most 60"), ("a" * 61, "at most 60")):
        assert words in client.act(game_url(name, "co-gms", "add"), 422, name=wrong)["error"]
    second = link(name="Анна", replace="yes")
    assert (stranger.get(game_url(name, "orders")).status_code, stranger.get(first).status_code) == (401, 401)
    assert "Co-GM: Анна" in stranger.read(second)
    client.act(game_url(name, "co-gms", "revoke"), name="Анна")
    assert "has been revoked" in stranger.get(game_url(name, "orders")).text


def test_the_command_line_makes_lists_and_revokes(cli, stranger, sample):
    sample()
    made = cli("cogm", "add", "Game", "Anna", "--public-url", "https://otryad.example/", "--json").json
    assert made["url"] == f"https://otryad.example/enter?cogm={made['token']}"
    bearer = {"authorization": f"Bearer {made['token']}"}
    assert stranger.post(f"/api/v1{GAME}/units", json={"name": "Ogre"}, headers=bearer).status_code == 200
    assert cli("cogm", "list", "Game").out == "Anna\n"
    assert "Anna: roster, map or rules" in cli("history", "Game", "--changes").out
    assert cli("history", "Game", "--json").json == []
    cli("cogm", "revoke", "Game", "Anna")
    assert stranger.get(f"/api/v1{GAME}", headers=bearer).status_code == 401


def test_a_game_has_only_so_many(store, token, monkeypatch):
    monkeypatch.setattr(co_gms, "MAX_CO_GMS", 1)
    with pytest.raises(InputError, match="at most 1 co-GMs"):
        change(store, "Game", co_gms.add_co_gm, "Boris")
    assert change(store, "Game", co_gms.add_co_gm, "Анна", replace=True) != token


def test_one_browser_holds_links_to_two_games_each_under_its_own_name(anna, store, sample):
    other = change(store, sample(name="Other"), co_gms.add_co_gm, "Аня")
    assert "Co-GM: Аня" in anna.read(f"/enter?cogm={other}")
    assert "Co-GM: Анна" in anna.read(f"{GAME}/orders")
    change(store, "Other", co_gms.revoke_co_gm, "Аня")
    assert [anna.get(f"/games/{game}/orders").status_code for game in ("Game", "Other")] == [200, 403]
    refusal = anna.get("/games/Other/orders", headers={"x-otryad": "1"}).json()["error"]
    assert ("it has been revoked" in refusal, "«Game»" in refusal) == (True, False)


def test_the_bare_address_leads_to_his_game_or_lists_only_his(anna, store, sample):
    sample(name="Moonshine")
    assert anna.get("/", follow_redirects=False).headers["location"] == GAME
    anna.read(f"/enter?cogm={change(store, sample(name='Other'), co_gms.add_co_gm, 'Аня')}")
    page = anna.read("/")
    assert html.fromstring(page).xpath("//main//a/@href") == [GAME, "/games/Other"]
    assert "Moonshine" not in page


def test_archiving_warns_of_the_co_gms_who_can_still_publish(client, token, sample):
    [warning] = client.act(f"{GAME}/archive", archived="yes")["warnings"]
    assert "can still change it and publish: Анна" in warning
    assert client.act(f"{GAME}/archive", archived="no")["warnings"] == []
    assert client.act(f"/games/{sample(name='Other')}/archive", archived="yes")["warnings"] == []


@pytest.fixture
def her_job(anna, app, token, monkeypatch):
    monkeypatch.setattr(forecasts, "Workers", lambda jobs: Workers(1))
    anna.do("/forecast/start", battles=MAX_BATTLES)
    job = app.state[f"jobs {co_gms.digest_of(token)}"].running
    while not job.done:
        time.sleep(0.02)
    yield job
    job.cancelled.set()


def test_revoking_stops_his_forecast_and_tells_his_page(anna, store, her_job):
    change(store, "Game", co_gms.revoke_co_gm, "Анна")
    assert her_job.ended.wait(60)
    polled = anna.get(f"{GAME}/forecast/progress", headers={"x-otryad": "1"})
    assert (polled.status_code, "has been revoked" in polled.json()["error"]) == (401, True)


def test_the_gm_sees_his_forecast_from_any_game_and_stops_it(anna, client, store, sample, stranger, her_job):
    boris = {"authorization": f"Bearer {change(store, 'Game', co_gms.add_co_gm, 'Boris')}"}
    assert "Анна" not in stranger.get(f"{GAME}/forecast", headers=boris).text
    stranger.post(f"{GAME}/forecast/cancel", data={"job": her_job.id}, headers=boris)
    other = f"/games/{sample(name='Other')}/forecast"
    assert "The co-GM Анна is playing battles" in client.read(other)
    client.act(f"{other}/cancel", job=her_job.id)
    assert her_job.ended.wait(60)
    assert ("Анна" in client.read(other), "Stopped." in anna.read(f"{GAME}/forecast")) == (False, True)


@pytest.mark.parametrize(
    ("path", "asked"), [("forecast", {}), ("balance", {"unit": "Cultist"}), ("whatif", {"against": "Game"})]
)
def test_revoking_stops_what_he_waits_for_from_the_api(stranger, store, token, monkeypatch, path, asked):
    def then_revoked(jobs):
        change(store, "Game", co_gms.revoke_co_gm, "Анна")
        return Workers(1)

    monkeypatch.setattr(forecasts, "Workers", then_revoked)
    monkeypatch.setattr(admitting, "RECHECK", 0)
    reply = stranger.post(f"/api/v1{GAME}/{path}", json=asked, headers={"authorization": f"Bearer {token}"})
    assert (reply.status_code, "has been revoked" in reply.json()["error"]) == (401, True)


def test_his_token_is_no_key_and_his_forms_need_his_own_pages(anna, token):
    assert anna.get("/enter", params={"key": token}).status_code == 401
    for csrf in ("", SETTINGS.csrf_token):
        assert anna.post(f"{GAME}/roster/add", data={"name": "Ogre", "_csrf": csrf}).status_code == 403


def test_a_link_revoked_while_its_request_waits_changes_nothing(anna, store, monkeypatch):
    def then_revoked(*asked):
        held = admitted(*asked)
        change(store, "Game", co_gms.revoke_co_gm, "Анна")
        return held

    admitted = admitting._holders
    monkeypatch.setattr(admitting, "_holders", then_revoked)
    assert (anna.do("/roster/add", name="Ogre").status_code, told(store)) == (401, [])


@pytest.mark.parametrize("route", ["GET /games/{game}/co-gms", "POST /games/{game}/players/link"])
def test_a_route_opened_by_mistake_still_gives_him_neither_the_key_nor_the_desk(anna, monkeypatch, route):
    monkeypatch.setattr(admitting, "OPEN_TO_CO_GMS", {route})
    method, path = route.format(game="Game").split()
    assert (anna.do(path.removeprefix(GAME)) if method == "POST" else anna.get(path)).status_code == 403


def test_the_gms_calculations_are_neither_shown_to_him_nor_his_to_stop(anna, client, app, sample, monkeypatch):
    def endless(start, other, *, watch, **how):
        watch.progress(1, 2)
        released.wait()
        raise InputError("Stopped.")

    released = threading.Event()
    monkeypatch.setattr(forecasts, "what_if", endless)
    client.act(f"{GAME}/forecast/whatif/start", against=sample(name="Moonshine"))
    try:
        job = app.state.jobs.running
        assert "Moonshine" not in anna.read(f"{GAME}/forecast/whatif")
        assert json.loads(anna.read(f"{GAME}/forecast/progress"))["job"] is None
        assert anna.do("/forecast/cancel", job=job.id).status_code == 200
        assert app.state.jobs.running is job
    finally:
        released.set()


@pytest.mark.disk
def test_damage_tells_him_no_path_and_no_backup(anna, client, home):
    spoil("Game", "state")
    assert str(database_file(home)) in client.get(f"{GAME}/orders").text
    shown = anna.get(f"{GAME}/orders").text
    assert ("Tell the GM" in shown, str(home) in shown, "/rescue" in shown) == (True, False, False)


def test_a_strangers_guesses_from_his_address_do_not_lock_him_out(anna, app):
    anna.read(f"{GAME}/orders")
    app.state.rate_limits.refusals["testclient"].spend(REFUSALS.at_once * 2)
    assert anna.get(f"{GAME}/orders", headers={"authorization": "Bearer guess"}).status_code == 429
    assert anna.get(f"{GAME}/orders").status_code == 200


def test_on_either_database_only_his_own_transaction_is_confined_and_signed(any_store):
    system = load_system("skirmish")
    for name in ("Game", "Other"):
        shelf.new_game(any_store, name, system, sources.from_sample(system).battle, seed=1)
    token = change(any_store, "Game", co_gms.add_co_gm, "Анна")
    with any_store.writing() as connection:
        admitting.hold_to_his_game(connection, co_gms.holders_of(connection, [token])[token])
        publishing.publish(Game(connection, "Game"))
        with pytest.raises(InputError, match="not found"):
            Game(connection, "Other")
    for name in ("Game", "Other"):  # On the same connection of the pool.
        change(any_store, name, publishing.publish)
    assert told(any_store) == [(1, "Анна", "publish"), (2, "", "publish")]
