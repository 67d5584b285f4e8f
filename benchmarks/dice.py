"""Rolling against d20, and exact odds against icepool."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from itertools import count
from statistics import geometric_mean

import d20

import otryad
from benchmarks.measuring import TRIES, Row, side_by_side

EXPRESSIONS = ("2d6+3", "4d6kh3", "1d100-25", "10d6")
ROLLS = 4000
COLD = "import time, {0}; began = time.perf_counter(); {1}; print(time.perf_counter() - began)"


def rows() -> Iterator[Row]:
    for kind, batch in (("repeated", _repeated), ("distinct", _distinct)):
        times = [side_by_side(batch(otryad.roll, each), batch(d20.roll, each)) for each in EXPRESSIONS]
        ours, theirs = (geometric_mean(column) / ROLLS * 1e6 for column in zip(*times, strict=True))
        measured = f"{theirs / ours:.1f}× `d20`: {ours:.1f} µs against {theirs:.1f}"
        yield Row(f"Parse, roll and format, {kind}", measured, "3×", theirs / ours >= 3)
    ours = _cold("otryad", "otryad.odds('100d6').outcomes")
    theirs = _cold("icepool", "100 @ icepool.d6")
    measured = f"{theirs / ours:.0f}× `icepool`: {ours * 1000:.1f} ms against {theirs * 1000:.0f}"
    yield Row("Exact odds of 100d6, cold", measured, "15×", theirs / ours >= 15)


def _repeated(roll: Callable[[str], object], expression: str) -> Callable[[], object]:
    return lambda: [str(roll(expression)) for _roll in range(ROLLS)]


def _distinct(roll: Callable[[str], object], expression: str) -> Callable[[], object]:
    """A new number is added each time, so that neither side's cache of parsed expressions helps."""
    numbers = count()
    return lambda: [str(roll(f"{expression}+{next(numbers)}")) for _roll in range(ROLLS)]


def _cold(module: str, work: str) -> float:
    command = [sys.executable, "-c", COLD.format(module, work)]
    return min(float(subprocess.check_output(command)) for _try in range(TRIES))
