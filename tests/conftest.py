import io
import json
import sys
from contextlib import closing
from importlib.metadata import EntryPoint
from typing import NamedTuple

import pytest
from hypothesis import settings

from otryad.cli import main
from otryad.engine import registry
from otryad.store.database import Store

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("OTRYAD_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("OTRYAD_LANG", "en")
    return tmp_path / "home"


@pytest.fixture
def store(home):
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


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs a command, and checks that it exits with `code`."""

    def run(*arguments, stdin="", code=0):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        ran = Ran(stop.value.code or 0, *capsys.readouterr())
        assert ran.code == code, ran
        return ran

    return run
