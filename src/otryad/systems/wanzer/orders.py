"""One entry of the feed: a pilot's move, an NPC's or the GM's own."""

from enum import StrEnum
from typing import Literal

from otryad.engine.state import UnitId
from otryad.systems.wanzer.catalogue import AmmoId, Count, Modifier, SkillId
from otryad.systems.wanzer.downtime.orders import PilotOrder
from otryad.systems.wanzer.terms import Frame, Mount, Pick, Range, Tag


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
GM_ACTIONS = (Action.THREATEN, Action.DEAL_DAMAGE, Action.ADD_TAG, Action.CLEAR_TAG, Action.END_ROUND)

Mark = Literal[
    "moving", "prone", "steady", "stuck", "cowed", "defenceless", "high_ground", "indoors", "assessed", "hindered",
    "threatened", "jam_arms", "jam_legs", "jam_guidance", "jam_info", "jam_computers", "jam_iff",
]  # fmt: skip
"""What the GM can put on a machine or take off it."""


class Order(PilotOrder, kw_only=True):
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


_BONUSES = ("skills", "informed", "mod")
_ATTACK = ("take_aim", "together_with", "range", "rear", "past_cover", "informed", "mod")
_GOAL = ("to", "towards", "retreat")
_GM_ATTACK = ("target", "weapon", "amount", "tags", "also_at", "range", "rear", "past_cover", "mod", "stay_hidden")

ORDER_FIELDS: dict[str, tuple[str, ...]] = {
    Action.ASSESS: ("picks", *_BONUSES),
    Action.ANALYSE: ("target", "picks", *_BONUSES),
    Action.EVADE: ("skills", "target", "mod", "informed", "tags", "weapon", "jet"),
    Action.OPEN_FIRE: (
        *("target", "weapon", "mode", "skills", "also_at", "to", "frame", "picks", "ammo", "stay_hidden"),
        *_ATTACK,
    ),
    Action.ASSAULT: ("target", "weapon", "skills", "picks", "close_in", "to", "mode", "frame", "ammo", "jet", *_ATTACK),
    Action.DEFEND: ("target", *_BONUSES, "range"),
    Action.ADVANCE: (*_GOAL, "picks", "rear", "jet", "together_with", *_BONUSES),
    Action.CROSS_OBSTACLE: (*_GOAL, "picks", "jet", *_BONUSES),
    Action.AMBUSH: _BONUSES,
    Action.HELP_HINDER: ("target", "hinder", "timing", *_BONUSES),
    Action.TECH_WORK: ("target", "picks", "frame", *_BONUSES, "range"),
    Action.EMP_ATTACK: ("target", "picks", "weapon", "skills", "stay_hidden", "take_aim", "range", "informed", "mod"),
    Action.RAM: ("target", "picks", "jet", *_ATTACK),
    Action.RELOAD: ("weapon", "ammo", "skills"),
    Action.ASK: ("picks",),
    Action.SPEND_HOLD: ("picks", "target"),
    Action.ROLLER: (),
    Action.JUMP: ("to", "towards", "range"),
    Action.STAND_UP: (),
    Action.RECOVER: (),
    Action.PASS_AMMO: ("target", "weapon", "range"),
    Action.PASS_SUPPLY: ("target", "range"),
    Action.WALK: _GOAL,
    Action.EMERGE: (),
    Action.WITHDRAW: (),
    Action.WAIT: ("skills",),
    Action.THREATEN: _GM_ATTACK,
    Action.DEAL_DAMAGE: _GM_ATTACK,
    Action.ADD_TAG: ("target", "mark", "amount"),
    Action.CLEAR_TAG: ("target", "mark"),
    Action.END_ROUND: (),
}
"""The fields that each move reads, the usual ones first."""

_ALL = tuple(Action)
_GM_DOWNTIME = (Action.DEATH, Action.AWARD, Action.SET_LINK, Action.STOCK, Action.SALVAGE, Action.ALLOT)
ACTION_GROUPS: dict[str, tuple[str, ...]] = {
    "rolled_moves": _ALL[: _ALL.index(Action.RELOAD)],
    "free_moves": _ALL[_ALL.index(Action.RELOAD) : _ALL.index(Action.THREATEN)],
    "gm_moves": GM_ACTIONS + _GM_DOWNTIME,
    # Once a battle is over, the order form opens on the first of these.
    "pilot_moves": (
        Action.OVERHAUL,
        *(action for action in _ALL[_ALL.index(Action.START) :] if action not in (*_GM_DOWNTIME, Action.OVERHAUL)),
    ),
}
