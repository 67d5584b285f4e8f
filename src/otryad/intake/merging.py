"""Laying a pack's values over a catalogue, guided by the catalogue's own types."""

import math
import re
from difflib import get_close_matches
from typing import Any

from msgspec import inspect

from otryad.engine.caching import cached
from otryad.engine.system import AnySystem
from otryad.engine.words.glossary import Words, index_spellings
from otryad.engine.words.phrases import Variants
from otryad.intake.documents import as_table, given_twice, known_keys
from otryad.text import (
    InputError,
    at,
    fold,
    number,
    one_line,
    read_flag,
    read_integer,
    read_number,
    shorten,
    translator,
    unknown,
)

_ = translator(__name__)
MAX_ENTRIES = 2000
MAX_NAME = 100
PROVENANCE = ("origin", "from_rulebook")
"""Keys that a pack cannot set: it is always an addition."""
_NOTHING = ("", "-", "—", "none", "нет")
type_info = cached(inspect.type_info)


class Merger:
    """Works on plain tables and lists. `path` is the dotted key that an error names."""

    def __init__(self, system: AnySystem) -> None:
        self._glossary = system.glossary
        self._references: list[tuple[str, str, str]] = []

    def merge(self, info: inspect.Type, old: Any, new: Any, path: str) -> Any:
        if isinstance(info, inspect.Metadata):
            value = self.merge(info.type, old, new, path)
            if source := (info.extra or {}).get("source"):
                self._references += [
                    (path, source, key) for key in (value if isinstance(value, list) else [value]) if key
                ]
            return value
        if isinstance(info, inspect.UnionType) and info.includes_none:
            if new is None or (isinstance(new, str) and fold(new) in _NOTHING):
                return None
            if len(info.types) == 2:
                return self.merge(next(each for each in info.types if each != inspect.NoneType()), old, new, path)
        if isinstance(info, inspect.StructType) and not info.array_like:
            return self._struct(info, old, new, path)
        if isinstance(info, inspect.DictType):
            return self._section(info, old or {}, new, path)
        if isinstance(info, inspect.CollectionType):
            return [self.merge(info.item_type, None, item, path) for item in _items(new)]
        with at(path, field=path):
            return self._scalar(info, new)

    def check_references(self, catalogue: dict[str, Any]) -> None:
        for path, source, key in self._references:
            if key not in catalogue.get(source, (key,)):
                with at(path, field=path):
                    raise unknown(_("entry"), key, catalogue[source])

    def _struct(self, info: inspect.StructType, old: Any, new: Any, path: str) -> dict[str, Any]:
        if info.cls is Words and isinstance(new, str):
            new = {"ru": new, "en": new}
        fields, merged = {field.encode_name: field for field in info.fields}, dict(old or {})
        spellings = self._glossary.spellings("field", fields)
        with at(path, field=path):
            stated = known_keys(new, fields, spellings)
        if info.cls is Variants:  # A comma in a phrase is no list.
            stated = {key: _lines(value) if isinstance(value, str) else value for key, value in stated.items()}
        for key, value in stated.items():
            if key not in PROVENANCE:
                merged[key] = self.merge(fields[key].type, merged.get(key), value, f"{path}.{key}".lstrip("."))
        if info.cls is Words:
            return self._words(merged, path)
        if "origin" in fields:
            merged.setdefault("origin", "addition")
        if missing := [key for key, field in fields.items() if field.required and key not in merged]:
            message = _("{path}: these keys are missing: {keys}.", path=path, keys=", ".join(missing))
            raise InputError(message, field=f"{path}.{missing[0]}")
        return merged

    def _words(self, merged: dict[str, Any], path: str) -> dict[str, Any]:
        """One language is enough."""
        text = merged.get("ru") or merged.get("en") or ""
        merged |= {"ru": merged.get("ru") or text, "en": merged.get("en") or text}
        if not text or (path.endswith(".name") and max(len(merged["ru"]), len(merged["en"])) > MAX_NAME):
            raise InputError(_("{path}: a name has from 1 to {n} characters.", path=path, n=MAX_NAME), field=path)
        return merged

    def _section(self, info: inspect.DictType, old: dict[str, Any], new: Any, path: str) -> dict[str, Any]:
        merged, stated = dict(old), set()
        with at(path, field=path):
            if len(old.keys() | as_table(new).keys()) > MAX_ENTRIES:
                raise InputError(_("A section holds at most {n} entries.", n=MAX_ENTRIES))
        spellings = index_spellings({key: _name_of(entry) for key, entry in old.items()})
        for word, value in new.items():
            with at(path, field=f"{path}.{word}"):
                key = self._key(info, word, value, spellings)
                if key in stated:
                    raise given_twice(word)
                base = merged.get(key)
                if isinstance(value, dict) and "like" in value:
                    if (model := spellings.get(fold(str(value["like"])))) is None:
                        raise unknown(_("entry"), str(value["like"]), merged)
                    base = {name: each for name, each in merged[model].items() if name != "name"}
                    base |= {"name": merged[key]["name"]} if _name_of(merged.get(key)) else {}
                    value = {name: each for name, each in value.items() if name != "like"}
            merged[key] = self.merge(info.value_type, base, value, f"{path}.{key}")
            spellings[fold(key)] = key
            stated.add(key)
        _check_new_names(merged, old, path)
        return merged

    def _key(self, info: inspect.DictType, word: str, value: object, spellings: dict[str, str]) -> str:
        """A new entry must bring a name. That is how a mistyped key is told from an addition."""
        is_new = isinstance(value, dict) and any(fold(key) in ("name", "имя", "like") for key in value)
        known = spellings.get(fold(word))
        if known and (not is_new or fold(known) == fold(word)):
            return known
        if not isinstance(_bare(info.key_type), inspect.StrType):
            return str(self._scalar(_bare(info.key_type), word))
        entry = _bare(info.value_type)
        is_named = isinstance(entry, inspect.StructType) and any(field.name == "name" for field in entry.fields)
        if is_named and not is_new:
            error = unknown(_("entry"), word, dict.fromkeys(spellings.values()))
            raise InputError(f"{error} " + _("A new entry needs a name."))
        is_phrase = isinstance(entry, inspect.StructType) and entry.cls is Variants  # Their keys are checked later.
        if not (is_named or is_phrase) and spellings and get_close_matches(fold(word), spellings, n=1, cutoff=0.8):
            raise unknown(_("key"), word, spellings.values())
        if not re.fullmatch(r"\w[\w -]{0,59}", word):
            raise InputError(
                _("«{key}» cannot be a key: use up to 60 letters, digits and underscores.", key=shorten(word))
            )
        return word

    def _scalar(self, info: inspect.Type, raw: object) -> object:
        if not isinstance(info, _SCALARS):
            return raw  # The type check of the whole catalogue judges it.
        if isinstance(raw, dict | list):
            raise InputError(_("A single value is needed here."))
        text = f"{raw:.10f}".rstrip("0").rstrip(".") if isinstance(raw, float) else str(raw)
        if options := _options(info):
            if (found := self._glossary.spellings("value", options).get(fold(text))) is None:
                raise unknown(_("value"), text, options)
            return options[found]
        if isinstance(info, inspect.IntType | inspect.FloatType):
            value = read_integer(text) if isinstance(info, inspect.IntType) else read_number(text)
            low, high = -math.inf if info.ge is None else info.ge, math.inf if info.le is None else info.le
            if not low <= value <= high:
                limit = number(low if value < low else high)
                raise InputError(_("{value} is past the limit of {limit}.", value=number(value), limit=limit))
            return value
        return read_flag(text) if isinstance(info, inspect.BoolType) else one_line(text)


_SCALARS = (
    inspect.IntType,
    inspect.FloatType,
    inspect.BoolType,
    inspect.StrType,
    inspect.EnumType,
    inspect.LiteralType,
)


def _check_new_names(merged: dict[str, Any], old: dict[str, Any], path: str) -> None:
    """A roster could not tell two of one name apart, and the new one's key is likely a slip."""
    holders: dict[str, str] = {}
    for key, entry in merged.items():
        name = _name_of(entry)
        for spelling in (name.ru, name.en) if name else ():
            if (holder := holders.setdefault(fold(spelling), key)) != key and key not in old:
                with at(f"{path}.{key}", field=f"{path}.{key}.name"):
                    raise InputError(_("The name «{name}» is taken. Did you mean «{key}»?", name=spelling, key=holder))


def _bare(info: inspect.Type) -> inspect.Type:
    return _bare(info.type) if isinstance(info, inspect.Metadata) else info


def _options(info: inspect.Type) -> dict[str, object]:
    if isinstance(info, inspect.EnumType):
        return {str(member.value): member.value for member in info.cls}
    return {str(value): value for value in info.values} if isinstance(info, inspect.LiteralType) else {}


def _lines(text: str) -> list[str]:
    return [line for line in text.splitlines() if line.strip()]


def _items(value: object) -> list[Any]:
    if isinstance(value, str):
        return [] if fold(value) in _NOTHING else [item.strip() for item in value.split(",")]
    return list(value) if isinstance(value, list | tuple) else [value]


def _name_of(entry: object) -> Words | None:
    name = entry.get("name") if isinstance(entry, dict) else None
    return Words(name["ru"], name["en"], tuple(name.get("also", ()))) if isinstance(name, dict) else None
