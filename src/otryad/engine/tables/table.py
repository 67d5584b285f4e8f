"""The one way in which rules reach the world: dice, people and the record."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeAlias

from msgspec import Struct

from otryad.engine.provisos.moments import Provisos
from otryad.engine.round.draft import CallCheck, SettleDeed
from otryad.engine.round.events import Event, Objection, Question
from otryad.engine.secrets.audience import GM_ONLY, Audience
from otryad.engine.state import Order, Source, Unit
from otryad.engine.tables.tally import Tally

MOST_ADDED = 5
"""How many times running a die of a pool may add another."""
Likeness: TypeAlias = Callable[[int, int], Hashable]
"""Of a throw's total and its dice alone, all that can matter."""


class Roll(Struct, gc=False):
    """A roll that the rules need.

    Its name comes from `unit`, `purpose` and `slot`, so the slot holds nothing that the GM may correct.
    Rolled `under`, the dice must not exceed the tally; otherwise dice plus tally must reach the difficulty.
    Faces that the player rolled on the forum are taken from `order`, starting at its die `first_die`.
    Posts call it by its `label`, where the purpose is kept vague so that a correction does not rename it.
    Where the roller `wants_low`, as with scatter, a modifier by which the GM helps him is subtracted.
    `pool` gives the reasons for the number of dice. In a pool, each face from `hit` up counts as one and the rest as
    nothing, and each from `again` up adds a die.
    """

    unit: str
    purpose: str
    dice: int
    sides: int
    tally: Tally
    audience: Audience = GM_ONLY
    slot: str = ""
    under: bool = False
    difficulty: Tally | None = None
    other: str | None = None
    order: Order | None = None
    first_die: int = 0
    label: str = ""
    wants_low: bool = False
    pool: Tally | None = None
    hit: int = 0
    again: int = 0

    def faces(self, face: Callable[[int], int]) -> tuple[int, ...]:
        """Its dice, and after them those that they add. `face` gives a die by its number."""
        faces = wave = [face(die) for die in range(self.dice)]
        for _wave in range(MOST_ADDED if self.again else 0):
            wave = [face(len(faces) + die) for die in range(sum(each >= self.again for each in wave))]
            faces = faces + wave
        return tuple(faces)

    def pips(self, faces: Sequence[int]) -> int:
        return sum(face >= self.hit for face in faces) if self.hit else sum(faces)

    def total(self, pips: int) -> int:
        """The dice with their modifiers; rolled under, the margin by which they passed."""
        return self.tally.total - pips if self.under else pips + self.tally.total

    @property
    def needs(self) -> int:
        """The least total that passes."""
        return self.difficulty.total if self.difficulty else 0

    @property
    def is_hopeless(self) -> bool:
        return self.total(self.dice if self.under else self.dice * self.sides) < self.needs


class Table(ABC):
    """A table with nobody at it: no rulings, no record, and every question left to its default."""

    provisos = Provisos()
    is_read = True
    """Whether anyone may read its record. If not, rules may spare themselves working out who would be told what."""
    is_imagined = False
    """Whether its dice are a forecast's, which fall in the order of asking, and which no player sees."""

    awaits_a_move = False
    """In a feed, the doctrine answers nothing while one of its units is about to step in."""

    @abstractmethod
    def total(self, roll: Roll) -> int: ...

    def throw(self, roll: Roll) -> tuple[int, int]:
        """The total, and the dice alone. Where the GM has ruled on the outcome, they count as 0."""
        total = self.total(roll)
        return total, roll.tally.total - total if roll.under else total - roll.tally.total

    def rough_throw(self, roll: Roll, likeness: Likeness) -> tuple[int, int]:
        """A throw; but odds follow only one of all those that are alike."""
        return self.throw(roll)

    def lead(self, roll: Roll, other: Roll, *, rough: bool = False) -> int:
        """By how much its total exceeds the other's. If `rough`, all that matters is whether it falls short."""
        return self.total(roll) - self.total(other)

    def pool(self, roll: Roll) -> int:
        """The total of a roll that has a `hit`."""
        die = Roll(roll.unit, roll.purpose, 1, roll.sides, Tally())
        return roll.total(roll.pips(roll.faces(lambda _number: self.total(die))))

    def passes(self, roll: Roll) -> bool:
        return self.total(roll) >= roll.needs

    def successes(self, roll: Roll, shots: Sequence[int]) -> int:
        """How many pass of one such roll for each shot. Shots count from 1, and are the rolls' slots."""
        hits = 0
        for _shot in shots:
            hits += self.passes(roll)
        return hits

    def is_hopeless(self, roll: Roll) -> bool:
        """Whether no dice could pass, so that a rule may skip the roll. The GM's amendments count."""
        return roll.is_hopeless

    def total_known_to(self, roll: Roll) -> Audience:
        """Who may be told its total: nobody but the GM, if he has secretly changed it."""
        return roll.audience

    def disclose(self, roll: Roll, audience: Audience) -> None:  # noqa: B027
        """Show a roll just made to more people, where its very existence was a secret until it succeeded."""

    def in_order(self, names: Iterable[str]) -> Iterable[str]:
        """For those whose place on the roster is a secret. A forecast leaves them be, or a name would move its dice."""
        return names if self.is_imagined else sorted(names)

    def name_of(self, roll: Roll) -> str:
        return ".".join(filter(None, (roll.unit, roll.purpose, roll.slot)))

    def distance(self, order: Order, measured: float) -> float:
        """The distance for this order: as measured, unless the GM has stated one."""
        return measured

    def ruling_on(self, order: Order) -> SettleDeed | None:
        """How the GM has settled a deed, if he has."""
        return None

    def recorded(self) -> Sequence[Event]:
        """The events so far, where the table keeps any."""
        return ()

    def permits(self, objection: Objection) -> bool:
        """Warn of an illegal order, and say whether the GM lets it stand."""
        return False

    def ask(self, question: Question) -> tuple[str, ...] | None:
        """The picks, or None while the question is open."""
        return question.default

    def forget_open_questions(self) -> None:  # noqa: B027
        """In a feed, before asking again: a question that is not asked again has lost its point."""

    def rules_battle_over(self) -> bool | None:
        """Whether the GM ends the battle with this round, or keeps it going. None if he has not said."""
        return None

    def ends_now(self) -> bool:
        """In a feed, whether the GM ends the battle on the last move, so that nothing more may befall anyone."""
        return False

    def turn_to(self, move: str | None) -> None:  # noqa: B027
        """In a feed, what follows belongs to this earlier move, or to the move whose id begins this one. With None,
        it follows from whatever happened last."""

    def called_checks(self) -> Sequence[CallCheck]:
        return ()

    def record(self, event: Event) -> None:  # noqa: B027
        """Note what happened."""


def objection(unit: Unit, order: Order, rule: str, code: str, **details: str | float) -> Objection:
    """An objection that the unit's own side may read."""
    return Objection(audience=unit.own_side, unit=unit.id, order=order.id, rule=rule, code=code, details=details)


def barred(table: Table, unit: Unit, order: Order, rule: str, code: str, **details: str | float) -> bool:
    """Object to an order, and say whether the GM leaves it at that."""
    return not table.permits(objection(unit, order, rule, code, **details))


def stopped(table: Table, unit: Unit, order: Order | None, rule: str, code: str) -> bool:
    """As `barred`, but only an order that a person gave is worth a warning."""
    return order is None or order.source is not Source.PERSON or barred(table, unit, order, rule, code)


def gm_picks(
    table: Table,
    unit: Unit,
    rule: str,
    code: str,
    options: Iterable[str],
    default: str,
    other: Unit | None = None,
    **details: str | float,
) -> str:
    """The GM's one answer about a unit, or the default until he gives it. Without options it is free text."""
    question = Question(
        unit=unit.id,
        rule=rule,
        code=code,
        other=other.id if other else None,
        details=details,
        options=tuple(map(str, options)),
        default=(str(default),),
    )
    return (table.ask(question) or (default,))[0]


def gm_agrees(
    table: Table, unit: Unit, rule: str, code: str, other: Unit | None = None, *, default: bool = True
) -> bool:
    return gm_picks(table, unit, rule, code, ("yes", "no"), "yes" if default else "no", other) == "yes"
