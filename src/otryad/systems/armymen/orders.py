"""A soldier's turn: a move, and then one action."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from otryad.engine import state, system
from otryad.engine.state import UnitId
from otryad.field.plane import Point
from otryad.systems.armymen.soldier import Posture, RecipeId, Stat, WeaponId

Pool = Annotated[tuple[Annotated[int, Meta(ge=1, le=6)], ...], Meta(max_length=20)]


class Action(StrEnum):
    FIRE = "fire"
    THROW = "throw"
    MELEE = "melee"
    INSPIRE = "inspire"
    SPRINT = "sprint"
    MOVE = "move"
    AID = "aid"
    DRAG = "drag"
    SMOKE = "smoke"
    AIM = "aim"
    CRAFT = "craft"
    WAIT = "wait"
    PLANT = "plant"
    NEGOTIATE = "negotiate"
    LEAVE = "leave"
    SURRENDER = "surrender"
    OTHER = "other"


class Direction(StrEnum):
    """Forward and back are towards and away from the nearest enemy that he knows of."""

    FORWARD = "forward"
    BACK = "back"
    NORTH = "north"
    NORTHEAST = "northeast"
    EAST = "east"
    SOUTHEAST = "southeast"
    SOUTH = "south"
    SOUTHWEST = "southwest"
    WEST = "west"
    NORTHWEST = "northwest"


class Order(state.Order, kw_only=True, gc=False):
    """Any action may follow a move `to` a square, `towards` a unit or in a `direction`, of at most `squares`.

    He ends the move in `posture`, and with `after` lets that unit act first. `at_will` turns his fire on the nearest
    enemy that he can hit, should he have no shot at `target`. A blast may be aimed at the square `aim_at`.
    `item` is what he crafts, and `difficulty` the GM's number for it. `check` is the stat for a deed with no ruling.
    `reaction_dice` and `spot_dice` are the faces of those two pools, if the player has rolled them on the forum.
    """

    action: Action
    direction: Direction | None = None
    squares: Annotated[int, Meta(ge=0, le=1000)] | None = None
    crawl: bool = False
    posture: Posture | None = None
    after: UnitId | None = None
    weapon: WeaponId | None = None
    burst: bool = False
    blind: bool = False
    at_will: bool = False
    aim_at: Point | None = None
    item: RecipeId | None = None
    difficulty: Annotated[int, Meta(ge=0, le=1000)] | None = None
    check: Stat | None = None
    reaction_dice: Pool = ()
    spot_dice: Pool = ()

    @property
    def is_retreat(self) -> bool:
        return self.action in (Action.MOVE, Action.SPRINT) and self.direction is Direction.BACK

    def rolled_aside(self, faces: tuple[int, ...]) -> "Order":
        """For a roll that is not the action's. Under an id of its own, it leaves the action's dice unspent."""
        return replace(self, id=f"{self.id}.aside", dice=faces)


_MOVE = ("to", "towards", "direction", "squares", "posture", "crawl", "after")
POOLS = ("reaction_dice", "spot_dice")
_OWN_FIELDS = {
    Action.FIRE: ("target", "burst", "to", "posture", "weapon", "blind", "at_will", "aim_at", *_MOVE[1:4], *_MOVE[5:]),
    Action.THROW: ("target", "aim_at", "weapon", *_MOVE, "blind"),
    Action.MELEE: ("target", *_MOVE),
    Action.INSPIRE: _MOVE,
    Action.SPRINT: _MOVE,
    Action.MOVE: _MOVE,
    Action.AID: ("target", *_MOVE),
    Action.DRAG: ("target", "to", "towards", "crawl", "after"),
    Action.SMOKE: ("aim_at", "target", *_MOVE),
    Action.AIM: ("target", *_MOVE),
    Action.CRAFT: ("item", "target", "difficulty", *_MOVE),
    Action.WAIT: ("posture", "after"),
    Action.PLANT: ("weapon", "aim_at", *_MOVE),
    Action.NEGOTIATE: ("target", *_MOVE),
    Action.LEAVE: ("to", "direction", "crawl", "after"),
    Action.SURRENDER: (),
    Action.OTHER: ("target", *_MOVE, "check", "difficulty"),
}
ACTIONS: dict[str, system.Action] = {
    action: system.Action((*own, *POOLS), gm_fields=("difficulty", *POOLS)) for action, own in _OWN_FIELDS.items()
}
