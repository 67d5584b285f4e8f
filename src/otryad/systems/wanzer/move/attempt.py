"""An exchange at the table: who is in it, and how its rules ask."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from otryad.engine.round.events import Details, Question
from otryad.engine.secrets.audience import GM_ONLY
from otryad.engine.tables.table import Table
from otryad.field.plane import Located, distance
from otryad.systems.wanzer.model import Action, Exchange, Hit, Machine, Mount, Operation, Range, Result, Stat, Tag
from otryad.systems.wanzer.model.position import Way, band_of, range_between
from otryad.systems.wanzer.model.sight import note
from otryad.systems.wanzer.move.entry import Entry

NOTHING = "nothing"
"""The option of doing none of the things offered."""


class WaitingError(Exception):
    """A question is open. The step that asked it is run again from its start, so it asks before it changes anything."""


class Attempt(Entry):
    """Made afresh each time that an exchange is looked at. `partner` is the NPC who makes the move with him."""

    # What the move will cost and do once it is made; none of it outlives the roll.
    supply = 0
    loads: tuple[Mount, ...] = ()
    way: Way | None = None
    was_moving = planning = at_defenceless = False
    # The GM's price and his words, from when he names it until the move changes anything.
    price: tuple[str, str] | None = None

    def __init__(self, table: Table, battle: Operation, exchange: Exchange, *, trial: bool = False) -> None:
        order, units = exchange.order, battle.units
        self.table, self.battle, self.order, self.exchange, self.trial = table, battle, order, exchange, trial
        self.unit = units[order.unit]
        self.target = units.get(order.target) if order.target else None
        self.partner = units.get(order.together_with) if order.together_with else None
        self.skills = list(exchange.skills)

    @property
    def result(self) -> Result:
        return self.exchange.result

    @property
    def mover(self) -> Machine | None:
        """Whose move onlookers take it for. Damage that simply lands is nobody's."""
        return None if self.unit.hidden or self.order.action is Action.DEAL_DAMAGE else self.unit

    @property
    def is_rolled(self) -> bool:
        return self.exchange.total is not None

    def has(self, *tags: Tag) -> bool:
        """Whether the move's first weapon has all these tags."""
        aims = self.exchange.aims
        return bool(aims) and set(tags).issubset(aims[0].weapon.tags)

    def range_to(self, other: Located) -> Range:
        """As the GM has stated it for this move, or else as measured."""
        if self.order.range:
            return self.order.range
        measured = distance(self.unit, other)
        stated = self.table.distance(self.order, measured)
        return range_between(self.battle, self.unit, other) if stated == measured else band_of(self.battle, stated)

    def require_target(self, rule: str) -> Machine:
        return self.target or self.refuse(rule, "needs_target")

    def require_adjacent(self, other: Machine, rule: str) -> None:
        band = self.range_to(other)
        self.require(band is Range.ADJACENT, rule, "not_adjacent", range=band)

    def require_legs(self) -> None:
        self.require(not self.unit.is_crippled, "rule.legs_loss", "immobile")

    def note(self, machine: Machine, code: str, *terms: str, **details: Any) -> None:
        """Record a small change as part of this move."""
        if self.table.is_read:
            note(self.table, machine, code, *terms, mover=self.mover, **details)

    def use_skill(self, machine: Machine, key: str) -> None:
        machine.used_skills += (key,)
        self.note(machine, "skill", f"skills:{key}")

    def choose(self, machine: Machine, rule: str, code: str, options: Sequence[str], slot: str = "") -> str:
        """One pick by a machine's player, or by the GM for an NPC. A single option needs no asking."""
        return options[0] if len(options) == 1 else self.ask(choice(machine, rule, code, options, slot=slot))[0]

    def own_choice(self, question: Question) -> str:
        """A pick by whoever makes the move. An NPC's first option stands, so that its attack can be met at once."""
        return self.ask(question if self.unit.player else replace(question, default=question.options[:1]))[0]

    def gm_chooses(self, about: Machine, rule: str, code: str, options: Sequence[str], slot: str = "") -> str:
        """One pick by the GM. The first option stands until he says otherwise."""
        if len(options) == 1:
            return options[0]
        question = Question(unit=about.id, rule=rule, code=code, slot=slot, options=(*options,), default=(options[0],))
        return self.ask(question)[0]

    def gm_agrees(self, about: Machine, rule: str, code: str, slot: str = "", *, likely: bool = False) -> bool:
        """His yes or no. It is taken for a no, unless a yes is `likely`."""
        return self.gm_chooses(about, rule, code, ("yes", "no") if likely else ("no", "yes"), slot) == "yes"

    def gm_tells(self, about: Machine, rule: str, code: str, slot: str = "", *, optional: bool = False) -> str:
        """The GM's own words."""
        least, default = (0, ()) if optional else (1, None)
        return "".join(self.ask(Question(unit=about.id, rule=rule, code=code, slot=slot, least=least, default=default)))

    def ask(self, question: Question) -> tuple[str, ...]:
        """An answer is kept with the exchange for as long as it fits its question."""
        exchange, key = self.exchange, question.name
        picks = exchange.said.get(key)
        if picks is None or not question.accepts(picks):
            picks = self.table.ask(self._as_its_own(question) if self.table.is_read else question)
            if picks is None:
                raise WaitingError
            exchange.said[key] = picks
        return picks

    def _as_its_own(self, question: Question) -> Question:
        """Named so that an answer can be told from those for other exchanges."""
        exchange = self.exchange
        slot = f"{exchange.id}-{question.slot}" if question.slot else exchange.id
        return replace(question, slot=f"{slot}-v{exchange.revision + 1}" if exchange.revision else slot)


def choice(
    machine: Machine,
    rule: str,
    code: str,
    options: Sequence[str],
    *,
    slot: str = "",
    other: str | None = None,
    details: Details | None = None,
    least: int = 1,
    most: int = 1,
    repeats: bool = False,
) -> Question:
    """A choice that is the machine's own. It has no default: the engine never picks for a player."""
    return Question(
        unit=machine.id, rule=rule, code=code, slot=slot, other=other, details=details or {},
        options=_plain(tuple(options)), least=least, most=most, repeats=repeats, for_player=machine.player,
        audience=machine.own_side if machine.player else GM_ONLY,
    )  # fmt: skip


@lru_cache(maxsize=1024)
def _plain(options: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(map(str, options))


class Outcome(Struct, gc=False):
    """What a result gives: `count` picks of `options`, or as few as `least`; `holds` to bank; a `gift` for an ally."""

    options: tuple[str, ...] = ()
    count: int = 0
    least: int | None = None
    repeats: bool = False
    holds: int = 0
    gift: int = 1
    discount: int = 0
    doubled: str | None = None
    picks: tuple[str, ...] = ()

    def worth(self, pick: str) -> int:
        return 0 if pick not in self.picks else 2 if pick == self.doubled else 1


class Blow(Struct, gc=False):
    """A hit as it lands."""

    attempt: Attempt
    hit: Hit
    victim: Machine
    attacker: Machine | None


def _nothing(*args: object) -> None:
    return None


@dataclass(frozen=True, kw_only=True)
class Move:
    """A move's rules, in the order in which they run.

    `prepare` checks the move and plans it, and changes nothing. `commit` is what it does whatever the dice say.
    `offer` says what a result gives, `apply` carries out the picks, and `finish` follows the last hit.
    A move with a `price` has one on 7-9, named before it takes effect if `price_first`.
    In one that `trades`, damage goes both ways.
    """

    rule: str
    stat: Stat | None = None
    prepare: Callable[[Attempt], None] = _nothing
    commit: Callable[[Attempt], None] = _nothing
    offer: Callable[[Attempt], Outcome] = lambda attempt: Outcome()
    apply: Callable[[Attempt, Outcome], None] | None = None
    bank: Callable[[Attempt, int], None] | None = None
    finish: Callable[[Attempt], None] = _nothing
    price: bool = False
    price_first: bool = False
    sets_moving: bool = False
    trades: bool = False


def by_result(attempt: Attempt, success: int, partial: int) -> int:
    return {Result.SUCCESS: success, Result.PARTIAL: partial, Result.MISS: 0}[attempt.result]


def rolled_picks(options: tuple[str, ...], success: int, partial: int) -> Callable[[Attempt], Outcome]:
    """A move made without a roll gives no picks: an NPC's, or an attack on a defenceless machine."""
    return lambda attempt: Outcome(options, by_result(attempt, success, partial)) if attempt.is_rolled else Outcome()
