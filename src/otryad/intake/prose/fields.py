"""An order's other fields, such as its weapon or a burst, from the words that the vocabulary gives for them."""

from collections.abc import Iterator, Mapping
from typing import Any

from otryad.engine.forms import Field, fields_of
from otryad.engine.glossary import Words
from otryad.engine.state import Unit
from otryad.engine.values import Form
from otryad.intake.prose.lines import Line
from otryad.intake.prose.passage import Passage
from otryad.intake.prose.vocabulary import FieldWords
from otryad.intake.prose.words import Kind, words_of

_LEAST_SHARE = 0.3
"""Of the weight of the sentence that gives the action: anything weaker is only the story."""


def read_fields(
    passage: Passage, action: str, lead: Line, order: Form, sheet: Form, *, is_moving: bool
) -> dict[str, Any]:
    """`is_moving` means that the order has a move, but names no place to go."""
    values: dict[str, Any] = {}
    least = lead.sentence.weight * _LEAST_SHARE
    for key, words in passage.lexicon.vocabulary.fields.items():
        if (words.actions and action not in words.actions) or (words.is_direction and not is_moving):
            continue
        field = order.fields[key]
        found = [
            (hit.weight + 0.1 * len(hit.words), value)
            for value, patterns in words.values.items()
            for hit in passage.hits(patterns)
        ]
        for value, entry, name in _entries(passage.writer, field, words, order, sheet):
            found += [
                (weight, value)
                for weight in _weights(
                    passage, name, words.entries, entry, partly=not field.many and bool(words.carried)
                )
            ]
        ranked = [value for weight, value in sorted(found, key=lambda each: -each[0]) if weight > least]
        if ranked:
            values[key] = order.read(field, list(dict.fromkeys(ranked)) if field.many else ranked[0])
    return values


def _entries(
    writer: Unit, field: Field, words: FieldWords, order: Form, sheet: Form
) -> Iterator[tuple[str, str, Words]]:
    """The catalogue's entries that the field may name: its value for each, the entry's id, and its name."""
    if not words.carried and field.source:
        yield from ((key, key, name) for key, name in order.choices(field).items() if name)
    for slot in words.carried:
        held = getattr(writer, slot)
        names = sheet.choices(fields_of(type(writer))[slot])
        for key in held if isinstance(held, tuple) else (held,):
            if name := names.get(str(key)):
                yield (key if field.source else slot), key, name


def _weights(passage: Passage, name: Words, entries: Mapping[str, str], entry: str, *, partly: bool) -> Iterator[float]:
    """Wherever an entry is named. Among the few things that one carries, the noun of its name is enough."""
    for prefix, patterns in entries.items():
        if entry.startswith(prefix):
            yield from (hit.weight * len(hit.words) for hit in passage.hits(patterns))
    for spelling in name.spellings():
        wanted = words_of(spelling)
        noun = next((word for word in wanted if word.kind is Kind.NOUN), wanted[-1] if wanted else None)
        for line in passage.lines:
            sentence = line.sentence
            named = {index for each in line.mentions for index in range(each.start, each.end)} - line.common_words
            said = {
                form
                for index, word in enumerate(sentence.words)
                if not sentence.negated[index] and index not in named
                for form in word.forms
            }
            count = sum(not said.isdisjoint(word.forms) for word in wanted)
            if noun and (count == len(wanted) or (partly and not said.isdisjoint(noun.forms))):
                yield sentence.weight * (0.9 + 0.1 * count)
