"""Who is acting on whom, at what table: all that a formula or an effect can reach."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from otryad.engine.language.events import Pending
from otryad.engine.language.formulas import MAX_DICE, MAX_SIDES, evaluate
from otryad.engine.language.laws import Laws, Memory
from otryad.engine.round.events import Objection
from otryad.engine.secrets.audience import GM_ONLY, Audience
from otryad.engine.secrets.onlookers import in_both
from otryad.engine.state import Order
from otryad.engine.tables.table import Roll, Table
from otryad.engine.tables.tally import Tally


class _NoDice(Table):
    """For sheets, whose formulas have none."""

    def total(self, roll: Roll) -> int:
        return roll.total(roll.dice)


T = TypeVar("T")
_REMEMBERED = 2000
NO_DICE = _NoDice()
_NO_FACTS: Mapping[str, int] = {}


class Play:
    """One round's worth of a GM's rules. `pending` is the battle's own list, and `fresh` the statuses just applied."""

    def __init__(self, laws: Laws, battle: Any, table: Table = NO_DICE, pending: list[Pending] | None = None) -> None:
        self.laws, self.battle, self.table = laws, battle, table
        self.pending = [] if pending is None else pending
        self.fresh: set[tuple[str, str]] = set()
        self.warnings: set[tuple[str, str]] = set()
        self.upsets = 0
        self._counts: dict[tuple[str, ...], int] = {}

    def count(self, *what: str) -> int:
        self._counts[what] = number = self._counts.get(what, 0) + 1
        return number


class Scene:
    """`origin` is what set it off, such as an order's id. It names the dice, so no other deed can shift them.

    `facts` are those of the last roll, and `depth` counts the tables, triggers and choices that led here.
    """

    __slots__ = ("battle", "depth", "facts", "laws", "order", "origin", "play", "purpose", "target", "unit")

    def __init__(self, play: Play, unit: Any, target: Any = None, origin: str = "", order: Order | None = None) -> None:
        self.play, self.laws, self.battle = play, play.laws, play.battle
        self.unit, self.target, self.origin, self.order = unit, target, origin, order
        self.facts, self.depth, self.purpose = _NO_FACTS, 0, "dice"

    def of(self, unit: Any) -> "Scene":
        """As another unit has it, whose target is then this one."""
        return self if unit is self.unit else self.deeper(unit, 0)

    def deeper(self, unit: Any, by: int = 1) -> "Scene":
        other = Scene(self.play, unit, self.target if unit is self.unit else self.unit, self.origin, self.order)
        other.facts, other.depth = self.facts, self.depth + by
        return other

    def __getitem__(self, key: str) -> int:
        return self.laws.readers[key](self)

    def value(self, text: str, purpose: str = "") -> int:
        """Any dice in it are rolled for this `purpose`."""
        node, memory = self.laws.way_to_value(text)
        if type(node) is int:
            return node
        outer = self.purpose
        self.purpose = purpose or outer
        value = self.recall(memory, evaluate, node) if memory else evaluate(node, self)
        self.purpose = outer
        return value

    def holds(self, condition: str) -> bool:
        return not condition or self.value(condition) != 0

    def recall(self, memory: Memory, work: Callable[[Any, "Scene"], T], asked: Any) -> T:
        """The work is done afresh if it rolled a die or gave a warning last time."""
        key, results = memory.key(self), memory.results
        found: T | None = results.get(key)
        if found is None:
            upsets = self.play.upsets
            found = work(asked, self)
            if upsets == self.play.upsets and len(results) < _REMEMBERED:
                results[key] = found
        return found

    def distance(self) -> float:
        if not self.target:
            return 0
        measured = self.laws.host.apart(self.unit, self.target, self.battle.ground)
        return self.play.table.distance(self.order, measured) if self.order else measured

    def seen(self) -> Audience:
        """Who sees both the unit and its target."""
        if not self.play.table.is_read:
            return GM_ONLY
        seen_by = self.laws.host.seen_by
        own = seen_by(self.battle, self.unit)
        return in_both(own, seen_by(self.battle, self.target)) if self.target else own

    def cause(self, seen: Audience) -> str | None:
        """Its unit, unless that would name him to someone who does not see him."""
        return self.unit.id if in_both(seen, self.laws.host.seen_by(self.battle, self.unit)) == seen else None

    def slot(self, purpose: str) -> str:
        origin = self.origin or (self.order.id if self.order else "")
        return f"{origin}-{self.play.count(self.unit.id, purpose, origin)}".lstrip("-")

    def dice(self, count: int, sides: int) -> int:
        self.play.upsets += 1
        count, sides = self.fitting(count, sides)
        if not count:
            return 0
        roll = Roll(self.unit.id, self.purpose, count, sides, Tally(), self.seen(), self.slot(self.purpose))
        return self.play.table.total(roll)

    def fitting(self, count: int, sides: int) -> tuple[int, int]:
        if count > MAX_DICE or sides > MAX_SIDES:
            self.warn("many_dice")
        return max(0, min(int(count), MAX_DICE)), max(1, min(int(sides), MAX_SIDES))

    def warn(self, code: str) -> None:
        """Tell the GM, once, that his rules have gone wrong. Play goes on."""
        self.play.upsets += 1
        if (self.unit.id, code) not in self.play.warnings:
            self.play.warnings.add((self.unit.id, code))
            order = self.order.id if self.order else ""
            self.play.table.record(Objection(unit=self.unit.id, order=order, rule="formulas", code=code))
