"""Editing the roster and the game's own numbers in place. Unlike an amendment, this leaves no mark in the post."""

import hashlib
import re
from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec import structs

from otryad.engine.muster import muster
from otryad.engine.state import AnyBattle, Unit
from otryad.engine.system import AnySystem
from otryad.engine.values import Form, find_unit
from otryad.games.access import writing
from otryad.games.lifecycle import set_up
from otryad.games.lineup import follow_edit
from otryad.intake import packs
from otryad.intake.rows import read_row, roster_form
from otryad.store.database import Store
from otryad.store.journal import StaleError
from otryad.text import InputError, translator
from otryad.text.spelling import fold, one_line

_ = translator(__name__)


def stamp(part: object) -> str:
    """Names a part of the battle as it is now. An edit that has `seen` another stamp is refused."""
    return hashlib.sha256(msgspec.json.encode(part)).hexdigest()[:16]


def add_units(store: Store, game: str, cells: Mapping[str, object]) -> list[str]:
    """One row of a roster, which may stand for several units. Returns their names."""
    names: list[str] = []

    def change(system: AnySystem, battle: AnyBattle) -> None:
        for unit in muster(system, battle, [read_row(roster_form(system, battle), cells)]):
            battle.units[unit.id] = unit
            names.append(unit.name)

    set_up(store, game, change)
    return names


def edit_unit(store: Store, game: str, unit: str, fields: Mapping[str, object], *, seen: str | None = None) -> None:
    def change(system: AnySystem, battle: AnyBattle) -> None:
        edited = find_unit(battle, unit)
        _check_unchanged(edited, seen)
        was = structs.replace(edited)
        apply_edit(system, battle, edited, fields)
        follow_edit(system, battle, was)

    set_up(store, game, change)


def apply_edit(system: AnySystem, battle: AnyBattle, edited: Unit, fields: Mapping[str, object]) -> None:
    """Values that were only the usual ones for a rank, say, follow a change of rank."""
    if not one_line(str(fields.get("name", edited.name))):
        raise InputError(_("The name is missing."), field="name")
    values = _among_others(battle, edited, Form(system.unit, system.glossary, battle).read_all(fields))
    was = structs.asdict(edited)
    changes = {key: value for key, value in values.items() if value != was[key]}
    usual, now_usual = system.defaults(battle, was), system.defaults(battle, was | changes)
    following = {key: value for key, value in now_usual.items() if was[key] == usual.get(key) != value}
    for key, value in (following | changes).items():
        setattr(edited, key, value)
    for key in changes:
        system.adjust(battle, edited, key)


def remove_unit(store: Store, game: str, unit: str) -> None:
    with writing(store, game) as journal:
        battle = journal.battle()
        gone = battle.units.pop(find_unit(battle, unit).id)
        battle.last_orders.pop(gone.id, None)
        journal.put_battle(battle)
        for order in journal.draft().orders.values():
            if order.unit == gone.id:
                journal.put("order", order.id)


def edit_settings(store: Store, game: str, part: str, fields: Mapping[str, object], *, seen: str | None = None) -> None:
    """`part` is "conditions" or "switches"."""

    def change(system: AnySystem, battle: AnyBattle) -> None:
        old = getattr(battle, part)
        _check_unchanged(old, seen)
        setattr(battle, part, structs.replace(old, **Form(type(old), system.glossary, battle).read_all(fields)))

    set_up(store, game, change)


def edit_catalogue(
    store: Store, game: str, path: str, values: Mapping[str, object], *, seen: str | None = None
) -> None:
    """`path` is a section or an entry, such as `weapons.rifle`; the keys of `values` begin with it."""

    def change(system: AnySystem, battle: AnyBattle) -> None:
        part: object = battle.catalogue
        for key in path.split("."):
            part = _inner(part, key)
        _check_unchanged(part, seen)
        packs.apply_pack(system, battle, packs.nested(values))

    set_up(store, game, change)


def add_entry(store: Store, game: str, section: str, name: str, like: str) -> None:
    """A new weapon or the like, with the numbers of an existing one to start from."""
    key = re.sub(r"\W+", "_", fold(name)).strip("_")[:60]

    def change(system: AnySystem, battle: AnyBattle) -> None:
        entries = _inner(battle.catalogue, section)
        if not key or not isinstance(entries, dict):
            raise InputError(_("The name is missing."), field="name")
        names = (word for entry in entries.values() if hasattr(entry, "name") for word in entry.name.spellings())
        if key in entries or fold(name) in map(fold, names):
            raise InputError(_("«{name}» is already in the catalogue.", name=one_line(name)), field="name")
        packs.apply_pack(system, battle, {section: {key: {"name": name, "like": like}}})

    set_up(store, game, change)


def _among_others(battle: AnyBattle, unit: Unit, values: dict[str, Any]) -> dict[str, Any]:
    """A name must be its own, and a side is spelled as the others spell it."""
    for other in battle.units.values():
        if other is not unit and fold(other.name) == fold(values.get("name", "")):
            raise InputError(_("Two units are called «{name}».", name=values["name"]), field="name")
        if other is not unit and fold(other.side) == fold(values.get("side", "")):
            values["side"] = other.side
    return values


def _inner(holder: object, key: str) -> object:
    if isinstance(holder, dict):
        return holder.get(key)
    return getattr(holder, key) if key in getattr(holder, "__struct_fields__", ()) else None


def _check_unchanged(part: object, seen: str | None) -> None:
    if seen is not None and stamp(part) != seen:
        raise StaleError(_("Someone has changed this since you opened it."))
