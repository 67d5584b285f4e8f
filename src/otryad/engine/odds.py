"""The table of exact odds: it replays a short step of the rules once for each way that it can go."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from functools import lru_cache
from math import comb
from typing import TypeVar

from otryad.dice import odds
from otryad.engine.table import Roll, Table
from otryad.text import InputError, translator

_ = translator(__name__)
MAX_REPLAYS = 50_000
T = TypeVar("T", bound=Hashable)
Branches = list[tuple[int, Fraction]]


class OddsTable(Table):
    """Follows `path` through the first rolls, then takes each roll's first branch and notes the others."""

    def __init__(self, path: Sequence[int]) -> None:
        self._path = path
        self.taken: list[int] = []
        self.untaken: list[tuple[list[int], Fraction]] = []
        self.chance = Fraction(1)

    def total(self, roll: Roll) -> int:
        return self._branch(lambda: [(roll.total(pips), chance) for pips, chance in _pips(roll.dice, roll.sides)])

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


def chances(step: Callable[[Table], T]) -> dict[T, Fraction]:
    """The exact chance of each result of `step`, which must start from the same state every time."""
    results: dict[T, Fraction] = defaultdict(Fraction)
    paths: list[tuple[list[int], Fraction]] = [([], Fraction(1))]
    for _replay in range(MAX_REPLAYS):
        path, chance = paths.pop()
        table = OddsTable(path)
        result = step(table)
        results[result] += chance * table.chance
        paths += [(other, chance * share) for other, share in table.untaken]
        if not paths:
            return dict(results)
    raise InputError(_("This can go too many ways to count exactly."))


def chance_to_pass(roll: Roll) -> Fraction:
    passing = (chance for pips, chance in _pips(roll.dice, roll.sides) if roll.total(pips) >= roll.needs)
    return sum(passing, Fraction(0))


@lru_cache(maxsize=128)
def _pips(dice: int, sides: int) -> Branches:
    return list(odds(f"{dice}d{sides}").outcomes.items())


def _binomial(tries: int, chance: Fraction) -> Branches:
    return [(n, comb(tries, n) * chance**n * (1 - chance) ** (tries - n)) for n in range(tries + 1)]
