import re
from pathlib import Path

import pytest

from otryad.engine.registry import system_ids
from tests.fuzz.api import fuzz_api

GAME = "/api/v1/games/Game"


@pytest.fixture
def api(app, stranger):
    stranger.headers["authorization"] = f"Bearer {app.state.settings.key}"

    def call(method, path, body=None, status=200, **query):
        response = stranger.request(method, path, json=body, params=query)
        assert response.status_code == status, response.text
        return response.json()

    return call


def test_a_round_from_thread_to_post(api):
    api("POST", "/api/v1/games", {"name": "Game", "system": "skirmish", "sample": "barricade", "seed": 1})
    assert api("POST", f"{GAME}/thread", {"text": "Jack: I fire at Gunner"})["orders"][0]["target"] == "Gunner"
    stale = api("POST", f"{GAME}/resolve", {})["version"]
    sheet = api("POST", f"{GAME}/amendments", [{"kind": "force", "roll": "Jack.shot", "outcome": True, "why": "luck"}])
    assert [roll["passed"] for roll in sheet["rolls"] if (roll["unit"], roll["purpose"]) == ("Jack", "shot")] == [
        True,
        True,
    ]
    version = api("PUT", f"{GAME}/prose", {"title": "Dawn"})["version"]
    api("POST", f"{GAME}/publish", {"seen": stale}, 409)
    assert api("POST", f"{GAME}/publish", {"seen": version}) == {"published": 1}
    assert api("GET", f"{GAME}/post", format="text")["messages"][0].startswith("Round 1. Dawn")
    assert "Zealot" not in [unit["name"] for unit in api("GET", GAME, as_unit="Fox")["units"]]
    assert api("POST", "/api/v1/imports", api("GET", f"{GAME}/export"), name="Copy")["game"] == "Copy"
    assert api("POST", f"{GAME}/undo") == {"round": 1}
    assert [step["what"] for step in api("GET", f"{GAME}/history")] == ["publish", "undo"]


def test_units_are_added_edited_and_removed(api):
    api("POST", "/api/v1/games", {"name": "Game", "system": "skirmish"})
    assert api("POST", f"{GAME}/units", {"name": "Mook", "count": 2}) == {"units": ["Mook 1", "Mook 2"]}
    api("PATCH", f"{GAME}/units/Mook 2", {"Точность": 9})
    api("DELETE", f"{GAME}/units/Mook 1")
    assert [(unit["name"], unit["stats"]["accuracy"]) for unit in api("GET", GAME)["units"]] == [("Mook 2", 9)]


def test_the_calculator_needs_no_game(api):
    made = api("POST", "/api/v1/systems/skirmish/checks/check", {"keys": {"stat": 6}, "dice": [7]})
    assert (made["chance"], made["result"]) == ("3/5", {"success": False})
    assert [each["id"] for each in api("GET", "/api/v1/systems")] == system_ids()


def test_errors_have_one_shape(api, sample):
    sample()
    assert api("GET", "/api/v1/games/Nothing", status=404)["error"] == "There is no game called «Nothing»."
    assert api("POST", f"{GAME}/thread", {"text": 5}, 400)["field"] == "text"
    assert api("POST", f"{GAME}/orders", {"units": ["Jack"], "fields": {"action": "dance"}}, 422)["field"] == "action"


def test_a_cookie_alone_changes_nothing(client, sample):
    sample()
    assert client.post(f"{GAME}/publish", json={}).status_code == 403


@pytest.mark.parametrize("query", [{"as": "Fox"}, {"as_unit": ""}, {"as_unit": "Fox", "name": "Other"}])
def test_a_slip_in_the_query_never_gives_the_gms_view(api, sample, query):
    sample()
    assert "as_unit" in api("GET", GAME, status=400, **query)["error"]


@pytest.mark.parametrize(
    ("route", "body", "status", "cause"),
    [
        ("POST units", '{"x": ' + "[" * 100_000 + "]" * 100_000 + "}", 422, "nested too deeply"),
        ("PATCH pack", '{"system' + ".a" * 5000 + '": 1}', 422, "nested too deeply"),
        ("POST units", '{"name": null}', 422, "single value"),
        ("POST publish", "", 400, "must be JSON"),
        ("POST publish", "{", 400, "truncated"),
        ("POST amendments", "[" + ",".join(['{"kind": "end", "why": "w"}'] * 101) + "]", 422, "at most 100"),
    ],
    ids=range(6),
)
def test_an_odd_body_is_refused_with_its_cause(api, stranger, sample, route, body, status, cause):
    sample()
    method, path = route.split()
    response = stranger.request(method, f"{GAME}/{path}", content=body)
    assert (response.status_code, cause in response.json()["error"]) == (status, True)


def test_dice_need_no_game(api):
    assert api("POST", "/api/v1/roll", {"expr": "2к6+3", "dice": [3, 4]})["total"] == 10
    assert api("POST", "/api/v1/odds", {"expr": "2d6>=7"})["outcomes"] == {"0": "5/12", "1": "7/12"}


def test_a_game_is_set_up_with_a_pack_a_roster_and_an_alias(api, stranger):
    api("POST", "/api/v1/games", {"name": "Game", "system": "skirmish"})
    pack = '[weapons.bow]\nname = "Bow"\nrange = 60'
    assert "weapons.bow.range" in stranger.post(f"{GAME}/pack", content=pack).json()["changed"]
    assert api("PATCH", f"{GAME}/pack", {"switches.long_shots": True}) == {"changed": ["switches.long_shots"]}
    assert "long_shots = true" in stranger.get(f"{GAME}/pack").text
    weapon = next(field for field in api("GET", f"{GAME}/fields")["unit"] if field["id"] == "weapon")
    assert weapon["choices"]["bow"] == "Bow"
    roster = "имя;игрок;оружие;x\nЗоя;да;bow;0\nOrc;нет;;40".encode("cp1251")
    assert stranger.post(f"{GAME}/roster", content=roster).json() == {"notices": []}
    assert "Зоя" in stranger.get(f"{GAME}/roster").content.decode()
    api("PATCH", f"{GAME}/conditions", {"accuracy_mod": -1})
    assert api("GET", GAME)["conditions"]["accuracy_mod"] == -1
    api("POST", f"{GAME}/aliases", {"alias": "z/77", "unit": "Зоя"})
    assert api("POST", f"{GAME}/thread", {"text": "z/77: I fire at Orc"})["orders"][0]["unit"] == "Зоя"
    api("DELETE", f"{GAME}/aliases", alias="z/77")
    assert api("GET", f"{GAME}/aliases") == {}


def test_a_sheet_is_reviewed_and_a_battle_forecast(api, sample):
    sample("armymen")
    assert api("POST", f"{GAME}/review", {"fields": {"strength": 10, "agility": 10, "intellect": 10}})["objections"]
    made = api("POST", f"{GAME}/forecast", {"battles": 4, "seed": 1})
    assert sum(made["wins"].values()) + made["draws"] == 1


def test_the_manual_lists_every_route(api):
    manual = (Path(__file__).parents[2] / "docs/api.md").read_text(encoding="utf-8")
    routes = {
        f"{method.upper()} {path.removeprefix('/api/v1').removeprefix('/games/{game}')}".strip()
        for path, methods in api("GET", "/api/v1/openapi.json")["paths"].items()
        for method in methods
    }
    tables = "".join(line for line in manual.splitlines() if line.startswith("| `"))
    assert set(re.findall(r"`((?:GET|POST|PUT|PATCH|DELETE)[^`?]*)", tables)) == routes


def test_requests_made_from_the_document_get_the_answers_that_it_describes(store):
    assert fuzz_api(store, "skirmish", examples=2, seeded=True) == []
