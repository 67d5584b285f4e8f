"""Orders from a pasted thread of «Name: text» lines."""

import hashlib
import re
from typing import Any, NamedTuple

from otryad.engine.glossary import read_data
from otryad.engine.knowledge import reader_for
from otryad.engine.state import AnyBattle, Order, Unit
from otryad.engine.system import AnySystem
from otryad.engine.values import convert
from otryad.text.spelling import fold

MAX_BYTES = 2_000_000
_WORD = re.compile(r"[^\W\d]+|\d+")


class Reading(NamedTuple):
    """`unread` is the text in which no order was found."""

    orders: list[Order]
    unread: list[str]


def read_thread(system: AnySystem, battle: AnyBattle, text: str) -> Reading:
    units = {fold(unit.name): unit for unit in battle.units.values()}
    orders: dict[str, Order] = {}
    unread = []
    for line in filter(str.strip, text.splitlines()):
        author, _colon, said = line.partition(":")
        unit = units.get(fold(author))
        if unit and (order := _guess(system, battle, unit, said.strip())):
            orders[order.id] = order
        else:
            unread.append(line)
    return Reading(list(orders.values()), unread)


def _guess(system: AnySystem, battle: AnyBattle, unit: Unit, said: str) -> Any:
    words = _WORD.findall(fold(said))
    vocabulary = read_data(system.folder / "vocabulary.toml", dict[str, list[str]])
    matching = [
        action
        for action, patterns in vocabulary.items()
        if any(all(any(word.startswith(stem) for word in words) for stem in pattern.split()) for pattern in patterns)
    ]
    if not matching:
        return None
    view = system.known(battle, reader_for(battle, unit))
    named = [other.id for other in view.units.values() if other.id != unit.id and _mentions(words, other.name)]
    order_id = hashlib.sha256(f"{unit.id} {said}".encode()).hexdigest()[:8] if system.feed else unit.id
    order = {"id": order_id, "unit": unit.id, "action": matching[0], "text": said}
    return convert(
        order | {"target": next(iter(named), None), "sure": len(named) == 1 and "не" not in words}, system.order
    )


def _mentions(words: list[str], name: str) -> bool:
    parts = _WORD.findall(fold(name))
    runs = (words[start : start + len(parts)] for start in range(len(words) - len(parts) + 1))
    return bool(parts) and any(all(map(_same_word, run, parts)) for run in runs)


def _same_word(word: str, part: str) -> bool:
    return word == part if part.isdigit() else word.startswith(part.rstrip("аяыийьео") or part)
