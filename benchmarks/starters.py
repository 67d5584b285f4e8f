"""A starter's battle against a skirmish battle of the same size."""

from collections.abc import Iterator

from benchmarks.forecasts import in_randints
from benchmarks.measuring import Row
from otryad.analysis.runs import Start
from otryad.engine.registry import load_system, system_ids
from otryad.games.setup.sources import from_roster

ROSTER = "name,side,player,count\nSoldier,Red,yes,5\nRaider,Blue,no,5"


def rows() -> Iterator[Row]:
    starters = [system for system in map(load_system, system_ids()) if system.base]
    starts = [Start(system, from_roster(system, ROSTER).battle) for system in (load_system("skirmish"), *starters)]
    skirmish, *costs = map(in_randints, starts)
    for system, cost in zip(starters, costs, strict=True):
        times = cost / skirmish
        measured = f"{cost:,.0f} `randint` calls, {times:.2f} of a skirmish battle"
        yield Row(f"A `{system.id}` battle, 5 against 5", measured, "2", times <= 2)
