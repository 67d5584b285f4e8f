import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from threading import Barrier

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from otryad.engine.state import BULKY_FIELDS
from otryad.games.game import change, look, reading, writing
from otryad.games.library import shelf
from otryad.games.posts import editions
from otryad.games.round import drafts, orders, publishing
from otryad.games.setup import sources
from otryad.store import chat_tables, link_tables  # noqa: F401 - they add their tables to the metadata
from otryad.store.database import Store
from otryad.store.schema import REVISION, metadata
from otryad.systems.skirmish import SYSTEM
from otryad.text import InputError
from otryad.text.errors import StaleError

pytestmark = pytest.mark.disk


@pytest.fixture
def store(any_store):
    return any_store


@pytest.fixture
def game(store):
    name = shelf.new_game(store, "Ёлки/../палки: CON", SYSTEM, sources.from_sample(SYSTEM).battle)
    change(store, name, publishing.publish)
    change(store, name, drafts.resolve_draft, auto=True)
    return name


def test_the_migrations_make_the_schema(store):
    with store.reading() as connection:
        context = MigrationContext.configure(connection)
        assert (context.get_current_revision(), compare_metadata(context, metadata)) == (REVISION, [])


def test_a_name_is_found_in_any_case_and_never_taken_twice(store, game):
    assert look(store, "елки/../ПАЛКИ: con", editions.known_battle).round == 2
    with pytest.raises(InputError, match="already a game"):
        shelf.import_game(store, look(store, game, shelf.export_game))


def test_an_export_carries_the_history_the_draft_and_the_dice(store, game, tmp_path):
    exported = look(store, game, shelf.export_game)
    assert len(json.loads(exported)["parts"]) == len(BULKY_FIELDS)
    with closing(Store(tmp_path / "other")) as other:
        assert shelf.import_game(other, exported) == game
        assert look(other, game, shelf.export_game) == exported
        assert look(other, game, drafts.look_at_draft) == look(store, game, drafts.look_at_draft)
        assert look(other, game, editions.get_post, round_number=1) == look(
            store, game, editions.get_post, round_number=1
        )


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: data[: len(data) // 2], "damaged"),
        (lambda data: b"[]", "damaged"),
        (lambda data: data.replace(b'"version":', b'"version":9', 1), "newer"),
        (lambda data: data.replace(b'"kind":"state"', b'"kind":"order"', 1), "out of order"),
        (lambda data: data.replace(b'"weapon":"lasgun"', b'"weapon":"sling"'), "changed since"),
    ],
)
def test_a_spoilt_export_is_refused_whole(store, game, spoil, cause):
    with pytest.raises(InputError, match=cause):
        shelf.import_game(store, spoil(look(store, game, shelf.export_game)), "copy")
    assert len(shelf.list_games(store)) == 1


def test_stale_edits_are_refused_but_players_never_collide(store, game):
    seen = look(store, game, drafts.look_at_draft).version
    change(store, game, orders.give_order, ["Jack"], {"action": "wait"}, seen=seen)
    change(store, game, orders.give_order, ["Doc"], {"action": "wait"}, seen=seen)
    with pytest.raises(StaleError):
        change(store, game, orders.give_order, ["Jack"], {"action": "sprint"}, seen=seen)
    with pytest.raises(StaleError):
        change(store, game, publishing.publish, seen=seen)


def test_of_writers_who_saw_the_same_draft_only_one_wins(store, game):
    seen = look(store, game, drafts.look_at_draft).version
    stores, start = [Store() for _writer in range(4)], Barrier(4)

    def publish(own):
        start.wait()
        with closing(own), suppress(StaleError):
            return change(own, game, publishing.publish, seen=seen)

    with ThreadPoolExecutor(4) as pool:
        assert [number for number in pool.map(publish, stores) if number] == [2]


def test_orders_sent_at_once_through_several_connections_all_arrive(store, game):
    names = ["Thunder", "Jack", "Bull", "Fox", "Doc"]

    def send(name):
        with closing(Store()) as own:
            change(own, game, orders.give_order, [name], {"action": "other", "text": "at once"})

    with ThreadPoolExecutor(5) as pool:
        list(pool.map(send, names))
    assert {row.unit for row in look(store, game, drafts.look_at_draft).orders if row.text == "at once"} == set(names)


def test_a_setting_outlives_an_undo_and_an_export(store, game):
    with writing(store, game) as journal:
        journal.put_setting("colours", ["red"])
    change(store, game, publishing.undo)
    shelf.import_game(store, look(store, game, shelf.export_game), "copy")
    with reading(store, "copy") as journal:
        assert (journal.setting("colours", list[str]), journal.setting("other", int)) == (["red"], None)
