"""A GM's rules made ready to play: what each name means, and each formula parsed once."""

import ast
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from otryad.engine.language.formulas import MAX_NUMBER, TARGET, Formula, Parser, bounded
from otryad.engine.language.sections import SECTIONS, Modifier, Named, Sections, Trigger
from otryad.engine.secrets.audience import Audience
from otryad.engine.tables.table import Table
from otryad.engine.words.glossary import Rule, Section, Words, index_spellings, read_data
from otryad.field.plane import Located, Point, distance
from otryad.field.survey import Survey
from otryad.text import fold, translator, unknown

if TYPE_CHECKING:
    from otryad.engine.deeds.checks import DeedRules
    from otryad.engine.language.scene import Scene

_ = translator(__name__)
Read: TypeAlias = Callable[["Scene", Any], int]
WORDS = Path(__file__).with_name("glossary.toml")
OF_SCENE = ("distance", "cover")
OF_ROLL = ("total", "natural", "margin", "success", "successes", "second")
DEED = "other"
"""The action that stands for whatever no rule covers."""
MOMENTS = ("rolled", "harmed", "out", "round_start", "round_end")
LIMIT = "max_"
"""Opens the name of a track's maximum."""


def common_words() -> dict[Section, dict[str, Words]]:
    return read_data(WORDS, dict[Section, dict[str, Words]])


def common_rules() -> dict[str, Rule]:
    return read_data(WORDS.with_name("rules.toml"), dict[str, Rule])


def apart(one: Located, other: Located, ground: Any) -> float:
    """On a map, a neighbouring square is one square away even on the diagonal."""
    length = distance(one, other)
    return ground.square if ground and ground.square < length < ground.square * 1.5 else length


class Name(NamedTuple):
    """A number of a unit's. `rule` explains it, and `texts` are the formulas that it is worked out from."""

    words: Words
    read: Read
    rule: str = "formulas"
    secret: bool = False
    texts: tuple[str, ...] = ()


_SECRECY = ("side", "hidden", "player")


class Memory(NamedTuple):
    """Results by a `key` of all that they are worked out from. A forecast asks the same few things over and over."""

    key: Callable[[Any], object]
    results: dict[object, Any]


def _key_of(own: list[str], theirs: list[str], others: list[Callable[[Any], object]]) -> Callable[[Any], object]:
    """Most formulas read one sheet or one fact, and a short key is much the quicker."""
    parts = list(others)
    if own:
        read_own = attrgetter(*own)
        parts.append(lambda scene: read_own(scene.unit))
    if theirs:
        read_theirs = attrgetter(*theirs)
        parts.append(lambda scene: scene.target and read_theirs(scene.target))
    if len(parts) == 2:
        first, second = parts
        return lambda scene: (first(scene), second(scene))
    return parts[0] if len(parts) == 1 else lambda scene: tuple([part(scene) for part in parts])


@dataclass(frozen=True, kw_only=True)
class Host:
    """What the language needs of a system."""

    seen_by: Callable[[Any, Any], Audience]
    land: Callable[[Any], Survey | None]
    put: Callable[[Table, Any, Any, tuple[Point, ...]], None]
    """Set a unit at the end of a way, with all that follows for his cover and for who sees him."""
    deeds: "DeedRules"
    cover: Callable[[Any, Any, Any], int] = lambda battle, unit, target: 0
    apart: Callable[[Located, Located, Any], float] = apart
    settle: Callable[["Scene", Any, str], None] = lambda scene, unit, key: None
    """Called once a unit's track or status has changed, to see whether he is out."""
    names: Mapping[str, Name] = field(default_factory=dict)
    """The system's own numbers."""
    changes: Mapping[str, Callable[["Scene", Any, int], None]] = field(default_factory=dict)
    """How an effect changes those of them that it may."""
    rolls: Mapping[str, Words] = field(default_factory=dict)
    """The purposes of the system's own rolls, which modifiers and triggers may name."""
    moments: tuple[str, ...] = MOMENTS
    stats: tuple[str, ...] = ()
    """Those of its `names` that a modifier may change."""
    lacks: tuple[str, ...] = ()
    """The keys of entries and of effects that it cannot play."""


class Laws:
    """Of sections that `checking.check` has passed, nothing here raises."""

    def __init__(self, sections: Sections, host: Host) -> None:
        self.sections, self.host = sections, host
        self.find, self.formula = cache(self._find), cache(self._parse)
        self.modifiers_of, self.triggers_at = cache(self._modifiers_of), cache(self._triggers_at)
        self.reads, self.secrets_in = cache(self._reads), cache(self._secrets_in)
        self.memory, self.modifying = cache(self._memory), cache(self._modifying)
        self.way_to_value, self.choices_among = cache(self._way_to_value), cache(self._choices_among)
        self.passing = [(key, status) for key, status in sections.statuses.items() if status.once]
        self.names = {**host.names, **dict(self._own_names())}
        self.stat_modifiers: dict[str, list[tuple[str, Modifier]]] = {}
        common = common_words()["field"]
        self.words = {key: common[key] for key in ("round", *OF_SCENE, *OF_ROLL)}
        self.words |= {key: name.words for key, name in self.names.items()}
        self._spellings = index_spellings(self.words)
        self._parser = Parser(self._spellings)
        for key, modifier in sections.modifiers.items():
            if stat := self._spellings.get(fold(modifier.stat)):
                self.stat_modifiers.setdefault(stat, []).append((key, modifier))
        self.readers: dict[str, Callable[[Scene], int]] = dict(self._readers())

    def entries(self) -> Iterator[tuple[str, str, Named]]:
        return ((part, key, entry) for part in SECTIONS for key, entry in getattr(self.sections, part).items())

    def _find(self, kind: str, word: str) -> str:
        """The id of an entry of a section, or of one of the `rolls`, `changes`, `names` or `moments`."""
        named: dict[str, Words | None]
        if kind == "rolls":
            throws = {**self.sections.tables, **self.sections.actions}
            named = {**self.host.rolls, **{key: each.name for key, each in throws.items()}}
        elif kind == "changes":
            named = {key: self.words[key] for key in (*self.sections.tracks, *self.host.changes)}
        elif kind == "names":
            named = {key: self.words[key] for key in (*self.host.names, *self.sections.stats, *self.sections.derived)}
        elif kind == "moments":
            named = {key: common_words()["value"].get(key) for key in self.host.moments}
        else:
            named = {key: entry.name for key, entry in getattr(self.sections, kind).items()}
        if found := index_spellings(named).get(fold(word)):
            return found
        raise unknown(_("name"), word, named if word.isascii() else [(x.ru if x else k) for k, x in named.items()])

    def _parse(self, text: str) -> Formula:
        return self._parser.parse(text)

    def _way_to_value(self, text: str) -> tuple[Any, Memory | None]:
        """A plain number; or a formula's tree, with its memory if that is quicker than working it out."""
        formula = self.formula(text)
        if isinstance(formula.node, ast.Constant):
            return formula.node.value, None
        return formula.node, None if formula.has_dice else self.memory(text)

    def _choices_among(self, words: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.find("choices", word) for word in words))

    def _modifiers_of(self, purpose: str) -> list[tuple[str, Modifier]]:
        return [pair for pair in self.sections.modifiers.items() if not pair[1].stat and self.covers(pair[1], purpose)]

    def _modifying(self, purpose: str) -> tuple[str, ...]:
        return tuple(text for _key, each in self.modifiers_of(purpose) for text in (each.when, each.value))

    def _triggers_at(self, moment: str, purpose: str) -> list[tuple[str, Trigger]]:
        due = (pair for pair in self.sections.triggers.items() if self.find("moments", pair[1].moment) == moment)
        return [pair for pair in due if not purpose or self.covers(pair[1], purpose)]

    def covers(self, entry: Any, purpose: str) -> bool:
        """One that names no rolls is for every action's and for the system's own, but for no table's."""
        if entry.rolls:
            return any(self.find("rolls", word) == purpose for word in entry.rolls)
        return purpose in self.sections.actions or purpose in self.host.rolls or purpose == DEED

    def texts_of(self, name: str) -> list[str]:
        """The formulas that are worked out whenever a name is read."""
        modifying = (text for _key, each in self.stat_modifiers.get(name, ()) for text in (each.when, each.value))
        return list(filter(None, (*(self.names[name].texts if name in self.names else ()), *modifying)))

    def _reads(self, key: str) -> frozenset[str]:
        """A name's key, and those of all that it is worked out from."""
        whose = TARGET * key.startswith(TARGET)
        inner = (name for text in self.texts_of(key.removeprefix(TARGET)) for name in self.formula(text).names)
        return frozenset((key,)).union(*(self.reads(whose + name if name in self.names else name) for name in inner))

    def _memory(self, texts: str | tuple[str, ...], _of: object = None) -> "Memory":
        """For whatever follows from these formulas alone. What it is `_of` has audiences too, unlike a bare value."""
        own, stated = self.sections, filter(None, (texts,) if isinstance(texts, str) else texts)
        read = sorted({each for text in stated for key in self.formula(text).names for each in self.reads(key)})
        fields: tuple[list[str], list[str]] = ([], []) if _of is None else (list(_SECRECY), list(_SECRECY))
        others: list[Callable[[Any], object]] = []
        if _of is None and any(key.startswith(TARGET) for key in read):
            fields[1].append("side")  # Even a number that is the same for all is 0 without a target.
        for key in read:
            name, his = key.removeprefix(TARGET), fields[key.startswith(TARGET)]
            if name in own.stats or name in own.tracks or name in own.statuses:
                his.append(name)
            elif name in own.gear or name in own.properties:
                his += own.slots
            elif name in self.host.names or name not in self.names:
                others.append(self.readers[key])
        return Memory(_key_of(*fields, others), {})

    def _secrets_in(self, keys: tuple[str, ...]) -> tuple[bool, bool]:
        """Whether these names tell anything secret of the unit, and of the target."""
        read = {each for key in keys for each in self.reads(key)}
        secret = [key for key in read if (name := self.names.get(key.removeprefix(TARGET))) and name.secret]
        return any(not key.startswith(TARGET) for key in secret), any(key.startswith(TARGET) for key in secret)

    def _own_names(self) -> Iterator[tuple[str, Name]]:
        own = self.sections
        for key, stat in own.stats.items():
            yield key, Name(stat.name, _field(key), f"stats.{key}", secret=not stat.public)
        for key, each in own.derived.items():
            yield key, Name(each.name, _worked_out(each.value), f"derived.{key}", texts=(each.value,))
        for key, track in own.tracks.items():
            yield key, Name(track.name, _field(key), f"tracks.{key}", track.secret)
            words, most = Words(f"макс {track.name.ru}", f"max {track.name.en}"), track.max or str(MAX_NUMBER)
            yield LIMIT + key, Name(words, _worked_out(most), f"tracks.{key}", texts=(most,))
        for key, status in own.statuses.items():
            yield key, Name(status.name, _flag(key), f"statuses.{key}")
        for key, gear in own.gear.items():
            yield key, Name(gear.name, self._carries(key), f"gear.{key}", self._is_secret(key))
        for key, quality in own.properties.items():
            spellings = index_spellings({key: quality.name})
            given = {
                item: text for item, x in own.gear.items() for word, text in x.gives.items() if fold(word) in spellings
            }
            read = self._sum(key, given, quality.default)
            texts = (quality.default, *given.values())
            yield key, Name(quality.name, read, f"properties.{key}", any(map(self._is_secret, given)), texts)

    def _is_secret(self, item: str) -> bool:
        hidden = {key: slot.name for key, slot in self.sections.slots.items() if slot.secret}
        return fold(self.sections.gear[item].slot) in index_spellings(hidden)

    def carried(self, unit: Any) -> Iterator[str]:
        for key, slot in self.sections.slots.items():
            if held := getattr(unit, key):
                yield from dict.fromkeys(held) if slot.many else (held,)

    def _carries(self, key: str) -> Read:
        return lambda scene, unit: int(key in self.carried(unit))

    def _sum(self, key: str, given: Mapping[str, str], default: str) -> Read:
        def read(scene: "Scene", unit: Any) -> int:
            texts = [given[item] for item in self.carried(unit) if item in given] or (default,)
            return bounded(sum(scene.of(unit).value(text, key) for text in texts))

        return read

    def _readers(self) -> Iterator[tuple[str, Callable[["Scene"], int]]]:
        def pair(key: str, read: Read) -> Iterator[tuple[str, Callable[["Scene"], int]]]:
            yield key, lambda scene: read(scene, scene.unit)
            yield TARGET + key, lambda scene: read(scene, scene.target) if scene.target else 0

        def fact(key: str) -> Callable[["Scene"], int]:
            return lambda scene: scene.facts.get(key, 0)

        for key, name in self.names.items():
            yield from pair(key, _modified(name.read, self.stat_modifiers.get(key)))
        yield from ((key, fact(key)) for key in OF_ROLL)
        yield "round", lambda scene: scene.battle.round
        yield "distance", lambda scene: int(scene.distance() + 0.5)
        yield "cover", lambda scene: self.host.cover(scene.battle, scene.unit, scene.target) if scene.target else 0


def _field(key: str) -> Read:
    return lambda scene, unit: getattr(unit, key)


def _flag(key: str) -> Read:
    return lambda scene, unit: int(getattr(unit, key) > 0)


def _worked_out(text: str) -> Read:
    return lambda scene, unit: scene.of(unit).value(text)


def _modified(read: Read, modifiers: list[tuple[str, Modifier]] | None) -> Read:
    def modified(scene: "Scene", unit: Any) -> int:
        own = scene.of(unit)
        return bounded(read(scene, unit) + sum(own.value(x.value) for _key, x in modifiers or () if own.holds(x.when)))

    return modified if modifiers else read
