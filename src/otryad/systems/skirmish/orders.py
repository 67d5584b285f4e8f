"""A fighter's one action of a turn."""

from enum import StrEnum

from msgspec import Struct

from otryad.engine import state, system
from otryad.engine.state import UnitId
from otryad.field.plane import Point
from otryad.systems.skirmish.fighter import Fighter, Stat, WeaponId


class Action(StrEnum):
    FIRE = "fire"
    DASH_AND_FIRE = "dash_and_fire"
    RUN_AND_FIRE = "run_and_fire"
    SPRINT = "sprint"
    THROW = "throw"
    MELEE = "melee"
    CHARGE = "charge"
    AID = "aid"
    DRAG = "drag"
    SMOKE = "smoke"
    AIM = "aim"
    BOARD = "board"
    DISMOUNT = "dismount"
    DRIVE = "drive"
    WAIT = "wait"
    LEAVE = "leave"
    SURRENDER = "surrender"
    OTHER = "other"


SHOOTING = (Action.FIRE, Action.DASH_AND_FIRE, Action.RUN_AND_FIRE)
HAND_TO_HAND = (Action.MELEE, Action.CHARGE)
ATTACKS = (*SHOOTING, Action.THROW, *HAND_TO_HAND)


class Order(state.Order, kw_only=True, gc=False):
    """Shots go in turn to `target` and those in `also_at`. A blast may be aimed at the point `aim_at` instead.

    `grenade` spends one on a charge. `check` is the stat for a deed that has no ruling.
    """

    action: Action
    weapon: WeaponId | None = None
    also_at: tuple[UnitId, ...] = ()
    aim_at: Point | None = None
    retreat: bool = False
    grenade: bool = False
    check: Stat | None = None

    @property
    def is_retreat(self) -> bool:
        return self.action is Action.SPRINT and self.retreat


_MOVE = ("to", "towards", "retreat")
_FIELDS: dict[str, tuple[str, ...]] = {
    Action.FIRE: ("target", "weapon", "also_at", "aim_at"),
    Action.DASH_AND_FIRE: ("target", *_MOVE, "weapon", "also_at", "aim_at"),
    Action.RUN_AND_FIRE: ("target", *_MOVE, "weapon", "also_at", "aim_at"),
    Action.SPRINT: _MOVE,
    Action.THROW: ("target", "aim_at", "weapon", *_MOVE),
    Action.MELEE: ("target", "weapon"),
    Action.CHARGE: ("target", "grenade", "weapon"),
    Action.AID: ("target", "to"),
    Action.DRAG: ("target", *_MOVE),
    Action.SMOKE: ("aim_at", "target", *_MOVE),
    Action.AIM: ("target",),
    Action.BOARD: ("target",),
    Action.DISMOUNT: _MOVE,
    Action.DRIVE: _MOVE,
    Action.WAIT: (),
    Action.LEAVE: ("to",),
    Action.SURRENDER: (),
    Action.OTHER: ("target", "to", "towards", "check"),
}
ACTIONS = {action: system.Action(fields) for action, fields in _FIELDS.items()}


class Plan(Struct, gc=False):
    """An order that will be tried: its fighter, the target that he knows of, and the way that he would go."""

    fighter: Fighter
    order: Order
    target: Fighter | None = None
    way: tuple[Point, ...] = ()
