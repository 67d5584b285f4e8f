"""start.py's decisions, with the installing itself only recorded."""

import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import start

ROOT = Path(start.__file__).parent


class Machine:
    """`steps` are those of the latest start. The one named in `fails` raises its error, once."""

    def __init__(self):
        self.steps, self.fails = [], {}

    def start(self, *arguments):
        self.steps = []
        return start.main(list(arguments))

    def step(self, name):
        self.steps.append(name)
        if name in self.fails:
            raise self.fails.pop(name)

    def create(self, home, **options):
        (home / "unfinished").unlink(missing_ok=True)
        self.step("venv")
        shutil.rmtree(home, ignore_errors=True)
        (home / "lib" / "site-packages").mkdir(parents=True)
        start.PYTHON.touch()

    def pip(self, command, **options):
        self.step("otryad" if "-e" in command else Path(command[-1]).stem)
        if "-e" in command:
            (start.HOME / "lib" / "site-packages" / "otryad.pth").write_text(command[-1], encoding="utf-8")

    def call(self, command, **options):
        self.ran = command[2:]
        return 7


@pytest.fixture
def machine(tmp_path, monkeypatch):
    root, made = tmp_path / "Мои игры", Machine()
    shutil.copytree(ROOT / "requirements", root / "requirements")
    shutil.copy(ROOT / "pyproject.toml", root)
    for name, value in {"ROOT": root, "HOME": root / ".venv", "PYTHON": root / ".venv" / "python"}.items():
        monkeypatch.setattr(start, name, value)
    monkeypatch.setattr(start.venv, "create", made.create)
    monkeypatch.setattr(subprocess, "run", made.pip)
    monkeypatch.setattr(subprocess, "call", made.call)
    return made


def test_a_second_start_installs_nothing(machine):
    assert machine.start("roll", "2д6") == 7
    assert (machine.steps, machine.ran) == (["venv", "run", "otryad"], ["otryad", "roll", "2д6"])
    link = start.HOME / "lib" / "site-packages" / "otryad.pth"
    assert (link.parent / link.read_text(encoding="ascii")).resolve() == (start.ROOT / "src").resolve()
    machine.start()
    assert machine.steps == []


@pytest.mark.parametrize(
    ("arguments", "added"),
    [
        (["bot", "telegram"], ["telegram"]),
        (["--database", "postgresql://host/games", "bot", "discord"], ["discord", "postgresql"]),
        (["bot", "invite", "Game"], []),
        (["status", "telegram"], []),
        (["test", "-q"], ["test"]),
    ],
)
def test_an_extra_is_added_once_when_it_is_needed(machine, arguments, added):
    machine.start()
    machine.start(*arguments)
    assert machine.steps == added
    for again in (arguments, []):
        machine.start(*again)
        assert machine.steps == []


@pytest.mark.parametrize("step", ["venv", "run", "otryad"])
def test_an_interrupted_start_is_repaired_by_the_next(machine, step):
    machine.fails[step] = KeyboardInterrupt
    with pytest.raises(KeyboardInterrupt):
        machine.start()
    machine.start()
    assert machine.steps == ["venv", "run", "otryad"]


def test_a_failed_extra_says_so_and_even_an_interrupted_repair_is_repaired(machine, capsys):
    machine.start()
    machine.fails = {"telegram": subprocess.CalledProcessError(1, "pip"), "venv": OSError("in use")}
    assert machine.start("bot", "telegram") == machine.start() == 1
    assert "Set-up failed" in capsys.readouterr().err
    machine.start()
    assert machine.steps == ["venv", "run", "otryad"]


@pytest.mark.parametrize("changed", ["pyproject.toml", "requirements/run.txt"])
def test_an_update_rebuilds_the_environment_once(machine, changed):
    machine.start()
    (start.ROOT / changed).write_text("# new", encoding="utf-8")
    machine.start("bot", "discord")
    assert machine.steps == ["venv", "discord", "otryad"]
    machine.start()
    assert machine.steps == ["run"]


def pins(name):
    lines = (ROOT / "requirements" / name).read_text(encoding="utf-8").splitlines()
    return [pin for line in lines for pin in (pins(line[3:]) if line.startswith("-r ") else [Requirement(line)])]


def test_each_extra_is_pinned_to_the_versions_that_are_tested():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    tested = {(pin.name, pin.specifier) for pin in pins("test.txt")}
    for extra, wanted in project["optional-dependencies"].items():
        pinned = pins(f"{extra}.txt")
        assert {canonicalize_name(Requirement(each).name) for each in wanted} <= {pin.name for pin in pinned}
        assert {(pin.name, pin.specifier) for pin in pinned} <= tested
