"""What the squad has between battles: its base and commander, its stores, and its unfinished business."""

from enum import StrEnum

from msgspec import Struct

from otryad.engine.secrets import audience
from otryad.engine.secrets.audience import Audience, Reader
from otryad.systems.wanzer.model.terms import Plating


class Cause(StrEnum):
    """What lets a pilot mark a hook."""

    DISOBEYED = "disobeyed"
    LOST_WANZER = "lost_wanzer"
    RESCUED_ME = "rescued_me"
    IMPRESSED_ME = "impressed_me"
    NEAR_THE_DEAD = "near_the_dead"


class Occasion(Struct, omit_defaults=True):
    """Something that `unit` did or suffered in this battle. Each pilot may take one hook from it."""

    cause: Cause
    unit: str
    audience: Audience
    taken_by: list[str] = []


class Goods(Struct, frozen=True, omit_defaults=True):
    """One item (`gear`) or frame (`part`). `plating` is a shield's armour type; `owner` is whose salvage it is.

    Where players are on several sides, `side` is the only one that may have it, or know of it.
    """

    gear: str | None = None
    part: str | None = None
    plating: Plating | None = None
    owner: str | None = None
    side: str | None = None

    @property
    def key(self) -> str:
        """Its entry in the catalogue, as a question's option."""
        return f"items:{self.gear}" if self.gear else f"frames:{self.part}"


class Talk(Struct, kw_only=True, omit_defaults=True):
    """A question that a downtime move has left open. `step` names it, and `entry` is the move."""

    step: str
    entry: str
    unit: str
    other: str | None = None
    goods: Goods | None = None
    cause: Cause | None = None
    skill: str | None = None
    offer: str | None = None


class Camp(Struct, kw_only=True, omit_defaults=True, gc=False):
    """`absent` has the names of those from earlier battles, whom links and hooks may still mention.

    The rest is about this battle: `fighting` is set by its first move, and `farewells` pairs each mourner with
    the one whom he has mourned.
    """

    base: str = ""
    strengths: tuple[str, ...] = ()
    flaw: str | None = None
    stock: list[Goods] = []
    salvage: list[Goods] = []
    absent: dict[str, str] = {}
    fighting: bool = False
    field_searched: bool = False
    occasions: list[Occasion] = []
    farewells: list[tuple[str, str]] = []
    talks: list[Talk] = []

    def known_to(self, reader: Reader) -> "Camp":
        return Camp(
            base=self.base,
            strengths=self.strengths,
            flaw=self.flaw,
            stock=[goods for goods in self.stock if goods.side is None or reader.may_read(audience.side(goods.side))],
            salvage=self.salvage,
            absent=self.absent,
            occasions=[occasion for occasion in self.occasions if reader.may_read(occasion.audience)],
        )
