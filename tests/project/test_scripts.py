"""Benchmarks and tools are seldom run, so a change in the source could break them unnoticed."""

import importlib
import runpy
from pathlib import Path

import pytest

from benchmarks import corrections
from benchmarks.__main__ import PARTS
from tests.conftest import SLOW

ROOT = Path(__file__).parents[2]
TOOLS = [path for path in sorted(ROOT.glob("tools/*.py")) if '"__main__"' in path.read_text(encoding="utf-8")]
SCRIPTS = [
    f"{folder}.{path.stem}" for folder in ("benchmarks", "tools") for path in sorted(ROOT.glob(f"{folder}/*.py"))
]


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_script_can_be_imported(name, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tools")  # As when one of them is run.
    module = importlib.import_module(name)
    assert hasattr(module, "rows") == (name.removeprefix("benchmarks.") in PARTS)


@pytest.mark.parametrize("tool", TOOLS, ids=lambda tool: tool.stem)
def test_a_tool_that_is_asked_for_help_does_nothing_else(tool, monkeypatch, capsys):
    assert "ArgumentParser" in tool.read_text(encoding="utf-8")  # Or running it would rewrite files.
    monkeypatch.syspath_prepend(ROOT / "tools")
    monkeypatch.setattr("sys.argv", [tool.name, "--help"])
    with pytest.raises(SystemExit, match="0"):
        runpy.run_path(str(tool), run_name="__main__")
    assert capsys.readouterr().out.startswith("usage:")


def test_the_benchmark_of_a_correction_meets_its_aim(monkeypatch):
    monkeypatch.setattr(corrections, "CORRECTIONS", 1)
    assert {row.met for row in corrections.rows()} == {True}


def test_every_file_listed_as_slow_exists():
    assert [path for path in SLOW if not any(ROOT.glob(f"{path}*"))] == []
