"""Playing a run of imagined battles, and counting how they ended."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from otryad.engine.mission.arrivals import with_awaited
from otryad.engine.round.draft import Draft
from otryad.engine.state import AnyBattle
from otryad.engine.system import AnySystem
from otryad.engine.tables.forecast import Opening, QuickDice, play_out


class Start(NamedTuple):
    """Where imagined battles begin. `draft` is what has been said for their first round, if anything."""

    system: AnySystem
    battle: AnyBattle
    draft: Draft[Any] | None = None


class Ending(NamedTuple):
    winner: str | None
    rounds: int
    losses: int


@dataclass
class Counts:
    """Whole numbers only, so that their sum does not depend on how the battles were shared out.

    They grow with the number of different endings, not of battles. `examples` has the first battle to end each way.
    """

    endings: Counter[Ending] = field(default_factory=Counter)
    examples: dict[Ending, int] = field(default_factory=dict)
    standing: Counter[str] = field(default_factory=Counter)
    losses: Counter[tuple[str, int]] = field(default_factory=Counter)
    unfinished: int = 0

    @property
    def battles(self) -> int:
        return self.endings.total()

    def add(self, other: "Counts") -> None:
        self.endings.update(other.endings)
        self.standing.update(other.standing)
        self.losses.update(other.losses)
        self.unfinished += other.unfinished
        for ending, example in other.examples.items():
            self.examples[ending] = min(example, self.examples.get(ending, example))


def sides_of(battle: AnyBattle) -> list[str]:
    return list(dict.fromkeys(unit.side for unit in with_awaited(battle).units.values()))


def play_run(start: Start, seed: int, numbers: range, opening: Opening | None = None) -> Counts:
    """Losses are of those who stood at the start."""
    counts, sides = Counts(), sides_of(start.battle)
    at_risk = [(unit.id, unit.side) for unit in start.battle.units.values() if unit.is_standing]
    for number in numbers:
        end = play_out(*start, QuickDice(seed, number), opening)
        standing = {unit.id for unit in end.units.values() if unit.is_standing}
        lost = [side for unit, side in at_risk if unit not in standing]
        ending = Ending(end.winner, end.round - start.battle.round, len(lost))
        counts.endings[ending] += 1
        counts.examples.setdefault(ending, number)
        counts.standing.update(standing)
        counts.losses.update([(side, lost.count(side)) for side in sides])
        counts.unfinished += not end.over
    return counts
