"""A soldier's sheet and state."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta

from otryad.engine.state import INTERNAL, ON_FIELD, STAT, STATUS, Unit, UnitId, Whereabouts, one_of
from otryad.field.plane import Point

Score = Annotated[int, Meta(ge=0, le=20), STAT]
Count = Annotated[int, Meta(ge=0, le=100)]
Amount = Annotated[int, Meta(ge=0, le=10_000)]
Modifier = Annotated[int, Meta(ge=-1000, le=1000)]
WeaponId = Annotated[str, one_of("weapons")]
RecipeId = Annotated[str, one_of("recipes")]


class Stat(StrEnum):
    """The eight that are bought."""

    STRENGTH = "strength"
    AGILITY = "agility"
    ENDURANCE = "endurance"
    ATTENTION = "attention"
    INTELLECT = "intellect"
    CHARISMA = "charisma"
    FORTITUDE = "fortitude"
    REACTION = "reaction"


class Posture(StrEnum):
    STANDING = "standing"
    SITTING = "sitting"
    PRONE = "prone"
    PEEKING = "peeking"


class Trigger(StrEnum):
    """What calls for a morale check."""

    ARTILLERY = "artillery"
    VEHICLES = "vehicles"
    OUTNUMBERED = "outnumbered"
    SNIPER = "sniper"


class Shape(StrEnum):
    """As much of a soldier's Health as anyone who sees him can tell."""

    WHOLE = "whole"
    WOUNDED = "wounded"
    BADLY_WOUNDED = "badly_wounded"
    OUT = "out"
    DEAD = "dead"


class Soldier(Unit, kw_only=True, gc=False):
    """A man, or with `vehicle` a machine and its crew. docs/armymen.md explains the fields."""

    strength: Score = 5
    agility: Score = 4
    endurance: Score = 2
    attention: Score = 2
    intellect: Score = 1
    charisma: Score = 3
    fortitude: Score = 2
    reaction: Score = 2
    health: Annotated[int, Meta(ge=1, le=1000)] = 10
    commander: bool = False
    vehicle: Annotated[str, one_of("vehicles")] | None = None

    skill: Modifier = 20
    stealth: Count = 0
    skills: tuple[Annotated[str, one_of("skills")], ...] = ()
    given_up: Count = 0

    weapon: WeaponId | None = "assault_rifle"
    kit: tuple[WeaponId, ...] = ()
    blade: bool = False
    grenades: Count = 2
    rockets: Count = 0
    smoke_grenades: Count = 1
    gear: tuple[Annotated[str, one_of("gear")], ...] = ()
    tools: bool = True
    materials: Count = 2

    posture: Posture = Posture.STANDING
    terrain: Annotated[str, one_of("terrain")] = "open"
    height: Annotated[int, Meta(ge=0, le=9)] = 0
    cover: bool = False
    exposed: bool = False
    holds: bool = False
    objective: Point | None = None

    wounds: Annotated[Amount, STATUS] = 0
    aided: Annotated[bool, STATUS] = False
    aiming_at: Annotated[UnitId | None, STATUS] = None
    surrendered: Annotated[bool, STATUS] = False
    moving: Annotated[bool, STATUS] = False
    sprints: Annotated[Count, STATUS] = 0
    stress: Annotated[Amount, STATUS] = 0
    inspiration: Annotated[int, Meta(ge=-100_000, le=100_000), STATUS] = 0
    wins: Annotated[Count, STATUS] = 0
    setbacks: Annotated[Count, STATUS] = 0
    heir: Annotated[bool, STATUS] = False
    broken: Annotated[tuple[WeaponId, ...], STATUS] = ()
    made: Annotated[tuple[RecipeId, ...], STATUS] = ()
    mines: Annotated[tuple[Point, ...], STATUS] = ()
    charges: Annotated[tuple[Point, ...], STATUS] = ()
    last_seen: Annotated[Annotated[int, Meta(ge=0)] | None, STATUS] = None

    bonus: Annotated[int, INTERNAL] = 0
    """The dice that cover, comrades and wins gave him at his latest morale check."""
    faced_vehicles: Annotated[int, INTERNAL] = 0
    faced_odds: Annotated[int, INTERNAL] = 0
    shocks: Annotated[tuple[Trigger, ...], INTERNAL] = ()
    """What has happened to him this turn that calls for a morale check."""
    has_moved: Annotated[bool, INTERNAL] = False
    flashed: Annotated[bool, INTERNAL] = False
    """A sniper who has just fired is easier to spot."""
    was_attacked: Annotated[bool, INTERNAL] = False
    has_bargained: Annotated[bool, INTERNAL] = False
    idle: Annotated[int, INTERNAL] = 0
    """Turns since he last saw himself do any harm."""

    def __post_init__(self) -> None:
        if self.surrendered or self.whereabouts is not ON_FIELD:
            self.set_whereabouts(self.flagged_whereabouts or self.whereabouts)

    @property
    def flagged_whereabouts(self) -> Whereabouts | None:
        return Whereabouts.CAPTIVE if self.surrendered else None

    def set_whereabouts(self, whereabouts: Whereabouts) -> None:
        self.whereabouts, self.surrendered = whereabouts, whereabouts is Whereabouts.CAPTIVE

    @property
    def combat_skill(self) -> int:
        return (self.strength + self.agility + 1) // 2

    @property
    def movement(self) -> int:
        return 2 * (self.agility + self.endurance)

    @property
    def morale(self) -> int:
        return (self.endurance + self.fortitude) // 2

    @property
    def fortitude_left(self) -> int:
        """Lost dice eat the bonuses first, then Fortitude."""
        return max(0, self.fortitude - max(0, self.stress - self.bonus))

    @property
    def morale_left(self) -> int:
        """Only what the bonuses and Fortitude could not absorb comes off Morale."""
        return max(0, self.morale + self.inspiration - max(0, self.stress - self.bonus - self.fortitude))

    @property
    def is_panicking(self) -> bool:
        unshaken = not self.stress and not self.inspiration and self.endurance + self.fortitude > 1
        return not unshaken and self.vehicle is None and self.morale_left == 0

    @property
    def health_left(self) -> int:
        return max(0, self.health - self.wounds)

    @property
    def is_badly_wounded(self) -> bool:
        return 2 * self.wounds >= self.health

    @property
    def shape(self) -> Shape:
        if self.wounds >= self.health:
            return Shape.DEAD if self.wounds >= 2 * self.health else Shape.OUT
        if self.is_badly_wounded:
            return Shape.BADLY_WOUNDED
        return Shape.WOUNDED if self.wounds else Shape.WHOLE

    @property
    def is_standing(self) -> bool:
        return self.wounds < self.health

    @property
    def can_act(self) -> bool:
        return self.wounds < self.health and not self.surrendered and self.whereabouts is ON_FIELD

    @property
    def holds_field(self) -> bool:
        """A hidden NPC does so even in panic, or the battle could end with an ambush unsprung."""
        return self.can_act and (not self.is_panicking or self.is_lurking)


ORDINARY = Soldier(id="", name="", side="")
"""The sheet as it is by default."""
