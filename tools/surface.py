"""List what programs may rely on: `python tools/surface.py` adds today's names to tests/project/surface.txt.

A line, once there, is never removed: a program written against one release must work in every later one.
"""

import argparse
import inspect
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import typer

import otryad
from otryad.cli.app import build_app
from otryad.engine.forms.fields import fields_of
from otryad.engine.registry import load_system, system_ids
from otryad.store.database import Store
from otryad.web.app import create_app
from otryad.web.http.settings import Settings

SNAPSHOT = Path(__file__).resolve().parent.parent / "tests" / "project" / "surface.txt"
PUBLIC_ROUTES = ("/api/", "/enter", "/play/")
"""The desk's own pages and forms are not for programs, and may move."""


def commands(command, name: str) -> Iterator[str]:
    yield f"command {name}"
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    yield from (f"command {name} argument {place} {each.name}" for place, each in enumerate(arguments, 1))
    for option in (each for each in command.params if each not in arguments):
        yield from (f"command {name} {flag}" for flag in (*option.opts, *option.secondary_opts))
    for word, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{name} {word}")


def python_names() -> Iterator[str]:
    yield from (f"python otryad.{name}" for name in otryad.__all__)
    results = {"roll": otryad.roll("1"), "odds": otryad.odds("1"), "calc": otryad.calc("skirmish", "check")}
    for name, result in results.items():
        parameters = inspect.signature(getattr(otryad, name)).parameters
        yield from (f"python otryad.{name} parameter {place} {each}" for place, each in enumerate(parameters, 1))
        yield from (f"python otryad.{name} result {field}" for field in result._fields)


def routes() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder, closing(Store(Path(folder))) as store:
        for route in create_app(store, Settings("key")).routes:
            if route.path.startswith(PUBLIC_ROUTES) and not route.path_format.endswith("{path}"):  # That only says 404.
                yield from (f"route {method} {route.path_format}" for method in route.methods - {"OPTIONS"})


def ids() -> Iterator[str]:
    """The keys of rosters, orders, house rules and the calculator."""
    for system in map(load_system, system_ids()):
        battle = system.empty_battle()
        forms = {
            "unit": system.unit,
            "order": system.order,
            "conditions": type(battle.conditions),
            "switches": type(battle.switches),
        }
        forms |= {f"calc {name}": check.keys for name, check in system.rules.checks.items()}
        for name, struct in forms.items():
            yield from (f"{system.id} {name} {field}" for field in fields_of(struct))
        yield from (f"{system.id} action {action}" for action in fields_of(system.order)["action"].options)


def surface() -> set[str]:
    return {*commands(typer.main.get_command(build_app()), "otryad"), *python_names(), *routes(), *ids()}


def promised() -> set[str]:
    return set(SNAPSHOT.read_text(encoding="utf-8").splitlines()) if SNAPSHOT.exists() else set()


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    SNAPSHOT.write_text("".join(f"{line}\n" for line in sorted(promised() | surface())), encoding="utf-8", newline="\n")
