"""The sections of a GM's rules as plain data, in a system's file or in a pack."""

from typing import Any

from otryad.engine.language.sections import SECTIONS, Sections
from otryad.engine.registry import load_system
from otryad.intake.documents import as_table, check_depth, given_twice, known_keys
from otryad.intake.merging import Merger, type_info
from otryad.text import at, one_line

BASE = "custom"
"""The system whose glossary has the language's own words."""
_BARE = {"stats": "default", "derived": "value", "tracks": "max", "properties": "default"}
"""The key that an entry of a section sets when it is a single value."""


def merge_house(old: dict[str, Any] | None, document: object) -> dict[str, Any]:
    """House rules as plain data, with a document's laid over them."""
    check_depth(document)
    base, old = load_system(BASE), old or {}
    with at("house", field="house"):
        stated = known_keys(document, SECTIONS, base.glossary.spellings("field", SECTIONS))
    for section, entries in stated.items():
        with at(f"house.{section}", field=f"house.{section}"):
            known = {key: entry for key, entry in as_table(entries).items() if _id_of(key) in old.get(section, {})}
            added = with_ids(section, {key: entry for key, entry in entries.items() if key not in known})
            stated[section] = {_id_of(key): entry for key, entry in known.items()} | added
    merged: dict[str, Any] = Merger(base).merge(type_info(Sections), old, stated, "house")
    return merged


def _id_of(word: str) -> str:
    return one_line(word).replace(" ", "_").replace("-", "_")


def with_titles(table: Any) -> Any:
    """In Russian only a person has an «имя»."""
    if not isinstance(table, dict) or "name" in table:
        return table
    return {"name" if key.lower() == "название" else key: value for key, value in table.items()}


def with_ids(section: str, stated: dict[str, Any]) -> dict[str, Any]:
    """An entry without a name goes by its key, and a key of several words is an id with underscores."""
    entries: dict[str, Any] = {}
    for word, value in stated.items():
        entry = {_BARE[section]: value} if section in _BARE and not isinstance(value, dict) else with_titles(value)
        is_nameless = isinstance(entry, dict) and not any(key.lower() in ("name", "имя") for key in entry)
        if (key := _id_of(word)) in entries:
            raise given_twice(word)
        entries[key] = {"name": word.replace("_", " "), **entry} if is_nameless else entry
    return entries


def brief(value: Any) -> Any:
    if isinstance(value, dict):
        is_one = value.keys() == {"ru", "en"} and value["ru"] == value["en"] and isinstance(value["ru"], str)
        return value["ru"] if is_one else {key: brief(item) for key, item in value.items()}
    return [brief(item) for item in value] if isinstance(value, list | tuple) else value
