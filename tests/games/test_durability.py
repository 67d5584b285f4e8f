import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from alembic import command
from sqlalchemy import event

from otryad.games.game import change, look
from otryad.games.library import shelf
from otryad.games.posts import editions
from otryad.games.round import drafts, publishing
from otryad.games.setup import sources
from otryad.store import backups, database
from otryad.store.database import Store, StoreError, database_file
from otryad.systems.skirmish import SYSTEM
from tools import kills

pytestmark = pytest.mark.disk


@pytest.fixture
def game(store):
    return shelf.new_game(store, "g", SYSTEM, sources.from_sample(SYSTEM).battle)


def run_sql(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(statement)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: run_sql(path, "UPDATE alembic_version SET version_num = '9999'"), "newer"),
        (lambda path: run_sql(path, "DROP TABLE alembic_version"), "other program"),
        (lambda path: run_sql(path, "UPDATE entries SET body = '{\"round'"), "damaged"),
        (lambda path: path.write_bytes(b"not a database" * 100), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:10_000]), "damaged"),
    ],
)
def test_a_damaged_or_newer_file_is_refused_by_name_and_left_untouched(cli, store, game, spoil, cause):
    store.close()
    spoil(database_file())
    before = database_file().read_bytes()
    message = cli("publish", game, code=2).err
    assert (str(database_file()) in message, cause in message) == (True, True), message
    assert database_file().read_bytes() == before


@pytest.mark.parametrize(
    ("pragma", "cause"), [("max_page_count = 1", "disk is full"), ("query_only = ON", "cannot be written")]
)
def test_a_write_that_the_disk_refuses_loses_nothing(store, game, pragma, cause):
    before = look(store, game, shelf.export_game)
    store.close()
    event.listen(store.backend.engine, "connect", lambda connection, _record: connection.execute(f"PRAGMA {pragma}"))
    with pytest.raises(StoreError, match=cause):
        change(store, game, drafts.write_prose, text="x" * 90_000)
    assert look(store, game, shelf.export_game) == before


@pytest.mark.skipif(os.name == "nt", reason="a symbolic link stands in for the disk, and Windows restricts those")
def test_games_can_be_rescued_from_a_disk_that_takes_no_new_file(cli, store, game, tmp_path):
    before = look(store, game, shelf.export_game)
    store.close()
    database_file().with_name("otryad.sqlite3-wal").symlink_to(tmp_path / "no such folder" / "log")
    assert "cannot be written" in cli("publish", game, code=2).err
    cli("export", game, tmp_path / "rescued.json")
    assert (tmp_path / "rescued.json").read_bytes() == before


def test_a_file_cut_to_nothing_is_not_taken_for_a_fresh_start_unless_it_is_deleted(cli, store, game):
    store.close()
    database_file().write_bytes(b"")
    assert "otryad restore" in cli("status", game, code=2).err
    assert database_file().read_bytes() == b""
    cli("restore", backups.list_backups(database_file())[0])
    cli("status", game)
    database_file().unlink()
    cli("new", game, "skirmish", "--sample")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_output_to_a_full_disk_gets_a_message():
    with Path("/dev/full").open("wb") as full:
        ran = subprocess.run(
            [sys.executable, "-m", "otryad", "roll", "d6"], stdout=full, stderr=subprocess.PIPE, check=False
        )
    assert (ran.returncode, ran.stderr) == (
        1,
        b"The command was carried out, but its output is cut short: the disk is full.\n",
    )


def test_a_few_rolling_backups_are_kept(store, game):
    for _day in range(backups.KEPT + 2):
        os.utime(backups.list_backups(database_file())[0], (0, 0))
        backups.roll(database_file())
    newest = backups.list_backups(database_file())
    backups.roll(database_file())
    assert (len(newest), backups.list_backups(database_file())) == (backups.KEPT, newest)


@pytest.mark.parametrize("damaged", [False, True])
def test_restoring_brings_back_the_games_and_keeps_what_was_there(cli, store, game, damaged):
    change(store, game, publishing.publish)
    backup = cli("backup", "--json").json["file"]  # Made while the last commit is still only in the WAL.
    change(store, game, publishing.publish)
    store.close()
    if damaged:
        database_file().write_bytes(b"rubbish" * 1000)
    assert backup in cli("restore", "--json").json["backups"]
    aside = cli("restore", backup, "--json").json["put_aside"]
    assert cli("status", game, "--json").json["round"] == 2
    cli("restore", aside, code=2 if damaged else 0)
    assert cli("status", game, "--json").json["round"] == (2 if damaged else 3)


def test_a_migration_is_preceded_by_a_backup_and_a_failed_one_changes_nothing(store, game, monkeypatch):
    def fail_half_way(settings, _revision):
        settings.attributes["connection"].exec_driver_sql("DELETE FROM blobs")
        raise RuntimeError

    with monkeypatch.context() as patch:
        patch.setattr(database, "REVISION", "9999")
        patch.setattr(command, "upgrade", fail_half_way)
        with pytest.raises(RuntimeError):
            Store()
    assert len(backups.list_backups(database_file(), "before-upgrade-*")) == 1
    assert look(store, game, editions.known_battle).round == 1


def test_the_database_option_keeps_the_games_in_postgresql(cli, postgresql):
    cli("new", "Склад", "skirmish", "--sample", "--database", postgresql)
    assert cli(f"--database={postgresql}", "status", "склад", "--json").json["round"] == 1
    assert not database_file().exists()


def test_a_wrong_address_never_shows_its_password(cli, tmp_path):
    for address in (f"postgresql://gm:hunter2@/games?host={tmp_path}", "mysql://gm:hunter2@/games", "hunter2"):
        assert "hunter2" not in cli("list", "--database", address, code=2).err


@pytest.mark.parametrize("kind", kills.WRITES)
def test_a_killed_writer_loses_nothing_that_it_acknowledged(kind):
    acknowledged, found = kills.kill_once(kind, delay=0.1)
    assert found in (acknowledged, acknowledged + 1)
