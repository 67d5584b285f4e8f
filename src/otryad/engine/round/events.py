"""What happened in a round, as data without prose. Part of the save format."""

from enum import StrEnum
from types import ModuleType
from typing import Any, Literal, NamedTuple, Self, TypeAlias

from msgspec import Struct

from otryad.engine.round.draft import Amendment
from otryad.engine.secrets.audience import GM_ONLY, Audience
from otryad.engine.state import Proviso, Source, Whereabouts
from otryad.engine.tables.tally import Tally
from otryad.field.plane import Point

Details: TypeAlias = dict[str, str | int | float]


class Event(Struct, kw_only=True, tag_field="event", omit_defaults=True):
    """Only the GM learns of an event unless it names an audience. `unit` is whose line of the post it is."""

    audience: Audience = GM_ONLY
    unit: str | None = None


class FacesFrom(StrEnum):
    KEY = "key"
    FORUM = "forum"
    GM = "gm"


class RollName(NamedTuple):
    """A roll's name, taken apart. Without its `slot`, it covers every shot of a volley.

    >>> RollName.of("1.3.jack.shot.2").volley
    '1.3.jack.shot'
    """

    battle: str = ""
    round: str = ""
    unit: str = ""
    purpose: str = ""
    slot: str = ""

    @classmethod
    def of(cls, name: str) -> Self:
        return cls(*name.split(".", 4))

    @property
    def volley(self) -> str:
        return ".".join(self[:4])

    def handle(self, unit_name: str) -> str:
        """As the GM types it: «Jack.shot.2»."""
        return ".".join(filter(None, (unit_name, self.purpose, self.slot)))


class Rolled(Event, kw_only=True, tag="rolled"):
    """The first `given` faces are `faces_from` the forum or the GM, and the rest from the round's key."""

    name: str
    purpose: str
    label: str = ""
    other: str | None = None
    sides: int
    faces: tuple[int, ...]
    faces_from: FacesFrom = FacesFrom.KEY
    given: int = 0
    tally: Tally
    under: bool = False
    difficulty: Tally | None = None
    passed: bool | None = None
    forced: bool | int | None = None
    pool: Tally | None = None
    hit: int = 0

    @property
    def pips(self) -> int:
        """What the dice came to: their sum, or in a pool how many reached `hit`."""
        return sum(face >= self.hit for face in self.faces) if self.hit else sum(self.faces)


class Objection(Event, kw_only=True, tag="objection"):
    """The rules object to an order. `code` is its message in the glossary, which `details` fill in.

    `allowed` is None where there is nothing that the GM could let stand. `roll` names the roll in question.
    """

    order: str
    rule: str
    code: str
    details: Details = {}
    roll: str | None = None
    allowed: bool | None = None


class Amended(Event, kw_only=True, tag="amended"):
    """`purpose` is that of the roll amended. Outside `details_for`, readers get the reason but not the change."""

    amendment: Amendment | None
    why: str
    purpose: str = ""
    details_for: Audience | None = None


Branch: TypeAlias = Literal["met", "unmet", "fallback", "spare", "sprung", "held", "watching"]


class Branched(Event, kw_only=True, tag="branched"):
    """Which way an order with a proviso went. The rest is its condition, or its `target` and the `place` watched."""

    branch: Branch
    only_if: Proviso | None = None
    about: str | None = None
    within: float | None = None
    words: str = ""
    target: str | None = None
    place: Point | None = None


class Absent(Event, kw_only=True, tag="absent"):
    """A player sent no order. `stand_in` is the kind of order that took its place."""

    stand_in: str


class Departed(Event, kw_only=True, tag="departed"):
    """He leaves the field or surrenders. If he is still on the field, he is on his way off it."""

    whereabouts: Whereabouts


class Happened(Event, kw_only=True, tag="happened"):
    """One part of what the GM had in store: a line of `story`, new `conditions`, or the coming of its `unit`."""

    story: str = ""
    conditions: dict[str, Any] = {}


class Ended(Event, kw_only=True, tag="ended"):
    winner: str | None


ENGINE_EVENTS = (Rolled, Objection, Amended, Absent, Branched, Departed, Happened, Ended)


def events_in(module: ModuleType) -> tuple[type[Event], ...]:
    """The kinds of event that a module defines, without those that are only a base for others."""
    kinds = (each for each in vars(module).values() if isinstance(each, type) and issubclass(each, Event))
    return tuple(kind for kind in kinds if not kind.__subclasses__())


class Question(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    """Something that only a person can decide: the GM, or with `for_player` the unit's player.

    Its name holds no round, so it can stay open across posts. Without options the answer is free text.
    With a `default`, the round completes without an answer and flags what it assumed.
    """

    unit: str
    rule: str
    code: str
    slot: str = ""
    other: str | None = None
    details: Details = {}
    options: tuple[str, ...] = ()
    least: int = 1
    most: int = 1
    repeats: bool = False
    default: tuple[str, ...] | None = None
    for_player: bool = False
    audience: Audience = GM_ONLY

    @property
    def name(self) -> str:
        name = f"{self.unit}.{self.code}" if self.unit else self.code
        return f"{name}.{self.slot}" if self.slot else name

    def accepts(self, picks: tuple[str, ...]) -> bool:
        return (
            self.least <= len(picks) <= self.most
            and (self.repeats or len(set(picks)) == len(picks))
            and (not self.options or set(picks).issubset(self.options))
        )


class Asked(Struct, frozen=True, omit_defaults=True):
    """A question with its answer; `picks` is None while it is open. `after` is as in a draft's answer."""

    question: Question
    picks: tuple[str, ...] | None = None
    source: Source = Source.PERSON
    after: str | None = None
