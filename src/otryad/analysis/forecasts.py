"""Who is likely to win from here, at what cost, and how soon."""

import secrets
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice
from math import ceil
from typing import Any

from msgspec import Struct

from otryad.analysis.intervals import Share, share_of
from otryad.analysis.runs import Counts, Start, sides_of
from otryad.analysis.workers import MILESTONE, CancelledError, Watch, Workers
from otryad.engine.round.resolution import Round
from otryad.engine.tables.forecast import MOST_ROUNDS, QuickDice, play_aloud, play_out
from otryad.text import InputError, translator

_ = translator(__name__)
MARGIN = 0.02
BATTLES = 2400
"""Enough for that margin, however even the fight."""
MAX_BATTLES = 1_000_000
DOCTRINE = "addition.doctrine"
_FIRST_GLIMPSE, _GROWTH = 5, 1.05


class Histogram(Struct):
    """The share of battles for each whole number, such as of rounds."""

    mean: float
    median: int
    shares: dict[int, float]


class SideForecast(Struct):
    """`units` are those standing now, and `losses` how many of them fall."""

    name: str
    wins: Share
    units: int
    losses: Histogram


class UnitForecast(Struct):
    name: str
    side: str
    player: bool
    survives: Share


class Forecast(Struct):
    """`margin` is the widest of the 95% intervals on `wins`. `draws` include the `unfinished` battles.

    `typical` is the number of a battle that ends the likeliest way, and `assumptions` are words for the GM.
    """

    battles: int
    seed: int
    wins: dict[str, float]
    draws: float
    margin: float
    unfinished: float
    sides: list[SideForecast]
    units: list[UnitForecast]
    rounds: Histogram
    typical: int
    assumptions: list[str]

    def side(self, name: str) -> SideForecast:
        return next(side for side in self.sides if side.name == name)


class StoppedError(CancelledError):
    """`so_far` is the answer from the battles that were played, if any were. Its seed and count give it again."""

    def __init__(self, so_far: Any) -> None:
        super().__init__()
        self.so_far = so_far


def choose_seed(seed: int | None) -> int:
    return secrets.randbelow(1_000_000) if seed is None else seed


def run_forecast(
    workers: Workers, start: Start, battles: int, seed: int, watch: Watch, margin: float | None = None
) -> Forecast:
    """With a `margin`, it stops at the first milestone where every side's chance is known that closely."""
    if margin is not None and not 0 < margin < 1:
        raise InputError(_("The margin must be between 0 and 100%."), field="margin")
    if not 1 <= battles <= MAX_BATTLES:
        raise InputError(_("A forecast plays from 1 to {n} battles.", n=MAX_BATTLES), field="battles")
    if len(sides_of(start.battle)) < 2:
        raise InputError(_("A forecast needs at least two sides."))
    due, next_glimpse = battles, float(_FIRST_GLIMPSE)
    for counts in workers.play(start, seed, battles):
        done = counts.battles
        if margin and done and not done % MILESTONE:
            # A margin narrows with the square root of the battles.
            needed = done * (_summary(start, seed, counts).margin / margin) ** 2
            due = min(battles, max(done, MILESTONE * ceil(needed / MILESTONE)))
        if watch.glimpse and done >= next_glimpse:
            watch.glimpse(_summary(start, seed, counts))
            next_glimpse = done * _GROWTH
        watch.progress(done, due)
        if watch.cancelled():
            raise StoppedError(_summary(start, seed, counts) if done else None)
        if done == due:
            break
    return _summary(start, seed, counts)


def _summary(start: Start, seed: int, counts: Counts) -> Forecast:
    battles = counts.battles
    winners: Counter[str | None] = Counter()
    lengths: Counter[int] = Counter()
    for ending, times in counts.endings.items():
        winners[ending.winner] += times
        lengths[ending.rounds] += times
    units = start.battle.units.values()
    sides = [
        SideForecast(
            name=side,
            wins=share_of(winners[side], battles),
            units=sum(unit.is_standing for unit in units if unit.side == side),
            losses=_histogram({lost: times for (whose, lost), times in counts.losses.items() if whose == side}),
        )
        for side in dict.fromkeys([*sides_of(start.battle), *sorted(filter(None, winners))])
    ]
    return Forecast(
        battles=battles,
        seed=seed,
        wins={side.name: side.wins.share for side in sides},
        draws=winners[None] / battles,
        margin=max(side.wins.margin for side in sides),
        unfinished=counts.unfinished / battles,
        sides=sides,
        units=[
            UnitForecast(unit.name, unit.side, unit.player, share_of(counts.standing[unit.id], battles))
            for unit in units
        ],
        rounds=_histogram(lengths),
        typical=_typical(counts, max(winners, key=lambda side: (winners[side], side or ""))),
        assumptions=list(assumptions(start)),
    )


def replay(start: Start, seed: int, number: int) -> Iterator[Round]:
    """One of a forecast's battles again, round by round."""
    rounds = play_out(*start, QuickDice(seed, number)).round - start.battle.round
    return islice(play_aloud(*start, QuickDice(seed, number)), rounds)


def assumptions(start: Start) -> Iterator[str]:
    if start.battle.over:
        yield _("This battle is already over.")
        return
    yield _(
        "Everyone follows the doctrine, the players' characters too, and knows only what their side knows. "
        "Real players may do better or worse."
    )
    glossary = start.system.glossary
    if doctrine := glossary.words("label", "odds.doctrine"):
        yield str(doctrine)
    elif rule := glossary.rules.get(DOCTRINE):
        yield f"{rule.name}: {rule.text}"
    if start.battle.objectives:
        yield _("Objectives decide the winner. Each side pursues its own, and hinders the enemy's if it knows them.")
    if any(not each.happened for each in start.battle.happenings):
        yield _("Events happen as you have set them. Losses are counted only among those who are on the field now.")
    if start.draft:
        yield _("The first round follows the draft's orders and amendments, but never with the game's own dice.")
    yield _(
        "A battle that is deadlocked, or lasts beyond round {n}, counts as a draw.",
        n=start.battle.round - 1 + MOST_ROUNDS,
    )


def _histogram(times: Mapping[int, int]) -> Histogram:
    whole, passed, median = sum(times.values()), 0, 0
    for median in sorted(times):
        if 2 * (passed := passed + times[median]) >= whole:
            break
    mean = sum(value * n for value, n in times.items()) / (whole or 1)
    return Histogram(mean, median, {value: times[value] / whole for value in sorted(times)})


def _typical(counts: Counts, winner: str | None) -> int:
    """Of the battles that the likeliest winner won, the nearest to their median length and losses."""
    won = {ending: times for ending, times in counts.endings.items() if ending.winner == winner}
    lengths: Counter[int] = Counter()
    losses: Counter[int] = Counter()
    for ending, times in won.items():
        lengths[ending.rounds] += times
        losses[ending.losses] += times
    rounds, lost = _histogram(lengths).median, _histogram(losses).median
    return min((abs(each.rounds - rounds) + abs(each.losses - lost), counts.examples[each]) for each in won)[1]
