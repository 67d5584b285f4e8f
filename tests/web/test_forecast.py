"""The Forecast tab, by its routes. The battles are played in this process; the browser's test spawns workers."""

import html
import re
import threading
import time

import pytest

from otryad.analysis import workers
from otryad.analysis.forecasts import MAX_BATTLES
from otryad.analysis.runs import sides_of
from otryad.analysis.workers import CancelledError, Workers
from otryad.engine.registry import load_system, rulebook_ids
from otryad.games.foresight import forecasts
from otryad.games.game import change, look, writing
from otryad.games.library import shelf
from otryad.games.round import drafts, publishing
from otryad.games.setup import rostering
from otryad.text.spelling import percent
from otryad.web.desk import jobs
from otryad.web.forms import what_if
from tests.web.test_forms import Forms

TAB = "/games/Game/forecast"


@pytest.fixture(autouse=True)
def one_process(monkeypatch):
    monkeypatch.setattr(forecasts, "Workers", lambda jobs: Workers(1))


def ask(client, page="", **fields):
    """Start a calculation, wait for it, and return its page."""
    client.act(f"{TAB}{page}/start", **{"battles": 10, "seed": 7} | fields)
    while client.get(f"{TAB}/progress").json()["job"]:
        time.sleep(0.02)
    return html.unescape(client.read(TAB + page))


@pytest.mark.parametrize("system", rulebook_ids())
def test_a_forecast_shows_the_use_cases_figures_and_leaves_the_game_alone(client, store, sample, system):
    sample(system)
    before = look(store, "Game", shelf.export_game)
    page = ask(client, battles=5)
    made = forecasts.forecast(look(store, "Game", forecasts.present), battles=5, seed=7)
    for side in made.sides:
        assert f'>{percent(side.wins.share)}</span> <span class="muted">{percent(side.wins.low)} –' in page
    assert all(words in page for words in (*made.assumptions, *(unit.name for unit in made.units), "A typical battle"))
    assert "has changed since" not in page
    assert look(store, "Game", shelf.export_game) == before


def test_an_answer_follows_the_language_and_knows_when_it_is_old(client, store, sample):
    sample()
    assert "has changed since" not in ask(client)
    client.get("/prefer?language=ru")
    page = client.read(TAB)
    client.get("/prefer?language=en")
    assert all(words in page for words in ("Доктрина", "<h3>Раунд 1"))
    assert Forms(page).fields["ask"]["seed"] == ["7"]
    change(store, "Game", rostering.edit_unit, "Jack", {"accuracy": 9})
    assert "has changed since" in client.read(TAB)


def test_one_runs_at_a_time_and_stopping_it_keeps_its_own_figures(client, sample):
    sample()
    ask(client, seed=5)
    client.act(f"{TAB}/start", battles=MAX_BATTLES, seed=7)
    while not (progress := client.get(f"{TAB}/progress").json())["done"]:
        time.sleep(0.02)
    job = progress["job"]
    assert "still running" in client.act(f"{TAB}/balance/start", 422, unit="Cultist", chance=70)["error"]
    client.act(f"{TAB}/cancel", job="an older one")
    assert "Playing the battles" in client.read(TAB)
    client.act(f"{TAB}/cancel", job=job)
    assert client.get(f"{TAB}/progress").json()["job"] is None
    stopped = html.unescape(client.read(TAB))
    assert ("Playing the battles" in stopped, "Stopped." in stopped) == (False, True)
    played = re.search(r"good to ±[\d.]+%\. Battles played: (\d+)", stopped)[1]
    assert figures_of(stopped) == figures_of(ask(client, battles=played))


def figures_of(page):
    return page[page.index('<div class="outcomes">') :]


@pytest.fixture
def stop_after(monkeypatch):
    """Stop is pressed once the job has played so many battles."""

    def arrange(battles):
        def advance(job, done, due):
            usual(job, done, due)
            if done >= battles:
                job.cancelled.set()

        monkeypatch.setattr(jobs.Job, "advance", advance)

    usual = jobs.Job.advance
    monkeypatch.setattr(workers, "BATCH_SECONDS", 0)  # One battle at a time.
    return arrange


BALANCE = {"unit": "Cultist", "chance": 60}
WHAT_IF = {"whose.0": "units:Cultist", "field.0": "count", "value.0": "2"}


@pytest.mark.parametrize(
    ("page", "fields", "played", "words"),
    [
        ("/balance", BALANCE, 0, "Stopped before the first battle"),
        ("/balance", BALANCE, 3, "these were tried. Battles for each: 3."),
        ("/balance", BALANCE, 5, "these were tried. Battles for each: 4."),
        ("/whatif", WHAT_IF, 3, "only the battle as it is"),
        ("/whatif", WHAT_IF, 4, "only the battle as it is"),
        ("/whatif", WHAT_IF, 6, "Battles as it is: 4; with the change: 2. Seed: 7"),
    ],
)
def test_a_stopped_balance_or_what_if_says_how_far_it_got(client, sample, stop_after, page, fields, played, words):
    sample()
    ask(client, page, battles=1, seed=5, **fields)
    stop_after(played)
    shown = ask(client, page, battles=4, **fields)
    assert (words in shown, "Seed: 5" in shown, "balance/apply" in shown) == (True, False, False)


def test_figures_are_shown_under_way_and_only_in_their_own_game(client, sample):
    sample()
    sample(name="Other")
    client.act(f"{TAB}/start", battles=MAX_BATTLES)
    while not (progress := client.get(f"{TAB}/progress").json())["so_far"]:
        time.sleep(0.02)
    elsewhere = client.get("/games/Other/forecast/progress").json()
    client.act(f"{TAB}/cancel", job=progress["job"])
    assert all(words in progress["so_far"] for words in ("So far the chances are good to ±", "Chance to win", "Jack"))
    assert (elsewhere["job"], elsewhere["so_far"]) == (progress["job"], None)


def test_without_a_number_of_battles_it_stops_at_two_points(client, store, sample):
    with writing(store, sample()) as game, game.setting_up() as battle:
        *_others, last = (unit for unit in battle.units.values() if not unit.player and not unit.hidden)
        battle.units = {key: unit for key, unit in battle.units.items() if unit.player or unit is last}
    assert Forms(client.read(TAB)).fields["ask"]["battles"] == [""]
    made = forecasts.forecast(look(store, "Game", forecasts.present), margin=0.02, seed=7)
    assert made.battles < 2400
    assert f"Battles in each forecast: {made.battles}." in ask(client, battles="")


def test_cancelling_reaches_the_work():
    desk, job, stopped = jobs.Jobs(), jobs.Job("Game", "forecast", "", {}), threading.Event()

    def work(watch):
        while not watch.cancelled():
            watch.progress(0, 1)
        stopped.set()
        raise CancelledError

    desk.start(job, work)
    desk.cancel(job.id)
    assert stopped.wait(60)


def test_only_the_latest_answers_are_kept(monkeypatch):
    monkeypatch.setattr(jobs, "MOST_KEPT", 2)
    desk = jobs.Jobs()
    for game in "abac":
        desk.start(jobs.Job(game, "forecast", "", {}), lambda watch: watch.progress(1, 1))
        while desk.running:
            time.sleep(0.01)
    assert [game for game in "abc" if desk.finished(game, "forecast")] == ["a", "c"]


def test_a_failure_under_way_is_shown_on_the_page(client, sample, monkeypatch):
    sample()
    monkeypatch.setattr(forecasts, "typical_battle", lambda start, made: 1 / 0)
    assert "this is our fault" in ask(client)


def test_a_bad_question_is_refused_beside_its_field(client, sample):
    sample()
    for page, fields, field in [
        ("", {"battles": 0}, "battles"),
        ("", {"battles": MAX_BATTLES + 1}, "battles"),
        ("", {"seed": "x"}, "seed"),
        ("/balance", {"unit": "Cultist", "chance": "100%"}, "chance"),
        ("/balance", {"unit": "Cultist", "chance": ""}, "chance"),
        ("/whatif", {}, "whose.0"),
        ("/whatif", {"whose.1": "units:Jack", "field.1": "accuracy", "value.1": "lots"}, "value.1"),
    ]:
        problem = client.act(f"{TAB}{page}/start", 422, **fields)
        assert problem["field"] == field
        assert not problem["error"].startswith(("Jack.", "accuracy", field))
        assert client.get(f"{TAB}/progress").json()["job"] is None


@pytest.mark.parametrize("system", rulebook_ids())
def test_an_empty_game_opens_every_page_and_says_why_it_has_no_forecast(client, store, system):
    shelf.new_game(store, "Game", load_system(system), load_system(system).empty_battle())
    for page in (f"{TAB}/luck", "/games/Game/map", "/games/Game/map/board", "/games/Game/sheets"):
        client.read(page)
    assert all("two sides" in client.read(page) for page in (TAB, f"{TAB}/balance", f"{TAB}/whatif"))
    assert "two sides" in client.act(f"{TAB}/start", 422)["error"]


def test_a_battle_that_is_over_offers_no_forecast(client, store, sample):
    with writing(store, sample()) as game, game.setting_up() as battle:
        battle.over = True
    assert "nothing to foresee" in client.read(TAB)
    assert "Make a forecast" not in client.read(TAB)


def test_balance_names_the_count_that_the_use_case_finds(client, store, sample):
    sample()
    found = forecasts.balance(look(store, "Game", forecasts.present), "Cultist", chance=0.6, battles=10, seed=7)
    assert f'class="figure">Cultist ×{found.count}<' in ask(client, "/balance", unit="Cultist", chance="60")


def test_a_what_if_says_what_it_changed_and_keeps_its_question(client, sample):
    sample()
    sample(name="Other")
    row = {"whose.0": "units:Cultist", "field.0": "count", "value.0": "12"}
    page = ask(client, "/whatif", **row)
    assert "Cultist ×4 · count: 4 → 12" in page
    assert {name: Forms(page).fields["ask"][name][0] for name in row} == row
    same = ask(client, "/whatif", against="Other")
    assert "The game «Other»" in same
    assert same.count('class="figure">0<') == same.count("may be chance") == 2


@pytest.mark.parametrize("system", rulebook_ids())
def test_each_value_that_a_what_if_offers_can_be_supposed_as_it_is(store, sample, system):
    start = look(store, sample(system), forecasts.present)
    for group in what_if.subjects(start).values():
        for whose in list(group)[:: max(1, len(group) - 1)]:
            for field in next(what_if.what_if_rows_of(start, {"whose.0": whose})).fields:
                asked = {"whose.0": whose, "field.0": field}
                asked["value.0"] = next(what_if.what_if_rows_of(start, asked)).now.value
                other = what_if.supposed(start, asked)
                is_many = "×" in group[whose] or group[whose] in sides_of(start.battle)
                assert is_many or other.battle == start.battle, asked


def test_luck_counts_only_published_rolls(client, store, sample):
    sample()
    change(store, "Game", drafts.resolve_draft, auto=True)
    assert "their luck will show here" in client.read(f"{TAB}/luck")
    change(store, "Game", publishing.publish)
    assert "Checks passed" in client.read(f"{TAB}/luck")


def test_the_apply_button_makes_the_count_that_was_forecast_once(client, store, sample):
    sample()
    page = ask(client, "/balance", unit="Cultist", chance=99, battles=4)
    sent = {
        name: re.search(rf'type="hidden" name="{name}" value="([^"]*)"', page)[1] for name in ("unit", "count", "seen")
    }
    client.act(f"{TAB}/balance/apply", **sent)
    units = look(store, "Game", forecasts.present).battle.units.values()
    assert sum(unit.name.startswith("Cultist") for unit in units) == int(sent["count"])
    client.act(f"{TAB}/balance/apply", 409, **sent)
    assert "balance/apply" not in client.read(f"{TAB}/balance")
