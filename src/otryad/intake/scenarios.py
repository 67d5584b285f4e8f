"""A whole battle from one TOML file."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from msgspec import structs

from otryad.engine.fitting import refitted
from otryad.engine.forms.values import Form, convert
from otryad.engine.mission.happenings import MAX_EVENTS, Happening
from otryad.engine.mission.objectives import MAX_OBJECTIVES
from otryad.engine.muster import MAX_UNITS, muster
from otryad.engine.state import ABOARD, AnyBattle
from otryad.engine.system import AnySystem
from otryad.field.plane import Place
from otryad.intake.documents import as_table, check_system, known_keys, read_toml
from otryad.intake.happenings import put_event, read_arrivals, read_event, stated_in
from otryad.intake.maps import read_map, with_position
from otryad.intake.notes import NOTE_KEYS, put_note, read_notes
from otryad.intake.objectives import add_objective
from otryad.intake.packs import apply_pack, apply_packs
from otryad.intake.rows import read_row, roster_form
from otryad.text import LANGUAGES, InputError, at, fold, language, one_line, translator

_ = translator(__name__)
MAX_BYTES = 5_000_000
MAX_PLACES = 1000
MAX_TITLE = 200
_KEYS: tuple[str, ...] = ("system", "title", "pack", "conditions", "switches", "map", "places", "units", "objectives")
_KEYS += ("events", "notes", "rules")
_SPELLINGS = {"задачи": "objectives", "цели": "objectives", "события": "events", "заметки": "notes"}
UNIT_ID = re.compile("[0-9a-f]{8}")


def read_scenario(system: AnySystem, data: bytes, packs: Sequence[bytes] = ()) -> AnyBattle:
    """The GM's `packs` overrule the scenario's own, and its units may carry what any of them adds."""
    document = known_keys(read_toml(data, MAX_BYTES), _KEYS, _SPELLINGS)
    check_system(system, document.get("system"))
    document.pop("rules", None)  # They are for making the system, which is done by now.
    battle: AnyBattle = system.empty_battle()
    with at("pack"):
        apply_pack(system, battle, document.pop("pack", {}))
    scenario = _in_language(document, language())
    battle.title = _title(scenario)
    for part in ("conditions", "switches"):
        with at(part):
            defaults = getattr(battle, part)
            stated = Form(type(defaults), system.glossary, battle).read_all(as_table(scenario.get(part, {})))
            setattr(battle, part, structs.replace(defaults, **stated))
    apply_packs(system, battle, packs)
    system, fitted = refitted(system, battle)
    return _staged(system, fitted, scenario, document)


@lru_cache(maxsize=128)
def read_title(data: bytes, code: str) -> str:
    """In that language, without staging the battle: the first page lists every sample of every system."""
    return _title(_in_language(known_keys(read_toml(data, MAX_BYTES), _KEYS, _SPELLINGS), code))


def _title(scenario: dict[str, Any]) -> str:
    with at("title"):
        title = one_line(convert(scenario.get("title", ""), str))
        if len(title) > MAX_TITLE:
            raise InputError(_("The text is longer than {n} characters.", n=MAX_TITLE))
    return title


def _staged(system: AnySystem, battle: AnyBattle, scenario: dict[str, Any], document: dict[str, Any]) -> AnyBattle:
    if "map" in scenario:
        with at("map"):
            battle.ground = read_map(system, battle, scenario["map"])
    battle.places = _places(system, battle, _tables(scenario, "places", MAX_PLACES))
    _muster(system, battle, _tables(scenario, "units", MAX_UNITS), _in_language(document.get("units", []), "ru"))
    _mission(system, battle, scenario)
    with at("notes"):
        read_notes(battle, scenario.get("notes", ""))
    return battle


def _muster(system: AnySystem, battle: AnyBattle, tables: list[Any], russian: list[Any]) -> None:
    """Beside a roster's columns, a unit may have a note, and the `id` that it had when it was saved."""
    form, rows, extras = roster_form(system, battle), [], []
    for number, (cells, in_russian) in enumerate(zip(tables, russian, strict=True), 1):
        with at(_("Unit {n}", n=number)):
            cells, note = _without_note(form, cells)
            key = str(cells.pop("id", ""))
            row = read_row(form, with_position(system, battle, cells))
            if key and (row.get("count", 1) > 1 or not UNIT_ID.fullmatch(key)):
                raise InputError(_("«id» is only for a saved unit. Remove it."))
            # Ids come from the Russian name, so that a scenario rolls the same dice in either language.
            rows.append(row | {"id": str(in_russian.get("name", row["name"]))})
            extras += [(key, note)] * row.get("count", 1)
    units = muster(system, battle, rows)
    ids = {unit.id: key or unit.id for unit, (key, _note) in zip(units, extras, strict=True)}
    for unit, (_key, note) in zip(units, extras, strict=True):
        unit.id = ids[unit.id]
        if vehicle := getattr(unit, ABOARD, None):
            setattr(unit, ABOARD, ids[vehicle])
        with at(unit.name):
            if unit.id in battle.units:
                raise InputError(_("Another unit has the same «id». Remove it."))
            battle.units[unit.id] = unit
            put_note(battle, "units", unit.id, note)


def _without_note(form: Form, table: object) -> tuple[dict[str, Any], object]:
    """A GM's own sheet may have a field that is called so."""
    cells = dict(as_table(table))
    key = next((key for key in cells if fold(key) in NOTE_KEYS and not form.lookup(key)), None)
    return cells, cells.pop(key) if key else ""


def _mission(system: AnySystem, battle: AnyBattle, scenario: dict[str, Any]) -> None:
    """Objectives and events may name any reinforcements, and events any objective."""
    events = _tables(scenario, "events", MAX_EVENTS)
    for number, table in enumerate(events, 1):
        with at(_("Event {n}", n=number)):
            rows = stated_in(table).get("units", [])
            with at("units"):
                battle.happenings += (Happening(id="", arrivals=read_arrivals(system, battle, rows)),)
    for number, table in enumerate(_tables(scenario, "objectives", MAX_OBJECTIVES), 1):
        with at(_("Objective {n}", n=number)):
            add_objective(system, battle, table)
    cast, battle.happenings = structs.replace(battle), ()
    for number, table in enumerate(events, 1):
        with at(_("Event {n}", n=number)):
            put_event(battle, read_event(system, cast, table))


def _tables(scenario: dict[str, Any], key: str, most: int) -> list[Any]:
    tables = scenario.get(key, [])
    if not isinstance(tables, list):
        raise InputError(_("Start each of the {key} with [[{key}]], in double brackets.", key=key))
    if len(tables) > most:
        raise InputError(_("A scenario has at most {n} {key}.", n=most, key=key))
    return tables


def _places(system: AnySystem, battle: AnyBattle, tables: list[Any]) -> tuple[Place, ...]:
    form, places = Form(Place, system.glossary, battle), {}
    for number, table in enumerate(tables, 1):
        with at(_("Landmark {n}", n=number)):
            cells, note = _without_note(form, table)
            place: Place = convert(form.read_all(with_position(system, battle, cells, unit=False)), Place)
            put_note(battle, "places", place.name, note)
            if battle.ground:
                battle.ground.checked(place, place.name)
            if fold(place.name) in places:
                raise InputError(_("Two landmarks are called «{name}».", name=place.name))
            places[fold(place.name)] = place
    return tuple(places.values())


def _in_language(value: Any, code: str) -> Any:
    """Wherever a text is given as `{ ru = "…", en = "…" }`, the one in this language, or the only one."""
    if isinstance(value, dict):
        if value and value.keys() <= set(LANGUAGES):
            return value.get(code, next(iter(value.values())))
        return {key: _in_language(item, code) for key, item in value.items()}
    return [_in_language(item, code) for item in value] if isinstance(value, list) else value
