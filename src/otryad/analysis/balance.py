"""Forecasts set against each other: how many of a unit make a fair fight, and what a change would do."""

from collections.abc import Callable

from msgspec import Struct

from otryad.analysis.forecasts import Forecast, StoppedError, assumptions, run_forecast
from otryad.analysis.intervals import Share, change
from otryad.analysis.runs import Start
from otryad.analysis.workers import Watch, Workers
from otryad.text import percent, translator

_ = translator(__name__)
PROBE_BATTLES = 600
"""Enough for a margin of 4 points."""
MAX_COUNT = 40
_USUAL_PROBES = 5
NEAR_ENOUGH = 0.05


class Probe(Struct):
    """With this `count` of the unit: the side's chance, and its mean losses."""

    count: int
    wins: Share
    draws: float
    losses: float


class Balance(Struct):
    """`count` comes nearest to the chance `wanted`; it is `bracketed` if the counts tried lie on both sides of that.

    It `misses` if it is more than 5 points off. `basis` names the state of the game that was forecast.
    """

    unit: str
    side: str
    wanted: float
    now: int
    count: int
    bracketed: bool
    verdict: str
    probes: list[Probe]
    battles: int
    seed: int
    assumptions: list[str]
    misses: bool = False
    basis: str = ""


class Aim(Struct, frozen=True, kw_only=True):
    """How many of `unit`, from `least` up, give `side` the chance `wanted`? They are `friends` of it, or foes."""

    unit: str
    side: str
    wanted: float
    now: int
    least: int
    friends: bool


class Shift(Struct):
    """`change` is in shares, from −1 to 1. It is `clear` if its interval leaves out zero."""

    side: str
    before: Share
    after: Share
    change: Share
    clear: bool


class Comparison(Struct):
    """`shifts` are for the sides that both forecasts have."""

    before: Forecast
    after: Forecast
    shifts: list[Shift]


class Unsettled(Struct):
    """A balance that was stopped: the counts that it had tried in full, or else the first as far as it went."""

    unit: str
    side: str
    wanted: float
    now: int
    probes: list[Probe]
    battles: int
    seed: int


def find_balance(
    workers: Workers, question: Aim, with_count: Callable[[int], Start], battles: int, seed: int, watch: Watch
) -> Balance:
    """Takes it that each one more helps its own side, so a few forecasts are enough."""
    probes: dict[int, Probe] = {}

    def are_enough(count: int) -> bool:
        stage = _stage(watch, len(probes), max(_USUAL_PROBES, len(probes) + 1))
        try:
            forecast = run_forecast(workers, with_count(count), battles, seed, stage)
        except StoppedError as stop:
            if not (probes or stop.so_far):
                raise
            tried = [probes[each] for each in sorted(probes)] or [_probe(question, count, stop.so_far)]
            played = battles if probes else stop.so_far.battles
            asked = question.unit, question.side, question.wanted, question.now
            raise StoppedError(Unsettled(*asked, tried, played, seed)) from None
        probes[count] = _probe(question, count, forecast)
        return (probes[count].wins.share >= question.wanted) == question.friends

    most = max(MAX_COUNT, question.now)
    too_few, enough = _boundary(are_enough, question.least, question.now, most)
    watch.progress(len(probes) * battles, len(probes) * battles)
    nearest = (probes[count] for count in (too_few, enough) if count in probes)
    best = min(nearest, key=lambda probe: abs(probe.wins.share - question.wanted))
    bracketed = question.least <= too_few and enough <= most
    return Balance(
        unit=question.unit,
        side=question.side,
        wanted=question.wanted,
        now=question.now,
        count=best.count,
        bracketed=bracketed,
        verdict=_verdict(question, best, most, bracketed=bracketed),
        probes=[probes[count] for count in sorted(probes)],
        battles=battles,
        seed=seed,
        assumptions=list(assumptions(with_count(best.count))),
        misses=_misses(question, best),
    )


def compare(workers: Workers, one: Start, other: Start, battles: int, seed: int, watch: Watch) -> Comparison:
    """If it is stopped before `other` has had a battle, all that it has so far is the forecast of `one`."""
    before = run_forecast(workers, one, battles, seed, _stage(watch, 0, 2))
    try:
        return _compared(before, run_forecast(workers, other, battles, seed, _stage(watch, 1, 2)))
    except StoppedError as stop:
        raise StoppedError(_compared(before, stop.so_far) if stop.so_far else before) from None


def _probe(question: Aim, count: int, forecast: Forecast) -> Probe:
    side = forecast.side(question.side)
    return Probe(count, side.wins, forecast.draws, side.losses.mean)


def _compared(before: Forecast, after: Forecast) -> Comparison:
    shifts = []
    for side in before.sides:
        if side.name in after.wins:
            wins = after.side(side.name).wins
            moved = change(side.wins, wins)
            shifts.append(Shift(side.name, side.wins, wins, moved, clear=not moved.low <= 0 <= moved.high))
    return Comparison(before, after, shifts)


def _boundary(are_enough: Callable[[int], bool], least: int, count: int, most: int) -> tuple[int, int]:
    """The greatest count that is too few, and the next. Strides out from `count`, since large battles are slow."""
    too_few, enough, stride = least - 1, most + 1, 1
    while enough - too_few > 1:
        if are_enough(count):
            enough = count
        else:
            too_few = count
        if enough > most:
            count = min(most, too_few + stride)
        elif too_few < least:
            count = max(least, enough - stride)
        else:
            count = (too_few + enough) // 2
        stride *= 2
    return too_few, enough


def _stage(watch: Watch, before: int, stages: int) -> Watch:
    return Watch(lambda done, due: watch.progress(before * due + done, stages * due), watch.cancelled)


def _misses(question: Aim, best: Probe) -> bool:
    return round(abs(best.wins.share - question.wanted), 9) > NEAR_ENOUGH


def _verdict(question: Aim, best: Probe, most: int, *, bracketed: bool) -> str:
    answer = _(
        "{unit} ×{n}: the chance for {side} is {chance} ±{margin}.",
        unit=question.unit,
        n=best.count,
        side=question.side,
        chance=percent(best.wins.share),
        margin=percent(best.wins.margin),
    )
    if bracketed and _misses(question, best):
        return f"{answer} " + _("That misses {chance}, but no count comes nearer.", chance=percent(question.wanted))
    if bracketed:
        return answer
    beyond = _(
        "No count from {least} to {most} gives {chance}.",
        least=question.least,
        most=most,
        chance=percent(question.wanted),
    )
    return f"{beyond} {answer}"
