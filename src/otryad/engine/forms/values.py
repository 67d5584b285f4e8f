"""Reading what people type into a form's fields, and showing values in their words."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import msgspec
from msgspec import Struct

from otryad.engine.forms.fields import Field, fields_of
from otryad.engine.state import AnyBattle, Battle, U
from otryad.engine.words.glossary import Glossary, Words, index_spellings
from otryad.field.plane import FARTHEST, Point
from otryad.text import (
    InputError,
    at,
    cause_of,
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
_NOTHING = ("", "-", "—", "none", "нет")


def find_unit(battle: Battle[U, Any], name: str) -> U:
    """A unit by its name, in any case, or by its id. On a player's behalf, pass his view."""
    wanted = fold(name)
    for unit in battle.units.values():
        if fold(unit.name) == wanted:
            return unit
    if name in battle.units:
        return battle.units[name]
    raise unknown(_("unit"), name, (unit.name for unit in battle.units.values()))


class Form:
    """The fields of one struct, with the words and the battle that give meaning to their values."""

    def __init__(self, struct: type[Struct], glossary: Glossary, battle: AnyBattle) -> None:
        self.fields = fields_of(struct)
        self._glossary, self._battle = glossary, battle
        self._spellings = glossary.spellings("field", self.fields)

    def label(self, field_id: str) -> str:
        return self._glossary.term("field", field_id)

    def lookup(self, word: str) -> Field | None:
        """A field by its id or its name in either language."""
        return self.fields.get(self._spellings.get(fold(word), ""))

    def field(self, word: str) -> Field:
        if found := self.lookup(word):
            return found
        names = map(self.label, self.fields) if not word.isascii() else self.fields
        raise unknown(_("field"), word, names)

    def choices(self, field: Field) -> dict[str, Words | None]:
        if field.source == "units":
            return {unit.id: Words(unit.name, unit.name) for unit in self._battle.units.values()}
        if field.source:
            return {key: entry.name for key, entry in getattr(self._battle.catalogue, field.source).items()}
        return {option: self._glossary.words(field.words, option) for option in field.options}

    def read_all(self, stated: Mapping[str, object]) -> dict[str, Any]:
        """Typed values by field id, from names and values as a person gave them."""
        values: dict[str, Any] = {}
        for word, raw in stated.items():
            field = self.field(word)
            if field.id in values:
                raise InputError(_("«{field}» is given twice.", field=word), field=field.id)
            with at(one_line(word), field=field.id):
                values[field.id] = self.read(field, raw)
        return values

    def read(self, field: Field, raw: object) -> Any:
        """A field's typed value, from text or from a value as TOML or JSON would give it."""
        if field.optional and (raw is None or (isinstance(raw, str) and fold(raw) in _NOTHING)):
            return None
        if not field.many:
            return convert(self._read_one(field, raw), field.type)
        if isinstance(raw, str):
            parts = re.split(r"[,;\s]" if field.kind == "integer" else "[,;]", raw)
            raw = [] if fold(raw) in _NOTHING else [part for part in parts if part.strip()]
        items = raw if isinstance(raw, list | tuple) else [raw]
        return convert([self._read_one(field, item) for item in items], field.type)

    def show(self, field: Field, value: object) -> str:
        if value is None or (field.many and not value):
            return "—"
        if field.many and isinstance(value, Iterable):
            return ", ".join(self.show(field._replace(many=False), item) for item in value)
        if field.kind == "choice":
            return str(self.choices(field).get(str(value)) or ("?" if field.source == "units" else value))
        if field.kind == "point":
            point = convert(value, Point)
            if ground := self._battle.ground:
                return ground.name(point)
            return f"({number(point.x)}; {number(point.y)})"
        if isinstance(value, bool):
            return _("yes") if value else _("no")
        if isinstance(value, int | float):
            return number(value)
        return value if isinstance(value, str) else msgspec.json.encode(value).decode()

    def _read_one(self, field: Field, raw: object) -> object:
        if field.kind == "data":
            return _read_json(raw) if isinstance(raw, str) else raw
        if field.kind == "point":
            return read_point(self._battle, raw) if isinstance(raw, str) else raw
        if raw is None or isinstance(raw, dict | list | tuple):
            raise InputError(_("A single value is needed here."))
        text = f"{raw:.10f}" if isinstance(raw, float) and field.kind != "text" else str(raw)
        if field.kind == "flag":
            return read_flag(text)
        if field.kind == "choice":
            return self._read_choice(field, text)
        if field.kind == "text":
            if field.high is not None and len(text) > field.high:
                raise InputError(_("The text is longer than {n} characters.", n=field.high))
            return one_line(text)
        return _within(field, read_integer(text) if field.kind == "integer" else read_number(text))

    def _read_choice(self, field: Field, text: str) -> str:
        choices = self.choices(field)
        if found := text if text in choices else index_spellings(choices).get(fold(text)):
            return found
        by_id = text.isascii() and any(map(str.isalpha, text)) and field.source != "units"
        raise unknown(_("value"), text, (key if by_id else str(words or key) for key, words in choices.items()))


def read_point(battle: AnyBattle, text: str) -> Point:
    """A landmark, a square or two coordinates."""
    for place in battle.places:
        if fold(place.name) == fold(text):
            return Point(place.x, place.y)
    plain, ground = text.strip("() "), battle.ground
    if ground and (square := ground.read(plain)):
        return square
    parts = plain.split(";") if ";" in plain else plain.replace(",", " ").split()
    if len(parts) != 2 or not any(char.isdigit() for char in parts[0]):
        if any(fold(unit.name) == fold(text) for unit in battle.units.values()):
            raise InputError(_("«{text}» is a unit, not a place. In an order, use «target» or «towards».", text=text))
        if ground:
            raise InputError(_("«{text}» is neither a landmark nor a square, such as D7.", text=shorten(text)))
        raise InputError(_("«{text}» is neither a landmark nor two coordinates, such as 30;15.", text=shorten(text)))
    x, y = map(read_number, parts)
    if max(abs(x), abs(y)) > FARTHEST:
        raise InputError(_("A coordinate may be at most {n}.", n=FARTHEST))
    return ground.checked(Point(x, y), shorten(text)) if ground else Point(x, y)


def read_setting(glossary: Glossary, battle: AnyBattle, name: str, raw: object) -> tuple[str, Any]:
    """The id and the value of one of the battle's conditions or house-rule switches."""
    forms = [Form(type(part), glossary, battle) for part in (battle.conditions, battle.switches)]
    for form in forms:
        if form.lookup(name):
            return form.read_all({name: raw}).popitem()
    raise unknown(_("condition or switch"), name, (key for form in forms for key in form.fields))


def convert(value: object, kind: Any) -> Any:
    """Check a value against a type, with its limits."""
    try:
        return msgspec.convert(msgspec.to_builtins(value), kind)
    except (msgspec.ValidationError, TypeError) as error:
        raise InputError(_("This value does not fit: {cause}.", cause=cause_of(error))) from None


def _within(field: Field, value: float) -> float:
    if field.low is not None and value < field.low:
        raise InputError(_("{value} is too little; the least is {n}.", value=number(value), n=number(field.low)))
    if field.high is not None and value > field.high:
        raise InputError(_("{value} is too much; the most is {n}.", value=number(value), n=number(field.high)))
    return value


def _read_json(text: str) -> object:
    try:
        return msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError):
        raise InputError(_("«{text}» is not valid JSON.", text=shorten(text))) from None
