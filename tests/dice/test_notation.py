from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from otryad import InputError, odds, roll
from tests.support import cases


@pytest.mark.parametrize("case", cases("dice.jsonl"), ids=lambda case: case["expr"])
def test_case(case):
    if case.get("error"):
        with pytest.raises(InputError):
            roll(case["expr"], case.get("dice"))
    elif "mean" in case:
        assert odds(case["expr"]).mean == Fraction(case["mean"])
    else:
        assert roll(case["expr"], case["dice"]).total == case["total"]


@pytest.mark.parametrize(
    ("expr", "dice", "total"),
    [
        ("2К6\u00a0–\u202f1", [3, 4], 6),
        ("2 Д 6", [3, 4], 7),
        ("-1d6/2", [3], -2),
        ("--2*(1+d4)", [3], 8),
        ("3d6kl1", [5, 2, 4], 2),
        ("3d6dh1", [5, 2, 4], 6),
        ("2d20KH", [5, 12], 12),
        ("2d6kh5", [5, 2], 7),
        ("d6e", [6, 6, 2], 14),
        ("д6Е", [6, 1], 7),
        ("2d6!kh1", [6, 1, 5], 7),
        ("1d6!>4>=7", [5, 2], 1),
        ("1d6! > 4", [3], 0),
        ("1d6!> 4", [5, 2], 7),
        ("1d6!≥5", [5, 2], 7),
        ("2d6 ≥ 7", [3, 4], 1),
        ("2d6 · 2", [3, 4], 14),
        ("\u200e1d6\u180e〜1", [3], 2),
        ("1d20 (атака)", [3], 3),
        ("d10<=6", [6], 1),
        ("d10<6", [6], 0),
        ("1d20 damage", [3], 3),
        ("2д6 к цели", [1, 2], 3),
        ("1d6 // 2", [5], 5),
        ("1d6№2", [5], 5),
    ],
)
def test_notation(expr, dice, total):
    rolled = roll(expr, dice)
    assert (rolled.total, rolled.unused) == (total, ())


@pytest.mark.parametrize(
    ("expr", "position"),
    [
        ("2d6+", 5),
        ("6d0", 3),
        ("(1d6", 5),
        ("1d6)", 4),
        ("2d6 3d6", 5),
        ("1<2<3", 4),
        ("2Д6К1", 4),
        ("1.5", 2),
        ("", 1),
        ("(1d6>3)", 5),
        ("4d6dl1dh1", 7),
        ("1d6!>0", 4),
        ("1d6!>(2)", 6),
        ("4d6 k3", 5),
        ("2d6 x2", 5),
        ("2d6 (d4)", 5),
        ("2d6 ≠ 7", 5),
    ],
)
def test_an_error_points_at_the_place(expr, position):
    with pytest.raises(InputError, match=f"^Position {position}:") as error:
        roll(expr)
    assert str(error.value).endswith("\n" + " " * (position + 1) + "^")


@pytest.mark.parametrize("expr", ["1d10 - выстрел", "1d20 2 выстрела"])
def test_a_tail_that_may_be_a_comment_is_told_how_to_be_one(expr):
    with pytest.raises(InputError, match="a comment goes after #"):
        roll(expr)


@pytest.mark.parametrize(
    "expr",
    [
        "(" * 1000 + "1" + ")" * 1000,
        "(" * 30 + "1" + ")" * 30,
        "-" * 500 + "1",
        "600d6+600d6",
        "d9999999",
        "1+" * 200 + "1",
        "9" * 900,
        None,
    ],
)
def test_limits(expr):
    with pytest.raises(InputError):
        roll(expr)


def test_missing_faces_are_rolled_and_surplus_ones_reported():
    assert roll("3d6", [6]).faces[0] == 6
    assert len(roll("3d6", [6]).faces) == 3
    assert roll("1d6", [2, 5]).unused == (5,)


def test_the_line_shows_the_working():
    assert str(roll("(2д6-1)*2>=7 по Зениту", [1, 4])) == "(2d6 (1, 4) − 1) × 2 ≥ 7 = 1 # по Зениту"


@given(st.text("0123456789dдк%khl!e<>=+-*/() #а", max_size=14))
def test_any_text_is_rolled_within_its_odds_or_refused(expr):
    with suppress(InputError):
        rolled = roll(expr)
        if len(rolled.faces) < 10 and max(rolled.faces, default=0) < 30 and "!" not in expr and "e" not in expr:
            assert rolled.total in odds(expr).outcomes
