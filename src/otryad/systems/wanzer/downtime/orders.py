"""What a downtime move may say."""

from enum import StrEnum
from typing import Annotated, Literal

from msgspec import Meta

from otryad.engine import state
from otryad.engine.state import UnitId, one_of
from otryad.systems.wanzer.downtime.camp import Cause
from otryad.systems.wanzer.downtime.pilot import Link

SkillId = Annotated[str, one_of("skills")]
Award = Annotated[int, Meta(ge=-100, le=100)]


class Use(StrEnum):
    """What a point of prestige buys."""

    FAVOUR = "favour"
    TRAINING = "training"
    ACCESS = "access"


class Deed(StrEnum):
    """What earns prestige."""

    STRONG_FOE = "strong_foe"
    HARD_TASK = "hard_task"
    CIVILIANS = "civilians"


class PilotOrder(state.Order, kw_only=True):
    """docs/wanzer-pilots.md says which move reads which field."""

    best: UnitId | None = None
    worst: UnitId | None = None
    partner: UnitId | None = None
    base: Annotated[str, Meta(max_length=60)] = ""
    occasion: Cause | None = None
    spend: Annotated[int, Meta(ge=0, le=100)] = 0
    combo: Annotated[int, Meta(ge=1, le=3)] | None = None
    slots: tuple[SkillId, ...] = ()
    study: SkillId | None = None
    gear: Annotated[str, one_of("items")] | None = None
    part: Annotated[str, one_of("frames")] | None = None
    load: Annotated[str, one_of("ammo")] | None = None
    plating: Literal["impact", "piercing", "thermal"] | None = None
    quantity: Award = 1
    xp: Award | None = None
    prestige: Award | None = None
    link: Link | None = None
    use: Use | None = None
    deed: Deed | None = None
