"""A fighter's sheet and state."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta

from otryad.engine.state import INTERNAL, ON_FIELD, STAT, STATUS, Unit, UnitId, Whereabouts, one_of

Score = Annotated[int, Meta(ge=0, le=100), STAT]
Count = Annotated[int, Meta(ge=0, le=100)]
WeaponId = Annotated[str, one_of("weapons")]


class Stat(StrEnum):
    """The three that can be checked. Health never is."""

    ACCURACY = "accuracy"
    MELEE = "melee"
    GUTS = "guts"


class Cover(StrEnum):
    """In rising order: a landmark's grade of cover is a place in this list."""

    NONE = "none"
    LIGHT = "light"
    SOLID = "solid"
    FORTIFIED = "fortified"
    BUNKER = "bunker"


class Nerve(StrEnum):
    STEADY = "steady"
    PINNED = "pinned"
    ROUTED = "routed"
    FLED = "fled"


# Python 3.11 is slow to fetch an enum's member, and these are asked of everyone at every step.
_FLED, _AWAY = Nerve.FLED, (Nerve.ROUTED, Nerve.FLED)


class Fighter(Unit, kw_only=True, gc=False):
    """A man, or with `vehicle` a machine. Its `crew` have no names or sheets, and fall only with it."""

    rank: Annotated[str, one_of("ranks")] = "soldier"
    accuracy: Score
    melee: Score
    guts: Score
    health: Annotated[int, Meta(ge=1, le=1000), STAT]
    commander: bool = False
    weapon: WeaponId = "rifle"
    sidearm: WeaponId | None = None
    melee_weapon: WeaponId = "fists"
    armour: Annotated[str, one_of("armour")] | None = None
    grenades: Count = 0
    rockets: Count = 0
    smoke_grenades: Count = 1
    vehicle: Annotated[str, one_of("vehicles")] | None = None
    crew: Count = 0
    aboard: UnitId | None = None
    cover: Cover = Cover.NONE
    wire: bool = False
    mines: bool = False

    wounds: Annotated[int, Meta(ge=0, le=1000), STATUS] = 0
    nerve: Annotated[Nerve, STATUS] = Nerve.STEADY
    engaged_with: Annotated[tuple[UnitId, ...], STATUS] = ()
    aiming_at: Annotated[UnitId | None, STATUS] = None
    aided: Annotated[bool, STATUS] = False
    has_riders: Annotated[bool, INTERNAL] = False
    turns_in_flight: Annotated[int, INTERNAL] = 0
    has_faced_odds: Annotated[bool, INTERNAL] = False
    has_been_under_fire: Annotated[bool, INTERNAL] = False
    last_seen: Annotated[int, INTERNAL] = 0  # Only in a view: the round in which its reader lost sight of him.

    def __post_init__(self) -> None:
        if self.nerve is _FLED and self.whereabouts is ON_FIELD:
            self.whereabouts = Whereabouts.LEFT

    @property
    def flagged_whereabouts(self) -> Whereabouts | None:
        return Whereabouts.LEFT if self.nerve is _FLED else None

    def set_whereabouts(self, whereabouts: Whereabouts) -> None:
        self.whereabouts = whereabouts
        if self.nerve is _FLED and whereabouts is not Whereabouts.LEFT:
            self.nerve, self.turns_in_flight = Nerve.STEADY, 0

    @property
    def health_left(self) -> int:
        return self.health - self.wounds if self.wounds < self.health else 0

    @property
    def is_standing(self) -> bool:
        return self.wounds < self.health

    @property
    def can_act(self) -> bool:
        return self.wounds < self.health and self.nerve is not _FLED and self.whereabouts is ON_FIELD

    @property
    def keeps_watch(self) -> bool:
        return self.can_act and (self.vehicle is None or self.crew > 0)

    @property
    def is_manned(self) -> bool:
        """False only of a vehicle that stands empty, which anyone can tell."""
        return self.vehicle is None or self.crew > 0 or self.has_riders

    @property
    def holds_field(self) -> bool:
        if self.vehicle and not self.crew:
            return False
        return self.wounds < self.health and self.nerve not in _AWAY and self.whereabouts is ON_FIELD
