import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from otryad.engine.registry import system_ids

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
    assert api("GET", f"{GAME}/post", style="text")["messages"][0].startswith("Round 1. Dawn")
    assert "Zealot" not in [unit["name"] for unit in api("GET", GAME, as_unit="Fox")["units"]]
    assert api("POST", "/api/v1/imports", api("GET", f"{GAME}/export"), rename="Copy")["game"] == "Copy"
    assert api("POST", f"{GAME}/undo") == {"round": 1}
    assert [step["what"] for step in api("GET", f"{GAME}/history")] == ["publish", "undo"]


def test_units_are_added_edited_and_removed(api):
    api("POST", "/api/v1/games", {"name": "Game", "system": "skirmish"})
    assert api("POST", f"{GAME}/units", {"name": "Mook", "count": 2}) == ["Mook 1", "Mook 2"]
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


def test_no_request_that_the_document_allows_breaks_the_server(api, stranger, sample):
    sample()
    schema = schemathesis.openapi.from_dict(api("GET", "/api/v1/openapi.json"))
    operations = [found.ok() for found in schema.get_all_operations()]
    assert len(operations) > 25
    for operation in operations:
        known = {
            "game": "Game",
            "system": "skirmish",
            "check": "check",
            "unit": "Jack",
            "order": "Jack",
            "amendment": "1",
        }

        @settings(max_examples=3, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(st.just(operation.path.format_map(known)), operation.as_strategy())
        def send(path, case):
            body = case.body if isinstance(case.body, dict | list) else None
            query = {name: value for name, value in (case.query or {}).items() if value is not None}
            response = stranger.request(case.method, path, json=body, params=query)
            assert response.status_code in (200, 400, 409, 422), response.text

        send()
