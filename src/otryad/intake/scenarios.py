"""A whole battle from one TOML file."""

import tomllib
from typing import Any

from msgspec import Struct, structs

from otryad.engine.muster import muster
from otryad.engine.state import AnyBattle
from otryad.engine.system import AnySystem
from otryad.engine.values import Form, convert
from otryad.field.plane import Place
from otryad.intake.files import decode_text
from otryad.intake.rows import read_row, roster_form
from otryad.text import LANGUAGES, InputError, language, translator
from otryad.text.errors import at, unknown
from otryad.text.spelling import one_line

_ = translator(__name__)
MAX_BYTES = 5_000_000


class Scenario(Struct):
    system: str = ""
    title: str = ""
    conditions: dict[str, Any] = {}
    switches: dict[str, Any] = {}
    places: tuple[Place, ...] = ()
    units: list[dict[str, Any]] = []


def read_toml(data: bytes) -> dict[str, Any]:
    try:
        return tomllib.loads(decode_text(data))
    except (ValueError, RecursionError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(_("This is not valid TOML: {cause}.", cause=error)) from None


def read_scenario(system: AnySystem, data: bytes) -> AnyBattle:
    document = read_toml(data)
    for key in document.keys() - set(Scenario.__struct_fields__):
        raise unknown(_("key"), key, Scenario.__struct_fields__)
    scenario: Scenario = convert(_in_language(document, language()), Scenario)
    if scenario.system not in ("", system.id):
        raise InputError(_("This scenario is for {other}, not {system}.", other=scenario.system, system=system.id))
    battle: AnyBattle = system.empty_battle()
    battle.title, battle.places = one_line(scenario.title), scenario.places
    for part in ("conditions", "switches"):
        with at(part):
            defaults = getattr(battle, part)
            stated = Form(type(defaults), system.glossary, battle).read_all(getattr(scenario, part))
            setattr(battle, part, structs.replace(defaults, **stated))
    form, rows = roster_form(system, battle), []
    for number, (cells, original) in enumerate(zip(scenario.units, document.get("units", ()), strict=True), 1):
        with at(_("Unit {n}", n=number)):
            row = read_row(form, cells)
            rows.append(row | {"id": str(_in_language(original.get("name", row["name"]), "ru"))})
    battle.units = {unit.id: unit for unit in muster(system, battle, rows)}
    return battle


def _in_language(value: Any, code: str) -> Any:
    """Wherever a text is given as `{ ru = "…", en = "…" }`, the one in this language."""
    if isinstance(value, dict):
        if value.keys() == set(LANGUAGES):
            return value[code]
        return {key: _in_language(item, code) for key, item in value.items()}
    return [_in_language(item, code) for item in value] if isinstance(value, list) else value
