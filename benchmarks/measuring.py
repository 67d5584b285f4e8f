"""What the benchmarks share."""

import random
import time
from collections.abc import Callable
from typing import NamedTuple

TRIES = 5


class Row(NamedTuple):
    """A line of the table. `met` is None where there is no aim."""

    work: str
    measured: str
    aim: str = ""
    met: bool | None = None


def cpu_seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def side_by_side(*works: Callable[[], object], tries: int = TRIES) -> list[float]:
    """The least CPU time of each. They take turns, so that a busy spell falls on all alike."""
    turns = [[cpu_seconds(work) for work in works] for _try in range(tries)]
    return [min(times) for times in zip(*turns, strict=True)]


def randints(calls: int) -> None:
    """The yardstick that makes a figure the same on a fast machine and a slow one."""
    for _call in range(calls):
        random.randint(1, 10)
