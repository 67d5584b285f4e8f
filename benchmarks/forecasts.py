"""Forecasts: on one core against random.randint, on two by the clock, and their memory."""

import time
import tracemalloc
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.measuring import Row, cpu_seconds, randints
from otryad.analysis.forecasts import BATTLES
from otryad.analysis.runs import Start, play_run
from otryad.engine.registry import load_system, rulebook_ids
from otryad.engine.tables.forecast import opening_of
from otryad.games.foresight.forecasts import forecast
from otryad.games.setup.sources import from_roster, from_sample

ROSTER = Path(__file__).parent.parent / "tests/cases/rosters/skirmish.csv"
RUN = 100
COSTED, TURN, CALLS = 1200, 10, 4000


def rows() -> Iterator[Row]:
    skirmish = load_system("skirmish")
    roster = Start(skirmish, from_roster(skirmish, ROSTER.read_bytes()).battle)
    cost = in_randints(roster)
    yield Row("A skirmish battle, 6 against 5, on one core", f"{cost:,.0f} `randint` calls", "6,000", cost <= 6000)
    yield _on_two_cores("of those", roster, 5)
    for system in map(load_system, rulebook_ids()):
        for name in system.book.samples:
            yield _on_two_cores(f"of {system.id} `{name}`", Start(system, from_sample(system, name).battle), 15)
    for system in map(load_system, rulebook_ids()):
        start = Start(system, from_sample(system).battle)
        few, many = _peak(start, RUN), _peak(start, 10 * RUN)
        measured = f"{many / 1e6:.2f} MB for {10 * RUN:,} battles, {few / 1e6:.2f} MB for {RUN}"
        yield Row(f"Memory that a forecast adds, {system.id}", measured, "flat", many - few < 1e6)


def in_randints(start: Start) -> float:
    """No battle is played twice, or the caches would flatter it. The first ones, which find them empty, count too."""
    opening, battles, calls = opening_of(*start), 0.0, 0.0
    for first in range(0, COSTED, TURN):
        battles += cpu_seconds(partial(play_run, start, 1, range(first, first + TURN), opening))
        calls += cpu_seconds(partial(randints, CALLS * TURN))
    return battles / (calls / CALLS)


def _on_two_cores(what: str, start: Start, aim: int) -> Row:
    began = time.perf_counter()
    forecast(start, battles=BATTLES, seed=1, jobs=2)
    seconds = time.perf_counter() - began
    measured = f"{seconds:.1f} s"
    return Row(f"{BATTLES:,} battles {what}, on two cores", measured, f"{aim} s", seconds <= aim)


def _peak(start: Start, battles: int) -> int:
    tracemalloc.start()
    forecast(start, battles=battles, seed=1, jobs=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak
