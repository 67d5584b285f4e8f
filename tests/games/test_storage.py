import json
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from otryad.engine.state import BULKY_FIELDS
from otryad.games import drafts, lifecycle, orders, posts, publishing
from otryad.store.database import Store
from otryad.store.journal import StaleError
from otryad.store.schema import REVISION, metadata
from otryad.systems.skirmish import SYSTEM
from otryad.text import InputError


@pytest.fixture
def game(store):
    name = lifecycle.new_game(store, "Ёлки/../палки: CON", SYSTEM, lifecycle.from_sample(SYSTEM).battle)
    publishing.publish(store, name)
    drafts.resolve_draft(store, name, auto=True)
    return name


def test_the_migrations_make_the_schema(store):
    with store.reading() as connection:
        context = MigrationContext.configure(connection)
        assert (context.get_current_revision(), compare_metadata(context, metadata)) == (REVISION, [])


def test_a_name_is_found_in_any_case_and_never_taken_twice(store, game):
    assert posts.known_battle(store, "елки/../ПАЛКИ: con")[1].round == 2
    with pytest.raises(InputError, match="already a game"):
        lifecycle.import_game(store, lifecycle.export_game(store, game))


def test_an_export_carries_the_history_the_draft_and_the_dice(store, game, tmp_path):
    exported = lifecycle.export_game(store, game)
    assert len(json.loads(exported)["parts"]) == len(BULKY_FIELDS)
    with closing(Store(tmp_path / "other")) as other:
        assert lifecycle.import_game(other, exported) == game
        assert lifecycle.export_game(other, game) == exported
        assert drafts.look_at_draft(other, game) == drafts.look_at_draft(store, game)
        assert posts.get_post(other, game, round_number=1) == posts.get_post(store, game, round_number=1)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: data[: len(data) // 2], "damaged"),
        (lambda data: b"[]", "damaged"),
        (lambda data: data.replace(b'"version":1', b'"version":99'), "newer"),
        (lambda data: data.replace(b'"kind":"state"', b'"kind":"order"', 1), "out of order"),
        (lambda data: data.replace(b'"weapon":"lasgun"', b'"weapon":"sling"'), "sling"),
    ],
)
def test_a_spoilt_export_is_refused_whole(store, game, spoil, cause):
    with pytest.raises(InputError, match=cause):
        lifecycle.import_game(store, spoil(lifecycle.export_game(store, game)), "copy")
    assert len(lifecycle.list_games(store)) == 1


def test_stale_edits_are_refused_but_players_never_collide(store, game):
    seen = drafts.look_at_draft(store, game).version
    orders.give_order(store, game, ["Jack"], {"action": "wait"}, seen=seen)
    orders.give_order(store, game, ["Doc"], {"action": "wait"}, seen=seen)
    with pytest.raises(StaleError):
        orders.give_order(store, game, ["Jack"], {"action": "sprint"}, seen=seen)
    with pytest.raises(StaleError):
        publishing.publish(store, game, seen=seen)


def test_a_newer_or_damaged_database_is_refused_by_name(store, home):
    store.close()
    with closing(sqlite3.connect(store.path)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(InputError, match=r"otryad\.sqlite3 was saved by a newer"):
        Store(home)
    (home / "bad").mkdir()
    (home / "bad" / "otryad.sqlite3").write_bytes(b"not a database" * 100)
    with pytest.raises(InputError, match=r"otryad\.sqlite3"):
        Store(home / "bad")
