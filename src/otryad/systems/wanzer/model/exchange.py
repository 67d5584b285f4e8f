"""What stays open between posts: moves that wait for somebody's word, and attacks that have not yet landed."""

from enum import StrEnum

from msgspec import Struct

from otryad.engine.secrets.audience import GM_ONLY, Audience
from otryad.engine.tables.tally import Tally
from otryad.systems.wanzer.model.orders import Order
from otryad.systems.wanzer.model.terms import Frame, Mount, Plating, Range, Result, Stat, Tag

SUCCESS_AT, PARTIAL_AT, TRIUMPH_AT = 10, 7, 13
MISS, PARTIAL, SUCCESS = Result


class Weapon(Struct, frozen=True, omit_defaults=True):
    """A weapon as it is used in one attack, with the tags that are then in force. A ram or a hazard has no mount."""

    item: str
    damage: int
    tags: tuple[Tag, ...]
    mount: Mount | None = None
    nearest: Range = Range.ADJACENT
    farthest: Range = Range.ADJACENT


class Aim(Struct, omit_defaults=True, gc=False):
    """One weapon at one target, or at the order's point."""

    weapon: Weapon
    target: str | None
    range: Range


class Hit(Struct, kw_only=True, omit_defaults=True, gc=False):
    """One weapon's damage on its way to one machine. `step` counts the steps of landing that are behind it.

    `skills` are the attacker's. A `trade` is part of an exchange of damage, and a `reaction` provokes no other.
    One that is `forestalled` lands only if its maker has survived a first strike. One that is `enclosed` went off
    inside a building, whatever has become of that since.
    """

    id: str
    attacker: str | None
    target: str
    weapon: Weapon
    damage: Tally
    range: Range
    skills: tuple[str, ...] = ()
    frame: Frame | None = None
    rear: bool = False
    past_cover: bool = False
    past_shield: bool = False
    at_speed: bool = False
    triumph: bool = False
    trade: bool = False
    reaction: bool = False
    step: int = 0
    net: int = 0
    forestalled: bool = False
    enclosed: bool = False


class Threat(Struct, kw_only=True, omit_defaults=True, gc=False):
    """An attack that the GM has announced. Without a `source` it is a hazard; without `hits`, only words or a scan.

    A `rush` is an assault or a ram. One that is `waived` stands though its maker was in no state to make it.
    """

    id: str
    source: str | None
    target: str
    weapon: Weapon
    hits: list[Hit] = []
    scan: bool = False
    rush: bool = False
    waived: bool = False

    def as_seen(self, *, source_seen: bool) -> "Threat":
        """What onlookers can tell: what is coming at whom, but not how hard it will hit."""
        source = self.source if source_seen else None
        return Threat(id=self.id, source=source, target=self.target, weapon=self.weapon, scan=self.scan)


class Stage(StrEnum):
    """An exchange waits for its picks, for its hits to land, for the GM's price, and for that to land in turn."""

    OPEN = "open"
    LANDING = "landing"
    PRICE = "price"
    CLOSING = "closing"
    DONE = "done"


UNDER_WAY = frozenset(Stage) - {Stage.DONE}


class Exchange(Struct, kw_only=True, omit_defaults=True, gc=False):
    """A move from its roll until nothing more waits on it. Without a roll it has no `total`, and simply succeeds.

    `said` keeps every answer given so far, so that no post or restart asks again. `revision` counts the times that
    help or hindrance has changed the result, and `aided` is the best help counted so far. `start` is the range
    before the move, `threat` is the attack that it evades, and `reacted` names those who have met it with a skill.
    """

    id: str
    order: Order
    audience: Audience = GM_ONLY
    stat: Stat | None = None
    total: int | None = None
    total_for: Audience = ()
    failed: bool = False
    aims: list[Aim] = []
    start: Range | None = None
    skills: list[str] = []
    stage: Stage = Stage.OPEN
    said: dict[str, tuple[str, ...]] = {}
    picks: tuple[str, ...] = ()
    hits: list[Hit] = []
    reacted: tuple[str, ...] = ()
    holds: int = 0
    aided: int = 0
    hampered: bool = False
    revision: int = 0
    threat: Threat | None = None
    bears_on: str | None = None

    @property
    def result(self) -> Result:
        if self.failed:
            return MISS
        return SUCCESS if self.total is None else result_of(self.total)

    @property
    def told_total(self) -> Tally | None:
        return None if self.total is None else Tally.of("rule.roll", self.total, audience=self.total_for)

    @property
    def is_triumph(self) -> bool:
        return self.total is not None and self.total >= TRIUMPH_AT


def result_of(total: int) -> Result:
    if total >= SUCCESS_AT:
        return SUCCESS
    return PARTIAL if total >= PARTIAL_AT else MISS


class Armour(Struct, gc=False):
    """The parts that count against one hit, for skills to change.

    `plating` is the type that stops it, `plates` names a frame for each such point, and `shields` are those carried.
    """

    plating: Plating | None
    plates: tuple[Frame, ...]
    shields: tuple[tuple[Plating, int], ...]
    shield: int
    cover: int
    skills: dict[str, int]

    def best_shield(self, off_type: int = 0) -> int:
        if self.plating is None:
            return 0
        return max((points if kind is self.plating else off_type for kind, points in self.shields), default=0)
