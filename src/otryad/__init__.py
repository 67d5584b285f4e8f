"""A game master's tool for tactical role-playing games played by post.

The names in `__all__` are the whole Python interface; everything else may change.

>>> import otryad
>>> str(otryad.roll("2д6+3", dice=[3, 4]))
'2d6 (3, 4) + 3 = 10'
>>> otryad.odds("2d6>=7").mean
Fraction(7, 12)
>>> otryad.calc("skirmish", "check", stat=6).chance
Fraction(3, 5)
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from otryad.dice import odds, roll
from otryad.text import InputError

if TYPE_CHECKING:
    from otryad.analysis.calculator import Calculation

__all__ = ["InputError", "calc", "odds", "roll"]


def calc(system: str, check: str, dice: Sequence[int] | None = None, **keys: object) -> "Calculation":
    """Make one check by a system's own rules: its exact `.chance`, and the `.result` of a roll."""
    from otryad.analysis.calculator import calculate  # Rolling dice should not load the engine.

    return calculate(system, check, keys, dice)
