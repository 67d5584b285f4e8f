import gc
import io
import json
import os
import secrets
import shutil
import sys
from collections import defaultdict
from contextlib import closing
from functools import cache, partial
from importlib.metadata import EntryPoint
from random import Random
from typing import NamedTuple

import psycopg
import pytest
import typer
from hypothesis import settings
from sqlalchemy import make_url

from otryad.cli import main
from otryad.engine import registry
from otryad.store import backends, backups
from otryad.store.database import Store, database_file
from otryad.text import language

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SLOW = (
    "tests/web/test_browser",
    "tests/intake/test_threads.py",
    "tests/field/test_backdrops.py",
    "tests/web/test_any_system.py",
    "tests/games/test_second_thoughts.py",
    "tests/project/test_examples.py",
    "tests/web/test_co_gm_routes.py",
    "tests/web/test_link_browser.py",
    "tests/bots/test_telegram.py",
    "tests/web/test_transactions.py",
    "tests/fuzz/test_fuzz.py",
    "tests/web/",
    "tests/house/test_house_rules.py",
    "tests/analysis/test_forecasts.py",
    "tests/games/test_kept_posts.py",
    "tests/intake/test_splitting.py",
    "tests/report/test_story_battles.py",
    "tests/games/test_damage.py",
    "tests/games/test_proofs.py",
    "tests/games/test_rewriting.py",
    "tests/engine/test_conformance.py",
    "tests/games/test_own_posts.py",
    "tests/deeds/test_deeds.py",
    "tests/games/test_edits_after_undo.py",
    "tests/games/test_chronicle.py",
    "tests/armymen/test_secrets.py",
    "tests/games/test_durability.py",
    "tests/cli/test_commands.py",
    "tests/mission/test_saved_scenarios.py",
    "tests/games/test_scenes.py",
    "tests/engine/test_provisos.py",
    "tests/games/test_campaigns.py",
    "tests/saves/test_released_formats.py",
    "tests/engine/test_transcripts.py",
    "tests/armymen/test_unspotted.py",
    "tests/intake/test_rosters.py",
    "tests/analysis/test_odds_in_games.py",
    "tests/games/test_storage.py",
    "tests/bots/test_courier.py",
    "tests/custom/test_language.py",
    "tests/mission/test_events.py",
    "tests/analysis/test_balance.py",
    "tests/intake/test_forum_dice.py",
    "tests/field/test_pictures.py",
    "tests/project/test_translations.py",
    "tests/bots/test_proxies.py",
    "tests/intake/test_packs.py",
    "tests/wanzer/test_teamwork.py",
    "tests/games/test_amendments.py",
    "tests/bots/test_commands.py",
    "tests/intake/test_saved_rosters.py",
    "tests/field/test_cropping.py",
    "tests/bots/test_discord.py",
    "tests/skirmish/test_secrets.py",
    "tests/wanzer/test_doctrine.py",
    "tests/engine/test_hunting.py",
    "tests/custom/test_forum_habits.py",
    "tests/mission/test_objectives.py",
    "tests/mission/test_editing_objectives.py",
    "tests/project/test_scripts.py",
    "tests/wanzer/downtime/test_campaign.py",
)
"""How the paths of the longest files begin, the longest first. `-m "not slow"` leaves them out."""


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Slow files go first, so that no worker is left to finish one alone."""

    def place(item):
        return next((n for n, path in enumerate(SLOW) if item.nodeid.startswith(path)), len(SLOW))

    items.sort(key=place)
    for item in items:
        if place(item) < len(SLOW):
            item.add_marker(pytest.mark.slow)


def pytest_collection_finish():
    """Or the garbage collector would walk every library and every test again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("OTRYAD_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("OTRYAD_LANG", "en")
    monkeypatch.setenv("OTRYAD_DATABASE", "")
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def no_luck(request, monkeypatch):
    """Even a game, a roll or a forecast without a seed is the same in every run. A child process needs a seed."""
    # A stream for each size: every page takes a token too, and a browser asks for more or fewer as its timing falls.
    streams = defaultdict(lambda: Random(request.node.nodeid))
    monkeypatch.setattr(secrets, "token_bytes", lambda size=None: streams[size].randbytes(size or 32))
    for user in ("secrets", "otryad.dice.rolling"):
        monkeypatch.setattr(f"{user}.randbelow", streams["numbers"].randrange)


@pytest.fixture
def postgresql():
    """The address of an empty database on the server that OTRYAD_TEST_POSTGRESQL names."""
    if not (server := os.environ.get("OTRYAD_TEST_POSTGRESQL")):
        pytest.skip("set OTRYAD_TEST_POSTGRESQL to a server's address to run this on PostgreSQL too")
    name = f"otryad_test_{os.urandom(6).hex()}"
    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        yield make_url(server).set(database=name).render_as_string(hide_password=False)
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(params=["sqlite", "postgresql"])
def any_store(request, monkeypatch):
    """A store on each database in turn. `Store()` and child processes open the same one."""
    if request.param == "postgresql":
        monkeypatch.setenv("OTRYAD_DATABASE", request.getfixturevalue("postgresql"))
    with closing(Store()) as opened:
        yield opened


@pytest.fixture(autouse=True)
def no_waiting_for_the_disk(request, monkeypatch):
    """Only a power cut could tell the difference."""
    configure = backends._configure

    def unsynced(connection, record):
        configure(connection, record)
        connection.execute("PRAGMA synchronous = OFF")

    if not request.node.get_closest_marker("disk"):
        monkeypatch.setattr(backends, "_configure", unsynced)


@pytest.fixture(scope="session")
def blank_home(tmp_path_factory):
    """Migrating costs ten times as much as copying what it makes, and so does the backup after a first change."""
    folder = tmp_path_factory.mktemp("blank")
    Store(folder).close()
    backups.roll(database_file(folder))
    return folder


@pytest.fixture
def furnish(request, home, blank_home):
    """Gives the home an empty database, and a backup so fresh that the next is not due."""
    left_out = shutil.ignore_patterns("backups") if request.node.get_closest_marker("disk") else None
    return partial(shutil.copytree, blank_home, home, ignore=left_out, copy_function=shutil.copy, dirs_exist_ok=True)


@pytest.fixture
def store(home, furnish):
    if not database_file(home).exists():
        furnish()
    with closing(Store(home)) as opened:
        yield opened


@pytest.fixture
def toy(monkeypatch):
    """The toy system, registered as if another package had installed it."""
    monkeypatch.setitem(registry._entry_points(), "toy", EntryPoint("toy", "tests.toy:SYSTEM", "otryad.systems"))
    return registry.load_system("toy")


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@cache
def commands_in(_language, build_app):
    """Typer takes longer to gather the commands than most of them take to run."""
    return typer.main.get_command(build_app())


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs a command, and checks that it exits with `code`."""
    from otryad.cli.app import build_app  # Not before `home` has set the language, in which help is written on import.

    monkeypatch.setattr("otryad.cli.app.build_app", lambda: commands_in(language(), build_app))

    def run(*arguments, stdin="", code=0):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        ran = Ran(stop.value.code or 0, *capsys.readouterr())
        assert ran.code == code, ran
        return ran

    return run
