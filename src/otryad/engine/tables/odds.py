"""The table of exact odds: it replays a short step of the rules once for each way that it can go."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from math import comb
from typing import TypeVar

from otryad.dice import odds, weights
from otryad.engine.tables.table import MOST_ADDED, Likeness, Roll, Table
from otryad.text import InputError, translator

_ = translator(__name__)
MAX_REPLAYS = 50_000
CERTAIN = Fraction(1)
T = TypeVar("T", bound=Hashable)
Branches = list[tuple[int, Fraction]]


class OddsTable(Table):
    """Follows `path`, which has this `chance`, through the first rolls.

    After that it takes each roll's first branch, and notes the others.
    """

    def __init__(self, path: Sequence[int], chance: Fraction) -> None:
        self._path = path
        self.taken: list[int] = []
        self.untaken: list[tuple[list[int], Fraction]] = []
        self.chance = chance

    def total(self, roll: Roll) -> int:
        return self._branch(lambda: [(roll.total(pips), chance) for pips, chance in _pips(roll.dice, roll.sides)])

    def rough_throw(self, roll: Roll, likeness: Likeness) -> tuple[int, int]:
        def branches() -> Branches:
            first: dict[Hashable, int] = {}
            alike: dict[int, int] = defaultdict(int)  # In ways, since adding fractions is slow.
            whole = roll.sides**roll.dice
            for pips, chance in _pips(roll.dice, roll.sides):
                like = first.setdefault(likeness(roll.total(pips), pips), pips)
                alike[like] += chance.numerator * (whole // chance.denominator)
            return [(pips, Fraction(count, whole)) for pips, count in alike.items()]

        pips = self._branch(branches)
        return roll.total(pips), pips

    def lead(self, roll: Roll, other: Roll, *, rough: bool = False) -> int:
        if roll.under or other.under:
            return super().lead(roll, other)
        dice, start = (roll.dice, roll.sides, other.dice, other.sides), roll.tally.total - other.tally.total
        return self._branch(lambda: _leads(dice, start, rough=rough))

    def pool(self, roll: Roll) -> int:
        return self._branch(
            lambda: [(roll.total(n), chance) for n, chance in _hits(roll.dice, roll.sides, roll.hit, roll.again)]
        )

    def passes(self, roll: Roll) -> bool:
        return bool(self.successes(roll, (1,)))

    def successes(self, roll: Roll, shots: Sequence[int]) -> int:
        return self._branch(lambda: _binomial(len(shots), chance_to_pass(roll)))

    def _branch(self, branches: Callable[[], Branches]) -> int:
        if len(self.taken) < len(self._path):
            outcome = self._path[len(self.taken)]
        else:
            (outcome, chance), *others = (branch for branch in branches() if branch[1])
            self.untaken += [([*self.taken, other], self.chance * share) for other, share in others]
            self.chance *= chance
        self.taken.append(outcome)
        return outcome


class TooManyWaysError(Exception):
    pass


def ways(step: Callable[[Table], T], most: int) -> Iterator[tuple[T, Fraction]]:
    """Each way that `step` can go, with its result and its chance. It must start from the same state every time.

    Early forks are taken first, since they show soonest that there are more than the `most` allowed.
    """
    paths: deque[tuple[list[int], Fraction]] = deque([([], CERTAIN)])
    found = 1
    while paths:
        if found > most:
            raise TooManyWaysError
        table = OddsTable(*paths.popleft())
        yield step(table), table.chance
        paths += table.untaken
        found += len(table.untaken)


def chances(step: Callable[[Table], T]) -> dict[T, Fraction]:
    """The exact chance of each result of `step`."""
    results: dict[T, Fraction] = defaultdict(Fraction)
    try:
        for result, chance in ways(step, MAX_REPLAYS):
            results[result] += chance
    except TooManyWaysError:
        raise InputError(_("This can go too many ways to count exactly: the limit is {n}.", n=MAX_REPLAYS)) from None
    return dict(results)


def chance_to_pass(roll: Roll) -> Fraction:
    margin = roll.tally.total - roll.needs
    return _at_most(roll.dice, roll.sides, margin) if roll.under else 1 - _at_most(roll.dice, roll.sides, -margin - 1)


@lru_cache(maxsize=1024)
def _at_most(dice: int, sides: int, most: int) -> Fraction:
    return sum((chance for pips, chance in _pips(dice, sides) if pips <= most), Fraction(0))


@lru_cache(maxsize=1024)
def _leads(dice: tuple[int, int, int, int], start: int, *, rough: bool) -> Branches:
    leads: dict[int, Fraction] = defaultdict(Fraction)
    for pips, chance in odds("{}d{}-{}d{}".format(*dice)).outcomes.items():
        leads[-(start + pips < 0) if rough else start + pips] += chance
    return list(leads.items())


@lru_cache(maxsize=128)
def _pips(dice: int, sides: int) -> Branches:
    return list(odds(f"{dice}d{sides}").outcomes.items())


@lru_cache(maxsize=128)
def _hits(dice: int, sides: int, hit: int, again: int) -> Branches:
    die = [1]
    for wave in range(MOST_ADDED + 1 if again else 1):  # From the last die that can be added, back to the first.
        added, die = die, [0] * (len(die) + 1)
        for face in range(1, sides + 1):
            for count, ways in enumerate(added if wave and face >= again else [sum(added)], face >= hit):
                die[count] += ways
    total = weights.sum_of(dice, die)
    whole = sum(total)
    return [(count, Fraction(ways, whole)) for count, ways in enumerate(total)]


@lru_cache(maxsize=1024)
def _binomial(tries: int, chance: Fraction) -> Branches:
    return [(n, comb(tries, n) * chance**n * (1 - chance) ** (tries - n)) for n in range(tries + 1)]
