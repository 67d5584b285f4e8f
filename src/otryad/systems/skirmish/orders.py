"""A fighter's one action of a turn."""

from enum import StrEnum

from msgspec import Struct

from otryad.engine import state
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
    WAIT = "wait"
    OTHER = "other"


SHOOTING = (Action.FIRE, Action.DASH_AND_FIRE, Action.RUN_AND_FIRE)


class Order(state.Order, kw_only=True):
    """Shots go in turn to `target` and those in `also_at`. A blast may be aimed at the point `aim_at` instead.

    `grenade` spends one on a charge. `check` is the stat that the GM chose for a free-form action.
    """

    action: Action
    weapon: WeaponId | None = None
    also_at: tuple[UnitId, ...] = ()
    aim_at: Point | None = None
    retreat: bool = False
    grenade: bool = False
    check: Stat | None = None


class Plan(Struct, gc=False):
    """An order that will be tried: its fighter, the target that he can see, and where his move would end."""

    fighter: Fighter
    order: Order
    target: Fighter | None = None
    end: Point | None = None
