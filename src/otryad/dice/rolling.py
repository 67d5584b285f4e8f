"""Rolling an expression and writing out how its total came about."""

from collections.abc import Sequence
from typing import NamedTuple

from otryad.dice.expression import OPERATIONS, Brackets, Negation, Node, Pool
from otryad.dice.notation import parse
from otryad.dice.sources import ListedDice
from otryad.text import InputError, translator

_ = translator(__name__)
MAX_EXPLOSIONS = 100
_PRINTED = {"-": "−", "*": "×", ">=": "≥", "<=": "≤"}


class RollResult(NamedTuple):
    total: int
    faces: tuple[int, ...]
    unused: tuple[int, ...]
    working: str
    comment: str

    def __str__(self) -> str:
        return f"{self.working} = {self.total}" + (f" # {self.comment}" if self.comment else "")


def roll(expr: str, dice: Sequence[int] | None = None) -> RollResult:
    """Roll an expression. `dice` gives faces in the order rolled; the missing ones are rolled securely.

    >>> str(roll("4d6dl1", dice=[1, 4, 4, 6]))
    '4d6dl1 (~1, 4, 4, 6) = 14'
    """
    expression = parse(expr)
    source = ListedDice(dice)
    faces: list[int] = []
    total, working = _evaluate(expression.root, source, faces)
    return RollResult(total, tuple(faces), tuple(source.unused), working, expression.comment)


def _evaluate(node: Node, source: ListedDice, faces: list[int]) -> tuple[int, str]:
    if isinstance(node, int):
        return node, str(node)
    if isinstance(node, Pool):
        return _roll_pool(node, source, faces)
    if isinstance(node, Brackets | Negation):
        value, working = _evaluate(node.inner, source, faces)
        return (value, f"({working})") if isinstance(node, Brackets) else (-value, f"−{working}")
    left, left_working = _evaluate(node.left, source, faces)
    right, right_working = _evaluate(node.right, source, faces)
    if node.sign == "/" and right == 0:
        raise InputError(_("Division by zero: {part} came to 0.", part=right_working))
    working = f"{left_working} {_PRINTED.get(node.sign, node.sign)} {right_working}"
    return OPERATIONS[node.sign](left, right), working


def _roll_pool(pool: Pool, source: ListedDice, faces: list[int]) -> tuple[int, str]:
    values, shown = [], []
    for index in range(pool.size):
        value = face = source.face("", pool.sides, index)
        faces.append(face)
        written = str(face)
        if face in pool.explodes_on:
            for _explosion in range(MAX_EXPLOSIONS):
                faces.append(face := source.face("", pool.sides, index))
                value += face
                written += f"!+{face}"
                if face not in pool.explodes_on:
                    break
        values.append(value)
        shown.append(written)
    if pool.kept < pool.size:
        best_first = sorted(range(pool.size), key=values.__getitem__, reverse=pool.keeps_highest)
        for index in best_first[pool.kept :]:
            values[index], shown[index] = 0, f"~{shown[index]}"
    return sum(values), f"{pool.written} ({', '.join(shown)})"
