from collections import Counter
from fractions import Fraction
from itertools import product

import icepool
import pytest

from otryad import InputError, odds, roll
from otryad.dice import weights
from otryad.dice.chances import EXPLOSION_DEPTH, odds_within


@pytest.mark.parametrize(
    ("expr", "sides"),
    [
        ("3d4", [4] * 3),
        ("4d6kh3", [6] * 4),
        ("4d5kl2", [5] * 4),
        ("3d3dh3", [3] * 3),
        ("3d1kh2", [1] * 3),
        ("5d3dl1-d4*2", [3] * 5 + [4]),
        ("-(d8-4)/d3", [8, 3]),
        ("2d6>=d12", [6, 6, 12]),
    ],
)
def test_odds_match_rolling_every_combination(expr, sides):
    totals = Counter(roll(expr, faces).total for faces in product(*(range(1, n + 1) for n in sides)))
    assert odds(expr).outcomes == {total: Fraction(n, totals.total()) for total, n in totals.items()}


@pytest.mark.parametrize(
    ("expr", "oracle"),
    [
        ("20d6", lambda: 20 @ icepool.d6),
        ("12d10kh5", lambda: icepool.d10.highest(12, 5)),
        ("2d6!", lambda: 2 @ icepool.d6.explode(depth=EXPLOSION_DEPTH)),
        ("d4!>2", lambda: icepool.d4.explode([3, 4], depth=EXPLOSION_DEPTH)),
        ("d4!<2", lambda: icepool.d4.explode([1], depth=EXPLOSION_DEPTH)),
        ("3d3!kl2", lambda: icepool.d3.explode(depth=EXPLOSION_DEPTH).lowest(3, 2)),
    ],
)
def test_odds_match_icepool(expr, oracle):
    die = oracle()
    assert odds(expr).outcomes == {total: Fraction(ways, die.denominator()) for total, ways in die.items()}


def test_large_pools():
    assert odds("100d100").mean == 5050
    best, worst = odds("100d20kh50"), odds("100d20kl50")
    assert best.mean + worst.mean == 1050
    assert best.outcomes[50] == Fraction(1, 20**100)


@pytest.mark.parametrize("expr", ["1000d1000", "500d100kh250", "d100000*d100000", "100d100!", "10/(d2-1)"])
def test_costly_or_undefined_odds_are_refused(expr):
    with pytest.raises(InputError):
        odds(expr)


@pytest.mark.parametrize("sides", [1, 2, 3, 6, 7, 20])
def test_the_one_pass_sum_matches_adding_die_by_die(sides):
    for size in range(1, 12):
        assert weights.plain_sum(size, sides) == weights.sum_of(size, weights.plain_die(sides))


def test_a_smaller_budget_refuses_sooner():
    assert odds_within("2d6", 1000) == odds("2d6")
    with pytest.raises(InputError, match="too long"):
        odds_within("100d6", 1000)


def test_each_draw_from_the_system_gives_its_own_faces(monkeypatch):
    """So a fair draw makes fair and independent dice."""
    draws, asked = iter(range(6**3)), set()
    monkeypatch.setattr("otryad.dice.rolling.randbelow", lambda bound: asked.add(bound) or next(draws))
    assert {roll("3d6").faces for _draw in range(6**3)} == set(product(range(1, 7), repeat=3))
    assert asked == {6**3}
