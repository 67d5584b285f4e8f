"""A pilot with his machine: what the hangar gave it, and all that a battle does to it."""

from functools import lru_cache
from typing import Annotated

from msgspec import Meta, Struct

from otryad.engine.secrets.audience import EVERYONE, Audience
from otryad.engine.state import INTERNAL, ON_FIELD, STAT, STATUS, UnitId, Whereabouts, one_of
from otryad.systems.wanzer.model.catalogue import AmmoId, Count, Modifier, Score, SkillId
from otryad.systems.wanzer.model.pilot import Bond, Pilot
from otryad.systems.wanzer.model.terms import Frame, Going, Jam, Mount, Plating

WANZER_HITS, NPC_HITS = 6, 4
COMBO_AND_SLOTS = 4
_TORSO = Frame.TORSO

Stated = Annotated[Score | None, STAT]
HandItem = Annotated[str, one_of("hand_items")]
ShoulderItem = Annotated[str, one_of("shoulder_items")]
Arm = Annotated[str, one_of("arms")]
Flag = Annotated[bool, STATUS]
Mounts = Annotated[tuple[Mount, ...], STATUS]
Frames = Annotated[tuple[Frame, ...], STATUS]
Holds = Annotated[Count, STATUS]
Other = Annotated[UnitId | None, STATUS]


class Opening(Struct, frozen=True, array_like=True):
    """+1 forward against one foe. One that is `fleeting` is only for an attack made at once."""

    rule: str
    against: str
    fleeting: bool = False


@lru_cache(maxsize=1024)
def _each_once(skills: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(skills))


class Machine(Pilot, kw_only=True, gc=False):
    """A frame or an ammunition type left empty is the usual one. A stated stat stands in for the frames' own."""

    model: Annotated[str, one_of("models")] = "bison"
    torso: Annotated[str, one_of("torsos")] | None = None
    right_arm: Arm | None = None
    left_arm: Arm | None = None
    legs: Annotated[str, one_of("legs")] | None = None
    right_hand: HandItem | None = None
    left_hand: HandItem | None = None
    right_shoulder: ShoulderItem | None = None
    left_shoulder: ShoulderItem | None = None
    pack: Annotated[str, one_of("packs")] | None = None
    right_hand_ammo: AmmoId | None = None
    left_hand_ammo: AmmoId | None = None
    right_shoulder_ammo: AmmoId | None = None
    left_shoulder_ammo: AmmoId | None = None
    spare_ammo: tuple[AmmoId, ...] = ()
    right_hand_plating: Plating = Plating.PIERCING
    left_hand_plating: Plating = Plating.PIERCING
    boss: bool = False

    power: Stated = None
    speed: Stated = None
    agility: Stated = None
    accuracy: Stated = None
    guidance: Stated = None
    scan: Stated = None
    stealth: Stated = None

    # The pilot's own skills, those that the interface has learned, and those of the latter that are in its slots.
    combo: Annotated[int, Meta(ge=1, le=3)] = 2
    skills: tuple[SkillId, ...] = ()
    activated: tuple[SkillId, ...] = ()
    slotted: tuple[SkillId, ...] = ()

    # A frame that is `stripped` works, but its armour has been spoilt.
    damage: Annotated[Count, STATUS] = 0
    wrecked: Flag = False
    withdrawn: Flag = False
    lost: Frames = ()
    mended: Frames = ()
    stripped: Frames = ()

    # `reloaded` names a gun once for each of its own reloads. A gift takes a spent count below zero.
    empty: Mounts = ()
    reloaded: Mounts = ()
    spare_spent: Annotated[Modifier, STATUS] = 0
    supply_spent: Annotated[Modifier, STATUS] = 0
    hot: Mounts = ()
    cooling: Mounts = ()
    ruined: Mounts = ()
    swapped: Annotated[dict[Mount, str], INTERNAL] = {}

    moving: Flag = False
    rolling: Flag = False
    prone: Flag = False
    steady: Flag = False
    stuck: Flag = False
    cowed: Flag = False
    defenceless: Flag = False
    jammed: Annotated[tuple[Jam, ...], STATUS] = ()
    jammed_until: Annotated[dict[Jam, int], INTERNAL] = {}

    cover: Annotated[int, Meta(ge=0, le=2), STATUS] = 0
    high_ground: Flag = False
    indoors: Flag = False
    flag: Annotated[str, Meta(max_length=200), STATUS] = ""
    going: Annotated[Going, STATUS] = Going.FLAT
    behind: Other = None
    beside: Other = None

    forward: Annotated[Modifier, STATUS] = 0
    helped: Annotated[Count, STATUS] = 0
    hindered: Flag = False
    openings: Annotated[tuple[Opening, ...], INTERNAL] = ()
    provoked: Annotated[tuple[tuple[str, str], ...], INTERNAL] = ()
    assists: Annotated[str | None, INTERNAL] = None
    used_skills: Annotated[tuple[SkillId, ...], STATUS] = ()

    assess_holds: Holds = 0
    assessed: Flag = False
    analyse_holds: Holds = 0
    analysing: Other = None
    answers: Holds = 0
    defend_holds: Holds = 0
    ward: Other = None
    ambush_holds: Holds = 0

    # The sides that have learned its design, and whether a hit has been seen to bounce off it.
    studied_by: Annotated[tuple[str, ...], INTERNAL] = ()
    shrugged: Annotated[bool, INTERNAL] = False

    @property
    def hits(self) -> int:
        """The damage that is sure to destroy it."""
        return WANZER_HITS if self.player or self.boss else NPC_HITS

    def __post_init__(self) -> None:
        if self.withdrawn or self.whereabouts is not ON_FIELD:
            self.set_whereabouts(self.flagged_whereabouts or self.whereabouts)

    @property
    def flagged_whereabouts(self) -> Whereabouts | None:
        return Whereabouts.LEFT if self.withdrawn else None

    def set_whereabouts(self, whereabouts: Whereabouts) -> None:
        self.whereabouts, self.withdrawn = whereabouts, whereabouts is Whereabouts.LEFT

    @property
    def is_standing(self) -> bool:
        return not (self.wrecked or (self.damage >= NPC_HITS and self.damage >= self.hits) or _TORSO in self.lost)

    @property
    def can_act(self) -> bool:
        if self.wrecked or self.withdrawn or self.dead or self.whereabouts is not ON_FIELD:
            return False
        return (self.damage < NPC_HITS and not self.lost) or self.is_standing

    @property
    def is_moving(self) -> bool:
        return self.moving or self.rolling

    @property
    def is_defenceless(self) -> bool:
        return self.prone or self.defenceless

    @property
    def is_crippled(self) -> bool:
        return bool(self.lost or self.jammed) and (Frame.LEGS in self.lost or Jam.LEGS in self.jammed)

    @property
    def is_passive(self) -> bool:
        """An NPC whose information systems are jammed neither attacks nor hits back."""
        return bool(self.jammed) and not self.player and Jam.INFO in self.jammed

    @property
    def slots(self) -> int:
        return COMBO_AND_SLOTS - self.combo

    @property
    def known_skills(self) -> tuple[str, ...]:
        """Those that it can use in battle."""
        return _each_once(self.skills + self.slotted) if self.skills else self.slotted

    @property
    def witnesses(self) -> Audience:
        return self.own_side if self.hidden else EVERYONE

    def sees(self, other: "Machine") -> bool:
        return not other.hidden or (other.side == self.side and (other.player or not self.player))

    def backs(self, other: "Machine") -> bool:
        """Whether it is the other's defender or helper."""
        is_assistant = other.partner == self.id and other.bond is Bond.ASSISTANT
        return other.id in (self.ward, self.beside, self.assists) or other.beside == self.id or is_assistant

    def is_intact(self, frame: Frame) -> bool:
        return frame not in self.lost and frame not in self.mended
