"""The desk and the API with one damaged game."""

import re

import pytest

from otryad.games.game import change, look
from otryad.games.library import shelf
from otryad.games.round import publishing
from otryad.store import backups
from otryad.store.database import database_file
from tests.games.spoiling import BURIED, DAMAGE, played, spoil

pytestmark = pytest.mark.disk


@pytest.fixture
def good(store):
    played(store, "Depot")
    played(store, "Other")
    return backups.back_up(database_file(), "by-hand").file


@pytest.mark.parametrize("damage", [each for each in DAMAGE if each not in BURIED])
def test_the_lists_mark_a_damaged_game_and_point_to_its_backup(client, good, damage):
    spoil("Depot", damage)
    first = client.get("/")
    assert (first.status_code, first.text.count("Does not open")) == (200, 1)
    assert sorted(re.findall(r'class="entry" href="(.*?)"', first.text)) == ["/games/Other", "/rescue?name=Depot"]
    assert good.name in client.get("/rescue?name=Depot").text
    listed = {each["name"]: each["damage"] for each in client.get("/api/v1/games").json()}
    assert (listed["Other"], good.name in listed["Depot"]) == (None, True)


def test_a_button_brings_back_the_one_game_once(client, store, good):
    change(store, "Other", publishing.publish)
    before = [look(store, name, shelf.export_game) for name in ("Depot", "Other")]
    spoil("Depot", "state")
    assert 'href="/rescue?name=Depot"' in client.get("/games/Depot/orders").text
    client.act("/rescue", 409, name="Depot", backup="another")
    client.act("/rescue", name="Depot", backup=good.name)
    assert [look(store, name, shelf.export_game) for name in ("Depot", "Other")] == before
    change(store, "Depot", publishing.publish)
    client.act("/rescue", 409, name="Depot", backup=good.name)
    assert look(store, "Depot", lambda game: game.round) == 4
    assert client.get("/rescue?name=Nothing").status_code == 404


def test_a_game_that_no_backup_has_can_be_put_out_of_the_way(client, store, good):
    played(store, "Late")
    spoil("Late", "state")
    assert "It opens in no backup" in client.get("/rescue?name=Late").text
    client.act("/games/Late/archive", archived="yes")
    assert "/rescue?name=Late" in client.get("/").text.partition('id="archive"')[2]


def test_the_way_back_in_a_browser(desk, audit, store):
    played(store, name := "Склад / 2 & Co")
    backups.back_up(database_file(), "by-hand")
    spoil(name, "state")
    desk.goto("/")
    audit(desk)
    desk.click("text=How to get it back")
    button = desk.wait_for_selector("text=Bring this game back")
    audit(desk)
    button.click()
    desk.wait_for_selector("text=is back at round 3")
    assert look(store, name, lambda game: game.battle().round) == 3
