"""One damaged game among sound ones: the lists, the backups, and getting it back."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import text

from otryad.engine import registry
from otryad.games.game import change, look, reading, writing
from otryad.games.library import shelf
from otryad.games.library.backups import list_with_troubles, restore_game, trouble_with
from otryad.games.players import chats, seats
from otryad.games.round import publishing
from otryad.games.setup import sources
from otryad.store import backups, links
from otryad.store.database import Store, database_file
from otryad.store.journal import list_games
from otryad.store.outbox import Outbox
from otryad.text import InputError
from tests.games.spoiling import BURIED, DAMAGE, SHOWN, played, spoil

pytestmark = pytest.mark.disk


@pytest.fixture
def good(store):
    """The backup of two games in round 3, one of which has since gone on."""
    played(store, "Склад")
    played(store, "Other")
    file = roll()
    change(store, "Other", publishing.publish)
    return file


def roll():
    for each in backups.list_backups(database_file()):
        os.utime(each, (0, 0))
    backups.roll(database_file())
    return backups.list_backups(database_file())[0]


def exports(store):
    return [look(store, name, shelf.export_game) for name in ("Склад", "Other")]


@pytest.mark.parametrize("damage", DAMAGE)
def test_any_damage_is_found_by_a_backup_and_mended_without_touching_the_other_games(cli, store, good, damage):
    before = exports(store)
    spoil("Склад", damage)
    listed = {each["name"]: each["damage"] for each in cli("list", "--json").json}
    assert listed["Other"] is None
    assert (
        damage in BURIED
        or f'at round 3. To bring back this game alone: otryad restore {good.name} --game "Склад"' in listed["Склад"]
    )
    made = cli("backup", "--json").json
    assert (list(made["damaged"]), made["file"].endswith("by-hand-with-damage.sqlite3")) == (["Склад"], True)
    aside = cli("restore", "--game", "склад", "--json").json["put_aside"]
    assert exports(store) == before
    assert list(backups.damaged_in(Path(aside))) == ["Склад"]
    assert cli("backup", "--json").json["damaged"] == {}


@pytest.mark.parametrize("damage", SHOWN)
def test_a_command_that_meets_damage_names_the_game_and_the_way_out(cli, good, damage):
    spoil("Склад", damage)
    message = cli("publish", "Склад", code=2).err
    assert ("The game «Склад» in" in message, 'otryad restore --game "Склад"' in message) == (True, True), message
    table = cli("list")
    assert (table.out.count("does not open"), good.name in table.err) == (1, True)


def test_bad_backups_push_out_no_good_one_and_the_other_games_still_get_fresh_ones(store, good, monkeypatch, caplog):
    monkeypatch.setattr(backups, "KEPT", 2)
    sound = [roll(), good]
    spoil("Склад", "an old record")
    flawed = [roll() for _day in range(4)]
    assert backups.list_backups(database_file()) == [flawed[3], flawed[2], *sound]
    assert "«Склад» does not open" in caplog.text
    assert trouble_with(store, "Склад").copy.file == sound[0]
    assert backups.newest_copy(backups.list_backups(database_file()), "Other").file == flawed[3]
    backups.roll(database_file())
    assert backups.list_backups(database_file())[0] == flawed[3]  # A flawed one counts as recent, too.
    restore_game(store, "Склад")
    fresh = [roll(), roll()]
    assert backups.list_backups(database_file(), "auto*") == fresh[::-1]


def test_a_second_damaged_game_keeps_its_last_good_copy_which_is_in_a_flawed_backup(store, good, monkeypatch):
    monkeypatch.setattr(backups, "KEPT", 2)
    spoil("Склад", "state")
    last_good = roll()
    spoil("Other", "state")
    for _day in range(4):
        roll()
    assert trouble_with(store, "Other").copy.file == last_good
    assert [restore_game(store, name).round for name in ("Склад", "Other")] == [3, 4]


def test_a_ruined_page_of_the_file_costs_only_the_game_on_it(cli, store, good):
    change(store, "Склад", lambda game: game.put_setting("long", "marker" * 5000))
    other = exports(store)[1]
    store.close()
    data = bytearray(database_file().read_bytes())
    page = (data.index(b"marker" * 600) + 100) // 4096 * 4096
    data[page : page + 4096] = b"\xff" * 4096
    database_file().write_bytes(data)
    assert [(each.listing.name, bool(each.damage)) for each in sorted(shelf.look_over(store))] == [
        ("Other", False),
        ("Склад", True),
    ]
    assert trouble_with(store, "Склад").copy.file == good
    flawed = roll()
    assert flawed.name.endswith("auto-with-damage.sqlite3")
    store.close()
    aside = cli("restore", good, "--json").json["put_aside"]
    for source in (flawed, aside):
        cli("restore", source, "--game", "Other")
        assert exports(store)[1] == other


def test_a_game_whose_system_is_gone_is_marked_and_opens_when_it_is_back(cli, store, toy, monkeypatch):
    shelf.new_game(store, "Joust", toy, sources.from_sample(toy).battle)
    with monkeypatch.context() as patch:
        patch.delitem(registry._entry_points(), "toy")
        assert "its system, «toy», is not installed. Install the package" in cli("list").err
        assert "«Joust» needs the system «toy»" in cli("status", "Joust", code=2).err
        assert roll().name.endswith("auto-with-damage.sqlite3")
    assert trouble_with(store, "Joust") is None


def test_a_game_is_not_taken_back_by_mistake(cli, store, good, tmp_path):
    before = exports(store)
    (rubbish := tmp_path / "rubbish").write_text("rubbish" * 100)
    newer = shutil.copy(good, tmp_path / "newer")
    with closing(sqlite3.connect(newer)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    spoil("Other", "state", broken := shutil.copy(good, tmp_path / "broken"))
    for arguments, cause in [
        (["--game", "Other"], "is not damaged"),
        (["--game", "Nothing"], "Nothing"),
        ([good, "--game", "Nothing"], "cannot be restored"),
        ([rubbish, "--game", "Other"], "not a database"),
        ([tmp_path / "absent", "--game", "Other"], "no such file"),
        ([newer, "--game", "Other"], "newer Otryad"),
        ([broken, "--game", "Other"], "does not open in this backup"),
    ]:
        assert cause in cli("restore", *arguments, code=2).err
    assert exports(store) == before
    assert "«Other» does not open" in cli("restore", broken).err


def test_an_earlier_game_of_the_same_name_is_not_offered_and_gets_none_of_its_seats(store, good):
    store.close()
    database_file().unlink()
    with closing(Store()) as afresh:
        played(afresh, "Склад")
        change(afresh, "Склад", seats.invite)
        spoil("Склад", "state")
        with pytest.raises(InputError, match="opens in no backup"):
            restore_game(afresh, "Склад")
        assert [restore_game(afresh, name, good).round for name in ("Склад", "Other")] == [3, 3]
        assert look(afresh, "Склад", seats.list_seats) == []


def test_players_keep_their_places_and_are_sent_the_rounds_that_are_played_again(store):
    played(store, "Склад")
    group = chats.meet(store, "telegram", "-1", private=False)
    seats.take_seat(store, change(store, "Склад", seats.invite), group=group, own=None, topic=None, holder="")

    def send(game, number):
        link = links.links_of_game(game.connection, game.id)[0]
        links.add_sent(game.connection, link, 1, game.round, links.Sent(number, "order", "", "{}", links.now()))

    def link(game, unit):
        links.add_link(game.connection, game.id, unit, "", "salt", unit)

    veteran = look(store, "Склад", lambda game: next(iter(game.battle().units)))
    change(store, "Склад", link, veteran)
    change(store, "Склад", send, 1)
    backup = roll()
    change(store, "Склад", send, 2)
    change(store, "Склад", link, "newcomer")
    change(store, "Склад", publishing.publish)
    change(store, "Склад", send, 1)
    (seat,) = seats.seats_of(store, group)
    news = look(store, "Склад", seats.news_for, seat)
    Outbox(store, "telegram").tell(seat, news.version, news.round, [])
    restore_game(store, "Склад", backup)
    with reading(store, "Склад") as game:
        (kept,) = links.links_of_game(game.connection, game.id)
        assert (kept.unit, [len(links.sent_by(game.connection, kept, 1, n)) for n in (3, 4)]) == (veteran, [1, 0])
    assert seats.seats_with_news(store, "telegram") == []
    change(store, "Склад", publishing.publish)
    (seat,) = seats.seats_with_news(store, "telegram")
    assert [report.post.title[:7] for report in look(store, "Склад", seats.news_for, seat).reports] == ["Round 3"]


@pytest.mark.parametrize("release", ["format-1", "format-2"])
def test_every_game_that_a_release_saved_passes_the_check_and_can_be_taken_alone(store, release, tmp_path):
    saved = shutil.copy(Path(__file__).parents[1] / "saves" / "fixtures" / release / "otryad.sqlite3", tmp_path / "old")
    with backups.reading(saved) as connection:
        listed = list_games(connection)
    assert (len(listed), backups.damaged_in(saved)) == (3, {})
    assert [restore_game(store, each.name, saved).round for each in listed] == [each.round for each in listed]


def test_a_damaged_game_is_marked_on_either_database(any_store):
    for name in ("Склад", "Other"):
        played(any_store, name)
    with writing(any_store, "Склад") as game:
        game.connection.execute(text(DAMAGE["draft"]), {"game": game.id})
    causes = {game.name: trouble and trouble.cause for game, trouble in list_with_troubles(any_store)}
    assert causes == {"Склад": "one of its entries is cut short", "Other": None}
