"""One entry of the feed: a pilot's move, an NPC's or the GM's own."""

from enum import StrEnum
from typing import Annotated, Literal

from msgspec import Meta

from otryad.engine import state
from otryad.engine.state import UnitId
from otryad.systems.wanzer.model.camp import Cause
from otryad.systems.wanzer.model.catalogue import AmmoId, Count, FrameId, ItemId, Modifier, SkillId
from otryad.systems.wanzer.model.pilot import Link
from otryad.systems.wanzer.model.terms import Frame, Mount, Pick, Plating, Range, Tag


class Action(StrEnum):
    ASSESS = "assess"
    ANALYSE = "analyse"
    EVADE = "evade"
    OPEN_FIRE = "open_fire"
    ASSAULT = "assault"
    DEFEND = "defend"
    ADVANCE = "advance"
    CROSS_OBSTACLE = "cross_obstacle"
    AMBUSH = "ambush"
    HELP_HINDER = "help_hinder"
    TECH_WORK = "tech_work"
    EMP_ATTACK = "emp_attack"
    RAM = "ram"
    OTHER = "other"

    # These need no roll.
    RELOAD = "reload"
    ASK = "ask"
    SPEND_HOLD = "spend_hold"
    ROLLER = "roller"
    JUMP = "jump"
    STAND_UP = "stand_up"
    RECOVER = "recover"
    PASS_AMMO = "pass_ammo"
    PASS_SUPPLY = "pass_supply"
    WALK = "walk"
    EMERGE = "emerge"
    WITHDRAW = "withdraw"
    SURRENDER = "surrender"
    WAIT = "wait"

    # The GM's own.
    THREATEN = "threaten"
    DEAL_DAMAGE = "deal_damage"
    ADD_TAG = "add_tag"
    CLEAR_TAG = "clear_tag"
    END_ROUND = "end_round"

    # The pilots' own.
    START = "start"
    COMMANDER = "commander"
    INSTALL_INTERFACE = "install_interface"
    HOOK = "hook"
    FEEL_LINKS = "feel_links"
    DEATH = "death"
    FAREWELL = "farewell"
    LEARN = "learn"
    REFIT = "refit"
    OVERHAUL = "overhaul"
    SPECIAL_ORDER = "special_order"
    SPEND_PRESTIGE = "spend_prestige"
    AWARD = "award"
    SET_LINK = "set_link"
    STOCK = "stock"
    SALVAGE = "salvage"
    ALLOT = "allot"


ATTACKS = (Action.OPEN_FIRE, Action.ASSAULT, Action.RAM, Action.EMP_ATTACK)

Mark = Literal[
    "moving", "prone", "steady", "stuck", "cowed", "defenceless", "high_ground", "indoors", "assessed", "hindered",
    "threatened", "jam_arms", "jam_legs", "jam_guidance", "jam_info", "jam_computers", "jam_iff",
]  # fmt: skip
"""What the GM can put on a machine or take off it."""


Fitting = Literal[
    "right_hand", "left_hand", "right_shoulder", "left_shoulder", "pack", "torso", "right_arm", "left_arm", "legs"
]
"""Any place on a machine that the hangar can change, named as on its sheet."""


class Deed(StrEnum):
    """What earns prestige."""

    STRONG_FOE = "strong_foe"
    HARD_TASK = "hard_task"
    CIVILIANS = "civilians"


class PilotOrder(state.Order, kw_only=True):
    """`gear` is an item and `part` a frame; `study` is a skill to learn; `spend` is XP or prestige put on a roll."""

    best: UnitId | None = None
    worst: UnitId | None = None
    partner: UnitId | None = None
    base: Annotated[str, Meta(max_length=60)] = ""
    occasion: Cause | None = None
    spend: Annotated[int, Meta(ge=0, le=100)] = 0
    combo: Annotated[int, Meta(ge=1, le=3)] | None = None
    slots: tuple[SkillId, ...] = ()
    study: SkillId | None = None
    gear: ItemId | None = None
    part: FrameId | None = None
    mount: Fitting | None = None
    load: Annotated[tuple[AmmoId, ...], Meta(max_length=2)] = ()
    plating: Plating | None = None
    quantity: Modifier = 1
    xp: Modifier | None = None
    prestige: Modifier | None = None
    link: Link | None = None
    deed: Deed | None = None


class Order(PilotOrder, kw_only=True, gc=False):
    """Only `action` is always needed. docs/wanzer.md says which move reads which field."""

    action: Action
    weapon: Mount | None = None
    mode: Literal["salvo", "sector", "piercing"] | None = None
    also_at: tuple[UnitId, ...] = ()
    skills: tuple[SkillId, ...] = ()
    picks: tuple[Pick, ...] = ()
    frame: Frame | None = None
    ammo: AmmoId | None = None
    jet: Literal["speed", "power"] | None = None
    together_with: UnitId | None = None
    retreat: bool = False
    close_in: bool = False
    informed: bool = False
    take_aim: bool = False
    stay_hidden: bool = False
    hinder: bool | None = None
    timing: Literal["before_roll", "after_roll"] | None = None

    # The circumstances, as the GM sees them.
    range: Range | None = None
    rear: bool = False
    past_cover: bool = False
    mod: Modifier = 0

    # For the GM's own moves.
    amount: Count | None = None
    tags: tuple[Tag, ...] = ()
    mark: Mark | None = None

    @property
    def is_retreat(self) -> bool:
        return self.retreat and self.action in (Action.ADVANCE, Action.CROSS_OBSTACLE, Action.WALK)
